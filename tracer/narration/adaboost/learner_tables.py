"""Two tables with a line for each listed learner: its mistakes, and its error in each round."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.basics.sentences import Sentence, _, in_turn, ngettext
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.words import LONGEST_ROW_LIST, ROUNDS, row_list, showing_learners
from tracer.steps.families.adaboost_listed import ListedRun

_MOST_LEARNERS, _ROUNDS_BESIDE, _ROUNDS_ABREAST, _DOMINATORS_NAMED = 30, 4, 6, 3


class LearnerTables:
    def __init__(self, n: Narrator, run: ListedRun) -> None:
        self.n, self.run, self.learners = n, run, n.problem.learners
        self.is_choice = n.settings.learner_order != "listed" and len(self.learners) > 1
        # On paper, the errors of a few rounds stand beside the mistakes that they come from.
        self.are_one = self.is_choice and n.is_tight and len(run.attempts) <= _ROUNDS_BESIDE

    @cached_property
    def shown(self) -> list[int]:
        """Of a long list, those that were taken, and then those with the fewest mistakes."""
        taken = [self.run.attempt(m + 1).learner for m in range(len(self.run.attempts))]
        ranked = np.argsort(
            np.count_nonzero(self.learners.is_wrong, axis=1), kind="stable"
        ).tolist()
        most = max(_MOST_LEARNERS, self.n.room.candidates)
        return sorted(list(dict.fromkeys([*taken, *ranked]))[:most])

    def mistakes(self) -> Iterator[Block]:
        n, rows = self.n, [self.run.mistakes(index) for index in self.shown]
        if len(n.data) <= LONGEST_ROW_LIST or n.is_full:
            columns = [answers(_("Wrong on rows"), map(row_list, rows))]
        else:
            columns = [answers(_("Mistakes"), map(len, rows))]
        kept = self.run.undominated
        if self.is_choice and len(kept) < len(self.learners):
            columns.append(answers(_("Dominated by"), map(self._dominators, self.shown)))
        errors, notes = self._error_columns() if self.are_one else ([], [])
        yield self._table([*columns, *errors], *notes)
        if self.is_choice:
            rule = _("A learner is dominated if it makes all of another's mistakes, and more.")
            yield n.answer(in_turn(rule, self._undominated(kept)))

    def _dominators(self, index: int) -> str:
        numbers = (self.learners.dominators[index] + 1).tolist()
        named = ", ".join(map(str, numbers[:_DOMINATORS_NAMED]))
        return f"{named}, …" if numbers[_DOMINATORS_NAMED:] else named

    def _undominated(self, kept: Sequence[int]) -> Sentence:
        if len(kept) == len(self.learners):
            return _("None is.")
        if len(kept) > LONGEST_ROW_LIST:
            return ngettext("{count} learner is not.", "{count} learners are not.", len(kept))
        return ngettext(
            "Learner {numbers} is not.",
            "Learners {numbers} are not.",
            len(kept),
            numbers=row_list(kept),
        )

    def errors(self) -> Iterator[Block]:
        columns, notes = self._error_columns()
        yield self._table(columns, *notes)

    def _error_columns(self) -> tuple[list[Heading], list[Sentence | None]]:
        n, count = self.n, len(self.run.attempts)
        numbers = list(range(1, count + 1))
        if count > _ROUNDS_ABREAST and not n.is_full:
            numbers = [*numbers[: _ROUNDS_ABREAST - 1], count]
        rounds = [self.run.attempt(number) for number in numbers]
        spell = n.format("error", np.concatenate([r.errors[self.shown] for r in rounds]), size=1)

        def cells(errors: Array, taken: int) -> Iterator[Part]:
            return (("▶ " if index == taken else "", spell(errors[index])) for index in self.shown)

        columns = [
            answers(_("Round {number}", number=number), cells(round_.errors, round_.learner))
            for number, round_ in zip(numbers, rounds, strict=True)
        ]
        meaning = _("Under each round are the learners' weighted errors. ▶ marks the one taken.")
        return columns, [meaning, n.left_out(len(numbers), ROUNDS.showing(count))]

    def _table(self, columns: Sequence[Heading], *notes: Sentence | None) -> Block:
        n, names = self.n, [self.learners.shown(index) for index in self.shown]
        showing = showing_learners(len(self.learners))
        first = Heading(_("No."), [index + 1 for index in self.shown]), Heading(_("Learner"), names)
        return n.table([*first, *columns], in_turn(*notes, n.left_out(len(names), showing)))
