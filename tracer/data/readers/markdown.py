"""Finding a pipe table in a Markdown page."""

import re
from itertools import takewhile

from tracer.data.numerals import is_number
from tracer.data.readers.layout import numbered_table
from tracer.data.table import Record, check_size, tidy

_RULE = re.compile(r"^(?=.*\|)(?=.*(?:--|:-|-:|\| ?- ?\|))[-|: \t]++$", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*\*|__|\*|`)([^*`]+)\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def has_pipe_table(text: str) -> bool:
    return "|" in text and bool(_RULE.search(text))


def split_pipe_table(text: str, name: str, sheet: str | None) -> list[Record]:
    """The records of the page's one table, or of the one that `sheet` numbers."""
    lines = ["", *text.split("\n")]
    tables: list[list[int]] = []
    for number, line in enumerate(lines):
        is_in_a_table = bool(tables) and number <= tables[-1][-1]
        if _RULE.match(line) and not is_in_a_table:
            body = takewhile(lambda below: "|" in lines[below], range(number + 1, len(lines)))
            tables.append([number - 1, *body])
    chosen = numbered_table(tables, name, sheet)
    check_size(len(chosen) - 1, len(_cells(lines[chosen[0]])))
    return [Record(number, _cells(lines[number])) for number in chosen]


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    return [_without_markup(tidy(cell)) for cell in (cells if cells[-1] else cells[:-1])]


def _without_markup(cell: str) -> str:
    if cell.startswith("$") and cell.endswith("$") and is_number(cell.strip("$")):
        return cell.strip("$")
    emphasised = _EMPHASIS.fullmatch(cell)
    return _ESCAPE.sub(r"\1", emphasised[2].strip() if emphasised else cell)
