"""What can't be followed is an error that says why, and never a trace."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import ensemble, tree
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from xgboost import XGBClassifier, XGBRegressor, XGBRFRegressor

import tracer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

_draw = np.random.RandomState(2)
X = _draw.normal(size=(50, 3))
Y = 100 + 20 * X[:, 0] + 10 * X[:, 1] + _draw.normal(0, 5, 50)
CLASSES = (Y + _draw.normal(0, 15, 50) > 100) * 1
FEW = {"n_estimators": 3, "random_state": 0}
MODELS = [
    tree.DecisionTreeRegressor(max_depth=3, random_state=0),
    tree.DecisionTreeRegressor(ccp_alpha=10),
    tree.DecisionTreeClassifier(max_depth=3),
    ensemble.BaggingRegressor(**FEW),
    ensemble.RandomForestClassifier(n_estimators=8, random_state=0),
    ensemble.GradientBoostingRegressor(loss="huber", **FEW),
    ensemble.GradientBoostingClassifier(**FEW),
    ensemble.AdaBoostRegressor(**FEW),
    ensemble.AdaBoostClassifier(**FEW),
    XGBRegressor(n_jobs=1, **FEW),
    XGBClassifier(tree_method="exact", n_jobs=1, **FEW),
]


def target_for(model):
    return CLASSES if type(model).__name__.endswith("Classifier") else Y


def with_first_changed(y):
    return np.array([1 - y[0] if y is CLASSES else y[0] + 1, *y[1:]])


OTHER_DATA = {
    "fewer rows": lambda y: (X[1:], y[1:], None),
    "one target changed": lambda y: (X, with_first_changed(y), None),
    "targets out of step": lambda y: (X, y[::-1], None),
    "columns swapped": lambda y: (X[:, ::-1], y, None),
    "slightly rescaled": lambda y: (X * 1.0001, y, None),
    "weights it never had": lambda y: (X, y, np.linspace(1, 2, len(y))),
}


@pytest.mark.parametrize("change", OTHER_DATA)
@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_other_data(model, change):
    rows, y, weights = OTHER_DATA[change](target_for(model))
    with pytest.raises(tracer.TracerError, match=r"model\.fit"):
        tracer.explain(clone(model).fit(X, target_for(model)), rows, y, sample_weight=weights)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_an_unfitted_model(model):
    with pytest.raises(tracer.TracerError, match="has not been fitted"):
        tracer.explain(clone(model), X, target_for(model))


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (LinearRegression(), "can't explain this LinearRegression"),
        (ensemble.ExtraTreesRegressor(2), "can't explain"),
        (ensemble.HistGradientBoostingRegressor(max_iter=1), "can't explain"),
        (GridSearchCV(tree.DecisionTreeRegressor(), {"max_depth": [1]}, refit=False), "refit=True"),
        (tree.ExtraTreeRegressor(), "splitter"),
        (tree.DecisionTreeRegressor(criterion="absolute_error"), "absolute_error"),
        (tree.DecisionTreeRegressor(min_weight_fraction_leaf=0.1), "min_weight_fraction_leaf"),
        (tree.DecisionTreeRegressor(monotonic_cst=[1, 0, 0]), "monotonic_cst"),
        (tree.DecisionTreeRegressor(max_features=1), "random_state"),
        (ensemble.BaggingRegressor(LinearRegression()), "ensemble of LinearRegression"),
        (ensemble.RandomForestClassifier(2, class_weight="balanced_subsample"), "balanced_subs"),
        (ensemble.RandomForestClassifier(2, class_weight="balanced", bootstrap=False), "bootstrap"),
        (ensemble.GradientBoostingRegressor(n_estimators=2, subsample=0.5), "random_state"),
        (ensemble.GradientBoostingRegressor(init=LinearRegression(), **FEW), "init"),
        (ensemble.GradientBoostingRegressor(max_features=1, ccp_alpha=1, **FEW), "ccp_alpha"),
        (ensemble.AdaBoostRegressor(n_estimators=2), "random_state"),
        (
            ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(class_weight="balanced")),
            "class_weight",
        ),
        (XGBRegressor(subsample=0.5, **FEW), "subsample=0.5"),
        (XGBRegressor(colsample_bytree=0.7, **FEW), "colsample_bytree=0.7"),
        (XGBRegressor(reg_alpha=1, **FEW), "reg_alpha"),
        (XGBRegressor(max_delta_step=1, **FEW), "max_delta_step"),
        (XGBRegressor(monotone_constraints=(-1, 0, 0), **FEW), "monotone_constraints"),
        (XGBRegressor(interaction_constraints="[[0, 1]]", **FEW), "interaction_constraints"),
        (XGBRegressor(objective="reg:absoluteerror", **FEW), "reg:absoluteerror"),
        (XGBRegressor(objective=lambda y, F: (F - y, F * 0 + 2), **FEW), "custom objective"),
        (XGBRegressor(booster="dart", **FEW), "dart"),
        (XGBRegressor(booster="gblinear", **FEW), "gblinear"),
        (XGBRegressor(missing=X[0, 0], **FEW), "missing"),
        (XGBRFRegressor(**FEW), "num_parallel_tree"),
    ],
)
def test_a_model_or_option_that_cannot_be_followed(model, words):
    if words == "bootstrap" and sklearn.__version__.startswith("1.6."):
        pytest.skip("there the weights don't steer the draws, and the model is followed")
    with pytest.raises(tracer.TracerError, match=words):
        tracer.explain(model.fit(X, target_for(model)), X, target_for(model))


@pytest.mark.parametrize("change", [{"max_depth": 1}, {"max_depth": 4}, {"criterion": "entropy"}])
def test_settings_that_changed_after_fitting(change):
    model = tree.DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, CLASSES)
    with pytest.raises(tracer.TracerError, match="its settings"):
        tracer.explain(model.set_params(**change), X, CLASSES)


def test_options_that_changed_between_warm_starts():
    model = ensemble.RandomForestRegressor(max_depth=1, warm_start=True, **FEW).fit(X, Y)
    model.set_params(n_estimators=5, max_depth=2).fit(X, Y)
    with pytest.raises(tracer.TracerError, match="warm starts"):
        tracer.explain(model, X, Y)


FRAME = pd.DataFrame(X, columns=["a", "b", "c"])


@pytest.mark.parametrize(
    ("rows", "y", "words"),
    [
        (FRAME[["a", "b"]], CLASSES, "fitted on 3 features"),
        (FRAME[["b", "a", "c"]], CLASSES, 'column "b"'),
        (FRAME.iloc[:0], CLASSES[:0], "no rows"),
        (FRAME.assign(c="red"), CLASSES, "other than numbers"),
        (FRAME.mask(FRAME > 1), CLASSES, "missing values"),
        (FRAME, CLASSES[1:], "49 values"),
        (FRAME, CLASSES + 1, "none of the model's classes"),
        (FRAME, "y", "passed to model.fit"),
        (FRAME, None, "passed to model.fit"),
    ],
)
def test_data_of_the_wrong_form(rows, y, words):
    with pytest.raises(tracer.TracerError, match=words):
        tracer.explain(tree.DecisionTreeClassifier().fit(FRAME, CLASSES), rows, y)


@pytest.mark.parametrize("model", [tree.DecisionTreeRegressor(), XGBRegressor(**FEW)])
@pytest.mark.parametrize("y", [Y, np.column_stack([Y, Y])])
def test_several_targets(model, y):
    with pytest.raises(tracer.TracerError, match="several targets"):
        tracer.explain(model.fit(X, np.column_stack([Y, Y])), X, y)


def test_a_class_in_place_of_a_model():
    with pytest.raises(tracer.TracerError, match="RandomForestRegressor is a class"):
        tracer.explain(ensemble.RandomForestRegressor, X, Y)
