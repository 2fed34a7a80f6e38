"""The three arithmetic modes, and the one rounding function.

float  carries full precision.
exact  carries fractions. Logarithms, roots and whatever follows from them are floats, so in
       this mode a float always means "approximate".
hand   rounds each carried figure and goes on from the rounded value, as on paper.
"""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from tracer.basics import limits
from tracer.basics.errors import TracerError

Number: TypeAlias = float | Fraction
Array: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[Any]]
Positions: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.intp]]

# The kinds of figure that `digits` can name. Hand arithmetic rounds the carried ones.
CARRIED = ("init", "residual", "leaf", "prediction", "probability", "error", "alpha", "weight")
_SHARES = ("importance", "score")
QUANTITIES = (*CARRIED, "impurity", "gain", "loss", *_SHARES)

# Two floats this close, as a share of their scale, count as equal.
TIE_TOLERANCE = 1e-10
_NOISE_PLACES = 7
_LARGEST_EXPONENT = 700


def fraction_of(value: Number) -> Fraction:
    """The number that was typed: 0.1 is 1/10, not the nearest binary float."""
    return Fraction(repr(float(value))) if isinstance(value, float) else Fraction(value)


# A figure is printed many times: in its table, in each working that uses it, and as an answer.
@lru_cache(1024, typed=True)
def round_half_away(value: Number, places: int) -> Decimal:
    """Round as students do, with halves going away from zero. Never gives -0."""
    if isinstance(value, float):
        # 1.005 is stored as 1.00499999…, so noise far below the last place is cleared first.
        cleared = Decimal(f"{value:.15g}").scaleb(places + _NOISE_PLACES).to_integral_value()
        top, bottom = abs(int(cleared)), 10**_NOISE_PLACES
    else:
        top, bottom = abs(value.numerator) * 10 ** max(places, 0), value.denominator
        bottom *= 10 ** max(-places, 0)
    units = (2 * top + bottom) // (2 * bottom)
    return Decimal(f"{units if value >= 0 else -units}e{-places}")


@lru_cache(1024)
def decimal_text(value: Number) -> str:
    """A number's shortest decimal form, without an exponent: 0.0015, 7."""
    return np.format_float_positional(float(value) + 0.0, trim="-")


def tie_margin(value: Number, scale: Any) -> Number:
    """How far a figure may be from `value` and still tie with it. Fractions compare exactly."""
    margin: Number = TIE_TOLERANCE * abs(scale) if isinstance(value, float) else 0
    return margin


def at_least(value: Number, bound: Any) -> bool:
    """value ≥ bound, where a difference that is only rounding error counts as none."""
    return bool(value >= bound - tie_margin(value, bound))


def at_most(value: Number, bound: Any) -> bool:
    return bool(value <= bound + tie_margin(value, bound))


def difference(first: Number, second: Number) -> Number:
    """first − second, where a difference that is only rounding error counts as none."""
    gap = first - second
    margin = tie_margin(gap, first)
    return gap - gap if -margin <= gap <= margin else gap


class Logarithm(float):
    """multiple × ln(argument), which remembers both so that `exp` can undo it exactly."""

    argument: Fraction
    multiple: Fraction


def is_logarithm(value: object) -> TypeGuard[float]:
    return isinstance(value, Logarithm)


class Arithmetic:
    """Makes numbers of the mode's type, and does the sums that differ between modes."""

    def __init__(self, mode: str = "float", digits: Mapping[str, int] | None = None) -> None:
        self.is_exact = mode == "exact"
        self.is_hand = mode == "hand"
        self._digits = digits or {}

    def places(self, quantity: str) -> int | None:
        """The decimal places that the user asked for, if any."""
        default = self._digits.get("default")
        # Whole numbers are no wish to see every share as 0 or 1, nor on paper every gain as 0.
        is_spared = quantity in _SHARES or (self.is_hand and quantity not in CARRIED)
        if is_spared and (default or 0) < 2:
            default = None
        return self._digits.get(quantity, default)

    def number(self, value: Number) -> Number:
        return fraction_of(value) if self.is_exact else float(value)

    def array(self, values: Array) -> Array:
        if self.is_exact:
            return np.array(_each(fraction_of, values.astype(object)), dtype=object)
        return values.astype(float)

    def carry(self, quantity: str, values: Any) -> Any:
        """A figure, or an array of them, as the next step takes it over."""
        if self.is_exact:
            return _each(_within_limit, values)
        if not self.is_hand or quantity not in CARRIED or (places := self.places(quantity)) is None:
            return values
        rounded = _each(lambda value: float(round_half_away(value, places)), values)
        return rounded.astype(float) if isinstance(rounded, np.ndarray) else rounded

    def log(self, values: Any, times: Number = 1) -> Any:
        """times × ln(values)"""
        if self.is_exact:
            return _each(lambda value: _exact_log(value, times), values)
        return times * np.log(values)

    def exp(self, values: Any, times: Number = 1) -> Any:
        """e to the power of times × values"""
        if self.is_exact:
            return _each(lambda value: _exact_exp(value, times), values)
        return np.exp(np.minimum(times * values, _LARGEST_EXPONENT))

    def sqrt(self, values: Any) -> Any:
        # Cancellation can leave a true zero slightly negative.
        return _each(_exact_sqrt, values) if self.is_exact else np.sqrt(np.maximum(values, 0))


def _each(function: Callable[[Any], Any], values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return np.frompyfunc(function, 1, 1)(values)
    return function(values)


def _within_limit(value: Number) -> Number:
    longest = limits.EXACT_FRACTION_DIGITS
    if isinstance(value, Fraction) and value.denominator.bit_length() > longest * math.log2(10):
        raise TracerError(
            f"The fractions have grown past {longest:,} digits, the limit for exact arithmetic. "
            "Use fewer rounds, or --arithmetic float."
        )
    return value


def _exact_log(value: Number, multiple: Number) -> Number:
    if isinstance(value, float) or isinstance(multiple, float):
        return multiple * math.log(value)
    if value == 1:
        return Fraction(0)
    logarithm = Logarithm(multiple * math.log(value))
    logarithm.argument, logarithm.multiple = Fraction(value), Fraction(multiple)
    return logarithm


def _exact_exp(value: Number, multiple: Number) -> Number:
    if isinstance(value, Logarithm):
        power = value.multiple * Fraction(multiple)
        if power.denominator == 1:
            return value.argument**power.numerator
        if power.denominator == 2:
            return _exact_sqrt(value.argument**power.numerator)
    if value == 0 and not isinstance(value, float):
        return Fraction(1)
    return math.exp(min(multiple * value, _LARGEST_EXPONENT))


def _exact_sqrt(value: Number) -> Number:
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return math.sqrt(max(value, 0))
