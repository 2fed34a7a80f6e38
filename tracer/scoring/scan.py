"""Scoring every way to split a node.

order  the node's rows, once for each feature, from that feature's lowest value to its highest
gains  a line for each feature and a slot for each of its candidates. For a number, slot s is
       the cut after the first s + 1 rows. A slot that holds no candidate scores −∞.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from itertools import combinations, compress, repeat
from typing import Any, ClassVar, TypeAlias

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions, tie_margin
from tracer.scoring.averages import totals_after, totals_before
from tracer.scoring.criteria import Summary, Targets
from tracer.scoring.search_space import SearchSpace
from tracer.scoring.splits import Membership, Multiway, Split, Threshold

NONE = -np.inf
# Features are scanned a few at a time beyond this many cells, to stay in the processor's cache.
_CELLS_AT_ONCE = 2**16


# A child's scorer, and its order.
Part: TypeAlias = tuple["Scorer", Positions]


class Scorer:
    """Scores the nodes of one tree. One that `divides_rows` has a part of some in each child."""

    divides_rows: ClassVar[bool] = False

    def __init__(self, space: SearchSpace, targets: Targets) -> None:
        self.space, self.targets, self.criterion = space, targets, space.criterion
        self.counts = None if space.conventions.counts_distinct_rows() else targets.counts
        self.least_cover = space.settings.min_child_weight
        self.least_rows = space.least_in_leaf
        self.limits_sides = self.least_rows > 1 or self.least_cover > 0
        self._everything = _everything(len(space.matrix))
        # The matrix as one long line, and where each feature begins in it.
        self._cells = space.matrix.ravel()
        self._line_starts = np.arange(len(space.matrix))[:, None] * len(space.data)

    def without_limits(self) -> "Scorer":
        free = copy(self)
        free.least_rows, free.least_cover, free.limits_sides = 0, 0, False
        return free

    def size(self, rows: Positions) -> int:
        """The number of rows, as the size limits count them."""
        return len(rows) if self.counts is None else int(self.counts[rows].sum())

    def summarise(self, rows: Positions) -> Summary:
        if not len(rows):
            nothing = self.space.arithmetic.number(0)
            return Summary(nothing, nothing)
        return self.criterion.summarise(self.targets, rows)

    def divide(self, split: Split, rows: Positions) -> list[Positions]:
        return [rows[goes] for goes in split.branches(self.space.matrix[split.feature][rows])]

    def descend(self, split: Split, order: Positions) -> Iterable[Part]:
        return zip(repeat(self), self.divide_order(split, order))

    def divide_order(self, split: Split, order: Positions) -> list[Positions]:
        """Each child's order. Filtering keeps the lines sorted, so no node sorts again."""
        column, lines = self.space.matrix[split.feature], len(order)
        if order.size <= _CELLS_AT_ONCE:
            rows = order.ravel()
            branches = split.branches(column[rows])
            return [rows[goes.nonzero()[0]].reshape(lines, -1) for goes in branches]
        # Each row is tested once, and then looked up a line at a time.
        branches = split.branches(column)
        orders = [np.empty((lines, goes[order[0]].sum()), np.intp) for goes in branches]
        for index, line in enumerate(order):
            for goes, child in zip(branches, orders, strict=True):
                line.take(goes.take(line).nonzero()[0], out=child[index], mode="clip")
        return orders

    def gain(self, split: Split, rows: Positions, parent: Summary) -> Any:
        return self.criterion.gain(parent, list(map(self.summarise, self.divide(split, rows))))

    def allows(self, split: Split, rows: Positions) -> bool:
        """Whether it parts the rows, and leaves enough in each child that gets any."""
        children = [child for child in self.divide(split, rows) if len(child)]
        return len(children) > 1 and all(
            self._is_enough(self.size(child), self.summarise(child).weight) for child in children
        )

    def scan(self, order: Positions, features: tuple[int, ...], parent: Summary) -> "Scan":
        space = self.space
        if space.pool:
            pool = [split for split in space.pool if split.feature in features]
            gains = as_lines([[self._allowed_gain(split, order[0], parent)] for split in pool])
            return Scan(self, parent, order, range(len(pool)), gains, dict(enumerate(zip(pool))))
        if space.categorical:
            return self._scan_mixed(order, features, parent)
        return Scan(self, parent, order, features, self._cuts(order, features, parent), {})

    def _scan_mixed(self, order: Positions, features: tuple[int, ...], parent: Summary) -> "Scan":
        space = self.space
        numeric = tuple(feature for feature in features if feature not in space.categorical)
        lines = dict(zip(numeric, self._cuts(order, numeric, parent), strict=True))
        listed = {}
        for feature in space.categorical.intersection(features):
            listed[feature], lines[feature] = self._groupings(order[feature], feature, parent)
        return Scan(self, parent, order, features, as_lines([lines[f] for f in features]), listed)

    def _cuts(self, order: Positions, features: tuple[int, ...], parent: Summary) -> Array:
        """The gain of every threshold on these features."""
        rows, starts = order, self._line_starts
        if features != self._everything:
            rows, starts = order.take(features, axis=0), starts.take(features, axis=0)
        if rows.size <= _CELLS_AT_ONCE:
            return self._cuts_at_once(rows, starts, features, parent)
        gains = np.empty((len(rows), rows.shape[1] - 1), self.targets.weights.dtype)
        step = _CELLS_AT_ONCE // rows.shape[1] or 1
        for first in range(0, len(rows), step):
            some = slice(first, first + step)
            gains[some] = self._cuts_at_once(rows[some], starts[some], features[some], parent)
        return gains

    def _cuts_at_once(
        self, rows: Positions, starts: Positions, features: tuple[int, ...], parent: Summary
    ) -> Array:
        space = self.space
        gains: Array = self.criterion.cut_gains(self.targets, rows, parent)
        if not space.repeating.isdisjoint(features):
            values = self._cells[rows + starts]
            np.putmask(gains, space.conventions.are_alike(values[:, :-1], values[:, 1:]), NONE)
        if self.limits_sides:
            sizes, covers = self._counts(rows), self._covers(rows, parent)
            for side in (totals_before, totals_after):
                gains[~self._is_enough(side(sizes), side(covers))] = NONE
        return gains

    def _groupings(
        self, rows: Positions, feature: int, parent: Summary
    ) -> tuple[Sequence[Split], Any]:
        """The candidates on a categorical feature, and their gains. `rows` are sorted by it."""
        present, starts = self._runs(feature, rows)
        splits = self._splits_among(feature, present)
        if not splits or isinstance(splits[0], Multiway):
            return splits, [self._allowed_gain(split, rows, parent) for split in splits]
        named = _groups(len(present), self.space.settings.category_split == "subsets")
        sides, terms = (named, ~named), self.criterion.terms(self.targets, rows, parent)
        totals = [np.add.reduceat(term, starts) for term in terms]
        left, right = ([side @ total for total in totals] for side in sides)
        gains = self.criterion.gains(parent, left, right)
        if self.limits_sides:
            sizes = np.add.reduceat(self._counts(rows), starts)
            for side, (covers, *_others) in zip(sides, (left, right), strict=True):
                gains[~self._is_enough(side @ sizes, covers)] = NONE
        return splits, gains

    def groupings_of(self, feature: int, rows: Positions) -> list[Split]:
        """The same candidates, unscored."""
        present = np.unique(self.space.matrix[feature][rows].astype(int))
        return self._splits_among(feature, present.tolist())

    def _runs(self, feature: int, rows: Positions) -> tuple[list[int], list[int]]:
        """The categories of these sorted rows, and where each begins."""
        codes = self.space.matrix[feature][rows]
        starts = [0, *(end + 1 for end in (codes[:-1] != codes[1:]).nonzero()[0].tolist())]
        return [int(codes.item(start)) for start in starts], starts

    def _splits_among(self, feature: int, present: list[int]) -> list[Split]:
        how = self.space.settings.category_split
        if len(present) < 2:
            return []
        if how == "multiway":
            width = len(self.space.data.features[feature].categories or ())
            return [Multiway(feature, _everything(width))]
        groups = _groups(len(present), how == "subsets").tolist()
        return [Membership(feature, tuple(compress(present, group))) for group in groups]

    def _allowed_gain(self, split: Split, rows: Positions, parent: Summary) -> Any:
        return self.gain(split, rows, parent) if self.allows(split, rows) else NONE

    def _counts(self, rows: Positions) -> Array:
        return np.ones(rows.shape, dtype=int) if self.counts is None else self.counts[rows]

    def _covers(self, rows: Positions, parent: Summary) -> Array:
        return next(iter(self.criterion.terms(self.targets, rows, parent)))

    def _is_enough(self, size: Any, cover: Any) -> Any:
        least = self.least_cover - tie_margin(self.least_cover, self.least_cover)
        return (size >= self.least_rows) & (cover >= least)


