"""Sheets, keys and templates, and the folder that holds them."""

import re
import shutil

import pytest
from openpyxl import load_workbook

import tracer
from tests.coursework.cases import co2, key_to, paper_of, read_csv, write_recipe
from tests.support.command import ROOT
from tests.support.tex import compile_and_check, needs_tex
from tracer.coursework.families.boosting import Boosting
from tracer.coursework.papers.files import publishing, typesetting

ALGORITHMS = ("tree", "bagging", "forest", "boost", "adaboost", "xgboost")


def texts(recipe, **options):
    made = tracer.homework(recipe, recipe.parent / "hw", format="markdown", force=True, **options)
    return {p.name: p.read_text("utf-8-sig") for p in made.files if p.suffix != ".xlsx"}


@needs_tex
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_usual_sheet_is_a_few_pages_and_its_key_compiles(tmp_path, algorithm):
    data = "co2" if algorithm in ("boost", "bagging", "xgboost") else "loan"
    folder = tracer.homework(
        write_recipe(tmp_path, algorithm, data), tmp_path, format="latex", force=True
    ).folder
    pages = compile_and_check((folder / "sheet.tex").read_text("utf-8")).split("\f")[:-1]
    assert len(pages) <= 3 and re.search(r"^ *1\. .* \(\d points?\)", pages[0], re.MULTILINE)
    assert "Key" in compile_and_check((folder / "key.tex").read_text("utf-8"))


@needs_tex
def test_pdfs_are_alike_from_run_to_run_and_made_once(tmp_path, monkeypatch):
    recipe = co2(tmp_path, homework={"questions": ["init"]})
    tracer.homework(recipe, tmp_path / "hw")
    assert (tmp_path / "hw" / "sheet.pdf").read_bytes().startswith(b"%PDF")
    tracer.homework(recipe, tmp_path / "again")
    assert len({(tmp_path / name / "key.pdf").read_bytes() for name in ("hw", "again")}) == 1
    monkeypatch.setattr(typesetting, "typeset", None)
    assert tmp_path / "hw" / "key.pdf" in tracer.homework(recipe, tmp_path / "hw").files


def test_without_tex_there_are_sources_and_a_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "find_engine", lambda: None)
    made = tracer.homework(co2(tmp_path), tmp_path / "hw")
    assert {path.suffix for path in made.files} == {".tex", ".csv", ".xlsx", ".toml"}
    assert "pdflatex" in made.warnings[0]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_sheet_and_its_template_do_not_depend_on_the_answers(tmp_path, algorithm):
    """Two sets of targets grow other trees, but only the data's own column differs on paper."""
    handouts, keys = [], []
    for y in ([1021, 1032, 1053, 1114, 1185, 1396], [1396, 1021, 1032, 1114, 1053, 1185]):
        table = {"a": [1, 2, 3, 4, 5, 6], "b": [2, 1, 2, 1, 3, 3], "y": y}
        draws = {"samples": [[1, 2, 3, 4, 5, 5]]} if algorithm != "tree" else {}
        recipe = write_recipe(tmp_path, algorithm, table, max_depth=2, **draws)
        folder = tracer.homework(recipe, tmp_path / "hw", format="latex").folder
        sheet = re.sub(r"\b1\d{3}\b", "", (folder / "sheet.tex").read_text("utf-8"))
        # The rule for ties is stated only where there is one.
        sheet = re.sub(r"Of tied [^.]*\. ", "", " ".join(sheet.split()))
        # The draws are part of the question.
        handouts.append((re.sub(r"\b[ab]\b", "", sheet), read_csv(folder / "answers.csv")))
        keys.append(read_csv(folder / "key.csv"))
    assert keys[0] != keys[1]
    assert handouts[0][1] == handouts[1][1]
    assert handouts[0][0] == handouts[1][0]
    assert not any(line["answer"] for line in handouts[0][1])


def test_no_answer_is_in_the_sheet_s_source(tmp_path):
    recipe = co2(tmp_path)
    folder = tracer.homework(recipe, tmp_path / "hw", format="latex").folder
    handouts = (folder / "sheet.tex").read_text("utf-8") + (folder / "answers.csv").read_text(
        "utf-8"
    )
    numbers = [text.lstrip("-") for text in key_to(paper_of(recipe)).values() if "." in text]
    key = (folder / "key.tex").read_text("utf-8")
    assert numbers and all(text in key and text not in handouts for text in numbers)


