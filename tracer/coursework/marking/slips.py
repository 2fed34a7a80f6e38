"""Common slips, each known by the answer that it leads to."""

import math
from collections.abc import Iterator
from typing import Any

from tracer.basics import addresses
from tracer.coursework.answers import Answers
from tracer.scoring.criteria import Entropy, GainRatio, Similarity, Spread, SquaredError
from tracer.scoring.losses import ExponentialLoss, SquaredLoss
from tracer.steps.adaboost import AdaRun
from tracer.steps.boosting import BoostRun
from tracer.steps.nodes import PlacedNode

_Slips = Iterator[tuple[str, Any]]
_BASES = (2, math.e, 10)


def likely_slips(answers: Answers, address: str) -> _Slips:
    """Each slip's name, and the number that making it at this figure would give."""
    kind, right, run = addresses.kind_of(address), float(answers.get(address)), answers.run
    node = answers.node(address)
    if kind == "residual":
        yield "flipped_sign", -right
    elif node and kind in ("impurity", "gain"):
        yield from _in_search(answers, node, address)
    elif isinstance(run, BoostRun):
        yield from _in_boosting(answers, run, address, right)
    elif isinstance(run, AdaRun) and address.startswith("round"):
        yield from _in_adaboost(answers, address, right)


def _in_search(answers: Answers, node: PlacedNode, address: str) -> _Slips:
    """From the node's own rows, since the same slip has usually been made in its impurity."""
    criterion, parent = node.problem.criterion, node.scorer.summarise(node.rows)
    fresh = parent.impurity
    if addresses.kind_of(address) == "gain":
        _, *children = answers.parts_of_gain(address)
        fresh, total = criterion.gain(parent, children), sum(child.impurity for child in children)
        if criterion.is_per_row and not isinstance(criterion, GainRatio):
            yield "unweighted_children", node.record.summary.impurity - total / len(children)
            yield "unweighted_children", node.record.summary.impurity - total
            yield "impurity_for_gain", parent.impurity - fresh
        if isinstance(criterion, Similarity):
            is_halved = node.problem.settings.halve_gain
            yield ("missing_half", 2 * fresh) if is_halved else ("extra_half", fresh / 2)
    elif isinstance(criterion, Spread) and criterion.is_per_row and parent.weight > 1:
        correction = parent.weight / (parent.weight - 1)
        yield (
            "n_minus_one",
            fresh * correction ** (1 if isinstance(criterion, SquaredError) else 0.5),
        )
    if isinstance(criterion, Entropy):
        base = node.problem.settings.log_base
        own = 1 if isinstance(base, str) else math.log(base)
        yield from (("log_base", fresh * own / math.log(other)) for other in _BASES)


def _in_boosting(answers: Answers, run: BoostRun, address: str, right: float) -> _Slips:
    problem, kind, rate = run.problem, addresses.kind_of(address), float(run.problem.rate)
    number, score = addresses.number_in(address, "round"), addresses.number_in(address, "class")
    if kind == "prediction":
        before = run.init[0]
        if number:
            position = problem.data.numbers.tolist().index(addresses.number_in(address, "row"))
            before = run.fit_before(number).F[(score or 1) - 1, position]
        yield "no_learning_rate", float(before) + (right - float(before)) / rate
        yield "flipped_step", 2 * float(before) - right
    elif kind == "value" and (node := answers.node(address)):
        yield "scaled_leaf", right * rate
        yield "mean_leaf", node.record.summary.centre
    elif kind == "init" and problem.data.classes:
        yield from _other_logarithms(right)
        if isinstance(problem.loss, ExponentialLoss):
            yield "missing_half", 2 * right
    elif kind == "loss" and isinstance(problem.loss, SquaredLoss):
        yield "extra_half", right / 2


def _in_adaboost(answers: Answers, address: str, right: float) -> _Slips:
    problem, kind, place = answers.problem, addresses.kind_of(address), addresses.place_of(address)
    if kind == "alpha" and "root" not in address:
        yield ("missing_half", 2 * right) if problem.halves_alpha else ("extra_half", right / 2)
        yield from _other_logarithms(right)
        yield "no_learning_rate", right / float(problem.rate)
    elif kind == "weight":
        yield "not_normalised", answers.get(f"{place}.raw_weight")
    elif kind == "error" and problem.data.classes:
        round_ = answers.run.rounds[(addresses.number_in(address, "round") or 1) - 1]
        yield "unweighted_error", float((round_.tree.predict(problem.matrix) != problem.y).mean())


def _other_logarithms(natural: float) -> _Slips:
    return (("log_base", natural / math.log(base)) for base in (2, 10))
