"""A chart with everything decided but the drawing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from math import ceil, isfinite
from typing import TypeAlias

from msgspec import Struct

from tracer.document.charts import Chart, Regions, Series
from tracer.writers.charts.axes import Axis, fit_across, name_axis, number_axis
from tracer.writers.charts.style import Style, region_style, series_styles

Point: TypeAlias = tuple[float, float]
# Two opposite corners.
Rectangle: TypeAlias = tuple[float, float, float, float]

# Names beside lying bars wrap at this many ems.
NAME_WIDTH = 11
_BAR_SHARE = 0.76
_MOST_LEVELS_NAMED = 6


class Layer(Struct, frozen=True):
    """A series, or the regions of one group. Bars and "regions" have rectangles, others points.

    One without a label stays out of the legend.
    """

    label: str
    mark: str
    style: Style
    points: tuple[Point, ...] = ()
    rectangles: tuple[Rectangle, ...] = ()


class Plot(Struct, frozen=True):
    """If `lies_down`, the chart's x runs down the page, and the points are already swapped."""

    title: str
    across: Axis
    up: Axis
    layers: tuple[Layer, ...]
    lies_down: bool

    @property
    def legend(self) -> list[Layer]:
        """Nothing, when there is nothing to tell apart."""
        return [layer for layer in self.layers if layer.label] if len(self.layers) > 1 else []

    def legend_columns(self, width: float, entry_width: Callable[[str], float]) -> int:
        """As few rows as fit the width, evenly filled."""
        if not self.legend:
            return 1
        most = max(1, width // max(entry_width(layer.label) for layer in self.legend))
        return ceil(len(self.legend) / ceil(len(self.legend) / most))


def plan(chart: Chart) -> Plot:
    names = chart.x_names
    # Row numbers can be thinned out along the bottom, but every name must be shown.
    lies_down = not fit_across(names) and not all(name.isdigit() for name in names)
    layers = [*_region_layers(chart), *_series_layers(chart)]
    corners = [point for layer in layers for point in _corners(layer)]
    x_range, y_range = chart.x_range, chart.y_range
    if chart.regions:
        x_range = x_range or (chart.regions.x_edges[0], chart.regions.x_edges[-1])
        y_range = y_range or (chart.regions.y_edges[0], chart.regions.y_edges[-1])

    has_bars = any(layer.mark == "bars" for layer in layers)
    ys = [y for _, y in corners]
    y = number_axis(chart.y_label, ys, y_range, from_zero=has_bars, runs_across=lies_down)
    if names:
        x = name_axis(chart.x_label, names, runs_across=not lies_down)
    else:
        xs = [x for x, _ in corners]
        if has_bars and xs and not x_range:
            # The edges of bars set the range, but their centres say whether x is a count.
            x_range = (min(xs) - (max(xs) - min(xs)) / 50, max(xs) + (max(xs) - min(xs)) / 50)
            xs = [x for series in chart.series for x, _ in _points(series)]
        x = number_axis(chart.x_label, xs, x_range, runs_across=True)
    if lies_down:
        return Plot(chart.title, y, x, tuple(map(_swapped, layers)), lies_down)
    return Plot(chart.title, x, y, tuple(layers), lies_down)


def _points(series: Series) -> tuple[Point, ...]:
    pairs = zip(series.x, series.y, strict=True)
    return tuple((float(x), float(y)) for x, y in pairs if isfinite(x) and isfinite(y))


def _corners(layer: Layer) -> Iterator[Point]:
    yield from layer.points
    for x0, y0, x1, y1 in layer.rectangles:
        yield from ((x0, y0), (x1, y1))


def _swapped(layer: Layer) -> Layer:
    points = tuple((y, x) for x, y in layer.points)
    rectangles = tuple((y0, x0, y1, x1) for x0, y0, x1, y1 in layer.rectangles)
    return Layer(layer.label, layer.mark, layer.style, points, rectangles)


def _series_layers(chart: Chart) -> Iterator[Layer]:
    bars = [series for series in chart.series if series.mark == "bars"]
    places = sorted({x for series in bars for x, _ in _points(series)})
    room = _BAR_SHARE * min((b - a for a, b in pairwise(places)), default=1)
    # Series of bars stand side by side only if they would otherwise hide one another.
    abreast = len(bars) if len(places) < sum(len(_points(series)) for series in bars) else 1
    position = 0
    for series, style in zip(chart.series, series_styles(chart), strict=True):
        points = _points(series)
        if series.mark == "bars":
            left, width = room * (position % abreast / abreast - 0.5), room / abreast
            position += 1
            rectangles = tuple((x + left, 0.0, x + left + width, y) for x, y in points)
            yield Layer(series.label, "bars", style, rectangles=rectangles)
        elif len(points) == 1 and series.mark != "marker":
            # A line through one point would be nothing to see.
            yield Layer(series.label, "points", style, points)
        elif points:
            yield Layer(series.label, series.mark, style, points)


def _region_layers(chart: Chart) -> Iterator[Layer]:
    if regions := chart.regions:
        groups = sorted(_merged_cells(regions).items())
        every = ceil(len(groups) / _MOST_LEVELS_NAMED) if regions.is_scale else 1
        for position, (group, rectangles) in enumerate(groups):
            label = regions.labels[group]
            if position % every or any(series.label == label for series in chart.series):
                label = ""
            yield Layer(label, "regions", region_style(regions, group), (), tuple(rectangles))


def _merged_cells(regions: Regions) -> dict[int, list[Rectangle]]:
    """Each group's cells, joined along each row and then with like runs in the rows above."""
    rows_of_run: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    for row, cells in enumerate(regions.cells):
        start = 0
        for group, run in groupby(cells):
            stop = start + len(list(run))
            rows_of_run[group, start, stop].append(row)
            start = stop
    xs, ys = regions.x_edges, regions.y_edges
    merged = defaultdict(list)
    for (group, start, stop), rows in rows_of_run.items():
        for _, adjacent in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            block = [row for _, row in adjacent]
            merged[group].append((xs[start], ys[block[0]], xs[stop], ys[block[-1] + 1]))
    return merged
