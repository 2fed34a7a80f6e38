"""C4.5's pruning: a leaf, the subtree, or its heaviest branch raised into its place."""

from collections.abc import Iterator, Sequence
from functools import partial

from tracer.basics.addresses import Address
from tracer.basics.expressions import Relation, Symbol, call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, chained, in_turn, listed, pgettext
from tracer.document.blocks import Block, Bullets, side_by_side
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


def raising_rule() -> tuple[Sentence, ...]:
    """What is compared, the three estimates, which wins, and the program's exact tests."""
    leaf, subtree, raised = map(estimate_as, _WAYS)
    margin = constant(0.1)
    return (
        _("From the leaves up, each node that splits has three estimates of its errors."),
        _("{estimate} is for making it a leaf.", estimate=leaf),
        _("{estimate} is for keeping it: the sum over its leaves.", estimate=subtree),
        _(
            "{estimate} is for raising its heaviest branch into its place, with all its rows.",
            estimate=raised,
        ),
        _("The least estimate wins, but a close call goes to the smaller tree."),
        _(
            "In J48, if {leaf_test}, the node becomes a leaf. Otherwise, if {raising_test}, the "
            "branch is raised, and is pruned again. Of equally heavy branches, the last is taken.",
            leaf_test=Relation(leaf, "≤", call("min", subtree, raised) + margin),
            raising_test=Relation(raised, "≤", subtree + margin),
        ),
    )


def is_stated_in_place(n: Narrator) -> bool:
    """In brief, a lone tree has the rule above its table and not among the conventions."""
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

    def _three_ways(self) -> Iterator[Block]:
        n = self.n
        if not n.is_tight or (is_stated_in_place(n) and n.once("raising rule")):
            lead, *estimates, rule, exactly = raising_rule()
            yield from (n.say(in_turn(lead, rule)), Bullets(tuple(map(n.text, estimates))))
            yield n.say(exactly, tone="aside")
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
        yield from (
            [n.say(_("For example, a subtree's estimate is the sum over its branches:"))]
            if n.is_tight
            else ()
        )
        if n.is_brief and sums:
            yield side_by_side(*(line for line, *_notices in sums))
        yield from (block for own in sums for block in (own[1:] if n.is_brief else own))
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
            said = _("Each subtree has the least estimate, so nothing is pruned.")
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
            "That branch ties with {others} at a weight of {weight}; the last is taken.",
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
            "For {estimate} at {node}, the test there is replaced by the subtree under the "
            "heaviest branch, {branch}. The rows of every branch are then sent through that "
            "subtree, to the leaves in the table.",
            estimate=name,
            node=_("node {path}", path=node_number(each.place))
            if each.place.path
            else _("the root"),
            branch=quoted(n.values.condition(raising.split, raising.branch)),
        )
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
            adding = _("The sum of the leaves' unrounded estimates is {total}.")
            adding = adding.filled(total=n.equals(name, self.errors(raising.errors)))
            yield side_by_side(n.answer(in_turn(said, tie, adding)), table)
        else:
            yield from (n.answer(said), *([n.answer(tie, tone="notice")] if tie else ()), table)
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
