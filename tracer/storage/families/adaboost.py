"""AdaBoost in a file."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from tracer.basics.arithmetic import Array
from tracer.steps.adaboost import AdaRound, AdaRun
from tracer.storage import schema
from tracer.storage.families import Family
from tracer.storage.faults import require
from tracer.storage.numbers import read_by_row, read_number, write_number, write_numbers
from tracer.storage.schema import Figure, Figures, Ordinal
from tracer.storage.tables import write_rows


class AdaBoostRound(schema.Round, kw_only=True, tag="adaboost"):
    """A learner of AdaBoost. The weights go from weights_before, through raw_weights."""

    weights_before: Figures
    sample: list[Ordinal] | None = None
    trees: list[schema.Tree]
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
        return AdaBoostRound(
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

    def read_run(self, saved: Any, rounds: Sequence[AdaRound]) -> AdaRun:
        rejected = saved.rejected_round and self.read_round(saved.rejected_round, len(rounds) + 1)
        # Classes can stand level with no vote cast, but a median needs a learner.
        require(rounds or (rejected and self.problem.data.classes), "It has no rounds.")
        run = AdaRun(self.problem, rounds, rejected)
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
        return AdaRound(
            self.read_trees(saved.trees, number, sample),
            by_row("weights_before"),
            by_row("row_losses"),
            read_number(problem, saved.error),
            read_number(problem, saved.alpha),
            by_row("raw_weights"),
            by_row("weights"),
            sample,
            saved.verdict,
        )

    def may_stop_early(self, run: AdaRun) -> bool:
        return run.attempts[-1].verdict != "useful"


FAMILY = AdaBoost
