"""What makes a split good. To add a criterion, write its class here and list it in `CRITERIA`.

impurity  how mixed a node's targets are
gain      how much a split improves on that
terms     figures, one of each per row, whose totals over any rows give those rows' impurity.
          Running totals of them score every threshold in one pass.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, ClassVar, TypeAlias

import numpy as np
from msgspec import Struct

from tracer.arithmetic import TIE_TOLERANCE, Array, Number, Positions
from tracer.expressions import (
    HALF,
    Call,
    Expression,
    Group,
    Numeral,
    Summation,
    Symbol,
    call,
    total,
)
from tracer.scoring.averages import ratio, total_of, totals_after, totals_before, weighted_total
from tracer.settings.declared import Settings

# The weight comes first.
Terms: TypeAlias = Sequence[Array]

_P, _K = Symbol("p")[Symbol("k")], Symbol("k")


class Targets(Struct, frozen=True, eq=False):
    """What a tree learns, for every row of the data. A row of weight 0 takes no part.

    `values` are numbers or class codes. `counts` says how often each row was drawn, if rows were.
    Values closer than `noise` differ only by floating-point error.
    """

    values: Array
    weights: Array
    is_weighted: bool = False
    counts: Array | None = None
    hessians: Array | None = None
    noise: float = 0.0
    has_whole_weights: bool = False


class Summary(Struct, frozen=True, gc=False):
    """A group of rows in brief. `centre` is their mean, or the weight of each class."""

    weight: Any
    impurity: Any
    centre: Any = None


class Criterion:
    task: ClassVar[str]
    symbol: ClassVar[Symbol]
    noun: ClassVar[str]
    gain_noun: ClassVar[str] = "reduction"
    # Whether rows with no impurity can't be improved on.
    stops_when_pure: ClassVar[bool] = True
    # Whether the impurity is an average over the rows, and not a total.
    is_per_row: ClassVar[bool] = True

    def __init__(self, settings: Settings, classes: int) -> None:
        self.settings = settings
        self.classes = classes

    def summarise(self, targets: Targets, rows: Positions) -> Summary:
        raise NotImplementedError

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Iterable[Array]:
        raise NotImplementedError

    def impurity(self, totals: Terms) -> Any:
        raise NotImplementedError

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        remainder = sum(child.weight * child.impurity for child in children) / parent.weight
        return parent.impurity - remainder

    def gains(self, parent: Summary, left: Terms, right: Terms) -> Any:
        """`gain` for many two-way splits at once, from the totals on each side."""
        return self.gain(parent, [Summary(side[0], self.impurity(side)) for side in (left, right)])

    def cut_gains(self, targets: Targets, rows: Positions, parent: Summary) -> Any:
        """The gain of a cut after each row but the last, in each line of sorted rows."""
        terms = list(self.terms(targets, rows, parent))
        return self.gains(parent, list(map(totals_before, terms)), list(map(totals_after, terms)))

    def decrease(self, gain: Number, parent: Summary, children: Sequence[Summary]) -> Any:
        """The fall in impurity that a split with this gain brings."""
        return gain

    def share(self, node: Summary, root: Summary) -> Any:
        """What a node's impurity or gain counts for in the whole tree."""
        return node.weight / root.weight if self.is_per_row else 1

    def scale(self, parent: Summary, gain: Number) -> Any:
        """The size against which two gains are judged to tie."""
        return parent.impurity

    def gain_formula(
        self, parent: Expression, shares: Sequence[Expression], children: Sequence[Expression]
    ) -> Expression:
        return parent - Group(total(s * child for s, child in zip(shares, children, strict=True)))


