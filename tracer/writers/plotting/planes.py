"""Planes in matplotlib."""

from typing import cast

from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation

from tracer.document.planes import Plane
from tracer.writers.charts.planes import sketch_of
from tracer.writers.charts.sketch import TYPE, Circle, Label, Patch, Sketch, Stroke
from tracer.writers.charts.style import COLOURS
from tracer.writers.plotting.canvas import INCHES_PER_EM, INK, POINTS, literal, width_in_ems

_SIDES = {"left": "left", "centre": "center", "right": "right"}


def plane_sketch(plane: Plane) -> Sketch:
    return sketch_of(plane, width_in_ems, least_width=21)


def draw_sketch(axes: Axes, sketch: Sketch) -> None:
    """At its true size, so that type and shapes agree, in the middle of the axes."""
    x, y = sketch.bounds.centre
    in_inches = Affine2D().translate(-x, -y).scale(INCHES_PER_EM, -INCHES_PER_EM)
    middle = ScaledTranslation(0.5, 0.5, cast(Affine2D, axes.transAxes))
    placed = in_inches + axes.figure.dpi_scale_trans + middle
    axes.set_axis_off()
    for order, shape in enumerate(sketch.shapes):
        artist: Artist
        match shape:
            case Patch(corners, colour, opacity):
                fill = "white" if colour is None else COLOURS[colour]
                artist = patches.Polygon(corners, facecolor=fill, alpha=opacity, linewidth=0)
            case Stroke(points, width, colour):
                ink = INK if colour is None else COLOURS[colour]
                artist = patches.Polygon(points, closed=False, fill=False, edgecolor=ink)
                artist.set_linewidth(width * POINTS)
            case Circle(centre, radius, None):
                artist = patches.Circle(centre, radius, fill=False, edgecolor=INK, linewidth=0.6)
            case Circle(centre, radius, int(colour)):
                artist = patches.Circle(centre, radius, facecolor=COLOURS[colour], linewidth=0)
            case Label(text, _, side, is_upright):
                artist = Text(*shape.anchor, text, ha=_SIDES[side], **literal(TYPE))
                artist.set(va="center_baseline", rotation=90 * is_upright, rotation_mode="anchor")
        artist.set(transform=placed, zorder=order, clip_on=False, in_layout=False)
        axes.add_artist(artist)
