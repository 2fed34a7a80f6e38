"""Worked examples from books and courses, reached through public settings alone.

Each file in cases/ credits its source, and holds its table and its figures as recomputed
independently at full precision.
"""

import json
import math
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import tracer


def case(name):
    stored = json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text())
    return pd.DataFrame(stored["rows"], columns=stored["columns"]), stored["recomputed"], stored


def close(expected):
    return pytest.approx(expected, abs=1e-9)


def gains(node):
    return {candidate.feature: candidate.gain for candidate in node.candidates}


def remainder(candidate):
    pairs = zip(candidate.child_sizes, candidate.child_impurities, strict=True)
    return sum(size * impurity for size, impurity in pairs) / sum(candidate.child_sizes)


def nested(node):
    if not node.children:
        return node.value
    branches = zip(node.split.categories, map(nested, node.children), strict=True)
    return {node.split.feature: dict(branches)}


def splits(tree):
    return [node for node in tree.nodes if node.split]


def test_weather():
    table, figures, _ = case("weather_id3")
    root = tracer.tree(table, preset="id3").trees[0].root
    ratios = gains(tracer.tree(table, preset="c45").trees[0].root)
    ginis = gains(tracer.tree(table, category_split="multiway").trees[0].root)
    assert root.impurity == close(figures["entropy"])
    assert nested(root) == figures["tree"]
    assert len(root.candidates) == 4
    for candidate in root.candidates:
        name = candidate.feature
        assert candidate.gain == close(figures[f"gain.{name}"])
        assert remainder(candidate) == close(figures[f"remainder.{name}"])
        assert ratios[name] == close(figures[f"gain_ratio.{name}"])
        assert candidate.gain / ratios[name] == close(figures[f"split_info.{name}"])
        assert ginis[name] == close(figures[f"multiway_gini_gain.{name}"])
    sunny = gains(root.children[0])
    assert sunny == close({name: figures[f"sunny.gain.{name}"] for name in sunny})


def test_weather_with_a_row_identifier():
    table, figures, _ = case("weather_id3")
    table.insert(0, "Day", range(1, 15))
    trace = tracer.tree(table, preset="c45", categorical=["Day"])
    assert gains(trace.trees[0].root)["Day"] == close(figures["gain_ratio.row_id"])
    assert f"= {figures['split_info.row_id']:.4f}" in trace.to_text()


@pytest.mark.parametrize(("preset", "score"), [("id3", "gain"), ("c45", "gain_ratio")])
def test_restaurant(preset, score):
    table, figures, _ = case("restaurant_id3")
    tree = tracer.tree(table, preset=preset, class_tie="Yes").trees[0]
    nodes = splits(tree)
    assert [node.split.feature for node in nodes] == figures[f"bnt.{score}.splits"]
    assert [node.split.gain for node in nodes] == close(figures[f"bnt.{score}.scores"])
    tied = [[each.feature for each in (node.split, *node.ties)] for node in nodes]
    assert tied == figures[f"{score}_ties"]
    if preset == "id3":
        assert nested(tree.root) == figures["tree"]
        assert tree.root.impurity == close(figures["entropy"])
        assert gains(tree.root)["Type"] == close(figures["gain.Type"])


def test_loan():
    table, figures, _ = case("tan_loan_cart")
    root = tracer.tree(table, category_split="subsets").trees[0].root
    income = [candidate for candidate in root.candidates if candidate.feature == "IncomeK"]
    assert root.impurity == close(figures["gini"])
    # The book also lists a cut below all the values, and one above them.
    assert [candidate.threshold for candidate in income] == figures["income.thresholds"][1:-1]
    assert list(map(remainder, income)) == close(figures["income.gini"][1:-1])
    by_group = {c.categories: c.gain for c in root.candidates if c.feature == "MaritalStatus"}
    for status in ("Married", "Single", "Divorced"):
        assert by_group[(status,)] == close(figures[f"gini_gain.{status}"])
    assert gains(root)["HomeOwner"] == close(figures["gini_gain.HomeOwner"])
    assert gains(root.children[1])["HomeOwner"] == close(figures["not_married.gini_gain.HomeOwner"])
    assert list(map(str, (root.split, *root.ties))) == [
        "MaritalStatus = Married",
        "IncomeK <= 97.5",
    ]


