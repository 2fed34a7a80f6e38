"""The recorder of a stack. Each of its models is a run of its own."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError, blaming
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.engine.families import members
from tracer.engine.families.regression import Regression
from tracer.engine.families.worksheet import Place, WorksheetRecorder
from tracer.engine.recorder import Data, Lesson, Progress
from tracer.engine.running import run_algorithm
from tracer.scoring.averages import mean
from tracer.steps.families.stack import META, Fold, Model, StackRun, folds_of, member_at, meta_table
from tracer.steps.problem import Problem
from tracer.steps.runs import Run


class Recorder(WorksheetRecorder):
    """`fit` makes each model's run. A saved trace has them ready."""

    def __init__(self, problem: Problem, progress: Progress = iter) -> None:
        super().__init__(problem, progress)
        self.models: dict[Address, Run] = {}
        self.columns: list[Array] = []
        self.fit: Callable[[Address, Mapping[str, Any], Dataset], Run] = self._fit
        self.place, self._meta = Place(self, RUN), members.meta_of(problem)
        self.is_linear, self.regression = self._meta is None, Regression(self.place)

    @classmethod
    def check(cls, problem: Problem) -> None:
        settings, models = problem.settings, members.members_of(problem.settings)
        if not all(isinstance(model, Mapping) for model in models):
            raise TracerError('For stack, members are models, such as "tree:max_depth=1".')
        if len(models) > limits.STACKED_MEMBERS:
            raise TracerError(f"A stack takes up to {limits.STACKED_MEMBERS} members.")
        if not settings.folds:
            raise TracerError("stack needs folds: a number such as 3, or each row's fold.")
        if problem.data.classes and members.meta_of(problem) is None:
            raise TracerError(
                f"meta linear is for numbers, and {problem.data.target.name} holds classes. "
                "Use --meta tree."
            )
        trees, fits = 0, len(np.unique(problem.folds)) + 1
        for place, model in zip(map(member_at, range(len(models))), models, strict=True):
            with blaming(members.blamed(place)):
                trees += fits * members.settings_of(problem, model, place).n_estimators
        if trees > limits.TREES or trees * len(problem.data) > limits.ROWS_TIMES_TREES:
            raise TracerError(
                f"Over all its folds this stack would grow {trees:,} trees, too many for "
                f"{len(problem.data):,} rows. Use fewer folds, or smaller members."
            )

    def follow(self, lesson: Lesson) -> StackRun:
        problem, models = self.problem, members.members_of(self.settings)
        data = Data(problem.matrix, problem.y, problem.weights, len(problem.data.classes))
        own = [Member(self, member_at(j), model) for j, model in enumerate(models)]
        lesson(data, own, folds_of(problem), self)
        triangle = self.regression.eliminated if self.is_linear else None
        stacked = self.models, np.array(self.columns), triangle
        return StackRun(problem, (), self.figures, self.contests, *stacked, replaced=self.replaced)

    def fit_meta_learner(self, Z: Array) -> None:
        assert self._meta
        self.fitted(META, self._meta, meta_table(self.problem, Z))

    def fitted(self, place: Address, model: Mapping[str, Any], table: Dataset) -> Model:
        with blaming(members.blamed(place)):
            self.models[place] = run = self.fit(place, model, table)
            if not run.rounds:
                raise TracerError("No learner beat chance, so it has no model to predict with.")
        return Model(run)

    def _fit(self, place: Address, model: Mapping[str, Any], table: Dataset) -> Run:
        settings = members.settings_of(self.problem, model, place)
        lacking = set(self.problem.y.tolist()) - set(table.target.values) if table.classes else ()
        if lacking and settings.algorithm.fits_residuals:
            raise TracerError(
                f"No row is of the class {table.classes[min(lacking)]}, and boosting needs them "
                "all. List each row's fold, so that every class is in two folds or more."
            )
        return run_algorithm(members.problem_of(self.problem, settings, table))


class Member:
    def __init__(self, record: Recorder, place: Address, model: Mapping[str, Any]) -> None:
        self._record, self._place, self._model = record, place, model

    def fit_without(self, fold: Fold) -> Model:
        others = self._record.problem.data.take(fold.others)
        return self._record.fitted(fold.of(self._place), self._model, others)

    def fit_to_all_rows(self) -> None:
        self._record.fitted(self._place, self._model, self._record.problem.data)

    def keep(self, computed: Array) -> Array:
        """The out-of-fold predictions to go on from. Their error is the member's own score."""
        record, problem = self._record, self._record.problem
        z = record.by_row(self._place, Kind.OUT_OF_FOLD, computed).astype(computed.dtype)
        kind = Kind.ERROR_RATE if problem.data.classes else Kind.MSE
        errors = z != problem.y if problem.data.classes else (problem.y - z) ** 2
        record.place.keep_at(self._place.of(kind), mean(errors, problem.weights))
        record.columns.append(z)
        return z
