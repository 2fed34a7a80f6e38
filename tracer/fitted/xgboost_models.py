"""XGBoost's regressors and classifiers as fitted models, read from the JSON that it saves."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.engine.families.boosting import Recorder
from tracer.fitted.records import (
    FittedModel,
    FittedNode,
    FittedTree,
    by_address,
    cannot_follow,
    several_targets,
)
from tracer.fitted.training import noted, weighted
from tracer.scoring.splits import Threshold
from tracer.settings.resolve import resolve
from tracer.steps.problem import Problem

_NOT_KEPT = "what was drawn is not kept"
# Each option's value when it is off, and what keeps Tracer from following any other.
_MUST_BE_OFF = {
    "subsample": (1, _NOT_KEPT),
    "colsample_bytree": (1, _NOT_KEPT),
    "colsample_bylevel": (1, _NOT_KEPT),
    "colsample_bynode": (1, _NOT_KEPT),
    "reg_alpha": (0, "it has no L1 penalty"),
    "max_delta_step": (0, "it puts no cap on a leaf"),
}
_NO_LIMITS = {"max_depth": None, "max_leaf_nodes": None, "min_split_loss": 0, "min_child_weight": 0}
LOST = ("learning_rate", "reg_lambda", *_NO_LIMITS)
_IMPORTANCES = {None: "per_split", "gain": "per_split", "total_gain": "pooled"}


def is_reloaded(model: Any) -> bool:
    """Training sets a metric, unless told not to. A file from save_model has none."""
    learner = json.loads(model.get_booster().save_config())["learner"]
    is_silenced = learner["learner_train_param"]["disable_default_eval_metric"] != "0"
    return not (learner["metrics"] or is_silenced)


def read_model(model: Any, data: Dataset, passed: Mapping[str, Any] | None = None) -> FittedModel:
    """`passed` has those of the `LOST` settings that the user knows, for a reloaded model."""
    booster = model.get_booster()
    learner = json.loads(booster.save_config())["learner"]
    _check_kind(model, learner, data)
    options = learner["gradient_booster"]["tree_train_param"]
    _check_options(options)
    if (data.matrix == model.missing).any():
        raise cannot_follow(f"missing={model.missing}", "only NaN counts as missing")

    method = learner["gradient_booster"]["gbtree_train_param"]["tree_method"]
    rounds = getattr(model, "best_iteration", booster.num_boosted_rounds() - 1) + 1
    if rounds < 1 or not _single(options["eta"]):
        raise cannot_follow("a model that learns nothing", "it has no steps", "Fit it again.")
    choices: dict[str, Any] = _choices(options) | {
        "n_estimators": rounds,
        "importance": _IMPORTANCES.get(model.importance_type, "per_split"),
    }
    if is_lost := is_reloaded(model):
        # Limits leave no sure mark. The library's own rate and λ are tried, and then verified.
        unknown = {name: value for name, value in _NO_LIMITS.items() if _is_unset(model, name)}
        choices, method = choices | unknown | dict(passed or {}), model.tree_method
        data = noted(data, "reloaded")
    if method not in ("exact", None):
        data = noted(data, "bins", name="approx" if method == "approx" else "hist")
    if rounds < booster.num_boosted_rounds():
        data = noted(data, "best_round", number=rounds)
    if model.importance_type not in _IMPORTANCES:
        data = noted(data, "importance", name=model.importance_type)
    factor = _single(learner["objective"].get("reg_loss_param", {}).get("scale_pos_weight", 1))
    if factor != 1:
        data = weighted(data, np.where(data.target.values == 1, factor, 1.0))
        data = noted(data, "scale_pos_weight")

    saved = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    if has_gaps := any(feature.has_gaps for feature in data.features):
        choices["missing"] = "default_branch"
    scores = len(data.classes) if len(data.classes) > 2 else 1
    # The exact method grows the whole tree and then prunes. The others stop short of a weak split.
    is_pruned = method == "exact" and choices["min_split_loss"] > 0
    trees = []
    for index, tree in enumerate(saved[: rounds * scores]):
        place = Address(index // scores + 1).in_class(index % scores, scores)
        trees.append(_tree(tree, place, choices["learning_rate"], is_pruned, has_gaps))

    base_score = np.atleast_1d(json.loads(learner["learner_model_param"]["base_score"]))
    init, given = _start(np.broadcast_to(base_score, scores).tolist(), data, choices)
    if idle := _idle_roots(trees, choices["min_child_weight"]):
        given |= {root.of(Kind.VALUE): 0.0 for root in idle}
        data = noted(data, "idle")
    outputs = model.predict(data.matrix.T, validate_features=False)
    shares = model.predict_proba(data.matrix.T, validate_features=False).T if data.classes else None
    choices["init"] = init
    return FittedModel(
        "xgboost",
        "xgboost",
        data,
        choices,
        trees,
        outputs,
        shares,
        given,
        method not in ("exact", None),
        is_lost,
    )


def _check_kind(model: Any, learner: dict[str, Any], data: Dataset) -> None:
    booster, objective = learner["gradient_booster"], learner["objective"]["name"]
    if booster["name"] != "gbtree":
        raise cannot_follow(f'booster="{booster["name"]}"', "it traces only gbtree")
    if int(learner["learner_model_param"]["num_target"]) > 1:
        raise several_targets()
    if int(booster["gbtree_model_param"]["num_parallel_tree"]) != 1:
        raise cannot_follow("num_parallel_tree", "a round has one tree for each score")
    if learner["learner_train_param"]["multi_strategy"] != "one_output_per_tree":
        raise cannot_follow("multi_strategy", "a leaf has one value")
    if "c" in (model.get_booster().feature_types or ()):
        cure = "Encode the categories as numbers, and fit the model again."
        raise cannot_follow("categorical features", "it reads the model's inputs as numbers", cure)
    known = {0: ["reg:squarederror"], 2: ["binary:logistic"]}.get(
        len(data.classes), ["multi:softprob", "multi:softmax"]
    )
    if callable(model.objective) or objective not in known:
        named = "a custom objective" if callable(model.objective) else f'objective="{objective}"'
        raise cannot_follow(named, f"for this target it knows only {known[0]}")


def _check_options(options: dict[str, str]) -> None:
    for name, (off, reason) in _MUST_BE_OFF.items():
        if float(options[name]) != off:
            raise cannot_follow(f"{name}={_single(options[name]):g}", reason)
    if "1" in options["monotone_constraints"]:
        raise cannot_follow("monotone_constraints", "it has no such constraint")
    if options["interaction_constraints"].strip("[] "):
        raise cannot_follow("interaction_constraints", "it has no such constraint")


def _choices(options: dict[str, str]) -> dict[str, Any]:
    is_best_first = options["grow_policy"] == "lossguide" and int(options["max_leaves"]) > 1
    return {
        "learning_rate": _single(options["eta"]),
        "max_depth": int(options["max_depth"]) or None,
        "max_leaf_nodes": int(options["max_leaves"]) if is_best_first else None,
        "reg_lambda": _single(options["lambda"]),
        "min_split_loss": _single(options["gamma"]),
        "min_child_weight": _single(options["min_child_weight"]),
    }


def _is_unset(model: Any, name: str) -> bool:
    """A setting may be put back on the model itself, under the library's name for it."""
    own = {"max_leaf_nodes": "max_leaves", "min_split_loss": "gamma"}.get(name, name)
    return getattr(model, own) is None


