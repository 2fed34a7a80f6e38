"""The students of a class, and names for their files."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.coursework.options import MOST_VARIANTS
from tracer.data.reading import companion_encoding, open_file, read_content
from tracer.data.table import quoted, tidy
from tracer.settings.declared import Settings

_NAME_HEADERS = ("name", "student", "full name", "student name", "names", "students")
_PART_HEADERS = (("first name", "given name"), ("last name", "surname", "family name"))
_ID_HEADERS = ("id", "student id", "username", "login", "email")
_LONGEST_NAME, _LONGEST_STEM = 100, 40
# Windows keeps these for devices, whatever the ending.
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def numbered(count: int) -> list[str]:
    # Padded to a fixed width, so that a larger class renames nobody.
    return [f"Variant {number:03}" for number in range(1, count + 1)]


def read_roster(source: files.FilePath | Iterable[str], encoding: str | None = None) -> list[str]:
    """A list of names, or a file: a name to a line, or a table with a column of names."""
    listed = (
        _names_in(source, encoding) if isinstance(source, str | os.PathLike) else map(str, source)
    )
    names = list(filter(None, map(tidy, listed)))
    if not 0 < len(names) <= MOST_VARIANTS:
        raise TracerError(f"A roster needs from 1 to {MOST_VARIANTS} names, not {len(names):,}.")
    seen: dict[str, str] = {}
    for name in names:
        if len(name) > _LONGEST_NAME:
            raise TracerError(f"{quoted(name)} in the roster is too long for a name. Shorten it.")
        if stem_of(name) in seen:
            raise TracerError(
                f"The roster has {quoted(seen[stem_of(name)])} and {quoted(name)}, whose files "
                "would have the same name. Tell them apart, by an initial or a number."
            )
        seen[stem_of(name)] = name
    return names


def stem_of(name: str) -> str:
    """A file name that any system takes. It depends on no other student's."""
    stem = plain_words(name)
    has_lost_letters = any(char.isalnum() and not char.isascii() for char in _unaccented(name))
    if not stem or has_lost_letters or len(stem) > _LONGEST_STEM or _DEVICES.fullmatch(stem):
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
        return f"{stem[:_LONGEST_STEM].rstrip('-') or 'student'}-{digest}"
    return stem


def plain_words(text: str) -> str:
    """In small ASCII letters and digits, with hyphens between the words."""
    return "-".join(re.findall(r"[a-z0-9]+", _unaccented(text)))


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def _names_in(path: files.FilePath, table_encoding: str | None) -> list[str]:
    content, name = open_file(path)
    encoding = companion_encoding(content, name, table_encoding)
    if not content.startswith(b"PK"):
        lines = files.decode(content, name, encoding).strip().split("\n")
        headers = {plain_words(cell).replace("-", " ") for cell in re.split(r"[,;\t|]", lines[0])}
        if not headers & {*_NAME_HEADERS, *_ID_HEADERS, *_PART_HEADERS[0], *_PART_HEADERS[1]}:
            return lines
        if len(headers) == 1:
            return [line.strip('" ') for line in lines[1:]]
    table = read_content(content, name, Settings(encoding=encoding))
    columns = {plain_words(c.name).replace("-", " "): c.texts() for c in table.columns}

    def found(headers: Sequence[str]) -> list[list[str]]:
        return [columns[header] for header in headers if header in columns][:1]

    parts = found(_NAME_HEADERS) or [*found(_PART_HEADERS[0]), *found(_PART_HEADERS[1])]
    parts = parts or found(_ID_HEADERS)
    if not parts:
        raise TracerError(f'{files.name_of(path)} has no column of names. Head one "name".')
    return [" ".join(words) for words in zip(*parts, strict=True)]
