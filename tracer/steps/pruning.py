"""The figures of a tree's pruning, derived from its cuts, comparisons and trials."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Number, Positions, at_most
from tracer.basics.kinds import Kind
from tracer.scoring.criteria import SquaredError
from tracer.settings.declared import BY_VALIDATION
from tracer.steps.estimates import ValidationRows, estimated_errors, mistakes
from tracer.steps.links import Links
from tracer.steps.problem import Problem
from tracer.steps.runs import Figure
from tracer.steps.trees import Node, Tree, walk


class Totals(NamedTuple):
    """A whole tree's errors: on its training rows, as estimated, and on the validation rows."""

    leaves: int
    mistakes: Any
    estimated: Any
    validation: Any


class Subtree(NamedTuple):
    """One tree of the cost-complexity sequence."""

    splits: int
    leaves: int
    cost: Number


def pruning_figures(problem: Problem, tree: Tree) -> Iterator[Figure]:
    if problem.settings.ccp_alpha is not None:
        yield from ((cut.place.of(Kind.PRUNING_ALPHA), cut.worth) for cut in tree.cuts)
    for number, trial in enumerate(tree.trials, start=1):
        yield Address(subtree=number, kind=Kind.CV_ERROR), trial.error
        yield Address(subtree=number, kind=Kind.STANDARD_ERROR), trial.standard_error
    if tree.price is not None:
        yield tree.place.of(Kind.CCP_ALPHA), tree.price
    if problem.settings.prune not in (None, "pre"):
        yield from rates(problem, tree, totals_of(problem, tree, tree.grown))
    for each in tree.comparisons:
        yield each.place.of(Kind.LEAF_ERRORS), each.as_leaf
        if each.as_subtree is not None:
            yield each.place.of(Kind.SUBTREE_ERRORS), each.as_subtree
        if each.raising:
            yield each.place.of(Kind.BRANCH_ERRORS), each.raising.errors
    for place, node in walk(tree.root, tree.place.root) if problem.raises_branches else ():
        if node.children and node.features is None:
            yield place.of(Kind.RAISED_SPLIT), node.best
    if tree.comparisons:
        yield tree.place.root.of(Kind.LEAVES_LEFT), len(tree.leaves())


def rates(problem: Problem, tree: Tree, totals: Totals) -> Iterator[Figure]:
    root, weight = tree.place.root, tree.grown.summary.weight
    if totals.mistakes is not None:
        yield root.of(Kind.OPTIMISTIC_ERROR), totals.mistakes / weight
    if totals.estimated is not None:
        yield root.of(Kind.ESTIMATED_ERROR), totals.estimated / weight
    if totals.validation is not None:
        yield root.of(Kind.VALIDATION_ERROR), totals.validation / ValidationRows(problem).weight


def totals_of(problem: Problem, tree: Tree, root: Node) -> Totals:
    """`root` is the tree's, before pruning or after. A total that doesn't apply is None."""
    leaves = {at: node for at, node in walk(root, tree.place.root) if not node.children}
    wrong = estimated = held_out = None
    if problem.data.classes:
        wrong = sum(mistakes(node.summary, node.value) for node in leaves.values())
    if root is not tree.grown and any(c.raising and c.raising.is_made for c in tree.comparisons):
        # The leaves of a raised branch are none of those that were grown.
        estimated = sum(estimated_errors(problem, at.summary, at.value) for at in leaves.values())
    elif problem.settings.prune not in BY_VALIDATION:
        estimated = sum(each.as_leaf for each in tree.comparisons if each.place in leaves)
    if problem.validation:
        rows = ValidationRows(problem)
        said = structs.replace(tree, root=root).predict(problem.inputs_of(problem.validation))
        held_out = rows.errors(rows.everyone, said)
    return Totals(len(leaves), wrong, estimated, held_out)


def validation_rows_by_node(problem: Problem, tree: Tree) -> dict[Address, Positions]:
    rows = ValidationRows(problem)
    reaching = {tree.place.root: rows.everyone}
    for place, node in walk(tree.grown, tree.place.root):
        if node.children and node.best:
            parts = enumerate(rows.divide(node.best, reaching[place]), start=1)
            reaching |= {place.child(branch): part for branch, part in parts}
    return reaching


def errors_by_turn(problem: Problem, tree: Tree) -> Iterator[tuple[Number, Number]]:
    """For each comparison, the whole tree's validation errors without that split and with it."""
    is_early = problem.settings.prune == "pre"
    errors = (
        tree.comparisons[0].as_leaf if is_early else totals_of(problem, tree, tree.grown).validation
    )
    for each in tree.comparisons:
        if each.as_subtree is not None:
            saved = each.as_leaf - each.as_subtree
            without, with_split = (errors, errors - saved) if is_early else (errors + saved, errors)
            yield without, with_split
            errors = without if each.is_made else with_split


def accuracies_by_turn(problem: Problem, tree: Tree) -> list[tuple[Number, Number]]:
    weight = ValidationRows(problem).weight
    turns = errors_by_turn(problem, tree)
    return [(1 - without / weight, 1 - with_split / weight) for without, with_split in turns]


def links_by_turn(problem: Problem, tree: Tree) -> Iterator[Links]:
    """Before each cut, and after the last. Each is good only until the next is taken."""
    links = Links(tree.grown, tree.place.root, problem)
    yield links
    for cut in tree.cuts:
        links.collapse(cut.place)
        yield links


def subtrees(problem: Problem, tree: Tree) -> Iterator[Subtree]:
    """The one that each trial is of."""
    root, waiting = tree.place.root, list(reversed(tree.cuts))
    links = Links(tree.grown, root, problem)
    for trial in tree.trials:
        while waiting and at_most(waiting[-1].worth, trial.alpha):
            links.collapse(waiting.pop().place)
        yield Subtree(len(links.standing), links.leaves[root], links.below[root])


def per_row(errors: Any, weight: Any) -> Any:
    return errors / weight if weight else None


def least_error(tree: Tree) -> int:
    """The index of the trial with the least error: the smallest tree, on a tie."""
    least = min(trial.error for trial in tree.trials)
    return max(k for k, trial in enumerate(tree.trials) if at_most(trial.error, least))


def kept_trial(tree: Tree) -> int:
    return max(k for k, trial in enumerate(tree.trials) if at_most(trial.alpha, tree.price))


def one_se_limit(tree: Tree) -> Number:
    best = tree.trials[least_error(tree)]
    return best.error + best.standard_error


def relative_to_root(problem: Problem, tree: Tree) -> list[tuple[Number, ...]]:
    """Each subtree's α, cost, cross-validated error and its SE, as rpart scales them.

    They have one scale only where a leaf's cost is the error that is cross-validated.
    """
    is_error = problem.settings.prune_cost == "errors" or isinstance(
        problem.criterion, SquaredError
    )
    sequence = list(subtrees(problem, tree))
    if not is_error or not (cost := sequence[-1].cost):
        return []
    # A sum of squares is the only cost that isn't per row already.
    is_total = not problem.criterion.is_per_row
    error = cost / tree.grown.summary.weight if is_total else cost
    return [
        (t.alpha / cost, subtree.cost / cost, t.error / error, t.standard_error / error)
        for t, subtree in zip(tree.trials, sequence, strict=True)
    ]
