"""The criterion of XGBoost."""

from collections.abc import Sequence
from typing import Any

from tracer.basics.arithmetic import TIE_TOLERANCE, Number, Positions
from tracer.basics.expressions import (
    HALF,
    Expression,
    total,
)
from tracer.basics.sentences import _, pgettext
from tracer.scoring.averages import ratio
from tracer.scoring.criteria.base import Criterion, Summary, Targets, Terms
from tracer.settings.declared import Settings


class Similarity(Criterion):
    """XGBoost's score, G² / (H + λ), where G totals the residuals and the cover H the Hessians.

    It stands in the place of an impurity, but more is better. The centre is the leaf's weight.
    """

    task, letters, noun, gain_noun = (
        "regression",
        pgettext("impurity", "Sim"),
        _("similarity"),
        _("gain"),
    )
    stops_when_pure = is_per_row = False

    def __init__(self, settings: Settings, reg_lambda: Number, noise: float) -> None:
        super().__init__(settings, 0)
        self.reg_lambda, self.noise = reg_lambda, noise

    def summarise(self, targets: Targets, rows: Positions) -> Summary:
        cover, residual = (term.sum() for term in self.terms(targets, rows, Summary(0, 0)))
        if abs(residual) <= targets.noise * targets.weights[rows].sum():
            residual *= 0
        leaf = ratio(residual, cover + self.reg_lambda)
        return Summary(cover, residual * leaf, leaf)

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Terms:
        assert targets.hessians is not None
        weights = targets.weights[rows]
        return weights * targets.hessians[rows], weights * targets.values[rows]

    def impurity(self, totals: Terms) -> Any:
        cover, residual = totals
        return ratio(residual**2, cover + self.reg_lambda)

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        rise = sum(child.impurity for child in children) - parent.impurity
        return rise / 2 if self.settings.halve_gain else rise

    def scale(self, parent: Summary, gain: Number) -> Any:
        # Where the residuals cancel on every side, the gain is their rounding error and no more.
        return parent.impurity + abs(gain) + parent.weight * self.noise**2 / TIE_TOLERANCE

    def gain_formula(
        self, parent: Expression, shares: Sequence[Expression], children: Sequence[Expression]
    ) -> Expression:
        rise = total(children) - parent
        return HALF * rise if self.settings.halve_gain else rise
