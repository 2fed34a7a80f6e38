"""A place for every box of a tree, in ems from the top left, so that nothing overlaps.

Each level has its own band. An edge runs down from the parent to a rail, along the rail, and down
through its label to the child, so a label needs no room but that above its own child.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeAlias

from msgspec import Struct

from tracer.document.blocks import Text, TreeNode
from tracer.writers.trees.subtrees import cut_tree

# Labels wrap at this width. Details and the labels of branches are in smaller type.
LABEL_WIDTH = 13
SMALL_TYPE, NUMBER_TYPE = 0.92, 0.75
LINE_HEIGHT = 1.25
PADDING = 0.4
_SIBLING_GAP = 0.6
_RAIL_GAP = 0.6
_STUB = 0.4
# Between a node's number and its box.
_NUMBER_GAP = 0.2

# The width of some text once it is wrapped, and its number of lines.
Measure: TypeAlias = Callable[[Text], tuple[float, int]]
# How far a subtree reaches to the left and right of its root, level by level.
_Outline: TypeAlias = list[tuple[float, float]]


class Box(Struct, frozen=True):
    """`x` is the centre. `rail` is the height at which the edge from `parent` runs across.

    `number_at` is the start of the baseline of the node's number.
    """

    node: TreeNode
    x: float
    top: float
    width: float
    height: float
    rail: float
    parent: "Box | None"
    number_at: tuple[float, float]


class Drawing(Struct, frozen=True):
    """The boxes are in preorder."""

    caption: str
    boxes: tuple[Box, ...]
    width: float
    height: float


class _Shape(Struct, frozen=True):
    """A subtree before it has a place. Each child comes with its offset from this node."""

    node: TreeNode
    width: float
    height: float
    branch_height: float
    children: tuple[tuple[float, "_Shape"], ...]
    outline: _Outline
    number_at: tuple[float, float]


def place_tree(root: TreeNode, measure: Measure, width: float, height: float) -> list[Drawing]:
    """One drawing if the tree fits, or else one for its top and one for each subtree."""
    measure = cache(measure)
    drawn = cache(lambda caption, node: _drawing(caption, node, measure))

    def fits(node: TreeNode) -> bool:
        drawing = drawn("", node)
        return drawing.width <= width and drawing.height <= height

    return [drawn(piece.caption, piece.root) for piece in cut_tree(root, fits)]


def _drawing(caption: str, root: TreeNode, measure: Measure) -> Drawing:
    shape = _shape(root, measure)
    bands: list[tuple[float, float]] = []
    bottom = 0.0
    for level in _levels(shape):
        rail = bottom + _RAIL_GAP
        top = rail + max(member.branch_height for member in level) + 2 * _STUB if bands else 0
        bottom = top + max(member.height for member in level)
        bands.append((rail, top))

    left = min(reach for reach, _ in shape.outline)
    boxes: list[Box] = []

    def place(part: _Shape, x: float, depth: int, parent: Box | None) -> None:
        rail, top = bands[depth]
        number_at = x + part.number_at[0], top + part.number_at[1]
        box = Box(part.node, x, top, part.width, part.height, rail, parent, number_at)
        boxes.append(box)
        for offset, child in part.children:
            place(child, x + offset, depth + 1, box)

    place(shape, -left, 0, None)
    return Drawing(caption, tuple(boxes), max(reach for _, reach in shape.outline) - left, bottom)


def _levels(shape: _Shape) -> Iterator[list[_Shape]]:
    level = [shape]
    while level:
        yield level
        level = [child for member in level for _, child in member.children]


def _shape(node: TreeNode, measure: Measure) -> _Shape:
    label_width, label_lines = measure(node.label)
    detail_width, detail_lines = measure(node.detail) if node.detail else (0, 0)
    branch_width, branch_lines = measure((node.branch,)) if node.branch else (0, 0)
    width = max(label_width, detail_width * SMALL_TYPE) + 2 * PADDING
    height = (label_lines + detail_lines) * LINE_HEIGHT + 2 * PADDING
    reach = max(width, branch_width * SMALL_TYPE + PADDING) / 2

    children = [_shape(child, measure) for child in node.children]
    offsets, below = _packed([child.outline for child in children])
    placed = tuple(zip(offsets, children, strict=True))
    number_at = _number_place(node.number, width, branch_width * SMALL_TYPE)
    outline = [(min(-reach, number_at[0]), reach), *below]
    return _Shape(node, width, height, branch_lines * LINE_HEIGHT, placed, outline, number_at)


def _number_place(number: str, box: float, branch: float) -> tuple[float, float]:
    """From the middle of the box's top: above its corner, or beside it under a wider branch."""
    width = (0.55 * len(number) - 0.25 * number.count(".")) * NUMBER_TYPE
    if not number:
        return 0, 0
    if branch <= box:
        return min(-box / 2, -branch / 2 - _NUMBER_GAP - width), -_NUMBER_GAP
    return -box / 2 - _NUMBER_GAP - width, NUMBER_TYPE * 0.7


def _packed(outlines: list[_Outline]) -> tuple[list[float], _Outline]:
    """Subtrees pushed as close as their outlines allow, and centred under their parent."""
    offsets: list[float] = []
    merged: _Outline = []
    for outline in outlines:
        shared = zip(merged, outline, strict=False)
        offset = max((right - left + _SIBLING_GAP for (_, right), (left, _) in shared), default=0)
        offsets.append(offset)
        for depth, (left, right) in enumerate(outline):
            if depth < len(merged):
                merged[depth] = (merged[depth][0], right + offset)
            else:
                merged.append((left + offset, right + offset))
    # An odd number of children hangs from the middle one, so that its edge is straight.
    middle = (offsets[len(offsets) // 2] + offsets[~(len(offsets) // 2)]) / 2 if offsets else 0
    centred = [(left - middle, right - middle) for left, right in merged]
    return [offset - middle for offset in offsets], centred
