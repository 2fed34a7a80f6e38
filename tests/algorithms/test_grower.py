"""Trees, against a search by brute force and against small cases worked by hand."""

import math
import random
import statistics
from collections import Counter
from itertools import combinations

import pandas as pd
import pytest

import tracer
from tests.support.random_runs import ALGORITHMS, random_run, random_table


def shares(values):
    return [count / len(values) for count in Counter(values).values()]


def entropy(parts):
    return -sum(p * math.log2(p) for p in parts)


IMPURITY = {
    "squared_error": statistics.pvariance,
    "sse": lambda y: statistics.pvariance(y) * len(y),
    "std": statistics.pstdev,
    "gini": lambda y: 1 - sum(p * p for p in shares(y)),
    "entropy": lambda y: entropy(shares(y)),
    "gain_ratio": lambda y: entropy(shares(y)),
    "misclassification": lambda y: 1 - max(shares(y)),
}


def gain_of(criterion, y, parts):
    weights = [1 if criterion == "sse" else len(part) / len(y) for part in parts]
    impurity = IMPURITY[criterion]
    gain = impurity(y) - sum(w * impurity(part) for w, part in zip(weights, parts, strict=True))
    return gain / entropy(weights) if criterion == "gain_ratio" else gain


def partitions(column, category_split):
    """Every way that the column may part the rows, each as a key for every row."""
    values = sorted(set(column))
    if not isinstance(values[0], str):
        return [[value <= cut for value in column] for cut in values[:-1]]
    if category_split == "multiway":
        return [column] * (len(values) > 1)
    sizes = [1] if category_split == "one_vs_rest" else range(1, len(values))
    groups = [group for size in sizes for group in combinations(values, size)]
    keys = {tuple((v in group) == (column[0] in group) for v in column) for group in groups}
    return [key for key in keys if not all(key)]


@pytest.mark.parametrize("category_split", ["one_vs_rest", "subsets", "multiway"])
@pytest.mark.parametrize("criterion", IMPURITY)
def test_every_node_scores_every_split_and_takes_the_best(criterion, category_split):
    searched = 0
    for seed in range(8):
        table = random_table(random.Random(seed), 0 if criterion[0] == "s" else 3)
        trace = tracer.tree(table, criterion=criterion, category_split=category_split)
        for node in trace.trees[0].nodes:
            if node.stop_reason in ("pure", "empty"):
                continue
            rows = table.iloc[[row - 1 for row in node.rows]]
            y = rows.pop("y").tolist()
            expected = [
                gain_of(criterion, y, [list(part) for _, part in pd.Series(y).groupby(list(key))])
                for name in rows
                for key in partitions(rows[name].tolist(), category_split)
            ]
            assert node.impurity == pytest.approx(IMPURITY[criterion](y))
            assert sorted(c.gain for c in node.candidates) == pytest.approx(
                sorted(expected), abs=1e-9
            )
            best = max(expected, default=0)
            assert (node.split.gain if node.split else 0) == pytest.approx(best, abs=1e-9)
            searched += 1
    assert searched > 10


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_float_and_exact_choose_the_same_splits(algorithm, seeds=range(40)):
    def shape(table, settings, arithmetic):
        trace = getattr(tracer, algorithm)(table, "y", **settings, arithmetic=arithmetic)
        nodes = (node for tree in trace.trees for node in tree.nodes)
        return [(n.address, str(n.split), list(map(str, n.ties)), n.stop_reason) for n in nodes]

    for seed in seeds:
        table, settings = random_run(seed, algorithm)
        # That preset leaves a residual's rounding error in place, as the library does.
        settings.pop("preset", None)
        assert shape(table, settings, "float") == shape(table, settings, "exact"), seed


@pytest.mark.parametrize(
    ("settings", "reasons"),
    [
        ({}, {"pure", "no_candidates"}),
        ({"max_depth": 1}, {"max_depth"}),
        ({"min_samples_split": 4}, {"min_samples_split"}),
        ({"min_samples_leaf": 2}, {"min_samples_leaf"}),
        ({"min_impurity_decrease": 600}, {"min_impurity_decrease"}),
        ({"max_leaf_nodes": 2}, {"max_leaf_nodes"}),
        ({"ccp_alpha": 1000}, {"pruned"}),
        ({"given": {"root.split": "none"}}, {"given"}),
    ],
)
def test_a_leaf_says_why_it_stopped(settings, reasons):
    assert {leaf.stop_reason for leaf in tracer.tree("co2", **settings).trees[0].leaves} == reasons


def test_a_split_that_gains_nothing_is_made_only_if_allowed():
    xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["n", "y", "y", "n"]})
    assert tracer.tree(xor).trees[0].root.stop_reason == "no_gain"
    trace = tracer.tree(xor, min_impurity_decrease=0)
    assert list(trace.predict(xor)) == list(xor["y"])
    assert "gains nothing. It is made all the same" in trace.to_text(width=500)


def test_best_first_splits_the_leaf_that_gains_most_in_the_whole_tree():
    table = pd.DataFrame({"x": range(6), "y": [0, 2, 100, 100, 110, 110]})
    leaves = tracer.tree(table, max_leaf_nodes=3).trees[0].leaves
    assert [leaf.rows for leaf in leaves] == [(1, 2), (3, 4), (5, 6)]


@pytest.mark.parametrize(
    ("threshold", "split"), [("midpoint", "x <= 3"), ("lower", "x <= 2"), ("upper", "x < 4")]
)
def test_a_threshold_may_be_an_observed_value(threshold, split):
    trace = tracer.tree(pd.DataFrame({"x": [1, 2, 4], "y": [5, 5, 9]}), threshold=threshold)
    assert str(trace.trees[0].root.split) == split


def test_an_empty_branch_and_a_new_category_get_the_nodes_own_value():
    trace = tracer.tree("restaurant", preset="id3", class_tie="Yes")
    (empty,) = (leaf for leaf in trace.trees[0].leaves if leaf.stop_reason == "empty")
    assert (empty.rows, empty.value) == ((), "Yes")
    cars = tracer.tree("co2", category_split="multiway")
    diesel = {"Car type": "2 Door", "Fuel type": "Diesel", "Cylinders": 4}
    assert cars.predict(diesel) == pytest.approx([485 / 3])
    assert "Diesel has no branch" in cars.to_text(predict=diesel, width=500)


def test_whole_weights_act_as_repeated_rows():
    table, weights = tracer.dataset("co2"), [1, 3, 2, 1, 0, 2]
    weighted = tracer.boost(table, sample_weight=weights)
    repeated = tracer.boost(table.loc[table.index.repeat(weights)])
    assert weighted.predict(table) == pytest.approx(repeated.predict(table))
    assert [r.loss for r in weighted.rounds] == pytest.approx([r.loss for r in repeated.rounds])


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_sequence_of_alphas_is_scikit_learns(criterion):
    from sklearn.tree import DecisionTreeClassifier

    iris = tracer.dataset("iris")
    library = DecisionTreeClassifier(criterion=criterion, random_state=0)
    path = library.cost_complexity_pruning_path(iris.iloc[:, :4], iris["species"])
    figures = tracer.tree(iris, criterion=criterion, ccp_alpha=0, preset="sklearn").figures
    alphas = [figures[address] for address in figures if address.endswith(".alpha")]
    assert sorted(alphas) == pytest.approx(path.ccp_alphas[1:])
