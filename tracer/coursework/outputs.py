"""What each `--format` of a homework sends out. To add one, write its function and list it here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import NamedTuple, TypeAlias

from tracer.basics.errors import require_known
from tracer.coursework.options import Options
from tracer.coursework.papers.files.folder import RECIPES
from tracer.coursework.papers.paper import Paper
from tracer.coursework.progress import Progress, unseen
from tracer.storage.recipes import Recipe
from tracer.writers.latex.templates import Template

# Each file's name in the homework's folder, and its content.
Files: TypeAlias = Iterable[tuple[str, bytes]]

# Each takes a `Batch` and gives `Files`. It is imported only if it is used.
FORMATS = {
    "pdf": "tracer.coursework.papers.printed:as_latex",
    "latex": "tracer.coursework.papers.printed:as_latex",
    "markdown": "tracer.coursework.papers.printed:as_markdown",
    "moodle": "tracer.coursework.online.moodle:as_moodle",
    "canvas": "tracer.coursework.online.canvas:as_canvas",
    "html": "tracer.coursework.online.practice.page:as_practice_page",
}
_FOLDERS = {"sheet": "sheets", "answers": "answers", "key": "keys", "recipe": RECIPES}


class Batch(NamedTuple):
    """The papers of a class, or the one that it shares.

    `stems` has the students' names as file names, and `saved` each one's recipe. `warn` tells the
    teacher something. `template` is their own LaTeX around each paper.
    """

    recipe: Recipe
    options: Options
    papers: Sequence[Paper]
    stems: Mapping[str, str]
    saved: Mapping[str, bytes]
    warn: Callable[[str], None]
    template: Template | None = None
    progress: Progress = unseen

    def name_of(self, what: str, paper: Paper) -> str:
        """Such as key, or keys/ada if each student has their own."""
        return f"{_FOLDERS[what]}/{self.stems[paper.student]}" if self.stems else what


def output_for(format: str) -> Callable[[Batch], Files]:
    require_known("Homework", "format", format, FORMATS)
    output: Callable[[Batch], Files] = resolve_name(FORMATS[format])
    return output
