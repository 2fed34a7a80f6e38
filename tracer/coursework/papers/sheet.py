"""The sheet that a student is handed, and the lines of the answer file that goes with it."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, ngettext
from tracer.coursework.families import family_of
from tracer.coursework.figure_names import described
from tracer.coursework.papers.answer_forms import handing_in
from tracer.coursework.papers.method import method
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.papers.rules import draws, given_values, rules
from tracer.coursework.questions.blanks import new_row_table
from tracer.coursework.questions.on_models import NEW_ROWS
from tracer.coursework.questions.question import points_phrase
from tracer.document.blocks import Block, Bullets, Document, Section, Space, Step
from tracer.narration.common.data import data_step
from tracer.narration.story import Story


def sheet(paper: Paper) -> Document:
    story = story_for(paper.answers, paper.terms, "full")
    opening, questions = tuple(_opening(story, paper)), tuple(_questions(story, paper))
    return titled(paper, story, [Section("", opening), Section(str(_("Questions")), questions)])


def titled(paper: Paper, story: Story, sections: Sequence[Section], *tags: Sentence) -> Document:
    title = paper.title or str(_("{algorithm}: homework", algorithm=story.title))
    parts = filter(None, [*tags, paper.student, points_phrase(paper.points)])
    return Document(title, tuple(sections), " · ".join(map(str, parts)))


def heading(paper: Paper, number: int) -> str:
    question = paper.questions[number - 1]
    title, points = question.kind.heading(paper.answers, question.place), question.points
    said = _("{number}. {title} ({points})", number=number, title=title)
    return str(said.filled(points=points_phrase(points)))


def all_sheets(sheets: Sequence[Document]) -> Document:
    """One document for printing. After a cover, each sheet starts a page under its own heading."""
    sections = [
        structs.replace(section, title=f"{one.title} · {one.subtitle}", starts_page=True)
        if position == 0
        else section
        for one in sheets
        for position, section in enumerate(one.sections)
    ]
    cover = Section("", (Step("cover", (), (Bullets(tuple((s.subtitle,) for s in sheets)),)),))
    count = ngettext("{count} sheet", "{count} sheets", len(sheets))
    return Document(sheets[0].title, (cover, *sections), str(count))


def template_lines(paper: Paper) -> Iterator[tuple[Address, Sentence]]:
    """Each address to fill in, with what it asks."""
    for number, question in enumerate(paper.questions, start=1):
        for address in question.lines:
            figure = described(paper.answers, address)
            yield address, _("Question {number}: {figure}", number=number, figure=figure)


def _opening(story: Story, paper: Paper) -> Iterator[Step]:
    n, family = story.n, family_of(story.n.problem)
    instructions = [n.say(" ".join(part.split())) for part in paper.instructions.split("\n\n")]
    extent = family.extent(paper.rounds, len(story.run.rounds)) if paper.rounds else None
    task = n.say(in_turn(extent, handing_in(paper)) or ())
    yield Step("task", (), (*(part for part in instructions if part.text), task))
    data = data_step(story)
    yield structs.replace(data, blocks=(*data.blocks, *_other_rows(story, paper)))
    yield Step("method", n.text(_("Method")), tuple(method(story, paper)))
    yield Step("conventions", n.text(_("Conventions")), (rules(story, paper),))
    if drawn := tuple(draws(story, paper)):
        yield Step("draws", n.text(_("Random draws")), drawn)
    if given := tuple(given_values(story, paper)):
        yield Step("given", n.text(_("Given")), given)


def _questions(story: Story, paper: Paper) -> Iterator[Step]:
    for number, question in enumerate(paper.questions, start=1):
        blocks = list(question.kind.asking(story.n, paper.answers, question))
        if lines := question.kind.lines_to_work(paper.answers):
            blocks.append(Space(lines))
        yield Step(f"question{number}", (heading(paper, number),), tuple(blocks))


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
