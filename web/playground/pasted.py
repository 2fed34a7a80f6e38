"""Mending a table that lost its columns when it was copied from a PDF."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from tracer.basics.sentences import Sentence, _
from tracer.data.numerals import is_number
from tracer.data.readers.aligned import WORDS, split_aligned

_MOST_COLUMNS = 30
_LEAST_ROWS = 3
_MOST_SPARE_WORDS = 2
_CAPTION = re.compile(r"(table|figure|tab\.|fig\.) *\d", re.IGNORECASE)
_SEPARATOR = re.compile("[,;|]")


class Mended(NamedTuple):
    text: str
    note: Sentence


def as_csv(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def mended(text: str) -> Mended | None:
    """For text that has no separator. Each mend is a guess, and so comes with a note."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line for at, line in enumerate(lines) if at or not _CAPTION.match(line)]
    if len(lines) < _LEAST_ROWS or any(map(_has_separator, lines)):
        return None
    header, *rows = [list(record.cells) for record in split_aligned(lines, WORDS)] or [[]]
    if (body := _of_one_width(rows)) and len(header) >= len(body[0]):
        note = _("The cells were cut at spaces. Check that the columns are as in your book.")
        if len(header) > len(body[0]):
            note = _(
                "The cells were cut at spaces. The header has more words than there are columns, "
                "so the names are a guess: check them."
            )
        return Mended(as_csv([_shared_out(header, len(body[0])), *body]), note)
    if columns := _columns_in(lines):
        note = _("The text has a cell on each line. Check that the rows are as in your book.")
        starts = range(0, len(lines), columns)
        return Mended(as_csv(lines[at : at + columns] for at in starts), note)
    return None


def _has_separator(line: str) -> bool:
    return "\t" in line or any(_SEPARATOR.search(w) and not is_number(w) for w in line.split())


def _of_one_width(rows: list[list[str]]) -> list[list[str]] | None:
    """Most rows have a word to a cell. A longer one is cut where it is most like those."""
    width = min(map(len, rows), default=0)
    plain = [row for row in rows if len(row) == width]
    if width < 2 or 2 * len(plain) <= len(rows):
        return None
    known = [set(map(_kind_of, column)) for column in zip(*plain, strict=True)]

    def score(cells: list[str]) -> int:
        return sum(_kind_of(cell) in own for cell, own in zip(cells, known, strict=True))

    body = []
    for words in rows:
        ranked = sorted(_cuttings(words, width), key=score, reverse=True)
        if not ranked or (ranked[1:] and score(ranked[0]) == score(ranked[1])):
            return None
        body.append(ranked[0])
    return body


def _kind_of(cell: str) -> str:
    """All numbers are alike."""
    return "0" if is_number(cell) else cell


def _cuttings(words: list[str], count: int) -> Iterator[list[str]]:
    """Every way to make so many cells of the words, but that no cell holds two numbers."""
    spare = len(words) - count
    if spare and (spare > _MOST_SPARE_WORDS or count > _MOST_COLUMNS):
        return
    gaps = (at for at in range(1, len(words)) if not all(map(is_number, words[at - 1 : at + 1])))
    for closed in combinations(gaps, spare):
        ends = [at for at in range(len(words) + 1) if at not in closed]
        yield [" ".join(words[start:stop]) for start, stop in pairwise(ends)]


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
