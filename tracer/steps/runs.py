"""What every finished run has, and the simplest one: a single tree."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct, structs

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions, at_most
from tracer.basics.frozen import Frozen
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset, Rows
from tracer.scoring.averages import mean
from tracer.steps.problem import Problem
from tracer.steps.trees import Tree

Figure: TypeAlias = tuple[Address, Any]


class Prediction(Struct, frozen=True, eq=False):
    """Numbers or class codes, for some rows. The others have a line per class or per score.

    `scores` are what the values were read from: F in boosting, and votes where there is a vote.
    """

    values: Array
    probabilities: Array | None = None
    scores: Array | None = None


class Round(Struct, frozen=True, eq=False):
    trees: tuple[Tree, ...]

    @property
    def tree(self) -> Tree:
        return self.trees[0]


class Run(Frozen):
    """`replaced` holds, for each given value that the run took, the one that it computed."""

    problem: Problem
    rounds: Sequence[Round]
    replaced: Mapping[Address, Any] = field(default_factory=dict, kw_only=True)

    @property
    def trees(self) -> list[Tree]:
        return [tree for round_ in self.rounds for tree in round_.trees]

    @property
    def is_fitted(self) -> bool:
        """Whether trees were fitted to rows, which gives training scores."""
        return True

    @property
    def has_importances(self) -> bool:
        return self.is_fitted

    @property
    def has_proximities(self) -> bool:
        return False

    @property
    def is_ensemble(self) -> bool:
        return self.problem.settings.algorithm.is_ensemble

    @property
    def is_defined_between_rows(self) -> bool:
        """Whether the model can predict any point of its features' ranges."""
        return True

    @property
    def inner(self) -> Mapping[Address, "Run"]:
        """The models that it is made of, by their places, if each is a run of its own."""
        return {}

    def stopped_before(self, address: Address) -> str | None:
        """Why the run ended early, if that is why it never came to this figure."""
        return None

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        """The model's prediction after each round."""
        matrix, tree = self.problem.inputs_of(rows), self.rounds[0].tree
        if self.problem.data.classes:
            yield Prediction(*tree.predict_with_shares(matrix))
        else:
            yield Prediction(tree.predict(matrix), None)

    def predict(self, rows: Rows) -> Prediction:
        return deque(self.stages(rows), maxlen=1)[0]

    @cached_property
    def fitted(self) -> Prediction:
        """The prediction of the training rows."""
        prediction = self.predict_training_rows()
        values = self.as_assumed(RUN, Kind.PREDICTION, prediction.values)
        return structs.replace(prediction, values=values)

    def predict_training_rows(self) -> Prediction:
        return self.predict(self.problem.data)

    @cached_property
    def tested(self) -> Prediction | None:
        return self.predict(self.problem.test) if self.problem.test else None

    @cached_property
    def validated(self) -> Prediction | None:
        if not (data := self.problem.validation):
            return None
        prediction, givens = self.predict(data), self.problem.givens
        values = prediction.values.copy()
        for position, number in enumerate(data.numbers.tolist() if self.problem.assumed else ()):
            address = Address(validation=number, kind=Kind.PREDICTION)
            values[position] = givens.get(address, values[position])
        return structs.replace(prediction, values=values)

    def tree_weights(self) -> Sequence[Number]:
        """What each tree counts for when importances are combined."""
        return [1] * len(self.trees)

    @cached_property
    def scores(self) -> dict[str, Number]:
        scores = self._scores("train", self.problem.data, self.fitted)
        if self.problem.test and self.tested:
            scores |= self._scores("test", self.problem.test, self.tested)
        if self.problem.validation and self.validated:
            scores |= self._scores("validation", self.problem.validation, self.validated)
        return scores | self.own_scores()

    def own_scores(self) -> dict[str, Number]:
        return {}

    def figures_at_start(self) -> Iterator[Figure]:
        return iter(())

    def figures_before_trees(self, number: int) -> Iterator[Figure]:
        return iter(())

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        return iter(())

    def figures_at_end(self) -> Iterator[Figure]:
        return self.row_figures(RUN, Kind.PREDICTION, self.labelled(self.fitted.values))

    def figures_of_new_rows(self, rows: Rows) -> Iterator[Figure]:
        prediction = self.predict(rows)
        for position, value in enumerate(self.labelled(prediction.values)):
            place, shares = Address(new=position + 1), prediction.probabilities
            if shares is not None and len(shares) == 2:
                yield place.of(Kind.PROBABILITY), shares[self.problem.positive_class, position]
            yield place.of(Kind.PREDICTION), value

    def standings(self, address: Address) -> Array | None:
        """What each contender scored, if this figure is a choice whose scores the run kept."""
        return None

    def row_figures(self, place: Address, kind: Kind, values: Any) -> Iterator[Figure]:
        for number, value in zip(self.problem.data.numbers.tolist(), values, strict=True):
            yield place.of_row(number, kind), value

    def as_assumed(self, place: Address, kind: Kind, values: Array, rows: Any = ...) -> Array:
        """A figure for each of these rows, with a student's own in place where there is one."""
        problem = self.problem
        if not problem.assumed:
            return values
        values = values.copy()
        for position, number in enumerate(problem.data.numbers[rows].tolist()):
            if (address := place.of_row(number, kind)) in problem.assumed:
                values[position] = problem.givens[address]
        return values

    def labelled(self, values: Array) -> list[Any]:
        """Predictions as users see them: numbers, or the classes' own labels."""
        labels = self.problem.data.labels
        return [labels[code] for code in values] if labels else list(values.tolist())

    def _scores(self, part: str, data: Dataset, prediction: Prediction) -> dict[str, Number]:
        y, weights = self.problem.targets_of(data), self.problem.weights_of(data)
        if data.classes:
            return {f"{part}_accuracy": mean(prediction.values == y, weights)}
        error = mean((y - prediction.values) ** 2, weights)
        variance = self.variance(data)
        # Targets that never vary leave nothing to explain.
        explained = {f"{part}_r2": 1 - error / variance} if variance > self.problem.noise**2 else {}
        return {f"{part}_mse": error, **explained}

    def residuals(self, data: Dataset, values: Array) -> Array:
        residuals: Array = self.problem.targets_of(data) - values
        return residuals

    def errors(self, data: Dataset, values: Array) -> Array:
        """For each row, whether its class is wrong, or its squared error."""
        if data.classes:
            return np.asarray(values != self.problem.targets_of(data))
        return self.residuals(data, values) ** 2

    def best_of(self, outputs: Iterable[Array]) -> tuple[int, Any]:
        """The number of the first learner with the best score on all the rows, and that score."""
        scores = list(map(self.training_score, outputs))
        best = max(scores) if self.problem.data.classes else min(scores)
        return scores.index(best) + 1, best

    def is_better(self, score: Any, other: Any) -> bool:
        """Of two training scores, by more than rounding noise."""
        return not (at_most(score, other) if self.problem.data.classes else at_most(other, score))

    def training_score(self, values: Array) -> Any:
        """The accuracy or the MSE that these predictions of the training rows have."""
        data = self.problem.data
        errors = self.errors(data, values)
        return mean(~errors if data.classes else errors, self.problem.weights)

    def errors_by_round(self, data: Dataset) -> list[Number]:
        """The error rate or the MSE after each round."""
        weights = self.problem.weights_of(data)
        return [mean(self.errors(data, stage.values), weights) for stage in self.stages(data)]

    def variance(self, data: Dataset) -> Any:
        y, weights = self.problem.targets_of(data), self.problem.weights_of(data)
        return mean((y - mean(y, weights)) ** 2, weights)

    def confusion(self, prediction: Prediction) -> list[Array]:
        """For each class, how many training rows of each class are predicted to be of it."""
        y, classes = self.problem.y, len(self.problem.data.classes)
        return [np.bincount(y[prediction.values == k], minlength=classes) for k in range(classes)]

    def margins(self, votes: Array) -> Any:
        """Of two classes, the positive one's lead."""
        positive = self.problem.positive_class
        return votes[positive] - votes[1 - positive]

    def times_drawn(self, sample: Positions) -> Array:
        return np.bincount(sample, minlength=len(self.problem.data))
