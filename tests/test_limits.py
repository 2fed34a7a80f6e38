"""Each limit of a run, tried under a cap on memory and processor time, and odd tables."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import tracer
from tests.support.pocket_calculator import wrong_lines
from tests.support.random_runs import ALGORITHMS

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import numpy as np, tracer
draw = np.random.RandomState(0)
def names(count):
    return [f"c{{n % count}}" for n in range(4 * count)]
try:
    print({call})
except tracer.TracerError as error:
    print("refused:", error)
"""
needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


def capped(call, folder):
    command = [sys.executable, "-c", CAPPED.format(call=call)]
    environment = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": tracer.__path__[0] + "/.."}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


@needs_caps
@pytest.mark.parametrize(
    ("call", "limit"),
    [
        ("tracer.tree(np.zeros((1_000_001, 2)))", "1,000,000"),
        ("tracer.tree(np.zeros((3, 2_002)))", "2,000"),
        ("tracer.tree(np.zeros((210_000, 101)))", "20,000,000"),
        ("tracer.tree({'a': names(1_001), 'y': range(4_004)}, categorical='a')", "1,000"),
        ("tracer.tree({'a': range(404), 'y': names(101)})", "100"),
        ("tracer.tree({'a': names(13), 'y': range(52)}, category_split='subsets')", "up to 12"),
        ("tracer.boost('co2', n_estimators=10_001)", "10,000"),
        ("tracer.boost(draw.rand(6_000, 2), n_estimators=10_000)", "50,000,000"),
        ("tracer.bagging('co2', max_samples=10**12)", "50,000,000"),
        ("tracer.tree(np.arange(2_001), np.arange(2_001) % 2)", "200 levels"),
        ("tracer.tree(draw.rand(10_001, 3), arithmetic='exact')", "20,000"),
        ("tracer.boost('co2', n_estimators=5_000, arithmetic='exact')", "1,000 digits"),
        ("open('big.csv', 'w').truncate(500_000_001), tracer.tree('big.csv')", "500"),
    ],
)
def test_past_a_limit_the_run_is_refused(call, limit, tmp_path):
    printed = capped(call, tmp_path)
    assert printed.startswith("refused:")
    assert limit in printed


@needs_caps
def test_a_hundred_thousand_rows_by_a_hundred_features(tmp_path):
    printed = capped("tracer.boost(draw.rand(100_000, 101), n_estimators=1, max_depth=2)", tmp_path)
    assert "Showing 6 of 100,000 rows" in printed


def test_the_deepest_tree_is_written_in_every_format(tmp_path):
    trace = tracer.tree(np.arange(201), np.arange(201) % 2)
    assert max(leaf.address.count(".") for leaf in trace.trees[0].leaves) == 200
    for ending in ("txt", "tex", "md", "html", "json"):
        trace.save(tmp_path / f"chain.{ending}")
    assert tracer.load(tmp_path / "chain.json").to_text() == trace.to_text()


ODD_TABLES = {
    "one row": {"x": [1], "y": [2.5]},
    "constant target": {"x": [1, 2, 3], "y": [0.1, 0.1, 0.1]},
    "constant features": {"x": [7, 7, 7], "c": ["a", "a", "a"], "y": [1.5, 2, 6]},
    "tiny": {"x": [1e-12, 2e-12, 4e-12, 5e-12], "y": [1e-12, 3e-12, 8e-12, 9e-12]},
    "huge": {"x": [1e12, 2e12, 4e12, 5e12], "y": [1e12, 3e12, 8e12, 9e12]},
    "huge and close": {"x": 1e12 + np.arange(4), "y": 1e12 + np.array([1, 3, 8, 9])},
}


@pytest.mark.parametrize("arithmetic", ["float", "exact"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ODD_TABLES)
def test_an_odd_table_gives_a_trace_that_adds_up(name, algorithm, arithmetic):
    table = pd.DataFrame(ODD_TABLES[name])
    trace = getattr(tracer, algorithm)(table, arithmetic=arithmetic)
    assert wrong_lines(trace.to_text(width=100_000, detail="full")) == []
    assert "<html" in trace.to_html()
    predictions = trace.predict(table).astype(float)
    assert np.all(abs(predictions - table["y"].mean()) <= np.ptp(table["y"]) + 1e-16)
    if algorithm == "tree" and len(table) == 4:
        assert [leaf.rows for leaf in trace.trees[0].root.children] == [(1, 2), (3, 4)]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_one_class_is_a_single_leaf_or_a_clear_error(algorithm):
    table = {"x": [1, 2, 3], "y": ["a", "a", "a"]}
    if "boost" in algorithm:
        with pytest.raises(tracer.TracerError, match="nothing to boost"):
            getattr(tracer, algorithm)(table)
    else:
        assert "predict a" in getattr(tracer, algorithm)(table).to_text()


def test_boosting_that_runs_away_is_stopped_with_advice():
    with pytest.raises(tracer.TracerError, match="Lower --learning-rate"):
        tracer.boost("co2", learning_rate=1e6, n_estimators=100)
