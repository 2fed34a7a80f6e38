"""The look that worked solutions and listings share in a terminal."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from tracer.document.blocks import Table
from tracer.writers.characters import display_width, padded
from tracer.writers.columns import Need, Part
from tracer.writers.wrapping import GLUE, wrap

MARGIN = "  "
GAP = 2
# A column of words isn't wrapped narrower than this.
NARROW_COLUMN = 16
_STYLES = {"heading": "1", "chosen": "32", "notice": "33", "aside": "2"}


def styled(text: str, style: str, colour: bool) -> str:
    if colour and style != "plain" and text:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"
    return text


def unstyled(text: str) -> str:
    return re.sub("\x1b\\[\\d+m", "", text)


def aligned_rows(
    table: Table, rows: list[list[str]], part: Part, tier: Sequence[tuple[str, list[int]]] = ()
) -> list[list[str]]:
    """The lines of each row. The first row is the header, which sits on its bottom line.

    Above that is the `tier`: headers, each with the columns that it runs across.
    """
    columns = []
    for index, room in part.items():
        cells = [wrap(row[index], room) for row in rows]
        width = max(display_width(line) for cell in cells for line in cell)
        width = max(width, int(room)) if table.columns[index].tiers else width
        columns.append((cells, width, table.columns[index].align))
    depth = max(len(cells[0]) for cells, *_layout in columns)
    for cells, *_layout in columns:
        cells[0][:0] = [""] * (depth - len(cells[0]))

    def line(texts: tuple[str, ...]) -> str:
        pairs = zip(texts, columns, strict=True)
        return (" " * GAP).join(
            padded(text, width, align) for text, (_cells, width, align) in pairs
        )

    by_row = zip(*(cells for cells, *_layout in columns), strict=True)
    header, *body = (list(map(line, zip_longest(*cells, fillvalue=""))) for cells in by_row)
    widths = {index: width for index, (_cells, width, _align) in zip(part, columns, strict=True)}
    spans = [(text, sum(widths[index] + GAP for index in run) - GAP) for text, run in tier]
    above = [
        (" " * GAP).join(
            padded(text, span[1], "right") for text, span in zip(texts, spans, strict=True)
        )
        for texts in zip_longest(*(wrap(*span) for span in spans), fillvalue="")
    ]
    return [[*above, *header], *body]


def column_need(header: str, cells: Sequence[str], align: str, width: int) -> Need:
    narrow = min(NARROW_COLUMN, width // 3)
    body = max(map(display_width, cells), default=0)
    longest_word = max(map(display_width, header.replace(GLUE, " ").split()), default=0)
    limit = narrow if align == "left" else width // 2
    least = max(min(body, limit), min(longest_word, narrow))
    return Need(least, body, max(body, display_width(header)))
