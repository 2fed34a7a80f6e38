"""What makes two saved recipes the same sheet, so that answers to one are answers to the other."""

import hashlib
import json
import tomllib
from contextlib import suppress
from typing import Any

from tracer.settings.declared import SHOWING

# A sheet may be reworded or marked otherwise, and is still the one that was handed out.
_WORDS_AND_MARKS = ("title", "instructions", "points", "tolerance", "follow_through")


def edition_of(recipe: bytes) -> str:
    """A short code, which an answer file can carry."""
    settings = _parsed(recipe)
    asked = {k: v for k, v in _homework(settings).items() if k not in _WORDS_AND_MARKS}
    problem = {k: v for k, v in settings.items() if k not in SHOWING} | {"homework": asked}
    text = json.dumps(problem, sort_keys=True, default=str)
    # With a letter first, no spreadsheet takes it for a number.
    return "v" + hashlib.sha256(text.encode()).hexdigest()[:7]


def student_of(recipe: bytes) -> str:
    return str(_homework(_parsed(recipe)).get("student", ""))


def _homework(settings: dict[str, Any]) -> dict[str, Any]:
    table = settings.get("homework")
    return table if isinstance(table, dict) else {}


def _parsed(recipe: bytes) -> dict[str, Any]:
    """A damaged recipe is reported when it is used."""
    with suppress(ValueError, RecursionError):
        return tomllib.loads(recipe.decode("utf-8-sig", "replace"))
    return {}
