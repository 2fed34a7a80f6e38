"""A solution at a textbook's length: its pages, and what it must keep."""

import re

import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

import tracer
from tests.support.command import ROOT
from tests.support.tex import compile_and_check, needs_tex


def example(name):
    return tracer.load(ROOT / "examples" / f"{name}.toml")


def prose(trace, detail="brief", **showing):
    return " ".join(trace.to_text(width=1000, detail=detail, **showing).split())


@needs_tex
@pytest.mark.parametrize(
    ("name", "detail", "most"),
    [
        ("li_hang_adaboost", "brief", 2),
        ("li_hang_adaboost", "steps", 5),
        ("co2", "brief", 2),
        ("co2", "steps", 4),
        ("loan_forest", "brief", 3),
        ("statquest_classification", "brief", 3),
        ("weather_id3", "brief", 2),
        ("weather_id3", "steps", 3),
        ("bishop_splits", "brief", 1),
    ],
)
def test_a_handout_is_no_longer_than_a_textbooks(name, detail, most):
    assert compile_and_check(example(name).to_latex(detail=detail)).count("\f") <= most


@needs_tex
def test_a_round_of_boosting_takes_seven_slides_with_its_title():
    trace = tracer.boost("co2", n_estimators=1, max_depth=2)
    slides = compile_and_check(trace.to_latex(format="beamer", detail="brief"))
    assert slides.count("\f") <= 7
    assert "continued" not in slides


def test_adaboost_is_worked_as_li_hang_works_it():
    text = prose(example("li_hang_adaboost"))
    for line in (
        'Tie: "x ≤ 2.5" and "x ≤ 8.5" share the least weighted error, 3/10.',
        "▶ x ≤ 5.5 −1 +1 12/66",
        "(1/10) / (2 × 3/10) = 1/6",
        "(7/66) / (2 × (1 − 2/11)) = 7/108",
        "f₂(x) ≈ 0.4236 G₁(x) + 0.6496 G₂(x), gets rows 4, 5, 6 wrong.",
        "f₃(x) ≈ f₂(x) + 0.7520 G₃(x), gets no rows wrong.",
        # 2 √(0.21) × 2 √(33/196) × 2 √(18/121)
        "≈ 0.7714 0 ≈ 0.5802",
        "4, 5, 6 1/10 • 1/14 1/6 11/108",
    ):
        assert line in text
    assert "eduction" not in text + prose(example("li_hang_adaboost"), "steps")


def test_the_short_form_of_samme_counts_the_classes():
    assert "2 × 0.006667 / (3 × 0.33333) = 0.01333" in prose(tracer.adaboost("iris"), "steps")


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_rate": 0.5},
        {"arithmetic": "hand", "digits": 3},
        {"given": {"round1.alpha": 0.3}},
    ],
)
def test_the_short_form_is_used_only_where_it_holds(settings):
    text = prose(tracer.adaboost("loan", n_estimators=1, **settings))
    assert "exp(" in text and "comes to" not in text


@pytest.mark.parametrize(
    ("settings", "has_bound"),
    [
        ({}, True),
        ({"learning_rate": 0.5}, True),
        ({"halve_alpha": False}, False),
        ({"arithmetic": "hand", "digits": 3}, False),
        ({"given": {"round1.row1.weight": 0.01}}, False),
    ],
)
def test_the_bound_is_shown_only_where_it_is_one(settings, has_bound):
    trace = tracer.adaboost("weather", n_estimators=5, **settings)
    assert ("ΠZ" in prose(trace)) == has_bound
    pairs = zip(trace._run.training_errors(), trace._run.error_bounds(), strict=has_bound)
    assert all(error <= bound for error, bound in pairs)


def test_halving_alpha_changes_the_weights_only_when_it_is_rounded():
    def weights(**settings):
        figures = tracer.adaboost("weather", **settings).figures
        return [figures[f"round3.row{row}.weight"] for row in range(1, 15)]

    assert weights() == pytest.approx(weights(halve_alpha=False))
    hand = {"arithmetic": "hand", "digits": {"default": 3, "alpha": 1}}
    assert weights(**hand) != pytest.approx(weights(halve_alpha=False, **hand))


