"""Exercises that list their learners or give their trees, each worked by one command."""

import json
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import tracer
from tests.support.command import command

HERE = Path(__file__).parent


def exercise(name, folder="exercises"):
    return json.loads((HERE / folder / f"{name}.json").read_text(encoding="utf-8"))


def near(values):
    return pytest.approx(values, abs=1e-6)


def each(flag, values):
    return [word for value in values for word in (flag, value)]


@pytest.fixture
def table(tmp_path):
    def write(columns, rows, name="table.csv"):
        pd.DataFrame(rows, columns=columns).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


@pytest.fixture
def trees(tmp_path):
    def write(text):
        (tmp_path / "trees.txt").write_text(text, encoding="utf-8")
        return tmp_path / "trees.txt"

    return write


@pytest.fixture
def worked(tmp_path):
    """The trace as the command saves it, and the text that it prints, on one line."""

    def run(*words):
        status, text, error = command(*words)
        assert (status, error) == (0, "")
        assert command(*words, "-o", tmp_path / "saved.json").status == 0
        return tracer.load(tmp_path / "saved.json"), " ".join(text.split())

    return run


def test_dtu_s_poor_classifier_gets_a_negative_alpha(worked, table):
    case = exercise("dtu_s19_q24_adaboost")
    rows = [(y if is_right else 3 - y, y) for is_right, y in zip(case["correct"], [1, 2] * 4)]  # noqa: B905
    trace, text = worked("adaboost", table(["f1", "y"], rows), "--learners", "f1")
    (only,), right = trace.rounds, case["recomputed"]
    assert [only.error, only.alpha] == near([right["error"], right["alpha"]])
    assert list(only.weights) == near(right["weights"])
    assert "split" not in text


@pytest.mark.parametrize(
    "learners",
    [["--learners", "all"], ["--learners", "x > 2, x < 4, false", "--learner-order", "listed"]],
)
def test_lmu_s_three_points_take_three_rounds(learners, worked, table):
    case = exercise("lmu_adaboost_three_points")
    data = table(case["columns"], case["rows"])
    trace, _ = worked("adaboost", data, *learners, "--stop-at-zero-error")
    assert len(trace.rounds) == case["published"]["rounds"]
    for number, right in enumerate(case["recomputed"], start=1):
        kinds = {"error": "error", "alpha": "alpha", "Z": "normaliser"}
        for name, kind in (kinds | {"vote_error": "vote_error", "bound": "error_bound"}).items():
            assert trace.figures[f"round{number}.{kind}"] == near(right[name])
        assert list(trace.rounds[number - 1].weights) == near(right["weights"])


def test_mit_s_vampires(worked, table):
    case = exercise("mit_6034_vampires")
    names, right = case["classifiers"], case["recomputed"]
    data = table(case["columns"], case["rows"])
    trace, text = worked("adaboost", data, *each("--learners", names), "--arithmetic", "exact")
    figures = trace.figures
    mistakes = {name: list(figures[f"learner{j}.mistakes"]) for j, name in enumerate(names, 1)}
    assert mistakes == right["misclassified"]
    assert [names[j - 1] for j in figures["undominated"]] == right["undominated"]
    for number, (round_, own) in enumerate(zip(trace.rounds, right["rounds"], strict=True), 1):
        assert round_.learner.replace(" ", "") == own["learner"]
        ours = round_.error, round_.alpha, figures[f"round{number}.normaliser"], *round_.weights
        assert list(map(float, ours)) == near(
            [own["error"], own["alpha"], own["Z"], *own["weights"]]
        )
        assert figures[f"round{number}.vote_error"] == Fraction(own["wrong"], 10)
    assert "Learners 1–5, 7 are not." in text


@pytest.mark.parametrize(
    ("order", "key"), [("best", "least_error"), ("furthest", "furthest_from_half")]
)
def test_mit_s_fractions(order, key, worked, table):
    case = exercise("mit_adaboost_fractions", "cases")
    right, data = case["recomputed"], table(case["columns"], case["rows"])
    learners = each("--learners", [f"x {stump}" for stump in right["wrong_rows"]])
    flags = "--learner-order", order, "--stop-at-zero-error", "--arithmetic", "exact"
    trace, _ = worked("adaboost", data, *learners, *flags)
    assert [r.learner.replace(" ", "")[1:] for r in trace.rounds] == right[f"{key}.stumps"]
    odds = [(1 - r.error) / r.error for r in trace.rounds]
    assert list(map(float, odds)) == right[f"{key}.exp_two_alpha"]
    assert [r.alpha < 0 for r in trace.rounds] == [k < 1 for k in odds]
    assert list(map(str, trace.rounds[-1].weights)) == ["1/4", "3/20", "1/5", "1/4", "3/20"]


