"""How many places to answer to, and how near an answer must be. All comparing is in decimals."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import QUANTITIES, Number, round_half_away
from tracer.basics.kinds import Kind
from tracer.coursework.answers import COUNTS, Answers
from tracer.narration.figures.printing import places_for
from tracer.scoring.criteria import Similarity, StandardDeviation
from tracer.steps import divided
from tracer.steps.problem import Problem

# Some quiz platforms turn a smaller answer into zero.
SMALLEST_SAFE = 0.0001
# These are put together from parts that a student may round too, so they get two units.
_PIECED_TOGETHER = ("impurity", "gain", "loss", "weight", "importance")
# A Newton step divides by a small rounded total, so its error grows with its size.
_UNITS_PER_SIZE, _LARGEST_SIZE = 5, 10
# With few places, a few units are much of a small figure, and would let a wrong one pass.
_LARGEST_SHARE = Fraction(1, 20)
_TELLING_DIGITS = 3
_JUST_UNDER = 1 - Fraction(1, 10**20)


class Range(NamedTuple):
    """Both ends are in it."""

    low: Fraction
    high: Fraction


def around(centre: Fraction, margin: Fraction | int) -> Range:
    return Range(centre - margin, centre + margin)


class Terms(NamedTuple):
    """`places` has the decimal places to answer to, by quantity. `draws` has each node's features.

    Without `is_stated`, no sheet told the student how to round. Without `takes_fractions`, the
    answers go where only decimals can be read.
    """

    places: Mapping[str, int]
    draws: Mapping[Address, tuple[str, ...]]
    has_tie_rule: bool
    tolerance: Fraction | None = None
    is_stated: bool = True
    takes_fractions: bool = True

    def places_of(self, address: Address) -> int:
        return 0 if address.kind in COUNTS else self.places[quantity_of(address)]


def quantity_of(address: Address) -> str:
    """The entry of `digits` that rounds this figure. On a sheet, scores go with errors."""
    quantity = (address.kind or Kind.VALUE).digits
    return "error" if quantity in ("", "score") else quantity


def places_to_ask(problem: Problem) -> dict[str, int]:
    """`digits`, or else what suits the targets. They never depend on an answer."""
    places = dict.fromkeys(QUANTITIES, places_for(1))
    if len(problem.data) and not problem.data.classes:
        y = problem.data.target.values if problem.data.is_labelled else problem.data.matrix
        is_gradient = problem.settings.algorithm.fits_residuals
        own, squared = places_for(float(np.ptp(y))), places_for(float(np.var(y)))
        places |= {"init": own, "leaf": own, "prediction": own, "loss": squared}
        if not is_gradient or problem.loss.has_target_units:
            spread = own if isinstance(problem.criterion, StandardDeviation) else squared
            places |= {"residual": own, "impurity": spread, "gain": spread}
    asked = {quantity: problem.arithmetic.places(quantity) for quantity in places}
    return places | {quantity: count for quantity, count in asked.items() if count is not None}


def as_decimal(value: Number) -> Fraction:
    """Without floating-point noise: the mean of 0, 0, 0, 1 and 1 is 0.4 exactly."""
    return Fraction(f"{value:.13g}") if isinstance(value, float) else Fraction(value)


def margin(problem: Problem, terms: Terms, address: Address, value: Number) -> Fraction:
    """The teacher's tolerance, or what rounding along the way can account for."""
    if address.kind in COUNTS:
        return Fraction(0)
    if terms.tolerance is not None:
        return terms.tolerance
    quantity = quantity_of(address)
    units: Fraction | int = 2 if quantity in _PIECED_TOGETHER else 1
    if not problem.arithmetic.is_hand:
        size = min(abs(float(value)), _LARGEST_SIZE)
        if _divides_by_hessians(problem, address):
            units += _UNITS_PER_SIZE * as_decimal(size)
        elif quantity == "weight":
            # The total that it is divided by gathers the rounding of every row.
            units += len(problem.data) * as_decimal(size)
    return _unit(terms.places_of(address)) * units


def near_ranges(problem: Problem, terms: Terms, address: Address, value: Number) -> list[Range]:
    """The answers that count as this value."""
    places, exact = terms.places_of(address), as_decimal(value)
    rounded, allowed = _rounded(value, places), margin(problem, terms, address, value)
    if terms.tolerance is not None or address.kind in COUNTS:
        return [around(rounded, 0), around(exact, allowed)]
    # Rounded up or down, the value always counts.
    low, high = around(exact, _unit(places) * _JUST_UNDER)
    low = max(low, Fraction(0)) if rounded > 0 else low
    high = min(high, Fraction(0)) if rounded < 0 else high
    allowed = min(allowed, _LARGEST_SHARE * abs(exact))
    return [Range(low, high), around(exact, allowed), around(rounded, allowed)]


def is_near(
    problem: Problem, terms: Terms, address: Address, answer: Fraction, value: Number
) -> bool:
    # Most answers are the rounded value itself, which always counts.
    if round_half_away(value, terms.places_of(address)) == answer:
        return True
    return any(low <= answer <= high for low, high in near_ranges(problem, terms, address, value))


def from_rounded_parts(answers: Answers, terms: Terms, address: Address) -> Number | None:
    """A gain or a new weight, for a student who writes down its parts and goes on from those."""
    if address.kind is Kind.GAIN and address.is_in_tree:
        places, node = terms.places["impurity"], answers.node(address)
        if node and node.scorer.divides_rows:
            split = answers.get(address.of(Kind.SPLIT))
            return divided.gain_from(node, split, lambda figure: _rounded(figure, places))
        parent, *children = (
            structs.replace(part, impurity=_rounded(part.impurity, places))
            for part in answers.parts_of_gain(address)
        )
        gain: Number = answers.problem.criterion.gain(parent, children)
        return gain
    if address.kind is not Kind.WEIGHT or not address.round:
        return None
    places = terms.places["weight"]
    raw = {
        row: _rounded(answers.get(address.of_row(row, Kind.RAW_WEIGHT)) or 0, places)
        for row in answers.problem.data.numbers.tolist()
    }
    total = sum(raw.values())
    return raw[address.row] / total if total else None


def is_rounding(answer: Fraction, places: int, value: Number) -> bool:
    """Whether the answer is the value to that many places. A half may go either way."""
    return 2 * abs(answer - as_decimal(value)) <= _unit(places)


def is_telling(digits: int, places: int, usual_places: int) -> bool:
    """Whether a rounded answer keeps enough digits to show that it was worked out."""
    return digits >= _TELLING_DIGITS or (
        places >= 2 and (digits >= 2 or places + 2 >= usual_places)
    )


@lru_cache(64)
def _unit(places: int) -> Fraction:
    return Fraction(1, 10) ** places


def _rounded(value: Number, places: int) -> Fraction:
    return Fraction(round_half_away(value, places))


def _divides_by_hessians(problem: Problem, address: Address) -> bool:
    if (
        not (problem.data.classes and address.is_in_tree)
        or problem.criterion.task == "classification"
    ):
        return False
    kind, is_similarity = address.kind, isinstance(problem.criterion, Similarity)
    return kind is Kind.VALUE or (is_similarity and kind in (Kind.IMPURITY, Kind.GAIN))
