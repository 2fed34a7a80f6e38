"""AdaBoost (Freund and Schapire 1997), SAMME (Zhu and others 2009) and AdaBoost.R2 (Drucker 1997).

w  the rows' weights, which total 1
ℓ  each row's loss: 1 if its class is wrong and 0 if right; for numbers, between 0 and 1
ε  the weighted error, Σ w ℓ
α  the learner's say in the vote

Each figure passes through `givens`, which rounds it in hand arithmetic, or swaps in a given one.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from tracer.algorithms import given
from tracer.algorithms.grower import grow_tree
from tracer.basics import addresses
from tracer.basics.arithmetic import Array, Number, Positions, tie_margin
from tracer.basics.errors import TracerError
from tracer.engine.draws import Draws
from tracer.scoring.averages import ratio
from tracer.scoring.criteria import Targets
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.steps.adaboost import AdaRound, AdaRun
from tracer.steps.problem import Problem


def adaboost(problem: Problem, rounds: Iterable[int]) -> AdaRun:
    givens, draws = problem.givens, Draws(problem.settings.random_state)
    w = normalised(problem, "", problem.weights)
    done: list[AdaRound] = []
    for m in rounds:
        at, seed = addresses.in_round(m), partial(int, draws.seed())
        w = problem.conventions.least_weights(w, problem.weights)
        sample = given.sample(problem, at, resample(problem, draws, w))
        targets = Targets(problem.y, w, True) if sample is None else problem.drawn_targets(sample)
        tree = grow_tree(problem, targets, at, seed)
        losses = row_losses(problem, tree.predict(problem.matrix), w)
        error = givens.number(f"{at}error", "error", weighted_error(problem, w, losses))
        record = partial(AdaRound, (tree,), w, losses, error, sample=sample)

        if error <= 0:
            alpha = problem.conventions.perfect_alpha(sum((r.alpha for r in done), error * 0))
            done.append(
                record(givens.number(f"{at}alpha", "alpha", alpha), w, w, verdict="perfect")
            )
            break
        if not beats_chance(problem, error):
            useless = record(error * 0, w, w, verdict="chance")
            # A median needs one learner, however poor.
            if done or problem.data.classes:
                return AdaRun(problem, tuple(done), useless)
            return AdaRun(problem, (useless,))

        alpha = givens.number(f"{at}alpha", "alpha", say(problem, error))
        raw, proportional = reweighted(problem, w, losses, alpha)
        w = normalised(problem, at, proportional)
        done.append(record(alpha, raw, w))
    return AdaRun(problem, tuple(done))


def resample(problem: Problem, draws: Draws, w: Array) -> Positions | None:
    """A tree for classes takes the weights as they are. AdaBoost.R2 draws rows by them."""
    return None if problem.data.classes else draws.with_replacement(len(w), len(w), w)


def row_losses(problem: Problem, outputs: Array, w: Array) -> Array:
    if problem.data.classes:
        return problem.arithmetic.array(np.where(outputs != problem.y, 1, 0))
    sizes = np.abs(problem.conventions.difference(problem.y, outputs)) * (w > 0)
    relative = RELATIVE_LOSSES[problem.settings.loss]
    return relative.of(ratio(sizes, sizes.max()), problem.arithmetic)


def weighted_error(problem: Problem, w: Array, losses: Array) -> Number:
    error: Number = w.dot(losses)
    if error > 0 and problem.arithmetic.carry("error", error) == 0:
        raise TracerError(f"A weighted error of {error:.2g} rounds to zero. Use more --digits.")
    if problem.arithmetic.is_hand and beats_chance(problem, error) != beats_chance(
        problem, error / w.sum()
    ):
        raise TracerError(
            f"The rounded weights total {w.sum():g}, too far from 1 to tell whether a learner "
            "beats chance. Use more --digits."
        )
    return error


def beats_chance(problem: Problem, error: Number) -> bool:
    """Guessing among K classes is wrong (K − 1)/K of the time. Numbers count as two classes."""
    classes = max(2, len(problem.data.classes))
    return bool(error * classes < classes - 1 - tie_margin(error, 1))


def say(problem: Problem, error: Number) -> Number:
    """α = ν ln((1 − ε)/ε), with SAMME's ln(K − 1) added, and halved by convention."""
    odds = (1 - error) / error * max(1, len(problem.data.classes) - 1)
    alpha: Number = problem.arithmetic.log(odds, problem.rate / (2 if problem.halves_alpha else 1))
    return alpha


def reweighted(problem: Problem, w: Array, losses: Array, alpha: Number) -> tuple[Array, Array]:
    """The new weights as the formula gives them, and the same in a form that stays exact."""
    exp = problem.arithmetic.exp
    if not problem.data.classes:
        shrunk = w * np.array([exp(alpha, loss - 1) for loss in losses])
        return shrunk, shrunk
    is_wrong = losses > 0
    if not problem.halves_alpha:
        raised = np.where(is_wrong, w * exp(alpha), w)
        return raised, raised
    # e^α is a square root, but the ratio between wrong and right rows, e^2α, is a fraction.
    raw = np.where(is_wrong, w * exp(alpha), w * exp(alpha, -1))
    return raw, np.where(is_wrong, w * exp(alpha, 2), w)


def normalised(problem: Problem, at: str, raw: Array) -> Array:
    shares = raw / raw.sum()
    w = problem.givens.rows(at, "weight", problem.data.numbers, shares)
    if problem.arithmetic.is_hand and np.any((w == 0) & (shares > 0)):
        smallest = shares[shares > 0].min()
        raise TracerError(f"A weight of {smallest:.2g} rounds to zero. Use more --digits.")
    return w
