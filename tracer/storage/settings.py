"""The settings in a file, and the figures that given values replaced."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.data.dataset import Dataset
from tracer.scoring import splits
from tracer.scoring.criteria import CRITERIA
from tracer.scoring.custom_loss import Loss, SavedLoss
from tracer.scoring.losses import LOSSES, RELATIVE_LOSSES
from tracer.settings.declared import DECLARATIONS, Settings
from tracer.settings.resolve import applies, read_choices, resolve
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.storage import schema, tables
from tracer.storage.faults import require
from tracer.storage.numbers import read_number, write_number
from tracer.storage.splits import read_split, write_split

# A saved format would be json, and so hide the working. The rows to predict have their own table.
_UNSAVED = ("format", "predict")


def write_settings(settings: Settings, data: Dataset) -> dict[str, Any]:
    # Weights that were given as values are a column of the saved data.
    settings = replace(settings, sample_weight=data.weights.name if data.weights else None)
    return {
        name: _plain(getattr(settings, name), data)
        for name in _saved_names(settings.algorithm.name)
    }


def read_settings(algorithm: str, saved: Mapping[str, Any], data: Dataset) -> Settings:
    for name in _UNSAVED:
        require(name not in saved, f"{name} is not among the settings that are saved.")
    chosen = read_choices(algorithm, saved)
    if algorithm == "boost" and isinstance(loss := chosen.get("loss"), dict) and "custom" in loss:
        chosen["loss"] = SavedLoss(str(loss["custom"]))
    settings = resolve(algorithm, chosen, len(data.classes))
    require(chosen.get("task") == settings.task, f"Its task must be {settings.task}, as its data.")
    weights = data.weights.name if data.weights else None
    require(settings.sample_weight == weights, "sample_weight is not the column of weights.")
    require(settings.digits or settings.arithmetic != "hand", "Hand arithmetic needs digits.")
    require(_is_criterion_fitting(settings), "Its criterion doesn't suit its algorithm and data.")
    require(_is_loss_fitting(settings, data), "Its loss doesn't suit its algorithm and data.")
    return settings


def write_replaced(run: Run) -> list[schema.Replaced]:
    problem, entries = run.problem, []
    for typed, computed in run.replaced.items():
        address = str(typed)
        entries.append(entry := schema.Replaced(address))
        match None if computed is None else _form(problem, address):
            case "split":
                entry.split = write_split(problem, computed)
            case "features":
                entry.features = tables.write_features(problem, computed)
            case "sample":
                entry.rows = tables.write_rows(problem, computed)
            case "class":
                entry.class_ = problem.data.classes[computed]
            case "number":
                entry.number = write_number(problem, computed)
    return entries


def read_replaced(problem: Problem, entry: schema.Replaced) -> Any:
    address = entry.address
    require(address in problem.givens, f"{address} is replaced, but no value is given for it.")
    match _form(problem, address):
        case "split":
            return entry.split and read_split(problem, entry.split)
        case "features":
            return tables.read_features(problem, entry.features or ())
        case "sample":
            return None if entry.rows is None else tables.read_rows(problem, entry.rows, address)
        case "class":
            return tables.read_class(problem, entry.class_)
    require(entry.number is not None, f"The replaced {address} has no number.")
    return read_number(problem, entry.number or 0.0)


def _saved_names(algorithm: str) -> list[str]:
    return [name for name in DECLARATIONS if applies(name, algorithm) and name not in _UNSAVED]


def _plain(value: Any, data: Dataset) -> Any:
    """A setting as a recipe would write it."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, Loss):
        return {"custom": str(value.name)}
    if isinstance(value, splits.Split):
        return splits.write_split(value, data.features)
    if isinstance(value, Mapping):
        return {key: _plain(item, data) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [_plain(item, data) for item in value]
    return str(value)


def _form(problem: Problem, address: str) -> str:
    kind = addresses.kind_of(address)
    if kind == "value" and problem.criterion.task == "classification":
        return "class"
    return kind if kind in ("split", "features", "sample") else "number"


def _is_criterion_fitting(settings: Settings) -> bool:
    if settings.criterion is None:
        return settings.algorithm.name == "xgboost"
    task = "regression" if settings.algorithm.name == "boost" else settings.task
    return settings.criterion in CRITERIA and CRITERIA[settings.criterion].task == task


def _is_loss_fitting(settings: Settings, data: Dataset) -> bool:
    loss, classes = settings.loss, len(data.classes)
    if not isinstance(loss, str):
        return not classes if isinstance(loss, SavedLoss) else loss is None
    if settings.algorithm.name == "adaboost":
        return not classes and loss in RELATIVE_LOSSES
    forms = LOSSES.get(loss, ())
    return len(forms) > (classes > 2) and forms[0].task == settings.task and classes != 1
