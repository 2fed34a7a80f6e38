"""The part of the features' space that each leaf of a tree holds in."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from math import inf
from typing import NamedTuple

import numpy as np

from tracer.basics.sentences import Sentence, _, separated
from tracer.narration.narrator import Narrator
from tracer.scoring.splits import Membership, Split, Threshold
from tracer.steps.trees import Node


class Region(NamedTuple):
    """A leaf, and the tests on the way to it, each with the branch that is taken."""

    leaf: Node
    path: tuple[tuple[Split, int], ...]

    def on(self, feature: int) -> list[tuple[Split, int]]:
        return [(split, branch) for split, branch in self.path if split.feature == feature]

    def bounds(self, feature: int) -> list[tuple[Threshold, int]]:
        """The tightest test from below and the tightest from above, where there are any."""
        tests = [(s, branch) for s, branch in self.on(feature) if isinstance(s, Threshold)]
        lower = sorted((t for t in tests if not _is_upper(*t)), key=lambda test: test[0].value)
        upper = sorted((t for t in tests if _is_upper(*t)), key=lambda test: test[0].value)
        return [*lower[-1:], *upper[:1]]

    def holds(self, feature: int, values: list[int]) -> list[bool]:
        """Which of these categories are in the region."""
        inside = np.ones(len(values), dtype=bool)
        for split, branch in self.on(feature):
            inside &= split.branches(np.array(values))[branch]
        return list(inside)

    def spans(self, feature: int, order: list[int]) -> list[tuple[float, float]]:
        """Its stretches along an axis. Categories stand at 0, 1, 2… in the given order."""
        if not order:
            ends = {_is_upper(*test): test[0].value for test in self.bounds(feature)}
            low, high = ends.get(False, -inf), ends.get(True, inf)
            return [(low, high)] if low <= high else []
        inside = self.holds(feature, order)
        runs = (list(run) for holds, run in groupby(range(len(order)), inside.__getitem__) if holds)
        return [(run[0] - 0.5, run[-1] + 0.5) for run in runs]

    def in_words(self, n: Narrator) -> Sentence:
        conditions: list[str] = []
        for feature in dict.fromkeys(split.feature for split, _branch in self.path):
            tests = self.bounds(feature) or self.on(feature)
            conditions += (n.values.condition(split, branch) for split, branch in tests)
        return separated(conditions) if conditions else _("everywhere")


def _is_upper(split: Threshold, branch: int) -> bool:
    return split.comparison.startswith("<") == (branch == 0)


def regions_of(root: Node) -> Iterator[Region]:
    """From left to right, as the leaves are numbered."""
    waiting = [Region(root, ())]
    while waiting:
        node, path = region = waiting.pop()
        if node.children and node.best:
            below = enumerate(node.children)
            waiting += reversed([Region(child, (*path, (node.best, b))) for b, child in below])
        else:
            yield region


def category_order(regions: list[Region], feature: int, count: int) -> list[int]:
    """The categories, with those that the first tests keep together next to one another."""
    tests: Mapping[Split, None] = dict.fromkeys(
        split for region in regions for split, _branch in region.on(feature)
    )
    sets = [split.categories for split in tests if isinstance(split, Membership)]
    return sorted(range(count), key=lambda code: [code not in members for members in sets])
