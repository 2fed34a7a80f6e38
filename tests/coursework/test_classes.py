"""Answer files, rosters, and a class's grades."""

import shutil
import tomllib
from pathlib import Path

import pytest

import tracer
from tests.coursework.cases import co2, read_csv, statuses
from tests.support.tex import compile_and_check, needs_tex
from tracer.coursework.platforms.roster import enrol, read_roster, stem_of

AWKWARD = ["=SUM(A1)", "@x;+1", "../../up", "CON", "Ünal & Søn_100%", "\\input{x} #1", "-2+3"]


def marked(tmp_path, content, **settings):
    path = tmp_path / "answers.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return tracer.check(co2(tmp_path, **settings), path)


@pytest.mark.parametrize(
    "content",
    [
        "address,answer\ninit,161.67\nround1.root.1.rows,1 3 4\n",
        "init,161.67\nround1.root.1.rows,1 3 4\n",
        "Answer,Address\n161.67, INIT\n4 3 1,Round 1.root.1.rows\n",
        "address;answer\ninit;161,67\nround1.root.1.rows;1,3,4\n",
        "address,answer\ninit,161,67\nround1.root.1.rows,1,3,4\n",
        "address,answer,question\ninit,161,67,Question 1\nround1.root.1.rows,1 3 4\n",
        "\ufeffaddress\tanswer\r\ninit\t'485/3\r\nround1.root.1.rows\t{1, 3, 4}\r\n",
        "address,answer\ninit,161.67\nround1.root.1.rows,1 3 4\n".encode("utf-16"),
    ],
)
def test_the_ways_of_saving_answers(tmp_path, content):
    report = marked(tmp_path, content)
    assert statuses(report) == {"init": "correct", "round1.root.1.rows": "correct"}


def test_bad_lines_are_reported_and_the_rest_are_marked(tmp_path):
    lines = [
        "round7.loss,1",
        "init,161.67",
        "what?,2",
        "round1.loss,lots",
        "init,3",
        "round2.loss,",
    ]
    report = marked(tmp_path, "\n".join(["address,answer", *lines]))
    assert [problem.partition(":")[0] for problem in report.problems] == [
        f"Line {line}" for line in (2, 4, 5, 6)
    ]
    assert (report.points, report.possible) == (1, 3)
    assert "Left blank\n  round2.loss" in str(report)


def test_a_question_that_was_not_begun_is_named_once(tmp_path):
    questions = ["init", "residuals", "tree"]
    recipe = co2(tmp_path, n_estimators=1, homework={"questions": questions})
    report = tracer.check(recipe, {f"round1.row{row}.residual": 1 for row in range(1, 6)})
    assert str(report).rstrip().endswith("Left blank\n  Question 1; Question 2, row 6; Question 3")


def test_an_incomplete_file_is_marked_on_what_it_has(tmp_path):
    questions = {"questions": ["init", "round1.residuals"]}
    report = marked(
        tmp_path, "address,answer\ninit,161.67\nround2.loss,4213.32", homework=questions
    )
    assert (report.points, report.possible) == (1, 3)
    assert list(statuses(report).values()) == ["correct", "correct", *["blank"] * 6]


def test_a_file_that_is_not_of_answers(tmp_path):
    with pytest.raises(tracer.TracerError, match="address,answer"):
        marked(tmp_path, "Car type,CO2\n2 Door,230\n")


def test_a_class_is_marked_whatever_one_student_hands_in(tmp_path):
    recipe, handed_in = co2(tmp_path), tmp_path / "in"
    made = tracer.homework(recipe, tmp_path / "hw", format="markdown")
    handed_in.mkdir()
    files = {
        "a.csv": (made.folder / "key.csv").read_bytes(),
        "a.pdf": b"%PDF",
        "b.csv": b"address,answer\ninit,175\nround1.row1.residual,55\nnonsense,1\n",
        "c.csv": b"\0\1\2",
        "d.pdf": b"%PDF",
        ".DS_Store": b"",
    }
    for name, content in files.items():
        (handed_in / name).write_bytes(content)
    grades = tracer.check(recipe, handed_in)
    assert {name: report.points for name, report in grades.items()} == {
        "a": 24,
        "b": pytest.approx(1 / 3),
        "c": None,
        "d": None,
    }
    grades.save(tmp_path / "grades.csv")
    table = read_csv(tmp_path / "grades.csv")
    assert [row["possible"] for row in table] == ["24"] * 4
    assert table[1]["first_slip"] == "init" and "Line 4" in table[1]["problems"]
    assert "not text" in table[2]["problems"] and "not marked" in str(grades["d"])
    with pytest.raises(tracer.TracerError, match="input"):
        grades.save(handed_in / "a.csv")


