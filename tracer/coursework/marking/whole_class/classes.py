"""Marking all that a class handed in, and what goes back to the course platform."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _, in_its_language
from tracer.coursework.marking.reports import Grades, Report, text_of
from tracer.coursework.marking.sheets import USE_FOLDER, Sheets
from tracer.coursework.marking.whole_class.copying import flag_copy
from tracer.coursework.marking.whole_class.owners import HandIn, counted, find_owners, opened
from tracer.coursework.platforms.downloads import Upload
from tracer.coursework.platforms.gradebooks import Grade, Gradebook
from tracer.coursework.platforms.people import Person, candidates
from tracer.coursework.platforms.returns import can_be_returned, feedback_zip
from tracer.coursework.platforms.roster import Student
from tracer.document.blocks import Document, Section
from tracer.document.plain import bullets, step

_FEEDBACK_WIDTH = 88


class Marked(NamedTuple):
    """`upload` is None if nothing came. `row` is the student's position in the gradebook."""

    report: Report
    upload: Upload | None
    row: int | None
    is_matched: bool = True


class ClassGrades(Grades):
    """`missing` are the students who handed in nothing, and `unmatched` the files of nobody."""

    def __init__(
        self, marked: Sequence[Marked], book: Gradebook | None, inputs: Sequence[files.FilePath]
    ) -> None:
        super().__init__([one.report for one in marked], inputs)
        self.missing = tuple(one.report.name for one in marked if not one.upload)
        self.unmatched = tuple(str(m.upload.path) for m in marked if m.upload and not m.is_matched)
        self._notes: list[str] = []
        if late := [one.report.name for one in marked if one.upload and one.upload.is_late]:
            self._notes.append(f"Late, and marked like the rest: {'; '.join(late)}.")
        self._marked, self._filled = marked, None
        if book:
            self._filled, notes = book.filled(dict(self._for_gradebook(book)))
            self._notes[:0] = notes

    def save(self, path: files.FilePath) -> None:
        """Write the gradebook, filled in, or if none was given, `to_csv()`."""
        if self._filled is None:
            super().save(path)
        elif str(path).lower().endswith((".xlsx", ".zip")):
            raise TracerError(f"A gradebook is written as it came, so {path} should end in .csv.")
        else:
            files.write_file(path, self._filled, inputs=self._inputs)

    @in_its_language
    def _feedback_zip(self) -> bytes:
        returned = [(one.report, one.upload) for one in self._marked if one.upload]
        if left_out := [report.name for report, upload in returned if not can_be_returned(upload)]:
            self._notes.append(
                f"Canvas takes feedback only on answer files: {'; '.join(left_out)}."
            )
        return feedback_zip(
            (report.name, upload, text_of(report, width=_FEEDBACK_WIDTH))
            for report, upload in returned
        )

    def _for_gradebook(self, book: Gradebook) -> Iterator[tuple[int, Grade]]:
        scripts = Counter(one.row for one in self._marked if one.report.points is not None)
        for report, _upload, row, _is_matched in self._marked:
            if report.points is None:
                continue
            if row is None:
                self._notes.append(f"{report.name} has no line of their own in {book.name}.")
            elif scripts[row] > 1:
                self._notes.append(f"{report.name} is one of several scripts, and is not entered.")
            elif report.waiting:
                self._notes.append(f"{report.name} waits for your marks, and is not entered.")
            else:
                yield row, Grade(report.points, report.possible or 0)

    def _document(self) -> Document:
        document = super()._document()
        if not self._notes:
            return document
        notes = step("notes", _("Notes"), bullets(self._notes))
        return structs.replace(document, sections=(*document.sections, Section("", (notes,))))


@in_its_language
def mark_class(sheets: Sheets, uploads: Sequence[Upload], rows: Sequence[Person]) -> list[Marked]:
    """In the order of the sheets and then of the files, with those that matched nobody last."""
    hand_ins = list(map(opened, uploads))
    find_owners(hand_ins, sheets.students, rows)
    groups: dict[Hashable, list[HandIn]] = {}
    for one in hand_ins:
        groups.setdefault(_whose(one), []).append(one)
    chosen = [counted(group) for group in groups.values()]
    has_sheet = bool(sheets.students) or _answer_a_sheet(sheets, hand_ins)
    marked = [
        (one.student, _marked(sheets, one, rows, has_sheet, is_alone=len(group) == 1))
        for group in chosen
        for one in group
    ]
    marked += _missing(sheets, hand_ins, rows, has_sheet)
    order = {student.label: at for at, student in enumerate(sheets.students)}
    marked.sort(key=lambda m: (not m[1].is_matched, order[m[0].label] if m[0] else len(order)))
    _flag_shared_sheets(marked)
    _tell_apart([one for _student, one in marked], rows)
    return [one for _student, one in marked]


