"""The numbers that the marker would accept for a figure, and those that it would call a slip.

The marker judges an answer once it has it. A quiz has to list them all beforehand, as ranges.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Number, round_half_away
from tracer.coursework.answers import Answers, form_of
from tracer.coursework.marking.matching import Matcher
from tracer.coursework.marking.reading.replies import Reply
from tracer.coursework.marking.reading.typed_numbers import read_numbers
from tracer.coursework.marking.slips import explanations, likely_slips
from tracer.coursework.online.gaps import NumberGap, Slip
from tracer.coursework.precision import (
    Range,
    Terms,
    around,
    as_decimal,
    from_rounded_parts,
    near_ranges,
)

# The ranges agree with the marker on any answer with up to so many places more than are asked.
EXTRA_PLACES = 2


def number_gap(readings: Sequence[Answers], terms: Terms, address: Address) -> NumberGap:
    """The first of the `readings` is the key. The others round in other ways."""
    key = readings[0]
    figure, value = key.figure_of(address), key.get(address)
    places = terms.places_of(figure)
    alike = (one for one in readings if one.figure_of(address) == figure)
    accepted = _merged(found for one in alike for found in _accepted(key, one, terms, figure))
    words = explanations(key.problem)
    slips = (
        Slip(wrong, str(words[name]))
        for name, ranges in _slips(key, terms, figure)
        if (wrong := tuple(r for r in _merged(ranges) if not _is_within(r, accepted)))
    )
    answer = f"{round_half_away(value, places):f}"
    return NumberGap(answer, as_decimal(value), places, accepted, tuple(dict.fromkeys(slips)))


def decimal(number: Fraction, least_places: int = 0) -> str:
    """All its digits, with no exponent. It must have an end."""
    places = least_places
    while (number * 10**places).denominator > 1:
        places += 1
    return f"{round_half_away(number, places):f}"


def _accepted(key: Answers, answers: Answers, terms: Terms, figure: Address) -> Iterator[Range]:
    value, places = answers.get(figure), terms.places_of(figure)
    if value is None or form_of(figure, answers.problem) != "number":
        return
    yield from _near(key, terms, figure, value)
    pieced = from_rounded_parts(answers, terms, figure) if terms.tolerance is None else None
    if pieced is not None:
        yield _shortened(_roundings(pieced, places), places + EXTRA_PLACES)


def _slips(key: Answers, terms: Terms, figure: Address) -> Iterator[tuple[str, Iterable[Range]]]:
    matcher = Matcher(key.problem, terms)
    for places in range(terms.places_of(figure)):
        short = read_numbers(f"{round_half_away(key.get(figure), places):f}")
        if matcher.slip(key, figure, Reply("number", short)) == "too_few_places":
            yield "too_few_places", [around(short[0].value, 0)]
    for name, value in likely_slips(key, figure):
        if value is not None and math.isfinite(value):
            yield name, _near(key, terms, figure, float(value))


def _near(key: Answers, terms: Terms, figure: Address, value: Number) -> Iterator[Range]:
    places = terms.places_of(figure)
    for near in near_ranges(key.problem, terms, figure, value):
        yield _shortened(near, places + EXTRA_PLACES)
    # A right rounding to more places counts, however small the teacher's tolerance.
    for more in range(places + 1, places + EXTRA_PLACES):
        yield from (around(end, 0) for end in _shortened(_roundings(value, more), more))
    yield _shortened(_roundings(value, places + EXTRA_PLACES), places + EXTRA_PLACES + 1)


def _roundings(value: Number, places: int) -> Range:
    return around(as_decimal(value), Fraction(1, 2 * 10**places))


def _shortened(span: Range, places: int) -> Range:
    """Its ends are moved inwards to so many places, which may leave it empty."""
    scale = 10**places
    low, high = math.ceil(span.low * scale), math.floor(span.high * scale)
    return Range(Fraction(low, scale), Fraction(high, scale))


def _merged(ranges: Iterable[Range]) -> tuple[Range, ...]:
    merged: list[Range] = []
    for low, high in sorted(span for span in ranges if span.low <= span.high):
        if merged and low <= merged[-1].high:
            merged[-1] = Range(merged[-1].low, max(high, merged[-1].high))
        else:
            merged.append(Range(low, high))
    return tuple(merged)


def _is_within(span: Range, ranges: Iterable[Range]) -> bool:
    return any(low <= span.low and span.high <= high for low, high in ranges)
