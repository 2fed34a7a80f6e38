"""The record of bagging or of a forest, and how its trees are combined."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions, at_most
from tracer.basics.kinds import Kind
from tracer.scoring.averages import leaders, mean
from tracer.steps.families.committees import Committee
from tracer.steps.runs import Figure, Prediction, Round

# The exact chance of missing more draws than this would have hundreds of digits.
_EXACT_DRAWS = 100


class BagRound(Round, frozen=True, eq=False):
    """`sample` holds positions in the training data, in the order that they were drawn."""

    sample: Positions

    @property
    def is_out_of_bag(self) -> Array:
        return np.asarray(np.bincount(self.sample, minlength=len(self.tree.targets.values)) == 0)


class BagRun(Committee):
    rounds: Sequence[BagRound]

    def missed(self, round_: BagRound) -> Array:
        """Which rows are out of a tree's bag."""
        rows = self.problem.givens.get(round_.tree.place.of(Kind.OUT_OF_BAG))
        return round_.is_out_of_bag if rows is None else np.isin(range(len(self.problem.y)), rows)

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

    @property
    def most_judges(self) -> int:
        """The most trees that any one row's out-of-bag prediction rests on."""
        return int(np.sum(list(map(self.missed, self.rounds)), axis=0)[self.out_of_bag[0]].max())

    def out_of_bag_limits(self, rows: Positions, votes: Array) -> tuple[Number, Number]:
        """The error if every tied vote went the right way, and if every one went wrong."""
        is_leading, weights = leaders(votes), self.problem.weights[rows]
        is_lost = ~is_leading[self.problem.y[rows], np.arange(len(rows))]
        return mean(is_lost, weights), mean(is_lost | (is_leading.sum(axis=0) > 1), weights)

    def decided_by_tied_leaves(self) -> tuple[Positions, list[int]]:
        """The rows where a rival would draw level by winning ties in leaves, and those trees."""
        votes, winners, rows = (
            self.fitted.scores,
            self.fitted.values,
            np.arange(len(self.problem.y)),
        )
        assert votes is not None
        # By tree, class and row: a class that leads in the row's leaf, but doesn't get its vote.
        ballots = np.array([self.ballot(tree, self.problem.matrix, ...) for tree in self.trees]) > 0
        leading = np.array([leaders(tree.class_shares(self.problem.matrix)) for tree in self.trees])
        passed = leading & ~ballots & (leading & ballots).any(axis=1, keepdims=True)
        passed[:, winners, rows] = False
        lost = (passed & ballots[:, winners, rows][:, None]).sum(axis=0)
        decides = passed & (votes + passed.sum(axis=0) >= votes[winners, rows] - lost)
        trees = np.flatnonzero(decides.any(axis=(1, 2))) + 1
        return np.flatnonzero(decides.any(axis=(0, 1))), trees.tolist()

    def best_tree(self) -> tuple[int, Number]:
        return self.best_of(map(self.said, self.trees))

    @property
    def beats_best_tree(self) -> bool:
        return self.is_better(self.training_score(self.fitted.values), self.best_tree()[1])

    def combined(self, outputs: Array) -> Prediction:
        """The vote, from a line of classes for each tree."""
        codes = np.arange(len(self.problem.data.classes))[:, None, None]
        votes = self.problem.arithmetic.array((outputs == codes).sum(axis=1))
        return self._combined(votes, len(outputs))

    @property
    def train_error(self) -> Any:
        return 1 - self.scores["train_accuracy"]

    @property
    def is_worse_out_of_bag(self) -> bool:
        scores = self.scores
        if self.problem.data.classes:
            return not at_most(scores["oob_error"] + scores["train_accuracy"], 1)
        return not at_most(scores["oob_mse"], scores["train_mse"])

    @cached_property
    def chance_left_out(self) -> Any:
        """(1 − p)ᵐ, where p is a row's chance in each of m draws. It is a mean if either varies."""
        problem, rows = self.problem, len(self.problem.y)
        weights = problem.arithmetic.array(np.ones(rows)) if self.draws_evenly else problem.weights
        missing, sizes = 1 - weights / weights.sum(), Counter(len(r.sample) for r in self.rounds)
        if max(sizes) > _EXACT_DRAWS:
            missing = missing.astype(float)
        whole = sum(trees * (missing**size).sum() for size, trees in sizes.items())
        return whole / (rows * len(self.rounds))

    @property
    def draws_evenly(self) -> bool:
        """Samples that are given owe nothing to the weights."""
        problem = self.problem
        is_steered = problem.data.weights and problem.conventions.weights_steer_draws
        return not is_steered or bool(problem.settings.samples)

    @property
    def times_left_out(self) -> int:
        return int(sum(self.missed(round_).sum() for round_ in self.rounds))

    @property
    def share_left_out(self) -> Number:
        times = self.problem.arithmetic.number(self.times_left_out)
        return times / (len(self.rounds) * len(self.problem.y))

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
        if not self.problem.settings.bootstrap:
            return
        yield place.of(Kind.SAMPLE), tuple(numbers[round_.sample].tolist())
        yield place.of(Kind.OUT_OF_BAG), tuple(sorted(numbers[self.missed(round_)].tolist()))

    def figures_at_end(self) -> Iterator[Figure]:
        yield from super().figures_at_end()
        if self.problem.settings.bootstrap:
            yield RUN.of(Kind.LEFT_OUT), self.chance_left_out
            yield RUN.of(Kind.LEFT_OUT_SHARE), self.share_left_out
        rows, prediction = self.out_of_bag
        if prediction:
            numbers = self.problem.data.numbers[rows].tolist()
            for number, value in zip(numbers, self.labelled(prediction.values), strict=True):
                yield RUN.of_row(number, Kind.OOB_PREDICTION), value
