"""Planes in SVG."""

from tracer.document.planes import Plane
from tracer.writers.charts.planes import sketch_of
from tracer.writers.charts.plot import Point
from tracer.writers.charts.sketch import Circle, Label, Patch, Shape, Stroke
from tracer.writers.charts.style import COLOURS
from tracer.writers.html import svg
from tracer.writers.html.svg import UNITS_PER_EM, units
from tracer.writers.spelling import Spelling

# From the middle of a line of type down to its baseline, in ems.
_BASELINE = 0.3
_SIDES = {"left": "key", "centre": "tick", "right": "side"}


def plane_figure(plane: Plane) -> str:
    sketch = sketch_of(plane, svg.type_width, least_width=17)
    left, top = units(-sketch.bounds.left), units(-sketch.bounds.top)
    content = f'<g transform="translate({left} {top})">{"".join(map(_shape, sketch.shapes))}</g>'
    boxes = (": ".join(map(Spelling().text, row.cells[:2])) for row in plane.table.rows)
    spoken = ". ".join([plane.title, *boxes])
    picture = svg.picture(content, sketch.bounds.width, sketch.bounds.height, spoken)
    return f"<figure class=plane>{picture}</figure>"


def _shape(shape: Shape) -> str:
    match shape:
        case Patch(corners, colour, opacity):
            paint = "fill=Canvas" if colour is None else f"fill={COLOURS[colour]}"
            paint += f" opacity={opacity}" if opacity < 1 else ""
            return f'<path {paint} d="{_path(corners)}z"/>'
        case Stroke(points, width, colour):
            paint = f"fill=none stroke={'currentColor' if colour is None else COLOURS[colour]}"
            return f'<path {paint} stroke-width={_length(width)} d="{_path(points)}"/>'
        case Circle((x, y), radius, colour):
            paint = "fill=none stroke=currentColor" if colour is None else f"fill={COLOURS[colour]}"
            return f"<circle cx={units(x)} cy={units(y)} r={_length(radius)} {paint} />"
        case Label(text, _, side, is_upright):
            x, y = shape.anchor
            if is_upright:
                return f"<g transform=rotate(-90)>{svg.text(text, -y, x + _BASELINE, 'tick')}</g>"
            return svg.text(text, x, y + _BASELINE, _SIDES[side])


def _length(ems: float) -> str:
    return f"{ems * UNITS_PER_EM:.1f}"


def _path(points: tuple[Point, ...]) -> str:
    return "M" + " ".join(f"{units(x)} {units(y)}" for x, y in points)
