"""An exam's file, its folder, and what is refused."""

import shutil

import pytest

import tracer
from tests.exams.papers import EXAMPLES, exam_file, example, set_exam, text_of
from tests.support.command import ROOT, command, refusal
from tests.support.tex import compile_and_check, needs_tex

START = example("co2", questions=["init", "round1.residuals"])


def test_a_stored_exam_opens(tmp_path):
    made = tracer.exam(ROOT / "tests" / "stored" / "exam.toml", tmp_path, format="markdown")
    assert (made.versions, made.points) == (("A", "B"), 13)
    assert "You have 45 minutes." in text_of(made, "B") and r"\sum" in text_of(made, "B")
    assert "**55.00** (row 1)" in text_of(made, "A-scheme")


def test_the_command(tmp_path):
    path, out = exam_file(tmp_path, START, versions=3), tmp_path / "out"
    done = command("exam", path, "--versions", "X, Y", "--format", "latex", "-o", out)
    assert done == (0, f"Wrote 2 versions of an exam of 3 points to {out}: 6 files.\n", "")
    assert {p.name for p in out.glob("*.tex")} == {"X.tex", "X-scheme.tex", "Y.tex", "Y-scheme.tex"}
    assert "needs a folder" in refusal("exam", path)
    assert "tracer exam" in refusal("homework", path, "-o", out)
    assert "This is a recipe" in refusal("exam", EXAMPLES / "co2.toml", "-o", out)


@pytest.mark.parametrize(
    ("exercises", "keys", "message"),
    [
        ([], {}, "needs a list of recipes"),
        ([START], {"minuts": 5}, 'Did you mean "minutes"?'),
        ([START], {"minutes": "soon"}, "minutes must be a whole number"),
        ([START], {"marks": "quarter"}, "marks must be one of half, whole"),
        ([START], {"versions": ["A", "a"]}, "different names"),
        ([START], {"versions": ["../A"]}, "letters and digits"),
        ([START], {"versions": 27}, "up to 26"),
        ([START], {"language": "xx"}, "language"),
        ([START], {"format_version": 2}, "Install a newer release"),
        ([START, {"recipe": "gone.toml"}], {}, "Exercise 2: Cannot read"),
        ([{"points": 3}], {}, "Exercise 1: It must name a recipe"),
        ([START | {"pionts": 3}], {}, 'Did you mean "points"?'),
        ([START | {"minutes": 3}], {}, "minutes is for the whole exam"),
        ([START | {"points": 0.5}], {}, "can't be shared among its 2 parts"),
        ([START | {"points": 2.5}], {"marks": "whole"}, "in steps of 1"),
        ([START, example("sine_tree")], {}, "Exercise 2: The table has 80 rows"),
        ([START | {"text": "{{nothing}}"}], {}, "Exercise 1: "),
    ],
)
def test_a_fault_is_named_before_anything_is_written(tmp_path, exercises, keys, message):
    path = exam_file(tmp_path, *exercises, **keys)
    assert message in refusal("exam", path, "--format", "markdown", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_edit_is_not_lost_and_no_input_is_written_over(tmp_path):
    made = set_exam(tmp_path, START)
    (made.folder / "exam.md").write_text("mine")
    with pytest.raises(tracer.TracerError, match=r"exam\.md has been edited"):
        set_exam(tmp_path, START, title="Another")
    tracer.exam(tmp_path / "final.toml", made.folder, format="markdown", force=True)
    assert text_of(made).startswith("# Another")

    letterhead = shutil.copy(EXAMPLES / "own_words" / "letterhead.tex", tmp_path / "exam.tex")
    with pytest.raises(tracer.TracerError, match="an input of this run"):
        tracer.exam(
            exam_file(tmp_path, START, latex="exam.tex"), tmp_path, format="latex", force=True
        )
    assert "{{paper}}" in letterhead.read_text()


@needs_tex
def test_a_letterhead_goes_round_the_paper_and_names_stay_text(tmp_path):
    title, letterhead = r"R&D 100% \exam_#1", str(EXAMPLES / "own_words" / "letterhead.tex")
    path = exam_file(tmp_path, START | {"title": "a$b"}, title=title, latex=letterhead, versions=1)
    made = tracer.exam(path, tmp_path / "out", format="latex")
    pages = compile_and_check((made.folder / "A.tex").read_text("utf-8")).split("\f")[:-1]
    assert title in pages[0] and "Exercise 1: a$b" in pages[1]
    assert all("Introduction to Machine Learning" in page and "Version A" in page for page in pages)


@needs_tex
def test_three_recipes_with_all_their_usual_questions_take_seven_pages_and_four(tmp_path):
    exercises = map(example, ["co2", "li_hang_adaboost", "weather_id3"])
    path = exam_file(tmp_path, *exercises, logarithms=True)
    folder = tracer.exam(path, tmp_path / "out", format="latex").folder
    for name, most in [("exam.tex", 7), ("exam-scheme.tex", 4)]:
        assert compile_and_check((folder / name).read_text("utf-8")).count("\f") <= most
