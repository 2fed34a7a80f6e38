"""What boosting lowers. To add a loss, write its class here and list it in `LOSSES`.

y  the targets    F  the model's scores    p  the probabilities that F stands for
r  the pseudo-residuals, −∂L/∂F            w  the rows' weights

Arrays have a line per score (one, unless there are many classes) and a column per row. Each loss
also holds its formulas, in those letters, for the narration to fill in.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from msgspec import Struct

from tracer.basics.arithmetic import Arithmetic, Array, Number, Positions
from tracer.basics.expressions import HALF, Cases, Expression, Relation, Summation, Symbol, call
from tracer.basics.sentences import Sentence, _
from tracer.scoring.averages import mean, quantile, ratio, weighted_total
from tracer.scoring.conventions import Conventions

Y, F, P, K, DELTA, TAU = map(Symbol, "yFpkδτ")


class Fit(Struct, frozen=True, eq=False):
    """How the model stands before a round."""

    y: Array
    F: Array
    p: Array | None = None


class Leaf(Struct, frozen=True, eq=False):
    """The rows in one leaf, for one score."""

    y: Array
    F: Array
    p: Array | None
    r: Array
    w: Array

    @classmethod
    def of(cls, fit: Fit, score: int, r: Array, w: Array, rows: Positions) -> Self:
        p = None if fit.p is None else fit.p[score][rows]
        return cls(fit.y[score][rows], fit.F[score][rows], p, r[rows], w[rows])


class BoostingLoss:
    task: ClassVar[str] = "regression"
    name: Sentence | str
    # How the start and a leaf are found. The narration has a passage for each way.
    start_rule: ClassVar[Literal["mean", "quantile", "log_odds", "log_shares", "search"]]
    leaf_rule: ClassVar[Literal["mean", "quantile", "huber", "newton", "search"]]
    # Whether the pseudo-residuals are measured in the target's units.
    has_target_units: ClassVar[bool] = False
    formula: Expression | None = None
    residual_formula: Expression | None = None
    hessian_formula: Expression | None = None
    # Parameters, by their letters in the formulas.
    share: Any
    delta: Any = None

    def __init__(
        self, arithmetic: Arithmetic, conventions: Conventions, classes: int, positive: int
    ) -> None:
        self.arithmetic, self.conventions, self.settings = (
            arithmetic,
            conventions,
            conventions.settings,
        )
        self.classes, self.positive = classes, positive
        self.share = arithmetic.number(0.5)

    def encode(self, target: Array) -> Array:
        return self.arithmetic.array(target)[None]

    def start(self, y: Array, w: Array) -> Sequence[Number]:
        raise NotImplementedError

    def row_losses(self, fit: Fit) -> Array:
        raise NotImplementedError

    def pseudo_residuals(self, fit: Fit) -> Array:
        raise NotImplementedError

    def leaf_value(self, leaf: Leaf) -> Any:
        raise NotImplementedError

    def hessians(self, fit: Fit | Leaf) -> Array:
        raise NotImplementedError

    def probabilities(self, scores: Array) -> Array | None:
        return None

    def next_delta(self, fit: Fit, w: Array) -> Number | None:
        """The threshold for the coming round, if the loss has one."""
        return None

    def with_delta(self, delta: Number | None) -> Self:
        tuned = copy(self)
        tuned.delta = delta
        return tuned

    def errors(self, fit: Fit | Leaf) -> Array:
        return self.conventions.difference(fit.y, fit.F)

    def middle(self, leaf: Leaf) -> Any:
        """The median, or other quantile, of y − F."""
        return quantile(self.errors(leaf), leaf.w, self.share, self.settings.median)

    def sizes(self, fit: Fit) -> Array:
        sizes: Array = np.abs(self.errors(fit)[0])
        return sizes


class SquaredLoss(BoostingLoss):
    name, start_rule, leaf_rule = _("squared error"), "mean", "mean"
    has_target_units = True
    formula = HALF * (Y - F) ** 2
    residual_formula = Y - F

    def start(self, y: Array, w: Array) -> Sequence[Number]:
        return [mean(y[0], w)]

    def row_losses(self, fit: Fit) -> Array:
        """Reported without the ½, so that their mean is the MSE."""
        losses: Array = (fit.y[0] - fit.F[0]) ** 2
        return losses

    def pseudo_residuals(self, fit: Fit) -> Array:
        return self.errors(fit)

    def leaf_value(self, leaf: Leaf) -> Any:
        return mean(leaf.r, leaf.w)

    def hessians(self, fit: Fit | Leaf) -> Array:
        return self.arithmetic.array(np.ones(fit.y.shape))


class AbsoluteLoss(BoostingLoss):
    name, start_rule = _("absolute error"), "quantile"
    leaf_rule: ClassVar[Literal["quantile", "huber"]] = "quantile"
    formula: Expression = call("abs", Y - F)
    residual_formula: Expression = call("sign", Y - F)

    def start(self, y: Array, w: Array) -> Sequence[Number]:
        return [self.conventions.starting_quantile(y[0][w > 0], w[w > 0], self.share)]

    def row_losses(self, fit: Fit) -> Array:
        return self.sizes(fit)

    def pseudo_residuals(self, fit: Fit) -> Array:
        return self.arithmetic.array(self.signs(fit))

    def leaf_value(self, leaf: Leaf) -> Any:
        return self.middle(leaf)

    def signs(self, fit: Fit) -> Array:
        errors = self.errors(fit)
        return np.where(errors == 0, self.settings.zero_sign, np.where(errors > 0, 1, -1))


class QuantileLoss(AbsoluteLoss):
    name = _("quantile loss")
    formula = Cases(Relation(Y, "≥", F), TAU * (Y - F), (1 - TAU) * (F - Y))
    residual_formula = Cases(Relation(Y, ">", F), TAU, TAU - 1)

    def __init__(
        self, arithmetic: Arithmetic, conventions: Conventions, classes: int, positive: int
    ) -> None:
        super().__init__(arithmetic, conventions, classes, positive)
        self.share = arithmetic.number(self.settings.quantile)

    def row_losses(self, fit: Fit) -> Array:
        errors = self.errors(fit)[0]
        losses: Array = np.where(errors >= 0, self.share * errors, (self.share - 1) * errors)
        return losses

    def pseudo_residuals(self, fit: Fit) -> Array:
        signs = self.signs(fit)
        slopes = np.where(signs > 0, self.share, self.share - 1)
        residuals: Array = np.where(signs == 0, self.share * 0, slopes)
        return residuals


class HuberLoss(AbsoluteLoss):
    """Squared within δ of the target and absolute beyond (Friedman 2001, algorithm 4)."""

    name, leaf_rule = _("Huber loss"), "huber"
    has_target_units = True
    _is_near = Relation(call("abs", Y - F), "≤", DELTA)
    formula = Cases(_is_near, HALF * (Y - F) ** 2, DELTA * (call("abs", Y - F) - DELTA / 2))
    residual_formula = Cases(_is_near, Y - F, DELTA * call("sign", Y - F))

    def next_delta(self, fit: Fit, w: Array) -> Any:
        sizes, share = self.sizes(fit), self.arithmetic.number(self.settings.quantile)
        return quantile(sizes[w > 0], w[w > 0], share, self.settings.median)

    def row_losses(self, fit: Fit) -> Array:
        sizes = self.sizes(fit)
        beyond = self.delta * (sizes - self.delta / 2)
        losses: Array = np.where(sizes <= self.delta, sizes**2 / 2, beyond)
        return losses

    def pseudo_residuals(self, fit: Fit) -> Array:
        return self.clipped(self.errors(fit))

    def leaf_value(self, leaf: Leaf) -> Any:
        median = self.middle(leaf)
        return median + mean(self.distances(leaf, median), leaf.w)

    def distances(self, leaf: Leaf, median: Number) -> Array:
        return self.clipped(self.errors(leaf) - median)

    def clipped(self, values: Array) -> Array:
        within: Array = np.minimum(np.maximum(values, -self.delta), self.delta)
        return within


class ClassLoss(BoostingLoss):
    """No formula gives the best leaf, so it takes one Newton step: Σ r / Σ ∂²L/∂F²."""

    task, leaf_rule = "classification", "newton"
    start_rule: ClassVar[Literal["log_odds", "log_shares"]] = "log_odds"
    probability_formula: Expression
    # What the log-odds, and a Newton step, are multiplied by.
    odds_factor: Number = 1
    step_factor: Number = 1

    def start(self, y: Array, w: Array) -> Sequence[Number]:
        return self.scores_of([mean(line > 0, w) for line in y])

    def scores_of(self, probabilities: Sequence[Number]) -> Sequence[Number]:
        return [self.arithmetic.log(p / (1 - p), self.odds_factor) for p in probabilities]

    def probabilities(self, scores: Array) -> Array:
        probabilities: Array = 1 / (1 + self.arithmetic.exp(scores, -1 / self.odds_factor))
        return probabilities

    def by_class(self, positive: Array, other: Array) -> Array:
        """A line for each class, in the classes' order, from the lines of the scores."""
        return np.concatenate([positive, other] if self.positive == 0 else [other, positive])

    def leaf_value(self, leaf: Leaf) -> Any:
        residual, hessian = (weighted_total(of, leaf.w) for of in (leaf.r, self.hessians(leaf)))
        return self.step_factor * ratio(residual, hessian)