def test_boosting_keeps_each_rounds_figures_and_ties():
    text = prose(example("co2"))
    figures = "161.67 −86.67 5625.00 1372.22 50.83 166.75 5175.73 −78.50 4556.25 185.10 4213.32"
    assert [figure for figure in figures.split() if figure not in text] == []
    assert text.count('Tie: "Car type = 2 Door" and "Cylinders ≤ 7"') == 2
    assert text.count("negative gradient") == 1


def test_each_branch_has_its_class_counts_in_columns():
    assert "Outlook Sunny 3 2 0.9710 0.6935 0.2467 Overcast 0 4" in prose(example("weather_id3"))
    table = pd.DataFrame({"x": [1, 2, 3], "y": list("aab")})
    weighted = tracer.tree(table, sample_weight=[0.5, 1, 2.5])
    # On the no side, Gini = 1 − (2/7)² − (5/7)² = 20/49, for 3.5 of the 4 in weight.
    assert "x ≤ 1.5 0.5 0.0 1.0 2.5 0.0000 0.4082 0.3571" in prose(weighted)


def test_barred_splits_are_listed_in_full_with_the_reason():
    rows = prose(tracer.tree("co2", min_samples_leaf=2, max_depth=1), "full")
    assert "Cylinders ≤ 7 a child of 1 row, fewer than 2" in rows
    cover = prose(tracer.xgboost("co2", min_child_weight=2, n_estimators=1), "full")
    assert "Cylinders < 7 a child with a cover of 1, less than 2" in cover


@pytest.mark.parametrize("detail", ["brief", "steps"])
@pytest.mark.parametrize(
    "address",
    [
        *("round2.row5.residual", "round2.row5.prediction", "round2.root.gain"),
        *("round2.root.1.impurity", "round1.root.impurity", "round2.root.2.1.value"),
    ],
)
def test_a_given_figure_is_named_wherever_it_is(address, detail):
    trace = tracer.boost("co2", n_estimators=2, max_depth=2, given={address: 4321})
    assert re.search(r"Given: \S+ = 4321", prose(trace, detail))


def test_a_fitted_model_is_explained_in_brief():
    table = tracer.dataset("iris")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    forest = RandomForestClassifier(2, max_depth=2, random_state=0).fit(X, y)
    trace = tracer.explain(forest, X, y)
    text = prose(trace)
    assert f"{max(forest.feature_importances_):.4f}" in text
    assert "scikit-learn" in text and len(text) < len(prose(trace, "steps"))


@pytest.mark.parametrize("detail", ["summary", "brief", "steps"])
def test_advice_about_flags_goes_only_to_the_screen(detail, tmp_path):
    trace = tracer.boost("sine", n_estimators=30, max_depth=5, quantile=0.3, detail=detail)
    advice = r"-\W?-(detail|show|encoding)|has no effect"
    assert re.search(advice, trace.to_text())
    trace.save(tmp_path / "handout.txt")
    handed_out = (
        (tmp_path / "handout.txt").read_text("utf-8"),
        *(trace.to_markdown(), trace.to_html(), trace.to_latex(), trace.to_latex(format="beamer")),
    )
    assert [re.findall(advice, text) for text in handed_out] == [[]] * 5


def test_three_classes_share_a_cell_on_each_side():
    text = prose(tracer.tree("iris", max_depth=1))
    assert "petal_length ≤ 2.45 50, 0, 0 0, 50, 50 0.0000 0.5000 0.3333 0.3333" in text
    assert "in the order setosa, versicolor, virginica" in text


def test_a_nodes_line_gives_its_path_across_the_table():
    trace = example("weather_id3")
    text = prose(trace)
    assert "Node 3: Outlook = Rain. Rows 4, 5, 6, 10, 14; H = 0.9710 Temperature Mild 1 2" in text
    assert 'Split on "Wind"' not in text
    assert r"\multicolumn{7}{l}{" in trace.to_latex(detail="brief")


def test_class_counts_stand_under_their_branch():
    trace = tracer.tree("loan", max_depth=1, detail="brief")
    lines = trace.to_text(width=100).splitlines()
    upper = next(line for line in lines if "If true" in line)
    lower = lines[lines.index(upper) + 1]
    ends = [found.end() for found in re.finditer("true|false", upper)]
    assert ends == [found.end() for found in re.finditer("Yes", lower)]
    assert r"\cmidrule(lr){3-4}\cmidrule(lr){5-6}" in trace.to_latex()
    assert "If true: No" in trace.to_markdown()


