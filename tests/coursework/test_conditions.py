"""Variants can be required to do something, and say so if they can't."""

import pytest

import tracer
from tests.coursework.cases import key_to, paper_of, write_recipe
from tracer.coursework.papers.assignment import read_assignment
from tracer.coursework.variants import search
from tracer.coursework.variants.requirements import required

WEATHER = {"algorithm": "tree", "data": "weather", "preset": "id3"}
LOAN = {"algorithm": "tree", "data": "loan"}
LI_HANG = {
    "algorithm": "adaboost",
    "data": {"x": list(range(10)), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]},
    "n_estimators": 3,
}


def made_with(folder, require, variants=2, **settings):
    recipe = write_recipe(folder, **settings, homework={"require": require})
    made = tracer.homework(recipe, folder / "hw", variants=variants, format="markdown")
    return [path for path in made.files if path.suffix == ".toml"]


def test_gini_and_entropy_disagree_and_the_sheet_asks_for_both(tmp_path):
    for path in made_with(tmp_path, ["criteria_disagree"], None, **LOAN, max_depth=1):
        gini, entropy = (tracer.load(path, criterion=c).figures for c in ("gini", "entropy"))
        assert gini["root.1.rows"] not in (entropy["root.1.rows"], entropy["root.2.rows"])
        assert key_to(paper_of(path))["root.other_split"] == entropy["root.split"]


def test_a_required_tie_passes_its_screen_and_the_sheet_states_the_rule(tmp_path):
    (path,) = made_with(tmp_path, ["root.tie"], None, **LOAN, max_depth=1)
    assert tracer.load(path).trees[0].nodes[0].ties
    assert " tie" in path.with_name("sheet.md").read_text("utf-8")


def test_comparisons(tmp_path):
    require = [
        "init >= 170",
        "round1.root.split = Cylinders",
        "round1.row1.residual < round1.row4.residual",
    ]
    for path in made_with(tmp_path, require, n_estimators=1, max_depth=1):
        figures = tracer.load(path).figures
        assert figures["init"] >= 170 and figures["round1.root.split"].startswith("Cylinders")
        assert figures["round1.row1.residual"] < figures["round1.row4.residual"]


def table(**columns):
    return {name: list(cells) for name, cells in columns.items()}


# Each of these can be seen by hand. In WEATHER's tree, Overcast is pure and Temperature is unused.
XOR = table(a="ppppqqqq", b="rrssrrss", c="uvvvvuuu", y="NNYYYYNN")
STEPS = {"x": [1, 2, 3, 4, 5, 6], "y": list("NNYYNN")}
TWO_DRAWS = {
    "algorithm": "bagging",
    "data": STEPS,
    "samples": [[1, 2, 3, 3, 3, 3], [1, 4, 4, 5, 6, 6]],
    "max_depth": 1,
}
SEEN = [
    (WEATHER, "pure_branch", "impure_leaf"),
    (WEATHER, "root.2.pure_branch", "root.1.pure_branch"),
    (WEATHER, "unused_feature", "reused_feature"),
    (WEATHER, "no tie", "criteria_disagree"),
    (WEATHER, "no empty_branch", "useless_split"),
    (WEATHER, "root.leaves_left = 5", "greedy_not_best"),
    (WEATHER, "root.split != Wind", "root.gain > 0.25"),
    ({"algorithm": "tree", "data": STEPS}, "reused_feature", "impure_leaf"),
    ({"algorithm": "tree", "data": STEPS}, "tie", "root.2.tie"),
    ({"algorithm": "tree", "data": STEPS, "max_depth": 1}, "tied_leaf", "no useless_split"),
    ({"algorithm": "tree", "data": XOR}, "greedy_not_best", "unused_feature"),
    (
        {**WEATHER, "data": table(a="pppqqqq", b="rrsrsst", y="NNYYYYY")},
        "empty_branch",
        "impure_leaf",
    ),
    ({**LOAN, "prune": "pessimistic", "max_depth": 3, "leaf_penalty": 0.5}, "no pruned", "pruned"),
    ({**LOAN, "prune": "pessimistic", "leaf_penalty": 5}, "root.leaves_left = 1", "pruned"),
    (TWO_DRAWS, "tied_vote", "no tied_vote"),
    (TWO_DRAWS, "never_left_out", "no trees_differ"),
    (LI_HANG, "ensemble_wins", "wrong_twice"),
    ({"max_depth": 1, "n_estimators": 1, "features": ["Car type"]}, "wrong_way", "init = 160"),
    (
        {
            "algorithm": "split",
            "data": None,
            "splits": ["A=300,100|100,300", "B=200,400|200,0"],
            "criterion": "misclassification",
        },
        "tie",
        "no tie",
    ),
]


@pytest.mark.parametrize(("settings", "met", "unmet"), SEEN)
def test_what_a_table_does_and_does_not_show(tmp_path, settings, met, unmet):
    recipe = write_recipe(tmp_path, **settings)
    recipe.write_text(recipe.read_text().replace("data = null\n", ""))
    paper, assignment = paper_of(recipe), read_assignment(recipe)
    assert [bool(required(entry, assignment).unmet(paper)) for entry in (met, unmet)] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("pruned", "it needs a recipe that sets prune, ccp_alpha or min_split_loss"),
        ("wrong_twice", "it needs adaboost"),
        ("criteria_disagre", 'Did you mean "criteria_disagree"'),
        ("round2.tie", "this run has no rounds"),
        ("root.split > 3", "is no number"),
        ("root.split = Colour", '"Colour" is no value for root.split'),
        ("init > 3", "this run has no figure init"),
        ("root.gian > 3", '"root.gian" is no figure'),
        ("root.gain > 1", 'Screening failed on "root.gain > 1": no table tried meets that'),
    ],
)
def test_a_point_that_cannot_be_made_says_why(tmp_path, monkeypatch, entry, message):
    monkeypatch.setattr(search, "_EFFORT", 200)
    with pytest.raises(tracer.TracerError, match=message):
        made_with(tmp_path, [entry], **WEATHER)
    assert not (tmp_path / "hw").exists()
