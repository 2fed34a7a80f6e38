"""Flags, overrides, the summary by question, and where feedback says that a slip is."""

import pytest

import tracer
from tests.coursework.cases import co2, key_to, paper_of
from tracer.coursework.marking.overrides import apply_overrides
from tracer.coursework.marking.points import Scheme
from tracer.coursework.marking.reading.answer_files import entries_of
from tracer.coursework.marking.reports import Grades
from tracer.coursework.marking.whole_class.copying import flag_copy


def words(result):
    return " ".join(str(result).split())


@pytest.fixture
def reports(tmp_path):
    recipe = co2(tmp_path, homework={"questions": ["init", "round1.residuals"]})
    key, scheme = key_to(paper_of(recipe)), Scheme(recipe, None)
    scripts = {"Ada": key, "Bo": key | {"round1.row2.residual": 86.67}}
    return [scheme.report(name, entries_of(own), True) for name, own in scripts.items()]


def test_feedback_names_the_place_on_the_sheet_and_works_it(reports):
    said = words(reports[1])
    assert "Question 2, row 2: the pseudo-residual" in said
    assert "round1.row2" not in said
    assert "75 − 161.67" in said


def test_the_summary_by_question(reports):
    first, second = Grades(reports).summary
    assert (first.mean, first.full_marks, first.slips) == (1, 2, ())
    assert (second.mean, second.slips) == (pytest.approx(11 / 6), (("flipped_sign", 1),))
    assert "Question 2, 1 student: The sign is flipped." in words(Grades(reports))


def test_overrides(reports, tmp_path):
    path = tmp_path / "fixes.csv"
    path.write_text("Student;Question;Points;Comment\nbo;Q2;1,5;Mind the sign\nAda;total;;Good\n")
    apply_overrides(reports, path, whole_class=True)
    assert [report.points for report in reports] == [3, 2.5]
    assert "Question 2: Mind the sign" in words(reports[1])


@pytest.mark.parametrize(
    ("fixes", "message"),
    [
        ({"Cy": {1: 1}}, "not being marked"),
        ({"Bo": {3: 1}}, "from 1 to 2"),
        ({"Bo": {1: 2}}, "0 to 1"),
        ({"Bo": {1: 1, "Q1": 0}}, "the same mark"),
    ],
)
def test_an_override_that_fits_nothing_is_refused(reports, fixes, message):
    with pytest.raises(tracer.TracerError, match=message):
        apply_overrides(reports, fixes, whole_class=True)


def test_an_override_may_have_a_name_s_words_in_any_order(reports):
    reports[1].name = "Løkke, Bo"
    apply_overrides(reports, {"Bo Lokke": {"total": 0.5}}, whole_class=True)
    assert reports[1].points == 0.5


def test_a_question_with_no_figures_waits_for_the_teacher(tmp_path):
    scheme = Scheme(co2(tmp_path, homework={"questions": ["init"]}), None)
    (asked,) = scheme._paper.parts
    scheme._paper = scheme._paper._replace(parts=(asked, asked._replace(questions=()).worth(1)))
    report = scheme.report("Ada", entries_of({"init": "161.67"}), True)
    assert (report.points, report.possible, report.waiting) == (1, 2, (2,))
    apply_overrides([report], {"Ada": {2: (0.5, "Half there")}}, whole_class=False)
    assert (report.points, report.waiting) == (1.5, ())


def test_only_the_teacher_hears_of_a_copy(tmp_path):
    made = tracer.homework(co2(tmp_path), tmp_path / "hw", variants=2, format="markdown")
    own, other = sorted(made.folder.glob("recipes/*.toml"))
    honest, copied = (
        Scheme(own, None).report("Ada", entries_of(key_to(paper_of(recipe))), True)
        for recipe in (own, other)
    )
    for report in (honest, copied):
        flag_copy(report, [("Bo", Scheme(other, None))])
    assert honest.flags == []
    assert "fit the table of Bo" in copied.flags[0]
    assert "Bo " not in words(copied)
    assert "fit the table of Bo" in words(Grades([copied]))
