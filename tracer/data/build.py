"""From any source to a `Dataset`."""

from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.cells import holds_numbers
from tracer.data.checks.features import check_default_features, for_learners, warn_of_row_numbers
from tracer.data.checks.header import check_header
from tracer.data.checks.spellings import check_spellings
from tracer.data.checks.totals import without_totals
from tracer.data.dataset import Dataset, Label, Variable
from tracer.data.missing import noting_placeholders, with_gaps, with_known_cells, without_missing
from tracer.data.numerals import parse_number
from tracer.data.reading import read_table
from tracer.data.roles import Roles, assign_roles
from tracer.data.table import Column, Table, quoted, unused_name
from tracer.data.variables import NumberReader, encode
from tracer.settings.declared import KEEPS_GAPS, Settings


def build_dataset(data: Any, target: Any, settings: Settings) -> Dataset:
    """`target` is a column's name, the values themselves, or None for the last column."""
    table = read_table(data, settings)
    if not len(table):
        raise TracerError(f"There are no rows of data in {table.name or 'the table'}.")
    table, roles = assign_roles(table, target, settings)
    table = with_gaps(table, settings.missing_values)
    table = without_totals(table, roles, settings.missing)
    numeric = _numeric_columns(table, roles, settings.task)
    check_header(table, roles, numeric)
    table = without_missing(table, roles, numeric, settings.missing)
    if settings.learners:
        roles = for_learners(table, roles, numeric, settings.learners)
    check_default_features(table, roles, numeric)
    worded = [name for name in roles.used if name not in numeric and name not in roles.categorical]
    check_spellings(table, worded)
    table = noting_placeholders(table, worded, settings)

    reader = NumberReader(table, settings.decimal)

    def read(rows: Table, column: Column) -> Variable:
        if column.name in numeric:
            return reader.within(rows).read(column, _or_as_categories(column.name))
        return _categories(rows, column)

    features = tuple(
        with_known_cells(table, table.column(name), name in numeric, read)
        if settings.missing in KEEPS_GAPS
        else read(table, table.column(name))
        for name in roles.features
    )
    outcome, labels = _target(table, roles.target, roles.target in numeric, reader, settings)
    weights = _weights(table, table.column(roles.weights), reader) if roles.weights else None
    warn_of_row_numbers(table, roles)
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


def build_unlabelled(table: Table, settings: Settings) -> Dataset:
    """For a table that has no target, so that any column may be a feature."""
    stand_in = Column(unused_name("y", table.headers), np.zeros(len(table)))
    table = replace(table, columns=(*table.columns, stand_in))
    data = build_dataset(table, stand_in.name, replace(settings, task="regression"))
    return replace(data, is_labelled=False)


def _numeric_columns(table: Table, roles: Roles, task: str | None) -> set[str]:
    needed = {roles.weights, roles.target if task == "regression" else None}
    return {
        name
        for name in roles.used
        if name in needed or (name not in roles.categorical and holds_numbers(table.column(name)))
    }


def _or_as_categories(name: str) -> str:
    return f", or read the column as categories with --categorical {quoted(name)}"


def _listed(table: Table, column: Column) -> list[str]:
    """The categories that the file declares, if it does, whether or not a row has them."""
    known = set(column.listed)
    for position, cell in enumerate(column.texts() if known else ()):
        if cell not in known:
            raise TracerError(
                f"{table.place(position, column)} holds {quoted(cell)}, which the header doesn't "
                f"list. {did_you_mean(cell, column.listed)}"
            )
    return list(column.listed)


def _categories(table: Table, column: Column) -> Variable:
    cells = column.texts()
    categories = _listed(table, column) or list(dict.fromkeys(cells))
    if len(categories) > limits.CATEGORIES:
        raise TracerError(
            f"The column {quoted(column.name)} has {len(categories):,} categories, past the limit "
            f"of {limits.CATEGORIES:,}. Choose other columns with --features."
        )
    return encode(column.name, cells, categories)


def _target(
    table: Table, name: str, is_numeric: bool, reader: NumberReader, settings: Settings
) -> tuple[Variable, tuple[Label, ...]]:
    column = table.column(name)
    if not is_numeric:
        return _classes(column, column.texts(), _listed(table, column))
    is_regression = settings.task == "regression"
    otherwise = ". Regression needs numbers" if is_regression else _or_as_categories(column.name)
    numbers = reader.read(column, otherwise)
    distinct, first, codes = np.unique(numbers.values, return_index=True, return_inverse=True)
    is_binary = set(distinct) <= {0, 1} or set(distinct) <= {-1, 1}
    if is_regression or (settings.task is None and not is_binary):
        return numbers, ()
    # 1, 1.0 and +1 are one class, spelt as it first appears.
    spellings = [numbers.text(position) for position in first]
    return _classes(column, [spellings[code] for code in codes], [])


def _classes(
    column: Column, cells: list[str], listed: list[str]
) -> tuple[Variable, tuple[Label, ...]]:
    classes = listed or sorted(set(cells))
    if len(classes) > limits.CLASSES:
        raise TracerError(
            f"The target {quoted(column.name)} has {len(classes):,} classes, past the limit of "
            f"{limits.CLASSES:,}. Name another with --target, or for numbers use --task regression."
        )
    numbers = {name: number for name in classes if (number := parse_number(name)) is not None}
    labels: list[Label] = list(classes)
    if len(numbers) == len(classes) and not listed:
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
