"""The form of each algorithm, made from the registry and the declared settings."""

import re
from typing import Any

from tracer.registry import ALGORITHMS, Algorithm
from tracer.settings import kinds
from tracer.settings.declared import READING, Data, Declaration, Reading
from tracer.settings.given_kinds import TEXT_OR_FILE
from tracer.views import manual
from web.playground.typed import as_typed

# These shape a file, and here each download and each piece has a button of its own.
NOT_OFFERED = ("format", "fragment", "overlays", "only", "pieces")
# These are spent once a file's cells have been told apart.
OF_FILE = tuple(name for name in READING if name not in ("decimal", "missing_values"))
# A label is the setting's name, but for names that only a library's users would know.
_LABELS = {
    "n_estimators": "Trees or rounds",
    "predict": "New rows to predict",
    "random_state": "Seed",
    "ccp_alpha": "Price per leaf",
    "tol": "Tolerance",
    "init": "Start",
    "reg_lambda": "Lambda",
}


def algorithm_forms() -> list[dict[str, Any]]:
    return [
        {
            "name": algorithm.name,
            "title": algorithm.title or algorithm.name.capitalize(),
            "group": algorithm.group,
            "table": algorithm.table,
            "instead_of_table": algorithm.instead_of_table,
            "usual_target": algorithm.usual_target,
            "main": _main_settings(algorithm),
            "fields": [
                _field(setting, algorithm.name)
                for setting in manual.settings_of(algorithm.name)
                if setting.name not in NOT_OFFERED
            ],
        }
        for algorithm in ALGORITHMS.values()
    ]


def shown_default(name: str, value: Any) -> str:
    if isinstance(value, float):
        return manual.as_typed(value)
    return "" if value is None else as_typed(name, value)


def _main_settings(algorithm: Algorithm) -> list[str]:
    names = dict.fromkeys([algorithm.argument, *algorithm.main_settings])
    return list(filter(algorithm.takes, names))


def _field(setting: Declaration, algorithm: str) -> dict[str, Any]:
    numbers, classes = manual.defaults(setting, algorithm)
    choices = manual.choices(setting, algorithm) or _names_beside_a_file(setting)
    label = _LABELS.get(setting.name, setting.name.replace("_", " ").capitalize())
    if setting.name == "features" and ALGORITHMS[algorithm].grows_trees:
        label = "Split on"
    control = "choice" if choices else _control(setting)
    return {
        "name": setting.name,
        "label": label,
        "group": setting.group,
        "help": _help(setting, control).removeprefix(f"{label}."),
        "control": control,
        "choices": choices,
        "default": shown_default(setting.name, numbers) if numbers == classes else "",
        # These go with the table from one algorithm to the next.
        "is_of_table": setting.group in (Data.__doc__, Reading.__doc__),
        "is_of_file": setting.name in OF_FILE,
    }


def _help(setting: Declaration, control: str) -> str:
    if control == "choice":
        # The list shows its own default, and has no place for a path.
        return re.split(r"\. Default:|, or the path", setting.help)[0].removesuffix(".") + "."
    sentences = [setting.help]
    if control == "lines" and setting.kind.is_repeatable:
        sentences.append("Several go one to a line.")
    if control == "lines" and "FILE" in setting.kind.metavar:
        sentences.append("In place of a file, paste its table.")
    return " ".join(sentences)


def _names_beside_a_file(setting: Declaration) -> tuple[str, ...]:
    """Such as en|de|FILE, where a browser has no file to name."""
    *names, last = setting.kind.metavar.split("|")
    return tuple(names) if last == "FILE" and all(map(str.islower, names)) else ()


def _control(setting: Declaration) -> str:
    if setting.kind is kinds.NAMES and setting.group == Data.__doc__:
        return "columns"
    if setting.kind is TEXT_OR_FILE:
        return "outline"
    return "lines" if setting.kind.is_repeatable or "FILE" in setting.kind.metavar else "line"
