"""What each feature offers a node in C4.5 (Quinlan 1993, chapter 2; Quinlan 1996, for numbers).

W  the node's weight    K  the number of classes    M  the least weight of a branch

A category offers a branch for each of its values, and needs two that weigh M. A number offers its
cut with the most gain, among those that leave min(25, max(M, 0.1 × known weight / K)) on each side,
and pays log₂(allowed cuts) / W for having had the choice.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from tracer.basics.arithmetic import Array, Positions
from tracer.scoring.criteria import Summary
from tracer.scoring.fractional import FractionalScorer
from tracer.scoring.scan import Scan, as_lines
from tracer.scoring.splits import Multiway, Split, Threshold

# Figures this close are equal.
EQUAL = 1e-6
# Values this close have no cut between them.
LEAST_GAP = 1e-5
# What a gain may lack of the average, and what a subtree must save to be kept at all.
SLIGHT = 0.001
# The estimated errors that pruning will pay for a smaller tree.
SLACK = 0.1
LARGEST_MINIMUM, SHARE_OF_CLASS, MANY_VALUES = 25, 0.1, 0.3
# The tables of features with fewer values are padded to this many lines, and scored together.
_NARROW = 6


class Cuts(NamedTuple):
    """A number's allowed cuts: the values on either side, the weight below, and the gain."""

    least: float
    lower: Array
    upper: Array
    below: Array
    gains: Array

    @property
    def best(self) -> int:
        """The lowest, on a tie."""
        return int(np.argmax(self.gains >= self.gains.max() - EQUAL))

    @property
    def midpoint(self) -> float:
        return float(self.lower[self.best] + self.upper[self.best]) / 2


class Offer(NamedTuple):
    """`gain` is what is left after the `charge`. An offer with a `fault` is no candidate."""

    feature: int
    fault: Literal["branches", "no_cut", "no_gain"] | None
    split: Split | None = None
    gain: float = 0
    ratio: Any = 0
    charge: float = 0
    cuts: Cuts | None = None
    has_many_values: bool = False


def average_gain(candidates: Sequence[Offer]) -> float | None:
    """A feature that is nearly a row's name would swamp the average, so it stays out."""
    gains = [each.gain for each in candidates if not each.has_many_values]
    return sum(gains) / len(gains) if gains else None


def reaches(candidate: Offer, average: float) -> bool:
    return candidate.gain >= average - SLIGHT


def best_ratio(contenders: Sequence[Offer]) -> Offer:
    """The first, on a tie."""
    return reduce(lambda best, each: each if is_less(best.ratio, each.ratio) else best, contenders)


def is_less(one: Any, other: Any) -> bool:
    return bool(one + EQUAL < other)


def saves_mistakes(as_subtree: Any, as_leaf: Any) -> bool:
    return bool(as_subtree < as_leaf - SLIGHT)


def is_no_worse(smaller_tree: Any, larger_tree: Any) -> bool:
    """By their estimated errors."""
    return bool(smaller_tree < larger_tree + SLACK + EQUAL)


