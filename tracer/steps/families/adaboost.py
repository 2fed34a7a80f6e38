"""The record of AdaBoost, and its weighted vote or weighted median."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import mul
from typing import Any, Literal, TypeAlias

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions, at_least
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.scoring.averages import first_largest, leaders, majority, middle_positions
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.steps.runs import Figure, Prediction, Round, Run

Verdict: TypeAlias = Literal["useful", "perfect", "chance"]

# By the verdict on the last round: why the run ended there, and the figures that it never came to.
_STOPS = {
    "useful": "the vote got every row right",
    "perfect": "that round's learner settles every row",
    "chance": "that round's learner is no better than chance",
}
_SKIPPED = {"useful": (), "perfect": (Kind.WEIGHT,), "chance": (Kind.ALPHA, Kind.WEIGHT)}


class AdaRound(Round, frozen=True, eq=False):
    """`losses` are 1 for a wrong class and 0 for a right one, or for numbers somewhere between.

    The weights go from `before`, through `raw`, to `weights`, which total 1. After a learner that
    is perfect, or no better than chance, they stay as they were and the run ends.
    """

    before: Array
    losses: Array
    error: Number
    alpha: Number
    raw: Array
    weights: Array
    sample: Positions | None = None
    verdict: Verdict = "useful"

    @property
    def normaliser(self) -> Any:
        return self.raw.sum()

    @property
    def total_before(self) -> Any:
        """It needn't be 1, where weights are rounded or given."""
        return self.before.sum()

    @property
    def weighted_losses(self) -> Array:
        terms: Array = self.before * self.losses
        return terms

    def weight_before(self, is_counted: Array) -> Any:
        return self.before[is_counted].sum()

    def is_balanced(self, problem: Problem) -> bool:
        """Whether each new weight is w (K − 1) / Kε if wrong, and w / K(1 − ε) if right.

        It is, unless α was scaled, rounded or given, or the weights were.
        """
        classes = len(problem.data.classes)
        if not classes or problem.arithmetic.is_hand or self.verdict != "useful" or self.error <= 0:
            return False
        factors = np.where(self.losses > 0, (classes - 1) / self.error, 1 / (1 - self.error))
        short = (self.before * factors / classes).astype(float)
        return bool(np.allclose(short, self.weights.astype(float), rtol=1e-12, atol=0))

    def error_sizes(self, problem: Problem) -> Array:
        """|y − h(x)| for each row that has any weight."""
        errors = problem.conventions.difference(problem.y, self.tree.predict(problem.matrix))
        sizes: Array = np.abs(errors) * (self.before > 0)
        return sizes


def stump_error(root: PlacedNode, gain: Any) -> Any:
    """The weight of a stump's mistakes, from its fall in the misclassification rate."""
    summary = root.record.summary
    left = summary.impurity - gain
    return left * summary.weight * (left > root.margin(summary.impurity))


