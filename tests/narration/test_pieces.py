"""A solution is made of named pieces, which can be listed unmade and made alone."""

import subprocess
import sys

import pytest

import tracer
from tracer.basics.addresses import read_address
from tracer.narration.documents import plans_of, story_of
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import Name, pieces_in
from tracer.narration.workings import step_name, working_of, working_piece
from tracer.steps.figures import Figures

RUNS = [
    ("tree", "weather", {"preset": "id3"}, "root.candidates tree model importance"),
    ("forest", "loan", {"n_estimators": 2}, "round2.sample round2.tree out_of_bag rounds"),
    ("boost", "co2", {"n_estimators": 2}, "data init round1.residuals round2.update"),
    ("xgboost", "rent", {"n_estimators": 2}, "conventions round2.root.candidates"),
    ("adaboost", "loan", {"n_estimators": 2}, "round1.alpha round2.weights"),
]


def pieces_of(story):
    return pieces_in(plans_of(story, range(1, story.round_count() + 1)))


def story(algorithm, data, settings):
    run = getattr(tracer, algorithm)(data, **settings)._run
    return story_of(run, run.problem.settings)


@pytest.mark.parametrize(("algorithm", "data", "settings", "some"), RUNS)
def test_pieces_have_their_own_names_and_are_listed_unmade(
    algorithm, data, settings, some, monkeypatch
):
    told = story(algorithm, data, settings)
    monkeypatch.delattr(Narrator, "text")
    names = [piece.name for piece in pieces_of(told)]
    assert len(set(names)) == len(names)
    assert [Name.read(str(name)) for name in names] == names
    assert set(some.split()) <= set(map(str, names))


@pytest.mark.parametrize("case", RUNS)
def test_a_piece_alone_is_the_same_whatever_came_before(case):
    told = story(*case[:3])
    first = [piece.alone(told.n) for piece in pieces_of(told)]
    assert list(told.round(1)) == list(story(*case[:3]).round(1))
    assert [piece.alone(told.n) for piece in pieces_of(told)] == first


@pytest.mark.parametrize("case", RUNS)
def test_a_figure_is_found_in_the_step_that_works_it_out(case):
    told = story(*case[:3])
    steps = [*told.start(), *told.round(1), *told.ending()]
    worked = [(b.address, s.name) for s in steps for b in s.blocks if getattr(b, "address", None)]
    assert worked
    assert [(text, step_name(told, read_address(text))) for text, name in worked] == worked


def test_a_row_that_the_document_does_not_work_has_a_working():
    told, address = story(*RUNS[2][:3]), read_address("round2.row3.residual")
    piece = working_piece(told, address)
    (equation,) = piece.alone(told.n)
    assert str(piece.name) == "round2.row3.residual.working"
    assert float(equation.result.text) == pytest.approx(Figures(told.run)[address], abs=0.005)
    assert working_of(told, address).name == "round2.residuals"


def test_only_the_family_that_runs_is_imported():
    program = "import sys, tracer; tracer.adaboost('loan').to_text(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "tracer.narration.adaboost" in modules
    assert not {"tracer.narration.bagging", "tracer.narration.boosting"} & set(modules)
