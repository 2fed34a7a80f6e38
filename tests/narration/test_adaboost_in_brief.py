"""AdaBoost's brief solution: its box, the tables of its rounds, and the picture of its vote."""

import numpy as np
import pandas as pd
import pytest

import tracer
from tests.narration.test_brief import example, prose
from tracer.narration.documents import story_of
from tracer.narration.pictures.votes import vote_plane


@pytest.mark.parametrize(
    ("data", "settings", "end", "vote"),
    [
        ("loan", {}, "εₘ = 0 or εₘ ≥ 1/2.", "sign of the total"),
        ("iris", {}, "εₘ = 0 or εₘ ≥ 2/3.", "The largest wins."),
        ("loan", {"learners": "all"}, "εₘ = 0, εₘ = 1/2 or εₘ = 1.", "sign of the total"),
        ("co2", {"loss": "squared_error"}, "εₘ = 0 or εₘ ≥ 1/2.", "weighted median:"),
    ],
)
def test_the_box_has_the_start_the_end_and_the_vote(data, settings, end, vote):
    box, _round, rest = prose(tracer.adaboost(data, **settings)).partition("Round 1 of")
    for rule in ("1. Every row starts with the same weight.", f"The run ends if {end}", vote):
        assert rule in box and rule not in rest


def test_a_round_for_numbers_is_one_table_whose_totals_are_its_error_and_z():
    text = prose(tracer.adaboost("co2", n_estimators=2))
    # Row 4 is off by 30 of 60, and β is 0.6: its weight of 1/6 is multiplied by √0.6.
    assert "4 195 225 30 0.5000 0.1667 0.0833 0.1291 0.1751" in text
    # (5 + 25 + 60 + 30 + 15 + 0) / 60 / 6
    assert "Total 0.3750 0.7375" in text
    assert "Total 0.43992 0.8757" in text and "ε₂ = 0.43992" in text and "/ 0.43992)" in text
    assert "linear loss" in text and "β = ε / (1 − ε)" in text and "positive α" not in text
    assert "at h₁: ŷ₁ = 225." in text and "each round starts from" not in text


def test_equal_weights_are_a_common_factor():
    assert "× (0.0833 + 0.4167 + 1" in prose(tracer.adaboost("co2"), "steps")


def test_later_rounds_give_figures_and_the_median_is_worked_where_the_learners_differ():
    text = prose(example("co2_adaboost"))
    assert text.count("which gives the say") == 1
    # Half of 0.8120 + 0.5573 + 1.0296 is passed at the second value of 83.75, 90 and 285.
    assert "ŷ₂ = 90." in text and "alone is over half" not in text


@pytest.mark.parametrize("columns", ["a", "ab"])
@pytest.mark.parametrize("seed", range(4))
def test_the_votes_picture_has_each_row_in_the_class_predicted(seed, columns):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.permutation(14) for name in columns})
    trace = tracer.adaboost(table.assign(y=random.permutation([*"pq" * 7])), "y", n_estimators=3)
    run = trace._run
    (drawn,) = vote_plane(story_of(run, run.problem.settings), run)
    for dot, predicted in zip(drawn.dots, run.fitted.values, strict=True):
        (box,) = (
            box
            for box in drawn.boxes
            if box.across[0] < dot.x <= box.across[1] and box.up[0] < dot.y <= box.up[1]
        )
        assert box.group == predicted and dot.is_ringed == (dot.group != predicted)


def test_the_model_is_compared_with_its_best_learner():
    assert "an accuracy of 7/10 on the training rows (tree 1)" in prose(example("li_hang_adaboost"))
    # Tree 1 is off by 17.5, 8.75, 72.5, 17.5, 1.25 and 16.25.
    assert "an MSE of 1035.16 on the training rows (tree 1)" in prose(example("co2_adaboost"))
