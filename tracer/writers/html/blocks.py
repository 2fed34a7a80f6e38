"""Blocks as HTML. Optional end tags and quotes are left out, as a long run has many thousands."""

import re
from collections.abc import Callable
from typing import assert_never

from tracer.document.blocks import (
    Blank,
    Block,
    Bullets,
    Code,
    Column,
    Equation,
    Inline,
    Paragraph,
    Row,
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
from tracer.writers.characters import with_curly_quotes, with_own_quotes_curled
from tracer.writers.columns import Need, fit_columns, upper_tier
from tracer.writers.html.charts import chart_figure
from tracer.writers.html.escaping import escape
from tracer.writers.html.mathml import display_maths, inline_maths
from tracer.writers.html.own_maths import own_maths
from tracer.writers.html.planes import plane_figure
from tracer.writers.html.svg import type_width
from tracer.writers.html.trees import tree_figure
from tracer.writers.spelling import Spelling
from tracer.writers.wrapping import with_lists_glued

# In ems. A screen can scroll a table, but paper can't, so one wider than this is split.
_PAPER_WIDTH = 52
_GAP = 1.1
_NARROW_COLUMN = 9
_ROW_LIST = re.compile(r"[\d,–]+")
# A browser would break the line between a formula and its full stop, or its 's.
_PUNCTUATED = re.compile(r"\(?<math>(?:(?!</math>).)*</math>[.,:;)’，。：；）]+")


def drawing_html(drawing: TreeDiagram | Chart) -> str:
    """It counts as an answer, since its very shape may be one."""
    if isinstance(drawing, TreeDiagram):
        return f"<div class=answer>{tree_figure(drawing)}</div>"
    figure = plane_figure(drawing) if isinstance(drawing, Plane) else chart_figure(drawing)
    return f"<div class=answer>{figure}</div>"


def block_html(block: Block, drawn: Callable[[TreeDiagram | Chart], str] = drawing_html) -> str:
    match block:
        case Paragraph(text, tone, is_answer):
            classes = _classes(tone if tone != "plain" else "", "answer" * is_answer)
            return f"<p{classes}>{prose(text)}</p>"
        case Bullets(items, start):
            inside = "".join(f"<li>{prose(item)}" for item in items)
            return f"<ul>{inside}</ul>" if start is None else f"<ol start={start}>{inside}</ol>"
        case Equation():
            return display_maths(block)
        case Table():
            return _table(block)
        case TreeDiagram() | Plane() | Chart():
            return drawn(block)
        case SideBySide(panels):
            markups = ("".join(block_html(one, drawn) for one in panel) for panel in panels)
            inside = "".join(f"<div>{markup}</div>" for markup in markups)
            return f"<div class=beside>{inside}</div>"
        case Space(lines):
            return f'<div style="height:{2 * lines:g}em"></div>'
        case _:
            assert_never(block)


def prose(text: Text) -> str:
    return _PUNCTUATED.sub(r"<span class=glued>\g<0></span>", _text(with_curly_quotes(text)))


def _text(text: Text) -> str:
    return "".join(map(_inline, text))


def _inline(inline: Inline) -> str:
    if isinstance(inline, str):
        return escape(with_lists_glued(inline, "\u00a0"))
    if isinstance(inline, Code):
        return f"<code>{escape(inline.text)}</code>"
    if isinstance(inline, Styled):
        words = f"<em>{_inline(inline.text)}</em>" if inline.is_italic else _inline(inline.text)
        return f"<strong>{words}</strong>" if inline.is_bold else words
    if isinstance(inline, Tex):
        return own_maths(inline)
    if isinstance(inline, Blank):
        return "<span class=blank></span>"
    return inline_maths(inline)


def _classes(*names: str) -> str:
    listed = " ".join(filter(None, names))
    return f' class="{listed}"' if " " in listed else listed and f" class={listed}"


def _table(table: Table) -> str:
    needs = [_need(table, index) for index in range(len(table.columns))]
    is_posed = table.is_posed or all(row.number is not None for row in table.rows)
    markup = ""
    for part in fit_columns(needs, _PAPER_WIDTH, _GAP):
        columns = {index: table.columns[index] for index in part}
        head = _upper_tier(upper_tier(table, part))
        head += "<tr>" + "".join(_header(column, is_posed) for column in columns.values())
        body = "".join(_row(row, columns, needs) for row in table.rows)
        markup += f"<div class=table><table><thead>{head}<tbody>{body}</table></div>"
    markup += f"<p class=aside>{prose(table.note)}</p>" if table.note else ""
    has_answers = any(column.is_answer for column in table.columns)
    if not (has_answers or any(row.is_chosen for row in table.rows)):
        return markup
    return f"<div{_classes('answer', 'posed' * is_posed, 'tables')}>{markup}</div>"


def _upper_tier(runs: list[tuple[Text, list[int]]]) -> str:
    cells = (f"<{'th' if text else 'td'} colspan={len(run)}>{_text(text)}" for text, run in runs)
    return f"<tr class=tier>{''.join(cells)}" if runs else ""


def _header(column: Column, is_posed: bool) -> str:
    classes = _classes(
        "words" * (column.align == "left"),
        "long" * (_longest_word(column) > _NARROW_COLUMN),
        "results" * (is_posed and column.is_answer),
    )
    return f"<th{classes}>{_text(column.own_header)}"


def _longest_word(column: Column) -> float:
    return max(map(type_width, Spelling().text(column.own_header).split()), default=0)


def _need(table: Table, index: int) -> Need:
    spell = Spelling().text
    header = spell(table.columns[index].own_header)
    body = max((type_width(spell(row.cells[index])) for row in table.rows), default=0)
    wraps = table.columns[index].align == "left" or body > _PAPER_WIDTH / 2
    longest_word = _longest_word(table.columns[index])
    least = max(min(body, _NARROW_COLUMN) if wraps else body, min(longest_word, _NARROW_COLUMN))
    return Need(least, body, max(body, type_width(header)))


def _row(row: Row, columns: dict[int, Column], needs: list[Need]) -> str:
    number = "" if row.number is None else f" data-row={row.number}"
    chosen = _classes("chosen" * row.is_chosen, "on" * (row.is_chosen and row.goes_on))
    markup = f"<tr{chosen}{number}>"
    for index, column in columns.items():
        cell, is_long = row.cells[index], needs[index].body > needs[index].least
        text = _text(with_own_quotes_curled(cell))
        if is_long and _ROW_LIST.fullmatch(text):
            text = text.replace(",", ",<wbr>")
        classes = _classes(
            "words" * (column.align == "left"),
            "long" * is_long,
            "blank" * (not cell),
        )
        markup += f"<td{classes}>{text}"
    return markup
