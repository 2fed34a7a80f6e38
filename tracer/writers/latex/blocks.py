"""The blocks of a step, one after another, for a handout or a slide."""

import re
from collections.abc import Sequence
from typing import TypeAlias, assert_never

from tracer.document.blocks import (
    LINE_IN_CM,
    Block,
    Bullets,
    Equation,
    Paragraph,
    SideBySide,
    Space,
    Table,
    Tex,
    Text,
    TreeDiagram,
)
from tracer.document.charts import Chart
from tracer.document.planes import Plane
from tracer.writers.caching import cached
from tracer.writers.characters import with_curly_quotes
from tracer.writers.latex.beside import set_beside
from tracer.writers.latex.charts import set_chart
from tracer.writers.latex.equations import set_equations
from tracer.writers.latex.page import Page, Slab, chosen_by_width, even_runs
from tracer.writers.latex.planes import set_plane
from tracer.writers.latex.prose import line_count, prose
from tracer.writers.latex.tables import set_table
from tracer.writers.latex.trees import set_tree

_Group: TypeAlias = (
    Paragraph | Bullets | tuple[Equation, ...] | Table | TreeDiagram | Chart | Space | SideBySide
)

# In ems.
_LINE, _PARAGRAPH_GAP, _INDENT, _HANDWRITING_LINE = 1.25, 0.6, 2.5, 2
# Room to work in shrinks by up to this share, where that spares a last page with little on it.
_SQUEEZE = 0.25
# The longest that a word or a formula is left unbroken, where the line may be a narrow one.
_HOSTED_WORD = 9
_SOURCE_WIDTH = 100
_WORD = re.compile("[^ ,]+[ ,]*|[ ,]+")
_TEST_OR_LIST = re.compile(r"(?:\b\w{1,8} )?[≤≥<>] [-−\d]|\b\d\d?(?:, \d\d?\b){1,3}")


def set_blocks(blocks: Sequence[Block], page: Page) -> list[Slab]:
    return [slab for block in _with_equations_grouped(blocks) for slab in _block(block, page)]


def heading(text: Text, page: Page) -> str:
    """The words of a bold heading."""
    source = prose(with_curly_quotes(text), _HOSTED_WORD if page.is_hosted else page.width)
    return rf"\boldmath {source}" if "$" in source.replace(r"\$", "") else source


def _with_equations_grouped(blocks: Sequence[Block]) -> list[_Group]:
    groups: list[_Group] = []
    for block in blocks:
        if not isinstance(block, Equation):
            groups.append(block)
        elif groups and isinstance(groups[-1], tuple):
            groups[-1] += (block,)
        else:
            groups.append((block,))
    return groups


# A class's papers share most of their blocks, and each sheet is set again in the pile of all.
@cached(1024)
def _block(block: _Group, page: Page) -> list[Slab]:
    match block:
        case Paragraph((Tex(is_display=True),)):
            return [Slab(prose(block.text), 3 * _LINE, "display")]
        case Paragraph(text, "plain"):
            return [Slab(source, height, "prose") for source, height in _passages(text, page)]
        case Paragraph(text, tone):
            passages = _passages(text, page)
            return [Slab(rf"\tracer{tone}{{{source}}}", height) for source, height in passages]
        case Bullets(items, start):
            return _bullets(items, start, page) if items else []
        case tuple():
            return set_equations(block, page, False)
        case SideBySide() if block.equations():
            return set_equations(block.equations(), page, True)
        case SideBySide():
            return set_beside(block, page, set_blocks)
        case Table():
            return set_table(block, page)
        case TreeDiagram():
            return set_tree(block, page)
        case Plane():
            return set_plane(block, page)
        case Chart():
            return _hosted_chart(block, page) if page.is_hosted else set_chart(block, page)
        case Space(lines, is_exact):
            lines = min(lines, (page.height - _LINE) / _HANDWRITING_LINE)
            growth = f" plus {lines:.1f}fill minus {lines * LINE_IN_CM * _SQUEEZE:.2f}cm"
            growth = "" if is_exact or not page.flows else growth
            source = rf"\vspace*{{{lines * LINE_IN_CM:.2f}cm{growth}}}"
            return [Slab(source, lines * _HANDWRITING_LINE)]
        case _:
            assert_never(block)


def _hosted_chart(chart: Chart, page: Page) -> list[Slab]:
    wide, narrow = (
        set_chart(chart, Page(width, min(page.height, height)))
        for width, height in ((34, 21), (25, 21) if chart.x_names else (21, 19))
    )
    source = chosen_by_width([(28, _on_lines(wide)), (0, _on_lines(narrow))])
    return [Slab(source, sum(slab.height for slab in (wide if page.width > 28 else narrow)))]


def _on_lines(slabs: list[Slab]) -> str:
    return "\n".join(slab.source for slab in slabs)


def _bullets(items: tuple[Text, ...], start: int | None, page: Page) -> list[Slab]:
    passages = [
        (f" {source}" if start is None else f"[{number}.] {source}", height)
        for number, item in enumerate(items, start or 0)
        for source, height in _passages(item, page)
    ]
    # Items sit closer together than paragraphs.
    heights = [height - _PARAGRAPH_GAP / 2 for _, height in passages]
    slabs = []
    for run in even_runs(heights, page.slab_room - _LINE):
        lines = "".join(f"  \\item{source}\n" for source, _ in passages[run])
        source = f"\\begin{{itemize}}\\itemsep=0pt\n{lines}\\end{{itemize}}"
        slabs.append(Slab(source, sum(heights[run]) + _LINE))
    return slabs


def _passages(text: Text, page: Page) -> list[tuple[str, float]]:
    """A paragraph's source and height. One too long for a slide is halved until it fits."""
    height = _LINE * line_count(text, page.width - _INDENT) + _PARAGRAPH_GAP
    if not page.flows and height > page.height - _LINE:
        words = tuple(
            word
            for part in with_curly_quotes(text)
            for word in (_WORD.findall(part) if isinstance(part, str) else [part])
        )
        if middle := len(words) // 2:
            return _passages(words[:middle], page) + _passages(words[middle:], page)
    return [(_paragraph(text, _HOSTED_WORD if page.is_hosted else page.width - _INDENT), height)]


def _tied(words: str) -> str:
    """No line breaks within x ≤ 2.5 or 4, 5, 6, or after the sign of a longer test."""
    return _TEST_OR_LIST.sub(lambda found: found[0].replace(" ", "\u00a0"), words)


def _paragraph(text: Text, width: float) -> str:
    """Wrapped for whoever edits the source."""
    lines = [""]
    tied = tuple(_tied(part) if isinstance(part, str) else part for part in with_curly_quotes(text))
    for word in prose(tied, width).split(" "):
        if word and lines[-1] and len(lines[-1] + word) > _SOURCE_WIDTH:
            lines.append("")
        lines[-1] += word + " "
    return "\n".join(line.rstrip() for line in lines)
