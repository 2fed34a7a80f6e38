"""Columns that are probably no features: identifiers, dates and row numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tracer.basics.errors import TracerError
from tracer.basics.warning import warn
from tracer.data.numerals import is_number
from tracer.data.roles import Roles
from tracer.data.table import Column, Table, quoted

_IDENTIFIER_HEADER = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|id[ _.-].*|#|no\.|nr\.?|rid|tid|index|row|obs|"
    r"(row|case|record|serial|student|roll|patient|customer|sample)[ _.]?(id|no\.?|number|#))"
    r"|.*[a-z](ID|Id)"
)
# These may head a real feature too, but not one that counts 1, 2, 3.
_COUNTER_HEADER = re.compile(
    r"no|(s|sl|sr)\.? ?no\.?|case|example|instance|observation|record|sample", re.IGNORECASE
)
_NAME_HEADER = re.compile(r"((first|last|full|student)[ _]?)?name|surname|e-?mail", re.IGNORECASE)
# R's row names keep their gaps when rows are taken out.
_ROW_NAMES_HEADER = re.compile(r"row[ _.]?names?", re.IGNORECASE)
_SERIAL = re.compile(r"(\D+)(\d{1,9})")
# In fewer rows than these, values that all differ may well be a feature.
_ROWS_FOR_A_HEADER = 3
_ROWS_FOR_A_SERIAL = 8
_ROWS_FOR_ANY_TEXT = 20

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"({_MONTHS})[a-z]*\.?"
# Slow to compile, so that waits for a cell with a month or four digits.
_DATE = (
    r"(?i)(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})|(19|20)\d\d-[01]\d"
    rf"|\d\d?\.?[- ]{_MONTH}([-, ]+\d{{2,4}})?|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})"
    r"([ T]\d\d?:\d\d.*)?"
)


class NotAFeature(TracerError):
    """`columns` are all that look like no feature, and `others` are the features without them."""

    columns: tuple[str, ...]
    others: tuple[str, ...]


def for_learners(table: Table, roles: Roles, numeric: set[str], learners: Sequence[str]) -> Roles:
    """Listed learners choose the columns that they name, and have no use for the doubtful ones."""
    text = ",".join(learners).casefold()
    if "all" in map(str.strip, text.split(",")):
        return roles
    named = {
        n for n in roles.features if re.search(rf"(?<!\w){re.escape(n.casefold())}(?!\w)", text)
    }
    unused = {column.name for column in _doubtful(table, roles, numeric)} - named
    features = tuple(name for name in roles.features if name not in unused)
    return (
        replace(roles, features=features, chosen=roles.chosen.union(features))
        if features
        else roles
    )


def _doubtful(table: Table, roles: Roles, numeric: set[str]) -> list[Column]:
    unasked = (table.column(name) for name in roles.features if name not in roles.chosen)
    return [
        column
        for column in unasked
        if not column.is_categorical
        and (_is_dates(column) or _is_identifier(column, column.name in numeric))
    ]


def check_default_features(table: Table, roles: Roles, numeric: set[str]) -> None:
    """Identifiers and dates become features only when they are asked for by name."""
    if doubtful := _doubtful(table, roles, numeric):
        first = doubtful[0]
        error = NotAFeature(
            f"{table.place(0, first)} holds {quoted(first.texts()[0])}, and the column looks "
            f"like {'a date' if _is_dates(first) else 'an identifier'}, not a feature. List the "
            "columns to split on with --features; to keep this one, include it."
        )
        error.columns = tuple(column.name for column in doubtful)
        error.others = tuple(name for name in roles.features if name not in error.columns)
        raise error


def warn_of_row_numbers(table: Table, roles: Roles) -> None:
    """A first feature that counts the rows may be meant, as a day or a dose, so it stays."""
    name, *others = roles.features
    if name in roles.chosen or not others or len(table) < _ROWS_FOR_A_HEADER:
        return
    try:
        offsets = set(table.numbers - table.column(name).cells.astype(float))
    except ValueError:
        return
    if offsets in ({0}, {1}) or _ROW_NAMES_HEADER.fullmatch(name):
        rest = ",".join(others)
        example = f" {quoted(rest)}" if quoted(rest) == f'"{rest}"' else " and the other columns"
        warn(
            f"The column {quoted(name)} counts the rows, and is used as a feature. To leave it "
            f"out, use --features{example}. To keep it without this warning, list it there too."
        )


def _is_dates(column: Column) -> bool:
    return column.is_text and not column.marks and all(map(_is_date, column.cells))


def _is_date(cell: str) -> bool:
    has_month = any(month in cell.lower() for month in _MONTHS.split("|"))
    return (has_month or sum(map(str.isdecimal, cell)) >= 4) and bool(re.fullmatch(_DATE, cell))


def _is_identifier(column: Column, is_numeric: bool) -> bool:
    rows = len(column.cells)
    if _IDENTIFIER_HEADER.fullmatch(column.name):
        cells = column.texts()
        has_fractions = any("." in cell and is_number(cell) for cell in cells)
        return len(set(cells)) == rows >= _ROWS_FOR_A_HEADER and not has_fractions
    if _COUNTER_HEADER.fullmatch(column.name) and is_numeric:
        counting = [str(number) for number in range(1, rows + 1)]
        return rows >= _ROWS_FOR_A_HEADER and column.texts() == counting
    if is_numeric or len(set(column.cells)) < rows:
        return False
    if _NAME_HEADER.fullmatch(column.name):
        return rows >= _ROWS_FOR_A_HEADER
    return rows >= _ROWS_FOR_ANY_TEXT or (rows >= _ROWS_FOR_A_SERIAL and _is_serial(column))


def _is_serial(column: Column) -> bool:
    """D1, D2, D3 and so on."""
    return all(
        before and after and before[1] == after[1] and int(before[2]) + 1 == int(after[2])
        for before, after in pairwise(map(_SERIAL.fullmatch, column.cells))
    )
