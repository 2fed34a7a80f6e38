"""An exam's file, read and checked."""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError, blaming, did_you_mean
from tracer.coursework.options import OPTIONS, TEXT, read_option
from tracer.coursework.papers.assignment import Assignment, read_assignment
from tracer.languages import is_path
from tracer.settings import kinds
from tracer.settings.declared import DECLARATIONS
from tracer.settings.kinds import Kind
from tracer.storage.recipes import FORMAT_VERSION, check_version, parse_toml

_MOST_VERSIONS, _MOST_MINUTES = len(ascii_uppercase), 10_000
_UNITS = {"half": Fraction(1, 2), "whole": Fraction(1)}
# It is a file's name too.
_VERSION_NAME = re.compile(r"[^\W_]{1,20}")


class Exercise(NamedTuple):
    """`points` is its total, if the exam sets one. `formulas` is None where the exam decides."""

    assignment: Assignment
    points: Fraction | None = None
    formulas: bool | None = None
    vary: bool = True


class ExamFile(NamedTuple):
    """docs/exams.md says what each key does. `marks` is the unit that they are counted in."""

    exercises: tuple[Exercise, ...]
    language: str
    title: str = ""
    subtitle: str = ""
    minutes: int | None = None
    instructions: str = ""
    versions: tuple[str, ...] = ()
    seed: int = 0
    marks: Fraction = _UNITS["half"]
    formulas: bool = False
    logarithms: bool = False
    latex: str | None = None


def _versions(value: Any) -> tuple[str, ...]:
    """Their names, or how many to name by letters."""
    if re.fullmatch(r"\d+", str(value)):
        return tuple(ascii_uppercase[: kinds.whole(1, _MOST_VERSIONS).read(value)])
    listed = value.split(",") if isinstance(value, str) else value
    names = tuple(TEXT.read(name).strip() for name in listed)
    are_distinct = len({name.casefold() for name in names}) == len(names)
    if not (0 < len(names) <= _MOST_VERSIONS and are_distinct):
        raise ValueError
    if not all(map(_VERSION_NAME.fullmatch, names)):
        raise ValueError
    return names


_MARKS = kinds.choice(*_UNITS)
_TOTAL = kinds.real("the exercise's total, from 0.5 to 1,000", lambda total: 0 < total <= 1000)
_OF_EXAM = {
    **dict.fromkeys(("title", "subtitle", "instructions", "latex"), TEXT),
    **dict.fromkeys(("formulas", "logarithms"), kinds.SWITCH),
    "minutes": kinds.whole(1, _MOST_MINUTES),
    "versions": Kind(
        f"up to {_MOST_VERSIONS} different names of letters and digits, such as A,B, or a count",
        "",
        _versions,
    ),
    "language": DECLARATIONS["language"].kind,
    "seed": kinds.whole(0),
    "marks": _MARKS._replace(read=lambda value: _UNITS[_MARKS.read(value)]),
}
_OF_EXERCISE = {
    **dict.fromkeys(("formulas", "vary"), kinds.SWITCH),
    "points": _TOTAL._replace(read=lambda value: kinds.read_number(_TOTAL.read(value))),
}
_OF_HOMEWORK = OPTIONS.keys() - {"points", "latex", "seed", "variants", "roster", "student"}


def read_exam(path: files.FilePath, changes: Mapping[str, Any]) -> ExamFile:
    """The `changes` beat the file, but for any that is None."""
    table, folder = parse_toml(files.read_text(path), path, "an exam"), Path(path).parent
    with blaming(f"{files.name_of(path)}:"):
        check_version(table.pop("format_version", FORMAT_VERSION))
        if "algorithm" in table:
            raise TracerError(
                "This is a recipe. An exam has a file of its own that lists its recipes, as in "
                f'exercises = ["{Path(path).name}"].'
            )
        entries = table.pop("exercises", None)
        if is_path(table.get("language")):
            table["language"] = folder / table["language"]
        own = _read(table, _OF_EXAM, "exercises")
        if not (entries and isinstance(entries, list)):
            raise TracerError('An exam needs a list of recipes, as in exercises = ["co2.toml"].')
    own |= _read({name: value for name, value in changes.items() if value is not None}, _OF_EXAM)
    exercises = []
    for number, entry in enumerate(entries, start=1):
        with blaming(f"Exercise {number}:"):
            exercises.append(_exercise(entry, folder, own.get("language")))
        # A paper is in one language, which is the first recipe's unless the exam names one.
        own["language"] = exercises[0].assignment.problem.settings.language
    return ExamFile(tuple(exercises), **own)


def _exercise(entry: Any, folder: Path, language: str | None) -> Exercise:
    """A table's other keys beat those under the recipe's [homework]."""
    table = dict(entry) if isinstance(entry, dict) else {"recipe": entry}
    recipe = table.pop("recipe", None)
    if not (recipe and isinstance(recipe, str)):
        raise TracerError(
            'It must name a recipe, as "co2.toml" or { recipe = "co2.toml", points = 20 } does.'
        )
    changes = {name: table.pop(name) for name in list(table) if name in _OF_HOMEWORK}
    if stray := [name for name in table if name in _OF_EXAM.keys() - _OF_EXERCISE.keys()]:
        raise TracerError(f"{stray[0]} is for the whole exam. Move it above the exercises.")
    own = _read(table, _OF_EXERCISE, "recipe", *sorted(_OF_HOMEWORK))
    return Exercise(read_assignment(folder / recipe, changes, language), **own)


def _read(table: Mapping[str, Any], known: Mapping[str, Kind], *others: str) -> dict[str, Any]:
    for name in table:
        if name not in known:
            raise TracerError(f'There is no key "{name}". {did_you_mean(name, [*known, *others])}')
    return {name: read_option(name, known[name], value) for name, value in table.items()}
