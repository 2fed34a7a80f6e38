"""The words that an answer may hold, in the paper's language and in English."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from tracer.basics.sentences import Sentence, catalogue, in_english, pgettext
from tracer.data.dataset import Variable
from tracer.data.words import LOGIC
from tracer.narration.figures.values import SIDES, WITH_DEFAULT
from tracer.scoring.splits import (
    Membership,
    Multiway,
    Split,
    category_names,
    shown_default,
    write_split,
)

# Chinese and Japanese put no spaces around a word, so theirs don't count as letters of one.
_UNSPACED = "\u2e80-\u9fff"
# Ignoring case in so wide a range would change nothing, and be slow to compile.
_LETTER, LETTER_OR_DIGIT = rf"(?-i:[^\W\d{_UNSPACED}])", rf"(?-i:[^\W{_UNSPACED}])"
# What a Chinese keyboard types for the signs and digits of ASCII.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "、。【】“”‘’\u3000", ",.[]\"\"'' "
)


class Words(NamedTuple):
    """Ways to say one thing, parted by commas. `str` gives the one that a sheet and a key use."""

    listed: Sentence

    def __str__(self) -> str:
        return next(iter(self.all), "")

    @property
    def all(self) -> tuple[str, ...]:
        return _spellings(self.listed.context, self.listed.template, catalogue.get())

    @property
    def pattern(self) -> str:
        """Any of them as whole words, with the longer of two that begin alike first."""
        return _pattern(self.all)

    def has(self, text: str) -> bool:
        return text.casefold() in map(str.casefold, self.all)

    def after(self, text: str) -> str | None:
        """What follows, if the text opens with one of them."""
        found = _opening(self.all).fullmatch(text)
        return found[1].strip() if found else None

    def before(self, text: str) -> str | None:
        """What precedes, if the text closes with one of them."""
        found = re.fullmatch(rf"(?i)(.+?) ?{self.pattern}。?", text)
        return found[1].strip("“”") if found else None


# Translators: under "typed", list all that a student may type for one thing, parted by commas.
# Sheets and keys use the first. Here: the answer for a node that is not split.
NO_SPLIT = Words(pgettext("typed", "leaf, none, no split"))
# Translators: an empty list of rows.
NOTHING = Words(pgettext("typed", "none, no rows, n/a"))
# Translators: what may come before a leaf's value, as in "leaf 3.5".
BEFORE_VALUE = Words(pgettext("typed", "leaf, predict"))
# Translators: what may come before a split, as in "split on x < 2".
BEFORE_SPLIT = Words(pgettext("typed", "split on, split by, split at, split, if, is"))
# Translators: what may come before the number of a learner, as in "learner 2".
BEFORE_LEARNER = Words(pgettext("typed", "learner, no."))
# Translators: words that are skipped in a list of rows, as in "rows 1 2".
AROUND_ROWS = Words(pgettext("typed", "rows, row"))
# Translators: before the last item of a list.
AND = Words(pgettext("typed", "and"))
# Translators: a range, as in "1 to 4".
TO = Words(pgettext("typed", "to"))
# Translators: words after a number that change it or hedge it, and so are not its unit.
NO_UNIT = Words(pgettext("typed", "or, not, hundred, thousand, million, billion, percent, squared"))
# Translators: what may come between a feature and its test, as in "x is at most 2".
IS = Words(pgettext("typed", "is"))
# Each sign's words.
TESTS = {
    # Translators: as in "colour not in {red, blue}".
    "not in": Words(pgettext("typed", "not in")),
    # Translators: as in "colour in {red, blue}".
    "in": Words(pgettext("typed", "in, one of")),
    "!=": Words(pgettext("typed", "is not, isn't")),
    "<=": Words(pgettext("typed", "at most, less than or equal to")),
    ">=": Words(pgettext("typed", "at least, greater than or equal to, more than or equal to")),
    "<": Words(pgettext("typed", "less than, below, under")),
    ">": Words(pgettext("typed", "greater than, more than, above, over")),
    "=": Words(pgettext("typed", "is equal to, equals, is")),
}


def narrowed(text: str) -> str:
    return " ".join(text.removesuffix("。").translate(_NARROW).split())


def typed_split(split: Split, features: Sequence[Variable]) -> str:
    """As a student would type it in the paper's language."""
    test = write_split(structs.replace(split, missing=None), features)
    if isinstance(split, Membership) and split.categories[1:]:
        test = one_of(features[split.feature].name, category_names(split, features))
    if (branch := shown_default(split, features)) is None:
        return test
    names = category_names(split, features) if isinstance(split, Multiway) else SIDES
    return str(WITH_DEFAULT.filled(test=test, branch=names[branch]))


def one_of(feature: str, categories: Sequence[str]) -> str:
    return f"{feature} {TESTS['in']} {{{', '.join(categories)}}}"


def with_signs(text: str, feature: str) -> Iterator[str]:
    """Each way to read the words after the feature's name as a sign, the longest words first."""
    rest, readings = text[len(feature) :], []
    for sign, words in TESTS.items():
        if found := re.fullmatch(rf"(?i) ?(?:{IS.pattern} ?)??{words.pattern} ?(.+)", rest):
            readings.append((found.start(1), f"{feature} {sign} {found[1]}"))
    return (reading for _end, reading in sorted(readings, key=lambda pair: -pair[0]))


def with_english_default(text: str) -> Iterator[str]:
    """A split that names the branch of its missing rows, in the words that `read_split` knows."""
    groups = WITH_DEFAULT.filled(test=re.compile("(?P<test>.+?)"), branch=re.compile("(?P<to>.+?)"))
    parts = dict.fromkeys(groups.parts())
    pattern = " ?".join(
        " ?".join(map(re.escape, narrowed(part).replace(" ", "")))
        if isinstance(part, str)
        else part.pattern
        for part in parts
    )
    if found := re.fullmatch(pattern, text, re.IGNORECASE):
        sides = (in_english(s) for s in SIDES if str(s).casefold() == found["to"].casefold())
        for branch in (found["to"], *sides):
            yield in_english(WITH_DEFAULT.filled(test=found["test"], branch=branch))


def with_english_logic(text: str) -> str:
    english = {str(said).casefold(): word for word, said in LOGIC.items()}
    pattern = _pattern(tuple(english))
    return re.sub(rf"(?i){pattern}", lambda found: f" {english[found[0].casefold()]} ", text)


@lru_cache(maxsize=256)
def _spellings(context: str, english: str, _language: object) -> tuple[str, ...]:
    own = narrowed(str(Sentence(english, {}, context=context)))
    return tuple(dict.fromkeys(filter(None, map(str.strip, f"{own},{english}".split(",")))))


@lru_cache(maxsize=256)
def _opening(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?i){_pattern(words)}(?: ?[:=] ?| )?(.+)")


@lru_cache(maxsize=256)
def _pattern(words: tuple[str, ...]) -> str:
    def whole(word: str) -> str:
        before = f"(?<!{_LETTER})" if re.match(_LETTER, word[0]) else ""
        after = f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
        return before + re.escape(word) + after

    return f"(?:{'|'.join(map(whole, sorted(words, key=len, reverse=True)))})"
