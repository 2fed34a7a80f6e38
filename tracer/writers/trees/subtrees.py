"""A tree too big for the page, cut into subtrees that fit."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal, TypeAlias

from msgspec import Struct, structs

from tracer.basics.sentences import _
from tracer.document.blocks import TreeNode

Fits: TypeAlias = Callable[[TreeNode], bool]


class Pointer(TreeNode, frozen=True):
    """Stands in for a subtree that is drawn further on."""


class Piece(Struct, frozen=True):
    caption: str
    root: TreeNode


def role_of(node: TreeNode) -> Literal["pointer", "test", "leaf"]:
    if isinstance(node, Pointer):
        return "pointer"
    return "test" if node.children else "leaf"


def cut_tree(root: TreeNode, fits: Fits) -> list[Piece]:
    """The top of the tree, then each subtree that it points to. A tree that fits is left whole."""
    pieces = []
    numbers = count(1)
    waiting = deque([("", root)])

    def numbered(node: TreeNode, originals: dict[str, TreeNode]) -> TreeNode:
        if isinstance(node, Pointer):
            name = _subtree_name(str(next(numbers)))
            waiting.append((name, structs.replace(originals[node.address], branch="", number="")))
            return structs.replace(node, label=(name,))
        children = tuple(numbered(child, originals) for child in node.children)
        return structs.replace(node, children=children)

    while waiting:
        name, subtree = waiting.popleft()
        if fits(subtree):
            pieces.append(Piece(name, subtree))
            continue
        originals = {node.address: node for node in preorder(subtree)}
        for position, part in enumerate(_fans(subtree, fits)):
            caption = _continued(name) if position else name
            pieces.append(Piece(caption, numbered(_top(part, fits), originals)))
    return pieces


def preorder(root: TreeNode) -> Iterator[TreeNode]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


def _subtree_name(number: str) -> str:
    return str(_("Subtree {number}", number=number))


def _continued(name: str) -> str:
    return str(_("{subtree}, continued", subtree=name) if name else _("The tree, continued"))


def _fans(node: TreeNode, fits: Fits) -> Iterator[TreeNode]:
    """The node, repeated with a few children each time if it has too many for one row."""
    taken: tuple[TreeNode, ...] = ()
    for child in node.children:
        if taken and not fits(_pruned(structs.replace(node, children=(*taken, child)), set())):
            yield structs.replace(node, children=taken)
            taken = ()
        taken += (child,)
    yield structs.replace(node, children=taken)


def _top(root: TreeNode, fits: Fits) -> TreeNode:
    """As much as fits from the root down. A subtree that would fit by itself is never cut."""
    opened: set[str] = set()
    waiting = deque(root.children)
    while waiting:
        node = waiting.popleft()
        if not node.children:
            continue
        stays_whole = fits(node)
        opening = {part.address for part in preorder(node)} if stays_whole else {node.address}
        if fits(_pruned(root, opened | opening)):
            opened |= opening
            waiting += () if stays_whole else node.children
    return _pruned(root, opened)


def _pruned(node: TreeNode, opened: set[str]) -> TreeNode:
    def kept(child: TreeNode) -> TreeNode:
        if child.address in opened or not child.children:
            return _pruned(child, opened)
        # Until a pointer has its number, its label holds room for a long one.
        label = (_subtree_name("000"),)
        return Pointer(child.address, label, branch=child.branch, number=child.number)

    return structs.replace(node, children=tuple(map(kept, node.children)))
