import pytest

import tracer
from tests.support.random_runs import ALGORITHMS

TABLES = ("rows", "rounds", "nodes", "candidates")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("data", "arithmetic"), [("co2", "exact"), ("loan", "float")])
def test_each_table_has_a_line_for_each_thing(algorithm, data, arithmetic):
    trace = getattr(tracer, algorithm)(data, arithmetic=arithmetic)
    rows, rounds, nodes, candidates = map(trace.to_frame, TABLES)
    every_node = [node for tree in trace.trees for node in tree.nodes]
    assert len(rows) == len(trace.rounds) * len(tracer.dataset(data))
    assert rounds["round"].tolist() == list(range(1, len(trace.rounds) + 1))
    assert nodes["address"].tolist() == [node.address for node in every_node]
    assert len(candidates) == sum(len(node.candidates) for node in every_node)
    assert candidates["chosen"].sum() == nodes["split"].notna().sum()


def test_the_lines_hold_the_figures_of_their_addresses():
    trace = tracer.boost("co2", max_depth=2)
    for line in trace.to_frame("rows").itertuples():
        assert line.residual == trace.figures[f"round{line.round}.row{line.row}.residual"]
        assert line.prediction == trace.figures[f"round{line.round}.row{line.row}.prediction"]
    for line in trace.to_frame("candidates").itertuples():
        assert line.gain == trace.figures[f"{line.address}.candidate{line.candidate}.gain"]


@pytest.mark.parametrize(
    ("algorithm", "data", "table", "columns"),
    [
        ("tree", "co2", "rows", "round row target prediction"),
        ("forest", "co2", "rows", "round row target prediction times_drawn"),
        ("boost", "iris", "rows", "round class row target residual prediction probability"),
        ("adaboost", "loan", "rows", "round row target prediction weight_before weight"),
        ("forest", "co2", "rounds", "round leaves sample out_of_bag"),
        ("xgboost", "co2", "rounds", "round leaves loss"),
        ("adaboost", "loan", "rounds", "round leaves error alpha"),
        ("tree", "co2", "nodes", "round address depth size impurity value split gain stop_reason"),
    ],
)
def test_columns(algorithm, data, table, columns):
    assert list(getattr(tracer, algorithm)(data).to_frame(table)) == columns.split()


def test_a_table_with_no_lines_keeps_its_columns():
    empty = tracer.tree([[1], [2]], [5, 5]).to_frame("candidates")
    assert empty.empty
    assert list(empty) == list(tracer.tree("co2").to_frame("candidates"))


def test_a_misspelt_table():
    with pytest.raises(tracer.TracerError, match='Did you mean "nodes"'):
        tracer.tree("co2").to_frame("node")
