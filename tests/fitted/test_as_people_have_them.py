"""Models inside pipelines and searches, and models that went through a file."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier, GradientBoostingRegressor, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

import tracer

LOAN = tracer.dataset("loan")
PEOPLE, DEFAULTED = LOAN.iloc[:, :-1], LOAN.iloc[:, -1]
DRAW = np.random.default_rng(0)
X = pd.DataFrame(DRAW.normal(5, 3, (40, 2)).round(2), columns=["age", "dose"])
Y = (X.age * X.dose).round(1)


def encoding_pipeline(threshold):
    columns = make_column_transformer(
        (OneHotEncoder(), ["HomeOwner", "MaritalStatus"]),
        (StandardScaler(), ["IncomeK"]),
        sparse_threshold=threshold,
    )
    return make_pipeline(columns, DecisionTreeClassifier(random_state=0))


@pytest.mark.parametrize("sparse_threshold", [0, 1])
def test_a_pipeline_s_features_keep_their_names(sparse_threshold):
    model = encoding_pipeline(sparse_threshold).fit(PEOPLE, DEFAULTED)
    trace = tracer.explain(model, PEOPLE, DEFAULTED)
    assert {"MaritalStatus_Married", "IncomeK"} <= set(trace.feature_importances.index)
    assert list(trace.predict(PEOPLE)) == list(model.predict(PEOPLE))
    assert "pipeline's ColumnTransformer" in " ".join(str(trace).split())


def test_rows_to_predict_go_through_the_pipeline():
    model = make_pipeline(StandardScaler(), DecisionTreeRegressor(max_depth=2)).fit(X, Y)
    trace = tracer.explain(model, X, Y, predict=X[:1])
    assert trace.figures["new1.prediction"] == pytest.approx(model.predict(X[:1])[0])
    with pytest.raises(tracer.TracerError, match="frame or an array"):
        trace.predict("age=1,dose=2")


def test_a_step_that_names_nothing_leaves_no_wrong_name():
    swap = FunctionTransformer(lambda rows: np.asarray(rows)[:, ::-1])
    model = make_pipeline(swap, DecisionTreeRegressor(max_depth=1)).fit(X, Y)
    assert list(tracer.explain(model, X, Y).feature_importances.index) == ["x1", "x2"]


def test_names_outlast_a_step_that_gives_a_frame():
    steps = FunctionTransformer(lambda rows: rows[["dose", "age"]]), StandardScaler()
    model = make_pipeline(*steps, DecisionTreeRegressor(max_depth=1)).fit(X, Y)
    assert list(tracer.explain(model, X, Y).feature_importances.index) == ["dose", "age"]


def test_a_bare_booster_is_refused_for_what_it_is():
    booster = XGBRegressor(n_estimators=1).fit(X, Y).get_booster()
    with pytest.raises(tracer.TracerError, match="Load its file into an XGBRegressor"):
        tracer.explain(booster, X, Y, learning_rate=0.3)


def test_a_search_over_a_pipeline_gives_its_best_model():
    grid = {"decisiontreeclassifier__max_depth": [2]}
    model = GridSearchCV(encoding_pipeline(0), grid, cv=[(range(10), range(10))])
    trace = tracer.explain(model.fit(PEOPLE, DEFAULTED), PEOPLE, DEFAULTED)
    assert trace.settings.max_depth == 2


def test_sparse_rows_are_predicted():
    rows = sparse.csr_matrix(np.maximum(X - 5, 0))
    model = DecisionTreeRegressor(max_depth=2, random_state=0).fit(rows, Y)
    assert np.allclose(tracer.explain(model, rows, Y).predict(rows), model.predict(rows))


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(3, class_weight="balanced", random_state=1),
        BaggingClassifier(n_estimators=3, max_samples=0.69, random_state=1),
    ],
    ids=["forest", "bagging"],
)
def test_a_weighted_bag_follows_the_version_that_fitted_it(model, tmp_path):
    classes, weights = Y > 30, np.linspace(1, 3, len(Y))
    model.fit(X, classes, sample_weight=weights)
    trace = tracer.explain(model, X, classes, sample_weight=weights)
    assert np.allclose(trace.predict_proba(X), model.predict_proba(X))
    trace.save(tmp_path / "bag.json")
    assert str(tracer.load(tmp_path / "bag.json")) == str(trace)
    is_steered = "in proportion to its weight" in " ".join(str(trace).split())
    assert is_steered == hasattr(model, "_sample_weight")


def reloaded(model, y, folder):
    model.fit(X, y).save_model(folder / "model.json")
    loaded = type(model)()
    loaded.load_model(folder / "model.json")
    return loaded


@pytest.mark.parametrize("method", ["hist", "exact"])
def test_a_reloaded_model_is_given_no_limit_that_it_lost(method, tmp_path):
    model = reloaded(XGBRegressor(n_estimators=2, max_depth=1, tree_method=method), Y, tmp_path)
    trace = tracer.explain(model, X, Y)
    assert (trace.settings.max_depth, trace.settings.min_child_weight) == (None, 0)
    assert "depth" not in str(trace) and "loaded from a file" in str(trace)
    assert "depth limit 1" in str(tracer.explain(model, X, Y, max_depth=1))


@pytest.mark.parametrize(("kind", "y"), [(XGBRegressor, Y), (XGBClassifier, 1 * (Y > 30))])
def test_a_lost_rate_is_asked_for(kind, y, tmp_path):
    model = reloaded(kind(n_estimators=2, learning_rate=0.1, reg_lambda=2), y, tmp_path)
    with pytest.raises(tracer.TracerError, match=r"loaded from a file.*learning_rate="):
        tracer.explain(model, X, y)
    trace = tracer.explain(model, X, y, learning_rate=0.1, reg_lambda=2)
    assert np.allclose(trace.predict(X), model.predict(X), atol=1e-3)


def test_a_model_that_keeps_its_settings_takes_none():
    with pytest.raises(tracer.TracerError, match="can't be changed"):
        tracer.explain(XGBRegressor(n_estimators=1).fit(X, Y), X, Y, max_depth=1)


def test_boosting_s_least_decrease_is_read_as_its_version_meant_it():
    text = ""
    for least in (20, 800):
        model = GradientBoostingRegressor(n_estimators=2, min_impurity_decrease=least)
        text += " ".join(str(tracer.explain(model.fit(X, Y), X, Y, detail="full")).split())
    assert "gain too small" in text and "The rules alone" not in text
