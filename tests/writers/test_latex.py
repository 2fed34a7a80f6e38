import re

import pytest
from msgspec import structs

from tests.support.documents import (
    AWKWARD,
    ONE,
    awkward,
    bar_chart,
    charts,
    document_of,
    formulas,
    grid,
    homework,
    lesson,
    long_mean,
    oversized,
    table_of,
    tree_of,
)
from tests.support.tex import compile_and_check, needs_tex
from tracer.basics.expressions import Symbol, Words
from tracer.document.blocks import Document, Equation, Paragraph, Section, Step
from tracer.document.charts import Chart, Series
from tracer.writers.latex import write_beamer, write_latex
from tracer.writers.maths.symbols import SYMBOLS


def hosted(*fragments, size="10pt"):
    """A standard article that loads what the first fragment's comment asks for."""
    preamble = "\n".join(re.findall(r"^%   (.*)", fragments[0], re.MULTILINE))
    body = "".join(fragments)
    opening = rf"\documentclass[{size}]{{article}}\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}"
    return "\n".join([opening, preamble, r"\begin{document}", body, r"\end{document}"])


def as_fragment(document):
    return hosted(write_latex(document, fragment=True))


def figures_in(text):
    return set(re.findall(r"\d+\.\d+", text))


EVERY_FORM = pytest.mark.parametrize("write", [write_latex, as_fragment, write_beamer])


def test_the_source_is_what_an_author_would_type():
    source = write_latex(lesson())
    assert r"F_0 &= \frac{230 + 75 + 285 + 195 + 85 + 100}{6} = 161.67" in source
    assert r"\tracerchosen & Fuel type = Gasoline & 1,3,4 & 2,5,6 & $1372.22$" in source
    assert "pgfplots" not in source


def test_the_source_gives_away_no_address_and_comments_hold_no_figure():
    source = write_latex(lesson(), fragment=True)
    assert "round1" not in source
    assert not figures_in("".join(re.findall(r"(?<!\\)%.*", source)))


@needs_tex
@EVERY_FORM
def test_punctuation_reaches_the_page_as_typed(write):
    table = table_of(["pay_%", "n"], [(text, "1") for text in AWKWARD])
    lines = compile_and_check(write(document_of(table))).splitlines()
    assert set(AWKWARD) <= {line.removesuffix("1").strip() for line in lines}


@needs_tex
@EVERY_FORM
def test_punctuation_is_safe_wherever_text_can_go(write):
    text = compile_and_check(write(awkward()))
    for value in (r"\input{x}", "[31-40]", "R&D", "a--b", "<<a,,b>>"):
        # A paragraph, a bullet, two cells, an equation, code, and a leaf's three labels.
        assert text.count(value) >= 9


@needs_tex
def test_greek_accents_and_symbols_need_only_pdflatex():
    latin = [chr(code) for code in range(0xA1, 0x17F) if chr(code) not in "ĦħĸĿŀŉŦŧ"]
    others = [*SYMBOLS, *"₀₉ᵢⱼₘ²⁻ⁿ⅓℃ﬁµȘțȳ‰€™№₩₫₦₱…άǎạ", "f̂", "x̄", "γ̂"]
    everything = " ".join(latin + others)
    letters = [Equation(Symbol(name), result=ONE) for name in ("f̂", "ŷ", "ȳ", "Δ", "é", "ß", "F₀")]
    blocks = (Paragraph(("café ≤5 α",)), Paragraph((everything,)), Equation(Words(everything)))
    source = write_latex(document_of(*blocks, *letters, title="α ≤ ½ f̂"))
    assert "lualatex" not in source
    assert "café≤5α" in compile_and_check(source).replace(" ", "")


@pytest.mark.parametrize("write", [write_latex, write_beamer])
def test_other_scripts_ask_for_another_engine(write):
    first, second, *_ = write(document_of(Paragraph(("晴れ",)))).splitlines()
    assert first == "% !TeX program = lualatex"
    assert "晴" in second


