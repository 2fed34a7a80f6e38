"""Variants can be required to do something, and say so if they can't."""

import pytest

import tracer
from tests.coursework.cases import co2
from tracer.basics.addresses import read_address
from tracer.coursework.papers.assignment import read_assignment
from tracer.coursework.variants import search
from tracer.coursework.variants.conditions import Condition


def start(paper):
    return paper.answers.get(read_address("init"))


def test_a_condition_holds_from_when_it_is_required(tmp_path, monkeypatch):
    high = Condition("high", lambda paper: int(start(paper) <= 165), "none is high.")
    variants = search.Variants(read_assignment(co2(tmp_path, n_estimators=1)), [high])
    assert all(start(variants.paper_for(name)) > 165 for name in "ABC")

    monkeypatch.setattr(search, "_EFFORT", 200)
    variants.require(Condition("never", lambda paper: 1, "it can't be.", is_slow=True))
    with pytest.raises(tracer.TracerError, match="Screening failed on never: it can't be"):
        variants.paper_for("D")
