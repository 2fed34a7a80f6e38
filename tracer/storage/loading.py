"""JSON into a run. Nothing is fitted again, and nothing in the file is run as code."""

import json
import math
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from tracer.basics.addresses import read_address
from tracer.basics.errors import TracerError
from tracer.data.dataset import Rows
from tracer.steps.adaboost import AdaRun
from tracer.steps.bagging import BagRun
from tracer.steps.boosting import BoostRun
from tracer.steps.figures import Figures
from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.storage import schema
from tracer.storage.faults import blaming, require
from tracer.storage.rounds import read_round, read_start
from tracer.storage.settings import read_replaced, read_settings
from tracer.storage.tables import read_data, read_new_rows


def load_run(text: str, name: str) -> tuple[Run, Rows | None]:
    """The run, and the rows that it was asked to predict. `name` is the file's, for messages."""
    saved = _decode(text, name)
    with blaming(name):
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                return _read(saved)
        except TracerError as error:
            raise TracerError(f"{name} is damaged. {error}") from None


def _decode(text: str, name: str) -> schema.Trace:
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
        return msgspec.convert(content, schema.Trace)
    except (ValueError, OverflowError, msgspec.ValidationError) as error:
        raise TracerError(f"{name} is damaged. {error}.") from None


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number


def _read(saved: schema.Trace) -> tuple[Run, Rows | None]:
    data, test = read_data(saved.data)
    settings = read_settings(saved.algorithm, saved.settings, data)
    require((test is None) == (settings.test_size is None), "Test rows need a test_size.")
    new_rows = read_new_rows(saved.new_rows, data) if saved.new_rows else None
    if new_rows:
        settings = replace(settings, predict=_columns(new_rows))
    problem = Problem(data, settings, test, saved.library)
    replaced = {read_address(e.address): read_replaced(problem, e) for e in saved.replaced}
    run = replace(_read_run(problem, saved), replaced=replaced)
    # Whatever is worked out on demand is tried now, so that a fault is reported on opening.
    _ = problem.pool, problem.positive_class, Figures(run, new_rows)["feature1.importance"]
    return run, new_rows


def _read_run(problem: Problem, saved: schema.Trace) -> Run:
    count, rejected = len(saved.rounds), saved.rejected_round
    least = 0 if rejected and problem.data.classes else 1
    most = problem.settings.n_estimators
    require(least <= count <= most, f"It has {count} rounds, and n_estimators is {most}.")
    numbered = enumerate(saved.rounds, start=1)
    rounds = tuple(read_round(problem, round_, number) for number, round_ in numbered)
    match saved.algorithm:
        case "adaboost":
            useless = read_round(problem, rejected, count + 1) if rejected else None
            run: Run = AdaRun(problem, rounds, useless)
        case "boost" | "xgboost":
            run = BoostRun(problem, rounds, read_start(problem, saved))
        case "bagging" | "forest":
            run = BagRun(problem, rounds)
        case _:
            run = Run(problem, rounds)
    require(count == most or _did_stop_early(run), f"It has {count} of its {most} rounds.")
    return run


def _did_stop_early(run: Run) -> bool:
    if isinstance(run, AdaRun):
        return run.attempts[-1].verdict != "useful"
    return isinstance(run, BoostRun) and run.problem.settings.tol is not None


def _columns(rows: Rows) -> dict[str, Any]:
    return {each.name: list(map(each.text, range(len(rows)))) for each in rows.features}
