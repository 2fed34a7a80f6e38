"""The table of a node's candidate splits."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics.arithmetic import Positions
from tracer.basics.expressions import Words
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, ngettext, separated
from tracer.document.blocks import Table
from tracer.narration.figures.values import SIDES
from tracer.narration.narrator import Heading, Part, answers, joined
from tracer.narration.tree.gains import NodeScores
from tracer.narration.words import row_list
from tracer.scoring.criteria import GainRatio, Mixture, Similarity, Summary
from tracer.scoring.splits import Multiway
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Candidate

_ROWS_BY_NUMBER = 12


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


def candidate_table(scores: NodeScores, candidates: Sequence[Candidate]) -> Table:
    n, node, criterion = scores.n, scores.node, scores.criterion
    parts = [node.scorer.divide(candidate.split, node.rows) for candidate in candidates]
    children = [[node.scorer.summarise(rows) for rows in part] for part in parts]
    is_multiway = any(isinstance(candidate.split, Multiway) for candidate in candidates)
    sides = (_branch_columns if is_multiway else _side_columns)(scores, candidates, parts, children)
    headings = [Heading(_("Split"), [n.values.test(c.split) for c in candidates]), *sides]

    parent, spell = node.record.summary, scores.impurity_format
    if isinstance(criterion, GainRatio):
        information = [spell(criterion.information_gain(parent, group)) for group in children]
        spread = [spell(criterion.split_information(parent, group)) for group in children]
        headings += [
            answers(scores.information, information),
            answers(scores.split_information, spread),
        ]
    elif isinstance(criterion, Mixture):
        left = map(node.weighted_impurity, children)
        headings.append(answers(_("Weighted {symbol}", symbol=criterion.symbol), map(spell, left)))
    gains = [scores.gain_format(candidate.gain) for candidate in candidates]
    headings.append(answers(capitalised(criterion.gain_noun), gains))

    winner = node.winner.number if node.winner and node.children else -1
    chosen = [index for index, candidate in enumerate(candidates) if candidate.number == winner]
    return n.table(headings, in_turn(*_notes(scores, len(candidates))), chosen)


def _side_columns(
    scores: NodeScores,
    candidates: Sequence[Candidate],
    parts: Sequence[Sequence[Positions]],
    children: Sequence[Sequence[Summary]],
) -> list[Heading]:
    sides, criterion = list(enumerate(SIDES)), scores.criterion
    headings = []
    for b, side in sides:
        pairs = zip(parts, children, strict=True)
        members = [_members(scores, part[b], group[b]) for part, group in pairs]
        headings.append(Heading(_members_headers(scores)[0].filled(side=side), members))
    if isinstance(criterion, Similarity) and scores.n.data.classes:
        spell = scores.n.format("gain", (), size=scores.node.record.summary.weight)
        headings += [
            answers(_("Cover {side}", side=side), [spell(group[b].weight) for group in children])
            for b, side in sides
        ]
    for b, side in sides:
        impurities = [scores.impurity_format(candidate.impurities[b]) for candidate in candidates]
        headings.append(answers(criterion.symbol[Words(str(side))], impurities))
    return headings


def _branch_columns(
    scores: NodeScores,
    candidates: Sequence[Candidate],
    parts: Sequence[Sequence[Positions]],
    children: Sequence[Sequence[Summary]],
) -> list[Heading]:
    members, impurities = [], []
    for candidate, part, group in zip(candidates, parts, children, strict=True):
        filled = [branch for branch, rows in enumerate(part) if len(rows)]
        shown = filled[: scores.n.room.terms]
        rest = "; …" if len(shown) < len(filled) else ""
        named = (
            (scores.n.values.branch(candidate.split, b), ": ", _members(scores, part[b], group[b]))
            for b in shown
        )
        members.append([joined(named, "; "), rest])
        figures = (scores.impurity_format(candidate.impurities[branch]) for branch in shown)
        impurities.append([joined(figures, "; "), rest])
    return [
        Heading(_members_headers(scores)[1], members),
        answers(_("{symbol} by branch", symbol=scores.criterion.symbol), impurities),
    ]


def _shows_counts(scores: NodeScores) -> bool:
    return isinstance(scores.criterion, Mixture) and not scores.has_weights


def _names_rows(scores: NodeScores) -> bool:
    return len(scores.node.draws()) <= _ROWS_BY_NUMBER


def _members_headers(scores: NodeScores) -> tuple[Sentence, Sentence]:
    """For a column of one side, and for a column of all the branches."""
    if _shows_counts(scores):
        return _("Counts {side}"), _("Counts by branch")
    if _names_rows(scores):
        return _("Rows {side}"), _("Rows by branch")
    return _("Size {side}"), _("Size by branch")


def _notes(scores: NodeScores, shown: int) -> Iterator[Sentence | None]:
    n, count = scores.n, len(scores.node.listing.gains)
    if _shows_counts(scores):
        yield _("Counts are by class: [{names}].", names=separated(n.class_names))
    if len(n.data.features) == 1:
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
    yield None if n.focus.candidates else n.left_out(shown, showing)
    if scores.node.scorer.limits_sides and n.once("small sides"):
        yield _("A split that would leave a child too small is no candidate.")


def _members(scores: NodeScores, rows: Positions, summary: Summary) -> Part:
    if _shows_counts(scores):
        return f"[{', '.join(str(int(count)) for count in summary.centre)}]"
    draws = scores.node.draws(rows)
    if _names_rows(scores):
        return row_list(scores.n.numbers(draws), ",")
    return len(draws)
