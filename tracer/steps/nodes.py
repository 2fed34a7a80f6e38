"""A node in its place in a tree: its address, its rows, and its candidates, scanned on demand."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number, Positions, tie_margin
from tracer.basics.frozen import Frozen
from tracer.scoring import c45
from tracer.scoring.criteria import GainRatio, Summary
from tracer.scoring.scan import NONE, Scorer
from tracer.scoring.scorers import scorer_for
from tracer.scoring.splits import Split
from tracer.steps import divided
from tracer.steps.givens import assumed_order, take_given_gains
from tracer.steps.problem import Problem
from tracer.steps.trees import Candidate, Node, Tree

# While anyone holds a tree's nodes, others share them, and so each is scanned only once.
_ROOTS: "WeakValueDictionary[object, PlacedNode]" = WeakValueDictionary()


class Listing(NamedTuple):
    """A node's candidates in their numbered order, as arrays: there may be very many."""

    gains: Array
    features: Positions
    split: Callable[[int], Split]


class PlacedNode(Frozen):
    """`rows` are positions in the training data, each once. `branch` counts from 0."""

    problem: Problem
    scorer: Scorer
    tree: Tree
    record: Node
    place: Address
    rows: Positions
    parent: "PlacedNode | None" = None
    branch: int = 0

    @staticmethod
    def root(problem: Problem, tree: Tree, *, before_pruning: bool = False) -> "PlacedNode":
        record, place = tree.grown if before_pruning else tree.root, tree.place.root
        key = problem, tree, record is tree.grown
        if (root := _ROOTS.get(key)) is None:
            rows = np.flatnonzero(tree.targets.weights > 0)
            rows = assumed_order(problem, place, tree.targets.weights, rows[None])[0]
            scorer = scorer_for(problem, tree.targets)
            root = _ROOTS[key] = PlacedNode(problem, scorer, tree, record, place, rows)
        return root

    @cached_property
    def children(self) -> tuple["PlacedNode", ...]:
        if not self.record.children or self.record.best is None:
            return ()
        parts = self.scorer.descend(self.record.best, self.rows[None])
        children = []
        for b, (record, (own, order)) in enumerate(zip(self.record.children, parts, strict=True)):
            place = self.place.child(b + 1)
            rows = assumed_order(self.problem, place, own.targets.weights, order)[0]
            children.append(PlacedNode(self.problem, own, self.tree, record, place, rows, self, b))
        return tuple(children)

    def walk(self) -> Iterator["PlacedNode"]:
        """This node and all below it, in preorder."""
        waiting: list[PlacedNode] = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def leaves(self) -> list["PlacedNode"]:
        return [node for node in self.walk() if not node.children]

    def path(self, values: Array) -> list["PlacedNode"]:
        """The nodes that a row with these feature values passes, to where it comes to rest."""
        nodes: list[PlacedNode] = [self]
        while (node := nodes[-1]).children and node.record.best:
            goes = node.record.best.branches(values[node.record.best.feature, None])
            if not np.any(goes):
                break
            nodes.append(node.children[int(np.argmax(goes))])
        return nodes

    def draws(self, rows: Positions | None = None) -> Positions:
        """The rows, by ascending number, each as often as it was drawn."""
        rows = self.rows if rows is None else rows
        rows = rows[self.problem.data.numbers[rows].argsort()]
        counts = self.tree.targets.counts
        return rows if counts is None else np.repeat(rows, counts[rows])

    def varying_features(self) -> list[int]:
        """Those with more than one known value among the rows."""
        known = (line[line == line] for line in self.problem.matrix[:, self.rows])
        return [feature for feature, line in enumerate(known) if len(set(line)) > 1]

    @cached_property
    def listing(self) -> Listing:
        record = self.record
        if record.features is None or len(self.rows) < 2:
            return _listing(())
        if record.saved and record.saved.candidates is not None:
            return _listing(record.saved.candidates)
        scan, givens = (
            self.scorer.scan(self.order(), record.features, record.summary),
            self.problem.givens,
        )
        take_given_gains(scan, self.place, givens, givens.get)
        lines, slots = scan.cells()
        return Listing(
            scan.gains[lines, slots],
            np.array([scan.feature(line) for line in range(len(scan.keys))], dtype=int)[lines],
            lambda index: scan.split(lines[index], slots[index]),
        )

    def candidate(self, index: int) -> Candidate:
        """The candidate at this index of the listing."""
        if self.record.saved and self.record.saved.candidates is not None:
            return self.record.saved.candidates[index]
        return self.scored(index + 1, self.listing.split(index), self.listing.gains.item(index))

    def candidates(self) -> list[Candidate]:
        return [self.candidate(index) for index in range(len(self.listing.gains))]

    @cached_property
    def winner(self) -> Candidate | None:
        """The best split, or the given one, even where the node stayed a leaf."""
        best = self.record.best
        if best is None:
            return None
        index = self.index_of(best, self.record.gain)
        return self.scored(None if index is None else index + 1, best, self.record.gain)

    @cached_property
    def tied(self) -> list[int]:
        """The indices of the other candidates that are as good as the winner."""
        if self.winner is None:
            return []
        if self.record.saved:
            return [tie.number - 1 for tie in self.record.saved.ties if tie.number]
        number = self.winner.number
        gain = self.listing.gains.item(number - 1) if number else self.winner.gain
        return [i for i in self.indices_near(gain, self.contending) if i + 1 != number]

    def ties(self) -> Sequence[Candidate]:
        return self.record.saved.ties if self.record.saved else list(map(self.candidate, self.tied))

    def margin(self, gain: Number) -> Number:
        if self.problem.conventions.is_c45:
            return c45.EQUAL
        return tie_margin(gain, self.scorer.criterion.scale(self.record.summary, gain))

    def indices_near(self, gain: Number, among: Array | None = None) -> list[int]:
        near = np.abs((self.listing.gains if among is None else among) - gain) <= self.margin(gain)
        return [int(index) for index in near.nonzero()[0]]

    def best_indices(self) -> list[int]:
        gains = self.contending
        return self.indices_near(gains.max(), gains) if (gains != NONE).any() else []

    @cached_property
    def offers(self) -> "list[c45.Offer]":
        """What each feature offers, where C4.5 searched the node."""
        return divided.offers_of(self) if self.problem.conventions.is_c45 else []

    @cached_property
    def contending(self) -> Array:
        """The gains of the candidates that may win."""
        gains = self.listing.gains
        return np.where(divided.contending(self.offers), gains, NONE) if self.offers else gains

    def index_of(self, split: Split, gain: Number | None = None) -> int | None:
        """The candidate that is this split, or else one on its feature with the same parts."""
        listing = self.listing
        if not len(listing.gains):
            return None
        near = [] if gain is None else self.indices_near(gain)
        near = [index for index in near if listing.features[index] == split.feature]
        for index in near:
            if listing.split(index) == split:
                return index
        near += self.indices_near(self.scorer.gain(split, self.rows, self.record.summary))
        parts = self.parts(split)
        alike = (i for i in near if listing.features[i] == split.feature)
        return next((i for i in alike if self.parts(listing.split(i)) == parts), None)

    def barred(self) -> list[Split]:
        """The splits that would be candidates, but for the limits on a child's size."""
        record = self.record
        if (
            self.offers
            or not self.scorer.limits_sides
            or record.features is None
            or len(self.rows) < 2
        ):
            return []
        scan = self.scorer.without_limits().scan(self.order(), record.features, record.summary)
        splits = (scan.split(line, slot) for line, slot in scan.numbered())
        return [split for split in splits if not self.scorer.allows(split, self.rows)]

    def decrease(self) -> Any:
        """The fall in impurity at this node, as it counts in the whole tree."""
        share = self.problem.criterion.share(self.record.summary, self.tree.root.summary)
        return share * self.own_decrease()

    def order(self) -> Positions:
        """The rows sorted by each feature. A large node's are quicker picked out than sorted."""
        problem, rows = self.problem, self.rows
        if len(rows) < len(problem.data) // 10:
            return rows[np.argsort(problem.matrix[:, rows], axis=1, kind="stable")]
        is_here = np.bincount(rows, minlength=len(problem.data)) > 0
        order: Positions = problem.order[is_here[problem.order]]
        return order.reshape(-1, len(rows))

    def parts(self, split: Split) -> set[bytes]:
        """Equal for two splits that divide this node's rows alike."""
        return {rows.tobytes() for rows in self.scorer.divide(split, self.rows) if len(rows)}

    def scored(self, number: int | None, split: Split, gain: Number) -> Candidate:
        parts = self.scorer.divide(split, self.rows)
        counts = self.tree.targets.counts
        sizes = tuple(len(rows) if counts is None else int(counts[rows].sum()) for rows in parts)
        impurities = tuple(self.scorer.summarise(rows).impurity for rows in parts)
        return Candidate(number, split, gain, sizes, impurities)

    def own_decrease(self) -> Any:
        """The fall in impurity at this node, before its share of the tree is counted."""
        if self.scorer.divides_rows and self.record.best and self.is_ratio:
            return divided.assessment(self, self.record.best).decrease
        children = [child.summary for child in self.record.children]
        return self.problem.criterion.decrease(self.record.gain, self.record.summary, children)

    @property
    def is_ratio(self) -> bool:
        return isinstance(self.problem.criterion, GainRatio)

    def worth(self) -> Any:
        """The best gain, as it counts in the whole tree."""
        share = self.problem.criterion.share(self.record.summary, self.tree.grown.summary)
        return share * self.record.gain

    def weighted_impurity(self, children: Sequence[Summary]) -> Any:
        """What a split into these children would leave."""
        weight = self.record.summary.weight
        if self.scorer.divides_rows:
            weight = sum(child.weight for child in children)
        return sum(child.weight * child.impurity for child in children) / weight


def total_impurity(children: Sequence[Summary]) -> Any:
    """For a criterion that is a sum over rows already, such as a similarity."""
    return sum(child.impurity for child in children)


def weighted_decrease(problem: Problem, root: Node, node: Node) -> Any:
    criterion, children = problem.criterion, [child.summary for child in node.children]
    decrease = criterion.decrease(node.gain, node.summary, children)
    return criterion.share(node.summary, root.summary) * decrease


def _listing(candidates: Sequence[Candidate]) -> Listing:
    return Listing(
        np.array([candidate.gain for candidate in candidates]),
        np.array([candidate.split.feature for candidate in candidates], dtype=np.intp),
        lambda index: candidates[index].split,
    )
