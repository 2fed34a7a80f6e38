"""What a brief solution of an ensemble must flag, set side by side, and leave unsaid."""

import re

import pandas as pd
import pytest

import tracer
from tests.narration.test_brief import example, prose
from tests.narration.test_planes import plane
from tracer.narration.documents import story_of
from tracer.narration.pictures.votes import vote_plane

STUMP = {"algorithm": "tree", "max_depth": 1}


@pytest.mark.parametrize("detail", ["brief", "steps"])
def test_a_tie_in_a_members_tree_is_flagged(detail):
    text = prose(example("co2_stack"), detail)
    # Rows 1, 2, 5 and 6: both splits part 230 from 75, 85 and 100.
    tie = 'Tie: "Fuel type = Gasoline" and "Cylinders ≤ 5" share the largest reduction'
    assert f"Member 1 without fold 2, the root. {tie}" in text
    assert text.count("Tie:") == 1 and "squared error, 3852.08." in text


def test_ties_in_refits_and_in_members_that_are_not_drawn_are_flagged():
    table = pd.DataFrame({"a": range(6), "b": range(6), "y": [1, 2, 4, 9, 11, 17]})
    boosted = {"algorithm": "boost", "n_estimators": 2, "max_depth": 1}
    text = prose(tracer.stack(table, members=[STUMP, boosted], folds=2))
    assert "Member 1, the root. Tie:" in text
    assert "at some node: member 2 without fold 1 and member 2 without fold 2." in text
    assert "at some node: member 2." in text


def test_a_stack_is_set_beside_its_members():
    text = prose(example("co2_stack"))
    assert "4 195 236.67 113.75 217.10" in text
    assert "738.89 for f₁ and 1771.88 for f₂. On these rows the stack does worse than f₁." in text
    exact = pd.DataFrame({"x": [0, 1] * 3, "y": [0.1, 0.7] * 3})
    assert "worse" not in prose(tracer.stack(exact, members=[STUMP, STUMP], folds=3))


def test_conventions_that_do_not_apply_are_left_out():
    assert "longer ones" not in prose(example("co2_stack"))
    assert "longer ones" in prose(tracer.stack("co2", members=[STUMP, STUMP], folds=4))
    assert "size limits" not in prose(example("tan_bagging"))
    text = prose(example("statquest_xgboost"))
    assert "Given: F₀ = 0.5." in text and "−0.5 " not in text


def test_adaboost_states_its_rule_for_a_level_branch_and_its_classifier():
    text = prose(example("li_hang_adaboost"))
    assert "Of tied classes, −1 wins." in text
    assert "≈ 0.4236 G₁(x) + 0.6496 G₂(x) + 0.7520 G₃(x)" in text
    assert "Of tied classes, Yes wins." in prose(tracer.adaboost("loan", class_tie="Yes"))


@pytest.mark.parametrize("rounds", [1, 2, 3, 5])
def test_a_learner_is_called_the_whole_model_only_if_it_outweighs_the_rest(rounds):
    trace = tracer.adaboost("co2", n_estimators=rounds)
    alphas, text = [round_.alpha for round_ in trace.rounds], prose(trace)
    assert f"half of the whole, {sum(alphas) / 2:.4f}," in text
    assert ("model is exactly" in text) == (len(alphas) > 1 and 2 * max(alphas) > sum(alphas))


def test_bagged_stumps_are_a_table_and_are_set_beside_their_vote():
    text = prose(example("tan_bagging"))
    assert "3 1.0000 x ≤ 0.35 0.3958 0 3 +1 5 2 −1" in text
    assert "an accuracy of 0.7 on the training rows (tree 1)." in text
    assert "does better because it cuts more often" in text
    assert "−1: 4; +1: 2" in text
    assert "it rests on 10 rows, each judged by at most 5 of the 10 trees" in text


def test_a_votes_picture_cuts_only_where_its_class_changes():
    run = example("tan_bagging")._run
    (drawn,) = vote_plane(story_of(run, run.problem.settings), run)
    assert [label for _at, label in drawn.x_cuts] == ["0.35", "0.75"]
    assert [box.group for box in drawn.boxes] == [1, 0, 1]


def test_the_out_of_bag_error_says_how_far_ties_could_move_it():
    assert "the error runs from 0.375 to 0.75." in prose(example("loan_forest"))
    other = tracer.forest("loan", n_estimators=3, max_features=2, max_depth=2, class_tie="Yes")
    assert "6 / 8 = 0.75" in prose(other)
    assert "error runs from" not in prose(tracer.bagging("loan", n_estimators=1))


def test_boosting_on_one_feature_draws_the_model_and_no_bare_line_of_dots():
    latex = example("rent_absolute").to_latex(detail="brief")
    assert all(f"After {count}" in latex for count in ("1 round", "2 rounds", "3 rounds"))
    assert "The regions of" not in latex


