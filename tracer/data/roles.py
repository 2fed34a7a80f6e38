"""Which columns are the features, the target and the weights."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.errors import TracerError
from tracer.basics.frozen import Frozen
from tracer.data.frames import column_of, is_collection, is_pandas, name_or
from tracer.data.notes import EmptyColumn, Note, RowLabels, SetAside
from tracer.data.table import Column, Role, Table, quoted, tidy, unused_name
from tracer.settings.declared import Settings


class Roles(Frozen):
    """Names of the table's columns. `chosen` are those that the user named, and so has seen."""

    features: tuple[str, ...]
    target: str
    weights: str | None
    categorical: frozenset[str]
    chosen: frozenset[str]

    @property
    def used(self) -> tuple[str, ...]:
        return (*self.features, self.target, *([self.weights] if self.weights else []))

    @property
    def has_chosen_features(self) -> bool:
        return self.chosen.issuperset(self.features)


def assign_roles(table: Table, target: Any, settings: Settings) -> tuple[Table, Roles]:
    """The table gains a column for a target or weights that were given as values."""
    features = column_names(table, settings.features or ())
    categorical = column_names(table, settings.categorical or ())
    table, target_name = _name_or_add(table, target, "y")
    table, weights = _name_or_add(table, settings.sample_weight, "weight")
    target_name = target_name or _declared_as("target", table, "--target")
    weights = weights or _declared_as("weights", table, "--sample-weight")
    chosen = frozenset(filter(None, (*features, *categorical, target_name, weights)))

    if target_name is None and (last := table.columns[-1:]) and _is_empty(last[0]):
        raise TracerError(
            f"The last column, {quoted(last[0].name)}, is empty. Name the target with --target."
        )
    table = _without_fillers(table, chosen)
    spare = [name for name in table.headers if name != weights]
    if not spare:
        raise TracerError("The table has no column to predict.")
    target_name = target_name or spare[-1]
    if target_name in features:
        raise TracerError(
            f"{quoted(target_name)} is the target, so it can't be among the features. "
            "Leave it out of --features, or name another target with --target."
        )
    if target_name == weights:
        raise TracerError(f"{quoted(target_name)} can't be both the target and --sample-weight.")
    if settings.features is None:
        features = tuple(name for name in spare if name != target_name)
    _check_feature_count(table, len(features), target_name)
    return table, Roles(features, target_name, weights, frozenset(categorical), chosen)


def _declared_as(role: Role, table: Table, flag: str) -> str | None:
    names = [column.name for column in table.columns if column.role == role]
    if len(names) > 1:
        raise TracerError(
            f"{table.name} marks both {quoted(names[0])} and {quoted(names[1])} as the {role}. "
            f"Choose one with {flag}."
        )
    return names[0] if names else None


def column_names(table: Table, items: Iterable[str]) -> tuple[str, ...]:
    """An item is a column's name if it can be, and otherwise names parted by commas."""
    pieces = (
        piece
        for item in items
        for piece in ([item] if tidy(item) in table.headers else item.split(","))
    )
    return tuple(dict.fromkeys(table.column(piece).name for piece in pieces if piece.strip()))


def _name_or_add(table: Table, given: Any, default: str) -> tuple[Table, str | None]:
    if given is None:
        return table, None
    if not is_collection(given):
        return table, table.column(str(given)).name
    if is_pandas(given, "DataFrame") and given.shape[1] == 1:
        given = given.iloc[:, 0]
    column = column_of(given, tidy(name_or(given, default)) or default)
    if len(column.cells) != len(table):
        raise TracerError(
            f"The data has {len(table):,} rows, but {quoted(column.name)} has "
            f"{len(column.cells):,} values."
        )
    # tree(frame, frame["y"]) must not learn y from itself.
    namesakes = [other for other in table.columns if other.name == column.name]
    if any(other.texts() == column.texts() for other in namesakes):
        return table, column.name
    column = replace(column, name=unused_name(column.name, table.headers))
    return replace(table, columns=(*table.columns, column)), column.name


def _without_fillers(table: Table, chosen: frozenset[str]) -> Table:
    """Leave out what is empty or set aside, and the row labels that pandas and R don't head."""
    has_several_targets = sum(column.role == "target" for column in table.columns) > 1
    kept = []
    notes: list[Note] = []
    for column in table.columns:
        if column.name in chosen:
            kept.append(column)
        elif column.role == "aside" or (column.role == "target" and has_several_targets):
            notes.append(SetAside(column.name))
        elif _is_empty(column):
            notes.append(EmptyColumn(column.name))
        elif column is table.columns[0] and _is_row_labels(column):
            notes.append(RowLabels())
        else:
            kept.append(column)
    return replace(table, columns=tuple(kept), notes=(*table.notes, *notes))


def _is_empty(column: Column) -> bool:
    return not any(column.cells) if column.is_text else bool(np.isnan(column.cells).all())


def _is_row_labels(column: Column) -> bool:
    is_unnamed = not column.is_named or column.name == "Unnamed: 0"
    return is_unnamed and len(set(column.cells)) == len(column.cells)


def _check_feature_count(table: Table, count: int, target: str) -> None:
    if count == 0:
        hint = " If the cells were not told apart, use --separator, as in --separator space."
        hint = hint if table.separator else ""
        raise TracerError(f"There are no features, only the target {quoted(target)}.{hint}")
    if count > limits.FEATURES:
        raise TracerError(
            f"There are {count:,} features, past the limit of {limits.FEATURES:,}. "
            "Choose some with --features."
        )
