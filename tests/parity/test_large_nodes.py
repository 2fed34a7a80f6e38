"""Large nodes are scanned in pieces, which must change nothing."""

import tracemalloc

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import tracer

_draw = np.random.RandomState(0)
X = _draw.rand(20_000, 8).round(3)
Y = X[:, 0] + np.sin(6 * X[:, 7]) + _draw.normal(0, 0.3, len(X))


@pytest.mark.parametrize("max_features", [None, 5])
@pytest.mark.parametrize(
    ("kind", "y"), [(DecisionTreeRegressor, Y), (DecisionTreeClassifier, Y > 0)]
)
def test_a_tree_on_many_rows_is_the_library_s(kind, y, max_features):
    settings = {"max_depth": 3, "max_features": max_features, "random_state": 0}
    expected = kind(**settings).fit(X, y).predict(X)
    ours = tracer.tree(X, y, preset="sklearn", **settings).predict(X)
    np.testing.assert_allclose(ours.astype(float), expected, rtol=0, atol=1e-9)


def peak_memory(classes):
    y = np.arange(len(X)) % classes
    tracemalloc.start()
    tracer.tree(X, y, task="classification", criterion="entropy", max_depth=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def test_many_classes_need_no_more_memory_than_few():
    assert peak_memory(100) < 1.5 * peak_memory(3)
