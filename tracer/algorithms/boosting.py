"""Gradient boosting (Friedman 2001, algorithm 1; with subsampling, Friedman 2002).

F  the model's score for each row: a prediction, or for classes log-odds
r  the pseudo-residuals, −∂L/∂F: the direction in which F should move
ν  the learning rate

With many classes there is a score, and so a tree in each round, for every class. Each figure
passes through `givens`, which rounds it in hand arithmetic, or swaps in one that was given.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
from msgspec import structs

from tracer.algorithms import given
from tracer.algorithms.grower import grow_tree
from tracer.basics import addresses
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.errors import TracerError
from tracer.engine.draws import Draws
from tracer.scoring.averages import mean
from tracer.scoring.conventions import NOISE
from tracer.scoring.criteria import Targets
from tracer.scoring.losses import BoostingLoss, Fit, Leaf
from tracer.steps.boosting import BoostRound, BoostRun, gains_too_little
from tracer.steps.problem import Problem
from tracer.steps.trees import Tree

Seed: TypeAlias = Callable[[], int]
TreeFitter: TypeAlias = Callable[[Problem, BoostingLoss, Fit, int, Targets, str, Seed], Tree]


def fit_tree(
    problem: Problem, loss: BoostingLoss, fit: Fit, k: int, r: Targets, prefix: str, seed: Seed
) -> Tree:
    """Least squares on the residuals shapes the tree. The loss itself then values each leaf."""

    def leaf_value(rows: Positions) -> Number:
        value: Number = loss.leaf_value(Leaf.of(fit, k, r.values, r.weights, rows))
        return value

    # A leaf is worth its mean unless the grower is told otherwise.
    return grow_tree(problem, r, prefix, seed, None if loss.leaf_rule == "mean" else leaf_value)


def boost(problem: Problem, rounds: Iterable[int], fit_tree: TreeFitter = fit_tree) -> BoostRun:
    givens, w, draws = problem.givens, problem.weights, Draws(problem.settings.random_state)
    start = fit = starting_fit(problem)
    done = []
    for m in rounds:
        at = addresses.in_round(m)
        sample = given.sample(problem, at, subsample(problem, draws))
        loss = loss_for_round(problem, fit, at)
        r = settle(problem, at, "residual", loss.pseudo_residuals(fit))

        trees = []
        for k in range(len(r)):
            targets, seed = residual_targets(problem, r[k], sample), next_seed(problem, draws)
            prefix = addresses.in_class(at, k, len(r))
            trees.append(fit_tree(problem, loss, fit, k, targets, prefix, seed))

        steps = np.array([tree.predict(problem.matrix) for tree in trees])
        scores = settle(problem, at, "prediction", fit.F + problem.rate * steps)
        p = loss.probabilities(scores)
        before = mean(loss.row_losses(fit), w)
        fit = Fit(fit.y, scores, None if p is None else settle(problem, at, "probability", p))

        losses = loss.row_losses(fit)
        after = givens.number(f"{at}loss", "loss", mean(losses, w))
        done.append(BoostRound(tuple(trees), fit, losses, before, after, sample, loss.delta))
        if gains_too_little(done[-1], problem.settings.tol):
            break
    return BoostRun(problem, tuple(done), start)


def starting_fit(problem: Problem) -> Fit:
    """F₀ is the constant with the least loss, and the same for every row."""
    y = problem.loss.encode(problem.data.target.values)

    def settled(kind: str, values: Iterable[Number]) -> Array:
        column = np.empty((len(y), 1), dtype=y.dtype)
        for k, value in enumerate(values):
            address = addresses.in_class("", k, len(y)) + kind
            column[k, 0] = problem.givens.number(address, kind, value)
        return column.repeat(y.shape[1], axis=1)

    scores = settled("init", problem.loss.start(y, problem.weights))
    p = problem.loss.probabilities(scores[:, :1])
    if p is not None and problem.arithmetic.is_hand:
        rounded = problem.arithmetic.carry("probability", p)
        if np.any(rounded * (1 - rounded) == 0):
            raise TracerError("A starting probability rounds to 0 or 1. Use more --digits.")
    return Fit(y, scores, None if p is None else settled("probability", p[:, 0]))


def loss_for_round(problem: Problem, fit: Fit, at: str) -> BoostingLoss:
    """Huber's loss sets its threshold δ afresh in each round. The others stay as they are."""
    delta = problem.loss.next_delta(fit, problem.weights)
    if delta is None:
        return problem.loss
    return problem.loss.with_delta(problem.givens.number(f"{at}delta", "residual", delta))


def settle(problem: Problem, at: str, kind: str, lines: Array) -> Array:
    """The figures as the run carries them on, in place: rounded or given, where that applies."""
    for k in range(len(lines)):
        prefix = addresses.in_class(at, k, len(lines))
        lines[k] = problem.givens.rows(prefix, kind, problem.data.numbers, lines[k])
    return lines


def subsample(problem: Problem, draws: Draws) -> Positions | None:
    share = problem.settings.subsample
    return draws.without_replacement(len(problem.data), share) if share < 1 else None


def next_seed(problem: Problem, draws: Draws) -> Seed:
    """Between subsamples every tree takes its seed, used or not, to keep the draws in step."""
    if problem.settings.subsample == 1:
        return draws.seed
    seed = draws.seed()
    return lambda: seed


def residual_targets(problem: Problem, r: Array, sample: Positions | None) -> Targets:
    noise = problem.noise if problem.loss.has_target_units else NOISE * isinstance(r[0], float)
    targets = Targets(r, problem.weights, problem.data.weights is not None, noise=noise)
    if sample is None:
        return targets
    counts = np.bincount(sample, minlength=len(r))
    return structs.replace(
        targets, weights=targets.weights * counts, is_weighted=True, counts=counts
    )
