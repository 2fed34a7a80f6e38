"""One round of AdaBoost, after its tree: the weighted error and α."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import (
    HALF,
    Expression,
    Numeral,
    Quantity,
    Relation,
    Summation,
    Symbol,
    Words,
    call,
)
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, alternatives, in_turn, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.common.libraries import perfect_say
from tracer.narration.figures.notation import I, accented
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import Terms, weight_format, written_out
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.pieces import ALWAYS, IN_BRIEF, IN_STEPS, Name, Piece, StepPlan
from tracer.narration.tree.gains import Subject
from tracer.narration.words import rows_phrase
from tracer.steps.families.adaboost import AdaRound, AdaRun

LOSS, _CLASSES = map(Symbol, "ℓK")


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
        self.alpha = n.format("alpha", [round_.alpha])(round_.alpha)
        self.loss = n.format("loss", round_.losses, size=1)
        self.is_wrong = round_.losses > 0
        self.raw_letter = accented(n.letters.in_round(number + 1).weight, "\u0303")
        # It has every figure of every row, from the learner's prediction to the new weight.
        self.has_one_table = n.is_brief and not (self.classes or n.is_for_slides)

    @property
    def error(self) -> Quantity:
        error = self.round.error
        return self.n.format("error", [error], size=min(error, 1))(error)

    @property
    def guess(self) -> Expression:
        """The error of guessing."""
        return Numeral(f"{self.classes - 1}/{self.classes}") if self.classes > 2 else HALF

    def plan(self) -> StepPlan:
        n, piece = self.n, partial(Piece, self.place)
        wrong = n.numbers(np.flatnonzero(self.is_wrong)) if self.classes else ()
        # In brief, the table of weights by round marks the mistakes.
        shown_in = IN_STEPS if self.classes or self.has_one_table else ALWAYS
        pieces = [
            *self.loss_pieces(),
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

    def loss_pieces(self) -> list[Piece]:
        return []

    def lead(self, words: Sentence, later: Sentence | None = None) -> list[Block]:
        """Beside that table, the first round's working is prose that says what each figure is."""
        said = later if self.is_terse else words
        return [self.n.say(said)] if said and self.has_one_table else []

    @property
    def is_terse(self) -> bool:
        return self.has_one_table and not self.n.is_example("words for a table", self.place)

    @property
    def examples(self) -> list[int]:
        """The rows whose new weights are worked. One table needs one, of a middling loss."""
        losses, rows = self.round.losses, self.n.rows
        if self.has_one_table and len(rows):
            return [int(rows[np.argmin(abs(2 * losses[rows] - 1))])]
        return [int(pick(losses)) for pick in (np.argmax, np.argmin)]

    @cached_property
    def outputs(self) -> Array:
        return cast(AdaRun, self.n.run).says(self.round, self.n.data)

    def _weighted_error(self) -> Iterator[Block]:
        yield from self.error_working()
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

    def new_column(self) -> Heading:
        header = _("New {w}", w=self.n.letters.in_round(self.number + 1).weight)
        return self.n.column(header, self.weight, self.round.weights)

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

    def error_working(self) -> Iterator[Block]:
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

    def error_formula(self) -> tuple[Sentence, Expression]:
        weight = self.n.letters.in_round(self.n.letters.round).weight
        summed = Summation(weight[I], Words(str(pgettext("subscript", "wrong"))))
        return _("A learner's error is the total weight of its mistakes:"), summed

    def _error_rule(self) -> Iterator[Block]:
        error, (said, summed) = self.n.letters.error[self.n.letters.round], self.error_formula()
        yield self.n.say(said)
        yield Equation(error, summed)
        ends = alternatives(Relation(error, *end) for end in self.ends())
        yield self.n.say(_("The run ends if {conditions}.", conditions=ends))

    def ends(self) -> list[tuple[Any, Expression]]:
        """The errors that end the run."""
        return [("=", constant(0)), ("≥", self.guess)]

    def _alpha_rule(self) -> Iterator[Block]:
        letters = self.n.letters
        yield self.n.say(self._more_say())
        formula = self._alpha_of(letters.error[letters.round], _CLASSES)
        yield Equation(letters.alpha[letters.round], formula)

    def _more_say(self) -> Sentence:
        said = _("The smaller its error, the more say a learner gets:")
        if self.classes <= 2:
            return said
        count = Relation(_CLASSES, "=", constant(self.classes))
        return in_turn(_("There are {count} classes.", count=count), said) or said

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
                yield n.say(self._more_say())
                formula = self._alpha_of(n.letters.error[self.number], _CLASSES)
            working = self._alpha_of(self.error)
            alpha = n.replaced.get(address, self.round.alpha)
            if symbolic := n.printer.symbolic(alpha):
                working = Relation(working, "=", symbolic)
            yield from n.work(name, working, self.alpha, formula, address)

    def _chance_notice(self) -> Block:
        if self.number == 1 and not self.classes:
            fate = _("It is kept only because there is no other, and the run ends.")
        else:
            fate = _("It gets no say, and the run ends.")
        chance = _("An error of {guess} or more is no better than chance.", guess=self.guess)
        return self.n.answer(in_turn(chance, fate), tone="notice")

    def _perfect_notice(self) -> Block:
        n = self.n
        perfect = _(
            "This learner makes no mistake, so its {alpha} would be infinite.",
            alpha=n.letters.alpha,
        )
        end = _("No weight can change, and the run ends.")
        return n.answer(in_turn(perfect, perfect_say(n), end), tone="notice")

    def _alpha_of(self, error: Expression, classes: Expression | None = None) -> Expression:
        n, classes = self.n, classes or constant(self.classes)
        odds: Expression = call("ln", (1 - error) / error)
        odds = odds + call("ln", classes - 1) if self.classes > 2 else odds
        return times(n.settings.learning_rate, times(0.5 if n.problem.halves_alpha else 1, odds))
