"""The recorder of AdaBoost, for classes and for numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions, at_least
from tracer.basics.errors import TracerError, require_known
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.data.words import first_if_positive
from tracer.engine.draws import Draws
from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import BaseRecorder, Data, Lesson
from tracer.registry import Algorithm
from tracer.scoring.criteria import Targets
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.settings.declared import Settings
from tracer.steps.families.adaboost import AdaRound, AdaRun, Verdict, is_all_right
from tracer.steps.problem import Problem
from tracer.steps.trees import Tree


class Recorder(BaseRecorder):
    """`w` holds the weights that the next round starts from, and `votes` each class's α."""

    @classmethod
    def task_of_loss(cls, algorithm: Algorithm, loss: Any) -> str:
        require_known("AdaBoost.R2", "loss", loss, algorithm.losses or ())
        return "regression"

    @classmethod
    def check(cls, problem: Problem) -> None:
        settings = problem.settings
        if problem.data.classes:
            problem.require_two_classes()
        elif settings.stop_at_zero_error or settings.learners:
            raise TracerError("learners and stop_at_zero_error are for classes. Leave them out.")
        if settings.learner_order != "best" and not settings.learners:
            raise TracerError("learner_order chooses among a list, so it needs --learners.")

    @classmethod
    def for_problem(cls, problem: Problem) -> "type[Recorder]":
        if not problem.settings.learners:
            return Recorder
        from tracer.engine.families.adaboost_listed import ListRecorder

        return ListRecorder

    @classmethod
    def implied_by(cls, table: Dataset, settings: Settings) -> dict[str, Any]:
        count = len(Problem(table, settings).learners) if settings.learners and table.classes else 0
        is_in_turn = count == 1 or settings.learner_order == "listed"
        rounds = {"n_estimators": count} if count and is_in_turn else {}
        return {**rounds, **first_if_positive(table.classes)} if count else {}

    def places_of_rounds(self) -> Iterator[Address]:
        self.votes = np.zeros((len(self.problem.data.classes), len(self.problem.y)))
        for place in super().places_of_rounds():
            yield place
            if self.settings.stop_at_zero_error and is_all_right(self.problem, self.votes):
                return

    def follow(self, lesson: Lesson) -> AdaRun:
        problem, classes = self.problem, len(self.problem.data.classes)
        self.done: list[AdaRound] = []
        data = Data(problem.matrix, problem.y, problem.weights, classes)
        if classes:
            lesson(data, problem.rate, problem.halves_alpha, self)
        else:
            lesson(data, RELATIVE_LOSSES[self.settings.loss], problem.rate, self)
        *earlier, last = self.done
        # A median needs one learner, however poor.
        if last.verdict == "chance" and (earlier or classes):
            return AdaRun(problem, tuple(earlier), last, replaced=self.replaced)
        return AdaRun(problem, tuple(self.done), replaced=self.replaced)

    def start(self, shares: Array) -> Array:
        self.weights(RUN, shares)
        return self.w

    def rounds(self) -> Iterator["RoundRecorder"]:
        draws = Draws(self.settings.random_state)
        return (RoundRecorder(self, place, draws) for place in self.places_of_rounds())

    def weights(self, place: Address, shares: Array) -> Array:
        w = self.by_row(place, Kind.WEIGHT, shares)
        if self.arithmetic.is_hand and np.any((w == 0) & (shares > 0)):
            smallest = shares[shares > 0].min()
            raise TracerError(f"A weight of {smallest:.2g} rounds to zero. Use more --digits.")
        self.w = self.conventions.least_weights(w, self.problem.weights)
        return w


