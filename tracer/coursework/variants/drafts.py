"""Tables like the teacher's: the same columns, within their own ranges and precision."""

import math
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple, TypeVar

from tracer.coursework.families import family_of
from tracer.coursework.tables import Columns, columns_of, places_in, variables_of
from tracer.steps.problem import Problem

_T = TypeVar("_T")

# A number is drawn within this share of its column's range, or this when it is only stirred.
_REACH, _SHORT_REACH = 0.25, 0.08
# A column with more steps than this was written by a program, and is cut to three digits.
_FINEST_GRID = 100_000
_CHANCE_FOR_FEATURE, _CHANCE_FOR_CLASS, _CHANCE_FOR_DRAWS = 0.15, 0.2, 0.05


class Draft(NamedTuple):
    """`origins` are the teacher's rows that the rows take after. `seed` is the run's.

    `settings` are those that the draft changes, as a recipe would write them.
    """

    columns: Columns
    origins: tuple[int, ...]
    seed: int
    settings: Mapping[str, Any] = {}


class Chance:
    """Uses only `random()`, the one method whose results Python keeps from version to version."""

    def __init__(self, *seeds: object) -> None:
        self.share = Random(" ".join(map(str, seeds))).random

    def below(self, count: int) -> int:
        return int(self.share() * count)

    def among(self, items: list[_T]) -> _T:
        return items[self.below(len(items))]

    def shuffled(self, items: list[_T]) -> list[_T]:
        return sorted(items, key=lambda _: self.share())


