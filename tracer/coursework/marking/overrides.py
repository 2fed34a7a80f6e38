"""The teacher's own marks and comments, by student and question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from tracer.basics import files
from tracer.basics.errors import TracerError, did_you_mean
from tracer.coursework.marking.reading.typed_numbers import read_numbers
from tracer.coursework.marking.reports import Report
from tracer.coursework.platforms.people import words_of
from tracer.coursework.platforms.spreadsheets import as_entered
from tracer.coursework.questions.question import points_text
from tracer.data.reading import open_file, read_content
from tracer.data.table import quoted, tidy
from tracer.settings.declared import Settings

# A file, or {student: {question: points, a comment, or (points, comment)}}.
Overrides: TypeAlias = files.FilePath | Mapping[str, Mapping[int | str, Any]]

_COLUMNS = ("student", "question", "points", "comment")
_QUESTION = re.compile(r"(?:q|question)? ?(\d{1,4})\.?", re.IGNORECASE | re.ASCII)


class _Line(NamedTuple):
    where: str
    student: str
    question: str
    points: str
    comment: str


def apply_overrides(reports: Sequence[Report], source: Overrides, *, whole_class: bool) -> None:
    """For one script, a class's file will do: lines about other students are passed over."""
    seen: dict[tuple[int, int | None], str] = {}
    lines = list(_lines_of(source) if isinstance(source, Mapping) else _lines_in(source))
    passes_over = not whole_class and any(_named(reports, line.student) for line in lines)
    for line in lines:
        if passes_over and not _named(reports, line.student):
            continue
        report = _report_for(reports, line)
        number = _number(report, line)
        if (earlier := seen.setdefault((id(report), number), line.where)) != line.where:
            raise TracerError(f"{line.where} is about the same mark as {earlier}. Keep only one.")
        if number is None:
            report._own_total, report._comment = _points(line, report.possible), line.comment
            continue
        question = report._questions[number - 1]
        if (points := _points(line, question.possible)) is not None:
            question = replace(question, points=points, is_overridden=True)
        report._questions[number - 1] = replace(question, comment=line.comment)


def _lines_of(source: Mapping[str, Mapping[int | str, Any]]) -> Iterator[_Line]:
    for student, marks in source.items():
        if not isinstance(marks, Mapping):
            raise TracerError('overrides must be a file, or a dict such as {"Ada": {3: 1.5}}.')
        for question, value in marks.items():
            points, comment = (None, value) if isinstance(value, str) else (value, "")
            if isinstance(value, tuple | list) and len(value) == 2:
                points, comment = value
            cells = (
                tidy("" if cell is None else str(cell)) for cell in (question, points, comment)
            )
            yield _Line(f"overrides[{student!r}][{question!r}]", str(student), *cells)


def _lines_in(path: files.FilePath) -> Iterator[_Line]:
    content, name = open_file(path)
    table = read_content(content, name, Settings(), keep_ragged=True)
    headers = [column.name.casefold() for column in table.columns]
    if not ({*_COLUMNS[:2]} <= {*headers} and {*_COLUMNS[2:]} & {*headers}):
        raise TracerError(f"The first line of {name} must be: {','.join(_COLUMNS)}")
    if "points" not in headers and (odd := [h for h in headers if h not in _COLUMNS]):
        raise TracerError(f'{name} has no column "points". Is that what {quoted(odd[0])} holds?')
    rows = list(zip(table.lines, table.rows, strict=True))
    for record in table.ragged:
        if len(record.cells) > len(headers):
            raise TracerError(
                f"Line {record.line} of {name} has too many cells. "
                "Put quotes round a comment or a number that holds a comma."
            )
    for line, row in sorted([*rows, *table.ragged]):
        cells = dict(zip(headers, map(as_entered, row), strict=False))
        yield _Line(f"Line {line} of {name}", *(cells.get(column, "") for column in _COLUMNS))


def _named(reports: Sequence[Report], student: str) -> list[Report]:
    def names(report: Report) -> Iterator[str]:
        return (tidy(name).casefold() for name in (report.name, *report._aliases))

    exact = [report for report in reports if report.name == student]
    found = exact or [report for report in reports if tidy(student).casefold() in names(report)]
    # The platform has "Ruiz, Ana", and the teacher types "Ana Ruiz".
    words = sorted(words_of(student))
    return found or [report for report in reports if sorted(words_of(report.name)) == words != []]


def _report_for(reports: Sequence[Report], line: _Line) -> Report:
    found, student = _named(reports, line.student), quoted(line.student)
    if len(found) > 1:
        names = " or ".join(quoted(report.name) for report in found)
        raise TracerError(
            f"{line.where} names {student}, who could be {names}. Write one of those."
        )
    if not found:
        hint = did_you_mean(line.student, [report.name for report in reports])
        raise TracerError(f"{line.where} names {student}, who is not being marked. {hint}")
    return found[0]


def _number(report: Report, line: _Line) -> int | None:
    """None for the whole script."""
    if line.question.casefold() == "total":
        return None
    found, count = _QUESTION.fullmatch(line.question), len(report._questions)
    if not found or not 1 <= int(found[1]) <= count:
        choices = f"a number from 1 to {count}, or total" if count else "total: there is no sheet"
        raise TracerError(
            f"{line.where} has the question {quoted(line.question)}. Write {choices}."
        )
    return int(found[1])


def _points(line: _Line, possible: float | None) -> float | None:
    if not line.points:
        return None
    try:
        # "2/4" is likelier to mean 2 points of 4 than half a point.
        points = -1.0 if "/" in line.points else float(read_numbers(line.points)[0].value)
    except (ValueError, OverflowError):
        points = -1.0
    if points < 0 or (possible is not None and points > possible):
        most = "0 or more" if possible is None else f"0 to {points_text(possible)}"
        raise TracerError(
            f"{line.where} gives {quoted(line.points)} points. Write a number, {most}."
        )
    return points
