"""Spotting the rows of totals and averages that spreadsheets keep under their data."""

import math
import re
from collections.abc import Iterator

import numpy as np

from tracer.basics.arithmetic import decimal_text
from tracer.basics.errors import TracerError
from tracer.data.numerals import fitting_marks, is_number, plain_text
from tracer.data.roles import Roles
from tracer.data.table import Column, Table, quoted

_TOTAL = re.compile(
    r"(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計)"
    r"( ?[:(].*)?",
    re.IGNORECASE,
)
_AVERAGE = re.compile(r"(average|avg|mean|mittelwert|moyenne|media|promedio):?", re.IGNORECASE)
# A total may have an average, a count and the like beneath it.
_LAST_ROWS = 4
# In fewer rows a sum may be chance: 1, 2, 3.
_ROWS_FOR_A_BARE_SUM = 4


def without_totals(table: Table, roles: Roles, missing: str) -> Table:
    """A total is an error, unless rows may be dropped."""
    # A file that declares its columns is no spreadsheet.
    totals = {} if table.columns[0].declared else dict(_totals(table, roles))
    if not totals:
        return table
    if missing != "drop":
        position, label = next(iter(totals.items()))
        keep = f"--categorical {quoted(label.name)}" if label else "--features"
        raise TracerError(
            f"{table.place(position, label)} looks like a total or an average of the rows above. "
            f"Delete the row, or leave it out with --missing drop. If it is data, use {keep}."
        )
    return table.without(np.array(list(totals)), "total")


def _totals(table: Table, roles: Roles) -> Iterator[tuple[int, Column | None]]:
    """Each total's position, and the column that labels it."""
    columns = [column for column in table.columns if column.name not in roles.categorical]
    is_under_a_total = False
    for position in range(max(2, len(table) - _LAST_ROWS), len(table)):
        label = next((column for column in columns if _is_label(column, position)), None)
        if label and (is_under_a_total or _is_summary(table, label, position)):
            is_under_a_total = True
            yield position, label
    if table.lines and not roles.has_chosen_features and _is_bare_sum(table):
        yield len(table) - 1, None


def _is_label(column: Column, position: int) -> bool:
    cell = column.cells[position]
    is_worded = column.is_text and bool(_TOTAL.fullmatch(cell) or _AVERAGE.fullmatch(cell))
    return is_worded and column.texts().count(cell) == 1


def _is_summary(table: Table, label: Column, position: int) -> bool:
    """The words are categories too, as in a total loss or an average grade, so the row decides."""
    has_gaps = any(column.is_text and not column.cells[position] for column in table.columns)
    if has_gaps or is_number(label.cells[position - 1]):
        return True
    figures = [found for column in table.columns if (found := _figures(column, position))]
    if _TOTAL.fullmatch(label.cells[position]):
        is_last = position == len(table) - 1
        is_first_column = label is table.columns[0]
        return (is_last and is_first_column) or any(
            _shows(sum(above), own) for above, own in figures
        )
    return bool(figures) and all(_shows(sum(above) / len(above), own) for above, own in figures)


def _is_bare_sum(table: Table) -> bool:
    """Whether the last row has no label, and holds the sum of every column."""
    for column in table.columns:
        above, own = _figures(column, len(table) - 1) or ([], 0)
        if len(above) < _ROWS_FOR_A_BARE_SUM or own == 0 or not _shows(sum(above), own):
            return False
    return True


def _figures(column: Column, position: int) -> tuple[list[float], float] | None:
    """The numbers above a cell and the number in it, if they all are numbers."""
    cells = [cell for cell in column.texts()[: position + 1] if cell]
    marks = fitting_marks(cells)
    if not marks or len(cells) < 3 or column.cells[position] == "":
        return None
    *above, own = map(float, plain_text("\n".join(cells), marks[0]).split("\n"))
    return (above, own) if math.isfinite(sum(above) + own) else None


def _shows(computed: float, shown: float) -> bool:
    """A sheet may show a figure rounded."""
    places = len(decimal_text(shown).partition(".")[2])
    slack = 0.5 * 10**-places if places else 0
    return math.isclose(computed, shown, abs_tol=slack)
