"""Votes of given members, and the chances that they are wrong."""

import math
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import optimize, stats

import tracer

SIGNS = {"h1": [1, 1, -1], "h2": [-1, 1, -1], "h3": [1, -1, 1], "Outcome": [1, -1, -1]}


def by_row(trace, kind):
    return [value for address, value in trace.figures.items() if address.endswith(f".{kind}")]


def test_weights_outvote_numbers_and_the_error_is_counted():
    trace = tracer.vote(SIGNS, "Outcome", weights=[0.3, 0.9, 0.5], arithmetic="exact")
    assert by_row(trace, "margin") == [Fraction(-1, 10), Fraction(7, 10), Fraction(-7, 10)]
    assert by_row(trace, "prediction") == list(trace.predict(SIGNS)) == [-1, 1, -1]
    assert trace.scores == {"error_rate": Fraction(2, 3), "accuracy": Fraction(1, 3)}
    assert by_row(trace, "error_rate") == [Fraction(1, 3), Fraction(2, 3), Fraction(1, 3)]


def test_a_table_has_no_target_unless_one_is_named():
    trace = tracer.vote(SIGNS)
    assert (trace.scores, trace.figures["class2.row1.votes"]) == ({}, 3)


@pytest.mark.parametrize("arithmetic", ["float", "exact"])
def test_a_tie_is_seen_through_rounding_error_and_is_stated(arithmetic):
    for more in ({"weights": [0.1, 0.2, 0.3]}, {"errors": ["1/3", "1/4", "1/7"]}):
        trace = tracer.vote(["b", "b", "a"], arithmetic=arithmetic, **more)
        assert trace.figures["row1.prediction"] == "a"
        assert "a and b tie." in trace.to_text()
        assert by_row(tracer.vote(["b", "b", "a"], class_tie="b", **more), "prediction") == ["b"]


def test_errors_become_alphas():
    two = tracer.vote(["a", "b", "b"], errors=[0.2, 0.4, 0.7])
    assert by_row(two, "alpha") == pytest.approx([math.log(x) / 2 for x in (4, 1.5, 3 / 7)])
    three = tracer.vote(["a", "b", "c"], errors=[0.2, 0.4, 0.5])
    assert by_row(three, "alpha") == pytest.approx([math.log(x) for x in (8, 3, 2)])


def test_numbers_are_averaged():
    trace = tracer.vote({"a": [10, 20], "b": [13, 26], "y": [11, 25]}, "y", weights=[2, 1])
    assert (by_row(trace, "prediction"), trace.scores) == ([11, 22], {"mse": 4.5})


def test_probabilities_of_many_classes():
    trace = tracer.vote(
        probabilities=[[0.2, 0.5, 0.3], [0.6, 0.3, 0.1], [0.3, 0.4, 0.3]], weights=[3, 5, 1]
    )
    assert by_row(trace, "mean") == pytest.approx([3.9 / 9, 3.4 / 9, 1.7 / 9])
    assert by_row(trace, "votes") == [5, 4, 0]


