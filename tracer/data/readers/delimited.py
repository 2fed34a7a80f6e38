"""Cutting CSV, TSV and their relatives into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tracer.basics.errors import TracerError
from tracer.data.numerals import is_number
from tracer.data.table import Record, check_size, quoted, tidy_all

# On a tie the comma loses, because commas also turn up inside numbers and names.
_SEPARATORS = "\t;|,"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_CODE_FENCE = "```"
_SAMPLE_LINES = 200
# Some programs leave an empty line or two after each row.
_MOST_LINES_PER_ROW = 3


def split_delimited(
    text: str, name: str, separator: str | None, keep_ragged: bool
) -> tuple[list[Record], str]:
    """The text's records, and the separator that parts their cells."""
    check_size(text.count("\n") // _MOST_LINES_PER_ROW, 1)
    lines = ["" if line.startswith(_CODE_FENCE) else line.strip(" ") for line in text.split("\n")]
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0], separator = "", separator or hint[1]
    separator = _find_separator(lines) if separator is None else _named(separator)
    _check_size_early(lines, separator)
    records = []
    for line, cells in _rows(lines, separator):
        if cells is None and not keep_ragged:
            raise TracerError(
                f'Line {line} of {name} has a quote (") that is never closed, or a huge cell.'
            )
        records.append(Record(line, tidy_all([lines[line - 1]] if cells is None else cells)))
    return records, separator


def _named(separator: str) -> str:
    character = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(character) != 1 or character in '"\r\n\0':
        raise TracerError(f"--separator takes one character, or tab, not {quoted(separator)}.")
    return character


def _find_separator(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    if len(sample) > 1 and "," not in sample[0] and all(map(is_number, sample[1:])):
        # One column, whose commas are decimal marks.
        return "\t"
    unquoted = re.sub(r'"[^"]*"', "", "\n".join(sample)).split("\n")

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    # Decimal commas, with a title or two, can outnumber the semicolons. But they skip the header.
    header = next((line for line in unquoted if ";" in line), ",")
    if best == "," and "," not in header and 2 * agreement(";") > agreement(","):
        return ";"
    return best if agreement(best) else ","


def _check_size_early(lines: list[str], separator: str) -> None:
    """Count before cutting, which for a table past the limits would take gigabytes."""
    counts = [line.count(separator) + 1 for line in lines if line.strip(separator + " ")]
    rows = len(counts) - 1
    check_size(rows, sum(counts) // max(len(counts), 1))


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's first line and its cells, or None where a stray quote would swallow lines."""
    start = 0
    while start < len(lines):
        rest = (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
        offset = start
        try:
            for cells in reader:
                stop = offset + reader.line_num
                if stop > start + 1:
                    _check_quotes(lines[start:stop], separator)
                yield start + 1, cells
                start = stop
        except csv.Error:
            start += 1
            yield start, None


def _check_quotes(lines: list[str], separator: str) -> None:
    """Only a cell that spans lines is held to the strict rules, which forbid "a" ,"b"."""
    list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