class AdaRun(Run):
    """A learner that was no better than chance is `rejected`, and has no say."""

    rounds: Sequence[AdaRound]
    rejected: AdaRound | None = None

    @property
    def attempts(self) -> list[AdaRound]:
        return [*self.rounds, *([self.rejected] if self.rejected else [])]

    def stopped_before(self, address: Address) -> str | None:
        last, verdict = len(self.attempts), self.attempts[-1].verdict
        skipped = _SKIPPED[verdict] if address.round == last and not address.is_in_tree else ()
        is_later = last < address.round and last < self.problem.settings.n_estimators
        if is_later or address.kind in skipped:
            return f"AdaBoost stopped early, in round {last}, because {_STOPS[verdict]}"
        return None

    @property
    def stopped_at_zero_error(self) -> bool:
        """Whether it was told to stop there, and got there."""
        if not self.problem.settings.stop_at_zero_error or self.attempts[-1].verdict != "useful":
            return False
        return is_all_right(self.problem, self._tallies(self.outputs(self.problem.data))[-1])

    def tree_weights(self) -> Sequence[Number]:
        return [round_.alpha for round_ in self.rounds]

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        outputs = self.outputs(rows)
        if not self.problem.data.classes:
            return (self._median(outputs[:count]) for count in range(1, len(outputs) + 1))
        return map(self._vote, self._tallies(outputs)[1:], range(1, len(outputs) + 1))

    def predict(self, rows: Rows) -> Prediction:
        return self.combined(self.outputs(rows))

    def combined(self, outputs: Array) -> Prediction:
        """The model's predictions, from a line of them for each learner."""
        if not self.problem.data.classes:
            return self._median(outputs)
        return self._vote(self._tallies(outputs)[-1], len(outputs))

    def outputs(self, rows: Rows) -> Array:
        """A line for each learner, with what it says of each row."""
        lines = [self.says(round_, rows) for round_ in self.rounds]
        return np.array(lines).reshape(len(lines), len(rows))

    def says(self, round_: AdaRound, rows: Rows) -> Array:
        return round_.tree.predict(self.problem.inputs_of(rows))

    def figures_at_start(self) -> Iterator[Figure]:
        return self.row_figures(RUN, Kind.WEIGHT, self.attempts[0].before)

    def figures_before_trees(self, number: int) -> Iterator[Figure]:
        if (sample := self.rounds[number - 1].sample) is not None:
            numbers = self.problem.data.numbers[sample]
            yield Address(number, kind=Kind.SAMPLE), tuple(numbers.tolist())

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        round_, place = self.rounds[number - 1], Address(number)
        outputs = self.labelled(
            self.as_assumed(place, Kind.OUTPUT, self.says(round_, self.problem.data))
        )
        yield from self.row_figures(place, Kind.OUTPUT, outputs)
        if not self.problem.data.classes:
            yield from self.row_figures(place, Kind.RELATIVE_LOSS, round_.losses)
        yield place.of(Kind.ERROR), round_.error
        yield place.of(Kind.ALPHA), round_.alpha
        if round_.verdict == "useful":
            yield from self.row_figures(place, Kind.RAW_WEIGHT, round_.raw)
            yield (
                (total := place.of(Kind.NORMALISER)),
                self.problem.givens.get(total, round_.normaliser),
            )
            yield from self.row_figures(place, Kind.WEIGHT, round_.weights)

    def _tallies(self, outputs: Array) -> list[Array]:
        """The α that each class has gathered: before any round, and after each."""
        codes = np.arange(len(self.problem.data.classes))[:, None]
        tallies = [np.zeros((len(codes), outputs.shape[1]))]
        for round_, output in zip(self.rounds, outputs, strict=True):
            tallies.append(tallies[-1] + float(round_.alpha) * (output == codes))
        return tallies

    def _vote(self, votes: Array, rounds: int) -> Prediction:
        winners = majority(votes, self.problem.favourite_class)
        return Prediction(winners, self._probabilities(votes, rounds), votes)

    def _probabilities(self, votes: Array, rounds: int) -> Array:
        problem = self.problem
        # Before anyone has voted, the classes stand level.
        shares = problem.conventions.vote_probabilities(np.where(votes.sum(axis=0) == 0, 1, votes))
        probabilities: Array = problem.arithmetic.carry("probability", shares)
        return probabilities

    def _median(self, outputs: Array) -> Prediction:
        alphas = np.array(self.tree_weights()[: len(outputs)], dtype=float)
        medians = [column[middle_positions(column, alphas, 0.5)[0]] for column in outputs.T]
        return Prediction(np.array(medians, dtype=outputs.dtype))

    def wrong_rows(self) -> list[Positions]:
        """The training rows that the vote gets wrong after each round."""
        data = self.problem.data
        return [np.flatnonzero(self.errors(data, stage.values)) for stage in self.stages(data)]

    def training_errors(self) -> list[Number]:
        """The share of the starting weight that the vote gets wrong after each round."""
        data, start = self.problem.data, self.attempts[0]
        return [start.weight_before(self.errors(data, one.values)) for one in self.stages(data)]

    def error_bounds(self) -> list[float]:
        """Z₁ Z₂ … after each round that changes the weights, where it bounds the training error.

        That takes two classes, α with its ½, and weights that were neither rounded nor given.
        """
        problem = self.problem
        upsetting = Kind.WEIGHT, Kind.RAW_WEIGHT, Kind.NORMALISER, Kind.OUTPUT, Kind.PREDICTION
        if len(problem.data.classes) != 2 or not problem.halves_alpha or problem.arithmetic.is_hand:
            return []
        if any(address.kind in upsetting for address in problem.givens):
            return []
        useful = [float(round_.normaliser) for round_ in self.rounds if round_.verdict == "useful"]
        return list(accumulate(useful, mul))

    @property
    def half_say(self) -> Any:
        return np.sum(np.array(self.tree_weights())) / 2

    def ruling_round(self) -> int | None:
        """That of a learner which outweighs all the others, and so is always their median."""
        alphas = self.tree_weights()
        if len(alphas) < 2 or min(alphas) < 0 or at_least(self.half_say, max(alphas)):
            return None
        return first_largest(alphas) + 1

    def running_alphas(self, outputs: Array) -> tuple[Array, Array, int]:
        """For one row: the learners from the lowest up, their α so far, and the median's index."""
        order, alphas = np.argsort(outputs, kind="stable"), np.array(self.tree_weights())
        middle, _next = middle_positions(outputs, alphas.astype(float), 0.5)
        return order, np.cumsum(alphas[order]), middle


def is_all_right(problem: Problem, votes: Array) -> bool:
    """Whether each row that counts has its own class in the lead, and no tie."""
    is_own = np.arange(len(votes))[:, None] == problem.y
    return bool((leaders(votes) == is_own)[:, problem.weights > 0].all())
