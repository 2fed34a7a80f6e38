"""The numbered parts of a paper: one for each of Tracer's questions, or else the teacher's own."""

from fractions import Fraction
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence
from tracer.coursework.answers import Answers
from tracer.coursework.questions.question import Question


class Part(NamedTuple):
    """`text` and `solution` are the teacher's Markdown. Without a `text`, Tracer words the part.

    `own_points` are for a part that has no questions. `space` is in lines of handwriting.
    """

    questions: tuple[Question, ...]
    title: str = ""
    text: str = ""
    solution: str = ""
    own_points: Fraction = Fraction(0)
    space: float | None = None

    @property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), self.own_points)

    @property
    def figures(self) -> list[Address]:
        return [address for question in self.questions for address in question.figures]

    @property
    def is_marked_by_hand(self) -> bool:
        return not (self.questions and all(question.figures for question in self.questions))

    def heading(self, answers: Answers) -> Sentence | str:
        """The teacher's words go under no title but their own."""
        if self.title or self.text or len(self.questions) != 1:
            return self.title
        return self.questions[0].kind.heading(answers, self.questions[0].place)

    def worth(self, points: Fraction) -> "Part":
        """Its questions keep their shares."""
        if not self.questions:
            return self._replace(own_points=points)
        weights = [question.points if self.points else Fraction(1) for question in self.questions]
        shared = zip(self.questions, weights, strict=True)
        return self._replace(
            questions=tuple(q._replace(points=points * w / sum(weights)) for q, w in shared)
        )
