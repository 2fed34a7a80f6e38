"""Exercises from books, each worked by one command. `recomputed` was worked independently."""

import csv
import json
from pathlib import Path

import pytest

import tracer
from tests.support.command import command


def case(name):
    return json.loads(Path(__file__).with_name("cases").joinpath(f"{name}.json").read_bytes())


def close(value):
    return pytest.approx(value, abs=6e-7)


def listed(values):
    return ",".join(map(str, values))


@pytest.fixture
def worked(tmp_path):
    def run(*arguments):
        assert command(*arguments, "-o", tmp_path / "saved.json") == (0, "", "")
        return tracer.load(tmp_path / "saved.json")

    return run


@pytest.mark.parametrize(("base", "entropy"), [("2", "entropy_bits"), ("e", "entropy_nats")])
def test_bishop_compares_two_stumps(worked, base, entropy):
    bishop = case("bishop_14_11_counts")
    splits = [f"{name}={'|'.join(map(listed, own))}" for name, own in bishop["counts"].items()]
    figures = worked("split", *splits, "--log-base", base).figures
    for split, wanted in enumerate(bishop["recomputed"].values(), start=1):
        for criterion, name in enumerate(("gini", entropy, "error"), start=1):
            address = f"criterion{criterion}.split{split}.weighted_impurity"
            assert figures[address] == close(wanted[name])
        assert figures[f"split{split}.accuracy"] == close(1 - wanted["error"])
    assert [figures[f"criterion{k}.winner"] for k in (1, 2, 3)] == ["B", "B", "A"]


def test_islr_draws_the_three_impurities(worked, tmp_path):
    assert command("split", "--plot", "impurity", "-o", tmp_path / "curves.svg").status == 0
    trace = worked("split", "--log-base", "e")
    entropy, gini, error = (line.get_ydata() for line in trace.plot("impurity").axes[0].lines)
    for share, wanted in case("islr_8_3_impurity_curves")["recomputed"].items():
        at = round(100 * float(share))
        assert {"gini": gini[at], "entropy_nats": entropy[at], "error": error[at]} == close(wanted)
        assert f"{wanted['entropy_nats']:.4f}" in trace.to_text()


def test_tan_grows_a_tree_from_counts(worked, tmp_path):
    tan, path = case("tan_3_7_count_table"), tmp_path / "counts.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([tan["columns"], *tan["rows"]])
    words = ["tree", path, "--counts", "C1,C2", "--criterion", "misclassification"]
    words += ["--max-depth", 2]
    greedy, forced = worked(*words), worked(*words, "--given", "root.split=X <= 0.5")
    root, wanted = greedy.trees[0].root, tan["recomputed"]
    assert {c.feature: root.impurity - c.gain for c in root.candidates} == close(
        wanted["root_error"]
    )
    assert root.split.feature == "Z"
    assert 1 - greedy.scores["train_accuracy"] == close(wanted["greedy_error"])
    assert 1 - forced.scores["train_accuracy"] == close(wanted["x_first_error"])


def test_mitchell_draws_a_tree_for_each_formula(worked):
    mitchell = case("mitchell_3_1_boolean")
    traces = [worked("tree", "--formula", f, "--preset", "id3") for f in mitchell["formulas"]]
    assert [len(t.trees[0].leaves) for t in traces] == mitchell["recomputed"]["fewest_leaves"]
    assert {trace.scores["train_accuracy"] for trace in traces} == {1}


def test_islr_combines_ten_probabilities(worked):
    islr = case("islr_8_5_vote")
    words = "--probabilities", listed(islr["probabilities"]), "--classes", listed(islr["classes"])
    figures = worked("vote", *words).figures
    assert figures["class2.row1.votes"] == islr["recomputed"]["votes_red"]
    assert figures["row1.mean"] == close(islr["recomputed"]["mean"])
    assert (figures["row1.prediction"], figures["row1.mean_prediction"]) == ("Red", "Green")


def test_islr_leaves_a_row_out(worked):
    islr = case("islr_5_2_chance_in_bag")
    figures = worked("chance", "--rows", listed(islr["n"])).figures
    for size, wanted in enumerate(islr["recomputed"].values(), start=1):
        assert {name: figures[f"size{size}.{name}"] for name in wanted} == close(wanted)
    assert figures["limit"] == close(0.367879)


def test_aima_votes_independently(worked):
    aima = case("aima_18_23_ensemble_error")
    words = "--members", listed(aima["K"]), "--error", listed(aima["epsilon"])
    figures = worked("chance", *words).figures
    for number, wanted in enumerate(aima["recomputed"].values(), start=1):
        most, even = wanted["strict_majority_wrong"], wanted["tie"]
        assert figures[f"case{number}.majority_wrong"] == close(most)
        assert figures.get(f"case{number}.even_split", 0) == close(even)
        assert figures[f"case{number}.vote_error"] == pytest.approx(most + even / 2, abs=1e-6)


def test_ntu_bounds_a_vote(worked):
    ntu = case("ntu_forest_error_range")
    figures = worked("chance", "--errors", listed(ntu["errors"])).figures
    assert [figures["least_error"], figures["most_error"]] == close(ntu["recomputed"])
