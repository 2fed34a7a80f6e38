"""Homework in another language: its files, the answers that are read, and the feedback."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import tracer
from tests.coursework.cases import read_csv, statuses, write_recipe
from tests.languages.english import english_in
from tests.languages.made_up import respelt, small_catalogue
from tests.support.command import command
from tracer.basics.addresses import read_address
from tracer.basics.sentences import _
from tracer.coursework.exams.making import FORMATS as EXAM_FORMATS
from tracer.coursework.marking.reading.replies import readings_of
from tracer.coursework.options import Options
from tracer.coursework.outputs import FORMATS
from tracer.coursework.papers.assignment import answers_to, paper_on, read_assignment
from tracer.coursework.papers.key import key
from tracer.coursework.papers.sheet import sheet
from tracer.coursework.questions.registry import KINDS
from tracer.languages import speaking
from tracer.registry import ALGORITHMS
from tracer.writers.text import write_text

TABLE = {
    "x": [1, 2, 3, 4, 5, 6, 7, 9],
    "c": ["r", "g", "b", "k", "r", "g", "b", "k"],
    "y": ["p", "p", "q", "q", "p", "p", "q", "p"],
}
GAPS = TABLE | {"x": [1, 2, "", 4, 5, 6, "", 8], "y": list("ppqpqqqq")}
NUMBERS = TABLE | {"y": [3, 5, 9, 4, 12, 15, 11, 20]}
MEMBERS = {"target": "y", "errors": [0.1, 0.3]}
ON_EXAM = ("stumps", "boost", "split")
RECIPES = {
    "subsets": ("tree", TABLE, {"category_split": "subsets", "predict": "x=2,c=r"}),
    "j48": ("tree", GAPS, {"preset": "j48"}),
    "pruned": ("tree", TABLE, {"prune": "reduced_error", "validation": [7, 8]}),
    "folds": ("tree", NUMBERS, {"folds": 2, "max_depth": 2}),
    "forest": ("forest", TABLE, {"n_estimators": 2, "max_depth": 1}),
    "boost": (
        "boost",
        NUMBERS,
        {"n_estimators": 1, "max_depth": 1, "arithmetic": "hand", "digits": 2},
    ),
    "default": ("xgboost", GAPS, {"n_estimators": 1, "max_depth": 1, "missing": "default_branch"}),
    "rules": ("adaboost", TABLE, {"learners": ["not x <= 2", "x > 2 and x < 5", "false"]}),
    "stumps": ("adaboost", TABLE | {"c": [3, 1, 2, 6, 5, 1, 7, 2]}, {"n_estimators": 1}),
    "split": ("split", None, {"splits": ["A=3,1|1,3", "B=2,4|2,0"], "classes": ["p", "q"]}),
    "node": ("split", None, {"splits": ["5,1|2,3|4,2"], "prune": "normal"}),
    "members": ("vote", {"a": list("ppq"), "b": list("pqq"), "y": list("pqp")}, MEMBERS),
    "stack": ("stack", NUMBERS, {"folds": 2, "members": "tree:max_depth=1"}),
    "vote": ("vote", None, {"probabilities": [0.1, 0.55, 0.6], "classes": ["p", "q"]}),
    "chance": ("chance", None, {"rows": [5], "members": [3], "error": [0.1]}),
    "apply": ("apply", TABLE, {"trees": "x <= 2\n  yes: p\n  no: ?\n"}),
}


def recipe_for(folder, case, **more):
    algorithm, data, settings = RECIPES[case]
    path = write_recipe(folder, algorithm, data or "", name="source.toml", **settings, **more)
    path.write_text(path.read_text("utf-8").replace('data = ""\n', ""), "utf-8")
    return path


def key_in(folder):
    return {row["address"]: row["answer"] for row in read_csv(folder / "key.csv")}


def escapes_in(folder, allowed=()):
    """Recipes and the catalogue are the teacher's."""
    paths = (p for p in folder.rglob("[!.]*.*") if p.suffix not in (".toml", ".po", ".pdf"))
    found = {path.name: english_in(path.name, path.read_bytes(), allowed) for path in paths}
    return {name: words for name, words in found.items() if words}


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"pdf"}))
def test_no_english_in_any_format(tmp_path, language, format):
    recipe = recipe_for(tmp_path, "subsets")
    made = tracer.homework(recipe, tmp_path / "hw", variants=1, format=format, language=language)
    assert escapes_in(made.folder) == {}


