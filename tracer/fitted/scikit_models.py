"""scikit-learn's trees, bags and boosters as fitted models."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import TIE_TOLERANCE, Array
from tracer.data.dataset import Dataset
from tracer.engine.draws import Draws
from tracer.fitted.records import FittedModel, FittedTree, cannot_follow
from tracer.fitted.scikit_rows import (
    class_weighted,
    samples_of,
    weights_of,
    weights_steer_draws,
    without_validation_rows,
)
from tracer.fitted.scikit_trees import (
    count_or_share,
    counts_total_decrease,
    seed_of,
    state_of,
    tree_choices,
    tree_nodes,
)
from tracer.fitted.training import noted

_R2_LOSSES = {"linear": "absolute_error", "square": "squared_error", "exponential": "exponential"}
_NEEDS_SEED = "Fit the model with a whole number as its random_state."


class _Reading(NamedTuple):
    algorithm: str
    data: Dataset
    choices: dict[str, Any]
    trees: list[FittedTree]
    library: str = "sklearn"


def read_model(model: Any, family: str, data: Dataset) -> FittedModel:
    with warnings.catch_warnings():
        # It warns that plain arrays lack the column names, which have been checked already.
        warnings.simplefilter("ignore")
        algorithm, data, choices, trees, library = _READERS[family](model, data)
        outputs = model.predict(data.matrix.T)
        probabilities = model.predict_proba(data.matrix.T).T if data.classes else None
    if data.classes:
        outputs = np.searchsorted(model.classes_, outputs)
    if any(tree.state is None for tree in trees):
        data = noted(data, _unknown_order(choices))
    if counts_total_decrease(np.ravel(getattr(model, "estimators_", model))[0]):
        choices["min_impurity_decrease"] /= trees[0].nodes[trees[0].place.root].weight
    if (seed := seed_of(model)) is not None:
        choices["random_state"] = seed
    choices["preset"] = "sklearn"
    return FittedModel(library, algorithm, data, choices, trees, outputs, probabilities)


def _tree(model: Any, data: Dataset) -> _Reading:
    if getattr(model, "class_weight", None) is not None:
        data = class_weighted(data, model.class_weight, None)
    tree = _regrown(model, _fitted_tree(model, RUN, data, state_of(model)), data, weights_of(data))
    return _Reading("tree", data, tree_choices(model), [tree])


def _forest(model: Any, data: Dataset) -> _Reading:
    class_weight, is_steered = getattr(model, "class_weight", None), weights_steer_draws(model)
    if class_weight == "balanced_subsample":
        cure = 'Fit the model with class_weight="balanced".'
        raise cannot_follow('"balanced_subsample"', "each tree has weights of its own", cure)
    if class_weight is not None:
        data = class_weighted(data, class_weight, weights_of(data) if is_steered else None)
    if data.weights and is_steered and not model.bootstrap:
        raise cannot_follow("bootstrap=False with weights", "a bag's weights steer only its draws")
    return _bag("forest", model, data, [None] * len(model.estimators_))


def _bagging(model: Any, data: Dataset) -> _Reading:
    everything = tuple(range(len(data.features)))
    drawn = (tuple(columns.tolist()) for columns in model.estimators_features_)
    shown = [None if columns == everything else columns for columns in drawn]
    if any(shown):
        data = noted(data, "drawn_features")
    is_forest = _shared_choices(model.estimators_)["max_features"] is not None
    reading = _bag("forest" if is_forest else "bagging", model, data, shown)
    if is_forest:
        # "sqrt" would be taken of all the features, not of those that a tree was shown.
        reading.choices["max_features"] = int(model.estimators_[0].max_features_)
    return reading


def _bag(algorithm: str, model: Any, data: Dataset, shown: list[Any]) -> _Reading:
    choices = _shared_choices(model.estimators_) | {"n_estimators": len(model.estimators_)}
    if not model.bootstrap:
        data = noted(data, "no_bootstrap")
    elif model.max_samples is not None:
        choices["max_samples"] = count_or_share(model.max_samples)
    samples, are_replayed = samples_of(model, data, choices.get("max_samples"))
    if not are_replayed:
        choices["samples"] = tuple(tuple((sample + 1).tolist()) for sample in samples)
    is_weighed = data.weights and not weights_steer_draws(model)
    trees, weights = [], data.weights.values if data.weights and is_weighed else 1
    for b, (tree, columns) in enumerate(zip(model.estimators_, shown, strict=True)):
        fitted = _fitted_tree(tree, Address(b + 1), data, state_of(tree), columns)
        trees.append(
            _regrown(tree, fitted, data, weights * np.bincount(samples[b], minlength=len(data)))
        )
    return _Reading(algorithm, data, choices, trees, "sklearn-1.6" if is_weighed else "sklearn")


def _gradient_boosting(model: Any, data: Dataset) -> _Reading:
    if model.init not in (None, "zero"):
        cure = 'Fit the model with init=None or "zero".'
        raise cannot_follow("an estimator as init", "it starts from a constant", cure)
    seed = seed_of(model)
    if seed is None and (model.subsample < 1 or model.n_iter_no_change):
        option = "subsample" if model.subsample < 1 else "n_iter_no_change"
        raise cannot_follow(option, "the rows that were drawn are not kept", _NEEDS_SEED)
    if model.n_iter_no_change:
        data = without_validation_rows(model, data)
    choices = _shared_choices(model.estimators_.ravel()) | {
        "n_estimators": len(model.estimators_),
        "learning_rate": _rate(model),
        "subsample": float(model.subsample),
        "loss": model.loss,
        "init": model.init,
    }
    if model.loss in ("huber", "quantile"):
        choices["quantile"] = float(model.alpha)
    draws, trees = Draws(seed or 0), []
    for m, of_round in enumerate(model.estimators_, start=1):
        if model.subsample < 1:
            draws.without_replacement(len(data), model.subsample)
        for k, tree in enumerate(of_round):
            place = Address(m).in_class(k, len(of_round))
            trees.append(_fitted_tree(tree, place, data, None if seed is None else draws.seed()))
    return _Reading("boost", data, choices, trees)


def _adaboost(model: Any, data: Dataset) -> _Reading:
    learners = list(model.estimators_)
    choices = _shared_choices(learners) | {"learning_rate": _rate(model)}
    if not data.classes:
        if seed_of(model) is None:
            reason = "the rows that each round drew are not kept"
            raise cannot_follow("AdaBoostRegressor without a seed", reason, _NEEDS_SEED)
        choices["loss"] = _R2_LOSSES[model.loss]
    classes, errors = max(2, len(data.classes)), model.estimator_errors_[: len(learners)]
    at_chance = np.flatnonzero(errors * classes >= classes - 1 - TIE_TOLERANCE)
    if data.classes and len(at_chance):
        if not at_chance[0] or np.any(np.diff(at_chance, append=len(errors)) > 1):
            reason = f"round {at_chance[0] + 1} beats chance only by rounding error"
            raise cannot_follow("this AdaBoost model", reason, "Fit it with deeper trees.")
        learners = learners[: at_chance[0] + 1]
        data = noted(data, "noise_rounds")
    elif len(learners) < model.n_estimators and errors[-1] > 0:
        data = noted(data, "stopped", number=len(learners) + 1)
    trees = [
        _fitted_tree(tree, Address(m), data, state_of(tree))
        for m, tree in enumerate(learners, start=1)
    ]
    return _Reading("adaboost", data, choices | {"n_estimators": len(trees)}, trees)


def _shared_choices(trees: Any) -> dict[str, Any]:
    """The options of an ensemble's trees, as they were when the trees were fitted."""
    first = trees[0]
    if not hasattr(first, "tree_"):
        cure = "Fit the model with a decision tree as its estimator."
        raise cannot_follow(f"an ensemble of {type(first).__name__}", "it traces only trees", cure)
    if getattr(first, "class_weight", None) is not None:
        cure = "Pass the weights to the ensemble's fit as sample_weight."
        raise cannot_follow("class_weight on an ensemble's tree", "it weights the ensemble", cure)
    choices = tree_choices(first)
    if any(tree_choices(tree) != choices for tree in trees):
        reason = "a run has one set of settings"
        raise cannot_follow("options that changed between warm starts", reason, "Fit it afresh.")
    return choices


