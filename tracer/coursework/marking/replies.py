"""What a student typed, as a number, a class, a split, rows or features."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

from tracer.basics.errors import TracerError
from tracer.coursework.answers import LEAF, Form, form_of, is_node
from tracer.data.numerals import MARKS, is_number, plain_text
from tracer.scoring.splits import Split, read_split
from tracer.steps.problem import Problem

_NOTHING = ("none", "no rows", "-", "–", "—", "n/a", "{}", "[]", "()", "∅")
_LONGEST_NUMBER, _LARGEST_EXPONENT, _LONGEST_RANGE = 2500, 100, 10**6
_RANGE = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?", re.ASCII)
_EXAMPLES = {
    "number": "a number, such as 0.25 or 1/4",
    "rows": "a list of rows, such as 1 2 3, or none",
}


class Typed(NamedTuple):
    """A number, and the decimal places that it was written to. A fraction has none."""

    value: Fraction
    places: int | None

    @property
    def digits(self) -> int:
        """How many significant digits a decimal has."""
        return len(str(abs(self.value) * 10 ** (self.places or 0)))


class Reply(NamedTuple):
    """`value` is a class's label, a split or LEAF, or a sorted tuple of rows or features.

    For a number it is every reading of the text, since 1,234 has two.
    """

    form: Form
    value: Any

    def figure(self, address: str) -> str:
        """The figure that this claims to be, which for a node depends on its form."""
        if not is_node(address):
            return address
        return f"{address}.{'split' if self.form == 'split' else 'value'}"


def means_nothing(text: str) -> bool:
    return text.casefold() in ("", *_NOTHING)


def read_reply(problem: Problem, address: str, text: str) -> Reply:
    """A node's reply comes back in the form of a split, or of a leaf's value."""
    form = form_of(address, problem)
    try:
        return _node(problem, address, text) if form == "node" else _read(problem, form, text)
    except TracerError:
        raise
    except (ValueError, ZeroDivisionError):
        raise TracerError(f"It should be {_EXAMPLES[form]}.") from None


def _read(problem: Problem, form: Form, text: str) -> Reply:
    match form:
        case "number":
            return Reply(form, _numbers(text))
        case "class":
            return Reply(form, problem.data.labels[problem.class_code(text.replace("−", "-"))])
        case "rows":
            return Reply(form, _rows(text))
        case "features":
            return Reply(form, _features(problem, text))
        case _:
            is_leaf = text.casefold() == LEAF or means_nothing(text)
            return Reply(form, LEAF if is_leaf else _split(problem, text))


def _node(problem: Problem, address: str, text: str) -> Reply:
    form = form_of(f"{address}.value", problem)
    try:
        return _read(problem, form, re.sub(r"(?i)^(leaf|predict)\b[ :=]*(?=\S)", "", text))
    except (ValueError, ZeroDivisionError):
        pass
    try:
        return Reply("split", _split(problem, text))
    except TracerError as error:
        raise TracerError(f"It should be a split, or a leaf's {form}. {error}") from None


def _split(problem: Problem, text: str) -> Split:
    features, text = problem.data.features, text.replace("=<", "<=").replace("=>", ">=")
    try:
        return read_split(text, features)
    except TracerError:
        return read_split(re.sub(r"(?<=\d),(?=\d+\??$)", ".", text), features)


def _numbers(text: str) -> tuple[Typed, ...]:
    text = text.lstrip("=≈~ ")
    top, slash, bottom = (part.strip() for part in text.partition("/"))
    if slash:
        return (Typed(_numbers_in(top)[0].value / _numbers_in(bottom)[0].value, None),)
    if text.endswith("%"):
        return tuple(
            Typed(value / 100, (places or 0) + 2)
            for value, places in _numbers_in(text[:-1].strip())
        )
    return _numbers_in(text)


def _numbers_in(text: str) -> tuple[Typed, ...]:
    # A point is always a decimal point, or 1.234 might pass for a thousand times as much.
    marks = [m for m in MARKS[::-1] if is_number(text, m) and (m == "point" or "," in text)]
    if not marks or len(text) > _LONGEST_NUMBER:
        raise ValueError
    readings = []
    for plain in (plain_text(text, mark).lower() for mark in marks):
        digits, _, exponent = plain.partition("e")
        if abs(int(exponent or 0)) > _LARGEST_EXPONENT or abs(float(plain)) > 1e200:
            raise ValueError
        places = len(digits.partition(".")[2]) - int(exponent or 0)
        readings.append(Typed(Fraction(plain), max(0, places)))
    return tuple(readings)


def _rows(text: str) -> tuple[int, ...]:
    if means_nothing(text):
        return ()
    rows: list[int] = []
    for piece in re.sub(r"(?i)rows?|and|[,;&(){}\[\]]", " ", text).split():
        found = _RANGE.fullmatch(piece)
        if not found or not 0 <= int(found[2] or found[1]) - int(found[1]) < _LONGEST_RANGE:
            raise ValueError
        rows += range(int(found[1]), int(found[2] or found[1]) + 1)
    return tuple(sorted(rows))


def _features(problem: Problem, text: str) -> tuple[str, ...]:
    """Names may hold commas, so they are looked for in the text, the longest first."""
    names, rest = [feature.name for feature in problem.data.features], text.casefold()
    found = []
    for name in sorted(names, key=len, reverse=True):
        rest, count = re.subn(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", " ", rest)
        found += [name] * bool(count)
    if not found or re.search(r"\w", re.sub(r"\band\b", "", rest)):
        raise TracerError(f"It should be a list of features, from: {', '.join(names[:12])}.")
    return tuple(sorted(found))
