"""The verbs that write a trace: one for each algorithm, and `show`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.cli import console
from tracer.cli.flags import Flag, SettingsCommand, setting_flags, written
from tracer.settings.declared import DECLARATIONS
from tracer.solutions import output
from tracer.solutions.solution import Solution, open_source, work_out
from tracer.views import manual

_EXAMPLES = {
    "tree": ("weather --preset id3", "cars.csv --target CO2 --max-depth 2 -o notes.pdf"),
    "bagging": ("co2 --max-depth 1", "cars.csv --samples '1,1,2,4;2,3,3,4' -o notes.tex"),
    "forest": ("loan", "cars.csv --target CO2 --random-state 7 --format json"),
    "boost": ("co2", "cars.csv --target CO2 --n-estimators 2 --max-depth 2 -o notes.tex"),
    "adaboost": ("loan --arithmetic exact", "loan --no-halve-alpha -o notes.html"),
    "xgboost": ("rent --reg-lambda 0", "sine --n-estimators 50 --plot fit -o fit.png"),
    "show": ("examples/co2.toml --show-rounds 2", "saved.json --detail full -o notes.pdf"),
}
# These draw a panel for each of the rounds that are shown.
_PLOTS_OF_MANY_ROUNDS = ("stages", "residuals", "weights")
_DATA = (
    "DATA is a CSV, TSV, Excel or Markdown file, - for standard input, or one of the tables "
    "that `tracer datasets` lists. A flag takes none to switch its setting off."
)
_SHOW = """Run a recipe, or show a saved trace.

SOURCE is a .toml recipe, whose settings the flags override, or a saved .json trace, which takes
only the flags under Showing and Output, and --digits."""


def algorithm_command(algorithm: str) -> click.Command:
    def solve(source: str, settings: dict[str, Any]) -> Solution:
        if output.ending_of(source) in (".toml", ".json"):
            raise TracerError(f"{source} is not a table. Open it with: tracer show {source}")
        target = settings.pop("target", None)
        return work_out(algorithm, source, target, settings, console.progress)

    flags = setting_flags(manual.settings_of(algorithm), algorithm)
    return _command(algorithm, f"{manual.SUMMARIES[algorithm]}\n\n{_DATA}", "DATA", flags, solve)


def show_command() -> click.Command:
    solve = partial(open_source, progress=console.progress)
    return _command("show", _SHOW, "SOURCE", setting_flags(DECLARATIONS.values()), solve)


def _command(
    name: str,
    help: str,
    source_name: str,
    flags: list[Flag],
    solve: Callable[[str, dict[str, Any]], Solution],
) -> click.Command:
    def callback(
        source: str, path: str | None, plot: str | None, node: str | None, **values: Any
    ) -> None:
        path = None if path == "-" else path
        if plot is None and node is not None:
            raise TracerError("--node says where to plot, so it needs --plot splits.")
        if plot is not None and path is None:
            raise TracerError("--plot needs a file to write, such as -o plot.png.")
        solution = solve(source, written(values))
        if path is None:
            _print(solution)
        elif plot is None:
            output.save(solution, path, written({"format": values["format"]}))
        else:
            _save_plot(solution, path, plot, node)

    return SettingsCommand(
        name,
        examples=[f"tracer {name} {example}" for example in _EXAMPLES[name]],
        help=help,
        callback=callback,
        params=[
            click.Argument(["source"], metavar=source_name),
            Flag(
                "--target",
                group="Data",
                metavar="NAME",
                help="The column to predict. Default: the last.",
            ),
            *flags,
            *_output_flags(),
        ],
    )


def _output_flags() -> list[Flag]:
    flag = partial(Flag, group="Output")
    return [
        flag(
            "-o",
            "--output",
            "path",
            metavar="FILE",
            help=f"Write a file, in the format of its ending: {' '.join(output.ENDINGS)}",
        ),
        flag(
            "--plot",
            metavar="KIND",
            help="Draw fit, stages, residuals, loss, importance, tree, splits or weights into a "
            ".png, .svg or .pdf file. --show-rounds picks the rounds.",
        ),
        flag("--node", metavar="ADDRESS", help="The node whose splits to plot, such as root.1"),
    ]


def _print(solution: Solution) -> None:
    format = solution.showing.format or "text"
    if format == "text":
        options = console.text_options()
        console.show(output.render(solution, format, **options))
    else:
        console.write(output.render(solution, format))


def _save_plot(solution: Solution, path: str, kind: str, node: str | None) -> None:
    from tracer.writers.figure import figure_bytes

    rounds = solution.showing.show_rounds
    last = rounds[-1] if isinstance(rounds, tuple) and kind not in _PLOTS_OF_MANY_ROUNDS else None
    figure = output.draw(solution, kind, round=last, node=node)
    files.write_file(path, figure_bytes(figure, output.ending_of(path)), inputs=solution.inputs)
