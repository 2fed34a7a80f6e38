"""What counts as a number, under either decimal mark."""

import math
import re
from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from tracer.basics.arithmetic import Array

MARKS = ("point", "comma")

_THOUSANDS = {
    # They come in threes, or in India's twos and a three: 1,234,567 and 12,34,567.
    "point": r"[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}",
    "comma": r"[1-9]\d{0,2}(?:[. '’]\d{3})+",
}


@cache
def _column_pattern(mark: str) -> re.Pattern[str]:
    """A column is matched as one text, a cell to a line, which is far quicker than cell by cell."""
    sign = r"\." if mark == "point" else ","
    digits = rf"\d++(?:{sign}\d*+)?|{sign}\d++|(?:{_THOUSANDS[mark]})(?:{sign}\d++)?"
    return re.compile(rf"(?:[-+−–]?(?:{digits})(?:[eE][-+−]?\d++)?\n|\n)*+", re.ASCII)


_COMMON = {"−": "-", "–": "-", " ": "", "'": "", "’": ""}
_RESPELLINGS = {"point": {**_COMMON, ",": ""}, "comma": {**_COMMON, ".": "", ",": "."}}


def parse_number(text: str, decimal: str | None = None) -> float | None:
    """The number in a text, or None. Stricter than `float`, which takes 1_0, nan and Infinity.

    Unless `decimal` names the mark, it is a point and no comma is allowed: 1,234 is ambiguous.
    """
    cell, mark = " ".join(text.split()), decimal or "point"
    if not is_number(cell, mark) or (decimal is None and "," in cell):
        return None
    number = float(plain_text(cell, mark))
    return number if math.isfinite(number) else None


def is_number(cell: str, mark: str | None = None) -> bool:
    """Whether a cell is a number under this mark, or by default under either."""
    marks = fitting_marks([cell]) if cell else []
    return bool(marks) if mark is None else mark in marks


def fitting_marks(cells: Sequence[str], marks: Sequence[str] = MARKS) -> list[str]:
    """The marks under which each cell is a number or empty."""
    text = "\n".join(cells) + "\n"
    # Words and whole numbers need no patterns, which are slow to compile.
    if text[0].isalpha() or text[text.index("\n") - 1].isalpha():
        return []
    if text.isascii() and text.replace("\n", "").isdigit():
        return list(marks)
    return [mark for mark in marks if _column_pattern(mark).fullmatch(text)]


def plain_values(lines: str) -> Array | None:
    """The numbers, one to a line, if each is written as JSON would: -1.50 or 2e3, but not 07 or .5.

    Most large tables are, and a JSON reader checks and converts them ten times as fast.
    """
    if not lines or "," in lines or not lines.isascii():
        return None
    try:
        numbers = msgspec.json.decode("[" + lines.replace("\n", ",") + "]", type=list[float])
    except msgspec.MsgspecError:
        return None
    return np.fromiter(numbers, float, len(numbers))


def plain_text(numbers: str, mark: str) -> str:
    """Numbers respelt in ASCII with a decimal point, and otherwise as typed."""
    for old, new in _RESPELLINGS[mark].items():
        if old in numbers:
            numbers = numbers.replace(old, new)
    return numbers
