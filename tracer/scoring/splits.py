"""The three kinds of test that a node can make, and how they are read and written.

A test's `missing` is the branch, counting from 0, that a row without a value takes, if it has one.
"""

import operator
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar, TypeAlias

import numpy as np
from msgspec import Struct, structs

from tracer.basics.arithmetic import Array, decimal_text
from tracer.basics.errors import TracerError
from tracer.basics.sentences import _, pgettext, separated
from tracer.basics.student_errors import WordedError, suggestion
from tracer.data.dataset import Variable
from tracer.settings.kinds import read_number

TESTS = {"<=": operator.le, "<": operator.lt, ">": operator.gt, ">=": operator.ge}


class Threshold(Struct, frozen=True, gc=False):
    """x <= value, or another of the `TESTS`."""

    feature: int
    value: float
    comparison: str = "<="
    missing: int | None = None
    width: ClassVar[int] = 2

    def branches(self, values: Array) -> Sequence[Array]:
        """For each child, which values go to it. The first child is where the test holds."""
        holds = TESTS[self.comparison](values, self.value)
        if self.missing == 0:
            holds |= np.isnan(values)
        return holds, ~holds


class Membership(Struct, frozen=True, gc=False):
    """x is one of these categories. A category never seen in training is not."""

    feature: int
    categories: tuple[int, ...]
    missing: int | None = None
    width: ClassVar[int] = 2

    def branches(self, values: Array) -> Sequence[Array]:
        holds = np.isnan(values) if self.missing == 0 else np.zeros(values.shape, bool)
        # np.isin does the same, but takes ten times as long to start.
        for category in self.categories:
            holds |= values == category
        return holds, ~holds


class Multiway(Struct, frozen=True, gc=False):
    """A branch for each category. One never seen in training has none, and stays at the node."""

    feature: int
    categories: tuple[int, ...]
    missing: int | None = None

    @property
    def width(self) -> int:
        return len(self.categories)

    def branches(self, values: Array) -> Sequence[Array]:
        branches = [values == category for category in self.categories]
        if self.missing is not None:
            branches[self.missing] |= np.isnan(values)
        return branches


Split: TypeAlias = Threshold | Membership | Multiway

_SIGNS = {"≤": "<=", "≥": ">=", "==": "=", "∈": "in", "≠": "!=", "∉": "not in"}
_TEST = r"(?s)\s*(<=|>=|==|!=|[<>=≤≥≠∈∉]|(?<=\s)in\b|(?<=\s)not in\b)\s*(.+)"
_DEFAULT = r"(?si)(.+?)\s*\(missing:\s*(.+?)\s*\)\??"
# Translators: students may copy these forms, so use a word for "in" that "typed" lists.
_FORMS = _(
    'Write a split as "x <= 2.5", "colour = red", "colour in {members}" or "colour".',
    members=("{", separated([pgettext("example", "red"), pgettext("example", "blue")]), "}"),
)


def category_names(split: Membership | Multiway, features: Sequence[Variable]) -> tuple[str, ...]:
    names = features[split.feature].categories or ()
    return tuple(names[category] for category in split.categories)


def branch_names(split: Split, features: Sequence[Variable]) -> tuple[str, ...]:
    return category_names(split, features) if isinstance(split, Multiway) else ("yes", "no")


def with_default(split: Split, features: Sequence[Variable]) -> Split:
    """Where no row chose, XGBoost takes the last branch, or the first if the column is full."""
    if split.missing is not None:
        return split
    return structs.replace(
        split, missing=split.width - 1 if features[split.feature].has_gaps else 0
    )


def shown_default(split: Split, features: Sequence[Variable]) -> int | None:
    """The branch of the missing rows, unless the table has none to take it."""
    return split.missing if split.missing is not None and features[split.feature].has_gaps else None


def write_split(split: Split, features: Sequence[Variable]) -> str:
    """The split as a user would type it, in full."""
    test, branch = _write_test(split, features), shown_default(split, features)
    return test if branch is None else f"{test} (missing: {branch_names(split, features)[branch]})"


def _write_test(split: Split, features: Sequence[Variable]) -> str:
    name = features[split.feature].name
    if isinstance(split, Threshold):
        return f"{name} {split.comparison} {decimal_text(split.value)}"
    if isinstance(split, Multiway):
        return name
    first, *others = category_names(split, features)
    return f"{name} in {{{', '.join((first, *others))}}}" if others else f"{name} = {first}"


