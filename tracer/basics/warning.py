"""The one way to warn: of something that is allowed, but probably not what the user meant."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class TracerWarning(UserWarning):
    """The message says what was done, and how to have it otherwise."""


def warn(message: str) -> None:
    """Python blames the user's own line, which is the nearest outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("tracer."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TracerWarning, stacklevel=level)


@contextmanager
def warnings_sent_to(report: Callable[[str], None]) -> Iterator[None]:
    """Meanwhile, each of our warnings is reported once, as its bare message."""
    said: set[str] = set()
    show_usually = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if not issubclass(category, TracerWarning):
            show_usually(message, category, *place)
        elif str(message) not in said:
            said.add(str(message))
            report(str(message))

    with warnings.catch_warnings(action="always", category=TracerWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield
