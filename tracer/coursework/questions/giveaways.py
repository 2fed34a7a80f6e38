"""A question that prints figures can't share a sheet with one that asks for them."""

from collections.abc import Iterator, Sequence

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers
from tracer.coursework.questions.question import Question


def refuse_giveaways(answers: Answers, questions: Sequence[Question]) -> None:
    for showing in (question for question in questions if question.shown):
        told = {figure for address in showing.shown for figure in _told_by(answers, address)}
        told -= set(answers.problem.givens)
        for asking in (question for question in questions if question is not showing):
            if figure := next((a for a in asking.about if _figure(answers, a) in told), None):
                raise TracerError(
                    f'"{_name(showing)}" gives away {figure}, which "{_name(asking)}" asks about. '
                    "Drop one, or set them on different rounds or sheets."
                )


def _told_by(answers: Answers, address: Address) -> Iterator[Address]:
    """The figure, and those that can be read off it with no arithmetic."""
    yield _figure(answers, address)
    if address.kind in (Kind.OUTPUT, Kind.RAW_WEIGHT, Kind.WEIGHT) and address.round:
        yield address.tree.of(Kind.HEAVIER_ROWS)
    if address.kind is Kind.OUTPUT:
        yield from map(answers.figure_of, answers.nodes(address.tree))
    node = answers.node(address) if address.kind is Kind.GAIN else None
    if node and node.winner and address.candidate == node.winner.number:
        yield address.node.of(Kind.GAIN)


def _figure(answers: Answers, address: Address) -> Address:
    return answers.figure_of(address) if address.is_node else address


def _name(question: Question) -> str:
    is_by_address = question.kind.name == "figure"
    return str(question.figures[0]) if is_by_address else question.place.named(question.kind.name)
