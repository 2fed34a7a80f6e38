"""A plane laid out once, as a sketch, so that it is the same picture in every format."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf, isfinite, sqrt
from typing import NamedTuple

from tracer.document.planes import Box, Dot, Plane
from tracer.writers.characters import visible
from tracer.writers.charts.axes import number_axis
from tracer.writers.charts.labelling import Wanted, placed
from tracer.writers.charts.plot import Point
from tracer.writers.charts.sketch import (
    LINE,
    REACH,
    TYPE,
    Area,
    Circle,
    Label,
    Patch,
    Shape,
    Sketch,
    Stroke,
    marker,
)
from tracer.writers.charts.style import COLOURS
from tracer.writers.spelling import Spelling
from tracer.writers.wrapping import wrap

# The widths of the frame that are tried in turn, until every label is inside its box.
_WIDTHS = (11, 14, 17, 21, 26)
# A plane with no boxes is for a student to draw on.
_TO_DRAW_ON = 21
_NAME_WIDTH, _MARGIN, _TICK = 8, 1.15, 0.25
_RADIUS, _LARGEST_RADIUS, _RING = 0.23, 0.48, 0.17


def sketch_of(
    plane: Plane,
    measure: Callable[[str], float],
    room: tuple[float, float] = (inf, inf),
    least_width: float = 0,
) -> Sketch:
    """The smallest that holds its labels, or else the largest that there is room for."""
    chosen = None
    for width in (width for width in _WIDTHS if width >= least_width):
        layout = _Layout(plane, lambda text: TYPE * measure(text), width)
        sketch = layout.sketch()
        if chosen and (sketch.bounds.width > room[0] or sketch.bounds.height > room[1]):
            break
        chosen = sketch
        if not layout.is_cramped:
            break
    assert chosen
    return chosen


class _Scale(NamedTuple):
    """Values from `low` to `high` run from `start` to `end`. Open sides stop at the `edges`."""

    low: float
    high: float
    start: float
    end: float
    edges: tuple[float, float]

    def at(self, value: float) -> float:
        if not isfinite(value):
            return self.edges[value > 0]
        return self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low)

    @property
    def unit(self) -> float:
        return abs(self.at(1) - self.at(0))


def _scale(
    values: Sequence[float], cuts: Sequence[float], names: int, edges: Point, headroom: float = 0
) -> _Scale:
    start, end = edges[0], edges[1] + headroom
    if names:
        return _Scale(-0.5, names - 0.5, start, end, edges)
    every = [*values, *cuts] or [0]
    low, high = min(every), max(every)
    # A box that no row reaches into needs room of its own.
    room = (high - low) / (4 if values else 2) or abs(high) / 2 or 1
    low -= room * (low not in values or low == high)
    high += room * (high not in values or min(every) == high)
    margin = _MARGIN if end > start else -_MARGIN
    return _Scale(low, high, start + margin, end - margin, edges)


class _Layout:
    def __init__(self, plane: Plane, measure: Callable[[str], float], width: float) -> None:
        self.plane, self.measure = plane, measure
        self.labels = [self._lines(Spelling().text(b.label), _NAME_WIDTH) for b in plane.boxes]
        self.y_names = [self._lines(name, _NAME_WIDTH) for name in plane.y_names]
        levels = [box.level for box in plane.boxes if box.level is not None]
        # Above a line's dots, a band is kept for the labels.
        band = LINE * max(map(len, self.labels), default=1) + 0.2 if plane.is_line else 0
        height = 0.72 * width if not plane.is_line else 0.6 * width if levels else 1.5
        pitch = max(LINE * max(map(len, self.y_names), default=0) + 0.2, 1.6)
        self.frame = Area(0, 0, width, band + max(height, pitch * len(self.y_names)))
        self.xs, self.ys = [dot.x for dot in plane.dots], [dot.y for dot in plane.dots] + levels
        self.y_cells = len(plane.y_names) or int(plane.is_line and not levels)
        x_cuts, y_cuts = ([value for value, _ in cuts] for cuts in (plane.x_cuts, plane.y_cuts))
        self.x = _scale(self.xs, x_cuts, len(plane.x_names), (0, width))
        self.y = _scale(self.ys, y_cuts, self.y_cells, (self.frame.bottom, 0), band)
        self.is_cramped = len(plane.dots) > 8 * width or (not plane.boxes and width < _TO_DRAW_ON)

    def sketch(self) -> Sketch:
        plane, frame = self.plane, self.frame
        shapes: list[Shape] = [*map(self._shading, plane.boxes)]
        shapes += (Stroke(_closed(self._area(box)), 0.05) for box in plane.boxes)
        shapes.append(Stroke(_closed(frame), 0.05))
        obstacles = []
        for dot, centre, radius in self._dots():
            shapes.append(marker(dot.group, dot.group % len(COLOURS), centre, radius))
            reach = REACH * radius + _RING * dot.is_ringed
            shapes += [Circle(centre, reach)] if dot.is_ringed else []
            obstacles.append(Area.around(*centre, 2 * reach, 2 * reach))
        for box in (box for box in plane.boxes if box.level is not None):
            area, y = self._area(box), self.y.at(box.level or 0)
            shapes.append(Stroke(((area.left, y), (area.right, y)), 0.13, colour=1))
            obstacles.append(area._replace(top=y - 0.1, bottom=y + 0.1))
        shapes += self._box_labels(obstacles)
        shapes += self._across_axis()
        shapes += self._up_axis(_bounds(shapes, frame).left)
        shapes += self._key(_bounds(shapes, frame))
        around = _bounds(shapes, frame)
        title = self._lines(plane.title, frame.width)
        shapes += self._stacked(title, frame.centre[0], around.top - LINE * len(title) - 0.2)
        left, top, right, bottom = _bounds(shapes, frame)
        return Sketch(Area(left - 0.1, top - 0.1, right + 0.1, bottom + 0.1), tuple(shapes))

    def _lines(self, text: str, width: float) -> list[str]:
        return wrap(visible(text), width, self.measure) if text else []

    def _stacked(self, lines: Sequence[str], x: float, top: float) -> Iterator[Label]:
        for n, line in enumerate(lines):
            yield Label(line, Area.around(x, top + LINE * (n + 0.5), self.measure(line), LINE))

    def _area(self, box: Box) -> Area:
        (left, right), (bottom, top) = map(self.x.at, box.across), map(self.y.at, box.up)
        return Area(left, top, right, bottom)

    def _shading(self, box: Box) -> Patch:
        corners = self._area(box).corners
        if box.group is None:
            return Patch(corners, 0, round(0.03 + 0.25 * box.depth, 2))
        return Patch(corners, box.group % len(COLOURS), (0.08, 0.22, 0.15)[box.group % 3])

    def _dots(self) -> Iterator[tuple[Dot, Point, float]]:
        """Dots that would coincide stand abreast within their category, if they have one."""
        dots = self.plane.dots
        usual = _RADIUS * min(1, max(0.5, sqrt(2 * self.frame.width / (len(dots) or 1))))
        usual = min(usual, _LARGEST_RADIUS / sqrt(max((dot.size for dot in dots), default=1)))
        together: dict[Point, list[Dot]] = defaultdict(list)
        for dot in sorted(dots, key=lambda dot: -dot.size):
            together[self.x.at(dot.x), self.y.at(dot.y)].append(dot)
        is_level = bool(self.plane.x_names)
        cell = self.x.unit if is_level else self.y.unit if self.y_cells else 0
        for (x, y), alike in together.items():
            pitch = min(2 * (REACH * usual * sqrt(alike[0].size) + _RING), 0.8 * cell / len(alike))
            for n, dot in enumerate(alike):
                shift = pitch * (n - (len(alike) - 1) / 2)
                centre = (x + shift, y) if is_level else (x, y + shift)
                yield dot, centre, max(0.04, usual * sqrt(dot.size))

    def _box_labels(self, obstacles: Sequence[Area]) -> list[Shape]:
        pairs = zip(self.plane.boxes, self.labels, strict=True)
        wanted = [
            Wanted(lines, max(map(self.measure, lines)), self._area(box))
            for box, lines in pairs
            if lines
        ]
        shapes, are_inside = placed(wanted, obstacles, self.frame, at_top=self.plane.is_line)
        self.is_cramped |= not are_inside
        return shapes

    def _across_axis(self) -> Iterator[Shape]:
        plane, foot = self.plane, self.frame.bottom
        top = foot + _TICK + 0.05
        labels: list[Label] = []
        cell = self.x.unit - 0.3
        widest = max((self.measure(w) for name in plane.x_names for w in name.split()), default=0)
        self.is_cramped |= bool(plane.x_names) and widest > cell
        for place, name in enumerate(plane.x_names):
            if widest <= cell:
                labels += self._stacked(self._lines(name, cell), self.x.at(place), top)
            else:
                labels += self._upright(name, self.x.at(place), top, int(cell / LINE))
        if not plane.x_names:
            for value, text in _marks(plane.x_cuts, self.xs, self.x):
                x = self.x.at(value)
                area = Area.around(x, top + LINE / 2, self.measure(text) + 0.5, LINE)
                if not any(area.meets(label.area) for label in labels):
                    labels.append(Label(text, area))
                    yield Stroke(((x, foot), (x, foot + _TICK)))
        yield from labels
        top = max((label.area.bottom for label in labels), default=top)
        yield from self._stacked(
            self._lines(plane.x_label, self.frame.width), self.frame.centre[0], top
        )

    def _upright(self, name: str, x: float, top: float, most_lines: int) -> Iterator[Label]:
        lines = self._lines(name, _NAME_WIDTH)
        lines = lines if len(lines) <= most_lines else self._lines(name, inf)
        width = max(map(self.measure, lines), default=0)
        area = Area.around(x, top + width / 2, LINE * len(lines), width)
        return Wanted(lines, width, area).set_in(area, is_upright=True)

    def _up_axis(self, left: float) -> Iterator[Shape]:
        plane, labels = self.plane, list[Label]()

        def beside(text: str, y: float) -> Label:
            right = -_TICK - 0.15
            area = Area(right - self.measure(text), y - LINE / 2, right, y + LINE / 2)
            return Label(text, area, "right")

        for place, lines in enumerate(self.y_names):
            top = self.y.at(place) - LINE * (len(lines) - 1) / 2
            labels += (beside(line, top + n * LINE) for n, line in enumerate(lines))
        marks = [] if self.y_cells else _marks(plane.y_cuts, self.ys, self.y)
        if plane.is_line:
            # Where not all fit, the two ends show the range that the leaves' values lie in.
            marks = [*marks[-1:], *marks[:-1]]
        for value, text in marks:
            label, y = beside(text, self.y.at(value)), self.y.at(value)
            if not any(label.area.meets(other.area) for other in labels):
                labels.append(label)
                yield Stroke(((-_TICK, y), (0, y)))
        yield from labels
        lines = self._lines(plane.y_label, self.frame.height + 2)
        left = min([left, *(label.area.left for label in labels)]) - 0.15
        length, breadth = max(map(self.measure, lines), default=0), LINE * len(lines)
        area = Area.around(left - breadth / 2, self.frame.centre[1], breadth, length)
        yield from Wanted(lines, length, area).set_in(area, is_upright=True)

    def _key(self, above: Area) -> Iterator[Shape]:
        """The groups, the ring and the note, flowing beneath all else."""
        plane = self.plane
        present = sorted({dot.group for dot in plane.dots}) if plane.groups else []
        entries: list[tuple[int | None, str, float]] = [(g, plane.groups[g], 1.1) for g in present]
        entries += [(None, plane.ring, 1.1), (None, plane.note, 0)]
        left = max(above.left, -1.5)
        x, top, bottom = left, above.bottom + 0.1, above.bottom + 0.1
        for group, text, indent in (entry for entry in entries if entry[1]):
            lines = self._lines(text, above.right - left - indent)
            width = indent + max(map(self.measure, lines))
            if x > left and x + width > above.right:
                x, top = left, bottom
            centre = (x + 0.45, top + LINE / 2)
            if group is not None:
                yield marker(group, group % len(COLOURS), centre, _RADIUS)
            elif indent:
                yield Circle(centre, 0.4)
            for n, line in enumerate(lines):
                area = Area(x + indent, top + n * LINE, x + width, top + (n + 1) * LINE)
                yield Label(line, area, "left")
            x, bottom = x + width + 0.8, max(bottom, top + LINE * len(lines))


def _marks(
    cuts: Sequence[tuple[float, str]], values: Sequence[float], scale: _Scale
) -> list[tuple[float, str]]:
    """What to mark along an axis, the most wanted first: the cuts, and round numbers among rows."""
    ticks = number_axis("", values, (scale.low, scale.high)).ticks if values else {}
    return [*cuts, *ticks.items()]


def _closed(area: Area) -> tuple[Point, ...]:
    return (*area.corners, *area.corners[:2])


def _bounds(shapes: Sequence[Shape], frame: Area) -> Area:
    areas = [frame, *(shape.area for shape in shapes if isinstance(shape, Label))]
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return Area(min(lefts), min(tops), max(rights), max(bottoms))
