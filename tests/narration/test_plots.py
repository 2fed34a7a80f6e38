"""What each plot draws, against the trace's own figures."""

import numpy as np
import pytest

import tracer


@pytest.fixture(scope="module")
def sine():
    return tracer.boost("sine", n_estimators=100)


def drawn(axes, label):
    (line,) = (line for line in axes.lines if line.get_label() == label)
    return np.array(line.get_xdata()), np.array(line.get_ydata())


def panels(figure):
    return [axes for axes in figure.axes if axes.lines or axes.patches]


def bar_lengths(axes):
    widths = [bar.get_width() for bar in axes.patches]
    return [bar.get_height() for bar in axes.patches] if np.ptp(widths) < 1e-9 else widths


def test_fit_draws_the_data_the_model_and_the_truth(sine):
    (axes,) = panels(sine.plot("fit", truth=np.sin))
    assert np.array_equal(drawn(axes, "Data"), tracer.dataset("sine").to_numpy().T)
    x, y = drawn(axes, "Model")
    assert y == pytest.approx(sine.predict(x))
    # The curve holds each value until its next corner, and so misses no step.
    assert y[:-1] == pytest.approx(sine.predict(x[1:] - 1e-5))
    x, y = drawn(axes, "True curve")
    assert y == pytest.approx(np.sin(x))


def test_fit_shades_the_decision_regions_of_two_features():
    trace = tracer.tree("iris", features=["petal_length", "petal_width"], max_depth=2)
    (axes,) = panels(trace.plot("fit"))
    for name, shaded in zip(["setosa", "versicolor", "virginica"], axes.collections, strict=True):
        centres = [path.vertices[:4].mean(axis=0) for path in shaded.get_paths()]
        assert set(trace.predict(np.array(centres))) == {name}


def test_stages_draws_the_model_after_each_number_of_trees(sine):
    counts = (1, 5, 10, 25, 50, 100)
    for count, axes in zip(counts, panels(sine.plot("stages")), strict=True):
        x, y = drawn(axes, "Model")
        assert y == pytest.approx(list(sine.staged_predict(x))[count - 1])


def test_residuals_are_those_that_the_round_fitted(sine):
    (axes,) = panels(sine.plot("residuals", round=7))
    assert drawn(axes, "Pseudo-residual")[1] == pytest.approx(sine.rounds[6].residuals.to_numpy())


def test_loss_starts_before_the_first_round(sine):
    rounds, losses = drawn(*panels(sine.plot("loss")), "Training")
    assert list(rounds) == list(range(101))
    start = tracer.dataset("sine")["y"].var(ddof=0)
    assert losses == pytest.approx([start, *(round_.loss for round_ in sine.rounds)])


def test_loss_has_a_line_for_held_out_rows():
    trace = tracer.forest("diabetes", n_estimators=5, max_depth=3, test_size=0.25)
    assert drawn(*panels(trace.plot("loss")), "Test")[1][-1] == pytest.approx(
        trace.scores["test_mse"]
    )


def test_importance_is_ranked():
    trace = tracer.forest("diabetes", n_estimators=5, max_depth=3)
    expected = trace.feature_importances.sort_values(ascending=False)
    assert bar_lengths(*panels(trace.plot("importance"))) == pytest.approx(list(expected))


def test_splits_draws_gain_against_threshold(sine):
    node = sine.trees[2].root.children[0]
    (axes,) = panels(sine.plot("splits", node=node.address))
    expected = np.array([(c.threshold, c.gain) for c in node.candidates]).T
    assert np.array(drawn(axes, "Candidates")) == pytest.approx(expected)
    assert np.ravel(drawn(axes, "Chosen")) == pytest.approx([node.split.threshold, node.split.gain])


def test_splits_on_categories_share_a_panel():
    trace = tracer.tree("weather", preset="id3")
    gains = [candidate.gain for candidate in trace.trees[0].root.candidates]
    assert bar_lengths(*panels(trace.plot("splits"))) == pytest.approx(gains)


def test_weights_has_a_panel_for_the_start_and_each_round():
    trace = tracer.adaboost("weather")
    expected = [[1 / 14] * 14, *(list(round_.weights) for round_ in trace.rounds)]
    assert np.array(list(map(bar_lengths, panels(trace.plot("weights"))))) == pytest.approx(
        np.array(expected)
    )


def test_tree_names_every_split_and_leaf():
    figure = tracer.tree("co2", max_depth=1).plot("tree")
    text = " ".join(label.get_text() for axes in figure.axes for label in axes.texts)
    for part in ("Fuel type = Gasoline?", "236.67", "86.67"):
        assert part in text


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("fits", {}, 'Did you mean "fit"'),
        ("weights", {}, "Only adaboost"),
        ("tree", {"round": 101}, "no round 101"),
        ("splits", {"node": "root.3"}, "no node"),
        ("fit", {"truth": 3}, "function of x"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(sine, kind, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        sine.plot(kind, **options)