class Grid(NamedTuple):
    """The numbers that a column may hold: lowest + k × step, in units of its last place."""

    lowest: int
    step: int
    steps: int
    places: int

    @classmethod
    def of(cls, cells: list[str]) -> "Grid":
        places = places_in(cells)
        units = [int(Decimal(cell).scaleb(places)) for cell in cells]
        lowest, span = min(units), max(units) - min(units)
        step = math.gcd(*(unit - lowest for unit in units)) or 1
        if span // step <= _FINEST_GRID:
            return cls(lowest, step, span // step, places)
        step = 10 ** (len(str(span)) - 3)
        lowest, highest = -(-lowest // step), max(units) // step
        cut = min(places, len(str(step)) - 1)
        return cls(lowest * step // 10**cut, step // 10**cut, highest - lowest, places - cut)

    def near(self, cell: str, chance: Chance | None = None, reach: float = 0) -> str:
        """The nearest number on the grid or, with a `chance`, any within reach."""
        at = self._position(cell)
        return self._cell(self._drawn(at, chance, reach, 0, self.steps) if chance else at)

    def respaced(self, cells: list[str], chance: Chance) -> list[str]:
        """Other numbers in the same order, so thresholds move and every gain stays."""
        old = sorted({self._position(cell) for cell in cells if cell})
        new, lowest = {}, 0
        for at, above in pairwise([*old, self.steps + 1]):
            new[at] = self._drawn(at, chance, _SHORT_REACH, lowest, above - 1)
            lowest = new[at] + 1
        return [cell and self._cell(new[self._position(cell)]) for cell in cells]

    def _position(self, cell: str) -> int:
        at = round((Decimal(cell).scaleb(self.places) - self.lowest) / self.step)
        return min(max(at, 0), self.steps)

    def _drawn(self, at: int, chance: Chance, reach: float, lowest: int, highest: int) -> int:
        steps = math.ceil(reach * self.steps)
        first, last = max(lowest, at - steps), min(highest, at + steps)
        return first + chance.below(last - first + 1)

    def _cell(self, at: int) -> str:
        return f"{Decimal(f'{self.lowest + at * self.step}e{-self.places}'):f}"


class Varier:
    def __init__(self, problem: Problem) -> None:
        data, settings = problem.data, problem.settings
        self._teachers, self._target = columns_of(problem), data.target.name
        self._features = [feature.name for feature in data.features]
        self._rows = [row for row, cell in enumerate(self._teachers[self._target]) if cell]
        self._grids = {
            variable.name: Grid.of(list(filter(None, self._teachers[variable.name])))
            for variable in variables_of(data)
            if variable.categories is None and variable is not data.weights
        }
        self._seed = settings.random_state
        is_sampled = family_of(problem).draws_rows(problem)
        has_draws = is_sampled and not settings.samples
        self._has_draws = has_draws or problem.features_per_node < len(data.features)
        # Draws and given figures go by row number, and folds and held-out rows by position.
        self._can_reorder = not (
            is_sampled or problem.test or settings.given or settings.folds or problem.validation
        )

    def first(self, rows: int | None, chance: Chance) -> Draft:
        """The teacher's own rows, or as many as `rows` drawn from them."""
        origins = list(range(len(self._teachers[self._target])))
        if rows:
            shuffled = chance.shuffled(self._rows)
            origins = [shuffled[count % len(shuffled)] for count in range(rows)]
        columns = {
            name: [self._on_grid(name, cells[origin]) for origin in origins]
            for name, cells in self._teachers.items()
        }
        return Draft(columns, tuple(origins), self._seed)

    def shaken(self, draft: Draft, chance: Chance, strength: float) -> Draft:
        """At a `strength` of 1, every numeric target and the draws change, and some other cells."""
        chances = dict.fromkeys(self._features, _CHANCE_FOR_FEATURE)
        chances[self._target] = 1 if self._target in self._grids else _CHANCE_FOR_CLASS
        cells = [
            (name, row)
            for name, share in chances.items()
            for row in range(len(draft.origins))
            if chance.share() < share * strength
        ]
        return self._changed(draft, cells, chance, with_draws=chance.share() < strength)

    def stirred(self, draft: Draft, chance: Chance, strength: float) -> Draft:
        """With only its numeric targets moved, and not far, which mostly keeps the trees' shapes.

        Classes can't vary enough by themselves, so their table is shaken, gently.
        """
        grid = self._grids.get(self._target)
        if grid is None:
            return self.shaken(draft, chance, strength / 2)
        targets = [
            grid.near(cell, chance, _SHORT_REACH) if cell and chance.share() < strength else cell
            for cell in draft.columns[self._target]
        ]
        return draft._replace(columns=draft.columns | {self._target: targets})

    def rearranged(self, draft: Draft, chance: Chance) -> Draft:
        """With its features respaced and its rows reordered, which keeps the trees' shapes."""
        rows = list(range(len(draft.origins)))
        rows = chance.shuffled(rows) if self._can_reorder else rows
        columns = {name: [cells[row] for row in rows] for name, cells in draft.columns.items()}
        for name in self._features:
            if grid := self._grids.get(name):
                columns[name] = grid.respaced(columns[name], chance)
        return Draft(columns, tuple(draft.origins[row] for row in rows), draft.seed)

    def relabelled(self, draft: Draft, chance: Chance) -> Draft:
        """With about half of its targets drawn again, and nothing else."""
        cells = [(self._target, row) for row in range(len(draft.origins)) if chance.share() < 0.5]
        return self._changed(draft, cells, chance, with_draws=False)

    def mirrored(self, draft: Draft, chance: Chance) -> Draft:
        """With one feature's values in reverse, or its categories changed round. No gain moves."""
        name = chance.among(self._features)
        values = list(dict.fromkeys(filter(None, draft.columns[name])))
        if name in self._grids:
            values.sort(key=Decimal)
        others = values[::-1] if name in self._grids else chance.shuffled(values)
        swap = {"": "", **dict(zip(values, others, strict=True))}
        return draft._replace(
            columns=draft.columns | {name: [swap[c] for c in draft.columns[name]]}
        )

    def nudged(self, draft: Draft, chance: Chance) -> Draft:
        """With a cell or two changed."""
        cells = [
            (
                self._target if chance.share() < 0.5 else chance.among(self._features),
                chance.below(len(draft.origins)),
            )
            for _ in range(1 + chance.below(2))
        ]
        return self._changed(draft, cells, chance, with_draws=chance.share() < _CHANCE_FOR_DRAWS)

    def _changed(
        self, draft: Draft, cells: list[tuple[str, int]], chance: Chance, *, with_draws: bool
    ) -> Draft:
        columns = {name: list(column) for name, column in draft.columns.items()}
        for name, row in cells:
            teachers = self._teachers[name]
            if own := teachers[draft.origins[row]]:
                grid = self._grids.get(name)
                other = (
                    grid.near(own, chance, _REACH) if grid else teachers[chance.among(self._rows)]
                )
                columns[name][row] = other
        seed = chance.below(10**6) if with_draws and self._has_draws else draft.seed
        return Draft(columns, draft.origins, seed)

    def _on_grid(self, name: str, cell: str) -> str:
        return self._grids[name].near(cell) if cell and name in self._grids else cell
