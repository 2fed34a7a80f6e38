"""Trees in SVG."""

from itertools import pairwise
from math import inf

from tracer.basics.sentences import pgettext
from tracer.document.blocks import TreeDiagram
from tracer.writers.html import svg
from tracer.writers.html.escaping import escape
from tracer.writers.html.svg import units
from tracer.writers.trees.lettering import Caption, Lettering
from tracer.writers.trees.placement import Box, Drawing, place_tree
from tracer.writers.trees.subtrees import role_of

# In ems. Any wider, and the type would be too small once the tree fits a printed page.
_WIDEST = 76
_MARGIN = 0.2
_LETTERING = Lettering(svg.type_width)


def tree_figure(tree: TreeDiagram) -> str:
    drawings = place_tree(tree.root, _LETTERING.measure, _WIDEST, inf)
    return f"<div class=tree>{''.join(map(_figure, drawings))}</div>"


def _figure(drawing: Drawing) -> str:
    nodes = f'<path d="{"".join(map(_edge, drawing.boxes))}"/>' + "".join(map(_box, drawing.boxes))
    content = f'<g transform="translate({units(_MARGIN)} {units(_MARGIN)})">{nodes}</g>'
    size = (drawing.width + 2 * _MARGIN, drawing.height + 2 * _MARGIN)
    caption = drawing.caption and f"<figcaption>{escape(drawing.caption)}</figcaption>"
    label = drawing.caption or str(pgettext("a drawing, read aloud", "Tree"))
    return f"<figure>{caption}{svg.picture(content, *size, label)}</figure>"


def _edge(box: Box) -> str:
    path = ""
    for stroke in _LETTERING.edge(box):
        path += f"M{units(stroke[0][0])} {units(stroke[0][1])}"
        for (x0, _), (x, y) in pairwise(stroke):
            path += f"V{units(y)}" if x == x0 else f"H{units(x)}"
    return path


def _box(box: Box) -> str:
    corner = f"x={units(box.x - box.width / 2)} y={units(box.top)}"
    corner += "" if box.node.children else f" rx=8 class={role_of(box.node)}"
    frame = f"<rect {corner} width={units(box.width)} height={units(box.height)} />"
    frame += svg.text(box.node.number, *box.number_at, "n") if box.node.number else ""
    return _captions(box, _LETTERING.on_edge(box)) + frame + _captions(box, _LETTERING.inside(box))


def _captions(box: Box, captions: list[Caption]) -> str:
    return "".join(
        svg.text(line.text, box.x, line.y, "" if line.role == "label" else line.role)
        for line in captions
    )
