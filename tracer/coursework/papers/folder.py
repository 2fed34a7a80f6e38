"""A homework's folder. It remembers what was written there, so that edits are never lost."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import ngettext

RECIPE, RECIPES = "recipe.toml", "recipes"
_RECORD = ".tracer-homework.json"
_FILES_NAMED, _WRITERS = 5, 8


class Folder:
    """`students` are those who have had a variant, in the order in which they got it."""

    def __init__(self, path: files.FilePath) -> None:
        self.path = Path(path)
        if self.path.exists() and not self.path.is_dir():
            raise TracerError(f"Cannot write to {path}: it is a file. Name a folder.")
        self._digests: dict[str, str] = {}
        self.students: list[str] = []
        # Without a readable record every file counts as the teacher's own.
        with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
            record = json.loads((self.path / _RECORD).read_bytes())
            self._digests, self.students = dict(record["files"]), list(map(str, record["students"]))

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
        students: Sequence[str],
        inputs: Sequence[files.FilePath],
    ) -> None:
        """The record is saved whatever happens, so that a run cut short can be run again."""
        self.students += [student for student in students if student not in self.students]
        for folder in {self.path, *((self.path / name).parent for name in contents)}:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise TracerError(f"Cannot make {folder}: {str(error.strerror).lower()}.") from None

        def write_one(name: str) -> None:
            if not self.holds(name, contents[name]):
                files.write_file(self.path / name, contents[name], inputs=inputs)
            self._digests[name] = _digest(contents[name])

        try:
            # Each file waits for the disk, and they may as well wait together.
            with ThreadPoolExecutor(_WRITERS) as pool:
                list(pool.map(write_one, contents))
        finally:
            record = {"files": dict(sorted(self._digests.items())), "students": self.students}
            files.write_file(self.path / _RECORD, json.dumps(record, indent=1) + "\n")

    def leftovers(self, current: Iterable[str]) -> str | None:
        """A warning about the files of an earlier run that this one has not renewed."""
        old = sorted(self._digests.keys() - set(current))
        old = [name for name in old if (self.path / name).exists()]
        if not old:
            return None
        return f"Left from an earlier run, and perhaps out of date: {_some(old)}."

    def _digest_of(self, name: str) -> str | None:
        path = self.path / name
        return _digest(files.read_bytes(path)) if path.is_file() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _some(names: Sequence[str]) -> str:
    first, rest = ", ".join(names[:_FILES_NAMED]), len(names) - _FILES_NAMED
    more = ngettext("{first} and {count} more file", "{first} and {count} more files", rest)
    return str(more.filled(first=first)) if rest > 0 else first