@needs_tex
@EVERY_FORM
def test_wide_and_long_things_keep_every_digit(write):
    text = compile_and_check(write(oversized()))
    wide = {f"{row}.{column:02}34" for row in (1, 2, 3) for column in range(1, 14)}
    long = {f"{row}.0334" for row in range(1, 81)}
    terms = {f"{100 + n}.25" for n in range(30)}
    leaves = {f"{n}.25" for n in range(1, 61)}
    assert wide | long | terms | leaves <= figures_in(text)


@needs_tex
def test_a_long_table_repeats_its_header_on_each_page_and_its_first_column_in_each_part():
    pages = compile_and_check(write_latex(document_of(grid(80, 13)))).split("\f")[:-1]
    assert len(pages) > 2
    assert all(re.search(r"Row +feature", page) for page in pages)


@needs_tex
@pytest.mark.parametrize("size", ["11pt", "12pt"])
def test_two_fragments_share_a_document(size):
    first = document_of(grid(30, 13), tree_of(8), long_mean(), charts()[0], title="First")
    fragments = [write_latex(document, fragment=True) for document in (first, lesson())]
    text = compile_and_check(hosted(*fragments, size=size))
    assert text.index("First") < text.index("Gradient boosting")


@needs_tex
def test_no_heading_is_left_at_the_foot_of_a_page():
    followers = (grid(30, 3), grid(12, 3), tree_of(4), formulas()[3], Paragraph(("Words.",)))
    sections = tuple(
        Section(
            "Heading",
            (Step(f"s{n}", ("Heading",), (followers[n % 5], *[Paragraph(("Line.",))] * (n % 7))),),
        )
        for n in range(70)
    )
    pages = compile_and_check(write_latex(Document("Title", sections))).split("\f")[:-1]
    last_words = [page.split()[-2] for page in pages]
    assert len(pages) > 15
    assert "Heading" not in last_words


@needs_tex
def test_each_homework_sheet_has_its_own_page():
    pages = compile_and_check(write_latex(homework(3))).split("\f")[:-1]
    assert [re.findall(r"Sheet \d", page) for page in pages] == [[f"Sheet {n}"] for n in (1, 2, 3)]


@needs_tex
@EVERY_FORM
def test_charts_fit_and_keep_their_labels(write):
    names = [f"feature{n}x" for n in range(60)]
    text = compile_and_check(write(document_of(*charts(), bar_chart(names))))
    assert all(label in text for label in ("True curve", "$5 or $6", r"\input{x}", *names))


@needs_tex
def test_a_chart_of_many_points_stays_within_the_memory_of_tex():
    xs = tuple(range(50_000))
    ys = tuple(n * 7919 % 1009 for n in xs)
    chart = Chart("Crowd", "x", "y", (Series("a", "points", xs, ys), Series("b", "line", xs, ys)))
    assert "Crowd" in compile_and_check(write_latex(document_of(chart)))


@needs_tex
def test_a_long_step_continues_on_further_frames():
    frames = compile_and_check(write_beamer(document_of(grid(40, 3)))).split("\f")[1:-1]
    assert len(frames) > 2
    assert all("feature1" in frame for frame in frames)
    assert all("(continued)" in frame for frame in frames[1:])


@needs_tex
def test_a_paragraph_longer_than_a_slide_loses_no_word():
    words = [f"word{n}x" for n in range(400)]
    text = compile_and_check(write_beamer(document_of(Paragraph((" ".join(words),)))))
    assert re.findall(r"word\d+x", text) == words


def test_prose_gets_curly_quotes_and_keeps_short_lists_together():
    prose = Paragraph(("Class ", Symbol("k"), "'s rows' count is \"[3, 2]\"."))
    assert "Class $k$’s rows’ count is “[3,~2]”." in write_latex(document_of(prose))


@needs_tex
def test_a_note_stays_with_its_table():
    tables = (structs.replace(grid(rows, 3), note=("Noted.",)) for rows in range(1, 45))
    pages = compile_and_check(write_latex(document_of(*tables))).split("\f")[:-1]
    assert "".join(pages).count("Noted.") == 44
    assert "Noted." not in [page.split()[0] for page in pages]
