"""The record of gradient boosting, in either of its forms, and its predictions."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.scoring.averages import majority
from tracer.scoring.losses import ClassLoss, Fit
from tracer.steps.runs import Figure, Prediction, Round, Run


class BoostRound(Round, frozen=True, eq=False):
    """Fₘ = Fₘ₋₁ + ν hₘ, where each tree of hₘ holds the residuals that it fitted as its targets.

    `fit` is how the model stands afterwards. `losses` has each row's loss, and `loss` their mean.
    """

    fit: Fit
    losses: Array
    loss_before: Number
    loss: Number
    sample: Positions | None = None
    delta: Number | None = None

    @property
    def fall(self) -> Number:
        """How much the round lowered the loss."""
        return self.loss_before - self.loss


class BoostRun(Run):
    rounds: Sequence[BoostRound]
    start: Fit

    @property
    def init(self) -> list[Number]:
        """F₀, for each score."""
        return list(self.start.F[:, 0].tolist())

    @property
    def has_converged(self) -> bool:
        """Whether the last round lowered the loss by less than `tol`."""
        return gains_too_little(self.rounds[-1], self.problem.settings.tol)

    def fit_before(self, number: int) -> Fit:
        return self.rounds[number - 2].fit if number > 1 else self.start

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        problem, carry = self.problem, self.problem.arithmetic.carry
        matrix, scores = problem.inputs_of(rows), self.start.F[:, :1]
        for round_ in self.rounds:
            steps = np.array([tree.predict(matrix) for tree in round_.trees])
            scores = carry("prediction", scores + problem.rate * steps)
            p = problem.loss.probabilities(scores)
            yield self.read(scores, None if p is None else carry("probability", p))

    def predict_training_rows(self) -> Prediction:
        return self.read(self.rounds[-1].fit.F, self.rounds[-1].fit.p)

    def read(self, scores: Array, p: Array | None) -> Prediction:
        """The class comes from the scores, which rounded probabilities can't blur."""
        loss = self.problem.loss
        if p is None or not isinstance(loss, ClassLoss):
            return Prediction(scores[0], scores=scores)
        classes = majority(loss.by_class(scores, -scores), self.problem.favourite_class)
        return Prediction(classes, loss.by_class(p, 1 - p), scores)

    def figures_at_start(self) -> Iterator[Figure]:
        for score, place in enumerate(self._places_of_scores()):
            yield place.of(Kind.INIT), self.init[score]
        if self.start.p is not None:
            for score, place in enumerate(self._places_of_scores()):
                yield place.of(Kind.PROBABILITY), self.start.p[score, 0]

    def figures_before_trees(self, number: int) -> Iterator[Figure]:
        round_, place = self.rounds[number - 1], Address(number)
        if round_.sample is not None:
            yield place.of(Kind.SAMPLE), tuple(self.problem.data.numbers[round_.sample].tolist())
        if round_.delta is not None:
            yield place.of(Kind.DELTA), round_.delta
        for tree in round_.trees:
            yield from self.row_figures(tree.place, Kind.RESIDUAL, tree.targets.values)
            if tree.targets.hessians is not None:
                yield from self.row_figures(tree.place, Kind.HESSIAN, tree.targets.hessians)

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        round_ = self.rounds[number - 1]
        for kind, lines in ((Kind.PREDICTION, round_.fit.F), (Kind.PROBABILITY, round_.fit.p)):
            if lines is not None:
                for tree, line in zip(round_.trees, lines, strict=False):
                    yield from self.row_figures(tree.place, kind, line)
        yield Address(number, kind=Kind.LOSS), round_.loss

    def _places_of_scores(self) -> list[Address]:
        scores = len(self.start.F)
        return [RUN.in_class(score, scores) for score in range(scores)]

    def steps_taken(self, number: int, score: int) -> Array:
        """ν hₘ, for each training row."""
        outputs = self.rounds[number - 1].trees[score].predict(self.problem.matrix)
        steps: Array = self.problem.rate * outputs
        return steps


def gains_too_little(round_: BoostRound, tol: Number | None) -> bool:
    return tol is not None and round_.loss_before - round_.loss < tol
