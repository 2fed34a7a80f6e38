"""Whose a file is: which student's sheet it answers, and which line of the gradebook is theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tracer.basics.errors import TracerError
from tracer.basics.student_errors import for_student
from tracer.coursework.marking.reading.answer_files import Script, read_script
from tracer.coursework.platforms.downloads import Upload
from tracer.coursework.platforms.people import Person, candidates, named_in
from tracer.coursework.platforms.roster import Student


@dataclass(eq=False)
class HandIn:
    """One file. A `script` that is a str says why it is unreadable, and `doubt` why nobody's."""

    upload: Upload
    script: Script | str
    student: Student | None = None
    row: int | None = None
    doubt: str = ""
    flags: list[str] = field(default_factory=list)

    @property
    def answers(self) -> tuple[tuple[str, str], ...]:
        entries = () if isinstance(self.script, str) else self.script.entries
        return tuple((entry.name, entry.text) for entry in entries if entry.text)

    @property
    def stamp(self) -> str:
        return "" if isinstance(self.script, str) else self.script.student

    @property
    def title(self) -> str:
        """The words that may name its owner."""
        return self.upload.name if self.upload.sender else str(self.upload.path.with_suffix(""))


def opened(upload: Upload) -> HandIn:
    if isinstance(upload.content, str):
        return HandIn(upload, upload.content)
    try:
        return HandIn(upload, read_script(upload.content, upload.name))
    except TracerError as error:
        return HandIn(upload, for_student(error))


def find_owners(
    hand_ins: Sequence[HandIn], students: Sequence[Student], rows: Sequence[Person]
) -> None:
    """What the platform says comes first. A file's own name and words can only fill a gap."""
    people = [student.person for student in students]
    for one in hand_ins:
        if sender := one.upload.sender:
            one.row = _only(one, candidates(sender, rows), rows)
            found = candidates(sender if one.row is None else rows[one.row], people)
            at = _only(one, found, people)
            one.student = None if at is None else students[at]
    taken = {one.student.label for one in hand_ins if one.student}
    for one in hand_ins:
        if not one.student and not one.doubt:
            _by_its_own_words(one, students, taken, rows)
        if one.student and one.stamp not in ("", one.student.label):
            one.flags.append(f"The answer file was made for {one.stamp}.")
        if rows and one.row is None and not one.upload.sender:
            is_named = one.student and not one.student.is_numbered
            found = candidates(one.student.person, rows) if one.student and is_named else []
            one.row = _only(one, found if is_named else named_in(one.title, _names(rows)), rows)


def counted(hand_ins: Sequence[HandIn]) -> list[HandIn]:
    """Of one student's files, those to mark. More than one means that the teacher must choose."""
    attempts = sorted({one.upload.attempt for one in hand_ins})
    latest = [one for one in hand_ins if one.upload.attempt == attempts[-1]]
    # A scan of the working, or the empty template, may stand beside the answers.
    kept = list({one.answers: one for one in latest if one.answers}.values())
    if not kept:
        kept = [min(latest, key=lambda o: (isinstance(o.script, str), not o.upload.is_answer_file))]
        if any(one.answers for one in hand_ins):
            kept[0].flags.append("The latest attempt has no answers, though an earlier one has.")
    if len(kept) > 1 and all(one.upload.number for one in kept):
        kept = [max(kept, key=lambda one: one.upload.number)]
        kept[0].flags.append(f"Of several answer files, the last counts: {kept[0].upload.name}.")
    return kept


def _by_its_own_words(
    one: HandIn, students: Sequence[Student], taken: set[str], rows: Sequence[Person]
) -> None:
    sender, people = one.upload.sender, [student.person for student in students]
    stamped = [at for at, student in enumerate(students) if student.label == one.stamp]
    names = [(s.stem, s.label, *own) for s, own in zip(students, _names(people), strict=True)]
    named = named_in(one.title, names)
    if sender:
        # A template can't be renamed by mistake, and a sender can't pass as somebody else.
        found = stamped or named or named_in(one.upload.path.stem, names)
    else:
        found = [at for at in stamped if at in named] or named or stamped
    if (at := _only(one, found, people)) is None:
        return
    student = students[at]
    if sender and not student.is_numbered:
        person = sender if one.row is None else rows[one.row]
        if student.label in taken or person.is_not(student.person):
            return
        one.flags.append(f"It came from {person.name}, and only the file names {student.label}.")
    one.student = student


def _names(people: Sequence[Person]) -> list[tuple[str, ...]]:
    """A short number in a file's name is likelier to be the week's than a student's."""
    return [
        (person.name, *(text for text in person.known_as if len(text) > 4 or not text.isdigit()))
        for person in people
    ]


def _only(one: HandIn, found: Sequence[int], people: Sequence[Person]) -> int | None:
    if len(found) > 1:
        one.doubt = f"It could be {' or '.join(people[at].described for at in found)}."
    return found[0] if len(found) == 1 else None
