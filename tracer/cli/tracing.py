"""The verbs that write a trace: one for each algorithm, and `show`."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import click

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.basics.warning import warn
from tracer.cli import console
from tracer.cli.flags import Flag, SettingsCommand, setting_flags, written
from tracer.engine.running import Progress
from tracer.registry import ALGORITHMS, Algorithm
from tracer.registry.formats import ENDINGS, TEXT
from tracer.settings.declared import DECLARATIONS
from tracer.solutions import output
from tracer.solutions.solution import Solution, Vet, open_source, work_out
from tracer.views import manual

_SHOW_EXAMPLES = ("co2.toml --show-rounds 2", "saved.json --detail full -o notes.pdf")
# These draw a panel for each of the rounds that are shown.
_PLOTS_OF_MANY_ROUNDS = ("stages", "residuals", "weights")
_DATA = (
    "DATA is a CSV, TSV, Excel or Markdown file, - for standard input, or one of the tables "
    "that `tracer datasets` lists."
)
_RECIPE = ".toml"
_NONE = "A flag takes none to switch its setting off."
_SHOW = """Run a recipe, or show a saved trace.

SOURCE is a .toml recipe, whose settings the flags override, or a saved .json trace, which takes
only the flags under Showing and Output, and --digits."""


def algorithm_command(algorithm: Algorithm) -> click.Command:
    def solve(settings: dict[str, Any], progress: Progress, vet: Vet) -> Solution:
        data, target = settings.pop("data", None), settings.pop("target", None)
        if data and output.ending_of(data) in (_RECIPE, ".json"):
            raise TracerError(f"{data} is not a table. Open it with: tracer show {data}")
        return work_out(algorithm.name, data, target, settings, progress, vet)

    settings = (s for s in manual.settings_of(algorithm.name) if s.name != algorithm.argument)
    parameters = [*_inputs(algorithm), *setting_flags(settings, algorithm.name)]
    about = [_DATA] if algorithm.takes_table else []
    if own := DECLARATIONS.get(algorithm.argument):
        about.insert(0, f"{own.name.upper()}: {own.help}")
    help = "\n\n".join([algorithm.summary, " ".join([*about, _NONE])])
    return _command(algorithm.name, help, algorithm.examples, parameters, solve)


def _inputs(algorithm: Algorithm) -> Iterator[click.Parameter]:
    """The verb's argument, and the flags that name its table and its target."""
    if name := algorithm.argument:
        takes_many = name in DECLARATIONS and DECLARATIONS[name].kind.is_repeatable
        yield click.Argument([name], required=False, nargs=-1 if takes_many else 1)
    if algorithm.takes_table and name != "data":
        yield Flag("--data", group="Data", metavar="DATA", help="The table, if there is one.")
    if algorithm.takes_table:
        yield _target_flag(algorithm.usual_target)


def _target_flag(default: str) -> Flag:
    help = f"The column to predict. Default: {default}."
    return Flag("--target", group="Data", metavar="NAME", help=help)


def show_command() -> click.Command:
    def solve(settings: dict[str, Any], progress: Progress, vet: Vet) -> Solution:
        return open_source(settings.pop("source"), settings, progress, vet)

    inputs = click.Argument(["source"]), _target_flag("the recipe's")
    parameters = [*inputs, *setting_flags(DECLARATIONS.values())]
    return _command("show", _SHOW, _SHOW_EXAMPLES, parameters, solve)


def _command(
    name: str,
    help: str,
    examples: tuple[str, ...],
    parameters: list[click.Parameter],
    solve: Callable[[dict[str, Any], Progress, Vet], Solution],
) -> click.Command:
    def callback(path: str | None, plot: str | None, node: str | None, **values: Any) -> None:
        path = None if path == "-" else path
        if plot is None and node is not None:
            raise TracerError("--node says where to plot, so it needs --plot splits.")
        if plot is not None and path is None:
            raise TracerError("--plot needs a file to write, such as -o plot.png.")
        as_recipe = name in ALGORITHMS and not (plot or values["format"])
        recipe = path if as_recipe and output.ending_of(path or "") == _RECIPE else None
        vet = partial(_check_ending, None if recipe else path, plot, values["format"] is not None)
        if plot is not None and values["only"]:
            raise TracerError("--plot and --only each say what to draw. Leave one out.")
        asked = written({name: values[name] for name in ("format", "overlays")})
        solution = solve(written(values), console.progress, vet)
        _mention_validation(solution)
        if path is None:
            _print(solution, asked)
        elif recipe:
            from tracer.storage.typed_recipes import save_recipe

            save_recipe(name, written(values), recipe)
        elif plot is None:
            output.save(solution, path, asked)
        else:
            _save_plot(solution, path, plot, node)

    return SettingsCommand(
        name,
        examples=[f"tracer {name} {example}" for example in examples],
        help=help,
        callback=callback,
        params=[*parameters, *_output_flags(name)],
    )


def _output_flags(verb: str) -> list[Flag]:
    recipe = f"; or {_RECIPE} to save this command as a recipe" if verb in ALGORITHMS else ""
    flag = partial(Flag, group="Output")
    return [
        flag(
            "-o",
            "--output",
            "path",
            metavar="FILE",
            help=f"Write a file, in the format of its ending: {' '.join(ENDINGS)}{recipe}",
        ),
        flag(
            "--plot",
            metavar="KIND",
            help="Draw fit, stages, residuals, loss, importance, tree, splits, weights, partition "
            "or scatter into a .png, .svg or .pdf file. --show-rounds picks the rounds.",
        ),
        flag("--node", metavar="ADDRESS", help="The node whose splits to plot, such as root.1"),
    ]


def _check_ending(
    path: str | None, plot: str | None, is_insisted: bool, chosen: Mapping[str, Any]
) -> None:
    """So that a long run is not lost to a slip in the name of its file."""
    if path is not None and plot is not None:
        from tracer.writers.figure import picture_format

        picture_format(output.ending_of(path))
    elif path is not None and not (
        chosen.get("only") and output.ending_of(path) in output.PICTURES
    ):
        output.format_for(path, chosen.get("format"), is_insisted=is_insisted)


def _mention_validation(solution: Solution) -> None:
    problem, rows = solution.run.problem, solution.new_rows
    if rows and rows.had_target and problem.data.is_labelled and not problem.validation:
        warn(
            f"The rows to predict have the target, {problem.data.target.name}, which --predict "
            "ignores. To score the model on them, give them as --validation."
        )


def _print(solution: Solution, asked: Mapping[str, Any]) -> None:
    format = solution.showing.format or TEXT.name
    output.refuse_idle(asked, format)
    if format == TEXT.name:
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
