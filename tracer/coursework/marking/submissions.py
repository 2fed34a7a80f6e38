"""Marking one student's answers or a class's, and writing what comes of it."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.coursework.marking.overrides import Overrides, apply_overrides
from tracer.coursework.marking.reading.answer_files import Script, entries_of, read_script
from tracer.coursework.marking.reports import Grades, Report
from tracer.coursework.marking.sheets import Sheets
from tracer.coursework.marking.whole_class.classes import (
    ClassGrades,
    mark_class,
    report_on,
    why_unmatched,
)
from tracer.coursework.marking.whole_class.owners import HandIn, find_owners
from tracer.coursework.papers.files.folder import Folder
from tracer.coursework.platforms.downloads import Upload, is_download, read_download, with_senders
from tracer.coursework.platforms.gradebooks import Gradebook
from tracer.data.reading import open_file


def check_answers(
    recipe: files.FilePath,
    answers: files.FilePath | Mapping[str, Any],
    follow_through: float | str | None = None,
    *,
    gradebook: files.FilePath | None = None,
    column: str | None = None,
    overrides: Overrides | None = None,
    feedback: files.FilePath | None = None,
    output: files.FilePath | None = None,
) -> Report | Grades:
    given = (recipe, answers, gradebook, overrides)
    inputs = [path for path in given if isinstance(path, str | os.PathLike)]
    _check_outputs(feedback, output, inputs)
    if column and not gradebook:
        raise TracerError("--column picks a column of the gradebook, so it needs --gradebook.")
    if isinstance(answers, Mapping) or not is_download(answers):
        if gradebook or feedback:
            raise TracerError("--gradebook and --feedback are for a class: give a zip or a folder.")
        report = _one_script(Sheets(recipe, follow_through), answers)
        if overrides:
            apply_overrides([report], overrides, whole_class=False)
        if output:
            Grades([report], inputs).save(output)
        return report

    sheets = Sheets(_source(recipe, Path(answers)), follow_through)
    uploads, book = read_download(answers), None
    if gradebook:
        scheme = sheets.scheme(sheets.all[0])
        titles = Path(recipe).resolve().stem, scheme.options.title
        book = Gradebook(gradebook, column, titles, float(scheme.possible or 0))
    marked = mark_class(sheets, uploads, book.people if book else ())
    if overrides:
        apply_overrides([one.report for one in marked], overrides, whole_class=True)
    inputs += [sheet.recipe for sheet in sheets.all]
    inputs += [Path(answers, upload.path) for upload in uploads]
    grades = ClassGrades(marked, book, inputs)
    returned = grades._feedback_zip() if feedback else b""
    if output:
        grades.save(output)
    if feedback:
        files.write_file(feedback, returned, inputs=inputs)
    return grades


def _check_outputs(
    feedback: files.FilePath | None, output: files.FilePath | None, inputs: list[files.FilePath]
) -> None:
    if feedback and not os.fspath(feedback).lower().endswith(".zip"):
        raise TracerError(f"Feedback is written as a zip, so {feedback} should end in .zip.")
    for path in filter(None, (feedback, output)):
        files.check_destination(path, inputs)
        if not Path(path).parent.is_dir():
            raise TracerError(f"Cannot write {path}: its folder does not exist.")


def _source(recipe: files.FilePath, answers: Path) -> files.FilePath:
    """Answers that are kept in a homework's folder are those of its variants."""
    if Path(recipe).is_dir() or not answers.is_dir():
        return recipe
    around = answers.resolve().parent, answers
    return next((folder for folder in around if Folder(folder).variants), recipe)


def _one_script(sheets: Sheets, answers: files.FilePath | Mapping[str, Any]) -> Report:
    if isinstance(answers, Mapping):
        script = Script(entries_of(answers))
        upload = Upload(PurePosixPath("answers"), "answers", b"")
    else:
        content, name = open_file(answers)
        script, path = read_script(content, name), PurePosixPath(name)
        # Moodle names the student in the file's folder.
        within = Path(answers).absolute().parent.name / path
        (upload,) = with_senders({within if "_assignsubmission_" in str(within) else path: content})
    one = HandIn(upload, script)
    find_owners([one], sheets.students, ())
    name, has_sheet = one.student.label if one.student else upload.path.name, True
    if not sheets.students:
        scheme = sheets.scheme(sheets.all[0])
        name, has_sheet = scheme.options.student or name, scheme.has_sheet_for(script.entries)
    if not (report := report_on(sheets, one, name, has_sheet)):
        raise TracerError(why_unmatched(sheets, one))
    report._aliases += (upload.path.stem,)
    return report
