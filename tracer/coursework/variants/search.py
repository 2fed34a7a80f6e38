"""A screened table for each student.

A first search finds one table that passes, and fixes how much work a sheet is. A few models are
found from that one, with other features and draws. Each student's search stirs one of the models,
and then changes a cell at a time for as long as faults remain. Its chances come from the seed and
the student's name, and its effort is counted in nodes, not seconds, so every machine agrees.
Other students matter only if it ends at answers or a table that one of them already has.
"""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from contextlib import nullcontext, suppress
from functools import cache
from itertools import chain, count, repeat
from typing import Any, NamedTuple

from tracer.basics.errors import TracerError
from tracer.coursework.papers.assignment import Assignment, answers_to, paper_on
from tracer.coursework.papers.files.saved_recipes import inline_settings
from tracer.coursework.papers.paper import Paper
from tracer.coursework.questions.choosing import MOST_TREES, may_leave_out
from tracer.coursework.tables import cells_of, columns_of
from tracer.coursework.variants import fairness
from tracer.coursework.variants.drafts import Chance, Draft, Varier
from tracer.coursework.variants.fairness import Workload
from tracer.coursework.variants.requirements import Condition, required
from tracer.coursework.variants.sources import Redrawer, source_of
from tracer.data.new_rows import read_new_rows
from tracer.engine.setting_up import set_up
from tracer.settings.resolve import read_choices
from tracer.steps.trees import Node

# A few seconds' work. Setting a draft up costs about as much as ten nodes.
_EFFORT, _EFFORT_OF_DRAFT = 15_000, 10
_NUDGES_FOR_FIRST, _NUDGES_FOR_MODEL, _NUDGES_TO_ROUND = 150, 12, 25
_UNUSABLE = 1000
_PILOTS, _MODELS, _STROLL = 5, 8, 12
# So far that a later student is unlikely to end at the same table.
_STROLLS_AWAY, _MOST_STROLLS = 4, 20
_FAILURES = {
    "ties": "every table tried has a tie at a step that is asked. Lower max_depth, ask about "
    "fewer rounds, use more rows",
    "close_calls": "every table tried has a decision that rounding could flip. Raise digits",
    "uneven_work": "no other table takes the same amount of work. Lower max_depth",
    "same_answers": "there are too few different answers to go round. Ask more, use more rows",
}
_ROUND_NUMBERS = Condition(
    "round_numbers",
    fairness.awkward_numbers,
    "no table tried has whole means and short decimals. Ask about fewer rounds, or take a rounder "
    "learning_rate.",
)


class Trial(NamedTuple):
    """`refusal` says why the draft makes no paper, if it doesn't."""

    draft: Draft
    paper: Paper | None
    faults: Counter[str]
    refusal: str = ""


