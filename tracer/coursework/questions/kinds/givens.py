"""Questions on listed learners and on given trees, and on the square tables of any model."""

from collections.abc import Iterator

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.coursework.answers import Answers
from tracer.coursework.questions.blanks import new_row_table, with_blanks
from tracer.coursework.questions.question import (
    EACH_ROUND,
    EACH_TREE,
    START,
    WHOLE_MODEL,
    Question,
    QuestionKind,
    in_words,
    just,
)
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator
from tracer.steps.matrices import compared_rows, confusion_figures, proximity_addresses

_MOST_LEARNERS, _ROWS_COMPARED = 16, 3
_DOMINANCE = in_words(
    _(
        "A learner is dominated if it makes all of another's mistakes, and more. List the "
        "numbers of those that are not."
    )
)
_LEARNER = in_words(
    _("Which learner does this round take? Give it as it is listed, or by its number.")
)


def _mistakes(answers: Answers, place: Address) -> list[Address]:
    starting = dict(answers.run.figures_at_start())
    return [address for address in starting if address.kind is Kind.MISTAKES][:_MOST_LEARNERS]


def _ask_mistakes(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    numbers = [address.part("learner") for address in question.figures]
    names = [n.problem.learners.shown(number - 1) for number in numbers]
    yield n.say(_("List the rows that each learner gets wrong."))
    table = n.table([Heading(_("No."), numbers), Heading(_("Learner"), names)])
    yield with_blanks(table, [_("Wrong on rows")], question.figures)


def _learner(answers: Answers, place: Address) -> list[Address]:
    is_chosen = answers.problem.settings.learner_order != "listed"
    return [place.of(Kind.LEARNER)] if is_chosen else []


def _leaves(answers: Answers, tree: Address) -> list[Address]:
    root = answers.node(tree.root)
    return [leaf.place.of(Kind.VALUE) for leaf in root.leaves()] if root else []


def _confusion(answers: Answers, place: Address) -> list[Address]:
    return list(dict(confusion_figures(answers.run)))


def _ask_confusion(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    said = _("Total the rows' weights by their actual and their predicted class.")
    yield n.say(said if n.data.weights else _("Count the rows by actual and by predicted class."))
    headers = [_("Predicted {name}", name=name) for name in n.class_names]
    yield with_blanks(n.table([Heading(_("Actual"), n.class_names)]), headers, question.figures)


def _proximity(answers: Answers, place: Address) -> list[Address]:
    rows = compared_rows(answers.run, answers.new_rows)
    return proximity_addresses(rows, np.argsort(rows.numbers)[:_ROWS_COMPARED]) if rows else []


def _ask_proximity(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("For each two rows, give the share of the trees in which they reach one leaf."))
    if not len(n.data):
        yield new_row_table(n, answers)
    pairs = [f"{address.part('from')}, {address.part('to')}" for address in question.figures]
    yield with_blanks(n.table([Heading(_("Rows"), pairs)]), [_("Proximity")], question.figures)


KINDS = (
    QuestionKind("mistakes", _("The learners' mistakes"), 2, START, _mistakes, _ask_mistakes),
    QuestionKind("undominated", _("Dominance"), 1, START, just(Kind.UNDOMINATED), _DOMINANCE, 1),
    QuestionKind("learner", _("The learner"), 1, EACH_ROUND, _learner, _LEARNER, room=2),
    QuestionKind("leaves", _("The leaves"), 2, EACH_TREE, _leaves, room=2),
    QuestionKind(
        "model_error", _("The error"), 1, WHOLE_MODEL, just(Kind.ERROR_RATE, Kind.TRAIN_MSE), room=1
    ),
    QuestionKind(
        "confusion", _("The confusion matrix"), 2, WHOLE_MODEL, _confusion, _ask_confusion
    ),
    QuestionKind("proximity", _("Proximities"), 2, WHOLE_MODEL, _proximity, _ask_proximity),
)
