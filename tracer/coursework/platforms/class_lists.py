"""A table of students, as a teacher types it or a course platform exports it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracer.basics.errors import TracerError
from tracer.coursework.platforms.people import ID_KINDS, Person, words_of
from tracer.data.table import Record, quoted

# What a column holds, by its heading, with the likeliest first. Moodle translates its headings.
_HEADINGS = {
    "name": "name, student, full name, student name, names, students, vollständiger name, "
    "nom complet, nombre completo, 姓名, 全名",
    "first": "first name, given name, first, forename, first names, given names, vorname, prénom, "
    "nombre, 名",
    "last": "last name, surname, family name, last, nachname, familienname, nom de famille, nom, "
    "apellido(s), apellidos, apellido, 姓",
    "number": "student id, sis user id, id number, student number, student no, matrikelnummer, "
    "id-nummer, 学号, id",
    "username": "username, sis login id, login, login id, user id, netid, anmeldename, 用户名",
    "email": "email address, email, mail, e-mail-adresse, adresse de courriel, "
    "dirección de correo, 电子邮件地址",
    "participant": "identifier, id, identifiant, identificador",
}
_PARTICIPANT = re.compile(r"(?:participant|teilnehmer|参与者)\D*(\d+)", re.IGNORECASE)
_POINTS_ROW = "points possible"
_TEST_STUDENT = ("student, test", "test student")
_SUMS = ("total", "totals", "average", "mean", "overall average")
_TITLE_LINES = 20


class Row(NamedTuple):
    person: Person
    record: Record


class ClassList(NamedTuple):
    """`columns` says where each kind of name and ID is. `points` is Canvas's row of maximums."""

    header: Record
    columns: dict[str, int]
    rows: list[Row]
    points: Record | None


def class_list(
    records: Sequence[Record], name: str, whole: Sequence[Record] = ()
) -> ClassList | None:
    """None if no line is a header that names or identifies students.

    `whole` are the lines uncut, for under a lone heading a comma is part of the name.
    """
    filled = [Record(line, list(cells)) for line, cells in records if any(cells)]
    headed = [at for at in range(min(len(filled), _TITLE_LINES)) if _is_header(filled, at)]
    if not headed:
        return None
    # A title may have a heading's word in it, as "Students, 2026" does.
    start = max(headed, key=lambda at: _likeness_to_header(filled[at].cells))
    header, body = filled[start], filled[start + 1 :]
    if len(header.cells) == 1 and whole:
        body = [record for record in whole if record.line > header.line]
    columns = _columns(header.cells)
    is_points = [_POINTS_ROW in map(str.casefold, record.cells) for record in body]
    points = body[is_points.index(True)] if any(is_points) else None
    body = [r for r in body if r is not points and r.cells != header.cells]
    _sort_out_ids(columns, header, body, has_points=bool(points))
    return ClassList(header, columns, list(_rows(header, body, columns, name)), points)


def heading_of(cell: str) -> str:
    """Without capitals, marks and spaces, so that LastName is Last name."""
    return "".join(words_of(cell))


def cell_at(record: Record, position: int) -> str:
    return record.cells[position] if position < len(record.cells) else ""


def _is_header(records: Sequence[Record], at: int) -> bool:
    """One known word among others may be a name, as in "Last, Ana", unless it heads a table."""
    cells = records[at].cells
    kinds = _columns(cells).keys()
    if len(kinds) != 1 or not any(cells[1:]):
        return bool(kinds)
    is_widest = all(sum(map(bool, above.cells)) < sum(map(bool, cells)) for above in records[:at])
    return is_widest and at + 1 < len(records) and not kinds & {"first", "last"}


def _likeness_to_header(cells: Sequence[str]) -> tuple[int, int]:
    return len(_columns(cells)), -sum(map(bool, cells))


def _columns(cells: Sequence[str]) -> dict[str, int]:
    headings, columns = list(map(heading_of, cells)), {}
    for kind, known in _HEADINGS.items():
        if found := [word for word in map(heading_of, known.split(",")) if word in headings]:
            columns[kind] = headings.index(found[0])
    # Beside a first name alone, "Name" is the surname, and the other way round.
    is_bare = "name" in columns and headings[columns["name"]] == "name"
    if is_bare and ("first" in columns) != ("last" in columns):
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    return columns


def _sort_out_ids(
    columns: dict[str, int], header: Record, body: Sequence[Record], *, has_points: bool
) -> None:
    """ "ID" heads Canvas's numbers, a German Moodle's participants, and a teacher's own."""
    headings = list(map(heading_of, header.cells))
    if (at := columns.pop("participant", None)) is not None:
        if any(_PARTICIPANT.fullmatch(cell_at(record, at)) for record in body):
            columns["participant"] = at
        else:
            columns.setdefault("number", at)
    is_parted = headings[:3] == ["lastname", "firstname", "id"] and "section" in headings
    if "id" in headings and (has_points or {"student", "section"} <= {*headings} or is_parted):
        columns["canvas"] = headings.index("id")
    if columns.get("number") in (columns.get("canvas"), columns.get("participant")):
        columns.pop("number", None)


def _rows(
    header: Record, body: Sequence[Record], columns: dict[str, int], name: str
) -> Iterator[Row]:
    for record in body:
        if any(record.cells[len(header.cells) :]):
            raise TracerError(
                f"Line {record.line} of {name} has more cells than its header. It starts "
                f"{quoted(record.cells[0])}. Put quotes round a name that holds a comma."
            )
        cells = {kind: cell for kind, at in columns.items() if (cell := cell_at(record, at))}
        if participant := _PARTICIPANT.fullmatch(cells.get("participant", "")):
            cells["participant"] = participant[1]
        # A program that took the IDs for numbers may have saved 4021 as 4021.0.
        ids = {
            kind: re.sub(r"^(\d+)\.0$", r"\1", cells[kind]) for kind in ID_KINDS if kind in cells
        }
        own = cells.get("name") or " ".join(cells[p] for p in ("first", "last") if p in cells)
        if "canvas" in columns and own.casefold() in _TEST_STUDENT and "number" not in ids:
            continue
        # Blackboard's test student.
        if ids.get("username", "").endswith("_previewuser"):
            continue
        if ids or (own and own.casefold().rstrip(":") not in _SUMS):
            yield Row(Person(own or next(iter(ids.values())), ids), record)
