"""The error of a vote, beside that of each member alone."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.expressions import Numeral, Words, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, answers
from tracer.narration.words import rows_phrase

if TYPE_CHECKING:
    from tracer.narration.vote.story import VoteStory


def errors(story: "VoteStory") -> Iterator[Block]:
    n, members = story.n, story.run.members
    kind, name = (Kind.ERROR_RATE, _("Error rate")) if members.classes else (Kind.MSE, _("MSE"))
    if members.classes:
        yield from _error_rate(story, Kind.PREDICTION, kind, _("The vote is wrong on {rows}."))
        accuracy = 1 - story.figure(RUN.of(kind))
        yield from story.work(Words(str(_("Accuracy"))), accuracy, RUN.of(Kind.ACCURACY))
    else:
        squares = [
            (n.target(row) - story.figure(n.address(RUN, row, Kind.PREDICTION))) ** 2
            for row in range(len(n.data) if len(n.data) <= n.room.terms else 0)
        ]
        working = total(squares) / len(squares) if squares else None
        yield from story.work(Words(str(name)), working, RUN.of(kind))
    if members.are_probabilities:
        said = _("The mean is wrong on {rows}.")
        yield from _error_rate(story, Kind.MEAN_PREDICTION, Kind.MEAN_ERROR_RATE, said)
    own = (story.figure(place.of(kind)) for place in story.member_places)
    yield n.say(_("Each member by itself, on the same rows:"))
    yield n.table([Heading(_("Member"), members.names), answers(name, own)])


def _error_rate(story: "VoteStory", choice: Kind, kind: Kind, said: Sentence) -> Iterator[Block]:
    n = story.n
    wrong = n.numbers(np.flatnonzero(np.array(story.run.by_row(choice)) != n.problem.y))
    yield n.answer(said.filled(rows=rows_phrase(wrong)))
    working = Numeral(str(len(wrong))) / len(n.data)
    yield from story.work(Words(str(_("Error rate"))), working, RUN.of(kind))
