"""Choosing α by cross-validation (James and others, algorithm 8.1; Breiman and others, 3.4).

Each subtree of the pruning sequence is the best for a range of α. Every fold's own tree is pruned
in the middle of that range (the geometric mean of its ends), and scored on the rows that it never
saw. The α with the least error wins, or the largest within one standard error of that.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf, sqrt

from tracer.algorithms.pruning import weakest_links
from tracer.basics.arithmetic import Number, at_most
from tracer.engine.folds import Folds
from tracer.engine.lessons import grow_tree


def cross_validation(alphas: Sequence[Number], folds: Folds, is_one_se: bool) -> Number:
    """`alphas` has the α at which each subtree takes over, from the largest tree to the root."""
    middles = [sqrt(low * high) for low, high in pairwise(alphas)] + [inf]
    for fold in folds:
        tree = fold.new_tree()  # on the rows of the other folds
        grow_tree(tree)
        fold.score(tree, weakest_links(tree), middles)
    trials = folds.trials(alphas)

    least = min(trial.error for trial in trials)
    # Of the trials that qualify, the last has the smallest tree.
    best = [trial for trial in trials if at_most(trial.error, least)][-1]
    if is_one_se:
        best = [trial for trial in trials if at_most(trial.error, least + best.standard_error)][-1]
    return best.alpha
