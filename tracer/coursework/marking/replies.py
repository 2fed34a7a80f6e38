"""What a student typed, as a number, a class, a split, rows or features.

A table's names may be any words at all, ours included, so a text can have more than one reading.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    _,
    separated,
)
from tracer.coursework.answers import LEAF, Form, form_of
from tracer.data.numerals import MARKS, is_number, plain_text
from tracer.scoring.splits import Split, read_split
from tracer.steps.problem import Problem

LEAF_WORDS: tuple[str, ...] = ("leaf", "none", "no split")
_NOTHING = ("none", "no rows", "-", "–", "—", "n/a", "{}", "[]", "()", "∅")
_LONGEST_NUMBER, _LARGEST_EXPONENT, _LONGEST_RANGE = 2500, 100, 10**6
_RANGE = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?", re.ASCII)
_BEFORE_VALUE = re.compile(r"(?:leaf|predict)\b(?: ?[:=] ?| )?(.+)", re.IGNORECASE)
_BEFORE_SPLIT = re.compile(r"split on (.+)", re.IGNORECASE)
_EXPECTED = {
    "number": _("It should be a number, such as 0.25 or 1/4."),
    "rows": _("It should be a list of rows, such as 1 2 3, or none."),
    "features": _("It should be a list of features, from: {features}."),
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

    def figure(self, address: Address) -> Address:
        """The figure that this claims to be, which for a node depends on its form."""
        if not address.is_node:
            return address
        return address.of(Kind.SPLIT if self.form == "split" else Kind.VALUE)


def means_nothing(text: str) -> bool:
    return text.casefold() in ("", *_NOTHING)


def is_name(problem: Problem, text: str) -> bool:
    names = *problem.data.classes, *(feature.name for feature in problem.data.features)
    return text.casefold() in map(str.casefold, names)


def readings_of(problem: Problem, address: Address, text: str) -> list[Reply]:
    """All that the text can mean at this address, the likeliest first."""
    form, readings = form_of(address, problem), []
    if form == "node":
        leaf = form_of(address.of(Kind.VALUE), problem)
        tried = [(leaf, spelling) for spelling in _with_and_without(_BEFORE_VALUE, text)]
    else:
        tried = [] if form == "split" else [(form, text)]
    if form in ("node", "split"):
        # To fail at reading a split is slow, since the error looks for what was meant.
        names = tuple(feature.name.casefold() for feature in problem.data.features)
        spellings = _with_and_without(_BEFORE_SPLIT, text)
        tried += [("split", s) for s in spellings if s.casefold().startswith(names)]
    for own, spelling in tried:
        with suppress(ValueError, ZeroDivisionError):
            readings.append(Reply(own, _read(problem, own, spelling)))
    if form == "split" and (text.casefold() in LEAF_WORDS or means_nothing(text)):
        readings.append(Reply(form, LEAF))
    return readings


def why_unreadable(problem: Problem, address: Address, text: str) -> str:
    form = form_of(address, problem)
    if form in _EXPECTED:
        names = separated(feature.name for feature in problem.data.features[:12])
        return str(_EXPECTED[form].filled(features=names))
    reason = ""
    try:
        *_spellings, bare = _with_and_without(_BEFORE_SPLIT, text)
        _read(problem, form, bare)
    except TracerError as error:
        reason = str(error)
    if form != "node":
        return reason
    if form_of(address.of(Kind.VALUE), problem) == "class":
        return str(_("It should be a split, or a leaf's class. {reason}", reason=reason))
    return str(_("It should be a split, or a leaf's number. {reason}", reason=reason))


def _with_and_without(opening: re.Pattern[str], text: str) -> Iterator[str]:
    yield text
    if found := opening.fullmatch(text):
        yield found[1].strip()


def _read(problem: Problem, form: Form, text: str) -> Any:
    match form:
        case "number":
            return _numbers(text)
        case "class":
            name = text if text in problem.data.classes else text.replace("−", "-")
            return problem.data.labels[problem.class_code(name)]
        case "rows":
            return _rows(text)
        case "features":
            return _features(problem, text)
        case _:
            return _split(problem, text)


def _split(problem: Problem, text: str) -> Split:
    with suppress(TracerError):
        return read_split(text, problem.data.features)
    text = text.replace("=<", "<=").replace("=>", ">=")
    with suppress(TracerError):
        return read_split(text, problem.data.features)
    return read_split(re.sub(r"(?<=\d),(?=\d+\??$)", ".", text), problem.data.features)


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
        digits, _e, exponent = plain.partition("e")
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
    names = sorted((feature.name for feature in problem.data.features), key=len, reverse=True)
    # As the key writes them, where two names may differ only in their capitals.
    if set(text.split(", ")) <= set(names):
        return tuple(sorted(set(text.split(", "))))
    found, text = [], text.casefold()
    for name in names:
        text, count = re.subn(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", " ", text)
        found += [name] if count else []
    if not found or re.search(r"\w", re.sub(r"\band\b", "", text)):
        raise ValueError
    return tuple(sorted(found))
