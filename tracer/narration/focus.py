"""How much of a run is told: what there is room for, what is worked, and what has been said."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Positions
from tracer.basics.kinds import Kind
from tracer.data import counted
from tracer.data.dataset import Rows
from tracer.settings.declared import Settings
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem

_Item = TypeVar("_Item")

_SMALL_TABLE = 25


class Room(NamedTuple):
    """The most of each thing that is shown."""

    rows: int
    features: int
    nodes: int
    candidates: int
    leaves: int
    terms: int
    trees: int

    def is_limited(self, field: str) -> bool:
        return bool(getattr(self, field) < _EVERYTHING)


_EVERYTHING = 10**9
_SMALL_RUN = Room(_SMALL_TABLE, 12, nodes=15, candidates=24, leaves=25, terms=16, trees=10)
_BIG_RUN = Room(rows=6, features=12, nodes=3, candidates=8, leaves=8, terms=10, trees=5)
_BIG_IN_BRIEF = _BIG_RUN._replace(candidates=5)
_FULL = Room(*[_EVERYTHING] * len(Room._fields))._replace(terms=100)


class Focus(NamedTuple):
    """A piece is narrated with its focus, so that its notes on what is left out stay true.

    unlimited   the fields of `Room` that set no limit
    rows        the numbers of the rows to show of a table too big to show whole
    candidates  picks the indices of the candidates to show of a node
    works_all   whether all that is shown is worked, and not only an example
    """

    unlimited: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    candidates: Callable[[PlacedNode], list[int]] | None = None
    works_all: bool = False


UNFOCUSED = Focus()


class Extent:
    """The half of a `Narrator` that decides what to show.

    telling   "brief", "steps" or "full", as the detail is. But for a reader who sees a step at a
              time (a page, a quiz, a key, one piece), steps are "stepwise": each stands alone
    is_tight  in "brief" and "steps", which share tables and work each calculation only once
    is_handout  in "brief", but not on slides: it has the algorithm's box and small print
    """

    def __init__(
        self, problem: Problem, showing: Settings, focus: Focus, *, is_read_whole: bool
    ) -> None:
        self.problem, self.data, self.givens = problem, problem.data, problem.givens
        self.settings, self.focus = showing, focus
        self.is_full = showing.detail == "full" or focus.works_all
        self.is_brief = showing.detail == "brief" and not self.is_full
        self.is_tight = self.is_brief or (showing.detail == "steps" and is_read_whole)
        self.telling = showing.detail if self.is_tight or showing.detail == "full" else "stepwise"
        self.is_for_slides = self.is_tight and showing.format == "beamer"
        self.is_handout = self.is_brief and not self.is_for_slides
        # A lone tree's slides have a frame for each node.
        is_by_node = self.is_for_slides and not showing.algorithm.is_ensemble
        self.shares_tables = self.is_tight and not is_by_node
        # The examples in a table of counts have no numbers that a reader could look up.
        self.names_rows = not showing.counts
        lines = self.data if self.names_rows else counted.count_again(self.data)[0]
        self.is_small = len(lines) <= _SMALL_TABLE
        big = _BIG_IN_BRIEF if self.is_brief else _BIG_RUN
        abridged = _SMALL_RUN if self.is_small else big
        room = _FULL if showing.detail == "full" else abridged
        self.room = room._replace(**dict.fromkeys(focus.unlimited, _EVERYTHING))
        self.rows = self.shown_rows(self.data) if self.names_rows else np.arange(0)
        self._said: dict[str, object] = {}
        self.advice: dict[str, None] = {}

    def advise(self, advice: str) -> None:
        """Words about flags. They are for the teacher's terminal, and never for a handout."""
        self.advice[advice] = None

    def once(self, topic: str) -> bool:
        """True the first time that a topic comes up, when it needs explaining."""
        return self.is_example(topic, object())

    def is_example(self, topic: str, case: object) -> bool:
        """Whether this case was the first to raise the topic. Its pieces all get one answer."""
        return self._said.setdefault(topic, case) == case

    def has_said(self, topic: str) -> bool:
        return topic in self._said

    def was_example(self, topic: str, case: object) -> bool:
        """The same question, without raising the topic."""
        return self._said.get(topic) == case

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """For a while, narrate as if nothing had been said."""
        said, self._said = self._said, {}
        try:
            yield
        finally:
            self._said = said

    def shown_rows(self, rows: Rows) -> Positions:
        """The positions of the rows that tables show: all, or a few spread over the source."""
        if len(rows) > _SMALL_TABLE and self.focus.rows:
            asked = np.flatnonzero(np.isin(rows.numbers, self.focus.rows))
            if len(asked):
                return asked[np.argsort(rows.numbers[asked])]
        most = len(rows) if len(rows) <= _SMALL_TABLE else min(self.room.rows, len(rows))
        spread = np.linspace(0, len(rows) - 1, most).round().astype(int)
        return np.argsort(rows.numbers).take(spread)

    def examples(self, items: Iterable[_Item]) -> list[_Item]:
        """Those to be worked: all of them in full detail, and otherwise the first."""
        return list(items) if self.is_full else list(items)[:1]

    def worked_rows(self, place: Address, kind: Kind, *examples: int) -> list[int]:
        """The rows whose figure is worked in full: the examples, and any whose figure is given.

        On paper, each kind of figure has examples only where it first comes up.
        """
        if self.is_full:
            return list(map(int, self.rows))
        given = [a.row for a in self.givens if a.kind is kind and a.tree == place]
        is_old = self.is_tight and not self.is_example(f"rows' {kind.word}", place)
        chosen = set(() if is_old else examples or self.rows[:1].tolist())
        chosen.update(np.flatnonzero(np.isin(self.data.numbers, given)).tolist())
        return sorted(chosen, key=self.number)

    def number(self, row: int) -> int:
        return int(self.data.numbers[row])

    def numbers(self, rows: Positions) -> list[int]:
        return sorted(self.data.numbers[rows].tolist())
