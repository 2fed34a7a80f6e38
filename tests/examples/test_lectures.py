"""The recipes in examples/, against figures from plain arithmetic and from scikit-learn 1.9.1."""

import runpy
from fractions import Fraction
from pathlib import Path

import pytest

import tracer
from tests.support.pocket_calculator import wrong_lines
from tests.support.tex import compile_and_check, needs_tex

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name, **settings):
    return tracer.load(EXAMPLES / f"{name}.toml", **settings)


def test_co2_starts_from_the_true_mean():
    trace = example("co2")
    residuals = [68.33, -86.67, 123.33, 33.33, -76.67, -61.67]
    assert example("co2", arithmetic="exact").init == Fraction(485, 3)
    assert list(trace.rounds[0].residuals) == pytest.approx(residuals, abs=0.005)
    assert list(trace.rounds[0].predictions) == pytest.approx(
        [166.75, 153.5, 174, 166.75, 153.5, 155.5]
    )
    gasoline = trace.trees[0].root.children[0]
    assert list(map(str, (gasoline.split, *gasoline.ties))) == [
        "Car type = 2 Door",
        "Cylinders <= 7",
    ]


def test_co2_repeats_none_of_the_articles_slips():
    text = example("co2").to_text(detail="full").lower()
    assert "vote" not in text
    # A split's children are averaged by their sizes, but no row is ever reweighted.
    assert "weight" not in text.replace("weighted mse", "")


def test_co2_as_the_article_has_it():
    trace = example("co2_article")
    assert list(trace.rounds[0].residuals) == [55, -100, 110, 20, -90, -75]
    assert list(trace.rounds[0].predictions) == [178.75, 165.5, 186, 178.75, 165.5, 167.5]
    assert "Given: F₀ = 175, which is used in place of 161.67" in trace.to_text()


def test_sine_trees():
    shallow, deep = example("sine_tree"), example("sine_deep_tree")
    for trace in (shallow, deep):
        assert trace.trees[0].root.split.threshold == pytest.approx(3.185938, abs=5e-7)
        assert "X ≤ 3.185938?" in trace.to_text()
    assert len(shallow.trees[0].leaves) == 4


@pytest.mark.parametrize("name", ["sine_bagging", "sine_forest"])
def test_sine_bootstrap(name):
    assert example(name, n_estimators=1).rounds[0].sample[:5] == (51, 33, 65, 55, 42)


def test_sine_boosting():
    trace = example("sine_boosting")
    assert trace.init == pytest.approx(0.167134, abs=5e-7)
    assert trace.rounds[-1].loss == pytest.approx(0.00099653, abs=5e-9)


def test_plain_boosting_is_the_shrunken_sum_of_its_trees():
    trace, sine = example("sine_islr"), tracer.dataset("sine")
    assert trace.init == 0
    assert list(trace.rounds[0].residuals) == list(sine["y"])
    assert {len(tree.leaves) for tree in trace.trees} == {3}
    first_row = [leaf.value for tree in trace.trees for leaf in tree.leaves if 1 in leaf.rows]
    assert trace.predict(sine)[0] == pytest.approx(0.01 * sum(first_row))


@pytest.mark.parametrize(
    ("name", "r2", "is_bagging"),
    [("diabetes_forest", 0.458, True), ("diabetes_three_features", 0.495, False)],
)
def test_diabetes(name, r2, is_bagging):
    trace = example(name)
    assert trace.scores["test_r2"] == pytest.approx(r2, abs=1e-3)
    assert list(trace.feature_importances.nlargest(2).index) == ["bmi", "s5"]
    assert ("plain bagging" in trace.to_text()) == is_bagging


@needs_tex
@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.toml")))
def test_every_recipe_adds_up_and_compiles_with_no_overfull_box(name):
    trace = example(name)
    assert wrong_lines(trace.to_text(width=100_000)) == []
    assert "Conventions" in compile_and_check(trace.to_latex())


def test_the_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / "boost_co2.py"))
    assert "the third car is at 174.0" in capsys.readouterr().out
    assert (tmp_path / "co2_notes.tex").read_text().count(r"\begin{document}") == 1
