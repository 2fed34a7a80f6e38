"""The files for Moodle and Canvas, read back by each platform's own rules."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

import tracer
from tests.coursework.cases import co2, key_to, paper_of, write_recipe
from tests.online.quizzes import AWKWARD, CO2_KEY, CO2_QUESTIONS, OWN_WORDS, awkward_recipe
from tests.support import canvas, moodle
from tests.support.command import ROOT
from tests.support.rendered import Rendered
from tracer.coursework.online.forms import form_on
from tracer.coursework.online.gaps import NumberGap

EXAMPLES = ROOT / "examples"


def in_moodle(recipe, folder, **options):
    tracer.homework(recipe, folder / "moodle", format="moodle", **options)
    return moodle.import_quiz((folder / "moodle" / "quiz.xml").read_bytes())


def in_canvas(recipe, folder, **options):
    tracer.homework(recipe, folder / "canvas", format="canvas", **options)
    return canvas.import_quiz(folder / "canvas" / "quiz.zip")


def lettered(question, answers):
    """As a student would: an answer that the question lists is typed as its letter there."""
    runs, blank, typed = (
        Rendered(question.text.replace("<span>", "").replace("</span>", "")).runs,
        0,
        [],
    )
    for at, run in enumerate(runs):
        if run == "_":
            listed = (k for k in range(at, len(runs)) if runs[k] == f": {answers[blank]}")
            typed.append(next((runs[k - 1] for k in listed), answers[blank]))
            blank += 1
    return typed


def key_of(recipe):
    """From the marker's key, in the order of the gaps, and with signs as a page prints them."""
    paper = paper_of(recipe)
    key = key_to(paper)
    texts = [
        (key[str(a)], one.gap) for a, one in form_on(paper, takes_fractions=False).asked.items()
    ]
    return [
        f"{float(Fraction(text)):.{gap.places}f}"
        if isinstance(gap, NumberGap)
        else {"1": "+1"}.get(text, text).replace("<=", "≤")
        for text, gap in texts
    ]


@pytest.fixture(scope="module")
def co2_quizzes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("co2")
    recipe = co2(folder, homework={"title": "HW3", "questions": CO2_QUESTIONS})
    return in_moodle(recipe, folder)[0], in_canvas(recipe, folder)


def test_in_moodle_the_key_scores_in_full_and_each_wrong_answer_costs_its_points(co2_quizzes):
    cloze, _quiz = co2_quizzes
    assert cloze.category == ["$course$", "top", "HW3"]
    assert cloze.score(CO2_KEY) == 1
    points = [1, *[2 / 6] * 6, *[4 / 5] * 5, *[4 / 6] * 6]
    for at, worth in enumerate(points):
        wrong = "Cylinders ≤ 5" if "=" in CO2_KEY[at] else f"{float(CO2_KEY[at]) + 0.05:.2f}"
        assert cloze.score([*CO2_KEY[:at], wrong, *CO2_KEY[at + 1 :]]) == pytest.approx(
            1 - worth / 11
        )
    assert cloze.score([""] * len(CO2_KEY)) == 0
    assert cloze.score([gap.key for gap in cloze.gaps]) == 1


def test_moodle_takes_our_tolerances_and_names_slips(co2_quizzes):
    start, residual, *_others = gaps = co2_quizzes[0].gaps
    shares = [start.marked(t)[0] for t in ("161.65", "161.66", "161.6667", "161.68", "161.69")]
    assert shares == [0, 1, 1, 1, 0]
    assert start.marked("161.7") == (0, "It is rounded to fewer places than were asked for.")
    assert residual.marked("-68.33")[1].startswith("The sign is flipped.")
    assert gaps[8].marked("738.89")[1].startswith("This is the children's impurity.")
    assert "tie rule" in gaps[12].marked("Cylinders ≤ 7")[1]


def test_moodle_has_gaps_in_the_tables_and_the_working_with_its_pictures(co2_quizzes):
    cloze, _quiz = co2_quizzes
    page = Rendered(cloze.text)
    assert ["2", "Fuel type = Gasoline", "_"] in page.rows and ["6", "_"] in page.rows
    assert "1/3" in page.text and "2 decimal places" in page.text
    assert not any(answer in page.text for answer in CO2_KEY if "=" not in answer)
    assert all(figure in Rendered(cloze.feedback).text for figure in ("161.67", "5625.00"))
    (picture,) = cloze.files["generalfeedback"].values()
    assert "Fuel type = Gasoline?" in "".join(ElementTree.fromstring(picture).itertext())


