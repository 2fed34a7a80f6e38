"""Splits and nodes that are typed as class counts, such as A=300,100|100,300."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from tracer.basics import limits
from tracer.basics.arithmetic import decimal_text
from tracer.basics.errors import TracerError
from tracer.data.table import quoted, tidy
from tracer.settings.kinds import read_number

Counts: TypeAlias = tuple[Fraction, ...]

_FORM = 'Write the class counts of each branch, as in "A=300,100|100,300".'
# The = that ends a name is no part of a test such as x <= 2.
_NAME_BEFORE_BRANCH = re.compile(r"(.*?)(?<![<>!=])=(?!=)(.*)")
# Mitchell's [9+, 5−].
_SIGNED = re.compile(r"([\d./]+) ?\+ ?, ?([\d./]+) ?[-−]")
_LARGEST_COUNT = 10**12


class CountedSplit(NamedTuple):
    """`counts` has a line for each branch. A lone node is a split with one branch."""

    name: str
    branches: tuple[str, ...]
    counts: tuple[Counts, ...]

    @property
    def parent(self) -> Counts:
        return tuple(sum(column, Fraction(0)) for column in zip(*self.counts, strict=True))


def read_splits(texts: Sequence[str]) -> tuple[list[CountedSplit], list[CountedSplit]]:
    """The nodes, and the splits. Where there are splits, the one node is their parent."""
    if len(texts) > limits.COUNTED_SPLITS:
        raise TracerError(f"split compares up to {limits.COUNTED_SPLITS} splits at a time.")
    read = [_read(tidy(text)) for text in texts]
    for one in read:
        if len(one.parent) != len(read[0].parent):
            raise TracerError(
                f"{_shown(one)} counts {len(one.parent)} classes, but {_shown(read[0])} counts "
                f"{len(read[0].parent)}. Write 0 for a class that has no examples."
            )
    splits = [one for one in read if len(one.counts) > 1]
    if not splits:
        return _named(read), []
    for one in read:
        if one.parent != read[0].parent:
            raise TracerError(
                f"The counts of {_shown(one)} add up to {_typed(one.parent)} by class, but those "
                f"of {_shown(read[0])} to {_typed(read[0].parent)}. Splits are compared at one "
                "node, so each must share out the same examples."
            )
    return [CountedSplit("", ("1",), (read[0].parent,))], _named(splits)


def _read(text: str) -> CountedSplit:
    first, *others = text.split("|")
    name, _, rest = first.rpartition("=")
    if ":" in rest:
        found = _NAME_BEFORE_BRANCH.fullmatch(first)
        name, rest = found.groups() if found else ("", first)
    if others and not name and not any(":" in other for other in others):
        # In A: 3,1|1,3 the only name is the split's.
        name, _, rest = rest.rpartition(":")
    if len(others) >= limits.CATEGORIES:
        raise TracerError(f"A split may have up to {limits.CATEGORIES:,} branches.")
    labels, lines = [], []
    for number, branch in enumerate([rest, *others], start=1):
        label, _, numerals = branch.rpartition(":")
        place = f"Branch {number} of {quoted(text)}" if others else quoted(text)
        labels.append(label.strip() or str(number))
        lines.append(_counts(numerals, place))
        if len(lines[-1]) != len(lines[0]):
            raise TracerError(
                f"{place} counts {len(lines[-1])} classes, but branch 1 counts {len(lines[0])}. "
                "Write 0 for a class that has no examples."
            )
    if len(set(labels)) < len(labels):
        raise TracerError(f"Two branches of {quoted(text)} have the same name. Rename one.")
    if not any(map(any, lines)):
        raise TracerError(f"{quoted(text)} counts no examples at all.")
    return CountedSplit(name.strip(), tuple(labels), tuple(lines))


def _counts(text: str, place: str) -> Counts:
    counts, text = [], text.strip(" []()")
    for numeral in signed.groups() if (signed := _SIGNED.fullmatch(text)) else text.split(","):
        numeral = numeral.strip()
        try:
            count = read_number(numeral)
        except ValueError:
            fault = f"has {quoted(numeral)} for a count" if numeral else "lacks a count"
            raise TracerError(f"{place} {fault}. {_FORM}") from None
        if re.match(r"0\d", numeral):
            raise TracerError(f"{place} has {quoted(numeral)}. Leave commas out of thousands.")
        if count and not 1 / _LARGEST_COUNT <= count <= _LARGEST_COUNT:
            raise TracerError(
                f"{place} has {quoted(numeral)}, but a count is 0, or from "
                f"{1 / _LARGEST_COUNT:g} to {_LARGEST_COUNT:g}."
            )
        counts.append(count)
    if not 2 <= len(counts) <= limits.CLASSES:
        raise TracerError(f"{place} must count from 2 to {limits.CLASSES} classes. {_FORM}")
    return tuple(counts)


def _named(splits: Sequence[CountedSplit]) -> list[CountedSplit]:
    """One with no name goes by its number."""
    named = [one._replace(name=one.name or str(n)) for n, one in enumerate(splits, start=1)]
    names = [one.name for one in named]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise TracerError(f"Two splits or nodes are called {quoted(twice)}. Rename one.")
    return named


def _shown(split: CountedSplit) -> str:
    return quoted(split.name or "|".join(map(_typed, split.counts)))


def _typed(counts: Counts) -> str:
    return ",".join(map(decimal_text, counts))
