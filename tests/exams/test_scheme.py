"""What a marker is handed."""

import re
from fractions import Fraction

import numpy as np
import pytest

from tests.exams.papers import EXAMPLES, example, parts_in, set_exam, text_of
from tracer.coursework.exams.marks import shared_out, steps_of

CARS = {"recipe": str(EXAMPLES / "own_words" / "cars.toml")}
MANY = [
    *map(example, ["co2", "li_hang_adaboost", "weather_id3", "loan_forest", "statquest_xgboost"]),
    *map(example, ["bishop_splits", "islr_vote", "islr_chance", "islr_given_tree"]),
    example("li_hang_adaboost", questions=["round1.draw_stump"], drawings="by_hand"),
    example("co2", questions=["find_slip"]),
    example("co2_stack"),
    example("loan_cart", points=20),
    CARS,
]


def scheme_of(folder, *exercises, **keys):
    return parts_in(text_of(set_exam(folder, *exercises, **keys), "exam-scheme"))


def numbers_in(text):
    return [float(found) for found in re.findall(r"-?\d+\.\d+", text.replace("−", "-"))]


@pytest.mark.parametrize(("name", "unit"), [("half", Fraction(1, 2)), ("whole", 1)])
def test_every_mark_is_whole_or_half_and_they_add_up_to_what_the_paper_says(tmp_path, name, unit):
    made = set_exam(tmp_path, *MANY, marks=name)
    scheme = parts_in(text_of(made, "exam-scheme"))
    on_paper = re.findall(r"^### \(\w\).*\(([\d.]+) points?\)", text_of(made), re.MULTILINE)
    parts = [part for exercise in scheme for part in exercise.values()]
    assert len(scheme) == len(MANY) and sum(total for total, _ in scheme[-2].values()) == 20
    assert [total for total, _ in parts] == list(map(Fraction, on_paper))
    assert sum(total for total, _ in parts) == made.points
    for total, lines in parts:
        assert sum(marks for _, _, marks in lines) == total
        assert all(marks % unit == 0 for _, _, marks in lines)


def test_marks_for_method_come_with_the_working_and_slips_with_their_values(tmp_path):
    (co2,) = scheme_of(tmp_path, example("co2"))
    y = np.array([230, 75, 285, 195, 85, 100])
    r = y - y.mean()
    method, answer, *slips = co2["c"][1]
    assert (method[1:], answer[1:]) == (("M", 0.5), ("A", 0.5))
    assert numbers_in(method[0]) == [*r.round(2), round(r.var(), 2)]
    assert numbers_in(answer[0]) == [round(r.var(), 2)]
    assert [(numbers_in(text), kind, marks) for text, kind, marks in slips] == [
        ([round(r.var(ddof=1), 2)], "M", 0),
        ([round(sum(r**2), 2)], "M", 0),
    ]
    # Row 1 shares its leaf with row 4.
    step, (_, _, no_rate, flipped) = r[[0, 3]].mean(), co2["f"][1]
    assert numbers_in(no_rate[0]) == [round(y.mean() + step, 2)]
    assert numbers_in(flipped[0]) == [round(y.mean() - 0.1 * step, 2)]


def test_a_trees_method_names_the_scores_of_each_search(tmp_path):
    (id3,) = scheme_of(tmp_path, example("weather_id3"))
    (searches, kind, _), *_ = id3["c"][1]
    assert kind == "M" and numbers_in(searches) == [0.971, 0.571, 0.971, 0.02]
    assert "Where Outlook = Sunny" in searches and "Where Outlook = Rain" in searches


def test_no_slip_is_listed_that_gives_the_right_answer(tmp_path):
    (adaboost,) = scheme_of(tmp_path, example("li_hang_adaboost"))
    counted = [letter for letter, (_, lines) in adaboost.items() if "are counted" in str(lines)]
    # In the first round the weights are equal, so counting the mistakes does no harm.
    assert counted == ["f", "i"]


@pytest.mark.parametrize(
    ("tie_rule", "said"), [(True, "the rule on ties excludes"), (False, "accept that too")]
)
def test_a_tie_is_stated_as_the_paper_left_it(tmp_path, tie_rule, said):
    splits = {"algorithm": "split", "splits": ["A=4,1|2,5", "B=5,2|1,4"]}
    tied = (
        example("li_hang_adaboost", tie_rule=tie_rule),
        splits | {"homework": {"tie_rule": tie_rule}},
    )
    adaboost, split = scheme_of(tmp_path, *tied)
    assert re.search(rf"ties with .*8\.5.*{said}", adaboost["a"][1][-1][0])
    assert re.search(f"A ties with B.*{said}", split["d"][1][-1][0])


def test_a_part_marked_by_hand_has_the_teachers_solution(tmp_path):
    scheme = text_of(set_exam(tmp_path, CARS | {"follow_through": 0.5}), "exam-scheme")
    assert parts_in(scheme)[0]["d"] == (2, [("See the solution below the table.", "", 2)])
    assert "A full step also fits the noise" in scheme and "50% of its A marks" in scheme


def test_points_that_are_not_whole_or_half_are_rounded_with_a_warning(tmp_path):
    homework = {
        "questions": ["init", "round1.residuals"],
        "points": {"init": 0.1, "residuals": 1.3},
    }
    made = set_exam(tmp_path, {"algorithm": "boost", "data": "co2", "homework": homework})
    assert made.points == 2 and "rounded to steps of 0.5, and now total 2" in made.warnings[0]


def test_sharing_out():
    assert shared_out(10, [1, 1, 3]) == [2, 2, 6]
    assert shared_out(4, [100, 1, 0, 1]) == [2, 1, 0, 1]
    assert steps_of(2, 6) == {3: 1, 6: 2}
    assert steps_of(5, 2) == {1: 2, 2: 5}


def test_a_tie_is_no_runner_up(tmp_path):
    said = text_of(set_exam(tmp_path, example("co2")), "exam-scheme")
    said = re.sub(r"[$\\]", "", said.replace(r"\le", "≤"))
    assert re.search(r"1168\.06, in a tie with .Cylinders ≤ 7.\.", said)
    assert not re.search(r"with 1168\.06", said)
    assert re.search(r"4556\.25; next is .Cylinders ≤ 5., with 3795\.38", said)
