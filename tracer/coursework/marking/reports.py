"""What `tracer.check` returns: one student's report, or the grades of a class."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import (
    _,
)
from tracer.coursework.marking.feedback import Explanations, Mark, problems_in, step
from tracer.coursework.platforms.spreadsheets import csv_text
from tracer.coursework.questions.question import points_phrase, points_text
from tracer.document.blocks import Bullets, Column, Document, Row, Section, Step, Table
from tracer.writers.text import write_text

_COUNTED = {
    "correct": _("Correct"),
    "follows": _("Follows"),
    "wrong": _("Wrong"),
    "blank": _("Blank"),
}


class Report:
    """One student's marks, in the order of the working. Printing it gives their feedback."""

    def __init__(
        self,
        name: str,
        points: Fraction | None,
        possible: Fraction | None,
        marks: Sequence[Mark] = (),
        feedback: Iterable[Step] = (),
        failure: str = "",
        slips: Explanations | None = None,
    ) -> None:
        self.name, self.marks = name, tuple(marks)
        self.points = None if points is None else float(points)
        self.possible = None if possible is None else float(possible)
        self._feedback, self._failure, self._slips = feedback, failure, slips or {}

    @property
    def first_slip(self) -> Mark | None:
        return next((mark for mark in self.marks if mark.status == "wrong"), None)

    @property
    def problems(self) -> tuple[str, ...]:
        """The lines that could not be marked, or why the whole file couldn't."""
        return (self._failure,) if self._failure else problems_in(self.marks)

    def __repr__(self) -> str:
        return f"<Report on {self._heading()}>"

    def __str__(self) -> str:
        return text_of(self)

    def _heading(self) -> str:
        if self.points is None or self.possible is None:
            return str(_("{name}: not marked", name=self.name))
        points, possible = points_text(self.points), points_phrase(self.possible)
        return str(
            _("{name}: {points} of {possible}", name=self.name, points=points, possible=possible)
        )

    def _slip(self) -> str:
        return str(self._slips.get((self.first_slip and self.first_slip.slip) or "", ""))

    def _document(self) -> Document:
        # Working out the first wrong step is slow, and a class's table has no need of it.
        self._feedback = tuple(self._feedback)
        steps = self._feedback or (Step("problems", (), (Bullets(((self._failure,),)),)),)
        return Document(self._heading(), (Section("", steps),))


class Grades(Mapping[str, Report]):
    """Each student's report, by name. Printing it gives the table of grades."""

    def __init__(self, reports: Sequence[Report], inputs: Sequence[files.FilePath] = ()) -> None:
        self._reports, self._inputs = {report.name: report for report in reports}, inputs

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

    def to_csv(self) -> str:
        """A line for each student. No cell can start a formula in a spreadsheet."""
        header = ("student", "points", "possible", *_COUNTED, "first_slip", "slip", "problems")
        lines = (
            (*_figures(report), report._slip(), " ".join(report.problems))
            for report in self.values()
        )
        return csv_text([header, *lines])

    def save(self, path: files.FilePath) -> None:
        """Write `to_csv()` to a file."""
        if os.path.splitext(path)[1].lower() not in ("", ".csv", ".txt"):
            raise TracerError(f"Grades are written as CSV, so {path} should end in .csv.")
        files.write_file(path, self.to_csv(), inputs=self._inputs)

    def _document(self) -> Document:
        figures = (Column((str(name),)) for name in (_("Points"), _("Of"), *_COUNTED.values()))
        student, slip = (Column((str(name),), "left") for name in (_("Student"), _("First slip")))
        columns = student, *figures, slip
        rows = (Row(tuple((cell or "–",) for cell in _figures(r))) for r in self.values())
        steps = [Step("grades", (), (Table(columns, tuple(rows)),))]
        problems = tuple((f"{name}: {text}",) for name in self for text in self[name].problems)
        if problems:
            steps.append(step("problems", _("Not marked"), Bullets(problems)))
        return Document(str(_("Grades")), (Section("", tuple(steps)),))


def text_of(result: Report | Grades, **options: Any) -> str:
    """`options` are the text writer's."""
    return write_text(result._document(), **options)


def _figures(report: Report) -> list[str]:
    points = ("" if n is None else points_text(n) for n in (report.points, report.possible))
    counts = (
        "" if report.points is None else str(sum(mark.status == status for mark in report.marks))
        for status in _COUNTED
    )
    return [report.name, *points, *counts, report.first_slip.address if report.first_slip else ""]
