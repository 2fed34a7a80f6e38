"""The recorder of an exercise that grows no tree. A lesson writes each figure at its place."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number
from tracer.basics.kinds import Kind
from tracer.engine.recorder import BaseRecorder, Lesson, Progress
from tracer.scoring.averages import majority
from tracer.steps.families.worksheet import Worksheet, places_in
from tracer.steps.problem import Problem

_T = TypeVar("_T")
# A fraction past this is of no use to a reader, and goes on as a float.
_LONGEST_FRACTION_BITS = 2_000


class WorksheetRecorder(BaseRecorder):
    record: type[Worksheet] = Worksheet

    def __init__(self, problem: Problem, progress: Progress = iter) -> None:
        super().__init__(problem, progress)
        self.figures: dict[Address, Any] = {}
        self.contests: dict[Address, Array] = {}

    def exercise(self) -> tuple[Any, ...]:
        """What the lesson takes, before the place to write at."""
        raise NotImplementedError

    def follow(self, lesson: Lesson) -> Worksheet:
        lesson(*self.exercise(), Place(self, RUN))
        return self.record(self.problem, (), self.figures, self.contests, replaced=self.replaced)


class Place(NamedTuple):
    """The whole worksheet, or a part of it such as one split."""

    recorder: WorksheetRecorder
    address: Address

    def each(self, word: str, items: Collection[_T]) -> Iterator[tuple[_T, "Place"]]:
        places = places_in(self.address, word, len(items))
        return zip(items, (self._replace(address=place) for place in places), strict=True)

    def within(self, word: str, number: int) -> "Place":
        return self._replace(address=self.address.within(word, number))

    def each_row(self, items: Array) -> Iterator[tuple[Array, "Place"]]:
        numbers = self.recorder.problem.data.numbers.tolist()
        return zip(items, (self._replace(address=Address(row=n)) for n in numbers), strict=True)

    def keep(self, kind: Kind, computed: Any) -> Any:
        """The figure to go on from."""
        return self.keep_at(self.address.of(kind), computed)

    def keep_by_class(self, kind: Kind, computed: Array) -> list[Any]:
        places = (self.address.in_class(code, len(computed)) for code in range(len(computed)))
        return [
            self.keep_at(at.of(kind), value) for at, value in zip(places, computed, strict=True)
        ]

    def choose(self, kind: Kind, scores: Sequence[Number]) -> int:
        """The class or the split with the highest score. The tie rule settles a tie."""
        recorder, address = self.recorder, self.address.of(kind)
        is_rounded = any(isinstance(score, float) for score in scores)
        recorder.contests[address] = contest = np.array(scores, float if is_rounded else object)
        favourite = recorder.problem.favourite_class if recorder.problem.is_class(address) else 0
        winner = recorder.taken(address, int(majority(contest, favourite)))
        recorder.figures[address] = winner
        return winner

    def keep_at(self, address: Address, computed: Any) -> Any:
        recorder = self.recorder
        if not isinstance(computed, float):
            is_long = Fraction(computed).denominator.bit_length() > _LONGEST_FRACTION_BITS
            computed = float(computed) if is_long else recorder.arithmetic.number(computed)
        recorder.figures[address] = value = recorder.number(address, computed)
        return value
