"""From one student's answers to their points."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial

from tracer.basics import files
from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.sentences import in_its_language
from tracer.coursework.answers import Answers, is_decision, rank_of
from tracer.coursework.marking.feedback import Mark, QuestionMark, by_address, feedback
from tracer.coursework.marking.marker import Marker
from tracer.coursework.marking.places import blank_places, place_on
from tracer.coursework.marking.reading.answer_files import Entry
from tracer.coursework.marking.reports import Report
from tracer.coursework.marking.slips import explanations
from tracer.coursework.marking.whole_class.quick_key import QuickKey
from tracer.coursework.own_words.revealing import with_revealed
from tracer.coursework.papers.assignment import (
    answers_to,
    paper_on,
    read_assignment,
    terms_of,
    why_too_big,
)
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.parts import Part
from tracer.coursework.papers.rules import terms_as_stated
from tracer.coursework.precision import Terms
from tracer.coursework.questions.choosing import figures_to_give, may_leave_out
from tracer.coursework.questions.question import Question
from tracer.languages import catalogue_for

# A recipe that names one of these has a rule for ties, sheet or no sheet.
_TIE_SETTINGS = {"tie_break", "class_tie", "split_pool"}


class Scheme:
    """How a recipe's answers are marked: by its sheet if it has one, or else a point a line."""

    def __init__(self, path: files.FilePath, follow_through: float | str | None) -> None:
        self.recipe, options, problem = read_assignment(path)
        self.options = options.changed({"follow_through": follow_through})
        self._run = answers_to(problem)
        self._language = catalogue_for(problem.settings.language)

    @property
    def key(self) -> Answers:
        """It goes on from any figures that the sheet reveals."""
        return self._paper.answers if self._paper else self._run

    @property
    def is_varied(self) -> bool:
        """Whether the students' tables are not the recipe's own."""
        options = self.options
        return bool(options.variants or options.roster or options.needs_a_search)

    def has_sheet_for(self, entries: Sequence[Entry]) -> bool:
        """A recipe without [homework] has a sheet too, which its filled template shows was set."""
        if not (paper := self._paper_for(entries)):
            return False
        lines = {line for question in paper.questions for line in question.lines}
        given = {entry.address for entry in entries}
        return bool(self.recipe.homework) or lines <= given or set(paper.figures) == given

    @cached_property
    @in_its_language
    def quick_key(self) -> QuickKey:
        return QuickKey(self._paper)

    @property
    def possible(self) -> Fraction | None:
        return self._paper.points if self._paper else None

    @in_its_language
    def unmarked(self, name: str, reason: str, has_sheet: bool) -> Report:
        """For a script that is missing or can't be read. The teacher may yet mark it."""
        paper = self._paper if has_sheet else None
        questions = _unmarked_questions(paper) if paper else ()
        return Report(name, None, paper and paper.points, failure=reason, questions=questions)

    @in_its_language
    def report(self, name: str, entries: Sequence[Entry], has_sheet: bool) -> Report:
        paper = self._paper_for(entries) if has_sheet else None
        terms = self._terms(has_sheet)
        marker, questions = Marker(self.key, terms, entries), []
        if paper:
            points, possible = Fraction(0), paper.points
            for part, mark in zip(paper.parts, _unmarked_questions(paper), strict=True):
                if not (part.is_marked_by_hand and part.points):
                    earned, named = self._earned(marker, part)
                    points, mark = points + earned, replace(mark, points=float(earned), slips=named)
                questions.append(mark)
        else:
            points = sum(map(self._credit, marker.marks.values()), Fraction(0))
            possible = Fraction(len(marker.marks))
        missing = dict(_missing(marker, paper.questions if paper else ()))
        marks = [*marker.marks.values(), *(missing[a] for a in sorted(missing, key=rank_of))]
        marks += marker.strays
        slips = explanations(self.key.problem)
        naming = partial(place_on, paper) if paper else by_address
        unanswered = (by_address(mark) for mark in marks if mark.status == "blank")
        blanks = blank_places(paper, marks) if paper else unanswered
        steps = feedback(marks, marker.first_slip, terms, slips, naming, blanks)
        return Report(name, points, possible, marks, steps, "", slips, questions, naming)

    def _paper_for(self, entries: Sequence[Entry]) -> Paper | None:
        """Sheets once asked questions that are now left out, and their answer files show it."""
        paper = self._paper
        if paper and (left_out := self._left_out) and left_out <= {e.address for e in entries}:
            return self._paper_as_released
        return paper

    @cached_property
    def _left_out(self) -> set[Address]:
        if not self._paper or self.options.parts or not may_leave_out(self.key):
            return set()
        return set(self._paper_as_released.figures) - set(self._paper.figures)

    @cached_property
    @in_its_language
    def _paper_as_released(self) -> Paper:
        return paper_on(self.key, self.options, asks_all=True)

    @cached_property
    @in_its_language
    def _paper(self) -> Paper | None:
        data = self._run.problem.data
        if why_too_big(len(data), len(data.features)):
            return None
        if self.recipe.homework:
            return with_revealed(paper_on(self._run, self.options), self.options)
        with suppress(TracerError):
            return paper_on(self._run, self.options)
        return None

    def _terms(self, has_sheet: bool) -> Terms:
        if self._paper and has_sheet:
            return terms_as_stated(self._paper)
        terms = terms_of(self.key.run, self.options, 0)
        has_rule = terms.has_tie_rule and bool(_TIE_SETTINGS & self.recipe.settings.keys())
        is_stated = bool(self.key.problem.settings.digits) or self.options.tolerance is not None
        return terms._replace(has_tie_rule=has_rule, is_stated=is_stated)

    def _earned(self, marker: Marker, part: Part) -> tuple[Fraction, tuple[str, ...]]:
        """The points, and the slips that were named."""
        points, slips = Fraction(0), list[str]()
        for question in part.questions:
            marks = [_mark_for(marker, a) for a in figures_to_give(marker.own.main, question)]
            points += question.points * sum(map(self._credit, marks)) / (len(marks) or 1)
            slips += (mark.slip for mark in marks if mark and mark.slip)
        return points, tuple(dict.fromkeys(slips))

    def _credit(self, mark: Mark | None) -> Fraction:
        credits = {"correct": Fraction(1), "follows": self.options.follow_through}
        return credits.get(mark.status if mark else "", Fraction(0))


def _unmarked_questions(paper: Paper) -> list[QuestionMark]:
    return [
        QuestionMark(number, str(part.heading(paper.answers)), None, float(part.points))
        for number, part in enumerate(paper.parts, start=1)
    ]


def _mark_for(marker: Marker, address: Address) -> Mark | None:
    """A node may be answered under its own address, or under that of its split or value."""
    figure = marker.own.main.figure_of(address) if address.is_node else address
    spellings = [address, address.node if is_decision(address) else figure]
    found = [marker.marks[spelling] for spelling in spellings if spelling in marker.marks]
    return min(found, key=lambda mark: mark.status == "blank", default=None)


def _missing(marker: Marker, questions: Sequence[Question]) -> Iterator[tuple[Address, Mark]]:
    for question in questions:
        for address in figures_to_give(marker.own.main, question):
            if _mark_for(marker, address) is None:
                yield address, Mark(str(address), "", "blank")
