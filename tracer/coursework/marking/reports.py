"""What `tracer.check` returns: one student's report, or the grades of a class."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import (
    Sentence,
    _,
    catalogue,
    in_its_language,
    pgettext,
)
from tracer.coursework.marking.feedback import (
    Explanations,
    Mark,
    Naming,
    QuestionMark,
    by_address,
    plain,
    problems_in,
)
from tracer.coursework.marking.summary import QuestionSummary, summarise, summary_blocks
from tracer.coursework.platforms.roster import shown_label
from tracer.coursework.platforms.spreadsheets import csv_text
from tracer.coursework.questions.question import numbered, points_phrase, points_text
from tracer.document.blocks import Document, Paragraph, Section, Step
from tracer.document.plain import bullets, step, table
from tracer.writers.text import write_text

_COUNTED = {
    "correct": pgettext("how many answers", "Correct"),
    "follows": pgettext("how many answers", "Follows"),
    "wrong": pgettext("how many answers", "Wrong"),
    "blank": pgettext("how many answers", "Blank"),
}


class Report:
    """One student's marks, in the order of the working. Printing it gives their feedback.

    `flags` are for the teacher alone. `_aliases` are other names by which overrides may call the
    student, and `_own_total` and `_comment` are what those say of the whole script.
    """

    def __init__(
        self,
        name: str,
        points: Fraction | None,
        possible: Fraction | None,
        marks: Sequence[Mark] = (),
        feedback: Iterable[Step] = (),
        failure: str = "",
        slips: Explanations | None = None,
        questions: Sequence[QuestionMark] = (),
        naming: Naming = by_address,
    ) -> None:
        self.name, self.marks, self._questions = name, tuple(marks), list(questions)
        self.possible = None if possible is None else float(possible)
        self.flags: list[str] = []
        self._aliases: tuple[str, ...] = ()
        self._own_total: float | None = None
        self._comment = ""
        self._language = catalogue.get()
        self._points, self._naming = None if points is None else float(points), naming
        self._feedback, self._failure, self._slips = feedback, failure, slips or {}

    @property
    def points(self) -> float | None:
        if self._own_total is not None:
            return self._own_total
        if any(question.is_overridden for question in self._questions):
            return round(sum(question.points or 0 for question in self._questions), 12)
        return self._points

    @property
    def waiting(self) -> tuple[int, ...]:
        """The questions that the teacher has yet to mark, in a script that has points."""
        if self.points is None or self._own_total is not None:
            return ()
        return tuple(question.number for question in self._questions if question.points is None)

    @property
    def first_slip(self) -> Mark | None:
        return next((mark for mark in self.marks if mark.status == "wrong"), None)

    @property
    @in_its_language
    def problems(self) -> tuple[str, ...]:
        """The lines that could not be marked, or why the whole file couldn't."""
        return (self._failure,) if self._failure else problems_in(self.marks, self._naming)

    def __repr__(self) -> str:
        return f"<Report on {self._heading()}>"

    def __str__(self) -> str:
        return text_of(self)

    def _heading(self) -> str:
        name = shown_label(self.name)
        if self.points is None or self.possible is None:
            return str(_("{name}: not marked", name=name))
        points, possible = points_text(self.points), points_phrase(self.possible)
        said = _("{name}: {points} of {possible}")
        if self.waiting:
            said = _("{name}: {points} of {possible} so far, with {rest} still to be marked")
        rest = points_phrase(self._unmarked_points)
        return str(said.filled(name=name, points=points, possible=possible, rest=rest))

    @property
    def _unmarked_points(self) -> float:
        return sum(self._questions[number - 1].possible for number in self.waiting)

    @in_its_language
    def _slip(self) -> str:
        return str(self._slips.get((self.first_slip and self.first_slip.slip) or "", ""))

    @in_its_language
    def _document(self) -> Document:
        # Working out the first wrong step is slow, and a class's table has no need of it.
        self._feedback = tuple(self._feedback)
        steps = self._feedback or (step("problems", None, bullets([self._failure])),)
        return Document(self._heading(), (Section("", (*self._by_question(), *steps)),))

    def _by_question(self) -> Iterator[Step]:
        if self.points is not None and self._own_total is None and self._questions:
            headers = _("Question"), _("Points"), pgettext("points possible", "Of")
            yield step("questions", None, table(headers, map(_question_line, self._questions)))
        comments = [
            str(_("Question {number}: {comment}", number=question.number, comment=question.comment))
            for question in self._questions
            if question.comment
        ]
        if said := [Paragraph((text,)) for text in (*comments, self._comment) if text]:
            yield step("comments", _("Comments"), *said)

    def _for_teacher(self) -> Iterator[str]:
        yield from self.flags
        for number in self.waiting:
            yield str(_("Question {number} waits for your mark.", number=number))


