"""AdaBoost's new weights: in one step where the books' short form holds, and otherwise by Z."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from msgspec import structs

from tracer.basics.expressions import (
    Cases,
    Expression,
    Relation,
    Summation,
    Symbol,
    Words,
    call,
    total,
)
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.adaboost.rounds import LOSS, AdaBoostRound
from tracer.narration.figures.notation import I, X, accented
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import weight_format
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import ALWAYS, IN_STEPS, STEP_BY_STEP, Name, Piece, StepPlan
from tracer.narration.words import ROUNDS, row_list
from tracer.steps.families.adaboost import AdaRun

TOTAL = Symbol("Z")
_CASES_WORKED, _LONGEST_SUBSCRIPT = 4, 12
_ROUNDS_ABREAST = 6


class NewWeights:
    def __init__(self, told: AdaBoostRound) -> None:
        n = self.n = told.n
        self.told, self.round, self.place = told, told.round, told.place
        self.weight, self.classes = told.weight, told.classes
        # A weight belongs to the round that uses it, so a new one belongs to the next.
        self.old_letter = n.letters.in_round(told.number).weight
        self.new_letter = self._told_apart(n.letters.in_round(told.number + 1).weight)
        self.is_short = n.settings.detail != "full" and self.round.is_balanced(n.problem)
        # In brief, a regression's table has the terms of Z, which are then not written out.
        self.lists_raw = n.is_brief and not self.classes

    def _told_apart(self, new: Symbol) -> Symbol:
        """In brief no heading says that a weight is new, so its letter must."""
        if not self.n.is_brief or new != self.old_letter:
            return new
        return structs.replace(new, superscript=(Words(str(pgettext("superscript", "new"))),))

    def plan(self, *, is_apart: bool = False) -> StepPlan:
        """Working that `is_apart` from the rest of its round opens with words."""
        piece, topic = partial(Piece, self.place), "short form" if self.is_short else "weights"
        rule = self._short_rule if self.is_short else self._rule

        def examples() -> Iterator[Block]:
            yield from [self.n.say(_("The rows are reweighted:"))] if is_apart else ()
            yield from self._short_examples() if self.is_short else self._examples()

        # Where no figure comes between old and new, the table of weights by round has them all.
        is_needed = self.lists_raw and not self.told.has_one_table
        shown_in = STEP_BY_STEP if self.is_short else ALWAYS if is_needed else IN_STEPS
        pieces = [
            piece("weight_rule", _("How weights change"), rule, topic=topic),
            piece("weight_examples", _("The working of some new weights"), examples),
            piece("weights", _("The table of old and new weights"), self._table, shown_in),
        ]
        panels = ("weight_examples", "weights")[:: -1 if self.lists_raw else 1]
        return StepPlan(Name(self.place, "weights"), _("New weights"), pieces, panels=panels)

    def _short(self, weight: Expression, error: Expression, is_wrong: bool) -> Expression:
        classes = constant(self.classes)
        if is_wrong:
            return times(self.classes - 1, weight) / (classes * error)
        return weight / (classes * (1 - error))

    def _short_rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters.in_round(self.n.letters.round)
        weight, error = letters.weight[I], letters.error[letters.round]
        alpha = letters.alpha[letters.round]
        if n.problem.halves_alpha:
            rule = _(
                "Wrong rows' weights are multiplied by {up} and right rows' by {down}, and all are "
                "divided by their total, {Z}."
            )
        else:
            rule = _(
                "Wrong rows' weights are multiplied by {up}, and all are divided by their total, "
                "{Z}."
            )
        rule = rule.filled(up=call("exp", alpha), down=call("exp", -alpha), Z=TOTAL)
        halves = _("That gives the wrong rows half of the weight:")
        yield n.say(in_turn(rule, halves if self.classes == 2 else _("That comes to:")))
        new = self._told_apart(n.letters.in_round(letters.round + 1).weight)
        wrong, right = pgettext("subscript", "wrong"), pgettext("subscript", "right")
        yield Equation(new[Words(str(wrong))], self._short(weight, error, True))
        yield Equation(new[Words(str(right))], self._short(weight, error, False))
        if n.problem.halves_alpha and self.classes == 2:
            yield Equation(TOTAL[letters.round], 2 * call("sqrt", error * (1 - error)))

    def _short_examples(self) -> Iterator[Block]:
        n, round_, error = self.n, self.round, self.told.error
        for rows in [[row] for row in n.rows] if n.is_full else self._cases():
            row = rows[0]
            working = self._short(self.weight(round_.before[row]), error, round_.losses[row] > 0)
            yield from self._new_weight(row, working, rows[1:])
        if n.problem.halves_alpha and self.classes == 2 and not n.is_brief:
            working = 2 * call("sqrt", error * (1 - error))
            whole = n.format("weight", (), size=1)(round_.normaliser)
            address = self.place.of(Kind.NORMALISER)
            yield from n.work(TOTAL[self.told.number], working, whole, address=address)

    def _cases(self) -> list[Sequence[int]]:
        """Rows alike in weight and in loss are worked once. Of many such cases, only two are."""
        n, round_ = self.n, self.round
        rows = np.argsort(n.data.numbers)
        pairs = np.array([round_.before[rows], round_.losses[rows]], dtype=float).round(12)
        _pairs, firsts, case = np.unique(pairs, axis=1, return_index=True, return_inverse=True)
        if len(firsts) > _CASES_WORKED:
            firsts = np.array([*{pairs[1].argmax(), pairs[1].argmin()}])
        case = case.ravel()
        return [rows[case == case[first]].tolist() for first in np.sort(firsts)]

    def _label(self, rows: Sequence[int]) -> str:
        label = row_list(list(map(self.n.number, rows)), ",")
        return label if len(label) <= _LONGEST_SUBSCRIPT else ""

    def _new_weight(self, row: int, working: Expression, alike: Sequence[int] = ()) -> list[Block]:
        n, result = self.n, self.weight(self.round.weights[row])
        label = self._label([row, *alike]) if alike else ""
        name = self.new_letter[Words(label) if label else n.number(row)]
        return n.work(name, working, result, address=n.address(self.place, row, Kind.WEIGHT))

    def _raw(self, weight: Expression, alpha: Expression, loss: Expression | bool) -> Expression:
        """A new weight before scaling. For classes, `loss` says whether the row is wrong."""
        if isinstance(loss, Expression):
            return weight * call("exp", -(alpha * (1 - loss)))
        if loss:
            return weight * call("exp", alpha)
        return weight * call("exp", -alpha) if self.n.problem.halves_alpha else weight

    def _examples(self) -> Iterator[Block]:
        n, round_, raw, told = self.n, self.round, self.told.raw, self.told
        is_new = not n.is_brief or n.is_example("new weights", self.place)
        examples = told.examples if is_new else []
        rows = sorted({*examples, *n.worked_rows(self.place, Kind.WEIGHT, *examples)}, key=n.number)

        def raw_working(row: int) -> Expression:
            own = bool(told.is_wrong[row]) if self.classes else told.loss(round_.losses[row])
            return self._raw(self.weight(round_.before[row]), told.alpha, own)

        yield from self._reversal()
        for row in rows:
            yield from told.lead(
                _("Row {row} is reweighted, and divided by the total:", row=n.number(row))
            )
            name = told.raw_letter[n.number(row)]
            address = n.address(self.place, row, Kind.RAW_WEIGHT)
            yield from n.work(name, raw_working(row), raw(round_.raw[row]), address=address)
        whole, summed = raw(round_.normaliser), self._total_working(raw)
        formula = Summation(told.raw_letter[I]) if self.lists_raw and not told.is_terse else None
        yield from n.work(TOTAL, summed, whole, formula, self.place.of(Kind.NORMALISER))
        # In fractions the roots cancel, but only if they aren't rounded first.
        is_symbolic = isinstance(whole.value, float) and not isinstance(round_.weights[0], float)
        for row in rows:
            if is_symbolic and summed:
                yield from self._new_weight(row, raw_working(row) / summed)
            else:
                yield from self._new_weight(row, raw(round_.raw[row]) / whole)
        worst = int(np.argmax(round_.losses))
        if round_.weights[worst] > round_.before[worst]:
            yield from told.lead(
                _(
                    "Row {row} has the largest error. Its weight rises from {old} to {new}, so it "
                    "is likelier to be drawn next.",
                    row=n.number(worst),
                    old=self.weight(round_.before[worst]),
                    new=self.weight(round_.weights[worst]),
                )
            )

    def _reversal(self) -> Iterator[Block]:
        if self.round.alpha > 0:
            return
        if self.round.alpha == 0:
            notice = _("This {alpha} is 0, so every weight is multiplied by 1.")
        elif self.classes:
            notice = _("This {alpha} is negative, so the weights of wrong rows shrink.")
        else:
            notice = _("This {alpha} is negative, so the best fitted rows gain the most weight.")
        yield self.n.answer(notice.filled(alpha=self.n.letters.alpha), tone="notice")

    def _table(self) -> Iterator[Block]:
        n, round_ = self.n, self.round
        raw = [] if self.is_short else [self.told.raw_column()]
        old = n.column(_("Old {w}", w=self.old_letter), self.weight, round_.before, is_answer=False)
        yield n.row_table(old, self.told.loss_column(), *raw, self.told.new_column())

    def _total_working(self, raw: Format) -> Expression | None:
        n, round_, is_wrong = self.n, self.round, self.told.is_wrong
        if not self.classes:
            is_short = len(n.data) <= n.room.terms and not self.lists_raw
            return total(raw(round_.raw[row]) for row in n.rows) if is_short else None
        return total(
            self._raw(self.weight(round_.weight_before(is_wrong == wrong)), self.told.alpha, wrong)
            for wrong in (True, False)
            if wrong in is_wrong
        )

    def _rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters.in_round(self.n.letters.round)
        weight, alpha = letters.weight[I], letters.alpha[letters.round]
        if self.classes:
            if n.problem.halves_alpha:
                rule = _(
                    "A positive {alpha} raises the weights of wrong rows, and lowers those of "
                    "right rows:"
                )
            else:
                rule = _(
                    "A positive {alpha} raises the weights of wrong rows, and leaves the others:"
                )
            is_wrong = Relation(letters.learner[letters.round](X[I]), "≠", letters.target[I])
            raw: Expression = Cases(
                is_wrong, self._raw(weight, alpha, True), self._raw(weight, alpha, False)
            )
        else:
            rule = _("The better a row was fitted, the more its weight shrinks:")
            # Only a figure that was given, or rounded, can make it otherwise.
            if any(say <= 0 for say in n.run.tree_weights()):
                rule = _(
                    "With a positive {alpha}, the better a row was fitted, the more its weight "
                    "shrinks:"
                )
            raw = self._raw(weight, alpha, LOSS[I])
        yield n.say(rule.filled(alpha=letters.alpha))
        yield Equation(accented(letters.in_round(letters.round + 1).weight, "\u0303")[I], raw)
        yield n.say(_("Dividing by their total, {Z}, makes the weights total 1 again.", Z=TOTAL))
        if not self.classes:
            beta, error = Symbol("β"), letters.error
            say = times(n.settings.learning_rate, call("ln", 1 / beta))
            yield n.say(
                _(
                    "Drucker writes all this with {beta}, so that {alpha}.",
                    beta=Relation(beta, "=", error / (1 - error)),
                    alpha=Relation(letters.alpha, "=", say),
                )
            )


def weights_by_round(n: Narrator, run: AdaRun) -> Iterator[Block]:
    """A line for each row: the weights that each round starts from, and those that are left."""
    rounds, last = run.attempts, run.attempts[-1]
    numbers: Sequence[int] = range(1, len(rounds) + 1)
    if len(rounds) > _ROUNDS_ABREAST and n.room.is_limited("trees"):
        numbers = [*numbers[: _ROUNDS_ABREAST - 1], len(rounds)]
    spell = weight_format(n, np.concatenate([rounds[m - 1].before[n.rows] for m in numbers]))
    columns: list[Heading] = []
    for number in numbers:
        round_ = rounds[number - 1]
        is_marked = (round_.losses > 0) & bool(n.data.classes)
        cells = [("• " if is_marked[row] else "", spell(round_.before[row])) for row in n.rows]
        columns.append(answers(_("Round {number}", number=number), cells))
    if last.verdict == "useful":
        columns.append(
            n.column(pgettext("the weights after the last round", "After"), spell, last.weights)
        )
    showing = ROUNDS.showing(len(rounds))
    if n.data.classes:
        meaning = _("The weights that each round starts from. A dot marks its learner's mistakes.")
    else:
        meaning = _("The weights that each round starts from.")
    yield n.row_table(*columns, note=in_turn(meaning, n.left_out(len(numbers), showing)))
