"""The sheet that a student is handed, and the lines of the answer file that goes with it."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from tracer.coursework.figure_names import described, unit_of
from tracer.coursework.papers.method import method
from tracer.coursework.papers.paper import Paper, points_phrase
from tracer.coursework.papers.rules import draws, given_values, handing_in, rules
from tracer.coursework.papers.working import story_for
from tracer.coursework.questions.asking import asking, heading, new_row_table
from tracer.document.blocks import Block, Bullets, Document, Section, Step
from tracer.narration.common.data import data_step
from tracer.narration.story import Story
from tracer.narration.words import counted


def title_of(paper: Paper, story: Story) -> str:
    return paper.title or f"{story.title}: homework"


def sheet(paper: Paper) -> Document:
    story = story_for(paper.answers, paper.terms, "full")
    questions = (
        Step(
            f"question{number}",
            (heading(paper, number),),
            tuple(asking(story.n, paper.answers, question)),
        )
        for number, question in enumerate(paper.questions, start=1)
    )
    sections = Section("", tuple(_opening(story, paper))), Section("Questions", tuple(questions))
    subtitle = " · ".join(filter(None, [paper.student, points_phrase(paper.points)]))
    return Document(title_of(paper, story), sections, subtitle)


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
    return Document(sheets[0].title, (cover, *sections), counted(len(sheets), "sheet"))


def template_lines(paper: Paper) -> Iterator[tuple[str, str]]:
    """Each address to fill in, with what it asks."""
    for number, question in enumerate(paper.questions, start=1):
        for address in question.lines:
            yield address, f"Question {number}: {described(paper.answers, address)}"


def _opening(story: Story, paper: Paper) -> Iterator[Step]:
    n = story.n
    instructions = [n.say(" ".join(part.split())) for part in paper.instructions.split("\n\n")]
    task = n.say(_task(story, paper), handing_in(n, paper))
    yield Step("task", (), (*(part for part in instructions if part.text), task))
    data = data_step(n, len(n.data))
    yield structs.replace(data, blocks=(*data.blocks, *_other_rows(story, paper)))
    yield Step("method", ("Method",), tuple(method(story, paper)))
    yield Step("conventions", ("Conventions",), (rules(story, paper),))
    if drawn := tuple(draws(story, paper)):
        yield Step("draws", ("Random draws",), drawn)
    if given := tuple(given_values(story, paper)):
        yield Step("given", ("Given",), given)


def _task(story: Story, paper: Paper) -> str:
    rounds, unit = len(story.run.rounds), unit_of(story.n.problem)
    if story.n.settings.algorithm.name == "tree" or not paper.rounds:
        return ""
    if paper.rounds < rounds:
        return f"You work through the first {counted(paper.rounds, unit)} of the model. "
    return f"The finished model has {counted(rounds, unit)}. "


def _other_rows(story: Story, paper: Paper) -> Iterator[Block]:
    """Rows that a question picked by address needs, and that no other question shows."""
    n, test = story.n, story.n.problem.test
    if test and any(address.startswith("test_") for address in paper.figures):
        rows = np.argsort(test.numbers)
        columns = [*test.features, test.target, *([test.weights] if test.weights else [])]
        yield n.say("The held-out rows:")
        yield n.row_table(*n.data_columns(columns, rows), rows=rows, of=test)
    is_shown = any(question.kind == "new_rows" for question in paper.questions)
    if not is_shown and any(address.startswith("new") for address in paper.figures):
        yield new_row_table(n, paper.answers)
