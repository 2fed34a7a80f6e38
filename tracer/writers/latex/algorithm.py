"""An algorithm's box: steps across the whole line, each with its formulas as near a tab as fits."""

from tracer.basics.expressions import Expression
from tracer.document.blocks import Table
from tracer.writers.characters import with_own_quotes_curled
from tracer.writers.latex.page import Page, Slab
from tracer.writers.latex.prose import MATHS, line_count, prose
from tracer.writers.maths.layout import Layout

_DISPLAY = Layout(lambda _row: True, stacks=True)
# In ems: a line of words, and what a formula or the frame adds.
_LINE, _FORMULA, _FRAME = 1.25, 1, 4


def set_algorithm(table: Table, page: Page) -> list[Slab]:
    lines, height = [], float(_FRAME)
    for row in table.rows:
        label, words, last = row.cells
        formulas = [MATHS.row(_DISPLAY.row(one)) for one in last if isinstance(one, Expression)]
        boxed = r"\tracernext".join(rf"\tracerformula{{{one}}}" for one in formulas)
        said = prose(with_own_quotes_curled(words))
        lines.append(f"  \\tracerstep{{{row.goes_on:d}}}{{{prose(label)}}}{{{said}}}{{{boxed}}}\n")
        height += _LINE * line_count(words, page.small_width) + _FORMULA * bool(formulas)
    title = prose(table.columns[1].header)
    return [Slab(f"\\traceralgorithm{{{title}}}{{%\n{''.join(lines)}}}", height)]
