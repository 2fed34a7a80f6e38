"""A column's cells as numbers or as categories."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.data.dataset import UNSEEN, Variable
from tracer.data.notes import DecimalCommas, Note, ThousandsCommas, ThousandsPoints
from tracer.data.numerals import MARKS, is_number, plain_text
from tracer.data.table import Column, Table, quoted

# What a float would not print back: 0.50, 5., 1e3, +1, .5, 07, -0, or sixteen whole digits.
# Apart, because a pattern that opens with a fixed character is searched for much faster.
_RESPELT = tuple(
    map(re.compile, ("e", "E", r"\+", r"\.(?:\d*0)?\n", r"\n-?(?:\.|0\d|\d{16})", "\n-0\n"))
)


class NumberReader:
    """Reads a table's columns of numbers, and notes how it took their commas and points."""

    def __init__(self, table: Table, decimal: str | None) -> None:
        self._table = table
        self._decimal = decimal
        self._notes: dict[Note, None] = {}

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(self._notes)

    def within(self, rows: Table) -> "NumberReader":
        """The same reader, for some of the table's rows."""
        if rows is self._table:
            return self
        reader = NumberReader(rows, self._decimal)
        reader._notes = self._notes
        return reader

    def read(self, column: Column, otherwise: str = "") -> Variable:
        """`otherwise` ends the message for a cell that is no number, with a way round it."""
        if not column.is_text:
            return Variable(column.name, self._in_range(column, column.cells.astype(float)))
        mark = self._mark(column)
        if mark not in column.marks:
            raise self._not_a_number(column, mark, otherwise)
        self._note(column.text, mark)
        plain = plain_text(column.text, mark)
        is_as_typed = plain == column.text
        numerals = column.cells if is_as_typed else np.array(plain.split("\n"), dtype=object)
        values = column.plain if is_as_typed else None
        values = self._in_range(column, numerals.astype(float) if values is None else values)
        lines = f"\n{plain}\n"
        is_respelt = any(pattern.search(lines) for pattern in _RESPELT)
        return Variable(column.name, values, typed=numerals if is_respelt else None)

    def _mark(self, column: Column) -> str:
        """The setting decides, or else the column's own cells, or else the rest of the table."""
        if column.has_stored_numbers:
            return "point"
        if self._decimal:
            return self._decimal
        if len(column.marks) < len(MARKS):
            return column.marks[0] if column.marks else _commoner_mark(column.texts())
        if "." not in column.text and "," not in column.text:
            return "point"
        cells = column.texts()
        doubtful = next(at for at, cell in enumerate(cells) if "." in cell or "," in cell)
        cell, others = cells[doubtful], self._proven_marks
        # Semicolons part the cells in just those countries where 1.234 is over a thousand.
        if "." in cell and self._table.separator != ";" and "comma" not in others:
            return "point"
        if len(others) == 1:
            return others[0]
        point, comma = (plain_text(cell, mark) for mark in MARKS)
        raise TracerError(
            f"{self._table.place(doubtful, column)} holds {quoted(cell)}, which can be read in "
            f"two ways. Use --decimal point for {point}, or --decimal comma for {comma}."
        )

    @cached_property
    def _proven_marks(self) -> list[str]:
        """The marks of the columns that are numbers under only one, as 0.5 and 1,25 are."""
        fitting = [column.marks for column in self._table.columns]
        return [mark for mark in MARKS if [mark] in fitting]

    def _note(self, text: str, mark: str) -> None:
        if "," in text:
            self._notes[DecimalCommas() if mark == "comma" else ThousandsCommas()] = None
        if "." in text and mark == "comma":
            self._notes[ThousandsPoints()] = None

    def _not_a_number(self, column: Column, mark: str, otherwise: str) -> TracerError:
        cells = column.texts()
        at, cell = next((at, cell) for at, cell in enumerate(cells) if not is_number(cell, mark))
        fault = "is not a number"
        if is_number(cell):
            fault += f" with a decimal {mark}. Use one mark throughout (--decimal names it)"
        else:
            fault += ". Type the number alone, with any unit in the header"
        place = self._table.place(at, column)
        return TracerError(f"{place} holds {quoted(cell)}, which {fault}{otherwise}.")

    def _in_range(self, column: Column, values: Array) -> Array:
        if (too_large := np.flatnonzero(np.abs(values) > limits.LARGEST_NUMBER)).size:
            raise TracerError(
                f"{self._table.place(too_large[0], column)} holds {values[too_large[0]]:g}. "
                f"Numbers must lie between -{limits.LARGEST_NUMBER:g} "
                f"and {limits.LARGEST_NUMBER:g}."
            )
        return values + 0.0


def _commoner_mark(cells: Sequence[str]) -> str:
    """In a column with a fault, the mark that blames the fewest cells."""
    return max(MARKS, key=lambda mark: sum(is_number(cell, mark) for cell in cells))


def encode(name: str, cells: Sequence[str], categories: Sequence[str]) -> Variable:
    """Each cell as its index among the categories."""
    codes = {category: code for code, category in enumerate(categories)}
    values = np.array([codes.get(cell, UNSEEN) for cell in cells], dtype=float)
    typed = np.array(cells, dtype=object) if (values == UNSEEN).any() else None
    return Variable(name, values, tuple(categories), typed)
