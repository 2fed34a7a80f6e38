"""What the checker accepts, what it follows through, and which slips it can name."""

import math
from pathlib import Path

import pytest

import tracer
from tests.coursework.cases import co2, key_to, paper_of, statuses, write_recipe
from tracer.coursework.marking.feedback import in_print

STORED = Path(__file__).parents[1] / "stored"
SIGNS = {"x": [1, 2, 3, 4, 5], "y": [1, 1, -1, -1, 1]}
BITS = {"x": [1, 2, 3, 4, 5], "y": [0, 0, 1, 1, 1]}


def by_row(kind, values):
    return {f"round1.row{row}.{kind}": value for row, value in enumerate(values, start=1)}


def status(recipe, address, answer):
    return statuses(tracer.check(recipe, {address: answer}))[address]


def test_the_article_makes_one_slip_and_all_else_follows(tmp_path):
    article = {
        "init": 175,
        **by_row("residual", [55, -100, 110, 20, -90, -75]),
        "round1.root.1.1.value": 37.5,
        **by_row("prediction", [178.75, 165.5, 186, 178.75, 165.5, 167.5]),
    }
    report = tracer.check(co2(tmp_path), article)
    assert statuses(report) == dict.fromkeys(article, "follows") | {"init": "wrong"}
    assert (report.first_slip.expected, report.points, report.possible) == ("161.67", 13, 14)
    assert "(230 + 75 + 285 + 195 + 85 + 100) / 6 = 161.67" in str(report)
    assert tracer.check(co2(tmp_path), article, follow_through=0.5).points == 6.5


def test_an_answer_file_of_version_1_is_still_marked():
    report = tracer.check(STORED / "homework.toml", STORED / "homework-answers.csv")
    assert (report.first_slip.address, report.first_slip.slip) == (
        "round1.row3.prediction",
        "no_learning_rate",
    )
    assert [mark.status for mark in report.marks].count("correct") == 16
    assert statuses(report)["round2.row3.residual"] == "follows"
    assert (report.points, report.possible, report.problems) == (pytest.approx(9), 11, ())


def test_a_typing_slip_costs_only_itself(tmp_path):
    recipe = co2(tmp_path, homework={"follow_through": 0})
    answers = key_to(paper_of(recipe)) | {"init": 116.67}
    report = tracer.check(recipe, answers)
    assert report.points == report.possible - 1


@pytest.mark.parametrize(
    "answer",
    ["161.67", "161.6667", "485/3", "970 / 6", "161,67", "=485/3", "≈ 161.67", "1.6167e2", "162"],
)
def test_the_forms_of_a_number(tmp_path, answer):
    assert status(co2(tmp_path), "init", answer) == "correct"


def test_a_true_minus_sign(tmp_path):
    assert status(co2(tmp_path), "round1.row2.residual", "−86,67") == "correct"
    assert status(co2(tmp_path), "round1.row2.residual", "−260/3") == "correct"


@pytest.mark.parametrize("answer", ["nan", "inf", "1/0", "1e999", "1_0", "12 or 13", "9" * 5000])
def test_what_is_no_number(tmp_path, answer):
    assert status(co2(tmp_path), "init", answer) == "unreadable"


def test_a_sheet_holds_answers_to_its_places(tmp_path):
    report = tracer.check(co2(tmp_path, homework={"title": "T"}), {"init": "161.7"})
    assert report.first_slip.slip == "too_few_places"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("0.39", "correct"), ("0.41", "correct"), ("0.389", "wrong"), ("0.4101", "wrong")],
)
def test_a_tolerance_is_compared_in_decimals(tmp_path, answer, expected):
    table = {"x": [1, 2, 3, 4, 5], "y": [0, 0, 0, 1, 1]}
    recipe = write_recipe(tmp_path, data=table, task="regression", homework={"tolerance": 0.01})
    assert status(recipe, "init", answer) == expected


