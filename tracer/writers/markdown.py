"""A document as Markdown that GitHub, KaTeX and pandoc all read."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from textwrap import dedent
from typing import assert_never

from tracer.basics.expressions import Numeral
from tracer.document.blocks import (
    Blank,
    Block,
    Bullets,
    Code,
    Document,
    Equation,
    Inline,
    Paragraph,
    SideBySide,
    Space,
    Styled,
    Table,
    Tex,
    Text,
    TreeDiagram,
)
from tracer.document.charts import Chart
from tracer.document.planes import Plane
from tracer.writers.characters import visible, with_curly_quotes
from tracer.writers.listing import pipe_table
from tracer.writers.maths.atoms import AtomRow, tokens
from tracer.writers.maths.layout import FLAT
from tracer.writers.maths.own import own_source
from tracer.writers.maths.portable import MATHS, shielded, signs_as_maths
from tracer.writers.maths.tex import Display, shared_lines, typeset_lines
from tracer.writers.spelling import Spelling
from tracer.writers.text import panel_rows, write_verbatim

# In ems, the line of pandoc's PDFs. Only equations are broken; the viewer wraps the rest.
_EQUATION_WIDTH = 34
# To pandoc, ^ starts a superscript, @ a citation and { attributes, and -- ... " are typeset.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|$~&#^@{]|(?<=-)-|(?<=\.)\.|\x22")
_STARTS_A_LIST = re.compile(r"\A(\d*)((?<=\d)[.)](?= |\Z)|(?<!\d)[-+])")
# No way of escaping these inside \text works in every viewer.
_UNSAFE_IN_MATHS = re.compile(_SPECIAL.pattern + "|[}%]")
_BLANK = r"\_" * 6


def write_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, _document(document))) + "\n"


def write_markdown_blocks(blocks: Sequence[Block]) -> str:
    """Blocks alone, under no heading."""
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def _document(document: Document) -> Iterator[str]:
    yield f"# {_escape(document.title)}"
    yield _prose((document.subtitle,))
    for section in document.sections:
        if section.title:
            yield f"## {_escape(section.title)}"
        for step in section.steps:
            if step.title:
                yield f"### {_text(step.title)}"
            yield from map(_block, step.blocks)


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, tone):
            return ("> " if tone == "notice" else "") + _prose(text)
        case Bullets(items, start):
            marks = repeat("-") if start is None else (f"{number}." for number in count(start))
            return "\n".join(f"{next(marks)} {_prose(item)}" for item in items)
        case Equation():
            return _equation(block)
        case Table():
            return _table(block)
        case TreeDiagram():
            return _fenced(block)
        case SideBySide():
            return _beside(block)
        case Space(lines):
            return "\n\n".join(["&nbsp;"] * round(lines))
        case Plane(is_extra=False):
            return _block(block.table)
        case Chart():
            return ""
        case _:
            assert_never(block)


def _escape(text: str) -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", visible(text))
    if "'" in text:
        # pandoc may curl only the apostrophes that we would.
        (typeset,) = with_curly_quotes((text,))
        pairs = zip(re.findall("['’]", text), re.findall("['’]", str(typeset)), strict=False)
        marks = (r"\'" if mark == "'" else "'" for own, mark in pairs if own == "'")
        escaped = re.sub("'", lambda _: next(marks), escaped)
    return signs_as_maths(escaped)


def _prose(text: Text) -> str:
    """Text that starts a line, where a dash, a number or an indent would mean something."""
    return _STARTS_A_LIST.sub(r"\1\\\2", _text(text).strip())


def _text(text: Text) -> str:
    return "".join(map(_inline, text))


def _inline(inline: Inline) -> str:
    if isinstance(inline, str):
        return _escape(inline)
    if isinstance(inline, Code):
        ticks = _longer_backticks(inline.text, 1)
        padding = " " if "`" in inline.text else ""
        return f"{ticks}{padding}{visible(inline.text)}{padding}{ticks}"
    if isinstance(inline, Styled):
        stars = "*" * (2 * inline.is_bold + inline.is_italic)
        # A space inside the stars would undo them.
        return re.sub(r"\S(.*\S)?", lambda words: stars + words[0] + stars, _escape(inline.text))
    if isinstance(inline, Tex):
        return _own_maths(inline)
    if isinstance(inline, Blank):
        return r"\_" * (2 * inline.width)
    row = FLAT.row(inline)
    if isinstance(inline, Numeral) or not _can_be_maths(row):
        return _escape(Spelling().maths(row))
    return f"${shielded(MATHS.row(row))}$"


def _own_maths(tex: Tex) -> str:
    if not all(isinstance(part, str) or _can_be_maths(FLAT.row(part)) for part in tex.parts):
        return _escape(tex.source(lambda figure: figure.text))
    source = shielded(own_source(tex, MATHS))
    return f"$$\n{source}\n$$" if tex.is_display else f"${source}$"


def _can_be_maths(row: AtomRow) -> bool:
    names = (token.text for token in tokens(row) if token.kind in ("letter", "name", "words"))
    return not any(_UNSAFE_IN_MATHS.search(visible(name)) for name in names)


def _equation(equation: Equation) -> str:
    lines = typeset_lines(equation, _EQUATION_WIDTH)
    if not all(_can_be_maths(line.lead + line.body) for line in lines):
        return _fenced(equation)
    if len(lines) == 1:
        maths = MATHS.row(lines[0].lead + lines[0].body)
    else:
        maths = _aligned([[line] for line in lines])
    return f"$$\n{shielded(maths)}\n$$"


def _aligned(rows: Display) -> str:
    return f"\\begin{{aligned}}\n{MATHS.grid(rows)}\n\\end{{aligned}}"


def _beside(block: SideBySide) -> str:
    rows = shared_lines(block.equations(), _EQUATION_WIDTH)
    if rows and all(_can_be_maths(line.lead + line.body) for row in rows for line in row):
        return f"$$\n{shielded(_aligned(rows))}\n$$"
    # Markdown has no columns, but viewers read it inside HTML's cells, between blank lines.
    parts = []
    for row in panel_rows(block):
        cells = [write_markdown_blocks(panel) for panel in row]
        if len(cells) > 1:
            inside = "".join(f'<td valign="top">\n\n{cell}\n</td>' for cell in cells)
            cells = [f"<table><tr>{inside}</tr></table>"]
        parts.append(cells[0].rstrip("\n"))
    return "\n\n".join(parts)


def _table(table: Table) -> str:
    rows = [[_cell(column.header) for column in table.columns]]
    for row in table.rows:
        cells = [_cell(cell) or _BLANK for cell in row.cells]
        if row.is_marked:
            cells[0] = f"{_escape('▶')} {cells[0]}"
        rows.append(cells)
    source = pipe_table(rows, [column.align for column in table.columns])
    return f"{source}\n\n{_prose(table.note)}" if table.note else source


def _cell(text: Text) -> str:
    # A bar ends a cell even between backticks.
    return "".join(
        _inline(part).replace("|", r"\|") if isinstance(part, Code) else _inline(part)
        for part in text
    )


def _fenced(block: Block) -> str:
    drawing = dedent(write_verbatim(block))
    fence = _longer_backticks(drawing, 3)
    return f"{fence}text\n{drawing}{fence}"


def _longer_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
