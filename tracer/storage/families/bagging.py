"""Bagging and forests in a file."""

from collections.abc import Sequence
from typing import Any

from tracer.steps.families.bagging import BagRound, BagRun
from tracer.storage import schema
from tracer.storage.families import Family
from tracer.storage.faults import require
from tracer.storage.schema import Ordinal
from tracer.storage.tables import read_rows, write_rows


class BaggingRound(schema.Round, tag="bagging"):
    """A tree of bagging or of a forest. sample has row numbers in the order drawn."""

    sample: list[Ordinal]
    out_of_bag: list[Ordinal]
    trees: list[schema.Tree]


class Bagging(Family):
    saved_round = BaggingRound

    def write_round(self, round_: BagRound, lists_all: bool) -> BaggingRound:
        sample = write_rows(self.problem, round_.sample)
        return BaggingRound(sample, self._out_of_bag(round_), self.write_trees(round_, lists_all))

    def read_run(self, saved: Any, rounds: Sequence[BagRound]) -> BagRun:
        return BagRun(self.problem, rounds)

    def read_round(self, saved: BaggingRound, number: int) -> BagRound:
        what = f"Round {number}"
        sample = read_rows(self.problem, saved.sample, f"{what}'s sample")
        drawn = sample if self.problem.settings.bootstrap else None
        is_whole = sample.tolist() == list(range(len(self.problem.data)))
        require(drawn is not None or is_whole, f"{what}'s sample must be every row.")
        round_ = BagRound(self.read_trees(saved.trees, number, drawn), sample)
        require(saved.out_of_bag == self._out_of_bag(round_), f"{what}'s out_of_bag is wrong.")
        return round_

    def _out_of_bag(self, round_: BagRound) -> list[int]:
        return sorted(write_rows(self.problem, round_.is_out_of_bag))


FAMILY = Bagging
