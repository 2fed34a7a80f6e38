"""Cells that hold no value, and the rows that have them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tracer.basics.errors import TracerError
from tracer.basics.warning import warn
from tracer.data.cells import holds_numbers, missing_cells, stands_for_nothing
from tracer.data.dataset import Variable
from tracer.data.notes import KeptPlaceholders
from tracer.data.numerals import parse_number
from tracer.data.roles import Roles
from tracer.data.table import Column, Table, quoted, tidy
from tracer.settings.declared import KEEPS_GAPS, Settings

WAYS = (
    "fractional divides them among the branches, as C4.5 does; default_branch sends them down "
    "the better one, as XGBoost does"
)


def with_known_cells(
    table: Table, column: Column, is_numeric: bool, read: Callable[[Table, Column], Variable]
) -> Variable:
    """Read the cells that hold a value. The others are NaN."""
    gaps = missing_cells(column, is_numeric)
    if not gaps.any():
        return read(table, column)
    values = np.full(len(gaps), np.nan)
    if gaps.all():
        return Variable(column.name, values, None if is_numeric else column.listed or None)
    kept = np.flatnonzero(~gaps)
    # The other columns stay whole: they only help to tell a decimal comma from a point.
    lines = table.lines and tuple(table.lines[position] for position in kept)
    known = read(replace(table, numbers=table.numbers[kept], lines=lines), column.take(kept))
    values[~gaps], typed = known.values, None
    if known.typed is not None:
        typed = np.full(len(gaps), "", dtype=object)
        typed[~gaps] = known.typed
    return replace(known, values=values, typed=typed)


def with_gaps(table: Table, missing_values: Sequence[str] | None) -> Table:
    """Those cells are emptied. An item is a cell if it can be, and otherwise a list of them."""
    marks: set[str] = set()
    for item in missing_values or ():
        is_whole = "," not in item or any(c.is_text and item in c.texts() for c in table.columns)
        marks.update(map(tidy, [item] if is_whole else item.split(",")))
    if not marks - {""}:
        return table
    return replace(table, columns=tuple(_emptied(column, marks) for column in table.columns))


def _emptied(column: Column, marks: set[str]) -> Column:
    numbers = [number for mark in marks if (number := parse_number(mark)) is not None]
    if not column.is_text:
        is_gap = np.isin(column.cells, numbers)
        emptied = np.where(is_gap, np.nan, column.cells)
        return replace(column, cells=emptied) if is_gap.any() else column
    cells = column.texts()
    if numbers and holds_numbers(column):
        # -999.0 is -999, but room 0999 is not room 999.
        marks = marks | {cell for cell in set(cells) if parse_number(cell) in numbers}
    kept = np.array(["" if cell in marks else cell for cell in cells], dtype=object)
    if declared := column.declared:
        categories = tuple(category for category in declared.categories if category not in marks)
        declared = declared._replace(categories=categories)
    return replace(column, cells=kept, declared=declared)


def without_missing(table: Table, roles: Roles, numeric: set[str], missing: str) -> Table:
    """Where features may have gaps, only a row without its target or its weight is left out."""
    needed = [
        name for name in roles.used if missing not in KEEPS_GAPS or name not in roles.features
    ]
    columns = [table.column(name) for name in needed]
    gaps = np.array([missing_cells(column, column.name in numeric) for column in columns])
    is_incomplete = gaps.any(axis=0)
    if not is_incomplete.any():
        return table
    if missing != "error" and not is_incomplete.all():
        return table.without(np.flatnonzero(is_incomplete), "missing")
    position = int(is_incomplete.argmax())
    column = columns[gaps[:, position].argmax()]
    cell = column.texts()[position]
    fault = f"holds {quoted(cell)} in place of a value" if cell else "is empty"
    cure = "Fill it in, or leave out such rows with --missing drop."
    if column.name in roles.features:
        cure = f"Fill it in, or say what to do: --missing drop leaves such rows out; {WAYS}."
    if cell and column.name in numeric and column.name in roles.features:
        cure += f" If it is a category, use --categorical {quoted(column.name)}."
    if is_incomplete.all():
        cure = "Every row lacks a value: fill them in, or choose other columns with --features."
        cure += f" To keep them, --missing {WAYS}." if column.name in roles.features else ""
    raise TracerError(f"{table.place(position, column)} {fault}. {cure}")


def noting_placeholders(table: Table, names: Sequence[str], settings: Settings) -> Table:
    """Among categories NA is a category. Whoever expects gaps is told, and so is anyone of a ?."""
    if settings.missing_values is not None:
        return table
    kept: dict[str, None] = {}
    holders = []
    for column in map(table.column, names):
        cells = dict.fromkeys(column.texts())
        found = [
            cell
            for cell in cells
            if cell == "?" or (settings.missing != "error" and stands_for_nothing(cell))
        ]
        if found and not column.listed and not cells.keys() <= {"+", "-", "–"}:
            kept |= dict.fromkeys(found)
            holders.append(column.name)
    if not kept:
        return table
    others = " and elsewhere" if len(holders) > 1 else ""
    warn(
        f"In {quoted(holders[0])}{others}, {' or '.join(map(quoted, kept))} is read as a category. "
        f"If it means that the value is missing, use --missing-values {quoted(','.join(kept))}; "
        'if not, --missing-values "".'
    )
    return replace(table, notes=(*table.notes, KeptPlaceholders(tuple(kept))))
