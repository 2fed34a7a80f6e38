"""One round of AdaBoost, after its tree: the weighted error, α and the new weights."""

from collections.abc import Iterator

import numpy as np

from tracer.basics import addresses
from tracer.basics.expressions import Cases, Expression, Relation, Summation, Symbol, call, total
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.figures.notation import I, X, accented
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import Terms, weight_format
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import rows_phrase
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.steps.adaboost import AdaRound

_LOSS, _LARGEST, _TOTAL, _CLASSES = map(Symbol, "ℓDZK")


class AdaBoostRound:
    def __init__(self, n: Narrator, number: int, round_: AdaRound, tree: TreeStory) -> None:
        self.n, self.number, self.round, self.tree = n, number, round_, tree
        self.prefix, self.classes = addresses.in_round(number), len(n.data.classes)
        self.outputs = round_.tree.predict(n.problem.matrix)
        self.weight = weight_format(n, np.concatenate([round_.before, round_.weights]))
        self.error = n.format("error", [round_.error], size=min(round_.error, 1))(round_.error)
        self.alpha = n.format("alpha", [round_.alpha])(round_.alpha)
        self.loss = n.format("loss", round_.losses, size=1)
        self.is_wrong = round_.losses > 0
        self.raw_letter = accented(n.letters.weight, "\u0303")

    def steps(self) -> Iterator[Step]:
        n = self.n
        losses = self._mistakes() if self.classes else self._losses()
        wrong = tuple(n.numbers(np.flatnonzero(self.is_wrong))) if self.classes else ()
        title = n.text("Error and ", n.letters.alpha)
        yield Step(f"{self.prefix}error", title, (*losses, *self._drift(), *self._alpha()), wrong)
        if self.round.verdict == "useful":
            yield Step(f"{self.prefix}weights", ("New weights",), tuple(self._weights()))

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
            return self.n.column("Wrong", lambda is_wrong: "✗" if is_wrong else "", self.is_wrong)
        return self.n.column(_LOSS, self.loss, self.round.losses)

    def _drift(self) -> Iterator[Block]:
        """Rounded or given weights needn't total 1."""
        whole = self.round.before.sum()
        if abs(whole - 1) > 1e-9:
            total_is = ("These weights total ", self.weight(whole), ", not 1. ")
            yield self.n.answer(total_is, "As on paper, they are used as they stand.")

    def _mistakes(self) -> Iterator[Block]:
        n, weights = self.n, self.round.before
        wrong = Terms(n, np.flatnonzero(self.is_wrong), weights).rows
        yield self._table()
        mistakes = rows_phrase(n.numbers(wrong))
        yield n.answer(f"The error is the total weight of the mistakes: {mistakes}.")
        working = total(map(self.weight, weights[wrong])) if len(wrong) <= n.room.terms else None
        yield from self._error(working)

    def _error(self, working: Expression | None, formula: Expression | None = None) -> list[Block]:
        name = self.n.letters.error[self.number]
        return self.n.work(name, working, self.error, formula, f"{self.prefix}error")

    def _losses(self) -> Iterator[Block]:
        n, round_, letters = self.n, self.round, self.n.letters
        sizes = np.abs(n.problem.conventions.difference(n.problem.y, self.outputs)) * (
            round_.before > 0
        )
        relative = RELATIVE_LOSSES[n.settings.loss].formula

        def size(row: int) -> Expression:
            return call("abs", n.target(row) - self.tree.format(self.outputs[row]))

        if n.once("relative loss"):
            yield n.say("A row's loss compares its error with the largest error, ", _LARGEST, ":")
            error = call("abs", letters.target[I] - letters.learner[letters.round](X[I]))
            yield Equation(_LOSS[I], relative(error / _LARGEST))
        largest = n.format("residual", sizes, self.tree.subject.size)(sizes.max())
        yield from n.work(_LARGEST, size(int(sizes.argmax())), largest)
        for row in n.worked_rows(self.prefix, "relative_loss") if sizes.any() else ():
            working = relative(size(row) / largest) if round_.before[row] > 0 else None
            address = n.address(self.prefix, row, "relative_loss")
            result = self.loss(round_.losses[row])
            yield from n.work(_LOSS[n.number(row)], working, result, address=address)
        yield self._table()
        terms = (self.weight(round_.before[row]) * self.loss(round_.losses[row]) for row in n.rows)
        working = total(terms) if len(n.data) <= n.room.terms else None
        yield from self._error(working, Summation(letters.weight[I] * _LOSS[I]))

    def _alpha(self) -> Iterator[Block]:
        n, name, address = self.n, self.n.letters.alpha[self.number], f"{self.prefix}alpha"
        if self.round.verdict == "chance":
            yield self._chance_notice()
        elif self.round.verdict == "perfect":
            yield self._perfect_notice()
            yield from n.work(name, None, self.alpha, address=address)
        else:
            formula = None
            if n.once("alpha"):
                yield n.say("The smaller its error, the more say a learner gets:")
                formula = self._alpha_of(n.letters.error[self.number], _CLASSES)
            working = self._alpha_of(self.error, constant(self.classes))
            alpha = n.replaced.get(address, self.round.alpha)
            if symbolic := n.printer.symbolic(alpha):
                working = Relation(working, "=", symbolic)
            yield from n.work(name, working, self.alpha, formula, address)

    def _chance_notice(self) -> Block:
        guess = f"{self.classes - 1}/{self.classes}" if self.classes > 2 else "½"
        is_kept = self.number == 1 and not self.classes
        fate = "It is kept only because there is no other" if is_kept else "It gets no say"
        return self.n.answer(
            f"An error of {guess} or more is no better than chance. {fate}, and the run ends.",
            tone="notice",
        )

    def _perfect_notice(self) -> Block:
        n = self.n
        if n.problem.conventions.perfect_alpha(1) == 1:
            rule = "scikit-learn gives it 1"
        else:
            rule = "It gets 1 more than all earlier learners together, and so decides alone"
        return n.answer(
            ("This learner makes no mistake, so its ", n.letters.alpha, " would be infinite. "),
            f"{rule}. No weight can change, and the run ends.",
            tone="notice",
        )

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
        n, round_, letters = self.n, self.round, self.n.letters
        if n.once("weights"):
            yield from self._weight_formulas()
        raw = weight_format(n, round_.raw)
        if n.problem.arithmetic.is_hand:
            raw = Format(raw.places + 2)
        examples = [int(pick(round_.losses)) for pick in (np.argmax, np.argmin)]
        rows = n.worked_rows(self.prefix, "weight", *examples)

        def raw_working(row: int) -> Expression:
            own = bool(self.is_wrong[row]) if self.classes else self.loss(round_.losses[row])
            return self._raw(self.weight(round_.before[row]), self.alpha, own)

        for row in rows:
            name = self.raw_letter[n.number(row)]
            address = n.address(self.prefix, row, "raw_weight")
            yield from n.work(name, raw_working(row), raw(round_.raw[row]), address=address)
        whole, summed = raw(round_.raw.sum()), self._total_working(raw)
        yield from n.work(_TOTAL, summed, whole, address=f"{self.prefix}normaliser")
        # In fractions the roots cancel, but only if they aren't rounded first.
        is_symbolic = isinstance(whole.value, float) and not isinstance(round_.weights[0], float)
        for row in rows:
            if is_symbolic and summed:
                working = raw_working(row) / summed
            else:
                working = raw(round_.raw[row]) / whole
            result = self.weight(round_.weights[row])
            address = n.address(self.prefix, row, "weight")
            yield from n.work(letters.weight[n.number(row)], working, result, address=address)
        yield n.row_table(
            n.column(("Old ", letters.weight), self.weight, round_.before, is_answer=False),
            self._loss_column(),
            n.column(self.raw_letter, raw, round_.raw),
            n.column(("New ", letters.weight), self.weight, round_.weights),
        )

    def _total_working(self, raw: Format) -> Expression | None:
        n, round_ = self.n, self.round
        if not self.classes:
            is_short = len(n.data) <= n.room.terms
            return total(raw(round_.raw[row]) for row in n.rows) if is_short else None
        groups = ((round_.before[self.is_wrong == wrong], wrong) for wrong in (True, False))
        return total(
            self._raw(self.weight(weights.sum()), self.alpha, wrong)
            for weights, wrong in groups
            if len(weights)
        )

    def _weight_formulas(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        weight, alpha = letters.weight[I], letters.alpha[letters.round]
        if self.classes:
            right = "shrink" if n.problem.halves_alpha else "stay as they are"
            yield n.say(f"The weights of wrong rows grow, and those of right rows {right}:")
            is_wrong = Relation(letters.learner[letters.round](X[I]), "≠", letters.target[I])
            cases = Cases(is_wrong, self._raw(weight, alpha, True), self._raw(weight, alpha, False))
            yield Equation(self.raw_letter[I], cases)
        else:
            yield n.say(
                "The better a row was fitted, the more its weight shrinks. Drucker writes ",
                (Relation(Symbol("β"), "=", call("exp", -alpha)), "."),
            )
            yield Equation(self.raw_letter[I], self._raw(weight, alpha, _LOSS[I]))
        yield n.say("Dividing by their total, ", _TOTAL, ", makes the weights total 1 again.")
