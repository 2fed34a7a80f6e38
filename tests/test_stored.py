"""Files of format_version 1 must open for ever. Add files here, but never remake these."""

import json
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest

import tracer

STORED = Path(__file__).with_name("stored")
FIGURES = {
    "tree.json": ("root.split", "Outlook"),
    "forest.json": ("round1.out_of_bag", (3, 5)),
    "boost.json": ("round1.row3.prediction", Fraction(186)),
    "xgboost.json": ("round1.class2.root.split", "x < 2.5"),
    "adaboost.json": ("round1.row5.weight", Fraction(1, 2)),
    "learners.json": ("round3.learner", "x < 4"),
    "apply.json": ("new1.prediction", Fraction(2, 5)),
    "tree-features.json": ("round2.root.split", "Wind"),
    "j48.json": ("root.branch_errors", pytest.approx(6.3349691)),
    "default_branch.json": ("round1.root.split", "x = B (missing: yes)"),
    "split.json": ("criterion1.split2.gain", Fraction(1, 6)),
    "vote.json": ("row2.prediction", "b"),
    "chance.json": ("left_out", 0.31640625),
    "counts.json": ("root.split", "X"),
    "stack.json": ("member1.row2.out_of_fold", Fraction(185, 2)),
    "language.json": ("root.split", "a <= 2.5"),
    "recipe.toml": ("round1.row3.prediction", 186),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_stored_file_opens(name):
    trace, (address, value) = tracer.load(STORED / name), FIGURES[name]
    assert trace.figures[address] == value
    assert trace.to_text(detail="full")


def test_a_stored_folder_is_marked_in_the_language_of_its_own_catalogue():
    answers = {"root": "SqFeet <= 925", "root.1": "feuille 1272.5", "root.2": "leaf 2000"}
    assert "Réponses : 3 justes." in str(tracer.check(STORED / "homework-language", answers))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.name)
def test_a_stored_trace_fits_the_schema_and_predicts_as_it_did(path):
    content = json.loads(path.read_bytes())
    jsonschema.validate(content, json.loads((STORED / "../../docs/trace.schema.json").read_bytes()))
    now = json.loads(tracer.load(path).to_json())
    assert now["results"]["predictions"] == pytest.approx(content["results"]["predictions"])
