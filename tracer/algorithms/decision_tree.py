"""A decision tree: grow it, prune it, and give each leaf its mean or its majority.

To grow   `cart.py`, or up to a number of leaves `best_first.py`
To prune  `pruning.py` with `cross_validation.py`, or `error_pruning.py`
"""

from tracer.engine.growing import GrowingTree
from tracer.engine.lessons import grow_tree, prune_tree
from tracer.steps.trees import Tree


def decision_tree(tree: GrowingTree) -> Tree:
    """`tree` starts as a root that holds all its rows."""
    grow_tree(tree)
    prune_tree(tree)
    return tree.with_leaf_values()
