"""Blocks as HTML for a course platform's page, which has MathJax but none of our styles."""

import re
from collections.abc import Callable, Iterable
from html import escape
from textwrap import dedent
from typing import NamedTuple, assert_never

from tracer.basics.addresses import Address
from tracer.basics.expressions import Numeral
from tracer.coursework.online.tables import figures_by_cell, has_header
from tracer.document.blocks import (
    Blank,
    Block,
    Bullets,
    Code,
    Equation,
    Inline,
    Paragraph,
    Row,
    SideBySide,
    Space,
    Step,
    Styled,
    Table,
    Tex,
    Text,
    TreeDiagram,
)
from tracer.document.charts import Chart
from tracer.writers.characters import visible
from tracer.writers.maths.layout import FLAT
from tracer.writers.maths.own import own_source
from tracer.writers.maths.tex import TexMaths, typeset_lines
from tracer.writers.text import write_text_blocks

# In ems.
_EQUATION_WIDTH = 36
# No escape of these works inside \text in every version of MathJax, so they stand outside it.
_SPECIAL_IN_TEX = re.compile(r"[\\{}$%#&_^~\[]")
_MATHS = TexMaths(
    lambda words: _SPECIAL_IN_TEX.sub(
        lambda found: rf"}}\unicode{{x{ord(found[0]):X}}}\text{{", visible(words)
    )
)
# What would begin a gap in Canvas or in Moodle. In TeX, a space after it changes nothing.
_OPENS_A_GAP = re.compile(r"\[|\{(?=\d*:|#)")
# MathJax finds no delimiter that an element cuts in two.
_INERT = {"{": "&#123;", "\\": "<span>\\</span>", "$": "<span>$</span>"}


class Markup(NamedTuple):
    """`table` opens a table in the platform's style. `inert` respells more that it would act on."""

    gap: Callable[[Address], str]
    picture: Callable[[TreeDiagram | Chart], str]
    table: str
    inert: Iterable[tuple[str, str]] = ()

    def steps(self, steps: Iterable[Step], level: int = 4) -> str:
        return "".join(self.heading(s.title, level) + self.blocks(s.blocks) for s in steps)

    def heading(self, title: Text, level: int = 4) -> str:
        return f"<h{level}>{self.text(title)}</h{level}>" if any(title) else ""

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(map(self._block, blocks))

    def text(self, text: Text) -> str:
        return "".join(map(self._inline, text))

    def words(self, words: object) -> str:
        respellings = str.maketrans(_INERT | dict(self.inert))
        return escape(visible(str(words)), quote=False).translate(respellings)

    def as_lines(self, block: Block) -> str:
        """As the terminal draws it."""
        return f"<pre>{self._lines(dedent(write_text_blocks((block,))))}</pre>"

    def _lines(self, text: str) -> str:
        return "\n".join(map(self.words, text.rstrip().split("\n")))

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph(text, "aside"):
                return f"<p><small>{self.text(text)}</small></p>"
            case Paragraph(text, "notice"):
                return f"<blockquote>{self.text(text)}</blockquote>"
            case Paragraph(text):
                return f"<p>{self.text(text)}</p>"
            case Bullets(items, start):
                inside = "".join(f"<li>{self.text(item)}</li>" for item in items)
                return (
                    f"<ul>{inside}</ul>" if start is None else f'<ol start="{start}">{inside}</ol>'
                )
            case Equation():
                return f'<p style="margin-left:2em">{_equation(block)}</p>'
            case Table():
                return self._table(block)
            case TreeDiagram() | Chart():
                return self.picture(block)
            case SideBySide(panels):
                return "".join(map(self.blocks, panels))
            case Space():
                return ""
            case _:
                assert_never(block)

    def _table(self, table: Table) -> str:
        head = "".join(f'<th scope="col">{self.text(c.header)}</th>' for c in table.columns)
        head = f"<thead><tr>{head}</tr></thead>" if has_header(table) else ""
        body = "".join(map(self._row, table.rows))
        note = self._block(Paragraph(table.note, "aside")) if table.note else ""
        return f"{self.table}{head}<tbody>{body}</tbody></table>{note}"

    def _row(self, row: Row) -> str:
        gaps = figures_by_cell(row)
        cells = [
            self.gap(gaps[at]) if at in gaps else self.text(c) for at, c in enumerate(row.cells)
        ]
        if row.is_marked:
            cells[0] = f"▸ <strong>{cells[0]}</strong>"
        return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

    def _inline(self, inline: Inline) -> str:
        match inline:
            case str():
                return self.words(inline)
            case Code(text):
                return f"<code>{self.words(text)}</code>"
            case Styled(text, is_bold, is_italic):
                words = f"<em>{self.words(text)}</em>" if is_italic else self.words(text)
                return f"<strong>{words}</strong>" if is_bold else words
            case Blank(width):
                return "__" * width
            case Tex():
                return _maths(r"\displaystyle " * inline.is_display + own_source(inline, _MATHS))
            case Numeral(text):
                return self.words(text.replace("-", "−"))
            case _:
                return _maths(_MATHS.row(FLAT.row(inline)))


def _equation(equation: Equation) -> str:
    first, *others = lines = typeset_lines(equation, _EQUATION_WIDTH)
    if not others:
        return _maths(rf"\displaystyle {_MATHS.row(first.lead + first.body)}")
    return _maths(rf"\begin{{aligned}}{_MATHS.grid([[line] for line in lines])}\end{{aligned}}")


def _maths(source: str) -> str:
    """Always inline, since only those delimiters work on both platforms."""
    source = _OPENS_A_GAP.sub(r"\g<0> ", " ".join(source.split()))
    return rf"\({escape(source, quote=False)}\)"
