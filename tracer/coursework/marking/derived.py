"""Following through the figures that a run only reports, such as a tree's vote on a row.

No run can be given these. But the few figures that come straight from them are short sums, and
are redone here from the student's own.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from tracer.basics import addresses
from tracer.coursework.answers import Answers
from tracer.steps.adaboost import AdaRun
from tracer.steps.bagging import BagRun


def derived(answers: Answers, reported: Mapping[str, Any], address: str) -> Any:
    """The figure as it follows from those reported, or None if it doesn't come from any."""
    if not reported or answers.get(address) is None:
        return None
    try:
        return _Sums(answers, reported).redone(address)
    except (ArithmeticError, ValueError, IndexError):
        return None


class _Sums:
    def __init__(self, answers: Answers, reported: Mapping[str, Any]) -> None:
        self.answers, self.reported, self.problem = answers, reported, answers.problem
        data = self.problem.data
        self.rows: list[int] = data.numbers.tolist()
        self.y = dict(zip(self.rows, answers.run.labelled(self.problem.y), strict=True))

    def redone(self, address: str) -> Any:
        run, kind = self.answers.run, addresses.kind_of(address)
        number, row = (addresses.number_in(address, place) or 0 for place in ("round", "row"))
        if isinstance(run, AdaRun) and number:
            return self._in_adaboost(run, number, row, kind)
        is_counted = isinstance(run, BagRun) and self.problem.settings.voting == "majority"
        if is_counted and row and not number:
            return self._combined(row, kind)
        if kind in ("train_mse", "train_accuracy", "oob_mse", "oob_error"):
            return self._score(kind)
        return None

    def _figure(self, prefix: str, row: int, kind: str) -> Any:
        address = addresses.of_row(prefix, row, kind)
        if address in self.reported:
            return self.reported[address]
        redone = self.redone(address)
        return self.answers.get(address) if redone is None else redone

    def _in_adaboost(self, run: AdaRun, number: int, row: int, kind: str) -> float | None:
        at, round_ = addresses.in_round(number), run.rounds[number - 1]
        before = dict(zip(self.rows, map(float, round_.before), strict=True))
        if kind == "error":
            return sum(before[row] * self._loss(at, row) for row in self.rows)
        if kind == "raw_weight":
            loss, alpha = self._loss(at, row), float(round_.alpha)
            if not self.problem.data.classes:
                return before[row] * math.exp(alpha * (loss - 1))
            return before[row] * math.exp(alpha if loss else -alpha * self.problem.halves_alpha)
        if kind not in ("normaliser", "weight"):
            return None
        total = sum(float(self._figure(at, row, "raw_weight")) for row in self.rows)
        if kind == "normaliser":
            return total
        total = float(self.reported.get(f"{at}normaliser", total))
        return float(self._figure(at, row, "raw_weight")) / total

    def _loss(self, at: str, row: int) -> float:
        if self.problem.data.classes:
            return float(self._figure(at, row, "output") != self.y[row])
        return float(self._figure(at, row, "relative_loss"))

    def _combined(self, row: int, kind: str) -> Any:
        prefixes = [tree.prefix for tree in self.answers.run.trees]
        if kind == "oob_prediction":
            prefixes = [at for at in prefixes if row in self._missed(at)]
        said = [self._figure(at, row, "prediction") for at in prefixes]
        labels = self.problem.data.labels
        if not said or not labels:
            return sum(map(float, said)) / len(said) if said else None
        votes, favourite = Counter(said), labels[self.problem.favourite_class]
        return max(labels, key=lambda label: (votes[label], label == favourite))

    def _missed(self, at: str) -> tuple[int, ...]:
        address = f"{at}out_of_bag"
        rows: tuple[int, ...] = self.reported.get(address, self.answers.get(address))
        return rows

    def _score(self, kind: str) -> float:
        total = weight = 0.0
        is_oob = kind.startswith("oob")
        for row, own in zip(self.rows, map(float, self.problem.weights), strict=True):
            if is_oob and not any(row in self._missed(t.prefix) for t in self.answers.run.trees):
                continue
            said = self._figure("", row, "oob_prediction" if is_oob else "prediction")
            if kind.endswith("mse"):
                total += own * (float(said) - float(self.y[row])) ** 2
            else:
                total += own * ((said == self.y[row]) != is_oob)
            weight += own
        return total / weight
