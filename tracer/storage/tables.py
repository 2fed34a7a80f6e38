"""The data in a file, and the names and row numbers by which the steps refer to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import Positions
from tracer.data.dataset import UNSEEN, Dataset, Label, Rows, Variable
from tracer.data.variables import encode
from tracer.narration.common.notes import in_english
from tracer.steps.problem import Problem
from tracer.storage import schema
from tracer.storage.faults import require
from tracer.storage.notes import facts_of, read_notes


def write_data(problem: Problem) -> schema.Data:
    data = problem.data
    return schema.Data(
        name=data.name,
        credit=data.credit,
        notes=list(map(in_english, data.notes)),
        note_facts=facts_of(data.notes),
        labels=list(map(_label, data.labels)),
        classes=[] if data.is_labelled else list(data.classes),
        training=write_table(data),
        test=write_table(problem.test) if problem.test else None,
        validation=write_table(problem.validation) if problem.validation else None,
    )


def write_table(rows: Rows) -> schema.Table:
    table = schema.Table(rows.numbers.tolist(), list(map(_write_column, rows.features)))
    if isinstance(rows, Dataset):
        table.target = _write_column(rows.target) if rows.is_labelled else None
        table.weights = _write_column(rows.weights) if rows.weights else None
    return table


def read_data(saved: schema.Data) -> tuple[Dataset, Dataset | None, Dataset | None]:
    """The training rows, the test rows and the validation rows."""
    training = _read_dataset(saved.training, saved)

    def held_out(table: schema.Table | None) -> Dataset | None:
        if table is None:
            return None
        rows = _read_dataset(table, saved, may_be_unseen=True)
        _require_alike((*rows.features, rows.target), (*training.features, training.target))
        return rows

    return training, held_out(saved.test), held_out(saved.validation)


def read_new_rows(saved: schema.Table, like: Dataset) -> Rows:
    rows = _read_table(saved)
    _require_alike(rows.features, like.features)
    return rows


def write_rows(problem: Problem, positions: Positions) -> list[int]:
    numbers: list[int] = problem.data.numbers[positions].tolist()
    return numbers


def read_rows(problem: Problem, numbers: Sequence[int], what: str) -> Positions:
    known = problem.data.numbers
    require(numbers and np.isin(numbers, known).all(), f"{what} must list training rows.")
    order = np.argsort(known)
    return order[np.searchsorted(known, numbers, sorter=order)]


def write_features(problem: Problem, features: Sequence[int]) -> list[str]:
    return [problem.data.features[feature].name for feature in features]


def read_features(problem: Problem, names: Sequence[str]) -> tuple[int, ...]:
    return read_names(names, [feature.name for feature in problem.data.features], "feature")


def read_class(problem: Problem, name: Any) -> int:
    return read_names([name], problem.data.classes, "class")[0]


def read_names(names: Sequence[str], known: Sequence[str], noun: str) -> tuple[int, ...]:
    codes = {name: code for code, name in enumerate(known)}
    for name in names:
        require(isinstance(name, str) and name in codes, f'The data has no {noun} "{name}".')
    require(names and len(set(names)) == len(names), f"A {noun} is missing or is listed twice.")
    return tuple(codes[name] for name in names)


def _label(label: Any) -> Label:
    """A frame's classes may be dates, intervals or anything else that JSON lacks."""
    return label if type(label) in (str, int, float, bool) else str(label)


def _write_column(variable: Variable) -> schema.Column:
    values: list[Any] = variable.values.tolist()
    if variable.categories is not None:
        values = variable.texts()
    for position in np.flatnonzero(np.isnan(variable.values)):
        values[position] = None
    if variable.categories is not None:
        return schema.Column(
            name=variable.name, categories=list(variable.categories), values=values
        )
    typed = None if variable.typed is None else list(map(str, variable.typed))
    return schema.Column(name=variable.name, values=values, typed=typed)


def _read_table(saved: schema.Table) -> Rows:
    require(len(set(saved.rows)) == len(saved.rows), "A table has the same row number twice.")
    features = tuple(_read_feature(column, len(saved.rows)) for column in saved.features)
    require(len({each.name for each in features}) == len(features), "Two features share a name.")
    return Rows(features, np.array(saved.rows, dtype=np.intp))


def _read_dataset(saved: schema.Table, data: schema.Data, may_be_unseen: bool = False) -> Dataset:
    rows = _read_table(saved)
    require(len(set(data.classes)) == len(data.classes), "Its classes must differ.")
    unlabelled = Variable("y", np.zeros(len(rows)), tuple(data.classes) or None)
    target = _read_column(saved.target, len(rows)) if saved.target else unlabelled
    dataset = Dataset(
        rows.features, rows.numbers, target, tuple(data.labels), None, data.name, data.credit
    )
    require(len(data.labels) == len(dataset.classes), "There must be a label for each class.")
    for column in (target,) if may_be_unseen else (*rows.features, target):
        is_known = column.categories is None or UNSEEN not in column.values
        require(is_known, f"{column.name} holds a value that is none of its categories.")
    weights = _read_column(saved.weights, len(rows)) if saved.weights else None
    if weights:
        are_weights = weights.categories is None and weights.values.min() >= 0
        require(are_weights and weights.values.any(), f"{weights.name} must hold weights.")
    return replace(
        dataset,
        weights=weights,
        notes=read_notes(data.notes, data.note_facts),
        is_labelled=bool(saved.target),
    )


def _read_feature(saved: schema.Column, rows: int) -> Variable:
    """Its known cells are read as any column is."""
    known = [position for position, value in enumerate(saved.values) if value is not None]
    if len(known) == len(saved.values) or rows != len(saved.values):
        return _read_column(saved, rows)
    require(len(saved.typed or saved.values) == rows, f"{saved.name} as typed has other rows.")
    values, texts = np.full(rows, np.nan), np.full(rows, "", dtype=object)
    if not known:
        return Variable(saved.name, values, tuple(saved.categories or ()) or None)
    cells, typed = (
        [saved.values[at] for at in known],
        saved.typed and [saved.typed[at] for at in known],
    )
    read = _read_column(structs.replace(saved, values=cells, typed=typed), len(known))
    values[known], texts[known] = read.values, read.typed
    return replace(read, values=values, typed=None if read.typed is None else texts)


def _read_column(saved: schema.Column, rows: int) -> Variable:
    name, kind = saved.name, float if saved.categories is None else str
    require(len(saved.values) == rows, f"{name} has {len(saved.values)} values for {rows} rows.")
    require({type(value) for value in saved.values} == {kind}, f"{name} mixes numbers and names.")
    if saved.categories is not None:
        require(
            0 < len(set(saved.categories)) == len(saved.categories),
            f"{name}'s categories must differ.",
        )
        return encode(name, list(map(str, saved.values)), saved.categories)
    values = np.array(saved.values, dtype=float)
    if saved.typed is None:
        return Variable(name, values)
    try:
        does_agree = len(saved.typed) == rows and np.allclose(list(map(float, saved.typed)), values)
    except ValueError:
        does_agree = False
    require(does_agree, f"{name} as typed differs from its values.")
    return Variable(name, values, typed=np.array(saved.typed, dtype=object))


def _require_alike(columns: Sequence[Variable], like: Sequence[Variable]) -> None:
    first, second = ([(each.name, each.categories) for each in side] for side in (columns, like))
    require(first == second, "Its tables have different columns or categories.")
