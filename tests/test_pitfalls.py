"""Faults that people have met in other tools, each on a small input with its right value."""

from fractions import Fraction

import pandas as pd
import pytest

import tracer
from tests.support.tex import compile_and_check, needs_tex
from tracer.writers.characters import display_width

MODES = ["float", "exact"]


def line(*y, x=None):
    return pd.DataFrame({"x": x or range(1, len(y) + 1), "y": y})


def leaves(trace):
    return [leaf.value for leaf in trace.trees[0].leaves]


def test_a_classifiers_leaves_are_newton_steps_on_the_log_odds():
    table = line(0, 0, 1, 1, 1)
    trace = tracer.boost(table, n_estimators=1, max_depth=1)
    assert trace.init == pytest.approx(0.4055, abs=5e-5)
    assert trace.trees[0].root.split.threshold == 2.5
    assert leaves(trace) == pytest.approx([-2.5, 5 / 3])
    assert trace.predict_proba(table)[[0, 4], 1] == pytest.approx([0.5388, 0.6393], abs=5e-5)
    # The leaf, the scaled leaf and the new score stand side by side.
    assert "1 −2.5000 −0.2500 0.1555 0.5388" in " ".join(trace.to_text().split())


@pytest.mark.parametrize(("halved", "gain", "count"), [(False, 128 / 3, 2), (True, 64 / 3, 1)])
def test_the_half_in_the_gain_is_named_and_changes_the_tree(halved, gain, count):
    settings = {"init": 7, "min_split_loss": 30, "halve_gain": halved, "n_estimators": 1}
    trace = tracer.xgboost(line(2, 4, 10, 12), **settings)
    assert trace.figures["round1.root.gain"] == pytest.approx(gain)
    assert len(leaves(trace)) == count
    assert ("factor of ½" if halved else "library, we do not") in trace.to_text(width=500)


@pytest.mark.parametrize(
    ("settings", "start", "values", "predictions", "rule"),
    [
        ({}, 6.5, [-4.5, 8.5], [2, 2, 15, 15], "is their mean"),
        ({"sample_weight": [1] * 4}, 6.5, [-4.5, 8.5], [2, 2, 15, 15], "is their mean"),
        ({"median": "lower"}, 3, [-2, 7], [1, 1, 10, 10], "is the lower"),
        ({"preset": "sklearn"}, 6.5, [-5.5, 3.5], [1, 1, 10, 10], "interpolates"),
    ],
)
def test_the_median_is_stated_and_kept_to(settings, start, values, predictions, rule):
    table = line(1, 3, 10, 20)
    stump = {"loss": "absolute_error", "n_estimators": 1, "max_depth": 1, "learning_rate": 1}
    trace = tracer.boost(table, **stump, **settings)
    assert (trace.init, leaves(trace), list(trace.predict(table))) == (start, values, predictions)
    assert rule in trace.to_text(width=500)


@pytest.mark.parametrize(
    ("preset", "count", "rule"), [(None, 2, "and in"), ("sklearn", 1, "once in")]
)
def test_draws_and_distinct_rows_are_both_labelled(preset, count, rule):
    table = line(0, 0, 1, 1, 1)
    trace = tracer.forest(table, samples=[[1, 1, 1, 4, 5]], min_samples_leaf=2, preset=preset)
    assert trace.trees[0].root.impurity == pytest.approx(0.48)
    assert trace.rounds[0].out_of_bag == (2, 3)
    assert len(leaves(trace)) == count
    text = trace.to_text(width=500)
    assert "5 draws of 3 distinct rows), with 3 in class 0 and 2 in class 1" in text
    assert f"{rule} the size limits" in text


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("arithmetic", MODES)
def test_ties_are_listed_and_settled_by_the_stated_rule(task, arithmetic):
    settings = {"task": task, "arithmetic": arithmetic}
    mirrored = pd.DataFrame({"a": [1, 2, 3, 4], "b": [40, 30, 20, 10], "y": [0, 0, 1, 1]})
    for seed in range(5):
        trace = tracer.tree(mirrored, random_state=seed, **settings)
        root = trace.trees[0].root
        assert [str(each) for each in (root.split, *root.ties)] == ["a <= 2.5", "b <= 25"]
    assert "The earlier feature in the table wins" in trace.to_text(width=500)

    trace = tracer.tree(line(0, 0, 1, 0, 0, 0, 1, 0), **settings)
    root = trace.trees[0].root
    assert [each.threshold for each in (root.split, *root.ties)] == [2.5, 6.5]
    assert "The lowest threshold wins" in trace.to_text(width=500)


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("digits", [None, 0, 2])
def test_a_printed_threshold_splits_as_the_model_does(task, digits):
    tiny = tracer.tree(line(0, 1, x=[0.001, 0.002]), task=task, digits=digits)
    assert "x ≤ 0.0015?" in tiny.to_text()
    trace = tracer.tree(line(0, 1, x=[0.1, 0.7]), task=task, digits=digits)
    assert trace.trees[0].root.split.threshold == 0.4
    assert list(trace.predict([0.4])) == [0]


