"""The lines of an answer file. A line that makes no sense never stops the others being read."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tracer.basics import files
from tracer.basics.addresses import RUN, Address, read_address, read_place
from tracer.basics.sentences import _
from tracer.basics.student_errors import WordedError
from tracer.coursework.platforms.spreadsheets import as_entered
from tracer.data.readers.delimited import split_delimited
from tracer.data.reading import is_workbook, read_content
from tracer.data.table import Record, tidy
from tracer.settings.declared import Settings

_LONGEST_ADDRESS = 500
# The header, as one cell of a spreadsheet that expected another separator.
_PACKED_HEADER = re.compile(r'\ufeff?"?address"?([,;])"?answer\b.*', re.IGNORECASE)
# How a template's third cell begins, in any language: "Question 3: " or "第 3 题：".
_QUESTION = re.compile(r"[^\W\d]+ ?\d+(?:\W?[a-z]\W?| ?\w)?(?:: |：)")
_SAVED_IN_ONE_COLUMN = re.compile(
    r'(?:"address([,;])answer[^"\n]*"|address(,)answer[^;\t\n]*(?=[;\t]))([,;\t]?)', re.IGNORECASE
)


class Entry(NamedTuple):
    """`name` is the address as it was typed. `line` is None for an answer from Python."""

    name: str
    address: Address | None
    text: str
    line: int | None = None

    @classmethod
    def read(cls, typed: str, text: str, line: int | None = None) -> "Entry":
        name = "".join(typed.lower().split())
        return cls(name, read_address(name) if len(name) < _LONGEST_ADDRESS else None, text, line)


class Script(NamedTuple):
    """A workbook template says in its first line whose it is, and of which edition."""

    entries: list[Entry]
    student: str = ""
    edition: str = ""


def entries_of(answers: Mapping[str, Any]) -> list[Entry]:
    def text(value: Any) -> str:
        if isinstance(value, list | tuple | set):
            return ", ".join(map(str, value)) or "none"
        return "" if value is None else tidy(str(value))

    return [Entry.read(str(address), text(value)) for address, value in answers.items()]


def read_script(content: bytes, name: str) -> Script:
    """A workbook's other sheets may hold working, or a spare copy of the template."""
    found = [script for table in _tables(content, name) if (script := _script(*table))]
    if not found:
        raise WordedError(
            _(
                "{file} is not an answer file. Its first line must be: {header}",
                file=name,
                header="address,answer",
            )
        )
    filled = {tuple((e.name, e.text) for e in one.entries if e.text): one for one in found}
    filled.pop((), None)
    if len(filled) > 1:
        raise WordedError(
            _("{file} has different answers on several sheets. Keep only one of them.", file=name)
        )
    return next(iter(filled.values()), found[0])


def _tables(content: bytes, name: str) -> Iterator[tuple[list[Record], str]]:
    if is_workbook(content):
        from tracer.data.readers.workbook import visible_sheets

        yield from ((sheet.records, "") for sheet in visible_sheets(content, name))
        return
    if found := _SAVED_IN_ONE_COLUMN.search(content[:200].decode("latin-1").replace("\0", "")):
        text = files.decode(content, name, files.encoding_of(content))
        yield split_delimited(text, name, found[3] or (";" if found[1] == "," else ","), True)
        return
    table = read_content(content, name, Settings(), keep_ragged=True)
    records = sorted([*map(Record, table.lines, table.rows), *table.ragged])
    headers = [column.name if column.is_named else "" for column in table.columns]
    yield [Record(records[0].line - 1 if records else 1, headers), *records], table.separator


def _script(records: Sequence[Record], separator: str) -> Script | None:
    """None if this is some other table."""
    records = [record for record in records if any(record.cells)]
    for position, record in enumerate(records):
        headers, body = [cell.casefold() for cell in record.cells], records[position + 1 :]
        if "address" in headers and "answer" in headers:
            columns = headers.index("address"), headers.index("answer")
            entries = (_entry(line, *columns, len(headers), separator) for line in body)
            # A line with nothing but working is no answer.
            kept = [entry for entry in entries if entry.name or entry.text]
            stamps = dict(cell.partition(": ")[::2] for cell in record.cells)
            return Script(kept, stamps.get("student", ""), stamps.get("edition", ""))
        if packed := _PACKED_HEADER.fullmatch(headers[0]):
            width = headers[0].count(packed[1]) + 1
            return Script([_unpacked(line, packed[1], width) for line in body])
    if records and _is_no_header(records[0].cells[0]):
        return Script([_entry(line, 0, 1, 2, separator) for line in records])
    return None


def _is_no_header(cell: str) -> bool:
    """A plain word such as weight is an address too, but is likelier to head some other table."""
    place, word = read_place(cell)
    return place != RUN or bool(
        read_address(cell) and (word in ("init", "probability") or "_" in word)
    )


def _entry(record: Record, address: int, answer: int, width: int, separator: str) -> Entry:
    """Commas that were typed into an answer without quotes have cut it up, so it is rejoined."""
    cells = list(record.cells)
    while len(cells) > width and not cells[-1]:
        cells.pop()
    extra = max(0, len(cells) - width)
    text = (separator or ",").join(filter(None, cells[answer : answer + extra + 1]))
    address += extra * (address > answer)
    written = cells[address] if address < len(cells) else ""
    return Entry.read(written, as_entered(text), record.line)


def _unpacked(record: Record, separator: str, width: int) -> Entry:
    """A whole line is in the first cell. The answer is typed into it, or into a cell beside it."""
    line, *beside = record.cells
    try:
        cells = list(map(tidy, next(csv.reader([line], delimiter=separator), [])))
    except csv.Error:
        cells = [line]
    # Unquoted, a question's own commas would pass for those of an answer.
    asks = [at for at, cell in enumerate(cells) if at > 1 and _QUESTION.match(cell)]
    inner = _entry(
        Record(record.line, cells[: asks[0] + 1] if asks else cells), 0, 1, width, separator
    )
    # Two different answers are left for the marker to refuse.
    answers = dict.fromkeys(filter(None, [inner.text, *map(as_entered, beside)]))
    return inner._replace(text=" | ".join(answers))
