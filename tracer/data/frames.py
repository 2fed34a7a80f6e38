"""DataFrames, arrays, lists and dicts as tables. pandas is recognised, but never imported."""

import datetime
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, decimal_text
from tracer.basics.errors import TracerError
from tracer.data.table import Column, Table, check_size, quoted, tidy

_FRACTIONAL = (float, np.floating, Fraction)


def table_of(data: Any) -> Table:
    """Columns that have no names of their own are called x1, x2 and so on."""
    if is_pandas(data, "DataFrame"):
        check_size(*data.shape)
        columns = [column_of(values, str(name)) for name, values in data.items()]
    elif is_pandas(data, "Series"):
        columns = [column_of(data, name_or(data, "x1"))]
    elif isinstance(data, Mapping):
        columns = [column_of(values, str(name)) for name, values in data.items()]
    elif isinstance(data, Sequence) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        columns = [column_of([row.get(name) for row in data], str(name)) for name in names]
    else:
        columns = _array_columns(data)
    rows = len(columns[0].cells) if columns else 0
    for column in columns:
        if len(column.cells) != rows:
            raise TracerError(
                f"The columns differ in length: {quoted(columns[0].name)} has {rows:,} values, "
                f"and {quoted(column.name)} has {len(column.cells):,}."
            )
    check_size(rows, len(columns))
    return Table(tuple(columns), np.arange(1, rows + 1))


def column_of(values: Any, name: str) -> Column:
    name = tidy(name)
    if not is_collection(values):
        raise TracerError(f"{quoted(name)} needs a list of values, one for each row.")
    originals = _as_array(values)
    if originals.ndim == 2 and originals.shape[1] == 1:
        originals = originals[:, 0]
    if originals.ndim != 1:
        raise TracerError(f"{quoted(name)} needs one value for each row, not {originals.shape}.")
    check_size(len(originals), 1)
    is_categorical = str(getattr(values, "dtype", "")) == "category"
    column = Column(name, originals, is_categorical=is_categorical, originals=originals)
    if originals.dtype.kind == "f" and originals.itemsize < 8:
        # Widened as it stands, a 32-bit 0.1 would print as 0.10000000149011612.
        return replace(column, cells=originals.astype(str).astype(float))
    if originals.dtype.kind in "iuf":
        return column
    kinds = set(map(type, originals))
    if kinds <= {int, float, np.int64, np.float64}:
        numbers = np.array(originals.tolist())
        if numbers.dtype != object:
            return replace(column, cells=numbers)
    if any(issubclass(kind, Iterable) and not issubclass(kind, str | bytes) for kind in kinds):
        raise TracerError(f"The column {quoted(name)} has a cell that holds several values.")
    return replace(
        column,
        cells=np.array([cell_text(value) for value in originals], dtype=object),
        has_stored_numbers=any(issubclass(kind, _FRACTIONAL) for kind in kinds),
    )


def cell_text(value: Any) -> str:
    """A Python value as it would be typed into a cell. A missing one is empty."""
    if isinstance(value, str):
        return tidy(str(value))
    if isinstance(value, _FRACTIONAL):
        return "" if math.isnan(value) else decimal_text(float(value))
    text = str(value)
    if value is None or text in ("<NA>", "NaT"):
        return ""
    if isinstance(value, datetime.datetime):
        return text.removesuffix(" 00:00:00")
    return tidy(value.decode(errors="replace") if isinstance(value, bytes) else text)


def is_pandas(value: Any, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def is_collection(value: Any) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def name_or(values: Any, default: str) -> str:
    """The name that a Series carries."""
    is_named = is_pandas(values, "Series") and values.name is not None
    return str(values.name) if is_named else default


def _as_array(values: Any) -> Array:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data.astype(object))
    # numpy would turn nullable whole numbers into floats, and dates into counts of nanoseconds.
    if (
        is_pandas(values, "Series")
        and values.dtype.kind != "f"
        and (values.hasnans or np.asarray(values[:0]).dtype.kind in "mM")
    ):
        return np.asarray(values.astype(object))
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if hasattr(values, "toarray") or isinstance(values, Mapping | set | frozenset):
        raise TracerError(f"Cannot read a {type(values).__name__}. Pass a list or a dense array.")
    # As objects, since numpy would turn [1, "a"] into text and [True, 2] into numbers.
    items = list(values)
    if not items or not all(map(is_collection, items)):
        return np.fromiter(items, dtype=object, count=len(items))
    rows = [list(item) for item in items]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise TracerError(f"Row {number} has {len(row)} values, but row 1 has {len(rows[0])}.")
    check_size(len(rows), len(rows[0]))
    cells = np.fromiter((cell for row in rows for cell in row), dtype=object)
    return cells.reshape(len(rows), len(rows[0]))


def _array_columns(data: Any) -> list[Column]:
    if not is_collection(data):
        raise TracerError(
            "The data must be a DataFrame, an array, a list, a dict, a file or a bundled name, "
            f"not {type(data).__name__}."
        )
    array = _as_array(data)
    if array.dtype.names:
        return [column_of(array[name], name) for name in array.dtype.names]
    if array.ndim > 2:
        raise TracerError(f"The data has {array.ndim} dimensions. A table has rows and columns.")
    grid = array[:, np.newaxis] if array.ndim == 1 else array
    check_size(*grid.shape)
    return [column_of(values, f"x{number}") for number, values in enumerate(grid.T, 1)]
