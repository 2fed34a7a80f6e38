"""Whole sentences with named places, marked for gettext and translated only when printed.

    _("Split on {test}.", test=test)
    ngettext("{count} row is left out.", "{count} rows are left out.", len(rows))

A place takes text, a whole number, another sentence, a sequence of these, or anything that a
document sets, such as a formula. What is put in a place is never translated or read for braces.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from numbers import Integral
from typing import Any, Protocol

from msgspec import Struct, structs

_PLACE = re.compile(r"\{(\w+)\}")


class Catalogue(Protocol):
    """What is used of `gettext`'s translations."""

    def gettext(self, message: str, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


# The language that sentences are printed in. None is the English of the source.
catalogue: ContextVar[Catalogue | None] = ContextVar("catalogue", default=None)


class Sentence(Struct, frozen=True):
    """A sentence, a heading or a term. `str` gives it as plain text."""

    template: str
    places: Mapping[str, Any]
    plural: str = ""
    count: int = 1
    context: str = ""
    is_capitalised: bool = False

    def __str__(self) -> str:
        return "".join(map(str, self.parts()))

    def filled(self, **places: Any) -> "Sentence":
        """For a sentence that was declared ahead of its values."""
        return structs.replace(self, places={**self.places, **places})

    def parts(self) -> list[Any]:
        """Runs of text, between the things in its places that aren't text."""
        parts: list[Any] = []
        for index, piece in enumerate(_PLACE.split(self._translated())):
            for part in _flattened(self.places[piece] if index % 2 else piece):
                if isinstance(part, str) and parts and isinstance(parts[-1], str):
                    parts[-1] += part
                elif part != "":
                    parts.append(part)
        if self.is_capitalised and parts and isinstance(parts[0], str):
            parts[0] = parts[0][:1].upper() + parts[0][1:]
        return parts

    def _translated(self) -> str:
        if (language := catalogue.get()) is None:
            return self.template if self.count == 1 else self.plural
        if self.plural:
            return language.ngettext(self.template, self.plural, self.count)
        if self.context:
            return language.pgettext(self.context, self.template)
        return language.gettext(self.template)


def _(template: str, /, **places: Any) -> Sentence:
    return Sentence(template, places)


def ngettext(singular: str, plural: str, count: int, /, **places: Any) -> Sentence:
    """The place {count} is filled for you."""
    return Sentence(singular, {"count": f"{count:,}", **places}, plural, int(count))


def pgettext(context: str, template: str, /, **places: Any) -> Sentence:
    """For short words that English spells alike and other languages don't."""
    return Sentence(template, places, context=context)


def capitalised(term: Sentence | str) -> Sentence:
    """A term as a heading, or at the start of a sentence."""
    return Sentence("{only}", {"only": term}, is_capitalised=True)


def in_turn(*sentences: Sentence | None) -> Sentence | None:
    """Sentences one after another, leaving out any that is None."""
    said = [sentence for sentence in sentences if sentence is not None]
    return chained(said, pgettext("two sentences", "{first} {second}")) if said else None


def separated(items: Iterable[Any]) -> Sentence:
    """a, b, c"""
    return chained(list(items), pgettext("list", "{first}, {second}"))


def listed(items: Iterable[Any]) -> Sentence:
    """a, b and c"""
    return _with_last(list(items), pgettext("list", "{first} and {second}"))


def alternatives(items: Iterable[Any]) -> Sentence:
    """a, b or c"""
    return _with_last(list(items), pgettext("list", "{first} or {second}"))


def _with_last(items: Sequence[Any], pair: Sentence) -> Sentence:
    if len(items) < 2:
        return separated(items)
    return pair.filled(first=separated(items[:-1]), second=items[-1])


def chained(items: Sequence[Any], pair: Sentence) -> Sentence:
    """Any number of items, joined as `pair` joins its {first} and {second}."""
    if len(items) < 2:
        return _("{only}", only=items[0]) if items else pgettext("empty list", "none")
    # By halves, so that a long list doesn't nest deeply.
    half = len(items) // 2
    return pair.filled(first=chained(items[:half], pair), second=chained(items[half:], pair))


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, Sentence):
        yield from value.parts()
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _flattened(item)
    else:
        yield str(value) if isinstance(value, Integral) else value
