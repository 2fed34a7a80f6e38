"""What a class handed in: a zip or a folder, laid out by a course platform or by the teacher.

A zip is read in memory and never unpacked, so no name in it can reach the disk.
"""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.coursework.platforms.people import Person
from tracer.data.table import tidy

ENDINGS = (".csv", ".tsv", ".txt", ".xlsx")
# Only answer files are read, so scans count towards the first limit alone.
MOST_FILES, MOST_BYTES_EACH, MOST_BYTES = 20_000, 20_000_000, 500_000_000

_MOODLE = re.compile(r"(?:.*/)?([^/]*?)_(\d+)_assignsubmission_[a-z]+[_/]*(.*)", re.DOTALL)
_CANVAS = re.compile(r"([^A-Z]*?)_(LATE_|late_)?(\d+)_(?:(\d{1,18})_(.+)|((?:text|link)\.html))")
_BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_RECEIPT = re.compile(r"\ufeff?\w+: (.*) \((.+)\)")
_NAMES_ARE_UTF_8 = 0x800


class Upload(NamedTuple):
    """`name` is the student's own for the file. `content` is a str if it says why there is none.

    `attempt` puts a sender's attempts in order, and `number` is Canvas's for the file.
    """

    path: PurePosixPath
    name: str
    content: bytes | str
    sender: Person | None = None
    attempt: str = ""
    number: int = 0
    is_late: bool = False

    @property
    def is_answer_file(self) -> bool:
        return _is_answer_file(self.path)


def is_download(path: files.FilePath) -> bool:
    """A workbook is a zip too, but is one student's."""
    if os.path.isdir(path) or os.fspath(path).lower().endswith(".zip"):
        return True
    if os.path.isfile(path):
        with suppress(Exception), zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    return False


def read_download(path: files.FilePath) -> list[Upload]:
    found = dict(_in_folder(Path(path)) if os.path.isdir(path) else _in_zip(path))
    if not any(map(_is_answer_file, found)):
        raise TracerError(f"{path} has no answer files. They end in {' '.join(ENDINGS)}")
    return with_senders(found)


def with_senders(found: Mapping[PurePosixPath, bytes | str]) -> list[Upload]:
    """Each file with whoever the platform says handed it in."""
    attempts = {p: match for p in found if (match := _BLACKBOARD.fullmatch(p.name))}
    senders = _blackboard_senders(attempts, found)
    with_files = {match.group(1, 2) for match in attempts.values() if match[3]}
    canvas = {p: match for p in found if (match := _CANVAS.fullmatch(p.name))}
    # Canvas never gives two files one number, as the date in hw_2026_03_ana.csv would.
    numbers = Counter({p.name: match[4] for p, match in canvas.items()}.values())
    uploads = []
    for path, content in found.items():
        upload = Upload(path, path.name, content)
        if match := _MOODLE.fullmatch(str(path)):
            sender = Person(tidy(match[1]), {"participant": match[2]})
            upload = upload._replace(name=match[3] or path.name, sender=sender)
        elif match := attempts.get(path):
            if not match[3] and match.group(1, 2) in with_files:
                continue
            name = match[3] or path.name
            upload = upload._replace(name=name, sender=senders[match[1]], attempt=match[2])
        elif (match := canvas.get(path)) and (not match[4] or numbers[match[4]] == 1):
            sender, name = Person(match[1], {"canvas": match[3]}), match[5] or match[6]
            upload = Upload(path, name, content, sender, "", int(match[4] or 0), bool(match[2]))
        uploads.append(upload)
    return uploads


def _blackboard_senders(
    attempts: Mapping[PurePosixPath, re.Match[str]], found: Mapping[PurePosixPath, bytes | str]
) -> dict[str, Person]:
    """By title_username. Both may hold underscores, so a receipt or the other names part them."""
    starts = sorted({match[1] for match in attempts.values()})
    words = zip(*(start.split("_")[:-1] for start in starts), strict=False)
    title = "_".join(same[0] for same in takewhile(lambda word: len(set(word)) == 1, words))
    usernames = {start: start.removeprefix(title).removeprefix("_") for start in starts}
    senders = {start: Person(name, {"username": name}) for start, name in usernames.items()}
    for path, match in attempts.items():
        if not match[3] and isinstance(content := found[path], bytes):
            said = _RECEIPT.match(content[:500].decode(errors="replace"))
            if said and match[1].endswith(f"_{said[2]}"):
                senders[match[1]] = Person(tidy(said[1]), {"username": said[2]})
    return senders


