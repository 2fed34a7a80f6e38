"""One node's search: its rows, its impurity, its candidates, and what was decided."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.document.blocks import Block, Code, Step
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Narrator, Part, joined
from tracer.narration.tree.candidates import candidate_table, shown_candidates
from tracer.narration.tree.gains import NodeScores, Subject
from tracer.narration.words import LONGEST_ROW_LIST, capital, counted, listed, rows_phrase
from tracer.scoring.libraries import ScikitLearnConventions
from tracer.scoring.splits import Multiway, Threshold
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Candidate

_CONDITIONS_IN_TITLE = 3
_MOST_NAMES = 6


def node_name(node: PlacedNode) -> str:
    path = node.address.rpartition("root")[2]
    return f"node {path[1:]}" if path else "the root"


def node_label(node: PlacedNode) -> str:
    return capital(node_name(node).removeprefix("the "))


def conditions(n: Narrator, node: PlacedNode) -> list[str]:
    """What holds of the node's rows, from the root down."""
    found = []
    while node.parent and node.parent.record.best:
        found.append(n.values.condition(node.parent.record.best, node.branch))
        node = node.parent
    return found[::-1]


def node_step(n: Narrator, node: PlacedNode, subject: Subject) -> Step:
    path = conditions(n, node)
    if len(path) > _CONDITIONS_IN_TITLE:
        path = ["…", *path[-_CONDITIONS_IN_TITLE:]]
    title = f"{node_label(node)}: {' and '.join(path)}" if path else node_label(node)
    blocks = tuple(_search(NodeScores(n, node, subject)))
    return Step(node.address, (title,), blocks, tuple(n.numbers(node.rows)))


def members(n: Narrator, node: PlacedNode) -> str:
    """The node's rows. Draws and distinct rows differ in a bootstrap sample, so both are named."""
    draws = n.numbers(node.draws())
    if len(draws) == len(node.rows):
        return rows_phrase(draws)
    counts = f"{counted(len(draws), 'draw')} of {counted(len(node.rows), 'distinct row')}"
    return f"{rows_phrase(draws)} ({counts})" if len(draws) <= LONGEST_ROW_LIST else counts


def _search(scores: NodeScores) -> Iterator[Block]:
    n, node = scores.n, scores.node
    is_first = len(node.rows) > 1 and n.once("impurity")
    yield n.say(capital(members(n, node)), _class_makeup(scores), ".")
    yield from scores.impurity(is_first or n.is_full)
    yield from _features(n, node)
    candidates = [node.candidate(index) for index in shown_candidates(node, n.room.candidates)]
    if candidates:
        yield candidate_table(scores, candidates)
    for candidate in candidates:
        yield from _losing_candidate(scores, candidate)
    if node.winner:
        yield from _winner(scores, node.winner, is_first)
    yield from _decision(scores)


def _class_makeup(scores: NodeScores) -> Part:
    if scores.criterion.task != "classification" or not len(scores.node.rows):
        return ()
    weights = scores.classes_present(scores.node.record.summary)
    parts = ((weight, f" in class {name}") for name, weight in weights)
    return ", with weight " if scores.has_weights else ", with ", joined(parts, last=" and ")


def _features(n: Narrator, node: PlacedNode) -> Iterator[Block]:
    def names(features: tuple[int, ...]) -> str:
        return listed(n.data.features[feature].name for feature in features)

    drawn, address = node.record.features, f"{node.address}.features"
    if drawn is None:
        return
    if address in n.replaced and not n.problem.library:
        replaced = n.replaced[address]
        was = "all of them" if len(replaced) == len(n.data.features) else names(tuple(replaced))
        yield n.say(f"Given: the features {names(drawn)}, in place of {was}.", tone="notice")
    elif len(drawn) < len(n.data.features):
        yield n.say(f"{'Feature' if len(drawn) == 1 else 'Features'} drawn: {names(drawn)}.")


