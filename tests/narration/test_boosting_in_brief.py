"""Boosting as a book has it: a box from start to output, every leaf worked, and a result."""

import pytest

import tracer
from tests.narration.test_brief import example, prose


def in_order(text, *lines):
    places = [text.index(line) for line in lines]
    return places == sorted(places)


def test_the_box_has_the_loss_the_start_the_loop_and_the_model():
    text = prose(example("co2"))
    box = "L(y, F) =", "has a ½", "starts as the const", "In each round", "adds the trees"
    assert in_order(text, *box, "Round 1 of 2")
    assert [text.count(line) for line in box] == [1] * 5
    assert in_order(prose(example("rent_absolute")), "L(y, F) =", "has a corner", "Round 1 of 3")


@pytest.mark.parametrize("detail", ["brief", "steps"])
def test_a_leaf_that_is_no_mean_is_worked_in_every_round_after_its_tree(detail):
    text = prose(example("rent_absolute"), detail)
    assert in_order(text, "SqFeet ≤ 825?", "γ₁ = median(−120, −80)", "γ₂ = median(0, 170, 720)")
    assert "γ₂ = median(−170, 0, 20, 550) = 10" in text
    # Three rows have r = 0.1 and one has −0.1, and each has p(1 − p) = 0.09.
    sign = "≈" if detail == "brief" else "="
    assert f"γ₁ = 0.2 / 0.36 {sign} 0.6" in prose(example("statquest_classification"), detail)


@pytest.mark.parametrize("settings", [{"init": 100}, {"init": "zero"}, {"loss": "huber"}])
def test_the_box_calls_no_other_start_the_best(settings):
    assert "with the least loss" not in prose(tracer.boost("co2", n_estimators=1, **settings))


def test_the_loss_is_called_by_its_name():
    assert "The mean absolute error falls from 152 to 148." in prose(example("rent_absolute"))
    weighted = tracer.boost("co2", n_estimators=1, sample_weight=[2, 1, 1, 1, 1, 1])
    assert "The weighted MSE falls" in prose(weighted)


def test_the_result_has_the_fitted_model_and_its_predictions():
    result = prose(example("co2")).partition("Result")[2]
    assert "F₂(x) = 161.67 + 0.1 × (h₁(x) + h₂(x))" in result
    assert "y 230 75 285 195 85 100 F₂ 171.33 146.15 185.10 171.33 146.15 149.95" in result


def test_a_model_with_a_given_score_is_not_called_the_sum_of_its_trees():
    trace = tracer.boost("co2", n_estimators=2, given={"round1.row1.prediction": 200})
    result = prose(trace).partition("Result")[2]
    assert "F₂(x) =" not in result and "no longer" in result


def test_losses_with_different_thresholds_are_not_compared():
    assert "In all" in prose(tracer.boost("co2", n_estimators=2))
    assert "In all" not in prose(tracer.boost("co2", n_estimators=2, loss="huber"))


def test_xgboost_states_its_pruning_once_and_draws_what_it_prunes():
    text = prose(tracer.xgboost("co2", n_estimators=2, min_split_loss=3000))
    assert text.count("a split is undone") == 1 and "is then pruned" not in text
    assert text.count("Before pruning") == text.count("Cylinders < 5?") == 2


def test_the_rule_of_a_subsample_is_stated_once():
    text = prose(tracer.boost("co2", n_estimators=2, subsample=0.8))
    assert text.count("Only the subsample shapes") == 1
