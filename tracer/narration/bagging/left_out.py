"""The chance that a bootstrap sample leaves a row out, beside the share that it did."""

from collections.abc import Iterator
from functools import partial

from tracer.basics.addresses import RUN
from tracer.basics.expressions import Expression, Group, Symbol, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, pgettext
from tracer.document.blocks import Block
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import Piece
from tracer.steps.families.bagging import BagRun


def plan_left_out(n: Narrator, run: BagRun) -> Piece:
    summary = _("The chance that a row is left out, and the share that was")
    return Piece(RUN, "left_out", summary, partial(_left_out, n, run))


def _left_out(n: Narrator, run: BagRun) -> Iterator[Block]:
    size, *others = {len(round_.sample) for round_ in run.rounds}
    chance, share = run.chance_left_out, run.share_left_out
    spell = n.format("probability", [chance, share], size=1)
    name = _("Mean chance that a row is left out")
    working: Expression | None = None
    if run.draws_evenly and not others:
        name = _("Chance that a row is left out")
        working = Group(1 - constant(1) / len(n.data)) ** size
    # A long name can't break, so in a paragraph it would leave the lines loose.
    is_short = n.is_brief and working is not None
    event = Symbol("P")(Words(str(pgettext("event", "left out"))))
    yield n.say(_("A row is left out of a sample when every draw misses it:"))
    address = RUN.of(Kind.LEFT_OUT)
    yield from n.work(
        event if is_short else Words(str(name)), working, spell(chance), address=address
    )
    yield n.say(_("Random samples leave out that share of the rows on average. In these samples:"))
    counted = constant(run.times_left_out) / (constant(len(run.rounds)) * len(n.data))
    name, address = _("Share left out"), RUN.of(Kind.LEFT_OUT_SHARE)
    yield from n.work(Words(str(name)), counted, spell(share), address=address)
