"""Mending a table that lost its columns when it was copied from a PDF."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracer.basics.sentences import Sentence, _
from tracer.data.numerals import is_number
from tracer.data.readers.aligned import WORDS, split_aligned

_MOST_COLUMNS = 30
_LEAST_ROWS = 3


class Mended(NamedTuple):
    text: str
    note: Sentence


def as_csv(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def mended(text: str) -> Mended | None:
    """For text that reads as one column. Each mend is a guess, and so comes with a note."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    rows = [list(record.cells) for record in split_aligned(lines, WORDS)]
    if len(rows) < _LEAST_ROWS:
        return None
    width, count = Counter(map(len, rows[1:])).most_common(1)[0]
    if width > 1 and count == len(rows) - 1 and len(rows[0]) >= width:
        note = _("The cells were cut at spaces. Check that the columns are as in your book.")
        if len(rows[0]) > width:
            note = _(
                "The cells were cut at spaces. The header has more words than there are columns, "
                "so the names are a guess: check them."
            )
        return Mended(as_csv([_shared_out(rows[0], width), *rows[1:]]), note)
    if columns := _columns_in(lines):
        note = _("The text has a cell on each line. Check that the rows are as in your book.")
        return Mended(
            as_csv(lines[at : at + columns] for at in range(0, len(lines), columns)), note
        )
    return None


def _shared_out(words: list[str], count: int) -> list[str]:
    """The first column is often a row's number, with a short name, so the later get more."""
    each, spare = divmod(len(words), count)
    ends = [each * column + max(0, column - (count - spare)) for column in range(count + 1)]
    return [" ".join(words[ends[column] : ends[column + 1]]) for column in range(count)]


def _columns_in(cells: list[str]) -> int | None:
    """A header's names come only once, and no column under them mixes numbers with words."""
    times = Counter(cells)

    def fits(count: int) -> bool:
        names, body = cells[:count], cells[count:]
        return (
            len(cells) % count == 0
            and all(times[name] == 1 and not is_number(name) for name in names)
            and all(len(set(map(is_number, body[at::count]))) == 1 for at in range(count))
        )

    return next(filter(fits, range(min(_MOST_COLUMNS, len(cells) // _LEAST_ROWS), 1, -1)), None)
