"""What one student is set: a run, the parts that ask about it, and the terms of the sheet."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers, round_of
from tracer.coursework.families import family_of
from tracer.coursework.papers.parts import Part
from tracer.coursework.precision import Terms
from tracer.coursework.questions.question import Question
from tracer.narration.documents import story_of
from tracer.narration.story import Story
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Tree


class Paper(NamedTuple):
    """`rounds` is how many the questions need. `student` names a variant.

    `text` is the teacher's opening, in Markdown. `leave_out` names passages of Tracer's own.
    `revealed` says which text shows each figure, and `also_asked` are those that the parts asked
    for before that was known.
    """

    answers: Answers
    parts: tuple[Part, ...]
    terms: Terms
    rounds: int
    title: str = ""
    instructions: str = ""
    student: str = ""
    follow_through: Fraction = Fraction(1)
    text: str = ""
    leave_out: tuple[str, ...] = ()
    revealed: Mapping[Address, str] = {}
    also_asked: Collection[Address] = ()

    @property
    def own_texts(self) -> Iterator[tuple[str, str]]:
        """The teacher's Markdown that a student reads, each with what an error calls it."""
        yield "the opening text", self.text
        yield from ((f"part {number}", part.text) for number, part in enumerate(self.parts, 1))

    @property
    def own_solutions(self) -> Iterator[tuple[str, str]]:
        for number, part in enumerate(self.parts, start=1):
            yield f"the solution of part {number}", part.solution

    def whose(self, where: str) -> str:
        return f"{where}, on the sheet of {self.student}" if self.student else where

    @property
    def questions(self) -> tuple[Question, ...]:
        return tuple(question for part in self.parts for question in part.questions)

    @property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    @property
    def trees(self) -> list[Tree]:
        """Those that a student has to grow."""
        return [tree for round_ in self.answers.run.rounds[: self.rounds] for tree in round_.trees]

    @property
    def figures(self) -> list[Address]:
        return [address for question in self.questions for address in question.figures]

    @property
    def needs_trees(self) -> bool:
        """Whether anything is asked that comes after the first residuals."""
        early = (Kind.SAMPLE, Kind.OUT_OF_BAG, Kind.DELTA, Kind.RESIDUAL, Kind.HESSIAN)
        is_late = (round_of(a) > (a.kind in early) for a in self.figures)
        return any(is_late) or any(part.is_marked_by_hand for part in self.parts)

    @property
    def hands_out_trees(self) -> bool:
        """Whether every part is about trees that the sheet has grown for the student."""
        if self.answers.problem.settings.trees or not all(part.questions for part in self.parts):
            return False
        return not any(question.kind.needs_growing(self.answers) for question in self.questions)

    def asks_for(self, *kinds: Kind) -> bool:
        return any(address.kind in kinds for address in self.figures)

    @property
    def searched_nodes(self) -> list[PlacedNode]:
        """Those at which a student has to look for a split."""
        roots = [self.answers.grown(tree.place) for tree in self.trees]
        for model in family_of(self.answers.problem).other_models(self.answers.run):
            roots += (PlacedNode.root(model.problem, tree) for tree in model.trees)
        nodes = (node for root in roots if root for node in root.walk())
        return [node for node in nodes if node.record.features is not None]

    @property
    def splits_to_score(self) -> int:
        return sum(len(node.listing.gains) for node in self.searched_nodes)


def story_for(answers: Answers, terms: Terms, detail: str) -> Story:
    """The trace, told to the places that the sheet asks for."""
    # A citation is untrue of a variant, and would lead students to the book's solution.
    showing = replace(answers.problem.settings, detail=detail, digits=terms.places, citation=None)
    return story_of(answers.run, showing, answers.new_rows)
