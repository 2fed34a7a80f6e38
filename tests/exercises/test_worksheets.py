"""Exercises without a table of rows get all that the others have."""

import csv
import json

import jsonschema
import pytest
import tomli_w

import tracer
from tests.support.command import ROOT
from tests.support.pocket_calculator import redo, wrong_lines
from tests.support.tex import compile_and_check, needs_tex
from tracer.coursework.quiz import Quiz
from tracer.solutions import output

SCHEMA = json.loads((ROOT / "docs/trace.schema.json").read_bytes())
SPLITS = ["A_1=l&r:7,1,2|%:2,6,3|none:0,0,0", "<b>=4,4,1|5,3,4"]
SIGNS = {"h1": [1, 1, -1], "h2": [-1, 1, -1], "h3": [1, -1, 1], "y": [1, -1, -1]}
COUNTS = {"X": list("aabb"), "Y": [0, 1, 0, 1], "+": [20, 3, 9, 2], "-": [4, 12, 6, 25]}
RECIPES = {
    "split": {"splits": SPLITS, "criterion": ["gini", "entropy", "gain_ratio"]},
    "split nodes": {"splits": ["1,5", "3,4"]},
    "split pruned": {"splits": ["a:5,1|b:2,3|c:4,0|d:0,0"], "prune": "c45"},
    "split penalised": {"splits": ["A=9,4|3,4", "B=12,1|0,7"], "prune": "pessimistic"},
    "vote": {"data": SIGNS, "target": "y", "errors": [0.3, 0.21, 0.14]},
    "vote numbers": {
        "data": {"a": [10, 21], "b": [14, 26], "y": [11, 25]},
        "target": "y",
        "weights": [2, 1],
    },
    "vote listed": {"probabilities": [0.1, 0.55, 0.6], "classes": ["$", "#"]},
    "vote many": {"probabilities": [[0.2, 0.5, 0.3], [0.6, 0.3, 0.1]], "weights": [3, 4]},
    "vote table": {
        "data": {"a": [0.9, 0.3], "b": [0.4, 0.6], "c": [0.4, 0.3]},
        "voting": "probability",
    },
    "chance": {"rows": [5, 100], "members": [3, 4], "error": [0.2], "errors": [0.1, 0.15, 0.6]},
    "tree counts": {"data": COUNTS, "counts": ["+", "-"], "max_depth": 1},
    "tree formula": {"formula": "A or (B and C)", "homework": {"allow": ["ties"]}},
}
MODES = [{}, {"arithmetic": "exact"}, {"arithmetic": "hand", "digits": 3}]
each_recipe = pytest.mark.parametrize("name", RECIPES)


@pytest.fixture
def recipe(tmp_path):
    def write(name, **more):
        path = tmp_path / "recipe.toml"
        path.write_text(
            tomli_w.dumps({"algorithm": name.split()[0], **more, **RECIPES[name]}), "utf-8"
        )
        return path

    return write


@each_recipe
def test_every_equation_survives_a_calculator_and_a_saved_trace_reads_the_same(
    name, recipe, tmp_path
):
    for mode in MODES:
        trace = tracer.load(recipe(name, **mode))
        trace.save(tmp_path / "saved.json")
        saved = tracer.load(tmp_path / "saved.json")
        assert dict(saved.figures) == dict(trace.figures)
        for detail in ("summary", "brief", "steps", "full"):
            text = trace.to_text(width=10_000, detail=detail)
            assert wrong_lines(text) == []
            assert saved.to_text(width=10_000, detail=detail) == text
        assert list(redo(text))
    jsonschema.validate(json.loads(trace.to_json()), SCHEMA)
    assert "<b>" not in trace.to_html()
    assert trace.to_markdown().startswith("# ")


def test_a_saved_figure_that_was_changed_is_refused(tmp_path):
    content = json.loads(tracer.chance(rows=5).to_json())
    content["figures"]["left_out"] = 0.5
    (tmp_path / "saved.json").write_text(json.dumps(content))
    with pytest.raises(tracer.TracerError, match="left_out doesn"):
        tracer.load(tmp_path / "saved.json")


@needs_tex
@pytest.mark.parametrize("name", ["split", "vote", "chance"])
def test_the_latex_compiles(name, recipe):
    assert "Solution" in compile_and_check(tracer.load(recipe(name)).to_latex())


def key_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {line["address"]: line["answer"] for line in csv.DictReader(file)}


@each_recipe
def test_each_student_gets_other_answers_and_the_key_earns_full_marks(name, recipe, tmp_path):
    folder = tmp_path / "homework"
    tracer.homework(recipe(name), folder, variants=3, format="markdown")
    keys = sorted((folder / "keys").glob("*.csv"))
    assert len({key.read_bytes() for key in keys}) == 3
    for key in keys:
        report = tracer.check(folder / "recipes" / f"{key.stem}.toml", key)
        assert report.points == report.possible > 0


def test_a_slip_in_a_branch_is_followed_through(recipe, tmp_path):
    path = tmp_path / "split.toml"
    path.write_text('algorithm = "split"\nsplits = ["A=3,1|1,3", "B=4,2|0,2"]\ncriterion = "gini"')
    answers = {"split1.branch1.impurity": "0", "split1.weighted_impurity": "0.1875"}
    answers |= {"split1.gain": "0.3125", "winner": "split a", "split2.gain": "1/3"}
    marks = {m.address: (m.status, m.slip) for m in tracer.check(path, answers).marks if m.answer}
    assert [marks[address][0] for address in answers] == [
        "wrong",
        "follows",
        "follows",
        "wrong",
        "wrong",
    ]
    assert marks["split2.gain"][1] == "impurity_for_gain"
    del answers["split2.gain"]
    assert {m.address: m.status for m in tracer.check(path, answers).marks}["winner"] == "follows"


def test_a_wrong_alpha_is_followed_through_to_the_vote(recipe):
    answers = {"member2.alpha": "2", "class1.row3.votes": "2.4236", "row1.prediction": "-1"}
    marks = {m.address: m.status for m in tracer.check(recipe("vote"), answers).marks}
    assert [marks[address] for address in answers] == ["wrong", "follows", "follows"]


@each_recipe
def test_the_quiz_asks_for_figures_and_takes_the_right_ones(name, recipe):
    trace = tracer.load(recipe(name))
    quiz, document = Quiz(trace._solution), output.document_of(trace._solution)
    for step in (step for section in document.sections for step in section.steps):
        for address in quiz.waiting(step):
            assert str(quiz.question(address)).startswith("Give the ")
            quiz.answer(address, str(trace.figures.get(str(address), "leaf")))
    assert {mark.status for mark in quiz.marks} == {"correct"}
