"""Displayed equations. Neighbours share a display, with their = signs in line, where they fit."""

from math import inf

from tracer.document.blocks import Equation
from tracer.writers.latex.page import Page, Slab, chosen_by_tex, even_runs
from tracer.writers.latex.prose import MATHS
from tracer.writers.maths.atoms import height
from tracer.writers.maths.tex import Display, display_width, shared_lines, typeset_lines

# In ems, for each `height` that a line may have; and the space around a display.
_LINE_HEIGHTS = (1.75, 2.1, 3.3, 4.2)
_GAP = 1.2
# The lines, in ems, that a hosted equation has a layout for.
_HOSTED_WIDTHS = (44, 33, 22, 14)
# Beside something else, an equation wider than this takes more lines.
_PANEL_WIDTH = 20


def set_equations(equations: tuple[Equation, ...], page: Page, share_lines: bool) -> list[Slab]:
    if not page.is_hosted:
        displays = _displays(equations, page.width - 1, page.slab_room - _GAP, share_lines)
        return [
            Slab(
                f"\\begin{{align*}}\n{MATHS.grid(rows)}\n\\end{{align*}}", _tall([rows]), "display"
            )
            for rows in displays
        ]
    layouts = [_displays(equations, width, inf, share_lines) for width in _HOSTED_WIDTHS]
    sources = [
        "".join(f"\\tracerdisplay{{\n{MATHS.grid(rows)}}}" for rows in displays)
        for displays in layouts
    ]
    pairs = zip(_HOSTED_WIDTHS, layouts, strict=True)
    likely = next((layout for width, layout in pairs if width <= page.width + 3), layouts[-1])
    return [Slab(chosen_by_tex(sources), _tall(likely), "display")]


def equation_width(equation: Equation) -> float:
    """The shortest line on which it is set as on a panel's longest, with its fractions whole."""
    lines = typeset_lines(equation, _PANEL_WIDTH)
    # Pythons add floats differently, so a line of exactly its own width might or might not hold it.
    width = display_width(lines) + 1e-6
    while width < _PANEL_WIDTH and typeset_lines(equation, width) != lines:
        width += 0.5
    return width + 1


def _displays(
    equations: tuple[Equation, ...], width: float, room: float, share_lines: bool
) -> list[Display]:
    if share_lines and (rows := shared_lines(equations, width)):
        return [rows[run] for run in even_runs(_heights(rows), room)]
    displays: list[Display] = []
    for equation in equations:
        rows = [[line] for line in typeset_lines(equation, width)]
        shared = displays[-1] + rows if displays else []
        fits = shared and display_width([line for (line,) in shared]) <= width
        # Short displays pack better into slides.
        if fits and (room == inf or sum(_heights(shared)) <= 0.7 * room):
            displays[-1] = shared
        else:
            displays += (rows[run] for run in even_runs(_heights(rows), room))
    return displays


def _heights(rows: Display) -> list[float]:
    return [max(_LINE_HEIGHTS[height(line.lead + line.body)] for line in row) for row in rows]


def _tall(displays: list[Display]) -> float:
    return sum(sum(_heights(rows)) + _GAP for rows in displays)
