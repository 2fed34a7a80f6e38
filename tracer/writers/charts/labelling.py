"""Where the boxes' labels go: each clear of the dots in its box, or outside with a line to it."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import dist
from typing import NamedTuple

from tracer.writers.charts.sketch import LINE, Area, Label, Patch, Shape, Stroke

_PADDING, _STEP, _LEADER, _GAP = 0.15, 0.3, 0.7, 0.5
# Among more dots than this, a label may cover a few.
_CROWD = 40


class Wanted(NamedTuple):
    """A label's lines, their width, and the box that they belong to."""

    lines: Sequence[str]
    width: float
    box: Area

    @property
    def height(self) -> float:
        return LINE * len(self.lines)

    def set_in(self, area: Area, *, is_upright: bool = False) -> Iterator[Label]:
        for n, line in enumerate(self.lines):
            if is_upright:
                left = area.left + n * LINE
                yield Label(line, area._replace(left=left, right=left + LINE), is_upright=True)
            else:
                top = area.top + n * LINE
                yield Label(line, area._replace(top=top, bottom=top + LINE))


def placed(
    labels: Sequence[Wanted], dots: Sequence[Area], frame: Area, *, at_top: bool
) -> tuple[list[Shape], bool]:
    """Also whether all are inside. Those inside give way to the lines that lead outside."""
    homeless: list[Wanted] = []
    while True:
        around = list(_outside(homeless, frame))
        lines = [_swept(shape) for shape in around if isinstance(shape, Stroke)]
        rest = [label for label in labels if label not in homeless]
        within = [_inside(label, dots, lines, at_top) for label in rest]
        if all(within):
            return [*around, *(shape for shapes in within for shape in shapes)], not homeless
        homeless += (label for label, shapes in zip(rest, within, strict=True) if not shapes)


def _swept(leader: Stroke) -> Area:
    """Its first stretch, which is within the frame."""
    xs, ys = zip(*leader.points[:2], strict=True)
    return Area(min(xs) - 0.1, min(ys) - 0.1, max(xs) + 0.1, max(ys) + 0.1)


def _inside(
    wanted: Wanted, obstacles: Sequence[Area], lines: Sequence[Area], at_top: bool
) -> list[Shape]:
    """As near the middle or the top of the box as is free. Nothing, if there is no room."""
    box = wanted.box
    near = [obstacle for obstacle in obstacles if obstacle.meets(box)]
    best = (box.centre[0], box.top) if at_top else box.centre
    sizes = {False: (wanted.width, wanted.height), True: (wanted.height, wanted.width)}
    options = []
    for is_upright, (width, height) in sizes.items():
        xs, ys = _places(box.left, box.right, width), _places(box.top, box.bottom, height)
        for centre in sorted(product(xs, ys), key=lambda centre: dist(centre, best)):
            area = Area.around(*centre, width, height)
            if any(map(area.meets, lines)):
                continue
            if not (covered := sum(map(area.meets, near))):
                return list(wanted.set_in(area, is_upright=is_upright))
            options.append((is_upright, covered, dist(centre, best), area))
    if not options or len(obstacles) <= _CROWD:
        return []
    is_upright, _, _, area = min(options)
    return [Patch(area.corners, None, 0.85), *wanted.set_in(area, is_upright=is_upright)]


def _places(start: float, end: float, length: float) -> list[float]:
    """Centres at which something of this length lies between the two."""
    slack = (end - start - length) / 2 - _PADDING
    steps = min(12, int(slack / _STEP) + 1)
    offsets = (slack * n / steps for n in range(-steps, steps + 1)) if slack >= 0 else ()
    return [(start + end) / 2 + offset for offset in offsets]


def _outside(labels: Sequence[Wanted], frame: Area) -> Iterator[Shape]:
    """Those of tall boxes go above the frame while there is room, and the rest on its right."""
    above: list[Wanted] = []
    beside: list[Wanted] = []
    for label in labels:
        fits = sum(other.width + _GAP for other in (*above, label)) <= frame.width
        (above if fits and label.box.height >= label.box.width else beside).append(label)

    above.sort(key=lambda label: label.box.centre)
    wishes = [(label.box.centre[0], label.width + _GAP) for label in above]
    for label, x in zip(above, _spread(wishes, frame.left, frame.right), strict=True):
        foot, start = frame.top - _LEADER, (label.box.centre[0], label.box.top)
        start = (start[0], start[1] + min(0.5, label.box.height / 2))
        yield from _leader(start, (start[0], frame.top), (x, foot))
        yield from label.set_in(Area.around(x, foot - label.height / 2, label.width, label.height))

    beside.sort(key=lambda label: label.box.centre[::-1])
    wishes = [(label.box.centre[1], label.height) for label in beside]
    for label, y in zip(beside, _spread(wishes, frame.top, frame.bottom), strict=True):
        left = frame.right + _LEADER
        start = (label.box.right - min(0.5, label.box.width / 2), label.box.centre[1])
        yield from _leader(start, (frame.right, start[1]), (left, y))
        x = left + _PADDING + label.width / 2
        yield from label.set_in(Area.around(x, y, label.width, label.height))


def _leader(*points: tuple[float, float]) -> Iterator[Shape]:
    yield Stroke(points, 0.025)
    x, y = points[0]
    yield Stroke(((x - 0.07, y), (x + 0.07, y)), 0.14)


def _spread(wishes: Sequence[tuple[float, float]], start: float, end: float) -> list[float]:
    """Centres near those wished for, for things of these lengths, in order and apart."""
    centres, edge, to_come = [], start, sum(length for _, length in wishes)
    for wish, length in wishes:
        edge = max(edge, min(wish - length / 2, end - to_come))
        centres.append(edge + length / 2)
        edge, to_come = edge + length, to_come - length
    return centres
