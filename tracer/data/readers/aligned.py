"""Cutting up columns that are lined up for the eye, with runs of spaces and tabs."""

import re
from collections.abc import Sequence

from tracer.basics.warning import warn
from tracer.data.numerals import is_number
from tracer.data.table import Record, tidy

_QUOTED = r""""((?:[^"]|"")*+)"(?!\S)|'([^']*+)'(?!\S)"""
WORDS = re.compile(rf"{_QUOTED}|(\S+)")
# Where the gaps are wide, a single space may be part of a cell.
PHRASES = re.compile(rf"{_QUOTED}|(\S+(?: \S+)*)")

_GAP = re.compile(r"""\S(?:\s*\t\s*|\s\s+)\S|" | \"""")
_WIDE_GAP = re.compile(r"\S  +\S")
_BESIDE_QUOTES = re.compile(r'\S" +\S|\S +"\S')
_TWO_NUMBERS = re.compile(r"\d [-+.]?\d")
_RULE = re.compile(r"\s*[-=]{3}[-=+\s]*")


def find_alignment(sample: list[str], separator: str, name: str) -> re.Pattern[str] | None:
    """What a cell looks like, if these lines are lined up rather than parted by the separator."""
    lines = _table_lines(sample)
    if len(lines) < 2:
        return None
    if not _is_parted_by(separator, lines):
        if _is_even(lines, PHRASES) and not _joins_numbers(lines):
            return PHRASES
        return WORDS if _is_even(lines, WORDS) else None
    if separator == "\t" and _joins_numbers(lines) and _is_even(lines, WORDS):
        warn(
            f"{name} is cut at its tabs alone, so 10 200 would be one number. If spaces part its "
            "cells too, use --separator space; if not, --separator tab."
        )
    return None


def _is_even(lines: list[str], cell: re.Pattern[str]) -> bool:
    widths = {len(record.cells) for record in split_aligned(lines, cell)}
    return len(widths) == 1 and widths != {1}


def _joins_numbers(lines: list[str]) -> bool:
    return any(_TWO_NUMBERS.search(re.sub(_QUOTED, "", line)) for line in lines[1:])


def split_aligned(lines: list[str], cell: re.Pattern[str]) -> list[Record]:
    numbered = [(number, line) for number, line in enumerate(lines, 1) if _holds_cells(line)]
    records = [Record(number, _cells(line, cell)) for number, line in numbered]
    # pandas and R print no header above their row labels, and indent or quote the others.
    if len(records) > 1 and numbered[0][1][0] in ' \t"':
        header = records[0]
        if all(len(record.cells) == len(header.cells) + 1 for record in records[1:]):
            records[0] = Record(header.line, ["", *header.cells])
    return records


def _cells(line: str, cell: re.Pattern[str]) -> list[str]:
    return [
        tidy(double.replace('""', '"') or single or bare)
        for double, single, bare in cell.findall(line)
    ]


def _holds_cells(line: str) -> bool:
    return bool(line.strip()) and not _RULE.fullmatch(line)


def _table_lines(sample: list[str]) -> list[str]:
    """The lines between any titles and footnotes, which have no gaps."""
    gapped = [at for at, line in enumerate(sample) if _GAP.search(line) and _holds_cells(line)]
    if not gapped:
        return []
    start, stop = gapped[0], gapped[-1]
    while stop < len(sample) and sample[stop].strip():
        stop += 1
    lines = list(filter(_holds_cells, sample[start:stop]))
    above = list(filter(_holds_cells, sample[:start]))[-1:]
    # Long names leave no room for gaps in the header.
    return [*above, *lines] if _is_data([_cells(line, WORDS) for line in lines]) else lines


def _is_data(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row holds a number, or a word that comes again below it."""
    return any(is_number(top) or top in below for top, *below in zip(*rows, strict=False))


def _is_parted_by(separator: str, lines: list[str]) -> bool:
    if separator != "\t":
        return separator in re.sub(r'"[^"]*"', "", lines[0])
    rows = [line.split("\t") for line in lines]
    # Empty cells at the end may have lost their tabs, or gained some.
    header = lines[0].rstrip().split("\t")
    fits = all(len(row) >= len(header) and not "".join(row[len(header) :]).strip() for row in rows)
    is_also_spaced = all(map(_WIDE_GAP.search, lines)) or any(map(_BESIDE_QUOTES.search, lines))
    # Tabs that only line things up leave values under no name.
    has_strays = any(
        row[at].strip() for row in rows if fits for at in range(1, len(header)) if not header[at]
    )
    return fits and not is_also_spaced and not has_strays
