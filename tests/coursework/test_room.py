"""Room to work in goes where the work is."""

from tests.coursework.cases import co2, paper_of
from tracer.coursework.exams.booklet import _exercise
from tracer.coursework.papers.wording import wording_of
from tracer.document.blocks import Space


def test_trees_get_equal_room_and_each_candidate_a_line(tmp_path):
    parts = wording_of(paper_of(co2(tmp_path))).parts
    first, second = (part.space for part in parts if part.questions[0].kind.name == "tree")
    assert first == second > 6
    assert [part.space for part in parts if part.questions[0].kind.name == "split"] == [4]


def test_an_exam_leaves_room_under_the_candidates_as_well(tmp_path):
    steps = _exercise(paper_of(co2(tmp_path)), has_formulas=False, has_pages=True)
    (split,) = (step for step in steps if step.name == "question4")
    assert split.blocks[-1] == Space(5)
