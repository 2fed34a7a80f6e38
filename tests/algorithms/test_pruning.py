"""Validation, pruning by errors, and cross-validation, against a few independent lines."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeRegressor

import tracer
from tests.coursework.cases import key_to, paper_of, read_csv, statuses, write_recipe
from tests.support.command import command, refusal
from tests.support.pocket_calculator import redo, wrong_lines
from tests.support.random_runs import ALGORITHMS

# At the root, "a" helps on both tables. Below it, "b" fits only the training rows.
TRAINING = {"a": list("uuuuvvvv"), "b": list("pppqpppq"), "y": list("xxxzzzzz")}
VALIDATION = {"a": list("uuuv"), "b": list("pqqp"), "y": list("xxxz")}
METHODS = [
    {"prune": "pre", "validation": "2,5,9,11,14"},
    {"prune": "reduced_error", "validation": "2,5,9,11,14"},
    {"prune": "pessimistic", "validation": "2,5"},
    {"prune": "c45"},
    {"prune": "normal", "confidence": 0.1},
    {"folds": 3, "prune_cost": "errors"},
    {"folds": 3, "ccp_alpha": "one_se"},
    {"ccp_alpha": 0.04, "prune_cost": "errors"},
]


def table_of(seed, classes=True, rows=16):
    draw = np.random.default_rng(seed)
    table = pd.DataFrame({"a": draw.integers(0, 9, rows), "b": draw.choice(list("pqr"), rows)})
    signal = table.a + draw.integers(0, 8, rows)
    return table.assign(y=np.where(signal > 7, "yes", "no") if classes else signal + 0.5)


def leaves(trace):
    return len(trace.trees[0].leaves)


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "stack"])
def test_every_algorithm_scores_its_validation_rows(algorithm):
    table, held = table_of(1, classes=False), [2, 3, 11]
    by_number = getattr(tracer, algorithm)(table, validation=held)
    rows = table.iloc[[number - 1 for number in held]]
    by_table = getattr(tracer, algorithm)(table.drop(rows.index), validation=rows)
    error = np.mean((by_table.predict(rows) - rows.y) ** 2)
    assert by_number.scores["validation_mse"] == pytest.approx(error)
    assert by_table.scores["validation_mse"] == pytest.approx(error)
    assert "Validation MSE" in by_number.to_text()


@pytest.mark.parametrize("method", ["pre", "reduced_error"])
def test_a_split_that_only_fits_the_training_rows_goes(method):
    trace = tracer.tree(TRAINING, validation=VALIDATION, prune=method)
    assert (leaves(tracer.tree(TRAINING)), leaves(trace)) == (3, 2)
    assert (trace.figures["root.1.leaf_errors"], trace.figures["root.1.subtree_errors"]) == (0, 2)
    assert (trace.figures["root.leaf_errors"], trace.figures["root.subtree_errors"]) == (3, 0)
    assert trace.scores["validation_accuracy"] == 1


@pytest.mark.parametrize("method", ["pre", "reduced_error"])
def test_prune_tie_settles_a_draw(method):
    level = {"a": list("uuv"), "b": list("ppp"), "y": list("xxz")}
    cut, kept = (
        tracer.tree(TRAINING, validation=level, prune=method, prune_tie=tie)
        for tie in ("cut", "keep")
    )
    assert (leaves(cut), leaves(kept)) == (2, 3)
    assert "a tie" in cut.to_text()


def fewest_errors(node, rows):
    """Over every way of pruning, by trying both at each node."""
    as_leaf = int((rows.y != node.value).sum())
    if not node.children:
        return as_leaf
    split = node.split
    goes = rows.a <= split.threshold if split.feature == "a" else rows.b.isin(split.categories)
    first, second = node.children
    return min(as_leaf, fewest_errors(first, rows[goes]) + fewest_errors(second, rows[~goes]))


def test_reduced_error_pruning_finds_the_best_subtree():
    for seed in range(25):
        table, rows = table_of(seed), table_of(100 + seed)
        pruned = tracer.tree(table, validation=rows, prune="reduced_error")
        errors = fewest_errors(tracer.tree(table).trees[0].root, rows)
        assert pruned.scores["validation_accuracy"] == 1 - errors / len(rows)


def test_pessimistic_pruning_charges_each_leaf():
    def pruned(penalty):
        return tracer.tree(TRAINING, prune="pessimistic", leaf_penalty=penalty, arithmetic="exact")

    assert pruned(0.5).figures["root.estimated_error"] == Fraction(3, 2) / 8
    assert [leaves(pruned(penalty)) for penalty in (0.5, 1, 2)] == [3, 2, 1]


def test_c45_s_limit_is_quinlan_s():
    """Quinlan 1993, section 4.2: U(0, 6) = 0.206, U(0, 9) = 0.143 and U(0, 1) = 0.750."""
    votes = {"spending": ["n"] * 6 + ["y"] * 9 + ["u"], "party": ["d"] * 15 + ["r"]}
    trace = tracer.tree(votes, preset="id3", prune="c45")
    rates = [trace.figures[f"root.{k}.leaf_errors"] / n for k, n in enumerate((6, 9, 1), start=1)]
    assert rates == pytest.approx([0.206, 0.143, 0.750], abs=5e-4)
    assert trace.figures["root.subtree_errors"] == pytest.approx(3.273, abs=2e-3)
    assert leaves(trace) == 1


def test_counted_in_mistakes_a_split_that_saves_none_is_cut_for_free():
    table = {"x": [1, 2, 3, 4, 5, 6], "y": list("aaabaa")}
    assert leaves(tracer.tree(table, max_depth=1, ccp_alpha=0)) == 2
    assert leaves(tracer.tree(table, max_depth=1, ccp_alpha=0, prune_cost="errors")) == 1


def test_cross_validation_is_scikit_learn_s_trees_on_its_folds():
    draw = np.random.default_rng(0)
    X = draw.normal(size=(43, 1)).round(3)
    y = np.sin(3 * X[:, 0]) + draw.normal(scale=0.3, size=43)
    trace = tracer.tree(X, y, folds=4, max_depth=4)
    whole = DecisionTreeRegressor(max_depth=4)
    alphas = whole.cost_complexity_pruning_path(X, y).ccp_alphas
    errors = []
    for price in [*np.sqrt(alphas[:-1] * alphas[1:]), 1e9]:
        model, squares = DecisionTreeRegressor(max_depth=4, ccp_alpha=price), []
        for train, test in KFold(4).split(X):
            squares += list((model.fit(X[train], y[train]).predict(X[test]) - y[test]) ** 2)
        errors.append((np.mean(squares), np.std(squares) / math.sqrt(43)))
    for number, (error, spread) in enumerate(errors, start=1):
        assert trace.figures[f"subtree{number}.cv_error"] == pytest.approx(error)
        assert trace.figures[f"subtree{number}.standard_error"] == pytest.approx(spread)
    least, spread = min(errors)
    tied = [a for a, (e, _) in zip(alphas, errors, strict=True) if e == pytest.approx(least)]
    assert trace.figures["ccp_alpha"] == pytest.approx(max(tied))
    within = max(alpha for alpha, (e, _) in zip(alphas, errors, strict=True) if e <= least + spread)
    smaller = tracer.tree(X, y, folds=4, max_depth=4, ccp_alpha="one_se")
    assert smaller.figures["ccp_alpha"] == pytest.approx(within)


@pytest.mark.parametrize("mode", ["float", "exact", "hand"])
@pytest.mark.parametrize("method", METHODS, ids=str)
def test_the_working_survives_a_calculator_and_a_file(method, mode, tmp_path):
    for seed in range(4):
        is_for_numbers = method.get("prune") in ("pre", "reduced_error") or "one_se" in str(method)
        table = table_of(seed, classes=not (seed == 3 and is_for_numbers))
        shape = {"category_split": "multiway"} if seed % 2 else {}
        digits = 3 if mode == "hand" else None
        trace = tracer.tree(table, **method, **shape, arithmetic=mode, digits=digits)
        text = trace.to_text(width=100_000, detail="full")
        assert wrong_lines(text) == [] and list(redo(text))
        trace.save(tmp_path / "saved.json")
        loaded = tracer.load(tmp_path / "saved.json")
        assert (str(loaded), dict(loaded.figures)) == (str(trace), dict(trace.figures))


@pytest.mark.parametrize("method", METHODS[:6], ids=str)
def test_each_student_s_key_gets_full_marks(method, tmp_path):
    table = table_of(2).to_dict("list")
    recipe = write_recipe(tmp_path, "tree", table, max_depth=2, **method)
    tracer.homework(recipe, tmp_path / "out", variants=2, format="markdown")
    keys = sorted((tmp_path / "out").glob("keys/*.csv"))
    assert len(keys) == 2
    for key in keys:
        asked = {line["address"] for line in read_csv(key)}
        assert asked & {"root.leaf_errors", "subtree1.cv_error"}
        report = tracer.check(tmp_path / "out", key)
        assert report.points == report.possible


def test_a_slip_in_an_estimate_is_followed_through(tmp_path):
    recipe = write_recipe(tmp_path, "tree", TRAINING, prune="pessimistic", homework={"title": "t"})
    answers = key_to(paper_of(recipe)) | {"root.leaf_errors": "1", "root.leaves_left": "1"}
    marks = statuses(tracer.check(recipe, answers))
    assert (marks["root.leaf_errors"], marks["root.leaves_left"]) == ("wrong", "follows")


def test_a_validation_file_goes_into_the_homework_s_own_recipe(tmp_path):
    pd.DataFrame(VALIDATION).to_csv(tmp_path / "held.csv", index=False)
    recipe = write_recipe(tmp_path, "tree", TRAINING, prune="pre", validation="held.csv")
    tracer.homework(recipe, tmp_path / "out", format="markdown")
    (tmp_path / "held.csv").unlink()
    report = tracer.check(tmp_path / "out", tmp_path / "out" / "key.csv")
    assert report.points == report.possible
    assert "validation4.prediction" in statuses(report)


@pytest.mark.parametrize(
    ("flags", "mend"),
    [
        ("loan --prune pre", "--validation"),
        ("loan --validation 3,99", "row 99"),
        ("loan --validation 1-10", "List fewer"),
        ("loan --validation weather", "They need the features"),
        ("loan --prune c45 --ccp-alpha 0.1", "Keep one"),
        ("co2 --prune c45", "for classes"),
        ("co2 --prune-cost errors --ccp-alpha 1", "predict classes"),
        ("loan --ccp-alpha cv", "--folds"),
        ("loan --folds 11", "10 training rows"),
        ("loan --folds 1,2,1", "a fold for each row"),
    ],
)
def test_a_refusal_names_the_mend(flags, mend):
    assert mend in refusal("tree", *flags.split())


@pytest.mark.parametrize("method", ["pre", "reduced_error", "pessimistic", "c45", "normal"])
@pytest.mark.parametrize("tie", ["cut", "keep"])
def test_a_given_tree_is_pruned_as_the_same_tree_is_when_grown(method, tie):
    def written(node, indent=""):
        if not node.children:
            return "?\n"
        sides = zip(("yes", "no"), node.children, strict=True)
        lines = (f"{indent}  {side}: {written(child, indent + '  ')}" for side, child in sides)
        return f"{node.split}\n{''.join(lines)}"

    cuts = 0
    for seed in range(6):
        table = table_of(seed)
        pruning = {"prune": method, "prune_tie": tie, "validation": table_of(seed + 50)}
        grown = tracer.tree(table, **pruning)
        given = tracer.apply(written(tracer.tree(table).trees[0].root), table, **pruning)
        outlines = ([(n.address, n.value) for n in t.trees[0].nodes] for t in (grown, given))
        assert next(outlines) == next(outlines)
        assert given.figures["root.subtree_errors"] == grown.figures["root.subtree_errors"]
        cuts += leaves(given) < leaves(tracer.tree(table))
    assert cuts and "Pruning" in given.to_text()


@pytest.mark.parametrize("method", ["pessimistic", "c45", "normal"])
def test_counts_are_pruned_as_their_rows_are(method):
    counts = {"x": list("abc"), "no": [5, 2, 4], "yes": [1, 3, 0]}
    stump = tracer.tree(counts, counts=["no", "yes"], category_split="multiway", prune=method)
    node = tracer.split("5,1|2,3|4,0", prune=method).figures
    assert node["leaf_errors"] == pytest.approx(stump.figures["root.leaf_errors"])
    assert node["split1.subtree_errors"] == pytest.approx(stump.figures["root.subtree_errors"])
    assert node["split1.leaves_left"] == leaves(stump)


def test_a_tie_between_counts_goes_by_prune_tie():
    cut, kept = (
        tracer.split("3,0|1,2", prune="pessimistic", leaf_penalty=1, prune_tie=tie)
        for tie in ("cut", "keep")
    )
    assert [trace.figures["split1.leaves_left"] for trace in (cut, kept)] == [1, 2]
    assert "That is a tie. So the split stays." in " ".join(kept.to_text().split())
    with pytest.raises(tracer.TracerError, match="For counts, use"):
        tracer.split("3,0|1,2", prune="pre")


def test_predicting_labelled_rows_mentions_validation_on_the_terminal_only(tmp_path):
    tracer.dataset("weather").iloc[:, :-1].to_csv(tmp_path / "bare.csv", index=False)
    tracer.dataset("weather").to_csv(labelled := tmp_path / "labelled.csv", index=False)
    said = command("tree", "weather", "--predict", labelled)
    assert "--validation" in said.err and "--validation" not in said.out
    assert not command("tree", "weather", "--predict", tmp_path / "bare.csv").err
    assert not command("tree", "weather", "--predict", labelled, "--validation", "1,2").err