def _losing_candidate(scores: NodeScores, candidate: Candidate) -> Iterator[Block]:
    n, node = scores.n, scores.node
    address = addresses.of_candidate(node.address, candidate.number or 0, "gain")
    is_winner = node.winner and node.winner.number == candidate.number
    if not is_winner and (n.is_full or address in n.givens):
        yield n.say(f'For "{n.values.test(candidate.split)}":')
        yield from scores.gain(candidate.split, address, n.is_full)
        yield from _given_gain(scores, address, candidate.gain)


def _winner(scores: NodeScores, winner: Candidate, is_first: bool) -> Iterator[Block]:
    n, node = scores.n, scores.node
    listed_as = addresses.of_candidate(node.address, winner.number or 0, "gain")
    address = f"{node.address}.gain"
    if is_first or n.is_full or not node.parent or {address, listed_as} & n.givens.values.keys():
        yield n.answer(f'For "{n.values.test(winner.split)}":')
        yield from scores.gain(winner.split, address, is_first or n.is_full)
        if winner.number:
            yield from _given_gain(scores, listed_as, node.listing.gains[winner.number - 1])
        yield from _given_gain(scores, address, winner.gain)


def _given_gain(scores: NodeScores, address: str, gain: object) -> list[Block]:
    n, spell = scores.n, scores.gain_format
    if address not in n.replaced:
        return []
    return n.given_notice(scores.gain_letter, spell(gain), spell(n.replaced[address]))


def _decision(scores: NodeScores) -> Iterator[Block]:
    n, node = scores.n, scores.node
    winner, is_given = node.winner, f"{node.address}.split" in n.givens
    if winner is None or not node.children:
        yield n.answer(_why_not_split(scores), tone="notice" if is_given else "plain")
        return
    test, best = f'"{n.values.test(winner.split)}"', node.best_indices()
    is_best = winner.number is not None and winner.number - 1 in best
    if is_given and not (is_best and n.problem.library):
        yield n.answer(_given_split(scores, test, best, is_best), tone="notice")
    elif node.tied:
        yield n.answer(_tie(scores, winner), tone="notice")
    else:
        yield n.answer(f"Split on {test}.", _narrow_lead(scores, winner))
    gains_nothing = abs(float(winner.gain)) <= node.margin(winner.gain)
    if gains_nothing and (n.problem.library or not is_given):
        yield n.answer(
            "This split gains nothing. It is made all the same, because a gain of 0 is allowed.",
            tone="notice",
        )
    if isinstance(winner.split, Multiway):
        yield from _empty_branches(n, node, winner.split)


def _empty_branches(n: Narrator, node: PlacedNode, split: Multiway) -> Iterator[Block]:
    empty = [n.values.branch(split, child.branch) for child in node.children if not len(child.rows)]
    if empty:
        others = ", among others" if len(empty) > _MOST_NAMES else ""
        yield n.answer(
            f"No row here takes the branch {listed(empty[:_MOST_NAMES], 'or')}{others}. "
            "An empty branch is kept, and predicts what this node would."
        )


def _tie(scores: NodeScores, winner: Candidate) -> Part:
    n, node = scores.n, scores.node
    others = [node.listing.split(index) for index in node.tied[:_MOST_NAMES]]
    names = [f'"{n.values.test(split)}"' for split in (winner.split, *others)]
    if len(node.tied) > len(others):
        names.append(f"{len(node.tied) - len(others):,} more")
    return (
        f"Tie: {listed(names)} share the best {scores.criterion.gain_noun}, ",
        scores.gain_format(winner.gain),
        f". {_tie_rule(n, node, winner)}, so split on {names[0]}.",
    )


def _tie_rule(n: Narrator, node: PlacedNode, winner: Candidate) -> str:
    computed = n.replaced.get(f"{node.address}.split", winner.split)
    if computed is None or node.index_of(computed) != (winner.number or 0) - 1:
        return "The library's rounding error decided"
    if n.problem.pool:
        return "The first in the list wins"
    features = node.listing.features[node.tied]
    is_visited = isinstance(n.problem.conventions, ScikitLearnConventions)
    column = "the feature that scikit-learn visits first" if is_visited else "the first column"
    is_cut = isinstance(winner.split, Threshold)
    within = f"{n.settings.tie_break} threshold" if is_cut else "first candidate"
    if not np.any(features == winner.split.feature):
        return f"{capital(column)} wins"
    if np.all(features == winner.split.feature):
        return f"The {within} wins"
    return f"{capital(column)} wins, and then its {within}"


