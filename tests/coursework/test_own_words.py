"""An exercise in the teacher's own words: their text, their parts and their LaTeX."""

import itertools
import re
import subprocess
import tomllib
from xml.etree.ElementTree import fromstring

import pytest
import tomli_w
from pypdf import PdfReader

import tracer
from tests.coursework.cases import co2, read_csv, write_recipe
from tests.support.command import ROOT
from tests.support.tex import compile_and_check, needs_tex
from tracer.basics.expressions import Numeral, Words
from tracer.coursework.own_words.markup import Inset, blocks_in
from tracer.document.blocks import Bullets, Code, Paragraph, SideBySide, Styled, Tex
from tracer.writers.html.blocks import block_html

CO2 = [230, 75, 285, 195, 85, 100]
BY_HAND = {"text": "Why?", "solution": "Because {{round1.root.split}}.", "points": 2}


def made(folder, *parts, settings=(), format="markdown", variants=None, **homework):
    homework |= {"parts": list(parts)} if parts else {}
    path = co2(folder, **dict(settings))
    with path.open("a", encoding="utf-8") as recipe:
        recipe.write(tomli_w.dumps({"homework": homework}))
    return tracer.homework(path, folder / "hw", format=format, variants=variants)


def text_of(homework, name):
    return (homework.folder / name).read_text("utf-8")


def key_of(homework, name="key.csv"):
    return {line["address"]: line["answer"] for line in read_csv(homework.folder / name)}


