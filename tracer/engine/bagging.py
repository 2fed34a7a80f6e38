"""The recorder of bagging and of forests."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Positions
from tracer.engine.draws import Draws
from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import BaseRecorder, Lesson
from tracer.steps.bagging import BagRound, BagRun
from tracer.steps.trees import Tree


class Recorder(BaseRecorder):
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
        problem = self._problem
        is_steered = problem.conventions.weights_steer_draws
        chances = problem.weights if problem.data.weights and is_steered else None
        drawn = self._draws.restart(self._seed).with_replacement(len(problem.data), size, chances)
        sample = self._record.sample(self._place, drawn)
        assert sample is not None
        return sample

    def new_tree(self, sample: Positions) -> GrowingTree:
        self._sample, targets = sample, self._problem.drawn_targets(sample)
        return GrowingTree(self._record, self._place, targets, lambda: self._seed)

    def keep(self, tree: Tree) -> None:
        self._record.done.append(BagRound((tree,), self._sample))
