"""Variants differ, pass their screening, and stay as they are when the class changes."""

import re
import tomllib

import pytest

import tracer
from tests.coursework.cases import co2, number, read_csv, write_recipe
from tests.support.command import ROOT
from tracer.coursework.variants import search as variants
from tracer.coursework.variants.drafts import Chance, Grid


def make(recipe, name="hw", **options):
    return tracer.homework(recipe, recipe.parent / name, format="markdown", **options)


def traces(made):
    return [tracer.load(path) for path in made.files if path.suffix == ".toml"]


def tables(made):
    recipes = (path for path in made.files if path.suffix == ".toml")
    return [tomllib.loads(path.read_text("utf-8"))["data"] for path in recipes]


def keys(made):
    return [read_csv(path) for path in sorted((made.folder / "keys").glob("*.csv"))]


def contents(made):
    return {path.relative_to(made.folder).as_posix(): path.read_bytes() for path in made.files}


@pytest.fixture(scope="module")
def cars(tmp_path_factory):
    return make(co2(tmp_path_factory.mktemp("cars")), variants=20)


def test_no_variant_has_a_tie_though_the_teacher_s_table_does(cars):
    def has_tie(trace):
        return any(node.ties for tree in trace.trees for node in tree.nodes if node.split)

    assert has_tie(tracer.boost("co2", n_estimators=2, max_depth=2))
    assert not any(map(has_tie, traces(cars)))


def test_rounding_flips_no_decision(cars):
    for path in (cars.folder / "recipes").iterdir():
        exact, by_hand = tracer.load(path), tracer.load(path, arithmetic="hand", digits=2)
        splits = [a for a in exact.figures if a.endswith(".split")]
        assert [exact.figures[a] for a in splits] == [by_hand.figures[a] for a in splits]


def test_the_work_is_the_same_and_the_answers_differ(cars):
    answers = [tuple(line["answer"] for line in key) for key in keys(cars)]
    assert len(set(answers)) == 20 and {len(key) for key in answers} == {45}


def test_cells_keep_to_the_teacher_s_ranges_and_precision(cars):
    for rows in tables(cars):
        assert set(rows["CO2"]) <= set(range(75, 286, 5))
        assert set(rows["Cylinders"]) <= {4, 6, 8}
        assert set(rows["Fuel type"]) <= {"Gasoline", "Electric"}


def test_each_key_is_right_for_its_saved_recipe(cars):
    grades = tracer.check(cars.folder, cars.folder / "keys")
    assert [report.points for report in grades.values()] == [24] * 20
    assert (cars.folder / "all-sheets.md").read_text("utf-8").count("### 1. The start") == 20


def test_the_seed_fixes_the_bytes_and_a_newcomer_changes_nobody(tmp_path):
    recipe, names = co2(tmp_path), ["Student B", "Student D"]
    first = contents(make(recipe, "first", roster=names))
    assert contents(make(recipe, "again", roster=names)) == first
    larger = contents(make(recipe, "larger", roster=["Student A", "Student D", "Student B"]))
    assert [name for name in first if larger[name] != first[name]] == ["all-sheets.md"]
    assert contents(make(recipe, "other", roster=names, seed=1)) != first


@pytest.mark.parametrize("algorithm", ["adaboost", "boost"])
def test_a_sheet_of_classes_does_not_depend_on_the_rest_of_the_roster(tmp_path, algorithm):
    recipe = write_recipe(tmp_path, algorithm, "loan", n_estimators=2, max_depth=1)
    names = [f"Student {letter}" for letter in "ABCDEFGHIJ"]
    forwards = make(recipe, "forwards", roster=names)
    backwards = make(recipe, "backwards", roster=names[::-1])
    assert keys(forwards) == keys(backwards) and not forwards.warnings


def test_respacing_keeps_the_order_and_the_range():
    cells = ["1.0", "9.5", "", "4.0", "4.5", "4.0", "7.0"]
    for seed in range(20):
        new = Grid.of(list(filter(None, cells))).respaced(cells, Chance(seed))
        assert 1 <= float(new[0]) < float(new[3]) < float(new[4]) < float(new[6]) < float(new[1])
        assert float(new[1]) <= 9.5 and new[2] == "" and new[3] == new[5]


def test_a_newcomer_changes_nobody_even_when_answers_are_scarce(tmp_path):
    table = {"x": [1, 2, 3], "y": [1, 4, 9]}
    recipe = write_recipe(tmp_path, data=table, homework={"questions": ["init"]})
    before = keys(make(recipe, roster=["X", "Y", "Z"]))
    after = keys(make(recipe, roster=["A", "B", "C", "X", "Y", "Z"]))
    assert after[3:] == before and len({key[0]["answer"] for key in after}) == 6
    appended = make(recipe, "new", roster=["X", "Y", "Z", "A", "B", "C"])
    assert keys(appended) == after and "at the end of the roster" in appended.warnings[0]


