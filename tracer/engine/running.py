"""Running the algorithm that a problem names, and making sure that every given value was used."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from tracer.algorithms.adaboost import adaboost
from tracer.algorithms.bagging import bagging
from tracer.algorithms.boosting import boost
from tracer.algorithms.tree import tree
from tracer.algorithms.xgboost import xgboost
from tracer.basics import addresses
from tracer.basics.errors import TracerError, did_you_mean
from tracer.steps.figures import Figures
from tracer.steps.givens import GIVABLE
from tracer.steps.problem import Problem
from tracer.steps.runs import Run

# Passes the round numbers on, and may report on them as they go by.
Progress: TypeAlias = Callable[[range], Iterable[int]]

_ALGORITHMS: dict[str, Callable[[Problem, Iterable[int]], Run]] = {
    "tree": tree,
    "bagging": bagging,
    "forest": bagging,
    "boost": boost,
    "adaboost": adaboost,
    "xgboost": xgboost,
}


def solve(problem: Problem, progress: Progress = iter) -> Run:
    """The run, whether or not it came to every given value."""
    rounds = progress(range(1, problem.settings.n_estimators + 1))
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            return _ALGORITHMS[problem.settings.algorithm.name](problem, rounds)
    except (FloatingPointError, OverflowError, ZeroDivisionError):
        raise TracerError(
            "The figures grew too large or too small to work with. "
            "Lower --learning-rate, or check the weights and given values."
        ) from None


def run_algorithm(problem: Problem, progress: Progress = iter) -> Run:
    run = solve(problem, progress)
    for address in problem.givens.unused():
        # A run that stops early has no use for its later samples.
        if not (problem.settings.samples and address not in (problem.settings.given or {})):
            raise TracerError(f'The given "{address}" {_why_unused(address, run)}')
    return run


def _why_unused(address: str, run: Run) -> str:
    kind = addresses.kind_of(address)
    if address in Figures(run):
        return "only reports on other figures, so it can't be given. Give those instead."
    if kind not in GIVABLE:
        return f"doesn't end in a kind of figure that can be given. {did_you_mean(kind, GIVABLE)}"
    example = f"{run.trees[0].prefix}root.split" if run.trees else "round1.root.split"
    return (
        "is no figure of this run. Check that its round, row or node exists; "
        f'an address looks like "{example}".'
    )
