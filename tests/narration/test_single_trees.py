"""What a brief solution says of one tree, of splits from counts, and of votes and chances."""

import tracer
from tests.narration.test_brief import example, prose
from tests.support.command import ROOT


def test_c45_shows_the_figures_that_it_compares():
    text = prose(tracer.tree(ROOT / "examples" / "golf_gap.csv", preset="j48"))
    assert text.startswith("C4.5 decision tree on golf_gap ")
    for line in (
        # log₂(2) / (70/13) = 0.1857
        "0.4401 0.1857 0.2544 0.9518 * 0.2673 (2 cuts)",
        "its net gain is below the average",
        "Average net gain = (0.2544 + 0.4838 + 0.0444) / 3 = 0.2609",
        'ties with "Outlook = sunny" at a weight of 5.3846',
        "weight 3.3846; 0.3846 wrong",
        "= 0.6635 So the prediction is Stay. That is a mistake: its class is Play.",
    ):
        assert line in text


def test_c45_states_its_pruning_in_symbols_and_is_scored_after_it():
    text = prose(tracer.tree(ROOT / "examples" / "golf_gap.csv", preset="j48"))
    for line in (
        # Of the rows up to 70 degrees, four play and one stays.
        "70 to 71 4 1 5 4 0.0453",
        "The same is done for Humidity.",
        "if U_leaf ≤ min(U_subtree, U_raised) + 0.1, the node becomes a leaf.",
        "if U_raised ≤ U_subtree + 0.1, the branch is raised",
        # (5/13) / (3 + 5/13) = 5/44
        "Share of Play = 0.3846 / 3.3846 = 0.1136",
    ):
        assert line in text
    assert not any(figure in text for figure in ("14.0000", "2.0000", "0.67449", "0.000001"))
    assert text.index("nothing is pruned") < text.index("Predicting row 6") < text.index("accuracy")


def test_each_node_is_said_to_split_or_to_be_a_leaf():
    text = prose(example("weather_id3"))
    assert (
        'The branch "Outlook = Overcast" becomes a leaf, because it holds only one class.' in text
    )
    assert 'Node 1 splits on "Humidity"; node 3 splits on "Wind". Every other branch' in text
    assert "because it is at the depth limit" in prose(tracer.tree("co2", max_depth=2))
    # Some nodes that split are not shown.
    assert "Every other branch" not in prose(tracer.tree("iris"))


def test_two_limits_on_a_feature_are_one_interval():
    text = prose(tracer.apply("x <= 5\n  yes: x >= -3\n    yes: 1\n    no: 2\n  no: 3"))
    assert "1 −3 ≤ x ≤ 5 1" in text
    assert "3 < x ≤ 5" in prose(tracer.apply("x > 3\n  yes: x > 5\n    yes: 1\n    no: 2\n  no: 3"))


def test_a_preset_that_was_changed_does_not_name_the_tree():
    assert prose(tracer.tree("weather", preset="id3")).startswith("ID3 decision tree")
    assert prose(tracer.tree("weather", preset="id3", criterion="gini")).startswith("Decision")


def test_the_table_of_gains_names_them_and_explains_its_dashes():
    text = prose(example("statquest_classification"))
    assert text.count("Reduction") == 2 and text.count("A dash:") == 1
    assert "A dash" not in prose(tracer.boost("co2", max_depth=1, n_estimators=2))


def test_the_gain_that_pruning_starts_from_is_worked():
    assert "(−7.5)² / (1 + 0) − (6.5 + 7.5 + (−7.5))² / (3 + 0) = 140.17" in prose(
        example("statquest_xgboost")
    )


def test_criteria_that_differ_have_the_last_word():
    text = prose(example("bishop_splits"))
    # −(⅓ log₂ ⅓ + ⅔ log₂ ⅔), and 1/2 − ¾ × 4/9.
    assert "log₂(400/600)) = 0.9183" in text and "Δ 0.1667 0.3113 0.2500" in text
    assert "cannot separate A and B, but by Gini impurity and entropy, B is best." in text


def test_a_cut_that_is_not_made_is_not_marked():
    text = prose(example("loan_cart"))
    assert "As 0.14 > 0.05, nothing is pruned." in text and "▶ Root" not in text
    assert text.count("MaritalStatus = Married?") == 1
    assert text.index("MaritalStatus = Married?") < text.index("Pruning")


def test_a_pruned_tree_is_drawn_before_and_after():
    text = prose(tracer.tree("co2", ccp_alpha=100))
    assert "> 100, so pruning stops." in text
    assert text.index("Before pruning:") < text.index("could be cut") < text.rindex("Gasoline?")


def test_a_leaf_is_not_named_as_a_rows_prediction_is():
    text = prose(tracer.tree("co2", max_depth=2))
    assert "c₂ = 285" in text and "ŷ₂" not in text
    assert "v₂ = 285" in prose(tracer.tree("co2", max_depth=2, notation={"leaf": "v"}))