def test_bagged_stumps():
    table, figures, stored = case("tan_bagging")
    trace = tracer.bagging(
        table, samples=stored["samples"], criterion="entropy", max_depth=1, class_tie=1
    )
    thresholds = [tree.root.split.threshold for tree in trace.trees[:9]]
    assert thresholds == figures["thresholds.rounds_1_to_9"]
    assert [tree.leaves[0].value for tree in trace.trees] == figures["left_class"]
    assert [tree.leaves[-1].value for tree in trace.trees] == figures["right_class"]
    assert list(trace.predict_proba(table) @ [-10, 10]) == close(figures["vote_sum"])
    assert list(trace.predict(table)) == figures["prediction"]


@pytest.mark.parametrize("arithmetic", ["float", "exact"])
def test_li_hang(arithmetic):
    table, figures, _ = case("lihang_adaboost")
    trace = tracer.adaboost(table, arithmetic=arithmetic)
    roots = [tree.root for tree in trace.trees]
    assert [root.children[0].value for root in roots] == figures["left_class"]
    assert [[c.threshold for c in (r.split, *r.ties)] for r in roots] == figures["threshold_ties"]
    assert [r.error for r in trace.rounds] == close(figures["error"])
    assert [r.alpha for r in trace.rounds] == close(figures["alpha"])
    for name, round_ in zip(("D2", "D3", "D4"), trace.rounds, strict=True):
        assert list(round_.weights) == close(figures[name])
    mistakes = [sum(stage != table["y"]) for stage in trace.staged_predict(table)]
    assert mistakes == figures["ensemble_mistakes"]
    if arithmetic == "exact":
        assert [str(r.error) for r in trace.rounds] == figures["error_fractions"]


def test_li_hang_with_the_weights_that_the_book_rounds():
    table, _, _ = case("lihang_adaboost")
    rounded = {f"round2.row{row}.weight": 0.0455 for row in (1, 2, 3, 10)}
    last = tracer.adaboost(table, given=rounded).rounds[2]
    assert (last.error, last.alpha) == close((0.182, 0.7514278247629759))


@pytest.mark.parametrize(
    ("pool", "last"),
    [
        (["x < 2", "x > 4", "x < 6"], "x > 4"),
        # A leaf takes its majority, so "x < 4" is the stump "x > 4" and comes first in the list.
        (["x < 2", "x < 4", "x < 6", "x > 2", "x > 4", "x > 6"], "x < 4"),
    ],
)
def test_mit_fractions(pool, last):
    table, figures, _ = case("mit_adaboost_fractions")
    trace = tracer.adaboost(table, split_pool=pool, arithmetic="exact")
    assert [str(tree.root.split) for tree in trace.trees] == ["x < 6", "x < 2", last]
    for number, stump in enumerate(figures["least_error.stumps"], start=1):
        said = [trace.figures[f"round{number}.row{row}.output"] for row in range(1, 6)]
        wrong = [row for row in range(1, 6) if said[row - 1] != table["y"][row - 1]]
        assert wrong == figures["wrong_rows"][stump]
    assert [r.error for r in trace.rounds] == list(map(Fraction, figures["errors"]))
    assert [math.exp(2 * r.alpha) for r in trace.rounds] == close(
        figures["least_error.exp_two_alpha"]
    )
    assert [list(map(str, r.weights)) for r in trace.rounds] == figures["weights"]
    assert "½ ln 4 ≈ 0.6931" in trace.to_text()