def report_on(sheets: Sheets, one: HandIn, name: str, has_sheet: bool) -> Report | None:
    """None if nobody can tell which sheet it answers."""
    if isinstance(one.script, str):
        if not (one.student or sheets.is_shared):
            return None
        report = sheets.scheme(sheets.of(one.student)[0]).unmarked(name, one.script, has_sheet)
    elif found := sheets.report(name, one.student, one.script, has_sheet):
        report = found
        if one.student:
            flag_copy(report, sheets.others(one.student))
    else:
        return None
    report.flags += one.flags
    report._aliases = _aliases(one.student, one.upload.sender)
    return report


def why_unmatched(sheets: Sheets, one: HandIn) -> str:
    mend = f"Name it as its template was named, such as {sheets.students[0].stem}.csv."
    if one.upload.sender and not sheets.students[0].is_numbered:
        mend = f"{one.upload.sender.described} is not known to the roster."
    return f"Cannot tell whose sheet {one.upload.path.name} answers. {one.doubt or mend}"


def _whose(one: HandIn) -> Hashable:
    if sender := one.upload.sender:
        return tuple(sender.ids.items())
    if one.student:
        return one.student.label
    return one.upload.path.with_suffix("") if one.row is None else one.row


def _answer_a_sheet(sheets: Sheets, hand_ins: Sequence[HandIn]) -> bool:
    scheme = sheets.scheme(sheets.all[0])
    is_of_variant = ("variant-" in one.title.lower() or one.stamp for one in hand_ins)
    if not scheme.options.student and any(is_of_variant):
        raise TracerError(f"These files answer variants, not the recipe's table. {USE_FOLDER}")
    scripts = (one.script for one in hand_ins if not isinstance(one.script, str))
    return any(scheme.has_sheet_for(script.entries) for script in scripts)


def _marked(
    sheets: Sheets, one: HandIn, rows: Sequence[Person], has_sheet: bool, *, is_alone: bool
) -> Marked:
    upload, person = one.upload, one.upload.sender if one.row is None else rows[one.row]
    if one.student and not (person and one.student.is_numbered):
        name = one.student.label
    elif person:
        name = person.name
    else:
        name = upload.path.stem if is_alone else upload.path.name
    if not is_alone and name != upload.path.name:
        name = f"{name} ({upload.name})"
    if not (report := report_on(sheets, one, name, has_sheet)):
        report = Report(upload.path.name, None, None, failure=why_unmatched(sheets, one))
        report._aliases = _aliases(None, person)
        return Marked(report, upload, one.row, is_matched=False)
    report._aliases += _aliases(None, person)
    return Marked(report, upload, one.row, is_matched=not rows or one.row is not None)


def _missing(
    sheets: Sheets, hand_ins: Sequence[HandIn], rows: Sequence[Person], has_sheet: bool
) -> Iterator[tuple[Student | None, Marked]]:
    def absent(name: str, student: Student | None, row: int | None) -> Marked:
        scheme = sheets.scheme((sheets.of(student) or sheets.all)[0])
        report = scheme.unmarked(name, str(_("No answer file was handed in.")), has_sheet)
        report._aliases = _aliases(student, None if row is None else rows[row])
        return Marked(report, None, row)

    heard, entered = {one.student for one in hand_ins}, {one.row for one in hand_ins}
    # Where people are known by name, a numbered variant that nobody answered is nobody's.
    has_people = bool(rows) or any(one.upload.sender for one in hand_ins)
    for student in dict.fromkeys(sheet.student for sheet in sheets.current):
        if student and student not in heard and not (has_people and student.is_numbered):
            found = candidates(student.person, rows)
            row = found[0] if len(found) == 1 else None
            if row is None or row not in entered:
                entered.add(row)
                yield student, absent(student.label, student, row)
    for row, person in enumerate(rows):
        if row not in entered:
            yield None, absent(person.name, None, row)


def _flag_shared_sheets(marked: Sequence[tuple[Student | None, Marked]]) -> None:
    sent = [(s, m.report, m.upload.sender) for s, m in marked if s and m.upload and m.upload.sender]
    for student, report, sender in sent:
        if others := [p.described for s, _r, p in sent if s == student and p.ids != sender.ids]:
            report.flags.append(f"The sheet of {student.label} also came from {'; '.join(others)}.")


def _tell_apart(marked: Sequence[Marked], rows: Sequence[Person]) -> None:
    """Grades are looked up by name, so no two may share one."""

    def by_id(one: Marked) -> str | None:
        person = (one.upload and one.upload.sender) if one.row is None else rows[one.row]
        return person.described if person else None

    def by_path(one: Marked) -> str | None:
        return str(one.upload.path) if one.upload else None

    for other_name in (by_id, by_path):
        counts = Counter(one.report.name for one in marked)
        for one in marked:
            if counts[one.report.name] > 1:
                one.report.name = other_name(one) or one.report.name


def _aliases(student: Student | None, person: Person | None) -> tuple[str, ...]:
    people = [each for each in (student and student.person, person) if each]
    own = (student.label, student.stem) if student else ()
    return (*own, *(text for each in people for text in (each.name, *each.ids.values())))
