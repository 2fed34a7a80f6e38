"""The partition and the scatter: what they show, and that no label gets in another's way."""

from itertools import combinations
from math import inf

import numpy as np
import pytest

import tracer
from tests.support.command import ROOT
from tests.support.documents import document_of
from tests.support.tex import compile_and_check, needs_tex
from tracer.document.blocks import side_by_side
from tracer.narration.pictures.plots import plot
from tracer.writers.charts.planes import sketch_of
from tracer.writers.charts.sketch import Label
from tracer.writers.latex import write_latex
from tracer.writers.markdown import write_markdown_blocks
from tracer.writers.metrics import text_width
from tracer.writers.spelling import Spelling

AWKWARD = {
    'A very long name, 15" ou 17" $x_1$ & more words': [1e-7, 2e-7, 3e-7, 3.01e-7, 3.02e-7, 9e-6],
    "Größe_ohne_Leerzeichen_und_sehr_lang": [1e9, 2e9, 1.5e9, 1e9, 3e9, 2e9],
    "y": ["Iris versicolor, the long one", "b", "Iris versicolor, the long one", "b", "c", "b"],
}


def plane(trace, kind="partition", **options):
    (only,) = plot(trace._solution.run, trace._solution.showing, kind, **options)
    return only


def li_hang():
    return tracer.load(ROOT / "examples" / "li_hang_adaboost.toml")


def noise(seed, columns, **settings):
    values = np.random.default_rng(seed).normal(size=(3, 30)).round(1)
    table = dict(zip([*columns, "y"], values, strict=False))
    return tracer.tree(table, "y", **settings), table


def label_of(box):
    return Spelling().text(box.label)


def test_a_scatter_has_li_hangs_weights_and_mistakes():
    third = plane(li_hang(), "scatter", round=3)
    weights = [1 / 22] * 3 + [1 / 6] * 3 + [7 / 66] * 3 + [1 / 22]
    assert [dot.size / 10 for dot in third.dots] == pytest.approx(weights)
    assert [dot.x for dot in third.dots if dot.is_ringed] == [0, 1, 2, 9]
    boxes = [(box.across, label_of(box)) for box in third.boxes]
    assert boxes == [((-inf, 5.5), "−1"), ((5.5, inf), "+1")]


@pytest.mark.parametrize("seed", range(3))
def test_each_leaf_has_a_box_and_each_row_lies_in_that_of_its_prediction(seed):
    trace, table = noise(seed, "ab", max_depth=4)
    drawn = plane(trace)
    assert len(drawn.boxes) == len(trace._run.trees[0].leaves())
    for a, b, predicted in zip(table["a"], table["b"], trace._run.fitted.values, strict=True):
        (box,) = (
            box
            for box in drawn.boxes
            if box.across[0] < a <= box.across[1] and box.up[0] < b <= box.up[1]
        )
        assert float(label_of(box).replace("−", "-")) == pytest.approx(predicted, abs=0.006)


def test_the_axes_are_the_two_features_that_the_tree_tests():
    drawn = plane(tracer.boost("co2", n_estimators=1, max_depth=2))
    assert {drawn.x_label, drawn.y_label} == {"Car type", "Fuel type"}
    assert sorted(map(label_of, drawn.boxes)) == ["123.33", "50.83", "−61.67", "−81.67"]
    with pytest.raises(tracer.TracerError, match="tests 3 features"):
        plane(tracer.tree("weather", preset="id3"))


def test_a_format_that_cannot_draw_has_the_table_of_boxes():
    lines = write_markdown_blocks([plane(li_hang(), "scatter")]).splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    assert cells[2:] == [[r"x $\le$ 2.5", "+1", "–"], ["x \\> 2.5", "-1", "rows 7, 8, 9"]]


def test_a_handout_has_the_pictures_where_the_data_allow():
    assert li_hang().to_latex(detail="brief").count("[tracer plane]") == 4
    assert noise(0, "ab", max_depth=2)[0].to_latex().count("[tracer plane]") == 1
    assert "[tracer plane]" not in tracer.tree("weather").to_latex()


def hard_planes():
    yield plane(tracer.tree(AWKWARD, "y"), "scatter")
    yield plane(tracer.tree("weather", preset="id3", features=["Outlook", "Humidity"]), "scatter")
    for seed, columns in enumerate(["a", "ab", "a", "ab"]):
        yield plane(noise(seed, columns, max_depth=5)[0])


def test_no_label_is_lost_or_meets_another():
    for drawn in hard_planes():
        sketch = sketch_of(drawn, text_width)
        labels = [shape for shape in sketch.shapes if isinstance(shape, Label)]
        words = " ".join(label.text for label in labels)
        assert all(label_of(box) in words for box in drawn.boxes)
        for one, other in combinations(labels, 2):
            left, top, right, bottom = one.area
            within = type(one.area)(left + 1e-6, top + 1e-6, right - 1e-6, bottom - 1e-6)
            assert not within.meets(other.area), (one, other)


def test_matplotlib_draws_them_by_name():
    figure = li_hang().plot("scatter", stages=[1, 2, 3])
    texts = [{text.get_text() for text in axes.texts} for axes in figure.axes]
    assert all(cut in own for cut, own in zip(["2.5", "8.5", "5.5"], texts, strict=True))


@needs_tex
def test_they_compile_and_fit():
    text = compile_and_check(write_latex(document_of(side_by_side(*hard_planes()))))
    assert "Overcast" in text


def test_a_given_tree_needs_no_data():
    # James et al., An Introduction to Statistical Learning, chapter 8, exercise 4 (b).
    tree = (
        "X2 < 1\n  yes: X1 < 1\n    yes: -1.80\n    no: 0.63\n"
        "  no: X2 < 2\n    yes: X1 < 0\n      yes: -1.06\n      no: 0.21\n    no: 2.49\n"
    )
    drawn = plane(tracer.apply(tree))
    assert (drawn.x_label, drawn.y_label) == ("X1", "X2")
    assert {label_of(box): (box.across, box.up) for box in drawn.boxes} == {
        "−1.80": ((-inf, 1), (-inf, 1)),
        "0.63": ((1, inf), (-inf, 1)),
        "−1.06": ((-inf, 0), (1, 2)),
        "0.21": ((0, inf), (1, 2)),
        "2.49": ((-inf, inf), (2, inf)),
    }
