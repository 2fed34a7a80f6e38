"""The record of bagging or of a forest, and how its trees are combined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array, Number, Positions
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

    def ballot(self, tree: Tree, matrix: Array) -> Array:
        """What a tree adds to the tally: its number, a vote for one class, or its class shares."""
        problem = self.problem
        if not problem.data.classes:
            return tree.predict(matrix)[None]
        if problem.settings.voting == "probability":
            return tree.class_shares(matrix)
        codes = np.arange(len(problem.data.classes))[:, None]
        return problem.arithmetic.array(np.where(tree.predict(matrix) == codes, 1, 0))

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        matrix = self.problem.inputs_of(rows)
        tally: Any = 0
        for trees, round_ in enumerate(self.rounds, start=1):
            tally = tally + self.ballot(round_.tree, matrix)
            yield self._combined(tally, trees)

    @cached_property
    def out_of_bag(self) -> tuple[Positions, Prediction | None]:
        """The rows that some tree never saw, and their prediction by those trees alone."""
        missed = np.array([round_.is_out_of_bag for round_ in self.rounds])
        rows = np.flatnonzero(missed.any(axis=0) & (self.problem.weights > 0))
        if not len(rows):
            return rows, None
        matrix, missed = self.problem.matrix[:, rows], missed[:, rows]
        ballots = (self.ballot(round_.tree, matrix) for round_ in self.rounds)
        tally = sum(ballot * counts for ballot, counts in zip(ballots, missed, strict=True))
        return rows, self._combined(tally, missed.sum(axis=0))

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
        prefix = addresses.in_round(number)
        yield f"{prefix}sample", tuple(numbers[round_.sample].tolist())
        yield f"{prefix}out_of_bag", tuple(sorted(numbers[round_.is_out_of_bag].tolist()))

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        predictions = self.labelled(self.rounds[number - 1].tree.predict(self.problem.matrix))
        return self.row_figures(addresses.in_round(number), "prediction", predictions)

    def figures_at_end(self) -> Iterator[Figure]:
        yield from super().figures_at_end()
        rows, prediction = self.out_of_bag
        if prediction:
            numbers = self.problem.data.numbers[rows].tolist()
            for number, value in zip(numbers, self.labelled(prediction.values), strict=True):
                yield addresses.of_row("", number, "oob_prediction"), value

    def _combined(self, tally: Any, trees: Any) -> Prediction:
        problem = self.problem
        if not problem.data.classes:
            return Prediction(problem.arithmetic.carry("prediction", tally[0] / trees))
        shares = problem.arithmetic.carry("probability", tally / trees)
        return Prediction(majority(tally, problem.favourite_class), shares, tally)