@pytest.mark.parametrize(
    ("digits", "address", "answer", "expected"),
    [
        (1, "root.impurity", "0.4", "correct"),
        (1, "root.impurity", "0.3", "wrong"),
        (1, "root.impurity", "0.6", "wrong"),
        (2, "root.candidate1.gain", "0.02", "correct"),
        (2, "root.candidate1.gain", "0.04", "wrong"),
        (2, "root.candidate1.gain", "0", "wrong"),
    ],
)
def test_few_places_do_not_let_a_wrong_figure_pass(tmp_path, digits, address, answer, expected):
    # The Gini impurity is 0.42, and the first candidate gains 0.02.
    table = {"x": list(range(10)), "y": [0, 0, 0, 1, 0, 1, 0, 1, 0, 0]}
    assert status(write_recipe(tmp_path, "tree", table, digits=digits), address, answer) == expected


def test_a_small_gain_from_rounded_impurities(tmp_path):
    # 0.49 − (4/9 × 0.50 + 5/9 × 0.48) is 0.0011, where the gain in full is 0.0049.
    table = {"x": [1] * 4 + [2] * 5, "y": [0, 0, 1, 1, 0, 0, 1, 1, 1]}
    recipe = write_recipe(tmp_path, "tree", table, digits={"impurity": 2, "gain": 4})
    assert status(recipe, "root.gain", "0.0011") == "correct"
    assert status(recipe, "root.gain", "0.0030") == "wrong"


@pytest.mark.parametrize("answer", ["0.25", "0.247"])
def test_a_right_rounding_counts_unless_a_sheet_asks_for_more(tmp_path, answer):
    address = "root.candidate1.gain"
    assert (
        status(write_recipe(tmp_path, "tree", "weather", preset="id3"), address, answer)
        == "correct"
    )
    recipe = write_recipe(tmp_path, "tree", "weather", preset="id3", homework={"title": "T"})
    assert tracer.check(recipe, {address: answer}).first_slip.slip == "too_few_places"


def test_weights_whose_parts_were_all_rounded(tmp_path):
    table = {"x": list(range(10)), "y": [0, 0, 0, 1, 0, 0, 0, 0, 0, 1]}
    recipe = write_recipe(tmp_path, "adaboost", table)
    assert status(recipe, "round1.row4.weight", round(0.3 / (0.3 + 9 * 0.0333), 4)) == "correct"


def test_a_weight_whose_parts_were_rounded_to_two_places(tmp_path):
    table = {"x": list(range(20)), "y": [1] + [0] * 9 + [1] * 10}
    recipe = write_recipe(tmp_path, "adaboost", table, digits=2, n_estimators=1)
    assert status(recipe, "round1.row1.weight", round(0.22 / (0.22 + 19 * 0.01), 2)) == "correct"
    assert status(recipe, "round1.row1.weight", 0.6) == "wrong"


def test_a_hand_recipe_also_takes_rounding_at_the_end(tmp_path):
    recipe = co2(tmp_path, arithmetic="hand", digits=0)
    for answer in (tracer.load(recipe).figures["round2.loss"], 4213.32):
        assert status(recipe, "round2.loss", answer) == "correct"


@pytest.mark.parametrize(
    "answer",
    ["SqFeet <= 925", "sqfeet ≤ 900", "SqFeet<950?", "SqFeet > 925", "SqFeet >= 925,5"],
)
def test_the_forms_of_a_split(tmp_path, answer):
    assert status(write_recipe(tmp_path, "tree", "rent"), "root.split", answer) == "correct"


def test_the_children_of_a_split_that_is_turned_round(tmp_path):
    answers = {
        "round1.root.split": "Fuel type = Electric",
        "round1.root.1": "Car type ≠ 2 Door",
        "round1.root.1.1": "-81.67",
        "round1.root.1.2.value": "-61.67",
        "round1.root.2.2": "leaf 123.33",
    }
    assert set(statuses(tracer.check(co2(tmp_path), answers)).values()) == {"correct"}


