"""Standard output and standard error, whatever they are connected to."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

from tracer.basics.errors import TracerError
from tracer.solutions import output
from tracer.writers.spelling import Spelling

# A run that ends sooner than this shows no progress at all.
_PATIENCE_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def text_options() -> dict[str, Any]:
    """What the text writer needs to know of standard output."""
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {
        "width": output.terminal_width(),
        "colour": is_terminal and wants_colour,
        "encoding": getattr(sys.stdout, "encoding", None) or "utf-8",
    }


def write(text: str, encoding: str = "utf-8") -> None:
    if sys.stdout is None:
        raise TracerError("Standard output is closed. Name a file with -o.")
    # An unbuffered stream may take only a part, and says so only by its count.
    rest = memoryview(text.encode(encoding, "backslashreplace"))
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def show(text: str) -> None:
    """Text for a person, in the console's own encoding."""
    options = text_options()
    if options["colour"] and sys.platform == "win32":
        from colorama import just_fix_windows_console

        # Until this is called, the classic console prints colour codes raw.
        just_fix_windows_console()
        click.echo(text, sys.stdout, nl=False, color=True)
    else:
        write(text, options["encoding"])


def report(message: str) -> None:
    """One line on standard error. It may quote a user's text, so controls are spelt out."""
    if sys.stderr is not None:
        with suppress(OSError):
            spelling = Spelling(sys.stderr.encoding or "utf-8")
            print(spelling.words(message), file=sys.stderr, flush=True)


def progress(rounds: range) -> Iterator[int]:
    """Pass the rounds on, and count them on a terminal once the run proves long."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield from rounds
        return
    due, line = time.monotonic() + _PATIENCE_SECONDS, ""
    try:
        for number in rounds:
            if time.monotonic() >= due:
                due, line = time.monotonic() + _REDRAW_SECONDS, f"Round {number} of {len(rounds)}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield number
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
