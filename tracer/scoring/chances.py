"""Powers, binomial terms and bounds: fractions while those are short, and floats beyond."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from tracer.basics.arithmetic import Number

_LARGEST_EXACT_POWER = 200


def power(chance: Fraction, times: int) -> Number:
    if times <= _LARGEST_EXACT_POWER or chance in (0, 1):
        return chance**times
    return math.exp(times * _ln(chance))


def binomial(trials: int, hits: int, chance: Fraction) -> Number:
    """C(n, k) pᵏ (1 − p)ⁿ⁻ᵏ"""
    misses = trials - hits
    if chance in (0, 1):
        return chance**hits * (1 - chance) ** misses
    if trials <= _LARGEST_EXACT_POWER:
        return math.comb(trials, hits) * chance**hits * (1 - chance) ** misses
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(misses + 1)
    return math.exp(ways + hits * _ln(chance) + misses * _ln(1 - chance))


def _ln(chance: Fraction) -> float:
    """Near 1, a float of the chance itself would have lost the digits that matter."""
    if 2 * chance > 1:
        return math.log1p(chance - 1)
    return math.log(chance.numerator) - math.log(chance.denominator)


class Bound(NamedTuple):
    """A majority needs `needed` of the members whose `chances` these are."""

    chances: Sequence[Fraction]
    needed: int

    @property
    def value(self) -> Fraction:
        """Markov's inequality."""
        return min(Fraction(1), sum(self.chances, Fraction(0)) / self.needed)


def majority_bound(chances: Sequence[Fraction]) -> Bound:
    """On how often a majority does what each member does with its own chance."""
    return Bound(chances, len(chances) // 2 + 1)


def tightest_bound(chances: Sequence[Fraction]) -> Bound:
    """Even if the j likeliest members always join in, a majority needs j fewer of the others.

    An even split counts as half, which the bound covers for as long as two more are needed.
    """
    plain, ranked = majority_bound(chances), sorted(chances)
    totals = list(accumulate(ranked))
    spared = range(plain.needed if len(chances) % 2 else plain.needed - 1)
    j = min(spared, key=lambda j: min(1, totals[-1 - j] / (plain.needed - j)))
    return Bound(ranked[:-j], plain.needed - j) if j else plain
