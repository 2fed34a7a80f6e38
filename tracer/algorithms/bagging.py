"""Bagging (Breiman 1996) and random forests (Breiman 2001).

Each tree learns from its own bootstrap sample: rows drawn with replacement. A forest is the same,
except that the grower draws `max_features` features at every node and looks at no others.
"""

from collections.abc import Iterable
from functools import partial

from tracer.algorithms import given
from tracer.algorithms.grower import grow_tree
from tracer.basics import addresses
from tracer.engine.draws import Draws
from tracer.steps.bagging import BagRound, BagRun
from tracer.steps.problem import Problem


def bagging(problem: Problem, rounds: Iterable[int]) -> BagRun:
    seeds, draws = Draws(problem.settings.random_state), Draws(0)
    rows, done = len(problem.data), []
    chances = problem.weights if problem.data.weights else None
    for b in rounds:
        prefix, seed = addresses.in_round(b), seeds.seed()
        drawn = draws.restart(seed).with_replacement(rows, sample_size(problem), chances)
        sample = given.sample(problem, prefix, drawn)
        assert sample is not None
        tree = grow_tree(problem, problem.drawn_targets(sample), prefix, partial(int, seed))
        done.append(BagRound((tree,), sample))
    return BagRun(problem, tuple(done))


def sample_size(problem: Problem) -> int:
    """One draw per row, unless `max_samples` gives a count, or a share of the total weight."""
    size = problem.settings.max_samples
    if isinstance(size, float):
        return max(1, int(size * float(problem.weights.sum())))
    return size or len(problem.data)
