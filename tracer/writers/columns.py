"""The widths of a table's columns, and the parts that a table too wide for the page is cut into."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeAlias

from msgspec import Struct

from tracer.document.blocks import Table, Text

# A column's position in the table, and the width that it is given.
Part: TypeAlias = dict[int, float]


class Need(Struct, frozen=True):
    """A column's width when it wraps all it may, when only its header wraps, and unwrapped."""

    least: float
    body: float
    whole: float


def fit_columns(needs: Sequence[Need], width: float, gap: float) -> list[Part]:
    """As few parts as will fit, of about equal size. Each begins with the first column."""
    wholes = [max(need.least, need.whole) for need in needs]
    if sum(wholes) + gap * (len(needs) - 1) <= width:
        return [dict(enumerate(wholes))]
    groups = _groups(needs, width, gap, most=len(needs))
    evened = _groups(needs, width, gap, most=-(-(len(needs) - 1) // len(groups)))
    if len(evened) == len(groups):
        groups = evened
    return [_widths({index: needs[index] for index in group}, width, gap) for group in groups]


def upper_tier(table: Table, part: Iterable[int]) -> list[tuple[Text, list[int]]]:
    """Runs of columns, each with the header that they share. Empty if none of them has one."""

    def shared(index: int) -> Text:
        tiers = table.columns[index].tiers
        return tiers[0] if tiers else ()

    runs = [(header, list(run)) for header, run in groupby(part, shared)]
    return runs if any(header for header, _run in runs) else []


def share_of_tier(table: Table, index: int, width: float, gap: float) -> float:
    """The least width of a column, for a header of this width to fit above it and its like."""
    runs = upper_tier(table, range(len(table.columns)))
    return next((width + gap) / len(run) - gap for _header, run in runs if index in run)


def most_abreast(widths: Sequence[float], width: float, gap: float) -> int:
    """How many things to put in each row of a grid, for the fewest rows and the evenest."""
    for rows in range(1, len(widths)):
        abreast = -(-len(widths) // rows)
        if sum(max(widths[n::abreast]) + gap for n in range(abreast)) - gap <= width:
            return abreast
    return 1


def _groups(needs: Sequence[Need], width: float, gap: float, most: int) -> list[list[int]]:
    groups = [[0]]
    for index in range(1, len(needs)):
        used = sum(needs[member].least + gap for member in groups[-1]) + needs[index].least
        if len(groups[-1]) > 1 and (used > width or len(groups[-1]) > most):
            groups.append([0])
        groups[-1].append(index)
    return groups


def _widths(needs: dict[int, Need], width: float, gap: float) -> Part:
    """Spare room unwraps cells before headers, and the nearly unwrapped before the rest."""
    widths = {index: need.least for index, need in needs.items()}
    spare = max(0, width - gap * (len(needs) - 1) - sum(widths.values()))
    for wanted in (
        {index: need.body for index, need in needs.items()},
        {index: need.whole for index, need in needs.items()},
    ):
        lacking = sorted((wanted[index] - widths[index], index) for index in needs)
        for served, (lack, index) in enumerate(lacking):
            extra = max(0, min(lack, spare / (len(lacking) - served)))
            widths[index] += extra
            spare -= extra
    return widths
