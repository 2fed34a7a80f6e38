"""The command on real streams."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import redirect_stderr, suppress
from importlib.metadata import version
from types import SimpleNamespace

import pytest

from tests.support.command import COMMAND, environment, process
from tracer.cli import console

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, signals and terminals")


def on_terminal(*arguments, columns=100, **variables):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, env=environment(**variables)):
        os.close(theirs)
        shown = b""
        # Linux reports the end of a terminal's output as an error.
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(65536):
                shown += chunk
    return shown.decode()


def test_a_short_run_imports_only_what_it_needs():
    result = process("boost", "co2", env={"PYTHONVERBOSE": "1"})
    imported = set(re.findall(r"^import '(\S+)'", result.stderr.decode(), re.MULTILINE))
    assert "tracer.algorithms.gradient_boosting" in imported
    # Before version 2, numpy imports its random module unasked.
    assert "numpy.random" not in imported or version("numpy").startswith("1.")
    assert not imported & {
        *("pandas", "matplotlib", "sklearn", "xgboost", "openpyxl", "tomllib"),
        *("tracer.writers.latex", "tracer.writers.html", "tracer.storage.schema"),
        *("tracer.coursework", "tracer.fitted", "polib", "wcwidth", "markdown_it"),
    }
    assert b"161.67" in result.stdout
    assert b"\x1b" not in result.stdout


@posix_only
def test_a_terminal_gets_colour_unless_it_declines():
    assert "\x1b[" in on_terminal("tree", "rent")
    assert "\x1b[" not in on_terminal("tree", "rent", NO_COLOR="1")


def test_the_classic_windows_console_is_prepared_for_colour(monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    colorama = SimpleNamespace(just_fix_windows_console=lambda: screen.write("prepared;"))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform="win32", stdout=screen))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("TERM", raising=False)
    console.show("\x1b[1mRound 1\x1b[0m")
    assert screen.getvalue() == "prepared;\x1b[1mRound 1\x1b[0m"


@posix_only
def test_text_fits_the_terminal():
    assert max(map(len, on_terminal("boost", "co2", columns=60, NO_COLOR="1").splitlines())) <= 60


@pytest.mark.parametrize("arguments", [("boost", "co2"), ("xgboost", "--help"), ("datasets",)])
def test_a_console_that_has_only_ascii(arguments):
    result = process(*arguments, env={"PYTHONIOENCODING": "ascii"})
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.isascii()


def test_piped_data_and_other_formats_are_utf8_on_any_console():
    table = "größe,λ\n1,2\n2,4\n".encode()
    result = process(
        "tree", "-", "--format", "json", input=table, env={"PYTHONIOENCODING": "ascii"}
    )
    assert json.loads(result.stdout)["data"]["training"]["target"]["name"] == "λ"


@posix_only
@pytest.mark.parametrize("arguments", [("tree", "co2"), ("tree", "--help")])
def test_a_closed_pipe_is_quiet(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    result = process(*arguments, stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with open("/dev/full", "wb") as full:
        result = process("tree", "co2", stdout=full)
    assert result.returncode == 2
    assert result.stderr == b"Error: Cannot write the output: no space left on device.\n"


@posix_only
def test_ctrl_c_is_quiet_and_writes_nothing(tmp_path):
    os.mkfifo(tmp_path / "data")
    with subprocess.Popen(
        [*COMMAND, "tree", "data", "-o", "a.txt"],
        cwd=tmp_path,
        env=environment(),
        stderr=subprocess.PIPE,
        # Tests that run in the background inherit a shell's wish to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        # This opens only once the command is waiting for its data.
        with open(tmp_path / "data", "w"):
            running.send_signal(signal.SIGINT)
        assert (running.stderr.read(), running.wait()) == (b"", 130)
    assert not (tmp_path / "a.txt").exists()


@pytest.mark.parametrize(
    ("is_terminal", "shown"), [(True, "\rRound 1 of 1\r            \r"), (False, "")]
)
def test_progress_shows_on_a_terminal_and_is_wiped(is_terminal, shown, monkeypatch):
    monkeypatch.setattr(console, "_PATIENCE_SECONDS", 0)
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    with redirect_stderr(stream):
        assert list(console.progress(range(1, 2))) == [1]
    assert stream.getvalue() == shown
