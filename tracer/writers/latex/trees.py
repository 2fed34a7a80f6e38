"""Trees in plain TikZ."""

from collections.abc import Iterator
from math import floor, inf

from tracer.document.blocks import Text, TreeDiagram
from tracer.writers.latex.page import Page, Slab, figure_slab
from tracer.writers.latex.prose import least_width, line_count, prose, prose_width
from tracer.writers.trees.placement import LABEL_WIDTH, Drawing, place_tree
from tracer.writers.trees.subtrees import role_of

# A tree shrinks this far before it is cut into subtrees.
_LEAST_SCALE = 0.72
_CAPTION_HEIGHT = 2


def set_tree(tree: TreeDiagram, page: Page) -> list[Slab]:
    width, height = page.small_width - 0.5, page.small_height - _CAPTION_HEIGHT
    drawings = place_tree(tree.root, _measure, width / _LEAST_SCALE, height / _LEAST_SCALE)
    scale = min(min(1, width / drawing.width, height / drawing.height) for drawing in drawings)
    return [
        figure_slab(
            "\n".join(_picture(drawing, scale)),
            drawing.height * scale + (_CAPTION_HEIGHT if drawing.caption else 0),
        )
        for drawing in drawings
    ]


def _measure(text: Text) -> tuple[float, int]:
    width = min(prose_width(text), max(LABEL_WIDTH, least_width(text, LABEL_WIDTH)))
    return width, line_count(text, width)


def _picture(drawing: Drawing, scale: float) -> Iterator[str]:
    shrunk = f", scale={floor(scale * 100) / 100}" if scale < 1 else ""
    yield r"\begin{tracerfigure}"
    if drawing.caption:
        yield rf"\textit{{{prose((drawing.caption,))}}}\\*[0.5em]"
    yield rf"\begin{{tikzpicture}}[tracer tree{shrunk}]"
    names = {id(box): f"n{number}" for number, box in enumerate(drawing.boxes, start=1)}
    for box in drawing.boxes:
        node, name = box.node, names[id(box)]
        style = role_of(node) + _wrapping(node.label, node.detail)
        detail = rf"\\ {{\footnotesize {_label(node.detail)}}}" if node.detail else ""
        place = f"({box.x:.1f}, {box.top:.1f})"
        yield rf"  \node[{style}] ({name}) at {place} {{\strut {_label(node.label)}{detail}}};"
        if box.parent:
            branch = (node.branch,)
            label = f"node[branch{_wrapping(branch)}] {{{_label(branch)}}} " if node.branch else ""
            corner = f"({box.x:.1f}, {box.rail:.1f})"
            yield rf"  \draw ({names[id(box.parent)]}.south) |- {corner} -- {label}({name});"
    yield r"\end{tikzpicture}"
    yield r"\end{tracerfigure}"


def _wrapping(*texts: Text) -> str:
    if all(prose_width(text) <= LABEL_WIDTH for text in texts):
        return ""
    return f", text width={max(_measure(text)[0] for text in texts):.1f}em"


def _label(text: Text) -> str:
    return prose(text, inf if prose_width(text) <= LABEL_WIDTH else LABEL_WIDTH)
