"""A flag for each declared setting. Values stay text here: the settings' own readers check them."""

from collections.abc import Iterable, Mapping
from typing import Any

import click

from tracer.basics.errors import TracerError, did_you_mean
from tracer.cli import console
from tracer.registry import ALGORITHMS
from tracer.settings.declared import DECLARATIONS, Declaration
from tracer.settings.kinds import SWITCH
from tracer.views import manual
from tracer.writers.spelling import Spelling

_SWITCHES = {setting.flag for setting in DECLARATIONS.values() if setting.kind is SWITCH}


class Flag(click.Option):
    """An option, with the heading that `--help` lists it under."""

    def __init__(self, *names: str, group: str, **attributes: Any) -> None:
        super().__init__(names, **attributes)
        self.group = group


class SettingsCommand(click.Command):
    """A command whose help groups its flags, and whose switches may stand alone or take a value."""

    def __init__(self, name: str, *, examples: Iterable[str], **attributes: Any) -> None:
        super().__init__(name, **attributes)
        self.examples = examples

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, self._with_switches_spelt_out(args))
        except click.NoSuchOption as error:
            raise TracerError(self._why_unknown(error.option_name)) from None

    def get_help(self, ctx: click.Context) -> str:
        """It has a few Greek letters, which not every console has."""
        spelling = Spelling(console.text_options()["encoding"])
        return "\n".join(map(spelling.words, super().get_help(ctx).split("\n")))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  {example}\n")
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option):
                group = parameter.group if isinstance(parameter, Flag) else "Help"
                groups.setdefault(group, []).append(_help_line(parameter))
        for group, lines in groups.items():
            with formatter.section(group):
                formatter.write_dl(lines, col_max=28)

    def _flags(self) -> list[str]:
        return [name for parameter in self.params for name in parameter.opts if name[0] == "-"]

    def _with_switches_spelt_out(self, words: list[str]) -> list[str]:
        """--x becomes --x=true unless a value follows it, and --no-x becomes --x=false."""
        spelt, switches = list(words), _SWITCHES.intersection(self._flags())
        end = words.index("--") if "--" in words else len(words)
        for place, (word, following) in enumerate(zip(words[:end], [*words[1:], ""], strict=False)):
            if word in switches and following.lower() not in ("true", "false", "none"):
                spelt[place] = f"{word}=true"
            elif word.startswith("--no-") and (flag := "--" + word[5:]) in switches:
                spelt[place] = f"{flag}=false"
        return spelt

    def _why_unknown(self, flag: str) -> str:
        flags = self._flags()
        for setting in DECLARATIONS.values():
            if setting.flag in (flag, flag.replace("--no-", "--")) and setting.flag not in flags:
                owners = ", ".join(setting.algorithms)
                return f"{flag} doesn't apply to {self.name}. It is a flag of: {owners}."
        # Dashes are left out of the comparison, since they would make all flags look alike.
        long_names = (name.lstrip("-") for name in flags if name.startswith("--"))
        hint = did_you_mean(flag.lstrip("-"), long_names)
        if hint.startswith("Did"):
            return f"There is no flag {flag}. " + hint.replace('"', '"--', 1)
        return f"There is no flag {flag}. See: tracer {self.name} --help"


def setting_flags(settings: Iterable[Declaration], algorithm: str | None = None) -> list[Flag]:
    """With an algorithm, each flag's help gives its default."""
    several = ALGORITHMS[algorithm].several if algorithm else ()
    return [
        Flag(
            setting.flag,
            group=setting.group,
            metavar=f"[{setting.kind.metavar}]" if setting.kind is SWITCH else setting.kind.metavar,
            multiple=setting.kind.is_repeatable or setting.name in several,
            help=manual.described(setting, algorithm),
        )
        for setting in settings
    ]


def written(values: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that were typed, as settings."""
    return {name: value for name, value in values.items() if value not in (None, ())}


def _help_line(option: click.Option) -> tuple[str, str]:
    return f"{', '.join(option.opts)} {option.metavar or ''}".strip(), option.help or ""
