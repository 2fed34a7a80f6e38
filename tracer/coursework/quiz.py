"""Which figures to ask for before each step of a trace is shown, and how the answers fare."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from tracer.basics.addresses import RUN, Address, read_place
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, separated
from tracer.coursework.answers import Answers
from tracer.coursework.families import family_of
from tracer.coursework.figure_names import described
from tracer.coursework.marking.feedback import Mark, verdict
from tracer.coursework.marking.marker import Marker
from tracer.coursework.marking.reading.answer_files import Entry
from tracer.coursework.marking.reading.replies import is_name
from tracer.coursework.marking.slips import explanations
from tracer.coursework.model_answers import written
from tracer.coursework.options import Options
from tracer.coursework.papers.assignment import terms_of
from tracer.coursework.questions.kinds.models import new_row_figures
from tracer.document.blocks import Step
from tracer.narration.documents import story_of
from tracer.narration.tree.candidates import shown_candidates
from tracer.narration.workings import step_name
from tracer.solutions.solution import Solution
from tracer.steps.nodes import PlacedNode


class Quiz:
    """A figure is asked for at the first step that would show it, and only once."""

    def __init__(self, solution: Solution) -> None:
        self._key = Answers(solution.run, solution.new_rows)
        self._story = story_of(solution.run, solution.showing, solution.new_rows)
        self._terms = terms_of(solution.run, Options(), 0)._replace(is_stated=False)
        self._family = family_of(solution.run.problem)
        self._shown_rows = {0, *self._story.n.numbers(self._story.n.rows)}
        self._settled = set(solution.run.problem.givens)
        self.marks: list[Mark] = []

    def waiting(self, step: Step) -> list[Address]:
        return [a for a in dict.fromkeys(self._figures_in(step.name)) if a not in self._settled]

    def hint(self, step: Step) -> Sentence | None:
        """The draws that the step would show, without which its figures can't be worked out."""
        place, word = read_place(step.name)
        drawn = place.of(Kind.SAMPLE if word == Kind.SAMPLE.word else Kind.FEATURES)
        value = self._key.get(drawn)
        if value is None or (place.is_node and len(value) == len(self._story.n.data.features)):
            return None
        figure = capitalised(described(self._key, drawn))
        return _("{figure}: {values}.", figure=figure, values=separated(value))

    def figure(self, address: Address) -> Sentence:
        return described(self._key, address)

    def question(self, address: Address) -> Sentence:
        return _("Give {figures}.", figures=self.figure(address))

    def last_verdict(self) -> Sentence | None:
        return verdict(self.marks[-1], explanations(self._key.problem))

    def is_name(self, text: str) -> bool:
        return is_name(self._key.problem, text)

    def answer(self, address: Address, text: str) -> Mark:
        """An answer that can't be read leaves the question open."""
        mark = Marker(self._key, self._terms, [Entry(str(address), address, text)]).marks[address]
        if mark.status == "blank":
            mark = replace(mark, expected=written(self._key, address, self._terms))
        if mark.status != "unreadable":
            self._settled.add(address)
            self.marks.append(mark)
        return mark

    def marked_together(self, answers: Mapping[Address, str]) -> Mapping[Address, Mark]:
        """As one piece of working, in which an answer may follow from an earlier slip."""
        entries = [Entry(str(address), address, text) for address, text in answers.items()]
        marker = Marker(self._key, self._terms, entries)
        marks = {mark.address: mark for mark in (*marker.strays, *marker.marks.values())}
        return {address: marks[str(address)] for address in answers if str(address) in marks}

    def _figures_in(self, name: str) -> Iterator[Address]:
        run, n, (place, word) = self._key.run, self._story.n, read_place(name)
        if place.is_node and (node := self._key.node(place.of(Kind.SPLIT))):
            yield from self._in_search(node)
        elif word == "leaves" and (root := self._key.node(place.root)):
            yield from (leaf.place.of(Kind.VALUE) for leaf in root.leaves()[: n.room.leaves])
        elif word == "pruning" and (root := self._key.node(place.root)):
            alphas = (cut.place.of(Kind.PRUNING_ALPHA) for cut in n.examples(root.tree.cuts))
            yield from filter(self._key.figures.__contains__, alphas)
        elif place.round:
            yield from self._of_step(name, self._in_round(place.round))
            if early := self._family.shown_early(run, place, word):
                yield from self._of_step(early.named("residuals"), self._in_round(early.round))
        else:
            yield from self._of_step(name, self._outside_rounds)

    def _in_search(self, node: PlacedNode) -> Iterator[Address]:
        """The step shows the children's impurities too, and the means that become leaves."""
        if not self._story.tree_story(node.tree).shows_gains:
            yield node.place.of(Kind.SPLIT)
            return
        if not node.parent:
            yield node.place.of(Kind.IMPURITY)
        if node.record.features is None:
            return
        for index in shown_candidates(node, self._story.n.room.candidates):
            yield node.place.of_candidate(int(index) + 1, Kind.GAIN)
        yield node.place.of(Kind.SPLIT)
        for child in node.children:
            final, is_searched = self._key.node(child.place), child.record.features is not None
            if is_searched or self._story.n.is_full:
                yield child.place.of(Kind.IMPURITY)
            if final and not final.children and not is_searched:
                yield child.place.of(Kind.VALUE)

    def _in_round(self, number: int) -> list[Address]:
        run = self._key.run
        if number > len(run.rounds):
            return []
        return list(dict([*run.figures_before_trees(number), *run.figures_after_trees(number)]))

    @cached_property
    def _outside_rounds(self) -> list[Address]:
        """With the first rounds' own figures, since the model's step may show its trees' votes."""
        run, n = self._key.run, self._story.n
        features = range(1, min(len(n.data.features), n.room.features) + 1 if run.is_fitted else 1)
        return [
            *dict(run.figures_at_start()),
            *(a for k in range(min(len(run.rounds), n.room.trees)) for a in self._in_round(k + 1)),
            *dict(run.figures_at_end()),
            *(RUN.of(kind) for kind in Kind if RUN.of(kind) in self._key.figures),
            *(Address(feature=number, kind=Kind.IMPORTANCE) for number in features),
            *filter(self._key.figures.__contains__, new_row_figures(self._key)),
        ]

    def _of_step(self, name: str, figures: Iterable[Address]) -> Iterator[Address]:
        for address in figures:
            is_asked = address.row in self._shown_rows and address.kind is not Kind.SAMPLE
            is_here = is_asked and step_name(self._story, address) == name
            if is_here and self._family.is_worth_a_prompt(self._key.run, address):
                yield address