def _tree(
    saved: dict[str, Any], place: Address, rate: float, is_pruned: bool, has_gaps: bool
) -> FittedTree:
    # One field holds a split's threshold, or a leaf's value times the rate.
    figures = np.array(saved["split_conditions"], dtype=np.float32).tolist()
    left, right = saved["left_children"], saved["right_children"]

    def node(number: int, depth: int) -> FittedNode:
        cover, figure = saved["sum_hessian"][number], figures[number]
        if left[number] < 0:
            return FittedNode(None, cover, figure / rate)
        missing = int(not saved["default_left"][number]) if has_gaps else None
        split = Threshold(saved["split_indices"][number], figure, "<", missing)
        return FittedNode(split, cover, None)

    nodes = by_address(place, left, right, node)
    return FittedTree(place, nodes, None if is_pruned else nodes)


def _idle_roots(trees: list[FittedTree], least_cover: float) -> list[Address]:
    roots = (next(iter(tree.nodes.items())) for tree in trees)
    return [at for at, root in roots if root.weight < least_cover and root.value == 0]


def _start(
    base_score: list[float], data: Dataset, choices: dict[str, Any]
) -> tuple[float | None, dict[Address, float]]:
    """The `init` and the given values that start where the model does, if Tracer would not."""
    problem = Problem(data, resolve("xgboost", choices, len(data.classes)), library="xgboost")
    with np.errstate(all="ignore"):
        fit = Recorder(problem).start(problem.loss.start(problem.encoded, problem.weights))
    # With two classes the model keeps a probability, and otherwise the scores themselves.
    own = fit.p if fit.p is not None and len(base_score) == 1 else fit.F
    if np.allclose(own[:, 0], base_score, rtol=1e-6, atol=1e-6 * np.abs(fit.y).max()):
        return None, {}
    if len(base_score) == 1:
        return _single(base_score[0]), {}
    places = (RUN.in_class(k, len(base_score)) for k in range(len(base_score)))
    return None, {at.of(Kind.INIT): _single(s) for at, s in zip(places, base_score, strict=True)}


def _single(value: Any) -> float:
    """A 32-bit figure as it was typed: 0.3, not 0.300000012."""
    return float(str(np.float32(value)))