@pytest.mark.parametrize("case", RECIPES)
def test_no_english_in_a_paper_or_its_feedback_and_its_key_is_right(tmp_path, language, case):
    recipe = recipe_for(tmp_path, case, language=language)
    folder = tracer.homework(recipe, tmp_path / "hw", format="markdown").folder
    right = key_in(folder)
    assert escapes_in(folder, right) == {}
    assert set(statuses(tracer.check(folder, right)).values()) == {"correct"}

    wrong = dict(zip(right, ["7", "§", "", "x <= 7.5", "c = z"] * len(right), strict=False))
    report = tracer.check(folder, wrong | {"z": "1"})
    assert english_in(".txt", str(report), ["answers", *right]) == set()

    english = tracer.homework(recipe, tmp_path / "en", format="markdown", language="en").folder
    assert set(statuses(tracer.check(folder, key_in(english))).values()) == {"correct"}


def test_no_english_in_any_kind_of_question(tmp_path, language):
    waiting, found = set(KINDS), {}
    for case in RECIPES:
        answers = answers_to(read_assignment(recipe_for(tmp_path, case)).problem)
        for kind in sorted(waiting):
            with speaking(language), suppress(tracer.TracerError):
                paper = paper_on(answers, Options(questions=(kind,)))
                found[kind] = english_in(".txt", write_text(sheet(paper)) + write_text(key(paper)))
                waiting.remove(kind)
    assert {kind: words for kind, words in found.items() if words} == {}
    assert waiting == set(), "Add a recipe that can be asked about each."


@pytest.mark.parametrize("format", sorted(set(EXAM_FORMATS) - {"pdf"}))
def test_no_english_in_an_exam_or_its_scheme(tmp_path, language, format):
    recipes = [
        recipe_for(tmp_path, case).rename(tmp_path / f"{case}.toml").name for case in ON_EXAM
    ]
    (tmp_path / "exam.toml").write_text(f"minutes = 90\nlogarithms = true\nexercises = {recipes}")
    made = tracer.exam(tmp_path / "exam.toml", tmp_path / "out", format=format, language=language)
    assert escapes_in(made.folder) == {}
    assert len(made.files) > 1


def test_every_algorithm_has_a_recipe_here():
    families = {ALGORITHMS[algorithm].family for algorithm, _data, _settings in RECIPES.values()}
    assert families == {algorithm.family for algorithm in ALGORITHMS.values()}


def test_feedback_for_a_class_is_in_the_papers_language_after_the_folder_moves(tmp_path, language):
    own = Path(shutil.copy(language, tmp_path / "own.po"))
    recipe = recipe_for(tmp_path, "subsets", language="own.po")
    assert (
        command("homework", recipe, "--variants=2", "--format=markdown", "-o", tmp_path / "hw")[0]
        == 0
    )
    own.unlink()
    folder = (tmp_path / "hw").rename(tmp_path / "moved")
    handed_in = tmp_path / "in"
    handed_in.mkdir()
    shutil.copy(folder / "keys" / "variant-001.csv", handed_in)
    (handed_in / "variant-002.csv").write_text("a,b\n1,2\n")
    grades = tracer.check(folder, handed_in, feedback=tmp_path / "back.zip")
    assert [report.points == report.possible for report in grades.values()] == [True, False]
    assert english_in(".zip", (tmp_path / "back.zip").read_bytes(), ["csv"]) == set()
    assert respelt("is not an answer file") in grades["Variant 002"].problems[0]
    assert str(_("Answers: {counts}.", counts=1)) == "Answers: 1."


