"""Whole sentences with named places, marked for gettext and translated only when printed.

    _("Split on {test}.", test=test)
    ngettext("{count} row is left out.", "{count} rows are left out.", len(rows))

A place takes text, a whole number, another sentence, a sequence of these, or anything that a
document sets, such as a formula. What is put in a place is never translated or read for braces.

A translation may list other forms of a term, as in "der Baum|dat=dem Baum", and ask for one with
{tree:dat}. With {tree:*} it passes on whichever form was asked of itself, and with a capital, as in
{tree:Dat}, the term gets one too.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import Context, ContextVar
from functools import lru_cache, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from msgspec import Struct, structs

from tracer.basics.quotes import ENGLISH_MARKS, Marks, Worded, as_typed, curled, with_capital

ENGLISH = "en"
# These put no spaces between words, and have punctuation of full width.
UNSPACED = ("zh", "ja")
_CHARACTER = "[\u3040-\u9fff]"
# Neither such a character, nor a space, nor a bracket, nor punctuation that brings its own.
_NARROW = r"[^\s\u2e80-\u9fff\uff00-\uffef“”‘’…\[\]{}]"
_CHANGE_OF_SCRIPT = f"{_CHARACTER}{_NARROW}|{_NARROW}{_CHARACTER}"
PLACE = re.compile(r"\{(\w+)(?::(\w+|\*))?\}")
FORM = re.compile(r"\|(\w+)=")
# What has no words of its own, and so isn't translated.
_ALONE = "{only:*}"


class Catalogue(Hashable, Protocol):
    """What is used of `gettext`'s translations."""

    def info(self) -> Mapping[str, str]: ...
    def gettext(self, message: str, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


# The language that sentences are printed in. None is the English of the source.
catalogue: ContextVar[Catalogue | None] = ContextVar("catalogue", default=None)


@contextmanager
def printed_by(language: Catalogue | None) -> Iterator[None]:
    token = catalogue.set(language)
    try:
        yield
    finally:
        catalogue.reset(token)


class _Speaker(Protocol):
    @property
    def _language(self) -> Catalogue | None: ...


_Owner = TypeVar("_Owner", bound=_Speaker)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def in_its_language(
    function: Callable[Concatenate[_Owner, _Arguments], _Result],
) -> Callable[Concatenate[_Owner, _Arguments], _Result]:
    """It runs in the `_language` of its first argument, whatever that of its caller."""

    @wraps(function)
    def call(owner: _Owner, /, *others: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        with printed_by(owner._language):
            return function(owner, *others, **named)

    return call


def language_tag() -> str:
    """Of the language that sentences are printed in: en, de, pt-BR."""
    language = catalogue.get()
    return ENGLISH if language is None else language.info().get("language", ENGLISH)


def language_code() -> str:
    """Without any region: pt for pt-BR."""
    return language_tag().partition("-")[0].lower()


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

    def parts(self, form: str = "") -> list[Any]:
        """Runs of text, between the things in its places that aren't text."""
        phrase = _phrase(
            catalogue.get(), self.context, self.template, self.plural, self.count, form
        )
        if not phrase.places:
            return [phrase.opening] if phrase.opening else []
        pieces = [phrase.opening]
        for name, asked, is_capitalised, words in phrase.places:
            value = self.places[name]
            pieces += _flattened(capitalised(value) if is_capitalised else value, asked)
            pieces.append(words)
        parts = _joined(_spaced(pieces) if phrase.is_unspaced else pieces)
        if self.is_capitalised and parts and isinstance(parts[0], str):
            parts[0] = with_capital(parts[0])
        return parts


def _(template: str, /, **places: Any) -> Sentence:
    return Sentence(template, places)


def ngettext(singular: str, plural: str, count: int, /, **places: Any) -> Sentence:
    """The place {count} is filled for you."""
    return Sentence(singular, {"count": grouped(count), **places}, plural, int(count))


def pgettext(context: str, template: str, /, **places: Any) -> Sentence:
    """For short words that English spells alike and other languages don't."""
    return Sentence(template, places, context=context)


def looked_up(english: str) -> Sentence | str:
    """Text that was kept in English, such as a table's credit, in case it is one of ours."""
    return english if "{" in english else Sentence(english, {})


def in_english(said: object) -> str:
    """An empty context has no language set."""
    return Context().run(str, said)


def grouped(count: int) -> Sentence | str:
    """12,345"""
    groups = f"{count:,}".split(",")
    # Translators: the groups of digits in 12,345. Where a comma is a decimal mark, use a space.
    return chained(groups, pgettext("thousands", "{first},{second}")) if groups[1:] else groups[0]


def capitalised(term: Sentence | str) -> Sentence:
    """A term as a heading, or at the start of a sentence."""
    return Sentence(_ALONE, {"only": term}, is_capitalised=True)


def in_turn(*sentences: Any) -> Sentence | None:
    """Sentences one after another, leaving out any that is None."""
    said = [sentence for sentence in sentences if sentence is not None]
    # Translators: two whole sentences in a row. Chinese puts no space between them.
    return chained(said, pgettext("two sentences", "{first} {second}")) if said else None


def sentence_gap() -> str:
    """What comes between two sentences."""
    return str(in_turn("", ""))


def separated(items: Iterable[Any]) -> Sentence:
    """a, b, c"""
    # Translators: write {first:*} and {second:*} in lists, so that a case reaches every item.
    return chained(list(items), pgettext("list", "{first}, {second}"))


def clauses(items: Iterable[Any]) -> Sentence:
    """a; b; c"""
    return chained(list(items), pgettext("list", "{first}; {second}"))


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
        return Sentence(_ALONE, {"only": items[0]}) if items else pgettext("empty list", "none")
    # By halves, so that a long list doesn't nest deeply.
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    first, second = (half[0] if len(half) == 1 else chained(half, pair) for half in halves)
    return pair.filled(first=first, second=second)


def quotation_marks(prose: str) -> Marks:
    """The language's, if the prose has a use for them."""
    if '"' not in prose:
        return ENGLISH_MARKS
    # Translators: what straight quotes around a text become in print.
    around = PLACE.split(_wording(pgettext("quotation", "“{text}”"), ""))
    return around[0], around[-1]


class _Phrase(NamedTuple):
    """A place is its name, the form asked for, whether with a capital, and the words after it."""

    opening: str
    places: tuple[tuple[str, str, bool, str], ...]
    is_unspaced: bool


@lru_cache(4096)
def _phrase(
    _language: object, context: str, template: str, plural: str, count: int, form: str
) -> _Phrase:
    """A sentence's words in the language being spoken, read once for all that may fill it."""
    wording = _wording(Sentence(template, {}, plural, count, context), form)
    typeset = curled(wording, quotation_marks(wording))
    pairs = zip(PLACE.split(wording), PLACE.split(typeset), strict=True)
    opening, *rest = (own if own == curly else Worded.of(own, curly) for own, curly in pairs)
    forms = (form if asked == "*" else asked or "" for asked in rest[1::3])
    places = zip(rest[::3], forms, rest[2::3], strict=True)
    return _Phrase(
        opening,
        tuple((name, asked.lower(), asked[:1].isupper(), words) for name, asked, words in places),
        language_code() in UNSPACED,
    )


def _wording(said: Sentence, form: str) -> str:
    if (language := catalogue.get()) is None or said.template == _ALONE:
        return said.template if said.count == 1 else said.plural
    if said.plural:
        forms = language.ngettext(said.template, said.plural, said.count)
    elif said.context:
        forms = language.pgettext(said.context, said.template)
    else:
        forms = language.gettext(said.template)
    usual, *others = FORM.split(forms)
    return dict(zip(others[::2], others[1::2], strict=True)).get(form, usual)


def _spaced(pieces: Iterable[Any]) -> Iterator[Any]:
    """With a space wherever a Chinese character meets a number, a Latin word or a formula.

    A translator can't put it in, as one place may hold 根结点 now and 结点 1.2 next.
    """
    last = " "
    for piece in pieces:
        # What isn't text is spaced as a number is.
        if text := piece if isinstance(piece, str) else "0":
            if re.fullmatch(_CHANGE_OF_SCRIPT, last + text[0]):
                yield " "
            yield piece
            last = text[-1]


def _flattened(value: Any, form: str) -> list[Any]:
    if isinstance(value, str):
        return [as_typed(value)]
    if isinstance(value, Sentence):
        return value.parts(form)
    if isinstance(value, (list, tuple)):
        return [piece for item in value for piece in _flattened(item, form)]
    # Whole numbers have this, numpy's too.
    return [str(value) if hasattr(value, "__index__") else value]


def _joined(pieces: Iterable[Any]) -> list[Any]:
    """Neighbouring texts as one."""
    parts: list[Any] = []
    for piece in pieces:
        if not isinstance(piece, str):
            parts.append(piece)
        elif piece and parts and isinstance(parts[-1], str):
            parts[-1] += piece
        elif piece:
            parts.append(piece)
    return parts
