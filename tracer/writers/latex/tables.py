"""Tables in booktabs style: split by columns when too wide, and by rows when too long."""

from collections.abc import Iterator
from math import ceil, inf

from msgspec import Struct

from tracer.document.blocks import Row, Table, Text
from tracer.writers.characters import with_curly_quotes
from tracer.writers.columns import Need, Part, fit_columns
from tracer.writers.latex.page import Page, Slab, even_runs, figure_slab
from tracer.writers.latex.prose import least_width, line_count, prose, prose_width

_GAP = 1.1
_NARROW_COLUMN = 8
_BLANK_WIDTH = 4
# In ems: a line of a table, one with room for handwriting, and the three rules.
_LINE, _BLANK_LINE, _RULES = 1.36, 2.1, 1.8
# A table no taller than this stays on one page.
_SHORT_TABLE = 22
# The most that \tracerroom leaves for the header and first rows of a longtable.
_LONG_TABLE_TOP = 10


def set_table(table: Table, page: Page) -> list[Slab]:
    has_mark = any(row.is_chosen for row in table.rows)
    needs = [_need(table, index, page) for index in range(len(table.columns))]
    parts = fit_columns(needs, page.small_width - _GAP * (1 + has_mark), _GAP)
    note_height = _LINE * line_count(table.note, page.small_width) if table.note else 0
    grids = (_Grid(table, needs, part, has_mark) for part in parts)
    slabs = [slab for grid in grids for slab in grid.slabs(page, note_height)]
    if table.note:
        note = rf"\tracernote{{{prose(with_curly_quotes(table.note))}}}"
        slabs[-1] = Slab(f"{slabs[-1].source}\n{note}", slabs[-1].height + note_height)
    return slabs


def _need(table: Table, index: int, page: Page) -> Need:
    column = table.columns[index]
    cells = [row.cells[index] for row in table.rows]
    body = max((prose_width(cell) if cell else _BLANK_WIDTH for cell in cells), default=0)
    widest = page.small_width / 2 - 2 * _GAP
    if column.align == "right" and body <= widest:
        least = body
    else:
        # A row can't break across pages, so a long cell needs a column wide enough to hold it.
        least = min(body, widest, max(_NARROW_COLUMN, 2.5 * _LINE * body / page.small_height))
        least = max([least, *(least_width(cell, _NARROW_COLUMN) for cell in cells)])
    header = prose_width(column.header)
    least = max(least, least_width(column.header, _NARROW_COLUMN), min(widest, header / 4))
    return Need(least, body, max(body, header))


class _Grid(Struct, frozen=True):
    """The columns of a table that go side by side."""

    table: Table
    needs: list[Need]
    widths: Part
    has_mark: bool

    def slabs(self, page: Page, note_height: float) -> Iterator[Slab]:
        rows = self.table.rows
        headers = tuple(column.header for column in self.table.columns)
        frame = _RULES + self._height(Row(headers))
        heights = [self._height(row) for row in rows]
        is_long = frame + sum(heights) > _SHORT_TABLE
        if page.flows and is_long and frame + sum(heights[:2]) <= _LONG_TABLE_TOP:
            yield figure_slab(self._longtable(), frame + sum(heights))
        else:
            for run in even_runs(heights, page.small_height - frame - note_height):
                yield figure_slab(self._tabular(rows[run]), frame + sum(heights[run]))

    def _tabular(self, rows: tuple[Row, ...]) -> str:
        lines = [*self._head(), *map(self._row, rows), r"\bottomrule"]
        return self._environment("tracertable", lines)

    def _longtable(self) -> str:
        *rows, last = map(self._row, self.table.rows)
        # Starred, so that no page begins or ends with a row by itself.
        rows = [row + "*" * (n in (0, len(rows) - 1)) for n, row in enumerate(rows)]
        lines = [*self._head(), r"\endhead", r"\bottomrule", r"\endfoot", *rows, last]
        return "{\\small\n" + self._environment("longtable", lines) + "}"

    def _environment(self, name: str, lines: list[str]) -> str:
        columns = "c" * self.has_mark + "".join(map(self._column, self.widths))
        body = "".join(f"  {line}\n" for line in lines)
        return f"\\begin{{{name}}}{{{columns}}}\n{body}\\end{{{name}}}"

    def _column(self, index: int) -> str:
        if self._wraps(index):
            return rf">{{{self._ragged(index)}\arraybackslash}}p{{{self._length(index)}}}"
        return self.table.columns[index].align[0]

    def _head(self) -> list[str]:
        cells = [""] * self.has_mark + [self._header(index) for index in self.widths]
        return [r"\toprule", " & ".join(cells) + r" \\", r"\midrule"]

    def _header(self, index: int) -> str:
        header = self.table.columns[index].header
        if prose_width(header) <= self.widths[index] + 1e-6:
            return prose(header, inf)
        text = prose(header, self.widths[index])
        return rf"\parbox[b]{{{self._length(index)}}}{{{self._ragged(index)}\strut {text}\strut}}"

    def _row(self, row: Row) -> str:
        mark = [r"\tracerchosen" if row.is_chosen else ""] * self.has_mark
        return " & ".join(mark + [self._cell(row.cells[n], n) for n in self.widths]) + r" \\"

    def _cell(self, cell: Text, index: int) -> str:
        if not cell:
            return r"\tracerblank"
        return prose(cell, self.widths[index] if self._wraps(index) else inf)

    def _height(self, row: Row) -> float:
        return max(
            _LINE * line_count(row.cells[index], width + 1e-6) if row.cells[index] else _BLANK_LINE
            for index, width in self.widths.items()
        )

    def _wraps(self, index: int) -> bool:
        return self.needs[index].body > self.widths[index] + 1e-6

    def _ragged(self, index: int) -> str:
        return r"\raggedright" if self.table.columns[index].align == "left" else r"\raggedleft"

    def _length(self, index: int) -> str:
        return f"{ceil(self.widths[index] * 10) / 10:g}em"
