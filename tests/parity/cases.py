"""Random tables and library models. A case follows from its seed alone."""

import random
import warnings
from typing import Any, NamedTuple

import numpy as np
import xgboost
from sklearn import ensemble, tree

FAMILIES = {
    "tree": (tree.DecisionTreeRegressor, tree.DecisionTreeClassifier),
    "bagging": (ensemble.BaggingRegressor, ensemble.BaggingClassifier),
    "forest": (ensemble.RandomForestRegressor, ensemble.RandomForestClassifier),
    "boost": (ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier),
    "adaboost": (ensemble.AdaBoostRegressor, ensemble.AdaBoostClassifier),
}
R2_LOSSES = {"absolute_error": "linear", "squared_error": "square", "exponential": "exponential"}


class Case(NamedTuple):
    """`settings` are Tracer's for the same model, which is not yet fitted."""

    algorithm: str
    X: Any
    y: Any
    weights: Any
    settings: dict
    model: Any

    def fit(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return self.model.fit(self.X, self.y, sample_weight=self.weights)


def table(seed, classes):
    """Columns that are continuous, rounded, of few values or constant, so that ties come up."""
    draw = np.random.RandomState(seed)
    rows, features = draw.randint(15, 70), draw.randint(1, 7)
    X = draw.normal(size=(rows, features)) * draw.choice([0.01, 1, 100], features)
    signal = np.sin(X[:, 0] / X[:, 0].std() * 2) + X[:, -1] / X[:, -1].std()
    signal += draw.normal(0, 0.5, rows)
    for column in X.T:
        levels = draw.choice([0, 0, 0, 0, 0, 2, 4, 10, 1 if features > 2 else 0])
        if levels:
            column[:] = column.argsort().argsort() * levels // rows * 0.1
    if classes:
        y = signal.argsort().argsort() * classes // rows
    else:
        y = signal * 50 + 100 if draw.rand() < 0.7 else np.round(signal * 3)
    weights = [None, None, None, draw.uniform(0.2, 3, rows), draw.randint(0, 4, rows) * 1.0]
    weights = weights[draw.randint(len(weights))]
    if classes and weights is not None:
        weights[np.unique(y, return_index=True)[1]] = 1
    return X, y, weights


def scikit_case(seed):
    pick = random.Random(seed).choice
    algorithm, classes = list(FAMILIES)[seed % 5], pick([0, 0, 2, 3])
    X, y, weights = table(seed, classes)
    shape = {
        "max_depth": pick([1, 2, 3, 4] + [None] * (algorithm not in ("boost", "adaboost"))),
        "min_samples_split": pick([2, 2, 2, 6, 0.2]),
        "min_samples_leaf": pick([1, 1, 2, 4, 0.1]),
        "max_leaf_nodes": pick([None, None, None, 3, 6]),
        "min_impurity_decrease": pick([0.0, 0.0, 0.0, 0.007]),
        "ccp_alpha": pick([0.0, 0.0, 0.0, 0.0, 0.013 if classes else 11.0]),
    }
    can_draw = algorithm in ("tree", "forest") or not shape["ccp_alpha"]
    if can_draw and algorithm != "bagging":
        shape["max_features"] = pick([None, None, "sqrt", "log2", 0.6, 1])
    if classes and algorithm != "boost":
        shape["criterion"] = pick(["gini", "entropy"])

    own = {"random_state": seed}
    if algorithm != "tree":
        own["n_estimators"] = pick([2, 3, 5])
    # scikit-learn 1.6 has no None for it in bagging.
    if algorithm in ("bagging", "forest") and (size := pick([None, None, 0.7, 12])):
        own["max_samples"] = size
    if algorithm in ("boost", "adaboost"):
        own["learning_rate"] = pick([0.1, 0.5, 1.0])
    renamed = {}
    if algorithm == "boost":
        own |= {"subsample": pick([1.0, 1.0, 0.6]), "init": pick([None, None, None, "zero"])}
        regression = ["squared_error", "absolute_error", "huber", "quantile"]
        own["loss"] = pick(
            {0: regression, 2: ["log_loss", "exponential"]}.get(classes, ["log_loss"])
        )
        renamed = {"quantile": ("alpha", pick([0.9, 0.7, 0.25, 0.55]))} if not classes else {}
    settings = shape | own | {name: value for name, (_, value) in renamed.items()}
    own |= dict(renamed.values())
    if algorithm == "adaboost" and not classes:
        settings["loss"] = pick(list(R2_LOSSES))
        own["loss"] = R2_LOSSES[settings["loss"]]

    kind = FAMILIES[algorithm][bool(classes)]
    if algorithm in ("bagging", "adaboost"):
        model = kind(FAMILIES["tree"][bool(classes)](**shape), **own)
    else:
        model = kind(**shape, **own)
    task = "classification" if classes else "regression"
    settings |= {"preset": "sklearn", "task": task, "sample_weight": weights}
    return Case(algorithm, X, y, weights, settings, model)


def xgboost_case(seed, method="exact"):
    pick = random.Random(seed).choice
    classes = pick([0, 0, 2, 3])
    X, y, weights = table(seed, classes)
    if weights is not None and method == "exact":
        # The library cuts beside a row of weight 0, and Tracer as if it weren't there.
        weights = np.maximum(weights, 0.5)
    shared = {
        "n_estimators": pick([2, 3, 5]),
        "max_depth": pick([1, 2, 3, 4]),
        "learning_rate": pick([0.1, 0.3, 1.0]),
        "reg_lambda": pick([0.0, 1.0, 1.0, 5.0]),
        "min_child_weight": pick([0.0, 0.0, 1.03, 2.9]),
    }
    gamma = pick([0.0, 0.0, 0.37 if classes else 210.0])
    kind = xgboost.XGBClassifier if classes else xgboost.XGBRegressor
    model = kind(**shared, gamma=gamma, tree_method=method, n_jobs=1)
    task = "classification" if classes else "regression"
    settings = shared | {"min_split_loss": gamma, "task": task, "sample_weight": weights}
    return Case("xgboost", X, y, weights, settings, model)
