"""AdaBoost on listed learners, and the rules that they are written in."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import strategies as st

import tracer
from tests.data.fuzzing import damaged, share_accepted
from tracer import TracerError

TABLE = {
    "x": [1, 2, 3, 4, 5, 6],
    "colour": ["red", "blue", "black and white", "red", "blue", "a, b"],
    "h": ["yes", "no", "no", "yes", "yes", "no"],
    "true": [0, 0, 1, 1, 0, 1],
    "y": ["yes", "yes", "no", "no", "yes", "no"],
}


def says_yes(rule):
    trace = tracer.adaboost(TABLE, learners=[rule], features=list(TABLE)[:-1], n_estimators=1)
    wrong = trace.figures["learner1.mistakes"]
    return [row for row, y in enumerate(TABLE["y"], 1) if (y == "yes") != (row in wrong)]


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("x > 4", [5, 6]),
        ("not x≥3", [1, 2]),
        ("2 < x <= 4", [3, 4]),
        ("x = 2 or x != 2 and x > 5", [2, 6]),
        ("(x = 2 OR x != 2) AND x > 5", [6]),
        ("x < 3 xor colour = red", [2, 4]),
        ("colour = black and white", [3]),
        ("colour = a, b or Colour == RED", [1, 4, 6]),
        ("colour not in {a, b, red}", [2, 3, 5]),
        ("h", [1, 4, 5]),
        ("¬h ∧ x > 2", [3, 6]),
        ("true", [3, 4, 6]),
        ("TRUE", [1, 2, 3, 4, 5, 6]),
        ("false", []),
    ],
)
def test_a_rule_predicts_the_positive_class_where_it_holds(rule, rows):
    assert says_yes(rule) == rows


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("x > 1 and color = red", '"color" names no column of features. Did you mean "colour"?'),
        ("colour = rad", 'colour has no category "rad"'),
        ("colour > 2", "colour holds categories"),
        ("x > big", 'x holds numbers, and "big" is none'),
        ("(x > 1", "a bracket is not closed"),
        ("x > 1)", '")" is left over'),
        ("x > 1 and", "a column's name is missing"),
        ("colour", 'row 1 holds "red", which is no class'),
        ("__import__('os')", "names no column"),
        ("not " * 50 + "h", "limit of 20"),
        ("h or " * 3000 + "h", "limit of 10,000"),
    ],
    ids=range(11),
)
def test_a_bad_rule_is_named(rule, message):
    with pytest.raises(TracerError) as refusal:
        says_yes(rule)
    assert message in str(refusal.value)


def test_a_damaged_rule_is_read_or_refused():
    pieces = st.sampled_from([*"(){},<=>!¬ 1-", "not ", " and ", " or ", "x", "h", ""])
    sample = b"not (1 < x <= 4 or colour in {red, blue}) and h, x > 2.5"
    texts = damaged(sample, pieces).map(lambda text: text.decode(errors="replace"))
    assert 0.05 < share_accepted(says_yes, texts) < 0.95


def by_the_book(said, y, order, rounds):
    w, taken = [Fraction(1, len(y))] * len(y), []
    for m in range(rounds):
        errors = [sum(a for a, b, c in zip(w, h, y, strict=True) if b != c) for h in said]
        keys = {"best": errors, "furthest": [-abs(2 * e - 1) for e in errors]}.get(order)
        j = keys.index(min(keys)) if keys else m
        if keys and errors[j] == Fraction(1, 2):
            break
        taken.append((f"h{j}", e := errors[j]))
        if e in (0, 1):
            break
        w = [a / (2 * e if b != c else 2 - 2 * e) for a, b, c in zip(w, said[j], y, strict=True)]
    return taken


@pytest.mark.parametrize("order", ["best", "furthest", "listed"])
@pytest.mark.parametrize("arithmetic", ["exact", "float"])
def test_rounds_agree_with_a_plain_calculation(order, arithmetic):
    for seed in range(12):
        chance = Random(seed)
        y = [-1, 1, *chance.choices([-1, 1], k=seed % 6)]
        said = [chance.choices([-1, 1], k=len(y)) for _ in range(4)]
        table = {f"h{j}": h for j, h in enumerate(said)} | {"y": y}
        trace = tracer.adaboost(
            table,
            learners="h0,h1,h2,h3",
            learner_order=order,
            n_estimators=4,
            arithmetic=arithmetic,
        )
        right = by_the_book(said, y, order, 4)
        assert [(r.learner, r.error) for r in trace.rounds] == [
            (name, pytest.approx(error)) for name, error in right
        ]
        score = sum(float(r.alpha) * np.array(table[r.learner]) for r in trace.rounds) + np.zeros(
            len(y)
        )
        assert list(trace.predict(table)) == list(np.where(score > 1e-9, 1, -1))
        assert trace.predict_proba(table).min() >= 0
        for detail in ("brief", "steps", "full", "summary"):
            assert "split" not in trace.to_text(detail=detail)


def test_all_is_every_test_its_negation_and_both_constants():
    table = {"x": [1, 3, 3], "c": ["a", "b", "c"], "d": ["u", "v", "u"], "y": [1, -1, 1]}
    trace = tracer.adaboost(table, learners="all")
    names = "x ≤ 2,x > 2,c = a,c ≠ a,c = b,c ≠ b,c = c,c ≠ c,d = u,d = v,true,false"
    assert all(f" {n}  {name} " in trace.to_text() for n, name in enumerate(names.split(","), 1))
    assert "learner13.mistakes" not in trace.figures


def test_columns_may_name_three_classes():
    table = {"h": list("abca"), "y": list("abcc")}
    assert tracer.adaboost(table, learners="h").rounds[0].alpha == pytest.approx(math.log(6))
    with pytest.raises(TracerError, match="tells two classes apart"):
        tracer.adaboost(table, learners="h = a")


@pytest.mark.parametrize("given", [2, "x>3"])
def test_a_round_s_learner_can_be_given(given):
    trace = tracer.adaboost(TABLE, learners="x < 3, x > 3", given={"round1.learner": given})
    assert (trace.rounds[0].learner, trace.rounds[0].error) == ("x > 3", pytest.approx(2 / 3))
    assert "Given: learner 2" in trace.to_text()


def test_stumps_can_stop_at_zero_error_too():
    table = {"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
    trace = tracer.adaboost(table, stop_at_zero_error=True, n_estimators=9)
    assert (len(trace.rounds), trace.scores["train_accuracy"]) == (3, 1)
    with pytest.raises(TracerError, match="stopped early, in round 3, because the vote got"):
        tracer.adaboost(table, stop_at_zero_error=True, given={"round4.alpha": 1})


def test_a_given_after_an_early_stop_says_so():
    with pytest.raises(TracerError, match="AdaBoost stopped early, in round 1"):
        tracer.adaboost({"x": [5, 7], "y": [0, 1]}, given={"round2.root.split": "x < 6"})


def test_several_splits_in_one_are_told_to_repeat_the_flag():
    with pytest.raises(TracerError, match="repeat the flag"):
        tracer.tree({"a": [1, 2, 3], "y": [0, 1, 0]}, split_pool="a <= 1,a <= 2")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learner_order": "listed"}, "needs --learners"),
        ({"learners": "h", "max_depth": 2}, "leave max_depth out"),
        ({"learners": "h", "learner_order": "listed", "n_estimators": 2}, "lists only 1"),
    ],
)
def test_settings_that_don_t_go_together(settings, message):
    with pytest.raises(TracerError, match=message):
        tracer.adaboost(TABLE, **settings)


@pytest.mark.filterwarnings("error")
def test_only_the_columns_that_learners_name_need_be_features():
    table = {"x": [1, 2, 3, 4], "Name": ["Ana", "Bo", "Cy", "Di"], "y": [1, 1, -1, 1]}
    trace = tracer.adaboost(table, learners=["x < 3"], predict="x=1")
    assert trace.figures["learner1.mistakes"] == (4,)
    assert tracer.adaboost(table, learners=["name = Bo"]).figures["learner1.mistakes"] == (1, 4)
    with pytest.raises(TracerError, match="looks like an identifier"):
        tracer.adaboost(table, learners=["all"])


@pytest.mark.parametrize(("yes", "no"), [("+", "-"), ("+", "−"), ("ja", "nein"), ("Yes", "No")])
def test_a_rule_predicts_plus_where_it_holds(yes, no, tmp_path):
    table = {"x": [1, 2, 3, 4], "y": [yes, yes, no, yes]}
    trace = tracer.adaboost(table, learners=["x < 3; x > 3"])
    assert [trace.figures[f"learner{n}.mistakes"] for n in (1, 2)] == [(4,), (1, 2)]
    trace.save(tmp_path / "t.json")
    assert tracer.load(tmp_path / "t.json").to_text() == trace.to_text()
    other = tracer.adaboost(table, learners=["x < 3"], positive_class=no)
    assert other.figures["learner1.mistakes"] == (1, 2, 3)
