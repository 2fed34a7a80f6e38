"""Python data, and the settings that give columns their roles."""

import numpy as np
import pandas as pd
import pytest

from tests.data.sources import build, names, refusal, texts

TABLE = {"a": [1, 2, 3], "b, c": [4, 5, 6], "w": [1, 0, 2.5], "y": [7, 8, 9]}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([1, 2], {"x1": ["1", "2"]}),
        (np.array([0.1, 2], dtype="float32"), {"x1": ["0.1", "2"]}),
        (pd.Series([1, 2], name="age"), {"age": ["1", "2"]}),
        ([[1, "a"], [2.5, "b"]], {"x1": ["1", "2.5"], "x2": ["a", "b"]}),
        (np.array([[1, 2], [3, 4]]), {"x1": ["1", "3"], "x2": ["2", "4"]}),
        ({"p": range(2), 7: (True, False)}, {"p": ["0", "1"], "7": ["True", "False"]}),
        ([{"p": 1, "q": "a"}, {"q": "b", "p": 2}], {"p": ["1", "2"], "q": ["a", "b"]}),
        (np.array([(1,), (2,)], dtype=[("p", int)]), {"p": ["1", "2"]}),
    ],
)
def test_python_data(data, expected):
    dataset = build(data, [5, 6])
    assert {feature.name: texts(feature) for feature in dataset.features} == expected
    assert (dataset.target.name, dataset.target.values.tolist()) == ("y", [5, 6])


@pytest.mark.parametrize(
    ("data", "target", "message"),
    [
        (7, None, "not int"),
        ([], None, "no rows"),
        ([1, 2], None, "no features"),
        ([[1, 2], [3]], None, "Row 2 has 1 values"),
        ({"a": [1, 2], "b": [1]}, None, "differ in length"),
        (np.zeros((2, 2, 2)), None, "3 dimensions"),
        ([1, 2], [1, 2, 3], "2 rows"),
        ([1, 2], [[1, 2], [3, 4]], "one value for each row"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 2], "Row 2"),
        (TABLE, "Y", 'Did you mean "y"?'),
    ],
)
def test_python_data_that_is_no_table(data, target, message):
    assert message in refusal(data, target)


def test_pandas_types():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical([8, 4, None, 8]),
            "count": pd.array([1, 2, 3, None], dtype="Int64"),
            "wet": pd.array([True, False, None, True], dtype="boolean"),
            "word": pd.array(["None", "NA", None, "x"], dtype="string"),
            "y": pd.array([1, 0, None, 1], dtype="Int64"),
        },
        index=[9, 7, 5, 3],
    )
    dataset = build(frame, missing="drop")
    categories = [feature.categories for feature in dataset.features]
    assert categories == [("8", "4"), None, ("True", "False"), ("None", "NA")]
    assert (dataset.numbers.tolist(), repr(dataset.labels)) == ([1, 2], "(0, 1)")


def test_a_frame_of_dates():
    frame = pd.DataFrame({"day": pd.to_datetime(["2024-01-05", "2024-01-06"]), "y": [2, 3]})
    assert 'holds "2024-01-05", and the column looks like a date' in refusal(frame)


def test_a_target_taken_from_the_frame_is_not_a_feature_too():
    frame = pd.DataFrame(TABLE)
    assert (
        names(build(frame, frame["a"])) == names(build(frame, frame[["a"]])) == ["b, c", "w", "y"]
    )
    assert build(frame, [0, 1, 0]).target.name == "y′"


def test_features_are_names_or_lists_of_names():
    assert names(build(TABLE, features=("w, a", "b, c"))) == ["w", "a", "b, c"]
    assert 'Did you mean "b, c"?' in refusal(TABLE, features=("b c",))
    assert "is the target" in refusal(TABLE, features=("a,y",))
    assert build(TABLE, categorical=("a",)).features[0].categories == ("1", "2", "3")


@pytest.mark.parametrize(
    ("cells", "settings", "classes", "labels"),
    [
        ("1 0 1.0", {}, ("0", "1"), (0, 1)),
        ("+1 −1 1", {}, ("-1", "+1"), (-1, 1)),
        ("yes no yes", {}, ("no", "yes"), ("no", "yes")),
        ("TRUE FALSE TRUE", {}, ("FALSE", "TRUE"), ("FALSE", "TRUE")),
        ("10 02 1", {}, ("1", "02", "10"), ("1", "02", "10")),
        ("1 2 3", {}, (), ()),
        ("1 0 1", {"task": "regression"}, (), ()),
        ("10 9 2", {"task": "classification"}, ("2", "9", "10"), (2, 9, 10)),
        ("10 9 2.5", {"categorical": ("y",)}, ("2.5", "9", "10"), (2.5, 9.0, 10.0)),
    ],
)
def test_the_task_and_classes_of_a_file(cells, settings, classes, labels, file):
    dataset = build(file("x,y\n" + "".join(f"1,{cell}\n" for cell in cells.split())), **settings)
    assert (dataset.classes, repr(dataset.labels)) == (classes, repr(labels))


@pytest.mark.parametrize("values", [[True, False], [1.0, 0.0], ["1", "0"], ["b ", "a"]])
def test_labels_are_the_values_that_were_passed(values):
    dataset = build([1, 2], np.array(values))
    assert repr([dataset.labels[int(code)] for code in dataset.target.values]) == repr(values)


def test_regression_needs_numbers():
    assert "Regression needs numbers" in refusal("weather", task="regression")


def test_weights():
    by_name = build(TABLE, sample_weight="w")
    assert (names(by_name), texts(by_name.weights)) == (["a", "b, c"], ["1", "0", "2.5"])
    assert build(TABLE, sample_weight="y").target.name == "w"
    by_value = build({"x": [1, None, 3], "y": [4, 5, 6]}, sample_weight=[7, 8, 9], missing="drop")
    assert (by_value.target.name, by_value.weights.values.tolist()) == ("y", [7, 9])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1, 1], "Row 2"),
        ([0, 0, 0], "all zero"),
        ([1], "3 rows"),
        ([1, 1, "a"], "not a number"),
    ],
)
def test_bad_weights(weights, message):
    assert message in refusal(TABLE, sample_weight=weights)
