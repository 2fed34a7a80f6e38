"""Tables in booktabs style: split by columns when too wide, and by rows when too long."""

from collections.abc import Iterator
from math import ceil, inf

from msgspec import Struct

from tracer.document.blocks import Row, Table, Text
from tracer.writers.caching import cached
from tracer.writers.characters import with_curly_quotes
from tracer.writers.columns import Need, Part, fit_columns
from tracer.writers.latex.page import Page, Slab, even_runs, figure_slab
from tracer.writers.latex.prose import least_width, line_count, prose, prose_width

_GAP = 1.1
# How many more ems fit a line in \footnotesize than in \small.
_FOOTNOTE_EMS = 1.08
_NARROW_COLUMN = 8
_BLANK_WIDTH = 4
# Sums of widths carry rounding noise.
_SLACK = 1e-6
# In ems: a line of a table, one with room for handwriting, and the three rules.
_LINE, _BLANK_LINE, _RULES = 1.36, 2.1, 1.8
# A table no taller than this stays on one page.
_SHORT_TABLE = 25
# The most that \tracerroom leaves for the header and first rows of a longtable.
_LONG_TABLE_TOP = 10


# A class's sheets share most of their tables.
@cached(64)
def set_table(table: Table, page: Page) -> list[Slab]:
    has_mark = any(row.is_chosen for row in table.rows)
    needs = [_need(table, index, page) for index in range(len(table.columns))]
    width = page.small_width - _GAP * (1 + has_mark)
    layouts = {
        "": fit_columns(needs, width, _GAP),
        r"\footnotesize": fit_columns(needs, width * _FOOTNOTE_EMS, _GAP * _FOOTNOTE_EMS),
    }

    def cost(size: str) -> tuple[int, bool]:
        """Smaller type is a lesser evil than a further part, or than wrapped cells."""
        parts = layouts[size]
        return len(parts), any(needs[n].body > part[n] + _SLACK for part in parts for n in part)

    size = min(layouts, key=cost)
    parts = layouts[size]
    return [
        slab
        for part in parts
        for slab in _Grid(table, needs, part, has_mark, size).slabs(page, part is parts[-1])
    ]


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


def _note(note: Text) -> str:
    return rf"\tracernote{{{prose(with_curly_quotes(note))}}}"


class _Grid(Struct, frozen=True):
    """The columns of a table that go side by side. `size` is a command, if not \\small."""

    table: Table
    needs: list[Need]
    widths: Part
    has_mark: bool
    size: str

    def slabs(self, page: Page, is_last: bool) -> Iterator[Slab]:
        rows, note = self.table.rows, self.table.note if is_last else ()
        note_height = _LINE * line_count(note, page.small_width) + 0.5 if note else 0
        frame = _RULES + self._height(Row(tuple(column.header for column in self.table.columns)))
        heights = [self._height(row) for row in rows]
        is_long = frame + sum(heights) > _SHORT_TABLE
        if page.flows and is_long and frame + sum(heights[:2]) <= _LONG_TABLE_TOP:
            yield figure_slab(self._longtable(note), frame + sum(heights) + note_height)
            return
        *runs, last = even_runs(heights, page.small_height - frame - note_height)
        for run in runs:
            yield figure_slab(self._tabular(rows[run], ()), frame + sum(heights[run]))
        yield figure_slab(self._tabular(rows[last], note), frame + sum(heights[last]) + note_height)

    def _tabular(self, rows: tuple[Row, ...], note: Text) -> str:
        lines = [*self._head(), *map(self._row, rows), r"\bottomrule"]
        source = self._environment("tabular", lines) + (f"\\\\*\n{_note(note)}" if note else "")
        return f"\\begin{{tracerfigure}}{self.size}\n{source}\n\\end{{tracerfigure}}"

    def _longtable(self, note: Text) -> str:
        lines = [*self._head(), r"\endhead", r"\bottomrule", r"\endfoot"]
        if note:
            across = rf"\multicolumn{{{self.has_mark + len(self.widths)}}}{{c}}{{{_note(note)}}}"
            lines += [r"\bottomrule", across, r"\endlastfoot"]
        *rows, last = map(self._row, self.table.rows)
        # Starred, so that no page begins or ends with a row by itself.
        lines += [row + "*" * (n in (0, len(rows) - 1)) for n, row in enumerate(rows)]
        size = self.size or r"\small"
        return f"{{{size}\n{self._environment('longtable', [*lines, last])}}}"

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
        if prose_width(header) <= self.widths[index] + _SLACK:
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
        def of_cell(cell: Text, width: float) -> float:
            return _LINE * line_count(cell, width + _SLACK) if cell else _BLANK_LINE

        return max(of_cell(row.cells[index], width) for index, width in self.widths.items())

    def _wraps(self, index: int) -> bool:
        return self.needs[index].body > self.widths[index] + _SLACK

    def _ragged(self, index: int) -> str:
        return r"\raggedright" if self.table.columns[index].align == "left" else r"\raggedleft"

    def _length(self, index: int) -> str:
        return f"{ceil(self.widths[index] * 10) / 10:g}em"