def test_a_short_table_cannot_break_and_the_steps_of_the_loop_are_indented():
    latex = example("loan_forest").to_latex(detail="brief")
    head = latex[: latex.index("If true")]
    assert head.rfind(r"\begin{tracerfigure}") > head.rfind(r"\begin{tracerlong}")
    depths = re.findall(r"^  \\tracerstep\{(\d)\}", latex, re.MULTILINE)
    assert depths[0] == depths[-1] == "0" and set(depths[1:-1]) == {"1"}


def test_hand_arithmetic_says_what_it_does_not_round_and_when_it_rounds():
    text = prose(example("statquest_classification"))
    assert "Losses come from F, not from the rounded p, and are rounded only for show." in text
    assert "We carry the rounded F" in text
    assert "Losses are rounded only" in prose(tracer.boost("co2", arithmetic="hand", digits=1))
    assert "carry the rounded" not in prose(example("co2"))


@pytest.mark.parametrize(
    ("name", "start", "lines"),
    [
        ("co2", "6363.89", ["r₁ =", "γ₁ = (68.33 + 33.33)", "F₁(x₁) = 161.67 + 0.1 × 50.83"]),
        ("statquest_xgboost", "66.25", ["r₂ =", "w₂ = (6.5", "F₁(x₂) =", "F₁(x) = 0.5 +"]),
        ("rent_absolute", "218", ["r₁ =", "γ₁ = median", "F₁(x₁) =", "L₁ ="]),
    ],
)
def test_boosting_starts_from_a_loss_and_follows_one_row(name, start, lines):
    text = prose(example(name))
    places = [text.index(line) for line in (f"starts at {start}.", "Round 1", *lines)]
    assert places == sorted(places)


def test_a_samples_picture_sizes_its_rows_by_their_draws():
    drawn = plane(example("tan_bagging"))
    # Rows 1, 2, 2, 3, 4, 4, 5, 6, 9, 9.
    assert [dot.size for dot in drawn.dots] == [1, 2, 1, 2, 1, 1, 2]
    assert drawn.note == "Size: times drawn"


def test_a_tree_with_no_split_has_no_branches():
    text = prose(example("tan_bagging"))
    assert "– –" not in text
    assert "Tree 10. Its root is a leaf (one class), so it says +1 of every row." in text


def test_a_committees_scores_say_what_they_are_taken_on():
    text = prose(example("loan_forest"))
    assert "the best of these trees has an accuracy of 0.9 on the training rows (tree 2)." in text
    assert "gains nothing on these rows" in text and "IncomeK ranks first by shares" in text
    assert "also uses the trees that saw each row" in text
    assert text.count("in sorted order") == 1
    easy = pd.DataFrame({"x": [0, 1] * 8, "y": ["a", "b"] * 8})
    assert "also uses the trees that saw each row" not in prose(
        tracer.bagging(easy, n_estimators=5)
    )


def test_adaboost_for_numbers_keeps_its_steps_in_order():
    method, first, _second = re.split(
        r"Round \d of 2", prose(tracer.adaboost("co2", n_estimators=2))
    )
    assert all(rule in method for rule in ("with replacement", "drawn or not", "median"))
    assert first.index("α₁ =") < first.index("w̃₄ =")


def test_a_vote_names_its_row():
    text = prose(example("li_hang_adaboost"))
    assert "G(x) = sign(f(x))" in text
    assert "Take row 1, written x₁: f(x₁) = α₁ + α₂ − α₃" in text
    assert "The votes on row 1 are" in prose(example("tan_bagging"))


def test_a_stack_can_be_checked_from_its_splits_to_its_sums():
    text = prose(example("co2_stack"))
    # Without fold 1, the leaves are 240 and 92.5, with two rows each: (147.5 / 2)².
    assert "2/4 × 2025 − 2/4 × 56.25 = 5439.06" in text and "Reduction:" not in text
    assert "Δ for Fuel type = Gasoline • 5439.06 • 3852.08 • 4900.52 • 5625.00" in text
    # Only without fold 1 are 4 and 8 neighbours: 3/16 × (285 − 380/3)².
    assert "Δ for Cylinders ≤ 6 4700.52 – – –" in text
    assert "has Cylinders = 6." in text and "the path Cylinders ≤ 6, so z₁,₂ = 126.67" in text
    assert "/ (35155.21 × 11350 − 3250²) = 0.6436" in text
    assert "Total 35155.21 3250.00 11350.00 34041.67 10258.33" in text
    assert "309.615" not in text and "collinear" not in text
    assert "collinear" in prose(tracer.stack("co2", members=[STUMP, STUMP], folds=3))


def test_a_tied_vote_names_its_winner_and_the_reason():
    assert "3, 6, 7: No wins, as the first class in sorted order." in prose(example("loan_forest"))
    text = prose(example("tan_bagging"))
    assert "are level. By convention, a tie goes to +1." in text
    assert "rows 7, 9: by convention, +1 wins." in text
    three = pd.DataFrame({"x": range(9), "y": list("abc" * 3)})
    text = prose(tracer.bagging(three, n_estimators=2))
    assert "of the tied classes, the first in sorted order wins." in text