def _narrow_lead(scores: NodeScores, winner: Candidate) -> Part:
    """More digits, if the runner-up is printed with the winner's gain."""
    gains = scores.node.listing.gains
    if len(gains) < 2 or not winner.number:
        return ()
    second = np.delete(gains, winner.number - 1).max()
    spell = scores.n.printer.told_apart(winner.gain, second, scores.gain_format)
    if spell == scores.gain_format:
        return ()
    return " It only looks like a tie: it leads by ", spell(winner.gain), " to ", spell(second), "."


def _given_split(scores: NodeScores, test: str, best: list[int], is_best: bool) -> Part:
    n, node = scores.n, scores.node
    opening = f"The model splits on {test}" if n.problem.library else f"Given: split on {test}"
    computed = n.replaced.get(f"{node.address}.split")
    if computed is None or not best:
        return f"{opening}. The rules alone would have made this node a leaf."
    rival = f'"{n.values.test(computed)}"'
    if is_best:
        same = "which is the best" if rival == test else f"which is as good as the usual {rival}"
        return f"{opening}, {same}."
    cause = ""
    if n.problem.library == "xgboost":
        cause = " XGBoost's histogram and approximate methods try only some thresholds."
    gain = scores.gain_format(node.listing.gains[best[0]])
    return f"{opening}. The best split is {rival}, with ", gain, f".{cause}"


def _why_not_split(scores: NodeScores) -> Part:
    n, node = scores.n, scores.node
    reason, noun = node.record.stop_reason, scores.criterion.gain_noun
    if reason == "min_impurity_decrease":
        gain = scores.gain_format(worth(node))
        least = constant(n.settings.min_impurity_decrease or 0)
        return (
            (f"The best {noun}, as it counts in the whole tree, is ", gain),
            (". That is below ", Code("min_impurity_decrease"), ", ", least),
            ", so this is a leaf.",
        )
    if reason == "max_leaf_nodes":
        return "This node could be split, but the tree reaches its limit of leaves first."
    if reason == "given":
        who = "The model leaves" if n.problem.library else "Given: leave"
        return f"{who} this node unsplit, although the rules would split it."
    if reason == "no_gain":
        return f"No split's {noun} is above zero, so this is a leaf."
    return f"This is a leaf: {stop_phrase(n, node)}."


def worth(node: PlacedNode) -> Any:
    """A node's best gain, as it counts in the whole tree."""
    share = node.problem.criterion.share(node.record.summary, node.tree.grown.summary)
    return share * node.record.gain


def stop_phrase(n: Narrator, node: PlacedNode) -> str:
    settings, problem = n.settings, n.problem
    is_class = problem.criterion.task == "classification"
    if node.record.stop_reason in ("pure", "min_samples_split") and len(node.rows) == 1:
        return "one row" if len(node.draws()) == 1 else "one distinct row"
    is_drawn = node.record.features is not None and len(node.record.features) < len(n.data.features)
    is_limited = node.scorer.limits_sides or problem.pool
    none_varies = "no drawn feature varies" if is_drawn else "no feature varies"
    return {
        "pure": "one class" if is_class else "equal values",
        "max_depth": f"depth limit {settings.max_depth}",
        "min_samples_split": f"fewer than {problem.least_to_split} rows",
        "min_samples_leaf": f"too few rows for two leaves of {problem.least_in_leaf}",
        "no_candidates": "no split is allowed" if is_limited else none_varies,
        "no_gain": "no split gains",
        "min_impurity_decrease": "gain too small",
        "max_leaf_nodes": f"limit of {settings.max_leaf_nodes} leaves",
        "empty": "no rows",
        "pruned": "pruned",
        "given": "the model's choice" if problem.library else "given",
    }[node.record.stop_reason or "given"]
