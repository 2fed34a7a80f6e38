"""`tracer pieces`, `--only`, and the macro file in a teacher's own document."""

import re
import shutil
import subprocess
import sys
from functools import cache

import pytest

import tracer
from tests.support.command import ROOT, command, environment, refusal
from tests.support.examples import example_trace, one_of_each_kind
from tests.support.hosts import HOSTS, document
from tests.support.tex import compile_and_check, needs_tex
from tracer.registry import ALGORITHMS
from tracer.solutions.macros import macro_file

CO2 = ROOT / "examples" / "co2.toml"
RECIPE = """algorithm = "tree"
data = "weather"
preset = "id3"
[pieces]
best = { piece = "root.candidates", top = 2, columns = [1, "Information gain"] }
"""


def defined(macros, what):
    return re.findall(rf"^\\tracerset(?:{what})\{{(.*?)\}}", macros, re.MULTILINE)


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "id3.toml").write_text(RECIPE, encoding="utf-8")
    return tmp_path / "id3.toml"


def test_the_listing_has_a_line_on_each_piece_and_the_recipe_s_own(recipe):
    listed = re.findall(r"^  ([a-z]\S*)  +\S", command("pieces", recipe).out, re.MULTILINE)
    assert listed == list(tracer.load(recipe).pieces)
    assert listed[-1] == "best"
    assert re.search(r"Outlook +0\.2467", command("show", recipe, "--only", "best").out)


def test_only_saves_a_picture(tmp_path):
    path = tmp_path / "tree.svg"
    assert command("tree", "weather", "--preset", "id3", "--only", "tree", "-o", path).status == 0
    assert "Outlook" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("show --only tre", 'Did you mean "tree"'),
        ("show --only data -o x.png", "not a tree or a picture"),
        ("show --only tree --plot tree -o x.png", "Leave one out"),
        ("show --overlays -o x.tex", "beamer"),
        ("show --pieces a={piece='tree',top=2} --only a", "no table of candidates"),
        ("show --pieces a={piece='tree',tpo=2}", 'Did you mean "top"'),
        ("show --pieces a={top=2}", "which piece it is"),
        ("show --pieces a", "pieces must be"),
        ("pieces -o x.pdf", "must end in .tex"),
        ("pieces --name x", "needs one"),
    ],
)
def test_refusals(arguments, reason, recipe, monkeypatch):
    monkeypatch.chdir(recipe.parent)
    verb, *flags = arguments.split()
    assert reason in refusal(verb, recipe, *flags)
    assert list(recipe.parent.iterdir()) == [recipe]


def test_the_macro_file_of_a_small_run_has_every_piece_and_figure(tmp_path):
    assert command("pieces", CO2, "-o", tmp_path / "cars.tex").status == 0
    macros, trace = (tmp_path / "cars.tex").read_text(encoding="utf-8"), tracer.load(CO2)
    assert defined(macros, "run") == ["cars"] and "Abridged" not in macros
    assert set(defined(macros, "number|text")) == set(trace.figures)
    assert {*trace.pieces, "round2.row4.residual.working"} <= set(defined(macros, "piece"))
    assert defined(command("pieces", CO2, "-o", "-", "--name", "mine").out, "run") == ["mine"]


def test_the_macro_file_of_a_long_run_is_abridged_and_says_so():
    macros = command("pieces", CO2, "--n-estimators", 100, "-o", "-").out
    assert "% Abridged: of 100 rounds, only these are worked: 1, 2, 100." in macros
    rounds = {name.partition(".")[0] for name in defined(macros, "piece") if "." in name}
    assert {name for name in rounds if "round" in name} == {"round1", "round2", "round100"}
    assert "round50.loss" in defined(macros, "number")


@cache
def macros_of_every_algorithm():
    return {name: macro_file(example_trace(name)._solution, name) for name in ALGORITHMS}


@needs_tex
@pytest.mark.parametrize("host", ["article", "twocolumn", "exam", "4:3"])
def test_the_pieces_of_every_algorithm_fit_their_host(host):
    opening, around = HOSTS[host]
    uses = []
    for run, macros in macros_of_every_algorithm().items():
        names = one_of_each_kind(defined(macros, "piece"))
        pieces = (rf"\tracerpiece{{{run}}}{{{name}}}" for name in names)
        uses += (around.replace("PIECE", piece) for piece in pieces)
    source = document("".join(macros_of_every_algorithm().values()), "\n\n".join(uses), opening)
    # A slide has no next page, so a piece that is half a page long is reduced to fit one.
    assert "0.2467" in compile_and_check(source, least_scale=0.5 if host == "4:3" else 0.7)


@needs_tex
def test_the_example_notes_follow_their_data(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "notes", tmp_path / "notes")

    def text(name):
        return subprocess.check_output(["pdftotext", folder / name, "-"], text=True)

    subprocess.run([sys.executable, folder / "build.py"], env=environment(), check=True)
    assert text("notes.pdf").count("\f") == 2
    # Li Hang's Example 8.1.
    assert all(
        alpha in text(name) for alpha in ("0.424", "0.650") for name in ("notes.pdf", "slides.pdf")
    )
    for source in ("notes.tex", "slides.tex"):
        body = (folder / source).read_text(encoding="utf-8").partition(r"\begin{document}")[2]
        assert not re.search(r"\d\.\d+(?!\d|\\)", body)
        assert "Overfull" not in (folder / source).with_suffix(".log").read_text(encoding="latin-1")
