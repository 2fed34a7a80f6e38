"""Catalogues for tests. In the made-up language no letter is ASCII, so English stands out."""

import re
import string

import polib

from tracer.basics.sentences import PLACE
from tracer.languages.templates import merged

_SMALL = "åþçðéśğĥíĵķłćñöďģřšťüųŵźÿž"
_LETTERS = str.maketrans(string.ascii_letters, _SMALL + _SMALL.upper())


def respelt(text):
    return text.translate(_LETTERS)


def translated(template):
    parts = re.split(r"(\{\w+\})", template)
    return "".join(part if PLACE.fullmatch(part) else respelt(part) for part in parts)


def whole_catalogue(path, translate=translated, tag="qaa"):
    """With every sentence of the source."""
    catalogue = merged(None, tag)
    for entry in catalogue:
        if entry.msgid_plural:
            entry.msgstr_plural = {0: translate(entry.msgid), 1: translate(entry.msgid_plural)}
        else:
            entry.msgstr = translate(entry.msgid)
    path.write_text(str(catalogue), encoding="utf-8")
    return path


def small_catalogue(path, translations, tag="en"):
    """A key is a sentence, or a context and a sentence."""
    catalogue = polib.POFile()
    catalogue.metadata = {"Language": tag}
    for key, text in translations.items():
        context, sentence = (None, key) if isinstance(key, str) else key
        catalogue.append(polib.POEntry(msgctxt=context, msgid=sentence, msgstr=text))
    path.write_text(str(catalogue), encoding="utf-8")
    return path
