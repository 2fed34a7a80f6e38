"""What a student's calculator makes of a line of working."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from importlib import import_module
from typing import Any

from tracer.basics import expressions as ex
from tracer.basics.arithmetic import Number, fraction_of

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": math.log,
    "log": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "sign": lambda value: Fraction((value > 0) - (value < 0)),
    "median": lambda *values: import_module("statistics").median(values),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}
_LARGEST_EXACT_POWER = 1_000
_COMPARISONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
_value_of = lru_cache(1024)(Fraction)


def evaluate(expression: ex.Expression) -> Any:
    """An exact fraction, unless a logarithm, a root or a power of e makes it a float."""
    match expression:
        case ex.Numeral(text):
            return _value_of(text)
        case ex.Quantity(value):
            return fraction_of(value)
        case ex.Group(inner):
            return evaluate(inner)
        case ex.Negative(operand):
            return -evaluate(operand)
        case ex.Sum(terms):
            return reduce(operator.add, map(evaluate, terms))
        case ex.Product(factors):
            return reduce(operator.mul, map(evaluate, factors))
        case ex.Quotient(numerator, denominator):
            return evaluate(numerator) / evaluate(denominator)
        case ex.Power(base, exponent):
            number, power = evaluate(base), evaluate(exponent)
            return (float(number) if abs(power) > _LARGEST_EXACT_POWER else number) ** power
        case ex.Call(function, arguments, base):
            return _FUNCTIONS[function](*map(evaluate, (*arguments, base) if base else arguments))
    raise TypeError(f"A calculator can't work out a {type(expression).__name__}.")


def values_of(working: ex.Expression) -> list[Number] | None:
    """The value of each stage of a working such as a = b, or None if one has no value."""
    stages = (working.left, working.right) if isinstance(working, ex.Relation) else (working,)
    try:
        return list(map(evaluate, stages))
    except (ArithmeticError, ValueError):
        return None


def chosen_case(expression: ex.Expression) -> ex.Expression:
    """Of a formula with two cases, the one that its numbers call for."""
    if not isinstance(expression, ex.Cases):
        return expression
    test = expression.condition
    holds = _COMPARISONS[test.comparison](evaluate(test.left), evaluate(test.right))
    return expression.then if holds else expression.otherwise
