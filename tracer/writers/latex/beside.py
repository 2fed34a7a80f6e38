"""Panels beside one another, each with a share of the line that suits what it holds."""

from collections.abc import Callable, Sequence
from math import inf
from operator import truediv
from typing import assert_never

from msgspec import structs

from tracer.document.blocks import (
    Block,
    Bullets,
    Equation,
    Paragraph,
    SideBySide,
    Space,
    Table,
    TreeDiagram,
)
from tracer.document.charts import Chart
from tracer.document.planes import Plane
from tracer.writers.columns import most_abreast
from tracer.writers.latex.equations import equation_width
from tracer.writers.latex.page import Page, Slab, joined
from tracer.writers.latex.planes import plane_width
from tracer.writers.latex.prose import prose_width
from tracer.writers.latex.tables import table_width, unwrapped_width
from tracer.writers.latex.trees import tree_width

# In ems: between panels, above and below them, and the narrowest that prose and charts are set.
_GAP, _MARGINS, _PROSE, _CHART, _NAMED_CHART = 1, 0.8, 12, 19, 25
# Three charts that are compared are worth a squeeze.
_CHART_OF_THREE = 13
# What a table beside prose may have to spare, so that its headers need not wrap.
_ELBOW_ROOM = 2.8
# A paragraph that is this near to its table's height wraps around it.
_LEEWAY = 1.5
_ELASTIC = (Paragraph, Bullets, Equation, Space)

_Setter = Callable[[Sequence[Block], Page], list[Slab]]


def set_beside(block: SideBySide, page: Page, set_blocks: _Setter) -> list[Slab]:
    panels = [panel for panel in block.panels if panel]
    needs = [max(map(_least_width, panel)) for panel in panels]
    if needs == [_CHART] * 3 and not page.is_hosted:
        needs = [_CHART_OF_THREE] * 3
    gap = page.gutter or _GAP
    if around := _around(panels, needs, page, set_blocks):
        return around
    abreast = most_abreast(needs, page.width, gap)
    slabs: list[Slab] = []
    for start in range(0, len(panels), abreast):
        row, widths = panels[start : start + abreast], needs[start : start + abreast]
        gaps = gap * (len(row) - 1)
        shares = [width / page.width for width in _filled(row, widths, page.width - gaps)]
        columns = [
            _panel(panel, structs.replace(page, width=share * page.width + 1e-6), set_blocks)
            for panel, share in zip(row, shares, strict=True)
        ]
        height = max(sum(slab.height for slab in column) for column in columns)
        # Panels can't break across pages.
        if len(row) == 1 or height > page.most_height:
            slabs += (slab for panel in row for slab in _panel(panel, page, set_blocks))
            continue
        # The shortest line on which every panel's share still holds it.
        line = max(map(truediv, widths, shares)) if page.is_hosted else 0
        source = (r"\hfill" if page.gutter else "").join(
            f"\\tracerpanel{{{share:.3f}}}{{%\n{joined(column)}}}\n"
            for share, column in zip(shares, columns, strict=True)
        )
        slabs.append(Slab(f"\\tracerbeside{{{line:.1f}}}{{\n{source}}}", height + _MARGINS))
    return slabs


def _around(
    panels: Sequence[Sequence[Block]], needs: Sequence[float], page: Page, set_blocks: _Setter
) -> list[Slab]:
    """A paragraph that is taller than the table beside it takes the whole line below that."""
    match panels:
        case [[Table() as table], [Paragraph(tone="plain") as first, *rest]] if (
            page.flows and not page.is_hosted and needs[0] + _GAP + _PROSE <= page.width
        ):
            width = needs[0] + _GAP
            beside = set_blocks([table], structs.replace(page, width=page.width - _PROSE))
            (words,) = set_blocks([first], page)
            (narrow,) = set_blocks([first], structs.replace(page, width=page.width - width))
            height = sum(slab.height for slab in beside)
            # What follows a paragraph that wraps starts below the table, so it must be worth it.
            if height + (_LEEWAY if rest else -_LEEWAY) < narrow.height < page.height:
                parts = f"{{%\n{joined(beside)}}}{{%\n{words.source}}}"
                whole = Slab(f"\\traceraround{parts}", height * width / page.width + words.height)
                return [whole, *set_blocks(rest, page)]
    return []


def _panel(panel: Sequence[Block], page: Page, set_blocks: _Setter) -> list[Slab]:
    """A line of words above a drawing is its caption."""
    slabs = set_blocks(panel, page)
    match panel:
        case [Paragraph(text), TreeDiagram(), *more] if not more or prose_width(text) < _PROSE:
            first, *rest = slabs
            caption = rf"{{\centering {first.source}\par}}\nopagebreak"
            return [Slab(caption, first.height, "heading"), *rest]
    return slabs


def _filled(row: Sequence[Sequence[Block]], needs: Sequence[float], line: float) -> list[float]:
    """Spare room goes to prose and equations, which then take fewer lines, and to work in."""
    wraps = [any(isinstance(one, _ELASTIC) for one in panel) for panel in row]
    even = [need * line / sum(needs) for need in needs]
    if not any(wraps):
        return even
    kept = [
        share if wrap else min(share, need + _elbow_room(panel, need))
        for panel, need, share, wrap in zip(row, needs, even, wraps, strict=True)
    ]
    return [
        share + wrap * (line - sum(kept)) / sum(wraps)
        for share, wrap in zip(kept, wraps, strict=True)
    ]


def _elbow_room(panel: Sequence[Block], need: float) -> float:
    wanted = (unwrapped_width(one) if isinstance(one, Table) else inf for one in panel)
    return min(max(need, *wanted) - need + _GAP / 2, _ELBOW_ROOM)


def _least_width(block: Block) -> float:
    """The shortest line on which a block still reads as it would by itself."""
    match block:
        case Paragraph(text):
            return min(_PROSE, prose_width(text) + 2)
        case Bullets() | Space():
            return _PROSE
        case Equation():
            return equation_width(block)
        case Table():
            return table_width(block)
        case TreeDiagram():
            return tree_width(block)
        case Plane():
            return plane_width(block)
        case Chart():
            return _NAMED_CHART if block.x_names else _CHART
        case SideBySide(panels):
            return max((_least_width(part) for panel in panels for part in panel), default=_PROSE)
        case _:
            assert_never(block)
