"""Displayed equations. Neighbours share a display, with their = signs in line, where they fit."""

from math import inf

from tracer.document.blocks import Equation
from tracer.writers.caching import cached
from tracer.writers.latex.page import Page, Slab, even_runs
from tracer.writers.latex.prose import MATHS
from tracer.writers.maths.atoms import height
from tracer.writers.maths.breaking import Line
from tracer.writers.maths.tex import typeset_lines
from tracer.writers.metrics import maths_width

_CONTINUATION_INDENT = 2
# In ems, for each `height` that a line may have; and the space around a display.
_LINE_HEIGHTS = (1.75, 2.1, 3.3, 4.2)
_GAP = 1.2


@cached(64)
def set_equations(equations: tuple[Equation, ...], page: Page) -> list[Slab]:
    width = page.width - 1
    room = inf if page.flows else page.height - _GAP
    displays: list[list[Line]] = []
    for equation in equations:
        lines = typeset_lines(equation, width)
        shared = displays[-1] + lines if displays else []
        # Short displays pack better into slides.
        if shared and _width(shared) <= width and sum(_heights(shared)) <= 0.7 * room:
            displays[-1] = shared
        else:
            displays += (lines[run] for run in even_runs(_heights(lines), room))
    return [Slab(_display(lines), sum(_heights(lines)) + _GAP, "display") for lines in displays]


def _heights(lines: list[Line]) -> list[float]:
    return [_LINE_HEIGHTS[height(line.lead + line.body)] for line in lines]


def _width(lines: list[Line]) -> float:
    lead = max(maths_width(line.lead) for line in lines)
    return lead + max(maths_width(n.body) + _CONTINUATION_INDENT * n.continues for n in lines)


def _display(lines: list[Line]) -> str:
    return f"\\begin{{align*}}\n{MATHS.aligned(lines)}\n\\end{{align*}}"
