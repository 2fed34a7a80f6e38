"""The blocks of a step, one after another, for a handout or a slide."""

from typing import TypeAlias, assert_never

from tracer.document.blocks import (
    Block,
    Bullets,
    Equation,
    Paragraph,
    Space,
    Table,
    Text,
    TreeDiagram,
)
from tracer.document.charts import Chart
from tracer.writers.characters import with_curly_quotes
from tracer.writers.latex.charts import set_chart
from tracer.writers.latex.equations import set_equations
from tracer.writers.latex.page import Page
from tracer.writers.latex.prose import prose
from tracer.writers.latex.tables import set_table
from tracer.writers.latex.trees import set_tree

_Group: TypeAlias = Paragraph | Bullets | list[Equation] | Table | TreeDiagram | Chart | Space

_HANDWRITING_LINE = 2
_SOURCE_WIDTH = 100


def set_blocks(blocks: tuple[Block, ...], page: Page) -> str:
    source = ""
    follows_prose = False
    for block in _with_equations_grouped(blocks):
        if isinstance(block, list):
            # A display belongs to the paragraph before it. Without one, TeX adds an empty line.
            source += "\n" if follows_prose else "\n\n\\noindent\n"
        elif follows_prose and not isinstance(block, Paragraph):
            source += "\\par\\nopagebreak\n\n"
        else:
            source += "\n\n"
        source += _block(block, page)
        follows_prose = isinstance(block, Paragraph) and block.tone == "plain"
    return source.strip()


def heading(text: Text) -> str:
    """The words of a bold heading."""
    source = prose(with_curly_quotes(text))
    return rf"\boldmath {source}" if "$" in source.replace(r"\$", "") else source


def _with_equations_grouped(blocks: tuple[Block, ...]) -> list[_Group]:
    groups: list[_Group] = []
    for block in blocks:
        if not isinstance(block, Equation):
            groups.append(block)
        elif groups and isinstance(groups[-1], list):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _block(block: _Group, page: Page) -> str:
    match block:
        case Paragraph(text, "plain"):
            return _paragraph(text)
        case Paragraph(text, tone):
            return f"\\tracer{tone}{{{_paragraph(text)}}}"
        case Bullets(items):
            lines = "".join(f"  \\item {_paragraph(item)}\n" for item in items)
            return lines and f"\\begin{{itemize}}\\itemsep=0pt\n{lines}\\end{{itemize}}"
        case list():
            return set_equations(block, page)
        case Table():
            return set_table(block, page)
        case TreeDiagram():
            return set_tree(block, page)
        case Chart():
            return set_chart(block, page)
        case Space(lines):
            return rf"\vspace*{{{min(lines * _HANDWRITING_LINE, page.height):g}em}}"
        case _:
            assert_never(block)


def _paragraph(text: Text) -> str:
    """Wrapped for whoever edits the source."""
    lines = [""]
    for word in prose(with_curly_quotes(text)).split(" "):
        if word and lines[-1] and len(lines[-1] + word) > _SOURCE_WIDTH:
            lines.append("")
        lines[-1] += word + " "
    return "\n".join(line.rstrip() for line in lines)
