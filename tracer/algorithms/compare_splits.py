"""Choosing among splits from their class counts (Tan and others, second edition, chapter 3).

A node is a count for each class. A split is a table, with a line of counts for each branch.
"""

from collections.abc import Sequence

from tracer.algorithms.prune_counts import Estimate, prune_counts
from tracer.basics.arithmetic import Array, Number, difference
from tracer.basics.kinds import Kind
from tracer.engine.families.worksheet import Place
from tracer.scoring.averages import ratio
from tracer.scoring.criteria import GainRatio, Mixture


def compare_splits(
    nodes: Sequence[Array],
    splits: Sequence[Array],
    criteria: Sequence[Mixture],
    U: Estimate | None,
    cuts_ties: bool,
    record: Place,
) -> None:
    """By each criterion, the split with the largest gain wins. `U` is for pruning."""
    for criterion, by in record.each("criterion", criteria):
        parent, *_ = [impurity(criterion, node, at) for node, at in by.each("node", nodes)]
        if gains := [gain(criterion, parent, split, at) for split, at in by.each("split", splits)]:
            by.choose(Kind.WINNER, gains)
    for split, at in record.each("split", splits):
        # In a stump, each branch predicts its largest class.
        at.keep(Kind.ACCURACY, split.max(axis=1).sum() / split.sum())
    if U:
        prune_counts(nodes, splits, U, cuts_ties, record)


def impurity(criterion: Mixture, counts: Array, at: Place) -> Number:
    value: Number = at.keep(Kind.IMPURITY, criterion.of_shares(counts / counts.sum()))
    return value


def gain(criterion: Mixture, parent: Number, split: Array, at: Place) -> Number:
    shares = split.sum(axis=1) / split.sum()
    weighted = sum(
        share * impurity(criterion, counts, branch)
        for share, (counts, branch) in zip(shares, at.each("branch", split), strict=True)
        if share > 0
    )
    fall = difference(parent, at.keep(Kind.WEIGHTED_IMPURITY, weighted))
    if isinstance(criterion, GainRatio):
        information = at.keep(Kind.INFORMATION_GAIN, fall)
        fall = ratio(information, at.keep(Kind.SPLIT_INFORMATION, criterion.of_shares(shares)))
    value: Number = at.keep(Kind.GAIN, fall)
    return value