def test_later_trees_repeat_no_heading_and_the_score_follows_the_vote():
    text = prose(example("tan_bagging"))
    assert text.count("Bootstrap sample") == 1
    assert "seed" not in text
    assert text.index("The vote") < text.index("Training accuracy") < text.index("Out-of-bag error")


def test_a_sum_in_a_narrow_panel_breaks_between_its_terms():
    trace = tracer.split("A=2,3|4,0|3,2", criterion="gain_ratio")
    source = " ".join(trace.to_latex(format="beamer", detail="brief").split())
    assert r"\allowbreak + 4/14 \times \log_2(4/14) \allowbreak + 5/14" in source
    for width in range(84, 104, 4):
        text = trace.to_text(detail="brief", width=width).partition("SplitInfo = −(5")[2]
        assert "+ 4/14 × log₂(4/14)" in text and "+ 5/14 × log₂(5/14))" in text


def test_pruning_one_split_works_its_gain_only_by_another_criterion():
    counts = "5,1|2,3|4,2"
    assert "Δ" not in prose(tracer.split(counts, prune="normal"))
    assert "Δ" in prose(tracer.split(counts, prune="normal"), "steps")
    assert "Δ" in prose(tracer.split(counts, prune="normal", criterion="gini"))


def test_a_trees_defining_formulas_are_displayed_once():
    source = tracer.tree("weather", preset="c45").to_latex(detail="brief")
    displays = "".join(re.findall(r"begin{align\*}(.*?)end{align", source, re.DOTALL))
    for formula in (r"p_k", r"\frac{n_c}{n}H_c", r"\log_2\frac{n_c}{n}"):
        assert formula in displays.replace(" ", "")
    assert source.count(r"\sum_k") == 1


def j48(data=ROOT / "examples" / "golf_gap.csv", **settings):
    return tracer.tree(data, preset="j48", **settings)


@needs_tex
def test_j48_takes_four_pages_even_with_a_missing_cell():
    for trace in (j48(), example("golf_j48")):
        assert compile_and_check(trace.to_latex(detail="brief")).count("\f") <= 4


def test_j48_states_a_rule_in_brief_only_where_it_can_matter():
    rules = ("is then collapsed", "a tenth of the known weight", "not seen in training")
    assert [rule for rule in rules if rule in prose(j48())] == []
    assert all(rule in prose(j48(), "steps") for rule in rules)
    assert prose(j48()).count("has a third choice") == 1
    # The split gains something, but both of its leaves say a.
    idle = pd.DataFrame({"x": [0] * 6 + [1] * 5, "y": list("aaaaaaaaabb")})
    assert rules[0] in prose(j48(idle))
    assert rules[1] in prose(j48("iris"))
    assert rules[1] in prose(j48(pd.DataFrame({"x": [1, 1.000001, 2, 3], "y": list("aabb")})))
    assert rules[2] in prose(j48("weather", test_size=0.3))


def test_j48_gives_each_rule_before_its_working_and_its_refinements_last():
    text = prose(j48())
    in_order = (
        "The largest gain ratio wins",
        'Take "Outlook" first. Its branches are sunny (Play: 2; Stay: 3) with H = 0.9710',
        "Ratio = 0.1990 / 1.8092",
        "Temp is numeric",
        "The cut with the most gain",
        "SplitInfo Ratio",
        "replace a subtree by a leaf",
        "upper confidence limit",
        "U_subtree(Root)",
        "raising",
        "margin of 0.1",
    )
    assert sorted(in_order, key=text.index) == list(in_order)


def test_j48_caps_an_estimate_in_brief_only_where_a_node_needs_it():
    cap = "would reach 1"
    assert cap not in prose(j48()) and cap in prose(j48(), "steps")
    # The leaf for c has row 7 and a seventh of row 8: N = 8/7, so f = 1.5 / N at one mistake.
    thin = pd.DataFrame({"x": [*"aaabbbc", None], "y": list("pppqqqpq")})
    assert cap in prose(j48(thin))


