"""Pieces, values and frames in other people's documents."""

import random
import re
import subprocess
from fractions import Fraction

import pytest
from msgspec import structs

from tests.support.documents import (
    AWKWARD,
    document_of,
    formulas,
    grid,
    lesson,
    long_mean,
    loss_chart,
    short_equations,
    tree_of,
)
from tests.support.hosts import HOSTS, document
from tests.support.tex import compile_and_check, needs_tex
from tracer.basics.arithmetic import round_half_away
from tracer.basics.errors import TracerError
from tracer.document.blocks import Paragraph, Section, Step, side_by_side
from tracer.writers.latex import Figure, write_beamer, write_latex, write_latex_blocks, write_macros
from tracer.writers.latex.article import write_cropped
from tracer.writers.pdf import compile_pdf

pytestmark = needs_tex

PIECES = {
    "candidates": lesson().sections[1].steps[0].blocks,
    "wide": [structs.replace(grid(2, 9), note=("A note.",))],
    "long": [grid(45, 2)],
    "sum": [long_mean(12), *formulas()[3:5]],
    "tree": [tree_of(6)],
    "beside": [side_by_side(tree_of(2), [grid(3, 2), Paragraph(("Its data.",))])],
    "short": [side_by_side(*short_equations())],
    "chart": [loss_chart()],
}
FIGURES = {
    "candidates": {"3016.67", "9355.56", "177.78", "5625.00", "3042.22"},
    "wide": {f"{row}.{column:02}34" for row in (1, 2) for column in range(1, 9)},
    "long": {f"{row}.0134" for row in range(1, 46)},
    "sum": {"0.50", "0.6931", *(f"{100 + n}.25" for n in range(12))},
    "tree": {f"{n}.25" for n in range(1, 7)},
    "beside": {"2.25", "3.0134"},
    "short": {f"0.{n}5" for n in range(1, 7)},
    "chart": set(),
}


def with_its_packages(fragment, opening, around="PIECE"):
    packages = "\n".join(re.findall(r"^%   (.*)", fragment, re.MULTILINE))
    return document(packages, around.replace("PIECE", fragment), opening)


def pieces_in(host):
    opening, around = HOSTS[host]
    uses = (
        around.replace("PIECE", rf"\tracerpiece{{run}}{{{name}}} Ends." "\n") for name in PIECES
    )
    return document(write_macros("run", PIECES, {}), "\n".join(uses), opening)


def figures_in(text):
    return set(re.findall(r"\d+\.\d+", text))


@pytest.mark.parametrize("host", HOSTS)
def test_pieces_fit_their_host_and_keep_every_figure(host):
    text = compile_and_check(pieces_in(host))
    assert set().union(*FIGURES.values()) <= figures_in(text)
    assert text.count("A note.") == 1


def test_a_table_is_written_once_and_split_only_where_the_line_is_short():
    source = write_latex_blocks([grid(2, 7)])
    assert source.count("2.0634") == 1
    around = r"PIECE\newpage\begin{minipage}{12em}PIECE\end{minipage}"
    pages = compile_and_check(with_its_packages(source, r"\documentclass{article}", around), 1)
    assert [page.count("Row") for page in pages.split("\f")[:2]] == [1, 3]


def test_a_long_table_goes_on_in_the_next_column_under_its_header():
    fragment = write_latex(document_of(grid(150, 2)), fragment=True)
    text = compile_and_check(with_its_packages(fragment, HOSTS["twocolumn"][0]), 1)
    assert {f"{row}.0134" for row in range(1, 151)} <= figures_in(text)
    assert [page.count("feature1") for page in text.split("\f")[:-1]] == [2, 2]


def test_values_round_as_tracer_does_for_any_places():
    draw = random.Random(1)
    numbers = [1.005, 2.675, -0.5, -0.0004, 0.0, 0.49999996, 0.49999994, 999.9995, 1e22, 1.5e-9]
    numbers += [Fraction(49999996, 10**8), Fraction(-1, 8), Fraction(2, 3), Fraction(7**40, 3**50)]
    numbers += [round(draw.uniform(-50, 50), 3) for _ in range(10)]
    cases = [(n, places) for n in range(len(numbers)) for places in (-1, 0, 2, 3, 20)]
    macros = write_macros("a", {}, {f"v{n}": Figure(x, "") for n, x in enumerate(numbers)})
    body = "\n\n".join(rf"is \tracervalue[{places}]{{a}}{{v{n}}}" for n, places in cases)
    printed = re.findall(r"is (\S+)", compile_and_check(document(macros, body)))
    expected = [f"{round_half_away(numbers[n], places):f}" for n, places in cases]
    assert printed == [text.replace("-", "−") for text in expected]


