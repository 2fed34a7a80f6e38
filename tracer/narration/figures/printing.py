"""Figures into numerals, with enough digits that every equation survives a calculator."""

import math
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np
from msgspec import Struct

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Arithmetic, Logarithm, Number, decimal_text, round_half_away
from tracer.basics.expressions import HALF, Expression, Numeral, Quantity, call, rewrite
from tracer.document.blocks import Equation
from tracer.narration.figures.calculator import evaluate, values_of

EXTRA_PLACES = 4
# A fraction is short, and is shown as one, while its numerator times its denominator is below this.
_SHORT_FRACTION = 10**9
_READABLE_FRACTION = 10**40
_SAME = 1e-12
# A float has no more digits than this, so a larger figure gets seven, and a power of ten.
_HUGE = 1e15
_NEEDS_A_POWER = re.compile(r"-?(0\.0{8}\d+|\d{16,})")


class Format(Struct, frozen=True, order=True):
    """The decimal places of a group of figures, such as a column."""

    places: int

    def __call__(self, value: Any) -> Quantity:
        return Quantity(value.item() if isinstance(value, np.generic) else value, self.places)


def places_for(size: float) -> int:
    """Two places for figures of 10 or more, and otherwise four, or three significant digits."""
    if size >= _HUGE:
        return 6 - math.floor(math.log10(size))
    if size >= 10 or size == 0:
        return 2
    return max(4, 2 - math.floor(math.log10(size)))


def fewest_places(values: Any, most: int) -> Format:
    """As many places as show all the values in full, up to `most`."""
    floats = np.asarray(values, dtype=float)
    noise = floats.size and _SAME * min(np.abs(floats).max(), 1e6)
    for places in range(most if floats.size else 0):
        if np.abs(floats.round(places) - floats).max() <= noise:
            return Format(places)
    return Format(most)


def constant(value: Number) -> Numeral:
    """A setting or a count, as it would be typed."""
    if isinstance(value, Fraction) and Fraction(decimal_text(value)) != value:
        return Numeral(str(value))
    return Numeral(decimal_text(value))


def times(factor: Number, expression: Expression) -> Expression:
    """factor × expression, leaving out a factor of 1."""
    if factor == 1:
        return expression
    return (HALF if factor == 0.5 else constant(factor)) * expression


