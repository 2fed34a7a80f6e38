"""Bagging and forests, as users see them."""

from typing import Any

import numpy as np

from tracer.steps.families.bagging import BagRound
from tracer.steps.problem import Problem
from tracer.views.families import Family, tree_predictions
from tracer.views.rounds import Round
from tracer.views.values import row_numbers


class BaggingRound(Round):
    """A tree of bagging or of a forest, with its bootstrap sample."""

    _record: BagRound

    @property
    def sample(self) -> tuple[int, ...]:
        """Row numbers, in the order that they were drawn."""
        return row_numbers(self._problem, self._record.sample)

    @property
    def out_of_bag(self) -> tuple[int, ...]:
        """The numbers of the rows that were never drawn, ascending."""
        return tuple(sorted(row_numbers(self._problem, self._record.is_out_of_bag)))


def _row_columns(problem: Problem, record: BagRound, score: int) -> dict[str, Any]:
    times = np.bincount(record.sample, minlength=len(problem.data))
    return tree_predictions(problem, record, score) | {"times_drawn": times}


FAMILY = Family(BaggingRound, ("sample", "out_of_bag"), _row_columns)