class Variants:
    """`displaced` are the students who needed a second table, as their first one was taken.

    `repeated` are those left with the rows of the teacher or of an earlier student. `first` is a
    table that passes, and `varier` changes tables.
    """

    def __init__(self, assignment: Assignment) -> None:
        recipe, self._options, problem = assignment
        self._conditions = [
            *(required(entry, assignment) for entry in self._options.require),
            *([_ROUND_NUMBERS] if self._options.round_numbers else ()),
        ]
        self._problem, source = problem, source_of(problem)
        self.varier = Redrawer(problem) if source else Varier(problem)
        self._target = source.target if source else problem.data.target.name
        written = inline_settings(recipe.settings, problem)
        if problem.settings.predict is not None:
            new_rows = read_new_rows(problem.settings.predict, problem.data, problem.settings)
            written["predict"] = cells_of(new_rows)
        self._chosen = read_choices(recipe.algorithm, written)
        # Fractions are slow, and decide nothing otherwise than floats do.
        self._shortcuts: dict[str, Any] = (
            {"arithmetic": "float"} if problem.arithmetic.is_exact else {}
        )
        self._workload: Workload | None = None
        self._is_work_fixed = True
        self._teachers_answers: tuple[str, ...] = ()
        if not self._options.rows:
            # The teacher's own table may be worked in class, so nobody gets its answers.
            own = paper_on(answers_to(problem), self._options, asks_all=True)
            # It may have no line to plant a slip in, where a variant has.
            with nullcontext() if self._options.slip else suppress(TracerError):
                self._teachers_answers = fairness.fingerprint(own)
            self._workload = fairness.workload(own)
            self._shorten(own)
        self.first = self._first_table()
        self._model = cache(self._model_table)
        self._given_out: set[tuple[str, ...]] = set()
        self._tables = {fairness.rows_in_any_order(columns_of(problem))}
        self._moved_to: set[tuple[str, ...]] = set()
        self.displaced: list[str] = []
        self.repeated: list[str] = []

    def paper_for(self, student: str) -> Paper:
        chance = Chance(self._options.seed, "student", student)
        trial = self._own_table(chance, ())
        answers = fairness.fingerprint(self._passed(trial))
        if answers in self._given_out and "same_answers" not in self._options.allow:
            self.displaced.append(student)
            trial = self._own_table(chance, self._given_out)
            answers = fairness.fingerprint(self._passed(trial))
        self._given_out.add(answers)
        if "same_answers" not in self._options.allow and (
            not self._is_new(trial) or answers in self._moved_to
        ):
            trial = self._moved_on(trial, chance, student)
        if not self._is_new(trial):
            self.repeated.append(student)
        self._tables.add(fairness.rows_in_any_order(trial.draft.columns))
        return self.finished(trial)._replace(student=student)

    def finished(self, trial: Trial) -> Paper:
        """The paper of a trial that has passed, without the shortcuts of the search."""
        answers = self._passed(trial).answers
        if self._shortcuts or may_leave_out(answers):
            return paper_on(self._paper(trial.draft, {}).answers, self._options)
        return self._passed(trial)

    def _own_table(self, chance: Chance, taken: Container[tuple[str, ...]]) -> Trial:
        model = self._model(chance.below(_MODELS))
        starts = (self.varier.stirred(model, chance, strength) for strength in _strengths())
        # Stirring spoils round numbers, which only nudging mends. Otherwise it pays to start anew.
        nudges = _NUDGES_TO_ROUND if self._options.round_numbers else 2
        trial = self._search(starts, chance, nudges, _EFFORT, taken)
        if trial.faults or not self._problem.data.classes:
            return trial
        # A search among classes seldom gets far from its model, where other students would be too.
        return self._strolled(trial, chance, taken)

    def _is_new(self, trial: Trial) -> bool:
        return fairness.rows_in_any_order(trial.draft.columns) not in self._tables

    def _moved_on(self, start: Trial, chance: Chance, student: str) -> Trial:
        """To a table that is a problem of its own, and not another's with its rows shuffled."""
        trial, taken = start, self._given_out | self._moved_to
        for strolls in range(1, _MOST_STROLLS + 1):
            trial = self._strolled(trial, chance, taken)
            if strolls >= _STROLLS_AWAY and trial is not start and self._is_new(trial):
                self._moved_to.add(fairness.fingerprint(self._passed(trial)))
                self.displaced.append(student)
                return trial
        return start

    def _strolled(self, trial: Trial, chance: Chance, taken: Container[tuple[str, ...]]) -> Trial:
        for change in (*[self.varier.nudged] * _STROLL, self.varier.rearranged):
            further = self.tried(change(trial.draft, chance), taken)
            trial = trial if further.faults else further
        return trial

    def _model_table(self, number: int) -> Draft:
        chance = Chance(self._options.seed, "model", number)
        starts = (self.varier.shaken(self.first, chance, strength) for strength in _strengths())
        trial = self._search(starts, chance, _NUDGES_FOR_MODEL, _EFFORT // 10)
        return self.first if trial.faults else trial.draft

    def _first_table(self) -> Draft:
        """As much work as the teacher's table if that can be had, and else a typical amount."""
        chance, varier = Chance(self._options.seed, "first"), self.varier
        starts = (
            varier.shaken(varier.first(self._options.rows, chance), chance, 1) for _ in repeat(None)
        )
        if self._workload is None:
            workloads = []
            for _ in range(_PILOTS):
                if paper := self.tried(next(starts)).paper:
                    self._shorten(paper)
                    workloads.append(fairness.workload(paper))
            self._workload = sorted(workloads)[len(workloads) // 2] if workloads else None
        trial = self._search(starts, chance, _NUDGES_FOR_FIRST, _EFFORT // 3)
        if trial.faults:
            self._is_work_fixed = False
            trial = self._search(chain([trial.draft], starts), chance, _NUDGES_FOR_FIRST, _EFFORT)
        self._workload, self._is_work_fixed = fairness.workload(self._passed(trial)), True
        return trial.draft

    def _search(
        self,
        starts: Iterator[Draft],
        chance: Chance,
        nudges: int,
        effort: int,
        taken: Container[tuple[str, ...]] = (),
    ) -> Trial:
        """The first trial without a fault, or else the best that the effort finds."""
        best = current = self.tried(next(starts), taken)
        for turn in count(1):
            if not best.faults or effort <= 0:
                break
            is_fresh = turn % nudges == 0
            draft = next(starts) if is_fresh else self.varier.nudged(current.draft, chance)
            if draft != current.draft:
                trial = self.tried(draft, taken)
                effort -= _nodes_in(trial)
                if is_fresh or trial.faults.total() <= current.faults.total():
                    current = trial
                best = min(best, current, key=lambda trial: trial.faults.total())
            effort -= _EFFORT_OF_DRAFT
        return best

    def tried(self, draft: Draft, taken: Container[tuple[str, ...]] = ()) -> Trial:
        try:
            paper = self._paper(draft, self._shortcuts)
            return Trial(draft, paper, self._faults(paper, taken))
        except TracerError as error:
            return Trial(draft, None, Counter(unusable=_UNUSABLE), str(error))

    def _shorten(self, paper: Paper) -> None:
        """Rounds that aren't asked need no screening. A few stay, so the run is still long."""
        rounds = paper.rounds + MOST_TREES
        needs_all = self._problem.settings.given or self._options.require
        if rounds < len(paper.answers.run.rounds) and not needs_all:
            self._shortcuts["n_estimators"] = rounds

    def _paper(self, draft: Draft, shortcuts: Mapping[str, Any]) -> Paper:
        algorithm, data = self._problem.settings.algorithm.name, self._problem.data
        chosen = self._chosen | {"random_state": draft.seed, **shortcuts}
        chosen |= read_choices(algorithm, draft.settings)
        problem = set_up(algorithm, draft.columns or None, self._target, chosen)
        if problem.data.classes != data.classes:
            raise TracerError("It lacks one of the classes. Use more rows.")
        # Even the questions that give an answer away count, so that a seed keeps its tables.
        return paper_on(answers_to(problem), self._options, asks_all=True)

    def _faults(self, paper: Paper, taken: Container[tuple[str, ...]]) -> Counter[str]:
        doubts = fairness.doubtful_decisions(paper)
        wanted = {("ties", at) for condition in self._conditions for at in condition.ties(paper)}
        faults = Counter(doubt[0] for doubt in doubts if doubt not in wanted)
        if self._workload:
            measure = Workload.distance if self._is_work_fixed else Workload.shortfall
            faults["uneven_work"] = measure(fairness.workload(paper), self._workload)
        faults.update({c.name: c.unmet(paper) for c in self._conditions if not c.is_slow})
        # These take longest, so they wait until nothing else is wrong.
        if not self._not_allowed(faults):
            faults.update({c.name: c.unmet(paper) for c in self._conditions if c.is_slow})
            answers = fairness.fingerprint(paper)
            faults["same_answers"] = int(answers in taken or answers == self._teachers_answers)
            is_tied = faults["ties"] > 0
            faults["close_calls"] += not is_tied and fairness.is_flipped_by_rounding(paper)
        return self._not_allowed(faults)

    def _not_allowed(self, faults: Counter[str]) -> Counter[str]:
        return +Counter({name: n for name, n in faults.items() if name not in self._options.allow})

    def _passed(self, trial: Trial) -> Paper:
        if trial.paper is None:
            raise TracerError(f"No variant of the table can be used. {trial.refusal}")
        if not trial.faults:
            return trial.paper
        for condition in self._conditions:
            if condition.name in trial.faults:
                raise TracerError(f"Screening failed on {condition.name}: {condition.failure}")
        fault = trial.faults.most_common(1)[0][0]
        raise TracerError(
            f'Screening failed on {fault}: {_FAILURES[fault]}, or add allow = ["{fault}"] under '
            f"[homework].{' Or require less.' if self._options.require else ''}"
        )


def _strengths() -> Iterator[float]:
    """Ever gentler, since a table that is near one that passed is likelier to."""
    return chain((1, 1, 1, 0.5, 0.5, 0.5), repeat(0.25))


def _nodes_in(trial: Trial) -> int:
    if not trial.paper:
        return 0
    run = trial.paper.answers.run
    return sum(_size(tree.grown) for model in (run, *run.inner.values()) for tree in model.trees)


def _size(node: Node) -> int:
    return 1 + sum(map(_size, node.children))
