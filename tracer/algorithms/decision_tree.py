"""A decision tree: grow it, prune it, and give each leaf its mean or its majority."""

from tracer.algorithms.best_first import grow_best_first
from tracer.algorithms.cart import grow
from tracer.algorithms.cross_validation import cross_validation
from tracer.algorithms.error_pruning import error_pruning
from tracer.algorithms.pruning import prune_at, weakest_links
from tracer.engine.folds import Folds
from tracer.engine.growing import GrowingTree
from tracer.steps.links import distinct_alphas
from tracer.steps.trees import Tree


def decision_tree(tree: GrowingTree) -> Tree:
    """`tree` starts as a root that holds all its rows."""
    grow_tree(tree)
    prune_tree(tree)
    return tree.with_leaf_values()


def grow_tree(tree: GrowingTree) -> None:
    if tree.rules.most_leaves is None:
        grow(tree.root, tree.rules)
    else:
        grow_best_first(tree.root, tree.rules.most_leaves, tree.rules)


def prune_tree(tree: GrowingTree) -> None:
    """By estimated errors; or by cost-complexity, at a price α per leaf that folds may choose."""
    rules, price = tree.rules, tree.rules.price_of_leaf
    if rules.prunes_by_errors:
        error_pruning(tree.root, rules.cuts_ties)
    elif price is not None:
        sequence = list(weakest_links(tree))
        if rules.has_folds:
            alphas = distinct_alphas([alpha for _, alpha in sequence])
            chosen = cross_validation(alphas, Folds(tree), grow_tree, is_one_se=price == "one_se")
            price = chosen if price in ("cv", "one_se") else price
        prune_at(tree, sequence, tree.priced_at(price))
