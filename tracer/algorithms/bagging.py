"""Bagging (Breiman 1996) and random forests (Breiman 2001).

Each tree learns from its own bootstrap sample. A forest is the same, except that each node draws
some of the features and looks at no others: see `cart.py`.
"""

from tracer.algorithms.decision_tree import decision_tree
from tracer.engine.families.bagging import Recorder


def bagging(sample_size: int, record: Recorder) -> None:
    """Hastie, Tibshirani and Friedman, algorithm 15.1. The model is the trees' mean or vote."""
    for b in record.rounds():
        sample = b.draw_with_replacement(sample_size)
        tree = decision_tree(b.new_tree(sample))
        b.keep(tree)
