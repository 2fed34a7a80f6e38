"""Written trees as given values: a split for each test, and a value for each leaf that has one."""

from collections.abc import Iterator
from typing import Any

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.data.table import quoted
from tracer.data.trees.outlines import OPEN_LEAF, Outline, read_outlines
from tracer.data.words import OPPOSITES, index_of, number_in
from tracer.scoring.splits import Membership, Multiway, Split, Threshold


def written_nodes(text: str, data: Dataset) -> dict[Address, Outline]:
    """A single tree has no round in its addresses."""
    trees = read_outlines(text, {feature.name: feature.categories for feature in data.features})
    return {
        (Address(number) if trees[1:] else RUN).at(path): node
        for number, tree in enumerate(trees, start=1)
        for path, node in tree.walk()
    }


def written_values(nodes: dict[Address, Outline], data: Dataset) -> Iterator[tuple[Address, Any]]:
    for place, node in nodes.items():
        if node.children:
            yield place.of(Kind.SPLIT), _split(node, data)
        elif (text := node.line.text) != OPEN_LEAF:
            value = data.classes[_code(node, text, data.classes)] if data.classes else text
            yield place.of(Kind.VALUE), value


def _split(node: Outline, data: Dataset) -> Split:
    index = [feature.name for feature in data.features].index(node.feature)
    categories = data.features[index].categories
    if node.sign in OPPOSITES and categories is None:
        return Threshold(index, number_in(node.operands[0]) or 0.0, node.sign)
    codes = tuple(_code(node, word, categories or ()) for word in node.operands)
    return (
        Multiway(index, codes) if node.sign == "each" else Membership(index, tuple(sorted(codes)))
    )


def _code(node: Outline, word: str, known: tuple[str, ...]) -> int:
    code = index_of(word, known)
    if code is None:
        raise node.line.fault(f"the data has nothing called {quoted(word)}.")
    return code