def test_j48_has_one_table_from_the_counts_to_the_ratio():
    text = prose(j48())
    assert text.count("SplitInfo Ratio") == 2
    # Quinlan's figures for the row without an outlook: 0.961 − 0.747, × 13/14, over 1.809.
    assert "Outlook sunny 2 3 0.9710 0.1990 0.1990 1.8092 0.1100 (F = 13/14)" in text
    assert "all known 8 5 0.9612" in text
    # log₂ 9 / 14 is more than the cut gains.
    assert "Temp ≤ 70 yes 4 1 0.7219 0.0453 0.2264 −0.1811 – – (9 cuts)" in text
    assert "Gain Charge Net gain" in text and "−0.2264" not in text
    rule = "The largest gain ratio wins"
    assert text.count(rule) == 1 and text.index(rule) < text.index("SplitInfo Ratio")
    assert "2.5084 + 1.1272 + 2.4934 = 6.1290" in text
    assert "6 3 4.2508 " in text and "8 2 3.4446 " in text
    assert "0.0481 0.9852 * 0.0488" in text and text.count("A starred split cannot win") == 1
    assert "5/13 to sunny, 3/13 to overcast and 5/13 to rain" in text
    assert "N times an upper confidence limit" in text and "expected" not in text
    assert "needs a weight of 5 or more here" in prose(j48("iris"))


def test_a_dash_has_one_meaning_and_a_mirror_image_is_explained_where_there_is_one():
    def notes(name):
        table = " ".join(example(name).to_latex(detail="brief").split())
        return table.count("not a candidate at that node"), table.count("branches swapped")

    assert notes("co2") == notes("statquest_xgboost") == (1, 0)
    assert notes("statquest_classification") == (1, 1)


def test_pruning_works_the_cost_of_a_node_below_the_root():
    assert "R(node 2) = 6/10 × 0.5 = 0.3" in prose(example("loan_cart"))
    by_errors = tracer.tree("loan", ccp_alpha=0.05, prune_cost="errors")
    assert "R(node 2) = 3 / 10 = 0.3" in prose(by_errors)


def test_a_vote_that_disagrees_with_the_mean_says_why():
    assert "counts in full even when it is barely sure" in prose(example("islr_vote"))


def test_unseen_categories_are_mentioned_only_if_other_rows_are_predicted():
    assert "not seen in training" not in prose(tracer.tree("weather", preset="id3"))
    assert "not seen in training" in prose(tracer.tree("weather", preset="id3", test_size=0.3))


def test_many_candidates_below_the_root_give_way_to_each_features_best_and_the_ties():
    trace = tracer.tree(ROOT / "examples" / "golf_gap.csv", preset="c45", missing="fractional")
    assert "Showing 32 of 89 candidates" in prose(trace)
    assert "Humidity ≤ 95 yes 4 3 0.9852 0.8621 0.0924 0.5436 0.1699" in prose(trace)


def test_drawings_number_the_nodes_that_the_working_names():
    trace = tracer.tree("weather", preset="id3")
    assert re.findall(r"(\w+)\? \[node (\d)]", prose(trace)) == [("Humidity", "1"), ("Wind", "3")]
    assert prose(trace).count("[node") == 2 and "[node" not in prose(trace, "summary")
    assert re.findall(r"tracernumber\([\d., ]+\){(.*)}", trace.to_latex()) == ["1", "3"]
    assert re.findall(r"class=n>(.*?)<", trace.piece("tree").to_html()) == ["1", "3"]
    assert {"1", "3"} < {text.get_text() for text in trace.plot("tree").axes[0].texts}


def test_a_rule_leaves_out_the_limits_that_others_imply():
    text = prose(example("islr_given_tree"))
    assert "1 ≤ X2 < 2 and X1 < 0" in text and "5 X2 ≥ 2 2.49" in text
    # The test below is the idle one here.
    idle = tracer.apply("x > 5\n  yes: x > 3\n    yes: 1\n    no: 2\n  no: 3")
    assert "1 x > 5 1" in prose(idle) and "x > 5 and x ≤ 3" in prose(idle)


def test_a_tied_leaf_that_has_no_number_is_named_by_its_path():
    trace = example("restaurant_id3")
    assert "Tie in leaf 2:" in prose(trace, "steps")
    assert "Tie in the leaf where Pat = Full and Hun = Yes and Type" in prose(trace)


def test_nodes_that_no_drawing_has_are_explained_once():
    said = "reached by yes, then no"
    assert said not in prose(tracer.tree("loan", prune="pessimistic"))
    assert said not in prose(tracer.tree("loan", ccp_alpha=0.2))
    assert prose(tracer.xgboost("co2", n_estimators=1, min_split_loss=3000)).count(said) == 1


