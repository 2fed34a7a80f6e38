"""The students of a class, and names for their files."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _
from tracer.basics.warning import warn
from tracer.coursework.options import MOST_VARIANTS
from tracer.coursework.platforms.class_lists import class_list
from tracer.coursework.platforms.people import ID_KINDS, Person, plain_words, words_of
from tracer.data.reading import companion_encoding, open_file, read_records
from tracer.data.table import Record, likeness, quoted, tidy

_LONGEST_NAME, _LONGEST_STEM = 100, 40
# Windows keeps these for devices, whatever the ending.
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_NUMBERED = re.compile(r"Variant (\d{3})")
_LIKE_AN_ID = re.compile(r"\d+|\S+@\S+\.\S+")
# By its words, or by a course's code or a year.
_LIKE_A_TITLE = re.compile(
    r"\b(roster|students|class ?list|course|section|semester|(teilnehmer|klassen|kurs)liste)\b"
    r"|名单|\b(?-i:[A-Z]+) ?\d{3}|\b20\d\d\b",
    re.IGNORECASE,
)


class Student(NamedTuple):
    """`label` is on their sheet, and seeds it: their name, with an ID if another shares it."""

    label: str
    stem: str
    person: Person

    @property
    def is_numbered(self) -> bool:
        return bool(_NUMBERED.fullmatch(self.label))


def numbered(count: int) -> list[Person]:
    # Padded to a fixed width, so that a larger class renames nobody.
    return [Person(f"Variant {number:03}") for number in range(1, count + 1)]


def shown_label(label: str) -> str:
    """A numbered variant's label is kept in English, and shown in the paper's language."""
    found = _NUMBERED.fullmatch(label)
    return str(_("Variant {number}", number=found[1])) if found else label


def read_roster(
    source: files.FilePath | Iterable[str], encoding: str | None = None
) -> list[Person]:
    """A list of names, or a file: a name to a line, or a table of students."""
    if isinstance(source, str | os.PathLike):
        people = _people_in(source, encoding)
    else:
        people = [Person(name) for name in map(tidy, map(str, source)) if name]
    if not 0 < len(people) <= MOST_VARIANTS:
        raise TracerError(f"A roster needs from 1 to {MOST_VARIANTS} names, not {len(people):,}.")
    if name := next((p.name for p in people if len(p.name) > _LONGEST_NAME), None):
        raise TracerError(f"{quoted(name)} in the roster is too long for a name. Shorten it.")
    return people


def enrol(people: Sequence[Person], earlier: Sequence[Student] = ()) -> list[Student]:
    """Those who are among the `earlier` keep their label and files, and so their sheet."""
    namesakes: dict[str, list[Person]] = {}
    for person in people:
        namesakes.setdefault(likeness(person.name), []).append(person)
    stems = {student.label: student.stem for student in earlier}
    students: dict[str, Student] = {}
    for person in people:
        label = _label(person, namesakes[likeness(person.name)], earlier)
        if label in students:
            raise TracerError(f"The roster has {quoted(label)} twice. Tell them apart by an ID.")
        if label not in stems:
            is_taken = stem_of(label) in stems.values()
            stems[label] = stem_of(label, is_taken)
        students[label] = Student(label, stems[label], person)
    return list(students.values())


def stem_of(name: str, is_taken: bool = False) -> str:
    """A file name that any system takes. Where two names might share it, it ends in a code."""
    stem = plain_words(name)
    is_whole = "".join(words_of(name)).isascii() and 0 < len(stem) <= _LONGEST_STEM
    if is_taken or not is_whole or _DEVICES.fullmatch(stem):
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
        return f"{stem[:_LONGEST_STEM].rstrip('-') or 'student'}-{digest}"
    return stem


def _label(person: Person, namesakes: Sequence[Person], earlier: Sequence[Student]) -> str:
    for student in earlier:
        may_be_them = student.person.name == person.name and not person.is_not(student.person)
        if may_be_them and any(person.agrees_on(student.person, kind) for kind in ID_KINDS):
            return student.label
    if len(namesakes) == 1:
        return person.name
    for kind in ID_KINDS:
        if len({other.ids[kind] for other in namesakes if kind in other.ids}) == len(namesakes):
            return f"{person.name} ({person.ids[kind]})"
    raise TracerError(
        f"The roster has {quoted(namesakes[0].name)} and {quoted(namesakes[1].name)}. Tell them "
        'apart, by an initial, or by a column headed "ID".'
    )


def _people_in(path: files.FilePath, table_encoding: str | None) -> list[Person]:
    content, name = open_file(path)
    encoding = companion_encoding(content, name, table_encoding)
    records, separator = read_records(content, name, encoding)
    lines = [Record(line, list(filter(None, cells))) for line, cells in records if any(cells)]
    typed = files.decode(content, name, encoding).split("\n") if separator else []
    whole = [
        Record(line, [tidy(typed[line - 1]) if typed and cells[1:] else " ".join(cells)])
        for line, cells in lines
    ]
    if table := class_list(records, name, whole):
        # A student who is in two sections may be listed twice.
        once = {(p.name, *p.ids.items()) if p.ids else p: p for p, _cells in table.rows}
        return list(once.values())
    widths = Counter(len(record.cells) for record in lines)
    has_ids = any(_LIKE_AN_ID.fullmatch(c) for r in lines[1:] if r.cells[1:] for c in r.cells)
    is_table = has_ids or (lines and widths.most_common(1)[0][0] > 2)
    # A first line with an ID in it is a student's, and any other is a header that we don't know.
    if is_table and not any(map(_LIKE_AN_ID.fullmatch, lines[0].cells)):
        raise TracerError(
            f'{name} has no column of names. Head one "name", or two "first name" and "last name".'
        )
    names = [record.cells[0] for record in whole]
    if len(lines) > 2 and lines[1].line - lines[0].line > lines[2].line - lines[1].line:
        warn(f"{quoted(names.pop(0))} stands apart in {name}, and is taken for a title.")
    elif names[1:] and [name for name in names if _LIKE_A_TITLE.search(name)] == names[:1]:
        warn(f"{quoted(names.pop(0))} heads {name}, and is taken for a title.")
    return list(map(Person, names))
