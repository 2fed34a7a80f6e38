"""How a class did on each question, for the teacher."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracer.basics.sentences import _, ngettext, pgettext
from tracer.coursework.marking.feedback import Explanations, QuestionMark
from tracer.coursework.questions.question import numbered, points_text
from tracer.document.blocks import Block
from tracer.document.plain import bullets, table

_SLIPS_LISTED = 2


class QuestionSummary(NamedTuple):
    """`slips` has each named slip with how many students made it, the commonest first."""

    number: int
    title: str
    possible: float
    marked: int
    mean: float
    full_marks: int
    slips: tuple[tuple[str, int], ...]


def summarise(questions: Iterable[QuestionMark]) -> tuple[QuestionSummary, ...]:
    groups: dict[tuple[int, str, float], list[QuestionMark]] = defaultdict(list)
    for question in questions:
        if question.points is not None:
            groups[question.number, question.title, question.possible].append(question)
    return tuple(
        QuestionSummary(
            *key,
            len(group),
            sum(question.points or 0 for question in group) / len(group),
            sum(question.points == question.possible for question in group),
            tuple(Counter(slip for question in group for slip in question.slips).most_common()),
        )
        for key, group in sorted(groups.items())
    )


def summary_blocks(summary: Sequence[QuestionSummary], slips: Explanations) -> Iterator[Block]:
    rows = (
        (
            numbered(line.number, line.title),
            points_text(line.mean),
            points_text(line.possible),
            _("{count} of {marked}", count=line.full_marks, marked=line.marked),
        )
        for line in summary
    )
    yield table(
        (_("Question"), _("Mean"), pgettext("points possible", "Of"), _("Full marks")), rows
    )
    commonest = tuple(
        ngettext(
            "Question {number}, {count} student: {slip}",
            "Question {number}, {count} students: {slip}",
            count,
        ).filled(number=line.number, slip=slips[name])
        for line in summary
        for name, count in line.slips[:_SLIPS_LISTED]
    )
    if commonest:
        yield bullets(commonest)
