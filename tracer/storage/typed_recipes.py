"""A command's flags as a recipe, so that nobody has to write their first one by hand."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tracer.basics import files
from tracer.basics.errors import TracerError
from tracer.settings.declared import DECLARATIONS

# What TOML reads back as it was typed. 0.50 and 007 stay in quotes.
BARE = re.compile(r"-?[1-9]\d{0,8}|0|-?(0|[1-9]\d{0,8})\.\d{0,3}[1-9]|-?[1-9]\d{0,8}\.0|true|false")


def recipe_value(name: str, typed: str | tuple[str, ...]) -> Any:
    """A number or a switch loses its quotes, if the setting reads it alike either way."""
    if not isinstance(typed, str):
        return list(typed)
    if BARE.fullmatch(typed) and name in DECLARATIONS:
        read, bare = DECLARATIONS[name].kind.read, json.loads(typed)
        with suppress(TracerError, ValueError, TypeError):
            if repr(read(bare)) == repr(read(typed)):
                return bare
    return typed


def save_recipe(algorithm: str, flags: Mapping[str, Any], path: str) -> None:
    """`flags` include the data and the target. Files stay outside, so that edits to them count."""
    import tomli_w

    recipe: dict[str, Any] = {"algorithm": algorithm}
    for name in sorted(flags, key=lambda name: (name != "data", name != "target")):
        typed = flags[name]
        if name == "data" or (name != "target" and "FILE" in DECLARATIONS[name].kind.metavar):
            typed = _seen_from(Path(path).parent, typed)
        recipe[name] = recipe_value(name, typed)
    text = tomli_w.dumps(recipe, multiline_strings=True)
    if os.path.isfile(path) and files.read_bytes(path) != text.encode():
        raise TracerError(
            f"{path} is there already, and may hold your own questions. "
            "Edit it, delete it, or choose another name."
        )
    files.write_file(path, text)


def _seen_from(folder: Path, typed: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """A recipe's files are found from its own folder. What names no file stays as it is."""
    if not isinstance(typed, str):
        return tuple(str(_seen_from(folder, one)) for one in typed)
    if os.path.isfile(typed) and not os.path.isabs(typed):
        return Path(os.path.relpath(Path(typed).absolute(), folder.resolve())).as_posix()
    is_pipe = os.path.exists(typed) and not (os.path.isfile(typed) or os.path.isdir(typed))
    if typed == files.STANDARD_INPUT or is_pipe:
        raise TracerError("A recipe names its files, so it can't read a pipe. Save that first.")
    return typed