@pytest.mark.parametrize(
    ("data", "settings"),
    [("loan", {}), ("loan", {"halve_alpha": False}), ("co2", {"learning_rate": 0.5})],
)
def test_alpha_is_named_where_it_first_appears(data, settings):
    before = prose(tracer.adaboost(data, **settings)).partition("α")[0]
    assert before.endswith(("say in the vote, ", "say, ", "say a learner gets: "))


def test_a_lone_tree_has_its_scores_beside_it():
    text = prose(tracer.tree("weather"))
    assert "Training accuracy" in text and "Result" not in text
    assert "Result" in prose(tracer.tree("weather", test_size=0.3))


@needs_tex
def test_a_given_tree_and_its_scores_take_one_page():
    tree = "Outlook\n  Sunny: Humidity = High\n    yes: No\n    no: Yes\n  Overcast: Yes\n  Rain: ?"
    trace = tracer.apply(tree, data="weather", predict="Outlook=Sunny,Humidity=High")
    text = compile_and_check(trace.to_latex(detail="brief"))
    assert text.count("\f") == 1 and "Actual" in text


def test_an_importance_can_be_checked_in_brief():
    text = prose(tracer.forest("loan"))
    # 27/350 of the tree's 21/50 is 9/49, and (0 + 9/49 + 1) / 3 = 58/147.
    assert "0.07714 / (0.07714 + 0.34286) = 0.1837" in text
    assert "(0 + 0.1837 + 1) / 3 = 0.3946" in text
    assert "IncomeK 1.0000 0.0000 0.0000 0.3333" in text


def test_an_algorithms_formulas_are_stated_once_before_its_rounds():
    opening, _round, rest = prose(example("statquest_classification")).partition("Round 1 of 2")
    for formula in ("L(y, F) =", "∂L/∂F", "γⱼ =", "Fₘ(x) ="):
        assert formula in opening and formula not in rest
    assert r"\tracerformula{\alpha_m" in example("li_hang_adaboost").to_latex(detail="brief")


def test_a_forests_later_trees_share_a_table_and_keep_their_ties():
    text = prose(example("loan_forest"))
    assert "2 4, 1, 1, 2, 9, 2, 8, 10, 5, 9 3, 6, 7" in text
    # Tree 2 drew 7 of No and 3 of Yes, and its root leaves 2 and 3 of them mixed: 0.42 − 0.48 / 2.
    assert "HomeOwner, IncomeK 0.4200 IncomeK ≤ 97.5 0.1800" in text
    assert text.count("Tie:") == prose(example("loan_forest"), "steps").count("Tie:") == 2
    assert "Tree 2 of 3" not in text
    assert "Tree 2 of 3" in prose(example("loan_forest"), show_rounds=2)


def test_a_later_tree_with_a_given_figure_is_worked():
    trace = tracer.forest("loan", given={"round2.root.impurity": 0.4321})
    assert re.search(r"Given: \S+ = 0.4321", prose(trace))


def test_the_normal_equations_are_eliminated_as_equations():
    text = prose(example("co2_stack"), "steps")
    assert "Equation 2: 3250.00 β₁ + 11350.00 β₂ = 10258.33" in text
    # 11350 − 3250² / 35155.21, and 10258.33 − 3250 × 34041.67 / 35155.21.
    assert "subtract 3250.00 / 35155.21 times equation 1: 11049.55 β₂ = 7111.28" in text


@pytest.mark.parametrize("detail", ["summary", "brief", "steps"])
def test_the_validation_error_is_given_by_round(detail):
    trace = tracer.boost("co2", n_estimators=2, max_depth=1, learning_rate=0.9, validation="5,6")
    # Rows 5 and 6, of 85 and 100, are predicted 87.125 and then 87.125 − 0.9 × 17.458.
    text = prose(trace, detail)
    assert "▶ 1 Fuel type = Gasoline 2 1078.17 85.14 2 Cylinders ≤ 7 2 172.94 500.93" in text


def test_the_order_of_growth_is_told_in_brief_only_where_there_was_a_choice():
    assert "Order of growth" not in prose(example("statquest_classification"))
    assert "Order of growth" in prose(tracer.boost("co2", n_estimators=1, max_leaf_nodes=3))


def test_a_later_trees_given_features_are_marked():
    trace = tracer.forest("loan", max_features=2, given={"round2.root.features": "IncomeK"})
    assert "2 Root IncomeK (given)" in prose(trace)
