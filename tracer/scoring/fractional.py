"""Missing cells as C4.5 treats them (Quinlan 1993, chapter 3).

A split is scored on the rows whose value is known, and its gain is scaled by their share F of the
node. Each other row goes down every branch, its weight divided as the known rows' weights are.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import TIE_TOLERANCE, Positions
from tracer.scoring.averages import ratio, totals_after, totals_before
from tracer.scoring.criteria import GainRatio, Summary, Targets
from tracer.scoring.scan import NONE, Part, Scan, Scorer, as_lines
from tracer.scoring.search_space import SearchSpace
from tracer.scoring.splits import Split


class Assessment(NamedTuple):
    """How a split comes by its `gain`. `known` and `children` sum up the known rows only.

    `decrease` is the fall in impurity, scaled by F. A gain ratio takes the `charge` from that, and
    divides by the `split_information`, in which the `unknown` weight is one more branch.
    """

    known: Summary
    children: Sequence[Summary]
    unknown: Any
    decrease: Any
    charge: float
    split_information: Any
    gain: Any

    @property
    def net_gain(self) -> Any:
        return self.decrease - self.charge


class FractionalScorer(Scorer):
    """Its `targets` weigh the rows as one node holds them, and its `counts` may be fractions."""

    divides_rows = True

    def __init__(self, space: SearchSpace, targets: Targets) -> None:
        super().__init__(space, targets)
        if self.least_rows == 1 and not space.conventions.is_c45:
            # One row stands for no limit, so a part of one is enough for a branch.
            self.least_rows = 0

    def size(self, rows: Positions) -> Any:
        return len(rows) if self.counts is None else self.counts[rows].sum() + TIE_TOLERANCE

    def known(self, feature: int, rows: Positions) -> Positions:
        return rows.compress(~np.isnan(self.space.matrix[feature][rows]))

    def unknown(self, feature: int, rows: Positions) -> Positions:
        return rows.compress(np.isnan(self.space.matrix[feature][rows]))

    def divide(self, split: Split, rows: Positions) -> list[Positions]:
        """The known rows only: those that the split is scored on."""
        return super().divide(split, self.known(split.feature, rows))

    def descend(self, split: Split, order: Positions) -> Iterable[Part]:
        rows, column = order[0], self.space.matrix[split.feature]
        unknown = self.unknown(split.feature, rows)
        if not len(unknown):
            return super().descend(split, order)
        parts, weights = self.divide(split, rows), self.targets.weights
        totals = [weights[part].sum() for part in parts]
        is_unknown, children = np.isnan(column), list[Part]()
        for goes, total in zip(split.branches(column), totals, strict=True):
            if not total:
                children.append((self, order[:, :0]))
                continue
            own = order[(goes | is_unknown)[order]].reshape(len(order), -1)
            children.append((self._with_part(unknown, total / sum(totals)), own))
        return children

    def gain(self, split: Split, rows: Positions, parent: Summary) -> Any:
        return self.assess(split, rows, parent).gain

    def assess(self, split: Split, rows: Positions, parent: Summary) -> Assessment:
        criterion, unknown = self.criterion, self.unknown(split.feature, rows)
        known = self.summarise(self.known(split.feature, rows)) if len(unknown) else parent
        children, lost = list(map(self.summarise, self.divide(split, rows))), self.weight(unknown)
        share = criterion.share(known, parent)
        if not isinstance(criterion, GainRatio):
            gain = share * criterion.gain(known, children)
            return Assessment(known, children, lost, gain, 0, None, gain)
        decrease = share * criterion.information_gain(known, children)
        spread = criterion.split_information(parent, [*children, Summary(lost, 0)])
        charge = self.charge(split, rows)
        gain = ratio(decrease - charge, spread)
        return Assessment(known, children, lost, decrease, charge, spread, gain)

    def charge(self, split: Split, rows: Positions) -> float:
        return 0

    def weight(self, rows: Positions) -> Any:
        return self.targets.weights[rows].sum()

    def scan(self, order: Positions, features: tuple[int, ...], parent: Summary) -> Scan:
        if self.space.pool:
            return super().scan(order, features, parent)
        lines, listed = [], {}
        for feature in features:
            known = self.known(feature, order[feature])
            if feature in self.space.categorical:
                listed[feature] = splits = self.groupings_of(feature, known)
                lines.append([self._allowed_gain(split, order[0], parent) for split in splits])
            else:
                lines.append(self._known_cuts(feature, known, parent).tolist())
        return Scan(self, parent, order, features, as_lines(lines), listed)

    def _known_cuts(self, feature: int, rows: Positions, parent: Summary) -> Any:
        if len(rows) < 2:
            return np.zeros(0)
        criterion, known = self.criterion, self.summarise(rows)
        gains = criterion.cut_gains(self.targets, rows[None], known)[0]
        gains = gains * criterion.share(known, parent)
        if isinstance(criterion, GainRatio):
            weights = self.targets.weights[rows]
            sides = [Summary(side(weights), 0) for side in (totals_before, totals_after)]
            lost = Summary(max(parent.weight - known.weight, 0), 0)
            gains = criterion.decrease(gains, known, sides)
            gains = ratio(gains, criterion.split_information(parent, [*sides, lost]))
        values, sizes = self.space.matrix[feature][rows], self._counts(rows)
        least = np.minimum(totals_before(sizes), totals_after(sizes)) + TIE_TOLERANCE
        is_alike = self.space.conventions.are_alike(values[:-1], values[1:])
        gains[is_alike | (least < self.least_rows)] = NONE
        return gains

    def _with_part(self, rows: Positions, part: Any) -> "FractionalScorer":
        """For a child that gets this part of each of these rows."""
        weights = self.targets.weights.copy()
        weights[rows] = self.space.arithmetic.carry("", weights[rows] * part)
        targets = structs.replace(
            self.targets, weights=weights, is_weighted=True, has_whole_weights=False
        )
        child = type(self)(self.space, targets)
        child.counts = np.ones(len(weights)) if self.counts is None else self.counts.astype(float)
        child.counts[rows] *= float(part)
        return child
