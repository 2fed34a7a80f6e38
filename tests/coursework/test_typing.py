"""What students really type, and what spreadsheets make of it."""

import io
import os
import shutil
import subprocess
from random import Random

import openpyxl
import pytest

import tracer
from tests.coursework.cases import co2, key_to, paper_of, read_csv, statuses, write_recipe
from tracer.coursework.marking.reading.answer_files import read_script
from tracer.coursework.marking.reading.typed_numbers import read_numbers
from tracer.coursework.papers.sheet import template_lines
from tracer.coursework.papers.template import workbook_template

SEVENTHS = {"x": [1, 2, 3, 4, 5, 6, 7], "y": [1, 1, 0, 0, 0, 1, 1]}
NUMBERS = {
    "F0 = 161.67": 161.67,
    "970/6 = 161.67": 161.67,
    "161 2/3": 485 / 3,
    "-86⅔": -260 / 3,
    "½": 0.5,
    "161.666...": 161.666,
    "657.50 €": 657.5,
    "$657.50": 657.5,
    "2*10^-1": 0.2,
    "161.67 g/km": 161.67,
    "0.5*ln(7)": 0.97295507,
    "½ ln 7": 0.97295507,
    "0,5 × 3": 1.5,
    "e^-1": 0.36787944,
    "exp(-1)": 0.36787944,
    "log2(8)": 3,
    "√2": 1.41421356,
    "25 %": 0.25,
    "mean: 161.67": 161.67,
    "F0: 970/6.": 485 / 3,
    "161.67.": 161.67,
    "161,(6)": 485 / 3,
    "-0.(27)": -3 / 11,
    "0.16\u0305": 1 / 6,
}


@pytest.mark.parametrize("text", NUMBERS)
def test_a_number_is_read(text):
    assert float(read_numbers(text)[0].value) == pytest.approx(NUMBERS[text])


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9",
        "(9^99)^99",
        "1+" * 150 + "1",
        "ln(0)",
        "(-8)^0.5",
        "5 million",
        "1 2",
        "abs(1)",
        "2e",
        "3: 2",
        "ln(7): 2",
    ],
)
def test_what_is_past_the_limits_or_no_number(text):
    with pytest.raises(ValueError):
        read_numbers(text)


def test_digits_in_brackets_recur_or_multiply():
    assert [float(typed.value) for typed in read_numbers("0.1(6)")] == pytest.approx([1 / 6, 0.6])


def test_any_text_is_a_number_or_is_refused():
    pieces = [*"0199.,+-*/^()=%½²√€ e", "ln", "log", "exp(", "...", "99", "kg", "\0", "٣"]
    chance, read = Random(0), 0
    for _ in range(5000):
        try:
            readings = read_numbers("".join(chance.choices(pieces, k=chance.randint(1, 8))))
        except ValueError:
            continue
        read += 1
        assert all(abs(typed.value) < 10**300 for typed in readings)
    assert read > 200


@pytest.mark.parametrize(
    ("data", "settings", "answer", "expected"),
    [
        ("co2", {}, "Fuel type is Gasoline", "correct"),
        ("co2", {}, "split on fuel type is not Electric", "correct"),
        ("co2", {}, "Cylinders = 4", "unreadable"),
        ("co2", {}, "Cylinders: 4", "unreadable"),
        ("co2", {}, "Fuel type: Gasoline", "correct"),
        ("co2", {}, "Is fuel type Gasoline?", "correct"),
        ("rent", {}, "SqFeet is at most 925", "correct"),
        ("weather", {"preset": "id3"}, "split on Outlook", "correct"),
    ],
)
def test_a_split_in_words(tmp_path, data, settings, answer, expected):
    report = tracer.check(write_recipe(tmp_path, "tree", data, **settings), {"root": answer})
    assert statuses(report) == {"root": expected}


def test_more_places_are_no_worse_under_a_tolerance(tmp_path):
    recipe = co2(tmp_path, homework={"tolerance": 0.0001})
    marks = [tracer.check(recipe, {"init": n}).marks[0] for n in ("161.67", "161.667", "161.668")]
    assert [(m.status, m.slip) for m in marks] == [("correct", None)] * 2 + [("wrong", None)]


