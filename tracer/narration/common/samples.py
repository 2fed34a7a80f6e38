"""The rows that a round draws."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Positions
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, ngettext, separated
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import Piece, StepPlan
from tracer.narration.words import count_draws, full_list

_DRAWS_LISTED = 25


def plan_sample(
    n: Narrator, number: int, sample: Positions, title: Sentence, drawn: Sentence, *more: Piece
) -> StepPlan:
    """`drawn` says how they were drawn, and has a place for the {rows}."""
    place = Address(round=number)
    make = partial(_sample, n, place.of(Kind.SAMPLE), sample, drawn)
    piece = Piece(place, "sample", _("The rows that were drawn"), make)
    return StepPlan(piece.name, title, [piece, *more], sorted(set(n.numbers(sample))))


def _sample(n: Narrator, address: Address, sample: Positions, drawn: Sentence) -> Iterator[Block]:
    """The rows in the order drawn, and how often each one was."""

    def ending_with(sentence: Sentence, positions: Positions) -> Sentence:
        most = len(positions) if n.is_full or len(positions) <= _DRAWS_LISTED else 10
        rows = separated(n.data.numbers[positions[:most]].tolist())
        return full_list(sentence.filled(rows=rows), is_whole=most == len(positions))

    if address in n.replaced and not n.problem.library:
        yield n.say(ending_with(_("Given: rows {rows}"), sample), tone="notice")
        own = n.replaced[address]
        if own is not None and not n.is_brief and (n.is_full or n.once("given sample")):
            seeded = ending_with(_("The seed would have drawn {rows}"), np.asarray(own))
            yield n.say(seeded, tone="aside")
    else:
        yield n.say(ending_with(drawn, sample))
    counts = n.run.times_drawn(sample)
    if counts.max() > 1 and not (n.is_brief and len(sample) <= _DRAWS_LISTED):
        sizes = ngettext(
            "The sample has {draws} of {count} distinct row.",
            "The sample has {draws} of {count} distinct rows.",
            int(np.count_nonzero(counts)),
            draws=count_draws(len(sample)),
        )
        yield n.say(sizes)
        if len(n.rows) == len(n.data) and not n.is_brief:
            times = [answers(n.number(row), [counts[row]]) for row in n.rows]
            yield n.table([Heading(_("Row"), [_("Times drawn")]), *times])
