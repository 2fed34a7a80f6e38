"""What a candidate is handed."""

import math
import re
from collections import Counter
from fractions import Fraction

import pytest

import tracer
from tests.exams.papers import EXAMPLES, FINAL, example, rows_in, set_exam, text_of

WEATHER = example("weather_id3")
LOAN = {"algorithm": "tree", "data": "loan"}


def test_the_cover_has_the_time_and_the_points_of_each_exercise(tmp_path):
    made = tracer.exam(FINAL, tmp_path, format="markdown")
    cover = text_of(made).partition("## Exercise 1")[0]
    assert "You have 150 minutes. There are 3 exercises, worth 60 points in all." in cover
    assert [row[:3] for row in rows_in(cover)[2:6]] == [
        ["1", "Gradient boosting", "24"],
        ["2", "AdaBoost", "26"],
        ["3", "ID3", "10"],
        ["", "**Total**", "**60**"],
    ]
    assert made.points == 60 and made.versions == () and made.warnings == ()


def test_formulas_are_printed_only_where_they_are_asked_for(tmp_path):
    def has_formulas(*exercises, **keys):
        sections = text_of(set_exam(tmp_path, *exercises, **keys)).split("## Exercise")[1:]
        assert not any("answers.xlsx" in section for section in sections)
        return [r"\sum" in section for section in sections]

    assert has_formulas(example("co2"), WEATHER) == [False, False]
    assert has_formulas(example("co2"), WEATHER | {"formulas": True}) == [False, True]
    assert has_formulas(example("co2", formulas=False), WEATHER, formulas=True) == [False, True]


@pytest.mark.parametrize(
    ("recipe", "needed"),
    [
        (example("islr_given_tree"), "X2 < 1?"),
        (
            {"algorithm": "apply", "data": "weather", "trees": "Wind\n  Weak: ?\n  Strong: ?"},
            "nodes 1, 2, … (as they are drawn)",
        ),
        (LOAN | {"prune": "pessimistic", "leaf_penalty": 0.75}, "a penalty of 0.75 for each leaf"),
        (LOAN | {"prune": "c45", "confidence": 0.1}, "confidence 0.1, for which z is 1.2816"),
        (LOAN | {"ccp_alpha": "cv", "folds": 2}, "fold 2 has rows 6–10"),
        (example("loan_forest"), "average them over the trees"),
        (
            {"algorithm": "boost", "data": "rent", "loss": "huber", "n_estimators": 1},
            "In each round $\\delta$ is",
        ),
        (
            {"algorithm": "vote", "probabilities": [0.2, 0.7, 0.9], "errors": [0.1, 0.2, 0.3]},
            "with the factor ½",
        ),
        (
            {"algorithm": "adaboost", "data": {"x": [1, 2, 4, 8], "y": ["a", "a", "b", "b"]}},
            "A tree with an error of 0",
        ),
    ],
)
def test_without_formulas_a_paper_still_gives_all_that_its_answers_rest_on(
    tmp_path, recipe, needed
):
    assert needed in text_of(set_exam(tmp_path, recipe))


def logarithms_in(made):
    """By the function's name, as the cover lists them."""
    tables = {}
    for row in rows_in(text_of(made).partition("## Exercise")[0].partition("Logarithms")[2]):
        if row[0] == "$x$":
            table = tables.setdefault("ln" if "ln" in row[1] else "log2", {})
        elif "--" not in row[0]:
            table[Fraction(row[0].strip("$"))] = float(row[1].strip("$").replace("−", "-"))
    return tables


def test_id3_can_be_worked_from_the_table_of_logarithms_which_has_as_many_decoys(tmp_path):
    (table,) = logarithms_in(set_exam(tmp_path, WEATHER, logarithms=True)).values()
    assert all(value == pytest.approx(math.log2(x), abs=5e-6) for x, value in table.items())
    used = set()

    def entropy(rows):
        shares = [Fraction(count, len(rows)) for count in Counter(rows["Play"]).values()]
        used.update(share for share in shares if share < 1)
        return -sum(share * table[share] for share in shares if share < 1)

    def gains(rows):
        parts = {name: [part for _, part in rows.groupby(name)] for name in rows.columns[:-1]}
        left = {name: sum(len(p) * entropy(p) for p in own) for name, own in parts.items()}
        return [round(entropy(rows) - each / len(rows), 4) for each in left.values()]

    weather = tracer.dataset("weather")
    assert gains(weather) == [0.2467, 0.0292, 0.1518, 0.0481]
    assert max(gains(weather[weather["Outlook"] == "Sunny"])) == 0.971
    assert max(gains(weather[weather["Outlook"] == "Rain"])) == 0.971
    assert 2 * len(used) <= len(table) <= 2 * len(used) + 5
    # A share that came without its complement would be known for a decoy.
    assert {1 - x for x in table} == set(table)


@pytest.mark.parametrize("arithmetic", ["exact", "float"])
def test_the_table_gives_li_hangs_alphas_among_decoys(tmp_path, arithmetic):
    data = {"x": list(range(10)), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
    recipe = {"algorithm": "adaboost", "n_estimators": 3, "arithmetic": arithmetic, "data": data}
    table = logarithms_in(set_exam(tmp_path, recipe, logarithms=True))["ln"]
    assert len(table) >= 12
    for odds, alpha in [(7 / 3, 0.4236), (11 / 3, 0.6496), (9 / 2, 0.7520)]:
        nearest = min(table, key=lambda x: abs(x - odds))
        assert table[nearest] / 2 == pytest.approx(alpha, abs=1.5e-4)


def test_there_is_no_table_unless_it_is_asked_for_and_of_use(tmp_path):
    assert not logarithms_in(set_exam(tmp_path, WEATHER))
    assert "Logarithms" not in text_of(set_exam(tmp_path, example("co2"), logarithms=True))


def test_the_teacher_is_told_where_logarithms_are_not_enough(tmp_path):
    exercises = example("li_hang_adaboost"), example("statquest_classification")
    (warning,) = set_exam(tmp_path, *exercises, logarithms=True).warnings
    assert warning.startswith("Exercise 2: It needs powers of e")


def test_an_exercise_keeps_the_teachers_words_and_the_exam_may_ask_less(tmp_path):
    cars = {"recipe": str(EXAMPLES / "own_words" / "cars.toml"), "title": "Cars"}
    paper = text_of(set_exam(tmp_path, cars, example("co2", questions=["init"], points=3)))
    assert "The best constant is the mean" in paper and "161.67" in paper
    assert re.findall(r"^#+ (.*)", paper, re.MULTILINE)[1:] == [
        "Exercise 1: Cars (13 points)",
        "(a) Residuals (3 points)",
        "(b) The best stump (5 points)",
        "(c) One step (3 points)",
        "(d) Why go slowly? (2 points)",
        "Exercise 2: Gradient boosting (3 points)",
        "Conventions",
        "(a) The start (3 points)",
    ]


def test_an_exam_s_folder_is_not_marked_as_a_class_s(tmp_path):
    folder = tracer.exam(FINAL, tmp_path / "final", format="markdown").folder
    (answers := tmp_path / "ana.csv").write_text("address,answer\ninit,3\n")
    with pytest.raises(tracer.TracerError, match=r"holds an exam.*exam-1\.toml"):
        tracer.check(folder, answers)
    assert tracer.check(folder / "recipes" / "exam-1.toml", answers).points == 0
