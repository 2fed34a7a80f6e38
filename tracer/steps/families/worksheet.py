"""The record of an exercise that grows no tree: its figures by address, in the order of working."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.scoring.averages import leaders
from tracer.steps.runs import Figure, Prediction, Run

_SCORES = (Kind.ERROR_RATE, Kind.ACCURACY, Kind.MEAN_ERROR_RATE, Kind.MSE)
# Where there is only one of these, addresses don't name it.
_UNNAMED_IF_ALONE = ("criterion", "node", "size", "case")


class Worksheet(Run):
    """Classes and features are codes. `contests` has what each one scored, for each choice."""

    figures: Mapping[Address, Any]
    contests: Mapping[Address, Array]

    @property
    def is_fitted(self) -> bool:
        return False

    @cached_property
    def scores(self) -> dict[str, Number]:
        if self.is_fitted:
            return super().scores
        known = (kind for kind in _SCORES if RUN.of(kind) in self.figures)
        return {kind.word: self.figures[RUN.of(kind)] for kind in known}

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        raise TracerError(f"{self.problem.settings.algorithm.name} makes no model to predict with.")

    def standings(self, address: Address) -> Array | None:
        return self.contests.get(address)

    def level(self, address: Address) -> list[int]:
        """Those that lead a contest: more than one in a tie."""
        return [int(code) for code in np.flatnonzero(leaders(self.contests[address]))]

    def figures_at_end(self) -> Iterator[Figure]:
        data = self.problem.data
        for address, value in self.figures.items():
            if self.problem.is_class(address):
                yield address, data.labels[value]
            elif address.kind and address.kind.form == "feature":
                yield address, data.features[value].name
            else:
                yield address, value


def places_in(place: Address, word: str, count: int) -> list[Address]:
    """The places of so many splits, members or the like."""
    if count == 1 and word in _UNNAMED_IF_ALONE:
        return [place]
    return [place.within(word, number) for number in range(1, count + 1)]
