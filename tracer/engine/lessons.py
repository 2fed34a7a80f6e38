"""Finding a lesson by its name, and choosing those that grow and prune a tree.

The lessons import the engine, so it finds them only as it runs, and loads only those it follows.
"""

from functools import cache
from importlib import import_module

from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import Lesson
from tracer.steps import links


@cache
def lesson(file: str, function: str = "") -> Lesson:
    """A function of a file in `algorithms/`. The main one has the file's name."""
    found: Lesson = getattr(import_module(f"tracer.algorithms.{file}"), function or file)
    return found


def grow_tree(tree: GrowingTree) -> None:
    rules = tree.rules
    if rules.most_leaves is None:
        lesson("cart", "grow")(tree.root, rules)
    else:
        lesson("best_first", "grow_best_first")(tree.root, rules.most_leaves, rules)


def prune_tree(tree: GrowingTree) -> None:
    """By the method that the settings name, if any."""
    rules = tree.rules
    if rules.raises_branches:
        from tracer.engine.c45 import Pruner

        lesson("c45", "prune")(tree.root, Pruner(tree))
    elif rules.prunes_by_errors:
        lesson("error_pruning")(tree.root, rules.cuts_ties)
    elif rules.price_of_leaf is not None:
        _prune_by_cost_complexity(tree)


def _prune_by_cost_complexity(tree: GrowingTree) -> None:
    """At a price α per leaf, which folds may choose."""
    rules, price = tree.rules, tree.rules.price_of_leaf
    sequence = list(lesson("pruning", "weakest_links")(tree))
    if rules.has_folds:
        from tracer.engine.folds import Folds

        alphas = links.distinct_alphas([alpha for _, alpha in sequence])
        chosen = lesson("cross_validation")(alphas, Folds(tree), is_one_se=price == "one_se")
        price = chosen if price in ("cv", "one_se") else price
    price = tree.priced_at(price)
    if price > 0 or rules.prunes_at_zero:
        lesson("pruning", "prune_at")(tree, sequence, price)
    else:
        for link, alpha in sequence:
            tree.node_at(link).weigh(alpha, is_cut=False)
