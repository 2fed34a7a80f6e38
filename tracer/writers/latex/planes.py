"""Planes in TikZ."""

from math import inf

from tracer.document.planes import Plane
from tracer.writers.charts.planes import sketch_of
from tracer.writers.charts.plot import Point
from tracer.writers.charts.sketch import Circle, Label, Patch, Shape, Sketch, Stroke
from tracer.writers.latex.page import Page, Slab, figure_slab, in_normal_ems
from tracer.writers.latex.prose import prose, prose_width

# In ems: the most that a plane takes of a line that may be one column of two, and of a panel.
_HOSTED_WIDTH, _PANEL_WIDTH = 24, 22
_ANCHORS = {"left": "[anchor=mid west]", "centre": "", "right": "[anchor=mid east]"}


def plane_width(plane: Plane) -> float:
    return in_normal_ems(_sketch(plane, _PANEL_WIDTH, inf).bounds.width)


def set_plane(plane: Plane, page: Page) -> list[Slab]:
    width = min(page.small_width, _HOSTED_WIDTH if page.is_hosted else inf)
    sketch = _sketch(plane, width, page.small_height)
    first, _, last, _ = sketch.bounds.corners
    lines = [
        r"\begin{tracerfigure}",
        r"\begin{tikzpicture}[tracer plane]",
        rf"  \useasboundingbox {_point(first)} rectangle {_point(last)};",
        *(f"  {_shape(shape)};" for shape in sketch.shapes),
        r"\end{tikzpicture}",
        r"\end{tracerfigure}",
    ]
    return [figure_slab("\n".join(lines), sketch.bounds.height)]


def _sketch(plane: Plane, width: float, height: float) -> Sketch:
    return sketch_of(plane, lambda text: 1.04 * prose_width((text,)), (width, height))


def _shape(shape: Shape) -> str:
    match shape:
        case Patch(corners, None, opacity):
            return rf"\fill[white, opacity={opacity}] {_path(corners)} -- cycle"
        case Patch(corners, colour, opacity):
            return rf"\fill[tracer{colour}!{opacity * 100:.0f}] {_path(corners)} -- cycle"
        case Stroke(points, width, colour):
            paint = "" if colour is None else f", tracer{colour}"
            return rf"\draw[line width={width}em{paint}] {_path(points)}"
        case Circle(centre, radius, colour):
            command = r"\draw" if colour is None else rf"\fill[tracer{colour}]"
            return f"{command} {_point(centre)} circle[radius={radius:.2f}]"
        case Label(text, _, side, is_upright):
            options = "[rotate=90]" if is_upright else _ANCHORS[side]
            return rf"\node{options} at {_point(shape.anchor)} {{{prose((text,), inf)}}}"
    raise AssertionError(shape)


def _point(point: Point) -> str:
    return f"({point[0]:.2f}, {point[1]:.2f})"


def _path(points: tuple[Point, ...]) -> str:
    return " -- ".join(map(_point, points))
