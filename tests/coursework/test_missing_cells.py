"""Homework on C4.5 and on tables with gaps."""

import pytest

import tracer
from tests.coursework.cases import statuses, write_recipe
from tests.support.command import ROOT, command
from tests.support.random_tables import arff_with_gaps

GOLF = str(ROOT / "examples" / "golf_gap.csv")


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "j48"},
        {"missing": "fractional", "max_depth": 2, "target": "Humidity"},
        {"missing": "default_branch", "max_depth": 2},
    ],
    ids=str,
)
def test_each_variants_key_earns_every_point(tmp_path, settings):
    recipe, out = write_recipe(tmp_path, "tree", GOLF, **settings), tmp_path / "out"
    assert (
        command("homework", recipe, "--variants", 3, "--format", "markdown", "-o", out).status == 0
    )
    keys = sorted(out.glob("keys/*.csv"))
    assert len({key.read_text() for key in keys}) == 3
    for key in keys:
        report = tracer.check(out / "recipes" / f"{key.stem}.toml", key)
        assert report.points == report.possible > 0


def test_a_numeric_gap_may_be_in_the_table_and_in_the_row_to_predict(tmp_path):
    table = {"x": [1, 2, 3, "", 5, 6, 7, 9], "y": [1, 2, 1, 12, 7, 8, 7, 9]}
    for number, more in enumerate(({}, {"predict": "x=?"})):
        recipe = write_recipe(tmp_path, "tree", table, missing="fractional", max_depth=1, **more)
        out = tmp_path / str(number)
        assert (
            command("homework", recipe, "--variants", 2, "--format", "markdown", "-o", out).status
            == 0
        )
        assert all("new1.prediction" in key.read_text() for key in out.glob("keys/*.csv"))


def test_an_average_follows_from_the_students_own_gains(tmp_path):
    answers = {
        # Without the factor 13/14.
        "root.candidate1.net_gain": 0.214,
        "root.candidate2.net_gain": 0.048,
        "root.average_gain": 0.131,
        "root.1.total_weight": "70/13",
        "root.2.total_weight": 3,
        "root.branch_errors": 7.695,
    }
    recipe = write_recipe(tmp_path, "tree", GOLF, preset="j48", digits=3)
    marks = statuses(tracer.check(recipe, answers))
    assert [marks[address] for address in answers] == [
        *("wrong", "correct", "follows"),
        *("correct", "wrong", "correct"),
    ]


def test_the_tree_that_is_asked_for_has_its_branches_raised(tmp_path):
    lines = arff_with_gaps(10, most_rows=25).replace("?", "").splitlines()
    names = [line.split()[1] for line in lines if line.startswith("@attribute")]
    (table := tmp_path / "t.csv").write_text("\n".join([",".join(names), *lines[len(names) + 2 :]]))
    trace = tracer.tree(table, preset="j48")
    finished = {node.address: str(node.split or node.value) for node in trace.trees[0].nodes}
    raised = [at for at in finished if f"{at}.raised_split" in trace.figures]
    assert finished[raised[0]] != trace.figures[f"{raised[0]}.split"]
    recipe, out = write_recipe(tmp_path, "tree", str(table), preset="j48"), tmp_path / "out"
    assert set(statuses(tracer.check(recipe, finished)).values()) == {"correct"}
    unraised = {raised[0]: trace.figures[f"{raised[0]}.split"]}
    assert statuses(tracer.check(recipe, unraised)) == {raised[0]: "wrong"}
    assert command("homework", recipe, "--format", "markdown", "-o", out).status == 0
    assert f"{raised[0]},{finished[raised[0]]}" in (out / "key.csv").read_text()
    report = tracer.check(out, out / "key.csv")
    assert report.points == report.possible
