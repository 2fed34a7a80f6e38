"""Rows to predict, read so that their columns and categories match the training data's."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tracer.basics import files
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.bundled import BUNDLED
from tracer.data.cells import missing_cells
from tracer.data.dataset import Dataset, Rows, Variable
from tracer.data.frames import is_collection, is_pandas, table_of
from tracer.data.missing import with_gaps, with_known_cells
from tracer.data.numerals import parse_number
from tracer.data.reading import (
    column_names,
    companion_encoding,
    default_names,
    is_bundled,
    named,
    open_file,
    read_content,
    read_table,
)
from tracer.data.table import Column, Table, likeness, quoted, tidy
from tracer.data.variables import NumberReader, encode
from tracer.settings.declared import KEEPS_GAPS, Settings


def read_new_rows(source: Any, like: Dataset, settings: Settings) -> Rows:
    """Columns are matched by name where the source has names, and otherwise by position."""
    tables = [table_like(part, like, settings) for part in _parts(like.prepared(source))]
    parts = [_read_part(table, like, settings) for table in tables]
    had_target = all(like.target.name in table.headers for table in tables)
    features = tuple(_joined(pieces) for pieces in zip(*parts, strict=True))
    return Rows(features, np.arange(1, len(features[0].values) + 1), had_target=had_target)


def _parts(source: Any) -> list[Any]:
    """A list of files and of texts such as "x=1" has several parts. Anything else is one."""
    is_list = isinstance(source, list | tuple) and len(source) > 0
    if is_list and all(_is_file(item) or _is_pairs(item) for item in source):
        return list(source)
    return [source]


def _is_file(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    has_ending = re.search(r"\.(csv|tsv|txt|md|xlsx?|tab|tex|arff)$", item, re.IGNORECASE)
    return bool(has_ending) or item == files.STANDARD_INPUT or os.path.isfile(item)


def _is_pairs(item: Any) -> bool:
    # "<=30" is a category, not a pair.
    return isinstance(item, str) and bool(re.match(r"[^=]*[^=<>]=", item))


def table_like(source: Any, like: Dataset, settings: Settings) -> Table:
    names = [feature.name for feature in like.features]
    if _is_file(source) or (isinstance(source, str) and source in BUNDLED):
        return _file_table(source, like, settings)
    if isinstance(source, Table) or is_pandas(source, "DataFrame"):
        table = read_table(source, Settings())
        is_unlabelled = table.headers == tuple(map(str, range(len(table.headers))))
        is_by_position = is_unlabelled and not set(names) <= set(table.headers)
        return _by_position(table, names) if is_by_position else table
    if hasattr(source, "toarray"):
        source = source.toarray()
    elif _is_pairs(source):
        source = _pairs(source, names)
    elif is_pandas(source, "Series") and source.index.dtype.kind == "O":
        # A frame's row is indexed by its columns, and a frame's column is named.
        source = {source.name: source} if source.name in names else source.to_dict()
    if isinstance(source, Mapping):
        return table_of(source if any(map(is_collection, source.values())) else [source])
    return _values_table(source if is_collection(source) else [source], names)


def _values_table(source: Any, names: list[str]) -> Table:
    """An array or a list: of dicts, of rows, or of bare values."""
    items = source if hasattr(source, "ndim") else list(source)
    first = next(iter(items), None)
    if isinstance(first, Mapping | np.void):
        return table_of(items)
    is_one_row = not is_collection(first) and len(names) > 1
    return _by_position(table_of([items] if is_one_row else items), names)


def _file_table(path: files.FilePath, like: Dataset, settings: Settings) -> Table:
    """What was said of the training file may not suit this one, so the features' names decide."""
    if is_bundled(path):
        return read_table(path, Settings())
    content, name = open_file(path)
    plain = Settings(encoding=companion_encoding(content, name, settings.encoding))
    alike = replace(plain, sheet=settings.sheet, separator=settings.separator)
    features, found = {feature.name for feature in like.features}, set()
    for way in [plain] if alike == plain else [alike, plain]:
        with suppress(TracerError):
            table = read_content(content, name, replace(way, header=settings.header or None))
            found = features.intersection(table.headers)
            if found == features:
                return table
    if (settings.header is not False and not settings.columns) or (found and not settings.header):
        return read_content(content, name, plain)
    table = read_content(content, name, replace(alike, header=bool(settings.header)))
    return _named_as_trained(table, like, settings)


def _named_as_trained(table: Table, like: Dataset, settings: Settings) -> Table:
    """A file without the names has the training file's columns, with or without the target."""
    used = [each.name for each in (*like.features, like.target, like.weights) if each]
    names = column_names(settings) or default_names(len(used))
    if not set(names) >= {feature.name for feature in like.features} and settings.columns:
        names = list(map(tidy, settings.columns))
    for fitting in (names, [name for name in names if name != like.target.name]):
        if len(fitting) == len(table.columns):
            return named(table, fitting)
    raise TracerError(
        f"{table.name} has {len(table.columns)} columns, and no header that names the features. "
        f"Add one, such as {quoted(','.join(feature.name for feature in like.features))}."
    )


