"""Trees in TikZ, with the branches and the leaves' outlines of assets/trees.tex."""

from collections.abc import Iterator
from math import floor, inf

from tracer.document.blocks import Text, TreeDiagram
from tracer.writers.latex.page import (
    HOSTED,
    Page,
    Slab,
    chosen_by_width,
    figure_slab,
    in_normal_ems,
)
from tracer.writers.latex.prose import least_width, line_count, prose, prose_width
from tracer.writers.trees.placement import LABEL_WIDTH, Drawing, place_tree
from tracer.writers.trees.subtrees import role_of

# A tree shrinks this far before it is cut into subtrees.
_LEAST_SCALE = 0.72
# And this far to stand beside something else.
_PANEL_SCALE = 0.85
_CAPTION_HEIGHT = 2
# The lines, in ems, that a hosted tree has a layout for.
_HOSTED_WIDTHS = (44, 28, 19, 14)


def set_tree(tree: TreeDiagram, page: Page) -> list[Slab]:
    if page.is_hosted:
        return [_hosted(tree, page)]
    drawings, scale = _placed(tree, page)
    return [
        figure_slab("\n".join(_picture(drawing, scale)), _height(drawing, scale))
        for drawing in drawings
    ]


def tree_width(tree: TreeDiagram) -> float:
    (drawing,) = place_tree(tree.root, _measure, inf, inf)
    return in_normal_ems(drawing.width * _PANEL_SCALE + 0.5)


def _hosted(tree: TreeDiagram, page: Page) -> Slab:
    """TeX shrinks each drawing to the line, or takes a layout in more parts if it is too small."""
    layouts, heights = [], []
    for width in _HOSTED_WIDTHS:
        drawings, scale = _placed(tree, Page(width, HOSTED.height))
        least = in_normal_ems(max(drawing.width for drawing in drawings)) * _LEAST_SCALE
        layouts.append((least, "\n".join(n for one in drawings for n in _picture(one, 1))))
        if least <= page.width or width == _HOSTED_WIDTHS[-1]:
            heights.append(sum(_height(drawing, scale) for drawing in drawings))
    return figure_slab(chosen_by_width(layouts), heights[0])


def _placed(tree: TreeDiagram, page: Page) -> tuple[list[Drawing], float]:
    width, height = page.small_width - 0.5, page.small_height - _CAPTION_HEIGHT
    drawings = place_tree(tree.root, _measure, width / _LEAST_SCALE, height / _LEAST_SCALE)
    return drawings, min(min(1, width / one.width, height / one.height) for one in drawings)


def _height(drawing: Drawing, scale: float) -> float:
    return drawing.height * scale + (_CAPTION_HEIGHT if drawing.caption else 0)


def _measure(text: Text) -> tuple[float, int]:
    width = min(prose_width(text), max(LABEL_WIDTH, least_width(text, LABEL_WIDTH)))
    return width, line_count(text, width)


def _picture(drawing: Drawing, scale: float) -> Iterator[str]:
    shrunk = f", scale={floor(scale * 100) / 100}" if scale < 1 else ""
    yield r"\begin{tracerfigure}"
    yield rf"\begin{{tikzpicture}}[tracer tree{shrunk}]"
    names = {id(box): f"n{number}" for number, box in enumerate(drawing.boxes, start=1)}
    for box in drawing.boxes:
        node, name = box.node, names[id(box)]
        style = role_of(node) + _wrapping(node.label, node.detail)
        detail = rf"\\ {{\footnotesize {_label(node.detail)}}}" if node.detail else ""
        place = f"({box.x:.1f}, {box.top:.1f})"
        yield rf"  \node[{style}] ({name}) at {place} {{\strut {_label(node.label)}{detail}}};"
        if box.parent:
            way = f"({box.x:.1f}, {box.rail:.1f}, {box.top:.1f})"
            label = _branch_label((node.branch,)) if node.branch else ""
            yield rf"  \tracerbranch{{{names[id(box.parent)]}}}{way}{{{label}}}"
        if node.number:
            x, y = box.number_at
            yield rf"  \tracernumber({x:.1f}, {y:.1f}){{{node.number}}}"
    if drawing.caption:
        caption = prose((drawing.caption,))
        yield rf"  \node[caption] at (current bounding box.north) {{{caption}}};"
    yield r"\end{tikzpicture}"
    yield r"\end{tracerfigure}"


def _wrapping(*texts: Text) -> str:
    if all(prose_width(text) <= LABEL_WIDTH for text in texts):
        return ""
    return f", text width={max(_measure(text)[0] for text in texts):.1f}\\tracerem"


def _label(text: Text) -> str:
    return prose(text, inf if prose_width(text) <= LABEL_WIDTH else LABEL_WIDTH)


def _branch_label(text: Text) -> str:
    if prose_width(text) <= LABEL_WIDTH:
        return _label(text)
    return rf"\parbox{{{_measure(text)[0]:.1f}\tracerem}}{{\centering {_label(text)}\strut}}"
