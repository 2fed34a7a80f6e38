"""The splits that a limit on a child's size keeps out of the table of candidates."""

from collections.abc import Iterator

from tracer.basics.sentences import _, ngettext
from tracer.document.blocks import Block
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, answers
from tracer.narration.tree.gains import NodeScores
from tracer.narration.words import showing_splits

# Each split is tried singly, which is slow for more rows than this.
_ROWS_FOR_BARRED = 200


def barred_splits(scores: NodeScores) -> Iterator[Block]:
    """The splits that would leave a child too small, each with the limit that it breaks."""
    n, node, scorer = scores.n, scores.node, scores.node.scorer
    if len(node.rows) > _ROWS_FOR_BARRED or not (barred := node.barred()):
        return
    shown, reasons = barred[: n.room.candidates], []
    for split in shown:
        children = [rows for rows in scorer.divide(split, node.rows) if len(rows)]
        if (size := min(map(scorer.size, children))) < scorer.least_rows:
            reason = ngettext(
                "a child of {count} row, fewer than {least}",
                "a child of {count} rows, fewer than {least}",
                size,
                least=scorer.least_rows,
            )
        else:
            cover = min(scorer.summarise(rows).weight for rows in children)
            spell = n.printer.told_apart(cover, scorer.least_cover, n.format("gain", [cover]))
            reason = _(
                "a child with a cover of {cover}, less than {least}",
                cover=spell(cover),
                least=constant(scorer.least_cover),
            )
        reasons.append(reason)
    tests = Heading(_("Barred split"), [n.values.test(split) for split in shown])
    note = n.left_out(len(shown), showing_splits(len(barred)))
    yield n.table([tests, answers(_("It would leave"), reasons)], note)
