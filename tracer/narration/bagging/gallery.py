"""A committee's trees together, as a book has them: their samples, their splits, their drawings."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, capitalised, in_turn, listed, ngettext, separated
from tracer.document.blocks import Block, side_by_side
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.decisions import decision, stop_phrase
from tracer.narration.tree.nodes import Search, node_label, node_name, numbering
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import ranges, row_list, showing_nodes, showing_trees
from tracer.steps.families.bagging import BagRun


def samples_table(n: Narrator, run: BagRun, numbers: Sequence[int]) -> Iterator[Block]:
    n.once("samples")
    rounds = [run.rounds[number - 1] for number in numbers]
    given = [m for m in numbers if Address(m, kind=Kind.SAMPLE) in n.replaced]
    note = ngettext(
        "The sample of tree {numbers} is given.",
        "The samples of trees {numbers} are given.",
        len(given),
        numbers=listed(ranges(given)) if given else "",
    )
    missed = (n.numbers(np.flatnonzero(one.is_out_of_bag)) for one in rounds)
    yield n.table(
        [
            Heading(_("Tree"), numbers),
            answers(
                _("Rows drawn, with replacement"),
                (separated(n.data.numbers[one.sample].tolist()) for one in rounds),
            ),
            answers(_("Out of bag: never drawn"), map(row_list, missed)),
        ],
        in_turn(note if given else None, n.left_out(len(numbers), showing_trees(len(run.rounds)))),
    )


def gallery(n: Narrator, trees: Sequence[TreeStory]) -> Iterator[Block]:
    """A line for each node that was searched, then the ties, and the trees side by side."""
    shown = [[Search(n, node, tree.subject) for node in tree.searches_shown()] for tree in trees]
    count = sum(node.record.features is not None for tree in trees for node in tree.grown)
    yield _splits_table(n, shown, count)
    for tree, searches in zip(trees, shown, strict=True):
        number = tree.tree.place.round
        for search in (one for one in searches if one.node.children):
            if said := list(decision(search.scores, says_the_obvious=False)):
                where = _("Tree {number}, {node}.", number=number, node=node_name(search.node))
                yield from n.led_by(where, said)
        for tie in tree.leaf_workings():
            yield from n.led_by(_("Tree {number}.", number=number), [tie])
    yield side_by_side(*((n.say(tree.name), tree.diagram(n.room.leaves)[0]) for tree in trees))


def _splits_table(n: Narrator, trees: Sequence[Sequence[Search]], count: int) -> Block:
    searches = [search for tree in trees for search in tree]
    nodes, criterion = [search.node for search in searches], n.problem.criterion
    drawn = [node.record.features or () for node in nodes]
    has_draws = any(0 < len(features) < len(n.data.features) for features in drawn)
    spell = max(search.scores.impurity_format for search in searches)
    splits, gains = zip(*map(_outcome, searches), strict=True)
    headings = [
        Heading(_("Tree"), ["" if node.parent else node.place.round for node in nodes]),
        *([Heading(_("Node"), list(map(node_label, nodes)))] if nodes[len(trees) :] else []),
        *([answers(_("Features drawn"), map(_features, searches))] if has_draws else []),
        answers(
            n.letters.of_criterion(criterion), (spell(one.record.summary.impurity) for one in nodes)
        ),
        answers(_("Best split"), splits),
        answers(capitalised(criterion.gain_noun), gains),
    ]
    showing = showing_nodes(count)
    return n.table(headings, in_turn(numbering(n, nodes), n.left_out(len(nodes), showing)))


def _features(search: Search) -> Part:
    n, node = search.n, search.node
    if not node.record.features:
        return "–"
    names = separated(n.data.features[feature].name for feature in node.record.features)
    is_given = node.place.of(Kind.FEATURES) in n.replaced
    return _("{names} (given)", names=names) if is_given else names


def _outcome(search: Search) -> tuple[Part, Part]:
    n, node = search.n, search.node
    if node.children and node.winner:
        return n.values.test(node.winner.split), search.scores.merit(node.winner.gain)
    return _("a leaf: {reason}", reason=stop_phrase(n, node)), "–"
