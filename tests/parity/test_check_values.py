"""Figures that the libraries are known to give, and the lecture examples beside them."""

import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

import tracer
from tracer.engine.draws import Draws
from tracer.libraries.scikit_learn import VisitingOrder, first_seed
from tracer.settings.declared import Settings

DIABETES_FOREST = {"n_estimators": 100, "max_depth": 10, "random_state": 42, "test_size": 0.25}


def test_the_generator_of_seed_0():
    assert first_seed(0) == 209652396
    visiting = VisitingOrder(10, 10, first_seed(0), Settings())
    assert [visiting._next(), visiting._next()] == [1215658777, 97729234]


def test_the_root_s_visiting_order():
    visiting = VisitingOrder(10, 10, first_seed(0), Settings())
    assert visiting.deal("root", [False] * 10) == (7, 9, 6, 4, 3, 5, 1, 2, 8, 0)


def test_the_sine_tree_s_threshold():
    root = tracer.tree("sine", max_depth=2, preset="sklearn").trees[0].root
    assert root.split.threshold == 3.1859378814697266


@pytest.mark.parametrize("grow", [tracer.bagging, tracer.forest])
def test_the_first_bootstrap_rows(grow):
    assert list(grow("sine", max_depth=1).rounds[0].sample)[:5] == [51, 33, 65, 55, 42]


def test_the_seed_of_bagging_s_first_tree():
    assert first_seed(Draws(0).seed()) == 2087557356


def test_the_first_subsampled_rows():
    trace = tracer.boost("sine", subsample=0.5, random_state=42)
    assert trace.figures["round1.sample"][:5] == (1, 5, 6, 7, 11)


def test_sine_boosting():
    trace = tracer.boost("sine", n_estimators=100)
    assert trace.init == pytest.approx(0.167134, abs=5e-7)
    assert trace.rounds[-1].loss == pytest.approx(0.00099653, abs=5e-9)


def test_xgboost_s_stump():
    trace = tracer.xgboost([[1], [2], [3], [4]], [1, 2, 6, 7], n_estimators=1, max_depth=1)
    tree = trace.trees[0]
    assert (tree.root.split.threshold, tree.root.split.gain) == pytest.approx((2.5, 50 / 3))
    assert [0.3 * leaf.value for leaf in tree.leaves] == pytest.approx([-0.5, 0.5])


@pytest.mark.parametrize("preset", [None, "sklearn"])
@pytest.mark.parametrize(
    ("grow", "settings", "model"),
    [
        (tracer.tree, {"max_depth": 2}, DecisionTreeRegressor(max_depth=2)),
        (tracer.tree, {"max_depth": 10}, DecisionTreeRegressor(max_depth=10)),
        (
            tracer.bagging,
            {"n_estimators": 100, "max_depth": 10},
            BaggingRegressor(DecisionTreeRegressor(max_depth=10), 100, random_state=0),
        ),
        (
            tracer.forest,
            {"n_estimators": 100, "max_depth": 10},
            RandomForestRegressor(max_depth=10, random_state=0),
        ),
        (tracer.boost, {"n_estimators": 100}, GradientBoostingRegressor()),
    ],
)
def test_sine_predictions_are_the_library_s(grow, settings, model, preset):
    sine = tracer.dataset("sine")
    X, y = sine[["X"]], sine["y"]
    ours = grow("sine", preset=preset, **settings).predict(X)
    np.testing.assert_allclose(ours, model.fit(X, y).predict(X), rtol=0, atol=1e-9)


def test_the_preset_scores_as_the_library_on_diabetes():
    trace = tracer.forest("diabetes", preset="sklearn", **DIABETES_FOREST)
    assert round(trace.scores["test_r2"], 2) == 0.46
    assert trace.feature_importances["bmi"] == pytest.approx(0.346651, abs=1e-4)


def test_the_default_diabetes_forest_ranks_bmi_and_s5_first():
    importances = tracer.forest("diabetes", **DIABETES_FOREST).feature_importances
    assert list(importances.nlargest(2).index) == ["bmi", "s5"]
