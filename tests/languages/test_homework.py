"""Homework in another language: its files, the answers that are read, and the feedback."""

import pytest

import tracer
from tests.coursework.cases import read_csv, statuses, write_recipe
from tests.languages.english import english_in
from tracer.coursework.outputs import FORMATS

TABLE = {
    "x": [1, 2, 3, 4, 5, 6, 7, 8],
    "c": ["r", "g", "b", "k", "r", "g", "b", "k"],
    "y": ["p", "p", "q", "q", "p", "p", "q", "p"],
}
GAPS = TABLE | {"x": [1, 2, "", 4, 5, 6, "", 8], "y": list("ppqpqqqq")}
NUMBERS = TABLE | {"y": [3, 5, 9, 4, 12, 15, 11, 20]}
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
    "split": ("split", None, {"splits": ["A=3,1|1,3", "B=2,4|2,0"], "classes": ["p", "q"]}),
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
    made = tracer.homework(recipe, tmp_path / "hw", variants=2, format=format, language=language)
    assert escapes_in(made.folder) == {}


@pytest.mark.parametrize("case", RECIPES)
def test_no_english_in_a_paper_or_its_feedback_and_its_key_is_right(tmp_path, language, case):
    recipe = recipe_for(tmp_path, case, language=language)
    folder = tracer.homework(recipe, tmp_path / "hw", format="markdown").folder
    key = key_in(folder)
    assert escapes_in(folder, key) == {}
    assert set(statuses(tracer.check(folder, key)).values()) == {"correct"}

    wrong = dict(zip(key, ["7", "§", "", "x <= 7.5", "c = z"] * len(key), strict=False))
    report = tracer.check(folder, wrong | {"z": "1"})
    assert english_in(".txt", str(report), ["answers", *key]) == set()

    english = tracer.homework(recipe, tmp_path / "en", format="markdown", language="en").folder
    assert set(statuses(tracer.check(folder, key_in(english))).values()) == {"correct"}
