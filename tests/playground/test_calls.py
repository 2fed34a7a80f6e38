"""The form, and what comes of it: the command, the recipe, the marks and the pieces."""

import json
import shlex

import pytest

import tracer
from tests.playground.asking import ARFF, EXAMPLES, TENNIS, ask, downloaded, upload
from tests.support.command import ROOT, command
from tracer.registry import ALGORITHMS
from tracer.settings.declared import DECLARATIONS
from tracer.settings.resolve import PRESETS
from web.playground.books import BOOKS
from web.playground.form import NOT_OFFERED, algorithm_forms

# The others differ from these only in size, and the browser's tests work them.
SHORT = {name: e for name, e in EXAMPLES.items() if e["name"] not in ("sine", "diabetes")}
AWKWARD = {
    "from a PDF": {"algorithm": "tree", "text": TENNIS},
    "tables in fields": {
        "algorithm": "tree",
        "text": 'it\'s;"a,b";y\n0,50;007;p\n1,5;8;q\n2,5;9;p\n3,5;8;q\n',
        "target": "y",
        "settings": {
            "categorical": "a,b",
            "predict": "it's\ta,b\n1\t8\n3\t9",
            "validation": "it's\ta,b\ty\n1\t8\tq",
            "prune": "reduced_error",
        },
    },
    "no header": {
        "algorithm": "boost",
        "text": "1 5\n2 7\n4 6\n",
        "settings": {"header": "false", "init": "-1/3", "given": "round1.row1.residual=-2"},
    },
    "declared": {"algorithm": "tree", **upload("r.arff", ARFF)},
}


def steps(saved):
    """All of a saved trace but how its table was named and read."""
    trace = json.loads(saved)
    return {part: trace[part] for part in trace.keys() - {"data", "settings"}}


def test_the_form_has_every_algorithm_and_setting():
    forms = {form["name"]: form for form in algorithm_forms()}
    assert forms.keys() == ALGORITHMS.keys()
    for name, algorithm in ALGORITHMS.items():
        fields = {field["name"]: field for field in forms[name]["fields"]}
        assert fields.keys() == set(algorithm.settings) - set(NOT_OFFERED)
        assert fields["language"]["choices"] == ("en", "de", "zh")
        assert 0 < len(forms[name]["main"]) <= 5 and set(algorithm.main_settings) <= fields.keys()
        for setting, field in fields.items():
            for choice in field["choices"]:
                DECLARATIONS[setting].kind.read(choice)


def test_every_algorithm_has_an_example_and_every_preset_a_book():
    assert {example["algorithm"] for example in EXAMPLES.values()} == ALGORITHMS.keys()
    assert {book.settings.get("preset") for book in BOOKS} >= PRESETS.keys()


def test_every_book_runs():
    for book in BOOKS:
        table = "co2" if "std" in book.settings.values() else "loan"
        for algorithm in book.algorithms:
            inputs = {"algorithm": algorithm, "name": table, "settings": book.settings}
            assert "page" in ask("solution", inputs), (book, algorithm)


@pytest.mark.parametrize("name", [*SHORT, *AWKWARD])
def test_the_command_and_the_recipe_give_the_same_steps(name, tmp_path, monkeypatch):
    inputs = (SHORT | AWKWARD)[name]
    reply, ours = ask("solution", inputs), steps(downloaded(inputs, "json"))
    monkeypatch.chdir(tmp_path)
    for file in (*reply["files"], "recipe"):
        (tmp_path / file).write_bytes(downloaded(inputs, file))
    _tracer, *words = shlex.split(reply["command"])
    assert steps(command(*words, "--format", "json").out) == ours
    for file in reply["files"] if name != "declared" else ():
        (tmp_path / file).unlink()
    assert steps(tracer.load("recipe").to_json()) == ours
    opened = ask("recipe", inputs | upload("a.toml", downloaded(inputs, "recipe")))["inputs"]
    assert steps(downloaded(opened, "json")) == ours


def test_downloads_are_the_commands_own_files(tmp_path):
    for format in ask("solution", EXAMPLES["co2"])["downloads"].keys() - {"recipe"}:
        path = tmp_path / ask("download", EXAMPLES["co2"], format)["name"]
        command("show", ROOT / "examples/co2.toml", "--format", format, "-o", path)
        assert downloaded(EXAMPLES["co2"], format) == path.read_bytes()


@pytest.mark.parametrize("name", {one["algorithm"]: name for name, one in SHORT.items()}.values())
def test_every_algorithm_has_figures_to_check_and_pieces_to_copy(name):
    inputs, trace = SHORT[name], tracer.load(ROOT / "examples" / f"{name}.toml")
    asked = [address for step in ask("questions", inputs)["steps"] for address in step["figures"]]
    answers = {a: str(trace.figures[a]) for a in asked[:12] if a in trace.figures}
    marks = ask("marks", inputs, answers)["marks"]
    assert answers and {a: marks[a]["status"] for a in answers} == dict.fromkeys(answers, "correct")
    first = ask("pieces", inputs)["first"]
    assert ask("piece", inputs, first)["latex"] == trace.piece(first).to_latex()


def test_a_slip_is_told_and_followed():
    # The mean is 161.67, and the first car's 230 less 175 is 55.
    answers = {"init": "175", "round1.row1.residual": "230-175", "round1.row2.residual": "lots"}
    reply = ask("marks", EXAMPLES["co2"], answers | {"round1.row3.residual": " "})
    assert [mark["status"] for mark in reply["marks"].values()] == [
        "wrong",
        "follows",
        "unreadable",
    ]
    assert "161.67" in reply["marks"]["init"]["said"]
    assert "but it is 68.33" in reply["marks"]["round1.row1.residual"]["said"]
    assert reply["tally"] == "You got 0 of 3 right."


def test_a_second_slip_is_told_the_solutions_figure_and_its_own():
    marks = ask("marks", EXAMPLES["co2"], {"init": "175", "round1.row2.residual": "12"})["marks"]
    assert marks["round1.row2.residual"]["said"] == (
        "Not quite. It is −86.67. From your own earlier figures it would be −100.00."
    )


def test_a_recipe_that_is_none_is_refused():
    fault = ask("recipe", {"algorithm": "tree", **upload("a.toml", b"algorithm = ")})["fault"]
    assert "a.toml is not a recipe" in fault["parts"][0]
