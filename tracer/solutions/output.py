"""A solution in each format, and into files. A writer is imported only when it is asked for."""

import os
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _, in_its_language
from tracer.document.blocks import Block, Document, Paragraph
from tracer.document.charts import Chart
from tracer.document.walking import changed
from tracer.registry.formats import ENDINGS, PDF, TEXT, format_named
from tracer.solutions.solution import Solution

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tracer.solutions.pieces import Excerpt

PICTURES = (".png", ".svg")
WIDTH = 100
NARROWEST = 20
# Longer lines of prose are hard to read, however wide the terminal.
_WIDEST = 120


@in_its_language
def document_of(
    solution: Solution,
    *,
    for_page: bool = False,
    is_stepped: bool = False,
    with_advice: bool = False,
) -> Document:
    if excerpts := _only(solution):
        from tracer.solutions.pieces import Catalogue

        return Catalogue(solution).document(excerpts)
    from tracer.narration.documents import narrate

    return narrate(
        solution.run,
        solution.showing,
        solution.new_rows,
        for_page=for_page,
        is_stepped=is_stepped,
        with_advice=with_advice,
    )


@in_its_language
def render(
    solution: Solution,
    /,
    format: str,
    excerpts: "Sequence[Excerpt]" = (),
    *,
    is_saved: bool = False,
    **text_options: Any,
) -> str:
    """All of the solution, or the `excerpts`, or else those that its `only` names.

    `text_options` are the text writer's: width, colour and encoding. Advice about flags comes only
    with text for the screen: a file may be handed out.
    """
    declared, showing = format_named(format), solution.showing
    if declared.source == "run":
        return _writer(declared.writer)(solution.run, showing, solution.new_rows)
    settings = {name: getattr(showing, name) for name in declared.settings}
    if not (excerpts := excerpts or _only(solution)):
        is_page, is_on_screen = declared.source == "page", declared is TEXT and not is_saved
        document = document_of(solution, for_page=is_page, with_advice=is_on_screen)
    elif len(excerpts) == 1 and declared.bare and declared.source != "page":
        # One piece needs no headings. A page does need its head, to say how it is encoded.
        if declared.makes_pdf and not showing.fragment:
            return _writer("writers.latex.article.write_cropped")(excerpts[0].blocks)
        return render_blocks(solution, excerpts[0].blocks, format, **text_options)
    else:
        from tracer.solutions.pieces import Catalogue

        shown = (one._replace(blocks=_showable(one.blocks, format)) for one in excerpts)
        document = Catalogue(solution).document(shown)
    return _writer(declared.writer)(document, **settings, **text_options)


@in_its_language
def render_blocks(
    solution: Solution, /, blocks: Sequence[Block], format: str, **text_options: Any
) -> str:
    return _writer(format_named(format).bare)(_showable(blocks, format), **text_options)


def save(
    solution: Solution,
    path: files.FilePath,
    written: Mapping[str, Any],
    excerpts: "Sequence[Excerpt]" = (),
) -> None:
    """A format that is `written` here beats the ending, which beats the run's own format."""
    solution, ending = solution.shown_with(written), ending_of(path)
    content: str | bytes
    if ending in PICTURES and (excerpts := excerpts or _only(solution)):
        from tracer.solutions.pictures import picture_of

        refuse_idle(written, None)
        with solution.speaking():
            content = picture_of(excerpts, ending)
    else:
        format = format_for(path, solution.showing.format, is_insisted="format" in written)
        refuse_idle(written, format)
        if excerpts and format_named(format).source == "run":
            raise TracerError(f"A piece has no {format} form. Save the trace, or use to_frame.")
        if ending == PDF:
            from tracer.writers.pdf import compile_pdf

            whole = solution.shown_with({"fragment": False})
            content = compile_pdf(render(whole, format, excerpts))
        else:
            content = render(solution, format, excerpts, is_saved=True)
    files.write_file(path, content, inputs=solution.inputs)


def refuse_idle(written: Mapping[str, Any], format: str | None) -> None:
    """What was asked of this very output must show in it. A recipe may be meant for another."""
    if format is None and written.get("format"):
        raise TracerError("A picture has no format but its ending. Leave format out.")
    takes_overlays = format is not None and "overlays" in format_named(format).settings
    if str(written.get("overlays")).lower() == "true" and not takes_overlays:
        raise TracerError("overlays are for slides, so they need the format beamer.")


def checked_width(width: object) -> int:
    if not isinstance(width, int) or width < NARROWEST:
        raise TracerError(f"width must be a whole number of {NARROWEST} or more.")
    return width


@in_its_language
def _only(solution: Solution) -> "Sequence[Excerpt]":
    if not solution.showing.only:
        return ()
    from tracer.solutions.pieces import Catalogue

    return Catalogue(solution).matching(solution.showing.only)


def _showable(blocks: Sequence[Block], format: str) -> tuple[Block, ...]:
    """A chart that was asked for by name mustn't vanish without a word."""

    def caption(chart: Chart) -> Block:
        # Some pictures can be told in words.
        if _writer(format_named(format).bare)([chart]).strip():
            return chart
        said = _("A picture: {title}. Save it as .svg, .png or .pdf to see it.", title=chart.title)
        return Paragraph((str(said),), "aside")

    return tuple(blocks) if format_named(format).has_charts else changed(blocks, Chart, caption)


def _writer(name: str) -> Callable[..., str]:
    module, _dot, function = name.rpartition(".")
    write: Callable[..., str] = getattr(import_module(f"tracer.{module}"), function)
    return write


@in_its_language
def draw(solution: Solution, /, kind: str, **options: Any) -> "Figure":
    from tracer.narration.pictures.plots import plot
    from tracer.writers.figure import draw_figure

    return draw_figure(plot(solution.run, solution.showing, kind, **options))


def ending_of(path: files.FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def terminal_width() -> int:
    import shutil

    return min(max(shutil.get_terminal_size((WIDTH, 24)).columns, NARROWEST), _WIDEST)


def format_for(path: files.FilePath, wanted: str | None, *, is_insisted: bool) -> str:
    ending = ending_of(path)
    fitting = ENDINGS.get(ending)
    if ending in PICTURES:
        raise TracerError(
            f"{path} would be a picture. Draw one with --plot, or with trace.plot, "
            "or name a tree or a picture with --only."
        )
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
