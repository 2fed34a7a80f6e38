"""Making a table of a file's records: its header, its rows and what surrounds them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.data.notes import SkippedLines
from tracer.data.readers.header import filled, has_numbers, header_position
from tracer.data.table import Column, Declared, Record, Table, check_size, quoted

_SAMPLE_RECORDS = 60
_RECORDS_AT_ONCE = 200

_T = TypeVar("_T")


def lay_out(
    records: list[Record],
    name: str,
    *,
    has_header: bool | None = None,
    separator: str = "",
    stored: Collection[int] = (),
    keep_ragged: bool = False,
) -> Table:
    """`stored` lists the columns in which a workbook stores numbers.

    Unless `has_header` says, there is a header, and it may be under titles as wide as itself.
    """
    records = [record for record in records if (cells := record.cells) and (cells[0] or any(cells))]
    if not records:
        raise TracerError(f"There is no table in {name}: it is empty.")
    start = 0
    if has_header is not False:
        sample = records[:_SAMPLE_RECORDS]
        start = header_position(sample, keep_ragged, has_header is None and not keep_ragged)
    stop = len(records) if keep_ragged else _footnote_position(records, start)
    first, body = records[start], records[start + (has_header is not False) : stop]

    fitting = [record for record in body if _fits(record, first)]
    ragged = tuple(Record(r.line, list(r.cells)) for r in body if not _fits(r, first))
    if ragged and not keep_ragged:
        model = "line" if has_header is False else "the header on line"
        raise _ragged_error(ragged[0], f"{model} {first.line} has", len(first.cells), name)
    titles = [""] * len(first.cells) if has_header is False else first.cells
    columns = (
        Column(title or f"column {at + 1}", cells, bool(title), has_stored_numbers=at in stored)
        for at, (title, cells) in enumerate(
            zip(titles, _columns(fitting, len(titles)), strict=True)
        )
        if title or any(cells)
    )
    return replace(
        _table(tuple(columns), fitting, name),
        separator=separator,
        is_header_guessed=has_header is None,
        ragged=ragged,
        notes=(*_skipped(records[:start], "above"), *_skipped(records[stop:], "below")),
    )


def declared_table(declared: Sequence[Declared], body: list[Record], name: str) -> Table:
    """For a format that says what each column holds, and so leaves nothing to be found."""
    header = Record(1, [each.name for each in declared])
    for record in body:
        if not _fits(record, header):
            raise _ragged_error(record, "the header has", len(declared), name)
    columns = [
        Column(
            each.name or f"column {at + 1}",
            cells,
            is_named=bool(each.name),
            is_categorical=each.kind == "categories",
            has_stored_numbers=each.kind == "numbers",
            declared=each,
        )
        for at, (each, cells) in enumerate(
            zip(declared, _columns(body, len(declared)), strict=True)
        )
    ]
    return _table(tuple(columns), body, name)


def numbered_table(tables: Sequence[_T], name: str, sheet: str | None) -> _T:
    """A page's one table, or the one that `sheet` numbers."""
    by_number = {str(number): table for number, table in enumerate(tables, 1)}
    chosen = by_number.get(sheet or ("1" if len(tables) == 1 else ""))
    if chosen is None:
        raise TracerError(
            f"The tables in {name} are numbered 1 to {len(tables)}. Choose one, as in --sheet 1."
        )
    return chosen


def _table(columns: tuple[Column, ...], body: list[Record], name: str) -> Table:
    return Table(columns, np.arange(1, len(body) + 1), tuple(record.line for record in body), name)


def _footnote_position(records: list[Record], start: int) -> int:
    """Footnotes are lone cells of text at the end, set off from the table by an empty line."""
    stop = len(records)
    if filled(records[start]) > 1:
        for position in range(len(records) - 1, start + 1, -1):
            record = records[position]
            if filled(record) > 1 or has_numbers(record):
                break
            if record.line > records[position - 1].line + 1:
                stop = position
    return stop


def _skipped(records: list[Record], side: Literal["above", "below"]) -> list[SkippedLines]:
    return [SkippedLines(records[0].line, records[-1].line, side)] if records else []


def _fits(record: Record, header: Record) -> bool:
    """Lengths may differ only by empty cells at the end."""
    length, width = len(record.cells), len(header.cells)
    return length == width or not (any(record.cells[width:]) or any(header.cells[length:]))


def _ragged_error(record: Record, model: str, expected: int, name: str) -> TracerError:
    count = len(record.cells)
    cure = "Put quotes round a cell that holds the separator" if count > expected else "Mend it"
    return TracerError(
        f"Line {record.line} of {name} has {count} {'cell' if count == 1 else 'cells'}, but "
        f"{model} {expected}. The line starts {quoted(record.cells[0])}. "
        f"{cure}, or name the right separator with --separator."
    )


def _columns(body: list[Record], width: int) -> list[Array]:
    """A column's cells are made together, to lie together in memory and be quick to go through."""
    check_size(len(body), width)
    pieces: list[list[str]] = [[] for _ in range(width)]
    for start in range(0, len(body), _RECORDS_AT_ONCE):
        rows = (list(record.cells) for record in body[start : start + _RECORDS_AT_ONCE])
        padded = (row + [""] * (width - len(row)) if len(row) < width else row for row in rows)
        for piece, cells in zip(pieces, zip(*padded, strict=False), strict=False):
            piece.append("\n".join(cells))
    return [np.array("\n".join(piece).split("\n")[: len(body)], dtype=object) for piece in pieces]
