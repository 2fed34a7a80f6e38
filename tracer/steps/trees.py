"""A tree as it was grown. What can be worked out again is left to `nodes`."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from msgspec import Struct

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.scoring.criteria import Summary, Targets
from tracer.scoring.splits import Multiway, Split

StopReason: TypeAlias = Literal[
    "pure",
    "max_depth",
    "min_samples_split",
    "min_samples_leaf",
    "no_candidates",
    "no_gain",
    "min_impurity_decrease",
    "max_leaf_nodes",
    "empty",
    "pruned",
    "given",
    "validation",
]


class Candidate(Struct, frozen=True):
    """A split with its score. `number` is None for a given split that was no candidate."""

    number: int | None
    split: Split
    gain: Number
    sizes: tuple[int, ...]
    impurities: tuple[Number, ...]


class SavedSearch(Struct, frozen=True):
    """What a saved trace says of a node's candidates. It wins over a new scan."""

    ties: tuple[Candidate, ...]
    candidates: tuple[Candidate, ...] | None = None


class Node(Struct, frozen=True, eq=False, gc=False):
    """`value` is a number or a class code. `features` is None if the node was never searched.

    `best` won the search, with this `gain`, even if the node stayed a leaf. In a tree grown
    best-first, `turn` says when the node was split, counting from 1.
    """

    summary: Summary
    value: Any
    features: tuple[int, ...] | None = None
    best: Split | None = None
    gain: Any = None
    children: tuple["Node", ...] = ()
    stop_reason: StopReason | None = None
    turn: int = 0
    saved: SavedSearch | None = None


class Branching(Protocol):
    """A node, whether it is finished or still growing."""

    @property
    def summary(self) -> Summary: ...
    @property
    def children(self) -> Sequence[Self]: ...


_Node = TypeVar("_Node", bound=Branching)


class Cut(Struct, frozen=True):
    """A split that pruning weighed. `worth` is its α, or in XGBoost its gain."""

    place: Address
    worth: Number
    is_made: bool


class Comparison(Struct, frozen=True):
    """A node's estimated errors as a leaf, and as a subtree unless it never was one."""

    place: Address
    as_leaf: Number
    as_subtree: Number | None = None
    is_made: bool = False


class Trial(Struct, frozen=True):
    """The subtree that is best from `alpha` up, cross-validated. `errors` has each fold's total."""

    alpha: Number
    errors: tuple[Number, ...]
    error: Number
    standard_error: Number


class Tree(Struct, frozen=True, eq=False):
    """`grown` is the root before pruning. `place` is its round, and its class if it has one.

    Pruning leaves `cuts` or `comparisons`. Cross-validation adds `trials`, and the `price` used.
    """

    place: Address
    targets: Targets
    root: Node
    grown: Node
    cuts: tuple[Cut, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    trials: tuple[Trial, ...] = ()
    price: Number | None = None

    def destinations(self, matrix: Array) -> Iterator[tuple[Node, Positions]]:
        """Each node at which some of these rows come to rest, with those rows."""
        waiting = [(self.root, np.arange(matrix.shape[1]))]
        while waiting:
            node, rows = waiting.pop()
            if not node.children:
                yield node, rows
            elif len(rows):
                assert node.best is not None
                branches = node.best.branches(matrix[node.best.feature][rows])
                waiting += zip(node.children, map(rows.compress, branches), strict=True)
                if isinstance(node.best, Multiway):
                    yield node, rows[~np.any(branches, axis=0)]

    def predict(self, matrix: Array) -> Array:
        predictions = np.empty(matrix.shape[1], dtype=self.targets.values.dtype)
        for node, rows in self.destinations(matrix):
            predictions[rows] = node.value
        return predictions

    def class_shares(self, matrix: Array) -> Array:
        """A line for each class, with its share of the leaf that each row reaches."""
        by_class = self.root.summary.centre
        shares = np.empty((len(by_class), matrix.shape[1]), dtype=by_class.dtype)
        for node, rows in self.destinations(matrix):
            shares[:, rows] = (node.summary.centre / node.summary.centre.sum())[:, None]
        return shares

    def leaves(self) -> list[Node]:
        return [node for _, node in walk(self.root, self.place.root) if not node.children]


def walk(root: _Node, place: Address) -> Iterator[tuple[Address, _Node]]:
    """A node and all below it, in preorder."""
    waiting = [(place, root)]
    while waiting:
        place, node = waiting.pop()
        yield place, node
        waiting += reversed([(place.child(n), child) for n, child in enumerate(node.children, 1)])
