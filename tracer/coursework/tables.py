"""A table as columns of typed cells, as variants change it and recipes hold it."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import islice, pairwise, product
from typing import TypeAlias

import numpy as np

from tracer.basics.arithmetic import decimal_text, round_half_away
from tracer.data.dataset import Dataset, Rows, Variable
from tracer.settings.kinds import RowNumbers
from tracer.steps.problem import Problem

Columns: TypeAlias = dict[str, list[str]]

_COMBINATIONS_TRIED = 50


def variables_of(data: Dataset) -> list[Variable]:
    return [*data.features, *([data.weights] if data.weights else []), data.target]


def columns_of(problem: Problem) -> Columns:
    """With the rows held out. A row that was dropped stays, empty, to keep the numbers."""
    is_held_out = isinstance(problem.settings.validation, RowNumbers)
    parts = [
        part for part in (problem.data, problem.test, is_held_out and problem.validation) if part
    ]
    length = max((int(part.numbers.max()) for part in parts), default=0)
    columns = {variable.name: [""] * length for variable in variables_of(problem.data)}
    for part in parts:
        for variable in variables_of(part):
            for position, number in enumerate(part.numbers.tolist()):
                columns[variable.name][number - 1] = variable.text(position)
    return columns


def cells_of(rows: Rows) -> Columns:
    return {f.name: f.texts() for f in rows.features}


def places_in(cells: Sequence[str]) -> int:
    plain = (decimal_text(float(cell)) if "e" in cell.lower() else cell for cell in cells)
    return max(len(cell.partition(".")[2]) for cell in plain)


def invented_row(data: Dataset, comparison: str) -> Rows:
    """A row to predict, where the recipe has none: like the table's rows, but not one of them.

    Only a table with every combination of its categories leaves no such row.
    """
    choices = [_choices(feature) for feature in data.features]
    rows = [list(row) for row in islice(product(*choices), _COMBINATIONS_TRIED)]
    new = next((row for row in rows if not is_among(data, row)), None)
    row = new or rows[0]
    row = row if new else beside(data, row, comparison)
    return Rows(tuple(map(_holding, data.features, row)), np.array([1]))


def beside(data: Dataset, row: Sequence[str], comparison: str) -> list[str]:
    """With a number in one more decimal place, on the side where it passes the same tests."""
    moved = list(row)
    if numeric := [at for at, feature in enumerate(data.features) if feature.categories is None]:
        at = max(numeric, key=lambda at: len(np.unique(data.features[at].values)))
        step = Decimal(2).scaleb(-places_in([row[at]]) - 1)
        moved[at] = f"{Decimal(row[at]) + (step if comparison == '<' else -step):f}"
    return moved


def is_among(data: Dataset, row: Sequence[str]) -> bool:
    """Whether these cells are the features of a training row."""
    alike = [
        feature.values == float(cell or "nan")
        if feature.categories is None
        else [feature.text(position) == cell for position in range(len(data))]
        for feature, cell in zip(data.features, row, strict=True)
    ]
    return bool(np.all(alike, axis=0).any())


def _holding(feature: Variable, cell: str) -> Variable:
    value = cell if feature.categories is None else feature.categories.index(cell)
    typed = np.array([cell], dtype=object)
    return Variable(feature.name, np.array([float(value)]), feature.categories, typed)


def _choices(feature: Variable) -> list[str]:
    if feature.categories is not None:
        return list(feature.categories[::-1])
    values = sorted(set(feature.values[~np.isnan(feature.values)].tolist()))
    if not values:
        return ["0"]
    places, half = places_in(feature.texts()), len(values) // 2
    # A fifth of the way to the next value is well clear of the threshold between the two.
    near = [low + (high - low) / 5 for low, high in pairwise([*values, values[-1]])]
    return [f"{round_half_away(value, places):f}" for value in (near[half:] + near[:half])[:3]]
