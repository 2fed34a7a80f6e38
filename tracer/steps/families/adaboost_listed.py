"""The record of AdaBoost on listed learners. Its rounds have no trees."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Number, tie_margin
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.steps.families.adaboost import AdaRound, AdaRun
from tracer.steps.runs import Figure


class ListedRound(AdaRound, frozen=True, eq=False, kw_only=True):
    """`learner` is the index of the one that was taken. `errors` has every learner's."""

    learner: int
    errors: Array


class ListedRun(AdaRun):
    rounds: Sequence[ListedRound]
    rejected: ListedRound | None = None

    @property
    def has_importances(self) -> bool:
        return False

    @property
    def is_defined_between_rows(self) -> bool:
        return not self.problem.learners.uses_predictions

    def attempt(self, number: int) -> ListedRound:
        round_ = self.attempts[number - 1]
        assert isinstance(round_, ListedRound)
        return round_

    def says(self, round_: AdaRound, rows: Rows) -> Array:
        assert isinstance(round_, ListedRound)
        return self.problem.learners.says(round_.learner, rows)

    def mistakes(self, learner: int) -> tuple[int, ...]:
        numbers = self.problem.data.numbers[self.problem.learners.is_wrong[learner]]
        return tuple(sorted(numbers.tolist()))

    @property
    def undominated(self) -> tuple[int, ...]:
        better = enumerate(self.problem.learners.dominators, start=1)
        return tuple(number for number, others in better if not len(others))

    def tied_with(self, number: int, learner: int) -> list[int]:
        """The others that were as good a choice in this round."""
        errors, order = self.attempt(number).errors, self.problem.settings.learner_order
        merits = abs(2 * errors - 1) if order == "furthest" else errors
        own = merits[learner]
        level = np.flatnonzero(abs(merits - own) <= tie_margin(own, own)).tolist()
        return [] if order == "listed" else [index for index in level if index != learner]

    def standings(self, address: Address) -> Array | None:
        order = self.problem.settings.learner_order
        if address.kind is not Kind.LEARNER or order == "listed":
            return None
        errors = self.attempt(address.round).errors
        return np.asarray(abs(2 * errors - 1) if order == "furthest" else 1 - errors)

    @cached_property
    def _reports(self) -> dict[Kind, Sequence[Number]]:
        return {Kind.VOTE_ERROR: self.training_errors(), Kind.ERROR_BOUND: self.error_bounds()}

    def figures_at_start(self) -> Iterator[Figure]:
        for index in range(len(self.problem.learners)):
            yield of_learner(RUN, index, Kind.MISTAKES), self.mistakes(index)
        yield RUN.of(Kind.UNDOMINATED), self.undominated
        yield from super().figures_at_start()

    def figures_before_trees(self, number: int) -> Iterator[Figure]:
        round_, place = self.rounds[number - 1], Address(number)
        if self.problem.settings.learner_order != "listed":
            for index, error in enumerate(round_.errors):
                yield of_learner(place, index, Kind.ERROR), error
        yield place.of(Kind.LEARNER), self.problem.learners.names[round_.learner]

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        yield from super().figures_after_trees(number)
        for kind, figures in self._reports.items():
            if number <= len(figures):
                yield Address(number, kind=kind), figures[number - 1]

    def _probabilities(self, votes: Array, rounds: int) -> Array:
        """An α that counts against a class is as much in favour of each of the others."""
        against = sum(min(float(round_.alpha), 0) for round_ in self.rounds[:rounds])
        return super()._probabilities(np.maximum(votes - against, 0), rounds)


def of_learner(place: Address, index: int, kind: Kind) -> Address:
    return place.within("learner", index + 1).of(kind)
