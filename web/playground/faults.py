"""An error, with the part of the form that caused it, and worded for a page that has no flags."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tracer.basics.errors import TracerError
from tracer.settings.declared import DECLARATIONS

_FLAG = re.compile(r"(?<![\w-])--(no-)?([a-z][a-z-]*[a-z])")
_CELL = re.compile(r'Row (\d+)(?:, column "(.*?)")?')
_SEE_HELP = re.compile(r" See: tracer \w+ --help")


class Fault(TracerError):
    """`cause` is a setting, "target", "table", or "" if the problem as a whole is at fault."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


@contextmanager
def blaming(cause: str) -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except TracerError as error:
        raise Fault(str(error), cause) from None


def described(error: TracerError) -> dict[str, Any]:
    cell = _CELL.match(str(error))
    return {
        "cause": error.cause if isinstance(error, Fault) else "",
        "cell": cell and {"row": int(cell[1]), "column": cell[2]},
        "parts": with_fields(str(error)),
    }


def with_fields(message: str) -> list[str | dict[str, str]]:
    """Runs of text, between which each flag has become the field that stands for it."""
    message, start = _SEE_HELP.sub("", message), 0
    parts: list[str | dict[str, str]] = []
    for flag in _FLAG.finditer(message):
        name = flag[2].replace("-", "_")
        if name in DECLARATIONS or name == "target":
            parts += [message[start : flag.start()], {"field": name}, *[" false"] * bool(flag[1])]
            start = flag.end()
    return [*parts, message[start:]]
