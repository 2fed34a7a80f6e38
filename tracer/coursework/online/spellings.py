"""The right answers to a gap as texts, for a platform that can only compare those."""

import math
from collections.abc import Iterator
from fractions import Fraction

from tracer.basics.arithmetic import round_half_away
from tracer.coursework.online.gaps import NumberGap
from tracer.coursework.online.numbers import EXTRA_PLACES, decimal

_LARGEST_DENOMINATOR = 1000


def count_of(gap: NumberGap) -> int:
    """How many numbers are right, of those with the places that are asked for."""
    return sum(map(len, _in_units(gap)))


def spellings_of(gap: NumberGap) -> list[str]:
    """The key comes first. After the numbers to the places asked come some finer ones."""
    unit = Fraction(1, 10) ** gap.places
    finer = (round_half_away(gap.value, gap.places + more + 1) for more in range(EXTRA_PLACES))
    texts = [
        gap.answer,
        *(decimal(count * unit, gap.places) for counts in _in_units(gap) for count in counts),
        *(f"{number:f}" for number in finer),
    ]
    spelt = (spelling for text in texts for spelling in _ways_to_type(text))
    return list(dict.fromkeys([*spelt, *_fraction(gap.value)]))


def _in_units(gap: NumberGap) -> list[range]:
    scale = Fraction(10) ** gap.places
    return [
        range(math.ceil(low * scale), math.floor(high * scale) + 1) for low, high in gap.accepted
    ]


def _ways_to_type(text: str) -> Iterator[str]:
    """With or without the zeros at either end, with either decimal mark, and with either minus."""
    sign, (whole, _point, places) = text.startswith("-"), text.lstrip("-").partition(".")
    tails = [places[:end] for end in range(len(places), len(places.rstrip("0")) - 1, -1)]
    for minus in ("-", "−") if sign else ("",):
        for tail in tails:
            if not tail:
                yield minus + whole
            else:
                heads = (whole, "") if whole == "0" else (whole,)
                yield from (f"{minus}{head}{mark}{tail}" for mark in ".," for head in heads)


def _fraction(value: Fraction) -> Iterator[str]:
    simple = value.limit_denominator(_LARGEST_DENOMINATOR)
    if simple.denominator > 1 and math.isclose(simple, value, rel_tol=1e-12):
        yield str(simple)
