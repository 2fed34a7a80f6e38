from fractions import Fraction

import pytest

import tracer


def test_a_single_tree_has_one_round():
    trace = tracer.tree("co2")
    (only,) = trace.rounds
    assert only.trees == trace.trees == (only.tree,)


def test_a_bootstrap_sample_keeps_its_order():
    (round_,) = tracer.forest("co2", samples=[[6, 1, 1, 3]]).rounds
    assert (round_.sample, round_.out_of_bag) == ((6, 1, 1, 3), (2, 4, 5))


def test_boosting():
    round_ = tracer.boost("co2", max_depth=2, init=175).rounds[0]
    assert (round_.residuals[3], round_.predictions[3]) == (110, 186)
    errors = tracer.dataset("co2")["CO2"].to_numpy() - round_.predictions
    assert type(round_.loss) is float
    assert round_.loss == pytest.approx((errors**2).mean())


def test_rows_keep_their_numbers_when_others_are_dropped_or_held_out():
    table = {"x": [1, None, 3, 4, 5, 6], "y": [10, 20, 30, 40, 50, 60]}
    residuals = tracer.boost(table, missing="drop", test_size=1, init="zero").rounds[0].residuals
    assert len(residuals) == 4
    assert residuals.to_dict() == {row: 10 * row for row in residuals.index}


def test_changing_a_series_leaves_the_trace_alone():
    round_ = tracer.boost("co2", init=175).rounds[0]
    predictions, before = round_.predictions, round_.predictions[1]
    predictions[1] = 0
    assert round_.predictions[1] == before


def test_many_classes_have_a_tree_and_a_column_each():
    round_ = tracer.boost("iris", n_estimators=1, max_depth=1).rounds[0]
    assert (
        list(round_.residuals) == list(round_.predictions) == ["setosa", "versicolor", "virginica"]
    )
    assert round_.residuals.loc[1].tolist() == pytest.approx([2 / 3, -1 / 3, -1 / 3])
    assert round_.trees[1].root.address == "round1.class2.root"
    with pytest.raises(AttributeError, match="a tree for each class"):
        _ = round_.tree


def test_adaboost():
    trace = tracer.adaboost([[1], [2], [3], [4], [5]], [1, 1, -1, -1, 1], arithmetic="exact")
    round_ = trace.rounds[0]
    assert round_.error == Fraction(1, 5)
    assert type(round_.alpha) is float
    assert round_.alpha == pytest.approx(0.693147)
    assert round_.weights.tolist() == [Fraction(1, 8)] * 4 + [Fraction(1, 2)]


def test_a_member_of_another_algorithm_is_named_as_lacking():
    with pytest.raises(AttributeError, match=r'forest has no "alpha". It has: out_of_bag, sample'):
        _ = tracer.forest("co2").rounds[0].alpha
