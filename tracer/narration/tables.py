"""A textbook's ways to shorten a table of rows."""

from tracer.basics.expressions import Numeral
from tracer.basics.sentences import _
from tracer.document.blocks import Column, Row, Table, Text
from tracer.narration.words import row_list

# In characters: the widest that a turned table may be, and what a gap or a formula is taken for.
_WIDEST, _GAP, _FORMULA = 76, 2, 4
_LONGEST_LABEL = 21


def with_equal_rows_merged(table: Table) -> Table:
    """Rows with the same figures share a line, if that saves a third of the lines."""
    groups: dict[tuple[Text, ...], list[int]] = {}
    for row in table.rows:
        groups.setdefault(row.cells[1:], []).append(row.number or 0)
    labels = [row_list(sorted(numbers)) for numbers in groups.values()]
    if 3 * len(groups) > 2 * len(table.rows) or max(map(len, labels), default=0) > _LONGEST_LABEL:
        return table
    rows = (Row(((label,), *cells)) for label, cells in zip(labels, groups, strict=True))
    return Table((Column((str(_("Rows")),), "left"), *table.columns[1:]), tuple(rows), table.note)


def turned(table: Table) -> Table:
    """With a column for each row, if that saves a third of the lines and fits across a page."""
    headers = tuple(column.header for column in table.columns)
    lines = [headers, *(row.cells for row in table.rows)]
    width = sum(max(map(length_of, line)) + _GAP for line in lines)
    if 3 * len(headers) > 2 * len(lines) or width > _WIDEST:
        return table
    is_answer = any(column.is_answer for column in table.columns)
    top, *others = zip(*lines, strict=True)
    columns = (Column(top[0], "left"), *(Column(cell, "right", is_answer) for cell in top[1:]))
    return Table(columns, tuple(map(Row, others)), table.note)


def width_of(table: Table) -> int:
    """Roughly, in characters."""
    lines = [tuple(column.header for column in table.columns), *(row.cells for row in table.rows)]
    return sum(max(map(length_of, cells)) + _GAP for cells in zip(*lines, strict=True))


def length_of(cell: Text) -> int:
    texts = (part.text if isinstance(part, Numeral) else part for part in cell)
    return sum(len(text) if isinstance(text, str) else _FORMULA for text in texts)
