"""Homework on C4.5 and on tables with gaps."""

import pytest

import tracer
from tests.coursework.cases import statuses, write_recipe
from tests.support.command import ROOT, command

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
