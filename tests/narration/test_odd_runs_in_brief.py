"""What a short solution says must hold of unusual runs too."""

import pytest

import tracer
from tests.support.pocket_calculator import wrong_lines


def brief(trace):
    return " ".join(trace.to_text(detail="brief", width=10_000).split())


@pytest.mark.parametrize(
    ("algorithm", "settings", "line"),
    [
        ("boost", {"loss": "absolute_error"}, "γ₃ = median(−3, 3, 14, 14) = 8.5"),
        ("xgboost", {"init": 12, "reg_lambda": 0}, "w₃ = 28 / (4 + 0) = 7"),
    ],
)
def test_an_empty_leaf_is_worked_from_its_parents_rows(algorithm, settings, line):
    table = {"u": list("qqrpqr"), "y": [26, 15, 26, 4, 3, 9]}
    trace = getattr(tracer, algorithm)(
        table, category_split="multiway", samples=[[1, 2, 3, 6]], **settings
    )
    assert line in brief(trace)


@pytest.mark.parametrize("x", [[1, 1, 1, 1], [1, 1, 2, 2]])
def test_more_rounds_are_promised_nothing_where_the_features_explain_little(x):
    assert "still rough" not in brief(tracer.boost({"x": x, "y": [0, 20, 1, 21]}))
    assert "many more rounds are usual." in brief(tracer.boost("co2"))


def test_one_leaf_is_not_spoken_of_as_several():
    text = brief(tracer.xgboost("co2", n_estimators=1, min_split_loss=1e9))
    assert "The value of leaf 1 is:" in text


def test_a_loss_that_never_moved_has_not_gone_anywhere():
    assert "has gone from" not in brief(tracer.boost({"x": [1, 1, 1], "y": [1, 2, 6]}))


def test_the_largest_error_is_never_that_of_a_row_without_weight():
    table = {"x": [1, 2, 3, 4, 5], "w": [0, 1, 1, 1, 1], "y": [9, 1, 1, 5, 5]}
    trace = tracer.adaboost(table, sample_weight="w", samples=[[2, 3, 4, 5]])
    assert "D = |1 − 1| = 0" in brief(trace)
    assert wrong_lines(trace.to_text(width=10_000)) == []


def test_an_abridged_table_is_not_said_to_have_every_row():
    said = "The table gives every row's prediction."
    assert said in brief(tracer.adaboost("loan"))
    assert said not in brief(tracer.adaboost("iris"))


def test_a_tie_in_the_vote_so_far_is_told():
    given = {"round1.alpha": 0.5, "round2.alpha": 0.5}
    trace = tracer.adaboost({"x": range(6), "y": list("AABBAA")}, given=given)
    assert "Tied vote on rows" in brief(trace).partition("Round 3")[0]


def test_no_depth_is_claimed_that_a_given_split_exceeds():
    text = brief(tracer.tree("co2", max_depth=1, given={"root.1.split": "Cylinders <= 5"}))
    assert "depth of at most" not in text
    assert "A node is a leaf when it is at depth 1" in text


def test_one_other_tree_is_not_spoken_of_as_several():
    text = brief(tracer.bagging("loan", n_estimators=2))
    assert "Tree 2 of 2" in text
    assert "They are grown" not in text


def test_xgboost_names_a_price_per_leaf_only_if_it_has_one():
    assert "γ" not in brief(tracer.xgboost("co2", n_estimators=1))
    assert "Ω = ½ γ T + ½ λ" in brief(tracer.xgboost("co2", n_estimators=1, min_split_loss=1))


def test_a_chinese_list_of_rows_can_break_in_a_narrow_column():
    source = tracer.xgboost("loan", n_estimators=1).to_latex(detail="brief", language="zh")
    assert r"8、\allowbreak{}9、\allowbreak{}10" in source


def test_a_caption_stays_with_a_tree_that_has_a_line_below_it():
    trace = tracer.stack("co2", members=["tree:max_depth=2"])
    assert r"{\centering Without fold 3:\par}\nopagebreak" in trace.to_latex(detail="brief")


def test_a_given_tree_is_drawn_before_it_is_scored():
    text = brief(tracer.apply("x < 1\n  yes: 1\n  no: 2", {"x": [0, 1, 2], "y": [1, 2, 4]}))
    assert text.index("x < 1?") < text.index("MSE = ")


def test_one_row_out_of_bag_is_not_spoken_of_as_several():
    trace = tracer.bagging({"x": [1, 2, 3], "y": [1, 2, 6]}, samples=[[1, 2, 2], [1, 2, 3]])
    assert "it rests on only one row." in brief(trace)
