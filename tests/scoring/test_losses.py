"""Each loss against its definition: gradients by finite differences, and leaves by search."""

import numpy as np
import pandas as pd
import pytest

import tracer

STEP = 1e-5


def huber(y, F, delta):
    size = abs(y - F)
    return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))


# y, F and δ to each row's loss. For many classes, y and F have a column for each.
DEFINITIONS = {
    "squared_error": lambda y, F, _: (y - F) ** 2 / 2,
    "absolute_error": lambda y, F, _: abs(y - F),
    "quantile": lambda y, F, _: np.maximum(0.7 * (y - F), 0.3 * (F - y)),
    "huber": huber,
    "log_loss": lambda y, F, _: -np.log(np.where(y, 1 / (1 + np.exp(-F)), 1 / (1 + np.exp(F)))),
    "exponential": lambda y, F, _: np.exp(-(2 * y - 1) * F),
}


class LogCosh(tracer.Loss):
    name = "log-cosh"

    def value(self, y, prediction):
        return np.log(np.cosh(y - prediction))

    def gradient(self, y, prediction):
        return np.tanh(prediction - y)


def second_round(loss, classes=0):
    """The trace, and y, F and the weights as its second round finds them."""
    draw = np.random.RandomState(3)
    x, weights = draw.rand(30, 2), draw.randint(1, 4, 30)
    y = draw.randint(classes, size=30) if classes else 4 * x[:, 0] + draw.standard_t(2, 30)
    task = "classification" if classes else "regression"
    settings = {"quantile": 0.7, "max_depth": 2, "learning_rate": 0.3, "sample_weight": weights}
    trace = tracer.boost(x, y, loss=loss, task=task, **settings)
    return trace, y, trace.rounds[0].predictions.to_numpy(), weights


def by_name(name):
    trace, y, F, weights = second_round(name, 2 * (name in ("log_loss", "exponential")))
    delta = trace.figures.get("round2.delta")
    return trace, F, weights, lambda scores: DEFINITIONS[name](y, scores, delta)


def slope(losses, F, direction=1):
    return (losses(F + STEP * direction) - losses(F - STEP * direction)) / (2 * STEP)


def in_leaf(leaf, weights):
    return weights * np.isin(np.arange(1, len(weights) + 1), leaf.rows)


def newton_step(losses, F, weights, direction=1):
    curve = slope(lambda scores: slope(losses, scores, direction), F, direction)
    return -(slope(losses, F, direction) @ weights) / (curve @ weights)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_pseudo_residual_is_the_negative_gradient(name):
    trace, F, weights, losses = by_name(name)
    is_smooth = losses(F) > 1e-9
    residuals = trace.rounds[1].residuals.to_numpy()
    assert residuals[is_smooth] == pytest.approx(-slope(losses, F)[is_smooth], abs=1e-5)
    reported = np.average(losses(trace.rounds[1].predictions.to_numpy()), weights=weights)
    assert trace.rounds[1].loss == pytest.approx(reported * (2 if name == "squared_error" else 1))


@pytest.mark.parametrize("name", [name for name in DEFINITIONS if name != "huber"])
def test_no_constant_has_less_loss_than_the_start(name):
    trace, F, weights, losses = by_name(name)
    rivals = [losses(0 * F + constant) @ weights for constant in np.linspace(-6, 6, 1201)]
    assert losses(0 * F + trace.init) @ weights <= min(rivals) + 1e-9


@pytest.mark.parametrize("name", ["squared_error", "absolute_error", "quantile"])
def test_no_step_lowers_a_leafs_loss_more_than_its_value(name):
    trace, F, weights, losses = by_name(name)
    for leaf in trace.trees[1].leaves:
        own = in_leaf(leaf, weights)
        rivals = [losses(F + step) @ own for step in np.linspace(-12, 12, 2401)]
        assert losses(F + leaf.value) @ own <= min(rivals) + 1e-9


def test_a_huber_leaf_is_friedmans_step_from_the_median():
    trace, y, F, weights = second_round("huber")
    delta = trace.figures["round2.delta"]
    sizes = np.repeat(abs(y - F), weights)
    assert delta == pytest.approx(np.quantile(sizes, 0.7, method="averaged_inverted_cdf"))
    for leaf in trace.trees[1].leaves:
        errors = np.repeat(y - F, in_leaf(leaf, weights))
        middle = np.median(errors)
        assert leaf.value == pytest.approx(middle + np.clip(errors - middle, -delta, delta).mean())
        assert huber(errors, leaf.value, delta).sum() <= huber(errors, middle, delta).sum() + 1e-9


@pytest.mark.parametrize("name", ["log_loss", "exponential"])
def test_a_classifiers_leaf_is_a_newton_step(name):
    trace, F, weights, losses = by_name(name)
    for leaf in trace.trees[1].leaves:
        assert leaf.value == pytest.approx(newton_step(losses, F, in_leaf(leaf, weights)), rel=1e-4)


def test_many_classes_take_a_scaled_newton_step_each():
    trace, y, F, weights = second_round("log_loss", 3)

    def losses(scores):
        return np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(y)), y]

    for k, direction in enumerate(np.eye(3)):
        residuals = trace.rounds[1].residuals.iloc[:, k].to_numpy()
        assert residuals == pytest.approx(-slope(losses, F, direction), abs=1e-6)
        for leaf in trace.rounds[1].trees[k].leaves:
            step = newton_step(losses, F, in_leaf(leaf, weights), direction)
            assert leaf.value == pytest.approx(2 / 3 * step, rel=1e-4)


def test_a_users_loss_is_minimised_in_each_leaf_and_opens_without_its_code(tmp_path):
    trace, y, F, weights = second_round(LogCosh())
    assert trace.rounds[1].residuals.to_numpy() == pytest.approx(np.tanh(y - F))
    for leaf in trace.trees[1].leaves:
        assert np.tanh(y - F - leaf.value) @ in_leaf(leaf, weights) == pytest.approx(0, abs=1e-9)
    trace.save(tmp_path / "trace.json")
    assert tracer.load(tmp_path / "trace.json").to_text() == trace.to_text()
    assert '"log-cosh"' in trace.to_text()


def test_a_users_loss_with_the_wrong_sign_is_refused():
    class Upside(LogCosh):
        def gradient(self, y, prediction):
            return -super().gradient(y, prediction)

    with pytest.raises(tracer.TracerError, match="has no minimum"):
        tracer.boost(pd.DataFrame({"x": [1, 2, 3], "y": [1.5, 4, 2]}), loss=Upside())
