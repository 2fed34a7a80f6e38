"""One round of AdaBoost, after its tree: the weighted error, α and the new weights."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Cases, Expression, Relation, Summation, Symbol, call, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn
from tracer.document.blocks import Block, Equation
from tracer.narration.common.libraries import perfect_say
from tracer.narration.figures.notation import I, X, accented
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import Terms, weight_format
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.pieces import Name, Piece, StepPlan
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import rows_phrase
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.steps.adaboost import AdaRound

_LOSS, _LARGEST, _TOTAL, _CLASSES = map(Symbol, "ℓDZK")


class AdaBoostRound:
    def __init__(self, n: Narrator, number: int, round_: AdaRound, tree: TreeStory) -> None:
        self.n, self.number, self.round, self.tree = n, number, round_, tree
        self.place, self.classes = Address(round=number), len(n.data.classes)
        self.weight = weight_format(n, np.concatenate([round_.before, round_.weights]))
        self.error = n.format("error", [round_.error], size=min(round_.error, 1))(round_.error)
        self.alpha = n.format("alpha", [round_.alpha])(round_.alpha)
        self.loss = n.format("loss", round_.losses, size=1)
        self.is_wrong = round_.losses > 0
        self.raw_letter = accented(n.letters.weight, "\u0303")

    def plan(self) -> Iterator[StepPlan]:
        n, piece = self.n, partial(Piece, self.place)
        wrong = n.numbers(np.flatnonzero(self.is_wrong)) if self.classes else ()
        pieces = [
            piece("error", _("The learner's weighted error"), self._weighted_error),
            piece("alpha", _("The learner's say"), self._alpha),
        ]
        title = _("Error and {alpha}", alpha=n.letters.alpha)
        yield StepPlan(Name(self.place, "error"), title, pieces, wrong)
        if self.round.verdict == "useful":
            pieces = [
                piece(
                    "weight_rule", _("How weights change"), self._weight_formulas, topic="weights"
                ),
                piece("weight_examples", _("The working of some new weights"), self._weights),
                piece("weights", _("The table of old and new weights"), self._weight_table),
            ]
            yield StepPlan(Name(self.place, "weights"), _("New weights"), pieces)

    @cached_property
    def outputs(self) -> Array:
        return self.round.tree.predict(self.n.problem.matrix)

    def _weighted_error(self) -> Iterator[Block]:
        yield from self._mistakes() if self.classes else self._losses()
        yield from self._drift()

    def _table(self) -> Block:
        n = self.n
        return n.row_table(
            *n.feature_columns(),
            n.target_column(),
            n.column(n.letters.learner[self.number], self.tree.value, self.outputs),
            n.column(n.letters.weight, self.weight, self.round.before, is_answer=False),
            self._loss_column(),
        )

    def _loss_column(self) -> Heading:
        if self.classes:
            return self.n.column(
                _("Wrong"), lambda is_wrong: "✗" if is_wrong else "", self.is_wrong
            )
        return self.n.column(_LOSS, self.loss, self.round.losses)

    def _drift(self) -> Iterator[Block]:
        """Rounded or given weights needn't total 1."""
        whole = self.round.total_before
        if abs(whole - 1) > 1e-9:
            yield self.n.answer(
                _(
                    "These weights total {total}, not 1. As on paper, they are used as they stand.",
                    total=self.weight(whole),
                )
            )

    def _mistakes(self) -> Iterator[Block]:
        n, weights = self.n, self.round.before
        wrong = Terms(n, np.flatnonzero(self.is_wrong), weights).rows
        yield self._table()
        mistakes = rows_phrase(n.numbers(wrong))
        yield n.answer(_("The error is the total weight of the mistakes: {rows}.", rows=mistakes))
        working = total(map(self.weight, weights[wrong])) if len(wrong) <= n.room.terms else None
        yield from self._error(working)

    def _error(self, working: Expression | None, formula: Expression | None = None) -> list[Block]:
        name = self.n.letters.error[self.number]
        return self.n.work(name, working, self.error, formula, self.place.of(Kind.ERROR))

    def _losses(self) -> Iterator[Block]:
        n, round_, letters = self.n, self.round, self.n.letters
        sizes = round_.error_sizes(n.problem)
        relative = RELATIVE_LOSSES[n.settings.loss].formula

        def size(row: int) -> Expression:
            return call("abs", n.target(row) - self.tree.format(self.outputs[row]))

        if n.once("relative loss"):
            yield n.say(
                _("A row's loss compares its error with the largest error, {D}:", D=_LARGEST)
            )
            error = call("abs", letters.target[I] - letters.learner[letters.round](X[I]))
            yield Equation(_LOSS[I], relative(error / _LARGEST))
        largest = n.format("residual", sizes, self.tree.subject.size)(sizes.max())
        yield from n.work(_LARGEST, size(int(sizes.argmax())), largest)
        for row in n.worked_rows(self.place, Kind.RELATIVE_LOSS) if sizes.any() else ():
            working = relative(size(row) / largest) if round_.before[row] > 0 else None
            address = n.address(self.place, row, Kind.RELATIVE_LOSS)
            result = self.loss(round_.losses[row])
            yield from n.work(_LOSS[n.number(row)], working, result, address=address)
        yield self._table()
        terms = (self.weight(round_.before[row]) * self.loss(round_.losses[row]) for row in n.rows)
        working = total(terms) if len(n.data) <= n.room.terms else None
        yield from self._error(working, Summation(letters.weight[I] * _LOSS[I]))

    def _alpha(self) -> Iterator[Block]:
        n, name, address = self.n, self.n.letters.alpha[self.number], self.place.of(Kind.ALPHA)
        if self.round.verdict == "chance":
            yield self._chance_notice()
        elif self.round.verdict == "perfect":
            yield self._perfect_notice()
            yield from n.work(name, None, self.alpha, address=address)
        else:
            formula = None
            if n.once("alpha"):
                yield n.say(_("The smaller its error, the more say a learner gets:"))
                formula = self._alpha_of(n.letters.error[self.number], _CLASSES)
            working = self._alpha_of(self.error, constant(self.classes))
            alpha = n.replaced.get(address, self.round.alpha)
            if symbolic := n.printer.symbolic(alpha):
                working = Relation(working, "=", symbolic)
            yield from n.work(name, working, self.alpha, formula, address)

    def _chance_notice(self) -> Block:
        guess = f"{self.classes - 1}/{self.classes}" if self.classes > 2 else "½"
        if self.number == 1 and not self.classes:
            fate = _("It is kept only because there is no other, and the run ends.")
        else:
            fate = _("It gets no say, and the run ends.")
        chance = _("An error of {guess} or more is no better than chance.", guess=guess)
        return self.n.answer(in_turn(chance, fate), tone="notice")

    def _perfect_notice(self) -> Block:
        n = self.n
        perfect = _(
            "This learner makes no mistake, so its {alpha} would be infinite.",
            alpha=n.letters.alpha,
        )
        end = _("No weight can change, and the run ends.")
        return n.answer(in_turn(perfect, perfect_say(n), end), tone="notice")

    def _alpha_of(self, error: Expression, classes: Expression) -> Expression:
        n = self.n
        odds: Expression = call("ln", (1 - error) / error)
        odds = odds + call("ln", classes - 1) if self.classes > 2 else odds
        return times(n.settings.learning_rate, times(0.5 if n.problem.halves_alpha else 1, odds))

    def _raw(self, weight: Expression, alpha: Expression, loss: Expression | bool) -> Expression:
        """A new weight before scaling. For classes, `loss` says whether the row is wrong."""
        if isinstance(loss, Expression):
            return weight * call("exp", -(alpha * (1 - loss)))
        if loss:
            return weight * call("exp", alpha)
        return weight * call("exp", -alpha) if self.n.problem.halves_alpha else weight

    def _weights(self) -> Iterator[Block]:
        n, round_, raw = self.n, self.round, self._raw_format()
        examples = [int(pick(round_.losses)) for pick in (np.argmax, np.argmin)]
        rows = n.worked_rows(self.place, Kind.WEIGHT, *examples)

        def raw_working(row: int) -> Expression:
            own = bool(self.is_wrong[row]) if self.classes else self.loss(round_.losses[row])
            return self._raw(self.weight(round_.before[row]), self.alpha, own)

        for row in rows:
            name = self.raw_letter[n.number(row)]
            address = n.address(self.place, row, Kind.RAW_WEIGHT)
            yield from n.work(name, raw_working(row), raw(round_.raw[row]), address=address)
        whole, summed = raw(round_.normaliser), self._total_working(raw)
        yield from n.work(_TOTAL, summed, whole, address=self.place.of(Kind.NORMALISER))
        # In fractions the roots cancel, but only if they aren't rounded first.
        is_symbolic = isinstance(whole.value, float) and not isinstance(round_.weights[0], float)
        for row in rows:
            if is_symbolic and summed:
                working = raw_working(row) / summed
            else:
                working = raw(round_.raw[row]) / whole
            result = self.weight(round_.weights[row])
            address = n.address(self.place, row, Kind.WEIGHT)
            yield from n.work(n.letters.weight[n.number(row)], working, result, address=address)

    def _weight_table(self) -> Iterator[Block]:
        n, round_, letter = self.n, self.round, self.n.letters.weight
        yield n.row_table(
            n.column(_("Old {w}", w=letter), self.weight, round_.before, is_answer=False),
            self._loss_column(),
            n.column(self.raw_letter, self._raw_format(), round_.raw),
            n.column(_("New {w}", w=letter), self.weight, round_.weights),
        )

    def _raw_format(self) -> Format:
        spell = weight_format(self.n, self.round.raw)
        return Format(spell.places + 2) if self.n.problem.arithmetic.is_hand else spell

    def _total_working(self, raw: Format) -> Expression | None:
        n, round_ = self.n, self.round
        if not self.classes:
            is_short = len(n.data) <= n.room.terms
            return total(raw(round_.raw[row]) for row in n.rows) if is_short else None
        return total(
            self._raw(self.weight(round_.weight_before(self.is_wrong == wrong)), self.alpha, wrong)
            for wrong in (True, False)
            if wrong in self.is_wrong
        )

    def _weight_formulas(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        weight, alpha = letters.weight[I], letters.alpha[letters.round]
        if self.classes:
            if n.problem.halves_alpha:
                yield n.say(_("The weights of wrong rows grow, and those of right rows shrink:"))
            else:
                yield n.say(
                    _("The weights of wrong rows grow, and those of right rows stay as they are:")
                )
            is_wrong = Relation(letters.learner[letters.round](X[I]), "≠", letters.target[I])
            cases = Cases(is_wrong, self._raw(weight, alpha, True), self._raw(weight, alpha, False))
            yield Equation(self.raw_letter[I], cases)
        else:
            yield n.say(
                _(
                    "The better a row was fitted, the more its weight shrinks. Drucker writes "
                    "{beta}.",
                    beta=Relation(Symbol("β"), "=", call("exp", -alpha)),
                )
            )
            yield Equation(self.raw_letter[I], self._raw(weight, alpha, _LOSS[I]))
        yield n.say(_("Dividing by their total, {Z}, makes the weights total 1 again.", Z=_TOTAL))