def _in_folder(folder: Path) -> Iterator[tuple[PurePosixPath, bytes | str]]:
    """Beside loose answer files, a folder that no platform made is the teacher's own affair."""
    is_flat = any(_is_answer_file(p) and not _is_litter(p) for p in _names(folder, "*"))
    for count, name in enumerate(sorted(_names(folder, "**/*"))):
        if _is_litter(name) or (is_flat and name.parent.name and not _MOODLE.fullmatch(str(name))):
            continue
        _check_limits(folder, count + 1, 0)
        path = folder / name
        try:
            yield name, _refusal(name, path.stat().st_size) or files.read_bytes(path)
        except TracerError as error:
            yield name, str(error)


def _names(folder: Path, pattern: str) -> Iterator[PurePosixPath]:
    paths = filter(Path.is_file, folder.glob(pattern))
    return (PurePosixPath(path.relative_to(folder).as_posix()) for path in paths)


def _in_zip(path: files.FilePath) -> Iterator[tuple[PurePosixPath, bytes | str]]:
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise TracerError(f"Cannot read {path}: {files.reason_for(error)}.") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise TracerError(f"{path} is damaged, or not a zip. Download it again.") from None
    with archive:
        _check_limits(path, len(archive.infolist()), 0)
        named = ((_name_of(part), part) for part in archive.infolist() if not part.is_dir())
        parts = {name: part for name, part in named if name.name and not _is_litter(name)}
        sizes = (p.file_size for name, p in parts.items() if not _refusal(name, p.file_size))
        _check_limits(path, 0, sum(sizes))
        for name, part in sorted(parts.items(), key=lambda pair: pair[0]):
            yield name, _refusal(name, part.file_size) or _unpacked(archive, part, name)


def _name_of(part: zipfile.ZipInfo) -> PurePosixPath:
    name = part.filename
    if not part.flag_bits & _NAMES_ARE_UTF_8:
        # Many programs write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(*(step for step in re.split(r"[/\\]", name) if step != ".."))


def _unpacked(archive: zipfile.ZipFile, part: zipfile.ZipInfo, name: PurePosixPath) -> bytes | str:
    # The other methods would unpack in one piece, whatever size the zip declares.
    if part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Damage surfaces as whatever zipfile or zlib trips over.
        with suppress(Exception), archive.open(part) as stream:
            return stream.read(MOST_BYTES_EACH)
    return f"{name.name} is damaged, locked or packed in a rare way. Unpack the zip yourself."


def _refusal(name: PurePosixPath, size: int) -> str:
    if not _is_answer_file(name):
        return f"{name.name} is not an answer file. Save the answers as xlsx or CSV."
    if size > MOST_BYTES_EACH:
        return f"{name.name} is past the limit of {MOST_BYTES_EACH / 1e6:g} MB for an answer file."
    return ""


def _check_limits(path: files.FilePath, count: int, size: int) -> None:
    if count > MOST_FILES or size > MOST_BYTES:
        limit = f"{MOST_FILES:,} files" if count else f"{MOST_BYTES / 1e6:g} MB of answer files"
        raise TracerError(f"{path} is past the limit of {limit}. Mark a part of it at a time.")


def _is_answer_file(name: PurePosixPath) -> bool:
    return name.suffix.lower() in ENDINGS


def _is_litter(name: PurePosixPath) -> bool:
    """Editors, spreadsheets and desktops leave hidden files and locks about."""
    is_hidden = any(step.startswith((".", "~$", "__MACOSX")) for step in name.parts)
    return is_hidden or name.name.lower() in ("thumbs.db", "desktop.ini")