class LogLoss(ClassLoss):
    name = _("log loss")
    formula: Expression = call("ln", 1 + call("exp", F)) - Y * F
    in_probabilities = -(Y * call("ln", P)) - (1 - Y) * call("ln", 1 - P)
    residual_formula = Y - P
    hessian_formula = P * (1 - P)
    probability_formula: Expression = 1 / (1 + call("exp", -F))

    def __init__(
        self, arithmetic: Arithmetic, conventions: Conventions, classes: int, positive: int
    ) -> None:
        super().__init__(arithmetic, conventions, classes, positive)
        self.odds_factor = arithmetic.number(1)

    def encode(self, target: Array) -> Array:
        return super().encode(np.where(target == self.positive, 1, 0))

    def row_losses(self, fit: Fit) -> Array:
        losses: Array = np.logaddexp(0, ((1 - 2 * fit.y[0]) * fit.F[0]).astype(float))
        return losses

    def pseudo_residuals(self, fit: Fit) -> Array:
        residuals: Array = fit.y - fit.p
        return residuals

    def hessians(self, fit: Fit | Leaf) -> Array:
        assert fit.p is not None
        hessians: Array = fit.p * (1 - fit.p)
        return hessians


class SoftmaxLoss(LogLoss):
    """Log loss with a score, and so a tree, for each class (Friedman 2001, algorithm 6)."""

    start_rule = "log_shares"
    formula = -Summation(Y[K] * call("ln", P[K]), K)
    probability_formula = call("exp", F[K]) / Summation(call("exp", F[Symbol("l")]), Symbol("l"))

    def __init__(
        self, arithmetic: Arithmetic, conventions: Conventions, classes: int, positive: int
    ) -> None:
        super().__init__(arithmetic, conventions, classes, positive)
        self.step_factor = arithmetic.number(classes - 1) / classes

    def encode(self, target: Array) -> Array:
        return self.arithmetic.array(np.where(target == np.arange(self.classes)[:, None], 1, 0))

    def scores_of(self, probabilities: Sequence[Number]) -> Sequence[Number]:
        logarithms = np.empty(self.classes, dtype=object)
        logarithms[:] = [self.arithmetic.log(p) for p in probabilities]
        return list(self.conventions.starting_scores(logarithms))

    def probabilities(self, scores: Array) -> Array:
        # Lowering every score alike changes nothing, and keeps large ones from overflowing.
        is_large = np.abs(scores).max() > 100
        powers: Array = self.arithmetic.exp(scores - scores.max(axis=0) if is_large else scores)
        probabilities: Array = powers / powers.sum(axis=0)
        return probabilities

    def by_class(self, positive: Array, other: Array) -> Array:
        return positive

    def row_losses(self, fit: Fit) -> Array:
        scores = fit.F.astype(float)
        losses: Array = np.logaddexp.reduce(scores) - (fit.y.astype(float) * scores).sum(axis=0)
        return losses