class Scan:
    """One node's candidates. Lines are in tie order; `keys` are their features or pool numbers.

    `listed` holds the splits of the lines that aren't thresholds.
    """

    __slots__ = ("gains", "keys", "listed", "order", "parent", "scorer")

    def __init__(
        self,
        scorer: Scorer,
        parent: Summary,
        order: Positions,
        keys: Sequence[int],
        gains: Array,
        listed: dict[int, Any],
    ) -> None:
        self.scorer, self.parent, self.order = scorer, parent, order
        self.keys, self.gains, self.listed = keys, gains, listed

    def best(self) -> tuple[Split | None, Number]:
        """Among the splits that tie for the best gain, the first line's lowest or highest."""
        gains = self.gains
        top = gains.item(gains.argmax()) if gains.size else NONE
        if top == NONE:
            return None, top
        is_tied = gains >= top - tie_margin(top, self.scorer.criterion.scale(self.parent, top))
        line, slot = divmod(int(is_tied.argmax()), gains.shape[1])
        is_downwards = self.scorer.space.settings.tie_break == "highest"
        if is_downwards and self.keys[line] not in self.listed:
            slot = int(is_tied[line].nonzero()[0][-1])
        return self.split(line, slot), gains.item(line, slot)

    def feature(self, line: int) -> int:
        key = self.keys[line]
        return int(self.listed[key][0].feature) if self.scorer.space.pool else key

    def split(self, line: int, slot: int) -> Split:
        key = self.keys[line]
        if key in self.listed:
            listed: Split = self.listed[key][slot]
            return listed
        space = self.scorer.space
        lower = space.matrix.item(key, self.order.item(key, slot))
        upper = space.matrix.item(key, self.order.item(key, slot + 1))
        where, comparison = space.settings.threshold, space.settings.comparison
        value = space.conventions.midpoint(lower, upper) if where == "midpoint" else lower
        # Neighbouring floats have nothing between them.
        if not lower < value < upper:
            value = lower if comparison == "<=" else upper
        return Threshold(key, value, comparison)

    def cells(self) -> tuple[Positions, Positions]:
        """The line and the slot of each candidate, in the order that they are numbered in."""
        by_key = np.array(self.keys, dtype=int).argsort()
        lines, slots = (self.gains[by_key] != NONE).nonzero()
        return by_key[lines], slots

    def numbered(self) -> Iterator[tuple[int, int]]:
        lines, slots = self.cells()
        return zip(lines.tolist(), slots.tolist(), strict=True)


def as_lines(lines: Sequence[Any]) -> Array:
    """Lines of different lengths as one array. Fractions stay fractions."""
    arrays = list(map(np.asarray, lines))
    kind = object if any(array.dtype.hasobject for array in arrays) else float
    gains = np.empty((len(arrays), max(map(len, arrays), default=0)), kind)
    gains.fill(NONE)
    for index, array in enumerate(arrays):
        gains[index, : len(array)] = array
    return gains


@cache
def _groups(categories: int, are_subsets: bool) -> Array:
    """Which categories each two-way grouping names: the smaller side, or that with the first."""
    largest = categories // 2 if are_subsets else 1
    groups = [
        group
        for size in range(1, largest + 1)
        for group in combinations(range(categories), size)
        if 2 * size < categories or group[0] == 0
    ]
    return np.array([np.isin(np.arange(categories), group) for group in groups])


@cache
def _everything(count: int) -> tuple[int, ...]:
    return tuple(range(count))
