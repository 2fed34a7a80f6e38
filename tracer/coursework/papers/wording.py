"""A paper in words, as blocks. A sheet, an exam and a quiz each lay these out in their own way."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from tracer.basics.errors import blaming
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn
from tracer.coursework.options import PASSAGES
from tracer.coursework.own_words.markup import placeholders_in
from tracer.coursework.own_words.placeholders import Placeholders
from tracer.coursework.papers.answer_forms import handing_in
from tracer.coursework.papers.essentials import essentials
from tracer.coursework.papers.method import method
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.papers.parts import Part
from tracer.coursework.papers.room import lines_for
from tracer.coursework.papers.rules import conventions, draws, given_values, node_names
from tracer.coursework.questions.blanks import new_row_table
from tracer.coursework.questions.kinds.models import NEW_ROWS
from tracer.coursework.questions.question import Question
from tracer.document.blocks import Block, Paragraph, Step, Styled, Table
from tracer.document.walking import flattened
from tracer.narration.common.data import plan_given
from tracer.narration.story import Story


class WordedPart(NamedTuple):
    """`text` is all that the student reads of a part, with its tables of blanks.

    `space` is the room to leave after it on paper, in lines of handwriting. It `is_exact` if the
    teacher set it.
    """

    number: int
    title: str
    text: tuple[Block, ...]
    questions: tuple[Question, ...]
    points: Fraction
    space: float
    is_marked_by_hand: bool
    solution: tuple[Block, ...] = ()
    is_exact: bool = False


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
    placed = {name for _where, source in paper.own_texts for name in placeholders_in(source)}
    has_formulas = "formulas" in placed or "formulas" not in (*paper.leave_out, *leave_out)
    passages = list(_passages(story, paper, has_formulas=has_formulas))
    placeholders = Placeholders(paper, {s.name: s.blocks for s in passages if s.name in PASSAGES})

    def read(texts: Iterable[tuple[str, str]]) -> Iterator[tuple[Block, ...]]:
        for where, source in texts:
            with blaming(f"In {paper.whose(where)}:"):
                blocks = placeholders.blocks(source)
            yield blocks

    text, *texts = read(paper.own_texts)
    own = zip(paper.parts, texts, read(paper.own_solutions), strict=True)
    unwanted = {*paper.leave_out, *leave_out, *placed}
    passages.insert(1, Step("text", (), text))
    steps = [step for step in passages if step.blocks and step.name not in unwanted]
    return Wording(
        story,
        paper.title or str(_("{algorithm}: homework", algorithm=story.title)),
        tuple(step for step in steps if step.name != "formulas"),
        tuple(_worded(story, paper, number, *one) for number, one in enumerate(own, start=1)),
        tuple(step for step in steps if step.name == "formulas"),
    )


def _worded(
    story: Story,
    paper: Paper,
    number: int,
    part: Part,
    text: tuple[Block, ...],
    solution: tuple[Block, ...],
) -> WordedPart:
    answers, questions = paper.answers, part.questions
    is_tabled, ours = any(map(has_blanks, flattened(text))), list[Block]()
    for question in questions:
        blocks = list(question.kind.asking(story.n, answers, question))
        if text:
            # The teacher's words take the place of Tracer's request, and their blanks of its own.
            blocks = [b for b in blocks if not (_is_request(b) or (is_tabled and has_blanks(b)))]
        is_one_of_many = sum(other.kind is question.kind or not text for other in questions) > 1
        if blocks and is_one_of_many:
            title = str(question.kind.heading(answers, question.place))
            blocks.insert(0, Paragraph((Styled(title, is_italic=True),)))
        ours += blocks
    space = lines_for(answers, part) if part.space is None else part.space
    return WordedPart(
        number,
        str(part.heading(answers)),
        (*text, *ours),
        questions,
        part.points,
        0 if "space" in paper.leave_out and part.space is None else space,
        part.is_marked_by_hand,
        (*solution, *(b for q in questions for b in q.kind.solution(story, answers, q))),
        is_exact=part.space is not None,
    )


def has_blanks(block: Block) -> bool:
    return isinstance(block, Table) and any(() in row.cells for row in block.rows)


def _is_request(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.tone == "plain"


def _passages(story: Story, paper: Paper, *, has_formulas: bool) -> Iterator[Step]:
    n, how = story.n, handing_in(paper)
    instructions = [n.say(" ".join(part.split())) for part in paper.instructions.split("\n\n")]
    yield Step("instructions", (), tuple(part for part in instructions if part.text))
    yield from _task_and_data(story, paper)
    more = () if has_formulas else essentials(story, paper)
    stated = n.say(in_turn(conventions(story, paper).text or None, *more))
    yield Step("conventions", n.text(_("Conventions")), (stated,) if stated.text else ())
    yield Step("draws", n.text(_("Random draws")), tuple(draws(story, paper)))
    yield Step("given", n.text(_("Given")), tuple(given_values(story, paper)))
    yield Step("handing_in", n.text(_("Handing in")), (n.say(how),) if how else ())
    yield Step("nodes", (), tuple(node_names(story, paper)))
    yield Step("formulas", n.text(_("Formulas")), tuple(method(story, paper)))


def _task_and_data(story: Story, paper: Paper) -> Iterator[Step]:
    """The teacher's text says what a table is about. Without a table, the task has the figures."""
    rows = max(len(story.n.data), 1)
    given = plan_given(story, rows, is_set=True)
    pieces = {piece.word: tuple(piece.make()) for piece in given.pieces}
    task = pieces.pop("task", ())
    yield Step("task", (), () if paper.text and not story.own_data(rows) else task)
    yield Step("data", (), (*chain(*pieces.values()), *_other_rows(story, paper)))


def _other_rows(story: Story, paper: Paper) -> Iterator[Block]:
    """Rows that a question picked by address needs, and that no other question shows."""
    n, test = story.n, story.n.problem.test
    if test and paper.asks_for(Kind.TEST_MSE, Kind.TEST_R2, Kind.TEST_ACCURACY):
        rows = np.argsort(test.numbers)
        columns = [*test.features, test.target, *([test.weights] if test.weights else [])]
        yield n.say(_("The held-out rows:"))
        yield n.row_table(*n.data_columns(columns, rows), rows=rows, of=test)
    is_shown = any(q.kind is NEW_ROWS or q.kind.wants_new_rows for q in paper.questions)
    if not is_shown and any(address.new for address in paper.figures):
        yield new_row_table(n, paper.answers)
