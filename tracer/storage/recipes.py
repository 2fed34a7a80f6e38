"""Recipes: a run written down as TOML. Reading one runs no code."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tracer.basics import files
from tracer.basics.errors import TracerError, blaming, did_you_mean
from tracer.data.bundled import BUNDLED
from tracer.data.reading import is_bundled
from tracer.languages import is_path
from tracer.registry import ALGORITHMS, algorithm_named
from tracer.settings.declared import DECLARATIONS
from tracer.settings.given_kinds import is_text
from tracer.settings.resolve import read_choices

FORMAT_VERSION = 1
_TABLE_ENDINGS = (".csv", ".tsv", ".md", ".xlsx")
_OWN_KEYS = ("format_version", "algorithm", "data", "target", "homework")


class Recipe(NamedTuple):
    """`data` is a path, a bundled name, a table of columns or None. `settings` are as written."""

    algorithm: str
    data: Path | str | Mapping[str, list[Any]] | None
    target: str | None
    settings: Mapping[str, Any]
    homework: Mapping[str, Any]
    path: files.FilePath


def refuse_table(path: files.FilePath) -> None:
    if is_bundled(path) or os.fspath(path).lower().endswith(_TABLE_ENDINGS):
        raise TracerError(
            f'"{path}" is a table, and this takes a recipe. Make one first, as in: '
            f"tracer tree {path} -o {Path(path).stem}.toml"
        )


def parse_recipe(text: str, path: files.FilePath) -> Recipe:
    """Files that the recipe names are looked for beside `path`."""
    table = parse_toml(text, path, "a recipe")
    with blaming(f"{files.name_of(path)}:"):
        return _recipe(table, path)


def parse_toml(text: str, path: files.FilePath, what: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "It is nested too deeply" if isinstance(error, RecursionError) else error
        said = f"{files.name_of(path)} is not {what} in TOML. {reason}."
        if "\\" in str(reason):
            said += " Put text that has backslashes, such as maths, in single quotes."
        raise TracerError(said) from None


def _recipe(table: dict[str, Any], path: files.FilePath) -> Recipe:
    check_version(table.get("format_version", FORMAT_VERSION))
    if "exercises" in table:
        raise TracerError(f"This is an exam, and no recipe. Use: tracer exam {path} -o FOLDER")
    for key in table:
        if key not in _OWN_KEYS and key not in DECLARATIONS:
            hint = did_you_mean(key, (*_OWN_KEYS, *DECLARATIONS))
            raise TracerError(f'There is no setting "{key}". {hint}')
    algorithm, folder = _algorithm(table.get("algorithm")), Path(path).parent
    settings = {key: value for key, value in table.items() if key in DECLARATIONS}
    if is_path(settings.get("language")):
        settings["language"] = folder / settings["language"]
    read_choices(algorithm, settings)
    for key in {"predict", "validation"} & settings.keys():
        settings[key] = _new_rows(settings[key], folder)
    if "trees" in settings and not is_text(settings["trees"]):
        settings["trees"] = folder / settings["trees"]
    target, homework = table.get("target"), table.get("homework", {})
    if not isinstance(target, str | None):
        raise TracerError('target must be the name of a column, in quotes: target = "y".')
    if not isinstance(homework, dict):
        raise TracerError("homework must be a table, under a line that reads [homework].")
    has_data = "data" in table or ALGORITHMS[algorithm].needs_table(settings)
    data = _data(table.get("data"), folder) if has_data else None
    return Recipe(algorithm, data, target, settings, homework, path)


def check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise TracerError(f"format_version must be {FORMAT_VERSION}.")
    if version > FORMAT_VERSION:
        raise TracerError(
            f"Its format_version is newer than {FORMAT_VERSION}, the latest that this Tracer "
            "reads. Install a newer release."
        )


def _algorithm(name: Any) -> str:
    if not isinstance(name, str):
        raise TracerError(
            f'A recipe needs a line such as algorithm = "boost". Choose from: '
            f"{', '.join(ALGORITHMS)}."
        )
    return algorithm_named(name).name


def _data(data: Any, folder: Path) -> Path | str | dict[str, list[Any]]:
    if isinstance(data, str) and data:
        return data if data in BUNDLED and not os.path.isfile(folder / data) else folder / data
    if not isinstance(data, dict) or not data:
        raise TracerError(
            'A recipe needs data: a file or a bundled table, as in data = "cars.csv", '
            "or a [data] table of columns."
        )
    for name, column in data.items():
        if not isinstance(column, list) or any(isinstance(cell, list | dict) for cell in column):
            raise TracerError(
                f'"{name}" is under [data], so it must be a column: a list of values. '
                "Settings go above the [data] line."
            )
    return data


def _new_rows(source: Any, folder: Path) -> Any:
    if isinstance(source, list) and all(isinstance(item, str) for item in source):
        return [_new_rows(item, folder) for item in source]
    if not isinstance(source, str):
        return source
    is_file_name = "=" not in source and source.lower().endswith(_TABLE_ENDINGS)
    return folder / source if is_file_name or os.path.isfile(folder / source) else source
