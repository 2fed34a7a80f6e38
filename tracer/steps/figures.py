"""Every figure of a run by its address, in the order of the working. Each is found on demand."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tracer import addresses
from tracer.data.dataset import Rows
from tracer.scoring.splits import write_split
from tracer.steps.importance import importance_of
from tracer.steps.runs import Figure, Run
from tracer.steps.sites import Site
from tracer.steps.trees import Tree

_IN_TREE = re.compile(r"(.*)root((?:\.[1-9]\d*)*)\.(?:candidate([1-9]\d*)\.)?\w+", re.ASCII)


class Figures(Mapping[str, Any]):
    """Numbers, classes, splits as text, and tuples of row numbers or feature names."""

    def __init__(self, run: Run, new_rows: Rows | None = None) -> None:
        self._run, self._new_rows = run, new_rows
        self._trees = {tree.prefix: tree for tree in run.trees}
        self._rounds: dict[int, dict[str, Any]] = {}
        self._roots: dict[tuple[str, bool], Site] = {}

    def __getitem__(self, address: str) -> Any:
        if not isinstance(address, str) or len(address) > 2000:
            raise KeyError(address)
        return _plain(self._neighbours(address)[address])

    def __iter__(self) -> Iterator[str]:
        return (address for address, _ in self._all())

    def __len__(self) -> int:
        return sum(1 for _ in self._all())

    def __repr__(self) -> str:
        return f"<Figures of {self._run.problem.settings.algorithm}, by address>"

    def site(self, address: str, *, before_pruning: bool = True) -> Site | None:
        """The node that a figure belongs to, if it belongs to one."""
        found = _IN_TREE.fullmatch(address)
        if not found or found[1] not in self._trees:
            return None
        site = self._root(self._trees[found[1]], before_pruning)
        for step in map(int, found[2].split(".")[1:]):
            if step > len(site.children):
                return None
            site = site.children[step - 1]
        return site

    def _all(self) -> Iterator[Figure]:
        run = self._run
        yield from run.figures_at_start()
        for number, round_ in enumerate(run.rounds, start=1):
            yield from run.figures_before_trees(number)
            for tree in round_.trees:
                for site in Site.root(run.problem, tree, before_pruning=True).walk():
                    yield from self._opening(site)
                    for index in range(len(site.listing.gains)):
                        yield from self._candidate(site, index)
                    yield from self._decision(site)
                yield from self._cuts(tree)
                for site in Site.root(run.problem, tree).walk():
                    yield from self._value(site)
            yield from run.figures_after_trees(number)
        yield from self._ending.items()

    def _neighbours(self, address: str) -> Mapping[str, Any]:
        """A few figures, among which the address will be if it is one."""
        run, kind = self._run, addresses.kind_of(address)
        if site := self.site(address, before_pruning=kind != "value"):
            if number := addresses.number_in(address, "candidate"):
                is_listed = number <= len(site.listing.gains)
                return dict(self._candidate(site, number - 1) if is_listed else ())
            if kind == "value":
                return dict(self._value(site))
            return dict([*self._opening(site), *self._decision(site), *self._cuts(site.tree)])
        if (number := addresses.number_in(address, "round")) and number <= len(run.rounds):
            if number not in self._rounds:
                figures = *run.figures_before_trees(number), *run.figures_after_trees(number)
                self._rounds[number] = dict(figures)
            return self._rounds[number]
        return self._start if address in self._start else self._ending

    def _root(self, tree: Tree, before_pruning: bool) -> Site:
        key = tree.prefix, before_pruning
        if key not in self._roots:
            self._roots[key] = Site.root(self._run.problem, tree, before_pruning=before_pruning)
        return self._roots[key]

    def _opening(self, site: Site) -> Iterator[Figure]:
        data, node = site.problem.data, site.node
        yield f"{site.address}.rows", tuple(data.numbers[site.draws()].tolist())
        yield f"{site.address}.impurity", node.summary.impurity
        if node.features is not None:
            names = tuple(data.features[feature].name for feature in sorted(node.features))
            yield f"{site.address}.features", names

    def _candidate(self, site: Site, index: int) -> Iterator[Figure]:
        split = write_split(site.listing.split(index), site.problem.data.features)
        yield addresses.of_candidate(site.address, index + 1, "split"), split
        yield addresses.of_candidate(site.address, index + 1, "gain"), site.listing.gains[index]

    def _decision(self, site: Site) -> Iterator[Figure]:
        if site.children and site.node.best:
            yield f"{site.address}.split", write_split(site.node.best, site.problem.data.features)
            yield f"{site.address}.gain", site.node.gain

    def _cuts(self, tree: Tree) -> Iterator[Figure]:
        if self._run.problem.settings.ccp_alpha is not None:
            yield from ((f"{cut.address}.alpha", cut.worth) for cut in tree.cuts)

    def _value(self, site: Site) -> Iterator[Figure]:
        value, labels = site.node.value, site.problem.data.labels
        is_class = site.problem.criterion.task == "classification"
        yield f"{site.address}.value", labels[value] if is_class else value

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
