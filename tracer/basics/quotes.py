"""Which quotation marks are ours, to be curled where type is set. A user's stay as typed."""

import re
from typing import Self, TypeAlias

# Those that open and close a quotation.
Marks: TypeAlias = tuple[str, str]
ENGLISH_MARKS = ("“", "”")

# A pair that opens before a word and closes after one, as a pair of inch marks doesn't.
_PAIR = re.compile(r'(?<![^\s(\[])"(?=\S)([^"]*)(?<=\S)"(?!\w)')
# Within a word, after a plural, or after a formula or a place: it's, rows', k's.
_APOSTROPHE = re.compile(r"(?<=[^\W\d]|\})'(?=[^\W\d])|(?<=s)'(?= )|\A'(?=s\b)")


class Worded(str):
    """Text with straight marks that knows how it is `typeset`, and still does when added to."""

    typeset: str

    @classmethod
    def of(cls, text: str, typeset: str) -> Self:
        worded = cls(text)
        worded.typeset = typeset
        return worded

    def __add__(self, other: str) -> "Worded":
        return Worded.of(f"{self}{other}", self.typeset + typeset(other))

    def __radd__(self, other: str) -> "Worded":
        return Worded.of(f"{other}{self}", typeset(other) + self.typeset)


def typeset(text: str) -> str:
    return text.typeset if isinstance(text, Worded) else text


def has_marks(text: str) -> bool:
    return '"' in text or "'" in text


def as_typed(text: str) -> str:
    return Worded.of(text, text) if has_marks(text) and not isinstance(text, Worded) else text


def curled(prose: str, marks: Marks = ENGLISH_MARKS) -> str:
    """If any double quote isn't one of a pair, none can be trusted to be."""
    paired = _PAIR.sub(lambda pair: pair[1].join(marks), prose)
    return _APOSTROPHE.sub("’", prose if '"' in paired else paired)


def with_capital(text: str) -> str:
    own, curly = (one[:1].upper() + one[1:] for one in (text, typeset(text)))
    return Worded.of(own, curly) if isinstance(text, Worded) else own
