"""A setting's value, to and from the text in its field."""

from collections.abc import Mapping
from typing import Any

from tracer.settings.declared import DECLARATIONS
from tracer.settings.given_kinds import TEXT_OR_FILE


def flag_value(name: str, text: str) -> str | tuple[str, ...]:
    """What the command would get from the flag."""
    if name in DECLARATIONS and DECLARATIONS[name].kind.is_repeatable:
        return tuple(filter(None, map(str.strip, text.splitlines())))
    return text


def file_for(name: str, text: str) -> str | None:
    """A field can't name a file, so it holds the file's text. This is what to call that file."""
    kind = DECLARATIONS[name].kind
    if kind is TEXT_OR_FILE:
        return f"{name}.txt"
    header, *rows = text.splitlines()
    return f"{name}.csv" if "FILE" in kind.metavar and rows and "=" not in header else None


def as_typed(name: str, value: Any) -> str:
    """From a recipe, or from a run's own settings."""
    between = "\n" if DECLARATIONS[name].kind.is_repeatable else ","
    return between.join(map(_flat, _items(value)))


def _flat(value: Any) -> str:
    if _is_model(value):
        settings = {name: own for name, own in value.items() if name != "algorithm"}
        return f"{value['algorithm']}:{_flat(settings)}".removesuffix(":")
    if isinstance(value, Mapping | list | tuple):
        return ",".join(map(_flat, _items(value)))
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def _items(value: Any, prefix: str = "") -> list[Any]:
    """A table's items are key=value, and one inside another has dotted keys."""
    if not isinstance(value, Mapping) or _is_model(value):
        return list(value) if isinstance(value, list | tuple) else [value]
    items: list[Any] = []
    for key, inner in value.items():
        is_table = isinstance(inner, Mapping)
        items += _items(inner, f"{prefix}{key}.") if is_table else [f"{prefix}{key}={_flat(inner)}"]
    return items


def _is_model(value: Any) -> bool:
    """Such as a member of a stack, which is typed as tree:max_depth=1."""
    return isinstance(value, Mapping) and "algorithm" in value
