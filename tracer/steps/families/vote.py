"""The record of a vote, and its members' predictions as the vote takes them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.arithmetic import Array, Number
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.data.dataset import UNSEEN, Rows
from tracer.scoring.averages import majority, ratio
from tracer.steps.families.worksheet import Worksheet, places_in
from tracer.steps.problem import Problem
from tracer.steps.runs import Prediction


class Members:
    """Each array has a line for each row of the table, and in it an entry for each member."""

    def __init__(self, problem: Problem, rows: Rows) -> None:
        self._problem, self._rows = problem, rows
        data, settings = problem.data, problem.settings
        self.classes = len(data.classes)
        self.are_probabilities = bool(data.classes) and not problem.categorical
        self.width = len(settings.probabilities[0]) if settings.probabilities else 1
        self.names = [feature.name for feature in data.features]
        if self.width > 1:
            self.names = [name.partition(":")[0] for name in self.names[:: self.width]]

    @cached_property
    def probabilities(self) -> Array:
        """Of each class."""
        numbers = self._problem.arithmetic.array(self._rows.matrix.T)
        if self.width > 1:
            return numbers.reshape(len(numbers), -1, self.width)
        pair = [1 - numbers, numbers]
        return np.stack(pair if self.positive_class else pair[::-1], axis=-1)

    @cached_property
    def predictions(self) -> Array:
        """Numbers, or class codes. From probabilities, a member predicts its likeliest class."""
        if self.are_probabilities:
            return majority(self.probabilities.T, self._problem.favourite_class).T
        if self.classes:
            return self._rows.matrix.T.astype(np.intp)
        return self._problem.arithmetic.array(self._rows.matrix.T)

    @property
    def positive_class(self) -> int:
        return self._problem.positive_class

    @property
    def are_signs(self) -> bool:
        return self._problem.data.labels == (-1, 1)

    def listed_weights(self) -> Array:
        weights = self._problem.settings.weights or [1] * len(self.names)
        return np.array(list(map(self._problem.arithmetic.number, weights)))


def votes_by_class(predictions: Array, weights: Array, classes: int) -> Array:
    """The total weight of the members that predict each class, on one row."""
    return np.array([weights[predictions == k].sum() for k in range(classes)], weights.dtype)


class VoteRun(Worksheet):
    @cached_property
    def members(self) -> Members:
        return Members(self.problem, self.problem.data)

    @cached_property
    def weights(self) -> Array:
        if not self.problem.settings.errors:
            return self.members.listed_weights()
        places = places_in(RUN, "member", len(self.members.names))
        return np.array([self.figures[place.of(Kind.ALPHA)] for place in places], dtype=object)

    @cached_property
    def total_weight(self) -> Number:
        total: Number = self.weights.sum()
        return total

    def by_row(self, kind: Kind, code: int | None = None) -> list[Any]:
        place = RUN if code is None else RUN.in_class(code, self.members.classes)
        return [self.figures[place.of_row(n, kind)] for n in self.problem.data.numbers.tolist()]

    def predict_training_rows(self) -> Prediction:
        return Prediction(np.array(self.by_row(Kind.PREDICTION)))

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        """The same vote on other rows. Its probabilities are the mean, or the shares of votes."""
        problem, members, weights = self.problem, Members(self.problem, rows), self.weights
        if not members.classes:
            means = members.predictions @ weights / self.total_weight
            yield Prediction(problem.arithmetic.carry("prediction", means))
            return
        if (members.predictions == UNSEEN).any():
            raise TracerError(f"A member must predict one of: {', '.join(problem.data.classes)}.")
        tallies = [votes_by_class(said, weights, members.classes) for said in members.predictions]
        votes = np.array(tallies, None if all(weights % 1 == 0) else float).T
        totals = (weights @ members.probabilities).T if members.are_probabilities else votes
        shares = ratio(totals, self.total_weight)
        yield Prediction(majority(votes, problem.favourite_class), shares, votes)
