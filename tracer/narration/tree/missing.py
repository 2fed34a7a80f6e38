"""Missing cells in a tree: gains on the known rows, and rows divided among the branches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.expressions import Expression, Group, Numeral, Quantity, Symbol, Words, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, listed, ngettext
from tracer.document.blocks import Block
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import share_of, weight_format
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.candidates import Branch, CandidateTable, Parting
from tracer.narration.tree.gains import KNOWN, KNOWN_SHARE, NodeScores
from tracer.narration.words import rows_phrase, showing_rows
from tracer.scoring.averages import ratio
from tracer.scoring.criteria import GainRatio
from tracer.scoring.fractional import Assessment
from tracer.scoring.splits import Split
from tracer.steps import divided
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Candidate

# In brief, a sentence gives the shares of so many branches, in place of a table.
_SHARES_IN_WORDS = 4


def missing_rules(n: Narrator, is_abridged: bool) -> Iterator[Sentence]:
    """For the conventions, where any row of the run lacks a value."""
    if n.settings.missing == "fractional":
        yield from _fractional_rules(n, is_abridged)
    elif not n.problem.library:
        yield from _default_branch_rules(n)
    else:
        yield _("A missing cell is shown as ?. Each split names the branch that such rows take.")


def _fractional_rules(n: Narrator, is_abridged: bool) -> Iterator[Sentence | Any]:
    parted = _(
        "A missing cell is shown as ?. A row that lacks the value tested is divided among the "
        "branches as the other rows are."
    )
    problem, limit = n.problem, _("Limits on size count it in part too.")
    if problem.least_in_leaf == 1 and problem.least_to_split == 2:
        limit = _("A node with at most one row in all is a leaf.")
    if n.data.classes:
        mixed = _(
            "To predict its class, we take a weighted mean of the class shares in the leaves that "
            "it reaches, and pick the largest."
        )
    else:
        mixed = _("It is predicted by a weighted mean of the leaves that it reaches.")
    # A lone tree's solution works the prediction of such a row.
    is_worked = is_abridged and not n.run.is_ensemble and n.data.has_gaps and n.is_small
    # C4.5's own rules say that sizes are weights.
    has_limit = n.data.has_gaps and not problem.conventions.is_c45
    yield in_turn(parted, None if is_worked else mixed, limit if has_limit else None)


def _default_branch_rules(n: Narrator) -> Iterator[Sentence | Any]:
    tried = _(
        "A missing cell is shown as ?. The rows that lack a value stay together, and each split is "
        "tried with them on each of its branches."
    )
    is_many_way = n.settings.category_split == "multiway"
    is_two_way = not is_many_way or len(n.problem.categorical) < len(n.data.features)
    alone = _("One more candidate parts them from all the known rows.")
    if n.settings.tie_break == "highest" and len(n.problem.categorical) < len(n.data.features):
        tie = _("On a tie they take a threshold's {yes} branch, and otherwise the later branch.")
        tie = tie.filled(yes=n.values.sides[0])
    else:
        tie = _("On a tie they take the later branch.")
    yield in_turn(tried, alone if is_two_way and not n.problem.pool else None, tie)
    yield _(
        "If no row of a node lacks its feature, a missing value takes the last branch. If no "
        "training row at all does, it takes the first."
    )


def known_rows_rule(scores: NodeScores) -> Iterator[Block]:
    """What follows the formulas of a gain."""
    n, criterion = scores.n, scores.criterion
    if not n.data.has_gaps:
        return
    if scores.is_ratio:
        rule = _(
            "The gain uses only the rows whose value is known, and {share} is their share of the "
            "node's weight. In {spread}, rows with no value count as one more branch.",
            spread=scores.split_information,
        )
    elif criterion.is_per_row:
        rule = _(
            "A split's {gain} is that of the rows whose value is known, times {share}, their "
            "share of the weight."
        )
    else:
        rule = _("A split's {gain} is worked out on the rows whose value is known.")
    yield n.say(rule.filled(gain=criterion.gain_noun, share=KNOWN_SHARE))


def gain_on_known_rows(
    scores: NodeScores, split: Split, address: Address | None, with_children: bool
) -> Iterator[Block]:
    n, node, criterion, spell = scores.n, scores.node, scores.criterion, scores.impurity_format
    parts, whole = divided.assessment(node, split), node.record.summary.weight
    branches = [
        (b, rows) for b, rows in enumerate(node.scorer.divide(split, node.rows)) if len(rows)
    ]
    groups = [(n.values.branch(split, b), rows, parts.children[b]) for b, rows in branches]
    children = [child for _name, _rows, child in groups]
    if parts.unknown:
        groups.insert(0, (str(KNOWN), np.concatenate([rows for _b, rows in branches]), parts.known))
    if n.is_brief:
        groups = [group for group in groups if group[-1].impurity][:1]
    for name, rows, summary in groups if with_children and len(groups) <= n.room.terms else ():
        mean, working = scores.impurity_working(rows, summary, Words(name))
        yield from mean
        yield from n.work(
            n.letters.of_criterion(criterion)[Words(name)], working, spell(summary.impurity)
        )

    def share(part: Any, of: Any) -> Expression:
        return share_of(scores.terms, part, of)

    shares = [share(child.weight, parts.known.weight) for child in children]
    impurities = [spell(child.impurity) for child in children]
    gain = criterion.gain_formula(spell(parts.known.impurity), shares, impurities)
    if parts.unknown and criterion.is_per_row:
        gain = share(parts.known.weight, whole) * Group(gain)
    if isinstance(criterion, GainRatio):
        weights = [child.weight for child in children] + [parts.unknown] * bool(parts.unknown)
        information, spread = spell(parts.decrease), spell(parts.split_information)
        index = node.index_of(split) if node.offers else None
        net = None if index is None else node.place.of_candidate(index + 1, Kind.NET_GAIN)
        yield from n.work(
            scores.information, gain, information, address=None if parts.charge else net
        )
        if parts.charge:
            working, information = information - spell(parts.charge), spell(parts.net_gain)
            yield from n.work(scores.information - scores.charge, working, information, address=net)
        spread_working = criterion.formula([share(weight, whole) for weight in weights])
        yield from n.work(scores.split_information, spread_working, spread)
        gain = information / spread
    yield n.printer.equation(
        scores.gain_letter, None, gain, scores.gain_format(parts.gain), address
    )


class KnownRowsTable(CandidateTable):
    """The branches hold the known rows only."""

    @cached_property
    def assessments(self) -> dict[Split, Assessment]:
        splits = (one.candidate.split for one in self.partings)
        return {split: divided.assessment(self.node, split) for split in splits}

    @property
    def has_known_lines(self) -> bool:
        """In brief, a split that has lines gives the known rows one more, in place of columns."""
        return self.is_multiway and self.n.is_brief and self.n.shares_tables

    @property
    def has_known_columns(self) -> bool:
        """Nodes that share a table must agree."""
        if self.n.is_brief and self.n.shares_tables:
            return self.n.data.has_gaps and not self.is_multiway
        return any(parts.unknown for parts in self.assessments.values())

    def parting(self, candidate: Candidate) -> Parting:
        one, parts = super().parting(candidate), divided.assessment(self.node, candidate.split)
        if not (self.has_known_lines and parts.unknown):
            return one
        rows = np.concatenate(self.node.scorer.divide(candidate.split, self.node.rows))
        known = Branch(str(_("all known")), rows, parts.known, parts.known.impurity)
        return one._replace(branches=[*one.branches, known])

    def split_columns(self) -> Iterator[Heading]:
        splits, *branches = super().split_columns()
        yield self.with_lines_below(splits, self.asides) if self.has_known_lines else splits
        yield from branches

    def asides(self, one: Parting) -> Iterator[Part]:
        """What a split's gain also depends on, for the lines below its name."""
        parts = self.assessments[one.candidate.split]
        if parts.unknown and self.scores.criterion.is_per_row:
            share = share_of_weight(self.n, parts.known.weight, self.node.record.summary.weight)
            yield Group(self.n.equals(KNOWN_SHARE, share))

    def with_lines_below(
        self, column: Heading, lines: Callable[[Parting], Iterable[Part]]
    ) -> Heading:
        cells: list[Part] = []
        for one in self.partings:
            said = [column.cells[len(cells)], *lines(one)]
            cells += [*said, *[""] * (len(one.branches) - len(said))]
        return column._replace(cells=cells)

    def column(self, header: Part, cell: Callable[[Assessment], Part]) -> Heading:
        return answers(
            header, self.by_split(lambda one: cell(self.assessments[one.candidate.split]))
        )

    def total_columns(self) -> Iterator[Heading]:
        scores, spell = self.scores, self.scores.impurity_format
        yield next(super().total_columns())
        yield from self.known_columns()
        if scores.is_ratio:
            yield self.column(scores.information, lambda parts: spell(parts.decrease))
            yield self.column(
                scores.split_information, lambda parts: spell(parts.split_information)
            )

    def known_columns(self) -> Iterator[Heading]:
        scores, whole = self.scores, self.node.record.summary.weight
        if self.has_known_columns:
            name = scores.symbol[Words(str(KNOWN))]
            yield self.column(name, lambda parts: scores.impurity_format(parts.known.impurity))
        if self.has_known_columns and scores.criterion.is_per_row:
            yield self.column(
                KNOWN_SHARE,
                lambda p: share_of_weight(self.n, p.known.weight, whole) if p.unknown else 1,
            )

    def notes(self) -> Iterator[Sentence | None]:
        if self.has_known_columns and (self.n.is_full or self.n.once("known rows")):
            yield _("A split's branches count only the rows whose value is known.")
        yield from super().notes()