def words_in(pdf):
    command = ["pdftotext", "-layout", "-enc", "UTF-8", str(pdf), "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


TREE = Inset("tree", (Paragraph(("a tree",)),))


@pytest.mark.parametrize(
    ("source", "blocks"),
    [
        ("$5 and $10, <b>", [Paragraph(("$5 and $10, <b>",))]),
        ("*a* `{{x}}`", [Paragraph((Styled("a", is_italic=True), " ", Code("{{x}}")))]),
        (r"\(a_1\)", [Paragraph((Tex(("a_1",)),))]),
        (r"$\frac{{{x}}}2 5%$", [Paragraph((Tex((r"\frac{", Numeral("7"), r"}2 5\%")),))]),
        (
            "So $$x$$ too",
            [Paragraph(("So",)), Paragraph((Tex(("x",), True),)), Paragraph(("too",))],
        ),
        ("    3. a\n    4. b", [Bullets((("a",), ("b",)), 3)]),
        ("See {{tree}} now", [Paragraph(("See",)), *TREE.blocks, Paragraph(("now",))]),
        ("{{tree}} {{ tree }}", [SideBySide((TREE.blocks, TREE.blocks))]),
    ],
)
def test_markdown_becomes_blocks(source, blocks):
    assert list(blocks_in(source, {"x": Numeral("7"), "tree": TREE}.get)) == blocks


def test_on_a_page_the_teacher_s_maths_is_mathml_and_a_name_in_it_is_text():
    (block,) = blocks_in(r"$x_1 < {{name}} \text{<i>}$", lambda _: Words(r"</math>\frac&"))
    maths = fromstring(block_html(block))[0]
    assert maths.tag == "math" and maths.find(".//msub") is not None
    assert "".join(maths.itertext()) == r"x1<</math>\frac&<i>"


def test_parts_keep_the_teacher_s_order_words_and_points(tmp_path):
    parts = (
        {"text": r"Find $F_1$.", "ask": ["round1.update"], "points": 6, "title": "A step"},
        BY_HAND,
        {"ask": ["init"]},
    )
    homework = made(tmp_path, *parts, text="Six cars. {{data}}", leave_out=["formulas", "name"])
    sheet = text_of(homework, "sheet.md")
    headings = ["1. A step (6 points)", "Question 2 (2 points)", "3. The start (1 point)"]
    assert re.findall(r"### (.*points?\))", sheet) == headings
    assert "Find $F_1$." in sheet and "Give the starting prediction." in sheet
    assert sheet.count("| Car type") == 1
    for absent in ("new prediction", "Formulas", "Name:", "Because", "to predict CO2"):
        assert absent not in sheet
    assert "Because Fuel type = Gasoline." in text_of(homework, "key.md")
    lines = read_csv(homework.folder / "answers.csv")
    assert [line["question"][:10] for line in lines] == ["Question 1"] * 6 + ["Question 3"]
    report = tracer.check(homework.folder, key_of(homework) | {"round1.row6.prediction": "1"})
    assert (report.points, report.waiting) == (6, (2,))


def test_totals_say_what_waits_for_the_teacher(tmp_path):
    homework = made(tmp_path, {"ask": ["init"]}, BY_HAND, variants=2)
    grades = tracer.check(homework.folder, homework.folder / "keys")
    assert "1 of 3 points so far, with 2 points still to be marked" in str(grades["Variant 001"])
    assert "totals leave out" in str(grades) and "waits for your mark" in grades.to_csv()
    marks = {"Variant 001": {2: 1.5}, "Variant 002": {2: 0}}
    grades = tracer.check(homework.folder, homework.folder / "keys", overrides=marks)
    assert [report.points for report in grades.values()] == [2.5, 1]
    assert "so far" not in str(grades["Variant 001"]) and "totals leave out" not in str(grades)


def test_a_paper_may_be_marked_wholly_by_hand(tmp_path):
    homework = made(tmp_path, BY_HAND)
    assert "A node is a leaf when it is at depth 2" in text_of(homework, "sheet.md")
    assert not key_of(homework) and "Because" in text_of(homework, "key.md")


def test_the_key_goes_on_from_a_revealed_figure_as_it_is_printed(tmp_path):
    part = {"text": "$F_0 = {{init}}$", "ask": ["round1.residuals"]}
    settings = {"digits": {"init": 0, "residual": 2}}
    homework = made(tmp_path, part, settings=settings)
    assert "$F_0 = {162}$" in text_of(homework, "sheet.md") and not homework.warnings
    assert "Use these values" not in text_of(homework, "sheet.md")
    residuals = {f"round1.row{row}.residual": y - 162 for row, y in enumerate(CO2, start=1)}
    assert {address: float(text) for address, text in key_of(homework).items()} == residuals
    assert tracer.check(homework.folder, residuals).points == 2


def test_each_student_is_shown_their_own_figure(tmp_path):
    homework = made(tmp_path, {"text": "Start at {{init}}.", "ask": ["residuals"]}, variants=2)
    for name in ("variant-001", "variant-002"):
        targets = tomllib.loads(text_of(homework, f"recipes/{name}.toml"))["data"]["CO2"]
        start = float(
            re.search(r"Start at ([\d.]+)\.\n", text_of(homework, f"sheets/{name}.md"))[1]
        )
        assert start == round(sum(targets) / 6, 2)
        first = key_of(homework, f"keys/{name}.csv")["round1.row1.residual"]
        assert float(first) == pytest.approx(targets[0] - start)


def test_a_revealed_tree_is_given_with_its_leaves_as_printed(tmp_path):
    part = {"text": "{{round1.tree}}", "ask": ["round1.update"]}
    settings = {"learning_rate": 1, "init": 160, "digits": {"leaf": 0, "prediction": 2}}
    # Cars 1 and 4 share a leaf, whose mean residual of 52.5 is printed as 53.
    assert key_of(made(tmp_path, part, settings=settings))["round1.row1.prediction"] == "213.00"


@pytest.mark.parametrize(
    ("text", "ask", "named", "left"),
    [
        ("{{init}}", "init", "init, which is", 1),
        ("{{round1.row1.residual}}", "round1.residuals", "round1.row1.residual, which is", 5),
        ("{{round1.root.split}}", "round1.tree", "round1.root.split, which is", 6),
        ("{{round1.update}}", "round2.residuals", "round2.row1.residual and 5 more, which are", 6),
        ("{{round1.root.candidates}}", "round1.split", "round1.root", 4),
    ],
)
def test_to_reveal_what_is_asked_is_warned_of(tmp_path, text, ask, named, left):
    homework = made(tmp_path, {"text": "First.", "ask": [ask]}, {"text": text})
    assert homework.warnings[0].startswith(f"Part 2 reveals {named}")
    assert len(key_of(homework)) == left
    report = tracer.check(homework.folder, homework.folder / "key.csv")
    assert report.points == report.possible - 1


def test_a_blank_piece_reveals_nothing_and_takes_the_place_of_tracer_s_blanks(tmp_path):
    settings = {"pieces": {"empty": {"piece": "round1.residuals", "blank": True}}}
    homework = made(tmp_path, {"text": "{{empty}}", "ask": ["round1.residuals"]}, settings=settings)
    assert not homework.warnings and len(key_of(homework)) == 6
    assert text_of(homework, "sheet.md").count("| " + r"\_" * 6) == 6


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"text": "{{inti}}"}, r'In part 2: \{\{inti\}\} is no figure .* Did you mean "init"'),
        ({"text": "x", "solution": "{{round3.tree}}"}, "solution of part 2: .* has 2 rounds"),
        ({"text": "{{round1.root.1.1.split}}"}, "In part 2: The tree has no node"),
        ({"text": "${{round1.tree}}$"}, "In part 2: .* can't stand in maths"),
        ({"text": "{{init} is"}, "In part 2: .* no }} closes it"),
        ({"text": "$\frac12$"}, "In part 2: .* single quotes"),
        ({"text": "$x^{2$"}, "In part 2: The braces"),
        ({"ask": ["residual"]}, 'In part 2: .* Did you mean "residuals"'),
        ({"ask": ["init"]}, "In part 2: Other parts ask for all"),
        ({"text": "x", "space": 4}, "In part 2: space must be a length"),
        ({"text": "x", "variants": 3}, "In part 2: .* go above the first"),
        ({"points": 1}, "In part 2: There is no text"),
    ],
)
def test_a_fault_is_named_with_its_part_before_anything_is_written(tmp_path, part, message):
    with pytest.raises(tracer.TracerError, match=message):
        made(tmp_path, {"ask": ["init"]}, part)
    assert not (tmp_path / "hw").exists()


