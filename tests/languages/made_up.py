"""Catalogues for tests. In the made-up language no letter is ASCII, so English stands out."""

import re
import string

import polib

from tracer.basics.sentences import PLACE
from tracer.languages.templates import merged

_SMALL = "åþçðéśğĥíĵķłćñöďģřšťüųŵźÿž"
_LETTERS = str.maketrans(string.ascii_letters, _SMALL + _SMALL.upper())
_CHARACTERS = "信息增益基尼指数残差决策树节点样本权重误率划分"
_WIDE = str.maketrans(",.:;()?", "，。：；（）？", " ")


def respelt(text):
    return text.translate(_LETTERS)


def translated(template):
    parts = re.split(r"(\{\w+\})", template)
    return "".join(part if PLACE.fullmatch(part) else respelt(part) for part in parts)


def like_chinese(template):
    """Each word is two characters, with no spaces between and punctuation of full width."""

    def characters(word):
        code = sum(map(ord, word[0]))
        return _CHARACTERS[code % len(_CHARACTERS)] + _CHARACTERS[len(word[0]) % len(_CHARACTERS)]

    parts = re.split(r"(\{\w+\})", template)
    parts[::2] = (re.sub("[A-Za-z']+", characters, part).translate(_WIDE) for part in parts[::2])
    return "".join(parts)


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
