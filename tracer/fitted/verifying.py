"""Holding what Tracer worked out against what the model stores, so that no wrong trace gets out."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Positions
from tracer.basics.kinds import Kind
from tracer.fitted.records import FittedModel, FittedNode, FittedTree
from tracer.scoring.criteria import Summary
from tracer.scoring.splits import Threshold
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Run
from tracer.steps.trees import Tree

# How closely figures can be matched, as a share of their size, by whether they are XGBoost's.
_PRECISION = {False: 1e-9, True: 1e-5}
# A child's totals are taken away from its parent's, so a little of their error comes with them.
_BORROWED = 1e-5
# A boosted leaf for classes divides by p(1 − p), which loses digits as p nears 1.
_NEWTON_PRECISION = 1e-6
# Neighbouring 32-bit floats are this far apart.
_SINGLE_STEP = 2.0**-23


def differences(run: Run, model: FittedModel) -> Iterator[str]:
    """Each way in which the run is not the model, from the first tree on."""
    for tree, fitted in zip(run.trees, model.trees, strict=False):
        check = _TreeCheck(run, model, tree, fitted)
        for node in PlacedNode.root(run.problem, tree).walk():
            yield from (f"at {node.place} {fault}" for fault in check.faults(node))
    prediction, precision = run.fitted, 10 * _PRECISION[model.is_xgboost]
    if model.probabilities is None or prediction.probabilities is None:
        misses = np.abs(prediction.values - model.outputs) > precision * _target_size(run)
    else:
        misses = (np.abs(prediction.probabilities - model.probabilities) > precision).any(axis=0)
    for number in run.problem.data.numbers[misses]:
        yield f"the model predicts otherwise for row {number}"


def is_saturated(model: FittedModel) -> bool:
    """Whether a booster is so sure of some row that rounding error may have set its leaves."""
    if not model.fits_residuals or model.probabilities is None:
        return False
    return bool(model.probabilities.min() < _PRECISION[model.is_xgboost])


def rows_decided_by_noise(run: Run, model: FittedModel) -> Positions:
    """Rows with the model's probabilities but not its class, which means that the classes tie."""
    numbers = run.problem.data.numbers
    return numbers[run.fitted.values != model.outputs] if run.problem.data.classes else numbers[:0]


class _TreeCheck:
    def __init__(self, run: Run, model: FittedModel, tree: Tree, fitted: FittedTree) -> None:
        self.problem, self.model, self.fitted = run.problem, model, fitted
        self.replaced = run.replaced
        self.precision, self.target_size = _PRECISION[model.is_xgboost], _target_size(run)
        if model.fits_residuals and not model.is_xgboost and model.data.classes:
            self.precision = _NEWTON_PRECISION
        self.total_weight = float(tree.targets.weights.sum())
        self.has_classes = run.problem.criterion.task == "classification"

    def faults(self, node: PlacedNode) -> Iterator[str]:
        record, stored = node.record, self.fitted.nodes.get(node.place)
        if stored is None or stored.split != (record.best if record.children else None):
            yield "the tree takes another shape"
            return
        yield from self._compared("weight", record.summary.weight, stored.weight, self.total_weight)
        if stored.impurity is not None:
            yield from self._compared(
                "impurity", record.summary.impurity, stored.impurity, self._squared_size(node)
            )
        if stored.split is None:
            yield from self._leaf_faults(node, stored)
        elif self.replaced[node.place.of(Kind.SPLIT)] != stored.split:
            yield from self._split_faults(node, stored.split)

    def _leaf_faults(self, node: PlacedNode, stored: FittedNode) -> Iterator[str]:
        record, settings = node.record, self.problem.settings
        if self.has_classes:
            shares = record.summary.centre / record.summary.weight
            worst = int(np.abs(shares - stored.value).argmax())
            yield from self._compared("share of a class", shares[worst], stored.value[worst], 1)
        else:
            size = self.target_size + abs(record.value)
            yield from self._compared("value", record.value, stored.value, size)
        was_never_split = self.fitted.grown and not self.fitted.grown[node.place].split
        if record.stop_reason == "given" and not self.model.is_xgboost and was_never_split:
            share = record.summary.weight / self.total_weight
            if share * (record.gain - self._slack(node)) > (settings.min_impurity_decrease or 0):
                yield "the model passes over a split that is worth making"

    def _split_faults(self, node: PlacedNode, split: Threshold) -> Iterator[str]:
        """A split that Tracer would not have chosen must still be one that the library could."""
        column = self.problem.matrix[split.feature]
        lower, upper = (
            values[~np.isnan(values)] for values in (column[c.rows] for c in node.children)
        )
        if not (len(lower) and len(upper)):
            # It parts the known rows from the missing ones, so any threshold beyond them will do.
            is_possible = True
        elif self.model.is_binned:
            is_possible = split.value in column
        elif self.model.is_reloaded and split.value in column:
            is_possible = True
        elif self.model.is_xgboost and not self.problem.weights.all():
            # It cuts beside rows of weight 0 too, and Tracer leaves those out of every node.
            is_possible = True
        else:
            middle = self.problem.conventions.midpoint(lower.max(), upper.min())
            is_possible = abs(middle - split.value) <= _SINGLE_STEP * abs(middle)
        if not is_possible:
            yield f"the threshold {split.value:.7g} doesn't come from these rows' values"
        if not self.model.is_xgboost:
            depth = len(node.place.path or ())
            gains = node.listing.gains[node.listing.features == split.feature]
            is_deep = depth >= (self.problem.settings.max_depth or np.inf)
            best = node.listing.gains.max(initial=0) - self._slack(node)
            if is_deep or not np.any(gains >= best) or node.record.gain < best:
                yield "the model's split is not the best that its settings allow"

    def _compared(self, figure: str, ours: Any, theirs: float, size: float) -> Iterator[str]:
        if not abs(ours - theirs) <= self.precision * size:
            yield f"the {figure} is {ours:.10g}, where the model has {theirs:.10g}"

    def _slack(self, node: PlacedNode) -> float:
        return self.precision * self._squared_size(node)

    def _squared_size(self, node: PlacedNode) -> float:
        """scikit-learn subtracts totals, so its error follows their size, not the difference's."""
        summary = node.record.summary
        borrowed = _BORROWED * self.total_weight / float(summary.weight)
        if self.has_classes:
            return 1 + borrowed
        own, root = _mean_square(summary), _mean_square(node.tree.root.summary)
        drift = self.target_size * (math.sqrt(own) + self.precision * self.target_size)
        return own + borrowed * root + drift


def _mean_square(summary: Summary) -> float:
    return float(summary.impurity + summary.centre**2)


def _target_size(run: Run) -> float:
    return 1 if run.problem.data.classes else float(np.abs(run.problem.y).max())
