"""Cutting CSV, TSV and their relatives into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from tracer.basics.errors import TracerError
from tracer.data.numerals import is_number
from tracer.data.readers.aligned import WORDS, find_alignment, split_aligned
from tracer.data.table import Record, check_size, quoted, tidy

# On a tie the comma loses, because commas also turn up inside numbers and names.
_SEPARATORS = "\t;|,"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
# Cells joined by commas: plain ASCII, with single spaces only between words.
_TIDY = re.compile("(?:[!-~]++|(?<=[^,]) (?=[^, ]))*+")
_GAP_IN_NUMBER = re.compile(r"\d(?:\t|\s\s+)\d")
_CODE_FENCE = "```"
_SAMPLE_LINES = 200
# Some programs leave an empty line or two after each row.
_MOST_LINES_PER_ROW = 3


class _Packed(Sequence[str]):
    """A row's cells as one text, which takes a tenth of the memory and is quicker to make."""

    def __init__(self, text: str) -> None:
        self._text, self._length = text, text.count("\n") + 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return iter(self._text.split("\n"))

    def __getitem__(self, index: Any) -> Any:
        return self._text.partition("\n")[0] if index == 0 else list(self)[index]


def split_delimited(
    text: str, name: str, separator: str | None, keep_ragged: bool
) -> tuple[list[Record], str]:
    """The text's records, and the separator that parts their cells."""
    check_size(text.count("\n") // _MOST_LINES_PER_ROW, 1)
    typed = ["" if line.startswith(_CODE_FENCE) else line for line in text.split("\n")]
    if hint := _EXCEL_HINT.fullmatch(typed[0].strip(" ")):
        typed[0], separator = "", separator or hint[1]
    lines = [line.strip(" ") for line in typed]
    if separator is None:
        separator = _find_separator(lines)
        cell = None if keep_ragged else find_alignment(typed[:_SAMPLE_LINES], separator, name)
    else:
        separator = _named(separator)
        cell = WORDS if separator == " " else None
    if cell:
        check_size(sum(map(bool, lines)) - 1, len(cell.findall(max(lines, key=len))))
        return split_aligned(typed, cell), " "
    _check_size_early(lines, separator)
    return list(_records(lines, separator, name, keep_ragged)), separator


def _named(separator: str) -> str:
    character = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(character) != 1 or character in '"\r\n\0':
        raise TracerError(
            f"--separator takes one character, tab or space, not {quoted(separator)}."
        )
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


def _records(lines: list[str], separator: str, name: str, keep_ragged: bool) -> Iterator[Record]:
    # A row of numbers has nothing to unquote or tidy.
    bare = re.compile(rf"[!#-~{re.escape(separator)}]*+")
    at = 0
    while at < len(lines):
        line, length = lines[at], 1
        if bare.fullmatch(line) and len(line) < csv.field_size_limit():
            yield Record(at + 1, _Packed(line.replace(separator, "\n")))
        else:
            try:
                cells, length = _row(lines, at, separator)
            except csv.Error:
                if not keep_ragged:
                    raise TracerError(
                        f'Line {at + 1} of {name} has a quote (") that is never closed, '
                        "or a huge cell."
                    ) from None
                cells = [line]
            text = "\n".join(cells)
            if not _TIDY.fullmatch(",".join(cells)):
                if not keep_ragged:
                    _check_gaps(cells, at + 1, name)
                text = "\n".join(map(tidy, cells))
            yield Record(at + 1, _Packed(text))
        at += length


def _row(lines: list[str], start: int, separator: str) -> tuple[list[str], int]:
    """The row that starts here, and how many lines it takes."""
    rest = (lines[at] + "\n" for at in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
    cells = next(reader)
    # Only a cell that spans lines is held to the strict rules, which forbid "a" ,"b".
    if reader.line_num > 1:
        own = lines[start : start + reader.line_num]
        list(csv.reader(own, delimiter=separator, skipinitialspace=True, strict=True))
    return cells, reader.line_num


def _check_gaps(cells: list[str], line: int, name: str) -> None:
    """Tidied, 10 and 200 with a gap between them would pass for 10 200."""
    for cell in filter(_GAP_IN_NUMBER.search, cells):
        if is_number(tidy(cell)):
            raise TracerError(
                f"Line {line} of {name} has a tab or several spaces inside {quoted(tidy(cell))}. "
                "If those are two cells, use --separator space. If not, close the gap."
            )
