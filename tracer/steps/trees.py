"""A tree as it was grown. What can be worked out again is left to `nodes`."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import Any, Final, Literal, NamedTuple, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from msgspec import Struct

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.scoring.averages import majority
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
    "collapsed",
    "raised",
]


class Stop:
    """The reasons that a lesson gives. A record names the setting that was behind one."""

    EMPTY: Final = "empty"
    PURE: Final = "pure"
    DEEP_ENOUGH: Final = "max_depth"
    TOO_SMALL: Final = "min_samples_split"
    CHILDREN_TOO_SMALL: Final = "min_samples_leaf"
    NO_CANDIDATES: Final = "no_candidates"
    NO_GAIN: Final = "no_gain"
    TOO_LITTLE_GAIN: Final = "min_impurity_decrease"
    NO_HELP_IN_VALIDATION: Final = "validation"
    ENOUGH_LEAVES: Final = "max_leaf_nodes"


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
    best-first, `turn` says when the node was split, counting from 1. `undone` has the mistakes
    of each leaf that grew below a node which C4.5 then collapsed.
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
    undone: tuple[Number, ...] = ()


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


class Raising(Struct, frozen=True):
    """C4.5's third choice at a node: its heaviest `branch` in the place of its `split`.

    `leaves` has the weight and the mistakes of each leaf of that branch, with all the node's rows
    sent down it, and `errors` is their estimate. A branch that is raised is pruned `again`.
    """

    split: Split
    branch: int
    leaves: tuple[tuple[Number, Number], ...]
    errors: Number
    is_made: bool
    again: tuple["Comparison", ...]


class Comparison(Struct, frozen=True):
    """A node's estimated errors as a leaf, and as a subtree unless it never was one."""

    place: Address
    as_leaf: Number
    as_subtree: Number | None = None
    is_made: bool = False
    raising: Raising | None = None


class Trial(Struct, frozen=True):
    """The subtree that is best from `alpha` up, cross-validated. `errors` has each fold's total."""

    alpha: Number
    errors: tuple[Number, ...]
    error: Number
    standard_error: Number


class Tree(Struct, frozen=True, eq=False):
    """`grown` is the root before pruning. `place` is its round, and its class if it has one.

    Pruning leaves `cuts` or `comparisons`. Cross-validation adds `trials`, and the `price` used.
    A tree that divides a row with a missing cell among its branches has a `tie_class`: the class
    that wins if the parts come out level.
    """

    place: Address
    targets: Targets
    root: Node
    grown: Node
    cuts: tuple[Cut, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    trials: tuple[Trial, ...] = ()
    price: Number | None = None
    tie_class: int | None = None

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
                for child, goes in zip(node.children, branches, strict=True):
                    waiting.append((child, rows[goes.nonzero()[0]]))
                if isinstance(node.best, Multiway):
                    yield node, rows[~np.any(branches, axis=0)]

    def predict_with_shares(self, matrix: Array) -> tuple[Array, Array]:
        divided = list(self._divided(matrix))
        return self.predict(matrix, divided), self.class_shares(matrix, divided)

    def predict(self, matrix: Array, divided: "_Divided" = ()) -> Array:
        predictions = np.empty(matrix.shape[1], dtype=self.targets.values.dtype)
        for node, rows in self.destinations(matrix):
            predictions[rows] = node.value
        for row, ends in divided or self._divided(matrix):
            if not isinstance(self.root.summary.centre, np.ndarray):
                predictions[row] = sum(end.part * end.node.value for end in ends)
            elif len(ends) > 1:
                predictions[row] = majority(mixed_shares(ends), self.tie_class or 0)
            else:
                predictions[row] = ends[0].node.value
        return predictions

    def class_shares(self, matrix: Array, divided: "_Divided" = ()) -> Array:
        """A line for each class, with its share of the leaf that each row reaches."""
        by_class = self.root.summary.centre
        shares = np.empty((len(by_class), matrix.shape[1]), dtype=by_class.dtype)
        for node, rows in self.destinations(matrix):
            shares[:, rows] = (node.summary.centre / node.summary.centre.sum())[:, None]
        for row, ends in divided or self._divided(matrix):
            shares[:, row] = mixed_shares(ends)
        return shares

    def ends(self, values: Array) -> list["End"]:
        """Where the parts of one row come to rest, from left to right."""
        found, waiting = [], [End((), self.root, 1)]
        while waiting:
            path, node, part = end = waiting.pop()
            parts = self._parts(node, values) if node.children else ()
            for n in range(len(parts), 0, -1):
                if own := parts[n - 1]:
                    waiting.append(End((*path, n), node.children[n - 1], part * own))
            if not any(parts):
                found.append(end)
        return found

    def _parts(self, node: Node, values: Array) -> list[Any]:
        """The children's weights stand to one another as those of their known rows do."""
        assert node.best is not None
        value = values[node.best.feature]
        if self.tie_class is not None and isnan(value):
            return [child.summary.weight / node.summary.weight for child in node.children]
        return list(map(int, node.best.branches(value)))

    def _divided(self, matrix: Array) -> Iterator[tuple[int, list["End"]]]:
        if self.tie_class is not None:
            for row in np.flatnonzero(np.isnan(matrix).any(axis=0)).tolist():
                yield row, self.ends(matrix[:, row])

    def leaves(self) -> list[Node]:
        return [node for _, node in walk(self.root, self.place.root) if not node.children]


class End(NamedTuple):
    """A node at which a row comes to rest, and how much of the row does."""

    path: tuple[int, ...]
    node: Node
    part: Any

    @property
    def shares(self) -> Any:
        return self.node.summary.centre / self.node.summary.centre.sum()


# Each row that has a gap, and where its parts come to rest.
_Divided: TypeAlias = Sequence[tuple[int, list[End]]]


def mixed_shares(ends: Sequence[End]) -> Any:
    return sum(end.shares * end.part for end in ends)


def walk(root: _Node, place: Address) -> Iterator[tuple[Address, _Node]]:
    """A node and all below it, in preorder."""
    waiting = [(place, root)]
    while waiting:
        place, node = waiting.pop()
        yield place, node
        waiting += reversed([(place.child(n), child) for n, child in enumerate(node.children, 1)])
