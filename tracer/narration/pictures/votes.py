"""The regions of a finished vote."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from tracer.basics.sentences import _
from tracer.document.planes import Plane
from tracer.narration.pictures.planes import TreePlane
from tracer.narration.pictures.regions import Region, regions_of
from tracer.narration.story import Story

if TYPE_CHECKING:
    from tracer.steps.families.adaboost import AdaRun
    from tracer.steps.families.bagging import BagRun


def vote_plane(story: Story, run: "AdaRun | BagRun") -> Iterator[Plane]:
    """The learners' regions laid over one another, if they are few enough for a handout."""
    n = story.n
    is_drawable = n.data.classes and len(n.data.features) <= 2 and not n.problem.categorical
    if len(run.trees) < 2 or not is_drawable:
        return
    plane = TreePlane(story.tree_story(run.trees[0]))
    cells = [(Region(run.trees[0].root, ()), list[int]())]
    for tree in run.trees:
        cells = [
            (both, [*said, own.leaf.value])
            for cell, said in cells
            for own in regions_of(tree.root)
            if _has_area(both := Region(own.leaf, cell.path + own.path), plane.axes)
        ]
        plane.regions = [cell for cell, _said in cells]
        if cells[1:] and not plane.suits_handout:
            return
    winners = run.combined(np.array([said for _cell, said in cells]).T).values
    plane.regions = [
        cell._replace(leaf=structs.replace(cell.leaf, value=winner))
        for cell, winner in zip(plane.regions, winners, strict=True)
    ]
    if len(plane.axes) == 1:
        plane.regions = list(_joined(plane.regions, plane.axes[0]))
    plane.splits = list(dict.fromkeys(split for cell in plane.regions for split, _b in cell.path))
    if plane.suits_handout:
        drawn = plane.of_model(_("The vote and the rows"), run.fitted.values != n.problem.y)
        yield structs.replace(drawn, is_extra=True)


def _has_area(region: Region, axes: list[int]) -> bool:
    return all(any(low < high for low, high in region.spans(axis, [])) for axis in axes)


def _joined(regions: list[Region], axis: int) -> Iterator[Region]:
    """On a line, neighbours of one class are one region, with the tests at its two ends."""
    in_order = sorted(regions, key=lambda region: list(region.spans(axis, [])))
    for _class, group in groupby(in_order, lambda region: region.leaf.value):
        alike = list(group)
        ends = [test for region in alike for test in region.bounds(axis)]
        cuts = [split.value for split, _branch in ends]
        yield alike[0]._replace(path=tuple(end for end in ends if cuts.count(end[0].value) == 1))
