"""A part's hint: the formulas that its figures call for, in letters only."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import PRUNING_KINDS, Kind
from tracer.basics.sentences import _
from tracer.coursework.answers import rank_of, round_of
from tracer.coursework.online.forms import QuizForm, QuizPart
from tracer.coursework.papers.method import Topic, method_by_topic
from tracer.document.blocks import Block

_FOLLOW = _(
    "In each tree, start at the root and take the branch that the row's values call for, until "
    "you come to a leaf."
)
# For figures that no formula of the method gives.
_IN_WORDS = {
    Kind.OUT_OF_BAG: _("They are the rows that were never drawn for this tree."),
    Kind.LOSS: _("Work out each row's loss from its updated prediction, and take the mean."),
    **dict.fromkeys((Kind.OOB_ERROR, Kind.OOB_MSE, Kind.CONFUSION, Kind.PROXIMITY), _FOLLOW),
}


def hint_for(form: QuizForm, part: QuizPart) -> list[Block]:
    n = form.story.n
    with n.afresh():
        method = {topic: list(blocks) for topic, blocks in method_by_topic(form.story, form.paper)}
    method["questions"] = [
        b for q in part.questions for b in q.kind.formulas(n, form.paper.answers)
    ]
    about = (
        address for question in part.questions for address in question.worked or question.figures
    )
    topics = {"questions", *(topic for address in about for topic in _topics(address))}
    said = [_IN_WORDS[a.kind] for a in part.asked if a.kind in _IN_WORDS][:1]
    if not said and form.story.searches_splits and any(a.new or a.validation for a in part.asked):
        said = [_FOLLOW]
    formulas = [block for topic, blocks in method.items() if topic in topics for block in blocks]
    if part.asked and not (said or formulas):
        formulas = [block for blocks in method.values() for block in blocks]
    return [*map(n.say, said), *formulas]


def _topics(address: Address) -> Iterator[Topic]:
    if address.kind is Kind.IMPORTANCE:
        yield "importance"
    elif address.kind in PRUNING_KINDS:
        yield "pruning"
    elif address.is_node:
        yield from ("splits", "leaves", "pruning")
    elif address.is_in_tree:
        yield "leaves" if address.kind is Kind.VALUE else "splits"
    elif address.kind is Kind.LOSS or _comes_before_trees(address):
        yield "before_trees"
    else:
        yield "after_trees"


def _comes_before_trees(address: Address) -> bool:
    return not round_of(address) or bool(address.round and rank_of(address) < rank_of(address.root))
