"""Fewer points that make the same picture, for formats that spell out every one."""

from itertools import groupby

from tracer.writers.charts.plot import Layer, Plot, Point

_MOST_POINTS = 1500


def thinned(layer: Layer, plot: Plot) -> list[Point]:
    points = list(layer.points)
    if layer.mark == "steps":
        # A point at the height of the one before it adds nothing to the step.
        points = [
            point
            for position, point in enumerate(points)
            if position in (0, len(points) - 1) or point[1] != points[position - 1][1]
        ]
    if len(points) <= _MOST_POINTS:
        return points
    return _cloud(points, plot) if layer.mark in ("points", "marker") else _envelope(points, plot)


def _cloud(points: list[Point], plot: Plot) -> list[Point]:
    """One point for each cell of the finest grid that leaves few enough."""
    for cells in (200, 100, 70, 50, 35):
        by_cell = {
            (round(plot.across.share(x) * cells), round(plot.up.share(y) * cells)): (x, y)
            for x, y in points
        }
        if len(by_cell) <= _MOST_POINTS:
            break
    return list(by_cell.values())


def _envelope(points: list[Point], plot: Plot) -> list[Point]:
    """The ends and the extremes of the line in each thin upright strip."""
    kept = []
    for _, members in groupby(points, lambda p: round(plot.across.share(p[0]) * _MOST_POINTS / 4)):
        strip = list(members)
        heights = [y for _, y in strip]
        positions = {0, heights.index(min(heights)), heights.index(max(heights)), len(strip) - 1}
        kept += [strip[position] for position in sorted(positions)]
    return kept
