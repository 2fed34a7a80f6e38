"""C4.5's pruning: a leaf, the subtree, or its heaviest branch raised into its place."""

from collections.abc import Iterator, Sequence
from functools import partial

from tracer.basics.addresses import Address
from tracer.basics.expressions import Relation, Symbol, call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, chained, in_turn, listed, pgettext
from tracer.document.blocks import Block, side_by_side
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import written_out
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import Piece
from tracer.narration.tree.error_pruning import ErrorPruning, estimate_as
from tracer.narration.tree.missing import as_weight
from tracer.narration.tree.nodes import final_size, node_number
from tracer.narration.words import quoted, showing_splits
from tracer.scoring.c45 import EQUAL
from tracer.steps import divided
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Comparison, Raising

_N, _E, _U = map(Symbol, "NEU")
_TESTS_IN_A_NAME = 2
_WAYS = (
    pgettext("subscript", "leaf"),
    pgettext("subscript", "subtree"),
    pgettext("subscript", "raised"),
)


def raising_rule() -> tuple[Sentence, Sentence, Sentence]:
    """The basic rule, the two estimates that it compares, and what the program adds to it."""
    leaf, subtree, raised = map(estimate_as, _WAYS)
    margin = constant(0.1)
    return (
        _(
            "Pruning works from the leaves up. Its basic rule is to replace a subtree by a leaf if "
            "that leaf's estimated errors are no greater than the total for the subtree's leaves."
        ),
        _(
            "As a leaf, a node has the estimate {leaf}. As a subtree it has {subtree}, the sum "
            "over its branches.",
            leaf=leaf,
            subtree=subtree,
        ),
        _(
            "C4.5 has a third choice, raising: the node's heaviest branch takes its place and all "
            "its rows, which gives the estimate {raised}. Of equally heavy branches, the last is "
            "taken. J48 also favours the smaller tree by a margin of {margin}. So if {leaf_test}, "
            "the node becomes a leaf. Otherwise, if {raising_test}, the branch is raised, and is "
            "pruned again.",
            raised=raised,
            margin=margin,
            leaf_test=Relation(leaf, "≤", call("min", subtree, raised) + margin),
            raising_test=Relation(raised, "≤", subtree + margin),
        ),
    )


def is_stated_in_place(n: Narrator) -> bool:
    """In brief, a lone tree has the rule where it is pruned and not among the conventions."""
    return n.is_brief and n.problem.raises_branches and not n.run.is_ensemble


