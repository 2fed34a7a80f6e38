"""Cost-complexity pruning (Breiman and others 1984, chapter 3).

R(t)   the cost of node t as a leaf: its impurity, or its error rate, times its share of the rows
R(Tₜ)  the cost of the leaves below t
|Tₜ|   how many those leaves are

A tree costs R(T) + α × leaves. The weakest link is the split that lowers R least for each leaf
that it adds. Undoing weakest links one by one gives the best tree for every α.
"""

from collections.abc import Iterable, Iterator

from tracer.basics.arithmetic import Number, at_most
from tracer.engine.growing import GrowingTree
from tracer.steps.links import Link


def weakest_links(tree: GrowingTree) -> Iterator[tuple[Link, Number]]:
    """Every split that is undone on the way down to the root, with its α. The αs never fall."""
    links = tree.links()

    def alpha(t: Link) -> Number:
        return links.rise(t) / (links.leaves[t] - 1)  # (R(t) − R(Tₜ)) / (|Tₜ| − 1)

    while links.standing:
        t = links.least(alpha)
        yield t, alpha(t)
        links.collapse(t)


def prune_at(tree: GrowingTree, sequence: Iterable[tuple[Link, Number]], price: Number) -> None:
    """Cut the links whose α is at most the price of a leaf."""
    is_cut = True
    for t, alpha in sequence:
        is_cut = is_cut and at_most(alpha, price)
        tree.node_at(t).weigh(alpha, is_cut)
