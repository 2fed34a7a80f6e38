"""Keys as they are pressed, without waiting for Enter."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

import click

from tracer.cli.console import show

ENTER, BACKSPACE = "enter", "backspace"

_SEQUENCE = re.compile(r"\x1b(?:\[[\d;]*|O)[A-Za-z~]|.", re.DOTALL)
_NAMES = {
    "\r": ENTER,
    "\n": ENTER,
    "\x7f": BACKSPACE,
    "\b": BACKSPACE,
    "\x1b[A": "up",
    "\x1b[B": "down",
    "\x1b[C": "right",
    "\x1b[D": "left",
    "\x1bOA": "up",
    "\x1bOB": "down",
    "\x1bOC": "right",
    "\x1bOD": "left",
    "\x1b[5~": "up",
    "\x1b[6~": "down",
    # As Windows sends them.
    "\xe0H": "up",
    "\xe0P": "down",
    "\xe0M": "right",
    "\xe0K": "left",
}
_END_OF_INPUT = "\x04"


@contextmanager
def keyboard() -> Iterator[Iterator[str]]:
    """Characters, or names such as "left". They end when the input does."""
    if sys.platform == "win32":
        yield _named(iter(click.getchar, ""))
        return
    import termios
    import tty

    terminal = sys.stdin.fileno()
    usual = termios.tcgetattr(terminal)
    # Held for the whole session, since switching for each key would lose those typed ahead.
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        yield _named(_pressed(terminal))
    finally:
        with suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSANOW, usual)


def read_line(keys: Iterator[str], prompt: str, typed: str = "") -> str:
    """Raises EOFError if the input ends first."""
    show(prompt + typed)
    for key in keys:
        if key == ENTER:
            show("\n")
            return typed.strip()
        if key == BACKSPACE and typed:
            typed = typed[:-1]
            show("\b \b")
        elif len(key) == 1 and key.isprintable():
            typed += key
            show(key)
    raise EOFError


def _pressed(terminal: int) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(sys.stdin.encoding or "utf-8")("replace")
    # Reading fails once the terminal has been closed.
    with suppress(OSError):
        while chunk := os.read(terminal, 1024):
            yield from _SEQUENCE.findall(decoder.decode(chunk))


def _named(pressed: Iterator[str]) -> Iterator[str]:
    return (_NAMES.get(key, key) for key in takewhile(_END_OF_INPUT.__ne__, pressed))
