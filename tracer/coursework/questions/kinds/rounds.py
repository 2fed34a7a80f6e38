"""Questions on the start, and on what a round does before and after its trees."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.coursework.answers import Answers
from tracer.coursework.questions.blanks import blanks_by_row, each_row
from tracer.coursework.questions.question import (
    EACH_ROUND,
    EACH_TREE,
    START,
    Question,
    QuestionKind,
    in_words,
    just,
)
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator


def _scores(answers: Answers, place: Address) -> list[Address]:
    count = sum(len(round_.trees) for round_ in answers.run.rounds[:1])
    return [place.in_class(score, count) for score in range(count)]


def _start(answers: Answers, place: Address) -> list[Address]:
    kinds = (Kind.INIT, Kind.PROBABILITY) if answers.problem.settings.init is None else ()
    return [score.of(kind) for kind in kinds for score in _scores(answers, place)]


INIT = QuestionKind("init", _("The start"), 1, START, _start, room=1)


_NEVER_SEEN = in_words(_("List the rows that this tree never sees."))
OUT_OF_BAG = QuestionKind(
    "out_of_bag", _("Out-of-bag rows"), 1, EACH_ROUND, just(Kind.OUT_OF_BAG), _NEVER_SEEN
)


def _residuals(answers: Answers, tree: Address) -> list[Address]:
    return each_row(answers, tree, Kind.RESIDUAL)


def _ask_residuals(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("Give each row's pseudo-residual."))
    yield blanks_by_row(n, question.figures, {Kind.RESIDUAL: n.letters.residual})


RESIDUALS = QuestionKind(
    "residuals", _("Pseudo-residuals"), 2, EACH_TREE, _residuals, _ask_residuals, in_three_rounds=1
)


def _update(answers: Answers, place: Address) -> Iterator[Address]:
    if answers.problem.settings.algorithm.fits_residuals:
        for kind in (Kind.PREDICTION, Kind.PROBABILITY)[: 2 if answers.problem.data.classes else 1]:
            for score in _scores(answers, place):
                yield from each_row(answers, score, kind)


def _ask_update(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    if n.data.classes:
        yield n.say(_("Give each row's new score and probability."))
    else:
        yield n.say(_("Give each row's new prediction."))
    model, p = n.letters.model[question.place.round], n.letters.probability
    yield blanks_by_row(n, question.figures, {Kind.PREDICTION: model, Kind.PROBABILITY: p})


UPDATE = QuestionKind(
    "update", _("The update"), 2, EACH_ROUND, _update, _ask_update, room=1, in_three_rounds=2
)

LOSS = QuestionKind("loss", _("The loss"), 1, EACH_ROUND, just(Kind.LOSS), room=2)

ERROR_AND_ALPHA = QuestionKind(
    "error_and_alpha", _("Error and say"), 2, EACH_ROUND, just(Kind.ERROR, Kind.ALPHA), room=2
)


def _weights(answers: Answers, place: Address) -> list[Address]:
    return each_row(answers, place, Kind.WEIGHT)


def _ask_weights(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("Give each row's new weight, scaled so that the weights total 1."))
    yield blanks_by_row(n, question.figures, {Kind.WEIGHT: n.letters.weight})


# Nothing uses the last weights, and their absence would betray a perfect tree.
_BUT_THE_LAST = EACH_ROUND._replace(usual=lambda places: places[:-1] or places)
WEIGHTS = QuestionKind("weights", _("The new weights"), 2, _BUT_THE_LAST, _weights, _ask_weights)
