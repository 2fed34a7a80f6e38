"""The table of a node's candidate splits."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import Positions
from tracer.basics.expressions import Words
from tracer.basics.sentences import (
    Sentence,
    _,
    capitalised,
    in_turn,
    listed,
    ngettext,
    pgettext,
    separated,
)
from tracer.document.blocks import Block, Table
from tracer.narration.figures.values import SIDES
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.gains import NodeScores
from tracer.narration.words import row_list
from tracer.scoring.criteria import GainRatio, Mixture, Similarity, Summary
from tracer.scoring.criteria.classes import Misclassification
from tracer.scoring.splits import Multiway
from tracer.steps.nodes import PlacedNode, total_impurity
from tracer.steps.trees import Candidate

_ROWS_BY_NUMBER = 12
# With more classes than this, a branch's counts share one cell.
CLASS_COLUMNS = 4


def is_told_in_prose(n: Narrator) -> bool:
    """On paper, a lone tree has the room to lead into each table and to say what came of it."""
    return n.shares_tables and not n.run.is_ensemble


def candidates_of(n: Narrator, node: PlacedNode) -> list[Candidate]:
    """Those that the node's table shows."""
    pick = n.focus.candidates
    return list(
        map(node.candidate, pick(node) if pick else shown_candidates(node, n.room.candidates))
    )


