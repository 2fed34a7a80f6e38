"""How AdaBoost's learners make one prediction: by a weighted vote, or a weighted median."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import Expression, Relation, Summation, Symbol, Words, call, total
from tracer.basics.sentences import _, in_turn, separated
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.narration.figures.notation import X, hatted
from tracer.narration.figures.printing import Format
from tracer.narration.layout import as_one_line
from tracer.narration.pieces import IN_BRIEF, Piece, StepPlan, step_for
from tracer.narration.story import Story, verdict
from tracer.narration.tree.walkthrough import class_tie
from tracer.narration.words import row_at, rows_phrase
from tracer.scoring.averages import is_tied
from tracer.steps.families.adaboost import AdaRun
from tracer.steps.runs import Prediction

VOTES = Symbol("V")
_WRITTEN_OUT = 6


def _signed(terms: Sequence[Expression], is_added: Sequence[bool]) -> Expression:
    return total(term if added else -term for term, added in zip(terms, is_added, strict=True))


class Vote:
    def __init__(self, story: Story, run: AdaRun, alpha: Format) -> None:
        self.story, self.n, self.run, self.alpha = story, story.n, run, alpha
        self.classes = len(story.n.data.classes)

    @cached_property
    def wrong_rows(self) -> list[Positions]:
        return self.run.wrong_rows()

    @cached_property
    def _stages(self) -> list[Prediction]:
        return list(self.run.stages(self.n.data))

    def rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        alpha = letters.alpha
        if self.classes == 2:
            said = _(
                "Each learner votes +1 or −1 with its {alpha}, and the sign of the total decides:"
            )
        elif self.classes:
            said = _(
                "Each learner adds its {alpha} to the total {votes} of the class that it names. "
                "The largest wins."
            )
        else:
            said = _(
                "The model is the learners' weighted median: their predictions are sorted, and "
                "their {alpha} added up from the lowest until half the total is reached."
            )
        yield n.say(said.filled(alpha=alpha, votes=VOTES))
        if self.classes == 2:
            yield Equation(self._decided, call("sign", letters.model(X)))
            if n.has_said("vote") or not self._is_written_out:
                yield Equation(letters.model(X), self._formula)

    def model(self) -> Iterator[Block]:
        """The rule, unless the algorithm's box has it, and what it comes to in this run."""
        n, every = self.n, range(1, len(self.run.rounds) + 1)
        is_in_box, is_short = n.has_said("vote"), self.classes == 2 and self._is_written_out
        if not is_in_box:
            yield from self.rule()
        elif is_short:
            rule = Relation(self._decided, "=", call("sign", n.letters.model(X)))
            yield n.say(_("The final classifier is {formula}, where:", formula=rule))
        if is_short:
            line = self._written_out(n.letters.model, every, None if is_in_box else self._formula)
            # As a panel, it is not run into the prose.
            yield side_by_side(line) if n.is_brief else line

    @property
    def letter(self) -> Symbol:
        """A course that calls its learners G₁ and G₂ calls their vote G."""
        letters = self.n.letters
        return letters.learner if letters.learner.name.isupper() else hatted(letters.target)

    @property
    def _decided(self) -> Expression:
        return self.letter(X) if self.letter == self.n.letters.learner else self.letter

    @property
    def _formula(self) -> Expression:
        letters, m = self.n.letters, self.n.letters.round
        return Summation(letters.alpha[m] * letters.learner[m](X), m)

    @property
    def _is_written_out(self) -> bool:
        return self.n.is_tight and len(self.run.rounds) <= _WRITTEN_OUT

    def _written_out(
        self, name: Symbol, numbers: range, formula: Expression | None = None
    ) -> Equation:
        """The terms of these rounds, after the model that the earlier ones made."""
        n, alphas = self.n, {m: self.alpha(self.run.rounds[m - 1].alpha) for m in numbers}
        earlier = [n.letters.model[numbers[0] - 1](X)] if numbers[0] > 1 else []
        line = total([*earlier, *(a * n.letters.learner[m](X) for m, a in alphas.items())])
        is_rounded = n.problem.arithmetic.is_exact and any(
            map(n.printer.is_rounded, alphas.values())
        )
        return Equation(name(X), formula, result=n.printer.printed(line), is_approximate=is_rounded)

    def plan_so_far(self, number: int) -> list[StepPlan]:
        # A vote of one learner is no news.
        if not (self.classes and 2 <= number <= len(self.run.rounds)):
            return []
        make, summary = partial(self._so_far, number), _("The vote after the round")
        return [step_for(Piece(Address(number), "vote_so_far", summary, make, IN_BRIEF), None)]

    def _so_far(self, number: int) -> Iterator[Block]:
        n, wrong = self.n, self.wrong_rows[number - 1]
        said = _("The vote so far gets {rows} wrong.")
        if self.classes == 2:
            terms = range(1 if number == 2 else number, number + 1)
            model = as_one_line(self._written_out(n.letters.model[number], terms))
            said = _("The vote so far, {formula}, gets {rows} wrong.", formula=model)
        yield n.answer(said.filled(rows=rows_phrase(n.numbers(wrong))))
        # The last vote's ties are told with its table.
        if number < len(self.run.rounds):
            yield from self.story.ties(self._stages[number - 1], n.data.numbers)

    def working(
        self, outputs: Array, prediction: Prediction, at: int, address: Address
    ) -> Iterator[Block]:
        """One row's prediction, from what each learner says of it."""
        point = X[address.row] if address.row else X
        if prediction.scores is None:
            return self._median(outputs, prediction.values[at], address)
        return self._vote(outputs, prediction.scores[:, at], prediction.values[at], point, address)

    def _median(self, outputs: Array, median: Any, address: Address) -> Iterator[Block]:
        n, spell, learner = self.n, self.story.prediction_format(outputs), self.story.learner
        if len(outputs) <= n.room.terms:
            order, running, middle = self.run.running_alphas(outputs)
            yield n.answer(
                _(
                    "For {row}, the learners say {outputs}, from the lowest up. The running total "
                    "of their {alpha} is {totals}. It first reaches half of the whole, {half}, at "
                    "{learner}:",
                    row=row_at(address),
                    outputs=separated(
                        n.equals(learner(m + 1), spell(outputs[m])) for m in order.tolist()
                    ),
                    alpha=n.letters.alpha,
                    totals=separated(map(self.alpha, running)),
                    half=self.alpha(self.run.half_say),
                    learner=learner(middle + 1),
                )
            )
        name = hatted(n.letters.target)
        name = name[address.row] if address.row else name
        yield from n.work(name, None, spell(median), address=address)

    def _vote(
        self, outputs: Array, votes: Array, winner: Any, point: Expression, address: Address
    ) -> Iterator[Block]:
        n, is_short = self.n, len(outputs) <= self.n.room.terms
        alphas = list(map(self.alpha, self.run.tree_weights()))
        if address.row and n.is_brief:
            said = _("Take {row}, written {point}:", row=row_at(address), point=point)
            yield n.say(said)
        if self.classes == 2:
            is_for = (outputs == n.problem.positive_class).tolist()
            working = _signed(alphas, is_for) if is_short else None
            formula = None
            # The α were given as decimals, whose sum is not exact.
            if n.is_tight and n.problem.arithmetic.is_exact and is_short:
                says = [n.letters.alpha[m + 1] for m in range(len(alphas))]
                formula, working = _signed(says, is_for), None
            margin = self.alpha(self.run.margins(votes))
            yield from n.work(n.letters.model(point), working, margin, formula)
        elif self.classes > 2:
            for code in np.unique(outputs).astype(int):
                own = total(a for a, said in zip(alphas, outputs, strict=True) if said == code)
                name = VOTES[Words(n.class_name(code))](point)
                yield from n.work(name, own if is_short else None, self.alpha(votes[code]))
        if n.is_brief or not address.row:
            yield n.answer(verdict(n, votes, winner))
            return
        if is_tied(votes):
            said, rule = _("For {row}, written {point}, that is a tie."), class_tie(n, winner)
        else:
            said, rule = _("For {row}, written {point}, the prediction is {name}."), None
        said = said.filled(row=row_at(address), point=point, name=n.class_name(winner))
        yield n.answer(in_turn(said, rule))
