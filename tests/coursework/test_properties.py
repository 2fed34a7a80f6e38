"""For every algorithm, task and arithmetic: right work gets full marks, and a slip is found."""

from dataclasses import replace
from itertools import cycle
from random import Random

import pytest

import tracer
from tests.coursework.cases import ARITHMETIC, CASES, key_to, number, paper_of, random_recipe
from tracer.basics.addresses import read_address
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers, form_of, rank_of, round_of
from tracer.coursework.model_answers import written
from tracer.coursework.questions.choosing import figures_to_give
from tracer.engine.running import solve

everything = pytest.mark.parametrize(
    ("case", "mode", "seed"),
    [(case, mode, seed) for case in CASES for seed, mode in enumerate(ARITHMETIC)],
)


def rerun(paper, **changes):
    """The run of a student who keeps to the sheet's draws."""
    key = paper.answers
    draws = {node.of(Kind.FEATURES): names for node, names in paper.terms.draws.items()}
    draws |= {a: rows for a, rows in key.figures.items() if a.kind is Kind.SAMPLE}
    settings = replace(key.problem.settings, **changes)
    return Answers(solve(replace(key.problem, settings=settings, assumed=draws)), key.new_rows)


def handed_in(paper, own):
    asked = [a for question in paper.questions for a in figures_to_give(own, question)]
    return {str(a): written(own, a, paper.terms) for a in asked if own.get(a) is not None}


def slip_at(paper, address):
    """A wrong value for the figure, or None if it has no other."""
    key = paper.answers
    figure = key.figure_of(address)
    value, node = key.get(figure), key.node(figure)
    if figure.kind is Kind.SPLIT:
        worse = sorted(set(range(len(node.listing.gains))) - set(node.best_indices()))
        other = figure.of_candidate(worse[0] + 1, Kind.SPLIT) if worse else None
        return other and written(key, other, paper.terms)
    if form_of(figure, key.problem) == "class":
        return next(label for label in key.problem.data.labels if label != value)
    if figure.kind.most:
        return round(0.8 * value, 3) if value > 0.05 else None
    return round(1.2 * float(value) + 0.3 * (1 if value >= 0 else -1), 2)


@everything
def test_the_key_gets_full_marks(tmp_path, case, mode, seed):
    recipe = random_recipe(tmp_path, case, mode, seed)
    made = tracer.homework(recipe, tmp_path / "hw", format="markdown")
    for source in (recipe, made.folder):
        report = tracer.check(source, made.folder / "key.csv")
        assert {mark.status for mark in report.marks} == {"correct"}, str(report)
        assert report.points == report.possible > 0
    blank = tracer.check(recipe, made.folder / "answers.csv")
    assert ({mark.status for mark in blank.marks}, blank.points) == ({"blank"}, 0)


@pytest.mark.parametrize(("case", "mode"), list(zip(CASES, cycle(ARITHMETIC))))
def test_every_figure_can_be_marked_whether_or_not_it_was_asked(tmp_path, case, mode):
    recipe = random_recipe(tmp_path, case, mode, 4)
    figures = dict(tracer.load(recipe).figures)
    marks = [mark for mark in tracer.check(recipe, figures).marks if mark.address in figures]
    assert [mark.address for mark in marks if mark.status != "correct"] == []
    assert len(marks) == len(figures)


@everything
def test_one_wrong_answer_in_the_key_is_found_and_worked(tmp_path, case, mode, seed):
    recipe = random_recipe(tmp_path, case, mode, seed)
    paper = paper_of(recipe)
    slips = [
        (str(address), wrong)
        for address in paper.figures
        if round_of(address) <= paper.rounds and address.kind is not Kind.OUT_OF_BAG
        if (wrong := slip_at(paper, address)) is not None
    ]
    for address, wrong in Random(seed).sample(slips, min(2, len(slips))):
        report = tracer.check(recipe, key_to(paper) | {address: wrong})
        assert [mark.address for mark in report.marks if mark.status == "wrong"] == [address]
        assert report.points < report.possible
        assert "First wrong step" in str(report)


@pytest.mark.parametrize("case", CASES)
def test_rounding_at_each_step_gets_full_marks(tmp_path, case):
    recipe = random_recipe(tmp_path, case, "float", 5)
    paper = paper_of(recipe)
    own = rerun(paper, arithmetic="hand", digits=paper.terms.places)
    report = tracer.check(recipe, handed_in(paper, own))
    assert report.points == report.possible, str(report)


@pytest.mark.parametrize("case", CASES)
def test_a_number_that_is_a_tenth_out_is_never_right(tmp_path, case):
    recipe = random_recipe(tmp_path, case, "float", 6)
    paper = paper_of(recipe)
    numbers = [
        (address, number(text))
        for address, text in key_to(paper).items()
        if form_of(paper.answers.figure_of(read_address(address)), paper.answers.problem)
        == "number"
    ]
    for address, value in Random(6).sample(numbers, min(3, len(numbers))):
        report = tracer.check(recipe, {address: 1.1 * value + (0.03 if value >= 0 else -0.03)})
        assert report.first_slip.address == address


@pytest.mark.parametrize("case", ["gini tree", "forest", "adaboost.r2", "log loss"])
def test_ranks_follow_the_order_of_the_working(tmp_path, case):
    figures = tracer.load(random_recipe(tmp_path, case, "float", 0)).figures
    in_rounds = [address for address in map(read_address, figures) if round_of(address) < 100]
    assert sorted(in_rounds, key=rank_of) == in_rounds
