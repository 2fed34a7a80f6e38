"""Making a piece with options. One that doesn't suit the piece is refused, never ignored."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from msgspec import structs

from tracer.basics import limits
from tracer.basics.addresses import read_address
from tracer.basics.arithmetic import QUANTITIES
from tracer.basics.errors import TracerError
from tracer.basics.sentences import grouped, in_turn, ngettext
from tracer.document.blocks import Table, Text, TreeNode
from tracer.document.walking import blocks_of, changed
from tracer.narration.focus import UNFOCUSED, Focus
from tracer.narration.words import count_draws, count_rows
from tracer.settings.piece_options import Options
from tracer.solutions import reshaping
from tracer.solutions.reshaping import Blocks, Unsuited
from tracer.solutions.solution import Solution
from tracer.steps.figures import Figures
from tracer.steps.nodes import PlacedNode

_WIDE = ("features", "trees")
_LONG = ("candidates", "leaves", *_WIDE)


def with_options(
    name: str,
    blocks: Blocks,
    options: Options,
    solution: Solution,
    make: Callable[[Solution, Focus], Blocks],
) -> Blocks:
    """`blocks` are the piece without options, and `make` makes it again."""
    if options == Options():
        return blocks
    suiting, best = partial(_suiting, name), _Best(options.top or 0)
    focus = _focus_for(options, blocks)._replace(candidates=best.pick if options.top else None)
    if options.digits:
        with suiting("digits"):
            solution = _rounded(solution, options, make)
    blocks = make(solution, focus)
    if options.top:
        with suiting("top"):
            blocks = best.noted(blocks)
    if options.after is not None:
        with suiting("after"):
            nodes = _Nodes(solution)
            blocks = reshaping.after_splits(blocks, options.after, nodes.turn, nodes.size)
    if options.rows:
        with suiting("rows"):
            blocks = reshaping.with_rows(blocks, options.rows)
    if options.columns:
        with suiting("columns"):
            blocks = reshaping.with_columns(blocks, options.columns)
    if options.blank:
        with suiting("blank"):
            blocks = reshaping.blanked(blocks, () if options.blank is True else options.blank)
    return blocks


@contextmanager
def _suiting(name: str, option: str) -> Iterator[None]:
    try:
        yield
    except Unsuited as reason:
        raise TracerError(f'The option {option} doesn\'t suit "{name}", which {reason}.') from None


def _focus_for(options: Options, blocks: Blocks) -> Focus:
    """Whatever an option may ask for must be there, although the piece is usually abridged."""
    tables = blocks_of(Table, blocks)
    is_of_rows = any(row.number for table in tables for row in table.rows)
    unlimited = [
        *(_WIDE if options.columns else ()),
        *(_LONG if options.rows and not is_of_rows else ()),
        *(["leaves"] if options.after is not None or (options.blank and not tables) else ()),
    ]
    return Focus(tuple(unlimited), options.rows or ())


def _rounded(
    solution: Solution, options: Options, make: Callable[[Solution, Focus], Blocks]
) -> Solution:
    if solution.run.problem.arithmetic.is_hand:
        raise Unsuited("was worked by hand, with the run's own digits")
    asked = dict(options.digits or {})
    # The setting spares some quantities from a small default. Here the piece itself was named.
    places = dict.fromkeys(QUANTITIES, asked.pop("default")) if "default" in asked else {}
    places, usual = places | asked, dict(solution.showing.digits or {})
    fine, finer = (
        make(solution.with_digits(usual | dict.fromkeys(places, count)), UNFOCUSED)
        for count in (limits.DIGITS - 1, limits.DIGITS)
    )
    if fine == finer:
        raise Unsuited("has no figure that these digits would round")
    return solution.with_digits(usual | places)


class _Best:
    """Picks a node's best candidates, best first, and then says what it left out."""

    def __init__(self, count: int) -> None:
        self.count, self.total, self.level = count, 0, 0

    def pick(self, node: PlacedNode) -> list[int]:
        gains = node.listing.gains.astype(float)
        if not len(gains):
            return []
        ranked = np.argsort(-gains, kind="stable")[: self.count]
        last, margin = gains[ranked[-1]], node.margin(gains[ranked[-1]])
        # Gains that differ only by rounding are a tie: the winner first, and then as listed.
        leading = sorted(node.best_indices(), key=lambda index: index != _winner(node))
        level = np.flatnonzero(np.abs(gains - last) <= margin).tolist()
        ahead = ranked[gains[ranked] > last + margin].tolist()
        best = list(dict.fromkeys([*leading, *ahead, *level]))[: self.count]
        self.total = len(gains)
        self.level = len(set(level) - set(best)) if best[-1] in level else 0
        return best

    def noted(self, blocks: Blocks) -> Blocks:
        if not (self.total and blocks_of(Table, blocks)):
            raise Unsuited("has no table of candidates")
        if self.count >= self.total:
            return blocks
        note = in_turn(
            ngettext(
                "The best of {total} candidates.",
                "The best {count} of {total} candidates.",
                self.count,
                total=grouped(self.total),
            ),
            ngettext(
                "{count} other ties with the last shown.",
                "{count} others tie with the last shown.",
                self.level,
            )
            if self.level
            else None,
        )

        def annotated(table: Table) -> Table:
            both = in_turn(table.note or None, note)
            return structs.replace(table, note=tuple(both.parts()) if both else ())

        return changed(blocks, Table, annotated)


def _winner(node: PlacedNode) -> int | None:
    return node.winner.number - 1 if node.winner and node.winner.number else None


class _Nodes:
    """What the records know of a drawn node."""

    def __init__(self, solution: Solution) -> None:
        self._figures = Figures(solution.run)

    def turn(self, drawn: TreeNode) -> int:
        node = self._node(drawn)
        return node.record.turn if node else 0

    def size(self, drawn: TreeNode) -> Text:
        if drawn.detail or not (node := self._node(drawn)) or not len(node.rows):
            return drawn.detail
        count = count_rows if node.tree.targets.counts is None else count_draws
        return (str(count(len(node.draws()))),)

    def _node(self, drawn: TreeNode) -> PlacedNode | None:
        place = read_address(drawn.address)
        return self._figures.node(place, before_pruning=False) if place else None