class C45Scorer(FractionalScorer):
    """Logarithms have no exact form, so the search is in floats in every arithmetic."""

    def offers(self, order: Positions, features: Sequence[int]) -> list[Offer]:
        weights = self.targets.weights.astype(float, copy=False)
        total = float(weights[order[0]].sum())
        found, by_width = {}, defaultdict(list)
        for feature in features:
            if (categories := self.space.data.features[feature].categories) is not None:
                by_width[max(len(categories), _NARROW)].append(feature)
            else:
                known = self.known(feature, order[feature])
                found[feature] = self._best_cut(feature, known, weights, total)
        for width, alike in by_width.items():
            tables = self._tables(alike, width, order[alike], weights)
            found.update(zip(alike, self._branches(alike, tables, total), strict=True))
        return [found[feature] for feature in features]

    def scan(self, order: Positions, features: tuple[int, ...], parent: Summary) -> Scan:
        return self.scan_of(self.offers(order, features), order, parent)

    def scan_of(self, offers: Sequence[Offer], order: Positions, parent: Summary) -> Scan:
        listed = {each.feature: [each.split] for each in offers if not each.fault}
        ratios = as_lines([[each.ratio] for each in offers if not each.fault])
        return Scan(self, parent, order, list(listed), ratios, listed)

    def charge(self, split: Split, rows: Positions) -> float:
        if not isinstance(split, Threshold):
            return 0
        known, weights = self.known(split.feature, rows), self.targets.weights.astype(float)
        known = known[np.argsort(self.space.matrix[split.feature][known], kind="stable")]
        return self._best_cut(split.feature, known, weights, float(weights[rows].sum())).charge

    def has_many_values(self, feature: int) -> bool:
        """Where every feature has, none is singled out."""
        features, many = self.space.data.features, MANY_VALUES * len(self.space.data) - EQUAL
        is_one = len(features[feature].categories or ()) >= many
        return is_one and any(len(each.categories or ()) < many for each in features)

    def _tables(self, features: list[int], width: int, rows: Positions, weights: Array) -> Array:
        """For each feature, the known weight of each of its `width` values in each class."""
        K, values = self.criterion.classes, self.space.matrix[np.array(features)[:, None], rows]
        is_known = ~np.isnan(values)
        lines = (values + np.arange(len(features))[:, None] * width)[is_known].astype(np.intp)
        known = rows[is_known]
        cells = lines * K + self.targets.values[known]
        size = len(features) * width * K
        return np.bincount(cells, weights[known], size).reshape(len(features), width, K)

    def _branches(self, features: list[int], tables: Array, total: float) -> Iterator[Offer]:
        sizes = tables.sum(axis=2)
        heavy = (sizes >= self.space.least_in_leaf - EQUAL).sum(axis=1)
        gains = (_bits(tables.sum(axis=1)) - _bits(tables).sum(axis=1)) / total
        gains[gains * total <= EQUAL] = 0.0
        figures = heavy.tolist(), gains.tolist(), _split_bits(sizes, total).tolist()
        for feature, count, gain, bits in zip(features, *figures, strict=True):
            if count < 2:
                yield Offer(feature, "branches")
            else:
                branches = tuple(range(len(self.space.data.features[feature].categories or ())))
                split, has_many = Multiway(feature, branches), self.has_many_values(feature)
                yield Offer(
                    feature, None, split, gain, _ratio(gain, bits, total), 0, None, has_many
                )

    def _best_cut(self, feature: int, known: Positions, weights: Array, total: float) -> Offer:
        cuts = self._cuts_allowed(feature, known, weights[known], total)
        if not len(cuts.gains):
            return Offer(feature, "no_cut", cuts=cuts)
        charge, column = math.log2(len(cuts.gains)) / total, self.space.matrix[feature]
        split = Threshold(feature, float(column[column < cuts.midpoint + EQUAL].max()))
        gain, below = float(cuts.gains[cuts.best]) - charge, cuts.below[cuts.best]
        if gain < EQUAL:
            return Offer(feature, "no_gain", split, gain, 0, charge, cuts)
        bits = float(_split_bits(np.array([below, weights[known].sum() - below]), total))
        return Offer(feature, None, split, gain, _ratio(gain, bits, total), charge, cuts)

    def _cuts_allowed(self, feature: int, known: Positions, weights: Array, total: float) -> Cuts:
        K, M, values = self.criterion.classes, self.space.least_in_leaf, self.space.matrix[feature]
        values, by_class = values[known], np.zeros((len(known), K))
        by_class[np.arange(len(known)), self.targets.values[known]] = weights
        share = SHARE_OF_CLASS * float(weights.sum()) / K
        least = M if share <= M else min(LARGEST_MINIMUM, share)
        left, whole = by_class[:-1].cumsum(axis=0), by_class.sum(axis=0)
        below = left.sum(axis=1)
        is_allowed = (
            (values[:-1] + LEAST_GAP < values[1:])
            & (np.minimum(below, whole.sum() - below) >= least - EQUAL)
            & (len(known) >= 2 * least - EQUAL)
        )
        left = left[is_allowed]
        gains = (_bits(whole) - _bits(left) - _bits(whole - left)) / total
        return Cuts(
            least, values[:-1][is_allowed], values[1:][is_allowed], below[is_allowed], gains
        )


def _bits(weights: Array) -> Any:
    """The entropy of each line of weights, times the line's total."""
    return _times_log(weights.sum(axis=-1)) - _times_log(weights).sum(axis=-1)


def _times_log(values: Any) -> Any:
    return values * np.log2(np.where(values < EQUAL, 1, values))


def _split_bits(sizes: Array, total: float) -> Any:
    """The split information of each line of branches, times the total. The unknown are one more."""
    parts = np.concatenate([sizes, total - sizes.sum(axis=-1, keepdims=True)], axis=-1)
    return _times_log(total) - _times_log(parts).sum(axis=-1)


def _ratio(gain: float, split_bits: float, total: float) -> float:
    return gain * total / split_bits if split_bits > EQUAL else 0.0