def test_an_mse_is_summed_from_the_table_that_holds_its_terms():
    text = prose(example("co2_stack"))
    # (195 − 217.1003)² is 488.42.
    assert "4 195 236.67 113.75 217.10 488.42" in text
    assert "= 7853.62 / 6 = 1308.94" in text and "309.61496" not in text
    assert text.count("The split that most reduces the MSE wins:") == 1
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 4, 7, 9], "w": [3, 1, 1, 1]})
    weighted = tracer.bagging(table, target="y", sample_weight="w", n_estimators=1, bootstrap=False)
    # 3 × 1² + 3² + 1² + 1², over a weight of 6.
    assert re.search(r"Σ wᵢ\)? = 14(\.0+)? / 6 = 2\.33", prose(weighted))


def test_adaboost_for_numbers_works_each_figure_after_what_it_uses():
    text = prose(tracer.adaboost("co2", n_estimators=2))
    assert "The run ends if εₘ = 0 or εₘ ≥ 1/2." in text
    assert text.index("D = |195 − 255|") < text.index("|y − h₂|") < text.index("ε₂ =")


def test_the_examples_are_the_instructive_ones():
    text = prose(example("loan_forest"))
    assert "In tree 2:" in text and "0.18 / (0.24 + 0.18) = 0.4286" in text
    assert "5/10 × 0.48 = 0.24" in text
    text = prose(example("statquest_classification"))
    assert text.index("0.7 × (1 − 0.7) = 0.21") < text.index("γ₃ = (0.3 + (−0.7)) / (0.21 + 0.21)")
    assert "F₂(x₂) = −0.1 + 0.8 × 2.0 = 1.5" in text and "1 / (1 + exp(−1.5)) ≈ 0.8" in text


def test_a_stack_opens_with_its_steps_and_only_the_rules_that_bear_on_it():
    text = prose(example("co2_stack"))
    opening = text.partition("Out-of-fold predictions")[0]
    assert "1. Cut the rows into folds: fold 1 has rows 1, 2; fold 2 has rows 3, 4;" in opening
    assert "4. Refit the members" in opening and "Of tied" not in opening
    assert opening.index("is linear") < opening.index("coefficients")
    # Trees that aren't drawn have nowhere else to state their rule for ties.
    assert "Of tied splits" in prose(tracer.stack("sine", members=[STUMP, STUMP], folds=2))


def test_members_share_a_table_of_roots_only_if_they_score_alike():
    shared = "The table of member 1 serves here too."
    assert shared in prose(example("co2_stack"))
    members = [STUMP, {**STUMP, "criterion": "entropy"}]
    text = prose(tracer.stack("loan", members=members, meta=STUMP, folds=2))
    assert shared not in text and text.count("At the root") == 2
    assert text.count("Gini impurity measures") == 1


def test_the_share_left_out_stands_with_the_samples_beside_its_chance():
    samples = prose(example("tan_bagging")).partition("Tree 1 of 10")[0]
    assert "P(left out) = (1 − 1 / 10)¹⁰ = 0.3487." in samples
    assert "Share left out = 33 / (10 × 10) = 0.33" in samples


def test_the_out_of_bag_error_can_be_read_off_its_table():
    text = prose(example("loan_forest"))
    assert "wrong on rows 1, 2, 9: OOB error = 3 / 8" in text
    assert "2 No h₁ 0 1 Yes × 3 No" in text
    assert "The training error, 0, is lower" in prose(example("tan_bagging"), "steps")
    text = prose(tracer.forest("co2", n_estimators=3, max_features=2, max_depth=2))
    # 35² + 16.25² + 55² + 15².
    assert "= 4739.06 / 4 = 1184.77" in text and "91.25 264.06 3 285" in text


def test_a_tied_leaf_is_flagged_where_the_vote_hangs_on_it():
    # Rows 1 to 3 go 6 to 4, with tree 2 among the 6. Rows 4 to 7 go 8 to 2 against it.
    assert "tree 2 said −1, the vote on rows 1, 2, 3 would have been 5 for −1 and 5" in prose(
        example("tan_bagging")
    )
    assert "Had the tied" not in prose(example("loan_forest"))


def test_a_vote_shows_each_members_choice_and_the_rule_for_an_even_chance():
    text = prose(example("islr_vote"))
    assert "Vote Green Green Green Green Red Red" in text and "Of tied" not in text
    assert "Green has the votes of h1, h2, h3 and h4: V_Green = 4." in text
    assert "Of tied classes" in prose(tracer.vote(probabilities="0.1,0.5,0.6"))


def test_the_chance_of_being_left_out_ends_with_the_share_drawn():
    assert "are drawn nears 1 − 1 / e ≈ 0.6321." in prose(example("islr_chance"))


def test_a_forest_s_box_has_the_draw_of_features_and_the_vote():
    text = prose(tracer.forest("loan", max_features=2, max_depth=2))
    assert "(b) Each node draws 2 of the 3 features" in text
    assert "2. Last, all the trees are combined." in text
    assert text.count("Each node draws") == text.count("casts one vote") == 1
