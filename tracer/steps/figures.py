"""Every figure of a run by its address, in the order of the working. Each is found on demand."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.scoring.splits import Split, write_split
from tracer.steps import divided, matrices, pruning
from tracer.steps.importance import importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Figure, Run
from tracer.steps.trees import Tree


class Figures(Mapping[Address, Any]):
    """Numbers, classes' labels, splits, and tuples of row numbers or feature names."""

    def __init__(self, run: Run, new_rows: Rows | None = None) -> None:
        self._run, self._new_rows = run, new_rows
        self._trees = {tree.place: tree for tree in run.trees}
        self._rounds: dict[int, dict[Address, Any]] = {}
        self._prunings: dict[Address, dict[Address, Any]] = {}
        self._roots: dict[tuple[Address, bool], PlacedNode] = {}
        self._inner = {place: Figures(own) for place, own in run.inner.items()}

    def __getitem__(self, address: Address) -> Any:
        if inner := self._owner(address):
            return inner[0][inner[1]]
        return _plain(self._neighbours(address)[address])

    def __iter__(self) -> Iterator[Address]:
        return (address for address, _ in self._all())

    def __len__(self) -> int:
        return sum(1 for _ in self._all())

    def __repr__(self) -> str:
        return f"<Figures of {self._run.problem.settings.algorithm.name}, by address>"

    def as_typed(self, address: Address) -> Any:
        """The same, but a split is text."""
        if inner := self._owner(address):
            return inner[0].as_typed(inner[1])
        value, features = self[address], self._run.problem.data.features
        return write_split(value, features) if isinstance(value, Split) else value

    def node(self, address: Address, *, before_pruning: bool = True) -> PlacedNode | None:
        """The node that an address names or belongs to, if there is one."""
        if inner := self._owner(address):
            return inner[0].node(inner[1], before_pruning=before_pruning)
        if address.path is None or address.tree not in self._trees:
            return None
        node = self._root(self._trees[address.tree], before_pruning)
        for branch in address.path:
            if branch > len(node.children):
                return None
            node = node.children[branch - 1]
        return node

    def _owner(self, address: Address) -> "tuple[Figures, Address] | None":
        """The figures of the inner model that an address is left to, and its address there."""
        if not self._inner or address.model not in self._inner or address in self._ending:
            return None
        return self._inner[address.model], address.under(RUN)

    def _all(self) -> Iterator[Figure]:
        run = self._run
        for place, inner in self._inner.items():
            yield from ((address.under(place), value) for address, value in inner._all())
        yield from run.figures_at_start()
        for number, round_ in enumerate(run.rounds, start=1):
            yield from run.figures_before_trees(number)
            for tree in round_.trees:
                for node in PlacedNode.root(run.problem, tree, before_pruning=True).walk():
                    yield from self._opening(node)
                    for index in range(len(node.listing.gains)):
                        yield from self._candidate(node, index)
                    yield from self._decision(node)
                yield from pruning.pruning_figures(run.problem, tree)
                for node in PlacedNode.root(run.problem, tree).walk():
                    yield from self._value(node)
            yield from run.figures_after_trees(number)
        yield from self._ending.items()

    def _neighbours(self, address: Address) -> Mapping[Address, Any]:
        """A few figures, among which the address will be if it is one."""
        run, number = self._run, address.round
        if address.kind in (Kind.CONFUSION, Kind.PROXIMITY):
            return matrices.matrix_figures(run, self._new_rows, address)
        if node := self.node(address, before_pruning=address.kind is not Kind.VALUE):
            if address.candidate:
                is_listed = address.candidate <= len(node.listing.gains)
                return dict(self._candidate(node, address.candidate - 1) if is_listed else ())
            if address.kind is Kind.VALUE:
                return dict(self._value(node))
            return dict(
                [
                    *self._opening(node),
                    *self._decision(node),
                ]
            ) | self._pruning(node.tree)
        if address.tree in self._trees and address in self._pruning(self._trees[address.tree]):
            return self._prunings[address.tree]
        if 0 < number <= len(run.rounds):
            if number not in self._rounds:
                figures = *run.figures_before_trees(number), *run.figures_after_trees(number)
                self._rounds[number] = dict(figures)
            return self._rounds[number]
        if address.new and address in self._of_new_rows:
            return self._of_new_rows
        return self._start if address in self._start else self._ending

    def _root(self, tree: Tree, before_pruning: bool) -> PlacedNode:
        key, problem = (tree.place, before_pruning), self._run.problem
        if key not in self._roots:
            self._roots[key] = PlacedNode.root(problem, tree, before_pruning=before_pruning)
        return self._roots[key]

    def _opening(self, node: PlacedNode) -> Iterator[Figure]:
        data, record = node.problem.data, node.record
        if len(data):
            yield node.place.of(Kind.ROWS), tuple(data.numbers[node.draws()].tolist())
        if data.is_labelled:
            yield node.place.of(Kind.IMPURITY), record.summary.impurity
        if record.features is not None:
            names = tuple(data.features[feature].name for feature in sorted(record.features))
            yield node.place.of(Kind.FEATURES), names
        if node.scorer.divides_rows:
            yield from divided.node_figures(node)

    def _candidate(self, node: PlacedNode, index: int) -> Iterator[Figure]:
        yield node.place.of_candidate(index + 1, Kind.SPLIT), node.listing.split(index)
        yield node.place.of_candidate(index + 1, Kind.GAIN), node.listing.gains[index]
        if node.scorer.divides_rows:
            yield from divided.candidate_figures(node, index)

    def _decision(self, node: PlacedNode) -> Iterator[Figure]:
        if node.children:
            yield node.place.of(Kind.SPLIT), node.record.best
        if node.children and node.problem.data.is_labelled:
            yield node.place.of(Kind.GAIN), node.record.gain

    def _pruning(self, tree: Tree) -> dict[Address, Any]:
        if tree.place not in self._prunings:
            self._prunings[tree.place] = dict(pruning.pruning_figures(self._run.problem, tree))
        return self._prunings[tree.place]

    def _value(self, node: PlacedNode) -> Iterator[Figure]:
        if node.children and not node.problem.data.is_labelled:
            return
        address, value = node.place.of(Kind.VALUE), node.record.value
        yield address, node.problem.data.labels[value] if node.problem.is_class(address) else value

    @cached_property
    def _start(self) -> dict[Address, Any]:
        return dict(self._run.figures_at_start())

    @cached_property
    def _ending(self) -> dict[Address, Any]:
        run = self._run
        figures = dict(run.figures_at_end())
        if run.problem.validation and run.validated:
            said = zip(
                run.problem.validation.numbers.tolist(),
                run.labelled(run.validated.values),
                strict=True,
            )
            figures |= {Address(validation=n, kind=Kind.PREDICTION): value for n, value in said}
        figures |= {RUN.of(Kind[name.upper()]): score for name, score in run.scores.items()}
        for number, share in enumerate(
            importance_of(run).final if run.has_importances else (), start=1
        ):
            figures[Address(feature=number, kind=Kind.IMPORTANCE)] = share
        return figures | self._of_new_rows

    @cached_property
    def _of_new_rows(self) -> dict[Address, Any]:
        return dict(self._run.figures_of_new_rows(self._new_rows) if self._new_rows else ())


def _plain(value: Any) -> Any:
    return float(value) + 0.0 if isinstance(value, float | np.floating) else value
