"""From a table and a user's choices to a problem that the algorithms can be trusted with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tracer.basics import files, limits
from tracer.basics.addresses import read_place
from tracer.basics.errors import TracerError, require_known
from tracer.basics.kinds import Kind
from tracer.data import counted
from tracer.data.build import build_dataset
from tracer.data.dataset import Dataset
from tracer.data.notes import ReadAsClasses
from tracer.data.reading import read_table
from tracer.engine.holding_out import without_test_rows, without_validation_rows
from tracer.engine.missing import check_c45, check_missing
from tracer.engine.running import recorder_of
from tracer.registry import ALGORITHMS, Algorithm
from tracer.scoring.criteria import CRITERIA
from tracer.scoring.custom_loss import Loss
from tracer.settings.declared import BY_VALIDATION, DECLARATIONS, Settings
from tracer.settings.given_kinds import TEXT_OR_FILE, is_text
from tracer.settings.resolve import PRESETS, resolve
from tracer.steps.problem import Problem

_ONLY_FOR_CLASSES = (
    "class_tie",
    "positive_class",
    "voting",
    "halve_alpha",
    "counts",
    "formula",
    "learners",
)


def set_up(algorithm: str, data: Any, target: Any, chosen: Mapping[str, Any]) -> Problem:
    """`chosen` has been through `read_choices`."""
    declared = ALGORITHMS[algorithm]
    _check_source(declared, data, target, chosen)
    chosen, recorder = _with_texts(chosen), recorder_of(declared)
    table = recorder.own_table(data, target, chosen)
    if table is None:
        table = _read(algorithm, data, target, chosen)
    settings = resolve(algorithm, chosen, len(table.classes))
    implied = recorder.implied_by(table, settings)
    return pose(table, replace(settings, **{n: implied[n] for n in implied.keys() - chosen.keys()}))


def _with_texts(chosen: Mapping[str, Any]) -> Mapping[str, Any]:
    """A run keeps the text of such a file, so that it can be saved whole."""
    return {
        name: files.read_text(value)
        if DECLARATIONS[name].kind is TEXT_OR_FILE and value and not is_text(value)
        else value
        for name, value in chosen.items()
    }


def pose(table: Dataset, settings: Settings, library: str | None = None) -> Problem:
    """Hold rows out, and refuse whatever can't be run."""
    table, validation = without_validation_rows(table, settings)
    table, test = without_test_rows(table, settings)
    problem = Problem(table, settings, test, library, validation=validation)
    check_problem(problem)
    return problem


def check_problem(problem: Problem) -> None:
    own_check = recorder_of(problem.settings.algorithm).for_problem(problem).check
    for check in (
        check_c45,
        check_missing,
        _check_choices,
        _check_pruning,
        _check_size,
        _check_classes,
        own_check,
        _check_values,
    ):
        check(problem)


def _check_source(algorithm: Algorithm, data: Any, target: Any, chosen: Mapping[str, Any]) -> None:
    name, others = algorithm.name, list(filter(algorithm.takes, algorithm.instead_of_table))
    if not algorithm.takes_table and not (data is None and target is None):
        raise TracerError(f"{name} works without a table. Leave out data and target.")
    if data is None and algorithm.needs_table(chosen):
        wanted = ", or ".join(["DATA (a file or a bundled table)", *(f"--{o}" for o in others)])
        raise TracerError(f"{name} needs {wanted}. See: tracer {name} --help")
    for other in others:
        if chosen.get(other) is not None and not (data is None and target is None):
            raise TracerError(f"{other} takes the place of a table and its target. Leave one out.")


def _read(algorithm: str, data: Any, target: Any, chosen: Mapping[str, Any]) -> Dataset:
    """The table, with its target read as the choices need it. If one decided that, it is named."""
    cause, task = task_needed(ALGORITHMS[algorithm], chosen)
    by_preset = PRESETS.get(chosen.get("preset", ""), {}).get("", {})
    reading = Settings(**{**by_preset, **chosen})
    if reading.counts:
        if reading.formula is not None:
            raise TracerError("A formula's table has no columns of counts. Leave counts out.")
        return counted.build_counted(data, target, reading)
    if reading.formula is not None:
        from tracer.data.formulas import truth_table

        return build_dataset(truth_table(reading.formula), None, reading)
    if cause == "task":
        return build_dataset(data, target, reading)
    need = f"{algorithm}'s {cause} setting needs {'numbers' if task == 'regression' else 'classes'}"
    # Read once, because standard input can't be read again.
    source = read_table(data, reading)
    try:
        table = build_dataset(source, target, replace(reading, task=task))
    except TracerError:
        name = build_dataset(source, target, reading).target.name
        raise TracerError(
            f"Here {need}, which {name} doesn't hold. Leave {cause} out, or choose another target."
        ) from None
    if len(table.classes) > 2 and all(isinstance(label, int | float) for label in table.labels):
        return replace(table, notes=(*table.notes, ReadAsClasses(algorithm, cause)))
    return table


