"""Versions are equally hard, as code that shares none of Tracer's finds from their tables."""

import math
from collections import Counter

import pandas as pd
import pytest

import tracer
from tests.exams.papers import EXAMPLES, FINAL, example, parts_in, set_exam, table_in, text_of
from tests.support.tex import compile_and_check, needs_tex

SPLITS = {"algorithm": "split", "splits": ["A=4,1|2,5", "B=3,3|3,3"], "criterion": "entropy"}


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    return tracer.exam(FINAL, tmp_path_factory.mktemp("final"), versions=["A", "B"], format="latex")


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def id3(rows):
    """The gains at each node that is not pure."""
    if rows["Play"].nunique() == 1:
        return []
    gains = {
        name: entropy(rows["Play"])
        - sum(len(part) * entropy(part["Play"]) for _, part in rows.groupby(name)) / len(rows)
        for name in rows.columns[:-1]
        if rows[name].nunique() > 1
    }
    below = (id3(part) for _, part in rows.groupby(max(gains, key=gains.get))) if gains else ()
    return [sorted(gains.values()), *(node for nodes in below for node in nodes)]


@needs_tex
@pytest.mark.parametrize("name", ["A", "B"])
def test_the_variants_of_the_example_take_seven_pages_and_their_schemes_four(variants, name):
    paper, scheme = (
        compile_and_check((variants.folder / f"{stem}.tex").read_text("utf-8")).split("\f")[:-1]
        for stem in (name, f"{name}-scheme")
    )
    assert len(paper) <= 7 and len(scheme) <= 4
    assert all(f"Version {name}" in page for page in (*paper, *scheme))


def test_the_variants_of_id3_take_the_same_work_and_give_nothing_away(variants):
    tables = [pd.DataFrame(table_in(variants, f"{name}-3")) for name in "AB"]
    first, second = map(id3, tables)
    assert len(first) == len(second) >= 3
    assert sum(map(len, first)) == sum(map(len, second))
    assert first[0] != pytest.approx(second[0])
    for table, nodes in zip(tables, (first, second), strict=True):
        assert ["Sunny", "Cool", "High", "Strong"] not in table.iloc[:, :-1].to_numpy().tolist()
        assert 0 < entropy(table["Play"]) < 1 and min(nodes[0]) > 0
        assert all(gains[-1] - gains[-2] > 1e-4 for gains in nodes if gains[1:])


def test_the_variants_of_boosting_differ_and_their_means_are_equally_awkward(variants):
    first, second = (sum(table_in(variants, f"{name}-1")["CO2"]) for name in "AB")
    assert first != second and bool(first % 3) == bool(second % 3)


def test_the_variants_of_a_sorted_table_stay_sorted(variants):
    first, second = (table_in(variants, f"{name}-2") for name in "AB")
    assert first["x"] == second["x"] == list(range(10)) and first["y"] != second["y"]


def test_no_version_has_the_even_node_of_the_teachers_own_and_all_are_marked_alike(tmp_path):
    made = set_exam(tmp_path, SPLITS, versions=4)
    schemes = [parts_in(text_of(made, f"{name}-scheme"))[0] for name in made.versions]
    assert made.versions == ("A", "B", "C", "D")
    parents = {scheme["a"][1][1][0] for scheme in schemes}
    assert len(parents) > 1 and not any("1.0000" in str(scheme) for scheme in parents)
    earned = {
        tuple((kind, marks) for _, lines in scheme.values() for _, kind, marks in lines if marks)
        for scheme in schemes
    }
    assert len(earned) == 1


def test_a_further_version_changes_no_other_and_a_new_seed_keeps_the_old_exam(tmp_path):
    two = set_exam(tmp_path, SPLITS, versions=2, logarithms=True)
    before = {path: path.read_bytes() for path in two.files}
    assert not set_exam(tmp_path, SPLITS, versions=3, logarithms=True).warnings
    assert before == {path: path.read_bytes() for path in two.files}
    (warning,) = set_exam(tmp_path, SPLITS, versions=3, seed=1).warnings
    assert "mark it by the schemes there" in warning
    old, new = two.folder / "earlier" / "1" / "A-scheme.md", two.folder / "A-scheme.md"
    assert old.read_bytes() == before[new] != new.read_bytes()


def test_an_exercise_may_keep_its_numbers_and_a_text_gets_each_versions_own(tmp_path):
    cars = {"recipe": str(EXAMPLES / "own_words" / "cars.toml")}
    made = set_exam(tmp_path, example("weather_id3", vary=False), cars, versions=["Rot", "Grün"])
    for name in made.versions:
        assert table_in(made, f"{name}-1") == tracer.dataset("weather").to_dict("list")
        assert f"{sum(table_in(made, f'{name}-2')['CO2']) / 6:.2f}" in text_of(made, name)
        assert tracer.load(made.folder / "recipes" / f"{name}-2.toml").init != pytest.approx(
            970 / 6
        )


def test_the_teacher_is_told_if_versions_cannot_differ(tmp_path):
    data = {"x": [1, 2, 4, 8], "y": ["a", "b", "b", "b"]}
    recipe = {"algorithm": "tree", "data": data, "homework": {"questions": ["impurity"]}}
    recipe["homework"]["allow"] = ["same_answers"]
    (warning,) = set_exam(tmp_path, recipe, versions=2).warnings
    assert "Versions A and B have the same answers for 100% of its points" in warning


def test_an_exercise_that_is_all_prose_is_the_same_in_every_version(tmp_path):
    made = set_exam(tmp_path, example("co2", parts=[{"text": "Why?", "points": 2}]), versions=2)
    assert table_in(made, "A-1") == table_in(made, "B-1") and made.points == 2
