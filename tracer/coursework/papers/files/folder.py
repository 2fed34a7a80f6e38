"""A homework's folder. It remembers what was written there, so that no edit or sheet is lost."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from tracer.basics import files
from tracer.basics.errors import TracerError, counted
from tracer.basics.together import write_together
from tracer.coursework.papers.files.editions import edition_of, student_of
from tracer.coursework.platforms.people import Person
from tracer.coursework.platforms.roster import Student, stem_of

RECIPE, RECIPES, EARLIER = "recipe.toml", "recipes", "earlier"
_RECORD = ".tracer-homework.json"
_FILES_NAMED = 5


class _Record(msgspec.Struct, omit_defaults=True):
    """Each file's digest, the students' labels in turn, and what the roster said of them."""

    files: dict[str, str]
    students: list[str]
    people: dict[str, Person] = {}


class Folder:
    # What the teacher is told when an edition is replaced.
    on_replacing = (
        "These sheets differ from those that were in {folder}, which are now in {kept}. `tracer "
        "check` marks each script against the sheet that it answers. If the earlier sheets were "
        "never handed out, delete that folder."
    )

    def __init__(self, path: files.FilePath) -> None:
        self.path = Path(path)
        if self.path.exists() and not self.path.is_dir():
            raise TracerError(f"Cannot write to {path}: it is a file. Name a folder.")
        # Without a readable record every file counts as the teacher's own.
        self._record = _Record({}, [])
        with suppress(OSError, msgspec.DecodeError, ValueError, RecursionError):
            self._record = msgspec.json.decode((self.path / _RECORD).read_bytes(), type=_Record)
        # A folder may come from anyone, so its record is believed only about what lies inside it.
        self._digests = {n: d for n, d in self._record.files.items() if self._is_inside(n)}

    @cached_property
    def variants(self) -> dict[str, Path]:
        """The saved recipes, by their students' labels."""
        found: dict[str, Path] = {}
        for path in sorted((self.path / RECIPES).glob("[!.]*.toml")):
            label = student_of(files.read_bytes(path))
            found[label if label and label not in found else path.stem] = path
        return found

    @cached_property
    def students(self) -> list[Student]:
        """Those who have had a variant, in the order in which they got it."""
        return [
            Student(
                label,
                self.variants[label].stem if label in self.variants else stem_of(label),
                self._record.people.get(label) or Person(label),
            )
            for label in dict.fromkeys([*self._record.students, *self.variants])
        ]

    @property
    def holds_an_exam(self) -> bool:
        """An exam's saved recipes are its exercises, and belong to no student."""
        is_ours = any(name.startswith(f"{RECIPES}/") for name in self._digests)
        return is_ours and not self._record.students

    @property
    def class_recipe(self) -> Path | None:
        """Beside variants, a recipe that Tracer didn't write is their source, and no sheet."""
        is_a_sheet = RECIPE in self._digests or not self.variants
        return self.path / RECIPE if is_a_sheet and (self.path / RECIPE).is_file() else None

    @property
    def earlier(self) -> list["Folder"]:
        """The editions that later runs replaced, with the latest first."""
        kept = [p for p in (self.path / EARLIER).glob("*") if p.name.isdecimal() and p.is_dir()]
        return [Folder(path) for path in sorted(kept, key=lambda path: -int(path.name))]

    def holds(self, name: str, content: bytes) -> bool:
        return self._digest_of(name) == _digest(content)

    def is_as_written(self, name: str) -> bool:
        return name in self._digests and self._digest_of(name) == self._digests[name]

    def refuse_to_lose(self, contents: Mapping[str, bytes | None]) -> None:
        """None stands for a file that is yet to be made."""
        edited = [
            name
            for name, content in contents.items()
            if self._digest_of(name) not in (None, self._digests.get(name))
            and not (content is not None and self.holds(name, content))
        ]
        if edited:
            verb = "has been" if len(edited) == 1 else "have been"
            raise TracerError(
                f"In {self.path}, {_some(edited)} {verb} edited, or not written by Tracer. Nothing "
                "was changed. Use --force to write over, or choose another folder."
            )

    def write(
        self,
        contents: Mapping[str, bytes],
        current: Collection[str],
        students: Sequence[Student],
        inputs: Sequence[files.FilePath],
    ) -> list[str]:
        """All or nothing. `current` also names the files that stay. Returns what to warn of."""
        changes: dict[str, bytes | None] = {}
        old = self._existing(self._digests.keys() - set(current))
        warnings = []
        if self._is_replaced_by(contents, current):
            number = 1 + max((int(folder.path.name) for folder in self.earlier), default=0)
            kept = f"{EARLIER}/{number}"
            names = self._existing([*self._digests, *self._recipes(), *current, _RECORD])
            changes = {f"{kept}/{name}": files.read_bytes(self.path / name) for name in names}
            changes |= dict.fromkeys({*old, *self._recipes()} - set(current))
            warnings.append(self.on_replacing.format(folder=self.path, kept=self.path / kept))
        elif old:
            warnings.append(f"Left from an earlier run, and perhaps out of date: {_some(old)}.")
        digests = {n: d for n, d in self._digests.items() if n not in changes}
        digests |= {name: _digest(content) for name, content in contents.items()}
        written = {**contents, _RECORD: self._new_record(digests, students)}
        changes |= {name: new for name, new in written.items() if not self.holds(name, new)}
        write_together({self.path / name: new for name, new in changes.items()}, inputs)
        return warnings

    def _is_replaced_by(self, contents: Mapping[str, bytes], current: Collection[str]) -> bool:
        """Whether a sheet changes, or one for the class and variants take each other's place."""
        return any(
            edition_of(contents[name]) != edition_of(files.read_bytes(self.path / name))
            if name in contents
            else name not in current and (name == RECIPE or RECIPE in current)
            for name in self._recipes()
        )

    def _recipes(self) -> list[str]:
        names = [path.relative_to(self.path).as_posix() for path in self.variants.values()]
        # With no record, a lone recipe is a sheet's if its key is beside it.
        is_ours = RECIPE in self._digests or (not names and (self.path / "key.csv").is_file())
        own = [name for name in names if name in self._digests or not self._digests]
        return self._existing([*own, *([RECIPE] if is_ours else [])])

    def _new_record(self, digests: Mapping[str, str], students: Sequence[Student]) -> bytes:
        everyone = {student.label: student.person for student in (*self.students, *students)}
        people = {label: person for label, person in everyone.items() if person.ids}
        record = _Record(dict(sorted(digests.items())), list(everyone), people)
        return (json.dumps(msgspec.to_builtins(record), indent=1) + "\n").encode()

    def _existing(self, names: Iterable[str]) -> list[str]:
        return sorted({name for name in names if (self.path / name).is_file()})

    def _is_inside(self, name: str) -> bool:
        return not Path(name).anchor and ".." not in Path(name).parts and "\0" not in name

    def _digest_of(self, name: str) -> str | None:
        path = self.path / name
        return _digest(files.read_bytes(path)) if path.is_file() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _some(names: Sequence[str]) -> str:
    first, rest = ", ".join(names[:_FILES_NAMED]), len(names) - _FILES_NAMED
    return f"{first} and {counted(rest, 'more file')}" if rest > 0 else first
