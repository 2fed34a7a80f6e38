"""The verbs of the command. Each is imported and built only when it is called for."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module

import click

from tracer import __version__
from tracer.basics.errors import TracerError, did_you_mean
from tracer.registry import ALGORITHMS

# Each verb's module in this package, which has a function that builds it, such as `show_command`,
# and its heading in the help.
_OTHER_VERBS = {
    "show": ("tracing", "Use a recipe or a saved trace"),
    "step": ("stepping", "Use a recipe or a saved trace"),
    "pieces": ("pieces", "Use a recipe or a saved trace"),
    "homework": ("homework", "Set and mark homework"),
    "check": ("homework", "Set and mark homework"),
    "exam": ("exam", "Set an exam"),
    "catalogue": ("catalogue", "Look up"),
    "datasets": ("datasets", "Look up"),
}
_HELP = """Write worked solutions for decision trees, bagging, random forests and boosting.

\b
Examples:
  tracer boost co2
  tracer tree cars.csv --target CO2 --max-depth 2 -o notes.pdf
  tracer boost --help"""


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*ALGORITHMS, *_OTHER_VERBS]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        verbs, groups = self.list_commands(ctx), defaultdict(list)
        width = max(map(len, verbs))
        for verb in verbs:
            if algorithm := ALGORITHMS.get(verb):
                heading, command = algorithm.group, click.Command(verb, help=algorithm.summary)
            else:
                heading, command = _OTHER_VERBS[verb][1], self.get_command(ctx, verb)
            groups[heading].append((verb.ljust(width), command.get_short_help_str(formatter.width)))
        for heading, lines in groups.items():
            with formatter.section(heading):
                formatter.write_dl(lines)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name in ALGORITHMS:
            from tracer.cli.tracing import algorithm_command

            return algorithm_command(ALGORITHMS[cmd_name])
        if cmd_name not in _OTHER_VERBS:
            hint = did_you_mean(cmd_name, self.list_commands(ctx))
            raise TracerError(f'There is no command "{cmd_name}". {hint}')
        module = import_module(f"tracer.cli.{_OTHER_VERBS[cmd_name][0]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")()
        return command


tracer = click.version_option(__version__, message="tracer %(version)s")(
    _Verbs("tracer", help=_HELP, context_settings={"help_option_names": ["-h", "--help"]})
)


def run(arguments: Sequence[str]) -> None:
    """Click's own `main` is passed over: it prints usage with every error, and hides Ctrl-C."""
    words = list(arguments) or ["--help"]
    try:
        with tracer.make_context("tracer", words, max_content_width=100) as context:
            tracer.invoke(context)
    except click.exceptions.Exit as stop:
        sys.exit(stop.exit_code)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tracer"
        raise TracerError(f"{error.format_message()} See: {command} --help") from None
