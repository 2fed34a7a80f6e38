"""No name in a table is mistaken for a word of ours, or for another name."""

from random import Random

import pytest

import tracer
from tests.coursework.cases import read_csv, statuses, write_recipe

NAMES = (
    *("leaf", "Leaf", "none", "given", "yes", "no", "and", "in", "root", "split", "q"),
    *("no split", "split on", "split on leaf", "leaf leaf", "predict", "leaf 1", "no rows", "∅"),
    *("1", "2.5", "-3", "1/2", "50%", "=1", "'a", "'b'", "a;=b", "a, b", "−x", "x =< 1", "{}"),
    *("address", "answer", "data", "homework", "row 1", "{count}"),
)
RAIN = {
    "Rain": ["dry", "dry", "wet", "wet", "wet"],
    "Wind": ["low", "high", "low", "high", "high"],
    "Sky": ["Sun", "Sun", "Rain", "Sun", "Sun"],
}


def marked_key(recipe):
    folder = tracer.homework(recipe, recipe.parent / "hw", format="markdown").folder
    report = tracer.check(folder, folder / "key.csv")
    assert {mark.status for mark in report.marks} == {"correct"}, str(report)
    assert report.points == report.possible > 0
    return {line["address"]: line["answer"] for line in read_csv(folder / "key.csv")}


def test_a_feature_named_leaf(tmp_path):
    table = {"Leaf": ["a", "a", "b", "b"], "Stem": ["c", "d", "c", "d"], "y": ["p", "p", "q", "q"]}
    recipe = write_recipe(tmp_path, "tree", table, preset="id3")
    assert marked_key(recipe)["root.split"] == "split on Leaf"
    for answer, status in (("Leaf", "correct"), ("none", "wrong"), ("Stem", "wrong")):
        assert statuses(tracer.check(recipe, {"root.split": answer})) == {"root.split": status}


def test_a_feature_and_a_class_of_one_name(tmp_path):
    given = {"root.split": "Wind"}
    recipe = write_recipe(
        tmp_path, "tree", RAIN, preset="id3", given=given, homework={"title": "T"}
    )
    key = marked_key(recipe)
    (split,), (leaf,) = ([a for a in key if key[a] == f"{w} Rain"] for w in ("split on", "leaf"))
    assert "put `split on` or `leaf` before it" in (tmp_path / "hw" / "sheet.md").read_text("utf-8")
    # The bare name is read as whichever is right, but the wrong word is wrong.
    bare = statuses(tracer.check(recipe, {split: "Rain", leaf: "rain"}))
    assert bare[split] == bare[leaf] == "correct"
    assert tracer.check(recipe, {split: "leaf Rain"}).first_slip.address == split


def test_a_given_class_named_none_is_not_called_a_leaf(tmp_path):
    table = {"x": [1, 2, 3], "y": ["some", "some", "none"]}
    marked_key(write_recipe(tmp_path, "tree", table, given={"root.1.value": "none"}))
    assert "The value of node 1 is none." in (tmp_path / "hw" / "sheet.md").read_text("utf-8")


@pytest.mark.parametrize("seed", range(len(NAMES)))
def test_the_key_reads_back_whatever_the_names(tmp_path, seed):
    """Features, categories and classes share three awkward names."""
    chance = Random(seed)
    names = [NAMES[seed], *chance.sample(NAMES[:seed] + NAMES[seed + 1 :], 2)]
    table = {name: chance.sample(names * 3, 9) for name in names}
    table["y"] = chance.sample(range(1, 10), 9) if seed % 4 == 3 else chance.sample(names * 3, 9)
    settings = {
        "category_split": ("multiway", "multiway", "subsets")[seed % 3],
        "categorical": names,
        "max_depth": 2,
        "max_features": 2,
        "arithmetic": "exact",
    }
    asked = ["split", "tree", "predictions", "root.features", "root.1.split"]
    marked_key(write_recipe(tmp_path, "tree", table, **settings, homework={"questions": asked}))
