"""Whatever brackets a writer chooses, a calculator must get the formula's value."""

import re
from fractions import Fraction
from math import prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.support.documents import F, h, i, long_mean, p, x, y
from tracer.basics import expressions as ex
from tracer.writers.maths.breaking import equation_lines, sides
from tracer.writers.maths.layout import FLAT, Layout
from tracer.writers.maths.tex import TexMaths
from tracer.writers.metrics import maths_width
from tracer.writers.spelling import Spelling

STACKED = Layout(lambda row: True, stacks=True)


def compound(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.one_of(
        several.map(ex.Sum),
        several.map(ex.Product),
        parts.map(ex.Negative),
        parts.map(ex.Group),
        st.builds(ex.Quotient, parts, parts),
        st.builds(ex.Power, parts, st.sampled_from(["2", "3", "-1"]).map(ex.Numeral)),
    )


NUMERALS = st.sampled_from(["2", "7", "-3", "0.5", "-1.25", "1/2", "3/6", "-485/3"]).map(ex.Numeral)
FORMULAS = st.recursive(NUMERALS, compound, max_leaves=8)


def value(formula):
    match formula:
        case ex.Numeral(text):
            return Fraction(text)
        case ex.Sum(terms):
            return sum(map(value, terms))
        case ex.Product(factors):
            return prod(map(value, factors))
        case ex.Negative(operand):
            return -value(operand)
        case ex.Group(inner):
            return value(inner)
        case ex.Quotient(top, bottom):
            return value(top) / value(bottom)
        case ex.Power(base, exponent):
            return value(base) ** value(exponent)


def calculate(typed):
    exact = re.sub(r"[\d.]+", r'Fraction("\g<0>")', typed.replace("^", "**"))
    return eval(exact, {"Fraction": Fraction})


def typed_from_text(formula):
    return Spelling("ascii").maths(FLAT.row(formula))


def typed_from_tex(formula):
    source = TexMaths(str).row(STACKED.row(formula)).replace(r"\times", "*")
    source = re.sub(r"\\[bB]igg?[lr]", "", source)
    source = re.sub(r"\^\{(.*?)\}", r"^(\1)", source)
    while "frac" in source:
        source = re.sub(r"\\t?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", source)
    return source


@pytest.mark.parametrize("typed", [typed_from_text, typed_from_tex])
@settings(max_examples=300, derandomize=True, deadline=None)
@given(formula=FORMULAS)
def test_brackets_keep_the_value(typed, formula):
    try:
        expected = value(formula)
    except ZeroDivisionError:
        assume(False)
    assert calculate(typed(formula)) == expected


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        (ex.HALF * (y - F) ** 2, "½(y − F)²"),
        (p[i] * (1 - p[i]), "pᵢ(1 − pᵢ)"),
        (ex.Numeral("5") - ex.Numeral("-3"), "5 − (−3)"),
        (ex.Numeral("-3") ** 2, "(−3)²"),
        (ex.Numeral("0.1") * h[1](x), "0.1 h₁(x)"),
        (ex.call("ln", p) * y, "ln(p) y"),
        (ex.Summation(y[i]) / 2, "(Σ yᵢ) / 2"),
        (ex.Symbol("γ")[1, 2], "γ₁,₂"),
    ],
)
def test_formulas_are_written_as_a_textbook_would(formula, written):
    assert Spelling().maths(FLAT.row(formula)) == written


@pytest.mark.parametrize("width", [15, 25, 40])
def test_breaking_a_long_sum_loses_nothing(width):
    mean = long_mean()
    lines = equation_lines(mean, FLAT, maths_width, width)
    assert sum((line.body for line in lines), ()) == sum(sides(mean, FLAT), ())
    assert all(maths_width(lines[0].lead + line.body) <= width for line in lines)


def test_a_figure_that_was_never_printed_is_refused():
    with pytest.raises(TypeError, match="Quantity"):
        FLAT.row(ex.Quantity(1.5, 2))
