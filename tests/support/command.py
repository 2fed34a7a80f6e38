"""Running the command in tests."""

import io
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from tracer.cli import main

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "tracer"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments):
    """In this process, which is quick."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    out.flush()
    return Outcome(stop.value.code, out.buffer.getvalue().decode(), err.getvalue())


def refusal(*arguments):
    """The one line with which the command refuses."""
    status, out, err = command(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1), err
    return err


def environment(**variables):
    unset = ("COLUMNS", "NO_COLOR", "PYTHONIOENCODING")
    inherited = {name: value for name, value in os.environ.items() if name not in unset}
    return inherited | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "TERM": "xterm"} | variables


def process(*arguments, env=None, **options):
    """In a process of its own, with real streams."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    words = [*COMMAND, *map(str, arguments)]
    return subprocess.run(words, env=environment(**env or {}), timeout=120, **streams)
