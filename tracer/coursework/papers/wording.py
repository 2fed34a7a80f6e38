"""A paper in words, as blocks. A sheet, an exam and a quiz each lay these out in their own way."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from msgspec import structs

from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.coursework.families import family_of
from tracer.coursework.papers.answer_forms import handing_in
from tracer.coursework.papers.method import method
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.papers.parts import Part
from tracer.coursework.papers.rules import draws, given_values, rules
from tracer.coursework.questions.blanks import new_row_table
from tracer.coursework.questions.on_models import NEW_ROWS
from tracer.coursework.questions.question import Question
from tracer.document.blocks import Block, Step
from tracer.narration.common.data import data_step
from tracer.narration.story import Story


class WordedPart(NamedTuple):
    """`text` is all that the student reads of a part, with its tables of blanks.

    `space` is the room to leave after it on paper, in lines of handwriting.
    """

    number: int
    title: str
    text: tuple[Block, ...]
    questions: tuple[Question, ...]
    points: Fraction
    space: float
    is_marked_by_hand: bool
    solution: tuple[Block, ...] = ()


class Wording(NamedTuple):
    """The `opening` comes before the parts. The `closing` is for reference, and may follow them."""

    story: Story
    title: str
    opening: tuple[Step, ...]
    parts: tuple[WordedPart, ...]
    closing: tuple[Step, ...]


def wording_of(paper: Paper, *leave_out: str) -> Wording:
    """Without the passages that the teacher leaves out, or that are named here."""
    story = story_for(paper.answers, paper.terms, "full")
    unwanted = {*paper.leave_out, *leave_out}
    steps = [step for step in _passages(story, paper) if step.blocks and step.name not in unwanted]
    return Wording(
        story,
        paper.title or str(_("{algorithm}: homework", algorithm=story.title)),
        tuple(step for step in steps if step.name != "formulas"),
        tuple(_worded(story, paper, *numbered) for numbered in enumerate(paper.parts, start=1)),
        tuple(step for step in steps if step.name == "formulas"),
    )


def _worded(story: Story, paper: Paper, number: int, part: Part) -> WordedPart:
    answers, questions = paper.answers, part.questions
    text = tuple(block for q in questions for block in q.kind.asking(story.n, answers, q))
    space = sum(question.kind.lines_to_work(answers) for question in questions)
    title = str(part.heading(answers))
    return WordedPart(number, title, text, questions, part.points, space, part.is_marked_by_hand)


def _passages(story: Story, paper: Paper) -> Iterator[Step]:
    n, family = story.n, family_of(story.n.problem)
    instructions = [n.say(" ".join(part.split())) for part in paper.instructions.split("\n\n")]
    extent = family.extent(paper.rounds, len(story.run.rounds)) if paper.rounds else None
    yield Step("instructions", (), tuple(part for part in instructions if part.text))
    yield Step("task", (), (n.say(extent),) if extent else ())
    yield Step("handing_in", (), (n.say(handing_in(paper) or ()),))
    data = data_step(story)
    yield structs.replace(data, name="data", blocks=(*data.blocks, *_other_rows(story, paper)))
    yield Step("conventions", n.text(_("Conventions")), (rules(story, paper),))
    yield Step("draws", n.text(_("Random draws")), tuple(draws(story, paper)))
    yield Step("given", n.text(_("Given")), tuple(given_values(story, paper)))
    yield Step("formulas", n.text(_("Formulas")), tuple(method(story, paper)))


def _other_rows(story: Story, paper: Paper) -> Iterator[Block]:
    """Rows that a question picked by address needs, and that no other question shows."""
    n, test = story.n, story.n.problem.test
    if test and paper.asks_for(Kind.TEST_MSE, Kind.TEST_R2, Kind.TEST_ACCURACY):
        rows = np.argsort(test.numbers)
        columns = [*test.features, test.target, *([test.weights] if test.weights else [])]
        yield n.say(_("The held-out rows:"))
        yield n.row_table(*n.data_columns(columns, rows), rows=rows, of=test)
    is_shown = any(question.kind is NEW_ROWS for question in paper.questions)
    if not is_shown and any(address.new for address in paper.figures):
        yield new_row_table(n, paper.answers)
