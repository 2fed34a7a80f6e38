"""The one reader of tables: data, new rows, rosters and answer files all come through it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.warning import warn
from tracer.data.bundled import BUNDLED, bundled_table
from tracer.data.frames import table_of
from tracer.data.notes import GuessedEncoding
from tracer.data.readers.layout import lay_out
from tracer.data.table import Record, Table, quoted, tidy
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
        table = table_of(source)
        if set(table.headers) <= set(column_names(settings, len(table.columns))):
            return table
    elif is_bundled(source):
        table = bundled_table(str(source))
    else:
        return read_file(*open_file(source), settings, keep_ragged)
    return _as_named(table, settings)


def read_file(content: bytes, name: str, settings: Settings, keep_ragged: bool = False) -> Table:
    """With the names that the settings give its columns."""
    table = read_content(content, name, settings, keep_ragged)
    if settings.header is False and not any(column.is_named for column in table.columns):
        table = named(table, default_names(len(table.columns)))
    return _as_named(table, settings)


def _as_named(table: Table, settings: Settings) -> Table:
    return named(table, column_names(settings, len(table.columns))) if settings.columns else table


def is_bundled(source: files.FilePath) -> bool:
    return source in BUNDLED and not os.path.isfile(source)


def is_workbook(content: bytes) -> bool:
    return content.startswith(_ZIP_SIGNATURE)


def open_file(path: files.FilePath) -> tuple[bytes, str]:
    """A file's content, and what to call it."""
    if path != files.STANDARD_INPUT and not os.path.exists(path):
        raise _not_found(path)
    return files.read_bytes(path), os.path.basename(files.name_of(path))


def read_content(content: bytes, name: str, settings: Settings, keep_ragged: bool = False) -> Table:
    """The content decides the format: a pipe has no ending, and a file's may be wrong."""
    _refuse_old_excel(content, name)
    has_header = False if settings.header is None and settings.columns else settings.header
    if is_workbook(content):
        from tracer.data.readers.workbook import split_workbook

        records, stored = split_workbook(content, name, settings.sheet)
        return lay_out(records, name, has_header=has_header, stored=stored, keep_ragged=keep_ragged)
    from tracer.data.readers.text import read_text

    encoding = settings.encoding or files.encoding_of(content)
    text = files.decode(content, name, encoding)
    table = read_text(text, name, settings, has_header, keep_ragged)
    if encoding == files.GUESSED_ENCODING and not settings.encoding:
        return replace(table, notes=(GuessedEncoding(), *table.notes))
    return table


def read_records(content: bytes, name: str, encoding: str | None) -> tuple[list[Record], str]:
    """Every line's cells and their separator, for a caller who knows the header by its words."""
    _refuse_old_excel(content, name)
    if content.startswith(_ZIP_SIGNATURE):
        from tracer.data.readers.workbook import split_workbook

        return split_workbook(content, name, None).records, ""
    from tracer.data.readers.text import split_text

    return split_text(files.decode(content, name, encoding), name)


def _refuse_old_excel(content: bytes, name: str) -> None:
    if content.startswith(_OLD_EXCEL_SIGNATURE):
        raise TracerError(
            f"Cannot read {name}: it is an old xls workbook, or has a password. "
            "Save it as xlsx or CSV."
        )


def companion_encoding(content: bytes, name: str, encoding: str | None) -> str | None:
    """For a file that goes with the table: Unicode if it is, and otherwise the table's encoding."""
    if content.startswith((_ZIP_SIGNATURE, _OLD_EXCEL_SIGNATURE)):
        return None
    found = files.encoding_of(content)
    if found == files.GUESSED_ENCODING and not encoding:
        warn(
            f"{name} is not Unicode, and is read as Windows-1252. If its letters come out wrong, "
            "save it as UTF-8, or set encoding."
        )
    return encoding if encoding and found in (None, files.GUESSED_ENCODING) else found


def default_names(count: int) -> list[str]:
    return [*(f"x{number}" for number in range(1, count)), "y"]


def column_names(settings: Settings, count: int | None = None) -> list[str]:
    """A flag gives them parted by commas. A list with a name for each column is taken as it is."""
    items = settings.columns or ()
    names = items if len(items) == count else [part for item in items for part in item.split(",")]
    return list(map(tidy, names))


def named(table: Table, names: Sequence[str]) -> Table:
    if len(names) != len(table.columns) or len(set(filter(None, names))) < len(names):
        raise TracerError(
            f"--columns needs a different name for each column of {table.name or 'the table'}, "
            f"which has {len(table.columns)}. It lists {quoted(', '.join(names))}."
        )
    columns = zip(table.columns, names, strict=True)
    return replace(
        table, columns=tuple(replace(c, name=name, is_named=True) for c, name in columns)
    )


def _not_found(source: files.FilePath) -> TracerError:
    from pathlib import Path

    path = Path(source)
    if path.suffix or len(path.parts) > 1:
        return TracerError(f"Cannot read {path}: there is no such file.")
    hint = did_you_mean(path.name, BUNDLED)
    return TracerError(f"There is no file or bundled table {quoted(path.name)}. {hint}")