def test_in_canvas_the_key_scores_in_full_and_a_wrong_answer_does_not(co2_quizzes):
    quiz = co2_quizzes[1]
    (question,) = quiz.questions
    key = lettered(question, CO2_KEY)
    assert (quiz.title, quiz.points, question.score(key)) == ("HW3", 11, 1)
    for at, text in enumerate(CO2_KEY):
        wrong = "D" if "=" in text else f"{float(text) + 0.05:.2f}"
        assert question.score([*key[:at], wrong, *key[at + 1 :]]) == 17 / 18
    assert "2 decimal places" in Rendered(question.text).text
    assert "5625.00" in question.feedback
    assert key[11] == "B" and question.score(CO2_KEY) == 1, "A split may also be typed out."


def test_canvas_lists_the_ways_to_type_a_number(co2_quizzes, tmp_path):
    (question,) = co2_quizzes[1].questions
    assert all(question.accepts(0, t) for t in ("161.66", "161,67", "161.667", " 161.67 ", "485/3"))
    assert not any(question.accepts(0, typed) for typed in ("161.7", "162", "161.69", "16167"))
    assert all(question.accepts(2, typed) for typed in ("-86.67", "−86,67"))
    assert all(question.accepts(8, typed) for typed in ("5625", "5625.0", "5625.00", "5624.98"))
    table = {"x": [1, 2, 3, 4], "y": ["a", "a", "b", "b"]}
    recipe = write_recipe(tmp_path, "tree", table, homework={"questions": ["impurity"]})
    (half,) = in_canvas(recipe, tmp_path).questions
    assert all(half.accepts(0, t) for t in ("0.5", ".5", "0.50", "0,5", "0.5000", "1/2"))


def test_awkward_names_survive(tmp_path):
    recipe = awkward_recipe(tmp_path)
    (cloze,), quiz = in_moodle(recipe, tmp_path), in_canvas(recipe, tmp_path)
    (question,) = quiz.questions
    assert cloze.category[2:] == [quiz.title] == ["/A/B <i> ]]>"]
    for markup in (cloze.text, question.text):
        page = Rendered(markup)
        assert ["Row", "x<y", "a}b #1 ~", "[31-40]"] in page.rows
        assert all(
            [str(k + 1), name] in [r[:2] for r in page.rows] for k, name in enumerate(AWKWARD)
        )
        assert not {"b", "script"} & page.tags and not {"x", "y"} & set(page.maths)
    assert sorted(cloze.gaps[-1].choices) == sorted(AWKWARD)
    assert {"x<y = a}b", "x<y = ~", "a}b #1 ~ ≤ 0.5"} & set(cloze.gaps[0].choices)
    key = key_of(recipe)
    assert cloze.score(key) == 1 == question.score(lettered(question, key))
    assert cloze.score([*key[:-1], next(n for n in AWKWARD if n != key[-1])]) < 1


@pytest.mark.parametrize("name", ["own_words/cars", "li_hang_adaboost"])
def test_each_variant_has_its_own_key_and_the_same_total(tmp_path, name):
    recipe = EXAMPLES / f"{name}.toml"
    clozes, quiz = in_moodle(recipe, tmp_path, variants=2), in_canvas(recipe, tmp_path, variants=2)
    keys = [key_of(path) for path in sorted((tmp_path / "moodle" / "recipes").iterdir())]
    assert [cloze.name for cloze in clozes] == ["Variant 001", "Variant 002"]
    assert len({(cloze.total, *cloze.category) for cloze in clozes}) == 1
    for cloze, question, key, other in zip(clozes, quiz.questions, keys, keys[::-1], strict=True):
        assert cloze.score(key) == 1 == question.score(lettered(question, key))
        assert cloze.score(other) < 1 > question.score(lettered(question, other))


