"""Every sentence of the source, as a catalogue to fill in or to bring up to date."""

import ast
import os
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polib

from tracer.basics.errors import TracerError
from tracer.basics.sentences import ENGLISH, PLACE
from tracer.languages import catalogues, is_path, nearest_shipped
from tracer.languages.places import TERMS
from tracer.languages.reading import TAG, TWO_FORMS, CatalogueFile, Key, key_of, texts_of

_PACKAGE = Path(__file__).parents[1]
# The parts of a key that each marker's first arguments give.
_MARKERS = {"_": ("singular",), "ngettext": ("singular", "plural"), "pgettext": Key._fields[:2]}
_FOR_TRANSLATORS = "# Translators: "
_ALIKE = 0.85
_HEADER = """Tracer's sentences. Write yours after msgstr, and leave each msgid as it is.
An entry that is empty, or deleted, stays as Tracer has it. Keep every {placeholder}.
The manual's page on languages has the rest."""


class Use(NamedTuple):
    key: Key
    file: str
    advice: str


def template_for(language: str) -> str:
    """From a catalogue's path or a language's code, with the translations that there are."""
    if is_path(language):
        file = catalogues.own(os.path.abspath(language)).file
        return str(merged(file, file.tag))
    if not TAG.fullmatch(language):
        raise TracerError(f'"{language}" is no language\'s code, such as fr, nor a .po catalogue.')
    code = nearest_shipped(language.replace("_", "-"))
    return str(merged(None if code == ENGLISH else catalogues.shipped(code).file, language))


def merged(earlier: CatalogueFile | None, tag: str) -> polib.POFile:
    """A sentence that was reworded keeps its translation, marked fuzzy.

    A translation that has no sentence any more goes at the end, as obsolete.
    """
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.header = (earlier and earlier.entries.header) or _HEADER
    catalogue.metadata = {
        "Project-Id-Version": "Tracer",
        "MIME-Version": "1.0",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": TWO_FORMS,
        **(earlier.entries.metadata if earlier else {}),
        "Language": tag.replace("-", "_"),
        "Content-Type": "text/plain; charset=UTF-8",
    }
    entries = _entries(earlier.forms if earlier else 2)
    written = {
        key_of(old): old for old in (earlier.entries if earlier else ()) if any(texts_of(old))
    }
    gone = {key.singular: old for key, old in written.items() if key not in entries}
    for key, entry in entries.items():
        if old := written.get(key) or _most_alike(key, gone):
            entry.msgstr, entry.msgstr_plural = old.msgstr, old.msgstr_plural
            entry.tcomment = old.tcomment
            entry.flags = ["fuzzy"] if old.fuzzy or key not in written else []
        catalogue.append(entry)
    for key, old in written.items():
        if key not in entries:
            kept = _entry(key, msgstr=old.msgstr, msgstr_plural=old.msgstr_plural, obsolete=True)
            catalogue.append(kept)
    return catalogue


@cache
def uses() -> tuple[Use, ...]:
    return tuple(_uses())


def _uses() -> Iterator[Use]:
    """In the order of the files and of their lines."""
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_text("utf-8")
        if "basics.sentences" not in source and path.name != "sentences.py":
            continue
        lines = source.split("\n")
        calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if names := _MARKERS.get(getattr(call.func, "id", "")):
                texts = dict(
                    zip(names, map(ast.literal_eval, call.args[: len(names)]), strict=True)
                )
                key = Key("", "", "")._replace(**texts)
                yield Use(key, path.relative_to(_PACKAGE).as_posix(), _advice(lines, call.lineno))


def _entries(forms: int) -> dict[Key, polib.POEntry]:
    entries: dict[Key, polib.POEntry] = {}
    for key, file, advice in uses():
        blanks = dict.fromkeys(range(forms), "") if key.plural else {}
        entry = entries.setdefault(key, _entry(key, msgstr_plural=blanks))
        # With the numbers of lines, every edit of the source would change every catalogue.
        entry.occurrences += [] if (file, "") in entry.occurrences else [(file, "")]
        if advice not in entry.comment:
            entry.comment = f"{entry.comment}\n{advice}".strip()
    for key, entry in entries.items():
        names = (name for name, _form in PLACE.findall(key.plural or key.singular))
        terms = (f"{{{name}}}: {TERMS[name]}" for name in dict.fromkeys(names) if name in TERMS)
        entry.comment = "\n".join([entry.comment, *terms]).strip()
    return entries


def _entry(key: Key, **others: object) -> polib.POEntry:
    context = key.context or None
    return polib.POEntry(msgctxt=context, msgid=key.singular, msgid_plural=key.plural, **others)


def _advice(lines: list[str], number: int) -> str:
    """The comment just above a line, if it is for translators."""
    first = number - 1
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    comment = " ".join(line.strip() for line in lines[first : number - 1])
    return comment.partition(_FOR_TRANSLATORS)[2].replace(" # ", " ")


def _most_alike(key: Key, gone: dict[str, polib.POEntry]) -> polib.POEntry | None:
    alike = (gone[text] for text in get_close_matches(key.singular, gone, cutoff=_ALIKE))
    return next((old for old in alike if bool(old.msgid_plural) == bool(key.plural)), None)
