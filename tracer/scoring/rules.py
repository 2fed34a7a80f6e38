"""Learners that an exercise lists: rules such as "not x > 2", and columns of predictions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct

from tracer.basics.arithmetic import Array, decimal_text
from tracer.data.dataset import Rows
from tracer.data.words import LOGIC
from tracer.scoring.search_space import SearchSpace
from tracer.scoring.splits import TESTS

_COMPARISONS: dict[str, Any] = {**TESTS, "=": np.equal, "!=": np.not_equal}
_PRINTED = {"<=": "≤", ">=": "≥", "!=": "≠", "in": "∈", "not in": "∉"}


class Test(Struct, frozen=True):
    """Of one feature, against numbers or the codes of categories. `operand` is those in words."""

    feature: int
    name: str
    sign: str
    values: tuple[float, ...]
    operand: str

    def holds(self, rows: Rows) -> Array:
        column = rows.features[self.feature].values
        if self.sign in _COMPARISONS:
            return np.asarray(_COMPARISONS[self.sign](column, self.values[0]))
        return np.isin(column, self.values, invert=self.sign == "not in")

    def __str__(self) -> str:
        return f"{self.name} {_PRINTED.get(self.sign, self.sign)} {self.operand}"


class Predictions(Struct, frozen=True):
    """A column whose cells name classes. Within a rule it holds where it names the positive one."""

    feature: int
    name: str

    def __str__(self) -> str:
        return self.name


class Constant(Struct, frozen=True):
    is_true: bool

    def __str__(self) -> str:
        return str(LOGIC["true" if self.is_true else "false"])


class Compound(Struct, frozen=True):
    """`word` is "not", with one part, or else "and", "or" or "xor"."""

    word: str
    parts: tuple["Rule", ...]

    def __str__(self) -> str:
        parts = [
            f"({part})" if isinstance(part, Compound) and part.word != "not" else str(part)
            for part in self.parts
        ]
        word = LOGIC[self.word]
        return f"{word} {parts[0]}" if self.word == "not" else f" {word} ".join(parts)


Rule: TypeAlias = Test | Predictions | Constant | Compound


def every_rule(space: SearchSpace) -> Iterator[Rule]:
    """Each one-test rule and then its negation, column by column, and then both constants."""
    settings = space.settings
    signs = ("<=", ">") if settings.comparison == "<=" else ("<", ">=")
    for index, feature in enumerate(space.data.features):
        present = np.unique(feature.values).tolist()
        if feature.categories is None:
            for lower, upper in pairwise(present):
                middle = space.conventions.midpoint(lower, upper)
                if settings.threshold != "midpoint" or not lower < middle < upper:
                    middle = lower if settings.comparison == "<=" else upper
                for sign in signs:
                    yield Test(index, feature.name, sign, (middle,), number_text(middle))
        elif len(present) > 1:
            # Of two categories, each is the other's negation.
            for code in present:
                for sign in ("=", "!=")[: len(present) - 1]:
                    yield Test(index, feature.name, sign, (code,), feature.categories[int(code)])
    yield from (Constant(True), Constant(False))


def number_text(value: float) -> str:
    return decimal_text(value).replace("-", "−")
