"""The errors that a node is expected to make as a leaf, and the validation rows that reach it."""

from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions
from tracer.scoring.averages import weighted_total
from tracer.scoring.criteria import Summary
from tracer.scoring.error_estimates import c45_errors, normal_errors
from tracer.scoring.splits import Split
from tracer.steps.problem import Problem


def mistakes(summary: Summary, value: int) -> Any:
    """E: the weight of the training rows that are not of the class predicted."""
    return summary.weight - summary.centre[value] if summary.weight else summary.weight


def mistakes_by_line(counts: Array, predicted: Array) -> list[int]:
    """Of a table of counts, the examples that are not of the class predicted for their line."""
    return [int(line.sum() - line[code]) for line, code in zip(counts, predicted, strict=True)]


def estimated_errors(problem: Problem, summary: Summary, value: int) -> Number:
    return estimate(problem, summary.weight, mistakes(summary, value))


def estimate(problem: Problem, rows: Number, errors: Number) -> Number:
    settings = problem.settings
    if settings.prune == "pessimistic":
        penalised: Number = errors + problem.arithmetic.number(settings.leaf_penalty)
        return penalised
    limit = normal_errors if settings.prune == "normal" else c45_errors
    return limit(rows, errors, settings.confidence)


class ValidationRows:
    """Rows here are positions in the validation table."""

    def __init__(self, problem: Problem) -> None:
        data = problem.validation
        assert data
        self._problem, self._matrix = problem, problem.inputs_of(data)
        self.y, self.weights = problem.targets_of(data), problem.weights_of(data)
        self.everyone: Positions = np.arange(len(data))
        self.weight = self.weights.sum()

    def divide(self, split: Split, rows: Positions) -> list[Positions]:
        return [rows[goes] for goes in split.branches(self._matrix[split.feature][rows])]

    def stranded(self, split: Split, rows: Positions) -> Positions:
        """Those of a category that has no branch."""
        return np.setdiff1d(rows, np.concatenate(self.divide(split, rows)))

    def errors(self, rows: Positions, value: Any) -> Any:
        """The weight of the mistakes, or the sum of squared errors, if all get this value."""
        y, arithmetic = self.y[rows], self._problem.arithmetic
        if not len(rows):
            return arithmetic.number(0)
        misses = (
            arithmetic.array(1 * (y != value)) if self._problem.data.classes else (y - value) ** 2
        )
        return weighted_total(misses, self.weights[rows])
