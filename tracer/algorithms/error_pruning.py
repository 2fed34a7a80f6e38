"""Pruning by estimated errors (Quinlan 1987 and 1993; Tan and others, second edition, chapter 3).

The methods differ only in how they estimate the errors of a leaf with E mistakes among N rows:

reduced_error  its mistakes on the validation rows
pessimistic    E and a penalty, as in Tan's book
c45, normal    N times an upper confidence limit on E / N (`scoring/error_estimates.py`)
"""

from tracer.basics.arithmetic import Number, at_least, at_most
from tracer.engine.growing import GrowingNode


def error_pruning(node: GrowingNode, cuts_ties: bool) -> Number:
    """Prune from the bottom up and from left to right. Gives the errors of what is left."""
    as_leaf = node.errors_as_leaf()
    if node.is_leaf:
        return node.keep_estimate(as_leaf)
    as_subtree = node.errors_as_subtree(
        [error_pruning(child, cuts_ties) for child in node.children]
    )
    is_cut = leaf_wins(as_leaf, as_subtree, cuts_ties)
    node.compare(as_leaf, as_subtree, is_cut)
    return as_leaf if is_cut else as_subtree


def pre_pruning(node: GrowingNode, cuts_ties: bool) -> None:
    """Replay a finished tree as if it were growing: each split must pay at once (Zhou, 4.3.1)."""
    if node.is_leaf:
        return
    as_leaf = node.errors_as_leaf()
    as_split = node.errors_as_subtree([child.errors_as_leaf() for child in node.children])
    node.compare(as_leaf, as_split, leaf_wins(as_leaf, as_split, cuts_ties))
    for child in () if node.is_cut else node.children:
        pre_pruning(child, cuts_ties)


def leaf_wins(as_leaf: Number, as_subtree: Number, cuts_ties: bool) -> bool:
    return at_most(as_leaf, as_subtree) if cuts_ties else not at_least(as_leaf, as_subtree)
