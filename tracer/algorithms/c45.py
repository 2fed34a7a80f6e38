"""C4.5 (Quinlan 1993, chapters 2 to 4), in its last release.

Every count is a sum of weights, because a row that lacks the value tested goes down every branch in
part (`scoring/fractional.py`). Each feature offers a node one candidate at most (`scoring/c45.py`).

Quinlan's M, the least weight of a branch, is `least_in_leaf`. A leaf's errors are his estimate
U(N, E), for a weight of N with E mistakes (`scoring/error_estimates.py`).
"""

from tracer.basics.arithmetic import Number
from tracer.engine.c45 import Pruner, Search, leaves_below, mistakes_of, undo
from tracer.engine.growing import GrowingNode, GrowingTree, Rules
from tracer.engine.lessons import prune_tree
from tracer.scoring.c45 import (
    average_gain,
    best_ratio,
    is_less,
    is_no_worse,
    reaches,
    saves_mistakes,
)
from tracer.scoring.splits import Split
from tracer.steps.trees import Stop, Tree


def c45(tree: GrowingTree) -> Tree:
    grow(tree.root, tree.rules)
    collapse(tree.root)
    prune_tree(tree)  # as a rule by `prune`, below
    return tree.with_leaf_values()


def grow(node: GrowingNode, rules: Rules) -> None:
    split = choose_split(node, rules)
    if split is not None:
        for child in node.divide(split):
            grow(child, rules)


def choose_split(node: GrowingNode, rules: Rules) -> Split | None:
    """The best gain ratio, among the candidates whose gain is at least the average."""
    if node.is_empty:
        return node.stop(Stop.EMPTY)
    if not is_less(0, mistakes_of(node)):
        return node.stop(Stop.PURE)
    if node.depth == rules.max_depth:
        return node.stop(Stop.DEEP_ENOUGH)
    if is_less(node.summary.weight, 2 * rules.least_in_leaf):
        return node.stop(Stop.CHILDREN_TOO_SMALL)

    search = Search(node)
    average = average_gain(search.candidates)
    if average is None:
        return node.stop(Stop.NO_CANDIDATES)
    best = best_ratio([each for each in search.candidates if reaches(each, average)])
    split = search.won_by(best)
    return node.accept(split) if is_less(0, best.ratio) else node.stop(Stop.NO_GAIN)


def collapse(node: GrowingNode) -> None:
    """From the root down, undo each subtree that makes no fewer mistakes than a leaf would."""
    below = [mistakes_of(leaf) for leaf in leaves_below(node)]
    if node.children and not saves_mistakes(sum(below), mistakes_of(node)):
        undo(node, below)
    for child in node.children:
        collapse(child)


def prune(node: GrowingNode, record: Pruner) -> Number:
    """From the leaves up, keep a leaf, the heaviest branch or the subtree. Gives its errors."""
    as_leaf = record.errors_as_leaf(node)
    if node.is_leaf:
        return record.keep_leaf(node, as_leaf)
    as_subtree = record.errors_as_subtree(node, [prune(child, record) for child in node.children])
    raised = record.heaviest_branch_with_all_rows(node)
    as_branch = record.errors_as_branch(node, raised)

    with record.comparing(node, as_leaf, as_subtree, raised, as_branch) as outcome:
        if is_no_worse(as_leaf, min(as_subtree, as_branch)):
            outcome.make_leaf()
            return as_leaf
        if is_no_worse(as_branch, as_subtree):
            return prune(raised, outcome.raise_branch())
        return as_subtree
