"""The verb that sets an exam."""

from functools import partial

import click

from tracer.basics.errors import TracerError, counted
from tracer.cli import console
from tracer.cli.bar import with_bar
from tracer.cli.flags import Flag, SettingsCommand

_HELP = """Write an exam of several exercises, and its marking scheme.

FILE is a .toml file with a title, the minutes allowed, and a list of recipes:

\b
  title = "Final exam"
  minutes = 90
  exercises = ["co2.toml", "weather_id3.toml"]"""


def exam_command() -> click.Command:
    output, versions = partial(Flag, group="Output"), partial(Flag, group="Versions")
    return SettingsCommand(
        "exam",
        examples=[
            "tracer exam final.toml -o final",
            "tracer exam final.toml --versions A,B --format latex -o final",
        ],
        help=_HELP,
        callback=_set_exam,
        params=[
            click.Argument(["file"]),
            output("-o", "--output", "folder", metavar="FOLDER", help="The folder to write into."),
            output(
                "--format",
                metavar="pdf|latex|markdown",
                help="pdf writes the LaTeX too. Default: pdf where TeX is installed, else latex.",
            ),
            output("--language", metavar="en|de|zh|FILE", help="The language of the papers."),
            output("--force", is_flag=True, help="Write over files that have been edited."),
            versions(
                "--versions",
                metavar="A,B|N",
                help="Make equally hard versions with these names, or so many. Without any, the "
                "exam has the recipes' own numbers.",
            ),
            versions("--seed", metavar="N", help="The seed of the versions. Default: 0."),
        ],
    )


def _set_exam(
    file: str, folder: str | None, format: str | None, force: bool, **changes: str | None
) -> None:
    from tracer.coursework.exams.making import make_exam
    from tracer.coursework.questions.question import points_phrase

    if not folder:
        raise TracerError("An exam is several files, so it needs a folder, such as -o final.")
    made = make_exam(file, folder, changes, format=format, force=force, progress=with_bar)
    for warning in made.warnings:
        console.report(f"Warning: {warning}")
    what = f"{counted(len(made.versions), 'version')} of an exam" if made.versions else "an exam"
    console.show(
        f"Wrote {what} of {points_phrase(made.points)} to {folder}: {len(made.files)} files.\n"
    )
