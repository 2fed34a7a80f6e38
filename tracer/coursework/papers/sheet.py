"""The sheet that a student is handed, and the lines of the answer file that goes with it."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, ngettext
from tracer.coursework.figure_names import described
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.wording import WordedPart, wording_of
from tracer.coursework.questions.question import points_phrase
from tracer.document.blocks import Bullets, Document, Section, Space, Step


def sheet(paper: Paper) -> Document:
    wording = wording_of(paper)
    parts = tuple(map(_step, wording.parts))
    sections = Section("", wording.opening), Section(str(_("Questions")), parts + wording.closing)
    return Document(wording.title, sections, subtitle(paper))


def subtitle(paper: Paper, *tags: Sentence) -> str:
    return " · ".join(map(str, filter(None, [*tags, paper.student, points_phrase(paper.points)])))


def heading(part: WordedPart) -> str:
    said = _("{number}. {title} ({points})") if part.title else _("Question {number} ({points})")
    return str(said.filled(number=part.number, title=part.title, points=points_phrase(part.points)))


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
    for number, part in enumerate(paper.parts, start=1):
        for address in (line for question in part.questions for line in question.lines):
            figure = described(paper.answers, address)
            yield address, _("Question {number}: {figure}", number=number, figure=figure)


def _step(part: WordedPart) -> Step:
    space = [Space(round(part.space))] if part.space else []
    return Step(f"question{part.number}", (heading(part),), (*part.text, *space))
