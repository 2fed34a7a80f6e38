"""Remake the files that come from the code: python -m docs.generate"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

import tracer
from tracer.basics.arithmetic import CARRIED, QUANTITIES
from tracer.registry import ALGORITHMS
from tracer.settings.declared import DECLARATIONS, Declaration
from tracer.settings.resolve import PRESETS
from tracer.storage.families import file_type
from tracer.views import manual

FOLDER = Path(__file__).parent

_OPENING = """\
# Settings

<!-- Made from tracer/settings/declared.py by: python -m docs.generate -->

A setting has one name. It is a keyword in Python (`max_depth=2`), a flag (`--max-depth 2`) and a
key of a [recipe](recipes.md) (`max_depth = 2`). A keyword or a flag beats the recipe, which beats
the preset, which beats the default. A setting that doesn't apply to the algorithm is an error.

```console
$ tracer boost co2 --n-estimators 1 --max-depth none --digits leaf=1,default=2
$ tracer adaboost loan --no-halve-alpha --detail summary
$ tracer forest co2 --samples "1,1,2,4,5,6;2,3,3,4,4,6" --features Cylinders --predict Cylinders=6
```

| To write | As a flag | In a recipe | In Python |
|---|---|---|---|
| No value | `--max-depth none` | `max_depth = "none"` | `max_depth=None` |
| On | `--fragment` | `fragment = true` | `fragment=True` |
| Off | `--no-fragment`, `--fragment false` | `fragment = false` | `fragment=False` |
| Names | `--features a,b`, or the flag twice | `features = ["a", "b"]` | `features=["a", "b"]` |
| Pairs | `--given init=175`, once for each | `given = {init = 175}` | `given={"init": 175}` |
| A fraction | `--learning-rate 1/3` | `learning_rate = "1/3"` | `learning_rate="1/3"` |

A setting that needs a value, such as `n_estimators`, goes back to its default on `none`. As in
scikit-learn, `1` is a count and `1.0` is a share."""


def pages() -> dict[str, str]:
    return {
        "settings.md": _settings_page(),
        "trace.schema.json": _schema_page(),
        "../tracer/__init__.pyi": _stub(),
    }


def _stub() -> str:
    """The public names, for editors and type checkers, which can't see what is made on demand."""
    others = (name for name in tracer.__all__ if name not in ALGORITHMS)
    imports = (f"from {getattr(tracer, n).__module__} import {n} as {n}" for n in others)
    functions = (
        f"def {name}({''.join(f'{each}: Any = None, ' for each in algorithm.arguments)}"
        "**settings: Any) -> Trace:\n"
        f'    """{algorithm.traced}"""'
        for name, algorithm in ALGORITHMS.items()
    )
    opening = "# Made by: python -m docs.generate", "from typing import Any"
    parts = [*opening, "\n".join(sorted(imports)), "__version__: str", *functions]
    return "\n\n".join(parts) + "\n"


def _schema_page() -> str:
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    content: dict[str, Any] = draft | msgspec.json.schema(file_type())
    # Python versions differ in how they indent a docstring.
    for part in content["$defs"].values():
        part["description"] = " ".join(part["description"].split())
    content = json.loads(json.dumps(content), object_hook=_in_fixed_order)
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def _in_fixed_order(part: dict[str, Any]) -> dict[str, Any]:
    """Versions of msgspec differ in how they order alternatives."""
    return part | {"anyOf": sorted(part["anyOf"], key=json.dumps)} if "anyOf" in part else part


def _settings_page() -> str:
    parts = [_OPENING]
    for group, settings in manual.by_group(DECLARATIONS.values()).items():
        header = ("Setting", "Meaning", "Takes", "Default", "For")
        parts += [f"## {group}", _table(header, list(map(_setting_line, settings)))]
        if any(setting.name == "digits" for setting in settings):
            parts.append(
                f"The quantities that `digits` can name are {_codes(QUANTITIES)}, with `default` "
                f"for the rest.\nHand arithmetic rounds and carries {_codes(CARRIED)}."
            )
    parts += ["## Presets", _table(("Preset", "When", "Sets"), list(_preset_lines()))]
    return "\n\n".join(parts) + "\n"


def _setting_line(setting: Declaration) -> tuple[str, ...]:
    # The default has a column of its own, unless only words can give it.
    meaning, _, in_words = setting.help.partition("Default: ")
    default = _defaults(setting)
    if in_words and default == "`none`":
        default = in_words.removesuffix(".")
    else:
        meaning = setting.help
    applies_to = "all" if setting.algorithms == tuple(ALGORITHMS) else ", ".join(setting.algorithms)
    return f"`{setting.name}`", meaning.strip(), manual.values_taken(setting), default, applies_to


def _defaults(setting: Declaration) -> str:
    """The commonest default, and then the algorithms that have another."""
    owners: dict[str, list[str]] = {}
    for algorithm in setting.algorithms:
        numbers, classes = (f"`{manual.as_typed(v)}`" for v in manual.defaults(setting, algorithm))
        default = numbers if numbers == classes else f"{numbers} (classes {classes})"
        owners.setdefault(default, []).append(algorithm)
    usual, *others = sorted(owners, key=lambda default: -len(owners[default]))
    return "; ".join([usual, *(f"{', '.join(owners[other])}: {other}" for other in others)])


def _preset_lines() -> Iterator[tuple[str, ...]]:
    for name, layer in PRESETS.items():
        for condition, values in layer.items():
            yield f"`{name}`", condition or "always", _assignments(values)


def _assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(f"`{name}` {manual.as_typed(value)}" for name, value in values.items())


def _codes(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(header: tuple[str, ...], lines: list[tuple[str, ...]]) -> str:
    first, *rest = ("| " + " | ".join(line) + " |" for line in (header, *lines))
    return "\n".join([first, "|---" * len(header) + "|", *rest])


if __name__ == "__main__":
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8", newline="\n")
