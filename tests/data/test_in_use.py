"""Reading settings and warnings, through the command, recipes, saved traces and homework."""

import json

import pytest

import tracer
from tests.data.sources import contents
from tests.support.command import command
from tracer.coursework.papers.assignment import read_assignment

COUNTED = "Day,size,y\n1,30,5\n2,12,40\n3,45,9\n4,21,33\n5,52,16\n6,8,61\n"


def recipe(folder, content, lines=""):
    (folder / "t.csv").write_bytes(content)
    path = folder / "r.toml"
    path.write_text(f'algorithm = "tree"\ndata = "t.csv"\nmax_depth = 1\n{lines}', encoding="utf-8")
    return path


def test_the_command_warns_in_one_plain_line(file):
    status, output, errors = command("tree", file(COUNTED))
    assert (status, "Warning" in output) == (0, False)
    assert errors == (
        'Warning: The column "Day" counts the rows, and is used as a feature. To leave it out, '
        'use --features "size". To keep it without this warning, list it there too.\n'
    )


def test_a_warning_names_the_user_s_line_and_homework_gives_it_once(tmp_path):
    path = recipe(tmp_path, COUNTED.encode())
    with pytest.warns(UserWarning, match="counts the rows") as caught:
        tracer.homework(path, tmp_path / "hw", variants=2, format="markdown")
        tracer.check(tmp_path / "hw", tmp_path / "hw" / "answers")
    assert [warning.filename for warning in caught] == [__file__]


def test_flags(file):
    path = file("5,None,a\n4,u,b\n9,v,a\n")
    flags = "--missing", "drop", "--missing-values", "None", "--format", "json"
    for naming, target in ((["--no-header"], "y"), (["--columns", "p,q,r"], "r")):
        table = json.loads(command("tree", path, *naming, *flags)[1])["data"]["training"]
        assert (table["rows"], table["target"]["name"]) == ([2, 3], target)


def test_a_saved_trace_keeps_the_settings_that_were_set(file, tmp_path):
    assert "header" not in json.loads(tracer.tree("co2").to_json())["settings"]
    trace = tracer.tree(file("5,a\n4,b\n"), header=False, missing_values=[], encoding="gbk")
    trace.save(tmp_path / "t.json")
    loaded = tracer.load(tmp_path / "t.json")
    assert loaded.settings == trace.settings
    assert list(loaded.predict(file("4\n5\n"))) == ["b", "a"]


def test_homework_spends_the_settings_and_reads_the_roster_in_the_table_s_encoding(tmp_path):
    rows = "5,晴,30\n40,雨,12\n9,晴,45\n33,雨,21\n-9,雨,1\n16,晴,52\n"
    lines = 'encoding = "gbk"\ncolumns = "y,天,x"\n'
    lines += 'target = "y"\nmissing_values = [-9]\nmissing = "drop"'
    path = recipe(tmp_path, rows.encode("gbk"), lines)
    for encoding in ("gbk", "utf-8"):
        (tmp_path / "class.csv").write_text("name,id\n李明,1\n", encoding=encoding)
        folder = tmp_path / encoding
        made = tracer.homework(path, folder, roster=tmp_path / "class.csv", format="markdown")
        assert made.students == ("李明",)
    (saved,) = folder.rglob("*.toml")
    settings = tracer.load(saved).settings
    assert (settings["columns"], list(settings["features"])) == (None, ["天", "x"])


def test_homework_from_arff_agrees_with_its_saved_recipe(tmp_path):
    arff = (
        "@relation r\n@attribute c {w, v, u}\n@attribute y {yes, no, maybe}\n@data\n"
        "u,yes\nu,no\nv,yes\nv,yes\n"
    )
    path = recipe(tmp_path, arff.encode())
    assert list(tracer.load(path).predict("c=u")) == ["yes"]
    tracer.homework(path, tmp_path / "hw", format="markdown")
    (saved,) = (tmp_path / "hw").rglob("*.toml")
    key, marking = (read_assignment(source).problem.data for source in (path, saved))
    assert contents(key) == contents(marking)
    assert (key.classes, key.features[0].categories) == (("no", "yes"), ("u", "v"))


@pytest.mark.parametrize(
    ("listed", "rule"), [("v, u", "that the file lists"), ("u, v", "in the table")]
)
def test_the_tie_rule_is_true_of_listed_categories(listed, rule, file):
    arff = f"@relation r\n@attribute c {{{listed}}}\n@attribute y real\n@data\nu,2\nv,5\n"
    assert f"the first category {rule} wins" in tracer.tree(file(arff)).to_text()
