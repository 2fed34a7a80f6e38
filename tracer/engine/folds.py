"""The folds of a cross-validation, and the errors of each fold's subtrees on its held-out rows."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import TIE_TOLERANCE, Array, Number
from tracer.basics.kinds import Kind
from tracer.engine.growing import GrowingTree
from tracer.engine.recorder import BaseRecorder
from tracer.steps.links import Link
from tracer.steps.trees import Trial, walk


class Folds:
    """What is given belongs to the tree on all the rows, so the folds' trees take none of it."""

    def __init__(self, whole: GrowingTree) -> None:
        problem, self.whole = whole.problem, whole
        plain = replace(problem, settings=replace(problem.settings, given=None), assumed={})
        self.record = BaseRecorder(plain)
        self._folds = [Fold(self, problem.folds == fold) for fold in np.unique(problem.folds)]

    def __iter__(self) -> Iterator["Fold"]:
        return iter(self._folds)

    def trials(self, alphas: Sequence[Number]) -> Sequence[Trial]:
        """Each subtree's mean error over all the held-out rows, with its standard error."""
        weight, trials = self.whole.root.summary.weight, []
        for k, alpha in enumerate(alphas):
            errors = tuple(fold.totals[0, k] for fold in self._folds)
            squares = sum(fold.totals[1, k] for fold in self._folds)
            spread = math.sqrt(max(squares - sum(errors) ** 2 / weight, 0)) / float(weight)
            address = Address(subtree=k + 1, kind=Kind.CV_ERROR)
            error = self.whole.record.number(address, sum(errors) / weight)
            trials.append(Trial(alpha, errors, error, spread))
        self.whole.trials = tuple(trials)
        return trials


class Fold:
    """`totals` has a column for each price: Σ w e over the held-out rows, and Σ w e²."""

    totals: Array

    def __init__(self, folds: Folds, is_held_out: Array) -> None:
        self._record, self._whole, self._is_held_out = folds.record, folds.whole, is_held_out

    def new_tree(self) -> GrowingTree:
        targets = self._whole.scorer.targets
        weights = targets.weights * np.where(self._is_held_out, 0, 1)
        rest = structs.replace(targets, weights=weights, is_weighted=True)
        seed = self._record.settings.random_state
        return GrowingTree(self._record, self._whole.place, rest, lambda: seed)

    def score(
        self, tree: GrowingTree, sequence: Iterable[tuple[Link, Number]], prices: Sequence[float]
    ) -> None:
        """A node predicts from the price that cuts it to the one that cuts a node above it."""
        cut_from = {t: bisect_left(prices, alpha * (1 - TIE_TOLERANCE)) for t, alpha in sequence}
        self.totals = self._record.arithmetic.array(np.zeros((2, len(prices)), dtype=int))
        grown = tree.with_leaf_values()
        ends: dict[Address | None, int] = {None: len(prices)}
        reaching: dict[Any, Any] = {grown.place.root: np.flatnonzero(self._is_held_out)}
        for place, node in walk(grown.root, grown.place.root):
            rows, end = reaching.pop(place), ends[place.parent]
            start = min(cut_from.get(place, end), end) if node.children else 0
            self.totals[:, start:end] += self._totals(rows, node.value)
            if node.children and node.best:
                goes = node.best.branches(self._record.problem.matrix[node.best.feature][rows])
                reaching |= {place.child(n): rows[own] for n, own in enumerate(goes, start=1)}
                ends[place] = start

    def _totals(self, rows: Array, value: Any) -> Array:
        problem = self._record.problem
        y, w = problem.y[rows], problem.weights[rows]
        errors = np.where(y != value, 1, 0) if problem.data.classes else (y - value) ** 2
        return np.array([[(w * errors).sum()], [(w * errors**2).sum()]], dtype=self.totals.dtype)