class Grades(Mapping[str, Report]):
    """Each student's report, by name. Printing it gives the table of grades."""

    def __init__(self, reports: Sequence[Report], inputs: Sequence[files.FilePath] = ()) -> None:
        self._reports, self._inputs = {report.name: report for report in reports}, inputs
        self._language = next((report._language for report in reports), None)

    def __getitem__(self, name: str) -> Report:
        return self._reports[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._reports)

    def __len__(self) -> int:
        return len(self._reports)

    def __repr__(self) -> str:
        return f"<Grades of {len(self)}>"

    def __str__(self) -> str:
        return text_of(self)

    @property
    def summary(self) -> tuple[QuestionSummary, ...]:
        """How the class did on each question of the sheet."""
        return summarise(question for report in self.values() for question in report._questions)

    @in_its_language
    def to_csv(self) -> str:
        """A line for each student. No cell can start a formula in a spreadsheet."""
        header = ("student", "points", "possible", *_COUNTED, "first_slip", "slip", "problems")
        lines = [
            (*_figures(r), r._slip(), " ".join(r.problems), " ".join(r._for_teacher()))
            for r in self.values()
        ]
        # The last column is there only if it has something to say.
        width = len(header) + any(line[-1] for line in lines)
        return csv_text(line[:width] for line in [(*header, "flags"), *lines])

    def save(self, path: files.FilePath) -> None:
        """Write `to_csv()` to a file."""
        if os.path.splitext(path)[1].lower() not in ("", ".csv", ".txt"):
            raise TracerError(f"Grades are written as CSV, so {path} should end in .csv.")
        files.write_file(path, self.to_csv(), inputs=self._inputs)

    def _document(self) -> Document:
        figures = _("Points"), pgettext("points possible", "Of"), *_COUNTED.values()
        headers = _("Student"), *figures, _("First slip")
        cells = (
            [*_figures(r)[:-1], r.first_slip and plain(r._naming(r.first_slip))]
            for r in self.values()
        )
        lines = ((cell or "–" for cell in line) for line in cells)
        note = _("The totals leave out the questions that wait for your mark.")
        is_open = any(report.waiting for report in self.values())
        grades = table(headers, lines, note if is_open else None, left=(0, len(headers) - 1))
        steps = [step("grades", None, grades)]
        if problems := [f"{name}: {text}" for name in self for text in self[name].problems]:
            steps.append(step("problems", _("Not marked"), bullets(problems)))
        if flags := [f"{name}: {text}" for name in self for text in self[name]._for_teacher()]:
            steps.append(step("flags", _("For you to look at"), bullets(flags)))
        if summary := self.summary:
            slips = {name: said for r in self.values() for name, said in r._slips.items()}
            steps.append(step("summary", _("By question"), *summary_blocks(summary, slips)))
        return Document(str(_("Grades")), (Section("", tuple(steps)),))


@in_its_language
def text_of(result: Report | Grades, /, **options: Any) -> str:
    """`options` are the text writer's."""
    return write_text(result._document(), **options)


def _question_line(question: QuestionMark) -> tuple[Sentence | str, ...]:
    points = _("not yet marked") if question.points is None else points_text(question.points)
    return numbered(question.number, question.title), points, points_text(question.possible)


def _figures(report: Report) -> list[str]:
    points = ("" if n is None else points_text(n) for n in (report.points, report.possible))
    counts = (
        "" if report._points is None else str(sum(mark.status == status for mark in report.marks))
        for status in _COUNTED
    )
    return [report.name, *points, *counts, report.first_slip.address if report.first_slip else ""]
