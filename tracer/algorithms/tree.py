"""A single decision tree."""

from collections.abc import Iterable

from tracer.algorithms.grower import grow_tree
from tracer.scoring.criteria import Targets
from tracer.steps.problem import Problem
from tracer.steps.runs import Round, Run


def tree(problem: Problem, rounds: Iterable[int]) -> Run:
    is_weighted = problem.data.weights is not None
    targets = Targets(problem.y, problem.weights, is_weighted, noise=problem.noise)
    grown = grow_tree(problem, targets, "", lambda: problem.settings.random_state)
    return Run(problem, (Round((grown,)),))
