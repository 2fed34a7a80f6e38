"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

from tracer.data.numerals import is_number

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    text = stream.getvalue()
    # Without the mark, Excel reads the file in the computer's own encoding.
    return text if text.isascii() else "\ufeff" + text


def as_entered(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula or a date."""
    first, *others = cell.split(";")
    is_in_quotes = cell[1:].endswith("'") and not _is_formula(first)
    pieces = [piece.removeprefix("'") if _is_formula(piece) else piece for piece in others]
    return ";".join([first if is_in_quotes else first.removeprefix("'"), *pieces])


# A class's files have the same addresses and questions.
@lru_cache(1024)
def _inert(cell: str) -> str:
    # Where a semicolon parts the cells, what follows one starts a cell of its own.
    first, *others = cell.replace("\t", " ").split(";")
    pieces = [first if _is_plain_number(first) else _quoted(first), *map(_quoted, others)]
    text = ";".join(pieces)
    # An apostrophe of the cell's own must not be taken for ours.
    return "'" + text if text.startswith("'") and as_entered(text) == cell[1:] else text


def _is_plain_number(cell: str) -> bool:
    return all(map(is_number, cell.split("/", 1)))


def _quoted(piece: str) -> str:
    return f"'{piece}" if _is_formula(piece) else piece


def _is_formula(piece: str) -> bool:
    return piece.lstrip(" \"'").startswith(_STARTS_A_FORMULA)


def tab_name(name: object) -> str:
    """Within what Excel allows."""
    return re.sub(r"[][\\/?*:']", " ", str(name))[:31]
