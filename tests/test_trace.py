import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import tracer
from tests.support.random_runs import ALGORITHMS


@pytest.fixture(scope="module")
def co2():
    return tracer.boost("co2", n_estimators=2, max_depth=2)


def test_init(co2):
    assert type(co2.init) is float
    assert co2.init == pytest.approx(970 / 6)
    assert tracer.boost("co2", arithmetic="exact").init == Fraction(485, 3)
    assert type(tracer.boost("loan", arithmetic="exact").init) is float
    assert tracer.forest("co2").init is None
    many = tracer.boost("iris", n_estimators=1).init
    assert many.to_dict() == pytest.approx(dict.fromkeys(many.index, np.log(1 / 3)))


def test_settings_are_those_that_apply_and_are_read_only():
    trace = tracer.boost("co2", max_depth=2, digits=3)
    settings = trace.settings
    assert settings["max_depth"] == settings.max_depth == 2
    assert (settings.learning_rate, settings.task) == (0.1, "regression")
    assert "voting" not in settings
    assert not hasattr(settings, "voting")
    with pytest.raises(TypeError):
        settings["max_depth"] = 3
    with pytest.raises(AttributeError):
        settings.max_depth = 3
    settings.digits["default"] = 9
    assert trace.settings.digits == {"default": 3}


def test_figures_scores_and_importances(co2):
    assert co2.figures["round1.row3.prediction"] == pytest.approx(174)
    assert co2.scores["train_mse"] == pytest.approx(co2.rounds[-1].loss)
    assert {type(score) for score in co2.scores.values()} == {float}
    assert co2.feature_importances.idxmax() == "Fuel type"
    assert co2.feature_importances.sum() == pytest.approx(1)


def test_new_rows_given_to_the_run_have_figures():
    trace = tracer.tree("rent", predict=[[760]])
    assert trace.figures["new1.prediction"] == trace.predict([[760]])[0]


def test_predictions_match_columns_by_name(co2):
    frame = tracer.dataset("co2")
    predictions = co2.predict(frame[frame.columns[::-1]])
    assert predictions.dtype == float
    assert predictions.tolist() == co2.rounds[-1].predictions.tolist()
    stages = [stage.tolist() for stage in co2.staged_predict(frame)]
    assert stages == [round_.predictions.tolist() for round_ in co2.rounds]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("y", [["b", "b", "a", "a"], [1, 1, -1, -1], [True, True, False, False]])
def test_classes_come_back_as_they_went_in(algorithm, y):
    X = [[1], [2], [3], [4]]
    whole = {"samples": [[1, 2, 3, 4]]} if algorithm in ("bagging", "forest") else {}
    trace = getattr(tracer, algorithm)(X, y, **whole)
    assert repr(trace.predict(X).tolist()) == repr(y)
    probabilities = trace.predict_proba(X)
    assert probabilities.argmax(axis=1).tolist() == [1, 1, 0, 0]
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_exact_predictions_are_fractions():
    trace = tracer.boost("co2", n_estimators=1, max_depth=2, arithmetic="exact")
    assert repr(trace.predict(tracer.dataset("co2"))[0]) == "Fraction(667, 4)"


def test_a_regression_has_no_probabilities(co2):
    with pytest.raises(tracer.TracerError, match="no probabilities"):
        co2.predict_proba(tracer.dataset("co2"))


def test_a_trace_prints_its_text_and_shows_itself(co2):
    assert str(co2) == co2.to_text()
    assert repr(co2) == "<Trace of boost for 'CO2': 6 rows, 2 trees>"
    for part in (co2, co2.rounds[1], co2.trees[0]):
        assert "Gasoline" in str(part)
        assert "Gasoline" in part._repr_html_()
        assert "<script" not in part._repr_html_()
        assert "\n" not in repr(part)


def test_the_text_ignores_the_terminal(co2, monkeypatch):
    text = co2.to_text()
    monkeypatch.setenv("COLUMNS", "40")
    assert co2.to_text() == text
    assert (
        max(map(len, co2.to_text(width=60).splitlines())) <= 60 < max(map(len, text.splitlines()))
    )


def test_showing_settings_default_to_the_run_s(co2):
    brief = tracer.boost("co2", n_estimators=2, max_depth=2, detail="summary")
    assert brief.to_text() == co2.to_text(detail="summary") != co2.to_text()
    assert brief.to_text(detail="steps") == brief.to_text(detail=None) == co2.to_text()


def test_each_format(co2):
    assert r"\documentclass" in co2.to_latex()
    assert r"\documentclass" not in co2.to_latex(fragment=True)
    assert "{beamer}" in co2.to_latex(format="beamer")
    assert co2.to_markdown().startswith("# ")
    assert co2.to_html().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"max_depth": 1}, "max_depth can't be changed"),
        ({"detial": "full"}, 'Did you mean "detail"'),
        ({"detail": "all"}, "detail must be one of"),
        ({"format": "latex"}, "to_text can't write latex"),
        ({"width": 3}, "width must be"),
    ],
)
def test_slips_in_showing(co2, keywords, message):
    with pytest.raises(tracer.TracerError, match=message):
        co2.to_text(**keywords)


def test_a_plot_is_a_matplotlib_figure(co2):
    assert type(co2.plot("loss")).__module__.startswith(("matplotlib", "tracer.writers"))
    assert co2.plot("tree", round=2).axes
    with pytest.raises(tracer.TracerError, match="loss"):
        co2.plot("los")


def test_a_trace_can_be_pickled_after_use(co2):
    candidates = co2.trees[0].root.candidates
    copy = pickle.loads(pickle.dumps(co2))
    assert copy.trees[0].root.candidates == candidates
    pd.testing.assert_series_equal(copy.rounds[1].residuals, co2.rounds[1].residuals)
