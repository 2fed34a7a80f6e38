"""missing default_branch against XGBoost's exact method, on tables with NaN."""

import numpy as np
import pytest
from xgboost import XGBClassifier, XGBRegressor

import tracer

ROUNDS = {"n_estimators": 3, "max_depth": 3, "learning_rate": 0.5, "min_child_weight": 3}


def table(seed):
    """Whether the first cell is missing tells of the target. The last column is full."""
    chance = np.random.default_rng(seed)
    X = chance.integers(0, 400, size=(60, 3)) / 4
    y = np.sin(X[:, 0] / 20) + X[:, 1] / 50 + X[:, 2] / 70 + chance.normal(0, 0.3, 60)
    X[:, :2][chance.random((60, 2)) < 0.25] = np.nan
    return X, y + np.isnan(X[:, 0]) * chance.choice([0, 2])


def test_it_grows_the_librarys_trees_and_sends_gaps_the_same_way():
    directions, untied = set(), 0
    for seed in range(40):
        X, y = table(seed)
        model = XGBRegressor(tree_method="exact", n_jobs=1, **ROUNDS).fit(X, y)
        trace = tracer.xgboost(X, y, missing="default_branch", comparison="<", **ROUNDS)
        splits = [node for tree in trace.trees for node in tree.nodes if node.split]
        directions |= {str(node.split).partition("(")[2] for node in splits}
        assert trace.predict(X) == pytest.approx(model.predict(X), abs=1e-5), seed
        if not any(node.ties for node in splits):
            untied += 1
            blank = np.full((1, 3), np.nan)
            assert trace.predict(blank) == pytest.approx(model.predict(blank), abs=1e-5), seed
    assert directions == {"", "missing: yes)", "missing: no)"}
    assert untied > 30


@pytest.mark.parametrize("method", ["exact", "hist", "approx"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_explain_follows_a_model_fitted_with_nan(method, classes, tmp_path):
    for seed in range(3):
        (X, y), new = table(seed), table(seed + 100)[0]
        new[::3, 2] = np.nan
        y = y.argsort().argsort() * classes // len(y) if classes else y
        settings = ROUNDS | {"tree_method": method, "min_child_weight": 1, "n_jobs": 1}
        model = (XGBClassifier if classes else XGBRegressor)(**settings).fit(X, y)
        tracer.explain(model, X, y).save(tmp_path / "t.json")
        trace, way = tracer.load(tmp_path / "t.json"), "predict_proba" if classes else "predict"
        assert getattr(trace, way)(new) == pytest.approx(getattr(model, way)(new), abs=1e-5)
    assert "missing" in trace.to_text()
