import doctest
import inspect
import pickle
import pydoc

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

import tracer

XY = [[1], [2]], [3, 4]
FITTED = DecisionTreeRegressor().fit(*XY)


def test_a_frame_arrays_a_file_and_a_name_give_one_model(tmp_path):
    frame = tracer.dataset("rent")
    frame.to_csv(tmp_path / "rent.csv", index=False)
    X, y = frame.iloc[:, :-1].to_numpy(), frame["Rent"].to_numpy()
    sources = [(frame, "Rent"), (X, y), (tmp_path / "rent.csv",), ("rent",)]
    first, *others = (tracer.boost(*source).predict(X) for source in sources)
    assert all(np.array_equal(first, other) for other in others)


def test_help_shows_each_setting_with_the_algorithm_s_own_default():
    text = pydoc.render_doc(tracer.xgboost, renderer=pydoc.plaintext)
    assert "learning_rate=0.3" in text
    assert "reg_lambda : a number of 0 or more" in text
    assert "halve_alpha" not in text


def test_an_algorithm_s_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(tracer.forest)) is tracer.forest


def test_a_default_that_depends_on_the_task_is_not_shown_as_none():
    default = inspect.signature(tracer.forest).parameters["max_features"].default
    assert repr(default) == "<by task>"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tracer.boost("co2", max_dept=2), 'Did you mean "max_depth"'),
        (lambda: tracer.tree("co2", n_estimators=2), "doesn't apply to tree"),
        (
            lambda: tracer.explain(FITTED, *XY, max_depth=1),
            "can't be changed",
        ),
        (lambda: tracer.dataset("irs"), 'Did you mean "iris"'),
        (lambda: tracer.load("nowhere.toml"), "Cannot read nowhere.toml"),
    ],
)
def test_slips_are_tracer_errors(call, message):
    with pytest.raises(tracer.TracerError, match=message):
        call()


def test_the_package_s_example():
    assert doctest.testmod(tracer) == (0, 3)
