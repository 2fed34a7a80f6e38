"""What a quiz says of decimal places. A platform that compares text can't do without it."""

from collections.abc import Iterator, Sequence

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, clauses, listed, ngettext
from tracer.coursework.answers import COUNTS
from tracer.coursework.papers.paper import Paper
from tracer.coursework.questions.question import Question


def places_to_give(
    paper: Paper, questions: Sequence[Question], *, if_alike: bool = False
) -> Sentence | None:
    """With `if_alike`, nothing is said unless all the numbers take the same places."""
    asked = (address for question in questions for address in _to_round(question))
    numbers = map(paper.answers.figure_of, filter(paper.answers.is_number, asked))
    places = {a.kind: paper.terms.places_of(a) for a in numbers if a.kind and a.kind not in COUNTS}
    if len(set(places.values())) == 1:
        return ngettext(
            "Give numbers to {count} decimal place.",
            "Give numbers to {count} decimal places.",
            max(places.values()),
        )
    if if_alike or not places:
        return None
    nouns = {count: [k.noun for k in places if places[k] == count] for count in places.values()}
    each = (_("{count} for {figures}", count=c, figures=listed(own)) for c, own in nouns.items())
    return _("Decimal places: {places}.", places=clauses(each))


def _to_round(question: Question) -> Iterator[Address]:
    """A correction's own places would tell which line has the slip, so every line's are given."""
    for address in question.figures:
        yield from question.worked if address.kind is Kind.CORRECTION else (address,)
