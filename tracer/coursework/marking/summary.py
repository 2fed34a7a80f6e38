"""How a class did on each question, for the teacher."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracer.basics.sentences import Sentence, _, ngettext, pgettext
from tracer.coursework.marking.feedback import Explanations, QuestionMark
from tracer.coursework.questions.question import points_text
from tracer.document.blocks import Block, Bullets, Column, Row, Table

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


def numbered(number: int, title: str) -> Sentence:
    said = _("{number}. {title}") if title else _("Question {number}")
    return said.filled(number=number, title=title)


def summary_blocks(summary: Sequence[QuestionSummary], slips: Explanations) -> Iterator[Block]:
    figures = (
        Column((str(name),))
        for name in (_("Mean"), pgettext("points possible", "Of"), _("Full marks"))
    )
    rows = (
        (
            numbered(line.number, line.title),
            points_text(line.mean),
            points_text(line.possible),
            _("{count} of {marked}", count=line.full_marks, marked=line.marked),
        )
        for line in summary
    )
    columns = Column((str(_("Question")),), "left"), *figures
    yield Table(columns, tuple(Row(tuple((str(cell),) for cell in row)) for row in rows))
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
        yield Bullets(tuple((str(said),) for said in commonest))
