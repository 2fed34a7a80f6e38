"""The columns of a table that share a line: their widths, and their rows as LaTeX."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil, inf

from msgspec import Struct

from tracer.basics.expressions import Relation
from tracer.document.blocks import Row, Table, Text
from tracer.writers.caching import cached
from tracer.writers.characters import with_curly_quotes, with_own_quotes_curled
from tracer.writers.columns import Need, Part, fit_columns, share_of_tier, upper_tier
from tracer.writers.latex.page import (
    Page,
    Slab,
    even_runs,
    figure_slab,
)
from tracer.writers.latex.prose import MATHS, least_width, line_count, prose, prose_width
from tracer.writers.maths.atoms import AtomRow, height
from tracer.writers.maths.layout import Layout
from tracer.writers.metrics import maths_width

GAP = 1.1
# How many more ems fit a line in \footnotesize than in \small.
_FOOTNOTE_EMS = 1.08
_TIGHT, _TIGHT_GAP = r"\footnotesize\tabcolsep=0.4em", 0.8
_NARROW_COLUMN, _SHORT_HEADER = 8, 4
# The most of a line that unbroken formulas may take, and their ems for each `height`.
_FORMULA_SHARE, _FORMULA_LINES = 0.55, (1.7, 2, 3, 3.8)
_DISPLAY = Layout(lambda _row: True, stacks=True)
_BLANK_WIDTH = 4
# Sums of widths carry rounding noise.
_SLACK = 1e-6
# In ems: a line of a table, one with room for handwriting, and the three rules.
_LINE, _BLANK_LINE, _RULES = 1.36, 2.1, 1.8
_GROUP_GAP, _TIER = 0.6, 1.8
# A table no taller than this stays on one page.
_SHORT_TABLE = 20
# So do this many rows under one heading, and at either end of a longer table.
_SHORT_GROUP, _FEWEST_ROWS = 8, 3
# TeX holds a long table in its memory, so one taller than this is written as several.
_LONGEST_TABLE = 400


def grids_of(table: Table, page: Page) -> list["Grid"]:
    has_mark = any(row.is_chosen for row in table.rows)
    needs = [column_need(table, index, page) for index in range(len(table.columns))]
    width = page.small_width - GAP * (1 + has_mark)
    layouts = {
        "": fit_columns(needs, width, GAP),
        r"\footnotesize": fit_columns(needs, width * _FOOTNOTE_EMS, GAP * _FOOTNOTE_EMS),
    }

    def cost(size: str) -> tuple[int, bool]:
        """Smaller type is a lesser evil than a further part, or than wrapped cells."""
        parts = layouts[size]
        return len(parts), any(needs[n].body > part[n] + _SLACK for part in parts for n in part)

    size = min(layouts, key=cost)
    # Cut in two, a table whose entries take several lines leaves most of one part blank.
    if len(layouts[size]) > 1 and not page.is_hosted and any(row.goes_on for row in table.rows):
        line = page.small_width * _FOOTNOTE_EMS - _TIGHT_GAP * (1 + has_mark)
        if len(tight := fit_columns(needs, line, _TIGHT_GAP)) == 1 and page.flows:
            return [Grid(table, needs, tight[0], has_mark, _TIGHT)]
    return [Grid(table, needs, part, has_mark, size) for part in layouts[size]]


def column_need(table: Table, index: int, page: Page) -> Need:
    column = table.columns[index]
    cells = [row.cells[index] for row in table.rows if not row.is_heading]
    body = max(map(_cell_width, cells), default=0)
    widest = page.small_width / 2 - 2 * GAP
    has_formulas = any(map(_displayed, cells))
    unbroken = _FORMULA_SHARE * page.small_width if has_formulas else widest
    if (column.align == "right" or has_formulas) and body <= unbroken:
        least = body
    else:
        # A row can't break across pages, so a long cell needs a column wide enough to hold it.
        least = min(body, widest, max(_NARROW_COLUMN, 2.5 * _LINE * body / page.small_height))
        least = max([least, *(least_width(cell, _NARROW_COLUMN) for cell in cells)])
    header = prose_width(column.own_header)
    least = max(least, least_width(column.own_header, _NARROW_COLUMN), min(widest, header / 4))
    is_formula = not any(isinstance(part, str) for part in column.own_header)
    if header <= (_NARROW_COLUMN if is_formula else _SHORT_HEADER):
        least = max(least, header)
    if column.tiers:
        least = max(least, share_of_tier(table, index, prose_width(column.tiers[0]), GAP))
    return Need(least, body, max(body, header, least))


def _displayed(cell: Text) -> list[AtomRow]:
    """Formulas that have a cell to themselves are displayed, unless they must be broken."""
    if not (len(cell) % 2 and isinstance(cell[0], Relation)):
        return []
    formulas = [part for part in cell if isinstance(part, Relation)]
    are_alone = formulas == list(cell[::2]) and all(len(str(sign)) <= 2 for sign in cell[1::2])
    return list(map(_DISPLAY.row, formulas)) if are_alone else []


@cached(4096)
def _cell_width(cell: Text) -> float:
    if formulas := _displayed(cell):
        return max(map(maths_width, formulas))
    return prose_width(cell) if cell else _BLANK_WIDTH


@cached(4096)
def _set_cell(cell: Text, width: float) -> str:
    if not cell:
        return r"\tracerblank"
    if width == inf and (formulas := _displayed(cell)):
        lines = "".join(rf"\tracerformula{{{MATHS.row(one)}}}" for one in formulas)
        return rf"\vtop{{{lines}}}"
    return prose(cell, width)


def note_height(note: Text, page: Page) -> float:
    return _LINE * line_count(note, page.small_width) + 0.5 if note else 0


def row_runs(heights: list[float], frame: float, page: Page, may_break: bool) -> list[slice]:
    """The rows of each table that is written. `frame` is the height of all but the rows."""
    room = page.small_height - frame
    # A slide squeezes in a table that is only a little too long.
    fits = sum(heights) <= room + page.most_height - page.height
    return even_runs(heights, _LONGEST_TABLE if may_break or fits else room)


def _wrapped(width: float) -> str:
    return rf">{{\raggedright\arraybackslash}}p{{{width:.1f}em}}"


def indented(lines: list[str]) -> str:
    return "".join(f"  {line}\n" for line in lines)


class Grid(Struct, frozen=True):
    """The columns of a table that go side by side. `size` is a command, if not \\small."""

    table: Table
    needs: list[Need]
    widths: Part
    has_mark: bool
    size: str

    def slabs(self, page: Page, note: Text) -> Iterator[Slab]:
        heights, frame = list(map(self.height, self.table.rows)), self.frame()
        has_groups = sum(row.is_heading for row in self.table.rows) > 1
        is_long = page.flows and frame + sum(heights) > _SHORT_TABLE
        # Parted from a lone heading within it, the figures would read as the columns' own.
        if not has_groups and any(row.is_heading for row in self.table.rows[1:]):
            is_long = False
        runs = row_runs(heights, frame + note_height(note, page), page, is_long)
        for run in runs:
            said = note if run is runs[-1] else ()
            height = frame + sum(heights[run]) + note_height(said, page)
            yield figure_slab(self._tabular(self.table.rows[run], said, is_long), height)

    def frame(self) -> float:
        headers = Row(tuple(column.own_header for column in self.table.columns))
        return _RULES + self.height(headers) + _TIER * bool(upper_tier(self.table, self.widths))

    def breakable(self, header: list[str], rows: tuple[Row, ...]) -> list[str]:
        """Lines for a table that may break, but not within a short group, or near either end."""
        kept = {*range(_FEWEST_ROWS - 1), *range(len(rows) - _FEWEST_ROWS, len(rows))}
        starts = [n for n, row in enumerate(rows) if row.is_heading]
        for start, stop in pairwise([*starts, len(rows)]):
            kept.update(range(start, stop - 1) if stop - start <= _SHORT_GROUP else [start])
        # The lines that go on from a label, such as a split's branches.
        labelled = [n for n, row in enumerate(rows) if row.cells[0] != (" ",)]
        for start, stop in pairwise([*labelled, len(rows)]):
            kept.update(range(start, stop - 1) if stop - start <= _SHORT_GROUP else ())
        body = (
            self._row(row) + (r" \tracerkeep" if n in kept else "") for n, row in enumerate(rows)
        )
        return [*self._head(header), r"\tracerendhead", *body, r"\bottomrule"]

    def hosted_columns(self) -> str:
        def column(index: int) -> str:
            letter = self.table.columns[index].align[0]
            if index not in self.widths:
                return "-"
            if self.needs[index].whole <= self.widths[index] + _SLACK:
                return letter
            return f"{letter.upper()}{{{ceil(self.widths[index] - _SLACK)}}}"

        return "c" * self.has_mark + "".join(map(column, range(len(self.table.columns))))

    def _tabular(self, rows: tuple[Row, ...], note: Text, is_long: bool) -> str:
        header = [self._header(index) for index in self.widths]
        if is_long:
            name, place, lines = "tracerlong", "[t]", self.breakable(header, rows)
        else:
            name, place = "tracerfigure", ""
            lines = [*self._head(header), *map(self._row, rows), r"\bottomrule"]
        columns = "c" * self.has_mark + "".join(map(self._column, self.widths))
        source = f"\\begin{{tabular}}{place}{{{columns}}}\n{indented(lines)}\\end{{tabular}}\n"
        if note:
            source += f"\\tracernote{{{prose(with_curly_quotes(note))}}}\n"
        return f"\\begin{{{name}}}{self.size}\n{source}\\end{{{name}}}"

    def _column(self, index: int) -> str:
        if self._wraps(index):
            return rf">{{{self._ragged(index)}\arraybackslash}}p{{{self._length(index)}}}"
        return self.table.columns[index].align[0]

    def _head(self, header: list[str]) -> list[str]:
        cells = [""] * self.has_mark + header
        return [r"\toprule", *self._upper_tier(), " & ".join(cells) + r" \\", r"\midrule"]

    def _upper_tier(self) -> list[str]:
        cells, rules, first = [""] * self.has_mark, "", 1 + self.has_mark
        for header, run in upper_tier(self.table, self.widths):
            cells.append(rf"\multicolumn{{{len(run)}}}{{c}}{{{prose(header, inf)}}}")
            rules += rf"\cmidrule(lr){{{first}-{first + len(run) - 1}}}" * bool(header)
            first += len(run)
        return [" & ".join(cells) + r" \\", rules] if rules else []

    def _header(self, index: int) -> str:
        header = self.table.columns[index].own_header
        if prose_width(header) <= self.widths[index] + _SLACK:
            return prose(header, inf)
        text = prose(header, self.widths[index])
        box = rf"\parbox[b]{{{self._length(index)}}}{{{self._ragged(index)}\strut {text}\strut}}"
        # Two lines can rise beside the neighbours' upper tier.
        has_room = upper_tier(self.table, self.widths) and not self.table.columns[index].tiers
        is_short = line_count(header, self.widths[index] + _SLACK) <= 2
        return rf"\smash{{{box}}}" if has_room and is_short else box

    def _row(self, row: Row) -> str:
        chosen = r"\tracerchosen" if row.is_marked else r"\tracershaded"
        mark = [chosen if row.is_chosen else ""] * self.has_mark
        if row.is_heading:
            return " & ".join([*mark, self._heading(row.cells[0])]) + r" \\"
        first, *rest = (self._cell(row.cells[n], n) for n in self.widths)
        room = rf"\tracerroom{{{1 + _GROUP_GAP:g}em}}" if row.starts_group else ""
        return " & ".join([*mark, room + first, *rest]) + r" \\"

    def _heading(self, text: Text) -> str:
        width = self._least_span(self.widths)
        column, limit = ("l", inf) if prose_width(text) <= width else (_wrapped(width), width)
        room = rf"\rule{{0pt}}{{{_LINE:g}em}}"
        words = prose(with_own_quotes_curled(text), limit)
        return rf"\multicolumn{{{len(self.widths)}}}{{{column}}}{{{room}{words}}}"

    def _least_span(self, columns: Iterable[int]) -> float:
        """Headers that wrap may take less room than they are given."""
        needs = ((self.needs[n], self.widths[n] + _SLACK) for n in columns)
        return sum((n.whole if n.whole <= w else min(w, n.body)) + GAP for n, w in needs) - GAP

    def _cell(self, cell: Text, index: int) -> str:
        width = self.widths[index] if self._wraps(index) else inf
        return _set_cell(with_own_quotes_curled(cell), width)

    def height(self, row: Row) -> float:
        if row.is_heading:
            return _LINE * line_count(row.cells[0], self._least_span(self.widths)) + _GROUP_GAP
        tallest = _LINE
        for index, width in self.widths.items():
            if not (cell := row.cells[index]):
                tallest = max(tallest, _BLANK_LINE)
            elif (formulas := _displayed(cell)) and not self._wraps(index):
                tallest = max(tallest, sum(_FORMULA_LINES[height(one)] for one in formulas))
            elif self.needs[index].whole > width + _SLACK:
                tallest = max(tallest, _LINE * line_count(cell, width + _SLACK))
        return tallest + _GROUP_GAP * row.starts_group

    def _wraps(self, index: int) -> bool:
        return self.needs[index].body > self.widths[index] + _SLACK

    def _ragged(self, index: int) -> str:
        return r"\raggedright" if self.table.columns[index].align == "left" else r"\raggedleft"

    def _length(self, index: int) -> str:
        return f"{ceil(self.widths[index] * 10) / 10:g}em"
