"""A platform's own file of grades. One column is filled in, and every other byte stays."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tracer.basics import files
from tracer.basics.arithmetic import round_half_away
from tracer.basics.errors import TracerError, did_you_mean
from tracer.coursework.platforms.class_lists import cell_at, class_list, heading_of
from tracer.coursework.platforms.people import named_in
from tracer.data.reading import companion_encoding, open_file, read_records
from tracer.data.table import quoted, tidy

_GRADE = "grade, bewertung, note, calificación, 成绩, points, mark, score"
_MAXIMUM = "maximum grade, bestwertung, note maximale, calificación máxima, 最高成绩"
_SCALE = "scale, skala, barème, escala"
# An assignment, as Canvas and Blackboard head it.
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)|(.*?) ?(?:\[([^\[]*)\])? ?\|\d+")
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,9})?")
_EXCUSED = ("ex", "exempt")
_PLACES = 2


class Grade(NamedTuple):
    points: float
    possible: float


class Gradebook:
    """`titles` are the homework's own names, by which its column is known among several."""

    def __init__(
        self, path: files.FilePath, column: str | None, titles: Sequence[str], possible: float
    ) -> None:
        self._content, self.name = open_file(path)
        self._encoding = companion_encoding(self._content, self.name, None)
        records, self._separator = read_records(self._content, self.name, self._encoding)
        if not self._separator:
            raise TracerError(f"{self.name} is not CSV. Give the gradebook as it was downloaded.")
        if not (table := class_list(records, self.name)):
            raise TracerError(f"{self.name} has no column of students' names or IDs.")
        self._table, self.people = table, [row.person for row in table.rows]
        if self._headed(_SCALE):
            raise TracerError(f"{self.name} grades by a scale. Set the assignment to points.")
        self._column = self._asked(column) if column else self._found(titles, possible)

    def filled(self, grades: Mapping[int, Grade]) -> tuple[bytes, list[str]]:
        """The file with these grades, by position in `people`, and what the teacher should know."""
        cells, notes, scaled = {}, [], set()
        for at, (points, possible) in sorted(grades.items()):
            person, record = self._table.rows[at]
            before, most = cell_at(record, self._column), self._maximum(self._column, at)
            if before.casefold() in _EXCUSED:
                notes.append(f"{person.name} is excused in {self.name}, and stays so.")
                continue
            if most and possible and abs(most - possible) > 0.5 * 10**-_PLACES:
                points = points * most / possible
                scaled.add(f"Marks out of {possible:g} are scaled to its maximum of {most:g}.")
            cells[record.line] = cell = self._written(points)
            if _NUMBER.fullmatch(before) and _number(before) != _number(cell):
                notes.append(f"{person.name} had {before} in {self.name}, and now has {cell}.")
        heading = quoted(self._table.header.cells[self._column])
        done = f"The column {heading} of {self.name} is filled in for {len(cells)} of "
        done += f"{len(self.people)} students."
        return self._with(cells), [" ".join([done, *sorted(scaled)]), *notes]

    def _asked(self, column: str) -> int:
        headers = self._table.header.cells
        found = [at for at, cell in enumerate(headers) if cell == tidy(column)] or [
            at for at, title in self._assignments() if heading_of(title) == heading_of(column)
        ]
        if len(found) != 1 or found[0] in self._table.columns.values():
            raise TracerError(
                f"{self.name} has no one column of grades headed {quoted(column)}. "
                + did_you_mean(column, headers)
            )
        return found[0]

    def _found(self, titles: Sequence[str], possible: float) -> int:
        assignments = dict(self._assignments())
        named = [
            at
            for at, name in assignments.items()
            if any(heading_of(name) == heading_of(t) or named_in(name, [[t]]) for t in titles if t)
        ]
        waiting = [
            at
            for at in assignments
            if self._maximum(at, 0) == possible
            and not any(_NUMBER.fullmatch(cell_at(row.record, at)) for row in self._table.rows)
        ]
        for found in (list(assignments) or self._headed(_GRADE), named, waiting):
            if len(found) == 1:
                return found[0]
        choices = ", ".join(map(quoted, assignments.values()))
        raise TracerError(
            f"Cannot tell which column of {self.name} takes the grades. Name it with --column"
            + (f": {choices}." if choices else ", or download a file that has the assignment.")
        )

    def _assignments(self) -> Iterator[tuple[int, str]]:
        points = self._table.points
        for at, cell in enumerate(self._table.header.cells):
            is_total = points and cell_at(points, at) == "(read only)"
            if (match := _ASSIGNMENT.fullmatch(cell)) and not is_total:
                yield at, match[1] or match[2] or ""

    def _headed(self, known: str) -> list[int]:
        headings = set(map(heading_of, known.split(",")))
        return [at for at, c in enumerate(self._table.header.cells) if heading_of(c) in headings]

    def _maximum(self, column: int, row: int) -> float | None:
        found = _NUMBER.search(self._stated_maximum(column, row))
        return _number(found[0]) if found else None

    def _stated_maximum(self, column: int, row: int) -> str:
        """Canvas has a row for it, Moodle a column, and Blackboard a part of the heading."""
        if self._table.points:
            return cell_at(self._table.points, column)
        if (columns := self._headed(_MAXIMUM)) and self._table.rows:
            return cell_at(self._table.rows[row].record, columns[0])
        match = _ASSIGNMENT.fullmatch(self._table.header.cells[column])
        return (match and match[3]) or ""

    def _written(self, points: float) -> str:
        text = f"{round_half_away(points, _PLACES):f}"
        return text.replace(".", ",") if "," in self._stated_maximum(self._column, 0) else text

    def _with(self, cells: Mapping[int, str]) -> bytes:
        """The reader tidies cells, so these are put into the text as it came, by their lines."""
        encoding = self._encoding or "utf_8"
        if encoding == "utf_16":
            is_big = self._content.startswith(codecs.BOM_UTF16_BE)
            encoding = "utf_16_be" if is_big else "utf_16_le"
        text = self._content.decode(encoding)
        starts = [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", text))]
        for line, cell in sorted(cells.items(), reverse=True):
            text = _with_cell(text, starts[line - 1], self._column, cell, self._separator)
        return text.encode(encoding)


def _with_cell(text: str, at: int, column: int, new: str, separator: str) -> str:
    cell = re.compile(rf'(?: *"(?:[^"]|"")*+")?[^{re.escape(separator)}\r\n]*')

    def end_of_cell(start: int) -> int:
        return found.end() if (found := cell.match(text, start)) else start

    for passed in range(column):
        at = end_of_cell(at)
        if not text.startswith(separator, at):
            # The line stops short of the column.
            text = text[:at] + separator * (column - passed) + text[at:]
        at += 1
    needs_quotes = separator in new or text.startswith('"', at)
    return text[:at] + (f'"{new}"' if needs_quotes else new) + text[end_of_cell(at) :]


def _number(text: str) -> float:
    return float(text.replace(",", "."))
