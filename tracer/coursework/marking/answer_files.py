"""The lines of an answer file. A line that makes no sense never stops the others being read."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tracer.basics import files
from tracer.basics.addresses import RUN, Address, read_address, read_place
from tracer.basics.errors import TracerError
from tracer.coursework.platforms.spreadsheets import as_entered
from tracer.data.reading import read_table
from tracer.data.table import Record, tidy
from tracer.settings.declared import Settings

_LONGEST_ADDRESS = 500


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


def entries_of(answers: Mapping[str, Any]) -> list[Entry]:
    def text(value: Any) -> str:
        if isinstance(value, list | tuple | set):
            return ", ".join(map(str, value)) or "none"
        return "" if value is None else tidy(str(value))

    return [Entry.read(str(address), text(value)) for address, value in answers.items()]


def read_entries(path: files.FilePath) -> list[Entry]:
    table = read_table(path, Settings(), keep_ragged=True)
    headers = [column.name if column.is_named else "" for column in table.columns]
    records = [*map(Record, table.lines, table.rows), *table.ragged]
    folded = [header.casefold() for header in headers]
    if "address" in folded and "answer" in folded:
        columns = folded.index("address"), folded.index("answer")
    elif _is_no_header(headers[0]):
        # There is no header, so what was taken for one is the first answer.
        first = min((record.line for record in records), default=2) - 1
        records, columns, headers = [Record(first, headers), *records], (0, 1), ["", ""]
    else:
        raise TracerError(
            f"{files.name_of(path)} is not an answer file. Its first line must be: address,answer"
        )
    return [_entry(record, *columns, headers, table.separator) for record in sorted(records)]


def _is_no_header(cell: str) -> bool:
    """A plain word such as weight is an address too, but is likelier to head some other table."""
    place, word = read_place(cell)
    return place != RUN or bool(
        read_address(cell) and (word in ("init", "probability") or "_" in word)
    )


def _entry(
    record: Record, address: int, answer: int, headers: Sequence[str], separator: str
) -> Entry:
    """Commas that were typed into an answer without quotes have cut it up, so it is rejoined."""
    cells = list(record.cells)
    while len(cells) > len(headers) and not cells[-1]:
        cells.pop()
    extra = max(0, len(cells) - len(headers))
    text = (separator or ",").join(filter(None, cells[answer : answer + extra + 1]))
    address += extra * (address > answer)
    written = cells[address] if address < len(cells) else ""
    return Entry.read(written, as_entered(text), record.line)
