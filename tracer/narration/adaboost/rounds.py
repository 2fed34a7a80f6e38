"""One round of AdaBoost, after its tree: the weighted error and α."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Relation, Summation, Symbol, Words, call, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.common.libraries import perfect_say
from tracer.narration.figures.notation import I, X, accented
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import Terms, weight_format, written_out
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.pieces import ALWAYS, IN_BRIEF, IN_STEPS, Name, Piece, StepPlan
from tracer.narration.tree.gains import Subject
from tracer.narration.words import rows_phrase
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.steps.families.adaboost import AdaRound, AdaRun

LOSS, _LARGEST, _CLASSES = map(Symbol, "ℓDK")
_MORE_SAY = _("The smaller its error, the more say a learner gets:")


class AdaBoostRound:
    """`spell` prints what the round's learner says of a row."""

    def __init__(
        self,
        n: Narrator,
        number: int,
        round_: AdaRound,
        spell: Callable[[Any], Any],
        subject: Subject,
    ) -> None:
        self.n, self.number, self.round = n, number, round_
        self.spell, self.subject = spell, subject
        self.place, self.classes = Address(round=number), len(n.data.classes)
        self.weight = weight_format(n, np.concatenate([round_.before, round_.weights]))
        self.error = n.format("error", [round_.error], size=min(round_.error, 1))(round_.error)
        self.alpha = n.format("alpha", [round_.alpha])(round_.alpha)
        self.loss = n.format("loss", round_.losses, size=1)
        self.is_wrong = round_.losses > 0
        self.raw_letter = accented(n.letters.in_round(number + 1).weight, "\u0303")

    def plan(self) -> StepPlan:
        n, piece = self.n, partial(Piece, self.place)
        wrong = n.numbers(np.flatnonzero(self.is_wrong)) if self.classes else ()
        # In brief, the table of weights by round marks the mistakes.
        shown_in = IN_STEPS if self.classes else ALWAYS
        pieces = [
            piece("loss_rule", _("The formula for a row's loss"), self._loss_rule, topic="loss"),
            piece("losses", _("The working of some rows' losses"), self._losses),
            piece("outputs", _("What the learner says of each row"), self._table, shown_in),
            piece(
                "error_rule",
                _("The formula for a learner's error"),
                self._error_rule,
                IN_BRIEF,
                "error",
            ),
            piece("error", _("The learner's weighted error"), self._weighted_error),
            piece(
                "alpha_rule",
                _("The formula for a learner's say"),
                self._alpha_rule,
                IN_BRIEF,
                "alpha",
            ),
            piece("alpha", _("The learner's say"), self._alpha),
        ]
        title = _("Error and {alpha}", alpha=n.letters.alpha)
        panels = ("outputs", "error alpha") if self.classes else ()
        return StepPlan(Name(self.place, "error"), title, pieces, wrong, panels=panels)

    def lead(self, words: Sentence) -> list[Block]:
        """In brief, a regression's first round says what each of its many figures is."""
        n = self.n
        is_led = n.is_brief and not (self.classes or n.is_for_slides)
        return [n.say(words)] if is_led and n.is_example("leads", self.place) else []

    @cached_property
    def outputs(self) -> Array:
        return cast(AdaRun, self.n.run).says(self.round, self.n.data)

    def _weighted_error(self) -> Iterator[Block]:
        yield from self._mistakes() if self.classes else self._mean_loss()
        yield from self._drift()

    def _table(self) -> Iterator[Block]:
        n = self.n
        yield n.row_table(
            *(n.feature_columns() if n.is_full or len(n.data.features) == 1 else ()),
            n.target_column(),
            n.column(n.letters.learner[self.number], self.spell, self.outputs),
            n.column(
                n.letters.in_round(self.number).weight,
                self.weight,
                self.round.before,
                is_answer=False,
            ),
            self.loss_column(),
        )

    @cached_property
    def raw(self) -> Format:
        spell = weight_format(self.n, self.round.raw)
        return Format(spell.places + 2) if self.n.problem.arithmetic.is_hand else spell

    def raw_column(self) -> Heading:
        return self.n.column(self.raw_letter, self.raw, self.round.raw)

    def loss_column(self) -> Heading:
        if self.classes:
            return self.n.column(
                _("Wrong"), lambda is_wrong: "✗" if is_wrong else "", self.is_wrong
            )
        return self.n.column(LOSS, self.loss, self.round.losses)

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
        mistakes = rows_phrase(n.numbers(wrong))
        if n.is_full or (not n.is_brief and n.once("error")):
            said = _("The error is the total weight of the mistakes: {rows}.")
        else:
            said = _("It gets {rows} wrong.")
        yield n.answer(said.filled(rows=mistakes))
        alike: dict[str, list[Any]] = {}
        for weight in weights[wrong]:
            alike.setdefault(f"{float(weight):.12g}", []).append(weight)
        terms = [
            len(same) * self.weight(same[0]) if same[1:] else self.weight(same[0])
            for same in alike.values()
        ]
        yield from self._error(written_out(n, terms))

    def _error(self, working: Expression | None, formula: Expression | None = None) -> list[Block]:
        name = self.n.letters.error[self.number]
        return self.n.work(name, working, self.error, formula, self.place.of(Kind.ERROR))

    def _loss_rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        if not self.classes:
            yield n.say(
                _("A row's loss compares its error with the largest error, {D}:", D=_LARGEST)
            )
            error = call("abs", letters.target[I] - letters.learner[letters.round](X[I]))
            yield Equation(LOSS[I], RELATIVE_LOSSES[n.settings.loss].formula(error / _LARGEST))
            said = _("{D} and {error} are taken over every row that has weight, drawn or not.")
            yield n.say(said.filled(D=_LARGEST, error=letters.error))

    def _error_rule(self) -> Iterator[Block]:
        letters = self.n.letters.in_round(self.n.letters.round)
        if self.classes:
            yield self.n.say(_("A learner's error is the total weight of its mistakes:"))
            summed = Summation(letters.weight[I], Words(str(pgettext("subscript", "wrong"))))
        else:
            yield self.n.say(_("A learner's error is the weighted total of the losses:"))
            summed = Summation(letters.weight[I] * LOSS[I])
        error = letters.error[letters.round]
        yield Equation(error, summed)
        if not self.classes:
            perfect, chance = Relation(error, "=", constant(0)), Relation(error, "≥", constant(0.5))
            yield self.n.say(
                _("The run ends if {perfect} or {chance}.", perfect=perfect, chance=chance)
            )

    def _losses(self) -> Iterator[Block]:
        n, round_ = self.n, self.round
        if self.classes:
            return
        sizes = round_.error_sizes(n.problem)
        relative = RELATIVE_LOSSES[n.settings.loss].formula

        def size(row: int) -> Expression:
            return call("abs", n.target(row) - self.spell(self.outputs[row]))

        largest = n.format("residual", sizes, self.subject.size)(sizes.max())
        yield from self.lead(_("The tree's largest error sets the scale:"))
        yield from n.work(_LARGEST, size(int(sizes.argmax())), largest)
        rows = n.worked_rows(self.place, Kind.RELATIVE_LOSS) if sizes.any() else []
        yield from self.lead(_("Each row's loss is measured against it:")) if rows else ()
        for row in rows:
            working = relative(size(row) / largest) if round_.before[row] > 0 else None
            address = n.address(self.place, row, Kind.RELATIVE_LOSS)
            result = self.loss(round_.losses[row])
            yield from n.work(LOSS[n.number(row)], working, result, address=address)

    def _mean_loss(self) -> Iterator[Block]:
        n, round_, letters = self.n, self.round, self.n.letters
        terms = (self.weight(round_.before[row]) * self.loss(round_.losses[row]) for row in n.rows)
        # In brief it is written out once. After that its terms are read from the table.
        is_tabled = n.is_brief and not n.is_example("mean loss of a learner", self.place)
        working = total(terms) if len(n.data) <= n.room.terms and not is_tabled else None
        is_new = not n.is_tight or n.once("error") or is_tabled
        yield from self.lead(_("The losses, weighted, add up to the learner's error:"))
        yield from self._error(
            working,
            Summation(letters.in_round(self.number).weight[I] * LOSS[I]) if is_new else None,
        )

    def _alpha_rule(self) -> Iterator[Block]:
        letters = self.n.letters
        yield self.n.say(_MORE_SAY)
        formula = self._alpha_of(letters.error[letters.round], _CLASSES)
        yield Equation(letters.alpha[letters.round], formula)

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
                yield n.say(_MORE_SAY)
                formula = self._alpha_of(n.letters.error[self.number], _CLASSES)
            else:
                yield from self.lead(_("That error gives the learner its say:"))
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
