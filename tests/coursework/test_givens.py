"""Homework on listed learners, on given trees, and on a forest's own features."""

import math

import pytest

import tracer
from tests.coursework.cases import ARITHMETIC, key_to, paper_of, statuses
from tests.coursework.cases import toml as typed
from tracer.coursework.quiz import Quiz
from tracer.solutions.output import document_of
from tracer.solutions.solution import open_source

POINTS = {"x": [1, 5, 3, 7, 5, 8, 2], "c": list("aabbaba"), "y": [1, 1, -1, -1, 1, 1, -1]}
RULES = ["x < 2", "x < 6", "x > 4", "c = a and x > 2", "true"]
TREE = "x < 4\n  yes: c\n    a: ?\n    b: -1\n  no: 1\n"
STUMPS = "x < 4\n yes: 2\n no: 6\n\nx < 2.5\n yes: 1\n no: 4\n\nc = a\n yes: 3\n no: 8\n"
RECIPES = {
    "learners": {"algorithm": "adaboost", "data": POINTS, "learners": RULES, "n_estimators": 2},
    "tree": {"algorithm": "apply", "data": POINTS, "trees": TREE},
    "bare trees": {"algorithm": "apply", "trees": STUMPS},
    "forest": {
        "algorithm": "forest",
        "data": "co2",
        "tree_features": [["Cylinders"], ["Car type", "Fuel type"]],
        "bootstrap": False,
        "max_depth": 1,
    },
}


def recipe(folder, name, **more):
    lines = (f"{key} = {typed(value)}\n" for key, value in (RECIPES[name] | more).items())
    (folder / "hw.toml").write_text("".join(lines), encoding="utf-8")
    return folder / "hw.toml"


@pytest.mark.parametrize("mode", ARITHMETIC)
@pytest.mark.parametrize("name", RECIPES)
def test_the_key_earns_every_point(name, mode, tmp_path):
    path = recipe(tmp_path, name, **ARITHMETIC[mode])
    tracer.homework(path, tmp_path / "out", format="markdown")
    assert set(statuses(tracer.check(tmp_path / "out", key_to(paper_of(path)))).values()) == {
        "correct"
    }


@pytest.mark.parametrize("name", RECIPES)
def test_variants_differ_and_are_marked_by_their_own_keys(name, tmp_path):
    tracer.homework(recipe(tmp_path, name), tmp_path / "out", variants=2, format="markdown")
    paths = sorted((tmp_path / "out" / "recipes").iterdir())
    first, second = (key_to(paper_of(path)) for path in paths)
    assert first != second
    assert set(statuses(tracer.check(paths[1], second)).values()) == {"correct"}


def test_a_learner_is_named_or_numbered_and_a_wrong_one_is_followed(tmp_path):
    path = recipe(tmp_path, "learners")
    assert key_to(paper_of(path))["round1.learner"] == "x > 4"
    for answer in ("3", "X>4"):
        assert (
            statuses(tracer.check(path, {"round1.learner": answer}))["round1.learner"] == "correct"
        )
    slip = {"round1.learner": "true", "round1.error": "3/7", "round1.alpha": math.log(4 / 3) / 2}
    marks = statuses(tracer.check(path, slip))
    assert [marks[address] for address in slip] == ["wrong", "follows", "follows"]


def test_a_sheet_draws_the_tree_and_keeps_its_open_leaf_open(tmp_path):
    path = recipe(tmp_path, "tree")
    tracer.homework(path, tmp_path / "out", format="markdown")
    sheet = (tmp_path / "out" / "sheet.md").read_text(encoding="utf-8")
    assert ("?" in sheet, "candidate" in sheet, "rows]" in sheet) == (True, False, False)
    key = key_to(paper_of(path))
    assert [address for address in key if address.endswith(".value")] == ["root.1.1.value"]
    assert key["actual2.predicted2.confusion"] == "3"


@pytest.mark.parametrize(
    ("name", "among"),
    [
        ("learners", ["learner2.mistakes", "undominated", "round1.learner", "round2.alpha"]),
        ("tree", ["root.1.1.value", "row3.prediction", "error_rate", "new1.prediction"]),
        ("bare trees", ["new1.prediction"]),
    ],
)
def test_the_stepper_asks_and_takes_the_right_answers(name, among, tmp_path):
    solution = open_source(recipe(tmp_path, name), {"predict": "x=3,c=a"})
    quiz, figures = Quiz(solution), tracer.Trace(solution).figures
    for section in document_of(solution, is_stepped=True).sections:
        for address in (address for step in section.steps for address in quiz.waiting(step)):
            right = figures[str(address)]
            text = " ".join(map(str, right)) or "none" if isinstance(right, tuple) else str(right)
            assert quiz.question(address) and quiz.answer(address, text).status == "correct"
    assert set(among) <= {mark.address for mark in quiz.marks}
