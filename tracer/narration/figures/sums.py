"""The working of weighted sums, means and quantiles, written out while they are short."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import Expression, Numeral, Quantity, call, total
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.figures.printing import Format, constant
from tracer.narration.narrator import Narrator, Part, joined
from tracer.scoring.averages import middle_positions
from tracer.scoring.criteria import Targets


class Terms:
    """Some rows with their weights, in the source's order."""

    def __init__(
        self, n: Narrator, rows: Positions, weights: Array, of: Rows | None = None
    ) -> None:
        self._n, self.rows = n, rows[np.argsort((of or n.data).numbers[rows])]
        self.weights = weights[self.rows]
        self.are_counts = bool(np.all(self.weights % 1 == 0))
        self.is_weighted = bool(np.any(self.weights != 1))
        self._format = Format(0) if self.are_counts else weight_format(n, weights)

    @classmethod
    def of_training_rows(cls, n: Narrator) -> "Terms":
        """All that count, which leaves out any whose own weight is 0."""
        return cls(n, np.flatnonzero(n.problem.weights > 0), n.problem.weights)

    def weight(self, value: Any) -> Expression:
        return Numeral(str(int(value))) if self.are_counts else self._format(value)

    @property
    def total_weight(self) -> Expression:
        return self.weight(self.weights.sum())

    def sum(self, term: Callable[[int], Expression], values: Array, spell: Format) -> Expression:
        """Σ w × term. A long sum is given as its total, from `values`, which are for `rows`."""
        if len(self.rows) > self._n.room.terms:
            return spell(values @ self.weights)
        return total(
            term(row) if weight == 1 else self.weight(weight) * term(row)
            for row, weight in zip(self.rows.tolist(), self.weights, strict=True)
        )

    def mean(self, term: Callable[[int], Expression], values: Array, spell: Format) -> Expression:
        if len(self.rows) == 1:
            return term(int(self.rows[0]))
        return self.sum(term, values, spell) / self.total_weight

    def quantile(
        self, term: Callable[[int], Expression], values: Array, share: Any, result: Any
    ) -> tuple[list[Block], Expression | None]:
        """Words on where the quantile lies, and the working that gives `result`, if it has any."""
        n, order = self._n, np.argsort(values, kind="stable")
        ranked = [term(int(self.rows[index])) for index in order[: n.room.terms]]
        lower, upper = middle_positions(values, self.weights, share)
        is_short, is_between = len(order) <= n.room.terms, result != values[lower]
        if len(order) == 1:
            return [], None
        is_plain = not self.is_weighted and share == 0.5
        if is_short and is_plain and (lower == upper or n.settings.median == "average"):
            return [], call("median", *ranked)
        ends = [term(int(self.rows[index])) for index in (lower, upper)]
        if is_between and n.settings.median == "lower":
            return self._interpolated(term, values, share)
        words = list(self._reaching(order, ranked if is_short else [], share, lower != upper, ends))
        return words, (ends[0] + ends[1]) / 2 if is_between else None

    def _reaching(
        self, order: Array, ranked: list[Expression], share: Any, is_even: bool, ends: Any
    ) -> Iterator[Block]:
        n, needed = self._n, constant(share) * self.total_weight
        weights: Part = ()
        if self.is_weighted:
            weights = ", with weights ", joined(map(self.weight, self.weights[order]))
        listing = ("In order: ", joined(ranked), weights, ". ")
        measure = "weight" if self.is_weighted else "count"
        between = (". The next is ", ends[1], f", and the rule takes {median_rule(n)}.")
        yield n.say(
            listing if ranked else "",
            (f"From the smallest up, the running {measure} must reach ", needed),
            (f". It does so {'exactly ' * is_even}at the value ", ends[0]),
            between if is_even else ".",
        )

    def _interpolated(
        self, term: Callable[[int], Expression], values: Array, share: Any
    ) -> tuple[list[Block], Expression]:
        order = np.argsort(values, kind="stable")
        below, beyond = divmod(share * (len(order) - 1), 1)
        above = min(int(below) + 1, len(order) - 1)
        low, high = (term(int(self.rows[order[place]])) for place in (int(below), above))
        words = self._n.say(
            f"scikit-learn's start interpolates between values {int(below) + 1} and {above + 1} "
            f"of the {len(order)}, counting from the smallest."
        )
        return [words], low + self._n.format("weight", [beyond])(beyond) * (high - low)


def has_weights(targets: Targets) -> bool:
    """Whether rows count for anything but the number of times that they were drawn."""
    return bool(np.any(targets.weights != (1 if targets.counts is None else targets.counts)))


def measure_of(targets: Targets) -> str:
    """What a node or a class has a share of."""
    return "weight" if has_weights(targets) else "rows"


def median_rule(n: Narrator) -> str:
    """What is taken of two values that a median or a quantile falls between."""
    return "their mean" if n.settings.median == "average" else "the lower"


def weight_format(n: Narrator, weights: Any) -> Format:
    """The smallest weight sets the places, so that none is shown as zero, within reason."""
    floats = np.asarray(weights, dtype=float)
    return n.format("weight", floats, size=max(floats[floats > 0].min(initial=1), 1e-6))


def share_of(terms: Terms, part: Any, whole: Any) -> Expression:
    """part/whole, as a plain fraction when both are counts."""
    if terms.are_counts:
        return Numeral(f"{int(part)}/{int(whole)}")
    top, bottom = terms.weight(part), terms.weight(whole)
    if isinstance(top, Quantity) and not isinstance(top.value, float):
        return Quantity(part / whole, top.places)
    return top if abs(whole - 1) < 1e-12 else top / bottom
