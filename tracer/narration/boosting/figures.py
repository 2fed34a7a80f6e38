"""The names and formats of boosting's figures, and a loss's formulas filled in with them."""

from functools import cache
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Numeral, Symbol, Words, substitute
from tracer.basics.sentences import Sentence, _, pgettext
from tracer.narration.figures.calculator import chosen_case
from tracer.narration.figures.notation import X
from tracer.narration.figures.printing import EXTRA_PLACES, Format, constant, fewest_places
from tracer.narration.narrator import Narrator
from tracer.scoring import losses
from tracer.scoring.losses import Fit
from tracer.steps.families.boosting import BoostRun


class Scoresheet:
    """Round 0 is the start. `k` picks a score: there is one, or one for each of many classes."""

    def __init__(self, n: Narrator, run: BoostRun) -> None:
        self.n, self.run, self.loss = n, run, n.problem.loss
        self.scores = len(run.start.F)
        self.score_format = cache(self._score_format)
        self.probability_format = cache(self._probability_format)

    def fit(self, number: int) -> Fit:
        return self.run.fit_before(number + 1)

    def of_class(self, symbol: Symbol, k: int) -> Symbol:
        return symbol[Words(self.n.class_name(k))] if self.scores > 1 else symbol

    def model(self, number: int | Expression, k: int) -> Symbol:
        return self.of_class(self.n.letters.model[number], k)

    def learner(self, number: int | Expression, k: int) -> Symbol:
        return self.of_class(self.n.letters.learner[number], k)

    def probability(self, number: int, k: int) -> Symbol:
        return self.of_class(self.n.letters.probability[number], k)

    def point(self, row: int) -> Symbol:
        return X[self.n.number(row)]

    def error_size(self, number: int) -> float:
        """How far the scores are from the targets after a round. Their places follow from it."""
        fit = self.fit(number)
        return 1.0 if fit.p is not None else float(np.abs(fit.y - fit.F).max())

    def target(self, k: int, row: int) -> Expression:
        """y as the loss sees it: a number as typed, or a class as 0, 1 or −1."""
        if self.n.data.classes:
            return Numeral(str(int(self.run.start.y[k, row])))
        return self.n.target(row)

    def in_letters(
        self, formula: Expression, index: Symbol | None, score: Expression
    ) -> Expression:
        """A loss's formula in the course's notation, for row `index` if there is one."""
        letters = self.n.letters
        y, p = letters.target, letters.probability
        names: dict[Symbol, Expression] = {
            losses.Y: y[index] if index else y,
            losses.P: p[index] if index else p,
            losses.F: score,
            losses.Y[losses.K]: y[losses.K],
            losses.P[losses.K]: p[losses.K],
            **{
                losses.F[name]: Symbol(letters.model.name)[name] for name in (losses.K, Symbol("l"))
            },
        }
        return substitute(formula, names)

    def in_numbers(
        self, formula: Expression, number: int, k: int, row: int, delta: Any = None
    ) -> Expression:
        """The same formula for one row, as the model stands after a round."""
        fit, spell = self.fit(number), self.score_format(number)
        values: dict[Symbol, Expression] = {
            losses.Y: self.target(k, row),
            losses.F: spell(fit.F[k, row]),
            losses.TAU: constant(self.n.settings.quantile),
        }
        if fit.p is not None:
            values[losses.P] = self.probability_format(number)(fit.p[k, row])
        if delta is not None:
            values[losses.DELTA] = self.error_format(number, [delta])(delta)
        return chosen_case(substitute(formula, values))

    def error_format(self, number: int, values: Array | list[Any]) -> Format:
        """For y − F. On paper only the pseudo-residual is rounded, so this keeps its places."""
        spell = self.n.format("residual", values, self.error_size(number))
        if not self.n.problem.arithmetic.is_hand:
            return spell
        return max(spell, fewest_places(values, spell.places + EXTRA_PLACES))

    @property
    def mean_loss(self) -> Sentence:
        """What the reported loss is called within a sentence."""
        is_weighted = self.n.data.weights is not None
        if isinstance(self.loss, losses.SquaredLoss):
            return pgettext("loss", "weighted MSE") if is_weighted else pgettext("loss", "MSE")
        name = _("weighted mean {loss}") if is_weighted else _("mean {loss}")
        return name.filled(loss=self.loss.name)

    def loss_format(self, number: int) -> Format:
        round_ = self.run.rounds[number - 1]
        return self.n.format("loss", (), size=abs(round_.loss) or abs(round_.loss_before))

    def _score_format(self, number: int) -> Format:
        size = self.error_size(max(number - 1, 0))
        return self.n.format("prediction" if number else "init", self.fit(number).F, size)

    def _probability_format(self, number: int) -> Format:
        return self.n.format("probability", self.fit(number).p, size=1)

    def place(self, number: int, k: int) -> Address:
        return Address(round=number).in_class(k, self.scores)
