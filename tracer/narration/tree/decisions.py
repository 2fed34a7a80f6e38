"""What a node's search came to: the split that won and any tie, or why the node is a leaf."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
    alternatives,
    capitalised,
    in_turn,
    listed,
    ngettext,
    pgettext,
)
from tracer.document.blocks import Block
from tracer.narration.common.libraries import tie_by_rounding, why_best_was_missed, winning_feature
from tracer.narration.figures.printing import Format, constant
from tracer.narration.narrator import Narrator
from tracer.narration.tree import c45
from tracer.narration.tree.gains import NodeScores
from tracer.narration.words import count_more, quoted
from tracer.scoring.criteria.classes import Misclassification
from tracer.scoring.splits import Multiway, Threshold
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Candidate

WINNING_THRESHOLD = {"lowest": _("lowest threshold"), "highest": _("highest threshold")}
_ONE_AHEAD = _(
    "Growing is greedy, so it may miss a split that pays only together with a later one."
)
_MOST_NAMES = 6


def decision(scores: NodeScores, *, says_the_obvious: bool = True) -> Iterator[Block]:
    n, node = scores.n, scores.node
    winner, is_given = node.winner, node.place.of(Kind.SPLIT) in n.givens
    if winner is None or not node.children:
        yield n.answer(_why_not_split(scores), tone="notice" if is_given else "plain")
        return
    test, best = quoted(n.values.test(winner.split)), node.best_indices()
    is_best = winner.number is not None and winner.number - 1 in best
    if is_given and not (is_best and n.problem.library):
        yield n.answer(_given_split(scores, winner, best, is_best), tone="notice")
    elif node.tied:
        is_first = n.is_brief and not (n.run.is_ensemble or n.is_for_slides) and n.once("any tie")
        other = _("Another choice would be as valid, and may give another tree.")
        said = _tie(scores, winner), _tie_rule(n, node, winner, test), other if is_first else None
        yield n.answer(in_turn(*said), tone="notice")
    elif (lead := _narrow_lead(scores, winner)) or says_the_obvious:
        yield n.answer(in_turn(_("Split on {test}.", test=test), lead))
    yield from _stand_in(scores, winner)
    gains_nothing = abs(float(winner.gain)) <= node.margin(winner.gain)
    if gains_nothing and (n.problem.library or not is_given):
        yield n.answer(
            _("This split gains nothing. It is made all the same, because a gain of 0 is allowed."),
            tone="notice",
        )
    if isinstance(winner.split, Multiway):
        yield from _empty_branches(n, node, winner.split)


def _stand_in(scores: NodeScores, winner: Candidate) -> Iterator[Block]:
    """A split that was given may be listed under another threshold, or its other categories."""
    if not winner.number:
        return
    n, test = scores.n, scores.n.values.test(winner.split)
    if (row := n.values.test(scores.node.listing.split(winner.number - 1))) != test:
        alike = _("The table lists it as {row}, which parts these rows alike.", row=quoted(row))
        yield n.answer(alike)


def _empty_branches(n: Narrator, node: PlacedNode, split: Multiway) -> Iterator[Block]:
    empty = [n.values.branch(split, child.branch) for child in node.children if not len(child.rows)]
    if not empty:
        return
    if len(empty) > _MOST_NAMES:
        unused = _("No row here takes the branch {names}, among others.")
    else:
        unused = _("No row here takes the branch {names}.")
    kept = _("An empty branch is kept, and predicts what this node would.")
    yield n.answer(in_turn(unused.filled(names=alternatives(empty[:_MOST_NAMES])), kept))


def _tie(scores: NodeScores, winner: Candidate) -> Sentence:
    n, node = scores.n, scores.node
    others = [node.listing.split(index) for index in node.tied[:_MOST_NAMES]]
    names = [quoted(n.values.test(split)) for split in (winner.split, *others)]
    if len(node.tied) > len(others):
        names.append(count_more(len(node.tied) - len(others)))
    return _("Tie: {tests} share {best}.", tests=listed(names), best=scores.best_merit(winner.gain))


def _tie_rule(n: Narrator, node: PlacedNode, winner: Candidate, test: Sentence) -> Sentence:
    computed = n.replaced.get(node.place.of(Kind.SPLIT), winner.split)
    # Only a followed model comes here with a split other than the one that the rules chose.
    if computed != winner.split and (
        computed is None or node.index_of(computed) != (winner.number or 0) - 1
    ):
        return tie_by_rounding(test)
    tied = (winner.split, *map(node.listing.split, node.tied))
    if winner.split.missing is not None and len({replace(s, missing=None) for s in tied}) == 1:
        return _(
            "The missing rows do as well on either branch, so by the rule split on {test}.",
            test=test,
        )
    is_alike = node.listing.features[node.tied] == winner.split.feature
    if n.problem.pool:
        rule = _("The first in the list wins, so split on {test}.")
    elif not is_alike.any():
        rule = _("{feature} wins, so split on {test}.")
    elif is_alike.all():
        rule = _("The {candidate} wins, so split on {test}.")
    else:
        rule = _("{feature} wins, and then its {candidate}, so split on {test}.")
    is_cut = isinstance(winner.split, Threshold)
    within = WINNING_THRESHOLD[n.settings.tie_break] if is_cut else _("first candidate")
    return rule.filled(feature=capitalised(winning_feature(n)), candidate=within, test=test)


def _narrow_lead(scores: NodeScores, winner: Candidate) -> Sentence | None:
    """More digits, if the runner-up is printed with the winner's gain."""
    gains = scores.node.contending
    if np.count_nonzero(gains != -np.inf) < 2 or not winner.number:
        return None
    best, second = map(scores.merit, (winner.gain, np.delete(gains, winner.number - 1).max()))
    spell = scores.n.printer.told_apart(best.value, second.value, Format(best.places))
    if spell.places == best.places:
        return None
    return _(
        "It only looks like a tie: it leads by {best} to {second}.",
        best=spell(best.value),
        second=spell(second.value),
    )


