"""A brief solution says what its figures show, and only where they do."""

import numpy as np
import pytest

import tracer
from tests.narration.test_brief import example, prose


def test_a_given_root_is_set_against_the_greedy_tree():
    text = prose(example("tan_counts_given"))
    assert text.index('The root must split on "X".') < text.index("Growing the tree")
    # Tan's answers: errors of 0.1 and 0.3.
    assert "error of 0.3. So" in text and "need not make" in text
    assert "greedy tree" not in prose(example("tan_counts"))


def test_a_given_root_that_does_no_better_draws_no_lesson():
    text = prose(tracer.tree("co2", max_depth=1, given={"root.split": "Cylinders <= 5"}))
    assert "the greedy tree has a training MSE of 738.89." in text and "need not" not in text


def test_importance_says_when_the_books_would_rank_otherwise():
    # 0 + 5/10 × 0.48 + 7/10 × 24/49, against 0.18 + 0.18 + 0.1371.
    sums = "0.24 + 0.3429 = 0.5829, against 0.18 + 0.18 + 0.1371 = 0.4971."
    assert f"MaritalStatus is ahead: {sums}" in prose(example("loan_forest"))
    pooled = tracer.forest("loan", n_estimators=3, max_features=2, max_depth=2, importance="pooled")
    assert "Many books" not in prose(pooled)


@pytest.mark.parametrize(("rate", "is_rough"), [(0.1, True), (1, False)])
def test_a_fit_is_called_rough_only_after_short_steps(rate, is_rough):
    trace = tracer.boost("co2", n_estimators=2, max_depth=2, learning_rate=rate)
    assert ("still rough" in prose(trace)) == is_rough


@pytest.mark.parametrize(("halve_gain", "price"), [(True, "Ω = γT +"), (False, "Ω = ½ γT +")])
def test_the_price_of_a_leaf_goes_with_the_half_in_the_gain(halve_gain, price):
    text = prose(tracer.xgboost("co2", n_estimators=1, min_split_loss=5, halve_gain=halve_gain))
    assert price.replace(" ", "") in text.replace(" ", "")
    assert ("twice theirs" in text) != halve_gain


def test_more_rounds_are_not_held_out_where_pruning_stops_the_fit():
    assert "still rough" not in prose(example("statquest_xgboost"))


def test_an_outlier_alone_in_its_leaf_is_said_to_be_fitted():
    assert "The last tree fits row 5 exactly" in prose(example("rent_absolute"))
    slower = tracer.boost("rent", loss="absolute_error", max_depth=3, learning_rate=0.5)
    assert "exactly" not in prose(slower).replace("fits row 3 exactly", "")


def test_the_worst_fitted_row_is_seen_to_gain_weight():
    # (1/6) / 0.5921, since its loss of 1 leaves its weight as it was.
    text = prose(example("co2_adaboost"))
    assert text.count("Its weight rises") == 1 and "rises from 0.1667 to 0.2815" in text


def test_a_score_that_rounds_to_its_probability_is_told_apart_from_it():
    assert "agree only because they are rounded" in prose(example("statquest_classification"))
    assert "agree only" not in prose(tracer.boost("loan", arithmetic="hand", digits=1))


def test_a_stack_that_loses_shows_its_least_steady_member():
    text = prose(example("co2_stack"))
    assert "for row 1, f₂ predicts 257.5, where the meta-learner was trained on 126.67." in text


def test_one_node_has_its_mse_worked_about_its_own_mean():
    text = prose(example("co2"))
    assert text.count("At the root, the best split") == 1 and "Node 1 is its yes branch" in text
    assert "(33.33 − 75)²) / 3 = 1372.22." in text


def test_j48_names_its_tolerance_only_where_a_split_needs_it():
    assert "0.001 of" not in prose(example("golf_j48"))
    # Gains of 0.0481 and 0.0470 have an average that the second misses by less than 0.001.
    table = {
        "a": [*"ppppppqqq", *"ppqqq"],
        "b": [*"uvvvvwwww", *"uvwww"],
        "y": [*"Y" * 9, *"N" * 5],
    }
    assert "within 0.001 of the average" in prose(tracer.tree(table, preset="j48"))


def test_an_out_of_bag_vote_names_the_trees_that_cast_it():
    assert "Row 3 was not drawn for h₂ and h₃, which say Yes and No." in prose(
        example("loan_forest")
    )


def test_a_leaf_that_an_undrawn_feature_could_split_says_so():
    # Rows 3, 8 and 10 are single and own no home, and earn 70, 85 and 90.
    assert "IncomeK does" in prose(example("loan_forest"))


def test_a_sample_that_lacks_a_kind_of_row_says_what_follows():
    text = prose(example("co2_adaboost"))
    assert text.count("Fuel type does not vary in this sample") == 1
    assert "= 210. That is on row 2, which the tree never saw." in text


def test_the_meta_learner_is_compared_with_its_best_member():
    table = np.array([[240, 92.5, 230, 230, 75, 75], [380 / 3, 380 / 3, 230, 260 / 3, 135, 135]])
    y = np.array([230, 75, 285, 195, 85, 100])
    (squares,) = np.linalg.lstsq(np.c_[np.ones(6), table.T], y, rcond=None)[1]
    assert f"its MSE is {squares / 6:.2f}, against 896.88" in prose(example("co2_stack"))


def test_hand_arithmetic_marks_what_it_rounds():
    text = prose(example("statquest_classification"))
    assert "ln(4 / 2) ≈ 0.7" in text and "1 − 0.7 = 0.3" in text


def test_branches_are_not_called_by_the_names_of_the_classes():
    text = prose(example("loan_cart"))
    assert "If true If false" in text and "yes" not in text
    assert "yes branch no branch" in prose(example("tan_bagging"))
    stack = tracer.stack("loan", members="tree:max_depth=1;tree:max_depth=2", folds=2)
    assert "true:" not in stack.to_text() and "yes:" not in prose(stack)


def test_a_lone_tree_says_once_that_its_ties_could_go_otherwise():
    text = prose(example("loan_cart"))
    assert text.count("Tie:") == 2 and text.count("would be as valid") == 1


def test_j48_compares_no_ratios_where_one_candidate_is_left():
    assert "Only Outlook reaches the average." in prose(example("golf_j48"))
