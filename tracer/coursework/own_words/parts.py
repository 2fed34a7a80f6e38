"""The teacher's parts, with the questions that each asks on one run."""

from collections.abc import Hashable
from fractions import Fraction

from tracer.basics.addresses import read_address, read_place
from tracer.basics.errors import TracerError, blaming
from tracer.coursework.answers import Answers, round_of
from tracer.coursework.options import PASSAGES, Options, OwnPart
from tracer.coursework.own_words.markup import placeholders_in
from tracer.coursework.papers.parts import Part
from tracer.coursework.questions.choosing import choose_questions
from tracer.coursework.questions.question import Question
from tracer.coursework.questions.registry import FIGURE


def own_parts(answers: Answers, options: Options) -> tuple[Part, ...]:
    """The questions are chosen together, so that no figure is asked for twice."""

    def asking(entries: tuple[str, ...]) -> tuple[Question, ...]:
        return choose_questions(answers, options._replace(questions=entries)) if entries else ()

    wanted = []
    for number, own in enumerate(options.parts, start=1):
        with blaming(f"In part {number}:"):
            wanted.append(set(map(_identity, asking(own.ask))))
    every = asking(tuple(entry for own in options.parts for entry in own.ask))
    left, parts = {_identity(question): question for question in every}, []
    for number, (own, identities) in enumerate(zip(options.parts, wanted, strict=True), start=1):
        questions = tuple(left.pop(one) for one in list(left) if one in identities)
        with blaming(f"In part {number}:"):
            parts.append(_part(own, questions, options))
    return tuple(parts)


def rounds_solved(answers: Answers, parts: tuple[Part, ...]) -> int:
    """How many rounds the teacher's solutions go into."""
    names = (name for part in parts for name in placeholders_in(part.solution))
    rounds = (_round_of(answers, name) for name in names if name not in PASSAGES)
    return int(min(max(rounds, default=0), len(answers.run.rounds)))


def _round_of(answers: Answers, name: str) -> float:
    if address := read_address(name.removesuffix(".working")):
        return round_of(address)
    return read_place(name)[0].round or (0 if answers.run.is_ensemble else 1)


def _identity(question: Question) -> Hashable:
    return question.figures if question.kind is FIGURE else (question.kind, question.place)


def _part(own: OwnPart, questions: tuple[Question, ...], options: Options) -> Part:
    if own.ask and not questions:
        raise TracerError("Other parts ask for all that this one does. Ask for each figure once.")
    if len({bool(question.figures) for question in questions}) > 1:
        raise TracerError(
            "It asks both for figures and for something that you mark by hand. Make two parts."
        )
    for source in own.text, own.solution:
        placeholders_in(source)
    part = Part(questions, own.title, own.text.strip() and own.text, own.solution, space=own.space)
    points = options.points if isinstance(options.points, Fraction) else None
    points = points if own.points is None else own.points
    if points is None:
        return part if questions else part.worth(Fraction(1))
    return part.worth(points)