def _given_split(
    scores: NodeScores, winner: Candidate, best: list[int], is_best: bool
) -> Sentence | None:
    n, node, test = scores.n, scores.node, scores.n.values.test(winner.split)
    opening = (
        _("The model splits on {test}.") if n.problem.library else _("Given: split on {test}.")
    )
    opening = opening.filled(test=quoted(test))
    computed = n.replaced.get(node.place.of(Kind.SPLIT))
    if computed is None or not best:
        return in_turn(opening, _("The rules alone would have made this node a leaf."))
    rival = n.values.test(computed)
    if is_best and (rival == test or node.index_of(computed) == (winner.number or 0) - 1):
        return _("Given: split on {test}, which is the best.", test=quoted(test))
    if is_best:
        return _(
            "Given: split on {test}, which is as good as the usual {rival}.",
            test=quoted(test),
            rival=quoted(rival),
        )
    gain = scores.merit(node.listing.gains[best[0]])
    better = _("The best split is {rival}, with {gain}.", rival=quoted(rival), gain=gain)
    greedy = None if n.problem.library or n.run.is_ensemble else _("That is not the greedy choice.")
    return in_turn(opening, greedy, better, why_best_was_missed(n))


def greed(nodes: Sequence[PlacedNode]) -> Sentence | None:
    """What it may have cost, where growth has stalled at some of these nodes below the root."""
    if any(map(_is_stopped_early, nodes)):
        return _ONE_AHEAD
    stalled = (s for s in nodes if s.record.stop_reason == "no_gain" and len(s.listing.gains) > 1)
    problem = next((node.problem for node in stalled), None)
    if problem is None or problem.givens or not problem.settings.max_depth:
        return None
    if isinstance(problem.criterion, Misclassification):
        return _(
            "A split gains nothing if every branch keeps the node's majority class, since as many "
            "rows are still wrong."
        )
    return _("Growing is greedy: each split is chosen for its own gain, without looking ahead.")


def why_leaves(nodes: Sequence[PlacedNode]) -> Sentence | None:
    """For nodes that needed no search. None unless all are leaves, and for plain reasons."""
    small = _("it is too small to split")
    clauses = {
        "max_depth": _("it is at the depth limit"),
        "min_samples_split": small,
        "min_samples_leaf": small,
        "empty": _("no row reaches it"),
    }
    if nodes and nodes[0].problem.criterion.task == "classification":
        clauses["pure"] = _("it holds only one class")
    else:
        clauses["pure"] = _("its values are all equal")
    reasons = [None if s.children else clauses.get(s.record.stop_reason or "") for s in nodes]
    distinct = {str(reason): reason for reason in reasons if reason}
    return alternatives(distinct.values()) if reasons and all(reasons) else None


