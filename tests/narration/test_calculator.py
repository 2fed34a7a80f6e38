"""Every printed equation gives its printed result, from its printed operands."""

import random

import pytest

import tracer
from tests.support.command import ROOT
from tests.support.pocket_calculator import calculate, redo, wrong_lines
from tests.support.random_runs import ALGORITHMS, random_run
from tracer.basics.addresses import read_address
from tracer.narration import documents
from tracer.narration.figures.printing import Printer
from tracer.narration.pieces import made


def kind_of(address):
    return read_address(address).kind.word


WIDE = 100_000
SEEDS = range(14)


@pytest.fixture(autouse=True)
def no_working_is_left_out(monkeypatch):
    """A working that misses its result is dropped from the page, which must never be needed."""
    nearest = Printer.nearest

    def strict(self, working, result):
        found = nearest(self, working, result)
        assert found is not None, f"{working} doesn't come to {result}"
        return found

    monkeypatch.setattr(Printer, "nearest", strict)


def traced(algorithm, seed, mode, **more):
    table, settings = random_run(seed, algorithm)
    digits = random.Random(seed).choice([2, 3, 4, {"default": 3, "leaf": 1}, None, None, 0, 1, 6])
    if mode == "hand":
        digits = digits if digits not in (None, 0, 1) else 3
    settings |= {"arithmetic": mode, "digits": digits, "predict": table.iloc[:2, :-1], **more}
    try:
        return getattr(tracer, algorithm)(table, "y", **settings)
    except tracer.TracerError as error:
        assert "more --digits" in str(error) or "fractions have grown" in str(error)
        return None


@pytest.mark.parametrize("mode", ["float", "exact", "hand"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_equation_survives_a_calculator(algorithm, mode, seeds=SEEDS):
    sums = 0
    for seed in seeds:
        if trace := traced(algorithm, seed, mode):
            text = trace.to_text(width=WIDE, detail="full" if seed % 3 else "steps")
            assert wrong_lines(text) == [], f"seed {seed}"
            assert "−0.00 " not in text.replace("\n", " ")
            sums += len(list(redo(text)))
    assert sums > 5 * len(seeds)


def each_on_its_own_line(trace, monkeypatch):
    """In brief, with the equations that it writes within prose set out for the calculator."""
    with monkeypatch.context() as patch:
        patch.setattr(documents, "laid_out", lambda n, plans, for_page: made(n, plans))
        return trace.to_text(width=WIDE, detail="brief")


@pytest.mark.parametrize("mode", ["float", "exact", "hand"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_equation_in_brief_survives_too(algorithm, mode, monkeypatch):
    sums = 0
    for trace in filter(None, (traced(algorithm, seed, mode) for seed in range(6))):
        text = each_on_its_own_line(trace, monkeypatch)
        assert wrong_lines(text) == []
        printed = trace.to_text(width=WIDE, detail="brief")
        lines = [line.strip() for line, *_figures in redo(text)]
        assert [line for line in lines if line not in printed] == []
        sums += len(lines)
    assert sums > 6


@pytest.mark.parametrize("data", ["iris", ROOT / "examples" / "golf_gap.csv"])
def test_j48_in_brief_survives_too(data, monkeypatch):
    text = each_on_its_own_line(tracer.tree(data, preset="j48"), monkeypatch)
    assert wrong_lines(text) == []
    assert len(list(redo(text))) > 8


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_equations_hold_downstream_of_a_given_figure(algorithm, seeds=SEEDS):
    kinds = (
        "init",
        "residual",
        "gain",
        "impurity",
        "value",
        "prediction",
        "alpha",
        "weight",
        "error",
    )
    for seed in seeds:
        plain = traced(algorithm, seed, "float")
        figures = plain.figures
        numbers = [a for a in figures if kind_of(a) in kinds and isinstance(figures[a], float)]
        has_own_step = algorithm in ("boost", "xgboost")
        givable = [
            a for a in numbers if kind_of(a) != "prediction" or (has_own_step and "round" in a)
        ]
        givable = [a for a in givable if not (kind_of(a) == "alpha" and "root" in a)]
        inner = {f"{n.address}.value" for t in plain.trees for n in t.nodes if n.children}
        address = random.Random(seed).choice([a for a in givable if a not in inner])
        given = {address: round(figures[address] * 0.8, 3)}
        start = {"init": None} if kind_of(address) == "init" else {}
        trace = traced(algorithm, seed, "float", given=given, **start)
        assert wrong_lines(trace.to_text(width=WIDE, detail="full")) == [], (seed, address)


@pytest.mark.parametrize(
    ("algorithm", "data", "settings"),
    [
        ("boost", "sine", {"n_estimators": 30}),
        ("boost", "sine", {"loss": "huber", "subsample": 0.5}),
        ("forest", "diabetes", {"n_estimators": 12, "max_depth": 4, "test_size": 0.25}),
        ("adaboost", "iris", {"n_estimators": 12}),
        ("adaboost", "sine", {"n_estimators": 12}),
        ("xgboost", "iris", {"test_size": 0.2}),
        ("tree", "iris", {"ccp_alpha": 0.01, "criterion": "gain_ratio"}),
    ],
)
def test_abridged_sums_of_big_tables_survive_too(algorithm, data, settings):
    text = getattr(tracer, algorithm)(data, **settings).to_text(width=WIDE)
    assert wrong_lines(text) == []
    assert len(list(redo(text))) > 5


def test_the_calculator_finds_a_wrong_line():
    assert calculate("½ ln((1 − 1/5) / (1/5)) − |−2|² × 3/6") == pytest.approx(-1.3068528)
    assert wrong_lines("    F₁ = 161.67 + 0.1 × 50.83 = 166.75") == []
    assert len(wrong_lines("    Δ = 1372.22 − 2/3 × 306.25 = 1168.06")) == 1
