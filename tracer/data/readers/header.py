"""Telling a table's header from the titles above it and the data below."""

from collections import Counter

from tracer.data.cells import stands_for_nothing
from tracer.data.numerals import is_number
from tracer.data.table import Record


def filled(record: Record) -> int:
    return sum(map(bool, record.cells))


def has_numbers(record: Record) -> bool:
    return any(map(is_number, record.cells))


def header_position(records: list[Record], may_be_ragged: bool, may_have_wide_titles: bool) -> int:
    """The header is the first full record, if what stands above it can only be titles."""
    counts = Counter(filled(record) for record in records if filled(record) > 1)
    if not counts:
        return 0
    width = max(counts, key=lambda count: (counts[count], count))
    if may_have_wide_titles and (position := _under_wide_titles(records, width)):
        return position
    first_wide = next(at for at, record in enumerate(records) if filled(record) > 1)
    first_full = next(at for at, record in enumerate(records) if filled(record) >= width)
    if first_full == 0:
        return 0
    above, header, below = records[first_full - 1], records[first_full], records[first_full + 1 :]
    is_set_apart = header.line > above.line + 1 and filled(above) < width - 1
    heads_numbers = not may_be_ragged and any(map(has_numbers, below))
    if not _is_data(header, below) and (is_set_apart or heads_numbers):
        return first_full
    # pandas and R leave the corner above their row labels empty.
    if not above.cells[0] and filled(above) == width - 1:
        return first_full - 1
    return first_wide


def _under_wide_titles(records: list[Record], width: int) -> int | None:
    """A title such as "Cars, 2024" may have as many cells as a row, so more has to give it away."""
    for position, (above, header, first) in enumerate(
        zip(records, records[1:], records[2:], strict=False), 1
    ):
        below = records[position + 1 :]
        if has_numbers(header) or (filled(header) == width and _is_data(header, below)):
            break
        signs = [
            header.line - above.line > first.line - header.line,
            # A separator at the end of a line is no sign.
            filled(above) != width,
            has_numbers(above),
            all(map(has_numbers, below)),
        ]
        if filled(header) == width and sum(signs) > 1:
            return position
    return None


def _is_data(record: Record, below: list[Record]) -> bool:
    """Names are words that don't come again in their columns, and not just NA above numbers."""
    rows = [other.cells for other in below if list(other.cells) != list(record.cells)]
    pairs = {pair for row in rows for pair in zip(record.cells, row, strict=False) if pair[0]}
    above_numbers = {top for top, cell in pairs if is_number(cell)}
    return (
        has_numbers(record)
        or any(top == cell for top, cell in pairs)
        or (bool(above_numbers) and all(map(stands_for_nothing, above_numbers)))
    )
