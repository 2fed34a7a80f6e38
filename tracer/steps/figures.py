"""Every figure of a run by its address, in the order of the working. Each is found on demand."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.data.dataset import Rows
from tracer.scoring.splits import write_split
from tracer.steps.importance import importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Figure, Run
from tracer.steps.trees import Tree

_IN_TREE = re.compile(r"(.*)root((?:\.[1-9]\d*)*)\.(?:candidate([1-9]\d*)\.)?\w+", re.ASCII)


class Figures(Mapping[str, Any]):
    """Numbers, classes, splits as text, and tuples of row numbers or feature names."""

    def __init__(self, run: Run, new_rows: Rows | None = None) -> None:
        self._run, self._new_rows = run, new_rows
        self._trees = {tree.prefix: tree for tree in run.trees}
        self._rounds: dict[int, dict[str, Any]] = {}
        self._roots: dict[tuple[str, bool], PlacedNode] = {}

    def __getitem__(self, address: str) -> Any:
        address = str(address) if isinstance(address, addresses.Address) else address
        if not isinstance(address, str) or len(address) > 2000:
            raise KeyError(address)
        return _plain(self._neighbours(address)[address])

    def __iter__(self) -> Iterator[str]:
        return (address for address, _ in self._all())

    def __len__(self) -> int:
        return sum(1 for _ in self._all())

    def __repr__(self) -> str:
        return f"<Figures of {self._run.problem.settings.algorithm.name}, by address>"

    def node(self, address: str, *, before_pruning: bool = True) -> PlacedNode | None:
        """The node that a figure belongs to, if it belongs to one."""
        found = _IN_TREE.fullmatch(address)
        if not found or found[1] not in self._trees:
            return None
        node = self._root(self._trees[found[1]], before_pruning)
        for step in map(int, found[2].split(".")[1:]):
            if step > len(node.children):
                return None
            node = node.children[step - 1]
        return node

    def _all(self) -> Iterator[Figure]:
        run = self._run
        yield from run.figures_at_start()
        for number, round_ in enumerate(run.rounds, start=1):
            yield from run.figures_before_trees(number)
            for tree in round_.trees:
                for node in PlacedNode.root(run.problem, tree, before_pruning=True).walk():
                    yield from self._opening(node)
                    for index in range(len(node.listing.gains)):
                        yield from self._candidate(node, index)
                    yield from self._decision(node)
                yield from self._cuts(tree)
                for node in PlacedNode.root(run.problem, tree).walk():
                    yield from self._value(node)
            yield from run.figures_after_trees(number)
        yield from self._ending.items()

    def _neighbours(self, address: str) -> Mapping[str, Any]:
        """A few figures, among which the address will be if it is one."""
        run, kind = self._run, addresses.kind_of(address)
        if node := self.node(address, before_pruning=kind != "value"):
            if number := addresses.number_in(address, "candidate"):
                is_listed = number <= len(node.listing.gains)
                return dict(self._candidate(node, number - 1) if is_listed else ())
            if kind == "value":
                return dict(self._value(node))
            return dict([*self._opening(node), *self._decision(node), *self._cuts(node.tree)])
        if (number := addresses.number_in(address, "round")) and number <= len(run.rounds):
            if number not in self._rounds:
                figures = *run.figures_before_trees(number), *run.figures_after_trees(number)
                self._rounds[number] = dict(figures)
            return self._rounds[number]
        return self._start if address in self._start else self._ending

    def _root(self, tree: Tree, before_pruning: bool) -> PlacedNode:
        key = tree.prefix, before_pruning
        if key not in self._roots:
            self._roots[key] = PlacedNode.root(
                self._run.problem, tree, before_pruning=before_pruning
            )
        return self._roots[key]

    def _opening(self, node: PlacedNode) -> Iterator[Figure]:
        data, record = node.problem.data, node.record
        yield f"{node.address}.rows", tuple(data.numbers[node.draws()].tolist())
        yield f"{node.address}.impurity", record.summary.impurity
        if record.features is not None:
            names = tuple(data.features[feature].name for feature in sorted(record.features))
            yield f"{node.address}.features", names

    def _candidate(self, node: PlacedNode, index: int) -> Iterator[Figure]:
        split = write_split(node.listing.split(index), node.problem.data.features)
        yield addresses.of_candidate(node.address, index + 1, "split"), split
        yield addresses.of_candidate(node.address, index + 1, "gain"), node.listing.gains[index]

    def _decision(self, node: PlacedNode) -> Iterator[Figure]:
        if node.children and node.record.best:
            yield f"{node.address}.split", write_split(node.record.best, node.problem.data.features)
            yield f"{node.address}.gain", node.record.gain

    def _cuts(self, tree: Tree) -> Iterator[Figure]:
        if self._run.problem.settings.ccp_alpha is not None:
            yield from ((f"{cut.address}.alpha", cut.worth) for cut in tree.cuts)

    def _value(self, node: PlacedNode) -> Iterator[Figure]:
        value, labels = node.record.value, node.problem.data.labels
        is_class = node.problem.criterion.task == "classification"
        yield f"{node.address}.value", labels[value] if is_class else value

    @cached_property
    def _start(self) -> dict[str, Any]:
        return dict(self._run.figures_at_start())

    @cached_property
    def _ending(self) -> dict[str, Any]:
        run = self._run
        figures = dict(run.figures_at_end()) | run.scores
        for number, share in enumerate(importance_of(run).final, start=1):
            figures[f"feature{number}.importance"] = share
        if self._new_rows:
            prediction = run.predict(self._new_rows)
            for position, value in enumerate(run.labelled(prediction.values)):
                place, shares = f"new{position + 1}.", prediction.probabilities
                if shares is not None and len(shares) == 2:
                    figures[f"{place}probability"] = shares[run.problem.positive_class, position]
                figures[f"{place}prediction"] = value
        return figures


def _plain(value: Any) -> Any:
    return float(value) + 0.0 if isinstance(value, float | np.floating) else value