def test_rows_classes_and_features(tmp_path):
    recipe = write_recipe(tmp_path, "forest", "loan", max_features=2)
    figures = tracer.load(recipe).figures
    answers = {
        "round1.out_of_bag": "rows " + ", ".join(map(str, figures["round1.out_of_bag"][::-1])),
        "round1.sample": sorted(figures["round1.sample"]),
        "round1.root.features": " and ".join(figures["round1.root.features"][::-1]).lower(),
        "row1.prediction": figures["row1.prediction"].upper(),
    }
    assert set(statuses(tracer.check(recipe, answers)).values()) == {"correct"}
    assert status(recipe, "round1.out_of_bag", "1-3") == "wrong"
    assert status(recipe, "row1.prediction", "Maybe") == "unreadable"


OTHER_SIDE = {"round1.root.1.split": "Cylinders <= 7", "new1.prediction": 174}
NEW_CAR = {"n_estimators": 1, "predict": "Car type=2 Door,Fuel type=Gasoline,Cylinders=8"}


@pytest.mark.parametrize("homework", [{}, {"tie_rule": False}])
def test_either_side_of_a_tie_is_followed_where_no_rule_was_stated(tmp_path, homework):
    report = statuses(tracer.check(co2(tmp_path, **NEW_CAR, homework=homework), OTHER_SIDE))
    assert [report[address] for address in OTHER_SIDE] == ["correct", "correct"]


@pytest.mark.parametrize("stated", [{"homework": {"title": "T"}}, {"tie_break": "lowest"}])
def test_a_stated_tie_rule_must_be_kept(tmp_path, stated):
    report = tracer.check(co2(tmp_path, **NEW_CAR, **stated), OTHER_SIDE)
    assert (report.first_slip.slip, statuses(report)["new1.prediction"]) == ("tie_rule", "follows")


def test_tied_classes(tmp_path):
    table = {"x": [1, 1, 2], "y": ["a", "b", "b"]}
    answers = {"root.1": "b", "row1.prediction": "b"}
    free = tracer.check(write_recipe(tmp_path, "tree", table), answers)
    assert set(statuses(free).values()) == {"correct"}
    ruled = tracer.check(write_recipe(tmp_path, "tree", table, class_tie="a"), answers)
    assert (ruled.first_slip.slip, statuses(ruled)["row1.prediction"]) == ("tie_rule", "follows")


def test_stopping_too_soon_is_one_slip(tmp_path):
    answers = {"round1.root.1": 75, "round1.root.1.1": "", "round1.row1.prediction": 169.17}
    assert statuses(tracer.check(co2(tmp_path), answers)) == {
        "round1.root.1": "wrong",
        "round1.row1.prediction": "follows",
    }


def test_a_pruned_node_is_a_leaf_though_it_had_a_split(tmp_path):
    recipe = write_recipe(tmp_path, "tree", "co2", ccp_alpha=100)
    assert status(recipe, "root.2", "86.67") == "correct"
    assert status(recipe, "root.2", "Car type = 2 Door") == "wrong"
    assert status(recipe, "root.2.split", "Car type = 2 Door") == "correct"


def test_a_wrong_vote_is_followed_into_the_average_and_the_score(tmp_path):
    table = {"x": [1, 2, 3], "y": [10, 20, 60]}
    recipe = write_recipe(tmp_path, "bagging", table, samples=[[1, 1, 2], [2, 3, 3]])
    answers = {"round2.row1.prediction": 60, "row1.prediction": 35, "oob_mse": (50**2 + 40**2) / 2}
    assert list(statuses(tracer.check(recipe, answers)).values()) == ["wrong", "follows", "follows"]


def test_a_wrong_output_is_followed_into_the_error_and_the_weights(tmp_path):
    answers = {
        "round1.row1.output": "−1",
        "round1.error": 0.4,
        "round1.alpha": 0.2027,
        "round1.row1.weight": "1/4",
    }
    report = tracer.check(write_recipe(tmp_path, "adaboost", SIGNS), answers)
    assert list(statuses(report).values()) == ["wrong", "follows", "follows", "follows"]


