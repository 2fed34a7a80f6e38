"""A planted slip is the one and only first error, and shows at the digits that are printed."""

import re
import tomllib
from itertools import cycle
from pathlib import Path

import pytest

import tracer
from tests.coursework.cases import CASES, co2, key_to, number, paper_of, random_recipe, statuses
from tests.support.pocket_calculator import calculate, last_place, wrong_lines
from tracer.coursework.papers.key import key
from tracer.coursework.papers.sheet import sheet, template_lines
from tracer.coursework.papers.wording import wording_of
from tracer.document.blocks import Table
from tracer.document.walking import blocks_of
from tracer.solutions.reshaping import plain
from tracer.writers.text import write_text

STORED = Path(__file__).parents[1] / "stored" / "homework-slip.toml"


def lines_on(paper):
    table = blocks_of(Table, wording_of(paper).parts[0].text)[0]
    return [plain(row.cells[-1]) for row in table.rows]


def result(line):
    return re.split(" [=≈] ", line)[-1]


def cars(folder, **options):
    return co2(folder, homework={"questions": ["find_slip"], **options})


@pytest.mark.parametrize(("case", "mode"), [*zip(CASES, cycle(["float", "exact", "hand"]))])
def test_every_line_adds_up_and_the_first_wrong_result_is_the_key_s(tmp_path, case, mode):
    recipe = random_recipe(tmp_path, case, mode, 1, questions=["find_slip"])
    paper = paper_of(recipe)
    lines, (line, correction) = lines_on(paper), key_to(paper).values()
    assert (
        wrong_lines(
            "\n".join(f"    x{text[re.search(' [=≈] ', text).start() :]}" for text in lines)
        )
        == []
    )

    right = [float(paper.answers.get(address)) for address in paper.questions[0].worked]
    printed = list(map(result, lines))
    places_off = [
        abs(calculate(text) - value) / (last_place(text) if "." in text else 1e-9)
        for text, value in zip(printed, right, strict=True)
    ]
    first = next(at for at, off in enumerate(places_off) if off > 0.501)
    assert first + 1 == int(line) and places_off[first] > 3
    assert number(correction) == pytest.approx(right[first], abs=0.0051)
    assert number(correction) not in map(calculate, printed)


def test_a_slip_is_written_as_a_student_would_write_it_and_is_gone_on_from(tmp_path):
    lines = lines_on(paper_of(cars(tmp_path, slip={"init": 194})))
    assert lines[0] == "F₀ = (230 + 75 + 285 + 195 + 85 + 100) / 5 = 194.00"
    assert lines[1] == "r₁ = 230 − 194.00 = 36.00"
    paper = paper_of(cars(tmp_path, slip="no_learning_rate"))
    assert sum("0.1 ×" not in line for line in lines_on(paper) if line.startswith("F₁")) == 1
    assert "The learning rate is left out." in write_text(key(paper))


def test_the_sheet_and_its_answer_file_are_the_same_but_for_the_lines(tmp_path):
    def around(slip):
        digits = {"init": 1, "residual": 3, "leaf": 2, "prediction": 2}
        recipe = co2(tmp_path, digits=digits, homework={"questions": ["find_slip"], "slip": slip})
        paper = paper_of(recipe)
        text = write_text(sheet(paper), width=400)
        return [*template_lines(paper)], re.findall(r"Give answers.*?\.", text)

    assert around("init") == around("flipped_sign") and around("init")[1]


def test_marks(tmp_path):
    recipe = cars(tmp_path, slip={"round1.row2.residual": 86.67}, tolerance=1)

    def points(line, correction, **more):
        answers = {"round1.slip_line": line, "round1.correction": correction}
        return tracer.check(recipe, answers | more).points

    assert (points(3, -86.67), points(4, -86.67), points(3, 86.67), points(2.5, "")) == (2, 1, 1, 0)
    # To copy the solution out earns no follow-through for its slip.
    copied = {"round1.row2.residual": 86.67, "round1.correction": 86.67}
    assert statuses(tracer.check(recipe, copied))["round1.correction"] == "wrong"


def test_students_get_different_slips_and_their_recipes_keep_them(tmp_path):
    made = tracer.homework(cars(tmp_path), tmp_path / "hw", variants=4, format="markdown")
    recipes = (path.read_text("utf-8") for path in (made.folder / "recipes").iterdir())
    slips = [tomllib.loads(text)["homework"]["slip"] for text in recipes]
    assert len({address for slip in slips for address in slip}) > 2
    assert {
        report.points for report in tracer.check(made.folder, made.folder / "keys").values()
    } == {2}


def test_a_stored_slip_is_in_the_line_that_it_was_in():
    assert tracer.check(STORED, {"round1.slip_line": 13, "round1.correction": 155.5}).points == 2


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("no_lerning_rate", 'Did you mean "no_learning_rate"'),
        ("log_base", "would not show in this solution"),
        ({"init": 161.68}, "too near the right value"),
        ({"round2.loss": 1}, "slip must give just one of: init, round1.row1.residual"),
        ({"init": "many"}, "slip must be"),
    ],
)
def test_a_slip_that_cannot_be_planted_says_why(tmp_path, slip, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.homework(cars(tmp_path, slip=slip), tmp_path / "hw", format="markdown")
    assert not (tmp_path / "hw").exists()