def read_split(text: Any, features: Sequence[Variable]) -> Split:
    """The inverse of `write_split`. It also takes ≤, ≥, ≠ and ∈, and a closing question mark."""
    if isinstance(text, Split):
        return text
    written = str(text).strip()
    names = (name for each in features for name in (each.name, *(each.categories or ())))
    found = re.fullmatch(_DEFAULT, written)
    if found and not any(re.fullmatch(_DEFAULT, name) for name in names):
        split = read_split(found[1], features)
        return structs.replace(split, missing=_branch(found[2], branch_names(split, features)))
    try:
        return _read(written, features)
    except TracerError:
        if _is_list(written, features):
            raise WordedError(
                _('"{text}" is several splits in one.', text=written),
                advice='Give each by itself: repeat the flag, as in --split-pool "a <= 1" '
                '--split-pool "a <= 2", or write a list.',
            ) from None
        raise


def _is_list(written: str, features: Sequence[Variable]) -> bool:
    """Whether a split ends at some comma or semicolon, and a feature's name follows."""
    names = tuple(feature.name.casefold() for feature in features)
    for mark in re.finditer(r"[,;]\s*", written):
        with suppress(TracerError):
            _read(written[: mark.start()].strip(), features)
            if written[mark.end() :].casefold().startswith(names):
                return True
    return False


def _read(written: str, features: Sequence[Variable]) -> Split:
    # A name may hold signs of its own, so names are matched first, the longest before the rest.
    by_length = sorted(range(len(features)), key=lambda index: -len(features[index].name))
    for spell in (str, str.casefold):
        for index in by_length:
            name = features[index].name
            if spell(written[: len(name)]) == spell(name):
                rest = written[len(name) :]
                if rest in ("", "?"):
                    return _multiway(index, features[index])
                if test := re.fullmatch(_TEST, rest):
                    return _test(index, features[index], _SIGNS.get(test[1], test[1]), test[2])
    guess = re.split(r"[<>=!≤≥≠∈∉]|\sin\s", written)[0].strip()
    hint = suggestion(guess, (feature.name for feature in features))
    said = _('"{text}" is not a split on one of the features. {hint} {forms}', forms=_FORMS)
    raise WordedError(said.filled(text=written, hint=hint))


def _branch(name: str, names: Sequence[str]) -> int:
    for spell in (str, str.casefold):
        if spell(name) in (spelt := [spell(each) for each in names]):
            return spelt.index(spell(name))
    hint = suggestion(name, names)
    raise WordedError(_('The split has no branch "{name}". {hint}', name=name, hint=hint))


def _multiway(index: int, feature: Variable) -> Multiway:
    if feature.categories is None:
        raise WordedError(_('{name} needs a threshold, as in "{name} <= 2.5".', name=feature.name))
    return Multiway(index, tuple(range(len(feature.categories))))


def _test(index: int, feature: Variable, sign: str, operand: str) -> Split:
    if feature.categories is None:
        try:
            if sign in TESTS:
                return Threshold(index, float(read_number(operand.removesuffix("?"))), sign)
        except (ValueError, OverflowError):
            pass
        raise WordedError(_('{name} holds numbers, so write "{name} <= 2.5".', name=feature.name))
    if sign in TESTS:
        said = _('{name} holds categories, so write "{name} = {category}".', name=feature.name)
        raise WordedError(said.filled(category=feature.categories[0]))
    codes = _codes(operand, feature.name, feature.categories)
    if sign in ("!=", "not in"):
        codes = set(range(len(feature.categories))) - codes
        if not codes:
            said = _("A split can't rule out every category of {name}.", name=feature.name)
            raise WordedError(said)
    return Membership(index, tuple(sorted(codes)))


def _codes(operand: str, name: str, categories: tuple[str, ...]) -> set[int]:
    if operand in categories:
        return {categories.index(operand)}
    by_folded = {category.casefold(): code for code, category in enumerate(categories)}
    codes, pending = set(), ""
    # A category may hold commas, so pieces are joined until they make one.
    for piece in re.sub(r"^[{\[]|[}\]]?\??$", "", operand).split(","):
        pending += piece
        word = pending.strip()
        word = word if word.casefold() in by_folded else word.strip("\"'")
        if word.casefold() in by_folded:
            codes.add(categories.index(word) if word in categories else by_folded[word.casefold()])
            pending = ""
        else:
            pending += ","
    if pending:
        word = pending.split(",")[0].strip()
        said = _('{name} has no category "{text}". {hint}', name=name, text=word)
        raise WordedError(said.filled(hint=suggestion(word, categories)))
    return codes
