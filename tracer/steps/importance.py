"""Mean decrease in impurity, from node to tree to ensemble."""

import numpy as np
from msgspec import Struct

from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.scoring.averages import ratio
from tracer.steps.nodes import PlacedNode, weighted_decrease
from tracer.steps.runs import Run
from tracer.steps.trees import walk


class Importance(Struct, frozen=True, eq=False):
    """The first three have a line per tree, and all have a column per feature.

    `decreases` totals the nodes of a tree, and `shares` is the same as a share of that tree's
    total. `pooled` totals the trees' decreases, `combined` brings the trees together as the
    settings ask, and `final` is that as shares.
    """

    decreases: Array
    splits: Array
    shares: Array
    pooled: Array
    combined: Array
    final: Array

    @property
    def has_gained(self) -> Array:
        """For each tree. One that gained nothing has no shares to offer."""
        return np.asarray(self.decreases.sum(axis=1) > 0)


def importance_of(run: Run) -> Importance:
    problem = run.problem
    if not run.has_importances:
        raise TracerError("No tree was grown from rows here, so there are no importances.")
    splits = np.zeros((len(run.trees), len(problem.data.features)), dtype=int)
    decreases = problem.arithmetic.array(splits)
    for line, tree in enumerate(run.trees):
        if problem.settings.missing == "fractional":
            # The records alone don't say how much of a node's weight was known.
            for placed in PlacedNode.root(problem, tree).walk():
                if placed.children and placed.record.best:
                    decreases[line, placed.record.best.feature] += placed.decrease()
                    splits[line, placed.record.best.feature] += 1
            continue
        for _, node in walk(tree.root, tree.place.root):
            if node.children and node.best:
                decreases[line, node.best.feature] += weighted_decrease(problem, tree.root, node)
                splits[line, node.best.feature] += 1

    shares = ratio(decreases, decreases.sum(axis=1, keepdims=True))
    says = np.array(run.tree_weights())
    pooled = says @ decreases
    if problem.settings.importance == "per_tree":
        # A tree that gained nothing has no shares to offer.
        combined = ratio(says @ shares, says @ (decreases.sum(axis=1) > 0))
    elif problem.settings.importance == "pooled":
        combined = pooled
    else:
        combined = ratio(pooled, splits.sum(axis=0))
    return Importance(decreases, splits, shares, pooled, combined, ratio(combined, combined.sum()))
