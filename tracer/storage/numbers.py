"""Figures in a file: floats as they are, and in exact arithmetic fractions as text."""

import math
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Number, is_logarithm
from tracer.basics.errors import TracerError
from tracer.steps.problem import Problem
from tracer.storage import schema
from tracer.storage.faults import require

_LARGEST_FACTOR = math.sqrt(sys.float_info.max)


def write_number(problem: Problem, value: Any) -> schema.Figure:
    if is_logarithm(value):
        parts = (_fraction_text(getattr(value, part)) for part in ("multiple", "argument"))
        return schema.Logarithm(float(value), *parts)
    if problem.arithmetic.is_exact and not isinstance(value, float):
        return _fraction_text(Fraction(value))
    if not math.isfinite(value):
        raise TracerError("A figure is too large to save. Lower --learning-rate.")
    return float(value) + 0.0


def write_numbers(problem: Problem, values: Iterable[Any]) -> schema.Figures:
    if isinstance(values, np.ndarray) and values.dtype == float and np.isfinite(values).all():
        return list((values + 0.0).tolist())
    return [write_number(problem, value) for value in values]


def write_outcomes(problem: Problem, values: Iterable[Any]) -> schema.Figures:
    """Predictions: numbers, or classes by name."""
    classes = problem.data.classes
    return [classes[code] for code in values] if classes else write_numbers(problem, values)


def read_number(problem: Problem, figure: schema.Figure) -> Number:
    if isinstance(figure, float):
        return figure
    require(problem.arithmetic.is_exact, "It has a fraction, but its arithmetic is not exact.")
    if isinstance(figure, str):
        return _fraction(figure)
    argument = _fraction(figure.argument)
    require(argument > 0, "It has the logarithm of a number that is not positive.")
    logarithm: Number = problem.arithmetic.log(argument, _fraction(figure.multiple))
    require(math.isclose(logarithm, figure.value, rel_tol=1e-6), "A logarithm's value is wrong.")
    return logarithm


def read_numbers(
    problem: Problem, figures: Sequence[schema.Figure], count: int, what: str
) -> Array:
    require(len(figures) == count, f"{what} has {len(figures)} figures, and needs {count}.")
    numbers = [read_number(problem, figure) for figure in figures]
    return np.array(numbers, dtype=object if problem.arithmetic.is_exact else float)


def read_by_row(problem: Problem, figures: Sequence[schema.Figure], what: str) -> Array:
    return read_numbers(problem, figures, len(problem.data), what)


def require_moderate(figures: Any, what: str) -> None:
    """For figures that the working multiplies together, so that no product can overflow."""
    largest = np.abs(np.array(figures, dtype=float)).max()
    require(largest < _LARGEST_FACTOR, f"{what} is too large to work with.")


# Through Decimal, since Python refuses to convert between text and very long integers.
def _fraction_text(value: Fraction) -> str:
    top = str(Decimal(int(value.numerator)))
    return top if value.denominator == 1 else f"{top}/{Decimal(int(value.denominator))}"


def _fraction(text: str) -> Fraction:
    parts = text.removeprefix("-").split("/")
    is_fraction = len(parts) <= 2 and all(part.isascii() and part.isdigit() for part in parts)
    require(is_fraction, f'"{text[:40]}" is not a number.')
    value = Fraction(*(int(Decimal(part)) for part in text.split("/")))
    require(abs(value) < 10**300, "A fraction is too large.")
    return value
