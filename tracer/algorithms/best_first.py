"""Growing a tree best-first, up to a number of leaves (Friedman, Hastie and Tibshirani 2000)."""

from tracer.algorithms.cart import choose_split
from tracer.engine.growing import GrowingNode, Rules
from tracer.scoring.averages import first_largest
from tracer.steps.trees import Stop


def grow_best_first(root: GrowingNode, most_leaves: int, rules: Rules) -> None:
    """Always split the leaf that gains most in the whole tree. The oldest wins a tie."""
    leaves = 1
    ready = [(root, split)] if (split := choose_split(root, rules)) else []
    while ready:
        node, split = ready.pop(first_largest([node.share * node.gain for node, _ in ready]))
        if leaves - 1 + split.width > most_leaves:
            node.leave(Stop.ENOUGH_LEAVES)
            continue
        leaves += split.width - 1
        for child in node.divide(split):
            if split := choose_split(child, rules):
                ready.append((child, split))
