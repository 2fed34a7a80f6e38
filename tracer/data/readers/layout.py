"""Finding the table among a file's records: its header, its rows and what surrounds them."""

from collections import Counter
from collections.abc import Collection
from typing import Literal

import numpy as np

from tracer.basics.errors import TracerError
from tracer.data.notes import SkippedLines
from tracer.data.numerals import is_number
from tracer.data.table import Column, Record, Table, check_size, quoted

_SAMPLE_RECORDS = 60


def lay_out(
    records: list[Record],
    name: str,
    *,
    separator: str = "",
    stored: Collection[int] = (),
    keep_ragged: bool = False,
) -> Table:
    """`stored` lists the columns in which a workbook stores numbers."""
    records = [record for record in records if any(record.cells)]
    if not records:
        raise TracerError(f"There is no table in {name}: it is empty.")
    start = _header_position(records[:_SAMPLE_RECORDS], keep_ragged)
    stop = len(records) if keep_ragged else _footnote_position(records, start)
    header, body = records[start], records[start + 1 : stop]

    fitting = [record for record in body if _fits(record, header)]
    ragged = tuple(record for record in body if not _fits(record, header))
    if ragged and not keep_ragged:
        raise _ragged_error(ragged[0], header, name)
    return Table(
        columns=_columns(header, fitting, stored),
        numbers=np.arange(1, len(fitting) + 1),
        lines=tuple(record.line for record in fitting),
        name=name,
        separator=separator,
        ragged=ragged,
        notes=(*_skipped(records[:start], "above"), *_skipped(records[stop:], "below")),
    )


def _filled(record: Record) -> int:
    return sum(map(bool, record.cells))


def _has_numbers(record: Record) -> bool:
    return any(map(is_number, record.cells))


def _header_position(records: list[Record], may_be_ragged: bool) -> int:
    """The header is the first full record, if what stands above it can only be titles."""
    counts = Counter(_filled(record) for record in records if _filled(record) > 1)
    if not counts:
        return 0
    width = max(counts, key=lambda count: (counts[count], count))
    if not may_be_ragged and (position := _header_under_wide_titles(records, width)):
        return position
    first_wide = next(at for at, record in enumerate(records) if _filled(record) > 1)
    first_full = next(at for at, record in enumerate(records) if _filled(record) >= width)
    if first_full == 0:
        return 0
    above, header, below = records[first_full - 1], records[first_full], records[first_full + 1 :]
    is_set_apart = header.line > above.line + 1 and _filled(above) < width - 1
    heads_numbers = not may_be_ragged and any(map(_has_numbers, below))
    if not _has_numbers(header) and (is_set_apart or heads_numbers):
        return first_full
    # pandas and R leave the corner above their row labels empty.
    if not above.cells[0] and _filled(above) == width - 1:
        return first_full - 1
    return first_wide


def _header_under_wide_titles(records: list[Record], width: int) -> int | None:
    """A title such as "Cars, 2024" may have as many cells as a row, so more has to give it away."""
    for position, (above, header, first) in enumerate(
        zip(records, records[1:], records[2:], strict=False), 1
    ):
        if _has_numbers(header):
            break
        signs = [
            header.line - above.line > first.line - header.line,
            len(above.cells) != len(header.cells),
            _has_numbers(above),
        ]
        heads_numbers = all(map(_has_numbers, records[position + 1 :]))
        if _filled(header) == width and sum(signs) + heads_numbers > 1:
            return position
    return None


def _footnote_position(records: list[Record], start: int) -> int:
    """Footnotes are lone cells of text at the end, set off from the table by an empty line."""
    stop = len(records)
    if _filled(records[start]) > 1:
        for position in range(len(records) - 1, start + 1, -1):
            record = records[position]
            if _filled(record) > 1 or _has_numbers(record):
                break
            if record.line > records[position - 1].line + 1:
                stop = position
    return stop


def _skipped(records: list[Record], side: Literal["above", "below"]) -> list[SkippedLines]:
    return [SkippedLines(records[0].line, records[-1].line, side)] if records else []


def _fits(record: Record, header: Record) -> bool:
    """Lengths may differ only by empty cells at the end."""
    return not any(record.cells[len(header.cells) :]) and not any(header.cells[len(record.cells) :])


def _ragged_error(record: Record, header: Record, name: str) -> TracerError:
    count, expected = len(record.cells), len(header.cells)
    cure = "Put quotes round a cell that holds the separator" if count > expected else "Mend it"
    return TracerError(
        f"Line {record.line} of {name} has {count} {'cell' if count == 1 else 'cells'}, but the "
        f"header on line {header.line} has {expected}. The line starts {quoted(record.cells[0])}. "
        f"{cure}, or name the right separator with --separator."
    )


def _columns(header: Record, body: list[Record], stored: Collection[int]) -> tuple[Column, ...]:
    width = len(header.cells)
    check_size(len(body), width)
    grid = np.full((len(body), width), "", dtype=object, order="F")
    for row, record in zip(grid, body, strict=True):
        row[: len(record.cells)] = record.cells[:width]
    return tuple(
        Column(
            title or f"column {index + 1}",
            grid[:, index],
            is_named=bool(title),
            has_stored_numbers=index in stored,
        )
        for index, title in enumerate(header.cells)
        if title or any(grid[:, index])
    )
