"""The features that a fitted tree drew at each node, dealt again from its seed.

One deck serves a whole tree, so every draw depends on all the earlier ones. Rounding error sways
which nodes the library searches and in what order, and so the draws follow its record of the tree.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Positions
from tracer.fitted.records import FittedTree
from tracer.libraries import conventions_of
from tracer.libraries.scikit_learn import ScikitLearnConventions, VisitingOrder
from tracer.scoring.conventions import Conventions, FeatureDraw
from tracer.settings.declared import Settings
from tracer.steps.problem import Problem


class ReplayedProblem(Problem):
    trees: Sequence[FittedTree] = ()

    @cached_property
    def conventions(self) -> Conventions:
        replaying = _ReplayingConventions(self.settings, self.trees)
        replaying.weights_steer_draws = conventions_of(self.library).weights_steer_draws
        return replaying


class _ReplayingConventions(ScikitLearnConventions):
    def __init__(self, settings: Settings, trees: Sequence[FittedTree]) -> None:
        super().__init__(settings)
        self._trees = {tree.place: tree for tree in trees}

    def feature_draw(
        self, tree: Address, matrix: Array, count: int, seed: Callable[[], int]
    ) -> FeatureDraw:
        fitted = self._trees.get(tree)
        shown = tuple(sorted(set((fitted and fitted.columns) or range(len(matrix)))))
        dealt: dict[Address, tuple[int, ...]] = {}

        def draw(path: tuple[int, ...], order: Positions) -> tuple[int, ...]:
            if fitted and not path:
                dealt.update(self._deal(fitted, matrix, count, order[0]))
            return dealt.get(tree.at(path), shown)

        return draw

    def _deal(
        self, tree: FittedTree, matrix: Array, count: int, rows: Positions
    ) -> dict[Address, tuple[int, ...]]:
        columns = tree.columns or range(len(matrix))
        if tree.state is None or tree.grown is None:
            # All that is known of the order is that the winner came before those that it tied with.
            splits = {address: node.split for address, node in tree.nodes.items() if node.split}
            return {at: tuple(dict.fromkeys((s.feature, *columns))) for at, s in splits.items()}
        count = len(columns) if self.settings.max_features is None else count
        visiting = VisitingOrder(len(columns), count, tree.state, self.settings)
        dealt, rows_at = {}, {tree.place.root: rows}
        for address, node in tree.grown.items():
            rows = rows_at.pop(address)
            if not node.was_searched:
                continue
            values = matrix[:, rows]
            ends = values.min(axis=1, initial=np.inf), values.max(axis=1, initial=-np.inf)
            is_constant = self.are_alike(*ends).tolist()
            visited = visiting.deal(address.path or (), [is_constant[column] for column in columns])
            dealt[address] = tuple(dict.fromkeys(columns[place] for place in visited))
            if node.split:
                for number, goes in enumerate(node.split.branches(values[node.split.feature]), 1):
                    rows_at[address.child(number)] = rows[goes]
        return dealt