@pytest.mark.parametrize(
    ("algorithm", "data", "settings", "address", "answer", "slip"),
    [
        ("boost", "co2", {}, "round1.row1.residual", -68.33, "flipped_sign"),
        ("boost", "co2", {}, "round1.row3.prediction", 285, "no_learning_rate"),
        ("boost", "co2", {}, "round1.row3.prediction", 149.33, "flipped_step"),
        ("boost", "co2", {}, "round1.root.1.2", 12.33, "scaled_leaf"),
        ("boost", BITS, {}, "round1.root.1", -0.6, "mean_leaf"),
        ("boost", BITS, {}, "init", math.log10(1.5), "log_base"),
        ("tree", "co2", {}, "root.candidate3.gain", 4845.92, "unweighted_children"),
        ("tree", "co2", {}, "root.gain", 738.89, "impurity_for_gain"),
        ("tree", "co2", {}, "root.impurity", 7636.67, "n_minus_one"),
        ("tree", "weather", {"preset": "id3"}, "root.impurity", 0.6518, "log_base"),
        ("tree", "weather", {"preset": "id3"}, "root.candidate1.gain", 0.1710, "log_base"),
        ("adaboost", SIGNS, {}, "round1.alpha", 1.3863, "missing_half"),
        ("adaboost", SIGNS, {}, "round1.alpha", 1, "log_base"),
        ("adaboost", SIGNS, {"halve_alpha": False}, "round1.alpha", 0.6931, "extra_half"),
        ("adaboost", SIGNS, {}, "round1.row5.weight", 0.4, "not_normalised"),
        ("adaboost", SIGNS, {}, "round2.error", 0.4, "unweighted_error"),
        ("xgboost", "co2", {"halve_gain": True}, "round1.root.gain", 25312.5, "missing_half"),
        ("boost", "co2", {}, "init", 175, None),
        ("tree", "weather", {"preset": "id3"}, "root.candidate2.gain", "0.01", None),
    ],
)
def test_a_common_slip_is_named(tmp_path, algorithm, data, settings, address, answer, slip):
    report = tracer.check(write_recipe(tmp_path, algorithm, data, **settings), {address: answer})
    assert (report.first_slip.address, report.first_slip.slip) == (address, slip)
    assert f"is {in_print(report.first_slip.expected)}, not" in " ".join(str(report).split())


def test_a_slip_that_stops_the_run_is_not_followed(tmp_path):
    answers = {"round1.row1.weight": -5, "round1.root.split": "x <= 9", "round2.error": 0.25}
    report = tracer.check(write_recipe(tmp_path, "adaboost", SIGNS), answers)
    assert list(statuses(report).values()) == ["wrong", "wrong", "correct"]


def test_a_table_too_big_for_a_sheet_can_still_be_marked(tmp_path):
    recipe = write_recipe(tmp_path, "tree", "sine", max_depth=2)
    assert status(recipe, "root.split", "X <= 3.186") == "correct"


def feedback_on(recipe, answers):
    report = tracer.check(recipe, answers)
    return report, " ".join(str(report).split())


def test_a_figure_that_goes_on_from_a_slip_says_so_and_comes_with_the_keys(tmp_path):
    answers = {"round1.row1.residual": -68.33, "round1.root.impurity": 1}
    report, said = feedback_on(co2(tmp_path), answers)
    assert (report.marks[1].expected, report.marks[1].in_key) == ("5845.01", "6363.89")
    assert "from your own earlier answers it should be 5845.01; the key has 6363.89" in said


def test_feedback_prints_a_minus_sign_and_a_mark_keeps_its_hyphen(tmp_path):
    report, said = feedback_on(co2(tmp_path), {f"round1.row{row}.residual": 1 for row in (2, 5)})
    assert [mark.expected for mark in report.marks] == ["-86.67", "-76.67"]
    assert "is −86.67, not 1" in said and "wrong: should be −76.67" in said
    assert "the key has" not in said


@pytest.mark.parametrize(
    ("typed", "printed"), [("-1/3", "−1/3"), ("x <= -2.5", "x <= −2.5"), ("age = 20-29",) * 2]
)
def test_only_a_sign_becomes_a_minus(typed, printed):
    assert in_print(typed) == printed
