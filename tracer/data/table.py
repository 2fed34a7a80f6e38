"""A source's cells under their headers, before any column has a type."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Array, Positions, decimal_text
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.frozen import Frozen
from tracer.data.notes import DroppedRows, GuessedEncoding, Note
from tracer.data.numerals import MARKS, fitting_marks, plain_values

# Marks that come along when text is copied from the web, and that nobody can see.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_LONGEST_QUOTE = 40
_NAME_THE_ENCODING = " The file is not Unicode: if its letters are garbled, use --encoding."

Kind: TypeAlias = Literal["numbers", "categories", "text"]
Role: TypeAlias = Literal["target", "weights", "aside"]


class Record(NamedTuple):
    """The cells of one line of a file, or one row of a sheet."""

    line: int
    cells: Sequence[str]


class Declared(NamedTuple):
    """What a file says of a column. `categories` are in order, if it lists them."""

    name: str
    kind: Kind | None
    categories: tuple[str, ...] = ()
    role: Role | None = None


class Column(Frozen):
    """`cells` holds text, with "" for an empty cell, or a frame's numbers, with NaN.

    `has_stored_numbers` says that the source held numbers, so a point in the text is a decimal
    point in any locale. `originals` are the Python values that the cells were made from.
    """

    name: str
    cells: Array
    is_named: bool = True
    is_categorical: bool = False
    has_stored_numbers: bool = False
    originals: Array | None = None
    declared: Declared | None = None

    @property
    def is_text(self) -> bool:
        return bool(self.cells.dtype == object)

    @property
    def role(self) -> Role | None:
        return self.declared.role if self.declared else None

    @property
    def listed(self) -> tuple[str, ...]:
        """The categories that the file lists for the column, if it does."""
        return self.declared.categories if self.declared else ()

    @cached_property
    def text(self) -> str:
        """A cell to a line."""
        return "\n".join(self.texts())

    @cached_property
    def plain(self) -> Array | None:
        """The values of a column of text, if every cell is a plainly written number."""
        return plain_values(self.text)

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which every cell that holds something is a number."""
        if not self.is_text:
            return []
        if self.plain is None:
            return fitting_marks([self.text])
        fits_comma = "." not in self.text or fitting_marks([self.text], ["comma"])
        return list(MARKS) if fits_comma else ["point"]

    def texts(self) -> list[str]:
        if self.is_text:
            texts: list[str] = self.cells.tolist()
            return texts
        if self.cells.dtype.kind != "f":
            return [str(cell) for cell in self.cells.tolist()]
        return ["" if np.isnan(cell) else decimal_text(cell) for cell in self.cells]

    def take(self, positions: Positions) -> "Column":
        originals = None if self.originals is None else self.originals[positions]
        return replace(self, cells=self.cells[positions], originals=originals)


class Table(Frozen):
    """`numbers` count the data rows from 1, and `lines` are their lines in the file, if any.

    `ragged` holds the lines that don't fit under the headers, for a caller who asked for them.
    """

    columns: tuple[Column, ...]
    numbers: Positions
    lines: tuple[int, ...] = ()
    name: str = ""
    credit: str = ""
    separator: str = ""
    is_header_guessed: bool = False
    ragged: tuple[Record, ...] = ()
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def headers(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts() for column in self.columns), strict=True))

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        by_name: dict[str, list[Column]] = {}
        for column in self.columns:
            by_name.setdefault(column.name, []).append(column)
        return by_name

    def column(self, name: str) -> Column:
        found = self._by_name.get(tidy(name))
        if not found:
            raise TracerError(
                f"There is no column {quoted(name)} in {self.name or 'the table'}. "
                + did_you_mean(name, self.headers)
                + (_NAME_THE_ENCODING if GuessedEncoding() in self.notes else "")
            )
        if len(found) > 1:
            raise TracerError(
                f"{len(found)} columns are headed {quoted(name)}. "
                "Rename them, or choose other columns with --features and --target."
            )
        return found[0]

    def without_lists(self) -> "Table":
        """As if the file had not listed any column's categories."""
        columns = (
            replace(column, declared=column.declared and column.declared._replace(categories=()))
            for column in self.columns
        )
        return replace(self, columns=tuple(columns))

    def place(self, position: int, column: Column | None = None) -> str:
        """Where a cell is, to open a message: Row 3, column "x" (line 5 of cars.csv)."""
        place = f"Row {self.numbers[position]}"
        if column is not None:
            place += f", column {quoted(column.name)}"
        return f"{place} (line {self.lines[position]} of {self.name})" if self.lines else place

    def without(self, positions: Positions, reason: Literal["missing", "total"]) -> "Table":
        """The table less some rows, with a note that names them."""
        kept = np.delete(np.arange(len(self)), positions)
        note = DroppedRows(tuple(self.numbers[positions].tolist()), reason)
        return replace(
            self,
            columns=tuple(column.take(kept) for column in self.columns),
            numbers=self.numbers[kept],
            lines=self.lines and tuple(self.lines[position] for position in kept),
            notes=(*self.notes, note),
        )


def tidy(text: str) -> str:
    """Text without the differences that nobody can see: stray spaces, and how é is encoded."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "′"
    return name


def likeness(text: str) -> str:
    """What is left of a category without the slips of typing: letter case, width, a full stop."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def quoted(text: str) -> str:
    return f'"{excerpt(text)}"'


def excerpt(text: str) -> str:
    """A user's text for a message: short, and with nothing that a terminal would act on."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:_LONGEST_QUOTE])
    return f"{shown}..." if len(text) > _LONGEST_QUOTE else shown


def check_size(rows: int, columns: int) -> None:
    for count, limit, things in (
        (rows, limits.ROWS, "rows"),
        (columns, limits.COLUMNS, "columns"),
        (rows * columns, limits.CELLS, "cells"),
    ):
        if count > limit:
            raise TracerError(
                f"The table is past the limit of {limit:,} {things}. Use a part of it."
            )
