"""Charts in SVG."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from tracer.document.charts import Chart
from tracer.writers.characters import visible
from tracer.writers.charts.plot import NAME_WIDTH, Layer, Plot, plan
from tracer.writers.charts.style import COLOURS
from tracer.writers.charts.thinning import thinned
from tracer.writers.html import svg
from tracer.writers.html.escaping import escape
from tracer.writers.html.svg import units
from tracer.writers.wrapping import wrap

_LINE = 1.2
_TICK = 0.3
_STROKE = 2.4
# Each is drawn from its centre. A circle is a thick line of no length, with round ends.
_MARKERS = {
    "circle": "h0",
    "triangle": "m0-6l5 9h-10z",
    "square": "m-4-4h8v8h-8z",
    "diamond": "m0-6l5 6-5 6-5-6z",
    "wedge": "m0 6l5-9h-10z",
}
_RING = "m-10 0a10 10 0 1020 0a10 10 0 10-20 0"


def chart_figure(chart: Chart, width: float = 29, height: float = 17) -> str:
    """`width` and `height` are those of the plotting area, in ems."""
    plot = plan(chart)
    names = [_lines(label, NAME_WIDTH) for label in plot.up.ticks.values()]
    if plot.lies_down:
        height = len(names) * (0.5 + _LINE * max(map(len, names)))
    names_width = max((svg.type_width(line) for name in names for line in name), default=0)
    left = _LINE * len(_lines(plot.up.title, max(8, height))) + names_width + 0.9
    frame = _Frame(plot, left, 0.7, width, height)
    legend, bottom = _legend(plot, left, frame.foot(), width)
    overhang = max(map(svg.type_width, plot.across.ticks.values()), default=0) / 2
    content = "".join([frame.layers(), *frame.axes(), legend])
    picture = svg.picture(content, left + width + max(0.6, overhang), bottom + 0.3, plot.title)
    return f"<figure class=chart><figcaption>{escape(plot.title)}</figcaption>{picture}</figure>"


def _lines(text: str, width: float) -> list[str]:
    return wrap(visible(text), width, svg.type_width) if text else []


class _Frame(Struct, frozen=True):
    """The plotting area."""

    plot: Plot
    left: float
    top: float
    width: float
    height: float

    def foot(self) -> float:
        """Where the axis's labels end."""
        titles = _lines(self.plot.across.title, self.width)
        return self.top + self.height + 1.7 + _LINE * len(titles)

    def axes(self) -> Iterator[str]:
        plot, bottom = self.plot, self.top + self.height
        path = f"M{units(self.left)} {units(self.top)}V{units(bottom)}h{units(self.width)}"
        for value, label in plot.across.ticks.items():
            x = self.left + self.width * plot.across.share(value)
            path += f"M{units(x)} {units(bottom)}v{units(_TICK)}"
            yield svg.text(label, x, bottom + 1.3, "tick")
        for value, label in plot.up.ticks.items():
            y = bottom - self.height * plot.up.share(value)
            path += "" if plot.lies_down else f"M{units(self.left)} {units(y)}h-{units(_TICK)}"
            lines = _lines(label, NAME_WIDTH)
            for n, line in enumerate(lines):
                baseline = y + 0.3 + _LINE * (n - (len(lines) - 1) / 2)
                yield svg.text(line, self.left - 0.5, baseline, "side")
        yield f'<path class=axis d="{path}"/>'
        for n, line in enumerate(_lines(plot.across.title, self.width)):
            yield svg.text(line, self.left + self.width / 2, bottom + 2.6 + n * _LINE)
        yield "<g transform=rotate(-90)>"
        for n, line in enumerate(_lines(plot.up.title, max(8, self.height))):
            yield svg.text(line, -self.top - self.height / 2, 0.9 + n * _LINE)
        yield "</g>"

    def layers(self) -> str:
        """In an inner <svg>, which clips them. Rings and a lone point may cross an axis."""
        box = (self.left, self.top, self.width, self.height)
        x, y, width, height = map(units, box)
        place = f'x={x} y={y} width={width} height={height} viewBox="{x} {y} {width} {height}"'
        clipped, rings = "", ""
        for layer in self.plot.layers:
            if layer.mark == "marker" or len(layer.points) == 1:
                rings += _path(layer, self._outline(layer))
            else:
                clipped += _path(layer, self._outline(layer))
        return f"<svg {place}>{clipped}</svg>{rings}"

    def _outline(self, layer: Layer) -> str:
        if layer.rectangles:
            corners = ((*self._at(a, b), *self._at(c, d)) for a, b, c, d in layer.rectangles)
            return "".join(f"M{a} {b}H{c}V{d}H{a}z" for a, b, c, d in corners)
        points = [self._at(x, y) for x, y in thinned(layer, self.plot)]
        if layer.mark in ("points", "marker"):
            return "".join(f"M{x} {y}{_marker(layer)}" for x, y in points)
        move = "h{}v{}" if layer.mark == "steps" else "l{} {}"
        moves = (move.format(x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in pairwise(points))
        return "".join(f"M{x} {y}" for x, y in points[:1]) + "".join(moves)

    def _at(self, x: float, y: float) -> tuple[int, int]:
        across = self.left + self.width * self.plot.across.share(x)
        return units(across), units(self.top + self.height * (1 - self.plot.up.share(y)))


def _marker(layer: Layer) -> str:
    return _RING if layer.mark == "marker" else _MARKERS[layer.style.marker]


def _path(layer: Layer, outline: str) -> str:
    style = layer.style
    colour = COLOURS[style.colour]
    if layer.mark == "marker":
        paint = "class=ring"
    elif layer.mark == "points" and style.marker == "circle":
        paint = f"stroke={colour} stroke-width=8 stroke-linecap=round"
    elif layer.mark in ("points", "bars", "regions"):
        paint = f"fill={colour}" + (f" opacity={style.opacity}" if style.opacity < 1 else "")
    else:
        dashes = ",".join(f"{length * _STROKE:.0f}" for length in style.dashes)
        paint = f"fill=none stroke={colour} stroke-width={_STROKE}"
        paint += dashes and f" stroke-dasharray={dashes}"
    return f'<path {paint} d="{outline}"/>'


def _legend(plot: Plot, left: float, top: float, width: float) -> tuple[str, float]:
    """Entries in rows beneath the plot, and where they end."""
    markup, x, y, bottom = "", left, top + 0.8, top
    for layer in plot.legend:
        lines = _lines(layer.label, width - 2)
        entry_width = 2 + max(map(svg.type_width, lines))
        if x > left and x + entry_width > left + width:
            x, y = left, bottom + 0.7
        markup += _path(layer, _sample(layer, units(x), units(y)))
        for n, line in enumerate(lines):
            markup += svg.text(line, x + 1.9, y + 0.3 + n * _LINE, "key")
        x, bottom = x + entry_width + 0.3, max(bottom, y + _LINE * len(lines) - 0.6)
    return markup, bottom


def _sample(layer: Layer, x: int, y: int) -> str:
    if layer.mark in ("bars", "regions"):
        return f"M{x + 6} {y - 7}h24v14h-24z"
    if layer.mark in ("points", "marker"):
        return f"M{x + 20} {y}{_marker(layer)}"
    return f"M{x} {y}h32"
