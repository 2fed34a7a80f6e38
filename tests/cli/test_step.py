"""`tracer step`, driven through a pseudo-terminal."""

import os
import re
import select
import signal
import subprocess
import time
from contextlib import suppress

import pytest

import tracer
from tests.coursework.cases import CASES, random_recipe
from tests.support.command import COMMAND, ROOT, command, environment
from tests.support.documents import unfolded
from tracer.coursework.quiz import Quiz
from tracer.document.blocks import Equation
from tracer.solutions.output import document_of
from tracer.solutions.solution import open_source
from tracer.writers.text import write_text

termios = pytest.importorskip("termios")

CO2 = ROOT / "examples" / "co2.toml"
KEYS, PROMPT = "q quit]", "  > "


class Terminal:
    def __init__(self, *arguments, lines=50):
        self.ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, (lines, 100))
        env = environment(NO_COLOR="1")
        env.pop("LINES", None)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        self.process = subprocess.Popen(
            [*COMMAND, "step", *map(str, arguments)],
            env=env,
            # Tests that run in the background inherit a shell's wish to ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **streams,
        )

    def press(self, keys, until=KEYS):
        """What is printed, up to the next prompt."""
        os.write(self.ours, keys.encode())
        seen = b""
        while not seen.rstrip(b"\r\n").endswith(until.encode()):
            assert select.select([self.ours], [], [], 60)[0], seen.decode()
            seen += os.read(self.ours, 65536)
        return seen.decode()

    def ends(self):
        """Its status, once it has put the terminal back as it was."""
        give_up = time.monotonic() + 120
        while self.process.poll() is None:
            assert time.monotonic() < give_up, "It didn't quit."
            if select.select([self.ours], [], [], 0.05)[0]:
                assert b"Traceback" not in os.read(self.ours, 65536)
        assert termios.tcgetattr(self.theirs)[3] & termios.ICANON
        return self.process.returncode


@pytest.fixture
def start():
    started = []

    def terminal(*arguments, **options):
        started.append(Terminal(*arguments, **options))
        return started[-1]

    yield terminal
    for one in started:
        one.process.kill()
        one.process.wait()
        for end in (one.ours, one.theirs):
            with suppress(OSError):
                os.close(end)


def test_forwards_back_and_to_a_round(start):
    terminal = start(CO2)
    assert "Gasoline" in terminal.press("")
    assert "Conventions" in terminal.press(" ")
    assert "161.67" in terminal.press("\x1b[C")
    assert "Conventions" in terminal.press("b")
    assert "Round 2 of 2" in terminal.press("2\n")
    assert "Round 1 of 2" in terminal.press("\x1b[D")
    assert "no round 7" in terminal.press("7\n")
    assert "to predict CO2" in terminal.press("d")
    os.write(terminal.ours, b"q")
    assert terminal.ends() == 0


def test_a_short_terminal_gets_every_line_a_page_at_a_time(start, tmp_path):
    tracer.tree("co2", max_depth=1).save(tmp_path / "saved.json")
    terminal = start(tmp_path / "saved.json", lines=10)
    pages = [terminal.press("")]
    while "The end" not in pages[-1]:
        pages.append(terminal.press("\n"))
    assert max(page.count("\n") for page in pages) < 10
    stepped = document_of(open_source(tmp_path / "saved.json", {}), is_stepped=True)
    whole = write_text(stepped).splitlines()
    assert all(line in "".join(pages) for line in whole if line.startswith("  "))
    os.write(terminal.ours, b" ")
    assert terminal.ends() == 0


def test_ctrl_c_and_the_end_of_input_quit_cleanly(start):
    interrupted, ended = start(CO2), start(CO2, "--quiz")
    interrupted.press("")
    interrupted.process.send_signal(signal.SIGINT)
    assert interrupted.ends() == 130
    ended.press("")
    ended.press("  ", PROMPT)
    os.write(ended.ours, b"\x04")
    assert ended.ends() == 0


def test_the_quiz_asks_before_it_shows(start):
    terminal = start(CO2, "--quiz")
    asked = terminal.press("") + terminal.press("  ", PROMPT)
    assert "Give the starting prediction" in asked and "161.67" not in asked
    assert "should be a number" in terminal.press("mean\n", PROMPT)
    assert re.search(r"Right\..*161\.67", terminal.press("485/9\x7f3\n"), re.DOTALL)
    assert "68.33" not in terminal.press(" ", PROMPT)
    flipped = terminal.press("-68.33\n", PROMPT)
    assert "The sign is flipped" in flipped and "86.67" not in flipped
    assert "It is −86.67" in terminal.press("\n", PROMPT)
    terminal.press("q\n", "You got 1 of 3 right.")
    assert terminal.ends() == 0


@pytest.mark.parametrize(
    ("case", "detail"),
    [*((case, "steps") for case in CASES), ("pruned tree", "full"), ("xgboost of classes", "full")],
)
def test_the_quiz_asks_for_every_figure_that_a_step_works_out(tmp_path, case, detail):
    recipe = random_recipe(tmp_path, case, "float", 1)
    solution = open_source(recipe, {"detail": detail, "predict": "size=3,colour=red,age=1"})
    quiz, figures = Quiz(solution), tracer.Trace(solution).figures
    sections = document_of(solution, is_stepped=True).sections
    for step in (step for section in sections for step in section.steps):
        for address in quiz.waiting(step):
            answer = figures.get(str(address), "leaf")
            typed = (
                " ".join(map(str, answer)) or "none" if isinstance(answer, tuple) else str(answer)
            )
            assert quiz.question(address) and quiz.answer(address, typed).status == "correct"
        worked = {
            str(b.address) for b in unfolded(step.blocks) if isinstance(b, Equation) and b.address
        }
        unasked = worked - {mark.address for mark in quiz.marks}
        # These repeat a figure that has been asked for under another address.
        repeats = r".*root[.\d]*\.gain|row\d+\.(weight|prediction)|train_mse"
        assert not [address for address in unasked if not re.fullmatch(repeats, address)]


def test_without_a_terminal_the_trace_is_printed():
    assert command("step", CO2, "--quiz") == command("show", CO2)