def _pairs(text: str, names: list[str]) -> dict[str, str]:
    """Cut "x=1,5,colour=red" only at a comma that a name and = follow."""
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pair = rf"\s*({known}|[^=]*?)\s*=(.*?)(?:[,;](?=\s*(?:{known})\s*=|[^=,;]*[^=,;<> ]\s*=)|$)"
    row: dict[str, str] = {}
    for name, value in re.findall(pair, tidy(text)):
        if name in row:
            raise TracerError(f"{quoted(text)} gives {quoted(name)} twice. Repeat --predict.")
        row[name] = value
    return row


def _by_position(table: Table, names: list[str]) -> Table:
    if len(table) and len(table.columns) != len(names):
        raise TracerError(
            f"A row to predict needs {len(names)} values ({', '.join(names[:12])}), not "
            f'{len(table.columns)}. Give a file, or names and values: "{names[0]}=...".'
        )
    columns = zip(table.columns, names, strict=False)
    return replace(table, columns=tuple(replace(column, name=name) for column, name in columns))


def _read_part(table: Table, like: Dataset, settings: Settings) -> list[Variable]:
    if not len(table):
        raise TracerError("There are no rows to predict.")
    table = with_gaps(table, settings.missing_values)
    reader = NumberReader(table, settings.decimal)
    variables = []
    for feature in like.features:
        column = _column_for(feature, table, like)
        if settings.missing in KEEPS_GAPS and "?" not in (feature.categories or "?"):
            # The working prints a missing cell so, and the training data has no such category.
            (column,) = with_gaps(replace(table, columns=(column,)), ["?"]).columns
        gaps = missing_cells(column, is_numeric=feature.categories is None)
        if gaps.any() and settings.missing not in KEEPS_GAPS:
            place = table.place(int(gaps.argmax()), column)
            raise TracerError(
                f"{place} has no value. A row to predict needs every feature, unless the model is "
                "grown with --missing fractional or --missing default_branch."
            )
        read = partial(_read_like, feature, reader)
        variable = with_known_cells(table, column, feature.categories is None, read)
        variables.append(replace(variable, name=feature.name, categories=feature.categories))
    return variables


def _read_like(feature: Variable, reader: NumberReader, table: Table, column: Column) -> Variable:
    if feature.categories is None:
        return reader.within(table).read(_as_numbers(column))
    return encode(feature.name, _as_trained(table, column, feature.categories), feature.categories)


def _as_numbers(column: Column) -> Column:
    """Python's True and False count as 1 and 0, as they did for a library's fitted model."""
    originals = column.originals
    if originals is None or not all(isinstance(cell, bool | np.bool_) for cell in originals):
        return column
    return replace(column, cells=originals.astype(float))


def _column_for(feature: Variable, table: Table, like: Dataset) -> Column:
    if feature.name in table.headers:
        return table.column(feature.name)
    known = {like.target.name, *(other.name for other in like.features)}
    stranger = next((name for name in table.headers if name not in known), None)
    if stranger is None:
        raise TracerError(f"The rows to predict lack {quoted(feature.name)}.")
    lacking = [other.name for other in like.features if other.name not in table.headers]
    raise TracerError(
        f"The rows to predict lack {quoted(feature.name)}, and {quoted(stranger)} is no feature. "
        + did_you_mean(stranger, lacking)
    )


def _as_trained(table: Table, column: Column, categories: tuple[str, ...]) -> list[str]:
    """The cells, checked so that a known category can't pass for an unseen one."""
    cells = column.texts()
    lookalikes = {_meaning(category): category for category in categories}
    unseen = set(cells).difference(categories)
    for position, cell in enumerate(cells):
        if cell in unseen and (known := lookalikes.get(_meaning(cell))):
            if column.originals is None or isinstance(column.originals[position], str):
                raise TracerError(
                    f"{table.place(position, column)} holds {quoted(cell)}, which the training "
                    f"data spells {quoted(known)}. Spell it the same way."
                )
            # A Python True or 7 has no spelling of its own, so it is the file's TRUE or 007.
            cells[position] = known
    return cells


def _meaning(cell: str) -> str | float:
    number = parse_number(cell)
    return likeness(cell) if number is None else number


def _joined(pieces: tuple[Variable, ...]) -> Variable:
    typed = None
    if any(piece.typed is not None for piece in pieces):
        texts = [piece.text(at) for piece in pieces for at in range(len(piece.values))]
        typed = np.array(texts, dtype=object)
    values = np.concatenate([piece.values for piece in pieces])
    return replace(pieces[0], values=values, typed=typed)
