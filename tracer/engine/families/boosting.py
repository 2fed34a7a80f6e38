"""The recorder of gradient boosting, in either of its forms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.errors import TracerError, require_known
from tracer.basics.kinds import Kind
from tracer.engine.draws import Draws
from tracer.engine.growing import GrowingTree, Seed
from tracer.engine.recorder import BaseRecorder, Data, Lesson
from tracer.registry import Algorithm
from tracer.scoring.averages import mean
from tracer.scoring.conventions import NOISE
from tracer.scoring.criteria import Targets
from tracer.scoring.custom_loss import Loss
from tracer.scoring.losses import LOSSES, BoostingLoss, Fit, Leaf
from tracer.steps.families.boosting import BoostRound, BoostRun, gains_too_little
from tracer.steps.problem import Problem
from tracer.steps.trees import Tree


class Recorder(BaseRecorder):
    @classmethod
    def task_of_loss(cls, algorithm: Algorithm, loss: Any) -> str:
        if isinstance(loss, Loss):
            return "regression"
        require_known(algorithm.name, "loss", loss, algorithm.losses or LOSSES)
        return LOSSES[loss][0].task

    @classmethod
    def check(cls, problem: Problem) -> None:
        data, loss = problem.data, problem.settings.loss
        if not data.classes:
            return
        problem.require_two_classes()
        if len(LOSSES[loss]) < 2 < len(data.classes):
            raise TracerError(f"The {loss} loss is for two classes. Use log_loss.")
        for code in np.setdiff1d(range(len(data.classes)), problem.y[problem.weights > 0]):
            raise TracerError(
                f"No training row is of class {data.classes[code]}, so it has no log-odds. "
                "Change --test-size, --random-state or the weights. If the file only lists the "
                "class, take it off the list."
            )

    def follow(self, lesson: Lesson) -> BoostRun:
        problem = self.problem
        self.done: list[BoostRound] = []
        data = Data(problem.matrix, problem.encoded, problem.weights, len(problem.data.classes))
        lesson(data, problem.loss, problem.rate, self)
        return BoostRun(problem, tuple(self.done), self._start, replaced=self.replaced)

    def start(self, scores: Iterable[Number]) -> Fit:
        """F₀ is the same for every row."""
        F = self._for_every_row(Kind.INIT, scores)
        p = self.problem.loss.probabilities(F[:, :1])
        if p is not None:
            rounded = self.carried(Kind.PROBABILITY, p)
            if self.arithmetic.is_hand and np.any(rounded * (1 - rounded) == 0):
                raise TracerError("A starting probability rounds to 0 or 1. Use more --digits.")
            p = self._for_every_row(Kind.PROBABILITY, p[:, 0])
        self._start = Fit(self.problem.encoded, F, p)
        return self._start

    def rounds(self) -> Iterator["RoundRecorder"]:
        draws, fit = Draws(self.settings.random_state), self._start
        for place in self.places_of_rounds():
            yield RoundRecorder(self, place, fit, draws)
            fit = self.done[-1].fit
            if gains_too_little(self.done[-1], self.settings.tol):
                return

    def _for_every_row(self, kind: Kind, values: Iterable[Number]) -> Array:
        y = self.problem.encoded
        column = np.empty((len(y), 1), dtype=y.dtype)
        for k, value in enumerate(values):
            column[k, 0] = self.number(RUN.in_class(k, len(y)).of(kind), value)
        return column.repeat(y.shape[1], axis=1)


class RoundRecorder:
    """Arrays have a line for each score. With `subsample`, the trees see only some of the rows."""

    def __init__(self, record: Recorder, place: Address, fit: Fit, draws: Draws) -> None:
        self._record, self._problem, self._place = record, record.problem, place
        self._fit, self._draws, self._loss = fit, draws, record.problem.loss
        share, rows = record.settings.subsample, len(record.problem.data)
        drawn = draws.without_replacement(rows, share) if share < 1 else None
        self._sample = record.sample(place, drawn)

    def tuned(self, loss: BoostingLoss) -> BoostingLoss:
        delta = loss.next_delta(self._fit, self._problem.weights)
        if delta is not None:
            self._loss = loss.with_delta(self._record.number(self._place.of(Kind.DELTA), delta))
        return self._loss

    def residuals(self, r: Array) -> Array:
        return self._kept(Kind.RESIDUAL, r)

    def hessians(self, h: Array) -> Array:
        return self._kept(Kind.HESSIAN, h * self._record.conventions.hessian_factor(len(h)))

    def new_trees(
        self,
        r: Array,
        leaf_value: Callable[[Leaf], Any] | None = None,
        hessians: Array | None = None,
    ) -> Iterator[GrowingTree]:
        for k in range(len(r)):
            targets = self._targets(r[k], None if hessians is None else hessians[k])
            # A node's mean is known already.
            is_worked = leaf_value and self._loss.leaf_rule != "mean"
            rule = partial(self._leaf_value, leaf_value, k, targets) if is_worked else None
            place = self._place.in_class(k, len(r))
            yield GrowingTree(self._record, place, targets, self._next_seed(), rule)

    def update(self, trees: Sequence[Tree], F: Array) -> Fit:
        loss, w = self._loss, self._problem.weights
        F = self._kept(Kind.PREDICTION, F)
        p = loss.probabilities(F)
        fit = Fit(self._fit.y, F, None if p is None else self._kept(Kind.PROBABILITY, p))
        before, losses = mean(loss.row_losses(self._fit), w), loss.row_losses(fit)
        after = self._record.number(self._place.of(Kind.LOSS), mean(losses, w))
        done = BoostRound(tuple(trees), fit, losses, before, after, self._sample, loss.delta)
        self._record.done.append(done)
        return fit

    def _kept(self, kind: Kind, lines: Array) -> Array:
        for k in range(len(lines)):
            lines[k] = self._record.by_row(self._place.in_class(k, len(lines)), kind, lines[k])
        return lines

    def _leaf_value(self, rule: Any, k: int, r: Targets, rows: Positions) -> Any:
        return rule(Leaf.of(self._fit, k, r.values, r.weights, rows))

    def _next_seed(self) -> Seed:
        """Between subsamples every tree takes its seed, used or not, to keep the draws in step."""
        if self._record.settings.subsample == 1:
            return self._draws.seed
        return partial(int, self._draws.seed())

    def _targets(self, r: Array, hessians: Array | None) -> Targets:
        problem, sample = self._problem, self._sample
        noise = problem.noise if self._loss.has_target_units else NOISE * isinstance(r[0], float)
        if sample is None:
            return Targets(r, problem.weights, bool(problem.data.weights), None, hessians, noise)
        counts = np.bincount(sample, minlength=len(r))
        return Targets(r, problem.weights * counts, True, counts, hessians, noise)
