"""Charts as a grid of panels."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch, Rectangle

from tracer.document.charts import Chart
from tracer.document.planes import Plane
from tracer.writers.charts.plot import NAME_WIDTH, Layer, Plot, plan
from tracer.writers.charts.style import COLOURS
from tracer.writers.plotting.canvas import (
    INCHES_PER_EM,
    INK,
    NotebookFigure,
    font,
    literal,
    width_in_ems,
    wrapped,
)
from tracer.writers.plotting.planes import draw_sketch, plane_sketch

# In ems: a panel by itself, and one among others.
_ALONE, _IN_GRID = (46, 29), (30, 22)
_LINE, _AROUND = 1.3, 1.5
_SMALL = 0.9
# Each with the size at which it has about as much ink as the others.
_MARKERS = {
    "circle": ("o", 4.5),
    "triangle": ("^", 5.8),
    "square": ("s", 4.2),
    "diamond": ("D", 4.2),
    "wedge": ("v", 5.8),
}


def draw_charts(charts: Sequence[Chart]) -> Figure:
    panels = list(enumerate(charts, start=1))
    sketches = {n: plane_sketch(chart) for n, chart in panels if isinstance(chart, Plane)}
    plots = {n: plan(chart) for n, chart in panels if n not in sketches}
    columns = 2 if len(charts) == 4 else min(3, len(charts))
    rows = ceil(len(charts) / columns)
    width, height = _ALONE if len(charts) == 1 else _IN_GRID
    needs = [(width + _names_width(p), _height(p, width, height)) for p in plots.values()]
    needs += [(s.bounds.width + _AROUND, s.bounds.height + _AROUND) for s in sketches.values()]
    panel_width, panel_height = map(max, zip(*needs, strict=True))
    size = (columns * panel_width * INCHES_PER_EM, rows * panel_height * INCHES_PER_EM)
    figure = NotebookFigure(figsize=size, layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.1))

    for position, sketch in sketches.items():
        draw_sketch(figure.add_subplot(rows, columns, position), sketch)
    keys = {tuple((layer.label, layer.style) for layer in plot.legend) for plot in plots.values()}
    shares_legend = len(plots) > 1 and len(keys) == 1 and not sketches
    for position, plot in plots.items():
        axes = figure.add_subplot(rows, columns, position)
        artists = {id(layer): _draw_layer(axes, layer) for layer in plot.layers}
        _draw_frame(axes, plot, width, panel_height)
        handles = [artists[id(layer)] for layer in plot.legend]
        if handles and not shares_legend:
            _draw_legend(axes, plot, handles, width - 5)
        elif handles and position == 1:
            _draw_legend(figure, plot, handles, columns * width - 5)
    return figure


def _names_width(plot: Plot) -> float:
    """Room for labels on the left that are longer than a few digits."""
    return max(0, min(NAME_WIDTH, max(map(width_in_ems, plot.up.ticks.values()), default=0)) - 3)


def _height(plot: Plot, width: float, usual: float) -> float:
    legend = _LINE * ceil(len(plot.legend) / _legend_columns(plot, width - 5))
    if not plot.lies_down:
        return usual + legend
    lines = max(wrapped(name, NAME_WIDTH).count("\n") + 1 for name in plot.up.ticks.values())
    return len(plot.up.ticks) * (lines * _LINE + 0.5) + 8 + legend


def _draw_layer(axes: Axes, layer: Layer) -> Artist:
    """Returns what stands for the layer in a legend."""
    style = layer.style
    colour = COLOURS[style.colour]
    if layer.mark == "bars":
        for x0, y0, x1, y1 in layer.rectangles:
            bar = Rectangle((x0, y0), x1 - x0, y1 - y0, facecolor=colour, alpha=style.opacity)
            axes.add_patch(bar)
    elif layer.mark == "regions":
        corners = [[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in layer.rectangles]
        # Smoothing would leave seams between the cells.
        shading = PolyCollection(corners, facecolors=colour, linewidths=0, antialiaseds=False)
        shading.set_alpha(style.opacity)
        axes.add_collection(shading)
    if not layer.points:
        return Patch(facecolor=colour, alpha=style.opacity)

    (line,) = axes.plot(*zip(*layer.points, strict=True), color=colour, label=layer.label)
    if layer.mark == "points":
        marker, size = _MARKERS[style.marker]
        line.set(linestyle="none", marker=marker, markersize=size, zorder=1.5)
        line.set(markeredgecolor="white", markeredgewidth=0.3)
    elif layer.mark == "marker":
        line.set(linestyle="none", marker="o", markersize=11, markerfacecolor="none", zorder=3)
        line.set(markeredgecolor=INK, markeredgewidth=1.3, clip_on=False, in_layout=False)
    else:
        line.set(linewidth=1.6, linestyle=(0, style.dashes) if style.dashes else "-")
        line.set_drawstyle("steps-post" if layer.mark == "steps" else "default")
    return line


def _draw_frame(axes: Axes, plot: Plot, width: float, height: float) -> None:
    axes.set_title(wrapped(plot.title, (width - 6) / 1.1), **literal(1.1))
    axes.set_xlabel(wrapped(plot.across.title, width - 6), **literal())
    axes.set_ylabel(wrapped(plot.up.title, max(8, height - 10)), **literal())
    for drawn, axis in ((axes.xaxis, plot.across), (axes.yaxis, plot.up)):
        labels = [wrapped(label, NAME_WIDTH) for label in axis.ticks.values()]
        drawn.set_ticks(list(axis.ticks), labels, **literal(_SMALL))
    axes.set(xlim=(plot.across.start, plot.across.end), ylim=(plot.up.start, plot.up.end))
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(left=not plot.lies_down)


def _legend_columns(plot: Plot, width: float) -> int:
    return plot.legend_columns(width, lambda label: _SMALL * (width_in_ems(label) + 5))


def _draw_legend(owner: Axes | Figure, plot: Plot, handles: list[Artist], width: float) -> None:
    """Beneath the axes, where it can cover nothing."""
    # Labels go in afterwards, because matplotlib drops one that starts with an underscore.
    blanks = ["-"] * len(handles)
    options: dict[str, Any] = {
        "ncols": _legend_columns(plot, width),
        "frameon": False,
        "prop": font(_SMALL),
    }
    if isinstance(owner, Figure):
        legend = owner.legend(handles, blanks, loc="outside lower center", **options)
    else:
        drop = 2.2 + 1.4 * len(owner.get_xlabel().splitlines())
        options |= {"bbox_to_anchor": (0.5, 0), "borderaxespad": drop}
        legend = owner.legend(handles, blanks, loc="upper center", **options)
    for text, layer in zip(legend.get_texts(), plot.legend, strict=True):
        text.set(text=wrapped(layer.label, width - 4), **literal(_SMALL))
