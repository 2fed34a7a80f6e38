"""The settings in a file, and the figures that given values replaced."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics.addresses import Address, read_address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import language_tag
from tracer.data.dataset import Dataset
from tracer.engine.setting_up import task_of_loss
from tracer.languages import SHIPPED, nearest_shipped, speaking
from tracer.scoring import splits
from tracer.scoring.criteria import CRITERIA
from tracer.scoring.custom_loss import Loss, SavedLoss
from tracer.settings.declared import DECLARATIONS, Settings
from tracer.settings.kinds import RowNumbers
from tracer.settings.resolve import applies, read_choices, resolve
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.storage import schema, tables
from tracer.storage.faults import require
from tracer.storage.numbers import read_number, require_moderate, write_number
from tracer.storage.splits import read_split, write_split

# A saved format would be json, and so hide the working. The rows to predict have their own table.
_UNSAVED = ("format", "predict")
# The others are left out unless set, so that a file which uses none opens in the first release.
_ALWAYS_SAVED = """features categorical task sample_weight missing test_size sheet separator decimal
    n_estimators learning_rate max_depth max_leaf_nodes min_samples_split min_samples_leaf
    min_impurity_decrease ccp_alpha max_features max_samples subsample random_state criterion loss
    quantile tol reg_lambda min_split_loss min_child_weight preset category_split threshold
    comparison tie_break class_tie positive_class log_base voting importance median zero_sign
    halve_alpha halve_gain init samples split_pool given arithmetic digits detail show_rounds
    fragment notation""".split()  # noqa: SIM905


def write_settings(settings: Settings, data: Dataset) -> dict[str, Any]:
    # Weights that were given as values are a column of the saved data.
    settings = replace(settings, sample_weight=data.weights.name if data.weights else None)
    # A teacher's own catalogue may not be there when the file is opened.
    with speaking(settings.language):
        settings = replace(settings, language=nearest_shipped(language_tag()))
    if not isinstance(settings.validation, RowNumbers):
        settings = replace(settings, validation=None)
    algorithm, preset = settings.algorithm.name, {"preset": settings.preset}
    usual = resolve(algorithm, preset, len(data.classes))
    names = sorted(_saved_names(algorithm), key=[*_ALWAYS_SAVED, *DECLARATIONS].index)
    return {
        name: _plain(getattr(settings, name), data)
        for name in names
        if name in _ALWAYS_SAVED or getattr(settings, name) != getattr(usual, name)
    }


def read_settings(algorithm: str, saved: Mapping[str, Any], data: Dataset) -> Settings:
    for name in _UNSAVED:
        require(name not in saved, f"{name} is not among the settings that are saved.")
    require(saved.get("language", "en") in SHIPPED, "Its language is not one that Tracer has.")
    chosen = read_choices(algorithm, saved)
    if isinstance(loss := chosen.get("loss"), dict) and "custom" in loss:
        chosen["loss"] = SavedLoss(str(loss["custom"]))
    settings = resolve(algorithm, chosen, len(data.classes))
    task = chosen.get("task") if applies("task", algorithm) else settings.task
    require(task == settings.task, f"Its task must be {settings.task}, as its data.")
    weights = data.weights.name if data.weights else None
    require(settings.sample_weight == weights, "sample_weight is not the column of weights.")
    require(_is_criterion_fitting(settings), "Its criterion doesn't suit its algorithm and data.")
    require_moderate(settings.learning_rate, "learning_rate")
    if settings.loss is not None:
        task = task_of_loss(settings.algorithm, settings.loss)
        require(task == settings.task, "Its loss doesn't suit its data.")
    return settings


def write_replaced(run: Run) -> list[schema.Replaced]:
    problem, entries = run.problem, []
    for address, computed in run.replaced.items():
        entries.append(entry := schema.Replaced(str(address)))
        match None if computed is None else _form(problem, address):
            case "split":
                entry.split = write_split(problem, computed)
            case "features":
                entry.features = tables.write_features(problem, computed)
            case "feature":
                entry.features = tables.write_features(problem, [computed])
            case "learner":
                entry.number = float(computed + 1)
            case "rows":
                entry.rows = tables.write_rows(problem, computed)
            case "class":
                entry.class_ = problem.data.classes[computed]
            case "number" | "outcome":
                entry.number = write_number(problem, computed)
    return entries


def read_replaced(problem: Problem, entry: schema.Replaced) -> tuple[Address, Any]:
    address = read_address(entry.address)
    require(
        address in problem.givens, f"{entry.address} is replaced, but no value is given for it."
    )
    assert address
    # Reading the given value refuses one that doesn't suit its figure.
    _ = problem.givens[address]
    return address, _read_computed(problem, address, entry)


def _read_computed(problem: Problem, address: Address, entry: schema.Replaced) -> Any:
    match _form(problem, address):
        case "split":
            return entry.split and read_split(problem, entry.split)
        case "features":
            return tables.read_features(problem, entry.features or ())
        case "feature":
            return tables.read_features(problem, entry.features or ())[0]
        case "learner":
            return problem.learners.index_of(entry.number)
        case "rows":
            return (
                None if entry.rows is None else tables.read_rows(problem, entry.rows, entry.address)
            )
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


def _form(problem: Problem, address: Address) -> str:
    assert address.kind
    if address.kind is Kind.LEARNER:
        return "learner"
    return "class" if problem.is_class(address) else address.kind.form


def _is_criterion_fitting(settings: Settings) -> bool:
    if settings.criterion is None:
        return not settings.algorithm.takes("criterion")
    task = "regression" if settings.algorithm.fits_residuals else settings.task
    return all(name in CRITERIA and CRITERIA[name].task == task for name in settings.criteria)
