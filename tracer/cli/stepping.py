"""The verb that steps through a trace in the terminal.

Pages are printed one under another, so all that has been seen can be scrolled back to.
"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from tracer.basics.addresses import Address
from tracer.basics.sentences import Sentence, _, in_its_language, ngettext
from tracer.cli import console
from tracer.cli.console import show
from tracer.cli.flags import Flag, SettingsCommand, setting_flags, written
from tracer.cli.keyboard import BACKSPACE, ENTER, keyboard, read_line
from tracer.document.blocks import Document, Paragraph, Step
from tracer.settings.declared import DECLARATIONS
from tracer.solutions import output
from tracer.solutions.solution import Solution, open_source
from tracer.writers.characters import display_width
from tracer.writers.spelling import Spelling
from tracer.writers.text import write_step
from tracer.writers.wrapping import wrap

if TYPE_CHECKING:
    from tracer.coursework.quiz import Quiz

_HELP = """Step through a recipe or a saved trace.

Space goes on, b goes back, a number and Enter go to that round, d shows the data, and q quits.
Without a terminal the whole trace is printed."""
_FORWARDS, _BACK = (" ", ENTER, "n", "right", "down"), ("b", "p", "left", "up", BACKSPACE)
# A page leaves room for its heading, the gaps around it and the line of keys.
_MARGIN_LINES, _SHORTEST_PAGE = 4, 3
_NOT_FOR_STEPPING = ("format", "fragment", "overlays", "only", "pieces")


def step_command() -> click.Command:
    settings = (s for s in DECLARATIONS.values() if s.name not in _NOT_FOR_STEPPING)
    quiz = Flag("--quiz", group="Quiz", is_flag=True, help="Ask for each figure before showing it.")
    return SettingsCommand(
        "step",
        examples=["tracer step co2.toml", "tracer step saved.json --quiz"],
        help=_HELP,
        callback=_step,
        params=[click.Argument(["source"]), quiz, *setting_flags(settings)],
    )


def _step(source: str, quiz: bool, **values: Any) -> None:
    solution = open_source(source, written(values), console.progress).shown_with({"only": None})
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        options = console.text_options()
        show(output.render(solution, "text", **options))
        return
    if solution.run.is_ensemble and not solution.showing.show_rounds:
        solution = solution.shown_with({"show_rounds": "all"})
    if quiz and solution.showing.detail == "brief":
        # A question is asked before the step that answers it, and brief runs those steps together.
        solution = solution.shown_with({"detail": "steps"})
    _run(solution, quiz)


@in_its_language
def _run(solution: Solution, quiz: bool) -> None:
    stepper = _Stepper(
        output.document_of(solution, is_stepped=True), _quiz_on(solution) if quiz else None
    )
    try:
        with keyboard() as keys, suppress(EOFError):
            stepper.run(keys)
    finally:
        with suppress(OSError):
            stepper.close()


def _quiz_on(solution: Solution) -> "Quiz":
    from tracer.coursework.quiz import Quiz

    return Quiz(solution)


class _Stepper:
    """`at` is the step on show, and `page` the page of it."""

    def __init__(self, document: Document, quiz: "Quiz | None") -> None:
        self.steps = [(section, step) for section in document.sections for step in section.steps]
        self.title, self.quiz, self.at, self.page = document.title, quiz, 0, 0
        self.rounds = {
            s.round: at for at, (s, _step) in reversed([*enumerate(self.steps)]) if s.round
        }
        self._prompt = ""

    def run(self, keys: Iterator[str]) -> None:
        self._show(keys)
        for key in keys:
            if key in ("q", "Q"):
                return
            if key in _FORWARDS:
                if not self._forwards():
                    return
            elif key in _BACK:
                self._back()
            elif key == "d":
                self._clear()
                show(write_step(self.steps[0][1], **console.text_options()) + "\n")
                self._ask_for_key()
                continue
            elif not (key.isdecimal() and self._to_round(keys, key)):
                continue
            self._show(keys)

    def close(self) -> None:
        if not self._prompt:
            show("\n")
        self._clear()
        if self.quiz and self.quiz.marks:
            right = sum(mark.status == "correct" for mark in self.quiz.marks)
            self._say(
                ngettext(
                    "You got {right} of {count} right.",
                    "You got {right} of {count} right.",
                    len(self.quiz.marks),
                    right=right,
                )
            )

    def _forwards(self) -> bool:
        if self.page + 1 < len(self._pages()):
            self.page += 1
        elif self.at + 1 < len(self.steps):
            self.at, self.page = self.at + 1, 0
        else:
            return False
        return True

    def _back(self) -> None:
        self.at, self.page = (self.at, self.page - 1) if self.page else (max(self.at - 1, 0), 0)

    def _to_round(self, keys: Iterator[str], digit: str) -> bool:
        if not self.rounds:
            return False
        self._clear()
        typed = read_line(keys, self._spelt(_("Go to round:")) + " ", digit)
        number = int(typed) if typed.isdecimal() and len(typed) < 10 else 0
        if number not in self.rounds:
            self._say(
                _(
                    "There is no round {typed} here. The last is {last}.",
                    typed=typed,
                    last=max(self.rounds),
                )
            )
            self._ask_for_key()
            return False
        self.at, self.page = self.rounds[number], 0
        return True

    def _pages(self) -> list[list[str]]:
        """Measured each time, since the window may have changed."""
        lines = write_step(self.steps[self.at][1], **console.text_options()).splitlines()
        height = max(shutil.get_terminal_size().lines - _MARGIN_LINES, _SHORTEST_PAGE)
        return [lines[start : start + height] for start in range(0, len(lines), height)] or [[]]

    def _show(self, keys: Iterator[str]) -> None:
        (section, step), pages = self.steps[self.at], self._pages()
        self.page = min(self.page, len(pages) - 1)
        self._clear()
        heading = _("{title} (step {step} of {steps})")
        if len(pages) > 1:
            heading = _("{title} (step {step} of {steps}, page {page} of {pages})")
        heading = heading.filled(
            title=section.title or self.title, step=self.at + 1, steps=len(self.steps)
        )
        show(f"\n{self._spelt(heading.filled(page=self.page + 1, pages=len(pages)))}\n")
        if self.quiz:
            self._ask(self.quiz, step, keys)
        show("\n".join(pages[self.page]) + "\n\n")
        self._ask_for_key()

    def _ask(self, quiz: "Quiz", step: Step, keys: Iterator[str]) -> None:
        waiting = quiz.waiting(step)
        if waiting and (hint := quiz.hint(step)):
            self._say(hint)
        if waiting and not quiz.marks:
            self._say(
                _("Type each answer. Enter alone gives it up, d shows the data, and q quits.")
            )
        for address in waiting:
            self._say(quiz.question(address))
            while reply := self._reply(quiz, address, read_line(keys, "  > ")):
                self._say(reply)
            self._say(quiz.last_verdict() or "")
        if waiting:
            show("\n")

    def _reply(self, quiz: "Quiz", address: Address, typed: str) -> Sentence | str:
        """Why the question is asked again, if it is."""
        if typed == "q" and not quiz.is_name(typed):
            raise EOFError
        if typed == "d" and not quiz.is_name(typed):
            show(write_step(self.steps[0][1], **console.text_options()))
            return quiz.question(address)
        return quiz.answer(address, typed).note

    def _ask_for_key(self) -> None:
        is_last = self.at + 1 == len(self.steps) and self.page + 1 >= len(self._pages())
        # Translators: the keys stay b, d and q.
        keys = _("space on, b back, d data, q quit")
        if is_last:
            keys = _("The end: b back, q quit")
        elif self.rounds:
            keys = _("space on, b back, 1-9 round, d data, q quit")
        self._prompt = wrap(f"[{self._spelt(keys)}]", shutil.get_terminal_size().columns - 1)[0]
        show(self._prompt)

    def _clear(self) -> None:
        if self._prompt:
            show(f"\r{' ' * display_width(self._prompt)}\r")
        self._prompt = ""

    def _say(self, text: Sentence | str) -> None:
        show(write_step(Step("", (), (Paragraph((str(text),)),)), **console.text_options()))

    def _spelt(self, text: Sentence) -> str:
        return Spelling(console.text_options()["encoding"]).words(str(text))
