"""The verbs that set homework and mark it."""

import gc
from functools import partial
from typing import Any

import click

from tracer.basics.errors import TracerError, counted
from tracer.cli import console
from tracer.cli.bar import with_bar
from tracer.cli.flags import Flag, SettingsCommand

_OBJECTS_BETWEEN_SEARCHES = 2_000_000
_HOMEWORK = """Write a problem sheet, its key and an answer template.

RECIPE is a .toml recipe, such as `tracer boost co2 --max-depth 2 -o co2.toml` writes. A [homework]
table in it picks the questions, and sets the title, the instructions and the points."""
_CHECK = """Mark a file of answers, or a class's files.

RECIPE is a recipe, or the folder that `tracer homework` wrote. ANSWERS is an answer file, or a
folder or zip of them, such as Canvas, Moodle and Blackboard give.
The first wrong step is named and worked, and later answers are followed through from it."""


def homework_command() -> click.Command:
    output, variants = partial(Flag, group="Output"), partial(Flag, group="Variants")
    return SettingsCommand(
        "homework",
        examples=[
            "tracer homework co2.toml -o hw3",
            "tracer homework co2.toml --variants 30 -o hw3",
            "tracer homework co2.toml --roster class.csv --format markdown -o hw3",
            "tracer homework co2.toml --variants 30 --format moodle -o quiz",
        ],
        help=_HOMEWORK,
        callback=_set_homework,
        params=[
            click.Argument(["recipe"]),
            output("-o", "--output", "folder", metavar="FOLDER", help="The folder to write into."),
            output(
                "--format",
                metavar="NAME",
                help="pdf (with its LaTeX), latex or markdown for sheets; moodle or canvas for a "
                "quiz; html for a practice page, which holds its answers. "
                "Default: pdf where TeX is installed, else latex.",
            ),
            output("--language", metavar="en|de|zh|FILE", help="Default: the recipe's, or en."),
            output("--force", is_flag=True, help="Write over files that have been edited."),
            variants("--variants", metavar="N", help="Make this many sheets, all different."),
            variants(
                "--roster", "names", metavar="FILE", help="Make a sheet for each name in a file."
            ),
            variants("--seed", metavar="N", help="The seed of the variants. Default: 0."),
        ],
    )


def check_command() -> click.Command:
    marking, output = partial(Flag, group="Marking"), partial(Flag, group="Output", metavar="FILE")
    return SettingsCommand(
        "check",
        examples=[
            "tracer check co2.toml answers.csv",
            "tracer check hw3 handed-in -o grades.csv",
            "tracer check hw3 download.zip --gradebook worksheet.csv -o upload.csv",
        ],
        help=_CHECK,
        callback=_check,
        params=[
            click.Argument(["recipe"]),
            click.Argument(["answers"]),
            marking(
                "--follow-through",
                metavar="SHARE",
                help="The credit for an answer that follows from a slip, from 0 to 1. Default: 1.",
            ),
            marking(
                "--overrides",
                metavar="FILE",
                help="Your own marks, in the columns student, question, points and comment.",
            ),
            output("-o", "--output", help="Write the table of grades as CSV, or the gradebook."),
            output("--gradebook", help="The platform's own file of grades, to be filled in."),
            output("--column", metavar="NAME", help="The gradebook's column, if it has several."),
            output("--feedback", help="Write a zip of each student's feedback."),
        ],
    )


def _set_homework(recipe: str, folder: str | None, **options: Any) -> None:
    from tracer.coursework.making import make_homework

    if not folder:
        raise TracerError("Homework is several files, so it needs a folder, such as -o hw3.")
    # Every paper is kept to the end and the tables are small, so there is little garbage to find.
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
    made = make_homework(recipe, folder, **options, progress=with_bar)
    for warning in made.warnings:
        console.report(f"Warning: {warning}")
    what = counted(len(made.students), "variant")
    count = counted(len(made.files), "file")
    console.show(f"Wrote {what if made.students else 'the homework'} to {folder}: {count}.\n")


def _check(recipe: str, answers: str, output: str | None, **options: Any) -> None:
    from tracer.coursework.marking.reports import Grades, text_of
    from tracer.coursework.marking.submissions import check_answers

    if options["gradebook"] and output in (None, "-"):
        raise TracerError("The filled gradebook needs a file of its own, such as -o upload.csv.")
    result = check_answers(recipe, answers, output=None if output == "-" else output, **options)
    if output == "-":
        console.write((result if isinstance(result, Grades) else Grades([result])).to_csv())
        return
    console.show(text_of(result, **console.text_options()))
    if not isinstance(result, Grades):
        # Standard output is the student's feedback, and these are for the teacher.
        for flag in result.flags:
            console.report(f"For you to look at: {flag}")
