"""The declared settings in words, for `help()`, `--help` and the manual."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from tracer.registry import ALGORITHMS
from tracer.scoring.criteria import CRITERIA
from tracer.scoring.losses import LOSSES
from tracer.settings.declared import DECLARATIONS, Declaration, Settings
from tracer.settings.resolve import applies, resolve

_NAMES: Mapping[str, Iterable[str]] = {"criterion": CRITERIA, "loss": LOSSES}


def settings_of(algorithm: str) -> list[Declaration]:
    return [setting for setting in DECLARATIONS.values() if applies(setting.name, algorithm)]


def by_group(settings: Iterable[Declaration]) -> dict[str, list[Declaration]]:
    groups: dict[str, list[Declaration]] = {}
    for setting in settings:
        groups.setdefault(setting.group, []).append(setting)
    return groups


def defaults(setting: Declaration, algorithm: str) -> tuple[Any, Any]:
    """The default for numbers, and that for two classes."""
    if setting.name == "task":
        return None, None
    numbers, classes = _unchosen(algorithm)
    return getattr(numbers, setting.name), getattr(classes, setting.name)


def values_taken(setting: Declaration) -> str:
    names = _NAMES.get(setting.name)
    return f"one of {', '.join(names)}" if names else setting.kind.expects


def choices(setting: Declaration, algorithm: str) -> tuple[str, ...]:
    """All that the setting can be in this algorithm, if it takes one name from a list."""
    declared = ALGORITHMS[algorithm]
    if setting.name in declared.several:
        return ()
    if setting.name == "criterion" and declared.fits_residuals:
        return tuple(name for name, own in CRITERIA.items() if own.task == "regression")
    if setting.name == "loss" and declared.losses:
        return declared.losses
    return tuple(_NAMES.get(setting.name, setting.kind.choices))


def described(setting: Declaration, algorithm: str | None) -> str:
    """The help, with the names to choose from and the default, where it doesn't say them."""
    sentences = [setting.help]
    if setting.name in _NAMES:
        sentences.append(f"Names: {', '.join(_NAMES[setting.name])}.")
    if algorithm and "Default" not in setting.help:
        numbers, classes = defaults(setting, algorithm)
        if numbers == classes and numbers is not None:
            sentences.append(f"Default: {as_typed(numbers)}.")
    return " ".join(sentences)


def as_typed(value: Any) -> str:
    """A default as a flag would give it."""
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


@cache
def _unchosen(algorithm: str) -> tuple[Settings, Settings]:
    return resolve(algorithm, {}, 0), resolve(algorithm, {}, 2)
