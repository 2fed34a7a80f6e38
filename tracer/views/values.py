"""The engine's numbers and arrays as Python's, numpy's and pandas' own."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions
from tracer.steps.problem import Problem

if TYPE_CHECKING:
    import pandas as pd


def plain(problem: Problem, value: Any) -> Number:
    """A float, or a Fraction where exact arithmetic has one."""
    is_fraction = problem.arithmetic.is_exact and not isinstance(value, float)
    return Fraction(value) if is_fraction else float(value) + 0.0


def plain_array(problem: Problem, values: Array) -> Array:
    """Always a copy, so that no user can change the record."""
    if values.dtype != object:
        return values.astype(float)
    numbers = [plain(problem, value) for value in values.flat]
    return np.array(numbers).reshape(values.shape)


def outcomes(problem: Problem, values: Array) -> Array:
    """Predictions or targets: numbers, or the classes' own labels."""
    labels = problem.data.labels
    if not labels:
        return plain_array(problem, values)
    are_alike = {type(label) for label in labels} in ({int}, {float}, {bool})
    return np.array(labels, dtype=None if are_alike else object)[values]


def row_numbers(problem: Problem, positions: Positions) -> tuple[int, ...]:
    return tuple(problem.data.numbers[positions].tolist())


def by_row(problem: Problem, lines: Array, name: str) -> "pd.Series[Any] | pd.DataFrame":
    """A Series from one line of figures, or a DataFrame from a line for each class."""
    import pandas as pd

    index = pd.Index(problem.data.numbers, name="row", copy=True)
    values = plain_array(problem, lines)
    if len(values) == 1:
        return pd.Series(values[0], index, name=name)
    return pd.DataFrame(values.T, index, pd.Index(problem.data.labels, name="class"))
