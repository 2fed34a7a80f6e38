"""What makes two saved recipes the same sheet, so that answers to one are answers to the other."""

import hashlib
import json
import tomllib
from contextlib import suppress
from typing import Any

from tracer.basics.errors import TracerError
from tracer.coursework.options import PASSAGES, Options
from tracer.coursework.own_words.markup import placeholders_in
from tracer.settings.declared import SHOWING

# A sheet may be reworded or marked otherwise, and is still the one that was handed out.
_WORDS_AND_MARKS = (
    *("title", "instructions", "text", "parts", "leave_out", "latex"),
    *("points", "tolerance", "follow_through"),
)


def edition_of(recipe: bytes) -> str:
    """A short code, which an answer file can carry."""
    settings = _parsed(recipe)
    asked = {k: v for k, v in _homework(settings).items() if k not in _WORDS_AND_MARKS}
    asked |= _own_words(_homework(settings))
    problem = {k: v for k, v in settings.items() if k not in SHOWING} | {"homework": asked}
    text = json.dumps(problem, sort_keys=True, default=str)
    # With a letter first, no spreadsheet takes it for a number.
    return "v" + hashlib.sha256(text.encode()).hexdigest()[:7]


def student_of(recipe: bytes) -> str:
    return str(_homework(_parsed(recipe)).get("student", ""))


def _own_words(homework: dict[str, Any]) -> dict[str, Any]:
    """What each of the teacher's parts asks for, and what the words reveal."""
    try:
        own = Options().changed({name: homework.get(name) for name in ("text", "parts")})
        texts = own.text, *(part.text for part in own.parts)
        shown = {name for text in texts for name in placeholders_in(text)} - set(PASSAGES)
    except TracerError:
        return {}
    found = {"parts": [part.ask for part in own.parts], "text": sorted(shown)}
    return {name: value for name, value in found.items() if value}


def _homework(settings: dict[str, Any]) -> dict[str, Any]:
    table = settings.get("homework")
    return table if isinstance(table, dict) else {}


def _parsed(recipe: bytes) -> dict[str, Any]:
    """A damaged recipe is reported when it is used."""
    with suppress(ValueError, RecursionError):
        return tomllib.loads(recipe.decode("utf-8-sig", "replace"))
    return {}
