"""Criteria for regression."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import (
    Expression,
    call,
    total,
)
from tracer.basics.sentences import _, pgettext
from tracer.scoring.averages import total_of, totals_after, totals_before, weighted_total
from tracer.scoring.criteria.base import Criterion, Summary, Targets, Terms, as_floats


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
        values = targets.values[rows]
        if targets.is_weighted:
            weights = targets.weights[rows]
            weight = total_of(weights)
        else:
            weights = targets.weights[: len(rows)]
            weight = len(rows) * weights.item(0)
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


class SquaredError(Spread, name="squared_error"):
    letters, noun = pgettext("impurity", "MSE"), _("mean squared error")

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

    def reduction(self, parent: Summary, left_total: Array, weights_product: Array) -> Any:
        # Distances from the mean total 0, so the two sides' totals are S and −S. The squares
        # cancel, and the reduction is S² / (left weight × right weight).
        gains = left_total * left_total
        gains /= weights_product
        return gains

    def gains(self, parent: Summary, left: Terms, right: Terms) -> Any:
        return self.reduction(parent, left[1], left[0] * right[0])

    def cut_gains(self, targets: Targets, rows: Positions, parent: Summary) -> Any:
        weights, distances = self.terms(targets, rows, parent)
        if targets.is_weighted:
            before = totals_before(weights)
            after = parent.weight - before if targets.has_whole_weights else totals_after(weights)
            product = before * after
        else:
            size = len(weights)
            product = (_of_small_node if size <= _SMALL else _of_large_node)(size, weights.dtype)
        return self.reduction(parent, totals_before(distances), product)


class SumOfSquares(SquaredError, name="sse"):
    letters, noun = pgettext("impurity", "SSE"), _("sum of squared errors")
    is_per_row = False

    def of_squares(self, squares: Any, weight: Any) -> Any:
        return squares

    def formula(self, squares: Expression, weight: Expression) -> Expression:
        return squares

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        return parent.impurity - sum(child.impurity for child in children)

    def reduction(self, parent: Summary, left_total: Array, weights_product: Array) -> Any:
        return super().reduction(parent, left_total, weights_product) * parent.weight

    def gain_formula(
        self, parent: Expression, shares: Sequence[Expression], children: Sequence[Expression]
    ) -> Expression:
        return total([parent, *(-child for child in children)])


class StandardDeviation(Spread, name="std"):
    letters, noun = pgettext("impurity", "SD"), _("standard deviation")

    def of_squares(self, squares: Any, weight: Any) -> Any:
        return np.sqrt(as_floats(squares / weight))

    def formula(self, squares: Expression, weight: Expression) -> Expression:
        return call("sqrt", squares / weight)

    def impurity(self, totals: Terms) -> Any:
        # A root would magnify what cancellation leaves of a true zero, and so break ties.
        weight, distance, squares = totals
        spread = squares - distance**2 / weight
        return self.of_squares(np.where(spread > 1e-14 * squares, spread, 0), weight)


def _sizes_product(rows: int, kind: np.dtype[Any]) -> Array:
    """Left size × right size, for each cut."""
    sizes = np.arange(1, rows, dtype=kind)
    product: Array = sizes * sizes[::-1]
    return product


# Small nodes are many, and of few sizes. A large one asks again only for each of its features.
_SMALL = 200
_of_small_node, _of_large_node = cache(_sizes_product), lru_cache(maxsize=1)(_sizes_product)
