"""Combining trees, stopping early, and given values."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import tracer


def line(*y):
    return pd.DataFrame({"x": range(1, len(y) + 1), "y": y})


def test_out_of_bag_rows_are_predicted_by_the_trees_that_missed_them():
    trace = tracer.bagging(line(10, 20, 60), samples=[[1, 1, 2], [1, 3, 3], [1, 1, 1]])
    assert [round_.out_of_bag for round_ in trace.rounds] == [(3,), (2,), (2, 3)]
    assert [trace.figures[f"row{row}.oob_prediction"] for row in (2, 3)] == [10, 15]
    assert trace.scores["oob_mse"] == (10**2 + 45**2) / 2
    assert "no such prediction for row 1" in " ".join(trace.to_text().split())


def test_votes_and_averaged_shares_can_disagree():
    table = pd.DataFrame({"x": [1] * 5, "y": list("aaabb")})
    samples = [[1, 2, 3, 4, 5], [1, 2, 3, 4, 4], [4, 4, 5, 5, 5]]
    assert list(tracer.bagging(table, samples=samples).predict([1])) == ["a"]
    soft = tracer.bagging(table, samples=samples, voting="probability")
    assert list(soft.predict([1])) == ["b"]
    assert soft.predict_proba([1])[0] == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize(("class_tie", "winner"), [(None, "a"), ("b", "b")])
def test_a_tied_vote_is_reported_and_settled(class_tie, winner):
    trace = tracer.bagging(line("a", "b"), samples=[[1, 1], [2, 2]], class_tie=class_tie)
    assert list(trace.predict([1])) == [winner]
    assert "Tied vote on rows 1, 2" in trace.to_text()


def test_importance_goes_from_node_to_tree_to_forest():
    table = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 2, 6, 8]})
    # The first tree credits a with 9 and b with 1. The second credits b with 1.
    settings = {"samples": [[1, 2, 3, 4], [1, 2]], "arithmetic": "exact"}
    expected = {
        "per_tree": Fraction(9, 20),
        "pooled": Fraction(9, 11),
        "per_split": Fraction(27, 29),
    }
    for rule, share in expected.items():
        importances = tracer.bagging(table, importance=rule, **settings).feature_importances
        assert list(importances) == [share, 1 - share]


def test_boosting_stops_once_a_round_gains_less_than_tol():
    trace = tracer.boost("co2", n_estimators=50, max_depth=2, tol=1000)
    assert [round(round_.loss, 2) for round_ in trace.rounds] == [5175.73, 4213.32]
    assert "lowers the loss by 962.41, which is less than 1000" in trace.to_text(width=500)


def test_a_perfect_learner_ends_adaboost():
    trace = tracer.adaboost(line("a", "a", "b"), n_estimators=5)
    assert [(round_.error, round_.alpha) for round_ in trace.rounds] == [(0, 1)]
    assert "makes no mistake" in trace.to_text(width=500)


def test_a_learner_no_better_than_chance_ends_adaboost():
    xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["n", "y", "y", "n"]})
    trace = tracer.adaboost(xor)
    assert not trace.rounds
    assert list(trace.predict(xor)) == ["n"] * 4
    assert "no better than chance" in trace.to_text(width=500)


def test_samme_adds_the_logarithm_of_the_other_classes():
    first = tracer.adaboost("iris").rounds[0]
    assert (first.error, first.alpha) == pytest.approx((1 / 3, math.log(2) + math.log(2)))


def test_hand_arithmetic_carries_what_it_rounds():
    trace = tracer.boost("co2", max_depth=2, arithmetic="hand", digits=0)
    assert trace.init == 162
    assert list(trace.rounds[0].residuals) == [68, -87, 123, 33, -77, -62]
    assert [leaf.value for leaf in trace.trees[0].leaves] == [51, 123, -62, -82]
    assert list(trace.rounds[0].predictions) == [167, 154, 174, 167, 154, 156]
    staged = list(trace.staged_predict(tracer.dataset("co2")))
    assert np.array_equal(staged, [round_.predictions for round_ in trace.rounds])


def test_a_weight_that_rounds_to_zero_asks_for_more_digits():
    with pytest.raises(tracer.TracerError, match=r"rounds to zero\. Use more --digits"):
        tracer.adaboost("iris", arithmetic="hand", digits=1)


def test_a_given_figure_is_marked_and_followed_through():
    trace = tracer.boost("co2", max_depth=2, given={"round1.row3.residual": 200})
    assert trace.rounds[0].predictions[3] == pytest.approx(485 / 3 + 20)
    assert "Given: r₃ = 200.00, which is used in place of 123.33" in trace.to_text()


def test_given_splits_and_features_steer_the_tree():
    given = {"round1.root.split": "Cylinders <= 7", "round2.root.features": ["Cylinders"]}
    trace = tracer.boost("co2", n_estimators=2, given=given)
    assert [str(tree.root.split) for tree in trace.trees] == ["Cylinders <= 7", "Cylinders <= 5"]
    assert 'The best split is "Fuel type = Gasoline"' in trace.to_text(width=500)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"round9.root.split": "Cylinders <= 7"}, "no figure of this run"),
        ({"round1.row3.residul": 1}, 'Did you mean "residual"'),
        ({"train_mse": 1}, "can't be given"),
        ({"init": "lots"}, "must be a number"),
        ({"round1.root.split": "Cylindres <= 7"}, 'Did you mean "Cylinders"'),
        ({"round1.root.split": "Cylinders <= 70"}, "sends all its rows one way"),
        ({"round1.sample": [1, 7]}, "Row 7 is not a training row"),
    ],
)
def test_a_given_value_that_cannot_be_used_is_refused(given, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.boost("co2", given=given)


def test_a_course_can_rename_the_symbols():
    notation = {"model": "fhat", "rate": "lambda", "round": "b", "learner": "T"}
    assert "f̂_b(x) = f̂_(b−1)(x) + λ T_b(x)" in tracer.boost("co2", notation=notation).to_text()
    with pytest.raises(tracer.TracerError, match='Did you mean "rate"'):
        tracer.boost("co2", notation={"rat": "λ"})
