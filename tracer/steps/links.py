"""The bookkeeping of cost-complexity pruning: what each split costs to undo, per leaf saved."""

from typing import Any

from tracer.basics import addresses
from tracer.scoring.criteria import Criterion
from tracer.steps.trees import Node, preorder


class Links:
    """The splits of a tree that still stand, by address, in preorder.

    own     R(t), a node's cost if it were a leaf
    below   R(Tₜ), the cost of the leaves under it
    leaves  |Tₜ|, how many those are
    """

    def __init__(self, root: Node, address: str, criterion: Criterion) -> None:
        self._nodes = dict(preorder(root, address))
        self.own: dict[str, Any] = {
            place: criterion.share(node.summary, root.summary) * node.summary.impurity
            for place, node in self._nodes.items()
        }
        self.standing = {place: None for place, node in self._nodes.items() if node.children}
        self.below: dict[str, Any] = {}
        self.leaves: dict[str, int] = {}
        for place in reversed(self._nodes):
            self._total(place)

    def alpha(self, address: str) -> Any:
        rise = self.own[address] - self.below[address]
        return max(rise, rise * 0) / (self.leaves[address] - 1)

    def collapse(self, address: str) -> list[str]:
        """Make the node a leaf. Gives its ancestors, whose α this changes."""
        waiting = [address]
        while waiting:
            if (place := waiting.pop()) in self.standing:
                del self.standing[place]
                waiting += self._children(place)
        ancestors = []
        self._total(address)
        while (address := addresses.place_of(address)) in self.standing:
            self._total(address)
            ancestors.append(address)
        return ancestors

    def _children(self, address: str) -> list[str]:
        return [f"{address}.{n + 1}" for n in range(len(self._nodes[address].children))]

    def _total(self, address: str) -> None:
        if address in self.standing:
            children = self._children(address)
            self.below[address] = sum(self.below[child] for child in children)
            self.leaves[address] = sum(self.leaves[child] for child in children)
        else:
            self.below[address], self.leaves[address] = self.own[address], 1