def test_conventions_that_do_not_apply_are_left_out():
    assert "A sum of more" not in prose(example("tan_counts"))
    given = prose(example("islr_given_tree"))
    assert not any(words in given for words in ("Data", "Regression", "rounded"))


def test_a_mean_and_a_limit_are_written_out():
    assert "As 0.45 < 0.5, the mean favours Green." in prose(example("islr_vote"))
    assert "= 1 / e ≈ 0.3679" in prose(example("islr_chance"))


def test_c45_defines_and_works_what_it_uses():
    text = prose(tracer.tree(ROOT / "examples" / "golf_gap.csv", preset="j48"))
    assert "Gain = F" in text and text.index("pays a charge") < text.index("holds rows 1–14")
    assert "Humidity has no cut that leaves a weight of 2 on each side." in text
    # 44/13 × (1 − 0.25^(13/44)) = 1.1375
    assert "1.1375 + 0.3846 × (2.1020 − 1.1375) = 1.5084" in text
    assert "Windy = yes 6 3 4.2508 " in text and "4.25084" not in text
    assert "Gain = F" not in prose(tracer.tree("weather", preset="j48"))


def test_a_tie_goes_to_the_earlier_feature_though_it_is_not_the_first_column():
    text = prose(example("loan_cart"))
    assert 'The earlier feature in the table wins, so split on "MaritalStatus' in text


def test_a_tie_that_another_criterion_breaks_has_no_winner():
    text = prose(example("bishop_splits"))
    assert "wins" not in text and "Unlike A, B has a pure branch." in text


def test_each_pruned_tree_has_its_cost_at_the_price():
    text = prose(example("loan_cart"))
    # 0 + 0.05 × 4 and 0.42 + 0.05 × 1
    assert "4 0.0000 0.2000" in text and "1 0.4200 0.4700" in text
    assert "The cost here is impurity" in text
    assert "is impurity" not in prose(tracer.tree("loan", ccp_alpha=0.05, prune_cost="errors"))


def test_counted_leaves_give_their_classes_and_a_stop_is_explained():
    text = prose(example("tan_counts"))
    assert "C1: 30; C2: 70" in text
    # At depth 1 of 2, no later split could follow.
    assert "it may miss a split" not in text and "every branch keeps the node's majority" in text


def test_greed_is_blamed_only_where_a_later_split_could_follow():
    xor = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["no", "yes", "yes", "no"]}
    assert prose(tracer.tree(xor, max_depth=2)).count("it may miss a split") == 1
    for limit in ({"max_depth": 1}, {"max_leaf_nodes": 2}, {"min_samples_leaf": 2}):
        assert "Growing is greedy" not in prose(tracer.tree(xor, **limit))


def test_a_solution_says_what_is_asked():
    assert "We grow a tree to predict Play (No or Yes)." in prose(example("weather_id3"))
    assert "We fit 2 rounds of gradient boosting to predict CO2." in prose(example("co2"))
    assert "We read a given tree as rules" in prose(example("islr_given_tree"))


def test_a_vote_speaks_of_rounding_only_if_it_rounds():
    assert "rounded" not in prose(example("islr_vote"))


def test_all_lines_of_the_winner_are_shaded_and_one_is_marked():
    latex = tracer.tree("weather", preset="id3").piece("root.candidates").to_latex()
    assert latex.count(r"\tracerchosen &") == 1 and latex.count(r"\tracershaded &") == 2


def test_pruning_names_its_method_and_the_prices_at_which_each_tree_is_best():
    text = prose(example("loan_cart"))
    # 4α < 0.42 + α
    assert "best for α < 0.14, and the root alone for α ≥ 0.14" in text
    assert "cost-complexity pruning" in text and "here it is given" in text
    assert "here it is given" not in prose(tracer.tree("loan", ccp_alpha="cv", folds=2))


def test_a_given_root_beats_the_greedy_one_in_tans_exercise():
    greedy, given = prose(example("tan_counts")), prose(example("tan_counts_given"))
    assert "Training error = 1 − 0.7 = 0.3" in greedy and "Training error = 1 − 0.9 = 0.1" in given
    assert "not the greedy choice" in given and "not the greedy choice" not in greedy


def test_only_nodes_that_compete_for_a_turn_are_scored():
    text = prose(example("statquest_classification"))
    assert "ode 2.2" not in text and "ode 1.1" not in text
    assert text.count("the tree has its 3 leaves, so growth stops") == 1
    # Both of the root's children want the second split.
    text = prose(tracer.tree("co2", max_leaf_nodes=3))
    assert "Node 2. This node could be split" in text and "ode 1.1" not in text


def test_a_given_leaf_has_the_same_places_everywhere():
    text = prose(example("islr_given_tree"))
    assert text.count("−1.8") == text.count("−1.80") > 1


def test_a_regression_tree_ends_with_what_it_gained():
    assert "from 6363.89, for the mean alone, to 110.42." in prose(tracer.tree("co2", max_depth=2))
