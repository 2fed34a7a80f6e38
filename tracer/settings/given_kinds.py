"""The kinds of value in which an exercise gives its learners, its trees and their features."""

import os
import re
from typing import Any

from tracer.settings.kinds import NAMES, Kind


def is_text(value: Any) -> bool:
    """Of a text or a file's name, whether it is the text. That has more than one line."""
    return isinstance(value, str) and bool(re.search("[\r\n]", value))


def _some_names(value: Any) -> tuple[str, ...]:
    if not (names := NAMES.read(value)):
        raise ValueError
    return tuple(names)


def _names_by_tree(value: Any) -> tuple[tuple[str, ...], ...]:
    items = [value] if isinstance(value, str) else value
    lists = [
        own for item in items for own in (item.split(";") if isinstance(item, str) else [item])
    ]
    if not lists:
        raise ValueError
    return tuple(map(_some_names, lists))


def _text_or_file(value: Any) -> Any:
    if not isinstance(value, str | os.PathLike):
        raise TypeError
    return value


RULES = Kind('a list of columns or rules such as "x > 2", or all', "RULE", _some_names, True)
NAMES_BY_TREE = Kind("a list of column names for each tree", "NAMES", _names_by_tree, True)
TEXT_OR_FILE = Kind("a file, or text of several lines", "FILE", _text_or_file)
