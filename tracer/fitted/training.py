"""The rows that a model was fitted on, read as the libraries read them: features are numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset, Variable
from tracer.data.frames import cell_text, column_of, is_collection, is_pandas, name_or, table_of
from tracer.data.notes import ModelNote
from tracer.data.table import Column, quoted, tidy
from tracer.fitted.records import cannot_follow, several_targets


def training_data(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any,
    names: Sequence[str] = (),
    *,
    has_gaps: bool = False,
) -> Dataset:
    """`names` are the features', where the model lacks them. With `has_gaps` they may hold NaN."""
    if not is_collection(X) or not is_collection(y):
        raise TracerError("X and y must be the frames or arrays that were passed to model.fit.")
    features = tuple(_numbers(column, has_gaps) for column in _feature_columns(model, X, names))
    rows = len(features[0].values)
    if getattr(y, "ndim", 1) == 2 and y.shape[1] > 1:
        raise several_targets()
    if is_pandas(y, "DataFrame"):
        y = y.iloc[:, 0]
    target = _one_per_row(y, _unlike(features, tidy(name_or(y, "y")) or "y"), rows)
    numbers = np.arange(1, rows + 1)
    if hasattr(model, "classes_"):
        labels = tuple(np.asarray(model.classes_).tolist())
        data = Dataset(features, numbers, _classes(target, labels), labels)
    else:
        data = Dataset(features, numbers, _numbers(_as_stored(target)))
    if sample_weight is None:
        return data
    weights = _numbers(_as_stored(_one_per_row(sample_weight, "sample_weight", rows))).values
    if weights.min() < 0 or not weights.any():
        raise TracerError("The weights in sample_weight must be 0 or more, and not all 0.")
    return weighted(data, weights)


def weighted(data: Dataset, factors: Array) -> Dataset:
    """The data with each row's weight multiplied by its factor."""
    weights = data.weights.values * factors if data.weights else factors
    name = _unlike((*data.features, data.target), "weight")
    return replace(data, weights=Variable(name, weights))


def noted(data: Dataset, topic: str, **facts: Any) -> Dataset:
    """`narration/common/model_notes.py` has a sentence on each topic."""
    return replace(data, notes=(*data.notes, ModelNote(topic, facts)))


def dense(X: Any) -> Any:
    if not hasattr(X, "toarray"):
        return X
    if (cells := X.shape[0] * X.shape[1]) > limits.CELLS:
        raise TracerError(f"X has {cells:,} cells, past {limits.CELLS:,}. Fit a model on fewer.")
    return X.toarray()


def _feature_columns(model: Any, X: Any, known: Sequence[str]) -> list[Column]:
    columns = list(table_of(dense(X)).columns)
    if len(columns) != model.n_features_in_:
        raise TracerError(
            f"The model was fitted on {model.n_features_in_} features, but X has {len(columns)}. "
            "Pass the X of model.fit."
        )
    if not len(columns[0].cells):
        raise TracerError("X has no rows. Pass the X of model.fit.")
    names = [tidy(str(name)) for name in getattr(model, "feature_names_in_", ())]
    for column, name in zip(columns, names, strict=False):
        if is_pandas(X, "DataFrame") and column.name != name:
            raise TracerError(
                f"X has the column {quoted(column.name)} where the model was fitted on "
                f"{quoted(name)}. Pass the X of model.fit."
            )
    names = list(map(tidy, known)) or names or [column.name for column in columns]
    if len(set(names)) < len(names) or not all(names):
        names = [f"x{number}" for number in range(1, len(names) + 1)]
    return [replace(column, name=name) for column, name in zip(columns, names, strict=True)]


def _one_per_row(values: Any, name: str, rows: int) -> Column:
    column = column_of(values, name)
    if len(column.cells) != rows:
        raise TracerError(f"X has {rows:,} rows, but {name} has {len(column.cells):,} values.")
    return column


def _as_stored(column: Column) -> Column:
    """The table tidies 32-bit floats, which the libraries widen as they stand."""
    is_stored = not column.is_text and column.originals is not None
    return replace(column, cells=np.asarray(column.originals, float)) if is_stored else column


def _numbers(column: Column, has_gaps: bool = False) -> Variable:
    try:
        # True and False are text to the table, and 1 and 0 to the libraries.
        cells = column.originals if column.is_text else column.cells
        numbers = np.where(column.cells == "", np.nan, np.asarray(cells)).astype(float)
    except (TypeError, ValueError):
        raise TracerError(
            f"{quoted(column.name)} holds something other than numbers. "
            "Pass the data as it reached model.fit, after any encoding."
        ) from None
    if (is_faulty := np.isinf(numbers) if has_gaps else ~np.isfinite(numbers)).any():
        row = is_faulty.argmax() + 1
        raise cannot_follow(
            "missing values",
            f"row {row} has no finite {quoted(column.name)}",
            "Fill in or drop such rows, and fit the model again.",
        )
    return Variable(column.name, numbers + 0.0)


def _classes(column: Column, labels: tuple[Any, ...]) -> Variable:
    """The classes keep the model's order, which settles its ties."""
    if len(labels) > limits.CLASSES:
        raise TracerError(f"The model has {len(labels):,} classes, past {limits.CLASSES:,}.")
    code_of = {label: code for code, label in enumerate(labels)}
    cells = (column.cells if column.originals is None else column.originals).tolist()
    for row, cell in enumerate(cells, start=1):
        if cell not in code_of:
            raise TracerError(
                f"Row {row} of y is {quoted(str(cell))}, which is none of the model's classes. "
                "Pass the y of model.fit."
            )
    names = tuple(map(cell_text, labels))
    if len(set(names)) < len(names) or not all(names):
        names = tuple(map(repr, labels))
    return Variable(column.name, np.array([code_of[cell] for cell in cells], dtype=float), names)


def _unlike(variables: tuple[Variable, ...], name: str) -> str:
    while any(variable.name == name for variable in variables):
        name += "′"
    return name
