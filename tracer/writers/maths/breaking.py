"""Long formulas into lines: first at their = signs, then at their loosest operators."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypeAlias

from msgspec import Struct

from tracer.document.blocks import Equation
from tracer.writers.maths.atoms import AtomRow, Token, kind_of
from tracer.writers.maths.layout import Layout

Measure: TypeAlias = Callable[[AtomRow], float]

_BRACKET_COST = 3


class Line(Struct, frozen=True):
    """Lines are aligned where `lead` ends. One that `continues` a side is indented further."""

    lead: AtomRow
    body: AtomRow
    continues: bool = False


def sides(equation: Equation, layout: Layout) -> list[AtomRow]:
    """What follows the name, each with the = or ≈ before it."""
    last_sign = "≈" if equation.is_approximate else "="
    signed = (("=", equation.formula), ("=", equation.working), (last_sign, equation.result))
    return [(Token("operator", sign), *layout.row(side)) for sign, side in signed if side]


def equation_lines(
    equation: Equation, layout: Layout, measure: Measure, width: float
) -> list[Line]:
    """One line if it fits, or else a line for each side, with the = signs under one another."""
    name, rest = layout.row(equation.name), sides(equation, layout)
    whole = tuple(atom for side in rest for atom in side)
    if measure(name + whole) <= width:
        return [Line(name, whole)]

    lines: list[Line] = []
    if measure(name) > width / 3 or not rest:
        rest.insert(0, name)
        name = ()
    room = width - measure(name)
    indent = measure((Token("digits", "000"),))
    for side in rest:
        is_result = side is rest[-1] and equation.result is not None
        if lines and is_result and measure(lines[-1].body + side) <= room - indent:
            lines[-1] = Line(lines[-1].lead, lines[-1].body + side, lines[-1].continues)
            continue
        first, *others = break_row(side, measure, room - indent)
        lines.append(Line(() if lines else name, first))
        lines += [Line((), other, continues=True) for other in others]
    return lines


def break_row(row: AtomRow, measure: Measure, width: float) -> list[AtomRow]:
    """Fill each line at least half, and end it at the cheapest break from there on."""
    costs = dict(_breaks(row))
    lines, start = [], 0
    options: list[tuple[bool, int, int]] = []
    stops = [*costs, len(row)]
    position = 0
    while position < len(stops):
        stop = stops[position]
        used = measure(row[start:stop])
        if used > width and options:
            end = -min(options)[2]
            lines.append(row[start:end])
            start, position, options = end, stops.index(end), []
        elif stop < len(row):
            is_short = used < width / 2
            options.append((is_short, 0 if is_short else costs[stop], -stop))
        position += 1
    return [*lines, row[start:]]


def unbreakable_runs(row: AtomRow) -> list[AtomRow]:
    """The row cut at every place where it may break."""
    cuts = [0, *(position for position, _ in _breaks(row)), len(row)]
    return [row[start:stop] for start, stop in pairwise(cuts)]


def outermost_runs(row: AtomRow, measure: Measure, width: float) -> list[AtomRow]:
    """The row cut at its loosest operators, and each part again while it is wider than `width`."""
    costs = dict(_breaks(row))

    def cut(start: int, stop: int) -> list[AtomRow]:
        inside = {at: cost for at, cost in costs.items() if start < at < stop}
        if not inside or measure(row[start:stop]) <= width:
            return [row[start:stop]]
        least = min(inside.values())
        cuts = [start, *(at for at, cost in inside.items() if cost == least), stop]
        return [run for ends in pairwise(cuts) for run in cut(*ends)]

    return cut(0, len(row))


def _breaks(row: AtomRow) -> Iterator[tuple[int, int]]:
    """Each position that may start a line, and how much a break there hurts."""
    depth = 0
    for position, atom in enumerate(row):
        before = kind_of(row[position - 1]) if position else "operator"
        if before != "operator":
            match atom:
                case Token("operator", "/") if kind_of(row[position + 1]) != "open":
                    # A short divisor stays with what it divides.
                    yield position, (depth + 2) * _BRACKET_COST
                case Token("operator", sign):
                    yield position, depth * _BRACKET_COST + (sign in "+−") + 2 * (sign in "×/")
                case _ if before == "comma":
                    yield position, depth * _BRACKET_COST
                case Token("seam"):
                    yield position, (depth + 2) * _BRACKET_COST
                case Token("gap") if before not in ("function", "sum"):
                    yield position, (depth + 2) * _BRACKET_COST
        depth += (kind_of(atom) == "open") - (kind_of(atom) == "close")
