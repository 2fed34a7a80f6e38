"""From any source to a `Dataset`."""

from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.errors import TracerError
from tracer.data.cells import holds_numbers, missing_cells
from tracer.data.checks.features import check_default_features
from tracer.data.checks.header import check_header
from tracer.data.checks.spellings import check_spellings
from tracer.data.checks.totals import without_totals
from tracer.data.dataset import Dataset, Label, Variable
from tracer.data.numerals import parse_number
from tracer.data.reading import read_table
from tracer.data.roles import Roles, assign_roles
from tracer.data.table import Column, Table, quoted
from tracer.data.variables import NumberReader, encode
from tracer.settings.declared import Settings


def build_dataset(data: Any, target: Any, settings: Settings) -> Dataset:
    """`target` is a column's name, the values themselves, or None for the last column."""
    table = read_table(data, settings)
    if not len(table):
        raise TracerError(f"There are no rows of data in {table.name or 'the table'}.")
    table, roles = assign_roles(table, target, settings)
    table = without_totals(table, roles, settings.missing)
    numeric = _numeric_columns(table, roles, settings.task)
    check_header(table, roles, numeric)
    table = _without_missing(table, roles, numeric, settings.missing)
    check_default_features(table, roles, numeric)
    check_spellings(table, [name for name in roles.used if name not in numeric | roles.categorical])

    reader = NumberReader(table, settings.decimal)
    features = tuple(
        reader.read(table.column(name), _or_as_categories(name))
        if name in numeric
        else _categories(table.column(name))
        for name in roles.features
    )
    outcome, labels = _target(table.column(roles.target), roles.target in numeric, reader, settings)
    weights = _weights(table, table.column(roles.weights), reader) if roles.weights else None
    return Dataset(
        features=features,
        numbers=table.numbers,
        target=outcome,
        labels=labels,
        weights=weights,
        name=table.name,
        credit=table.credit,
        notes=(*table.notes, *reader.notes),
    )


def _numeric_columns(table: Table, roles: Roles, task: str | None) -> set[str]:
    needed = {roles.weights, roles.target if task == "regression" else None}
    return {
        name
        for name in roles.used
        if name in needed or (name not in roles.categorical and holds_numbers(table.column(name)))
    }


def _without_missing(table: Table, roles: Roles, numeric: set[str], missing: str) -> Table:
    columns = [table.column(name) for name in roles.used]
    gaps = np.array([missing_cells(column, column.name in numeric) for column in columns])
    is_incomplete = gaps.any(axis=0)
    if not is_incomplete.any():
        return table
    if missing == "drop" and not is_incomplete.all():
        return table.without(np.flatnonzero(is_incomplete), "missing")
    position = int(is_incomplete.argmax())
    column = columns[gaps[:, position].argmax()]
    cell = column.texts()[position]
    fault = f"holds {quoted(cell)} in place of a value" if cell else "is empty"
    cure = "Fill it in, or leave out such rows with --missing drop."
    if cell and column.name in numeric and column.name in roles.features:
        cure += f" If it is a category, use --categorical {quoted(column.name)}."
    if is_incomplete.all():
        cure = "Every row lacks a value: fill them in, or choose other columns with --features."
    raise TracerError(f"{table.place(position, column)} {fault}. {cure}")


def _or_as_categories(name: str) -> str:
    return f", or read the column as categories with --categorical {quoted(name)}"


def _categories(column: Column) -> Variable:
    cells = column.texts()
    categories = list(dict.fromkeys(cells))
    if len(categories) > limits.CATEGORIES:
        raise TracerError(
            f"The column {quoted(column.name)} has {len(categories):,} categories, past the limit "
            f"of {limits.CATEGORIES:,}. Choose other columns with --features."
        )
    return encode(column.name, cells, categories)


def _target(
    column: Column, is_numeric: bool, reader: NumberReader, settings: Settings
) -> tuple[Variable, tuple[Label, ...]]:
    if not is_numeric:
        return _classes(column, column.texts())
    is_regression = settings.task == "regression"
    otherwise = ". Regression needs numbers" if is_regression else _or_as_categories(column.name)
    numbers = reader.read(column, otherwise)
    distinct, first, codes = np.unique(numbers.values, return_index=True, return_inverse=True)
    is_binary = set(distinct) <= {0, 1} or set(distinct) <= {-1, 1}
    if is_regression or (settings.task is None and not is_binary):
        return numbers, ()
    # 1, 1.0 and +1 are one class, spelt as it first appears.
    spellings = [numbers.text(position) for position in first]
    return _classes(column, [spellings[code] for code in codes])


def _classes(column: Column, cells: list[str]) -> tuple[Variable, tuple[Label, ...]]:
    classes = sorted(set(cells))
    if len(classes) > limits.CLASSES:
        raise TracerError(
            f"The target {quoted(column.name)} has {len(classes):,} classes, past the limit of "
            f"{limits.CLASSES:,}. Name another with --target, or for numbers use --task regression."
        )
    numbers = {name: number for name in classes if (number := parse_number(name)) is not None}
    labels: list[Label] = list(classes)
    if len(numbers) == len(classes):
        classes.sort(key=numbers.__getitem__)
        labels = list(classes)
        if len(set(numbers.values())) == len(classes) and holds_numbers(column):
            are_whole = all(number.is_integer() for number in numbers.values())
            labels = [int(numbers[name]) if are_whole else numbers[name] for name in classes]
    if column.originals is not None:
        own = (column.originals[cells.index(name)] for name in classes)
        labels = [value.item() if isinstance(value, np.generic) else value for value in own]
    return encode(column.name, cells, classes), tuple(labels)


def _weights(table: Table, column: Column, reader: NumberReader) -> Variable:
    weights = reader.read(column)
    if (negative := np.flatnonzero(weights.values < 0)).size:
        raise TracerError(
            f"{table.place(negative[0], column)} holds {weights.text(negative[0])}, "
            "but a weight can't be negative."
        )
    if not weights.values.any():
        raise TracerError(f"The weights in {quoted(column.name)} are all zero.")
    return weights