@pytest.mark.parametrize("date", ["2026-02-07", "2026-07-02", "7-Feb", "02/07/26", "02. Jul"])
def test_a_date_is_undone_only_if_it_has_one_reading(tmp_path, date):
    recipe = write_recipe(tmp_path, "adaboost", SEVENTHS)
    assert tracer.check(recipe, {"round1.error": date}).marks[0].status == "correct"
    assert "made a date" in tracer.check(recipe, {"round1.alpha": "7-Feb"}).problems[0]


@pytest.mark.parametrize(
    "text",
    [
        "address,answer,question;\ninit,,Question 1: the start;161,67\n",
        '"address,answer,question"\n"init,161,67,Question 1: the start"\n',
        '"address,answer,question",\n"init,,Question 1: the start","161,67"\n',
    ],
)
def test_a_file_that_was_opened_in_one_column(text):
    entries = read_script(text.encode(), "a.csv").entries
    assert [(entry.name, entry.text) for entry in entries] == [("init", "161,67")]


def test_no_sheet_betrays_a_root_that_is_a_leaf(tmp_path):
    recipe = write_recipe(tmp_path, "adaboost", "loan")
    made = tracer.homework(recipe, tmp_path / "hw", format="markdown")
    lines = [line["address"] for line in read_csv(made.folder / "answers.csv")]
    assert lines[:4] == ["round1.root", "round1.root.1", "round1.root.2", "round1.error"]
    # The first release asked for 4 points' worth of gains, and its answer files still earn them.
    key = key_to(paper_of(recipe))
    gains = {f"round1.root.candidate{n}.gain": 0 for n in range(1, 14)}
    released = tracer.check(made.folder, key | gains | {"round1.root.split": "leaf"})
    assert released.points == released.possible == tracer.check(made.folder, key).points + 4


def blank_workbook(paper):
    lines = tuple((str(address), str(words)) for address, words in template_lines(paper))
    return workbook_template(lines, paper.student, "ab12")


def filled_in(paper):
    book, key = openpyxl.load_workbook(io.BytesIO(blank_workbook(paper))), key_to(paper)
    for address, answer, *_ in book.active.iter_rows(min_row=2):
        assert answer.number_format == "@"
        answer.value = key.get(address.value)
    book.active["D2"] = "=1/7"
    book.create_sheet("Working", 0).append(["weights", "=1/7", 3])
    return book


def test_a_workbook_with_working_gets_full_marks(tmp_path):
    recipe = write_recipe(tmp_path, "adaboost", SEVENTHS, arithmetic="exact")
    paper, path = paper_of(recipe), tmp_path / "a.xlsx"
    assert blank_workbook(paper) == blank_workbook(paper)
    filled_in(paper).save(path)
    assert tracer.check(recipe, path).points == paper.points
    assert read_script(path.read_bytes(), "a.xlsx").edition == "ab12"


@pytest.mark.skipif(
    not shutil.which("soffice") and not os.environ.get("CI"), reason="needs libreoffice-calc"
)
@pytest.mark.parametrize(("locale", "language"), [("en_US", 1033), ("de_DE", 1031)])
def test_templates_keep_full_marks_through_libreoffice(tmp_path, locale, language):
    recipe = write_recipe(tmp_path, "adaboost", SEVENTHS, arithmetic="exact")
    paper = paper_of(recipe)
    filled_in(paper).save(tmp_path / "book.xlsx")
    lines = ["address,answer", *(f"{a},{text}" for a, text in key_to(paper).items())]
    (tmp_path / "plain.csv").write_text("\n".join(lines) + "\n")
    assert "round1.error,2/7" in lines
    # English makes dates of the fractions, and German puts each line in one cell.
    separator = ord("," if locale == "en_US" else ";")
    start = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    reading = [f"--infilter=CSV:{separator},34,76,1,,{language},false,true"]
    for name, options in (("book.xlsx", []), ("plain.csv", reading)):
        command = [*start, *options, "--convert-to", "xlsx", "--outdir", "out", name]
        environment = os.environ | {"LC_ALL": f"{locale}.UTF-8"}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    for name in ("book.xlsx", "plain.xlsx"):
        report = tracer.check(recipe, tmp_path / "out" / name)
        assert report.points == paper.points, str(report)
