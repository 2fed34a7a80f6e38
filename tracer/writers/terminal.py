"""The look that worked solutions and listings share in a terminal."""

from collections.abc import Sequence

from tracer.writers.characters import display_width
from tracer.writers.columns import Need
from tracer.writers.wrapping import GLUE

MARGIN = "  "
GAP = 2
# A column of words isn't wrapped narrower than this.
NARROW_COLUMN = 16
_STYLES = {"heading": "1", "chosen": "32", "notice": "33", "aside": "2"}


def styled(text: str, style: str, colour: bool) -> str:
    if colour and style != "plain" and text:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"
    return text


def column_need(header: str, cells: Sequence[str], align: str, width: int) -> Need:
    narrow = min(NARROW_COLUMN, width // 3)
    body = max(map(display_width, cells), default=0)
    longest_word = max(map(display_width, header.replace(GLUE, " ").split()), default=0)
    limit = narrow if align == "left" else width // 2
    least = max(min(body, limit), min(longest_word, narrow))
    return Need(least, body, max(body, display_width(header)))