def test_rows_are_typed_as_a_list(tmp_path):
    samples, homework = [[1, 1, 2, 4, 4, 6], [1, 2, 3, 4, 5, 6]], {"questions": ["out_of_bag"]}
    recipe = write_recipe(tmp_path, "bagging", samples=samples, homework=homework)
    (cloze,), (question,) = in_moodle(recipe, tmp_path), in_canvas(recipe, tmp_path).questions
    for quiz in (cloze, question):
        assert {quiz.score([rows, "None"]) for rows in ("3 5", "3,5", "3, 5")} == {1}
        assert {quiz.score([rows, "1"]) for rows in ("3", "35", "3 5 6", "none")} == {0}
    # Moodle makes a box as wide as its longest answer.
    assert len({max(len(option.text) for option in gap.options) for gap in cloze.gaps}) == 1


def test_names_that_differ_only_in_capitals_get_letters_in_canvas(tmp_path):
    table = {"x": [1, 2, 4, 8], "y": ["b", "b", "B", "B"]}
    recipe = write_recipe(
        tmp_path, "tree", table, categorical=["y"], homework={"questions": ["leaves"]}
    )
    quiz = in_canvas(recipe, tmp_path)
    assert quiz.questions[0].score(lettered(quiz.questions[0], ["b", "B"])) == 1
    assert quiz.questions[0].score(lettered(quiz.questions[0], ["B", "b"])) == 0


def test_a_drawing_is_marked_by_its_figures_and_shows_its_rows(tmp_path):
    table = {"x": [1, 2, 3, 5, 6, 8], "y": ["a", "a", "a", "b", "b", "a"]}
    recipe = write_recipe(
        tmp_path, "adaboost", table, homework={"questions": ["round1.draw_stump"]}
    )
    (cloze,), quiz = in_moodle(recipe, tmp_path), in_canvas(recipe, tmp_path)
    assert (
        cloze.score(["x ≤ 4", "a", "b", "6"])
        == 1
        == quiz.questions[0].score(["x <= 4", "a", "b", "6"])
    )
    (plane,), (png,) = cloze.files["questiontext"].values(), quiz.images.values()
    assert ElementTree.fromstring(plane).tag.endswith("svg") and png.startswith(b"\x89PNG")


def test_a_part_that_is_marked_by_hand_is_shown_and_left_out_of_the_points(tmp_path):
    made = tracer.homework(OWN_WORDS, tmp_path, format="canvas")
    assert any(
        "question 4 on paper" in warning and "11 points" in warning for warning in made.warnings
    )
    quiz = canvas.import_quiz(tmp_path / "quiz.zip")
    page, feedback = Rendered(quiz.questions[0].text), quiz.questions[0].feedback
    assert quiz.points == 11 and "not marked here" in page.text
    assert r"F_0 = {161.67}" in page.maths
    assert "fits the noise" in feedback and "fits the noise" not in page.text


def test_weights_are_whole_however_the_points_divide(tmp_path):
    points = {"init": 0.37, "residuals": 1.01, "split": 997.13, "tree": 0}
    recipe = co2(tmp_path, homework={"questions": CO2_QUESTIONS, "points": points})
    (cloze,) = in_moodle(recipe, tmp_path)
    assert cloze.total == 10_000 and cloze.score(CO2_KEY) == 1
    assert cloze.gaps[7].weight / cloze.total == pytest.approx(997.13 / 5 / 998.51, abs=1e-4)


def test_the_same_quiz_gives_the_same_bytes(tmp_path):
    for folder in "ab":
        tracer.homework(OWN_WORDS, tmp_path / folder, format="canvas")
    assert len({(tmp_path / folder / "quiz.zip").read_bytes() for folder in "ab"}) == 1


@pytest.mark.parametrize(
    ("format", "settings", "options", "message"),
    [
        (
            "canvas",
            {
                "n_estimators": 14,
                "homework": {"rounds": 14, "questions": ["residuals", "update", "tree"]},
            },
            {},
            "Canvas drops.*leave_out",
        ),
        ("canvas", {"homework": {"tolerance": 5}}, {}, "init has 1,001. Lower the tolerance"),
        ("moodle", {"homework": {"points": 0}}, {}, "nothing to mark"),
        ("html", {"n_estimators": 1}, {"roster": ["Ada"]}, "no use for a roster"),
    ],
)
def test_what_a_platform_cannot_take_is_refused(tmp_path, format, settings, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.homework(co2(tmp_path, **settings), tmp_path / "out", format=format, **options)
    assert not (tmp_path / "out").exists()
