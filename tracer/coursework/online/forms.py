"""One variant as a quiz, in no format: its words as blocks, and its gaps by their figures."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, capitalised, ngettext, separated
from tracer.coursework.answers import COUNTS, Answers, form_of
from tracer.coursework.figure_names import described
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.online import tables
from tracer.coursework.online.choices import Chooser
from tracer.coursework.online.gaps import ChoiceGap, Gap, NumberGap, RowsGap
from tracer.coursework.online.numbers import number_gap
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.parts import Part
from tracer.coursework.papers.wording import WordedPart, wording_of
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

    What is `by_hand` can't be marked on a screen, and its points are not among those `asked`.
    """

    number: int
    title: str
    text: tuple[Block, ...]
    asked: Mapping[Address, Asked]
    is_by_hand: bool
    solution: tuple[Block, ...]

    @property
    def points(self) -> Fraction:
        return sum((asked.points for asked in self.asked.values()), Fraction(0))


class QuizForm(NamedTuple):
    """The `closing` is for reference. `places` are those of every number, if they are the same."""

    paper: Paper
    story: Story
    title: str
    opening: tuple[Step, ...]
    parts: tuple[QuizPart, ...]
    closing: tuple[Step, ...]
    places: int | None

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
    story, n = wording.story, wording.story.n
    gaps = dict(_gaps(n, paper))
    places = {
        g.places for a, g in gaps.items() if isinstance(g, NumberGap) and a.kind not in COUNTS
    }
    parts = tuple(_part(n, paper.answers, part, gaps, len(places) > 1) for part in wording.parts)
    common = places.pop() if len(places) == 1 else None
    return QuizForm(paper, story, wording.title, wording.opening, parts, wording.closing, common)


def _for_a_screen(part: Part) -> Part:
    return part._replace(questions=tuple(q._replace(is_on_paper=False) for q in part.questions))


def places_to_give(places: int) -> Sentence:
    return ngettext(
        "Give numbers to {count} decimal place.", "Give numbers to {count} decimal places.", places
    )


def _gaps(n: Narrator, paper: Paper) -> Iterator[tuple[Address, Gap]]:
    key, terms = paper.answers, paper.terms
    readings = list(Track(key, terms, max(1, paper.rounds)).readings())
    chooser = Chooser(n, key, terms)
    for address in paper.figures:
        match form_of(key.figure_of(address), key.problem):
            case "number":
                yield address, number_gap(readings, terms, address)
            case "rows":
                yield address, RowsGap(tuple(sorted(map(int, key.get(address)))))
            case _:
                yield address, chooser.gap(address)


def _part(
    n: Narrator, key: Answers, part: WordedPart, gaps: Mapping[Address, Gap], says_places: bool
) -> QuizPart:
    points = {a: q.points / len(q.figures) for q in part.questions for a in q.figures}
    text = changed(part.text, Table, lambda table: tables.for_a_screen(table, points))
    text = changed(text, Space, lambda space: None)
    labels: dict[Address, Sentence] = {}
    for question in part.questions:
        if question.kind.asks_nodes:
            labels |= tables.node_labels(key, question)
        others = (address for address in question.figures if address not in labels)
        labels |= {a: capitalised(described(key, a, question.place)) for a in others}
    if any(question.kind.asks_nodes for question in part.questions):
        lists = (gap.choices for a in labels if isinstance(gap := gaps[a], ChoiceGap))
        has_two_right = any(sum(choice.is_right for choice in own) > 1 for own in lists)
        text += (tables.how_nodes_are_counted(n, offers_turned_tests=has_two_right),)
    placed = _blanks_in(text)
    if rest := {address: label for address, label in labels.items() if address not in placed}:
        text += (tables.labelled_blanks(n, rest),)
    asked = {a: Asked(str(labels[a]), points[a], gaps[a]) for a in _blanks_in(text)}
    if says_places and (places := _places(key, asked)):
        text += (n.say(places, tone="aside"),)
    return QuizPart(part.number, part.title, text, asked, part.is_marked_by_hand, part.solution)


def _blanks_in(blocks: Sequence[Block]) -> list[Address]:
    return [a for table in blocks_of(Table, blocks) for row in table.rows for a in row.blanks]


def _places(key: Answers, asked: Mapping[Address, Asked]) -> Sentence | None:
    """A correction keeps its own name, since its figure's would tell which line has the slip."""
    decimals = {address: one.gap for address, one in asked.items() if address.kind not in COUNTS}
    numbers = {key.figure_of(a) if a.is_node else a: gap for a, gap in decimals.items()}
    places = {a.kind: gap.places for a, gap in numbers.items() if isinstance(gap, NumberGap)}
    if len(set(places.values())) < 2:
        return next(map(places_to_give, places.values()), None)
    each = (_("{places} for {figure}", places=p, figure=k.noun) for k, p in places.items() if k)
    return _("Decimal places: {places}.", places=separated(each))
