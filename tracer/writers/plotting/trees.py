"""A tree on a figure that is as large as its labels need."""

from math import inf

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from tracer.document.blocks import TreeDiagram
from tracer.writers.plotting.canvas import (
    INCHES_PER_EM,
    INK,
    NotebookFigure,
    literal,
    width_in_ems,
)
from tracer.writers.trees.lettering import Lettering
from tracer.writers.trees.placement import NUMBER_TYPE, SMALL_TYPE, Box, place_tree
from tracer.writers.trees.subtrees import role_of

# In ems. A full tree of depth 5 stays whole, and a wider one is cut into subtrees.
_WIDEST = 320
_MARGIN = 1.5
_LEAF_FILL = "#e3eff7"
_LETTERING = Lettering(width_in_ems)


def draw_tree(tree: TreeDiagram) -> Figure:
    drawings = place_tree(tree.root, _LETTERING.measure, _WIDEST, inf)
    width = max(drawing.width for drawing in drawings) + 2 * _MARGIN
    height = sum(drawing.height + 2 * _MARGIN for drawing in drawings)
    figure = NotebookFigure(figsize=(width * INCHES_PER_EM, height * INCHES_PER_EM))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    top = _MARGIN
    for drawing in drawings:
        left = (width - drawing.width) / 2
        if drawing.caption:
            x = left + drawing.boxes[0].x
            axes.text(x, top - 0.6, drawing.caption, ha="center", **literal())
        strokes = [stroke for box in drawing.boxes for stroke in _LETTERING.edge(box)]
        moved = [[(left + x, top + y) for x, y in stroke] for stroke in strokes]
        axes.add_collection(LineCollection(moved, colors=INK, linewidths=0.7), autolim=False)
        for box in drawing.boxes:
            _draw_box(axes, box, left, top)
        top += drawing.height + 2 * _MARGIN
    return figure


def _draw_box(axes: Axes, box: Box, left: float, top: float) -> None:
    role = role_of(box.node)
    is_leaf = role == "leaf"
    frame = FancyBboxPatch(
        (left + box.x - box.width / 2, top + box.top),
        box.width,
        box.height,
        boxstyle="round, pad=0, rounding_size=0.4" if is_leaf else "square, pad=0",
        facecolor=_LEAF_FILL if is_leaf else "white",
        edgecolor=INK,
        linewidth=0.7,
        linestyle="--" if role == "pointer" else "-",
    )
    axes.add_artist(frame)
    if box.node.number:
        x, y = box.number_at
        axes.text(left + x, top + y, box.node.number, alpha=0.7, **literal(NUMBER_TYPE))
    for caption in _LETTERING.inside(box) + _LETTERING.on_edge(box):
        style = literal(1 if caption.role == "label" else SMALL_TYPE)
        axes.text(left + box.x, top + caption.y, caption.text, ha="center", **style)