@pytest.mark.parametrize(("key", "loss"), [("l2", "squared_error"), ("l1", "absolute_error")])
def test_rent(key, loss):
    table, figures, _ = case("parr_howard_rent")
    trace = tracer.boost(table, loss=loss, learning_rate=1, max_depth=1)
    assert trace.init == figures[f"{key}.F0"]
    assert [tree.root.split.threshold for tree in trace.trees] == figures[f"{key}.thresholds"]
    for number, round_ in enumerate(trace.rounds, start=1):
        assert [leaf.value for leaf in round_.tree.leaves] == close(
            figures[f"{key}.leaves{number}"]
        )
        assert list(round_.predictions) == close(figures[f"{key}.F{number}"])
    errors = [table["Rent"] - stage for stage in (trace.init, *trace.staged_predict(table))]
    assert [(error**2).mean() for error in errors] == close(figures[f"{key}.mse_by_stage"])
    assert [error.abs().mean() for error in errors] == close(figures[f"{key}.mae_by_stage"])
    if key == "l1":
        assert [list(r.residuals) for r in trace.rounds] == [
            figures[f"l1.signs{m}"] for m in range(3)
        ]
        assert [[t.threshold for t in tree.root.ties] for tree in trace.trees] == [[875], [925], []]
    else:
        assert list(trace.rounds[0].residuals) == figures["l2.residuals0"]


@pytest.mark.parametrize("by_hand", [False, True])
def test_statquest_classification(by_hand):
    table, figures, stored = case("statquest_gb_classification")
    paper = {"arithmetic": "hand", "digits": 1} if by_hand else {}
    query = {"LikesPopcorn": "Yes", "Age": 25, "Color": "Green"}
    trace = tracer.boost(table, n_estimators=2, learning_rate=0.8, max_leaf_nodes=3, **paper)

    def by_row(tree):
        values = {row: leaf.value for leaf in tree.leaves for row in leaf.rows}
        return [values[row] for row in range(1, 7)]

    ours = {
        "F0": trace.init,
        "p0": trace.figures["probability"],
        **{f"residuals{m}": list(trace.rounds[m].residuals) for m in (0, 1)},
        **{f"leaf{m + 1}_by_row": by_row(trace.trees[m]) for m in (0, 1)},
        **{f"row{row}.F1": trace.rounds[0].predictions[row] for row in (1, 2)},
        **{f"row{row}.p1": trace.figures[f"round1.row{row}.probability"] for row in (1, 2)},
        "query.F2": trace.rounds[1].predictions[1],
        "query.p2": trace.predict_proba(query)[0, 1],
    }
    assert ours.keys() == stored["printed"].keys()
    for name, value in ours.items():
        printed = pd.to_numeric(stored["printed"][name])
        assert value == close(printed if by_hand else figures[name]), name
    assert [[list(leaf.rows) for leaf in tree.leaves] for tree in trace.trees] == figures["leaves"]


def test_statquest_xgboost():
    table, figures, _ = case("statquest_xgb_regression")

    def run(penalty, price=0, depth=2):
        return tracer.xgboost(
            table,
            n_estimators=1,
            init=0.5,
            max_depth=depth,
            reg_lambda=penalty,
            min_split_loss=price,
        )

    plain, shrunk = run(0), run(1)
    root = plain.trees[0].root
    assert list(plain.rounds[0].residuals) == figures["residuals"]
    assert root.impurity == close(figures["lambda0.root_similarity"])
    for side, name in enumerate(("left", "right")):
        similarities = [candidate.child_impurities[side] for candidate in root.candidates]
        assert similarities == close(figures[f"lambda0.{name}_similarity"])
    assert [c.gain for c in root.candidates] == close(figures["lambda0.root_gains"])
    assert [c.gain for c in root.children[1].candidates] == close(figures["lambda0.child_gains"])
    assert plain.trees[0].leaves[0].value == figures["lambda0.row1.leaf"]
    assert plain.rounds[0].predictions[1] == close(figures["lambda0.row1.F1"])
    for penalty, price in ((0, 0), (0, 130), (0, 150), (1, 130)):
        kept = [node.split.threshold for node in splits(run(penalty, price).trees[0])]
        assert kept == figures[f"lambda{penalty}.gamma{price}.splits"]

    root = shrunk.trees[0].root
    similarities = [root.impurity, *root.split.child_impurities]
    assert similarities == close(figures["lambda1.similarity.root_left_right"])
    assert root.split.gain == close(figures["lambda1.root_gain"])
    assert shrunk.trees[0].leaves[0].value == figures["lambda1.row1.leaf"]
    deeper = run(1, depth=3).figures["round1.root.2.1.candidate1.gain"]
    assert deeper == close(figures["lambda1.gain_splitting_rows_2_3"])
