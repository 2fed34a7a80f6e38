"""AdaBoost in a file."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import Array
from tracer.steps.families.adaboost import AdaRound, AdaRun
from tracer.steps.families.adaboost_listed import ListedRound, ListedRun
from tracer.storage import schema
from tracer.storage.families import Family
from tracer.storage.faults import require
from tracer.storage.numbers import (
    read_by_row,
    read_number,
    read_numbers,
    write_number,
    write_numbers,
)
from tracer.storage.schema import Figure, Figures, Ordinal
from tracer.storage.tables import write_rows


class AdaBoostRound(schema.Round, kw_only=True, tag="adaboost"):
    """A learner of AdaBoost. The weights go from weights_before, through raw_weights.

    Where learners are listed there are no trees, and learner is a number in that list.
    """

    weights_before: Figures
    sample: list[Ordinal] | None = None
    trees: list[schema.Tree]
    learner: Ordinal | None = None
    learner_errors: Figures | None = None
    row_losses: Figures
    error: Figure
    verdict: Literal["useful", "perfect", "chance"]
    alpha: Figure
    raw_weights: Figures
    weights: Figures


class AdaBoost(Family):
    saved_round = AdaBoostRound
    closing = (("rejected_round", AdaBoostRound),)
    reweighs_rows = True

    def grown(self, run: AdaRun) -> Sequence[AdaRound]:
        return run.attempts

    def write_own_keys(self, run: AdaRun, lists_all: bool) -> dict[str, Any]:
        return {"rejected_round": run.rejected and self.write_round(run.rejected, lists_all)}

    def write_round(self, round_: AdaRound, lists_all: bool) -> AdaBoostRound:
        number, numbers = partial(write_number, self.problem), partial(write_numbers, self.problem)
        listed = round_ if isinstance(round_, ListedRound) else None
        return AdaBoostRound(
            learner=listed.learner + 1 if listed else None,
            learner_errors=numbers(listed.errors) if listed else None,
            weights_before=numbers(round_.before),
            sample=None if round_.sample is None else write_rows(self.problem, round_.sample),
            trees=self.write_trees(round_, lists_all),
            row_losses=numbers(round_.losses),
            error=number(round_.error),
            verdict=round_.verdict,
            alpha=number(round_.alpha),
            raw_weights=numbers(round_.raw),
            weights=numbers(round_.weights),
        )

    def read_run(self, saved: Any, rounds: Sequence[Any]) -> AdaRun:
        rejected: Any = saved.rejected_round and self.read_round(
            saved.rejected_round, len(rounds) + 1
        )
        # Classes can stand level with no vote cast, but a median needs a learner.
        require(rounds or (rejected and self.problem.data.classes), "It has no rounds.")
        run = (ListedRun if self.problem.settings.learners else AdaRun)(
            self.problem, rounds, rejected
        )
        for number, round_ in enumerate(run.attempts[:-1], start=1):
            require(round_.verdict == "useful", f"Round {number} should have ended the run.")
        require(not rejected or rejected.verdict == "chance", "The rejected round has a say.")
        return run

    def read_round(self, saved: AdaBoostRound, number: int) -> AdaRound:
        problem, what = self.problem, f"Round {number}"

        def by_row(name: str) -> Array:
            values = read_by_row(problem, getattr(saved, name), f"{what}, in {name},")
            require(values.min() >= 0, f"{what} has {name} below 0.")
            return values

        sample = self.read_sample(saved.sample, number)
        is_listed = bool(problem.settings.learners)
        require(is_listed != bool(saved.trees), f"{what} needs either a tree or a listed learner.")
        round_ = AdaRound(
            () if is_listed else self.read_trees(saved.trees, number, sample),
            by_row("weights_before"),
            by_row("row_losses"),
            read_number(problem, saved.error),
            read_number(problem, saved.alpha),
            by_row("raw_weights"),
            by_row("weights"),
            sample,
            saved.verdict,
        )
        return self._with_learner(round_, saved, what) if is_listed else round_

    def _with_learner(self, round_: AdaRound, saved: AdaBoostRound, what: str) -> ListedRound:
        learners, index = self.problem.learners, (saved.learner or 0) - 1
        require(0 <= index < len(learners), f"{what}'s learner is not in the list.")
        is_same = np.array_equal(round_.losses > 0, learners.is_wrong[index])
        require(is_same and round_.sample is None, f"{what}'s row_losses are not its learner's.")
        figures = saved.learner_errors or []
        errors = read_numbers(self.problem, figures, len(learners), f"{what}'s learner_errors")
        return ListedRound(*structs.astuple(round_), learner=index, errors=errors)

    def may_stop_early(self, run: AdaRun) -> bool:
        return run.attempts[-1].verdict != "useful" or run.stopped_at_zero_error


FAMILY = AdaBoost
