"""The record of a stack: the models that it fitted, and the figures that join them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset, Rows, Variable
from tracer.steps.families.worksheet import Worksheet
from tracer.steps.problem import Problem
from tracer.steps.runs import Figure, Prediction, Run

META = RUN.within("meta", 1)
# Two predictions that differ only by rounding error must not have a threshold between them.
_SIGNIFICANT_DIGITS = 13


def member_at(index: int) -> Address:
    return RUN.within("member", index + 1)


def products_at(j: int, k: int | None = None) -> Address:
    """The sum of products of two members' columns, or of one's with the target."""
    place = member_at(j) if k is None else member_at(min(j, k)).within("with", max(j, k) + 1)
    return place.of(Kind.PRODUCTS)


class Fold(NamedTuple):
    """`rows` are the positions of those that are `held_out`, and `others` those of the rest."""

    number: int
    rows: Positions
    others: Positions
    held_out: Dataset

    def of(self, member: Address) -> Address:
        """The place of the member's model that never saw these rows."""
        return member.within("fold", self.number)


def folds_of(problem: Problem) -> list[Fold]:
    """They count from 1, whatever the teacher's list calls them."""
    folds = []
    for number, name in enumerate(np.unique(problem.folds), start=1):
        rows, others = np.flatnonzero(problem.folds == name), np.flatnonzero(problem.folds != name)
        folds.append(Fold(number, rows, others, problem.data.take(rows)))
    return folds


class Model(NamedTuple):
    """A fitted model, which may know only some of the table's features."""

    run: Run

    def own_columns(self, rows: Rows) -> Rows:
        by_name = {feature.name: feature for feature in rows.features}
        return Rows(tuple(by_name[f.name] for f in self.run.problem.data.features), rows.numbers)

    def predict(self, rows: Rows) -> Prediction:
        return self.run.predict(self.own_columns(rows))


class Triangle(NamedTuple):
    """The normal equations after elimination, each with its right side last.

    The columns that aren't `kept` are collinear with those before them.
    """

    lines: Array
    kept: tuple[int, ...]


def as_features(problem: Problem, Z: Array) -> tuple[Variable, ...]:
    """The members' predictions as the columns z1, z2 and so on, for a meta-learner to split."""
    classes = problem.data.classes
    lines = ([float(f"{float(z):.{_SIGNIFICANT_DIGITS}g}") for z in line] for line in Z)
    return tuple(
        Variable(f"z{j}", np.array(line), classes or None) for j, line in enumerate(lines, start=1)
    )


def meta_table(problem: Problem, Z: Array) -> Dataset:
    return replace(problem.data, features=as_features(problem, Z), notes=())


class StackRun(Worksheet):
    """`Z` has a line for each member. A linear meta-learner has a `triangle`, and no model."""

    models: Mapping[Address, Run]
    Z: Array
    triangle: Triangle | None

    @property
    def is_fitted(self) -> bool:
        return True

    @property
    def has_importances(self) -> bool:
        return False

    @property
    def inner(self) -> Mapping[Address, Run]:
        return self.models

    @cached_property
    def folds(self) -> list[Fold]:
        return folds_of(self.problem)

    @cached_property
    def fold_numbers(self) -> Array:
        return np.unique(self.problem.folds, return_inverse=True)[1] + 1

    def classes_only_in(self, fold: Fold) -> list[int]:
        y = self.problem.y
        return np.setdiff1d(y, y[fold.others]).tolist() if self.problem.data.classes else []

    @cached_property
    def deviations(self) -> Array:
        """From their means: a line for each member's column, and the last for the target."""
        means = [self.figures[place.of(Kind.AVERAGE)] for place in (*self.members, RUN)]
        deviations: Array = np.vstack([self.Z, self.problem.y]) - np.array(means)[:, None]
        return deviations

    def products(self, j: int, k: int) -> Array:
        products: Array = self.deviations[j] * self.deviations[k]
        return products

    @property
    def members(self) -> list[Address]:
        return list(map(member_at, range(len(self.Z))))

    @property
    def coefficients(self) -> list[Number]:
        return [self.figures[member.of(Kind.COEFFICIENT)] for member in self.members]

    def model(self, place: Address) -> Model:
        return Model(self.models[place])

    def outputs(self, rows: Rows) -> Array:
        """A line for each refitted member, with what it says of each row."""
        said = [self.model(member).predict(rows).values for member in self.members]
        return self._carried(np.array(said))

    def member_scores(self) -> list[Number]:
        return list(map(self.training_score, self.outputs(self.problem.data)))

    def better_members(self) -> list[int]:
        """The numbers of those that alone fit the training rows better than the stack does."""
        own = self.training_score(self.fitted.values)
        scores = enumerate(self.member_scores(), start=1)
        return [j for j, score in scores if self.is_better(score, own)]

    def widest_shift(self, outputs: Array) -> tuple[int, int]:
        """The member and the row at which these refitted outputs are furthest from Z."""
        member, row = np.unravel_index(np.argmax(abs(outputs - self.Z)), outputs.shape)
        return int(member), int(row)

    def combined(self, outputs: Array) -> Prediction:
        """The meta-learner's prediction, from the members'."""
        if not self.triangle:
            return self.models[META].predict(self.as_rows(outputs))
        blend = np.array(self.coefficients) @ outputs
        return Prediction(self._carried(self.figures[RUN.of(Kind.INTERCEPT)] + blend))

    def as_rows(self, outputs: Array) -> Rows:
        return Rows(as_features(self.problem, outputs), np.arange(1, outputs.shape[1] + 1))

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        yield self.combined(self.outputs(rows))

    def figures_at_end(self) -> Iterator[Figure]:
        for member, z in zip(self.members, self.Z, strict=True):
            yield from self.row_figures(member, Kind.OUT_OF_FOLD, self.labelled(z))
        yield from self.figures.items()
        yield from Run.figures_at_end(self)

    def figures_of_new_rows(self, rows: Rows) -> Iterator[Figure]:
        """A student's own figure for a member goes on to the meta-learner."""
        outputs, problem = self.outputs(rows), self.problem
        places = [Address(new=k, kind=Kind.PREDICTION) for k in range(1, len(rows) + 1)]
        for (j, k), _ in np.ndenumerate(outputs) if problem.assumed else ():
            if (address := places[k].under(member_at(j))) in problem.assumed:
                outputs[j, k] = problem.givens[address]
        answers = self.labelled(self.combined(outputs).values)
        for place, said, answer in zip(places, outputs.T, answers, strict=True):
            yield from zip(map(place.under, self.members), self.labelled(said), strict=True)
            yield place, answer

    def _carried(self, values: Array) -> Array:
        if self.problem.data.classes:
            return values
        carried: Array = self.problem.arithmetic.carry("prediction", values)
        return carried
