"""The preset's promise: scikit-learn's trees, or a first difference at a tie or a zero gain."""

from collections import Counter

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier

import tracer
from tests.parity.cases import FAMILIES, scikit_case
from tests.parity.comparing import compare
from tracer.engine.draws import Draws
from tracer.libraries.scikit_learn import ScikitLearnConventions, VisitingOrder
from tracer.scoring.conventions import Conventions
from tracer.scoring.criteria.classes import Gini
from tracer.scoring.losses import HuberLoss
from tracer.scoring.scan import Scorer

CASES = 400


def seeds_of(family):
    return range(list(FAMILIES).index(family), CASES, len(FAMILIES))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_promise_holds_node_by_node(family):
    outcomes = {seed: compare(scikit_case(seed)) for seed in seeds_of(family)}
    assert {seed: o.where for seed, o in outcomes.items() if o.verdict == "broken"} == {}
    # The promise would be empty if most runs parted early.
    assert Counter(o.verdict for o in outcomes.values())["same"] >= 0.8 * len(outcomes)
    assert sum(o.nodes for o in outcomes.values()) > 500


def reversed_deal(self, address, is_constant, deal=VisitingOrder.deal):
    return deal(self, address, is_constant)[::-1]


def shifted_draw(self, rows, count, weights=None, draw=Draws.with_replacement):
    return (draw(self, rows, count, weights) + 1) % rows


@pytest.mark.parametrize(
    ("family", "owner", "name", "fault"),
    [
        ("tree", Gini, "of_shares", lambda self, shares: 1 - sum(p**3 for p in shares)),
        ("tree", ScikitLearnConventions, "midpoint", lambda self, lower, upper: lower),
        ("tree", VisitingOrder, "_next", lambda self: 0),
        ("forest", Scorer, "_is_enough", lambda self, size, cover: size > 0),
        ("forest", ScikitLearnConventions, "counts_distinct_rows", lambda self: False),
        ("bagging", Draws, "with_replacement", shifted_draw),
        ("boost", HuberLoss, "clipped", lambda self, values: values),
        ("boost", ScikitLearnConventions, "starting_quantile", Conventions.starting_quantile),
        ("adaboost", ScikitLearnConventions, "vote_probabilities", Conventions.vote_probabilities),
    ],
)
def test_a_broken_engine_breaks_the_promise(monkeypatch, family, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    assert any(compare(scikit_case(seed)).verdict == "broken" for seed in seeds_of(family))


def test_ties_go_the_library_s_way_only_in_its_visiting_order(monkeypatch):
    def ties_lost():
        return sum(compare(scikit_case(seed)).verdict == "tie" for seed in seeds_of("tree"))

    in_order = ties_lost()
    monkeypatch.setattr(VisitingOrder, "deal", reversed_deal)
    assert ties_lost() > 2 * in_order


def test_a_boosted_score_of_zero_is_the_second_class():
    X, y = [[0.0], [0.0]], [0, 1]
    expected = GradientBoostingClassifier(n_estimators=1).fit(X, y).predict(X)
    assert np.array_equal(tracer.boost(X, y, preset="sklearn").predict(X), expected)
