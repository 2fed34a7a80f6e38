"""The one reader of tables: data, new rows, rosters and answer files all come through it."""

import os
from pathlib import Path
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.bundled import BUNDLED, bundled_table
from tracer.data.frames import table_of
from tracer.data.readers.delimited import split_delimited
from tracer.data.readers.layout import lay_out
from tracer.data.readers.markdown import has_pipe_table, split_pipe_table
from tracer.data.table import Table, quoted
from tracer.settings.declared import Settings

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_table(source: Any, settings: Settings, *, keep_ragged: bool = False) -> Table:
    """Read a file, "-", a bundled name or Python data.

    A line whose cells don't fit under the headers is an error. With `keep_ragged` it goes into
    the table's `ragged` instead, and the other lines are read.
    """
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        return table_of(source)
    if source in BUNDLED and not os.path.isfile(source):
        return bundled_table(str(source))
    if source != files.STANDARD_INPUT and not os.path.exists(source):
        raise _not_found(Path(source))
    return _read_file(source, settings, keep_ragged)


def _read_file(path: files.FilePath, settings: Settings, keep_ragged: bool) -> Table:
    """The content decides the format: a pipe has no ending, and a file's may be wrong."""
    content, name = files.read_bytes(path), os.path.basename(files.name_of(path))
    if content.startswith(_OLD_EXCEL_SIGNATURE):
        raise TracerError(
            f"Cannot read {name}: it is an old xls workbook, or has a password. "
            "Save it as xlsx or CSV."
        )
    if content.startswith(_ZIP_SIGNATURE):
        from tracer.data.readers.workbook import split_workbook

        records, stored = split_workbook(content, name, settings.sheet)
        return lay_out(records, name, stored=stored, keep_ragged=keep_ragged)
    text = files.decode(content, name)
    if has_pipe_table(text):
        return lay_out(split_pipe_table(text, name, settings.sheet), name, keep_ragged=keep_ragged)
    records, separator = split_delimited(text, name, settings.separator, keep_ragged)
    return lay_out(records, name, separator=separator, keep_ragged=keep_ragged)


def _not_found(path: Path) -> TracerError:
    if path.suffix or len(path.parts) > 1:
        return TracerError(f"Cannot read {path}: there is no such file.")
    hint = did_you_mean(path.name, BUNDLED)
    return TracerError(f"There is no file or bundled table {quoted(path.name)}. {hint}")
