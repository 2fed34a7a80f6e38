"""A forest's own features for each tree, its trees without samples, and its square tables."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import confusion_matrix

import tracer
from tracer import TracerError


@pytest.mark.parametrize("most", [None, 1])
def test_a_tree_keeps_to_its_own_features(most):
    own = [["sepal_length", "sepal_width"], ["petal_width", "sepal_width"]]
    drawing = {"max_features": most} if most else {}
    trace = tracer.forest("iris", tree_features=own, max_depth=3, **drawing)
    for tree, names in zip(trace.trees, own, strict=True):
        tried = [{c.feature for c in node.candidates} for node in tree.nodes if node.split]
        assert set().union(*tried) == set(names)
        assert {len(features) for features in tried} == {most or 2}


def test_without_bootstrap_each_tree_is_the_single_tree_on_its_features():
    rows = tracer.dataset("co2").assign(w=[1, 2, 3, 1, 2, 5])
    common = {"target": "CO2", "sample_weight": "w", "max_depth": 1}
    forest = tracer.forest(rows, tree_features="Cylinders;Car type", bootstrap=False, **common)
    trees = [tracer.tree(rows, features=[name], **common) for name in ("Cylinders", "Car type")]
    assert forest.predict(rows) == pytest.approx(sum(tree.predict(rows) for tree in trees) / 2)
    assert "oob_mse" not in forest.scores


def test_proximities_and_unsampled_trees_are_scikit_learn_s():
    rows = tracer.dataset("iris").iloc[::7, :4]
    X, y = rows.iloc[:, :3], rows.iloc[:, 3]
    common = {"n_estimators": 4, "max_depth": 2, "max_features": 1, "bootstrap": False}
    leaves = RandomForestRegressor(random_state=3, **common).fit(X, y).apply(X)
    trace = tracer.forest(rows, preset="sklearn", random_state=3, **common)
    right = (leaves[:, None] == leaves).mean(axis=2)
    assert np.array_equal(trace.to_frame("proximity"), right)
    assert trace.figures["from2.to9.proximity"] == right[1, 8]


def test_the_chance_of_being_left_out_stands_beside_the_share_that_was():
    trace = tracer.bagging("rent", samples="1,1,2,3,4;2,2,2,5,5", arithmetic="exact")
    assert trace.figures["left_out"] == Fraction(4, 5) ** 5
    assert trace.figures["left_out_share"] == Fraction(1 + 3, 10)
    assert "1024/3125" in trace.to_text()


@pytest.mark.parametrize("algorithm", ["tree", "bagging", "forest", "boost", "adaboost", "xgboost"])
def test_every_classifier_has_a_confusion_matrix(algorithm):
    trace, rows = getattr(tracer, algorithm)("iris", max_depth=1), tracer.dataset("iris")
    right = confusion_matrix(rows.iloc[:, -1], trace.predict(rows))
    assert np.array_equal(trace.to_frame("confusion"), right)
    assert trace.figures["actual2.predicted3.confusion"] == right[1, 2]
    assert trace.piece("confusion").to_text().split()[-3:] == list(map(str, right[2]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tree_features": "Cylinders;Cylnders"}, 'tree 2 .* no feature "Cylnders"'),
        ({"tree_features": "Cylinders", "n_estimators": 2}, "tree_features lists"),
        ({"bootstrap": False, "samples": "1,2"}, "Leave samples out"),
        ({"bootstrap": False, "max_samples": 3}, "Leave max_samples out"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(TracerError, match=message):
        tracer.forest("co2", **settings)
