"""Cost-complexity pruning (Breiman and others 1984, chapter 3).

R(t)   the cost of node t as a leaf: its impurity, times its share of the rows
R(Tₜ)  the cost of the leaves below t
|Tₜ|   how many those leaves are

A tree costs R(T) + α × leaves. The weakest link is the split that lowers R least for each leaf
that it adds. Undoing weakest links one by one gives the best tree for every α.
"""

from tracer.basics.arithmetic import Number, at_most
from tracer.engine.growing import GrowingTree
from tracer.steps.links import Link


def prune_weakest_links(tree: GrowingTree, price: Number) -> None:
    """Work out the whole sequence, down to the root. Cut while α is at most the price of a leaf."""
    links = tree.links()

    def alpha(t: Link) -> Number:
        """(R(t) − R(Tₜ)) / (|Tₜ| − 1)"""
        return links.rise(t) / (links.leaves[t] - 1)

    is_cut = price > 0
    while links.standing:
        t = links.least(alpha)
        is_cut = is_cut and at_most(alpha(t), price)
        tree.node_at(t).weigh(alpha(t), is_cut)
        links.collapse(t)
