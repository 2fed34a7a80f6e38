"""Criteria for classification."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.expressions import (
    Call,
    Expression,
    Group,
    Numeral,
    Summation,
    Symbol,
    call,
    total,
)
from tracer.basics.sentences import _, pgettext
from tracer.scoring.averages import ratio, totals_after, totals_before
from tracer.scoring.criteria.base import Criterion, Summary, Targets, Terms, as_floats
from tracer.settings.declared import Settings

_P, _K = Symbol("p")[Symbol("k")], Symbol("k")


class Mixture(Criterion):
    """A criterion for classes, built on each one's share p of the node."""

    task = "classification"
    definition: Expression

    def of_shares(self, shares: Iterable[Any]) -> Any:
        """From each class's share: a number, or an array for many groups of rows at once."""
        raise NotImplementedError

    def formula(self, shares: Sequence[Expression]) -> Expression:
        raise NotImplementedError

    def summarise(self, targets: Targets, rows: Positions) -> Summary:
        values, weights = targets.values[rows], targets.weights[rows]
        by_class = np.full(self.classes, weights[0] * 0, dtype=weights.dtype)
        np.add.at(by_class, values, weights)
        weight = by_class.sum()
        # Classes that are absent add nothing, and deep in a tree most are.
        shares = filter(None, (by_class / weight).tolist())
        return Summary(weight, self.of_shares(shares), by_class)

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Iterator[Array]:
        values, weights = targets.values[rows], targets.weights[rows]
        yield weights
        for code in parent.centre.nonzero()[0].tolist():
            yield weights * (values == code)

    def impurity(self, totals: Terms) -> Any:
        return self.of_shares(of_class / totals[0] for of_class in totals[1:])

    def cut_gains(self, targets: Targets, rows: Positions, parent: Summary) -> Any:
        def side(running: Callable[[Array], Array]) -> Summary:
            # One class at a time, so that a hundred classes need no more memory than two.
            totals = map(running, self.terms(targets, rows, parent))
            weight = next(totals)
            return Summary(weight, self.of_shares(of_class / weight for of_class in totals))

        return self.gain(parent, [side(totals_before), side(totals_after)])


class Gini(Mixture, name="gini"):
    letters, noun = pgettext("impurity", "Gini"), _("Gini impurity")
    definition = 1 - Summation(_P**2, _K)

    def of_shares(self, shares: Iterable[Any]) -> Any:
        return 1 - sum(p * p for p in shares)

    def formula(self, shares: Sequence[Expression]) -> Expression:
        return total([Numeral("1"), *(-(share**2) for share in shares)])


class Misclassification(Mixture, name="misclassification"):
    letters, noun = pgettext("impurity", "Error"), _("misclassification rate")
    definition = 1 - call("max", _P)

    def of_shares(self, shares: Iterable[Any]) -> Any:
        return 1 - reduce(np.maximum, shares)

    def formula(self, shares: Sequence[Expression]) -> Expression:
        return 1 - call("max", *shares)


class Entropy(Mixture, name="entropy"):
    letters, noun, gain_noun = pgettext("impurity", "H"), _("entropy"), _("information gain")

    def __init__(self, settings: Settings, classes: int) -> None:
        super().__init__(settings, classes)
        base = settings.log_base
        self._base = None if isinstance(base, str) else Numeral(f"{float(base):.15g}")
        self._ln_base = 1.0 if isinstance(base, str) else math.log(base)
        self.definition = -Summation(_P * self._log(_P), _K)

    def of_shares(self, shares: Iterable[Any]) -> Any:
        # 0 log 0 counts as 0, which is 0 log 1.
        return 0.0 - sum(p * np.log(p + (p == 0)) for p in map(as_floats, shares)) / self._ln_base

    def formula(self, shares: Sequence[Expression]) -> Expression:
        return -Group(total(share * self._log(share) for share in shares))

    def _log(self, argument: Expression) -> Expression:
        return Call("log", (argument,), self._base) if self._base else call("ln", argument)


class GainRatio(Entropy, name="gain_ratio"):
    """Information gain over the split information: the entropy of the branches' sizes."""

    gain_noun = _("gain ratio")

    def information_gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        return super().gain(parent, children)

    def split_information(self, parent: Summary, children: Sequence[Summary]) -> Any:
        return self.of_shares(child.weight / parent.weight for child in children)

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        information = self.information_gain(parent, children)
        return ratio(information, self.split_information(parent, children))

    def decrease(self, gain: Number, parent: Summary, children: Sequence[Summary]) -> Any:
        return gain * self.split_information(parent, children)