def test_rewording_keeps_the_edition_and_revealing_more_does_not(tmp_path):
    made(tmp_path, {"text": "One.", "ask": ["round1.residuals"]})
    part = {"text": "Two. {{data}}", "ask": ["round1.residuals"], "points": 7}
    assert not made(tmp_path, part, text="Hello.", leave_out=["formulas"]).warnings
    (warning,) = made(tmp_path, part | {"text": "{{init}}"}).warnings
    assert "earlier" in warning


def test_a_rule_that_the_sheet_leaves_out_is_not_held_against_a_student(tmp_path):
    # Both tests part cars 1 and 4 from car 3, and the rule for ties takes the earlier feature.
    other_side = {"round1.root.1.split": "Cylinders <= 7"}
    for leave_out, status in (([], "wrong"), (["conventions"], "correct")):
        homework = made(tmp_path, questions=list(other_side), leave_out=leave_out)
        assert ("Of tied splits" in text_of(homework, "sheet.md")) == (status == "wrong")
        assert tracer.check(homework.folder, other_side).marks[0].status == status
        assert any("There is a tie at" in said for said in homework.warnings) == bool(leave_out)


@pytest.mark.parametrize(
    ("questions", "stated", "unstated"),
    [
        (["round1.residuals"], ["squared error"], ["threshold", "a leaf", "tied", "Delta"]),
        (["round1.loss"], ["reported without it", "threshold"], ["The root's children"]),
        (["round1.tree"], ["The root's children"], ["reported without it", "smaller group"]),
        (["round1.root.2.impurity"], ["The root's children", "smaller group"], []),
    ],
)
def test_only_conventions_that_can_change_an_answer_are_stated(
    tmp_path, questions, stated, unstated
):
    sheet = text_of(made(tmp_path, questions=questions), "sheet.md")
    assert [words for words in stated + unstated if words in sheet] == stated


