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
from tracer.basics.student_errors import for_student
from tracer.coursework.answers import LEAF, Form, form_of
from tracer.coursework.marking.reading import vocabulary
from tracer.coursework.marking.reading.dates import before_it_was_a_date
from tracer.coursework.marking.reading.typed_numbers import Typed, label_of, read_numbers
from tracer.coursework.marking.reading.vocabulary import (
    AND,
    BEFORE_SPLIT,
    BEFORE_VALUE,
    LETTER_OR_DIGIT,
    NO_SPLIT,
    NOTHING,
    Words,
    narrowed,
)
from tracer.scoring.splits import Split, read_split
from tracer.steps.problem import Problem

_NOTHING = ("", "-", "–", "—", "{}", "[]", "()", "∅")
_LONGEST_RANGE = 10**6
_RANGE = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+(?:\??$| ?\())")
_A_DATE = _(
    "A spreadsheet has made a date of what was typed, which could be more than one thing. Use the "
    "xlsx answer file, whose cells are text, or type an apostrophe first."
)
_EXPECTED = {
    "number": _("It should be a number, such as 0.25 or 1/4, or a short sum."),
    "rows": _("It should be a list of rows, such as 1 2 3, or {none}."),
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
    return narrowed(text) in _NOTHING or NOTHING.has(narrowed(text))


def is_name(problem: Problem, text: str) -> bool:
    names = *problem.data.classes, *(feature.name for feature in problem.data.features)
    return text.casefold() in map(str.casefold, names)


def readings_of(problem: Problem, address: Address, text: str) -> list[Reply]:
    """All that the text can mean at this address, the likeliest first."""
    spellings = _loosened(problem, address, text)
    return next(filter(None, (_readings(problem, address, each) for each in spellings)), [])


def _loosened(problem: Problem, address: Address, text: str) -> Iterator[str]:
    """As typed, and then what is tried only if that means nothing."""
    yield text
    if not text.isascii():
        yield narrowed(text)
    if form_of(address, problem) in ("node", "split"):
        *_spellings, bare = _with_and_without(BEFORE_SPLIT, text)
        for feature in problem.data.features:
            # "Is colour red?" and "colour: red"
            if found := re.fullmatch(rf"(?i){re.escape(feature.name)}[: ] ?(.+)", bare):
                yield f"{feature.name} = {found[1]}"


def _readings(problem: Problem, address: Address, text: str) -> list[Reply]:
    form, readings = form_of(address, problem), []
    if form == "node":
        leaf = form_of(address.of(Kind.VALUE), problem)
        tried = [(leaf, spelling) for spelling in _with_and_without(BEFORE_VALUE, text)]
        if leaf == "number" and _is_a_test(problem, text):
            tried = tried[1:]
    else:
        tried = [] if form == "split" else [(form, text)]
    if form in ("node", "split"):
        # To fail at reading a split is slow, since the error looks for what was meant.
        names = tuple(feature.name.casefold() for feature in problem.data.features)
        spellings = _with_and_without(BEFORE_SPLIT, text)
        tried += [("split", s) for s in spellings if s.casefold().startswith(names)]
    for own, spelling in tried:
        with suppress(ValueError, ZeroDivisionError):
            reply = Reply(own, _read(problem, address, own, spelling))
            readings += [] if reply in readings else [reply]
    if form == "split" and (NO_SPLIT.has(text) or means_nothing(text)):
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
        return str(_EXPECTED[form].filled(features=names, none=str(NOTHING)))
    reason = ""
    try:
        *_spellings, bare = _with_and_without(BEFORE_SPLIT, text)
        _read(problem, address, form, bare)
    except TracerError as error:
        reason = for_student(error)
    if form != "node":
        return reason
    if form_of(address.of(Kind.VALUE), problem) == "class":
        return str(_("It should be a split, or a leaf's class. {reason}", reason=reason))
    return str(_("It should be a split, or a leaf's number. {reason}", reason=reason))


def _is_a_test(problem: Problem, text: str) -> bool:
    """Cylinders = 4 is no leaf of 4, though mean = 4 is."""
    *_spellings, bare = _with_and_without(BEFORE_SPLIT, text)
    names = (feature.name.casefold() for feature in problem.data.features)
    labels = {label_of(text).casefold(), label_of(bare).casefold()}
    return ("=" in text or ":" in text) and not labels.isdisjoint(names)


def _with_and_without(opening: Words, text: str) -> Iterator[str]:
    yield text
    if rest := opening.after(text):
        yield rest
        # Some languages put the verb last: 按温度划分.
        if within := opening.before(rest):
            yield within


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
            return problem.learners.names[_learner(problem, text)]
        case "feature":
            (name,) = _features(problem, _without_word_split(problem, text))
            return name
        case "features":
            return _features(problem, text)
        case _:
            return _split(problem, text)


def _learner(problem: Problem, text: str) -> int:
    number = vocabulary.BEFORE_LEARNER.after(text)
    with suppress(TracerError):
        return problem.learners.index_of(number if number and number[0].isdecimal() else text)
    return problem.learners.index_of(vocabulary.with_english_logic(text))


def _split(problem: Problem, text: str) -> Split:
    try:
        return read_split(text, problem.data.features)
    except TracerError:
        for spelling in filter(text.__ne__, _respelt(problem, text)):
            with suppress(TracerError):
                return read_split(spelling, problem.data.features)
        raise


def _respelt(problem: Problem, text: str) -> Iterator[str]:
    """Ever further from what was typed. A feature's own name stays as it is."""
    text = text.replace("=<", "<=").replace("=>", ">=")
    yield text
    names = (feature.name for feature in problem.data.features)
    for name in (name for name in names if text.casefold().startswith(name.casefold())):
        if not (rest := text[len(name) :]):
            continue
        for test in dict.fromkeys([text, name + " " * rest.startswith(" ") + narrowed(rest)]):
            for whole in (test, *vocabulary.with_english_default(test)):
                for spelling in dict.fromkeys([whole, _DECIMAL_COMMA.sub(".", whole)]):
                    yield from (spelling, *vocabulary.with_signs(spelling, name))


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
    text = re.sub(rf"(?i){vocabulary.AROUND_ROWS.pattern}|{AND.pattern}|[,;&(){{}}\[\]]", " ", text)
    for piece in re.sub(rf"(?i) *(?:{vocabulary.TO.pattern}|~) *", "-", text).split():
        found = _RANGE.fullmatch(piece)
        if not found or not 0 <= int(found[2] or found[1]) - int(found[1]) < _LONGEST_RANGE:
            raise ValueError
        rows += range(int(found[1]), int(found[2] or found[1]) + 1)
    return tuple(sorted(rows))


def _without_word_split(problem: Problem, text: str) -> str:
    return text if is_name(problem, text) else BEFORE_SPLIT.after(text) or text


def _features(problem: Problem, text: str) -> tuple[str, ...]:
    """Names may hold commas, so they are looked for in the text, the longest first."""
    names = sorted((feature.name for feature in problem.data.features), key=len, reverse=True)
    # As the key writes them, where two names may differ only in their capitals.
    if set(text.split(", ")) <= set(names):
        return tuple(sorted(set(text.split(", "))))
    found, text = [], text.casefold()
    for name in names:
        whole = f"(?<!{LETTER_OR_DIGIT}){re.escape(name.casefold())}(?!{LETTER_OR_DIGIT})"
        text, count = re.subn(whole, " ", text)
        found += [name] if count else []
    if not found or re.search(r"\w", re.sub(f"(?i){AND.pattern}", "", text)):
        raise ValueError
    return tuple(sorted(found))
