"""The verb that writes a catalogue of sentences, to translate or to reword."""

import os

import click

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.cli import console
from tracer.cli.flags import Flag, SettingsCommand
from tracer.languages import is_path

_HELP = """Write every sentence as a catalogue, to translate or reword.

LANGUAGE is a code such as fr. With de or zh the translations are filled in, and with en, the
default, you reword the English. Or it is your own catalogue, to bring up to date.
Then give the catalogue's path as --language."""
_EXAMPLES = ("fr -o french.po", "de -o meine.po", "french.po -o french.po")


def catalogue_command() -> click.Command:
    return SettingsCommand(
        "catalogue",
        examples=[f"tracer catalogue {example}" for example in _EXAMPLES],
        help=_HELP,
        callback=_write_catalogue,
        params=[
            click.Argument(["language"], default="en"),
            Flag("-o", "--output", "path", group="Output", metavar="FILE", help="A .po file."),
        ],
    )


def _write_catalogue(language: str, path: str | None) -> None:
    from tracer.languages.templates import template_for

    if path is None or path == "-":
        console.write(template_for(language))
        return
    if not is_path(path):
        raise TracerError(f"A catalogue's name ends in .po, so {path} won't do.")
    if os.path.exists(path) and os.path.realpath(path) != os.path.realpath(language):
        raise TracerError(
            f"{path} exists, and its translations would be lost. Choose another name, or bring it "
            f"up to date with: tracer catalogue {path} -o {path}"
        )
    files.write_file(path, template_for(language))
