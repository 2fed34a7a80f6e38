"""Tracer's xgboost against the library's exact method."""

from collections import Counter

import pytest

import tracer
from tests.parity.cases import xgboost_case
from tests.parity.comparing import compare
from tracer.algorithms import xgboost
from tracer.scoring.criteria import Similarity

SEEDS = range(120)


def test_it_builds_the_library_s_trees_ties_aside():
    outcomes = {seed: compare(xgboost_case(seed)) for seed in SEEDS}
    assert {seed: o.where for seed, o in outcomes.items() if o.verdict == "broken"} == {}
    assert Counter(o.verdict for o in outcomes.values())["same"] >= 0.9 * len(SEEDS)


def halved_gain(self, parent, children, gain=Similarity.gain):
    return gain(self, parent, children) / 2


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (Similarity, "gain", halved_gain),
        (Similarity, "impurity", lambda self, totals: totals[1] ** 2 / (totals[0] + 1)),
        (xgboost, "prune", lambda node, gamma: None),
    ],
)
def test_a_broken_engine_builds_other_trees(monkeypatch, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    assert any(compare(xgboost_case(seed)).verdict == "broken" for seed in SEEDS)


def test_residuals_that_cancel_on_both_sides_make_no_split():
    X, y = [[1], [1], [1], [2], [2], [2]], [0.1, 0.2, 0.6, 0.6, 0.1, 0.2]
    assert tracer.xgboost(X, y).trees[0].root.split is None
