"""Questions on C4.5's search, and on the rows that a missing cell divides."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.coursework.answers import Answers
from tracer.coursework.questions.blanks import candidate_columns, with_blanks
from tracer.coursework.questions.question import FIRST_TREE, Question, QuestionKind
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.steps import divided

_MOST_CANDIDATES = 14


def _gains(answers: Answers, tree: Address) -> list[Address]:
    """With one candidate there is no average to speak of, and to list it would name the split."""
    root = answers.grown(tree)
    count = len(divided.candidates_among(root.offers)) if root else 0
    if not 1 < count <= _MOST_CANDIDATES:
        return []
    gains = (tree.root.of_candidate(number, Kind.NET_GAIN) for number in range(1, count + 1))
    return [*gains, tree.root.of(Kind.AVERAGE_GAIN)]


def _ask_gains(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    yield n.say(_("Work out the gain of each candidate at the root, less any charge."))
    table = n.table(candidate_columns(n, answers, question.figures))
    yield with_blanks(table, [_("Gain")], question.figures)
    if question.place.root.of(Kind.AVERAGE_GAIN) in question.figures:
        yield n.say(_("What average must a candidate's gain reach?"))


AVERAGE_GAIN = QuestionKind(
    "average_gain", _("The average gain"), 3, FIRST_TREE, _gains, _ask_gains, room=3
)


def _weights(answers: Answers, tree: Address) -> list[Address]:
    """Every split has two branches at least, so asking for those tells nothing of the tree."""
    root = answers.grown(tree)
    is_divided = root is not None and divided.division(root) is not None
    return [tree.root.child(branch).of(Kind.TOTAL_WEIGHT) for branch in (1, 2) if is_divided]


DIVIDED_ROWS = QuestionKind("divided_rows", _("Missing cells"), 2, FIRST_TREE, _weights, room=2)
