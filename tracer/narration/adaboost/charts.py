"""The rows' weights, round by round, and the regions of the finished vote."""

from collections.abc import Iterator

import numpy as np
from msgspec import structs

from tracer.basics.sentences import _
from tracer.document.blocks import Block
from tracer.document.charts import Chart
from tracer.narration.pictures.charts import chart, series
from tracer.narration.pictures.planes import TreePlane
from tracer.narration.pictures.regions import Region, regions_of
from tracer.narration.pictures.requests import BARS, PANELS, Request
from tracer.narration.story import Story
from tracer.narration.words import ROUNDS
from tracer.steps.families.adaboost import AdaRun


def vote_plane(story: Story, run: AdaRun) -> Iterator[Block]:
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
    plane.splits = list(dict.fromkeys(split for cell in plane.regions for split, _b in cell.path))
    if plane.suits_handout:
        drawn = plane.of_model(_("The vote and the rows"), run.fitted.values != n.problem.y)
        yield structs.replace(drawn, is_extra=True)


def _has_area(region: Region, axes: list[int]) -> bool:
    return all(any(low < high for low, high in region.spans(axis, [])) for axis in axes)


def weight_charts(run: AdaRun, request: Request) -> list[Chart]:
    data = run.problem.data
    numbers = [request.round] if request.round else [0, *request.stage_numbers()[-(PANELS - 1) :]]
    lines = [run.rounds[m - 1].weights if m else run.rounds[0].before for m in numbers]
    order, top = np.argsort(data.numbers), 1.08 * max(float(line.max()) for line in lines)
    is_few = len(data) <= BARS
    x = range(len(data)) if is_few else data.numbers[order]
    names = tuple(map(str, data.numbers[order])) if is_few else ()
    return [
        chart(
            ROUNDS.after(number) if number else _("At the start"),
            _("Row"),
            _("Weight"),
            [series(_("Weight"), "bars", x, line[order])],
            x_names=names,
            y_range=(0.0, top),
        )
        for number, line in zip(numbers, lines, strict=True)
    ]
