"""What the prose and the formulas claim must be what the run did."""

import re

import pandas as pd
import pytest

import tracer
from tracer.basics.expressions import Numeral
from tracer.scoring.losses import SquaredLoss


def prose(trace, **showing):
    return " ".join(trace.to_text(width=500, **showing).split())


def test_rounded_weights_that_drift_are_reported_and_never_decide_a_verdict():
    assert "weights total 0.98, not 1" in prose(
        tracer.adaboost("weather", arithmetic="hand", digits=2)
    )
    with pytest.raises(tracer.TracerError, match=r"weights total 1\.4"):
        tracer.adaboost("weather", arithmetic="hand", digits=1, features=["Wind"])


def test_a_starting_probability_must_not_round_to_certainty():
    with pytest.raises(tracer.TracerError, match="rounds to 0 or 1"):
        tracer.boost("weather", arithmetic="hand", digits=0)


@pytest.mark.parametrize(
    ("algorithm", "formula"),
    [("tree", "MSE = (Σ wᵢ(yᵢ − ȳ)²) / W"), ("xgboost", "wⱼ = (Σ sᵢ rᵢ) / (Σ sᵢ hᵢ + λ)")],
)
def test_whole_weights_appear_in_the_formulas_and_the_scores(algorithm, formula):
    text = prose(getattr(tracer, algorithm)("co2", sample_weight=[1, 2, 1, 3, 1, 1]), detail="full")
    assert formula in text
    assert "Training MSE, weighted =" in text
    assert "Cylinders Weight y" in text


def test_on_paper_the_errors_in_the_table_are_those_that_are_squared():
    table = pd.DataFrame({"x": [1, 2], "y": [1.5, 8.5]})
    text = prose(
        tracer.boost(table, arithmetic="hand", digits=0, n_estimators=1, learning_rate=0.5)
    )
    assert "1 −4 −2 3 −1.5" in text
    assert "MSE = ((−1.5)² + 1.5²) / 2" in text
    assert "F₁(x₁) = F₀(x₁) + ν h₁(x₁) = 5 + 0.5 × (−4) = 3" in text


def test_ties_name_their_rows_among_held_out_ones_too():
    text = prose(tracer.bagging("loan", test_size=4, n_estimators=2))
    assert "Tied vote on rows 6, 8" in text
    assert "Tied vote on rows 3, 9, 10" in text


def test_figures_that_differ_are_not_compared_as_equals():
    text = prose(tracer.boost("co2", digits=0, n_estimators=1, max_depth=1, learning_rate=1e-5))
    assert "The MSE falls from 6363.9 to 6363.8." in text
    assert "= 0.8839" in prose(tracer.tree("co2", digits=0, max_depth=1))


@pytest.mark.parametrize(("power", "mse"), [(-12, "9.19 × 10⁻²⁴"), (12, "9.1875 × 10²⁴")])
def test_extreme_figures_get_a_power_of_ten(power, mse):
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [float(f"{y}e{power}") for y in (1, 3, 6, 9)]})
    assert f"= {mse}" in prose(tracer.tree(table))


def test_a_setting_with_no_effect_is_pointed_out():
    assert "quantile has no effect with this loss" in prose(tracer.boost("co2", quantile=0.5))
    assert "no effect" not in prose(tracer.boost("co2", quantile=0.5, loss="huber"))
    assert "no effect" not in prose(tracer.boost("co2", preset="sklearn"))


def test_the_setting_that_decided_the_task_is_named():
    assert "as bagging's voting setting needs classes" in prose(
        tracer.bagging("co2", voting="majority")
    )
    with pytest.raises(tracer.TracerError, match="loss setting needs numbers, which Play doesn't"):
        tracer.adaboost("weather", loss="exponential")


@pytest.mark.parametrize(
    ("algorithm", "data", "settings", "message"),
    [
        ("tree", "co2", {"given": {"root.impurity": -1}}, "can't be below 0"),
        ("boost", "co2", {"loss": "huber", "given": {"round1.delta": -1}}, "can't be below 0"),
        ("boost", "loan", {"given": {"round1.row1.probability": 2}}, "from 0 to 1"),
        ("adaboost", "loan", {"given": {"round1.error": 1.5}}, "from 0 to 1"),
        ("boost", "iris", {"init": [0.2, 0.3, 0.6]}, "total 1.1, not 1"),
        ("boost", "co2", {"init": 100, "given": {"init": 175}}, "set twice"),
        ("boost", "co2", {"given": {"round1.root.value": 5}}, "can't be given"),
    ],
)
def test_an_impossible_or_idle_given_value_is_refused(algorithm, data, settings, message):
    with pytest.raises(tracer.TracerError, match=message):
        getattr(tracer, algorithm)(data, **settings)


def test_the_class_that_a_library_favours_is_the_one_named():
    assert "Of tied classes, Yes wins." in prose(tracer.boost("loan", preset="sklearn"))


def test_a_summary_says_that_its_out_of_bag_score_is_weighted():
    trace = tracer.bagging("co2", sample_weight=[1, 2, 3, 1, 1, 2], detail="summary")
    assert f"OOB MSE, weighted = {trace.scores['oob_mse']:.2f} " in prose(trace)


@pytest.mark.parametrize(
    ("detail", "line"), [("summary", "OOB error = 0.07 "), ("steps", "= 10 / 134 = 0.07 ")]
)
def test_an_out_of_bag_error_rate_has_the_digits_of_a_score(detail, line):
    digits = {"score": 2, "loss": 5}
    assert line in prose(tracer.forest("iris", n_estimators=5, digits=digits, detail=detail))