class RaisingPruning(ErrorPruning):
    def pieces(self) -> Iterator[Piece]:
        piece = partial(Piece, self.tree.place)
        for own in super().pieces():
            if own.word != "pruning":
                yield own
                continue
            yield own._replace(make=self._three_ways)
            yield piece("raising", _("Each branch that is raised"), self._raisings)

    @property
    def _states_rule(self) -> bool:
        return not self.n.is_tight or is_stated_in_place(self.n)

    def _estimates(self) -> Iterator[Block]:
        yield from [self.n.say(raising_rule()[0])] if self._states_rule else ()
        yield from super()._estimates()

    def _three_ways(self) -> Iterator[Block]:
        n, (_basic, compared, added) = self.n, raising_rule()
        if not self.weighed:
            yield n.answer(_("The tree is one leaf, so there is nothing to prune."))
            return
        # Where there are too many, those that change the tree come first.
        ranked = sorted(self.weighed, key=lambda each: not (each.is_made or _of(each).is_made))
        kept = {each.place for each in ranked[: n.room.leaves]}
        shown = [each for each in self.weighed if each.place in kept]
        worked = list(n.examples(shown))
        # The root's sum shows how the subtrees' own figures are carried up.
        if is_stated_in_place(n):
            worked += [each for each in shown if not each.place.path and each not in worked]
        sums = list(map(self._subtree_sum, worked))
        yield n.say(compared)
        if n.is_brief and sums:
            yield side_by_side(*(line for line, *_notices in sums))
        yield from (block for own in sums for block in (own[1:] if n.is_brief else own))
        yield from [n.say(added)] if self._states_rule else ()
        leaf, _subtree, raised = map(estimate_as, _WAYS)
        alike = _("Where the heaviest branch is a leaf, {same}.", same=Relation(raised, "=", leaf))
        has_leaf = any(len(_of(each).leaves) == 1 for each in shown)
        more = n.left_out(len(shown), showing_splits(len(self.weighed)))
        yield self._table(shown, in_turn(alike if has_leaf else None, more))

    def _table(self, shown: Sequence[Comparison], note: Sentence | None = None) -> Block:
        n, spell = self.n, self.errors
        leaf, subtree, raised = map(estimate_as, _WAYS)
        headings = [
            Heading(_("Node"), [_label(each.place) for each in shown]),
            Heading(_("Split"), [n.values.test(_of(each).split) for each in shown]),
            answers(leaf, [spell(each.as_leaf) for each in shown]),
            answers(subtree, [spell(each.as_subtree) for each in shown]),
            answers(raised, [spell(_of(each).errors) for each in shown]),
            answers(_("Outcome"), map(_outcome, shown)),
        ]
        return n.table(headings, note)

    def _raisings(self) -> Iterator[Block]:
        """Those that are made. If none is, one that is tried."""
        tried = [each for each in self.weighed if len(_of(each).leaves) > 1]
        made = [each for each in tried if _of(each).is_made]
        for each in tried if self.n.is_full else made[: self.n.room.nodes] or tried[:1]:
            yield from self._raising(each, each.place.of(Kind.BRANCH_ERRORS))
        # In other details, the error rates say so.
        if self.n.is_brief and self.weighed and self.tree.root is self.tree.grown:
            said = _("At each node {kept} is the least of the three, so nothing is pruned.")
            said = said.filled(kept=estimate_as(_WAYS[1]))
            yield self.n.answer(in_turn(said, final_size(len(self.tree.leaves()))))

    def _tie(self, each: Comparison) -> Sentence | None:
        """For a node as it was grown, whose branches' weights are on record."""
        n, raising = self.n, _of(each)
        weights = [child.record.summary.weight for child in self.nodes[each.place].children]
        most = weights[raising.branch]
        rivals = [b for b in range(raising.branch) if abs(weights[b] - most) <= EQUAL]
        if not rivals:
            return None
        return _(
            "It ties with {others} at a weight of {weight}, but comes last.",
            others=listed(quoted(n.values.condition(raising.split, b)) for b in rivals),
            weight=as_weight(n, most),
        )

    def _paths(self, node: PlacedNode, *above: str) -> Iterator[tuple[str, ...]]:
        """To each leaf below, as pruned so far. Empty where a raising has moved the leaves."""
        own = next((each for each in self.weighed if each.place == node.place), None)
        if not own or own.is_made:
            yield above
        elif _of(own).is_made:
            yield ()
        else:
            for branch, child in enumerate(node.children):
                yield from self._paths(
                    child, *above, self.n.values.condition(_of(own).split, branch)
                )

    def _raising(self, each: Comparison, address: Address | None) -> Iterator[Block]:
        n, raising = self.n, _of(each)
        name = estimate_as(_WAYS[-1])
        said = _(
            "At {node}, the heaviest branch is {branch}.",
            node=_("node {path}", path=node_number(each.place))
            if each.place.path
            else _("the root"),
            branch=quoted(n.values.condition(raising.split, raising.branch)),
        )
        sent = _("If raised, it sends all the node's rows to the leaves in the table.")
        shown = raising.leaves[: n.room.leaves]
        estimates = divided.leaf_estimates(raising, n.settings.confidence)
        figures = list(map(self.errors, estimates))
        paths = (
            list(self._paths(self.nodes[each.place].children[raising.branch])) if address else []
        )
        is_named = len(paths) == len(estimates) and all(
            0 < len(p) <= _TESTS_IN_A_NAME for p in paths
        )
        both = pgettext("conditions", "{first} and {second}")
        names = [chained(p, both) for p in paths] if is_named else range(1, len(estimates) + 1)
        headings = [
            Heading(_("Leaf"), names[: len(shown)]),
            answers(_N, [as_weight(n, weight) for weight, _mistakes in shown]),
            answers(_E, [as_weight(n, mistakes) for _weight, mistakes in shown]),
            answers(_U, figures[: len(shown)]),
        ]
        more = _("Only the first {count} leaves are listed.", count=len(shown))
        table = n.table(headings, more if len(shown) < len(estimates) else None)
        tie = self._tie(each) if address else None
        # Written out, the sum may need more digits than the table has.
        if n.is_brief and address not in n.replaced:
            adding = _("Their unrounded estimates add up to {total}.")
            adding = adding.filled(total=n.equals(name, self.errors(raising.errors)))
            yield side_by_side(n.answer(in_turn(said, tie, sent, adding)), table)
        else:
            yield from (n.answer(in_turn(said, tie, sent)), table)
            working = written_out(n, figures)
            yield from n.work(name, working, self.errors(raising.errors), address=address)
        if raising.again:
            raised = _("The branch is raised, and its nodes move up a level.")
            yield n.answer(in_turn(raised, _("It is then pruned again:")))
            shown_again = raising.again[-n.room.leaves :]
            note = n.left_out(len(shown_again), showing_splits(len(raising.again)))
            yield self._table(shown_again, note)
        for again in raising.again:
            if _of(again).is_made:
                yield from self._raising(again, None)


def _of(each: Comparison) -> Raising:
    assert each.raising
    return each.raising


def _label(place: Address) -> Sentence:
    return _("Node {path}", path=node_number(place)) if place.path else _("Root")


def _outcome(each: Comparison) -> Sentence:
    raising, as_subtree = _of(each), each.as_subtree or 0
    if each.is_made:
        is_near = each.as_leaf > min(as_subtree, raising.errors) + EQUAL
        return _("pruned: within 0.1") if is_near else _("pruned")
    if raising.is_made:
        return _("raised: within 0.1") if raising.errors > as_subtree + EQUAL else _("raised")
    return _("kept")
