"""Weighted means and quantiles, running totals, majorities and safe ratios, in any arithmetic."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions, tie_margin

# A denominator this small is a zero that has been blurred by rounding.
_VANISHING = 1e-150
# Below this length Python adds up faster than numpy can be called.
_SHORT = 40
# From this length numpy shares a dot product among threads, which costs more than it saves.
_LONG = 10_000


def total_of(values: Array) -> Any:
    return sum(values.tolist()) if len(values) < _SHORT else np.add.reduce(values)


def weighted_total(values: Array, weights: Array) -> Any:
    return values.dot(weights) if len(values) < _LONG else np.add.reduce(values * weights)


def mean(values: Array, weights: Array) -> Any:
    return weighted_total(values, weights) / total_of(weights)


def squared_deviations(values: Array, centre: Number) -> Array:
    squares: Array = (values - centre) ** 2
    return squares


def totals_before(terms: Array) -> Array:
    """For the cut after each term but the last, the total of the terms before it."""
    return np.add.accumulate(terms[..., :-1], -1)


def totals_after(terms: Array) -> Array:
    """Added up from the far end: taking away from the whole would lose very small weights."""
    return np.add.accumulate(terms[..., :0:-1], -1)[..., ::-1]


def middle_positions(values: Array, weights: Array, share: Number) -> tuple[int, int]:
    """Where the running weight, from the smallest value up, reaches the share and passes it.

    The two differ when it lands exactly on the share: any number between them is a quantile.
    """
    order = np.argsort(values, kind="stable")
    running = np.cumsum(weights[order])
    needed = share * running[-1]
    margin = tie_margin(needed, running[-1]) / len(values)
    passes = min(int(np.sum(running <= needed + margin)), len(values) - 1)
    return int(order[np.argmax(running >= needed - margin)]), int(order[passes])


def quantile(values: Array, weights: Array, share: Number, rule: str) -> Any:
    lower, upper = middle_positions(values, weights, share)
    return values[lower] if rule == "lower" else (values[lower] + values[upper]) / 2


def interpolation(count: int, share: Number) -> tuple[int, int, Any]:
    """The two ranks, from 0, that a quantile lies between, and how far beyond the lower it is."""
    below, beyond = divmod(share * (count - 1), 1)
    return int(below), min(int(below) + 1, count - 1), beyond


def leaders(votes: Array) -> Array:
    """Which classes have the most votes. `votes` has a line for each class."""
    most = votes.max(axis=0)
    largest = np.abs(votes).max(axis=0)
    is_leading: Array = votes >= most - tie_margin(np.ravel(most)[0], largest)
    return is_leading


def is_tied(votes: Array) -> Any:
    return leaders(votes).sum(axis=0) > 1


def majority(votes: Array, favourite: int) -> Positions:
    """The leading class. Among several, it is the favourite if that leads, or else the first."""
    is_leading = leaders(votes)
    return np.where(is_leading[favourite], favourite, is_leading.argmax(axis=0))


def first_largest(values: Sequence[Number]) -> int:
    """The position of the largest, or of the first that ties with it."""
    largest = max(values)
    enough = largest - tie_margin(largest, largest)
    return next(position for position, value in enumerate(values) if value >= enough)


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom, or 0 where there is nothing to divide by."""
    vanishes = bottom < _VANISHING
    if isinstance(vanishes, np.ndarray):
        return np.where(vanishes, top * 0, top / np.where(vanishes, 1, bottom))
    return top * 0 if vanishes else top / bottom
