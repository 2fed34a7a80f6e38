"""How AdaBoost's learners make one prediction: by a weighted vote, or a weighted median."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Summation, Symbol, Words, call, total
from tracer.basics.sentences import _, in_turn, separated
from tracer.document.blocks import Block, Equation
from tracer.narration.figures.notation import X, hatted
from tracer.narration.figures.printing import Format
from tracer.narration.story import Story, verdict
from tracer.narration.tree.walkthrough import class_tie
from tracer.narration.words import row_at
from tracer.scoring.averages import is_tied
from tracer.steps.families.adaboost import AdaRun
from tracer.steps.runs import Prediction

VOTES = Symbol("V")
_WRITTEN_OUT = 6


class Vote:
    def __init__(self, story: Story, run: AdaRun, alpha: Format) -> None:
        self.story, self.n, self.run, self.alpha = story, story.n, run, alpha
        self.classes = len(story.n.data.classes)

    def rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        alpha, m = letters.alpha, letters.round
        if self.classes == 2:
            yield n.say(
                _(
                    "Each learner votes +1 or −1 with its {alpha}, and the sign of the total "
                    "decides:",
                    alpha=alpha,
                )
            )
            # A course that calls its learners G₁ and G₂ calls their vote G.
            is_capital = letters.learner.name.isupper()
            vote = letters.learner(X) if is_capital else hatted(letters.target)
            yield Equation(vote, call("sign", letters.model(X)))
            yield self._classifier(Summation(alpha[m] * letters.learner[m](X), m))
        elif self.classes:
            yield n.say(
                _(
                    "Each learner adds its {alpha} to the total {votes} of the class that it "
                    "names. The largest wins.",
                    alpha=alpha,
                    votes=VOTES,
                )
            )
        else:
            yield n.say(
                _(
                    "The learners' predictions are sorted, and their {alpha} added up from the "
                    "lowest. The one that reaches half the total is the model's.",
                    alpha=alpha,
                )
            )
            if number := self.run.ruling_round():
                said = _("As {alpha} alone is over half the total, the model is exactly {learner}.")
                yield n.answer(said.filled(alpha=alpha[number], learner=self.story.learner(number)))

    def _classifier(self, formula: Expression) -> Equation:
        """On paper, a short one is written out."""
        n, alphas = self.n, list(map(self.alpha, self.run.tree_weights()))
        if not n.is_tight or len(alphas) > _WRITTEN_OUT:
            return Equation(n.letters.model(X), formula)
        line = total(a * n.letters.learner[m](X) for m, a in enumerate(alphas, start=1))
        is_rounded = n.problem.arithmetic.is_exact and any(map(n.printer.is_rounded, alphas))
        return Equation(
            n.letters.model(X), formula, result=n.printer.printed(line), is_approximate=is_rounded
        )

    def working(
        self, outputs: Array, prediction: Prediction, at: int, address: Address
    ) -> Iterator[Block]:
        """One row's prediction, from what each learner says of it."""
        point = X[address.row] if address.row else X
        if prediction.scores is None:
            return self._median(outputs, prediction.values[at], point, address)
        return self._vote(outputs, prediction.scores[:, at], prediction.values[at], point, address)

    def _median(
        self, outputs: Array, median: Any, point: Expression, address: Address
    ) -> Iterator[Block]:
        n, spell = self.n, self.story.prediction_format(outputs)
        if len(outputs) <= n.room.terms:
            ranked, running = self.run.running_alphas(outputs)
            yield n.answer(
                _(
                    "For {row}, in order: {outputs}. Their running {alpha} is {totals}, and half "
                    "the total is {half}.",
                    half=self.alpha(self.run.half_say),
                    row=row_at(address),
                    outputs=separated(map(spell, ranked)),
                    alpha=n.letters.alpha,
                    totals=separated(map(self.alpha, running)),
                )
            )
        yield from n.work(n.letters.model(point), None, spell(median), address=address)

    def _vote(
        self, outputs: Array, votes: Array, winner: Any, point: Expression, address: Address
    ) -> Iterator[Block]:
        n, is_short = self.n, len(outputs) <= self.n.room.terms
        alphas = list(map(self.alpha, self.run.tree_weights()))
        if self.classes == 2:
            signs = np.where(outputs == n.problem.positive_class, 1, -1).tolist()
            terms = (alpha * sign for alpha, sign in zip(alphas, signs, strict=True))
            working = total(terms) if is_short else None
            yield from n.work(n.letters.model(point), working, self.alpha(self.run.margins(votes)))
        elif self.classes > 2:
            for code in np.unique(outputs).astype(int):
                own = total(a for a, said in zip(alphas, outputs, strict=True) if said == code)
                name = VOTES[Words(n.class_name(code))](point)
                yield from n.work(name, own if is_short else None, self.alpha(votes[code]))
        if not address.row:
            yield n.answer(verdict(n, votes, winner))
            return
        if is_tied(votes):
            said, rule = _("For {row}, written {point}, that is a tie."), class_tie(n, winner)
        else:
            said, rule = _("For {row}, written {point}, the prediction is {name}."), None
        said = said.filled(row=row_at(address), point=point, name=n.class_name(winner))
        yield n.answer(in_turn(said, rule))
