"""The recorder of bagging and of forests."""

from collections.abc import Iterator

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Positions
from tracer.basics.errors import TracerError
from tracer.engine.draws import Draws
from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import BaseRecorder, Lesson
from tracer.scoring.conventions import FeatureDraw
from tracer.steps.families.bagging import BagRound, BagRun
from tracer.steps.problem import Problem
from tracer.steps.trees import Tree


class Recorder(BaseRecorder):
    @classmethod
    def check(cls, problem: Problem) -> None:
        settings, _ = problem.settings, problem.tree_features
        for name in () if settings.bootstrap else ("samples", "max_samples"):
            if getattr(settings, name):
                raise TracerError(f"Without bootstrap no rows are drawn. Leave {name} out.")

    def follow(self, lesson: Lesson) -> BagRun:
        self.done: list[BagRound] = []
        lesson(self.problem.sample_size, self)
        return BagRun(self.problem, tuple(self.done), replaced=self.replaced)

    def rounds(self) -> Iterator["RoundRecorder"]:
        seeds, draws = Draws(self.settings.random_state), Draws(0)
        for place in self.places_of_rounds():
            yield RoundRecorder(self, place, seeds.seed(), draws)


class RoundRecorder:
    """A tree's seed makes both its sample and its draws of features."""

    def __init__(self, record: Recorder, place: Address, seed: int, draws: Draws) -> None:
        self._record, self._problem, self._place = record, record.problem, place
        self._seed, self._draws = seed, draws

    def draw_with_replacement(self, size: int) -> Positions:
        """Without bootstrap, it is every row once."""
        problem = self._problem
        if not problem.settings.bootstrap:
            return np.arange(len(problem.data))
        is_steered = problem.conventions.weights_steer_draws
        chances = problem.weights if problem.data.weights and is_steered else None
        drawn = self._draws.restart(self._seed).with_replacement(len(problem.data), size, chances)
        sample = self._record.sample(self._place, drawn)
        assert sample is not None
        return sample

    def new_tree(self, sample: Positions) -> GrowingTree:
        self._sample, problem = sample, self._problem
        is_drawn = problem.settings.bootstrap
        targets = problem.drawn_targets(sample) if is_drawn else problem.own_targets()
        tree = GrowingTree(self._record, self._place, targets, lambda: self._seed)
        if problem.tree_features:
            tree.draw = self._draw_among(list(problem.tree_features[self._place.round - 1]))
        return tree

    def _draw_among(self, own: list[int]) -> FeatureDraw:
        """Nodes draw as if the table had no other features."""
        problem = self._problem
        count = min(problem.features_among(len(own)), len(own))
        draw = problem.conventions.feature_draw(
            self._place, problem.matrix[own], count, lambda: self._seed
        )
        return lambda path, order: tuple(own[index] for index in draw(path, order[own]))

    def keep(self, tree: Tree) -> None:
        self._record.done.append(BagRound((tree,), self._sample))
