"""The record of bagging or of a forest, and how its trees are combined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.scoring.averages import majority, mean
from tracer.steps.runs import Figure, Prediction, Round, Run
from tracer.steps.trees import Tree


class BagRound(Round, frozen=True, eq=False):
    """`sample` holds positions in the training data, in the order that they were drawn."""

    sample: Positions

    @property
    def is_out_of_bag(self) -> Array:
        return np.asarray(self.tree.targets.counts == 0)


@dataclass(frozen=True, eq=False)
class BagRun(Run):
    rounds: Sequence[BagRound]

    def ballot(self, tree: Tree, matrix: Array, rows: Any = None) -> Array:
        """What a tree adds to the tally: its number, a vote for one class, or its class shares.

        `rows` says which training rows the matrix holds, if it holds those.
        """
        problem = self.problem
        if problem.data.classes and problem.settings.voting == "probability":
            return tree.class_shares(matrix)
        said = tree.predict(matrix) if rows is None else self.said(tree, rows)
        if not problem.data.classes:
            return said[None]
        codes = np.arange(len(problem.data.classes))[:, None]
        return problem.arithmetic.array(np.where(said == codes, 1, 0))

    def said(self, tree: Tree, rows: Any = ...) -> Array:
        """A tree's prediction of these training rows."""
        predictions = tree.predict(self.problem.matrix[:, rows])
        return self.as_assumed(tree.place, Kind.PREDICTION, predictions, rows)

    def missed(self, round_: BagRound) -> Array:
        """Which rows are out of a tree's bag."""
        rows = self.problem.givens.get(round_.tree.place.of(Kind.OUT_OF_BAG))
        return round_.is_out_of_bag if rows is None else np.isin(range(len(self.problem.y)), rows)

    def predict_training_rows(self) -> Prediction:
        tally = sum(self.ballot(tree, self.problem.matrix, ...) for tree in self.trees)
        return self._combined(tally, len(self.rounds))

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        matrix = self.problem.inputs_of(rows)
        tally: Any = 0
        for trees, round_ in enumerate(self.rounds, start=1):
            tally = tally + self.ballot(round_.tree, matrix)
            yield self._combined(tally, trees)

    @cached_property
    def out_of_bag(self) -> tuple[Positions, Prediction | None]:
        """The rows that some tree never saw, and their prediction by those trees alone."""
        missed = np.array(list(map(self.missed, self.rounds)))
        rows = np.flatnonzero(missed.any(axis=0) & (self.problem.weights > 0))
        if not len(rows):
            return rows, None
        matrix, missed = self.problem.matrix[:, rows], missed[:, rows]
        ballots = (self.ballot(tree, matrix, rows) for tree in self.trees)
        tally = sum(ballot * counts for ballot, counts in zip(ballots, missed, strict=True))
        prediction = self._combined(tally, missed.sum(axis=0))
        values = self.as_assumed(RUN, Kind.OOB_PREDICTION, prediction.values, rows)
        return rows, structs.replace(prediction, values=values)

    def own_scores(self) -> dict[str, Number]:
        rows, prediction = self.out_of_bag
        if prediction is None:
            return {}
        y, weights = self.problem.y[rows], self.problem.weights[rows]
        if self.problem.data.classes:
            return {"oob_error": mean(prediction.values != y, weights)}
        return {"oob_mse": mean((y - prediction.values) ** 2, weights)}

    def figures_before_trees(self, number: int) -> Iterator[Figure]:
        round_, numbers = self.rounds[number - 1], self.problem.data.numbers
        place = Address(number)
        yield place.of(Kind.SAMPLE), tuple(numbers[round_.sample].tolist())
        yield place.of(Kind.OUT_OF_BAG), tuple(sorted(numbers[self.missed(round_)].tolist()))

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        predictions = self.labelled(self.said(self.rounds[number - 1].tree))
        return self.row_figures(Address(number), Kind.PREDICTION, predictions)

    def figures_at_end(self) -> Iterator[Figure]:
        yield from super().figures_at_end()
        rows, prediction = self.out_of_bag
        if prediction:
            numbers = self.problem.data.numbers[rows].tolist()
            for number, value in zip(numbers, self.labelled(prediction.values), strict=True):
                yield RUN.of_row(number, Kind.OOB_PREDICTION), value

    def _combined(self, tally: Any, trees: Any) -> Prediction:
        problem = self.problem
        if not problem.data.classes:
            return Prediction(problem.arithmetic.carry("prediction", tally[0] / trees))
        shares = problem.arithmetic.carry("probability", tally / trees)
        return Prediction(majority(tally, problem.favourite_class), shares, tally)
