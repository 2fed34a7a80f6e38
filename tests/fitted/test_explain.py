"""An explained model predicts as the model does, whatever it was fitted with."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import ensemble
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

import tracer
from tests.parity.cases import FAMILIES, scikit_case, xgboost_case

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

_draw = np.random.RandomState(1)
X = _draw.normal(size=(60, 4)).round(1)
NEW = _draw.normal(size=(40, 4)).round(2)
NUMBERS = 20 * X[:, 0] + 10 * X[:, 1] ** 2 + _draw.normal(0, 5, 60)
THREE = np.digitize(NUMBERS, [0, 25])
TWO = (THREE == 2) * 1
WEIGHTS = _draw.uniform(0.5, 2, 60)
FEW = {"n_estimators": 4, "random_state": 3}
XGB = {"n_estimators": 4, "max_depth": 3, "n_jobs": 1}


def assert_same_predictions(trace, model, rows):
    precision = 1e-5 if type(model).__name__.startswith("XGB") else 1e-9
    if hasattr(model, "classes_"):
        shares = model.predict_proba(rows)
        np.testing.assert_allclose(trace.predict_proba(rows), shares, rtol=0, atol=precision)
        is_clear = np.diff(np.sort(shares)[:, -2:])[:, 0] > precision
        assert np.array_equal(trace.predict(rows)[is_clear], model.predict(rows)[is_clear])
    else:
        expected = model.predict(rows)
        tolerance = precision * (np.abs(expected).max() if precision > 1e-9 else 1)
        np.testing.assert_allclose(trace.predict(rows), expected, rtol=0, atol=tolerance)


def assert_explains(case):
    model = case.fit()
    trace = tracer.explain(model, case.X, case.y, sample_weight=case.weights)
    assert_same_predictions(trace, model, np.vstack([case.X, case.X[::-1] * 0.9]))
    # The libraries share out rounding error, or nothing at all, for a tree that gains nothing.
    all_gain = all(tree.root.split and tree.root.split.gain > 1e-6 for tree in trace.trees)
    if all_gain and case.algorithm != "bagging":
        tolerance = 1e-4 if case.algorithm == "xgboost" else 1e-9
        expected = model.feature_importances_
        np.testing.assert_allclose(trace.feature_importances, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("family", FAMILIES)
def test_random_scikit_learn_models(family):
    for seed in range(500 + list(FAMILIES).index(family), 600, len(FAMILIES)):
        assert_explains(scikit_case(seed))


@pytest.mark.parametrize("method", ["exact", "hist", "approx"])
def test_random_xgboost_models(method):
    for seed in range(500, 520):
        assert_explains(xgboost_case(seed, method))


def test_the_diabetes_forest():
    diabetes = tracer.dataset("diabetes")
    features, target = diabetes.drop(columns="target"), diabetes["target"]
    train, test, known, unknown = train_test_split(features, target, random_state=42)
    model = ensemble.RandomForestRegressor(max_depth=10, random_state=42).fit(train, known)
    trace = tracer.explain(model, train, known)
    r2 = 1 - ((unknown - trace.predict(test)) ** 2).mean() / unknown.var(ddof=0)
    assert round(r2, 6) == 0.458486
    assert round(trace.feature_importances["bmi"], 6) == 0.346651
    np.testing.assert_allclose(trace.feature_importances, model.feature_importances_, atol=1e-12)


OPTIONS = {
    "no seed": (DecisionTreeRegressor(), NUMBERS),
    "pruned without a seed": (DecisionTreeClassifier(ccp_alpha=0.02), THREE),
    "log_loss": (DecisionTreeClassifier(criterion="log_loss", random_state=0), THREE),
    "balanced tree": (DecisionTreeClassifier(class_weight="balanced", ccp_alpha=0.02), THREE),
    "class weights": (DecisionTreeClassifier(class_weight={0: 3, 2: 0.5}, random_state=0), THREE),
    "text classes": (DecisionTreeClassifier(random_state=0), np.array(["9", "10", "x"])[THREE]),
    "true and false": (ensemble.GradientBoostingClassifier(**FEW), TWO == 1),
    "32-bit target": (ensemble.GradientBoostingRegressor(**FEW), NUMBERS.astype(np.float32)),
    "forest without a seed": (ensemble.RandomForestClassifier(4), THREE),
    "pruned forest": (ensemble.RandomForestClassifier(4, ccp_alpha=0.03), THREE),
    "balanced forest": (ensemble.RandomForestClassifier(class_weight="balanced", **FEW), THREE),
    "no bootstrap": (ensemble.RandomForestClassifier(bootstrap=False, **FEW), THREE),
    "pasting": (ensemble.BaggingRegressor(bootstrap=False, max_samples=0.5, **FEW), NUMBERS),
    "subspaces": (ensemble.BaggingClassifier(max_features=2, **FEW), THREE),
    "drawn features": (ensemble.BaggingRegressor(bootstrap_features=True, **FEW), NUMBERS),
    "bagged random trees": (
        ensemble.BaggingClassifier(DecisionTreeClassifier(max_features="sqrt"), max_features=3),
        TWO,
    ),
    "boosting without a seed": (ensemble.GradientBoostingClassifier(n_estimators=4), THREE),
    "early stopping": (
        ensemble.GradientBoostingRegressor(learning_rate=0.8, n_iter_no_change=2, random_state=0),
        NUMBERS,
    ),
    "stratified early stopping": (
        ensemble.GradientBoostingClassifier(n_iter_no_change=1, subsample=0.8, **FEW),
        THREE,
    ),
    "adaboost without a seed": (ensemble.AdaBoostClassifier(n_estimators=6), THREE),
    "perfect learner": (ensemble.AdaBoostClassifier(DecisionTreeClassifier()), TWO),
    "base_score": (XGBRegressor(base_score=0.5, **XGB), NUMBERS),
    "base probability": (XGBClassifier(base_score=0.3, **XGB), TWO),
    "base scores": (XGBClassifier(base_score=0.5, **XGB), THREE),
    "softmax": (XGBClassifier(objective="multi:softmax", **XGB), THREE),
    "scale_pos_weight": (XGBClassifier(scale_pos_weight=3, **XGB), TWO),
    "too little cover": (XGBClassifier(base_score=0.5, min_child_weight=20, **XGB), TWO),
    "few bins": (XGBRegressor(max_bin=4, **XGB), NUMBERS),
    "lossguide": (XGBRegressor(grow_policy="lossguide", max_leaves=5, **XGB), NUMBERS),
    "max_leaves": (XGBRegressor(max_leaves=3, **XGB), NUMBERS),
    "gamma": (XGBRegressor(gamma=300, tree_method="exact", **XGB), NUMBERS),
}


@pytest.mark.parametrize("seed", [1, 41, 213])
def test_a_link_worth_exactly_ccp_alpha_goes_the_way_that_the_model_took_it(seed):
    model = ensemble.RandomForestClassifier(4, ccp_alpha=0.03, random_state=seed).fit(X, THREE)
    trace = tracer.explain(model, X, THREE)
    assert_same_predictions(trace, model, NEW)
    assert "settled a tie in its pruning" in trace.to_text(width=500)
    with pytest.raises(tracer.TracerError, match="doesn't follow from this data"):
        tracer.explain(model, X[::-1], THREE)


@pytest.mark.parametrize("option", OPTIONS)
def test_an_option_is_followed_and_survives_saving(option, tmp_path):
    model, y = OPTIONS[option]
    trace = tracer.explain(model.fit(X, y), X, y)
    assert_same_predictions(trace, model, NEW)
    trace.save(tmp_path / "trace.json")
    loaded = tracer.load(tmp_path / "trace.json")
    assert loaded.to_text() == trace.to_text()
    assert_same_predictions(loaded, model, NEW)


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestRegressor(max_features=2, warm_start=True, **FEW),
        ensemble.BaggingRegressor(warm_start=True, **FEW),
        ensemble.GradientBoostingRegressor(subsample=0.7, max_features=2, warm_start=True, **FEW),
    ],
)
def test_a_warm_start(model):
    model.fit(X, NUMBERS).set_params(n_estimators=7).fit(X, NUMBERS)
    trace = tracer.explain(model, X, NUMBERS)
    assert len(trace.trees) == 7
    assert_same_predictions(trace, model, NEW)


def test_xgboost_s_early_stopping_keeps_the_rounds_that_it_predicts_with():
    model = XGBRegressor(early_stopping_rounds=2, learning_rate=0.9, n_jobs=1)
    model.fit(X[:40], NUMBERS[:40], eval_set=[(X[40:], NUMBERS[40:])], verbose=False)
    trace = tracer.explain(model, X[:40], NUMBERS[:40])
    assert len(trace.rounds) == model.best_iteration + 1
    assert_same_predictions(trace, model, NEW)


@pytest.mark.parametrize("model", [ensemble.RandomForestClassifier(**FEW), XGBClassifier(**XGB)])
def test_a_frame_keeps_its_names(model):
    frame = pd.DataFrame({"size": X[:, 0], "size 2": X[:, 1], "is_new": X[:, 2] > 0})
    sold = pd.Series(TWO, name="sold")
    trace = tracer.explain(model.fit(frame, sold), frame, sold)
    assert list(trace.feature_importances.index) == list(frame.columns)
    assert "sold" in trace.to_text()
    assert_same_predictions(trace, model, frame.astype(float))


def test_a_sparse_matrix():
    matrix = sparse.csr_matrix(np.maximum(X, 0))
    model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(matrix, NUMBERS)
    assert_same_predictions(tracer.explain(model, matrix, NUMBERS), model, NEW)


def test_the_bootstrap_rows_and_features_drawn_are_the_model_s():
    model = ensemble.RandomForestRegressor(max_features=2, **FEW).fit(X, NUMBERS)
    trace = tracer.explain(model, X, NUMBERS)
    grown = tracer.forest(X, NUMBERS, preset="sklearn", max_features=2, **FEW)
    assert list(trace.rounds[2].sample) == list(model.estimators_samples_[2] + 1)
    for address in ("round1.root.features", "round4.root.2.features"):
        assert len(trace.figures[address]) == 2
        assert trace.figures[address] == grown.figures[address]


def test_a_pruned_tree_shows_what_was_cut():
    model = DecisionTreeClassifier(ccp_alpha=0.03, random_state=0).fit(X, THREE)
    trace = tracer.explain(model, X, THREE)
    assert len(trace.trees[0].leaves) == model.get_n_leaves()
    assert "pruned" in {leaf.stop_reason for leaf in trace.trees[0].leaves}


def test_a_binned_split_is_shown_beside_the_better_one():
    model = XGBRegressor(n_estimators=1, max_depth=1, max_bin=3).fit(X, NUMBERS)
    trace = tracer.explain(model, X, NUMBERS)
    root = trace.trees[0].root
    assert root.split.gain < max(candidate.gain for candidate in root.candidates)
    assert "The best split is" in " ".join(trace.to_text().split())


def test_a_tied_leaf_takes_the_class_that_rounding_error_gave_it():
    rows, y, weights = [[0]] * 3, ["a", "b", "b"], [0.3, 0.1, 0.2]
    model = DecisionTreeClassifier().fit(rows, y, sample_weight=weights)
    trace = tracer.explain(model, rows, y, sample_weight=weights)
    assert list(trace.predict([[0]])) == list(model.predict([[0]])) == ["b"]


def test_a_trace_holds_nothing_of_the_library():
    model = ensemble.RandomForestClassifier(**FEW).fit(X, THREE, sample_weight=WEIGHTS)
    trace = tracer.explain(model, X, THREE, sample_weight=WEIGHTS, digits=3)
    assert b"sklearn." not in pickle.dumps(trace)


def test_neither_library_is_imported_with_the_package():
    code = "import sys, tracer.fitted; print({'sklearn', 'xgboost'} & set(sys.modules))"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert shown.stdout.strip() == "set()"
