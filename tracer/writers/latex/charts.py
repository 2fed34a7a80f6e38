"""Charts in pgfplots."""

from collections.abc import Iterator
from itertools import cycle
from math import ceil, inf

from msgspec import structs

from tracer.document.charts import Chart
from tracer.writers.charts.axes import Axis
from tracer.writers.charts.plot import NAME_WIDTH, Layer, Plot, plan
from tracer.writers.charts.thinning import thinned
from tracer.writers.latex.page import Page, Slab, even_runs, figure_slab
from tracer.writers.latex.prose import line_count, prose, prose_width

_WIDTH, _HEIGHT = 29, 16
_LINE = 1.3
_MARKS = {
    "circle": "mark=*, mark size=1.3pt",
    "triangle": "mark=triangle*, mark size=1.9pt",
    "square": "mark=square*, mark size=1.2pt",
    "diamond": "mark=diamond*, mark size=1.9pt",
    "wedge": "mark=triangle*, mark size=1.9pt, mark options={rotate=180}",
}
_POINTS_PER_LINE, _NARROW = 5, 10


def set_chart(chart: Chart, page: Page) -> list[Slab]:
    plot = plan(chart)
    labels = min(NAME_WIDTH, max(map(_width, plot.up.ticks.values()), default=0))
    overhang = max(map(_width, plot.across.ticks.values()), default=0) / 2
    spare = page.small_width - labels - overhang
    # A narrow chart gives up its margins.
    width = min(_WIDTH, max(spare - 5, min(_NARROW, spare - 2)))
    if not chart.x_names:
        plot = structs.replace(plot, across=_uncrowded(plot.across, width))
    legend_rows = ceil(len(plot.legend) / _legend_columns(plot, width))
    captions = line_count((plot.title,), width) + line_count((plot.across.title,), width)
    lettering = _LINE * (captions + legend_rows) + 3.5
    room = max(5, page.small_height - lettering)
    parts = _parts(plot, room) if plot.lies_down else [(plot, min(_HEIGHT, room, 1.2 * width))]
    return [
        figure_slab("\n".join(_picture(part, width, height)), height + lettering)
        for part, height in parts
    ]


def _uncrowded(axis: Axis, length: float) -> Axis:
    """With only some of its ticks, if their labels would run together."""
    needed = sum(_width(label) + 0.2 for label in axis.ticks.values())
    step = max(1, ceil(needed / length))
    return structs.replace(axis, ticks=dict(list(axis.ticks.items())[::step]))


def _parts(plot: Plot, room: float) -> Iterator[tuple[Plot, float]]:
    """A plot that lies down, cut between its names, with the height of each part."""
    names = list(plot.up.ticks.items())
    pitch = 0.2 + _LINE * max(line_count((name,), NAME_WIDTH) for _, name in names)
    for run in even_runs([pitch] * len(names), room):
        axis = Axis(plot.up.title, run.stop - 0.5, run.start - 0.5, dict(names[run]))
        yield structs.replace(plot, up=axis), pitch * len(axis.ticks)


def _width(label: str) -> float:
    return prose_width((label,))


def _legend_columns(plot: Plot, width: float) -> int:
    return plot.legend_columns(width, lambda label: _width(label) + 3.6)


def _picture(plot: Plot, width: float, height: float) -> Iterator[str]:
    options = [
        f"tracer chart, width={width:.1f}em, height={height:.1f}em",
        f"title={{{_caption(plot.title, width)}}}",
        *_axis("x", plot.across, width),
        *_axis("y", plot.up, max(height, 8)),
    ]
    if plot.lies_down:
        options.append("y dir=reverse, ytick style={draw=none}")
    if plot.legend:
        drop = 2 + _LINE * line_count((plot.across.title,), width)
        place = f"at={{(0.5, 0)}}, yshift=-{drop:.1f}em"
        options.append(f"legend columns={_legend_columns(plot, width)}, legend style={{{place}}}")
    yield from (r"\begin{tracerfigure}", r"\begin{tikzpicture}", r"\begin{axis}[")
    yield from (f"  {option}," for option in options)
    yield "]"
    for layer in plot.layers:
        yield from _layer(layer, plot)
    for layer in plot.legend:
        image = ", area legend" if layer.rectangles else ""
        yield rf"  \addlegendimage{{{_options(layer)}{image}}}"
        entry = _caption(layer.label, width - 4, r"\raggedright")
        yield rf"  \addlegendentry{{{entry}}}"
    yield from (r"\end{axis}", r"\end{tikzpicture}", r"\end{tracerfigure}")


def _caption(text: str, width: float, alignment: str = r"\centering") -> str:
    if _width(text) <= width:
        return prose((text,), inf)
    return rf"\parbox{{{width:.1f}em}}{{{alignment} {prose((text,), width)}}}"


def _axis(name: str, axis: Axis, length: float) -> Iterator[str]:
    low, high = (_coordinate(value, axis) for value in sorted((axis.start, axis.end)))
    yield f"{name}label={{{_caption(axis.title, length)}}}, {name}min={low}, {name}max={high}"
    yield f"{name}tick={{{', '.join(_coordinate(value, axis) for value in axis.ticks)}}}"
    labels = (_caption(label, NAME_WIDTH, r"\raggedleft") for label in axis.ticks.values())
    yield f"{name}ticklabels={{{', '.join(f'{{{label}}}' for label in labels)}}}"


def _coordinate(value: float, axis: Axis) -> str:
    """The value itself, unless TeX's short arithmetic needs it as a share of the axis."""
    low, high = sorted((axis.start, axis.end))
    span = high - low
    # Far outside the axis, a coordinate would overflow before it is clipped.
    value = min(max(value, low - 9 * span), high + 9 * span)
    if 1e-3 < span < 1e6 and abs(low) < 100 * span:
        return f"{value:.5g}"
    return f"{(value - low) / span:.4f}"


def _layer(layer: Layer, plot: Plot) -> Iterator[str]:
    def point(x: float, y: float) -> str:
        return f"({_coordinate(x, plot.across)}, {_coordinate(y, plot.up)})"

    if layer.rectangles:
        low, high = sorted((plot.up.start, plot.up.end))
        yield rf"  \path[{_options(layer)}]"
        for x0, y0, x1, y1 in layer.rectangles:
            if not plot.lies_down or low <= y0 <= high:
                yield f"    {point(x0, y0)} rectangle {point(x1, y1)}"
        yield "  ;"
    elif layer.points:
        steps = ", const plot" if layer.mark == "steps" else ""
        points = [point(x, y) for x, y in thinned(layer, plot)]
        yield rf"  \addplot[{_options(layer)}{steps}, forget plot] coordinates {{"
        for start in range(0, len(points), _POINTS_PER_LINE):
            yield "    " + " ".join(points[start : start + _POINTS_PER_LINE])
        yield "  };"


def _options(layer: Layer) -> str:
    style = layer.style
    colour = f"tracer{style.colour}"
    match layer.mark:
        case "points":
            return f"{colour}, only marks, {_MARKS[style.marker]}"
        case "marker":
            return "black, only marks, mark=o, mark size=4.5pt, thick"
        case "bars" | "regions":
            return f"fill={colour}!{style.opacity * 100:.0f}, draw=none"
    lengths = zip(cycle(("on", "off")), style.dashes)
    pattern = " ".join(f"{state} {length:g}pt" for state, length in lengths)
    return f"{colour}, line width=1pt" + (f", dash pattern={pattern}" if pattern else "")
