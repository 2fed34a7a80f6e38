"""The recorder of AdaBoost on listed learners."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics import limits
from tracer.basics.arithmetic import Array, Number
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.data.table import quoted
from tracer.engine.draws import Draws
from tracer.engine.families.adaboost import Recorder, RoundRecorder
from tracer.engine.recorder import Data, Lesson
from tracer.steps.families.adaboost import Verdict
from tracer.steps.families.adaboost_listed import ListedRound, ListedRun, of_learner
from tracer.steps.problem import Problem

_FOR_TREES = ("split_pool", "samples", "max_leaf_nodes", "max_features", "ccp_alpha")


class ListRecorder(Recorder):
    @classmethod
    def lesson_of(cls, problem: Problem) -> str:
        return "adaboost_listed"

    @classmethod
    def check(cls, problem: Problem) -> None:
        super().check(problem)
        settings, learners = problem.settings, problem.learners
        unused = [name for name in _FOR_TREES if getattr(settings, name) is not None]
        for name in unused + ["max_depth"] * (settings.max_depth != 1):
            raise TracerError(f"With learners no tree is grown, so leave {name} out.")
        if settings.learner_order == "listed" and settings.n_estimators > len(learners):
            raise TracerError(
                f"n_estimators is {settings.n_estimators}, but learners lists only "
                f"{len(learners)}. Add learners, or leave n_estimators out."
            )
        if settings.learner_order == "furthest" and len(problem.data.classes) > 2:
            raise TracerError("learner_order furthest is for two classes. Use best.")
        if learners.outputs.size * settings.n_estimators > limits.ROWS_TIMES_TREES * 10:
            raise TracerError(
                f"Rows times learners times rounds may be at most {limits.ROWS_TIMES_TREES * 10:,}."
            )

    def follow(self, lesson: Lesson) -> ListedRun:
        problem = self.problem
        self.done: list[Any] = []
        data = Data(problem.matrix, problem.y, problem.weights, len(problem.data.classes))
        order = self.settings.learner_order
        lesson(data, problem.learners.outputs, order, problem.rate, problem.halves_alpha, self)
        rejected = self.done.pop() if self.done[-1].verdict == "chance" else None
        return ListedRun(problem, tuple(self.done), rejected, replaced=self.replaced)

    def list_rounds(self) -> Iterator["ListRoundRecorder"]:
        draws = Draws(self.settings.random_state)
        return (ListRoundRecorder(self, place, draws) for place in self.places_of_rounds())


class ListRoundRecorder(RoundRecorder):
    _errors: Array
    _learner: int

    @property
    def number(self) -> int:
        return self._place.round

    def errors(self, errors: Sequence[Number]) -> Array:
        """A learner that is right on every row has an error of no particular type."""
        record, zero = self._record, self.arithmetic.number(0)
        self._unrounded = [error + zero for error in errors]
        if self._problem.settings.learner_order == "listed":
            self._errors = record.carried(Kind.ERROR, np.array(self._unrounded))
        else:
            places = (of_learner(self._place, index, Kind.ERROR) for index in range(len(errors)))
            self._errors = np.array(list(map(record.number, places, self._unrounded)))
        return self._errors

    def learner(self, index: int) -> int:
        self._learner = self._record.taken(self._place.of(Kind.LEARNER), index)
        if self.arithmetic.is_hand:
            self._check_digits(self._unrounded[self._learner])
        return self._learner

    def stop_as_perfect(self, sign: int = 1) -> None:
        """One that is always wrong is as good, with the opposite sign."""
        name, is_reversed = quoted(self._problem.learners.names[self._learner]), self._error > 0
        if is_reversed and len(self._problem.data.classes) > 2:
            raise TracerError(f"The learner {name} is wrong on every row, so it has no α.")
        if is_reversed and self.arithmetic.is_hand and not self._losses[self._before > 0].all():
            raise TracerError(f"The error of {name} rounds to 1. Use more --digits.")
        super().stop_as_perfect(-sign if is_reversed else sign)

    def _keep(self, alpha: Number, raw: Array, weights: Array, verdict: Verdict) -> None:
        super()._keep(alpha, raw, weights, verdict)
        common = structs.astuple(self._record.done[-1])
        self._record.done[-1] = ListedRound(*common, learner=self._learner, errors=self._errors)
