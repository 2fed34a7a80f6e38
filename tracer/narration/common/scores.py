"""Scores: the mean squared error, R², accuracy and error rates."""

from collections.abc import Sequence
from typing import Any

from tracer.basics.addresses import RUN
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import Expression, Summation, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, pgettext
from tracer.data.dataset import Dataset
from tracer.document.blocks import Block
from tracer.narration.figures.notation import I, N, hatted, word_symbol
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.scoring.averages import weighted_total

SCORE_NAMES = {
    Kind.TRAIN_ACCURACY: _("Training accuracy"),
    Kind.TRAIN_MSE: _("Training MSE"),
    Kind.TRAIN_R2: _("Training R²"),
    Kind.TEST_ACCURACY: _("Test accuracy"),
    Kind.TEST_MSE: _("Test MSE"),
    Kind.TEST_R2: _("Test R²"),
    Kind.VALIDATION_ACCURACY: _("Validation accuracy"),
    Kind.VALIDATION_MSE: _("Validation MSE"),
    Kind.VALIDATION_R2: _("Validation R²"),
    Kind.ERROR_RATE: _("Error rate"),
    Kind.OOB_ERROR: _("OOB error"),
    Kind.OOB_MSE: _("OOB MSE"),
}
# Trees that are given may never have seen the rows.
_UNTRAINED_NAMES = {
    Kind.TRAIN_ACCURACY: _("Accuracy"),
    Kind.TRAIN_MSE: _("MSE"),
    Kind.TRAIN_R2: _("R²"),
}
_SQUARES, _OOB_SQUARES = "table of squared errors", "table of squared errors out of bag"


class ScoreWorking:
    """The scores of some rows of a table. `values` has a prediction for each row of the table."""

    def __init__(self, n: Narrator, data: Dataset, rows: Positions, values: Array) -> None:
        self.n, self.data, self.values = n, data, values
        self.terms = Terms(n, rows, n.problem.weights_of(data), data)
        self.errors = n.run.errors(data, values)[self.terms.rows]

    def squared_error(self, kind: Kind, spell: Format) -> list[Block]:
        n, score = self.n, score_of(self.n, kind)

        def square(row: int) -> Expression:
            return (n.values.number(self.data.target, row) - spell(self.values[row])) ** 2

        loss = n.format(kind.digits, (), size=score)
        is_worked = score and (not n.is_tight or n.once("mean loss"))
        is_tabled = (
            n.has_said(_OOB_SQUARES)
            if kind is Kind.OOB_MSE
            else is_worked and n.was_example(_SQUARES, id(self.data))
        )
        if is_tabled:
            return self._from_table(kind)
        working = self.terms.mean(square, self.errors, loss) if is_worked else None
        return score_equation(n, self.data, kind, working)

    def _from_table(self, kind: Kind) -> list[Block]:
        """The terms stand in the table of predictions, so only their total is written."""
        n, terms, y = self.n, self.terms, self.n.letters.target
        square, weight = (y[I] - hatted(y)[I]) ** 2, n.letters.weight[I]
        formula = Summation(square) / N
        if terms.is_weighted:
            formula = Summation(weight * square) / Summation(weight)
        spell = n.format(kind.digits, (), size=score_of(n, kind))
        working = spell(weighted_total(self.errors, terms.weights)) / terms.total_weight
        return score_equation(n, self.data, kind, working, formula)

    def r_squared(self, kind: Kind, error: Kind) -> list[Block]:
        """Targets that are all equal have no R²."""
        n = self.n
        if (score := score_of(n, kind)) is None:
            return []
        parts = score_of(n, error), n.run.variance(self.data)
        top, bottom = (n.format(error.digits, (), size=value)(value) for value in parts)
        mse, variance = word_symbol(_("MSE")), word_symbol(pgettext("symbol", "Var"))
        formula = 1 - mse / variance(n.letters.target) if n.once("r2") else None
        name, result = Words(str(_name(n, kind))), n.format(kind.digits, (), size=1)(score)
        return n.work(name, 1 - top / bottom, result, formula, RUN.of(kind))

    def accuracy(self, kind: Kind) -> list[Block]:
        return self._share(kind, ~self.errors)

    def error_rate(self, kind: Kind) -> list[Block]:
        return self._share(kind, self.errors)

    def _share(self, kind: Kind, is_counted: Array) -> list[Block]:
        working = self.terms.weight_of(is_counted) / self.terms.total_weight
        return score_equation(self.n, self.data, kind, working)


def error_columns(
    n: Narrator, data: Dataset, values: Array, shown: Positions, *, is_out_of_bag: bool = False
) -> list[Heading]:
    """In brief, a table of rows marks its mistakes, or has the terms of an MSE that is worked."""
    if not (n.is_brief and data.is_labelled):
        return []
    if data.classes:
        is_wrong = n.run.errors(data, values)[shown]
        crosses = ("×" if one else "" for one in is_wrong)
        return [answers(_("Wrong"), crosses)] if is_wrong.any() else []
    if n.is_for_slides or not len(shown) == len(data) > 1:
        return []
    if is_out_of_bag:
        score = score_of(n, Kind.OOB_MSE)
        is_worked = score and n.once(_OOB_SQUARES)
    else:
        score = score_of(n, Kind.TRAIN_MSE if data is n.data else Kind.TEST_MSE)
        is_scored = score and (data is n.data or data is n.problem.test)
        is_worked = is_scored and not n.has_said("mean loss") and n.is_example(_SQUARES, id(data))
    if not is_worked:
        return []
    y, spell = n.letters.target, n.format(Kind.TRAIN_MSE.digits, (), size=score)
    return [answers((y - hatted(y)) ** 2, map(spell, n.run.errors(data, values)[shown]))]


def score_of(n: Narrator, kind: Kind) -> Any:
    return n.run.scores.get(kind.word)


def score_format(n: Narrator, scores: Sequence[Any]) -> Format:
    """For accuracies or MSEs that are set beside a run's own."""
    if n.data.classes:
        return n.format(Kind.TRAIN_ACCURACY.digits, scores, 1)
    return n.format(Kind.TRAIN_MSE.digits, (), min(filter(None, scores), default=0))


def score_equation(
    n: Narrator,
    data: Dataset,
    kind: Kind,
    working: Expression | None,
    formula: Expression | None = None,
) -> list[Block]:
    """An accuracy or an error rate for classes, and an MSE for numbers."""
    score = score_of(n, kind)
    spell = n.format(kind.digits, [score], 1) if data.classes else n.format(kind.digits, (), score)
    return n.work(score_name(_name(n, kind), data), working, spell(score), formula, RUN.of(kind))


def _name(n: Narrator, kind: Kind) -> Sentence:
    return (SCORE_NAMES if n.settings.algorithm.learns else SCORE_NAMES | _UNTRAINED_NAMES)[kind]


def score_name(name: Sentence, data: Dataset) -> Words:
    return Words(str(_("{score}, weighted", score=name) if data.weights else name))


def best_alone(n: Narrator, number: int, best: Any) -> Block:
    if n.data.classes:
        said = _(
            "Alone, the best of these trees has an accuracy of {value} on the training rows "
            "(tree {number})."
        )
    else:
        said = _(
            "Alone, the best of these trees has an MSE of {value} on the training rows "
            "(tree {number})."
        )
    return n.answer(said.filled(number=number, value=score_format(n, [best])(best)))
