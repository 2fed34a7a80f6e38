"""A teacher's own catalogue is copied beside the saved recipes, so their folder can be moved."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tracer.basics import files
from tracer.languages import is_path

COPY = "language.po"


def with_copy_named(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {**settings, **({"language": COPY} if is_path(settings.get("language")) else {})}


def with_catalogue(
    sources: Iterable[tuple[str, bytes]], language: str
) -> Iterator[tuple[str, bytes]]:
    """`sources` are the folder's files with their names, and are passed on as they come."""
    folders = set()
    for name, content in sources:
        yield name, content
        if is_path(language) and name.endswith(".toml"):
            folders.add(posixpath.dirname(name))
    for folder in sorted(folders):
        yield posixpath.join(folder, COPY), files.read_bytes(language)
