"""Stacking, against scikit-learn and against figures worked by hand."""

import json
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor, StackingClassifier, StackingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import tracer

STUMP = {"algorithm": "tree", "max_depth": 1}
TWO = [STUMP, STUMP | {"features": ["Cylinders"]}]
CAR = "Car type=2 Door,Fuel type=Gasoline,Cylinders=6"
OURS = [STUMP, STUMP | {"max_depth": 2, "min_samples_leaf": 5}, "boost:max_depth=1,n_estimators=4"]
THEIRS = [
    ("a", DecisionTreeRegressor(max_depth=1)),
    ("b", DecisionTreeRegressor(max_depth=2, min_samples_leaf=5)),
    ("c", GradientBoostingRegressor(max_depth=1, n_estimators=4)),
]


def table(seed, rows=47):
    """Its features are exact in 32 bits, and no new row lies on a threshold."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({name: rng.permutation(4 * rows)[:rows] for name in "uv"})
    y = np.sin(X.u / 30) * 10 + X.v / 20 + rng.normal(size=rows)
    return X, y, X.head(9) + 0.25, rng


def words(trace, **showing):
    return " ".join(trace.to_text(width=1000, **showing).split())


@pytest.mark.parametrize("seed", range(6))
def test_a_linear_stack_is_scikit_learns(seed):
    X, y, new, rng = table(seed)
    weights = rng.integers(1, 4, len(y)) if seed % 2 else None
    folds = rng.permutation(np.arange(len(y)) % 4) if seed > 3 else 3 + seed
    cv = PredefinedSplit(folds) if seed > 3 else KFold(folds)
    theirs = StackingRegressor(THEIRS, LinearRegression(), cv=cv).fit(X, y, sample_weight=weights)
    ours = tracer.stack(X, y, members=OURS, folds=folds, sample_weight=weights)
    slopes = [ours.figures[f"member{j}.coefficient"] for j in (1, 2, 3)]
    assert slopes == pytest.approx(theirs.final_estimator_.coef_)
    assert ours.figures["intercept"] == pytest.approx(theirs.final_estimator_.intercept_)
    assert ours.predict(new) == pytest.approx(theirs.predict(new))
    assert ours.scores["train_r2"] == pytest.approx(theirs.score(X, y, weights))
    if weights is None:
        unseen = cross_val_predict(THEIRS[2][1], X, y, cv=cv)
        assert ours.to_frame("rows")["z3"].tolist() == pytest.approx(unseen)


def test_a_tree_on_top_is_scikit_learns():
    X, y, new, _ = table(1)
    top = DecisionTreeRegressor(max_depth=1)
    theirs = StackingRegressor(THEIRS[1:], top, cv=KFold(3)).fit(X, y)
    ours = tracer.stack(X, y, members=OURS[1:], meta=STUMP)
    assert ours.predict(new) == pytest.approx(theirs.predict(new))

    y = np.where(y > y.median(), "high", "low")
    trees = [(f"d{d}", DecisionTreeClassifier(max_depth=d, random_state=0)) for d in (1, 2)]
    top = DecisionTreeClassifier(random_state=0)
    theirs = StackingClassifier(trees, top, cv=KFold(3), stack_method="predict").fit(X, y)
    ours = tracer.stack(X, y, preset="sklearn")
    assert ours.predict_proba(new) == pytest.approx(theirs.predict_proba(new))


def test_fractions_solve_the_normal_equations_exactly():
    trace = tracer.stack("co2", members=TWO, arithmetic="exact")
    rows, figures = trace.to_frame("rows"), trace.figures
    assert rows.z1.tolist() == [240, Fraction(185, 2), 230, 230, 75, 75]
    b1, b2 = figures["member1.coefficient"], figures["member2.coefficient"]
    left = rows.target - figures["intercept"] - b1 * rows.z1 - b2 * rows.z2
    assert [sum(left), sum(left * rows.z1), sum(left * rows.z2)] == [0, 0, 0]


def test_hand_arithmetic_goes_on_from_rounded_figures():
    figures = tracer.stack("co2", members=TWO, arithmetic="hand", digits=1, predict=CAR).figures
    assert figures["member2.row1.out_of_fold"] == 126.7
    assert (figures["member1.coefficient"], figures["member2.coefficient"]) == (0.9, 0.6)
    # 161.67 − 0.9 × 157.08 − 0.6 × 140.02, and then −63.7 + 0.9 × 236.7 + 0.6 × 257.5
    assert (figures["intercept"], figures["new1.prediction"]) == (-63.7, 303.8)


@pytest.mark.parametrize("arithmetic", ["float", "exact"])
def test_a_collinear_member_gets_nothing(arithmetic):
    alone = tracer.stack("co2", members=TWO, arithmetic=arithmetic, predict=CAR)
    twice = tracer.stack("co2", members=[STUMP, *TWO], arithmetic=arithmetic, predict=CAR)
    assert twice.figures["member2.coefficient"] == 0
    assert twice.figures["new1.prediction"] == pytest.approx(alone.figures["new1.prediction"])
    assert "Nothing is left of the equation of z₂" in words(twice)

    # Half a step towards the stump, from a start that is the same without each fold.
    level = {"x": [1, 2, 3, 4, 5, 6], "y": [0.1, 0.5, 0.2, 0.4, 0.6, 0]}
    half = "boost:max_depth=1,n_estimators=1,learning_rate=0.5"
    scaled = tracer.stack(level, members=[STUMP, half], arithmetic=arithmetic)
    assert scaled.figures["member2.coefficient"] == 0 and "equation of z₂" in words(scaled)
    constant = tracer.stack(level, members="tree:min_samples_split=9", arithmetic=arithmetic)
    assert float(constant.figures["intercept"]) == pytest.approx(0.3)
    assert "z₁ is constant" in words(constant)


def test_given_values_reach_both_levels():
    given = {"member1.fold1.root.split": "Cylinders <= 6", "member2.row2.out_of_fold": 90}
    trace = tracer.stack("co2", members=TWO, given=given | {"member2.coefficient": 0})
    rows = trace.to_frame("rows")
    assert rows.z1[0] == pytest.approx(380 / 3) and rows.z2[1] == 90
    slope, intercept = np.polyfit(rows.z1, rows.target, 1)
    assert trace.figures["member1.coefficient"] == pytest.approx(slope)
    assert trace.figures["intercept"] == pytest.approx(intercept)
    assert words(trace).count("Given:") == 3
    top = tracer.stack("co2", members=TWO, meta=STUMP, given={"meta.root.split": "z2 <= 200"})
    assert top.figures["meta.root.split"] == "z2 <= 200"
    assert top.figures["row1.prediction"] == 285


def test_validation_rows_go_through_both_levels():
    held = tracer.stack("co2", members=TWO, folds=2, validation=[2, 5])
    cars = tracer.dataset("co2")
    rest = tracer.stack(cars.drop([1, 4]), members=TWO, folds=2)
    errors = rest.predict(cars.loc[[1, 4]]) - cars.CO2[[1, 4]]
    assert held.scores["validation_mse"] == pytest.approx((errors**2).mean())


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "co2", "members": [*TWO, "xgboost"], "arithmetic": "exact", "predict": CAR},
        {"data": "co2", "meta": "forest", "given": {"member1.root.split": "Cylinders <= 7"}},
        {"data": "weather", "members": "tree:preset=j48;adaboost;bagging", "validation": "1,2"},
        {"data": "examples/golf_gap.csv", "missing": "fractional", "test_size": 2},
    ],
)
def test_a_saved_stack_opens_as_it_was(settings, tmp_path):
    trace = tracer.stack(**settings)
    trace.save(tmp_path / "stack.json")
    opened = tracer.load(tmp_path / "stack.json")
    assert opened.to_text() == trace.to_text() and opened.to_json() == trace.to_json()
    anchors = re.findall(r' id="([^"]+)"', trace.to_html(detail="full"))
    assert len(anchors) == len(set(anchors))
    assert all(trace.to_markdown(detail=detail) for detail in ("brief", "summary"))


def test_a_damaged_stack_is_refused(tmp_path):
    saved = json.loads(tracer.stack("co2").to_json())
    for damage, fault in (
        ({"figures": saved["figures"] | {"intercept": 1.0}}, "intercept doesn't fit"),
        ({"models": {}}, "Member 1, without fold 1: Its model is missing"),
        ({"models": saved["models"] | {"member2": {"algorithm": 3}}}, "Member 2: "),
    ):
        (tmp_path / "stack.json").write_text(json.dumps(saved | damage))
        with pytest.raises(tracer.TracerError, match=fault):
            tracer.load(tmp_path / "stack.json")


def test_a_model_s_own_pieces_take_options():
    trace = tracer.stack("co2", members=TWO)
    assert "Cylinders ≤ 7" in trace.piece("member1.fold3.root.candidates").to_text()
    assert "The best of 4" in trace.piece("member1.fold3.root.candidates", top=1).to_text()
    assert "f₁" in trace.piece("member1.row3.out_of_fold.working").to_text()


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ("co2", {"members": "tre"}, 'Did you mean "tree"'),
        ("co2", {"members": [{"max_depth": 1}]}, "starts with its algorithm"),
        ("co2", {"members": [5]}, "members are models"),
        ("co2", {"members": "tree;tree:depth=1"}, 'Member 2: There is no setting "depth"'),
        ("co2", {"members": "tree:features=Doors"}, 'no feature "Doors"'),
        ("co2", {"members": "tree:criterion=gini"}, "Its criterion is for classification"),
        ("co2", {"members": "tree:arithmetic=exact"}, "for the whole stack"),
        ("co2", {"folds": 7}, "there are 6 training rows"),
        ("co2", {"folds": None}, "needs folds"),
        ("co2", {"given": {"member3.coefficient": 1}}, "no figure of this run"),
        ("co2", {"given": {"member1.fold2.root.1.1.value": 1}}, "Member 1, without fold 2"),
        ("loan", {"meta": "linear"}, "Use --meta tree"),
        ("iris", {"members": "boost"}, "No row is of the class setosa"),
        ("diabetes", {"members": "forest:n_estimators=100", "folds": 400}, "too many"),
    ],
)
def test_what_is_refused(data, settings, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.stack(data, **settings)


@pytest.mark.parametrize("detail", ["summary", "brief"])
def test_a_table_that_is_sorted_by_class_is_pointed_out(detail):
    assert "Only fold 1 has the class setosa" in words(tracer.stack("iris"), detail=detail)


def test_round_predictions_do_not_shorten_the_figures_that_follow_from_them():
    assert "g(z) = 6.43 + 0.4747" in words(tracer.stack("co2"))
