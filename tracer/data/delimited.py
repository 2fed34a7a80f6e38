"""Cutting CSV, TSV and their relatives into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tracer.data.table import Record, check_size, quoted, tidy
from tracer.errors import TracerError

# On a tie the comma loses, because commas also turn up inside numbers and names.
_SEPARATORS = "\t;|,"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_SAMPLE_LINES = 200


def split_delimited(text: str, name: str, separator: str | None) -> tuple[list[Record], str]:
    """The text's records, and the separator that parts their cells."""
    lines = text.split("\n")
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0], separator = "", separator or hint[1]
    separator = _find_separator(lines) if separator is None else _named(separator)
    _check_size_early(lines, separator)
    return list(_records(lines, separator, name)), separator


def _named(separator: str) -> str:
    character = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(character) != 1 or character in '"\r\n\0':
        raise TracerError(f"--separator takes one character, or tab, not {quoted(separator)}.")
    return character


def _find_separator(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    unquoted = re.sub(r'"[^"]*"', "", "\n".join(sample)).split("\n")

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def _check_size_early(lines: list[str], separator: str) -> None:
    """Count before cutting, which for a table past the limits would take gigabytes."""
    counts = [line.count(separator) + 1 for line in lines if line.strip(separator + " ")]
    rows = len(counts) - 1
    check_size(rows, sum(counts) // max(len(counts), 1))


def _records(lines: list[str], separator: str, name: str) -> Iterator[Record]:
    reader = csv.reader(
        (line.strip(" ") + "\n" for line in lines), delimiter=separator, skipinitialspace=True
    )
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and _has_open_quote(lines[start - 1 : reader.line_num]):
                raise csv.Error
            yield Record(start, list(map(tidy, cells)))
            start = reader.line_num + 1
    except csv.Error:
        raise TracerError(
            f'Line {start} of {name} opens a quote (") that is not closed, or has a huge cell.'
        ) from None


def _has_open_quote(lines: list[str]) -> bool:
    return sum(line.count('"') for line in lines) % 2 == 1
