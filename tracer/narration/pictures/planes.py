"""A learner on the plane of its features: its `partition` into boxes, and the rows' `scatter`."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import inf
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Positions
from tracer.basics.sentences import Sentence, _, grouped, separated
from tracer.document.blocks import Table
from tracer.document.planes import Box, Dot, Plane
from tracer.narration.narrator import Heading, answers
from tracer.narration.pictures.regions import Region, category_order, regions_of
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import rows_phrase, showing_rows, signed
from tracer.scoring.splits import Threshold

MOST_BOXES, MOST_CATEGORIES = 32, 12
_BOXES_IN_A_HANDOUT = 8
_MOST_DOTS = 400
_ROWS_BY_NUMBER = 16
_EVERYWHERE = (-inf, inf)


class TreePlane:
    """The rows have these `weights`, or else those that the tree was grown with."""

    def __init__(self, story: TreeStory, weights: Array | None = None) -> None:
        self.weights = story.tree.targets.weights if weights is None else weights
        self.story, self.n, self.tree = story, story.n, story.tree
        self.regions = list(regions_of(self.tree.root))
        self.splits = list(dict.fromkeys(s for region in self.regions for s, _b in region.path))
        every = range(len(self.n.data.features))
        self.axes = list(every if len(every) <= 2 else sorted({s.feature for s in self.splits}))
        if not len(self.n.data):
            # With no table to order them, X1 goes across and X2 up.
            self.axes.sort(key=lambda feature: self.n.data.features[feature].name)
        self.has_rows = len(self.n.data) > 0 and self.n.data.is_labelled

    @property
    def obstacle(self) -> str:
        """Why there is no picture, or nothing if there is one."""
        features = [self.n.data.features[feature] for feature in self.axes]
        if not features:
            return "This tree is a single leaf, so it has no cuts to draw."
        if len(features) > 2:
            return (
                f"This tree tests {len(features)} features, and a plane has room for two. "
                "Choose two with features, or lower max_depth."
            )
        if len(self.regions) > MOST_BOXES:
            return (
                f"This tree has {len(self.regions):,} leaves, and the picture has room for "
                f"{MOST_BOXES}. Lower max_depth, or try the fit plot."
            )
        if any(len(feature.categories or ()) > MOST_CATEGORIES for feature in features):
            return f"An axis has room for {MOST_CATEGORIES} categories. Try the tree plot."
        if any(feature.has_gaps for feature in features):
            return "A row with a missing cell has no place in the plane. Try the tree plot."
        return ""

    @property
    def suits_handout(self) -> bool:
        """Whether the picture shows the whole problem, and is simple enough to read when small."""
        is_whole = len(self.n.data.features) <= 2 and not self.n.problem.categorical
        if not is_whole or not 1 < len(self.regions) <= _BOXES_IN_A_HANDOUT or self.obstacle:
            return False
        # Dots of one kind, all on one line, show nothing that the tree doesn't.
        return bool(self.axes[1:] or self.n.data.classes or not self.has_rows or self._has_levels)

    def partition(self) -> Plane:
        title = self._title(_("The tree’s regions"), _("The regions of tree {number}"))
        rows = np.flatnonzero(self.tree.targets.weights > 0) if self.has_rows else np.arange(0)
        counts = self.tree.targets.counts
        if counts is None or counts[rows].max(initial=1) == 1:
            return self._plane(title, self._table(), rows, np.ones(len(self.n.data)))
        return self._plane(title, self._table(), rows, counts, note=_("Size: times drawn"))

    def scatter(self, ringed: tuple[Array, Sentence] | None = None) -> Plane:
        """The mistakes are ringed, unless `ringed` says which rows are, and why."""
        n = self.n
        shares = self.weights.astype(float)
        rows = np.flatnonzero(shares > 0)
        sizes = shares / shares[rows].mean()
        is_wrong = None
        if self.story.is_for_classes:
            is_wrong = self.tree.predict(n.problem.matrix) != n.problem.y
        title = self._title(_("The tree and the rows"), _("Learner {number} and the rows"))
        table = self._table(None if is_wrong is None else rows[is_wrong[rows]])
        note = None if np.allclose(sizes[rows], 1) else _("Size: weight")
        rings = ringed or (None if is_wrong is None else (is_wrong, _("Mistake")))
        return self._plane(title, table, rows, sizes, rings, note)

    def of_model(self, title: Sentence, is_wrong: Array) -> Plane:
        """For `regions` that several trees make together. The rows are all of one size."""
        rows, sizes = np.flatnonzero(self.n.problem.weights > 0), np.ones(len(is_wrong))
        return self._plane(title, self._table(), rows, sizes, (is_wrong, _("Mistake")))

    def _title(self, alone: Sentence, in_round: Sentence) -> Sentence:
        n, place = self.n, self.tree.place
        if not place.round:
            return alone
        title = in_round.filled(number=place.round)
        if place.score:
            return _("{title}, for {name}", title=title, name=n.class_name(place.score - 1))
        return title

    def _table(self, wrong: Positions | None = None) -> Table:
        n, story = self.n, self.story
        header = _("Class") if story.is_for_classes else story.letter
        headings = [
            Heading(_("Region"), [region.in_words(n) for region in self.regions], is_answer=True),
            answers(header, [story.value(region.leaf.value) for region in self.regions]),
        ]
        if wrong is not None:
            by_leaf = [np.intersect1d(leaf.rows, wrong) for leaf in story.root.leaves()]
            if len(wrong) <= _ROWS_BY_NUMBER:
                cells = [rows_phrase(n.numbers(rows)) if len(rows) else "–" for rows in by_leaf]
                headings.append(answers(_("Mistakes"), cells))
            else:
                headings.append(answers(_("Mistakes"), map(len, by_leaf)))
        # A format that draws never prints this table, so it mustn't use up a remark.
        with n.afresh():
            n.once("rounding")
            return n.table(headings)

    def _plane(
        self,
        title: Sentence | str,
        table: Table,
        rows: Positions,
        sizes: Array,
        rings: tuple[Array, Sentence] | None = None,
        note: Sentence | None = None,
    ) -> Plane:
        n, is_line = self.n, len(self.axes) == 1
        across, x_names, x = self._axis(self.axes[0])
        up, y_names, y = self._outcome_axis() if is_line else self._axis(self.axes[1])
        drawn = rows[np.isfinite(x[rows]) & np.isfinite(y[rows])]
        drawn = drawn[np.linspace(0, len(drawn) - 1, min(len(drawn), _MOST_DOTS)).astype(int)]
        groups = n.problem.y if n.data.classes else np.zeros(len(n.data))
        ringed, ring = rings or (np.zeros(len(n.data), dtype=bool), "")
        dots = (
            Dot(float(x[i]), float(y[i]), int(groups[i]), float(sizes[i]), bool(ringed[i]))
            for i in drawn
        )
        some = showing_rows(len(rows)).filled(shown=grouped(len(drawn)))
        abridged = some if len(drawn) < len(rows) else None
        notes = list(filter(None, (abridged, note)))
        needs_key = len(drawn) and not (is_line and y_names)
        return Plane(
            str(title),
            across,
            up,
            (),
            x_names,
            y_names=y_names,
            boxes=tuple(box for region in self.regions for box in self._boxes(region)),
            table=table,
            dots=tuple(dots),
            is_line=is_line,
            x_cuts=tuple(self._cuts(self.axes[0])),
            y_cuts=() if is_line else tuple(self._cuts(self.axes[1])),
            groups=tuple(n.class_names) if needs_key else (),
            ring=str(ring) if ringed[drawn].any() else "",
            note=str(separated(notes)) if notes else "",
        )

    def _order(self, feature: int) -> list[int]:
        count = len(self.n.data.features[feature].categories or ())
        return category_order(self.regions, feature, count)

    def _axis(self, feature: int) -> tuple[str, tuple[str, ...], Array]:
        """Its title, the names along it, and where each row stands."""
        column, order = self.n.data.features[feature], self._order(feature)
        if not column.categories:
            return column.name, (), column.values.astype(float)
        places = {code: place for place, code in enumerate(order)}
        values = np.array([places.get(code, np.nan) for code in column.values], dtype=float)
        return column.name, tuple(column.categories[code] for code in order), values

    def _outcome_axis(self) -> tuple[str, tuple[str, ...], Array]:
        """Above a single feature stands what the tree learns, if its leaves are on that scale."""
        n, targets = self.n, self.tree.targets.values
        if self.has_rows and self.story.is_for_classes and len(n.data.classes) <= MOST_CATEGORIES:
            return "", tuple(n.class_names), n.problem.y.astype(float)
        if self._has_levels:
            name = n.data.target.name if self._learns_target else str(_("Residual"))
            return name, (), targets.astype(float)
        return "", (), np.zeros(len(n.data))

    @property
    def _learns_target(self) -> bool:
        return np.array_equal(self.tree.targets.values, self.n.problem.y)

    @cached_property
    def _has_levels(self) -> bool:
        if len(self.axes) > 1 or self.story.is_for_classes or not self.has_rows:
            return False
        targets = self.tree.targets
        values, weights = targets.values.astype(float), targets.weights.astype(float)
        leaves = (leaf for leaf in self.story.root.leaves() if len(leaf.rows))
        return self._learns_target or all(
            np.isclose(
                float(leaf.record.value), np.average(values[leaf.rows], weights=weights[leaf.rows])
            )
            for leaf in leaves
        )

    def _cuts(self, feature: int) -> Iterator[tuple[float, str]]:
        for split in self.splits:
            if split.feature == feature and isinstance(split, Threshold):
                yield split.value, signed(self.n.values.threshold(split))

    def _boxes(self, region: Region) -> Iterator[Box]:
        """One, unless the leaf's categories aren't neighbours."""
        value = region.leaf.value
        spans = [region.spans(feature, self._order(feature)) for feature in self.axes]
        label = self.story.label(self.story.value(value))
        for across, up in product(*[*spans, [_EVERYWHERE]][:2]):
            if self.story.is_for_classes:
                yield Box(across, up, label, group=int(value))
            else:
                level = float(value) if self._has_levels else None
                yield Box(across, up, label, depth=self._depth(value), level=level)

    def _depth(self, value: Any) -> float:
        low, high = min(self.story.leaf_values), max(self.story.leaf_values)
        return float((value - low) / (high - low)) if high > low else 0