def _fitted_tree(
    tree: Any,
    place: Address,
    data: Dataset,
    state: int | None,
    columns: tuple[int, ...] | None = None,
) -> FittedTree:
    nodes = tree_nodes(tree, place, len(data), columns)
    if tree.ccp_alpha:
        # The pruned branches took their share of the draws.
        return FittedTree(place, nodes, None, None, columns)
    return FittedTree(place, nodes, nodes, state, columns)


def _regrown(tree: Any, fitted: FittedTree, data: Dataset, weights: Array | None) -> FittedTree:
    """Given the same seed and weights, the library grows the branches that it pruned once more."""
    if fitted.grown or (state := state_of(tree)) is None:
        return fitted
    whole = type(tree)(**tree.get_params() | {"ccp_alpha": 0.0})
    if data.classes:
        whole.set_params(class_weight=None)
    whole.fit(data.matrix[list(fitted.columns or ()) or ...].T, data.target.values, weights)
    grown = tree_nodes(whole, fitted.place, len(data), fitted.columns)
    return structs.replace(fitted, grown=grown, state=state)


def _rate(model: Any) -> float:
    if not model.learning_rate:
        raise cannot_follow("learning_rate=0", "such a model learns nothing", "Raise it.")
    return float(model.learning_rate)


def _unknown_order(choices: dict[str, Any]) -> str:
    if choices.get("max_features"):
        option = "max_features with ccp_alpha" if choices["ccp_alpha"] else "max_features"
        cure = "Leave one out, or trace a seeded tree or forest." if choices["ccp_alpha"] else None
        raise cannot_follow(
            option, "the features that were drawn are not kept", cure or _NEEDS_SEED
        )
    return "order_pruned" if choices["ccp_alpha"] else "order_unseeded"


_READERS: dict[str, Callable[[Any, Dataset], _Reading]] = {
    "DecisionTree": _tree,
    "RandomForest": _forest,
    "Bagging": _bagging,
    "GradientBoosting": _gradient_boosting,
    "AdaBoost": _adaboost,
}