def task_needed(algorithm: Algorithm, chosen: Mapping[str, Any]) -> tuple[str, str | None]:
    """The choice that decides the task, and the task if any does."""
    needs = {name: "classification" for name in _ONLY_FOR_CLASSES if chosen.get(name) is not None}
    if criterion := chosen.get("criterion"):
        for_numbers = [name for name, own in CRITERIA.items() if own.task == "regression"]
        fitting = for_numbers if algorithm.fits_residuals else CRITERIA
        require_known(algorithm.name, "criterion", criterion, fitting)
        if not algorithm.fits_residuals:
            needs["criterion"] = CRITERIA[criterion].task
    if (loss := chosen.get("loss")) is not None:
        needs["loss"] = task_of_loss(algorithm, loss)
    if task := chosen.get("task"):
        needs = {"task": task, **needs}
    if len(set(needs.values())) > 1:
        first, second = (
            next(f"{name} {chosen[name]}" for name in needs if needs[name] == task)
            for task in ("regression", "classification")
        )
        raise TracerError(f"{first} is for numbers, but {second} is for classes. Leave one out.")
    if not needs and chosen.get("preset") in ("id3", "c45", "j48") and not algorithm.fits_residuals:
        needs["preset"] = "classification"
    return next(iter(needs.items()), ("task", None))


def task_of_loss(algorithm: Algorithm, loss: Any) -> str:
    if not isinstance(loss, str) and not (isinstance(loss, Loss) and algorithm.losses is None):
        raise TracerError(
            "loss must be a name, or for boost an instance of a tracer.Loss subclass."
        )
    return recorder_of(algorithm).task_of_loss(algorithm, loss)


def _check_choices(problem: Problem) -> None:
    settings, features = problem.settings, len(problem.data.features)
    if problem.features_per_node > features:
        raise TracerError(
            f"max_features is {settings.max_features}, above the {features} there are."
        )
    if problem.arithmetic.is_hand and not settings.digits:
        raise TracerError("Hand arithmetic rounds at every step, so it needs --digits, such as 2.")
    if (name := settings.algorithm.name) in problem.conventions.lacks:
        raise TracerError(f"{problem.conventions.library} has no {name}. Leave the preset out.")
    if settings.init is not None and any(map(_is_start, settings.given or ())):
        raise TracerError("The start is set twice, by init and in given. Leave one out.")
    # Reading these now reports a slip even if no node ever asks for them.
    _ = problem.pool, problem.favourite_class, problem.positive_class


def _check_pruning(problem: Problem) -> None:
    settings, method = problem.settings, problem.settings.prune
    if method and (settings.ccp_alpha is not None or settings.folds):
        raise TracerError("prune is one way to prune, and ccp_alpha and folds another. Keep one.")
    if method in BY_VALIDATION and not problem.validation:
        raise TracerError(f"prune {method} needs --validation: a labelled file, or row numbers.")
    if not problem.data.classes and method not in (None, *BY_VALIDATION):
        raise TracerError(
            f"prune {method} counts mistakes, so it is for classes. Use reduced_error."
        )
    if settings.prune_cost == "errors" and problem.criterion.task != "classification":
        raise TracerError("prune_cost errors is for trees that predict classes. Leave it out.")
    if settings.prune_cost == "errors" and settings.ccp_alpha is None:
        raise TracerError("prune_cost needs a price for each leaf. Add --ccp-alpha, or --folds.")
    if isinstance(settings.ccp_alpha, str) and not settings.folds:
        raise TracerError(
            f"ccp_alpha {settings.ccp_alpha} is for a single tree with --folds, such as 5."
        )
    for fold in np.unique(problem.folds) if settings.folds else ():
        if not problem.weights[problem.folds != fold].any():
            raise TracerError(f"Outside fold {fold} every row has weight 0. Change the folds.")


def _is_start(address: str) -> bool:
    return read_place(address)[1] == Kind.INIT.word


def _check_size(problem: Problem) -> None:
    settings, data = problem.settings, problem.data
    cells = len(data) * len(data.features)
    if problem.arithmetic.is_exact and cells > limits.EXACT_CELLS:
        raise TracerError(
            f"Exact arithmetic takes up to {limits.EXACT_CELLS:,} cells, and the features have "
            f"{cells:,}. Use --arithmetic float."
        )
    share = settings.max_samples
    draws = share * float(problem.weights.sum()) if isinstance(share, float) else share or 0
    if (
        max(len(data), draws) * settings.n_estimators * problem.trees_per_round
        > limits.ROWS_TIMES_TREES
    ):
        raise TracerError(
            f"Rows (or draws) times trees may be at most {limits.ROWS_TIMES_TREES:,}. "
            "Lower --n-estimators, or use fewer rows."
        )
    if settings.category_split == "subsets" and not settings.split_pool:
        for feature in data.features:
            if len(feature.categories or ()) > limits.SUBSET_CATEGORIES:
                raise TracerError(
                    f"{feature.name} has {len(feature.categories or ())} categories, and subsets "
                    f"are searched for up to {limits.SUBSET_CATEGORIES}. "
                    "Use --category-split one_vs_rest or multiway."
                )


def _check_classes(problem: Problem) -> None:
    settings, data = problem.settings, problem.data
    if settings.positive_class and len(data.classes) > 2:
        raise TracerError(
            f"positive_class is for two classes, and {data.target.name} has {len(data.classes)}."
        )


def _check_values(problem: Problem) -> None:
    for part, name in (
        (problem.data, "training"),
        (problem.test, "test"),
        (problem.validation, "validation"),
    ):
        if part and part.weights and not part.weights.values.any():
            raise TracerError(f"Every {name} row has weight 0. Change the weights or --test-size.")
    target = problem.data.target
    largest = float(np.abs(target.values).max(initial=0))
    if largest and not limits.SMALLEST_TARGET <= largest <= limits.LARGEST_TARGET:
        raise TracerError(
            f"{target.name} reaches {largest:.3g}, whose square can't be worked with. Change its "
            f"units, to a size from {limits.SMALLEST_TARGET:g} to {limits.LARGEST_TARGET:g}."
        )
