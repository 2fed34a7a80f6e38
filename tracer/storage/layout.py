"""JSON set out for people to read and compare: what is small stays on one line."""

import json
import re
from typing import Any

_LONGEST_LINE = 240
# What JSON allows bare, but could steer a terminal or reorder a line, or has no UTF-8.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_on_one_line = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def json_text(value: Any) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", _laid_out(value, "")) + "\n"


def _laid_out(value: Any, indent: str) -> str:
    if _is_flat(value):
        return _on_one_line(value)
    inner = indent + "  "
    if isinstance(value, list):
        lines = (inner + _laid_out(item, inner) for item in value)
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    if all(map(_is_flat, value.values())) and len(line := _on_one_line(value)) <= _LONGEST_LINE:
        return line
    lines = (f"{inner}{_on_one_line(key)}: {_laid_out(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _is_flat(value: Any) -> bool:
    """A single value, or a list of them."""
    if isinstance(value, list):
        return {list, dict}.isdisjoint(map(type, value))
    return not isinstance(value, dict)
