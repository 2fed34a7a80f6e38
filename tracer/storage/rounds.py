"""Each family's rounds in a file."""

from functools import partial
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array, Positions
from tracer.scoring.losses import Fit
from tracer.steps.adaboost import AdaRound
from tracer.steps.bagging import BagRound
from tracer.steps.boosting import BoostRound
from tracer.steps.problem import Problem
from tracer.steps.runs import Round
from tracer.steps.trees import Tree
from tracer.storage import schema
from tracer.storage.faults import require
from tracer.storage.numbers import (
    read_by_row,
    read_number,
    read_numbers,
    write_number,
    write_numbers,
)
from tracer.storage.tables import read_rows, write_rows
from tracer.storage.trees import read_tree, write_tree

_KINDS: dict[str, type[schema.Round]] = {
    "tree": schema.TreeRound,
    "bagging": schema.BaggingRound,
    "forest": schema.BaggingRound,
    "boost": schema.BoostingRound,
    "xgboost": schema.BoostingRound,
    "adaboost": schema.AdaBoostRound,
}


def write_round(problem: Problem, round_: Round, lists_all: bool) -> Any:
    number, numbers = partial(write_number, problem), partial(write_numbers, problem)
    trees = [write_tree(problem, tree, lists_all) for tree in round_.trees]
    if not isinstance(round_, BagRound | BoostRound | AdaRound):
        return schema.TreeRound(trees)
    sample = None if round_.sample is None else write_rows(problem, round_.sample)
    if isinstance(round_, BagRound):
        return schema.BaggingRound(sample or [], _out_of_bag(problem, round_), trees)
    if isinstance(round_, BoostRound):
        return schema.BoostingRound(
            sample=sample,
            delta=None if round_.delta is None else number(round_.delta),
            trees=trees,
            predictions=list(map(numbers, round_.fit.F)),
            probabilities=None if round_.fit.p is None else list(map(numbers, round_.fit.p)),
            row_losses=numbers(round_.losses),
            loss_before=number(round_.loss_before),
            loss=number(round_.loss),
        )
    return schema.AdaBoostRound(
        weights_before=numbers(round_.before),
        sample=sample,
        trees=trees,
        row_losses=numbers(round_.losses),
        error=number(round_.error),
        verdict=round_.verdict,
        alpha=number(round_.alpha),
        raw_weights=numbers(round_.raw),
        weights=numbers(round_.weights),
    )


def read_round(problem: Problem, saved: schema.Round, number: int) -> Any:
    what, algorithm = f"Round {number}", problem.settings.algorithm.name
    require(type(saved) is _KINDS[algorithm], f"{what} is not a round of {algorithm}.")
    if isinstance(saved, schema.TreeRound):
        return Round(_read_trees(problem, saved, "", None))
    sample = None if saved.sample is None else read_rows(problem, saved.sample, f"{what}'s sample")
    trees = _read_trees(problem, saved, addresses.in_round(number), sample)
    if isinstance(saved, schema.BoostingRound):
        return _read_boosting(problem, saved, trees, sample, what)
    if isinstance(saved, schema.AdaBoostRound):
        return _read_adaboost(problem, saved, trees, sample, what)
    assert sample is not None
    round_ = BagRound(trees, sample)
    require(saved.out_of_bag == _out_of_bag(problem, round_), f"{what}'s out_of_bag is wrong.")
    return round_


def read_start(problem: Problem, saved: schema.Trace) -> Fit:
    """F₀ and its probabilities, which every row shares."""
    y = problem.loss.encode(problem.data.target.values)

    def lines(figures: schema.Figures | None, what: str) -> Array:
        return read_numbers(problem, figures or (), len(y), what)[:, None].repeat(y.shape[1], 1)

    p = lines(saved.init_probabilities, "init_probabilities") if problem.data.classes else None
    return Fit(y, lines(saved.init, "init"), p)


def _out_of_bag(problem: Problem, round_: BagRound) -> list[int]:
    return sorted(write_rows(problem, round_.is_out_of_bag))


def _read_trees(
    problem: Problem, saved: schema.Round, prefix: str, sample: Positions | None
) -> tuple[Tree, ...]:
    classes = len(problem.data.classes)
    count = classes if isinstance(saved, schema.BoostingRound) and classes > 2 else 1
    require(len(saved.trees) == count, f"A round has {len(saved.trees)} trees, and needs {count}.")
    return tuple(
        read_tree(problem, tree, addresses.in_class(prefix, index, count), sample)
        for index, tree in enumerate(saved.trees)
    )


def _read_boosting(
    problem: Problem,
    saved: schema.BoostingRound,
    trees: tuple[Tree, ...],
    sample: Positions | None,
    what: str,
) -> BoostRound:
    def lines(name: str) -> Array:
        listed = getattr(saved, name) or ()
        require(len(listed) == len(trees), f"{what} needs a list of {name} for each tree.")
        return np.array([read_by_row(problem, line, f"{what}, in {name},") for line in listed])

    has_delta = problem.settings.loss == "huber"
    require((saved.delta is not None) == has_delta, f"{what} must have a delta only for Huber.")
    y = problem.loss.encode(problem.data.target.values)
    return BoostRound(
        trees,
        Fit(y, lines("predictions"), lines("probabilities") if problem.data.classes else None),
        read_by_row(problem, saved.row_losses, f"{what}, in row_losses,"),
        read_number(problem, saved.loss_before),
        read_number(problem, saved.loss),
        sample,
        None if saved.delta is None else read_number(problem, saved.delta),
    )


def _read_adaboost(
    problem: Problem,
    saved: schema.AdaBoostRound,
    trees: tuple[Tree, ...],
    sample: Positions | None,
    what: str,
) -> AdaRound:
    def by_row(name: str) -> Array:
        values = read_by_row(problem, getattr(saved, name), f"{what}, in {name},")
        require(values.min() >= 0, f"{what} has {name} below 0.")
        return values

    return AdaRound(
        trees,
        by_row("weights_before"),
        by_row("row_losses"),
        read_number(problem, saved.error),
        read_number(problem, saved.alpha),
        by_row("raw_weights"),
        by_row("weights"),
        sample,
        saved.verdict,
    )
