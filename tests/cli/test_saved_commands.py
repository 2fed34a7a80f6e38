"""-o NAME.toml saves a command as a recipe."""

import shlex
from pathlib import Path

import pytest

import tracer
from tests.support.command import command, refusal


@pytest.fixture(autouse=True)
def in_a_folder_of_tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week3").mkdir()
    Path("rows.csv").write_text("x,2,y\n1,red,0\n3,blue,1\n2,red,1\n4,blue,0\n")
    Path("trees.txt").write_text("x < 2\n  yes: 0\n  no: 1\n")


@pytest.mark.parametrize(
    "line",
    [
        "boost co2 --max-depth 2 --learning-rate 1/3 --given init=175 --digits 1 --show-rounds 2",
        "tree rows.csv --features 2 --class-tie 1 --validation rows.csv --max-depth none",
        "tree rows.csv --target x --missing-values -999 --predict rows.csv --language de",
        "tree --formula 'A or B'",
        "bagging loan --samples 1,2,5 --samples 3,8",
        "forest weather --tree-features 'Outlook,Wind;Humidity' --no-bootstrap",
        "adaboost rows.csv --learners 'x > 2, true' --predict x=1,2=red",
        "stack co2 --members tree:max_depth=1 --members boost --folds 2",
        "apply trees.txt --data rows.csv",
        "split 'A=3,1|1,3' 'B=4,2|0,2'",
        "vote --probabilities 0.1,0.55,0.6",
        "chance --rows 5",
    ],
)
def test_the_recipe_shows_what_the_command_does_from_any_folder(line):
    words = shlex.split(line)
    assert command(*words, "-o", "week3/saved.toml").status == 0
    assert command("show", "week3/saved.toml").out == command(*words).out != ""


def test_it_reads_as_if_written_by_hand():
    command("boost", "--max-depth", "2", "rows.csv", "--target", "x", "-o", "week3/saved.toml")
    expected = 'algorithm = "boost"\ndata = "../rows.csv"\ntarget = "x"\nmax_depth = 2\n'
    assert Path("week3/saved.toml").read_text() == expected
    assert tracer.load("week3/saved.toml").init == 2.5


def test_another_recipe_is_never_written_over():
    for _again in range(2):
        assert command("tree", "co2", "-o", "saved.toml").status == 0
    assert "is there already" in refusal("boost", "co2", "-o", "saved.toml")
    assert '"tree"' in Path("saved.toml").read_text()


def test_a_command_that_fails_leaves_no_recipe():
    assert "Colour" in refusal("tree", "co2", "--target", "Colour", "-o", "saved.toml")
    assert not Path("saved.toml").exists()


@pytest.mark.parametrize("verb", ["show", "step", "pieces", "homework"])
@pytest.mark.parametrize(("table", "recipe"), [("co2", "co2.toml"), ("rows.csv", "rows.toml")])
def test_a_table_in_place_of_a_recipe_is_told_how_to_make_one(verb, table, recipe):
    folder = ["-o", "out"] if verb == "homework" else []
    assert f"tracer tree {table} -o {recipe}" in refusal(verb, table, *folder)
