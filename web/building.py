"""The site's own files, Pyodide, the Python packages and the first example, into one folder."""

import hashlib
import html
import io
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from tracer import __version__
from tracer.basics.errors import TracerError
from web import packages
from web.playground import calls
from web.playground.books import BOOKS
from web.playground.examples import examples_in
from web.playground.form import algorithm_forms
from web.playground.words import WORDS

ROOT = packages.FOLDER.parent
SITE = packages.FOLDER / "dist"
# Only a build has this file, so a folder that holds it may be built over.
_DECLARED = "scripts/declared.js"
_NEVER_RUN = re.compile(r"(^|/)(tests|__pycache__|f2py|include)/|\.(pyi|pxd|a)$")


def build(folder: Path = SITE) -> None:
    packages.check_dependencies()
    if folder.exists() and any(folder.iterdir()) and not (folder / _DECLARED).exists():
        raise TracerError(f"{folder} holds other files. Name a new folder, or an empty one.")
    if not packages.is_downloaded():
        packages.download()
    # A name changes with its content, so that no browser mixes two builds.
    runtime = f"python/pyodide-{packages.PINS.pyodide}/"
    fetched = {runtime + name: content for name, content in packages.runtime().items()}
    archives = dict(map(_archive, ("packages", "tracer"), (_from_wheels(), _from_source())))
    python = {
        "runtime": runtime,
        "archives": list(archives),
        "bytes": sum(len(c) for n, c in (fetched | archives).items() if not n.endswith(".mjs")),
    }
    files = fetched | archives | {_DECLARED: _declared(python), "index.html": _page()}
    shutil.rmtree(folder / "python", ignore_errors=True)
    shutil.copytree(packages.FOLDER / "site", folder, dirs_exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _page() -> bytes:
    words = {**WORDS, "version": __version__}
    template = (packages.FOLDER / "site" / "index.html").read_text("utf-8")
    return re.sub(r"@(\w+)@", lambda found: html.escape(str(words[found[1]])), template).encode()


def _declared(python: Mapping[str, object]) -> bytes:
    """All that the scripts know before Python starts, with the first example worked."""
    examples = examples_in(ROOT / "examples")
    first = examples[0].inputs
    declared = {
        "words": {name: str(said) for name, said in WORDS.items()},
        "algorithms": algorithm_forms(),
        "books": BOOKS,
        "examples": examples,
        "first": {"table": calls.table(first), "solution": calls.solution(first)},
        "python": python,
    }
    return b"".join(
        b"export const %s = %s;\n" % (name.encode(), msgspec.json.encode(value, enc_hook=str))
        for name, value in declared.items()
    )


def _from_wheels() -> Iterator[tuple[str, bytes]]:
    for path in packages.wheels():
        with zipfile.ZipFile(path) as wheel:
            wanted = (name for name in wheel.namelist() if not _NEVER_RUN.search(name))
            yield from ((name, wheel.read(name)) for name in wanted if not name.endswith("/"))


def _from_source() -> Iterator[tuple[str, bytes]]:
    inside = (
        path for folder in ("tracer", "web/playground") for path in (ROOT / folder).rglob("*")
    )
    for path in sorted(inside):
        name = path.relative_to(ROOT).as_posix()
        if path.is_file() and not _NEVER_RUN.search(name):
            yield name, path.read_bytes()


def _archive(name: str, files: Iterator[tuple[str, bytes]]) -> tuple[str, bytes]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files:
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    whole = packed.getvalue()
    return f"python/{name}-{hashlib.sha256(whole).hexdigest()[:12]}.zip", whole