@needs_tex
def test_names_from_the_data_stay_text_in_the_teacher_s_maths(tmp_path):
    table = {"a_b}": ["$x$ 5%", r"\foo#"] * 2, "y": ["*{{init}}*", "&"] * 2}
    text = r"**{{root.1.value}}** and $x^{{{root.split}}}$ $$\text{So {{root.1.value}}}$$"
    recipe = write_recipe(tmp_path, "tree", table, homework={"text": text, "questions": "impurity"})
    folder = tracer.homework(recipe, tmp_path / "hw", format="latex").folder
    words = compile_and_check((folder / "sheet.tex").read_text("utf-8"))
    for typed in ("*{{init}}* and", "So *{{init}}*", "a_b} = $x$ 5%"):
        assert typed.replace(" ", "") in words.replace(" ", "")


@needs_tex
def test_the_co2_sheet_has_two_pages(tmp_path):
    folder = tracer.homework(ROOT / "examples/co2.toml", tmp_path, format="latex").folder
    first, _second = compile_and_check((folder / "sheet.tex").read_text("utf-8")).split("\f")[:-1]
    assert "Name:" in first and "1. The start" in first


@needs_tex
def test_one_run_of_tex_gives_each_student_their_own_pages(tmp_path):
    parts = [{"ask": ["init"]}, *[BY_HAND | {"space": "18cm"}] * 2]
    folder = made(tmp_path, *parts, format="pdf", variants=3, leave_out=["formulas"]).folder
    for number, kind in itertools.product((1, 2, 3), ("sheets", "keys")):
        pdf = folder / kind / f"variant-00{number}.pdf"
        words = words_in(pdf)
        assert set(re.findall(r"Variant \d+", words)) == {f"Variant 00{number}"}
        assert ("Because" in words) == (kind == "keys")
        assert words.split("\f")[0].split()[-1] == "1"
    assert len(PdfReader(folder / "sheets/variant-002.pdf").pages) == 3
    pile = words_in(folder / "all-sheets.pdf").split("\f")[:-1]
    assert [bool(page.strip()) for page in pile] == [True, True, True, False] * 3
    assert "Variant 002" in pile[4]


@needs_tex
def test_the_teacher_s_latex_goes_around_each_paper(tmp_path):
    (tmp_path / "crest.tex").write_text(r"Department of Cars, last page \pageref{end}")
    (tmp_path / "own.tex").write_text(
        "% Not here: {{paper}} \\begin{document}\n"
        r"\documentclass[twocolumn]{article}\usepackage[dvipsnames]{xcolor}\newcommand\R{\mathbb R}"
        r"\title{{{title}}}\author{\input{crest}}\date{}"
        r"\begin{document}\maketitle {{paper}}\label{end}\end{document}"
    )
    part = {"text": r"In $\R$: {{round1.tree}}", "ask": ["round1.update"]}
    homework = made(tmp_path, part, format="pdf", variants=1, latex="own.tex", title="A & B")
    for name in ("sheets/variant-001.pdf", "keys/variant-001.pdf", "all-sheets.pdf"):
        words = words_in(homework.folder / name)
        assert re.search(r"Department of Cars, last page \d", words) and "Variant 001" in words
        assert words.replace(" ", "").count("A&B") == 1
    assert "own.tex" not in text_of(homework, "recipes/variant-001.toml")


def test_latex_with_no_place_for_the_paper_is_refused(tmp_path):
    (tmp_path / "own.tex").write_text(r"\documentclass{article}\usepackage{times}")
    with pytest.raises(tracer.TracerError, match=r"own.tex must be a whole LaTeX document"):
        made(tmp_path, format="latex", latex="own.tex")


def test_a_stored_sheet_in_the_teacher_s_words_is_still_marked():
    report = tracer.check(ROOT / "tests/stored/homework-parts.toml", {"round1.row1.residual": "68"})
    assert (report.points, report.possible, report.waiting) == (0.5, 5, (2,))
