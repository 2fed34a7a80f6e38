"""Whether to prune one node, from its class counts (Witten and Frank 2005, section 6.1).

A leaf predicts its largest class, so of its N examples the other E are mistakes.

U  the errors that it is expected to make: E and a penalty, or an upper confidence limit
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from tracer.algorithms.error_pruning import leaf_wins
from tracer.basics.arithmetic import Array, Number
from tracer.basics.kinds import Kind
from tracer.engine.families.worksheet import Place

# U, from N and E.
Estimate: TypeAlias = Callable[[Number, Number], Number]


def prune_counts(
    nodes: Sequence[Array], splits: Sequence[Array], U: Estimate, cuts_ties: bool, record: Place
) -> None:
    """Each split is set against its parent as a single leaf."""
    as_leaf, *_ = [leaf_errors(counts, U, at) for counts, at in record.each("node", nodes)]
    for split, at in record.each("split", splits):
        branches = at.each("branch", split)
        errors = [leaf_errors(counts, U, branch) for counts, branch in branches if counts.any()]
        as_subtree = at.keep(Kind.SUBTREE_ERRORS, sum(errors))
        at.keep(Kind.ESTIMATED_ERROR, as_subtree / split.sum())
        at.keep(Kind.LEAVES_LEFT, 1 if leaf_wins(as_leaf, as_subtree, cuts_ties) else len(errors))


def leaf_errors(counts: Array, U: Estimate, at: Place) -> Number:
    N = counts.sum()
    errors: Number = at.keep(Kind.LEAF_ERRORS, U(N, N - counts.max()))
    at.keep(Kind.ESTIMATED_ERROR, errors / N)
    return errors
