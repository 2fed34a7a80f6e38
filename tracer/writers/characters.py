"""Facts about characters that every format needs: which are unsafe, and how wide they are."""

import re
from itertools import cycle
from unicodedata import category, east_asian_width, normalize

from tracer.document.blocks import Text

# Controls, marks and overrides of text direction, invisible separators, and non-characters.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """The text with whatever could steer a terminal or reorder a line spelt out, as in \\x1b."""
    return _UNSAFE.sub(lambda found: escape_code(found[0]), normalize("NFC", text))


def escape_code(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def with_curly_quotes(text: Text) -> Text:
    """Prose with its pairs of straight double quotes curled. An odd one may be an inch mark."""
    if sum(part.count('"') for part in text if isinstance(part, str)) % 2:
        return text
    quotes = cycle("“”")
    return tuple(
        re.sub('"', lambda _: next(quotes), part) if isinstance(part, str) else part
        for part in text
    )


def display_width(text: str) -> int:
    """The number of terminal cells. Importing wcwidth would take a tenth of a short run."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if east_asian_width(character) in "WF" else 1
