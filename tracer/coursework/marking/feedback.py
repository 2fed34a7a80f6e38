"""What a student is told of their answers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
    clauses,
    in_turn,
    listed,
    ngettext,
    pgettext,
    separated,
)
from tracer.coursework.answers import Answers, is_decision
from tracer.coursework.figure_names import described
from tracer.coursework.papers.paper import story_for
from tracer.coursework.precision import Terms
from tracer.data.table import excerpt
from tracer.document.blocks import Block, Code, Paragraph, Step
from tracer.document.plain import bullets, paragraph, step, table
from tracer.narration.words import quoted
from tracer.narration.workings import working_of

Status: TypeAlias = Literal["correct", "follows", "wrong", "blank", "unreadable", "unknown"]

Explanations: TypeAlias = Mapping[str, Sentence]

_LINES_LISTED = 60
# The sign of a number or of a threshold, and no hyphen in a name.
_SIGN = re.compile(r"(^|[<>]=? )-(?=\d[\d./]*$)")


@dataclass(frozen=True)
class Mark:
    """One answer. `expected` is the right one or, after a slip, the one that follows from it.

    `slip` names the common slip that explains a wrong answer. `note` says why a line is no use,
    or why an answer that follows from the student's own figures earns nothing. A wrong answer has
    `in_key`, the key's own answer, if the key has that figure.
    """

    address: str
    answer: str
    status: Status
    expected: str | None = None
    slip: str | None = None
    note: str = ""
    line: int | None = None
    in_key: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class QuestionMark:
    """`points` is None while the question waits for the teacher. `slips` are those named in it."""

    number: int
    title: str
    points: float | None
    possible: float
    slips: tuple[str, ...] = ()
    comment: str = ""
    is_overridden: bool = False


# What to call an answer: its place on the sheet if it has one, or else its address.
Naming: TypeAlias = Callable[[Mark], Sentence | Code]


def by_address(mark: Mark) -> Code:
    return Code(mark.address)


class FirstSlip(NamedTuple):
    """The first wrong answer, with the run that has it right, and its address there."""

    mark: Mark
    address: Address
    answers: Answers


def problems_in(marks: Sequence[Mark], name: Naming) -> tuple[str, ...]:
    """Why each line that could not be marked couldn't, in the order of the file."""
    unmarked = (mark for mark in marks if mark.status in ("unknown", "unreadable"))
    return tuple(str(_problem(mark, name)) for mark in sorted(unmarked, key=lambda m: m.line or 0))


def feedback(
    marks: Sequence[Mark],
    first: FirstSlip | None,
    terms: Terms,
    slips: Explanations,
    name: Naming,
    blank_places: Iterable[Sentence | Code],
) -> Iterator[Step]:
    yield step("tally", None, paragraph(_tally(marks)))
    if first:
        yield step("slip", _("First wrong step"), *_first_slip(first, terms, slips, name))
    later = [
        m for m in marks if m.status in ("wrong", "follows") and not (first and m is first.mark)
    ]
    if later:
        yield step("later", _("After that"), *_later(later, slips, name))
    if blanks := list(blank_places):
        first_few = clauses(blanks[:_LINES_LISTED])
        shown = _and_more(first_few, len(blanks) - _LINES_LISTED)
        yield step("blank", _("Left blank"), paragraph(shown))
    if problems := problems_in(marks, name):
        yield step("problems", _("Not marked"), bullets(problems))


def verdict(mark: Mark, slips: Explanations) -> Sentence | None:
    """For one answer by itself, as in a quiz."""
    if mark.status == "correct":
        return _("Right.")
    return in_turn(
        _("Not quite.") if mark.status == "wrong" else None,
        _("It is {expected}.", expected=in_print(mark.expected)),
        slips.get(mark.slip or ""),
    )


def in_print(expected: str | None) -> str:
    """An answer as it would be typed, but with a true minus sign."""
    return _SIGN.sub(r"\1−", expected or "")


def _and_more(first: Sentence | Code, more: int) -> Sentence:
    if more <= 0:
        return separated([first])
    return ngettext("{first} and {count} more", "{first} and {count} more", more, first=first)


