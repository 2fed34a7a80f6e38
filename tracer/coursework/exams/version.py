"""One version of an exam, and the words that its paper and its scheme share."""

from fractions import Fraction
from string import ascii_lowercase
from typing import NamedTuple

from tracer.basics.sentences import Sentence, _
from tracer.coursework.exams.exam_file import ExamFile
from tracer.coursework.papers.paper import Paper, story_for
from tracer.coursework.questions.question import points_phrase


class Version(NamedTuple):
    """It has no `name` if it is the only one. There is a paper for each exercise."""

    exam: ExamFile
    name: str
    papers: tuple[Paper, ...]

    @property
    def title(self) -> str:
        return self.exam.title or str(_("Exam"))

    @property
    def points(self) -> Fraction:
        return sum((paper.points for paper in self.papers), Fraction(0))

    def tags(self, *others: Sentence | str) -> str:
        """Such as: Marking scheme · Version A."""
        own = _("Version {name}", name=self.name) if self.name else ""
        return " · ".join(map(str, filter(None, [*others, own])))


def topic_of(paper: Paper) -> str:
    return paper.title or str(story_for(paper.answers, paper.terms, "steps").title)


def exercise_heading(number: int, paper: Paper) -> str:
    said = _("Exercise {number}: {title} ({points})", number=number, title=topic_of(paper))
    return str(said.filled(points=points_phrase(paper.points)))


def letter_of(number: int) -> str:
    """(a) for the first part, and (aa) after (z)."""
    laps, index = divmod(number - 1, len(ascii_lowercase))
    return f"({ascii_lowercase[index] * (laps + 1)})"