def test_a_single_precision_threshold_gets_the_digits_that_a_new_row_needs():
    trace = tracer.tree(line(0, 1, x=[0.1, 0.7]), preset="sklearn", predict=[0.4])
    assert list(trace.predict([0.4])) == [1]
    assert "x ≤ 0.39999999?" in trace.to_text()


@pytest.mark.parametrize(
    ("halved", "alphas"), [(True, [0.6931, 0.5493]), (False, [1.3863, 1.0986])]
)
def test_alpha_and_the_update_are_chosen_together(halved, alphas):
    table = line(1, 1, -1, -1, 1)
    trace = tracer.adaboost(table, n_estimators=2, halve_alpha=halved, arithmetic="exact")
    assert [round_.error for round_ in trace.rounds] == [Fraction(1, 5), Fraction(1, 4)]
    assert [round_.alpha for round_ in trace.rounds] == pytest.approx(alphas, abs=5e-5)
    assert list(trace.rounds[0].weights) == [Fraction(1, 8)] * 4 + [Fraction(1, 2)]


AWKWARD = ["<=30", "[31-40]", ">40", "*b", "R&D", "a~b", r"\input{x}", "a|b", "café", "≤5", "α"]


@needs_tex
@pytest.mark.parametrize("category_split", ["one_vs_rest", "multiway"])
def test_punctuation_and_symbols_reach_the_pdf_as_typed(category_split):
    table = pd.DataFrame({"pay_%": AWKWARD * 2, "y_$": list(range(len(AWKWARD))) * 2})
    trace = tracer.tree(table, max_depth=2, category_split=category_split)
    text = compile_and_check(trace.to_latex())
    for value in ["pay_%", "y_$", *AWKWARD]:
        assert value in text


def test_wide_characters_are_padded_by_their_width_on_screen():
    table = pd.DataFrame({"天気": ["晴れ", "rain", "晴れ", "rain"], "y": [10, 20, 30, 45]})
    lines = tracer.tree(table).to_text(detail="full").splitlines()
    top = next(index for index, text in enumerate(lines) if text.split()[:1] == ["Row"])
    assert len({display_width(text) for text in lines[top : top + 6]}) == 1


def wide_table():
    columns = {f"feature{n}": [0.1234, 0.5678, 0.9012] for n in range(1, 13)}
    return pd.DataFrame(columns | {"y": [1.5, 2.5, 4.5]})


@pytest.mark.parametrize("width", [40, 80])
def test_a_narrow_terminal_loses_no_digit(width):
    text = tracer.boost(wide_table(), n_estimators=1).to_text(width=width)
    assert max(map(display_width, text.splitlines())) <= width
    assert text.count("0.1234") == 12


@needs_tex
def test_wide_and_long_tables_stay_on_the_page():
    assert compile_and_check(tracer.tree(wide_table()).to_latex()).count("0.1234") == 12
    text = compile_and_check(tracer.tree("sine", max_depth=1).to_latex(detail="full"))
    for x in tracer.dataset("sine")["X"]:
        assert f"{x:.6f}" in text


def test_halves_round_away_from_zero_and_zero_has_no_sign():
    assert "= 0.63\n" in tracer.tree(line("a", "b", "c", "c"), digits=2).to_text()
    assert "(1 + 1.01) / 2 = 1.01\n" in tracer.boost(line(1, 1.01), digits=2).to_text()
    middle = tracer.boost(line(0.1, 0.2, 0.3), digits=2)
    assert middle.rounds[0].residuals[2] == 0
    pure = tracer.tree(line("a", "a", "b"), criterion="entropy", detail="full")
    for trace in (middle, pure):
        assert "−0.00" not in trace.to_text()
