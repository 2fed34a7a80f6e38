"""The [homework] table of a recipe."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from tracer.basics.errors import TracerError, did_you_mean
from tracer.settings import kinds
from tracer.settings.kinds import Kind

MOST_ROWS, MOST_FEATURES, MOST_VARIANTS = 25, 12, 999
# What screening looks for, by the names that `allow` takes.
FAULTS = ("ties", "close_calls", "uneven_work", "same_answers")

_POINTS = kinds.real("a number from 0 to 1,000", lambda points: 0 <= points <= 1000)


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


def _exactly(kind: Kind) -> Kind:
    return kind._replace(read=lambda value: kinds.read_number(kind.read(value)))


_TEXT = Kind("text in quotes", "", _text)
_QUESTIONS = Kind('a list such as ["init", "round1.tree"]', "", _list_of(_text))
_WORTH = Kind("a number of 0 or more, or a table such as {tree = 4}", "", _points)
_CREDIT = _exactly(kinds.real("a share from 0 to 1", lambda share: 0 <= share <= 1))
_FAULTS = Kind(f"a list from {', '.join(FAULTS)}", "", _list_of(kinds.choice(*FAULTS).read))
_KINDS = {
    **dict.fromkeys(("title", "instructions", "student", "roster"), _TEXT),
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
}
# These make variants, so the recipe of a finished one has no use for them.
MAKING = ("variants", "roster", "seed", "rows", "round_numbers", "allow")


class Options(NamedTuple):
    """docs/homework.md says what each one does."""

    title: str = ""
    instructions: str = ""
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

    def changed(self, written: Mapping[str, Any]) -> "Options":
        """With these values, checked. One that is None is left as it was."""
        values = {name: _read(name, value) for name, value in written.items() if value is not None}
        return self._replace(**values)


def _read(name: str, value: Any) -> Any:
    if name not in _KINDS:
        raise TracerError(
            f'[homework] has no option "{name}". {did_you_mean(name, _KINDS)} '
            "Settings of the model go above the [homework] line."
        )
    try:
        return _KINDS[name].read(value)
    except (TypeError, ValueError, OverflowError):
        shown = " ".join(str(value).split())[:60]
        raise TracerError(f'{name} must be {_KINDS[name].expects}, not "{shown}".') from None
