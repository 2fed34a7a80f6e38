"""Facts about characters that every format needs: which are unsafe, and how wide they are."""

import re
from functools import lru_cache
from unicodedata import normalize

from msgspec import structs

from tracer.basics.quotes import Worded, curled, has_marks
from tracer.basics.sentences import quotation_marks
from tracer.document.blocks import Inline, Styled, Text

# Controls, marks and overrides of text direction, invisible separators, and non-characters.
# None of them is printable, and only such text is worth the compiling.
_UNSAFE = (
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Latin, Greek and the signs that we print take a cell each, and their accents none. wcwidth is
# asked only about other text, as importing it would take a tenth of a short run.
_FAMILIAR = re.compile("[\x00-\xac\xae-\u03ffᵢ-ᵪ‐-‧⁰-ₜ←-⋿─-◊✓✗ⱼ]*")
_ACCENT = re.compile("[\u0300-\u036f]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def visible(text: str) -> str:
    """The text with whatever could steer a terminal or reorder a line spelt out, as in \\x1b."""
    text = str(normalize("NFC", text))
    return text if text.isprintable() else re.sub(_UNSAFE, lambda bad: escape_code(bad[0]), text)


def escape_code(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def with_curly_quotes(text: Text) -> Text:
    """Prose with our own apostrophes and quotes curled, and those in users' names as typed."""

    def words(part: str) -> str:
        if isinstance(part, Worded):
            return Worded.of(part.typeset, part.typeset)
        return curled(part, quotation_marks(part)) if has_marks(part) else part

    def changed(part: Inline) -> Inline:
        if isinstance(part, Styled):
            return structs.replace(part, text=words(part.text))
        return words(part) if isinstance(part, str) else part

    return tuple(map(changed, text))


def with_own_quotes_curled(text: Text) -> Text:
    """A table's cell, where all that isn't known to be our wording is taken for a user's."""
    if Worded not in map(type, text):
        return text
    return tuple(with_curly_quotes((p,))[0] if isinstance(p, Worded) else p for p in text)


@lru_cache(4096)
def display_width(text: str) -> int:
    """The number of terminal cells."""
    if text.isascii():
        return len(text)
    if _FAMILIAR.fullmatch(text):
        return len(_ACCENT.sub("", text))
    from wcwidth import wcswidth

    return int(wcswidth(_CONTROL.sub(" ", text)))


def padded(text: str, width: int, align: str) -> str:
    padding = " " * (width - display_width(text))
    return text + padding if align == "left" else padding + text
