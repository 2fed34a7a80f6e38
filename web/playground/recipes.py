"""A recipe into the form, and the form into a recipe."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tracer.basics import files
from tracer.data.frames import table_of
from tracer.data.reading import read_content
from tracer.data.table import Table
from tracer.settings.declared import DECLARATIONS, Settings
from tracer.settings.given_kinds import TEXT_OR_FILE
from tracer.storage.recipes import FORMAT_VERSION, parse_recipe
from tracer.storage.typed_recipes import BARE, recipe_value
from web.playground.form import NOT_OFFERED, OF_FILE
from web.playground.inputs import Inputs
from web.playground.pasted import as_csv
from web.playground.solving import Job
from web.playground.typed import as_typed


def inputs_of(text: str, path: files.FilePath) -> Inputs:
    """A file that the recipe names is brought in if it is there, and otherwise is asked for."""
    recipe = parse_recipe(text, path)
    offered = (name for name in recipe.settings if name not in NOT_OFFERED)
    settings = {name: _field_text(name, recipe.settings[name]) for name in offered}
    name, table, file = "", "", b""
    if isinstance(recipe.data, Path):
        name, file = recipe.data.name, recipe.data.read_bytes() if recipe.data.is_file() else b""
    elif isinstance(recipe.data, str):
        name = recipe.data
    elif recipe.data:
        table = _text_of(recipe.data)
    return Inputs(recipe.algorithm, name, table, file, recipe.target or "", settings)


def recipe_of(job: Job) -> str:
    """With its tables inside, but for one whose file says more than its cells do, as ARFF does."""
    import tomli_w

    recipe: dict[str, Any] = {"format_version": FORMAT_VERSION, "algorithm": job.algorithm}
    flags = dict(job.flags)
    if source := job.source:
        recipe["data"] = source.name
        if source.content and not any(column.declared for column in source.table.columns):
            recipe["data"] = _columns(source.table)
            flags = {name: value for name, value in flags.items() if name not in OF_FILE}
    if job.target:
        recipe["target"] = job.target
    recipe |= {name: _value(name, value, job.files) for name, value in flags.items()}
    return tomli_w.dumps(recipe, multiline_strings=True)


def _field_text(name: str, value: Any) -> str:
    if isinstance(value, Path):
        return files.read_text(value) if value.is_file() else value.name
    if "FILE" in DECLARATIONS[name].kind.metavar and isinstance(value, Mapping):
        return _text_of({n: v if isinstance(v, list) else [v] for n, v in value.items()})
    return as_typed(name, value)


def _text_of(columns: Mapping[str, Any]) -> str:
    table = table_of(columns)
    return as_csv([table.headers, *table.rows])


def _value(name: str, value: str | tuple[str, ...], named: Mapping[str, bytes]) -> Any:
    kind, texts = DECLARATIONS[name].kind, [value] if isinstance(value, str) else list(value)
    if "FILE" in kind.metavar and (content := named.get(texts[0])):
        if kind is TEXT_OR_FILE:
            return content.decode()
        return _columns(read_content(content, texts[0], Settings()))
    return recipe_value(name, value)


def _columns(table: Table) -> dict[str, list[Any]]:
    """A first column with no name only labels the rows."""
    named = (column for at, column in enumerate(table.columns) if at or column.is_named)
    cells = {column.name: column.texts() for column in named}
    return {
        name: list(map(json.loads, own)) if all(map(_is_bare_number, own)) else own
        for name, own in cells.items()
    }


def _is_bare_number(cell: str) -> bool:
    return bool(BARE.fullmatch(cell)) and not cell.isalpha()
