"""What a student typed, as a number, a class, a split, rows or features.

A table's names may be any words at all, ours included, so a text can have more than one reading.
"""

import math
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
from tracer.coursework.marking.dates import before_it_was_a_date
from tracer.coursework.marking.typed_numbers import Typed, label_of, read_numbers
from tracer.scoring.splits import Split, read_split
from tracer.steps.problem import Problem

LEAF_WORDS: tuple[str, ...] = ("leaf", "none", "no split")
_NOTHING = ("none", "no rows", "-", "–", "—", "n/a", "{}", "[]", "()", "∅")
_LONGEST_RANGE = 10**6
_RANGE = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?", re.ASCII)
_BEFORE_VALUE = re.compile(r"(?:leaf|predict)\b(?: ?[:=] ?| )?(.+)", re.IGNORECASE)
_BEFORE_SPLIT = re.compile(r"(?:split(?: on| by| at|:)?|if|is) (.+)", re.IGNORECASE)
# The longer of two that begin alike comes first.
_TESTS_IN_WORDS = {
    r"(?:is )?not in": "not in",
    r"is in|is one of": "in",
    r"is not|isn['’]t": "!=",
    r"(?:is )?(?:at most|less than or equal to)": "<=",
    r"(?:is )?(?:at least|(?:greater|more) than or equal to)": ">=",
    r"(?:is )?(?:less than|below|under)": "<",
    r"(?:is )?(?:(?:greater|more) than|above|over)": ">",
    r"is equal to|equals|is": "=",
}
_A_DATE = _(
    "A spreadsheet has made a date of what was typed, which could be more than one thing. Use the "
    "xlsx answer file, whose cells are text, or type an apostrophe first."
)
_EXPECTED = {
    "number": _("It should be a number, such as 0.25 or 1/4, or a short sum."),
    "rows": _("It should be a list of rows, such as 1 2 3, or none."),
    "feature": _("It should be one of: {features}."),
    "features": _("It should be a list of features, from: {features}."),
}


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
        if leaf == "number" and _is_a_test(problem, text):
            tried = tried[1:]
    else:
        tried = [] if form == "split" else [(form, text)]
    if form in ("node", "split"):
        # To fail at reading a split is slow, since the error looks for what was meant.
        names = tuple(feature.name.casefold() for feature in problem.data.features)
        spellings = _with_and_without(_BEFORE_SPLIT, text)
        tried += [("split", s) for s in spellings if s.casefold().startswith(names)]
    for own, spelling in tried:
        with suppress(ValueError, ZeroDivisionError):
            reply = Reply(own, _read(problem, address, own, spelling))
            readings += [] if reply in readings else [reply]
    if form == "split" and (text.casefold() in LEAF_WORDS or means_nothing(text)):
        readings.append(Reply(form, LEAF))
    return readings


def why_unreadable(problem: Problem, address: Address, text: str) -> str:
    form = form_of(address, problem)
    if before_it_was_a_date(text):
        return str(_A_DATE)
    if address.kind is Kind.LEARNER:
        return str(_("It should be one of the learners, or its number in the list."))
    if form in _EXPECTED:
        names = separated(feature.name for feature in problem.data.features[:12])
        return str(_EXPECTED[form].filled(features=names))
    reason = ""
    try:
        *_spellings, bare = _with_and_without(_BEFORE_SPLIT, text)
        _read(problem, address, form, bare)
    except TracerError as error:
        reason = str(error)
    if form != "node":
        return reason
    if form_of(address.of(Kind.VALUE), problem) == "class":
        return str(_("It should be a split, or a leaf's class. {reason}", reason=reason))
    return str(_("It should be a split, or a leaf's number. {reason}", reason=reason))


def _is_a_test(problem: Problem, text: str) -> bool:
    """Cylinders = 4 is no leaf of 4, though mean = 4 is."""
    *_spellings, bare = _with_and_without(_BEFORE_SPLIT, text)
    names = (feature.name.casefold() for feature in problem.data.features)
    return "=" in text and not {label_of(text).casefold(), label_of(bare).casefold()}.isdisjoint(
        names
    )


def _with_and_without(opening: re.Pattern[str], text: str) -> Iterator[str]:
    yield text
    if found := opening.fullmatch(text):
        yield found[1].strip()


def _read(problem: Problem, address: Address, form: Form, text: str) -> Any:
    match form:
        case "number":
            return _numbers(problem, address, text)
        case "class":
            name = text if text in problem.data.classes else text.replace("−", "-")
            return problem.data.labels[problem.class_code(name)]
        case "rows":
            return _rows(text)
        case "feature" if address.kind is Kind.LEARNER:
            index = problem.learners.index_of(re.sub(r"(?i)^(learner|no[.]) ?(?=[0-9])", "", text))
            return problem.learners.names[index]
        case "feature":
            (name,) = _features(problem, _without_word_split(problem, text))
            return name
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
    text = re.sub(r"(?<=\d),(?=\d+\??$)", ".", text)
    for name in (
        f.name for f in problem.data.features if text.casefold().startswith(f.name.casefold())
    ):
        for words, sign in _TESTS_IN_WORDS.items():
            if found := re.fullmatch(rf"(?i) (?:{words}) (.+)", text[len(name) :]):
                with suppress(TracerError):
                    return read_split(f"{name} {sign} {found[1]}", problem.data.features)
    return read_split(text, problem.data.features)


def _numbers(problem: Problem, address: Address, text: str) -> tuple[Typed, ...]:
    if dates := _from_date(problem, address, text):
        if len(dates) > 1:
            raise ValueError
        return (Typed(dates.pop(), None),)
    return read_numbers(text)


def _from_date(problem: Problem, address: Address, text: str) -> set[Fraction]:
    """What may have been typed. The right answer has no say in it, but what is possible has."""
    numbers, most = before_it_was_a_date(text), address.kind and address.kind.most
    if not numbers:
        return numbers
    if address.kind in (Kind.WEIGHT, Kind.IMPORTANCE, Kind.OOB_ERROR):
        most = 1
    elif address.kind in (Kind.IMPURITY, Kind.GAIN) and problem.criterion.task == "classification":
        most = math.log2(max(2, len(problem.data.classes)))
    return {number for number in numbers if number <= (most or math.inf)} or numbers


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


def _without_word_split(problem: Problem, text: str) -> str:
    return text if is_name(problem, text) else re.sub(r"(?i)^split (on )?", "", text)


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
