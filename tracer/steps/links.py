"""The bookkeeping of cost-complexity pruning: what each split costs to undo, and what it saves."""

import heapq
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Number, at_most
from tracer.scoring.criteria import Summary
from tracer.steps.problem import Problem
from tracer.steps.trees import Branching, walk

# A split, known by its node.
Link: TypeAlias = Address


class Links:
    """The splits of a tree that still stand, by address, in preorder.

    own     R(t), a node's cost if it were a leaf
    below   R(Tₜ), the cost of the leaves under it
    leaves  |Tₜ|, how many those are
    """

    def __init__(self, root: Branching, place: Address, problem: Problem) -> None:
        nodes = dict(walk(root, place))
        self._children = {
            at: [at.child(n) for n in range(1, len(node.children) + 1)]
            for at, node in nodes.items()
        }
        self._parents = {child: at for at, below in self._children.items() for child in below}
        self.own = {at: _cost(problem, node.summary, root.summary) for at, node in nodes.items()}
        self.standing = {at: rank for rank, at in enumerate(nodes) if self._children[at]}
        self.below: dict[Address, Any] = {}
        self.leaves: dict[Address, int] = {}
        self._changed = list(self.standing)
        self._queue: list[tuple[float, int, int, Address]] = []
        for at in reversed(nodes):
            self._total(at)

    def rise(self, place: Address) -> Number:
        """R(t) − R(Tₜ), without what rounding error leaves of a true zero."""
        rise: Number = self.own[place] - self.below[place]
        return rise * 0 if at_most(self.own[place], self.below[place]) else rise

    def alpha(self, place: Address) -> Any:
        return self.rise(place) / (self.leaves[place] - 1)

    def priced(self, place: Address, price: Any) -> Any:
        """R(Tₜ) + α|Tₜ|, the cost that pruning lowers."""
        return self.below[place] + price * self.leaves[place]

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

    def collapse(self, place: Address) -> None:
        """Make the node a leaf."""
        waiting = [place]
        for at in waiting:
            if self.standing.pop(at, None) is not None:
                waiting += self._children[at]
        self._total(place)
        while place in self._parents:
            place = self._parents[place]
            self._total(place)
            self._changed.append(place)

    def _total(self, place: Address) -> None:
        if place in self.standing:
            children = self._children[place]
            self.below[place] = sum(self.below[child] for child in children)
            self.leaves[place] = sum(self.leaves[child] for child in children)
        else:
            self.below[place], self.leaves[place] = self.own[place], 1


def distinct_alphas(alphas: Sequence[Number]) -> list[Number]:
    """The α at which each subtree takes over. Links that tie go together, and the first is 0."""
    largest = max(alphas, default=0)
    distinct: list[Number] = [largest * 0]
    for alpha in alphas:
        if not at_most(alpha, distinct[-1]):
            distinct.append(alpha)
    return distinct


def _cost(problem: Problem, node: Summary, root: Summary) -> Any:
    if problem.settings.prune_cost == "errors":
        return (node.weight - node.centre.max()) / root.weight if node.weight else node.weight
    return problem.criterion.share(node, root) * node.impurity
