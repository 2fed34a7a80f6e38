"""The working of weighted sums, means and quantiles, written out while they are short."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import Expression, Numeral, Quantity, call, total
from tracer.basics.sentences import Sentence, _, in_turn, separated
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.common.libraries import interpolated_start
from tracer.narration.figures.printing import Format, constant
from tracer.narration.narrator import Narrator
from tracer.scoring.averages import interpolation, middle_positions, ratio, total_of, weighted_total
from tracer.scoring.criteria import Targets


class Terms:
    """Some rows with their weights, in the source's order."""

    def __init__(
        self, n: Narrator, rows: Positions, weights: Array, of: Rows | None = None
    ) -> None:
        self._n, self.rows = n, rows[(of or n.data).numbers[rows].argsort()]
        self.weights = weights[self.rows]
        self.are_counts = not (self.weights % 1).any()
        self.is_weighted = bool((self.weights != 1).any())
        self._format = Format(0) if self.are_counts else weight_format(n, weights)

    @classmethod
    def of_training_rows(cls, n: Narrator) -> "Terms":
        """All that count, which leaves out any whose own weight is 0."""
        return cls(n, np.flatnonzero(n.problem.weights > 0), n.problem.weights)

    def weight(self, value: Any) -> Expression:
        return Numeral(str(int(value))) if self.are_counts else self._format(value)

    def weight_of(self, is_counted: Array) -> Expression:
        return self.weight(total_of(self.weights[is_counted]))

    @property
    def total_weight(self) -> Expression:
        return self.weight(total_of(self.weights))

    def sum(self, term: Callable[[int], Expression], values: Array, spell: Format) -> Expression:
        """Σ w × term. A long sum is given as its total, from `values`, which are for `rows`."""
        if len(self.rows) > self._n.room.terms:
            return spell(weighted_total(values, self.weights))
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
        if self.is_weighted:
            weights = separated(map(self.weight, self.weights[order]))
            listing = _("In order: {values}, with weights {weights}.").filled(weights=weights)
            goal = _("From the smallest up, the running weight must reach {needed}.")
        else:
            listing = _("In order: {values}.")
            goal = _("From the smallest up, the running count must reach {needed}.")
        if is_even:
            reached = _(
                "It does so exactly at the value {value}. The next is {next}, and the rule takes "
                "{choice}.",
                value=ends[0],
                next=ends[1],
                choice=median_rule(self._n),
            )
        else:
            reached = _("It does so at the value {value}.", value=ends[0])
        goal = goal.filled(needed=constant(share) * self.total_weight)
        yield self._n.say(
            in_turn(listing.filled(values=separated(ranked)) if ranked else None, goal, reached)
        )

    def _interpolated(
        self, term: Callable[[int], Expression], values: Array, share: Any
    ) -> tuple[list[Block], Expression]:
        n, order = self._n, np.argsort(values, kind="stable")
        below, above, beyond = interpolation(len(order), share)
        low, high = (term(int(self.rows[order[place]])) for place in (below, above))
        words = n.say(interpolated_start(n, below + 1, above + 1, len(order)))
        return [words], low + n.format("weight", [beyond])(beyond) * (high - low)


def written_out(n: Narrator, terms: Iterable[Expression]) -> Expression | None:
    """Their sum, unless it is too long to show."""
    listed = list(islice(terms, n.room.terms + 1))
    return total(listed) if len(listed) <= n.room.terms else None


def summed(n: Narrator, values: Any, spell: Format) -> Expression:
    """Their sum, or if that is too long to show, its total."""
    return written_out(n, map(spell, values)) or spell(total_of(np.asarray(values)))


def has_weights(targets: Targets) -> bool:
    """Whether rows count for anything but the number of times that they were drawn."""
    return bool((targets.weights != (1 if targets.counts is None else targets.counts)).any())


def median_rule(n: Narrator) -> Sentence:
    """What is taken of two values that a median or a quantile falls between."""
    return _("their mean") if n.settings.median == "average" else _("the lower")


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
        return Quantity(ratio(part, whole), top.places)
    return top if abs(whole - 1) < 1e-12 else top / bottom