def test_a_table_of_probabilities_is_known_by_its_target():
    table = {"a": [0.9, 0.5], "b": [0.4, 0.6], "c": [0.4, 0.3], "y": ["Yes", "No"]}
    trace = tracer.vote(table, "y")
    assert by_row(trace, "prediction") == ["No", "No"]
    assert by_row(trace, "mean_prediction") == ["Yes", "No"]
    assert trace.scores == {"error_rate": 0.5, "accuracy": 0.5, "mean_error_rate": 0}


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (SIGNS, {"weights": [1, 2, 3]}, "lists 3, but there are 4 members"),
        (["a", "b"], {"errors": [0.2, 0]}, 'error of "h2" is 0'),
        (["a", "b"], {"errors": [1, 0.2]}, 'error of "h1" is 1'),
        (["a", "b"], {"errors": [0.1, 0.2], "weights": [1, 2]}, "leave weights out"),
        (["a", "b"], {"weights": [0, 0]}, "all 0"),
        ([10.5, 20], {"weights": [1, -1]}, '"h2" is below 0'),
        ([10.5, 20], {"errors": [0.1, 0.2]}, "neither a class nor a probability"),
        (["Yes", "yes", "No"], {}, "look like one class"),
        (["a", "c"], {"classes": "a,b"}, 'column "h2" holds "c"'),
        (
            {"a": [0, 1], "b": [1, 1], "y": ["No", "Yes"]},
            {"target": "y"},
            "Write the classes alike",
        ),
        ({"pet": list("xyz"), "a": list("aab"), "b": list("abb")}, {}, "seems to name the rows"),
        ({"a": ["x", "y"]}, {}, "two members or more"),
        (None, {"probabilities": [0.2, 1.2]}, "numbers from 0 to 1"),
        (None, {"probabilities": "0.2,0.7;0.5,0.5"}, "Member 1's probabilities total 0.9"),
        (None, {}, "or --probabilities"),
    ],
)
def test_a_bad_vote_is_refused(data, settings, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.vote(data, **settings)


def test_chances_agree_with_enumeration_and_the_bounds_are_the_best_there_are():
    chance = random.Random(7)
    for members in [1, 2, 3, 4, 5, 6] * 6:
        errors = [chance.choice([0, 1, *[chance.randrange(100) / 100] * 8]) for _ in range(members)]
        ways = np.array(list(product([0, 1], repeat=members)))
        lost = (np.sign(2 * ways.sum(axis=1) - members) + 1) / 2
        figures = tracer.chance(errors=errors).figures
        independent = np.where(ways, errors, 1 - np.array(errors)).prod(axis=1) @ lost
        assert figures["vote_error"] == pytest.approx(independent)
        known = {"A_eq": np.vstack([ways.T, np.ones(len(ways))]), "b_eq": [*errors, 1]}
        assert figures["least_error"] == pytest.approx(optimize.linprog(lost, **known).fun)
        assert figures["most_error"] == pytest.approx(-optimize.linprog(-lost, **known).fun)


def test_large_cases_keep_their_digits():
    trace = tracer.chance(rows=[1, 10**9], members=[10_000], error=[0.49], arithmetic="exact")
    assert trace.figures["majority_wrong"] == pytest.approx(stats.binom.sf(5000, 10_000, 0.49))
    assert trace.figures["size2.left_out"] == pytest.approx(math.exp(-1 - 5e-10), rel=1e-13)
    assert trace.figures["size1.left_out"] == 0
    assert len(trace.to_text().splitlines()) < 80


def test_a_sample_may_be_smaller_than_its_table():
    figures = tracer.chance(rows=10, max_samples=0.5, arithmetic="exact").figures
    assert (figures["left_out"], figures["limit"]) == (Fraction(9, 10) ** 5, math.exp(-0.5))


@pytest.mark.parametrize("settings", [{}, {"members": 3}, {"rows": 0}, {"members": 3, "error": 2}])
def test_a_bad_question_of_chance_is_refused(settings):
    with pytest.raises(tracer.TracerError, match=r"--rows|--error|must be"):
        tracer.chance(**settings)


def test_the_working_of_a_rows_vote_names_its_winner():
    trace = tracer.vote({"h1": ["a", "b"], "h2": ["b", "b"], "h3": ["b", "a"]})
    assert "b." in trace.piece("row1.prediction.working").to_text()


def test_one_rows_predictions_need_no_file():
    assert tracer.vote("1, -1, 1", weights=[1, 3, 1]).figures["row1.prediction"] == -1
    assert tracer.vote("2.5,3.1,4.0").figures["row1.prediction"] == pytest.approx(3.2)
    with pytest.raises(tracer.TracerError, match="no such file"):
        tracer.vote("a,b.csv")


def test_probabilities_are_of_plus_rather_than_minus():
    table = {"h1": [0.9, 0.2], "h2": [0.8, 0.4], "y": ["+", "-"]}
    assert tracer.vote(table, "y").scores["error_rate"] == 0
