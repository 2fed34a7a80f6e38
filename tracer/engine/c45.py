"""The recorder of C4.5: a node's offers, and the three estimates that its pruning compares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tracer.basics.arithmetic import Number, Positions
from tracer.basics.kinds import Kind
from tracer.engine.growing import GrowingNode, GrowingTree
from tracer.scoring.c45 import EQUAL, C45Scorer, Offer
from tracer.scoring.error_estimates import c45_errors
from tracer.scoring.scan import Scorer
from tracer.scoring.splits import Split
from tracer.steps.givens import take_given_gains
from tracer.steps.trees import Comparison, Raising


class Search:
    """A node's candidates, with any given gain ratios in place of their own."""

    def __init__(self, node: GrowingNode) -> None:
        tree, scorer, self._node = node.tree, node.scorer, node
        assert isinstance(scorer, C45Scorer)
        offers = scorer.offers(node.order, node.draw_features())
        self.candidates = [each for each in offers if not each.fault]
        if tree.has_givens and self.candidates:
            scan = scorer.scan_of(offers, node.order, node.summary)
            take_given_gains(scan, node.place, tree.problem.givens, tree.record.number)
            ratios = zip(self.candidates, scan.gains[:, 0].tolist(), strict=True)
            self.candidates = [each._replace(ratio=ratio) for each, ratio in ratios]

    def won_by(self, best: Offer) -> Split:
        assert best.split
        self._node.best, self._node.gain = best.split, best.ratio
        return best.split


def mistakes_of(node: GrowingNode) -> Any:
    """The weight of the rows outside the node's largest class."""
    summary = node.summary
    return summary.weight if node.is_empty else summary.weight - summary.centre.max()


def leaves_below(node: GrowingNode) -> Iterator[GrowingNode]:
    if node.is_leaf:
        yield node
    for child in () if node.is_leaf else node.children:
        yield from leaves_below(child)


def undo(node: GrowingNode, mistakes_of_leaves: Sequence[Number]) -> None:
    node.children, node.undone = (), tuple(mistakes_of_leaves)
    node.leave("collapsed")


class Pruner:
    """Addresses are those of the tree as grown, so nothing is given in a branch once raised."""

    def __init__(self, tree: GrowingTree, *, is_again: bool = False) -> None:
        self._tree, self._is_again = tree, is_again
        self.comparisons: list[Comparison] = [] if is_again else tree.comparisons

    def errors_as_leaf(self, node: GrowingNode) -> Number:
        return self._estimate(node) if self._is_again else node.errors_as_leaf()

    def errors_as_subtree(self, node: GrowingNode, of_children: Sequence[Number]) -> Number:
        return sum(of_children) if self._is_again else node.errors_as_subtree(of_children)

    def errors_as_branch(self, node: GrowingNode, raised: GrowingNode) -> Number:
        errors: Number = sum(map(self._estimate, leaves_below(raised)))
        if not self._is_again:
            errors = self._tree.record.number(node.place.of(Kind.BRANCH_ERRORS), errors)
        return errors

    def keep_leaf(self, node: GrowingNode, errors: Number) -> Number:
        return errors if self._is_again else node.keep_estimate(errors)

    def heaviest_branch_with_all_rows(self, node: GrowingNode) -> GrowingNode:
        """A copy of that branch, as pruned so far, in the node's place."""
        return self._refilled(node.children[_heaviest(node)], node.path, node.scorer, node.rows)

    @contextmanager
    def comparing(
        self,
        node: GrowingNode,
        as_leaf: Number,
        as_subtree: Number,
        raised: GrowingNode,
        as_branch: Number,
    ) -> Iterator["Outcome"]:
        leaves = tuple((leaf.summary.weight, mistakes_of(leaf)) for leaf in leaves_below(raised))
        again = Pruner(self._tree, is_again=True)
        yield Outcome(node, raised, again)
        assert node.best
        is_raised, checks = node.raised is not None, tuple(again.comparisons)
        raising = Raising(node.best, _heaviest(node), leaves, as_branch, is_raised, checks)
        self._tree.judged.append(node)
        self.comparisons.append(Comparison(node.place, as_leaf, as_subtree, node.is_cut, raising))

    def _estimate(self, node: GrowingNode) -> float:
        confidence = self._tree.problem.settings.confidence
        return c45_errors(node.summary.weight, mistakes_of(node), confidence)

    def _refilled(
        self, like: GrowingNode, path: tuple[int, ...], scorer: Scorer, rows: Positions
    ) -> GrowingNode:
        """The same tests, on other rows."""
        like, summary, is_empty = like.as_pruned(), scorer.summarise(rows), not len(rows)
        node = GrowingNode(
            self._tree, scorer, path, len(path), is_empty, False, rows, None, summary
        )
        if like.is_leaf or not like.best:
            node.leave("empty" if is_empty else "raised")
            return node
        node.best = like.best
        parts = zip(like.children, scorer.descend(like.best, rows[None]), strict=True)
        node.children = [
            self._refilled(child, (*path, branch), own, order[0])
            for branch, (child, (own, order)) in enumerate(parts, start=1)
        ]
        return node


class Outcome:
    """What a comparison may come to, other than leaving the subtree as it is."""

    def __init__(self, node: GrowingNode, raised: GrowingNode, again: Pruner) -> None:
        self._node, self._raised, self._again = node, raised, again

    def make_leaf(self) -> None:
        self._node.is_cut = True

    def raise_branch(self) -> Pruner:
        """Gives the recorder for pruning it again."""
        self._node.raised = self._raised
        _score(self._raised)
        return self._again


def _score(node: GrowingNode) -> None:
    """Most branches are only tried, so the gains of one wait until it is raised."""
    if node.best:
        node.gain = node.scorer.gain(node.best, node.rows, node.summary)
    for child in node.children:
        _score(child)


def _heaviest(node: GrowingNode) -> int:
    """The last, on a tie."""
    weights = [child.summary.weight for child in node.children]
    return max(branch for branch, weight in enumerate(weights) if weight > max(weights) - EQUAL)