def test_each_student_is_marked_against_their_own_variant(tmp_path):
    names = ["Student A", "Student A B", "Student C", "Student D"]
    recipe, folder = co2(tmp_path), tmp_path / "hw"
    tracer.homework(recipe, folder, roster=names, format="markdown")
    handed_in = folder / "in"
    handed_in.mkdir()
    for name, key in {
        "student-a.csv": "student-a",
        "late_4711_Student A B (1).csv": "student-a-b",
        "student-c.csv": "student-a",
        "stranger.csv": "student-a",
    }.items():
        (handed_in / name).write_bytes((folder / "keys" / f"{key}.csv").read_bytes())
    for source in (folder, recipe):
        grades = tracer.check(source, handed_in)
        assert grades["Student A"].points == grades["Student A B"].points == 24
        assert grades["Student C"].first_slip
        assert grades["Student D"].problems == ("No answer file was handed in.",)
        assert "whose" in grades["stranger.csv"].problems[0]
    assert tracer.check(folder, handed_in / "student-a.csv").name == "Student A"


def test_variants_are_never_marked_against_the_teacher_s_table(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "variant-001.csv").write_text("init,1\n")
    for homework in ({}, {"variants": 2}):
        with pytest.raises(tracer.TracerError, match="folder that"):
            tracer.check(co2(tmp_path, homework=homework), tmp_path / "in")


@pytest.mark.parametrize(
    "content",
    [
        "Student A\n\nB, Student\n",
        'name\nStudent A\n"B, Student"\n',
        'ID,Name,Email\n1,Student A,a@example.org\n2,"B, Student",b@example.org\n',
        "First name;Last name\nStudent;A\nB,;Student\n",
    ],
)
def test_the_forms_of_a_roster(tmp_path, content):
    (tmp_path / "class.csv").write_text(content)
    assert [p.name for p in read_roster(tmp_path / "class.csv")] == ["Student A", "B, Student"]


@pytest.mark.parametrize("names", [[], ["Student A", "student a."], ["A" * 200]])
def test_a_roster_that_cannot_be_used(names):
    with pytest.raises(tracer.TracerError, match="roster"):
        enrol(read_roster(names))


def test_names_are_safe_as_files_and_in_a_spreadsheet(tmp_path):
    names = [*AWKWARD, "晴れ", "曇り"]
    made = tracer.homework(co2(tmp_path), tmp_path / "hw", roster=names, format="markdown")
    assert all(made.folder.resolve() in path.resolve().parents for path in made.files)
    stems = set(map(stem_of, names))
    assert len(stems) == len(names) and "con" not in stems
    assert all(stem.replace("-", "").isalnum() and stem.isascii() for stem in stems)
    grades = tracer.check(made.folder, made.folder / "keys")
    assert set(grades) == set(names)
    grades.save(tmp_path / "grades.csv")
    cells = [cell for row in read_csv(tmp_path / "grades.csv") for cell in row.values()]
    assert not [piece for cell in cells for piece in cell.split(";") if piece[:1] in set("=+-@")]


@needs_tex
def test_names_are_safe_in_latex_and_each_sheet_starts_a_page(tmp_path):
    recipe = co2(tmp_path, homework={"questions": ["init"], "title": "R&D #1"})
    made = tracer.homework(recipe, tmp_path / "hw", roster=AWKWARD, format="latex")
    pages = compile_and_check((made.folder / "all-sheets.tex").read_text("utf-8")).split("\f")
    for name in AWKWARD:
        (page,) = [page for page in pages if name in page]
        assert "R&D #1" in page.partition("Show your working")[0]


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Müller_Zoë_12345_answers", "Zoë Müller"),
        ("Li, An", "An Li"),
        ("Li_An_Wei", "An Wei Li"),
        ("late-kim-lee", "Kim Lee"),
        ("late-lee-kim", "Lee Kim"),
    ],
)
def test_a_file_is_known_by_the_words_of_its_name(tmp_path, name, student):
    names = ["Zoë Müller", "An Li", "An Wei Li", "Kim Lee", "Lee Kim"]
    made = tracer.homework(co2(tmp_path), tmp_path / "hw", roster=names, format="markdown")
    (path := tmp_path / f"{name}.csv").write_text("address,answer\ninit,1\n")
    assert tracer.check(made.folder, path).name == student


def test_a_folder_of_the_first_release_is_marked_and_renewed(tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    folder = shutil.copytree(stored / "homework-folder", tmp_path / "hw")
    grades = tracer.check(folder, folder / "keys")
    assert {name: (r.points, r.possible) for name, r in grades.items()} == {
        "Variant 001": (7, 7),
        "Variant 002": (7, 7),
    }
    recipes = {path: tomllib.loads(path.read_text("utf-8")) for path in folder.glob("recipes/*")}
    made = tracer.homework(stored / "homework-folder.toml", folder, format="markdown")
    assert not made.warnings and len(recipes) == 2
    assert {path: tomllib.loads(path.read_text("utf-8")) for path in recipes} == recipes