def shown_candidates(node: PlacedNode, most: int) -> list[int]:
    """All if they fit. If not: the winner, its ties, each feature's best, and the next best."""
    listing = node.listing
    if len(listing.gains) <= most:
        return list(range(len(listing.gains)))
    # There may be millions, so the best are picked out without sorting them all.
    gains = listing.gains.astype(float, copy=False)
    starts = np.append(0, np.flatnonzero(listing.features[1:] != listing.features[:-1]) + 1)
    by_feature = np.array([run.argmax() for run in np.split(gains, starts[1:])]) + starts
    overall = np.flatnonzero(gains >= np.partition(gains, -most)[-most])

    def ranked(indices: Positions) -> Positions:
        return indices[np.argsort(-gains[indices], kind="stable")]

    winner = [node.winner.number - 1] if node.winner and node.winner.number else []
    wanted = [*winner, *node.tied[: most // 2], *ranked(by_feature), *ranked(overall)[:most]]
    return sorted(list(dict.fromkeys(map(int, wanted)))[:most])


def in_groups(table: Table, goes_on: Sequence[bool]) -> Table:
    """The lines of one split are chosen together, and set off from the split above."""
    if not any(goes_on):
        return table
    rows = [table.rows[0]]
    for row, is_same in zip(table.rows[1:], goes_on[1:], strict=True):
        if is_same:
            rows.append(structs.replace(row, is_chosen=rows[-1].is_chosen, goes_on=True))
        else:
            is_next = not (row.is_heading or rows[-1].is_heading)
            rows.append(structs.replace(row, starts_group=is_next))
    return structs.replace(table, rows=tuple(rows))


def branch_heading(side: Sentence) -> Sentence:
    # Translators: above the class counts of a split's yes side, or of its no side.
    return (
        _("{side} branch", side=side)
        if side in SIDES
        else pgettext("counts", "If {side}", side=side)
    )


class Branch(NamedTuple):
    name: str
    rows: Positions
    summary: Summary
    impurity: Any


class Parting(NamedTuple):
    """A candidate, and those of its branches that get a line, or a side."""

    candidate: Candidate
    branches: Sequence[Branch]
    children: Sequence[Summary]


class Style(NamedTuple):
    """What tables must agree in, to have the same columns."""

    is_multiway: bool
    names_rows: bool


class CandidateTable:
    """A line for each two-way split, with columns for each side. Many-way ones: for each branch."""

    def __init__(
        self, scores: NodeScores, candidates: Sequence[Candidate], style: Style | None = None
    ) -> None:
        self.scores, self.n, self.node = scores, scores.n, scores.node
        self.is_multiway, self.names_rows = style or self.style_for(self.node, candidates)
        self.partings = list(map(self.parting, candidates))

    @staticmethod
    def style_for(node: PlacedNode, candidates: Sequence[Candidate]) -> Style:
        is_multiway = any(isinstance(one.split, Multiway) for one in candidates)
        return Style(is_multiway, len(node.draws()) <= _ROWS_BY_NUMBER)

    def parting(self, candidate: Candidate) -> Parting:
        n, scorer = self.n, self.node.scorer
        parts = scorer.divide(candidate.split, self.node.rows)
        children = list(map(scorer.summarise, parts))
        branches = [
            Branch(n.values.branch(candidate.split, b), rows, children[b], candidate.impurities[b])
            for b, rows in enumerate(parts)
            if len(rows) or not self.is_multiway
        ]
        return Parting(candidate, branches[: n.room.terms], children)

    @property
    def listed(self) -> int:
        """How many splits the table would have if none were left out."""
        return len(self.node.listing.gains)

    def lead(self) -> Iterator[Block]:
        """What must be said before the table."""
        if is_told_in_prose(self.n) and self.n.once("candidates"):
            said = _("The table scores the candidate splits.")
            yield self.n.say(in_turn(said, *self._class_columns_said()))

    def table(self) -> Table:
        left_out = self.left_out(len(self.partings), self.listed)
        table = self.n.table(list(self.columns()), in_turn(*self.notes(), left_out), self.chosen())
        # A short list is of the best.
        return structs.replace(
            in_groups(table, self.goes_on()), is_posed=len(self.partings) == self.listed
        )

    def chosen(self) -> list[int]:
        node = self.node
        winner = (node.winner and node.children and node.winner.number) or -1
        numbers = self.by_split(lambda one: one.candidate.number)
        return [line for line, number in enumerate(numbers) if number == winner]

    def goes_on(self) -> list[bool]:
        """For each line, whether it is of the same split as the line above."""
        return [not cell for cell in self.by_split(lambda _one: 1)]

    def by_split(self, cell: Callable[[Parting], Part]) -> list[Part]:
        """A figure of a whole split goes on its first line."""
        cells: list[Part] = []
        for one in self.partings:
            cells += [cell(one), *[""] * (len(one.branches) - 1 if self.is_multiway else 0)]
        return cells

    def by_branch(
        self,
        header: Part,
        of_side: Callable[[Sentence], Part],
        cell: Callable[[Branch], Part],
        *,
        is_answer: bool = True,
    ) -> Iterator[Heading]:
        """One column if each branch has a line, and otherwise one for each side."""
        if self.is_multiway:
            yield Heading(
                header, [cell(b) for one in self.partings for b in one.branches], is_answer
            )
            return
        for at, side in enumerate(self.n.values.sides):
            yield Heading(
                of_side(side), [cell(one.branches[at]) for one in self.partings], is_answer
            )

    def columns(self) -> Iterator[Heading]:
        scores, criterion = self.scores, self.scores.criterion
        symbol, spell = scores.symbol, scores.impurity_format
        yield from self.split_columns()
        yield from self.member_columns()
        if isinstance(criterion, Similarity) and self.n.data.classes:
            cover = self.n.format("gain", (), size=self.node.record.summary.weight)
            yield from self.by_branch(
                _("Cover"),
                lambda side: _("Cover {side}", side=side),
                lambda b: cover(b.summary.weight),
            )
        yield from self.by_branch(
            symbol, lambda side: symbol[Words(str(side))], lambda b: spell(b.impurity)
        )
        yield from self.total_columns()
        yield self.gain_column()

    def gain_column(self) -> Heading:
        gains = self.by_split(lambda one: self.scores.gain_format(one.candidate.gain))
        return answers(capitalised(self.scores.criterion.gain_noun), gains)

    def total_columns(self) -> Iterator[Heading]:
        scores, node, criterion = self.scores, self.node, self.scores.criterion

        def column(header: Part, figure: Callable[[Sequence[Summary]], Any]) -> Heading:
            return answers(
                header, self.by_split(lambda one: scores.impurity_format(figure(one.children)))
            )

        if isinstance(criterion, Misclassification) and not self.n.letters.impurity:
            yield column(_("Weighted error"), node.weighted_impurity)
        elif criterion.is_per_row and not isinstance(criterion, Similarity):
            yield column(_("Weighted {symbol}", symbol=scores.symbol), node.weighted_impurity)
        else:
            yield column(_("Total {symbol}", symbol=scores.symbol), total_impurity)
        if isinstance(criterion, GainRatio):
            parent = node.record.summary
            yield column(scores.information, partial(criterion.information_gain, parent))
            yield column(scores.split_information, partial(criterion.split_information, parent))

    def split_columns(self) -> Iterator[Heading]:
        yield Heading(
            _("Split"), self.by_split(lambda one: self.n.values.test(one.candidate.split))
        )
        if self.is_multiway:
            yield Heading(_("Branch"), [b.name for one in self.partings for b in one.branches])

    @property
    def shows_classes(self) -> bool:
        return isinstance(self.scores.criterion, Mixture)

    def member_columns(self) -> Iterator[Heading]:
        """Each branch's count or weight of each class, or else its rows."""
        n, scores = self.n, self.scores
        columns = partial(self.by_branch, is_answer=False)
        if not self.shows_classes:
            if self.names_rows:
                yield from columns(_("Rows"), lambda side: _("Rows {side}", side=side), self._rows)
            else:
                yield from columns(_("Size"), lambda side: _("Size {side}", side=side), self._size)
        elif len(n.class_names) > CLASS_COLUMNS:
            yield from columns(_("Classes"), capitalised, lambda b: scores.class_weights(b.summary))
        elif self.lists_classes:
            yield from columns(_("Classes"), capitalised, self._by_class)
        else:
            by_class = [list(self._class_columns(code)) for code in range(len(n.class_names))]
            yield from (column for side in zip(*by_class, strict=True) for column in side)

    @property
    def lists_classes(self) -> bool:
        """Two sides with a column for each of three classes would be too wide for a page."""
        return not self.is_multiway and 2 < len(self.n.class_names) <= CLASS_COLUMNS

    def _by_class(self, branch: Branch) -> Part:
        return separated(map(self.scores.class_weight, branch.summary.centre))

    def _class_columns(self, code: int) -> Iterator[Heading]:
        name, weight = self.n.class_name(code), self.scores.class_weight
        columns = self.by_branch(
            name,
            lambda side: _("{side}: {name}", side=branch_heading(side), name=name),
            lambda b: weight(b.summary.centre[code] if len(b.rows) else 0),
            is_answer=False,
        )
        for column, side in zip(columns, self.n.values.sides, strict=False):
            yield (
                column if self.is_multiway else column._replace(tiers=(branch_heading(side), name))
            )

    def _rows(self, branch: Branch) -> str:
        return row_list(self.n.numbers(self.node.draws(branch.rows)))

    def _size(self, branch: Branch) -> int:
        return len(self.node.draws(branch.rows))

    def _class_columns_said(self) -> Iterator[Sentence]:
        n = self.n
        if not self.shows_classes or self.is_multiway or not (n.is_full or n.once("class columns")):
            return
        if self.scores.has_weights:
            yield _("For each branch, the table has the weight of each class.")
        elif len(n.class_names) > 2:
            yield _("For each branch, the table counts the rows of each class.")
        else:
            said = _("The columns {names} count each branch's rows by {target}.")
            yield said.filled(names=listed(n.class_names), target=n.data.target.name)
        if self.lists_classes:
            yield _("They are in the order {names}.", names=separated(n.class_names))

    def notes(self) -> Iterator[Sentence | None]:
        n = self.n
        yield from self._class_columns_said()
        if any(sum(c.weight > 0 for c in one.children) > n.room.terms for one in self.partings):
            yield _("Only a split's first {count} branches are listed.", count=n.room.terms)
        if self.node.scorer.limits_sides and not self.node.offers and n.once("small sides"):
            yield _("A split that would leave a child too small is no candidate.")

    def left_out(self, shown: int, count: int) -> Sentence | None:
        if len(self.n.data.features) == 1:
            showing = ngettext(
                "Showing {shown} of {count} candidate, the best",
                "Showing {shown} of {count} candidates, the best",
                count,
            )
        else:
            showing = ngettext(
                "Showing {shown} of {count} candidate, the best overall and by feature",
                "Showing {shown} of {count} candidates, the best overall and by feature",
                count,
            )
        return None if self.n.focus.candidates else self.n.left_out(shown, showing)