def partial_rows(n: Narrator, node: PlacedNode) -> Iterator[Block]:
    """The rows of which only a part reaches the node."""
    weights = node.scorer.targets.weights
    rows = node.rows[weights[node.rows] != node.tree.targets.weights[node.rows]]
    spell, by_weight = weight_spelling(n, weights[rows]), dict[Any, list[int]]()
    for row in sorted(rows.tolist(), key=n.number):
        by_weight.setdefault(weights[row], []).append(n.number(row))
    shown = list(by_weight.items())[: n.room.rows]
    if len(by_weight) == 1:
        ((weight, numbers),) = shown
        said = ngettext(
            "{rows} is here only in part, with weight {weight}.",
            "{rows} are here only in part, with weight {weight} each.",
            len(numbers),
        )
        yield n.say(said.filled(rows=capitalised(rows_phrase(numbers)), weight=spell(weight)))
    elif shown:
        names = Heading(_("Here in part"), [rows_phrase(numbers) for _weight, numbers in shown])
        each = Heading(_("Weight of each"), [spell(weight) for weight, _numbers in shown])
        count = sum(len(numbers) for _weight, numbers in shown)
        yield n.table([names, each], n.left_out(count, showing_rows(len(rows))))


def division(n: Narrator, node: PlacedNode) -> Iterator[Block]:
    """How the rows that lack the chosen feature are shared out."""
    found, split = divided.division(node), node.record.best
    if not found or not split:
        return
    said = ngettext(
        "{rows} has no {feature}, so it is divided in the same proportions as the other rows.",
        "{rows} have no {feature}, so they are divided in the same proportions as the others.",
        len(found.rows),
    )
    rows, feature = capitalised(rows_phrase(n.numbers(found.rows))), n.data.features[split.feature]
    yield n.answer(said.filled(rows=rows, feature=feature.name))
    taken = [(child, own) for child, own in zip(node.children, found.branches, strict=True) if own]
    names = [n.values.branch(split, child.branch) for child, _own in taken]
    shares = [share_of_weight(n, own, found.known) for _child, own in taken]
    if is_short := n.is_brief and len(taken) <= _SHARES_IN_WORDS:
        pairs = zip(shares, names, strict=True)
        parts = listed(_("{share} to {branch}", share=share, branch=name) for share, name in pairs)
        yield n.answer(_("The shares are {shares}.", shares=parts))
    spell = weight_spelling(n, [*found.branches, found.known, found.unknown])
    after = weight_spelling(n, [child.record.summary.weight for child, _own in taken])
    if n.is_tight:
        yield n.answer(_("So the branch {branch} has the weight:", branch=names[0]))
    for child, own in n.examples(taken):
        name = Symbol("W")[Words(n.values.branch(split, child.branch))]
        working = total([spell(own), spell(own) / spell(found.known) * spell(found.unknown)])
        address = child.place.of(Kind.TOTAL_WEIGHT)
        yield from n.work(name, working, after(child.record.summary.weight), address=address)
    if is_short:
        return
    yield n.table(
        [
            Heading(_("Branch"), names),
            answers(_("Known weight"), [spell(own) for _child, own in taken]),
            answers(_("Share"), shares),
            answers(_("Weight in all"), [after(c.record.summary.weight) for c, _own in taken]),
        ]
    )


def share_of_weight(n: Narrator, part: Any, whole: Any) -> Expression:
    """A fraction of counts stays one. Other weights would only make it long."""
    if part % 1 == 0 and whole % 1 == 0:
        return Numeral(f"{int(part)}/{int(whole)}")
    return n.format("probability", (), size=0.5)(ratio(part, whole))


def as_weight(n: Narrator, weight: Any) -> Quantity:
    return weight_spelling(n, [weight])(weight)


def weight_spelling(n: Narrator, weights: Sequence[Any] | Any) -> Format:
    """Whole numbers stay whole. Others have the places that a part of one row needs."""
    if all(abs(weight - round(weight)) < 1e-9 for weight in weights):
        return Format(0)
    return weight_format(n, [*weights, 0.5])
