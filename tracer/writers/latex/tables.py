"""Tables in booktabs style: split by columns when too wide, and by rows when too long."""

from collections.abc import Iterator
from itertools import zip_longest
from math import inf

from msgspec import structs

from tracer.document.blocks import Table
from tracer.writers.caching import cached
from tracer.writers.characters import with_curly_quotes
from tracer.writers.latex.algorithm import set_algorithm
from tracer.writers.latex.grids import (
    GAP,
    Grid,
    column_need,
    grids_of,
    indented,
    note_height,
    row_runs,
)
from tracer.writers.latex.page import (
    HANDOUT,
    HOSTED,
    Page,
    Slab,
    chosen_by_tex,
    figure_slab,
    in_normal_ems,
)
from tracer.writers.latex.prose import prose

# The lines, in ems, that a hosted table has a layout for.
_HOSTED_WIDTHS = (60, 44, 38, 33, 28, 24, 20, 16, 12)
# Beside something else, a column of words wraps at this width.
_PANEL_COLUMN = 14


def set_table(table: Table, page: Page) -> list[Slab]:
    if page.is_hosted:
        return list(_hosted(_without_spans(table), page))
    if table.is_algorithm and page.flows:
        return set_algorithm(table, page)
    *grids, last = grids_of(table, page)
    return [
        *(slab for grid in grids for slab in grid.slabs(page, ())),
        *last.slabs(page, table.note),
    ]


@cached(64)
def table_width(table: Table) -> float:
    """The shortest line that takes the table in one part."""
    needs = [column_need(table, index, HANDOUT) for index in range(len(table.columns))]
    widths = sum(max(need.least, min(need.body, _PANEL_COLUMN)) + GAP for need in needs)
    return in_normal_ems(widths + GAP * any(row.is_chosen for row in table.rows))


def unwrapped_width(table: Table) -> float:
    """The shortest line on which none of its cells or headers wraps."""
    needs = (column_need(table, index, HANDOUT) for index in range(len(table.columns)))
    gaps = GAP * (1 + any(row.is_chosen for row in table.rows))
    return in_normal_ems(sum(need.whole + GAP for need in needs) + gaps - GAP)


def _without_spans(table: Table) -> Table:
    """A host's line decides which columns stand together, so no cell can run across several."""
    columns = tuple(structs.replace(column, tiers=None) for column in table.columns)
    rows = tuple(structs.replace(row, is_heading=False) for row in table.rows)
    return structs.replace(table, columns=columns, rows=rows)


def _hosted(table: Table, page: Page) -> Iterator[Slab]:
    """The rows are written once, and each layout says only how their columns are set."""
    layouts = [grids_of(table, Page(width, HOSTED.height)) for width in _HOSTED_WIDTHS]
    choice = chosen_by_tex(_hosted_layouts(layouts))
    # Words must be able to break wherever the narrowest layout needs them to.
    parts = [grid.widths for grids in layouts for grid in grids]
    least = {n: min(part.get(n, inf) for part in parts) for n in range(len(table.columns))}
    narrowest = structs.replace(layouts[-1][0], widths=least)
    header = [prose(column.header, least[n]) for n, column in enumerate(table.columns)]
    likely = grids_of(table, Page(page.width, HOSTED.height))
    heights = [sum(grid.height(row) for grid in likely) for row in table.rows]
    frame = sum(grid.frame() for grid in likely)
    runs = row_runs(heights, frame, page, may_break=page.flows)
    for run in runs:
        note = table.note if run is runs[-1] else ()
        lines = indented(narrowest.breakable(header, table.rows[run]))
        source = f"\\tracerrows{{\n{lines}}}{{{prose(with_curly_quotes(note), 9)}}}\n{choice}"
        yield figure_slab(source, frame + sum(heights[run]) + note_height(note, page))


def _hosted_layouts(layouts: list[list[Grid]]) -> Iterator[str]:
    """Columns are pushed closer together before the table is cut into a further part."""
    for grids, narrower in zip_longest(layouts, layouts[1:], fillvalue=list[Grid]()):
        columns = ", ".join(grid.hosted_columns() for grid in grids)
        yield rf"\tracercolumns{{{grids[0].size}}}{{{columns}}}"
        if len(narrower) > len(grids):
            yield rf"\tracercolumns{{\tracertight}}{{{columns}}}"
