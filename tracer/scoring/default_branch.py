"""Missing cells as XGBoost treats them (Chen and Guestrin 2016, algorithm 3).

Each split is scored once for every branch that the rows without a value could take. One more
candidate parts those rows from all the others.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import Array, Positions
from tracer.scoring.criteria import Summary
from tracer.scoring.scan import NONE, Scan, Scorer, as_lines
from tracer.scoring.splits import Membership, Split, Threshold, with_default

# The order in which the missing rows try a two-way split's branches: no, and then yes.
_SIDES = (1, 0)


class DefaultBranchScorer(Scorer):
    def scan(self, order: Positions, features: tuple[int, ...], parent: Summary) -> Scan:
        space, rows = self.space, order[0]
        gaps = {f: int(np.isnan(space.matrix[f][rows]).sum()) for f in features}

        def gains(splits: Sequence[Split]) -> list[Any]:
            return [self._allowed_gain(split, rows, parent) for split in splits]

        if space.pool:
            pool = [self._ways(s, gaps[s.feature]) for s in space.pool if s.feature in features]
            by_number = dict(enumerate(pool))
            lines = as_lines(list(map(gains, pool)))
            return Scan(self, parent, order, range(len(pool)), lines, by_number)
        scored: list[Any] = []
        listed = {}
        for feature in features:
            if feature in space.categorical:
                listed[feature] = self._listed(feature, order[feature], gaps[feature])
                scored.append(gains(listed[feature]))
            elif gaps[feature]:
                scored.append(self._either_side(feature, order[feature], gaps[feature], parent))
            else:
                scored.append(self._cuts(order, (feature,), parent)[0])
        scan = _Scan(self, parent, order, features, as_lines(scored), listed)
        scan.gaps = gaps
        return scan

    def _ways(self, split: Split, gaps: int) -> list[Split]:
        if not gaps or split.missing is not None:
            return [with_default(split, self.space.data.features)]
        return [structs.replace(split, missing=way) for way in reversed(range(split.width))]

    def _listed(self, feature: int, rows: Positions, gaps: int) -> list[Split]:
        known = rows[: len(rows) - gaps]
        ways = [way for s in self.groupings_of(feature, known) for way in self._ways(s, gaps)]
        if gaps and len(known) and self.space.settings.category_split != "multiway":
            every = range(len(self.space.data.features[feature].categories or ()))
            ways.append(Membership(feature, tuple(every), missing=1))
        return ways

    def _either_side(self, feature: int, rows: Positions, gaps: int, parent: Summary) -> Array:
        """Two slots for each cut, and one for known against missing. Missing rows sort last."""
        cuts = len(rows) - gaps - 1
        if cuts < 0:
            return np.zeros(0)
        lines, starts = np.array([rows, np.roll(rows, gaps)]), self._line_starts[[feature] * 2]
        to_no, to_yes = self._cuts_at_once(lines, starts, (feature, feature), parent)
        gains = np.full(2 * cuts + 1, NONE, dtype=to_no.dtype)
        gains[::2], gains[1::2] = to_no[: cuts + 1], to_yes[gaps:]
        return gains


class _Scan(Scan):
    """`gaps` counts the node's missing cells of each feature."""

    gaps: dict[int, int]

    def split(self, line: int, slot: int) -> Split:
        feature, space = self.keys[line], self.scorer.space
        if feature in self.listed or not self.gaps[feature]:
            return with_default(super().split(line, slot), space.data.features)
        cut, side = divmod(int(slot), 2)
        if cut + 1 + self.gaps[feature] == self.order.shape[1]:
            return Threshold(feature, float(np.nanmax(space.matrix[feature])), "<=", missing=1)
        return structs.replace(super().split(line, cut), missing=_SIDES[side])
