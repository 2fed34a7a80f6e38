"""How a table was read, as records. `narration/common/notes.py` words them."""

from typing import Any, Literal

from msgspec import Struct


class Note(Struct, frozen=True):
    """Something that whoever reads the trace should know about its data."""


class SkippedLines(Note, frozen=True):
    """Titles or footnotes."""

    first: int
    last: int
    side: Literal["above", "below"]


class DroppedRows(Note, frozen=True):
    numbers: tuple[int, ...]
    reason: Literal["missing", "total"]


class EmptyColumn(Note, frozen=True):
    name: str


class UncountedLines(Note, frozen=True):
    """A table of counts has lines of zeros."""


class SetAside(Note, frozen=True):
    """The file marks this column as no feature."""

    name: str


class KeptPlaceholders(Note, frozen=True):
    """Cells such as NA or ? that were read as categories."""

    cells: tuple[str, ...]


class GuessedEncoding(Note, frozen=True):
    """The file is not Unicode, and was read as Windows-1252."""


class RowLabels(Note, frozen=True):
    """A first column with no header was left out."""


class DecimalCommas(Note, frozen=True):
    """1,5 was read as 1.5."""


class ThousandsCommas(Note, frozen=True):
    """1,500 was read as 1500."""


class ThousandsPoints(Note, frozen=True):
    """1.500 was read as 1500."""


class ModelNote(Note, frozen=True):
    """On a fitted model. `facts` fill the places of the sentence on that topic."""

    topic: str
    facts: dict[str, Any]


class ReadAsClasses(Note, frozen=True):
    """A target of numbers, which this setting of this algorithm needs to be classes."""

    algorithm: str
    setting: str
