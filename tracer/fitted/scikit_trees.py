"""One of scikit-learn's trees: its options as settings, and its arrays as nodes."""

import math
import sys
from numbers import Integral
from typing import Any

from tracer.basics.addresses import Address
from tracer.fitted.records import FittedNode, Nodes, by_address, cannot_follow
from tracer.libraries.scikit_learn import EPSILON, first_seed
from tracer.scoring.splits import Threshold

_CRITERIA = {
    "squared_error": "squared_error",
    "friedman_mse": "squared_error",
    "gini": "gini",
    "entropy": "entropy",
    "log_loss": "entropy",
}


def tree_choices(tree: Any) -> dict[str, Any]:
    if tree.criterion not in _CRITERIA:
        cure = "It follows squared_error, gini, entropy and log_loss."
        raise cannot_follow(f'criterion="{tree.criterion}"', "it has no such criterion", cure)
    if tree.splitter != "best":
        raise cannot_follow('splitter="random"', "the thresholds that lost are not kept")
    if tree.min_weight_fraction_leaf:
        cure = "Fit the model with min_samples_leaf instead."
        raise cannot_follow("min_weight_fraction_leaf", "it has no such limit", cure)
    if tree.monotonic_cst is not None and any(tree.monotonic_cst):
        raise cannot_follow("monotonic_cst", "it has no such constraint")
    return {
        "criterion": _CRITERIA[tree.criterion],
        "max_depth": tree.max_depth and int(tree.max_depth),
        "max_leaf_nodes": tree.max_leaf_nodes and int(tree.max_leaf_nodes),
        "min_samples_split": count_or_share(tree.min_samples_split),
        "min_samples_leaf": count_or_share(tree.min_samples_leaf),
        "min_impurity_decrease": float(tree.min_impurity_decrease),
        "ccp_alpha": float(tree.ccp_alpha) or None,
        "max_features": _max_features(tree),
    }


def tree_nodes(
    tree: Any, place: Address, rows: int, columns: tuple[int, ...] | None = None
) -> Nodes:
    """`rows` is how many the tree was handed. `columns` are the features that it knows as 0, 1…"""
    arrays = tree.tree_
    left, right, features, thresholds, sizes, weights, impurities = (
        array.tolist()
        for array in (
            *(arrays.children_left, arrays.children_right, arrays.feature, arrays.threshold),
            *(arrays.n_node_samples, arrays.weighted_n_node_samples, arrays.impurity),
        )
    )
    values = arrays.value[:, 0] if hasattr(tree, "classes_") else arrays.value[:, 0, 0].tolist()
    fewest = max(_rows_in(tree.min_samples_split, rows), 2 * _rows_in(tree.min_samples_leaf, rows))

    def node(number: int, depth: int) -> FittedNode:
        feature, impurity = features[number], impurities[number]
        split = None
        if left[number] >= 0:
            split = Threshold(columns[feature] if columns else feature, thresholds[number])
        is_open = depth != tree.max_depth and sizes[number] >= fewest and impurity > EPSILON
        return FittedNode(split, weights[number], values[number], impurity, bool(split or is_open))

    return by_address(place, left, right, node)


def counts_total_decrease(tree: Any) -> bool:
    """Before 1.9, Friedman's criterion held a split's decrease in all, not for each row."""
    release = tuple(map(int, sys.modules["sklearn"].__version__.split(".")[:2]))
    return bool(tree.criterion == "friedman_mse" and release < (1, 9))


def seed_of(estimator: Any) -> int | None:
    """Only a whole number tells what was drawn: a generator has moved on since."""
    seed = estimator.random_state
    return int(seed) if isinstance(seed, Integral) else None


def state_of(tree: Any) -> int | None:
    seed = seed_of(tree)
    return None if seed is None else first_seed(seed)


def count_or_share(size: Any) -> int | float:
    return int(size) if isinstance(size, Integral) else float(size)


def _max_features(tree: Any) -> int | str | None:
    if tree.max_features_ >= tree.n_features_in_:
        return None
    return tree.max_features if isinstance(tree.max_features, str) else int(tree.max_features_)


def _rows_in(size: Any, rows: int) -> int:
    return int(size) if isinstance(size, Integral) else math.ceil(size * rows)