class ExponentialLoss(ClassLoss):
    """AdaBoost's loss. The classes are y = ±1, and F is half the log-odds."""

    name = _("exponential loss")
    formula = hessian_formula = call("exp", -(Y * F))
    residual_formula = Y * call("exp", -(Y * F))
    probability_formula = 1 / (1 + call("exp", -(2 * F)))

    def __init__(
        self, arithmetic: Arithmetic, conventions: Conventions, classes: int, positive: int
    ) -> None:
        super().__init__(arithmetic, conventions, classes, positive)
        self.odds_factor = arithmetic.number(0.5)

    def encode(self, target: Array) -> Array:
        return super().encode(np.where(target == self.positive, 1, -1))

    def row_losses(self, fit: Fit) -> Array:
        losses: Array = self.hessians(fit)[0]
        return losses

    def pseudo_residuals(self, fit: Fit) -> Array:
        residuals: Array = fit.y * self.hessians(fit)
        return residuals

    def hessians(self, fit: Fit | Leaf) -> Array:
        # The size of the residual, once that is known: hand arithmetic goes on from it.
        hessians: Array = (
            np.abs(fit.r) if isinstance(fit, Leaf) else self.arithmetic.exp(-fit.y * fit.F)
        )
        return hessians


# Each name's loss for numbers or two classes, and then its loss for many classes, if it has one.
LOSSES: dict[str, tuple[type[BoostingLoss], ...]] = {
    "squared_error": (SquaredLoss,),
    "absolute_error": (AbsoluteLoss,),
    "huber": (HuberLoss,),
    "quantile": (QuantileLoss,),
    "log_loss": (LogLoss, SoftmaxLoss),
    "exponential": (ExponentialLoss,),
}


class RelativeLoss(NamedTuple):
    """AdaBoost.R2's loss, from a row's error as a share of the largest error."""

    of: Callable[[Array, Arithmetic], Array]
    formula: Callable[[Expression], Expression]


RELATIVE_LOSSES = {
    "absolute_error": RelativeLoss(lambda share, _arithmetic: share, lambda share: share),
    "squared_error": RelativeLoss(lambda share, _arithmetic: share**2, lambda share: share**2),
    "exponential": RelativeLoss(
        lambda share, arithmetic: 1 - arithmetic.exp(-share), lambda share: 1 - call("exp", -share)
    ),
}
