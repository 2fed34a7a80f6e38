"""A finished sheet's recipe, with its table inside, so that it needs no other file."""

import json
from collections.abc import Mapping
from typing import Any

from tracer.basics.arithmetic import decimal_text
from tracer.coursework.options import MAKING
from tracer.coursework.papers.paper import Paper
from tracer.coursework.tables import Columns, cells_of, columns_of
from tracer.coursework.variants.sources import source_of
from tracer.data.cells import stands_for_nothing
from tracer.data.numerals import parse_number
from tracer.settings.declared import KEEPS_GAPS, READING
from tracer.settings.kinds import RowNumbers
from tracer.steps.problem import Problem
from tracer.storage.recipes import FORMAT_VERSION, Recipe

# These say how to read a table or where it is from, or are replaced by what they led to.
_SPENT = ("citation", *READING, "predict", "missing", "sample_weight", "categorical")
_TOO_LONG_TO_GO_BARE = 15


def inline_settings(written: Mapping[str, Any], problem: Problem) -> dict[str, Any]:
    """The settings with nothing left to infer, so that other cells can't be read another way."""
    data = problem.data
    settings = {name: value for name, value in written.items() if name not in _SPENT}
    if isinstance(problem.settings.validation, RowNumbers):
        settings["validation"] = list(problem.settings.validation)
    elif rows := problem.validation:
        settings["validation"] = cells_of(rows) | {data.target.name: rows.target.texts()}
    source = source_of(problem)
    return settings | dict(source.settings if source else _column_settings(problem))


def _column_settings(problem: Problem) -> dict[str, Any]:
    data = problem.data
    settings: dict[str, Any] = {
        "task": problem.settings.task,
        "features": [f.name for f in data.features],
    }
    if problem.categorical:
        settings["categorical"] = [f.name for f in data.features if f.categories is not None]
    first = next(iter(data.labels), None)
    is_numeral = isinstance(first, str) and parse_number(first) is not None
    if is_numeral or any(map(stands_for_nothing, data.classes)):
        settings["categorical"] = [*settings.get("categorical", ()), data.target.name]
    if data.weights:
        settings["sample_weight"] = data.weights.name
    if problem.settings.missing in KEEPS_GAPS:
        settings["missing"] = problem.settings.missing
    elif "" in columns_of(problem)[data.target.name]:
        settings["missing"] = "drop"
    return settings


def recipe_text(recipe: Recipe, paper: Paper) -> str:
    import tomli_w

    problem, new_rows = paper.answers.problem, paper.answers.new_rows
    columns, target, _own = source_of(problem) or (
        columns_of(problem),
        problem.data.target.name,
        {},
    )
    is_seeded = problem.settings.algorithm.takes("random_state")
    opening = {
        "format_version": FORMAT_VERSION,
        "algorithm": recipe.algorithm,
        **({"target": target} if target else {}),
        **inline_settings(recipe.settings, problem),
        **({"random_state": problem.settings.random_state} if is_seeded else {}),
    }
    homework = {name: value for name, value in recipe.homework.items() if name not in MAKING}
    homework |= {"tie_rule": paper.terms.has_tie_rule}
    for question in paper.questions:
        for name, value in question.kind.settled_options(paper.answers, question.place).items():
            is_merged = isinstance(value, dict) and isinstance(homework.get(name), dict)
            homework[name] = homework[name] | value if is_merged else value
    tables: dict[str, Mapping[str, Any]] = {
        **({"data": _typed(columns, problem)} if columns else {}),
        **({"predict": _typed(cells_of(new_rows), problem)} if new_rows else {}),
        "homework": homework | ({"student": paper.student} if paper.student else {}),
    }
    return tomli_w.dumps(opening | tables)


def _typed(columns: Columns, problem: Problem) -> dict[str, list[Any]]:
    """Numbers go bare if they would be read back as they were typed. 0.50 stays in quotes."""
    worded = {f.name for f in (*problem.data.features, problem.data.target) if f.categories}

    def is_bare(cell: str) -> bool:
        return bool(cell) and cell == decimal_text(float(cell)) and len(cell) < _TOO_LONG_TO_GO_BARE

    return {
        name: list(map(json.loads, cells))
        if name not in worded and all(map(is_bare, cells))
        else list(cells)
        for name, cells in columns.items()
    }