CHINESE = {
    ("typed", "leaf, predict"): "叶节点，叶",
    ("typed", "split on, split by, split at, split, if, is"): "划分, 按",
    ("typed", "at most, less than or equal to"): "小于等于、不超过",
    ("typed", "less than, below, under"): "小于",
    ("typed", "in, one of"): "属于",
    ("typed", "is equal to, equals, is"): "是",
    ("typed", "is not, isn't"): "不是",
    ("typed", "is"): "是",
    ("typed", "rows, row"): "第, 行",
    ("typed", "and"): "和",
    ("typed", "to"): "到",
    ("typed", "none, no rows, n/a"): "无",
    ("typed", "or, not, hundred, thousand, million, billion, percent, squared"): "或, 万",
    ("branch", "yes"): "是",
    ("branch", "no"): "否",
    "{test} (missing: {branch})": "{test}（缺失：{branch}）",
}
GERMAN = {
    ("typed", "leaf, predict"): "Blatt",
    ("typed", "is"): "ist",
    ("typed", "is not, isn't"): "ist nicht",
    ("typed", "is equal to, equals, is"): "ist, gleich",
    ("typed", "at most, less than or equal to"): "höchstens",
    ("typed", "rows, row"): "Zeilen, Zeile",
    ("typed", "and"): "und",
    ("typed", "or, not, hundred, thousand, million, billion, percent, squared"): "Prozent",
}


@pytest.mark.parametrize(
    ("words", "address", "typed", "meant"),
    [
        (CHINESE, "root", "温度小于等于２．５", "温度 <= 2.5"),
        (CHINESE, "root", "温度小于2.5。", "温度 < 2.5"),
        (CHINESE, "root", "划分：温度＜＝2.5", "温度 <= 2.5"),
        (CHINESE, "root", "按温度小于2.5划分", "温度 < 2.5"),
        (CHINESE, "root", "按“温度 ≤ 2.5”划分。", "温度 <= 2.5"),
        (CHINESE, "root", "温度 不超过 2.5（缺失：否）", "温度 <= 2.5 (missing: no)"),
        (CHINESE, "root", "Farbe属于｛r、g｝", "Farbe in {r, g}"),
        (CHINESE, "root", "Farbe不是r", "Farbe in {g, b}"),
        (CHINESE, "root", "叶节点：p", "p"),
        (CHINESE, "root.rows", "第1、2和4到6行", "1 2 4 5 6"),
        (CHINESE, "root.rows", "无", "none"),
        (CHINESE, "root.features", "温度和Farbe", "Farbe, 温度"),
        (CHINESE, "root.gain", "0.25比特", "0.25"),
        (CHINESE, "root.gain", "3万", None),
        (GERMAN, "root", "温度 ist höchstens 2,5", "温度 <= 2.5"),
        (GERMAN, "root", "Farbe ist nicht r", "Farbe in {g, b}"),
        (GERMAN, "root", "Farbe ist r", "Farbe = r"),
        (GERMAN, "root", "Farbe is one of {r, g}", "Farbe in {r, g}"),
        (GERMAN, "root", "blatt p", "p"),
        (GERMAN, "root", "Blattp", None),
        (GERMAN, "root.rows", "Zeilen 1, 2 und 3", "1 2 3"),
        (GERMAN, "root.gain", "5 Prozent", None),
    ],
)
def test_an_answer_in_the_papers_words(tmp_path, words, address, typed, meant):
    table = {"温度": [1, 2, 3, 4], "Farbe": list("rgbr"), "y": list("ppqq")}
    problem, place = tracer.tree(table)._problem, read_address(address)
    expected = readings_of(problem, place, meant) if meant else []
    assert bool(expected) == bool(meant)
    with speaking(str(small_catalogue(tmp_path / "own.po", words))):
        assert readings_of(problem, place, typed) == expected
