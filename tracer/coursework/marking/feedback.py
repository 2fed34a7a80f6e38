"""What a student is told of their answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from tracer.basics import addresses
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import described
from tracer.coursework.papers.paper import Terms
from tracer.coursework.papers.working import story_for, working_of
from tracer.data.table import quoted
from tracer.document.blocks import Block, Bullets, Code, Column, Paragraph, Row, Step, Table
from tracer.narration.words import counted, listed

Status: TypeAlias = Literal["correct", "follows", "wrong", "blank", "unreadable", "unknown"]

SLIPS = {
    "flipped_sign": "The sign is flipped. A residual is the target less the prediction.",
    "flipped_step": "The tree's step is subtracted, where it should be added.",
    "no_learning_rate": "The learning rate is left out.",
    "scaled_leaf": "The learning rate is applied too soon. A leaf's value comes before it.",
    "mean_leaf": "This is the mean residual, which is not the leaf's value under this loss.",
    "unweighted_children": "The children are not weighted by their sizes.",
    "impurity_for_gain": "This is the children's impurity. Subtract it from the parent's.",
    "n_minus_one": "The squares are divided by n − 1, where it should be n.",
    "log_base": "The logarithm is to the wrong base.",
    "missing_half": "The factor ½ is missing.",
    "extra_half": "There is a factor ½ too many.",
    "not_normalised": "The weights are not normalised. Divide them by their total.",
    "unweighted_error": "The mistakes are counted, where their weights should be added.",
    "tie_rule": "This ties with the right answer, but the tie rule picks the other.",
    "too_few_places": "It is rounded to fewer places than were asked for.",
}
_TALLIES = {
    "correct": "correct",
    "follows": "following from a slip",
    "wrong": "wrong",
    "blank": "blank",
    "unreadable": "unreadable",
    "unknown": "unknown",
}
_LINES_LISTED = 60


@dataclass(frozen=True)
class Mark:
    """One answer. `expected` is the right one or, after a slip, the one that follows from it.

    `slip` names the common slip that explains a wrong answer. `note` says why a line is no use.
    """

    address: str
    answer: str
    status: Status
    expected: str | None = None
    slip: str | None = None
    note: str = ""
    line: int | None = None


class Slip(NamedTuple):
    """The first wrong answer, with the run that has it right, and its address there."""

    mark: Mark
    address: str
    answers: Answers


def tally(marks: Sequence[Mark]) -> str:
    counts = {status: sum(mark.status == status for mark in marks) for status in _TALLIES}
    return listed(f"{count:,} {_TALLIES[status]}" for status, count in counts.items() if count)


def problems_in(marks: Sequence[Mark]) -> tuple[str, ...]:
    """Why each line that could not be marked couldn't, in the order of the file."""
    unmarked = (mark for mark in marks if mark.status in ("unknown", "unreadable"))
    return tuple(map(_problem, sorted(unmarked, key=lambda mark: mark.line or 0)))


def _problem(mark: Mark) -> str:
    place = f"Line {mark.line}: " if mark.line else ""
    if mark.status == "unknown":
        return f"{place}{quoted(mark.address)} is not marked. {mark.note}"
    return f"{place}{quoted(mark.answer)} can't be read as {mark.address}. {mark.note}"


def feedback(marks: Sequence[Mark], first: Slip | None, terms: Terms) -> Iterator[Step]:
    summary = f"Answers: {tally(marks)}." if marks else "There are no answers."
    yield Step("tally", (), (Paragraph((summary,)),))
    if first:
        yield _first_slip(first, terms)
    later = [
        m for m in marks if m.status in ("wrong", "follows") and not (first and m is first.mark)
    ]
    if later:
        yield Step("later", ("After that",), tuple(_later(later)))
    if blanks := [mark.address for mark in marks if mark.status == "blank"]:
        more = len(blanks) - _LINES_LISTED
        text = ", ".join(blanks[:_LINES_LISTED]) + f" and {more:,} more" * (more > 0)
        yield Step("blank", ("Left blank",), (Paragraph((text,)),))
    if problems := [(problem,) for problem in problems_in(marks)]:
        yield Step("problems", ("Not marked",), (Bullets(tuple(problems)),))


def verdict(mark: Mark) -> str:
    """For one answer by itself, as in a quiz."""
    if mark.status == "correct":
        return "Right."
    opening = "Not quite. It" if mark.status == "wrong" else "It"
    return f"{opening} is {mark.expected}. {SLIPS.get(mark.slip or '', '')}".strip()


def _first_slip(first: Slip, terms: Terms) -> Step:
    mark, address, answers = first
    blocks: list[Block] = [
        Paragraph(
            (
                Code(mark.address),
                f", {described(answers, address)}, is {mark.expected}, not {mark.answer}. ",
                SLIPS.get(mark.slip or "", ""),
            ),
            "notice",
        )
    ]
    working = working_of(story_for(answers, terms, "full"), _worked_as(answers, address))
    return Step("slip", ("First wrong step",), (*blocks, *(working.blocks if working else ())))


def _worked_as(answers: Answers, address: str) -> str:
    """The address under which the trace works this figure out."""
    figure, node = answers.figure_of(address), answers.node(address)
    if node is None:
        return figure
    if node.winner and figure == addresses.of_candidate(
        node.address, node.winner.number or 0, "gain"
    ):
        return f"{node.address}.gain"
    # Why a node is a leaf is told with its value.
    is_unsearched = figure.endswith(".split") and node.record.features is None
    return f"{node.address}.value" if is_unsearched else figure


def _later(marks: Sequence[Mark]) -> Iterator[Block]:
    columns = (Column((name,), "left") for name in ("Figure", "Answer", "Mark"))
    rows = (
        Row(((mark.address,), (mark.answer,), (_outcome(mark),))) for mark in marks[:_LINES_LISTED]
    )
    more = len(marks) - _LINES_LISTED
    note = (f"{counted(more, 'more answer')} not listed.",) if more > 0 else ()
    yield Table(tuple(columns), tuple(rows), note)
    for slip, group in groupby((mark for mark in marks if mark.slip), lambda mark: mark.slip):
        first, *others = group
        also = f" and {len(others)} more" * bool(others)
        yield Paragraph((Code(first.address), f"{also}: {SLIPS[slip or '']}"))


def _outcome(mark: Mark) -> str:
    if mark.status == "follows":
        return "follows from the slip"
    return f"wrong: should be {mark.expected}"
