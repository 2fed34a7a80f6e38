"""The user's own values and the model's thresholds, as they are printed."""

import math
import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from tracer.basics.arithmetic import Array, decimal_text, round_half_away
from tracer.basics.expressions import Expression, Numeral, Quantity
from tracer.basics.sentences import _, pgettext
from tracer.data.dataset import Rows, Variable
from tracer.narration.words import signed
from tracer.scoring.splits import (
    TESTS,
    Membership,
    Multiway,
    Split,
    Threshold,
    category_names,
    shown_default,
)
from tracer.steps.problem import Problem

# A person doesn't type more significant digits than this. A column that has more is rounded.
_TYPED_DIGITS = 12
_SAMPLED_CELLS = 200
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
SIDES = pgettext("branch", "yes"), pgettext("branch", "no")
_OTHER_SIDES = pgettext("branch", "true"), pgettext("branch", "false")
# Translators: the branch that rows without a value take. Students type it as it is written here.
WITH_DEFAULT = _("{test} (missing: {branch})")
_SIGNS = {"<=": ("≤", ">"), "<": ("<", "≥"), ">": (">", "≤"), ">=": ("≥", "<")}


class Values:
    def __init__(self, problem: Problem, new_rows: Rows | None, *, is_brief: bool) -> None:
        self._problem, self._features = problem, problem.data.features
        self._known = [
            rows for rows in (problem.data, problem.test, problem.validation, new_rows) if rows
        ]
        # A short table has the branches' names right above the classes'.
        taken = {name.casefold() for name in problem.data.classes} if is_brief else set()
        self.sides = _OTHER_SIDES if any(str(side) in taken for side in SIDES) else SIDES
        self.rounding = cache(_rounding)
        self._known_values = cache(self._sorted_values)
        self.threshold = cache(self._threshold)

    def number(self, column: Variable, position: int) -> Expression:
        value = float(column.values[position])
        if (places := self.rounding(column)) is not None:
            return Quantity(value, places)
        text = column.text(position)
        return Numeral(text if _PLAIN_NUMBER.fullmatch(text) else decimal_text(value))

    def cell(self, column: Variable, position: int) -> Expression | str:
        if column.has_gaps and np.isnan(column.values[position]):
            return "?"
        if column.categories is None:
            return self.number(column, position)
        return column.text(position)

    def test(self, split: Split) -> str:
        """The question that a node asks, without its question mark."""
        is_multiway = isinstance(split, Multiway)
        test = self._features[split.feature].name if is_multiway else self._holds(split, 0, True)
        if (default := shown_default(split, self._features)) is None:
            return test
        return str(WITH_DEFAULT.filled(test=test, branch=self.branch(split, default)))

    def step(self, split: Split, branch: int, row: Array) -> str:
        """Why a row with these values takes this branch."""
        if not np.isnan(row[split.feature]):
            return self._holds(split, branch, is_known=False)
        name, side = self._features[split.feature].name, self._holds(split, branch, False)
        return str(_("{feature} is missing, so as for {side}", feature=name, side=side))

    def condition(self, split: Split, branch: int, *, is_known: bool = True) -> str:
        """What holds of the rows on this branch. A new row's category may not be a known one."""
        holds = self._holds(split, branch, is_known)
        if shown_default(split, self._features) != branch:
            return holds
        return str(_("({condition} or missing)", condition=holds))

    def _holds(self, split: Split, branch: int, is_known: bool) -> str:
        name = self._features[split.feature].name
        if isinstance(split, Threshold):
            return f"{name} {_SIGNS[split.comparison][branch]} {signed(self.threshold(split))}"
        names = category_names(split, self._features)
        if isinstance(split, Multiway):
            return f"{name} = {names[branch]}"
        every = self._features[split.feature].categories or ()
        return _membership(name, names, branch, every if is_known else ())

    def branch(self, split: Split, branch: int) -> str:
        if isinstance(split, Threshold | Membership):
            return str(self.sides[branch])
        return category_names(split, self._features)[branch]

    def _threshold(self, split: Threshold) -> str:
        """In full if that is short. If not, with the digits that send every row the same way."""
        whole = decimal_text(split.value)
        if _significant_digits(whole) <= _TYPED_DIGITS and not self._is_single_precision(split):
            return whole
        if not self._problem.settings.algorithm.grows_trees:
            return whole
        typed, compared = self._known_values(split.feature)
        test = TESTS[split.comparison]
        sides = test(compared, split.value)
        edge = int(np.count_nonzero(sides == sides[0]))
        neighbours = [(typed[i], sides[i]) for i in (edge - 1, edge) if i < len(typed)]
        shown = self.rounding(self._features[split.feature])
        if shown is not None:
            rounded = [(float(round_half_away(value, shown)), side) for value, side in neighbours]
            neighbours += [pair for pair in rounded if test(pair[0], split.value) == pair[1]]
        least = 5 - math.floor(math.log10(abs(split.value) or 1)) if shown is None else shown
        for places in range(max(least, 0), len(whole)):
            value = float(round_half_away(split.value, places))
            if all(test(neighbour, value) == side for neighbour, side in neighbours):
                return decimal_text(value)
        return whole

    def _is_single_precision(self, split: Threshold) -> bool:
        typed, compared = self._known_values(split.feature)
        return not np.array_equal(typed, compared)

    def _sorted_values(self, feature: int) -> tuple[Array, Array]:
        typed = np.sort(
            np.concatenate([[], *(rows.features[feature].values for rows in self._known)])
        )
        typed = typed[~np.isnan(typed)]
        return typed, self._problem.conventions.inputs(typed)


def _membership(name: str, names: Sequence[str], branch: int, every: Sequence[str]) -> str:
    if branch and len(every) == len(names) + 1:
        return f"{name} = {next(other for other in every if other not in names)}"
    if len(names) == 1:
        return f"{name} {'=≠'[branch]} {names[0]}"
    return f"{name} {'∈∉'[branch]} {{{', '.join(names)}}}"


def _rounding(column: Variable) -> int | None:
    """The places of a column that a program wrote: six, or what suits its size. Else None."""
    if column.categories is not None:
        return None
    known = column.values[~np.isnan(column.values)]
    sample = known[:_SAMPLED_CELLS]
    if all(_significant_digits(decimal_text(value)) <= _TYPED_DIGITS for value in sample):
        return None
    spread = float(np.ptp(known)) or float(np.abs(sample).max())
    magnitude = math.floor(math.log10(spread))
    return max(2, 6 - magnitude) if magnitude > 0 else max(6, 4 - magnitude)


def _significant_digits(text: str) -> int:
    return len(text.replace(".", "").strip("-0"))
