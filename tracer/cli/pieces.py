"""The verb that lists a run's pieces, or writes them all as LaTeX macros."""

from pathlib import Path
from typing import Any

import click

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.sentences import in_its_language
from tracer.cli import console
from tracer.cli.flags import Flag, SettingsCommand, setting_flags, written
from tracer.settings.declared import DECLARATIONS
from tracer.solutions import output
from tracer.solutions.solution import Solution, open_source

_HELP = """List the pieces of a solution, or write them as LaTeX macros.

SOURCE is a .toml recipe or a saved .json trace. The macro file has every piece and figure that the
solution shows. Input it in your preamble, and use \\tracerpiece{run}{name} and
\\tracervalue[places]{run}{address}."""
_EXAMPLES = ("co2.toml", "co2.toml -o co2.tex")
_OF_WHOLE_DOCUMENTS = ("format", "fragment", "overlays")


def pieces_command() -> click.Command:
    settings = (s for s in DECLARATIONS.values() if s.name not in _OF_WHOLE_DOCUMENTS)
    return SettingsCommand(
        "pieces",
        examples=[f"tracer pieces {example}" for example in _EXAMPLES],
        help=_HELP,
        callback=_pieces,
        params=[
            click.Argument(["source"]),
            Flag(
                *("-o", "--output", "path"),
                group="Output",
                metavar="FILE",
                help="Write the macros to a .tex file, or to standard output with -.",
            ),
            Flag(
                "--name",
                group="Output",
                metavar="NAME",
                help="What the macros call the run. Default: the name of their file.",
            ),
            *setting_flags(settings),
        ],
    )


def _pieces(source: str, path: str | None, name: str | None, **values: Any) -> None:
    from tracer.solutions.macros import macro_file

    if path is None and name is not None:
        raise TracerError("--name is for the macro file, so it needs one, such as -o run.tex.")
    if path not in (None, "-") and output.ending_of(path or "") != ".tex":
        raise TracerError(
            f"The macros are LaTeX, so {path} must end in .tex. "
            f"For one piece in another format, use: tracer show {source} --only NAME"
        )
    solution = open_source(source, written(values), console.progress)
    if path is None:
        _list(solution)
        return
    macros = macro_file(
        solution, Path(source if path == "-" else path).stem if name is None else name
    )
    if path == "-":
        console.write(macros)
    else:
        files.write_file(path, macros, inputs=solution.inputs)


@in_its_language
def _list(solution: Solution) -> None:
    from tracer.solutions.macros import abridgements, shown_pieces
    from tracer.solutions.pieces import Catalogue
    from tracer.writers.listing import write_listing

    catalogue = Catalogue(solution)
    lines = [[excerpt.name, excerpt.summary] for excerpt in shown_pieces(catalogue)]
    listing = write_listing(["Piece", "What it shows"], lines, **console.text_options())
    notes = ["Any other figure has its working too: add .working to its address."]
    notes += abridgements(catalogue)
    console.show("\n".join([listing, *notes, ""]))
