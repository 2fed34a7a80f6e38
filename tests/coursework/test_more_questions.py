"""Drawings, shown trees, half-worked tables and another criterion: sheet, key and marks."""

import re

import pytest

import tracer
from tests.coursework.cases import (
    CASES,
    co2,
    key_to,
    number,
    paper_of,
    random_recipe,
    statuses,
    write_recipe,
)
from tests.support.command import ROOT
from tracer.coursework.online.forms import form_on
from tracer.coursework.papers.key import key
from tracer.coursework.papers.sheet import sheet
from tracer.coursework.papers.wording import wording_of
from tracer.coursework.questions.registry import KINDS
from tracer.coursework.variants.teaching_points import POINTS
from tracer.document.blocks import Table, TreeDiagram
from tracer.document.planes import Plane
from tracer.document.walking import blocks_of
from tracer.writers.text import write_text

# Example 8.1 of Li Hang, Statistical Learning Methods.
LI_HANG = {"x": list(range(10)), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
OWN_WORDS = """
[homework]
drawings = "by_hand"
[[homework.parts]]
text = "Kim began with {{init}}. Where is her slip?"
ask = ["find_slip"]
[[homework.parts]]
text = "Draw this: {{round2.tree}}"
ask = ["round2.draw_partition"]
"""


def asking(*questions, **options):
    return {"questions": list(questions), **options}


def li_hang(folder, *questions, **options):
    homework = asking(*questions, **options)
    return write_recipe(folder, "adaboost", LI_HANG, n_estimators=3, homework=homework)


def weather(folder, *questions, **options):
    homework = asking(*questions, **options)
    return write_recipe(folder, "tree", "weather", preset="id3", homework=homework)


def loan(folder, *questions, **settings):
    return write_recipe(folder, "tree", "loan", **settings, homework=asking(*questions))


def words(document):
    return " ".join(write_text(document, width=2000).split())


def test_the_stumps_and_the_rows_that_gain_weight_are_the_book_s(tmp_path):
    answers = key_to(paper_of(li_hang(tmp_path, "draw_stump")))
    assert [answers[f"round{m}.root"] for m in (1, 2, 3)] == ["x <= 2.5", "x <= 8.5", "x <= 5.5"]
    assert [answers[f"round{m}.heavier_rows"] for m in (1, 2, 3)] == ["7 8 9", "4 5 6", "1 2 3 10"]


def test_the_sheet_s_plane_is_bare_and_the_key_s_is_drawn(tmp_path):
    part = wording_of(paper_of(li_hang(tmp_path, "round2.draw_stump"))).parts[0]
    (bare,), (drawn,) = blocks_of(Plane, part.text), blocks_of(Plane, part.solution)
    assert not (bare.boxes or bare.x_cuts or bare.table.rows or bare.ring)
    assert {(dot.size, dot.is_ringed) for dot in bare.dots} == {(1, False)}
    assert [dot.x for dot in drawn.dots if dot.is_ringed] == [3, 4, 5]
    assert [text for _value, text in drawn.x_cuts] == ["8.5"]


def test_a_plane_shows_no_residuals_and_no_order_of_the_tree_s(tmp_path):
    recipe = co2(tmp_path, features=["Cylinders"], homework=asking("round1.draw_partition"))
    (plane,) = blocks_of(Plane, wording_of(paper_of(recipe)).parts[0].text)
    assert {dot.y for dot in plane.dots} == {0}
    recipe = loan(tmp_path, "draw_partition", features=["MaritalStatus", "IncomeK"])
    (plane,) = blocks_of(Plane, wording_of(paper_of(recipe)).parts[0].text)
    assert plane.x_names == ("Single", "Married", "Divorced")


def test_a_drawing_is_marked_by_its_figures(tmp_path):
    recipe = li_hang(tmp_path, "round1.draw_stump")
    turned = {"round1.root": "x > 2.5", "round1.root.1": "-1", "round1.root.2": "1"}
    assert tracer.check(recipe, turned | {"round1.heavier_rows": "7-9"}).points == 4
    assert tracer.check(recipe, turned | {"round1.heavier_rows": "7 8"}).points == 3
    other = {"round1.root": "x <= 5.5", "round1.root.1": "-1", "round1.root.2": "1"}
    report = tracer.check(recipe, other | {"round1.heavier_rows": "1 2 3 10"})
    assert statuses(report)["round1.heavier_rows"] == "follows"


def test_a_drawing_that_is_marked_by_hand_waits_and_the_total_says_so(tmp_path):
    recipe = li_hang(tmp_path, "round1.draw_stump", "round1.alpha", drawings="by_hand")
    report = tracer.check(recipe, {"round1.alpha": 0.4236})
    assert (report.points, report.possible, report.waiting) == (1, 5, (1,))
    assert "4 points still to be marked" in str(report).splitlines()[0]
    assert "x ≤ 2.5" in words(key(paper_of(recipe)))


def test_a_drawing_leaves_its_figures_to_the_question_that_asks_for_them(tmp_path):
    recipe = li_hang(tmp_path, "round1.draw_partition", "round1.tree")
    tree, drawing = paper_of(recipe).parts
    assert len(tree.figures) == 3 and drawing.is_marked_by_hand


def test_classify_shows_the_tree_and_asks_new_rows_of_different_leaves(tmp_path):
    paper = paper_of(weather(tmp_path, "classify"))
    text = wording_of(paper).parts[0].text
    assert blocks_of(TreeDiagram, text)[0].root.label[0] == "Outlook?"
    rows = [[cell[0] for cell in row.cells[1:5]] for row in blocks_of(Table, text)[0].rows]

    def quinlan(outlook, _temperature, humidity, wind):
        return outlook, {"Sunny": humidity, "Rain": wind}.get(outlook)

    leaves = [quinlan(*row) for row in rows]
    assert len(set(leaves)) == 3
    said = ["No" if test in ("High", "Strong") else "Yes" for _outlook, test in leaves]
    assert list(key_to(paper).values()) == said
    assert words(sheet(paper)).count("New row") == 1
    assert "Its path" in words(key(paper)) and "entropy" not in words(key(paper))


def test_classify_states_all_that_a_vote_needs(tmp_path):
    said = words(sheet(paper_of(li_hang(tmp_path, "classify"))))
    assert "α₁ = 0.4236, α₂ = 0.6496 and α₃ = 0.7520" in said


def test_prune_asks_every_split_from_the_bottom_up(tmp_path):
    """The leaves are pure, and the three nodes have 1, 3 and 3 rows of their smaller class."""
    paper = paper_of(loan(tmp_path, "prune", prune="pessimistic", leaf_penalty=1))
    assert list(map(number, key_to(paper).values())) == [2, 2, 4, 3, 4, 4, 1]
    said = words(sheet(paper))
    assert "No: 1; Yes: 3" in said and "On a tie the leaf wins." in said and "Gini" not in said
    (pruned,) = blocks_of(TreeDiagram, wording_of(paper).parts[0].solution)
    assert (pruned.root.label, pruned.root.children) == (("No",), ())


def test_prune_by_cost_asks_each_alpha_before_any_cut(tmp_path):
    recipe = loan(tmp_path, "prune", ccp_alpha=0.05, prune_cost="errors")
    answers = key_to(paper_of(recipe))
    assert list(map(number, answers.values())) == [0.1 / 1, 0.3 / 2, 0.1, 4]
    assert tracer.check(recipe, answers | {"root.leaves_left": 3.5}).points == 3


def test_gaps_in_the_candidates_have_quinlan_s_figures_and_follow_through(tmp_path):
    recipe = weather(tmp_path, "gaps")
    answers = key_to(paper_of(recipe))
    assert [answers[f"root.candidate{k}.gain"] for k in (2, 3, 4)] == ["0.0292", "0.1518", "0.0481"]
    hot, weighted = "root.candidate2.branch1.impurity", "root.candidate2.weighted_impurity"
    assert (answers[hot], answers[weighted]) == ("1.0000", "0.9111")
    # With 0.5 for 1, the weighted entropy is 4/14 × 0.5 less.
    slipped = {hot: 0.5, weighted: 0.7682, "root.candidate2.gain": 0.1721}
    marks = statuses(tracer.check(recipe, answers | slipped))
    assert [marks[address] for address in slipped] == ["wrong", "follows", "follows"]


@pytest.mark.parametrize("case", CASES)
def test_each_gap_is_a_blank_of_its_own_that_no_cell_of_its_column_fills(tmp_path, case):
    mode = ("float", "exact", "hand")[len(case) % 3]
    recipe = random_recipe(tmp_path, case, mode, 1, questions=["gaps"])
    paper = paper_of(recipe)
    part, answers = wording_of(paper).parts[0], key_to(paper)
    (table,), (whole,) = blocks_of(Table, part.text), blocks_of(Table, part.solution)
    assert sorted(str(a) for row in table.rows for a in row.blanks) == sorted(answers)
    for row, filled in zip(table.rows, whole.rows, strict=True):
        gaps = [at for at, cell in enumerate(row.cells) if not cell]
        for at, address in zip(gaps, row.blanks, strict=True):
            assert filled.cells[at] not in [other.cells[at] for other in table.rows]
            printed = number(filled.cells[at][-1].text)
            assert printed == pytest.approx(number(answers[str(address)]), abs=0.0051)
    assert tracer.check(recipe, answers).points == 3


def test_the_other_criterion_has_the_gains_of_a_run_with_it(tmp_path):
    recipe = weather(tmp_path, "other_split", "tree", other_criterion="gain_ratio")
    answers = key_to(paper_of(recipe))
    # Witten and Frank's table of gain ratios.
    ratios = [round(number(answers[f"root.candidate{k}.other_gain"]), 3) for k in (1, 2, 3, 4)]
    assert ratios == [0.156, 0.019, 0.152, 0.049] and answers["root.other_split"] == "Outlook"
    marks = statuses(tracer.check(recipe, answers | {"root.other_split": "Humidity"}))
    assert [address for address in marks if marks[address] != "correct"] == ["root.other_split"]


@pytest.mark.parametrize(
    ("make", "questions", "message"),
    [
        (weather, ["classify", "tree"], '"classify" gives away root, which "tree" asks about'),
        (weather, ["gaps", "split"], '"gaps" gives away root.candidate1.gain'),
        (weather, ["find_slip", "impurity"], '"find_slip" gives away root.impurity'),
        (li_hang, ["round2.gaps", "round1.draw_stump"], "gives away round1.heavier_rows"),
        (li_hang, ["round1.gaps", "round1.tree"], "gives away round1.root"),
        (weather, ["draw_partition"], "needs a plane, and there are 4 features"),
        (weather, ["draw_stump"], "is for adaboost"),
        (weather, ["prune"], "needs a recipe that prunes"),
        (weather, ["correction"], "is no kind of question or figure"),
    ],
)
def test_a_question_that_cannot_be_set_says_why(tmp_path, make, questions, message):
    with pytest.raises(tracer.TracerError, match=re.escape(message)):
        paper_of(make(tmp_path, *questions))


@pytest.mark.parametrize("question", ["draw_stump", "classify", "gaps"])
def test_variants_are_marked_by_their_own_keys(tmp_path, question):
    recipe = li_hang(tmp_path, question, rounds=1, allow=["ties", "close_calls"])
    made = tracer.homework(recipe, tmp_path / "hw", variants=2, format="markdown")
    grades = tracer.check(made.folder, made.folder / "keys")
    assert [report.points == report.possible for report in grades.values()] == [True, True]


def test_a_quiz_asks_for_a_drawing_s_figures_and_singles_out_no_slipped_figure(tmp_path):
    form = form_on(paper_of(li_hang(tmp_path, "round1.draw_stump")), takes_fractions=False)
    assert form.points == 4 and "Draw" not in str(form.parts[0].text)
    digits = {"init": 1, "residual": 3}
    recipe = co2(tmp_path, digits=digits, homework=asking("find_slip", "round2.loss", slip="init"))
    text = form_on(paper_of(recipe), takes_fractions=False).parts[0].text
    every_line = "1 for the starting prediction; 3 for the pseudo-residual; 2 for the value"
    assert every_line in str(text) and "0 for" not in str(text)


def test_the_manual_lists_every_kind_with_its_points_and_every_teaching_point():
    page = (ROOT / "docs" / "questions.md").read_text("utf-8")
    listed = dict(re.findall(r"^\| `(\w+)` \|.*\| (\d) \|", page, re.MULTILINE))
    assert listed == {name: str(kind.points) for name, kind in KINDS.items()}
    assert [name for name in POINTS if f"| `{name}` |" not in page] == []


def test_an_exam_s_scheme_has_the_figures_that_only_a_sheet_asks_for(tmp_path):
    co2(tmp_path, name="slip.toml", homework=asking("find_slip", slip="no_learning_rate"))
    weather(tmp_path, "gaps", "other_split")
    exam = tmp_path / "exam.toml"
    exam.write_text('title = "Final"\nminutes = 60\nexercises = ["slip.toml", "recipe.toml"]')
    tracer.exam(exam, tmp_path / "out", format="markdown")
    (scheme,) = (tmp_path / "out").glob("*scheme.md")
    said = scheme.read_text("utf-8")
    assert "The learning rate is left out." in said and "0.9111" in said


def test_a_teacher_s_own_words_keep_what_a_question_shows(tmp_path):
    recipe = co2(tmp_path, features=["Cylinders", "Fuel type"])
    recipe.write_text(recipe.read_text() + OWN_WORDS)
    made = tracer.homework(recipe, tmp_path / "hw", format="markdown")
    said = (made.folder / "sheet.md").read_text("utf-8")
    assert "Leaf of rows" in said and "One line of this solution" not in said
    report = tracer.check(made.folder, made.folder / "key.csv")
    assert (report.points, report.waiting) == (2, (2,))
    # The text has made a given of the start, so the slip is in another line.
    assert (
        "init" not in (made.folder / "recipe.toml").read_text("utf-8").split("[homework.slip]")[1]
    )
