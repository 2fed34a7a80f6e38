"""The lines of a marking scheme for one part: method marks, answer marks and the usual slips."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple, TypeAlias

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import round_half_away
from tracer.basics.expressions import Numeral
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
    alternatives,
    capitalised,
    clauses,
    in_turn,
    ngettext,
    pgettext,
    separated,
)
from tracer.coursework.answers import COUNTS, LEAF, form_of, is_decision
from tracer.coursework.exams.marks import marks_text, shared_out, steps_of
from tracer.coursework.exams.methods import Methods
from tracer.coursework.families import family_of
from tracer.coursework.marking.slips import explanations, likely_slips
from tracer.coursework.model_answers import plainly
from tracer.coursework.papers import parts
from tracer.coursework.papers.paper import Paper
from tracer.coursework.papers.rules import terms_as_stated
from tracer.coursework.precision import is_near
from tracer.coursework.questions.question import Question
from tracer.document.blocks import Styled
from tracer.narration.narrator import Part
from tracer.narration.words import quoted, rows_phrase, signed
from tracer.narration.workings import printed
from tracer.steps.families.worksheet import Worksheet

# The figures that share a mark, each with the question that asks for it.
Asked: TypeAlias = Sequence[tuple[Question, Address]]

# Translators: M is for the marks for method, and A for those for the answer.
METHOD, ANSWER = pgettext("mark", "M\u00a0{marks}"), pgettext("mark", "A\u00a0{marks}")
_MOST_STEPS = 5
# These are counted or spotted, and have no working to give marks for.
_WITHOUT_WORKING = (*COUNTS, Kind.CONFUSION, Kind.CORRECTION)
# Finding a split is most of the work of a tree.
_LEAVES_TO_A_SPLIT = 4
# How far out an answer may be: in units of its last place, and as a share of itself.
ALLOWED_UNITS, ALLOWED_PERCENT = 2, 5


class Line(NamedTuple):
    """`marks` is what the line earns, as it is printed."""

    text: Part
    marks: Part


class MarkLines:
    def __init__(self, paper: Paper, unit: Fraction) -> None:
        self._paper, self._answers, self._unit = paper, paper.answers, unit
        self._methods = Methods(paper)
        self.story = self._methods.story
        self._n, self._is_worksheet = self.story.n, isinstance(paper.answers.run, Worksheet)

    def of(self, part: parts.Part) -> tuple[list[Line], Fraction]:
        """Also the points that are left to the marker's judgement."""
        groups, units = list(self._groups(part)), int(part.points / self._unit)
        by_hand = part.points - sum(q.points for q in part.questions if q.figures)
        if groups and len(groups) + bool(by_hand) > units:
            groups = [[pair for group in groups for pair in group]]
        shares = [sum((self._share(*pair) for pair in group), Fraction(0)) for group in groups]
        rest, *own = shared_out(units, [by_hand, *shares])
        lines = (self._lines(*pair) for pair in zip(groups, own, strict=True))
        return [line for some in lines for line in some], rest * self._unit

    def _groups(self, part: parts.Part) -> Iterator[Asked]:
        """Figures of one kind are worked in one way. A tree's splits come before its leaves."""
        for question in part.questions:
            found: dict[object, list[tuple[Question, Address]]] = {}
            for address in question.figures:
                figure = self._answers.figure_of(address) if address.is_node else address
                kind = figure.kind, address.part("criterion")
                found.setdefault(kind, []).append((question, address))
            yield from sorted(found.values(), key=lambda group: not self._is_split(group[0][1]))

    def _is_split(self, address: Address) -> bool:
        return address.is_node and self._answers.figure_of(address).kind is not Kind.VALUE

    def _share(self, question: Question, address: Address) -> Fraction:
        weights = {a: _LEAVES_TO_A_SPLIT if self._is_split(a) else 1 for a in question.figures}
        return question.points * weights[address] / sum(weights.values())

    def _lines(self, asked: Asked, units: int) -> Iterator[Line]:
        """Half of the marks are for the method, if there is one to show. An odd one is not."""
        figures = [address for _question, address in asked]
        example, working = self._methods.of(figures)
        tag = self._tag(example) if len(figures) > 1 else None
        if working and tag:
            working = _("For {figure}: {working}", figure=tag, working=working)
        elif not working and self._takes_working(example):
            working = _("Working that leads to the answer.")
        for_method = units // 2 if working else 0
        if for_method:
            yield Line(working, self._marks(METHOD, for_method))
        steps = self._steps(units - for_method, len(figures))
        said = in_turn(*self._stated(asked), *self._ties(figures), *steps)
        yield Line(said, self._marks(ANSWER, units - for_method))
        lost = self._marks(METHOD if for_method else ANSWER, 0)
        yield from (Line(slip, lost) for slip in self._slips(example, tag))

    def _takes_working(self, address: Address) -> bool:
        return self._answers.is_number(address) and address.kind not in _WITHOUT_WORKING

    def _marks(self, said: Sentence, units: int) -> Sentence:
        return said.filled(marks=marks_text(units * self._unit))

    def _stated(self, asked: Asked) -> Iterator[Sentence]:
        for label, pairs in groupby(asked, lambda pair: self._label(*pair)):
            answers = clauses(self._entries([address for _question, address in pairs]))
            yield _("{label}: {answers}.", label=capitalised(label), answers=answers)

    def _label(self, question: Question, address: Address) -> Sentence:
        if address.is_node and question.kind.asks_nodes:
            count = sum(map(self._is_split, question.figures))
            splits = ngettext("the split", "the splits", count)
            return splits if self._is_split(address) else _("the leaves, from the left")
        is_listed = address.feature or address.new or address.validation
        if address.kind and question.figures[1:] and is_listed and not self._is_worksheet:
            return address.kind.noun
        return question.kind.label(self._answers, question.place, address)

    def _entries(self, figures: Sequence[Address]) -> Iterator[Part]:
        """In the order of the paper's blanks. Rows that have the same answer go together."""
        if self._is_worksheet or not all(address.row for address in figures):
            candidates = [address.candidate for address in figures]
            are_in_turn = figures[0].is_node or candidates == list(range(1, len(figures) + 1))
            for address in figures:
                tag = self._tag(address) if figures[1:] and not are_in_turn else None
                yield _tagged(self._answer(address), tag)
            return
        alike: dict[str, list[Address]] = {}
        for address in figures:
            alike.setdefault(plainly(self._answers, address, self._paper.terms), []).append(address)
        for same in alike.values():
            yield _tagged(self._answer(same[0]), rows_phrase([address.row for address in same]))

    def _answer(self, address: Address) -> Part:
        """In bold. A fraction comes with its decimal, since students may give either."""
        answers, terms = self._answers, self._paper.terms
        figure, text = answers.figure_of(address), plainly(answers, address, terms)
        if not self._answers.is_number(address):
            value = answers.get(figure)
            return _bold(text if value is LEAF else str(printed(self._n, figure, value)))
        if "/" not in text:
            return _bold(signed(text))
        rounded = round_half_away(Fraction(text), terms.places_of(figure))
        if Fraction(rounded) == Fraction(text):
            return _bold(signed(text)), f"\u00a0=\u00a0{signed(f'{rounded.normalize():f}')}"
        return _bold(signed(text)), f"\u00a0≈\u00a0{signed(f'{rounded:f}')}"

    def _tag(self, address: Address) -> Sentence | str | None:
        """What tells a figure from the others of its kind."""
        answers, data = self._answers, self._n.data
        if self._is_worksheet:
            return family_of(answers.problem).what_and_whose(answers, address)[1]
        if address.candidate:
            split = address.node.of_candidate(address.candidate, Kind.SPLIT)
            return quoted(self._n.values.test(answers.get(split)))
        if address.is_node and not self._is_split(address):
            root, node = answers.node(address.root), answers.node(address)
            assert root and node
            return _("leaf {number}", number=root.leaves().index(node) + 1)
        if address.feature:
            return data.features[address.feature - 1].name
        if address.new:
            return _("new row {number}", number=address.new)
        if address.validation:
            return _("validation row {number}", number=address.validation)
        return rows_phrase([address.row]) if address.row else None

    def _ties(self, figures: Sequence[Address]) -> Iterator[Sentence]:
        answers = self._answers
        for figure in map(answers.figure_of, figures):
            others: list[Part] = []
            if is_decision(figure) and (node := answers.node(figure)) and node.children:
                others += (quoted(self._n.values.test(tied.split)) for tied in node.ties())
            elif answers.problem.is_class(figure):
                codes, taken = answers.tied_classes(figure), answers.get(figure)
                labels = self._n.data.labels
                others += (self._n.class_name(code) for code in codes if labels[code] != taken)
            elif form_of(figure, answers.problem) == "feature":
                learners = answers.problem.learners if figure.kind is Kind.LEARNER else None
                names = learners.names if learners else [f.name for f in self._n.data.features]
                level = (names[code] for code in answers.tied_classes(figure))
                others += (name for name in level if name != answers.get(figure))
            if others:
                said = _("{answer} ties with {others}: accept that too, and what follows from it.")
                if terms_as_stated(self._paper).has_tie_rule:
                    said = _("{answer} ties with {others}, which the rule on ties excludes.")
                answer: Part = str(printed(self._n, figure, answers.get(figure)))
                if is_decision(figure):
                    answer = quoted(str(answer))
                elif len(figures) > 1:
                    answer = _tagged(answer, self._tag(figure.node if figure.path else figure))
                yield said.filled(answer=answer, others=alternatives(others))

    def _steps(self, units: int, answers: int) -> Iterator[Sentence]:
        """How several answers share their marks."""
        if answers == 1 or not units:
            return
        steps = steps_of(units, answers)
        if units % answers == 0:
            yield _("[{marks} each]", marks=marks_text(self._unit * units / answers))
        elif len(steps) > _MOST_STEPS:
            yield _("[in proportion, rounded down]")
        else:
            earned = (
                ngettext("{marks} for {count} right", "{marks} for {count} right", count).filled(
                    marks=marks_text(step * self._unit)
                )
                for count, step in steps.items()
            )
            yield _("[{steps}]", steps=separated(earned))

    def _slips(self, address: Address, tag: Sentence | str | None) -> Iterator[Sentence]:
        """Those whose value can be told from the right one, and from that of any other."""
        if not self._takes_working(address):
            return
        answers, terms = self._answers, self._paper.terms
        figure = answers.figure_of(address)
        places, right = terms.places_of(figure), answers.get(figure)
        leads_to: dict[str, list[Numeral]] = {}
        listed = set()
        for name, value in likely_slips(answers, figure):
            if value is None or (rounded := round_half_away(value, places)) in listed:
                continue
            allowed = min((ALLOWED_UNITS + 1) / 10**places, abs(right) * ALLOWED_PERCENT / 100)
            is_close = abs(Fraction(rounded) - right) <= allowed
            if not (is_close or is_near(answers.problem, terms, figure, Fraction(rounded), right)):
                listed.add(rounded)
                leads_to.setdefault(name, []).append(Numeral(f"{rounded:f}"))
        slip = Styled(str(pgettext("a usual mistake", "Slip")), is_italic=True)
        for name, values in leads_to.items():
            said = (
                _("{slip}: {values} for {figure}. {why}") if tag else _("{slip}: {values}. {why}")
            )
            why = explanations(answers.problem)[name]
            yield said.filled(slip=slip, values=alternatives(values), figure=tag, why=why)


def _tagged(answer: Part, tag: Sentence | str | None) -> Part:
    return _("{answer} ({tag})", answer=answer, tag=tag) if tag else answer


def _bold(text: str) -> Styled:
    return Styled(text, is_bold=True)