class Spread(Criterion):
    """A criterion for numbers, built on their squared distances from the mean."""

    task = "regression"

    def of_squares(self, squares: Any, weight: Any) -> Any:
        raise NotImplementedError

    def formula(self, squares: Expression, weight: Expression) -> Expression:
        raise NotImplementedError

    def summarise(self, targets: Targets, rows: Positions) -> Summary:
        if len(rows) == 1:
            row = rows.item()
            weight = targets.weights.item(row)
            return Summary(weight, weight * 0, targets.values.item(row))
        values, weights = targets.values[rows], targets.weights[rows]
        weight = total_of(weights) if targets.is_weighted else len(rows) * weights.item(0)
        mean = weighted_total(values, weights) / weight
        values -= mean
        squares = weighted_total(values * values, weights)
        if squares <= weight * targets.noise**2:
            squares *= 0
        return Summary(weight, self.of_squares(squares, weight), mean)

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Terms:
        weights, distances = targets.weights[rows], targets.values[rows] - parent.centre
        return weights, weights * distances, weights * distances**2

    def impurity(self, totals: Terms) -> Any:
        weight, distance, squares = totals
        return self.of_squares(squares - distance**2 / weight, weight)


class SquaredError(Spread):
    symbol, noun = Symbol("MSE"), "mean squared error"

    def of_squares(self, squares: Any, weight: Any) -> Any:
        return squares / weight

    def formula(self, squares: Expression, weight: Expression) -> Expression:
        return squares / weight

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Terms:
        distances = targets.values[rows]
        distances -= parent.centre
        if not targets.is_weighted:
            return targets.weights[: rows.shape[-1]], distances
        weights = targets.weights[rows]
        distances *= weights
        return weights, distances

    def gains(self, parent: Summary, left: Terms, right: Terms) -> Any:
        # Distances from the mean total 0, so the two sides' totals are S and −S. The squares
        # cancel, and the reduction is S² / (left weight × right weight).
        gains = left[1] * left[1]
        gains /= left[0] * right[0]
        return gains

    def cut_gains(self, targets: Targets, rows: Positions, parent: Summary) -> Any:
        weights, distances = self.terms(targets, rows, parent)
        if not targets.is_weighted:
            before = np.arange(1, len(weights), dtype=weights.dtype)
            after = before[::-1]
        else:
            before = totals_before(weights)
            after = parent.weight - before if targets.has_whole_weights else totals_after(weights)
        return self.gains(parent, (before, totals_before(distances)), (after,))


class SumOfSquares(SquaredError):
    symbol, noun = Symbol("SSE"), "sum of squared errors"
    is_per_row = False

    def of_squares(self, squares: Any, weight: Any) -> Any:
        return squares

    def formula(self, squares: Expression, weight: Expression) -> Expression:
        return squares

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        return parent.impurity - sum(child.impurity for child in children)

    def gains(self, parent: Summary, left: Terms, right: Terms) -> Any:
        return super().gains(parent, left, right) * parent.weight

    def gain_formula(
        self, parent: Expression, shares: Sequence[Expression], children: Sequence[Expression]
    ) -> Expression:
        return parent - Group(total(children))


class StandardDeviation(Spread):
    symbol, noun = Symbol("SD"), "standard deviation"

    def of_squares(self, squares: Any, weight: Any) -> Any:
        return np.sqrt(_floats(squares / weight))

    def formula(self, squares: Expression, weight: Expression) -> Expression:
        return call("sqrt", squares / weight)

    def impurity(self, totals: Terms) -> Any:
        # A root would magnify what cancellation leaves of a true zero, and so break ties.
        weight, distance, squares = totals
        spread = squares - distance**2 / weight
        return self.of_squares(np.where(spread > 1e-14 * squares, spread, 0), weight)


