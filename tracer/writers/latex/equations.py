"""Displayed equations. Neighbours share a display, with their = signs in line, where they fit."""

from collections.abc import Iterable

from tracer.document.blocks import Equation
from tracer.writers.latex.page import Page
from tracer.writers.latex.prose import MATHS
from tracer.writers.maths.breaking import Line, equation_lines
from tracer.writers.maths.layout import Layout
from tracer.writers.metrics import maths_width

_CONTINUATION_INDENT = 2


def set_equations(equations: Iterable[Equation], page: Page) -> str:
    width = page.width - 1
    # A fraction can't break, so it must fit beside the longest name that shares its line.
    layout = Layout(lambda row: maths_width(row) <= width * 2 / 3 - 4, stacks=True)
    displays: list[list[Line]] = []
    for equation in equations:
        lines = equation_lines(equation, layout, maths_width, width)
        if displays and _width(displays[-1] + lines) <= width:
            displays[-1] += lines
        else:
            displays.append(lines)
    return "\n".join(map(_display, displays))


def _width(lines: list[Line]) -> float:
    lead = max(maths_width(line.lead) for line in lines)
    return lead + max(maths_width(n.body) + _CONTINUATION_INDENT * n.continues for n in lines)


def _display(lines: list[Line]) -> str:
    return f"\\begin{{align*}}\n{MATHS.aligned(lines)}\n\\end{{align*}}"
