"""Follow-through is for slips: no work earns none, and an honest slip costs only itself."""

from random import Random

import pytest

import tracer
from tests.coursework.cases import (
    CASES,
    co2,
    key_to,
    paper_of,
    random_recipe,
    random_table,
    read_csv,
    statuses,
    write_recipe,
)
from tracer.coursework.marking.points import Scheme
from tracer.coursework.marking.reading.answer_files import entries_of
from tracer.coursework.papers.sheet import template_lines

PRUNED = {
    "reduced error": ("tree", 2, {"prune": "reduced_error", "validation": [2, 5, 7]}),
    "pessimistic": ("tree", 2, {"prune": "pessimistic"}),
}


def recipe_for(folder, case, seed):
    if case in CASES:
        return random_recipe(folder, case, "float", seed)
    algorithm, classes, settings = PRUNED[case]
    table = random_table(f"{case} {seed}", classes, rows=12)
    return write_recipe(folder, algorithm, table, **settings, homework={"title": case})


def share_followed(scheme, answers):
    marks = scheme.report("script", entries_of(answers), True).marks
    return sum(mark.status == "follows" for mark in marks) / len(answers)


def no_work(paper):
    lines = [str(address) for address, _ in template_lines(paper)]
    classes, chance = paper.answers.problem.data.classes, Random(0)
    for constant in ("0", "1", "0.5", "-1", "100", "leaf", "none", "no idea", *classes[:2]):
        yield dict.fromkeys(lines, constant)
    yield {line: position for position, line in enumerate(lines)}
    yield {line: round(chance.random(), 4) for line in lines}
    yield {line: chance.randrange(-99, 99) for line in lines}
    if classes:
        is_class = ("root", "1", "2", "prediction")
        yield {line: classes[0] if line.split(".")[-1] in is_class else 0 for line in lines}


@pytest.mark.parametrize("case", [*CASES, *PRUNED])
def test_no_work_earns_no_follow_through(tmp_path, case):
    recipe = recipe_for(tmp_path, case, 1)
    scheme = Scheme(recipe, None)
    for answers in no_work(paper_of(recipe)):
        assert share_followed(scheme, answers) <= 0.05, answers


@pytest.mark.parametrize("case", CASES)
def test_another_variants_key_earns_little_follow_through(tmp_path, case):
    recipe = random_recipe(tmp_path, case, "float", 1, allow=["ties", "uneven_work", "close_calls"])
    made = tracer.homework(recipe, tmp_path / "hw", variants=3, format="markdown")
    recipes = sorted(made.folder.glob("recipes/*.toml"))
    keys = {path: key_to(paper_of(path)) for path in recipes}
    for own in recipes:
        scheme = Scheme(own, None)
        for other in set(recipes) - {own}:
            assert share_followed(scheme, keys[other]) <= 0.15, (own.name, other.name)


@pytest.mark.parametrize("algorithm", ["boost", "xgboost"])
def test_noughts_on_every_line_earn_next_to_nothing(tmp_path, algorithm):
    made = tracer.homework(co2(tmp_path, algorithm=algorithm), tmp_path / "hw", format="markdown")
    noughts = {line["address"]: 0 for line in read_csv(made.folder / "answers.csv")}
    report = tracer.check(made.folder, noughts)
    assert "follows" not in statuses(report).values()
    assert report.points <= 1


CO2 = [230, 75, 285, 195, 85, 100]


def residuals(start, sign=1):
    return {f"round1.row{n}.residual": sign * (y - start) for n, y in enumerate(CO2, 1)}


def test_a_named_slip_down_a_column_counts_once(tmp_path):
    # Rows 1 and 4 share a leaf.
    answers = {"init": 160, **residuals(160, sign=-1), "round1.root.1.1": -(70 + 35) / 2}
    marks = tracer.check(co2(tmp_path), answers).marks
    assert [mark.slip for mark in marks[1:7]] == ["flipped_sign"] * 6
    assert marks[-1].status == "follows"