class Mixture(Criterion):
    """A criterion for classes, built on each one's share p of the node."""

    task = "classification"
    definition: Expression

    def of_shares(self, shares: Iterable[Any]) -> Any:
        """From each class's share: a number, or an array for many groups of rows at once."""
        raise NotImplementedError

    def formula(self, shares: Sequence[Expression]) -> Expression:
        raise NotImplementedError

    def summarise(self, targets: Targets, rows: Positions) -> Summary:
        values, weights = targets.values[rows], targets.weights[rows]
        by_class = np.full(self.classes, weights[0] * 0, dtype=weights.dtype)
        np.add.at(by_class, values, weights)
        weight = by_class.sum()
        return Summary(weight, self.of_shares((by_class / weight).tolist()), by_class)

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Iterator[Array]:
        values, weights = targets.values[rows], targets.weights[rows]
        yield weights
        for code in parent.centre.nonzero()[0].tolist():
            yield weights * (values == code)

    def impurity(self, totals: Terms) -> Any:
        return self.of_shares(of_class / totals[0] for of_class in totals[1:])

    def cut_gains(self, targets: Targets, rows: Positions, parent: Summary) -> Any:
        def side(running: Callable[[Array], Array]) -> Summary:
            # One class at a time, so that a hundred classes need no more memory than two.
            totals = map(running, self.terms(targets, rows, parent))
            weight = next(totals)
            return Summary(weight, self.of_shares(of_class / weight for of_class in totals))

        return self.gain(parent, [side(totals_before), side(totals_after)])


class Gini(Mixture):
    symbol, noun = Symbol("Gini"), "Gini impurity"
    definition = 1 - Summation(_P**2, _K)

    def of_shares(self, shares: Iterable[Any]) -> Any:
        return 1 - sum(p * p for p in shares)

    def formula(self, shares: Sequence[Expression]) -> Expression:
        return 1 - Group(total(share**2 for share in shares))


class Misclassification(Mixture):
    symbol, noun = Symbol("Error"), "misclassification rate"
    definition = 1 - call("max", _P)

    def of_shares(self, shares: Iterable[Any]) -> Any:
        return 1 - reduce(np.maximum, shares)

    def formula(self, shares: Sequence[Expression]) -> Expression:
        return 1 - call("max", *shares)


class Entropy(Mixture):
    symbol, noun, gain_noun = Symbol("H"), "entropy", "information gain"

    def __init__(self, settings: Settings, classes: int) -> None:
        super().__init__(settings, classes)
        base = settings.log_base
        self._base = None if isinstance(base, str) else Numeral(f"{float(base):.15g}")
        self._ln_base = 1.0 if isinstance(base, str) else math.log(base)
        self.definition = -Summation(_P * self._log(_P), _K)

    def of_shares(self, shares: Iterable[Any]) -> Any:
        # 0 log 0 counts as 0, which is 0 log 1.
        return 0.0 - sum(p * np.log(p + (p == 0)) for p in map(_floats, shares)) / self._ln_base

    def formula(self, shares: Sequence[Expression]) -> Expression:
        return -Group(total(share * self._log(share) for share in shares))

    def _log(self, argument: Expression) -> Expression:
        return Call("log", (argument,), self._base) if self._base else call("ln", argument)


class GainRatio(Entropy):
    """Information gain over the split information: the entropy of the branches' sizes."""

    gain_noun = "gain ratio"

    def information_gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        return super().gain(parent, children)

    def split_information(self, parent: Summary, children: Sequence[Summary]) -> Any:
        return self.of_shares(child.weight / parent.weight for child in children)

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        information = self.information_gain(parent, children)
        return ratio(information, self.split_information(parent, children))

    def decrease(self, gain: Number, parent: Summary, children: Sequence[Summary]) -> Any:
        return gain * self.split_information(parent, children)


class Similarity(Criterion):
    """XGBoost's score, G² / (H + λ), where G totals the residuals and the cover H the Hessians.

    It stands in the place of an impurity, but more is better. The centre is the leaf's weight.
    """

    task, symbol, noun, gain_noun = "regression", Symbol("Sim"), "similarity", "gain"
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


def _floats(values: Any) -> Any:
    """Roots and logarithms have no exact form, so they are floats in every arithmetic."""
    return values.astype(float, copy=False) if isinstance(values, np.ndarray) else float(values)


CRITERIA: dict[str, type[Criterion]] = {
    "squared_error": SquaredError,
    "sse": SumOfSquares,
    "std": StandardDeviation,
    "gini": Gini,
    "entropy": Entropy,
    "gain_ratio": GainRatio,
    "misclassification": Misclassification,
}
