"""A table with counts, for each class or for each line. Each example counted becomes a row."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.errors import TracerError
from tracer.data.build import build_dataset, build_unlabelled
from tracer.data.dataset import Dataset, Variable
from tracer.data.notes import UncountedLines
from tracer.data.numerals import is_number
from tracer.data.reading import read_table
from tracer.data.roles import column_names
from tracer.data.table import check_size, quoted, unused_name
from tracer.settings.declared import Settings


def build_counted(source: Any, target: Any, settings: Settings) -> Dataset:
    """The examples of a line stay together, class by class. The classes keep the order given."""
    table = read_table(source, settings)
    names = column_names(table, settings.counts or ())
    if target is not None and len(names) > 1:
        raise TracerError("counts names the classes, so there is no target. Leave it out.")
    if not (1 if target is not None else 2) <= len(names) <= limits.CLASSES:
        raise TracerError(
            f"counts must name a column for each of 2 to {limits.CLASSES} classes. If one column "
            "counts each line, name the column of classes with --target."
        )
    chosen = settings.features and (*settings.features, *names)
    reading = replace(settings, features=chosen, task="classification")
    if target is None:
        lines = build_unlabelled(table, reading)
        outcome = Variable(unused_name("Class", table.headers), lines.target.values, names)
        lines = replace(lines, target=outcome, labels=names, is_labelled=True)
    else:
        lines = build_dataset(table, target, reading)
    return as_examples(lines, names, has_chosen_features=bool(chosen))


def as_examples(lines: Dataset, names: Sequence[str], *, has_chosen_features: bool) -> Dataset:
    """The features so named are counts: one for each class, or one for the line's own class."""
    columns = {column.name: column for column in lines.features}
    counts = np.array([_counts(lines, name, columns.pop(name, None)) for name in names]).T
    _check(counts, columns, has_chosen_features=has_chosen_features)

    cells = np.repeat(np.arange(counts.size), counts.ravel().astype(np.intp))
    line_of, class_of = np.divmod(cells, len(names))
    examples = replace(lines, features=tuple(columns.values())).take(line_of)
    if len(names) > 1:
        codes = np.array([lines.classes.index(name) for name in names], dtype=float)
        examples = replace(examples, target=replace(examples.target, values=codes[class_of]))
    has_uncounted = not counts.any(axis=1).all()
    return replace(
        examples,
        numbers=np.arange(1, len(cells) + 1),
        notes=(*lines.notes, *([UncountedLines()] if has_uncounted else [])),
    )


def count_again(data: Dataset) -> tuple[Positions, Array]:
    """The lines of the table: the first row of each, and its count of each class."""
    order = np.argsort(data.numbers)
    cells = np.vstack([data.matrix, *([data.weights.values] if data.weights else [])])[:, order]
    codes = data.target.values[order].astype(np.intp)
    starts = np.append(True, (cells[:, 1:] != cells[:, :-1]).any(axis=0) | (np.diff(codes) < 0))
    counts = np.zeros((starts.sum(), len(data.classes)), dtype=int)
    np.add.at(counts, (starts.cumsum() - 1, codes), 1)
    return order[starts], counts


def _counts(lines: Dataset, name: str, column: Variable | None) -> Array:
    if column is None:
        raise TracerError(f"The column {quoted(name)} must hold counts, and have no other part.")
    for position, value in enumerate(column.values.tolist()):
        text = column.text(position)
        if column.categories is not None:
            value = float(text) if text.isdecimal() and is_number(text) else -1
        if value < 0 or value % 1:
            raise TracerError(
                f"Row {lines.numbers[position]}, column {quoted(name)} holds {quoted(text)}, but a "
                "count is a whole number of 0 or more."
            )
    if column.categories is not None:
        raise TracerError(f"The column {quoted(name)} holds counts, so it can't be categorical.")
    return column.values


def _check(counts: Array, features: dict[str, Variable], *, has_chosen_features: bool) -> None:
    if not features:
        raise TracerError("There are no features beside the counts. For one node, use split.")
    if not counts.any():
        raise TracerError("The counts are all 0.")
    check_size(int(counts.sum()), len(features))
    for name, feature in features.items():
        is_total = feature.categories is None and np.array_equal(feature.values, counts.sum(axis=1))
        if is_total and not has_chosen_features:
            raise TracerError(
                f"The column {quoted(name)} is the total of the counts. List the columns to split "
                "on with --features; to keep this one, include it."
            )
