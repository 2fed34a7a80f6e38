"""One variant as a quiz, in no format: its words as blocks, and its gaps by their figures."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence
from tracer.coursework.answers import form_of
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.online import tables
from tracer.coursework.online.choices import Chooser
from tracer.coursework.online.gaps import ChoiceGap, Gap, RowsGap
from tracer.coursework.online.numbers import number_gap
from tracer.coursework.online.places import places_to_give
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.parts import Part
from tracer.coursework.papers.wording import WordedPart, wording_of
from tracer.coursework.questions.question import Question
from tracer.document.blocks import Block, Space, Step, Table
from tracer.document.walking import blocks_of, changed
from tracer.narration.narrator import Narrator
from tracer.narration.story import Story


class Asked(NamedTuple):
    """`label` names the gap for someone who can't see its table."""

    label: str
    points: Fraction
    gap: Gap


class QuizPart(NamedTuple):
    """`asked` is in reading order, and each of its figures is a blank in a table of the `text`.

    Work that `is_by_hand` can't be marked on a screen, so its points are left out.
    """

    number: int
    title: str
    text: tuple[Block, ...]
    questions: tuple[Question, ...]
    asked: Mapping[Address, Asked]
    is_by_hand: bool
    solution: tuple[Block, ...]

    @property
    def points(self) -> Fraction:
        return sum((asked.points for asked in self.asked.values()), Fraction(0))


class QuizForm(NamedTuple):
    """The `closing` is for reference. `places` says how to round, unless each part has to."""

    paper: Paper
    story: Story
    title: str
    opening: tuple[Step, ...]
    parts: tuple[QuizPart, ...]
    closing: tuple[Step, ...]
    places: Sentence | None

    @property
    def asked(self) -> dict[Address, Asked]:
        return {address: one for part in self.parts for address, one in part.asked.items()}

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    def has(self, kind: type[Gap]) -> bool:
        return any(isinstance(asked.gap, kind) for asked in self.asked.values())


def form_on(paper: Paper, *, takes_fractions: bool) -> QuizForm:
    # A quiz states the places, even if the teacher leaves out the conventions.
    terms = paper.terms._replace(is_stated=True, takes_fractions=takes_fractions)
    paper = paper._replace(terms=terms, parts=tuple(map(_for_a_screen, paper.parts)))
    wording = wording_of(paper, "handing_in", "nodes")
    story, gaps = wording.story, dict(_gaps(wording.story.n, paper))
    common = places_to_give(paper, paper.questions, if_alike=True)
    parts = tuple(_part(story.n, paper, part, gaps, not common) for part in wording.parts)
    return QuizForm(paper, story, wording.title, wording.opening, parts, wording.closing, common)


def _for_a_screen(part: Part) -> Part:
    return part._replace(questions=tuple(q._replace(is_on_paper=False) for q in part.questions))


def _gaps(n: Narrator, paper: Paper) -> Iterator[tuple[Address, Gap]]:
    key, terms = paper.answers, paper.terms
    readings = list(Track(key, terms, max(1, paper.rounds)).readings())
    chooser = Chooser(n, paper)
    for address in paper.figures:
        match form_of(key.figure_of(address), key.problem):
            case "number":
                yield address, number_gap(readings, terms, address)
            case "rows":
                yield address, RowsGap(tuple(sorted(map(int, key.get(address)))))
            case _:
                yield address, chooser.gap(address)


def _part(
    n: Narrator, paper: Paper, part: WordedPart, gaps: Mapping[Address, Gap], says_places: bool
) -> QuizPart:
    questions = part.questions
    points = {a: q.points / len(q.figures) for q in questions for a in q.figures}
    labels = {a: label for q in questions for a, label in tables.labels(paper.answers, q).items()}
    text = changed(part.text, Table, lambda table: tables.for_a_screen(table, points))
    text = changed(text, Space, lambda space: None)
    if any(q.kind.asks_nodes and a.is_node for q in questions for a in q.figures):
        lists = (gap.choices for a in labels if isinstance(gap := gaps[a], ChoiceGap))
        has_two_right = any(sum(choice.is_right for choice in own) > 1 for own in lists)
        text += (tables.how_nodes_are_counted(n, offers_turned_tests=has_two_right),)
    placed = _blanks_in(text)
    if rest := {address: label for address, label in labels.items() if address not in placed}:
        text += (tables.labelled_blanks(n, rest),)
    if says_places and (places := places_to_give(paper, questions)):
        text += (n.say(places, tone="aside"),)
    asked = {a: Asked(str(labels[a]), points[a], gaps[a]) for a in _blanks_in(text)}
    by_hand, solution = part.is_marked_by_hand, part.solution
    return QuizPart(part.number, part.title, text, questions, asked, by_hand, solution)


def _blanks_in(blocks: Sequence[Block]) -> list[Address]:
    return [a for table in blocks_of(Table, blocks) for row in table.rows for a in row.blanks]
