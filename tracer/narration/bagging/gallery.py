"""A committee's trees together, as a book has them: their samples, their splits, their drawings."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, capitalised, in_turn, listed, ngettext, separated
from tracer.document.blocks import Block, side_by_side
from tracer.narration.common.ties import tie_notices
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.candidates import branch_heading
from tracer.narration.tree.decisions import stop_phrase
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.nodes import Search, node_label, numbering
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import ranges, row_list, showing_nodes, showing_trees
from tracer.scoring.splits import Multiway
from tracer.steps.families.bagging import BagRun

_CLASSES_IN_COLUMNS = 2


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
    """A line for each node that was searched, then the trees side by side, and their ties."""
    are_stumps = len(n.data.classes) <= _CLASSES_IN_COLUMNS and all(map(_is_stump, trees))
    tabled = [tree for tree in trees if tree.root.children or not are_stumps]
    shown = [[Search(n, node, tree.subject) for node in tree.searches_shown()] for tree in tabled]
    count = sum(node.record.features is not None for tree in tabled for node in tree.grown)
    if are_stumps:
        said = _(
            "They are grown in the same way. Each line has a tree's split, and what its "
            "two branches hold and say."
        )
    else:
        said = _(
            "They are grown in the same way. Each line has a node that was searched, and its "
            "best split."
        )
    if any(shown):
        yield n.say(said)
        yield _splits_table(n, shown, count, _sides(n, tabled) if are_stumps else ())
    if not are_stumps:
        spell = max(tree.format for tree in trees)
        for tree in trees:
            tree.format = spell
        yield side_by_side(*((n.say(tree.name), tree.diagram(n.room.leaves)[0]) for tree in trees))
    for tree in trees:
        name = _("Tree {number}", number=tree.tree.place.round)
        if tree not in tabled:
            said = _("Its root is a leaf ({reason}), so it says {value} of every row.")
            value, reason = tree.value(tree.root.record.value), stop_phrase(n, tree.root)
            drawn = Search(n, tree.root, tree.subject).features()
            lone = n.answer(said.filled(reason=reason, value=value))
            yield from n.led_by(_("{tree}.", tree=name), [*drawn, lone])
        yield from tie_notices(tree, name)
        for mean in () if tree.is_for_classes else tree.leaf_workings():
            yield from n.led_by(_("{tree}.", tree=name), [mean])


def _is_stump(tree: TreeStory) -> bool:
    """Whether one line of the table can say all that a drawing would."""
    is_one_search = len(tree.searches_shown()) == 1 and len(tree.grown) <= 3
    return is_one_search and not isinstance(tree.root.record.best, Multiway)


def _sides(n: Narrator, trees: Sequence[TreeStory]) -> Iterator[Heading]:
    """What each branch holds and says."""
    are_named = n.is_small and n.names_rows
    held: Sequence[Part] = [*n.class_names] or [_("Rows") if are_named else _("Size")]
    spell = n.class_name if n.data.classes else max(tree.format for tree in trees)

    def line(tree: TreeStory, branch: int) -> list[Part]:
        leaf = tree.root.children[branch]
        if n.data.classes:
            weight = NodeScores(n, leaf, tree.subject).terms.weight
            return [*map(weight, leaf.record.summary.centre), spell(leaf.record.value)]
        rows = n.numbers(leaf.draws())
        size = row_list(rows) if are_named else len(rows)
        return [size, spell(leaf.record.value)]

    for branch, side in enumerate(n.values.sides):
        tier, columns = (
            branch_heading(side),
            zip(*(line(t, branch) for t in trees), strict=True),
        )
        for name, cells in zip([*held, _("Says")], columns, strict=True):
            header = _("{side}: {name}", side=tier, name=name)
            yield answers(header, cells)._replace(tiers=(tier, name))


def _splits_table(
    n: Narrator, trees: Sequence[Sequence[Search]], count: int, sides: Iterable[Heading]
) -> Block:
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
        *sides,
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
