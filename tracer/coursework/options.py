"""The [homework] table of a recipe."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from tracer.basics.errors import TracerError, blaming, did_you_mean
from tracer.document.blocks import LINE_IN_CM
from tracer.settings import kinds
from tracer.settings.kinds import Kind

MOST_ROWS, MOST_FEATURES, MOST_VARIANTS = 25, 12, 999
# What screening looks for, by the names that `allow` takes.
FAULTS = ("ties", "close_calls", "uneven_work", "same_answers")
# Tracer's own passages on a sheet, which a teacher may place with {{…}} or leave out.
PASSAGES = ("task", "data", "conventions", "formulas", "nodes", "handing_in")

_LENGTH = re.compile(r"(\d{1,3}(?:\.\d+)?) ?(cm|mm|in|lines?)")
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "line": LINE_IN_CM, "lines": LINE_IN_CM}
_POINTS = kinds.real("a number from 0 to 1,000", lambda points: 0 <= points <= 1000)


class OwnPart(NamedTuple):
    """One of [[homework.parts]]. `space` is in lines of handwriting."""

    title: str = ""
    text: str = ""
    ask: tuple[str, ...] = ()
    solution: str = ""
    points: Fraction | None = None
    space: float | None = None


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _list_of(read: Callable[[Any], str]) -> Callable[[Any], tuple[str, ...]]:
    return lambda value: tuple(map(read, value if isinstance(value, list) else [value]))


def _points(value: Any) -> Fraction | dict[str, Fraction]:
    if not isinstance(value, Mapping):
        return kinds.read_number(_POINTS.read(value))
    pairs = kinds.GIVEN.read(value).items()
    return {name: kinds.read_number(_POINTS.read(points)) for name, points in pairs}


def _space(value: Any) -> float:
    if not (length := _LENGTH.fullmatch("0cm" if value == 0 else value.strip())):
        raise ValueError
    return float(length[1]) * _CENTIMETRES[length[2]] / LINE_IN_CM


def _parts(value: Any) -> tuple[OwnPart, ...]:
    if not (isinstance(value, list) and value and all(isinstance(v, Mapping) for v in value)):
        raise TypeError
    return tuple(_part(number, written) for number, written in enumerate(value, start=1))


def _part(number: int, written: Mapping[str, Any]) -> OwnPart:
    with blaming(f"In part {number}:"):
        for name in written.keys() - _OF_PART.keys():
            hint = did_you_mean(name, _OF_PART)
            if name in OPTIONS:
                hint = "Options of the whole homework go above the first [[homework.parts]]."
            raise TracerError(f'There is no option "{name}". {hint}')
        part = OwnPart(
            **{name: read_option(name, _OF_PART[name], v) for name, v in written.items()}
        )
        if not (part.text.strip() or part.ask):
            raise TracerError("There is no text, and nothing to ask. Give text or ask.")
    return part


def _slip(value: Any) -> str | dict[str, str]:
    if not isinstance(value, Mapping):
        return _text(value)
    pairs = kinds.GIVEN.read(value).items()
    return {name: str(kinds.read_number(kinds.NUMBER.read(wrong))) for name, wrong in pairs}


def _exactly(kind: Kind) -> Kind:
    return kind._replace(read=lambda value: kinds.read_number(kind.read(value)))


TEXT = Kind("text in quotes", "", _text)
_QUESTIONS = Kind('a list such as ["init", "round1.tree"]', "", _list_of(_text))
_WORTH = Kind("a number of 0 or more, or a table such as {tree = 4}", "", _points)
_CREDIT = _exactly(kinds.real("a share from 0 to 1", lambda share: 0 <= share <= 1))
_FAULTS = Kind(f"a list from {', '.join(FAULTS)}", "", _list_of(kinds.choice(*FAULTS).read))
_LEFT_OUT = (*PASSAGES, "name", "space")
_OF_PART = {
    **dict.fromkeys(("title", "text", "solution"), TEXT),
    "ask": _QUESTIONS,
    "points": _exactly(_POINTS),
    "space": Kind('a length in quotes, such as "4cm", "1.5in" or "6 lines"', "", _space),
}
OPTIONS = {
    **dict.fromkeys(("title", "instructions", "text", "latex", "student", "roster"), TEXT),
    "parts": Kind("tables, each under a line [[homework.parts]]", "", _parts),
    "leave_out": Kind(
        f"a list from {', '.join(_LEFT_OUT)}", "", _list_of(kinds.choice(*_LEFT_OUT).read)
    ),
    **dict.fromkeys(("tie_rule", "round_numbers"), kinds.SWITCH),
    "questions": _QUESTIONS,
    "rounds": kinds.whole(1),
    "points": _WORTH,
    "tolerance": _exactly(kinds.NOT_NEGATIVE),
    "follow_through": _CREDIT,
    "variants": kinds.whole(1, MOST_VARIANTS),
    "seed": kinds.whole(0),
    "rows": kinds.whole(3, MOST_ROWS),
    "allow": _FAULTS,
    "require": Kind('a list such as ["tie", "root.gain > 0.2"]', "", _list_of(_text)),
    "other_criterion": TEXT,
    "drawings": kinds.choice("by_figures", "by_hand"),
    "slip": Kind('a slip, an address, or a table such as {"round1.alpha" = 0.85}', "", _slip),
}
# These make variants or name other files, so the recipe of a finished sheet does without them.
MAKING = ("variants", "roster", "seed", "rows", "round_numbers", "allow", "require", "latex")


class Options(NamedTuple):
    """docs/homework.md says what each one does."""

    title: str = ""
    instructions: str = ""
    text: str = ""
    parts: tuple[OwnPart, ...] = ()
    leave_out: tuple[str, ...] = ()
    latex: str | None = None
    student: str = ""
    questions: tuple[str, ...] | None = None
    rounds: int | None = None
    points: Fraction | Mapping[str, Fraction] | None = None
    tie_rule: bool = True
    tolerance: Fraction | None = None
    follow_through: Fraction = Fraction(1)
    variants: int | None = None
    roster: str | None = None
    seed: int = 0
    rows: int | None = None
    round_numbers: bool = False
    allow: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    other_criterion: str | None = None
    drawings: str = "by_figures"
    slip: str | Mapping[str, str] | None = None

    @property
    def compares_criteria(self) -> bool:
        return bool(self.other_criterion) or "criteria_disagree" in self.require

    @property
    def needs_a_search(self) -> bool:
        """Whether even a paper that the whole class shares has another table than the recipe."""
        return bool(self.rows or self.round_numbers or self.require)

    def changed(self, written: Mapping[str, Any]) -> "Options":
        """With these values, checked. One that is None is left as it was."""
        values = {name: _read(name, value) for name, value in written.items() if value is not None}
        changed = self._replace(**values)
        if changed.parts and changed.questions is not None:
            raise TracerError("With parts, each says what it asks under ask. Leave out questions.")
        return changed


def _read(name: str, value: Any) -> Any:
    if name not in OPTIONS:
        raise TracerError(
            f'[homework] has no option "{name}". {did_you_mean(name, OPTIONS)} '
            "Settings of the model go above the [homework] line."
        )
    return read_option(name, OPTIONS[name], value)


def read_option(name: str, kind: Kind, value: Any) -> Any:
    try:
        return kind.read(value)
    except (TypeError, ValueError, ArithmeticError, AttributeError) as error:
        if isinstance(error, TracerError) and name == "parts":
            raise
        shown = " ".join(str(value).split())[:60]
        raise TracerError(f'{name} must be {kind.expects}, not "{shown}".') from None