def test_islr_s_tree_as_a_partition(worked, trees):
    case = exercise("islr_8_4_partition")

    def written(node, indent):
        if not isinstance(node, dict):
            return str(node)
        sides = (f"{indent}{side}: {written(node[side], indent + '  ')}" for side in ("yes", "no"))
        return "\n".join([node["split"], *sides])

    trace, text = worked("apply", trees(written(case["tree"], "  ")))
    assert [leaf.value for leaf in trace.trees[0].leaves] == case["published"]["regions_b"]
    for rule, value in case["recomputed"].items():
        # A limit that another implies is left out, and two limits are one interval.
        shown = rule.replace(">=", "≥").replace("X2 ≥ 1 and X2 ≥ 2", "5 X2 ≥ 2")
        shown = shown.replace("X2 ≥ 1 and X2 < 2", "1 ≤ X2 < 2")
        assert f"{shown} {value:.2f}".replace("-", "−") in text


def test_i2ml_s_proximities(worked, table, trees):
    """Its trees were not seen. These send its rows to the same leaves."""
    case = exercise("i2ml_proximities")
    tests = "alcohol < 12", "flavanoids < 1.5", "hue < 0.8"
    forest = trees("\n\n".join(f"{test}\n  yes: 5\n  no: 6" for test in tests))
    rows = table(case["columns"], case["rows"])
    trace, text = worked("apply", forest, "--predict", rows)
    assert trace.to_frame("proximity").to_numpy().tolist() == list(map(near, case["recomputed"]))
    assert trace.figures["from1.to2.proximity"] == near(1 / 3)
    assert "Proximities" in text


def test_tan_s_estimates_of_a_given_tree_s_error(worked, table, trees):
    case = exercise("tan_4_8_error_estimates")
    tree = trees("A\n  0: B\n    0: +\n    1: -\n  1: C\n    0: +\n    1: -")
    data = table(case["columns"], case["rows"])
    held_out = table(case["columns"], case["validation_rows"], "validation.csv")
    trace, _ = worked("apply", tree, "--data", data, "--validation", held_out)
    right = case["recomputed"]
    assert trace.scores["error_rate"] == near(right["optimistic"])
    assert 1 - trace.scores["validation_accuracy"] == near(right["validation"])
    assert trace.to_frame("confusion").to_numpy().tolist() == [[4, 2], [3, 1]]
    flags = "--data", data, "--validation", held_out, "--prune", "pessimistic"
    trace, text = worked("apply", tree, *flags)
    kinds = "optimistic", "estimated", "validation"
    assert [trace.figures[f"root.{kind}_error"] for kind in kinds] == near(list(right.values()))
    assert "(5 + 0.5 × 4) / 10 = 0.7" in text


def test_witten_s_pessimistic_error_of_one_node(worked):
    case = exercise("witten_pessimistic")
    counts, right = "|".join(f"{a},{b}" for a, b in case["counts"]), case["recomputed"]
    trace, text = worked("split", counts, "--prune", "normal", "--confidence", case["confidence"])
    leaves = [trace.figures[f"split1.branch{k}.estimated_error"] for k in (1, 2, 3)]
    assert leaves == near(right["leaves"])
    assert trace.figures["split1.estimated_error"] == near(right["subtree"])
    assert trace.figures["estimated_error"] == near(right["as_leaf"])
    assert trace.figures["split1.leaves_left"] == 1 and "So the node is pruned." in text


def test_the_direction_of_the_missing_rows(worked, table):
    case = exercise("xgboost_missing_direction")
    groups, right = table(["x", "n", "mean"], case["groups"]), case["recomputed"]
    flags = "--sample-weight n --missing default_branch --init zero --reg-lambda 0 --max-depth 1"
    root = worked("xgboost", groups, *flags.split(), "--n-estimators", "1")[0].trees[0].root
    gains = {str(candidate): candidate.gain for candidate in root.candidates}
    assert gains["x = B (missing: yes)"] == near(right["missing_with_B"]["gain"])
    assert gains["x = B (missing: no)"] == near(right["missing_with_C"]["gain"])
    assert [leaf.value for leaf in root.children] == near(list(case["published"].values()))


def test_extra_trees_on_the_whole_weather_table(worked):
    case = exercise("extra_trees_weather")
    drawn = ";".join(map(",".join, case["features_by_tree"]))
    flags = "--preset", "id3", "--max-depth", "1", "--no-bootstrap", "--tree-features", drawn
    trace, text = worked("forest", "weather", *flags)
    for tree, features in zip(trace.trees, case["features_by_tree"], strict=True):
        gains = {candidate.feature: candidate.gain for candidate in tree.root.candidates}
        assert gains == near({name: case["recomputed"][name] for name in features})
    assert "drawn" not in text