def test_the_teacher_picks_questions_words_and_points(tmp_path):
    homework = {
        "title": "Week 3",
        "instructions": "Due on Friday.\n\nWork alone.",
        "questions": ["round2.split", "init", "round1.root.1.impurity", "round2.tree", "loss"],
        "points": {"init": 0.5, "round2.split": 6, "round1.root.1.impurity": 2},
    }
    made = texts(co2(tmp_path, homework=homework))
    assert re.findall(r"### (\d\..*)", made["sheet.md"]) == [
        "1. The start (0.5 points)",
        "2. A figure (2 points)",
        "3. The loss in round 1 (1 point)",
        "4. The first split in round 2 (6 points)",
        "5. The tree in round 2 (4 points)",
        "6. The loss in round 2 (1 point)",
    ]
    assert made["sheet.md"].startswith("# Week 3\n\n14.5 points\n\nName: \\_")
    assert "\n\nDue on Friday.\n\nWork alone." in made["sheet.md"]
    assert "1372.22" in made["key.md"] and "(6 points)" in made["key.md"]


def test_what_the_recipe_gives_is_stated_and_not_asked(tmp_path):
    given = {"round1.root.split": "Cylinders <= 7", "round1.row2.residual": -99}
    made = texts(co2(tmp_path, init=175, samples=[[1, 2, 3, 4], [3, 4, 5, 6]], given=given))
    for stated in ("is 175", "Cylinders \\<= 7", "is -99", "1, 2, 3, 4", "3, 4, 5, 6"):
        assert stated in made["sheet.md"]
    for address in ("init", "round1.root", *given):
        assert f"\n{address}," not in made["answers.csv"]


@pytest.mark.parametrize(
    ("settings", "stated"),
    [
        ({"homework": {"tie_rule": False}}, "take any of them"),
        ({"preset": "sklearn"}, "take any of them"),
        ({"arithmetic": "exact"}, "exact fractions"),
        ({"arithmetic": "hand", "digits": {"default": 2, "leaf": 1}}, "(leaf values to 1)"),
        ({"loss": "quantile"}, "A quantile is"),
        ({"n_estimators": 50}, "the first 2 rounds"),
        ({"max_features": 1}, "features drawn for it"),
        ({"test_size": 2, "homework": {"questions": ["test_mse"]}}, "held-out rows"),
        ({"homework": {"questions": ["new1.prediction"]}}, "New row"),
    ],
)
def test_the_sheet_states_its_terms(tmp_path, settings, stated):
    assert stated in texts(co2(tmp_path, **settings))["sheet.md"]


def test_a_saved_recipe_stands_alone(tmp_path):
    data = tmp_path / "rooms.csv"
    rows = ["01;0,50;1;3", "1;;1;4", "007;1,25;2;9", '"a ""b""";2,00;1;7', "1;3,5;1;1", "01;4;3;8"]
    data.write_text("\n".join(["room;floor area;w;y", *rows]))
    settings = {"missing": "drop", "sample_weight": "w", "test_size": 1, "max_depth": 1}
    recipe = write_recipe(tmp_path, "boost", "rooms.csv", **settings, predict="room=1,floor area=2")
    figures = dict(tracer.load(recipe).figures)
    folder = tracer.homework(recipe, tmp_path / "hw", format="markdown").folder
    data.unlink()
    assert dict(tracer.load(folder / "recipe.toml").figures) == figures


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": "diabetes"}, "442 rows, too many.*rows = 8"),
        ({"data": "loan", "n_estimators": 60, "homework": {"questions": "new_rows"}}, "too many"),
        ({"homework": {"titel": "x"}}, 'Did you mean "title"'),
        ({"homework": {"max_depth": 2}}, "above the"),
        ({"homework": {"questions": ["residual"]}}, 'Did you mean "residuals"'),
        ({"homework": {"questions": ["weights"]}}, "has none"),
        ({"homework": {"questions": ["round9.root.gain"]}}, "round, row or node"),
        ({"homework": {"questions": []}}, "nothing to ask"),
        ({"init": 175, "homework": {"questions": ["init"]}}, "gives it"),
        ({"homework": {"points": {"trees": 2}}}, 'Did you mean "tree"'),
        ({"homework": {"points": -1}}, "points must be"),
        ({"homework": {"follow_through": 2}}, "from 0 to 1"),
        ({"homework": {"variants": 2, "roster": "class.csv"}}, "not both"),
    ],
)
def test_what_is_refused(tmp_path, settings, words):
    with pytest.raises(tracer.TracerError, match=words):
        tracer.homework(co2(tmp_path, **settings), tmp_path / "hw", format="markdown")
    assert not (tmp_path / "hw").exists()


