"""A decision tree: grow it, prune it, and give each leaf its mean or its majority."""

from tracer.algorithms.best_first import grow_best_first
from tracer.algorithms.cart import grow
from tracer.algorithms.pruning import prune_weakest_links
from tracer.engine.growing import GrowingTree
from tracer.steps.trees import Tree


def decision_tree(tree: GrowingTree) -> Tree:
    """`tree` starts as a root that holds all its rows."""
    grow_tree(tree)
    if tree.rules.price_of_leaf is not None:
        prune_weakest_links(tree, tree.rules.price_of_leaf)
    return tree.with_leaf_values()


def grow_tree(tree: GrowingTree) -> None:
    if tree.rules.most_leaves is None:
        grow(tree.root, tree.rules)
    else:
        grow_best_first(tree.root, tree.rules.most_leaves, tree.rules)
