"""Homework on a stack."""

import pytest
import tomli_w

import tracer
from tests.support.pocket_calculator import wrong_lines
from tracer.coursework.quiz import Quiz
from tracer.solutions import output

STUMPS = ["tree:max_depth=1", "tree:max_depth=1,features=Cylinders"]
CAR = "Car type=2 Door,Fuel type=Gasoline,Cylinders=7"
RECIPES = {
    "linear": {"data": "co2", "members": STUMPS, "predict": CAR},
    "handed": {"data": "co2", "members": [STUMPS[0], "forest"], "folds": 2, "validation": [2]},
    "classes": {
        "data": "weather",
        "members": ["tree:max_depth=1,features=Outlook", "tree:max_depth=1,features=Humidity"],
        "meta": "tree:max_depth=1",
        "folds": 2,
    },
}


@pytest.fixture
def recipe(tmp_path):
    def write(name, **more):
        path = tmp_path / "recipe.toml"
        path.write_text(tomli_w.dumps({"algorithm": "stack", **RECIPES[name], **more}), "utf-8")
        return path

    return write


def marks_for(recipe, answers):
    marks = {mark.address: (mark.status, mark.slip) for mark in tracer.check(recipe, answers).marks}
    return [marks[address] for address in answers]


@pytest.mark.parametrize("name", RECIPES)
def test_each_student_gets_other_answers_and_the_key_earns_full_marks(name, recipe, tmp_path):
    folder = tmp_path / "homework"
    tracer.homework(recipe(name), folder, variants=2, format="markdown")
    keys = sorted((folder / "keys").glob("*.csv"))
    assert len({key.read_bytes() for key in keys}) == 2
    for key in keys:
        report = tracer.check(folder / "recipes" / f"{key.stem}.toml", key)
        assert report.points == report.possible > 0
    sheet, key = (
        (folder / "sheets" / f"{keys[0].stem}.md").read_text("utf-8"),
        keys[0].read_text("utf-8"),
    )
    assert "member1.row1.out_of_fold" in key and "geometric mean" not in sheet
    assert ("You need not fit member 2" in sheet) == (name == "handed") != ("member2.row1" in key)


def test_a_slip_is_followed_through_both_levels(recipe):
    slipped = {"member1.row1.out_of_fold": "236.67"}
    own = tracer.load(recipe("linear", given=slipped)).figures
    later = (
        "member1.with2.products member1.coefficient member2.coefficient intercept new1.prediction"
    )
    answers = slipped | {address: f"{own[address]:.4f}" for address in later.split()}
    assert marks_for(recipe("linear"), answers) == [
        ("wrong", "not_held_out"),
        *[("follows", None)] * 5,
    ]
    # −71.1975 + 0.90883 × 200 + 0.64358 × 257.5
    answers = {"member1.new1.prediction": "200", "new1.prediction": "276.29"}
    assert [status for status, _ in marks_for(recipe("linear"), answers)] == ["wrong", "follows"]


def test_common_slips_are_named(recipe):
    for address, answer, slip in (
        ("member1.with1.products", "183206.25", "not_centred"),
        ("member1.coefficient", "0.9683", "one_at_a_time"),
        ("new1.prediction", "380.81", "no_intercept"),
    ):
        assert marks_for(recipe("linear"), {address: answer}) == [("wrong", slip)]


def test_rounded_working_is_right_and_a_member_s_own_nodes_are_not_asked(recipe):
    hand = tracer.load(recipe("linear", arithmetic="hand", digits={"default": 2, "weight": 4}))
    asked = "member2.row1.out_of_fold member2.with2.products member1.coefficient intercept"
    answers = {address: f"{hand.figures[address]:.4f}" for address in asked.split()}
    assert {status for status, _ in marks_for(recipe("linear"), answers)} == {"correct"}
    assert tracer.check(recipe("linear"), {"meta.root.gain": "1", "member1.root": "x"}).points == 0


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("mode", [{}, {"arithmetic": "exact"}, {"arithmetic": "hand", "digits": 2}])
def test_the_working_survives_a_calculator_and_the_quiz_takes_its_figures(name, mode, recipe):
    trace = tracer.load(recipe(name, **mode))
    for detail in ("brief", "full"):
        assert wrong_lines(trace.to_text(width=10_000, detail=detail)) == []
    quiz, document = Quiz(trace._solution), output.document_of(trace._solution, is_stepped=True)
    for step in (step for section in document.sections for step in section.steps):
        for address in quiz.waiting(step):
            assert str(quiz.question(address)).startswith("Give the ")
            quiz.answer(address, str(trace.figures[str(address)]))
    assert len(quiz.marks) > 10 and {mark.status for mark in quiz.marks} == {"correct"}
