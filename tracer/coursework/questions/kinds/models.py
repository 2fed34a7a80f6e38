"""Questions on the finished model."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn
from tracer.coursework.answers import Answers
from tracer.coursework.questions.blanks import blanks_by_row, each_row, new_row_table, with_blanks
from tracer.coursework.questions.question import WHOLE_MODEL, Question, QuestionKind
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator

_MOST_IMPORTANCES, _MOST_NEW_ROWS = 5, 3


def _predictions(answers: Answers, place: Address) -> list[Address]:
    return each_row(answers, place, Kind.PREDICTION)


def _ask_predictions(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    said = _("Give the finished model's prediction of {target} for each row.")
    yield n.say(said.filled(target=n.data.target.name))
    yield blanks_by_row(n, question.figures, {Kind.PREDICTION: _("Predicted")})


PREDICTIONS = QuestionKind(
    "predictions", _("Predictions"), 2, WHOLE_MODEL, _predictions, _ask_predictions
)


def _oob_error(answers: Answers, place: Address) -> list[Address]:
    return [place.of(Kind.OOB_MSE), place.of(Kind.OOB_ERROR)]


def _ask_oob_error(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    how = _(
        "Predict each row from only those trees that never saw it, and leave out any row that "
        "every tree saw."
    )
    plain, weighted = _("Give the mean squared error."), _("Give the weighted mean squared error.")
    if n.data.classes:
        plain = _("Give the share that are predicted wrongly.")
        weighted = _("Give the weighted share that are predicted wrongly.")
    yield n.say(in_turn(how, weighted if n.data.weights else plain) or ())


OOB_ERROR = QuestionKind(
    "oob_error", _("Out-of-bag error"), 2, WHOLE_MODEL, _oob_error, _ask_oob_error, room=3
)


def new_row_figures(answers: Answers, most: int | None = None) -> list[Address]:
    kinds = [Kind.PREDICTION]
    if answers.problem.settings.algorithm.fits_residuals:
        kinds.insert(0, Kind.PROBABILITY)
    numbers = range(1, len(answers.new_rows or ()) + 1)[:most]
    return [Address(new=number, kind=kind) for number in numbers for kind in kinds]


def _first_new_rows(answers: Answers, place: Address) -> list[Address]:
    return new_row_figures(answers, _MOST_NEW_ROWS)


def _ask_new_rows(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    headers: list[Sentence | str] = [n.data.target.name]
    if any(address.kind is Kind.PROBABILITY for address in question.figures):
        headers.insert(0, _("Probability of {name}", name=n.class_name(n.problem.positive_class)))
    yield n.say(_("Predict {target} with the finished model.", target=n.data.target.name))
    kinds = (Kind.PROBABILITY, Kind.PREDICTION)[-len(headers) :]
    figures = (address for address in new_row_figures(answers) if address.kind in kinds)
    yield with_blanks(new_row_table(n, answers), headers, figures)


class _NewRows(QuestionKind):
    def heading(self, answers: Answers, place: Address) -> Sentence:
        return _("New rows") if len(answers.new_rows or ()) > 1 else self.title


NEW_ROWS = _NewRows(
    "new_rows", _("A new row"), 2, WHOLE_MODEL, _first_new_rows, _ask_new_rows, room=1
)


def _importances(answers: Answers, place: Address) -> list[Address]:
    has_splits = any(tree.root.children for tree in answers.run.trees)
    if len(answers.problem.data.features) < 2 or not has_splits:
        return []
    return [Address(feature=k, kind=Kind.IMPORTANCE) for k in range(1, _MOST_IMPORTANCES + 1)]


def _ask_importances(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("Give these features' importances in the finished model."))
    table = n.table([Heading(_("Feature"), [_("Importance")])])
    names = (n.data.features[address.feature - 1].name for address in question.figures)
    yield with_blanks(table, names, question.figures)


IMPORTANCE = QuestionKind(
    "importance", _("Feature importance"), 2, WHOLE_MODEL, _importances, _ask_importances, room=2
)
