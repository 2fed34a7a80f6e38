"""The chance that a bootstrap sample leaves a row out, beside the share that it did."""

from collections.abc import Iterator
from functools import partial

from tracer.basics.addresses import RUN
from tracer.basics.expressions import Expression, Group, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, in_turn
from tracer.document.blocks import Block, side_by_side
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
    lines = n.work(Words(str(name)), working, spell(chance), address=RUN.of(Kind.LEFT_OUT))
    counted = constant(run.times_left_out) / (constant(len(run.rounds)) * len(n.data))
    name, address = _("Share left out"), RUN.of(Kind.LEFT_OUT_SHARE)
    lines += n.work(Words(str(name)), counted, spell(share), address=address)
    # Such long names can't break, so in a paragraph they would leave its lines loose.
    yield from [side_by_side(*lines)] if n.is_brief else lines
    if not n.is_tight:
        return
    if n.printer.numeral(spell(share)) == n.printer.numeral(spell(chance)):
        here = _("Here the share is about the same.")
    else:
        here = _("Here the share is larger.") if share > chance else _("Here the share is smaller.")
    meaning = _("With random draws, the share equals the chance on average.")
    yield n.answer(in_turn(meaning, here))