def _tally(marks: Sequence[Mark]) -> Sentence:
    if not marks:
        return _("There are no answers.")
    of = Counter(mark.status for mark in marks)
    counts = (
        ngettext("{count} correct", "{count} correct", of["correct"]),
        ngettext("{count} following from a slip", "{count} following from a slip", of["follows"]),
        ngettext("{count} wrong", "{count} wrong", of["wrong"]),
        ngettext("{count} blank", "{count} blank", of["blank"]),
        ngettext("{count} unreadable", "{count} unreadable", of["unreadable"]),
        ngettext("{count} unknown", "{count} unknown", of["unknown"]),
    )
    return _("Answers: {counts}.", counts=listed(term for term in counts if term.count))


def _problem(mark: Mark, name: Naming) -> Sentence:
    said = _("{answer} can't be read for {place}. {note}", place=plain(name(mark)))
    if mark.status == "unknown":
        said = _("{address} is not marked. {note}", address=quoted(excerpt(mark.address)))
    said = said.filled(answer=quoted(excerpt(mark.answer)), note=mark.note)
    return _("Line {line}: {problem}", line=mark.line, problem=said) if mark.line else said


def plain(name: Sentence | Code) -> str:
    return name.text if isinstance(name, Code) else str(name)


def _first_slip(
    first: FirstSlip, terms: Terms, slips: Explanations, name: Naming
) -> Iterator[Block]:
    mark, address, answers = first
    said = _(
        "{place}: {figure} is {expected}, not {answer}. {slip}",
        place=name(mark),
        figure=described(answers, address),
        expected=in_print(mark.expected),
        answer=mark.answer,
        slip=slips.get(mark.slip or "", ""),
    )
    yield Paragraph(tuple(said.parts()), "notice")
    if mark.in_key not in (None, mark.expected):
        said = _("That goes on from your own earlier answers. The key has {key}.")
        yield paragraph(said.filled(key=in_print(mark.in_key)))
    if working := working_of(story_for(answers, terms, "full"), _worked_as(answers, address)):
        yield from working.blocks


def _worked_as(answers: Answers, address: Address) -> Address:
    """The address under which the trace works this figure out."""
    figure, node = answers.figure_of(address), answers.node(address)
    if node is None:
        return figure
    if node.winner and figure.kind is Kind.GAIN and figure.candidate == node.winner.number:
        return figure.node.of(Kind.GAIN)
    # Why a node is a leaf is told with its value.
    return figure.of(Kind.VALUE) if is_decision(figure) and node.record.features is None else figure


def _later(marks: Sequence[Mark], slips: Explanations, name: Naming) -> Iterator[Block]:
    headers = _("Where"), _("Answer"), pgettext("the verdict on an answer", "Mark")
    lines = ((plain(name(m)), m.answer, _outcome(m)) for m in marks[:_LINES_LISTED])
    more = len(marks) - _LINES_LISTED
    note = ngettext("{count} more answer not listed.", "{count} more answers not listed.", more)
    yield table(headers, lines, note if more > 0 else None, left=range(3))
    for slip, group in groupby((mark for mark in marks if mark.slip), lambda mark: mark.slip):
        first, *others = group
        figures = _and_more(name(first), len(others))
        yield paragraph(_("{figures}: {slip}", figures=figures, slip=slips[slip or ""]))
    if cut_off := next((mark for mark in marks if mark.note), None):
        said = _(
            "Some answers, from {place} on, agree with your own earlier figures. They earn "
            "nothing, because too many of those figures are wrong."
        )
        yield paragraph(said.filled(place=name(cut_off)))


def _outcome(mark: Mark) -> Sentence:
    if mark.status == "follows":
        return _("follows from the slip")
    if mark.expected is None:
        return _("wrong")
    if mark.in_key == mark.expected:
        said = _("wrong: should be {expected}")
    elif mark.in_key is None:
        said = _("wrong: from your own earlier answers it should be {expected}")
    else:
        said = _("wrong: from your own earlier answers it should be {expected}; the key has {key}")
    return said.filled(expected=in_print(mark.expected), key=in_print(mark.in_key))
