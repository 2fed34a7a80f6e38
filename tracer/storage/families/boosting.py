"""Gradient boosting and XGBoost in a file."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.scoring.losses import Fit
from tracer.steps.families.boosting import BoostRound, BoostRun
from tracer.storage import schema
from tracer.storage.families import Family
from tracer.storage.faults import require
from tracer.storage.numbers import (
    read_by_row,
    read_number,
    read_numbers,
    require_moderate,
    write_number,
    write_numbers,
)
from tracer.storage.schema import Figure, Figures, Ordinal
from tracer.storage.tables import write_rows


class BoostingRound(schema.Round, kw_only=True, tag="boosting"):
    """A round of boost or xgboost, with a tree for each class if there are more than two.

    predictions and probabilities have a list for each tree, and follow the update, as do
    row_losses and their mean, loss. delta is the threshold of Huber's loss.
    """

    sample: list[Ordinal] | None = None
    delta: Figure | None = None
    trees: list[schema.Tree]
    predictions: list[Figures]
    probabilities: list[Figures] | None = None
    row_losses: Figures
    loss_before: Figure
    loss: Figure


class Boosting(Family):
    saved_round = BoostingRound
    opening = (("init", Figures), ("init_probabilities", Figures))

    def write_own_keys(self, run: BoostRun, lists_all: bool) -> dict[str, Any]:
        numbers, p = partial(write_numbers, self.problem), run.start.p
        return {
            "init": numbers(run.init),
            "init_probabilities": None if p is None else numbers(p[:, 0]),
        }

    def write_round(self, round_: BoostRound, lists_all: bool) -> BoostingRound:
        number, numbers = partial(write_number, self.problem), partial(write_numbers, self.problem)
        return BoostingRound(
            sample=None if round_.sample is None else write_rows(self.problem, round_.sample),
            delta=None if round_.delta is None else number(round_.delta),
            trees=self.write_trees(round_, lists_all),
            predictions=list(map(numbers, round_.fit.F)),
            probabilities=None if round_.fit.p is None else list(map(numbers, round_.fit.p)),
            row_losses=numbers(round_.losses),
            loss_before=number(round_.loss_before),
            loss=number(round_.loss),
        )

    def read_run(self, saved: Any, rounds: Sequence[BoostRound]) -> BoostRun:
        def lines(name: str) -> Array:
            """Every row starts alike."""
            scores, rows = self.problem.encoded.shape
            starts = read_numbers(self.problem, getattr(saved, name) or (), scores, name)
            return starts[:, None].repeat(rows, 1)

        p = lines("init_probabilities") if self.problem.data.classes else None
        return BoostRun(self.problem, rounds, self._fit(lines("init"), p))

    def read_round(self, saved: BoostingRound, number: int) -> BoostRound:
        problem, what = self.problem, f"Round {number}"
        sample = self.read_sample(saved.sample, number)
        trees = self.read_trees(saved.trees, number, sample)

        def lines(name: str) -> Array:
            listed = getattr(saved, name) or ()
            require(len(listed) == len(trees), f"{what} needs a list of {name} for each tree.")
            return np.array([read_by_row(problem, line, f"{what}, in {name},") for line in listed])

        has_delta = problem.settings.loss == "huber"
        require((saved.delta is not None) == has_delta, f"{what} must have a delta only for Huber.")
        delta = None if saved.delta is None else read_number(problem, saved.delta)
        require_moderate(delta or 0, f"{what}'s delta")
        return BoostRound(
            trees,
            self._fit(
                lines("predictions"), lines("probabilities") if problem.data.classes else None
            ),
            read_by_row(problem, saved.row_losses, f"{what}, in row_losses,"),
            read_number(problem, saved.loss_before),
            read_number(problem, saved.loss),
            sample,
            delta,
        )

    def may_stop_early(self, run: BoostRun) -> bool:
        return self.problem.settings.tol is not None

    def _fit(self, scores: Array, p: Array | None) -> Fit:
        require(p is None or 0 <= p.min() <= p.max() <= 1, "A probability is not from 0 to 1.")
        require_moderate(scores, "A prediction")
        return Fit(self.problem.encoded, scores, p)


FAMILY = Boosting
