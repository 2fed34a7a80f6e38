"""JSON into a run. Nothing is fitted again, and nothing in the file is run as code."""

import json
import math
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset, Rows
from tracer.engine.running import recorder_of
from tracer.engine.setting_up import check_problem
from tracer.registry import ALGORITHMS
from tracer.settings.resolve import read_choices
from tracer.steps.importance import importance_of
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.storage import schema
from tracer.storage.families import family_of, file_type
from tracer.storage.faults import require
from tracer.storage.settings import read_replaced, read_settings
from tracer.storage.tables import read_data, read_new_rows


def load_run(text: str, name: str) -> tuple[Run, Rows | None]:
    """The run, and the rows that it was asked to predict. `name` is the file's, for messages."""
    saved = _decode(text, name)
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            return _read(saved)
    except TracerError as error:
        fault = str(error)
    except (FloatingPointError, OverflowError, ZeroDivisionError):
        fault = "Its figures are too large or too small to work with."
    raise TracerError(f"{name} is damaged. {fault}")


def _decode(text: str, name: str) -> Any:
    try:
        content = json.loads(text, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        reason = "It is nested too deeply" if isinstance(error, RecursionError) else error
        raise TracerError(f"{name} is damaged, or is not JSON. {reason}.") from None
    version = content.get("format_version") if isinstance(content, dict) else None
    if type(version) is not int:
        raise TracerError(f"{name} is not a saved trace: it has no format_version.")
    if version > schema.FORMAT_VERSION:
        raise TracerError(
            f"{name} has format_version {version}, which is newer than this Tracer reads. "
            "Install a newer release."
        )
    try:
        return msgspec.convert(content, file_type())
    except (ValueError, OverflowError, msgspec.ValidationError) as error:
        raise TracerError(f"{name} is damaged. {error}.") from None


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number


def _read(saved: Any) -> tuple[Run, Rows | None]:
    data, test, validation = (
        read_data(saved.data) if saved.data else (_table_of_settings(saved), None, None)
    )
    needs_target = ALGORITHMS[saved.algorithm].learns
    require(data.is_labelled or not needs_target, "A table has no target.")
    settings = read_settings(saved.algorithm, saved.settings, data)
    require((test is None) == (settings.test_size is None), "Test rows need a test_size.")
    new_rows = read_new_rows(saved.new_rows, data) if saved.new_rows else None
    if new_rows:
        settings = replace(settings, predict={f.name: f.texts() for f in new_rows.features})
    problem = Problem(data, settings, test, saved.library, validation=validation)
    check_problem(problem)
    run = read_run(problem, saved)
    # What is worked out on demand is tried now, so that a fault is reported on opening.
    _ = problem.givens, run.scores, new_rows and run.predict(new_rows)
    if run.has_importances:
        importance_of(run)
    return run, new_rows


def _table_of_settings(saved: Any) -> Dataset:
    chosen = read_choices(saved.algorithm, saved.settings)
    table = recorder_of(ALGORITHMS[saved.algorithm]).own_table(None, None, chosen)
    require(table is not None, "It has no data.")
    assert table is not None
    return table


def read_run(problem: Problem, saved: Any) -> Run:
    replaced = dict(read_replaced(problem, entry) for entry in saved.replaced)
    return replace(_read_rounds(problem, saved), replaced=replaced)


def _read_rounds(problem: Problem, saved: Any) -> Run:
    family, rounds = family_of(problem.settings.algorithm)(problem), []
    for number, round_ in enumerate(saved.rounds, start=1):
        is_own = type(round_) is family.saved_round
        require(is_own, f"Round {number} is not a round of {saved.algorithm}.")
        rounds.append(family.read_round(round_, number))
    run = family.read_run(saved, tuple(rounds))
    if not problem.settings.algorithm.grows_trees:
        return run
    count, most = len(rounds), problem.settings.n_estimators
    require(
        0 < len(family.grown(run)) <= most, f"It has {count} rounds, and n_estimators is {most}."
    )
    require(count == most or family.may_stop_early(run), f"It has {count} of its {most} rounds.")
    return run
