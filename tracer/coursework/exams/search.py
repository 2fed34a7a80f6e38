"""An exercise's versions: equally hard, and with as little to copy between them as can be had.

Each is found by a walk that changes a few cells at a time, and notes every table that passes the
screens. The first version is one with few giveaways, for which the walk also met a good partner.
Every later one must be just as hard as the first. A walk's chances come from the seed and the
version's place, and its length is counted in steps, so adding a version changes no other.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise

from tracer.coursework.exams.hardness import Hardness, giveaways, hardness
from tracer.coursework.papers.assignment import Assignment, answers_to, paper_on
from tracer.coursework.papers.paper import Paper
from tracer.coursework.variants.drafts import Chance, Draft
from tracer.coursework.variants.overlap import Earnings, copied, shares_of, worth_copying
from tracer.coursework.variants.search import Trial, Variants
from tracer.steps.problem import Problem

# A walk ends after so many steps without a better table. It has more patience while the best one is
# poor, and less where each step is slow for its many splits. Flaws are shares of the points.
_STEPS_FOR_FLAWS, _MOST_IDLE_STEPS, _USUAL_SPLITS = 1400, 400, 40
# The first walk goes on for long enough to meet partners, but giveaways don't keep it for long.
_FIRST_PATIENCE = 60, 200
_STEPS_FROM_A_START, _CONTENDERS = 40, 100
_NOISE = 1e-9
_COST_OF_FAULT, _COST_OF_GIVEAWAY, _COST_OF_COPYING = 0.1, 4, 2


def equally_hard(assignment: Assignment, *seeds: object) -> Iterator[Paper]:
    """One after another, without end."""
    search = _Search(assignment)
    for number in count():
        yield search.next_version(Chance(*seeds, "version", number))


class _Table:
    def __init__(self, trial: Trial, paper: Paper) -> None:
        self.trial, self.paper = trial, paper

    @cached_property
    def hardness(self) -> Hardness:
        return hardness(self.paper)

    @cached_property
    def earnings(self) -> Earnings:
        return worth_copying(self.paper)

    @cached_property
    def given_away(self) -> float:
        free = giveaways(self.paper)
        return sum(points for address, points in shares_of(self.paper).items() if address in free)


class _Search:
    def __init__(self, assignment: Assignment) -> None:
        options, problem = assignment.options, assignment.problem
        self._variants, self._sorted_by = Variants(assignment), _sorted_by(problem)
        self._commonest = _commonest_share(problem)
        self._seen: dict[str, _Table | None] = {}
        self._passed: list[_Table] = []
        self._chosen: list[_Table] = []
        # The teacher's own table may have been worked in class.
        self._teachers = (
            {} if options.rows else worth_copying(paper_on(answers_to(problem), options))
        )

    def next_version(self, chance: Chance) -> Paper:
        self._walk(chance)
        self._chosen.append(self._best() if self._chosen else self._first())
        return self._variants.finished(self._chosen[-1].trial)

    def _walk(self, chance: Chance) -> None:
        varier, first = self._variants.varier, self._variants.first
        self._table(self._in_order(first))
        if not self._passed:
            self._table(first)
        changes = [varier.mirrored, varier.rearranged, *[varier.relabelled, varier.nudged] * 4]
        best = here = self._best()
        pace, found_at = max(1, best.hardness.splits / _USUAL_SPLITS), 0
        least, most = (0, _MOST_IDLE_STEPS) if self._chosen else _FIRST_PATIENCE
        for step in count():
            patience = min(max(least, _STEPS_FOR_FLAWS * self._flaws(best)), most)
            if (step - found_at) * pace >= patience:
                return
            if step % _STEPS_FROM_A_START == 0:
                here = chance.among(self._passed)
            is_leap = step % (2 * _STEPS_FROM_A_START) == 0
            if is_leap:
                draft = varier.shaken(here.trial.draft, chance, 1)
            else:
                draft = chance.among(changes)(here.trial.draft, chance)
            if table := self._table(self._in_order(draft)):
                if is_leap or self._cost(table) <= self._cost(here):
                    here = table
                if not self._faults(table) and self._flaws(table) < self._flaws(best) - _NOISE:
                    best, found_at = table, step

    def _table(self, draft: Draft) -> _Table | None:
        """None if it makes no paper."""
        if (key := repr(draft)) not in self._seen:
            trial = self._variants.tried(draft)
            table = self._seen[key] = trial.paper and _Table(trial, trial.paper)
            if table and not trial.faults:
                self._passed.append(table)
        return self._seen[key]

    def _best(self) -> _Table:
        return min((table for table in self._passed if not self._faults(table)), key=self._flaws)

    def _faults(self, table: _Table) -> int:
        """A version may have none."""
        unequal = table.hardness.distance(self._chosen[0].hardness) if self._chosen else 0
        return table.trial.faults.total() + unequal

    def _flaws(self, table: _Table) -> float:
        """The points to be had without work. They are better avoided, but can't always be."""
        # The more one class outnumbers the rest, the more it pays to guess it.
        lopsided = max(0, _commonest_share(table.paper.answers.problem) - self._commonest)
        flaws = lopsided + copied(table.earnings, self._teachers)
        if not self._chosen:
            return flaws + _COST_OF_GIVEAWAY * table.given_away
        return flaws + max(copied(table.earnings, other.earnings) for other in self._chosen)

    def _cost(self, table: _Table) -> float:
        return _COST_OF_FAULT * self._faults(table) + self._flaws(table)

    def _first(self) -> _Table:
        """Where tables are few, one that is unlike all others would leave no second version."""

        def with_partner(table: _Table) -> float:
            alike = (one for one in self._passed if not one.hardness.distance(table.hardness))
            least = min(copied(one.earnings, table.earnings) for one in alike)
            return self._flaws(table) + _COST_OF_COPYING * least

        return min(sorted(self._passed, key=self._flaws)[:_CONTENDERS], key=with_partner)

    def _in_order(self, draft: Draft) -> Draft:
        """Thresholds are easier to score down a sorted column, so one that was sorted stays so."""
        cells = draft.columns.get(self._sorted_by or "")
        if not (cells and all(cells) and draft.origins):
            return draft
        rows = sorted(range(len(cells)), key=lambda row: float(cells[row]))
        columns = {name: [column[row] for row in rows] for name, column in draft.columns.items()}
        return draft._replace(columns=columns, origins=tuple(draft.origins[row] for row in rows))


def _commonest_share(problem: Problem) -> float:
    data = problem.data
    if not (data.classes and data.is_labelled and len(data)):
        return 0
    return max(Counter(data.target.values.tolist()).values()) / len(data)


def _sorted_by(problem: Problem) -> str | None:
    numeric = (feature for feature in problem.data.features if feature.categories is None)
    return next((f.name for f in numeric if all(a <= b for a, b in pairwise(f.values))), None)
