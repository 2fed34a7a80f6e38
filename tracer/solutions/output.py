"""A solution in each format, and into files. A writer is imported only when it is asked for."""

import os
import shutil
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.document.blocks import Document
from tracer.registry.formats import ENDINGS, PDF, TEXT, format_named
from tracer.solutions.solution import Solution

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 100
NARROWEST = 20
# Longer lines of prose are hard to read, however wide the terminal.
_WIDEST = 120


def document_of(
    solution: Solution,
    *,
    for_page: bool = False,
    is_stepped: bool = False,
    with_advice: bool = False,
) -> Document:
    from tracer.narration.documents import narrate

    return narrate(
        solution.run,
        solution.showing,
        solution.new_rows,
        for_page=for_page,
        is_stepped=is_stepped,
        with_advice=with_advice,
    )


def render(solution: Solution, format: str, *, is_saved: bool = False, **text_options: Any) -> str:
    """`text_options` are the text writer's: width, colour and encoding.

    Advice about flags comes only with text for the screen: a file may be handed out.
    """
    declared = format_named(format)
    module, _, function = declared.writer.rpartition(".")
    write: Callable[..., str] = getattr(import_module(f"tracer.{module}"), function)
    if declared.source == "run":
        return write(solution.run, solution.showing, solution.new_rows)
    settings = {name: getattr(solution.showing, name) for name in declared.settings}
    document = document_of(
        solution, for_page=declared.source == "page", with_advice=declared is TEXT and not is_saved
    )
    return write(document, **settings, **text_options)


def save(solution: Solution, path: files.FilePath, written: Mapping[str, Any]) -> None:
    """A format that is `written` here beats the ending, which beats the run's own format."""
    solution, ending = solution.shown_with(written), ending_of(path)
    format = format_for(path, solution.showing.format, is_insisted="format" in written)
    content: str | bytes
    if ending == PDF:
        from tracer.writers.pdf import compile_pdf

        content = compile_pdf(render(solution.shown_with({"fragment": False}), format))
    else:
        content = render(solution, format, is_saved=True)
    files.write_file(path, content, inputs=solution.inputs)


def draw(solution: Solution, kind: str, **options: Any) -> "Figure":
    from tracer.narration.pictures.plots import plot
    from tracer.writers.figure import draw_figure

    return draw_figure(plot(solution.run, solution.showing, kind, **options))


def ending_of(path: files.FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def terminal_width() -> int:
    columns = shutil.get_terminal_size((WIDTH, 24)).columns
    return min(max(columns, NARROWEST), _WIDEST)


def format_for(path: files.FilePath, wanted: str | None, *, is_insisted: bool) -> str:
    ending = ending_of(path)
    fitting = ENDINGS.get(ending)
    if ending in (".png", ".svg"):
        raise TracerError(f"{path} would be a picture. Draw one with --plot, or with trace.plot.")
    if not wanted and not fitting and ending:
        raise TracerError(
            f"Cannot tell which format to write to {path}. "
            f"End the name with one of {' '.join(ENDINGS)}, or give --format."
        )
    if not fitting or wanted in fitting:
        return wanted or TEXT.name
    if not (wanted and is_insisted):
        return fitting[0]
    if ending == PDF:
        sources = " or ".join(fitting)
        raise TracerError(f"A PDF is made from {sources}, not {wanted}. Leave --format out.")
    return wanted
