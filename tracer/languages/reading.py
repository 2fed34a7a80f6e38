"""A .po file's entries and header, each checked, with the line of any fault."""

import gettext
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import polib

from tracer.basics.errors import TracerError
from tracer.basics.sentences import ENGLISH, FORM, PLACE

TWO_FORMS = "nplurals=2; plural=(n != 1);"
TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+);?")
_COUNTS_TRIED = range(201)
_KEYWORD = r"msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?"
# polib would take a text's last letter for its closing quote.
_LINE = re.compile(rf'\s*(?:#.*|(?:(?:{_KEYWORD})\s+)?"(?:[^"\\]|\\.)*")?\s*')
# And it would lose the last entry of a file that ends in a comment.
_LAST_ENTRY = '\n\nmsgid "end"\nmsgstr ""'
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


class Key(NamedTuple):
    """What tells one sentence from another."""

    context: str
    singular: str
    plural: str


class Fault(Exception):
    """A line's number, and what is wrong with it."""


class CatalogueFile:
    """Only its fixed grammar is read, so nothing in it can run."""

    def __init__(self, text: str, name: str) -> None:
        self.name, self._lines = name, text.splitlines()
        try:
            self.entries = self._entries()
            self.tag = self._tag()
            self.plural_forms = self.entries.metadata.get("Plural-Forms", TWO_FORMS)
            self.forms, self.form_for = self._plural_rule()
            self.translations = self._translations()
        except Fault as fault:
            raise TracerError("{}, line {}: {}".format(name, *fault.args)) from None

    def line_of(self, start: str, after: int | None = 1) -> int:
        """The first line that begins so, with or without a quote."""
        for number in range(after or 1, len(self._lines) + 1):
            if self._lines[number - 1].lstrip().lstrip('"').startswith(start):
                return number
        return after or 1

    def _entries(self) -> polib.POFile:
        advice = 'Each line is a comment, or a text in quotes, as in msgstr "Baum".'
        for number, line in enumerate(self._lines, start=1):
            if not _LINE.fullmatch(line):
                raise Fault(number, f'It cannot be read. {advice} Within a text, write " as \\".')
        try:
            entries = polib.pofile("\n".join(self._lines) + _LAST_ENTRY, encoding="utf-8")
        except OSError as error:
            found = re.search(r"line (\d+)", str(error))
            number = min(int(found[1]) if found else 1, len(self._lines))
            raise Fault(number, "An entry must be a msgid, and then its msgstr.") from None
        entries.pop()
        return entries

    def _tag(self) -> str:
        tag = self.entries.metadata.get("Language") or ENGLISH
        if not TAG.fullmatch(tag):
            raise Fault(self.line_of("Language:"), "Language must be a code such as fr or pt_BR.")
        return tag.replace("_", "-")

    def _plural_rule(self) -> tuple[int, Callable[[int], int]]:
        if found := _PLURAL_FORMS.fullmatch(self.plural_forms):
            try:
                # It takes only whole numbers, n and operators, and bounds their length and depth.
                forms, rule = int(found[1]), gettext.c2py(found[2])
                if set(map(rule, _COUNTS_TRIED)) <= set(range(forms)):
                    return forms, rule
            except (ValueError, SyntaxError, ArithmeticError):
                pass
        raise Fault(
            self.line_of("Plural-Forms:"),
            f"Plural-Forms must give each n one of its forms, counted from 0, as in: {TWO_FORMS}",
        )

    def _translations(self) -> dict[Key, tuple[str, ...]]:
        """An entry that is empty, or marked fuzzy, isn't used."""
        translations: dict[Key, tuple[str, ...]] = {}
        for entry in self.entries:
            texts = texts_of(entry)
            if any(texts) and not entry.fuzzy and not entry.obsolete:
                key = key_of(entry)
                for start, reason in self._faults(key, texts, bool(entry.msgstr_plural)):
                    raise Fault(self.line_of(start, entry.linenum), reason)
                if translations.setdefault(key, texts) != texts:
                    twice = f'"{key.singular}" is translated twice. Keep one of the entries.'
                    raise Fault(self.line_of("msgid", entry.linenum), twice)
        return translations

    def _faults(
        self, key: Key, texts: tuple[str, ...], has_forms: bool
    ) -> Iterator[tuple[str, str]]:
        """How the line at fault begins, and what is wrong."""
        if key.plural and not (has_forms and len(texts) == self.forms and all(texts)):
            wanted = ", ".join(f"msgstr[{form}]" for form in range(self.forms))
            yield "msgstr", f"By the header's Plural-Forms, this entry needs {wanted}."
        if has_forms and not key.plural:
            yield "msgstr", "This entry has no plural, so it takes a single msgstr."
        singular, plural = _places(key.singular), _places(key.plural or key.singular)
        for form, text in enumerate(texts):
            # A form for few things may say "one" or "both" in place of the number.
            needed = plural if form == len(texts) - 1 else (singular & plural) - {"count"}
            for wording in FORM.split(text)[::2]:
                if reason := _fault_in(wording, needed, singular | plural):
                    yield f"msgstr[{form}]" if has_forms else "msgstr", reason


def key_of(entry: polib.POEntry) -> Key:
    return Key(entry.msgctxt or "", entry.msgid, entry.msgid_plural)


def texts_of(entry: polib.POEntry) -> tuple[str, ...]:
    forms = entry.msgstr_plural
    return tuple(forms.get(k, "") for k in range(max(forms) + 1)) if forms else (entry.msgstr,)


def _places(text: str) -> set[str]:
    return {name for name, _form in PLACE.findall(text)}


def _fault_in(wording: str, needed: set[str], allowed: set[str]) -> str:
    def braced(names: set[str]) -> str:
        return ", ".join(f"{{{name}}}" for name in sorted(names)) or "none"

    used = _places(wording)
    if stray := re.search(r"\{[^{}]{0,30}\}|[{}]", PLACE.sub("", wording)):
        return f"{stray[0]} is not a placeholder. This sentence has: {braced(allowed)}."
    if used - allowed:
        return (
            f"This sentence has no placeholder {braced(used - allowed)}. It has: {braced(allowed)}."
        )
    if needed - used:
        return f"The translation lacks {braced(needed - used)}."
    if _CONTROL.search(wording) or not wording.strip():
        return "A translation must be one line of text, with no tab or other control character."
    return ""