class RoundRecorder:
    _error: Number
    _alpha: Number

    def __init__(self, record: Recorder, place: Address, draws: Draws) -> None:
        self._record, self._problem, self._place = record, record.problem, place
        self._draws, self._seed, self._before = draws, draws.promise_seed(), record.w
        self.arithmetic = record.arithmetic
        self._trees: tuple[Tree, ...] = ()
        self._sample: Positions | None = None

    def draw_with_replacement(self, chances: Array) -> Positions:
        return self._draws.with_replacement(len(chances), len(chances), chances)

    def new_tree(
        self, weights: Array | None = None, sample: Positions | None = None
    ) -> GrowingTree:
        problem = self._problem
        self._sample = sample = self._record.sample(self._place, sample)
        if sample is None:
            assert weights is not None
            targets = Targets(problem.y, weights, True)
        else:
            targets = problem.drawn_targets(sample)
        return GrowingTree(self._record, self._place, targets, self._seed)

    def outputs(self, tree: Tree, outputs: Array) -> Array:
        self._trees = (tree,)
        return self.predictions(outputs)

    def predictions(self, says: Array) -> Array:
        self._says = self._record.by_row(self._place, Kind.OUTPUT, says)
        return self._says

    def mistakes(self, is_wrong: Array) -> Array:
        """1 for a wrong row, and 0 for a right one."""
        self._losses = self._record.arithmetic.array(np.where(is_wrong, 1, 0))
        return self._losses

    def distances(self, y: Array, outputs: Array) -> Array:
        """|y − h|, for the rows that have any weight."""
        sizes: Array = np.abs(self._record.conventions.difference(y, outputs)) * (self._before > 0)
        return sizes

    def losses(self, losses: Array) -> Array:
        self._losses = self._record.by_row(self._place, Kind.RELATIVE_LOSS, losses)
        return self._losses

    def error(self, error: Any) -> Number:
        if self._record.arithmetic.is_hand:
            self._check_digits(error)
        kept: Number = self._record.number(self._place.of(Kind.ERROR), error)
        self._error = kept
        return kept

    def alpha(self, alpha: Number) -> Number:
        kept: Number = self._record.number(self._place.of(Kind.ALPHA), alpha)
        self._alpha = kept
        return kept

    def raw_weights(self, raw: Array) -> Array:
        self._raw = self._record.by_row(self._place, Kind.RAW_WEIGHT, raw)
        return self._raw

    def normaliser(self, total: Number) -> Any:
        return self._record.number(self._place.of(Kind.NORMALISER), total)

    def weights(self, shares: Array) -> Array:
        if self._problem.halves_alpha:
            shares = self._without_roots(shares)
        self._keep(self._alpha, self._raw, self._record.weights(self._place, shares), "useful")
        return self._record.w

    def stop_as_perfect(self, sign: int = 1) -> None:
        says = (max(round_.alpha, -round_.alpha) for round_ in self._record.done)
        earlier = sum(says, self._error * 0)
        alpha = self.alpha(sign * self._record.conventions.perfect_alpha(earlier))
        self._keep(alpha, self._before, self._before, "perfect")

    def no_better_than_chance(self, is_so: bool) -> bool:
        """A student whose slip makes a learner look no better than chance may still go on."""
        return is_so and self._place.of(Kind.ALPHA) not in self._problem.assumed

    def stop_as_chance(self) -> None:
        self._keep(self._error * 0, self._before, self._before, "chance")

    def _keep(self, alpha: Number, raw: Array, weights: Array, verdict: Verdict) -> None:
        learner = self._trees, self._before, self._losses, self._error
        votes = self._record.votes
        votes += float(alpha) * (self._says == np.arange(len(votes))[:, None])
        self._record.done.append(AdaRound(*learner, alpha, raw, weights, self._sample, verdict))

    def _without_roots(self, shares: Array) -> Array:
        """The same shares, exactly: e^α is a root, but wrong rows over right, e^2α, is not."""
        w = self._before
        scaled = np.where(self._losses > 0, w * self._record.arithmetic.exp(self._alpha, 2), w)
        exact: Array = scaled / scaled.sum()
        is_same = np.allclose(exact.astype(float), shares.astype(float), rtol=1e-12, atol=0)
        return exact if is_same else shares

    def _check_digits(self, error: Number) -> None:
        if error > 0 and self._record.carried(Kind.ERROR, error) == 0:
            raise TracerError(f"A weighted error of {error:.2g} rounds to zero. Use more --digits.")
        K, total = max(2, len(self._problem.data.classes)), self._before.sum()
        if at_least(error * K, K - 1) != at_least(error / total * K, K - 1):
            raise TracerError(
                f"The rounded weights total {total:g}, too far from 1 to tell whether a learner "
                "beats chance. Use more --digits."
            )