def test_a_run_without_rounds_has_no_start_to_ask_for(tmp_path):
    recipe = write_recipe(tmp_path, algorithm="stack", homework={"questions": ["init"]})
    with pytest.raises(tracer.TracerError, match="has none to work out"):
        tracer.homework(recipe, tmp_path / "hw", format="markdown")


def test_a_tiny_answer_is_warned_of(tmp_path):
    table = {"x": [1, 2, 3], "y": [0.00001, 0.00002, 0.00006]}
    recipe = write_recipe(tmp_path, data=table, homework={"questions": ["init"]})
    (warning,) = tracer.homework(recipe, tmp_path / "hw", format="markdown").warnings
    assert "init is below 0.0001" in warning
    assert tracer.check(recipe, {"init": 0}).first_slip


def test_edits_are_kept_unless_forced(tmp_path):
    folder, sheet = tmp_path / "hw", tmp_path / "hw" / "sheet.md"
    tracer.homework(co2(tmp_path), folder, format="markdown")
    tracer.homework(co2(tmp_path, homework={"title": "Second"}), folder, format="markdown")
    sheet.write_text(sheet.read_text("utf-8") + "Mine.", "utf-8")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    third = co2(tmp_path, homework={"title": "Third"})
    with pytest.raises(tracer.TracerError, match=r"sheet\.md has been edited.*--force"):
        tracer.homework(third, folder, format="markdown")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    tracer.homework(third, folder, format="markdown", force=True)
    assert sheet.read_text("utf-8").startswith("# Third")


def test_files_that_tracer_never_wrote_are_kept(tmp_path):
    recipe = co2(tmp_path)
    (tmp_path / "answers.csv").write_text("mine")
    with pytest.raises(tracer.TracerError, match=r"answers\.csv"):
        tracer.homework(recipe, tmp_path, format="markdown")
    written = recipe.read_bytes()
    tracer.homework(recipe, tmp_path, format="markdown", force=True)
    assert recipe.read_bytes() == written


def test_leftovers_are_named(tmp_path):
    tracer.homework(co2(tmp_path), tmp_path / "hw", variants=2, format="markdown")
    made = tracer.homework(co2(tmp_path), tmp_path / "hw", variants=1, format="markdown")
    assert "variant-002" in made.warnings[0]


def test_the_finished_example_is_current(tmp_path):
    """To renew it: tracer homework examples/homework/week3.toml --format latex -o …/week3"""

    def content_of(path):
        if path.suffix == ".xlsx":
            return list(load_workbook(path).active.values)
        return path.read_text("utf-8")

    example = ROOT / "examples" / "homework"
    recipe = shutil.copy(example / "week3.toml", tmp_path)
    for path in tracer.homework(recipe, tmp_path / "week3", format="latex").files:
        assert content_of(path) == content_of(example / "week3" / path.name)
    grades = tracer.check(example / "week3", example / "handed-in")
    assert [report.first_slip and report.first_slip.address for report in grades.values()] == [
        *(None, "init", "round1.row1.prediction")
    ]


def test_a_family_that_names_an_unknown_kind_of_question_raises(tmp_path, monkeypatch):
    monkeypatch.setattr(Boosting, "usual_questions", lambda self, problem: ("trees",))
    with pytest.raises(tracer.TracerError, match='no kind of question "trees"'):
        paper_of(co2(tmp_path))
