"""Given values: a teacher's, and a student's figures that a run goes on from."""

from dataclasses import replace

import pytest

import tracer
from tracer.basics.addresses import read_address
from tracer.engine.running import solve
from tracer.engine.setting_up import set_up
from tracer.steps.figures import Figures

LINE = {"x": [1, 2, 3, 4, 5], "y": ["p", "p", "n", "n", "p"]}


def going_on_from(algorithm, data, chosen, assumed):
    problem = set_up(algorithm, data, None, chosen)
    typed = {read_address(address): value for address, value in assumed.items()}
    figures = Figures(solve(replace(problem, assumed=typed)))
    return lambda address: figures[read_address(address)]


@pytest.mark.parametrize("name", ["Leaf", "leaf", "none", "None"])
def test_a_feature_may_share_its_name_with_our_word_for_a_leaf(name):
    table = {"a": list("uuvv"), name: list("pqpq"), "y": list("xxzz")}

    def root(given):
        return tracer.tree(table, preset="id3", given={"root.split": given}).trees[0].root

    assert root(name).split.feature == name
    assert root("").split is None
    assert root("NONE").split is None


def test_a_wrong_output_changes_the_error():
    figure = going_on_from("adaboost", LINE, {"n_estimators": 1}, {"round1.row1.output": "n"})
    assert figure("round1.row1.output") == "n"
    assert figure("round1.error") == pytest.approx(2 / 5)


def test_a_wrong_total_changes_the_weights():
    figure = going_on_from("adaboost", LINE, {"n_estimators": 1}, {"round1.normaliser": 1})
    assert figure("round1.row5.weight") == pytest.approx(0.2 * 4**0.5)


def test_a_wrong_hessian_changes_the_leaf():
    table, chosen = {"x": [1, 2], "y": [2.0, 10.0]}, {"n_estimators": 1, "max_depth": 1}
    figure = going_on_from("xgboost", table, chosen, {"round1.row1.hessian": 3})
    assert figure("round1.root.1.value") == pytest.approx(-4 / (3 + 1))


def test_a_tree_s_wrong_prediction_changes_the_average_and_the_scores():
    table, chosen = {"x": [1, 2], "y": [2.0, 10.0]}, {"samples": ((1, 1), (2, 2))}
    figure = going_on_from("bagging", table, chosen, {"round2.row1.prediction": 4})
    assert figure("row1.prediction") == 3
    assert figure("train_mse") == (1 + 16) / 2
    assert figure("oob_mse") == (4 + 64) / 2


def test_a_teacher_cannot_give_a_figure_that_only_reports():
    with pytest.raises(tracer.TracerError, match="only reports"):
        tracer.adaboost(LINE, given={"round1.normaliser": 1})