def test_a_third_slip_needs_fifteen_good_answers(tmp_path):
    wrong = {"round1.row1.residual": 72, "round1.row6.residual": -66}
    answers = {"init": 160, **residuals(160), **wrong, "round1.root.1.1.value": 53.5}
    report = tracer.check(co2(tmp_path), answers)
    assert (report.marks[-1].status, report.marks[-1].expected) == ("wrong", "50.83")
    assert "too many of those figures are wrong" in " ".join(str(report).split())

    more = {"round1.root": "Fuel type = Gasoline", "round1.root.1": "Car type = 2 Door"}
    rows = {"": "1-6", ".1": "1 3 4", ".2": "2 5 6", ".1.1": "1 4", ".1.2": "3"}
    more |= {f"round1.root{node}.rows": listed for node, listed in rows.items()}
    more |= {f"round1.root{n}.features": "Car type, Fuel type, Cylinders" for n in ("", ".1", ".2")}
    assert statuses(tracer.check(co2(tmp_path), answers | more))["round1.root.1.1.value"] == "wrong"
    more |= {"round1.root.2": "Car type = 2 Door"}
    assert (
        statuses(tracer.check(co2(tmp_path), answers | more))["round1.root.1.1.value"] == "follows"
    )


def test_wrong_gains_that_lead_to_the_right_split_are_one_slip(tmp_path):
    recipe = co2(tmp_path, n_estimators=1, homework={"title": "T"})
    key = key_to(paper_of(recipe))
    gains = {a: 3.3 * float(text) + 7 for a, text in key.items() if "candidate" in a}
    leaf = {"round1.root.1.2": 130, "round1.row3.prediction": 174.67}
    marks = statuses(tracer.check(recipe, key | gains | leaf))
    assert len(gains) > 3
    assert marks["round1.row3.prediction"] == "follows"


def test_the_key_states_the_rule(tmp_path):
    recipe = co2(tmp_path, homework={"follow_through": 0.5})
    made = tracer.homework(recipe, tmp_path / "hw", format="markdown")
    key = " ".join((made.folder / "key.md").read_text().split())
    assert "earns 50% of its points" in key
    assert "at most 2 slips, or at most one for every 5 answers" in key


@pytest.mark.parametrize(
    ("criterion", "address", "answer", "slip"),
    [
        ("squared_error", "root.impurity", sum((y - 970 / 6) ** 2 for y in CO2), "sums_for_means"),
        ("squared_error", "root.gain", 6 * 75**2, "sums_for_means"),
        ("sse", "root.gain", 75**2, "means_for_sums"),
    ],
)
def test_sums_of_squares_for_means(tmp_path, criterion, address, answer, slip):
    recipe = write_recipe(tmp_path, "tree", criterion=criterion)
    assert tracer.check(recipe, {address: answer}).first_slip.slip == slip


def test_a_wrong_list_of_rows_is_followed(tmp_path):
    # Row 4 belongs on the left too. Rows 1 and 3 have 230 and 285.
    answers = {"root.1.rows": "1 3", "root.1.impurity": 27.5**2, "root.1.value": 257.5}
    report = tracer.check(write_recipe(tmp_path, "tree", max_depth=1), answers)
    assert list(statuses(report).values()) == ["wrong", "follows", "follows"]


@pytest.mark.parametrize(("alpha", "weight"), [("0.5*ln(0.4/0.6)", "1/7"), ("0", "1/5")])
def test_an_error_past_a_half_is_followed_by_the_formula_or_by_the_rule(tmp_path, alpha, weight):
    # Only row 5 is wrong. By the formula it ends with 2/3 of another row's weight.
    answers = {"round1.error": 0.6, "round1.alpha": alpha, "round1.row5.weight": weight}
    recipe = write_recipe(tmp_path, "adaboost", {"x": [1, 2, 3, 4, 5], "y": [1, 1, -1, -1, 1]})
    assert list(statuses(tracer.check(recipe, answers)).values()) == ["wrong", "follows", "follows"]
