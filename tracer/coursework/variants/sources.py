"""What a run starts from, where that is not a table with a target: as it is, or drawn anew."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tracer.basics.arithmetic import Number, decimal_text
from tracer.basics.errors import TracerError
from tracer.coursework.families import family_of
from tracer.coursework.tables import Columns
from tracer.coursework.variants.drafts import Chance, Draft
from tracer.data.counted import count_again
from tracer.data.formulas import Formula, Operation, read_formula, variables_of, write_formula
from tracer.settings.declared import Settings
from tracer.settings.kinds import RowNumbers
from tracer.steps.problem import Problem

_LEAST_REACH, _REACH_IN_HUNDREDTHS = 2, 12


class Source(NamedTuple):
    """`columns` may be none at all. `settings` are written as in a recipe."""

    columns: Columns
    target: str | None
    settings: Mapping[str, Any]


def source_of(problem: Problem, chance: Chance | None = None) -> Source | None:
    """With a `chance`, another like it. None for a table with a target."""
    trees = {"trees": problem.settings.trees} if problem.settings.trees else {}
    if text := problem.settings.formula:
        formula = _other_formula(read_formula(text), chance) if chance else read_formula(text)
        return Source({}, None, {"formula": write_formula(formula), **trees})
    if problem.settings.counts:
        counted = _counts(problem, chance)
        return counted._replace(settings={**counted.settings, **trees})
    return family_of(problem).source(problem, chance)


class Redrawer:
    """Stands in for a `Varier`. These sources are small, so every draft is made afresh."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def first(self, rows: int | None, chance: Chance) -> Draft:
        source = source_of(self._problem, chance)
        assert source
        return Draft(source.columns, (), self._problem.settings.random_state, source.settings)

    def shaken(self, draft: Draft, chance: Chance, strength: float = 1) -> Draft:
        return self.first(None, chance)

    stirred = rearranged = relabelled = mirrored = nudged = shaken


def as_written(settings: Settings, *names: str) -> dict[str, Any]:
    """Those of these settings that are set, as a recipe holds them."""

    def written(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(written, value))
        return str(value) if isinstance(value, Fraction) else value

    return {name: written(value) for name in names if (value := getattr(settings, name))}


def nearby_count(count: int, chance: Chance) -> int:
    """None stays none, and some stay some, so that a pure node stays pure."""
    reach = max(_LEAST_REACH, count // 3)
    least = max(1, count - reach)
    return count and least + chance.below(count + reach - least + 1)


def nearby_chance(value: Number, chance: Chance) -> str:
    """In hundredths, and never 0, ½ or 1."""
    near = round(100 * value) - _REACH_IN_HUNDREDTHS
    choices = [
        n for n in range(near, near + 2 * _REACH_IN_HUNDREDTHS + 1) if 0 < n < 100 and n != 50
    ]
    return decimal_text(chance.among(choices) / 100)


def _counts(problem: Problem, chance: Chance | None) -> Source:
    data = problem.data
    if problem.test or isinstance(problem.settings.validation, RowNumbers):
        raise TracerError("Homework on counts can't hold rows out. Give validation a file instead.")
    firsts, counts = count_again(data)
    kept = [*data.features, *([data.weights] if data.weights else [])]
    varied = [[nearby_count(n, chance) if chance else n for n in own] for own in counts.T.tolist()]
    own = dict(zip(data.classes, varied, strict=True))
    name, *others = ",".join(problem.settings.counts or ()).split(",")
    target = None if others else data.target.name
    if target:
        # One column counts each line, so each class of a line has a line of its own.
        lines, codes = counts.nonzero()
        firsts, own = firsts[lines], {name: np.array(varied)[codes, lines].tolist()}
    columns = {column.name: list(map(column.text, firsts)) for column in kept}
    columns |= {target: [data.classes[code] for code in codes]} if target else {}
    columns |= {header: list(map(str, cells)) for header, cells in own.items()}
    settings: dict[str, Any] = {"features": [feature.name for feature in data.features]}
    if problem.categorical:
        settings["categorical"] = [f.name for f in data.features if f.categories is not None]
    if data.weights:
        settings["sample_weight"] = data.weights.name
    takes = problem.settings.algorithm.takes
    return Source(columns, target, {key: value for key, value in settings.items() if takes(key)})


def _other_formula(formula: Formula, chance: Chance) -> Formula:
    """With its variables changed round, and some negated. Its smallest tree is of the same size."""
    names = variables_of(formula)
    others = dict(zip(names, chance.shuffled(names), strict=True))
    negated = {name for name in names if chance.share() < 0.5}

    def changed(part: Formula) -> Formula:
        if isinstance(part, str):
            return Operation("not", (others[part],)) if part in negated else others[part]
        operands = tuple(map(changed, part.operands))
        inner = operands[0] if part.word == "not" else None
        if isinstance(inner, Operation) and inner.word == "not":
            return inner.operands[0]
        return Operation(part.word, operands)

    return changed(formula)
