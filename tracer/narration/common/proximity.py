"""Proximities: how often two rows reach the same leaf."""

from collections.abc import Iterator
from functools import cached_property, partial

from tracer.basics.addresses import RUN
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import Numeral
from tracer.basics.sentences import Sentence, _, in_turn, pgettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.figures.notation import word_symbol
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import Name, Piece, StepPlan
from tracer.narration.words import showing_rows, showing_trees
from tracer.steps.matrices import (
    compared_rows,
    leaves_reached,
    proximity_address,
    proximity_matrix,
    times_together,
)

# Past this a matrix is no longer something to read.
_MOST_ROWS = 200


def plan_proximity(n: Narrator, shown_in: frozenset[str]) -> Iterator[StepPlan]:
    first = compared_rows(n.run, n.new_rows)
    parts = [("proximity", _("Proximities"), first)]
    if first is n.data:
        parts.append(("new_proximity", _("Proximities of the new rows"), n.new_rows))
    for word, title, rows in parts:
        if rows and len(rows) > 1:
            told = _Proximities(n, rows, has_addresses=rows is first)
            piece = partial(Piece, RUN, shown_in=shown_in)
            pieces = [
                piece(
                    f"{word}_leaves", _("The leaf that each row reaches in each tree"), told.leaves
                ),
                piece(f"{word}_example", _("The working of one proximity"), told.example),
                piece(word, _("How often each two rows share a leaf"), told.matrix),
            ]
            yield StepPlan(Name(RUN, word), title, pieces)


class _Proximities:
    def __init__(self, n: Narrator, rows: Rows, *, has_addresses: bool) -> None:
        self.n, self.rows, self.has_addresses = n, rows, has_addresses
        self.header: Sentence = _("Row") if rows is n.data else _("New row")

    @cached_property
    def shown(self) -> Positions:
        return self.n.shown_rows(self.rows)[:_MOST_ROWS]

    @cached_property
    def numbers(self) -> list[int]:
        return list(self.rows.numbers[self.shown].tolist())

    @cached_property
    def reached(self) -> Array:
        return leaves_reached(self.n.run, self.rows)[:, self.shown]

    def leaves(self) -> Iterator[Block]:
        n, lines = self.n, self.reached[: self.n.room.trees]
        columns = [
            answers(_("Tree {number}", number=number), [k if k > 0 else "–" for k in line.tolist()])
            for number, line in enumerate(lines, start=1)
        ]
        note = in_turn(
            _("The leaf that each row reaches. Leaves are numbered as they are drawn."),
            n.left_out(len(lines), showing_trees(len(self.reached))),
        )
        yield n.table([Heading(self.header, self.numbers), *columns], note)

    def example(self) -> Iterator[Block]:
        n, pair = self.n, self.reached[:, :2]
        yield n.say(
            _("The proximity of two rows is the share of trees in which they reach one leaf.")
        )
        if len(self.numbers) > 1:
            first, second = self.numbers[:2]
            name = word_symbol(pgettext("symbol", "prox"))(
                Numeral(str(first)), Numeral(str(second))
            )
            working = Numeral(str(times_together(pair)[0, 1])) / len(pair)
            share = proximity_matrix(n.run, pair)[0, 1]
            address = proximity_address(first, second) if self.has_addresses else None
            yield from n.work(name, working, n.format("score", [share], 1)(share), address=address)

    def matrix(self) -> Iterator[Block]:
        n, shares = self.n, proximity_matrix(self.n.run, self.reached)
        spell = n.format("score", shares.ravel(), 1)
        columns = (
            answers(k, map(spell, line)) for k, line in zip(self.numbers, shares, strict=True)
        )
        note = n.left_out(len(self.numbers), showing_rows(len(self.rows)))
        yield n.table([Heading(self.header, self.numbers), *columns], note)
