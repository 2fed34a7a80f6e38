"""The student's table: the file that the command would be given, and its cells."""

from typing import Any, NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import Sentence
from tracer.data.bundled import bundled_table
from tracer.data.reading import is_workbook, read_file
from tracer.data.table import Table
from tracer.settings.declared import READING, Settings
from tracer.settings.resolve import read_choices
from web.playground.faults import blaming
from web.playground.inputs import Inputs
from web.playground.pasted import as_csv, mended
from web.playground.typed import flag_value

TABLE = "table"


class Source(NamedTuple):
    """A bundled table has no `content`."""

    name: str
    content: bytes | None
    table: Table
    notes: tuple[Sentence, ...] = ()


def source_of(inputs: Inputs) -> Source:
    reading = _reading(inputs)
    name, content = inputs.file_name, inputs.file or inputs.text.encode()
    with blaming(TABLE):
        if inputs.is_bundled:
            return Source(inputs.name, None, bundled_table(inputs.name))
        if not content.strip():
            raise TracerError(f"The table {name} is not here. Open it, or paste its cells.")
        can_mend = not inputs.file and not reading.separator
        try:
            table = read_file(content, name, reading)
            if can_mend and len(table.columns) == 1:
                raise TracerError(
                    "The columns can't be told apart. Put commas between the cells, or quotes "
                    "round each cell that holds a space."
                )
            return Source(name, content, table)
        except TracerError:
            if not (can_mend and (mend := mended(inputs.text))):
                raise
        content = mend.text.encode()
        return Source(name, content, read_file(content, name, reading), (mend.note,))


def text_of(inputs: Inputs, table: Table | None) -> str:
    """To edit: the text as it came, or for a table that has none, its cells."""
    if inputs.text:
        return inputs.text
    if inputs.file and not is_workbook(inputs.file):
        encoding = inputs.typed.get("encoding") or files.encoding_of(inputs.file)
        try:
            return files.decode(inputs.file, inputs.file_name, encoding)
        except TracerError:
            return ""
    has_header = inputs.typed.get("header", "false" if "columns" in inputs.typed else "") != "false"
    return as_csv([*[table.headers] * has_header, *table.rows]) if table else ""


def _reading(inputs: Inputs) -> Settings:
    chosen: dict[str, Any] = {}
    for name in inputs.typed.keys() & READING:
        with blaming(name):
            chosen |= read_choices(inputs.algorithm, {name: flag_value(name, inputs.typed[name])})
    return Settings(**chosen)
