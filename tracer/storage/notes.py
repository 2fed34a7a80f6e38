"""The notes on the data. A file has each in English, and the facts of those that have any."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from tracer.data.notes import Note
from tracer.narration.common.notes import in_english

_KINDS = {kind.__name__: kind for kind in Note.__subclasses__()}


def facts_of(notes: Iterable[Note | str]) -> list[dict[str, Any]]:
    return [
        {"note": type(note).__name__, **msgspec.to_builtins(note, enc_hook=lambda n: n.tolist())}
        for note in notes
        if isinstance(note, Note) and note.__struct_fields__
    ]


def read_notes(texts: Iterable[str], facts: Iterable[dict[str, Any]]) -> tuple[Note | str, ...]:
    """The text has the last word: facts that don't give it back are ignored."""
    by_text: dict[str, Note] = {}
    for saved in facts:
        with suppress(LookupError, TypeError, ValueError):
            note = msgspec.convert(saved, _KINDS[saved["note"]])
            by_text[in_english(note)] = note
    return tuple(by_text.get(text, text) for text in texts)
