"""How a trace, a round or a tree shows itself when printed, and in a notebook."""

import sys
from abc import ABC, abstractmethod
from typing import Any

from tracer.document.blocks import Document
from tracer.solutions import output
from tracer.solutions.solution import Solution
from tracer.writers.text import write_text


def printing_options() -> dict[str, Any]:
    """For text to suit wherever `print` would put it."""
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    width = output.terminal_width() if is_terminal else output.WIDTH
    return {"width": width, "encoding": getattr(sys.stdout, "encoding", None) or "utf-8"}


class Displayed(ABC):
    _solution: Solution

    @abstractmethod
    def _document(self) -> Document: ...

    def __str__(self) -> str:
        with self._solution.speaking():
            return write_text(self._document(), **printing_options())

    def _repr_html_(self) -> str:
        from tracer.writers.html import write_html_fragment

        with self._solution.speaking():
            return write_html_fragment(self._document())
