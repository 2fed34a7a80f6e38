"""The bookkeeping of cost-complexity pruning: what each split costs to undo, and what it saves."""

import heapq
from collections.abc import Callable
from typing import Any, TypeAlias

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Number
from tracer.scoring.criteria import Criterion
from tracer.steps.trees import Branching, preorder, walk

# A split, known by its node.
Link: TypeAlias = Address


class Links:
    """The splits of a tree that still stand, by address, in preorder.

    own     R(t), a node's cost if it were a leaf
    below   R(Tₜ), the cost of the leaves under it
    leaves  |Tₜ|, how many those are
    """

    def __init__(self, root: Branching, place: Any, criterion: Criterion) -> None:
        nodes: dict[Any, Any] = dict((preorder if isinstance(place, str) else walk)(root, place))  # type: ignore[arg-type]  # LEGACY
        self._children: dict[Any, Any] = {
            at: [f"{at}.{n}" if isinstance(at, str) else at.child(n) for n in range(1, len(node.children) + 1)]  # noqa: E501
            for at, node in nodes.items()
        }  # fmt: skip
        self._parents = {child: at for at, below in self._children.items() for child in below}
        self.own = {
            at: criterion.share(node.summary, root.summary) * node.summary.impurity
            for at, node in nodes.items()
        }
        self.standing = {at: rank for rank, at in enumerate(nodes) if self._children[at]}
        self.below: dict[Any, Any] = {}
        self.leaves: dict[Any, int] = {}
        self._changed = list(self.standing)
        self._queue: list[tuple[float, int, int, Address]] = []
        for at in reversed(nodes):
            self._total(at)

    def rise(self, place: Any) -> Number:
        """R(t) − R(Tₜ), which only rounding error could make negative."""
        rise: Number = self.own[place] - self.below[place]
        return max(rise, rise * 0)

    def alpha(self, place: Any) -> Any:
        return self.rise(place) / (self.leaves[place] - 1)

    def least(self, key: Callable[[Address], Number]) -> Address:
        """Only the links that a collapse has changed are ranked again."""
        for at in self._changed:
            # Ten digits, so that among equal links the first in preorder wins, not the noisiest.
            entry = float(f"{float(key(at)):.10g}"), self.standing[at], self.leaves[at], at
            heapq.heappush(self._queue, entry)
        self._changed = []
        while True:
            *_, leaves, at = self._queue[0]
            if at in self.standing and leaves == self.leaves[at]:
                return at
            heapq.heappop(self._queue)

    def collapse(self, place: Any) -> None:
        """Make the node a leaf."""
        waiting = [place]
        for at in waiting:
            if self.standing.pop(at, None) is not None:
                waiting += self._children[at]
        self._total(place)
        while place := self._parents.get(place):
            self._total(place)
            self._changed.append(place)

    def _total(self, place: Address) -> None:
        if place in self.standing:
            children = self._children[place]
            self.below[place] = sum(self.below[child] for child in children)
            self.leaves[place] = sum(self.leaves[child] for child in children)
        else:
            self.below[place], self.leaves[place] = self.own[place], 1