@pytest.mark.parametrize("unit", [1, 2.0**-40])
def test_an_abridged_table_of_links_keeps_the_weakest_in_any_unit(unit):
    table = tracer.dataset("diabetes").iloc[:60]
    features, target = table.iloc[:, :-1], table.iloc[:, -1] * unit
    text = prose(tracer.tree(features, target, max_depth=4, ccp_alpha=10 * unit**2))
    links = text.partition("these nodes could be cut:")[2].partition("Showing 8 of 15 links")[0]
    weakest = ["1.1.1", "1.2", "1.2.1", "1.2.2", "2.1.2", "2.2", "2.2.1", "2.2.2"]
    assert re.findall(r"Node ([\d.]+)", links) == weakest


def test_a_tie_with_a_given_gain_is_settled_by_the_rule_and_blames_no_library():
    trace = tracer.tree("co2", max_depth=1, given={"root.candidate1.gain": 5625})
    text = " ".join(trace.to_text().split())
    assert "library" not in text
    assert 'The earlier feature in the table wins, so split on "Car type = 2 Door".' in text


@pytest.mark.parametrize("formula", [None, Numeral("1")])
def test_any_loss_with_newton_leaves_is_told_as_a_newton_step(monkeypatch, formula):
    monkeypatch.setattr(SquaredLoss, "leaf_rule", "newton")
    monkeypatch.setattr(SquaredLoss, "hessian_formula", formula)
    text = " ".join(tracer.boost("co2", n_estimators=1, max_depth=1).to_text().split())
    assert "by one Newton step" in text
    assert "numerical search" not in text
    assert "not on the scale" not in text


def test_classes_in_a_declared_order_are_not_called_sorted(tmp_path):
    path = tmp_path / "play.arff"
    path.write_text("@relation p\n@attribute x real\n@attribute y {yes,no}\n@data\n1,no\n1,yes\n")
    text = " ".join(tracer.tree(path, "y").to_text().split())
    assert "The winner is yes, the first listed." in text
    assert "sorted order" not in text


@pytest.mark.parametrize(("rate", "say"), [(1, "α = ln(1 / β)"), (0.5, "α = ½ ln(1 / β)")])
def test_druckers_beta_is_related_to_alpha_at_any_rate(rate, say):
    text = prose(tracer.adaboost("co2", learning_rate=rate))
    assert "β = ε / (1 − ε)" in text and say in text


@pytest.mark.parametrize("price", [0.5, 130])
def test_a_split_is_kept_for_one_below_only_if_it_is_too_weak_itself(price):
    table = pd.DataFrame({"x": [10, 20, 25, 35], "y": [-10, 7, 8, -7]})
    settings = {"init": 0.5, "reg_lambda": 0, "max_depth": 2, "n_estimators": 1}
    text = prose(tracer.xgboost(table, min_split_loss=price, **settings))
    assert "Root x < 15 120.33 kept" in text
    assert ("120.33 kept: a child is not a leaf" in text) == (price > 120.33)
    assert ("At the root the gain, 120.33, is below γ = 130." in text) == (price > 120.33)


@pytest.mark.parametrize("zero_sign", [0, 1, -1])
@pytest.mark.parametrize("loss", ["quantile", "absolute_error"])
def test_a_gradients_formula_is_not_claimed_at_the_losss_corner(loss, zero_sign):
    text = prose(tracer.boost("rent", loss=loss, median="lower", zero_sign=zero_sign))
    assert re.search(r"wherever y ≠ F: rᵢ = .* At y = F the loss has a corner", text, re.I)


@pytest.mark.parametrize("detail", ["brief", "steps", "full"])
@pytest.mark.parametrize(
    ("data", "alpha", "said"),
    [
        ("loan", -0.5, "negative, so the weights of wrong rows shrink"),
        ("loan", 0, "is 0, so every weight is multiplied by 1"),
        ("co2", -0.5, "negative, so the best fitted rows gain the most weight"),
    ],
)
def test_weights_are_said_to_move_as_the_sign_of_alpha_moves_them(data, alpha, said, detail):
    text = prose(tracer.adaboost(data, given={"round1.alpha": alpha}), detail=detail)
    assert said in text and "positive α" in text


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"learning_rate": 2.5, "tol": 0}, "Round 1 raises the loss by 7944.44, so"),
        ({"tol": 2000}, "Round 1 lowers the loss by 1207.56, which is less than 2000"),
    ],
)
def test_boosting_stops_for_what_the_loss_did(settings, said):
    assert said in prose(tracer.boost("co2", **settings))


@pytest.mark.parametrize("detail", ["brief", "steps", "full"])
@pytest.mark.parametrize("algorithm", ["tree", "adaboost"])
def test_a_given_split_is_said_to_be_the_listed_one_that_parts_alike(algorithm, detail):
    table = pd.DataFrame({"Z": [1, 3, 4, 6], "y": list("aabb")})
    address = "root.split" if algorithm == "tree" else "round1.root.split"
    text = prose(getattr(tracer, algorithm)(table, given={address: "Z <= 3"}), detail=detail)
    assert 'The table lists it as "Z ≤ 3.5", which parts these rows alike.' in text


def test_a_tiny_pruning_cost_is_not_printed_as_nothing():
    table = pd.DataFrame({"x": [1, 3, 4, 6], "y": [0, 0.002, 1000, 1000]})
    # The node's MSE is 0.001², and it has half the rows.
    assert "αₜ = (0.000000500 − 0) / (2 − 1)" in prose(tracer.tree(table, ccp_alpha=1))
