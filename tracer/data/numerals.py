"""What counts as a number, under either decimal mark."""

import math
import re
from collections.abc import Sequence

MARKS = ("point", "comma")


def _pattern(decimal: str, thousands: str) -> str:
    # Thousands come in threes, or in India's twos and a three: 1,234,567 and 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    if decimal == ",":
        grouped = grouped.partition("|")[0]
    digits = rf"\d++(?:[{decimal}]\d*+)?|[{decimal}]\d++|(?:{grouped})(?:[{decimal}]\d++)?"
    return rf"[-+−–]?(?:{digits})(?:[eE][-+−]?\d++)?"


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
# A column is matched and respelt as one text, a cell to a line: 10 million cells take seconds.
_COLUMN = {mark: re.compile(rf"(?:{one}\n)*+", re.ASCII) for mark, one in _PATTERNS.items()}
_COMMON = {"−": "-", "–": "-", " ": "", "'": "", "’": ""}
_RESPELLINGS = {"point": {**_COMMON, ",": ""}, "comma": {**_COMMON, ".": "", ",": "."}}


def parse_number(text: str, decimal: str | None = None) -> float | None:
    """The number in a text, or None. Stricter than `float`, which takes 1_0, nan and Infinity.

    Unless `decimal` names the mark, it is a point and no comma is allowed: 1,234 is ambiguous.
    """
    cells, mark = [" ".join(text.split())], decimal or "point"
    if not are_numbers(cells, mark) or (decimal is None and "," in text):
        return None
    number = float(plain_numerals(cells, mark)[0])
    return number if math.isfinite(number) else None


def is_number(cell: str) -> bool:
    """Whether a cell is a number under one mark or the other."""
    return any(are_numbers([cell], mark) for mark in MARKS)


def are_numbers(cells: Sequence[str], mark: str) -> bool:
    return bool(_COLUMN[mark].fullmatch("\n".join([*cells, ""])))


def plain_numerals(cells: Sequence[str], mark: str) -> Sequence[str]:
    """Numbers respelt in ASCII with a decimal point, and otherwise as typed."""
    plain = typed = "\n".join(cells)
    for old, new in _RESPELLINGS[mark].items():
        plain = plain.replace(old, new)
    return cells if plain == typed else plain.split("\n")
