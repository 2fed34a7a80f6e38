"""Chinese and German as they are set, and a catalogue's text staying text in every format."""

import io
import subprocess
from html import escape

import openpyxl
import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

import tracer
from tests.coursework.cases import co2, read_csv
from tests.languages.made_up import like_chinese, small_catalogue, whole_catalogue
from tests.support.tex import compile_and_check, needs_tex
from tracer.basics.sentences import _
from tracer.languages import speaking
from tracer.solutions.macros import macro_file
from tracer.writers import pdf
from tracer.writers.characters import display_width
from tracer.writers.wrapping import wrap

MELONS = {
    "色泽": ["青绿", "乌黑", "浅白", "青绿"],
    "密度": [0.7, 0.8, 0.4, 0.2],
    "好瓜": list("是是否否"),
}
CLOSING, OPENING = "，。：；）？", "（"
HOSTILE = r"""=\input[/x]$%&^^5c</script><b>`$`*/"'@back@"""


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    path = whole_catalogue(tmp_path_factory.mktemp("zh") / "zh.po", like_chinese, "zh")
    return tracer.tree(MELONS, criterion="entropy", language=path)


def badly_broken(text):
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return [line for line in lines if line[0] in CLOSING or line[-1] in OPENING]


def test_chinese_breaks_between_characters_but_not_at_its_punctuation_or_in_a_number():
    assert wrap("信息增益最大，为0.2467（见表）。", 12) == [
        "信息增益最",
        "大，为0.2467",
        "（见表）。",
    ]


@pytest.mark.parametrize(
    ("node", "said"),
    [
        (_("the root"), "提升到根结点的划分"),
        (_("node {path}", path="1.2"), "提升到结点 1.2 的划分"),
        ("L", "提升到 L 的划分"),
        (_('"{text}"', text="L型"), "提升到“L型”的划分"),
        (0.5, "提升到 0.5 的划分"),
    ],
)
def test_a_place_is_spaced_in_chinese_by_what_it_holds(node, said):
    with speaking("zh"):
        assert str(_("the split that is raised to {node}", node=node)) == said


@pytest.mark.parametrize("width", [37, 50, 80])
def test_chinese_fills_the_terminal_and_its_tables_line_up(chinese, width):
    text = chinese.to_text(width=width)
    assert width - 2 <= max(map(display_width, text.splitlines())) <= width
    assert badly_broken(text) == []
    assert "。 " not in chinese.piece("conventions").to_text(width=width)
    table = chinese.piece("root.candidates", columns=[1, 2]).to_text(width=width).splitlines()
    assert len({display_width(line) for line in table[:6]}) == 1


@needs_tex
def test_a_chinese_handout_and_slides_compile(chinese):
    source = chinese.to_latex(detail="brief")
    assert r"\allowbreak{}" not in source
    for text in map(compile_and_check, (source, chinese.to_latex(format="beamer", detail="brief"))):
        assert "青绿" in text and "，" in text
        assert badly_broken(text) == []


def test_a_host_is_told_what_chinese_needs(chinese):
    for source in (chinese.piece("tree").to_latex(), macro_file(chinese._solution, "melons")):
        assert r"%   \usepackage{ctex}" in source


def test_the_packages_for_chinese_are_named_where_they_are_missing(chinese, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "find_engine", lambda program: None)
    with pytest.raises(tracer.TracerError, match="texlive-luatex fonts-noto-cjk"):
        chinese.save(tmp_path / "notes.pdf")


@needs_tex
def test_german_is_hyphenated_and_quoted_as_german(tmp_path):
    own = small_catalogue(tmp_path / "own.po", {("quotation", "“{text}”"): "„{text}“"}, tag="de")
    source = tracer.tree("rent", max_depth=1).to_latex(language=own)
    shown = source.replace(r"\end{document}", r"\showhyphens{Entscheidungsstumpf}\end{document}")
    assert "lualatex" not in source and "„SqFeet" in source
    log = pdf.typeset(shown).log
    patterns = subprocess.run(["kpsewhich", "hyph-de-1996.tex"], capture_output=True).stdout
    # English patterns would cut it wrongly, so without the German ones it stays whole.
    assert ("Ent-schei-dungs-stumpf" if patterns else " Entscheidungsstumpf") in log


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Every sentence begins with all that could start a command, a tag or a formula."""
    path = tmp_path_factory.mktemp("hostile") / "own.po"
    return whole_catalogue(path, lambda text: text if text[:7] == "{first}" else HOSTILE + text)


@needs_tex
def test_a_catalogues_text_stays_text_in_latex(hostile):
    source = tracer.adaboost("loan", n_estimators=1, detail="brief").to_latex(language=hostile)
    assert r"\input[" not in source
    pages = PdfReader(io.BytesIO(pdf.compile_pdf(source))).pages
    assert "input[/x]$%&" in pages[0].extract_text().replace(" ", "")


def test_a_catalogues_text_stays_text_on_pages_and_in_spreadsheets(hostile, tmp_path):
    recipe = co2(tmp_path, n_estimators=1, max_depth=1)
    made = [
        tracer.homework(recipe, tmp_path / f, format=f, language=hostile)
        for f in ("html", "markdown")
    ]
    practice = (made[0].folder / "practice.html").read_text("utf-8")
    for page in (tracer.load(recipe).to_html(language=hostile), practice):
        assert escape("</script><b>") in page
        assert "<b>" not in page
        assert page.count("<script") == page.count("</script")
    assert "<b>" not in MarkdownIt().render((made[1].folder / "sheet.md").read_text("utf-8"))
    (sheet,) = openpyxl.load_workbook(made[1].folder / "answers.xlsx").worksheets
    assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}
    cells = (
        cell
        for row in read_csv(made[1].folder / "answers.csv")
        for pair in row.items()
        for cell in pair
    )
    assert not any(cell.startswith("=") for cell in cells)
