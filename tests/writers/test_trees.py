from itertools import combinations, count

from hypothesis import given, settings
from hypothesis import strategies as st

from tracer.document.blocks import TreeNode
from tracer.writers.trees.lettering import Lettering
from tracer.writers.trees.placement import place_tree
from tracer.writers.trees.subtrees import Pointer, preorder

LABELS = st.integers(1, 30).map(lambda length: "x" * length)
SHAPES = st.recursive(
    st.tuples(LABELS, LABELS, st.just([])),
    lambda shapes: st.tuples(LABELS, LABELS, st.lists(shapes, min_size=2, max_size=6)),
    max_leaves=40,
)


def tree(shape, numbers):
    label, branch, children = shape
    below = tuple(tree(child, numbers) for child in children)
    return TreeNode(f"n{next(numbers)}", (label,), (), branch, below)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(SHAPES)
def test_every_node_is_drawn_inside_the_page_and_clear_of_the_others(shape):
    root = tree(shape, count())
    drawings = place_tree(root, Lettering(lambda text: len(text) / 2).measure, 45, 30)
    drawn = {
        box.node.address
        for one in drawings
        for box in one.boxes
        if not isinstance(box.node, Pointer)
    }
    assert drawn == {node.address for node in preorder(root)}
    for drawing in drawings:
        assert drawing.width <= 45
        assert drawing.height <= 30
        for a, b in combinations(drawing.boxes, 2):
            are_side_by_side = abs(a.x - b.x) >= (a.width + b.width) / 2
            assert are_side_by_side or a.top >= b.top + b.height or b.top >= a.top + a.height
