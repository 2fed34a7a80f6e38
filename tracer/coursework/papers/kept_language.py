"""A teacher's own catalogue is copied beside the saved recipes, so their folder can be moved."""

import posixpath
from collections.abc import Mapping
from typing import Any

from tracer.basics import files
from tracer.languages import is_path

COPY = "language.po"


def with_copy_named(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {**settings, **({"language": COPY} if is_path(settings.get("language")) else {})}


def with_catalogue(sources: Mapping[str, bytes], language: str) -> dict[str, bytes]:
    """`sources` are the folder's files by name."""
    if not is_path(language):
        return dict(sources)
    folders = {posixpath.dirname(name) for name in sources if name.endswith(".toml")}
    copies = (posixpath.join(folder, COPY) for folder in sorted(folders))
    return {**sources, **dict.fromkeys(copies, files.read_bytes(language))}