def test_values_work_in_text_maths_and_moving_arguments_and_runs_share_a_document():
    values = {"share": Figure(Fraction(-3, 10), "-3/10"), "of.R&D_é 5%": Figure(0.4236, "0.42")}
    first = write_macros("my_run", {"t": [grid(1, 2)]}, values, "Made from\na table.")
    second = write_macros("b", {"t": [tree_of(2)]}, {f"w{n}": w for n, w in enumerate(AWKWARD)})
    later = r"\usepackage[fleqn]{amsmath}\usepackage[table]{xcolor}\usepackage{hyperref}"
    words = "\n\n".join(rf"\tracervalue{{b}}{{w{n}}}" for n in range(len(AWKWARD)))
    body = rf"""\pagestyle{{headings}}\section{{At \tracervalue[1]{{my_run}}{{share}}}}
        Text \tracervalue{{my_run}}{{share}}, $x=\tracervalue[3]{{my_run}}{{of.R&D_é 5\%}}$,
        $\tracervalue{{b}}{{w0}}^2 \tracervalue{{my_run}}{{share}}$
        \begin{{table}}[h]\caption{{Of \tracervalue[2]{{my_run}}{{share}}}}\end{{table}}
        \tracerpiece{{my_run}}{{t}}\tracerpiece{{b}}{{t}}{words}"""
    fonts = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
    text = compile_and_check(document(fonts + first + second + later, body))
    for expected in ("AT −0.3", "At −0.3", "Text −3/10", "x = 0.424", "Of −0.30", "1.0134", "2.25"):
        assert expected in text
    assert set(AWKWARD) <= {line.strip() for line in text.splitlines()}


def test_a_host_with_only_the_oldest_fonts_sets_quotes_and_other_letters():
    fragment = write_latex_blocks([Paragraph(('5" «þą»',))])
    assert "5" in compile_and_check(with_its_packages(fragment, r"\documentclass{article}"))


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (r"$\tracervalue[2]{a}{round9.alpha}$", "The run `a' has no value `round9.alpha'"),
        (r"\tracerpiece{a}{my_tree}", "The run `a' has no piece `my_tree'"),
        (r"\section{\tracervalue{adda}{x}}", "No run is named `adda'"),
    ],
)
def test_a_wrong_name_stops_the_compile(use, message):
    with pytest.raises(TracerError, match=re.escape(message)):
        compile_and_check(document(write_macros("a", {}, {"x": "1"}), use))


@pytest.mark.parametrize(
    ("name", "width", "height"), [("wide", 430, 75), ("tree", 380, 170), ("long", 90, 700)]
)
def test_a_cropped_pdf_is_one_page_about_as_large_as_its_blocks(name, width, height):
    command = ["pdftotext", "-bbox", "-", "-"]
    pdf = compile_pdf(write_cropped(PIECES[name]))
    found = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
    (size,) = re.findall(r'<page width="(\S+)" height="(\S+)"', found)
    assert tuple(map(float, size)) == pytest.approx((width, height), rel=0.2)
    assert FIGURES[name] <= figures_in(re.sub("<.*?>", "", found))


def test_frames_alone_fit_a_deck_of_another_shape():
    frames = write_beamer(lesson(), fragment=True)
    assert r"\documentclass" not in frames
    assert "174.00" in compile_and_check(with_its_packages(frames, HOSTS["4:3"][0]))


def test_overlays_reveal_a_part_at_a_time():
    blocks = (Paragraph(("First.",)), grid(2, 2), Paragraph(("Second.",)), formulas()[3])
    source = write_beamer(document_of(*blocks), overlays=True)
    assert re.findall(r"\\uncover<(\d)->\{%\n(\w+)", source) == [("2", "Second")]
    assert compile_and_check(source).count("\f") == 3


def test_slight_steps_share_a_frame_and_a_long_one_is_continued_evenly():
    line = Paragraph(("A line.",))
    steps = (Step("a", ("One",), (line,)), Step("b", ("Two",), (line,)))
    sections = (Section("Both", steps), Section("Long", (Step("c", (), (line,) * 16),)))
    frames = compile_and_check(write_beamer(structs.replace(lesson(), sections=sections)))
    assert [frame.count("A line.") for frame in frames.split("\f")[1:-1]] == [2, 8, 8]