class Printer:
    """If it `is_terse`, exactly 0.5 isn't 0.5000. If it `marks_rounding`, 2/3 ≈ 0.7."""

    def __init__(
        self, arithmetic: Arithmetic, *, is_terse: bool = False, marks_rounding: bool = False
    ) -> None:
        self._arithmetic, self._is_terse, self._marks_rounding = (
            arithmetic,
            is_terse,
            marks_rounding,
        )

    def format(self, quantity: str, values: Any, size: Any = None) -> Format:
        """The places that the user asked for, or else those that suit `size`, or the largest value.

        Without a request, figures that are all round get no idle zeros.
        """
        if (asked := self._arithmetic.places(quantity)) is not None:
            return Format(asked)
        size = size or np.abs(np.asarray(values, dtype=float)).max(initial=0)
        return fewest_places(values, places_for(abs(float(size))))

    def told_apart(self, first: Number, second: Number, spell: Format) -> Format:
        """With more places, if two figures that differ would be printed alike."""
        for finer in map(Format, range(spell.places, spell.places + 12)):
            if self.numeral(finer(first)) != self.numeral(finer(second)):
                return finer
        return spell

    def numeral(self, quantity: Quantity, extra: int = 0) -> Numeral:
        """With `extra` places, as far as they hold anything but zeros."""
        if self._is_fraction(quantity.value, _SHORT_FRACTION):
            return Numeral(str(quantity.value))
        numeral = _decimal(quantity.value, quantity.places, extra)
        has_zeros = self._is_terse and "." in numeral.text and numeral.text.endswith("0")
        if has_zeros and _is_same(Fraction(numeral.text), quantity.value):
            return Numeral(numeral.text.rstrip("0").rstrip("."))
        return numeral

    def is_rounded(self, quantity: Quantity) -> bool:
        return not _is_same(Fraction(self.numeral(quantity).text), quantity.value)

    def symbolic(self, value: Number) -> Expression | None:
        """A logarithm of exact arithmetic as it stands, such as ½ ln 4."""
        if isinstance(value, Logarithm) and self._is_fraction(value.argument, _SHORT_FRACTION):
            return times(value.multiple, call("ln", Numeral(str(value.argument))))
        return None

    def printed(self, expression: Expression) -> Expression:
        return self._printed(expression) or rewrite(expression, self._printed)

    def equation(
        self,
        name: Expression,
        formula: Expression | None,
        working: Expression | None,
        result: Quantity,
        address: Address | None,
    ) -> Equation:
        """The working gets the shortest numerals that give the printed result."""
        shown = self.numeral(result)
        is_inexact = self._arithmetic.is_exact and self.is_rounded(result)
        anchor = None if address is None else str(address)
        line = partial(Equation, name, formula, result=_with_power(shown), address=anchor)
        if working is None or isinstance(working, Quantity | Numeral) or _spells(working, shown):
            return line(None, is_approximate=is_inexact)
        working = _each_quantity(working, lambda part: self.symbolic(part.value) or part)
        for attempt in self._attempts(working):
            if self._gives(attempt, result, shown):
                is_cut = self._marks_rounding and not _is_same(evaluate(attempt), evaluate(shown))
                return line(self.printed(attempt), is_approximate=is_inexact or is_cut)
        nearest = self.nearest(working, result)
        return line(nearest and self.printed(nearest), is_approximate=True)

    def nearest(self, working: Expression, result: Quantity) -> Expression | None:
        """A working that comes within the last place, for a line that no numerals make exact."""
        allowed = max(10.0**-result.places, 1e-9 * abs(float(result.value)))
        for spell in (partial(self.numeral, extra=EXTRA_PLACES), _in_full):
            attempt = _each_quantity(working, spell)
            values = values_of(attempt)
            if values and all(abs(float(value - result.value)) <= allowed for value in values):
                return attempt
        return None

    def _printed(self, part: Expression) -> Expression | None:
        if isinstance(part, Quantity):
            part = self.numeral(part)
        return _with_power(part) if isinstance(part, Numeral) else None

    def _attempts(self, working: Expression) -> Iterator[Expression]:
        for extra in range(EXTRA_PLACES + 1):
            yield _each_quantity(working, partial(self.numeral, extra=extra))
        yield _each_quantity(working, self._as_fraction)

    def _gives(self, working: Expression, result: Quantity, shown: Numeral) -> bool:
        values, wanted = values_of(working), evaluate(shown)
        if values is None:
            return False
        if self._is_fraction(result.value, _SHORT_FRACTION):
            return all(_is_same(value, wanted) for value in values)
        return all(round_half_away(value, result.places) == wanted for value in values)

    def _is_fraction(self, value: Number, limit: int) -> bool:
        if isinstance(value, float) or not self._arithmetic.is_exact:
            return False
        return value.denominator == 1 or max(1, abs(value.numerator)) * value.denominator < limit

    def _as_fraction(self, quantity: Quantity) -> Numeral:
        if self._is_fraction(quantity.value, _READABLE_FRACTION):
            return Numeral(str(quantity.value))
        decimal = self.numeral(quantity, EXTRA_PLACES)
        simple = Fraction(quantity.value).limit_denominator(10_000)
        is_better = _is_same(simple, quantity.value) and Fraction(decimal.text) != simple
        return Numeral(str(simple)) if is_better else decimal


@lru_cache(4096, typed=True)
def _decimal(value: Number, places: int, extra: int) -> Numeral:
    text = f"{round_half_away(value, places + extra):f}"
    # 309.6147 is 309.61 elsewhere, which 309.615 would seem to contradict.
    is_half = 0 < extra < 2 * EXTRA_PLACES and text.endswith("5".ljust(extra, "0"))
    if is_half and round_half_away(Fraction(text), places) != round_half_away(value, places):
        return _decimal(value, places, extra + 1)
    if idle := min(extra, max(places + extra, 0)):
        text = (text[:-idle] + text[-idle:].rstrip("0")).rstrip(".")
    return Numeral(text)


def _with_power(numeral: Numeral) -> Expression:
    """A very large or very small numeral as 9.69 × 10⁻²⁴, so that nobody has to count zeros."""
    if not _NEEDS_A_POWER.fullmatch(numeral.text):
        return numeral
    if not (number := Decimal(numeral.text)):
        return Numeral("0")
    digits, _, power = f"{number:e}".partition("e")
    if number.adjusted() > 0:
        digits = digits.rstrip("0").rstrip(".")
        # A long whole number of exact arithmetic has no zeros to spare the reader.
        if len(digits) > 15:
            return numeral
    return Numeral(digits) * Numeral("10") ** int(power)


def _spells(working: Expression, result: Numeral) -> bool:
    """Whether the working is only the result's own fraction, as in 1 / 5 = 1/5."""
    top, slash, bottom = result.text.partition("/")
    return bool(slash) and working == Numeral(top) / Numeral(bottom)


def _in_full(quantity: Quantity) -> Numeral:
    return Numeral(decimal_text(quantity.value))


def _is_same(first: Any, second: Any) -> bool:
    if isinstance(first, float) or isinstance(second, float):
        return math.isclose(first, second, rel_tol=_SAME, abs_tol=1e-15 * (first * second == 0))
    return bool(first == second)


def _each_quantity(expression: Expression, spell: Callable[[Quantity], Expression]) -> Expression:
    return rewrite(expression, lambda part: spell(part) if isinstance(part, Quantity) else None)