@pytest.mark.parametrize(
    ("algorithm", "data", "settings"),
    [
        ("tree", "weather", {"preset": "id3", "max_depth": 1}),
        ("bagging", "rent", {"max_depth": 1, "n_estimators": 2, "arithmetic": "exact"}),
        ("forest", "loan", {"max_depth": 1, "n_estimators": 1}),
        ("adaboost", "loan", {"n_estimators": 2, "arithmetic": "hand", "digits": 3}),
        ("xgboost", "rent", {"n_estimators": 1, "init": 1400, "predict": "SqFeet=860"}),
    ],
)
def test_every_algorithm_has_variants(tmp_path, algorithm, data, settings):
    made = make(write_recipe(tmp_path, algorithm, data, **settings), variants=2)
    first, second = keys(made)
    assert first != second and len(first) == len(second)
    assert all(
        r.points == r.possible for r in tracer.check(made.folder, made.folder / "keys").values()
    )


@pytest.mark.parametrize("data", ["iris", "sine"])
def test_a_small_table_is_made_from_a_big_one(tmp_path, data):
    made = make(write_recipe(tmp_path, "tree", data, max_depth=1, homework={"rows": 7}))
    (table,) = tables(made)
    cells = list(map(float, next(iter(table.values()))))
    assert len(cells) == 7 and all(cell == round(cell, 2) for cell in cells)


def test_a_long_run_is_screened_on_its_first_rounds_and_saved_whole(tmp_path):
    made = make(write_recipe(tmp_path, data="rent", n_estimators=30, max_depth=1), variants=1)
    assert len(traces(made)[0].rounds) == 30
    assert tracer.check(made.folder, made.folder / "keys")["Variant 001"].points == 22


def test_round_numbers(tmp_path):
    made = make(co2(tmp_path, n_estimators=1, homework={"round_numbers": True}), variants=2)
    for trace, key in zip(traces(made), keys(made), strict=True):
        means = [trace.init, *(leaf.value for leaf in trace.trees[0].leaves)]
        assert means == pytest.approx([round(mean) for mean in means])
        assert number(key[0]["answer"]) == trace.init


@pytest.mark.parametrize(
    ("y", "homework", "fault"),
    [
        ([5, 5, 5], {"questions": ["init"]}, "same_answers"),
        ([1, 2, 9], {"questions": ["init", "update"], "round_numbers": True}, "round_numbers"),
    ],
)
def test_the_constraint_that_fails_is_named(tmp_path, monkeypatch, y, homework, fault):
    monkeypatch.setattr(variants, "_EFFORT", 600)
    settings = {"n_estimators": 1, "learning_rate": 0.123457, "homework": homework}
    with pytest.raises(tracer.TracerError, match=f"Screening failed on {fault}"):
        make(write_recipe(tmp_path, data={"x": [1, 2, 3], "y": y}, **settings), variants=3)


def test_a_constraint_can_be_waived(tmp_path, monkeypatch):
    monkeypatch.setattr(variants, "_EFFORT", 600)
    twins = {"max_depth": 1, "split_pool": ["SqFeet <= 825", "SqFeet > 825"]}
    with pytest.raises(tracer.TracerError, match=r'failed on ties.*allow = \["ties"\]'):
        make(write_recipe(tmp_path, "tree", "rent", **twins), variants=2)
    made = make(
        write_recipe(tmp_path, "tree", "rent", **twins, homework={"allow": "ties"}), variants=2
    )
    assert len(made.students) == 2


def problems(made):
    return [tuple(sorted(zip(*table.values(), strict=True))) for table in tables(made)]


def test_variants_differ_as_problems_and_their_new_rows_are_new(tmp_path):
    recipe = ROOT / "examples" / "li_hang_adaboost.toml"
    made = tracer.homework(recipe, tmp_path, variants=8, format="markdown")
    own = tuple(zip(*tomllib.loads(recipe.read_text("utf-8"))["data"].values(), strict=True))
    assert len({own, *problems(made)}) == 9 and not made.warnings
    for path in (tmp_path / "recipes").iterdir():
        saved = tomllib.loads(path.read_text("utf-8"))
        assert saved["predict"]["x"][0] not in saved["data"]["x"]


def test_too_few_problems_and_a_row_that_is_not_new_are_warned_of(tmp_path):
    table = {"a": ["p", "q", "p"], "y": ["u", "v", "u"]}
    asked = {"allow": ["same_answers", "ties"], "questions": ["new_rows"]}
    said = make(write_recipe(tmp_path, "tree", table, homework=asked), variants=12).warnings
    assert "is also a training row" in said[0] and "same rows as your own" in said[1]


def test_a_seed_gives_the_table_of_the_first_release(tmp_path):
    """The search passes through tables whose root is pruned, and whose sheets ask less."""
    made = tracer.homework(
        ROOT / "examples/statquest_xgboost.toml", tmp_path, variants=1, format="markdown"
    )
    recipe = tomllib.loads((made.folder / "recipes/variant-001.toml").read_text("utf-8"))
    assert recipe["data"] == {"Dosage": [20, 30, 25, 35], "Effect": [-10, 6, 8, -7]}


def test_sheets_that_share_most_of_their_points_are_warned_of(tmp_path, cars):
    points = {"root.split": 9, "root.gain": 1}
    asked = {"questions": list(points), "points": points}
    made = make(write_recipe(tmp_path, "tree", "co2", homework=asked), variants=12)
    (warning,) = made.warnings
    assert "the same answers for 90% of the points" in warning and not cars.warnings
    first, second = (keys(made)[int(n) - 1] for n in re.findall(r"Variant (\d+)", warning))
    same = {a["address"] for a, b in zip(first, second, strict=True) if a["answer"] == b["answer"]}
    assert same & set(points) == {"root.split"}
