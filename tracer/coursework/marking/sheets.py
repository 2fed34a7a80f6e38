"""Every sheet that a class may have been handed, and which of them a script answers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import Catalogue
from tracer.coursework.marking.points import Scheme
from tracer.coursework.marking.reading.answer_files import Script
from tracer.coursework.marking.reports import Report
from tracer.coursework.papers.files.editions import edition_of
from tracer.coursework.papers.files.folder import RECIPE, RECIPES, Folder
from tracer.coursework.platforms.roster import Student

USE_FOLDER = "Mark against the folder that `tracer homework` wrote, or a recipe saved in it."
# A student may fill an old template from a new sheet, so it counts for only a few right answers.
_WORTH_OF_STAMP = 2.5


class Sheet(NamedTuple):
    """`student` is None if the whole class has it. `earlier` is its folder, if it was replaced."""

    recipe: files.FilePath
    student: Student | None = None
    earlier: Path | None = None


class Sheets:
    """From a homework's folder, or from one recipe. The latest sheets come first."""

    def __init__(self, source: files.FilePath, follow_through: float | str | None) -> None:
        self._follow_through = follow_through
        self._schemes: dict[Sheet, Scheme] = {}
        self.all = list(_sheets_in(Folder(source))) if Path(source).is_dir() else [Sheet(source)]
        if not self.all:
            raise TracerError(f"{source} has no {RECIPE}, and no {RECIPES} folder. {USE_FOLDER}")
        self.students = list({s.student.label: s.student for s in self.all if s.student}.values())
        self.current = [sheet for sheet in self.all if sheet.earlier == self.all[0].earlier]
        self.is_shared = any(not sheet.student for sheet in self.current)

    @property
    def _language(self) -> Catalogue | None:
        return self.scheme(self.all[0])._language

    def of(self, student: Student | None) -> list[Sheet]:
        return [sheet for sheet in self.all if sheet.student in (None, student)]

    def report(
        self, name: str, student: Student | None, script: Script, has_sheet: bool
    ) -> Report | None:
        """None if the script has no owner, and fits no sheet that the whole class had."""
        reports = {
            s: self.scheme(s).report(name, script.entries, has_sheet) for s in self.of(student)
        }
        if len(reports) == 1 and (student or self.is_shared):
            ((sheet, report),) = reports.items()
        elif reports:
            fits = {sheet: _fit(sheet, report, script) for sheet, report in reports.items()}
            sheet = max(fits, key=fits.__getitem__)
            report, given = reports[sheet], sum(bool(entry.text) for entry in script.entries)
            if not (student or self.is_shared or 2 * fits[sheet][0] > given):
                return None
            if any(
                fits[s] == fits[sheet] and r.points != report.points for s, r in reports.items()
            ):
                report.flags.append("It fits two editions equally, and is marked by the later.")
        else:
            return None
        if sheet.earlier:
            report.flags.append(
                f"It answers the earlier sheet in {sheet.earlier}, and is so marked."
            )
        return report

    def others(self, student: Student) -> Iterator[tuple[str, Scheme]]:
        for sheet in self.all:
            if sheet.student and sheet.student != student:
                yield sheet.student.label, self.scheme(sheet)

    def scheme(self, sheet: Sheet) -> Scheme:
        if sheet not in self._schemes:
            self._schemes[sheet] = Scheme(sheet.recipe, self._follow_through)
        if (scheme := self._schemes[sheet]).is_varied:
            raise TracerError(
                f"The sheets of {sheet.recipe} have tables other than its own. {USE_FOLDER}"
            )
        return scheme


def _sheets_in(folder: Folder) -> Iterator[Sheet]:
    if folder.holds_an_exam:
        example = next(iter(folder.variants.values()), folder.path / RECIPES)
        raise TracerError(
            f"{folder.path} holds an exam, which is marked by its schemes. To check the answers to "
            f"one exercise, name its recipe, such as {example}."
        )
    known: list[Student] = []
    for edition in (folder, *folder.earlier):
        earlier = None if edition is folder else edition.path
        students = {student.label: student for student in edition.students}
        # A name that was corrected comes later in the roster than the one that it replaced.
        owners = {label: _one_of(known, students[label]) for label in reversed(students)}
        for label, recipe in edition.variants.items():
            yield Sheet(recipe, owners[label], earlier)
        if edition.class_recipe:
            yield Sheet(edition.class_recipe, None, earlier)


def _one_of(known: list[Student], student: Student) -> Student:
    """The same student, if they are known already by their label or an ID. Else they now are."""
    for other in known:
        if other.label == student.label or other.person.is_surely(student.person):
            return other
    known.append(student)
    return student


def _fit(sheet: Sheet, report: Report, script: Script) -> tuple[float, int]:
    statuses: Sequence[str] = [mark.status for mark in report.marks]
    is_stamped = script.edition and script.edition == edition_of(files.read_bytes(sheet.recipe))
    return statuses.count("correct") + _WORTH_OF_STAMP * bool(is_stamped), -statuses.count("blank")
