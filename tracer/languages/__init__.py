"""The languages that students read. English is the source's, and needs nothing loaded."""

import os
from contextlib import AbstractContextManager
from typing import Any

from tracer.basics.errors import TracerError
from tracer.basics.sentences import ENGLISH, Catalogue, printed_by

# Each but English has its catalogue in this folder.
SHIPPED = (ENGLISH, "de", "zh")
_ENDINGS = (".po", ".pot")


def speaking(language: str) -> AbstractContextManager[None]:
    """Meanwhile, sentences are printed in this language, as the setting names it."""
    return printed_by(catalogue_for(language))


def catalogue_for(language: str) -> Catalogue | None:
    if language == ENGLISH:
        return None
    from tracer.languages import catalogues

    return catalogues.shipped(language) if language in SHIPPED else catalogues.own(language)


def is_path(language: Any) -> bool:
    """Whether it names a teacher's own catalogue."""
    if isinstance(language, str):
        return language.lower().endswith(_ENDINGS)
    return isinstance(language, os.PathLike)


def read_language(value: Any) -> str:
    """A path comes back in full, since the working folder may change before anything is shown."""
    if is_path(value):
        path = str(os.path.abspath(value))
        catalogue_for(path)
        return path
    if value not in SHIPPED:
        raise TracerError(
            f'There is no language "{value}". Choose from {", ".join(SHIPPED)}, or give the path '
            "of a .po catalogue, which `tracer catalogue` starts for you."
        )
    return str(value)


def nearest_shipped(tag: str) -> str:
    """The language that a catalogue with this tag builds on: de for de-AT, and en for fr."""
    return code if (code := tag.partition("-")[0].lower()) in SHIPPED else ENGLISH
