"""Facts about characters that every format needs: which are unsafe, and how wide they are."""

import re
from itertools import cycle
from unicodedata import normalize

from msgspec import structs

from tracer.basics.sentences import pgettext
from tracer.document.blocks import Inline, Styled, Text

# Controls, marks and overrides of text direction, invisible separators, and non-characters.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Latin, Greek and the signs that we print take a cell each, and their accents none. wcwidth is
# asked only about other text, as importing it would take a tenth of a short run.
_FAMILIAR = re.compile("[\x00-\xac\xae-\u03ffᵢ-ᵪ‐-‧⁰-ₜ←-⋿─-◊✓✗ⱼ]*")
_ACCENT = re.compile("[\u0300-\u036f]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
# Within a word, after a plural, or after a formula: it's, rows', k's.
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)|(?<=s)'(?= )|\A'(?=s\b)")


def visible(text: str) -> str:
    """The text with whatever could steer a terminal or reorder a line spelt out, as in \\x1b."""
    return _UNSAFE.sub(lambda found: escape_code(found[0]), normalize("NFC", text))


def escape_code(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def with_curly_quotes(text: Text) -> Text:
    """Prose with its apostrophes and pairs of quotes curled. An odd quote may be an inch mark."""
    prose = (p if isinstance(p, str) else p.text for p in text if isinstance(p, str | Styled))
    quotes = cycle(_quotation_marks() if "".join(prose).count('"') % 2 == 0 else '"')

    def curled(words: str) -> str:
        return re.sub('"', lambda _: next(quotes), _APOSTROPHE.sub("’", words))

    def changed(part: Inline) -> Inline:
        if isinstance(part, Styled):
            return structs.replace(part, text=curled(part.text))
        return curled(part) if isinstance(part, str) else part

    return tuple(map(changed, text))


def _quotation_marks() -> tuple[str, str]:
    # Translators: what straight quotes around a text become in print.
    opening, _text, closing = str(pgettext("quotation", "“{text}”", text="\0")).partition("\0")
    return opening, closing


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
