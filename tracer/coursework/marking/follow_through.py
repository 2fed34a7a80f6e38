"""A line of working that a student may be on: the run, with some of their figures given."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.coursework.answers import LEAF, Answers
from tracer.coursework.families import family_of
from tracer.coursework.precision import Terms
from tracer.engine.running import solve
from tracer.settings.declared import Settings


def rounded_otherwise(settings: Settings, terms: Terms) -> Settings:
    """Rounding at every step if the recipe doesn't, and only at the end if it does."""
    mode = "float" if settings.arithmetic == "hand" else "hand"
    return replace(settings, arithmetic=mode, digits=terms.places)


class Track:
    """`main` is the run in the recipe's own arithmetic, from the figures that were `taken`.

    Other readings of it go on from the student's rounded answers, or round in the other way.
    Where a slip has ended the run early, they go on from there in each way, or stop.
    """

    def __init__(self, key: Answers, terms: Terms, rounds: int) -> None:
        self.main, self._key, self._terms, self._rounds = key, key, terms, rounds
        self._firm: dict[Address, Any] = {}
        self._carried: dict[Address, Any] = {}
        self._others: dict[tuple[bool, bool, int], Answers | None] = {}
        self._ways_on = 0

    def readings(self) -> Iterator[Answers]:
        """Each is run only if those before it won't do."""
        yield self.main
        other_ways_on = [(False, False, way_on) for way_on in range(1, self._ways_on + 1)]
        for way in ((False, True, 0), (True, False, 0), (True, True, 0), *other_ways_on):
            rounds_otherwise, carries, way_on = way
            if self._carried or not carries:
                if way not in self._others:
                    given = self._firm | (self._carried if carries else {})
                    self._others[way] = self._rerun(
                        given, way_on, rounds_otherwise=rounds_otherwise
                    )
                if other := self._others[way]:
                    yield other

    def take(self, address: Address, value: Any) -> None:
        """Go on from this figure. One that stops the run, such as a weight below 0, is dropped."""
        rerun = self._rerun(self._firm | {address: value})
        if rerun is None:
            return
        is_added = rerun.added(address) is not None
        if is_added or address in rerun.run.replaced or address in rerun.figures:
            self.main = rerun
            self.hold(address, value)
        if is_added and rerun.additions and (gain := rerun.additions.gain_after(rerun, address)):
            self.take(*gain)

    def hold(self, address: Address, value: Any) -> None:
        """Keep a decision that `main` has made, however the other readings round."""
        self._firm[address] = value
        self._others.clear()

    def carry(self, address: Address, value: Any) -> None:
        self._carried[address] = value
        self._others = {way: run for way, run in self._others.items() if not way[1]}

    def _rerun(
        self, given: dict[Address, Any], way_on: int = 0, *, rounds_otherwise: bool = False
    ) -> Answers | None:
        problem = self._key.problem
        settings = replace(problem.settings, n_estimators=self._rounds)
        assumed = self._draws | {a: None if value is LEAF else value for a, value in given.items()}
        if rounds_otherwise:
            settings = rounded_otherwise(settings, self._terms)
        problem = replace(problem, settings=settings, assumed=assumed)
        try:
            # Some figures are read only when they are looked at, which would be too late to refuse.
            dict(problem.givens)
            run = solve(problem)
        except TracerError:
            return None
        # Where the key stops too, there is nothing to go on to.
        ways = [way for way in family_of(problem).ways_on(run) if all(map(self._key.get, way))]
        self._ways_on = max(self._ways_on, len(ways))
        if way_on < len(ways) and ways[way_on].keys() - given.keys():
            return self._rerun(given | ways[way_on], way_on, rounds_otherwise=rounds_otherwise)
        return Answers(run, self._key.new_rows, self._key.additions)

    @cached_property
    def _draws(self) -> dict[Address, Any]:
        """The sheet states these, so they stay as they are whatever else changes."""
        samples = (Address(number, kind=Kind.SAMPLE) for number in range(1, self._rounds + 1))
        drawn = {address: rows for address in samples if (rows := self._key.get(address))}
        return drawn | {node.of(Kind.FEATURES): names for node, names in self._terms.draws.items()}
