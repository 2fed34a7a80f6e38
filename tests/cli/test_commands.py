import json
import shlex

import pytest

import tracer
from tests.support.command import command, refusal
from tests.support.random_runs import ALGORITHMS as GROWERS
from tracer.data.bundled import BUNDLED
from tracer.registry import ALGORITHMS


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def settings(line):
    status, out, err = command(*shlex.split(line), "--format", "json")
    assert (status, err) == (0, "")
    return json.loads(out)["settings"]


@pytest.mark.parametrize("algorithm", GROWERS)
def test_a_verb_prints_what_the_function_gives(algorithm):
    expected = getattr(tracer, algorithm)("co2", "Fuel type", max_depth=1).to_text()
    assert command(algorithm, "co2", "--target", "Fuel type", "--max-depth", 1) == (0, expected, "")


@pytest.mark.parametrize(
    ("flags", "name", "value"),
    [
        ("loan --max-depth none", "max_depth", None),
        ("loan --learning-rate=1/3", "learning_rate", "1/3"),
        ("loan --halve-alpha false", "halve_alpha", False),
        ("loan --halve-alpha=false", "halve_alpha", False),
        ("--no-halve-alpha loan", "halve_alpha", False),
        ("--fragment loan", "fragment", True),
        ("loan --fragment --no-fragment", "fragment", False),
        ("loan --digits leaf=1,default=3", "digits", {"leaf": 1, "default": 3}),
        ("loan --samples 1,2,5 --samples 3,8", "samples", [[1, 2, 5], [3, 8]]),
        ("loan --given round1.alpha=0.5", "given", {"round1.alpha": "0.5"}),
    ],
)
def test_flags_become_settings(flags, name, value):
    assert settings(f"adaboost {flags}")[name] == value


def test_a_negative_value_is_not_a_flag():
    assert settings("boost co2 --init -5 --zero-sign -1")["init"] == -5


def test_output_goes_to_the_file_alone(tmp_path):
    assert command("tree", "rent", "-o", "a.md") == (0, "", "")
    assert (tmp_path / "a.md").read_bytes().decode() == tracer.tree("rent").to_markdown()
    assert command("tree", "rent", "-o", "-") == command("tree", "rent")


def test_show_runs_a_recipe_under_the_flags(tmp_path):
    (tmp_path / "r.toml").write_text('algorithm = "boost"\ndata = "co2"\nmax_depth = 1\ninit = 175')
    shown = settings("show r.toml --max-depth 2")
    assert (shown["max_depth"], shown["init"]) == (2, 175)
    assert "doesn't apply to boost" in refusal("show", "r.toml", "--voting", "majority")


def test_show_gives_the_working_of_a_saved_trace():
    command("boost", "co2", "--format", "json", "-o", "a.json")
    flags = ("--show-rounds", 2, "--digits", 1)
    assert command("show", "a.json", *flags) == command("boost", "co2", *flags)
    assert "max_depth can't be changed" in refusal("show", "a.json", "--max-depth", 1)


def test_plots(tmp_path):
    flags = ("--plot", "splits", "--node", "root.1", "--show-rounds", 2, "-o", "a.svg")
    assert command("boost", "sine", *flags) == (0, "", "")
    assert b"<svg" in (tmp_path / "a.svg").read_bytes()


def test_datasets():
    status, out, _ = command("datasets")
    assert status == 0
    assert all(f" {name} " in out for name in BUNDLED)


def test_version():
    assert command("--version") == (0, f"tracer {tracer.__version__}\n", "")


def test_help_lists_the_verbs():
    assert command() == command("--help")
    assert all(f"\n  {verb} " in command().out for verb in (*ALGORITHMS, "show", "datasets"))


def test_help_lists_each_verb_under_its_heading():
    sections = {part.split(":")[0]: part for part in command().out.split("\n\n")}
    assert all(f"\n  {name} " in sections[own.group] for name, own in ALGORITHMS.items())
    assert "\n  check " in sections["Set and mark homework"]


@pytest.mark.parametrize("verb", [*GROWERS, "show"])
def test_help_groups_the_flags_and_has_examples(verb):
    status, out, _ = command(verb, "--help")
    assert status == 0
    assert f"Examples:\n  tracer {verb} " in out
    assert all(f"\n{group}:\n" in out for group in ("Data", "Size", "Showing", "Output"))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_examples_in_the_help_run(algorithm, tmp_path):
    tracer.dataset("co2").to_csv(tmp_path / "cars.csv", index=False)
    (tmp_path / "trees.txt").write_text("x < 2\n  yes: a\n  no: colour\n    red: a\n    blue: b\n")
    (tmp_path / "rows.csv").write_text("x,colour,y\n1,red,a\n3,blue,b\n2,red,b\n")
    lines = command(algorithm, "--help").out.splitlines()
    examples = [line.replace(".pdf", ".tex") for line in lines if line.startswith("  tracer ")]
    assert len(examples) >= 2
    assert {command(*shlex.split(example)[1:]).err for example in examples} == {""}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bost co2", 'Did you mean "boost"?'),
        ("boost", "boost needs DATA (a file or a bundled table)"),
        ("boost co2 extra", "unexpected extra argument"),
        ("boost co2 --max-depth", "requires an argument"),
        ("boost co2 --max-dept 2", 'Did you mean "--max-depth"?'),
        ("boost co2 --max_depth=2", 'Did you mean "--max-depth"?'),
        ("boost co2 --zzz", "See: tracer boost --help"),
        ("boost co2 --max-depth deep", "max_depth must be a whole number"),
        ("tree co2 --n-estimators 2", "doesn't apply to tree"),
        ("boost co2 --no-halve-alpha", "It is a flag of: adaboost, vote."),
        ("boost co2 --target C02", 'Did you mean "CO2"?'),
        ("boost co2 --plot fit", "needs a file"),
        ("boost co2 --plot loss -o a.txt", ".png"),
        ("boost co2 --node root", "needs --plot"),
        ("boost co2 -o a.png", "--plot"),
        ("boost co2 -o nowhere/a.txt", "folder does not exist"),
        ("boost r.toml", "tracer show r.toml"),
        ("show nowhere.toml", "Cannot read nowhere.toml"),
    ],
)
def test_a_slip_gets_one_line(line, message):
    assert message in refusal(*line.split())


@pytest.mark.parametrize(
    "words",
    [["{}"], ["tree", "{}"], ["tree", "co2", "--{}"], ["tree", "co2", "{}"], ["show", "{}"]],
)
def test_errors_spell_out_escape_codes(words):
    message = refusal(*(word.format("a\x1b[2J\x9b\nb") for word in words))
    assert message.rstrip("\n").isprintable()
