"""Catalogues as sentences use them: a teacher's own over a shipped one, over the English."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from tracer.basics import files
from tracer.basics.sentences import ENGLISH
from tracer.basics.warning import warn
from tracer.languages import SHIPPED, nearest_shipped
from tracer.languages.reading import CatalogueFile, Key, key_of


class Translations:
    """What it lacks comes from the catalogue `under` it."""

    def __init__(self, file: CatalogueFile, under: "Translations | None" = None) -> None:
        self.file, self.under = file, under

    def info(self) -> dict[str, str]:
        return {"language": self.file.tag}

    def gettext(self, message: str, /) -> str:
        return self._text(Key("", message, ""))

    def pgettext(self, context: str, message: str, /) -> str:
        return self._text(Key(context, message, ""))

    def ngettext(self, singular: str, plural: str, count: int, /) -> str:
        return self._text(Key("", singular, plural), count)

    def _text(self, key: Key, count: int = 1) -> str:
        if texts := self.file.translations.get(key):
            # The rule was tried only on small counts.
            with suppress(ArithmeticError, IndexError):
                return texts[self.file.form_for(count) if key.plural else 0]
            return texts[-1]
        if self.under:
            return self.under._text(key, count)
        return key.singular if count == 1 else key.plural


@cache
def shipped(code: str) -> Translations:
    path = shipped_path(code)
    return Translations(CatalogueFile(path.read_text("utf-8"), path.name))


def own(path: str) -> Translations:
    """The file is read each time, so that an edit shows at once in a notebook."""
    return _own(files.read_bytes(path), path)


@lru_cache(maxsize=8)
def _own(content: bytes, name: str) -> Translations:
    file = CatalogueFile(files.decode(content, name, files.encoding_of(content)), name)
    _warn_of_strays(file)
    code = nearest_shipped(file.tag)
    return Translations(file, None if code == ENGLISH else shipped(code))


def _warn_of_strays(file: CatalogueFile) -> None:
    """They aren't refused, as a catalogue must outlive the release that it was written for."""
    # Every shipped catalogue lists every sentence.
    unknown = file.translations.keys() - set(map(key_of, shipped(SHIPPED[-1]).file.entries))
    if strays := [entry for entry in file.entries if key_of(entry) in unknown]:
        others = f", nor {len(strays) - 1:,} more of those that follow" if strays[1:] else ""
        warn(
            f"{file.name}, line {file.line_of('msgid', strays[0].linenum)}: Tracer has no sentence "
            f'"{strays[0].msgid}"{others}. `tracer catalogue` brings a catalogue up to date.'
        )


def shipped_path(code: str) -> Path:
    return Path(__file__).with_name(f"{code}.po")
