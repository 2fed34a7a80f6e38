"""Weka's ARFF, whose header declares each column's type and categories."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tracer.basics.errors import TracerError
from tracer.data.readers.layout import declared_table
from tracer.data.table import Declared, Record, Table, check_size, quoted, tidy

_OPENING = re.compile(r"(?:\s++|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_NUMERIC = re.compile(r"(numeric|real|integer)\b", re.IGNORECASE)
_TEXT = re.compile(r"(string|date)\b", re.IGNORECASE)


def is_arff(text: str) -> bool:
    return bool(_OPENING.match(text))


def read_arff(text: str, name: str) -> Table:
    lines = [
        (number, content)
        for number, line in enumerate(text.split("\n"), 1)
        if (content := _without_comment(line)) and not content.lower().startswith("@relation")
    ]
    start = next((at for at, (_, line) in enumerate(lines) if line.lower() == "@data"), None)
    if not start:
        raise TracerError(f"{name} is ARFF, so it needs @attribute lines and then a line @data.")
    check_size(len(lines) - start - 1, start)
    columns = [_attribute(number, line, name) for number, line in lines[:start]]
    return declared_table(columns, list(_records(lines[start + 1 :], columns, name)), name)


def _without_comment(line: str) -> str:
    before = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (before[0] if before else line).strip()


def _attribute(number: int, line: str, name: str) -> Declared:
    if match := _ATTRIBUTE.fullmatch(line):
        (title,), kind = _values(match[1], 1) or [""], match[2]
        if title and _NUMERIC.match(kind):
            return Declared(title, "numbers")
        if title and _TEXT.match(kind):
            return Declared(title, "text")
        if title and kind[:1] + kind[-1:] == "{}" and (categories := _categories(kind[1:-1])):
            return Declared(title, "categories", categories)
    raise TracerError(
        f"Line {number} of {name} starts {quoted(line)}. Write @attribute, a name (in quotes if it "
        "has spaces), and numeric, string, date or a list such as {yes, no}."
    )


def _categories(listed: str) -> tuple[str, ...]:
    count = re.sub(_QUOTED, "", listed).count(",") + 1
    return tuple(dict.fromkeys(filter(None, _values(listed, count) or ())))


def _values(text: str, count: int) -> list[str] | None:
    """Names and categories are quoted and escaped as cells are."""
    try:
        return [tidy(cell or "") for cell in next(_rows([text], count))]
    except (ValueError, StopIteration):
        return None


def _records(lines: list[tuple[int, str]], columns: list[Declared], name: str) -> Iterator[Record]:
    rows = _rows([line for _, line in lines], len(columns))
    read = lru_cache(4096)(lambda cell: tidy(cell or ""))
    for number, line in lines:
        try:
            cells = next(rows)
        except ValueError:
            raise TracerError(
                f"Line {number} of {name} starts {quoted(line)}. It needs {len(columns)} values "
                "parted by commas, with quotes round any that has a space, and no weight in { }."
            ) from None
        if line.startswith("{"):
            # What a sparse row leaves out is 0, or the first category.
            given = set(map(int, re.findall(r"[{,]\s*(\d+)\s", re.sub(_QUOTED, "q", line))))
            cells = [
                cell if at in given or not column.categories else column.categories[0]
                for at, (cell, column) in enumerate(zip(cells, columns, strict=True))
            ]
        yield Record(number, list(map(read, cells)))


def _rows(lines: list[str], width: int) -> Iterator[list[Any]]:
    """Every column is asked for as text: the library would respell 0.50, and cut 1.5 to 1."""
    import arff  # type: ignore[import-untyped]

    header = ["@relation r", *(f"@attribute a{at} string" for at in range(width)), "@data"]
    # The library reads a line without spaces several times as fast.
    lines = [line if "'" in line or '"' in line else line.replace(", ", ",") for line in lines]
    try:
        yield from arff.load([*header, *lines], return_type=arff.DENSE_GEN)["data"]
    except (arff.ArffException, csv.Error) as error:
        raise ValueError from error