def _is_stopped_early(node: PlacedNode) -> bool:
    """No split gains anything here, though the limits leave room for one and then another."""
    if node.record.stop_reason != "no_gain":
        return False
    problem, rows = node.problem, len(node.rows)
    depth, leaves = problem.settings.max_depth, problem.settings.max_leaf_nodes
    return (
        (not depth or len(node.place.path or ()) + 2 <= depth)
        and (not leaves or len(node.tree.leaves()) + 2 <= leaves)
        and rows >= max(3 * problem.least_in_leaf, problem.least_to_split + problem.least_in_leaf)
        and len(node.listing.features) > 1
    )


def _why_not_split(scores: NodeScores) -> Sentence | None:
    n, node = scores.n, scores.node
    reason, noun = node.record.stop_reason, scores.criterion.gain_noun
    if reason == "min_impurity_decrease":
        return _(
            "The best {gain}, as it counts in the whole tree, is {value}. That is below "
            "the least allowed, {least}, so this is a leaf.",
            gain=noun,
            value=scores.gain_format(node.worth()),
            least=constant(n.settings.min_impurity_decrease or 0),
        )
    if reason == "max_leaf_nodes":
        return _("This node could be split, but the tree reaches its limit of leaves first.")
    if reason == "given" and n.problem.library:
        return _("The model leaves this node unsplit, although the rules would split it.")
    if reason == "given":
        return _("Given: leave this node unsplit, although the rules would split it.")
    if reason == "collapsed":
        return c45.why_collapsed(n, node)
    if reason == "no_gain":
        is_first = not (node.parent or n.run.is_ensemble) and _is_stopped_early(node)
        return in_turn(scores.no_gain.filled(gain=noun), _ONE_AHEAD if is_first else None)
    if reason == "pure" and len(node.rows) > 1:
        if n.problem.criterion.task == "classification":
            return _("It holds only one class, so it is a leaf.")
        return _("Its values are all equal, so it is a leaf.")
    said, drawn = _("This is a leaf: {reason}.", reason=stop_phrase(n, node)), node.record.features
    if reason == "no_candidates" and drawn is not None and n.is_brief:
        names = [n.data.features[f].name for f in node.varying_features() if f not in drawn]
        missed = ngettext(
            "{names} does vary here, but was not drawn.",
            "{names} do vary here, but were not drawn.",
            len(names),
        )
        return in_turn(said, missed.filled(names=listed(names)) if 0 < len(names) <= 3 else None)
    return said


def stop_phrase(n: Narrator, node: PlacedNode) -> Sentence:
    settings, problem = n.settings, n.problem
    if node.scorer.divides_rows and (own := c45.own_stop_phrase(n, node)):
        return own
    is_class = problem.criterion.task == "classification"
    if node.record.stop_reason in ("pure", "min_samples_split") and len(node.rows) == 1:
        return _("one row") if len(node.draws()) == 1 else _("one distinct row")
    is_drawn = node.record.features is not None and len(node.record.features) < len(n.data.features)
    is_limited = node.scorer.limits_sides or problem.pool
    none_varies = _("no drawn feature varies") if is_drawn else _("no feature varies")
    return {
        "pure": _("one class") if is_class else _("equal values"),
        "max_depth": _("depth limit {depth}", depth=settings.max_depth),
        "min_samples_split": ngettext(
            "fewer than {count} row", "fewer than {count} rows", problem.least_to_split
        ),
        "min_samples_leaf": _("too few rows for two leaves of {size}", size=problem.least_in_leaf),
        "no_candidates": _("no split is allowed") if is_limited else none_varies,
        "no_gain": _("no split gains"),
        "min_impurity_decrease": _("gain too small"),
        "max_leaf_nodes": ngettext(
            "limit of {count} leaf", "limit of {count} leaves", settings.max_leaf_nodes or 0
        ),
        "empty": _("no rows"),
        "pruned": _("pruned"),
        "validation": _("its split doesn't lower the validation error"),
        "given": _("the model's choice")
        if problem.library
        else pgettext("why a node is a leaf", "given"),
    }[node.record.stop_reason or "given"]
