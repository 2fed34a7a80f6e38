import numpy as np
import pandas as pd
import pytest

from tests.data.sources import build, texts, workbook
from tracer.basics.errors import TracerError
from tracer.data.dataset import UNSEEN
from tracer.data.new_rows import read_new_rows
from tracer.settings.declared import Settings

TWO_FEATURES = build({"x": [1, 2, 3], "age": ["<=30", "a, b", "old"], "y": [4, 5, 6]})
ONE_FEATURE = build({"x": [1, 2], "y": [4, 5]})


def read(source, like=TWO_FEATURES, **settings):
    return read_new_rows(source, like, Settings(**settings))


@pytest.mark.parametrize(
    "source",
    [
        {"age": "<=30", "x": 1.5},
        {"age": ["<=30"], "x": [1.5], "y": [None]},
        [{"age": "<=30", "x": 1.5}],
        pd.DataFrame({"y": [0], "age": ["<=30"], "x": [1.5]}),
        pd.DataFrame([[1.5, "<=30"]]),
        pd.Series({"age": "<=30", "x": 1.5}),
        [1.5, "<=30"],
        [(1.5, "<=30")],
        np.array([1.5, "<=30"], dtype=object),
        np.array([["1.5", "<=30"]]),
        "x=1.5,age=<=30",
        " age = <=30 ; x = 1,5 ",
        ["x=1,5,age=<=30,y=3"],
    ],
)
def test_one_row(source):
    assert read(source).matrix.tolist() == [[1.5], [0]]


@pytest.mark.parametrize(
    ("source", "values"),
    [
        (3, [3]),
        ("3", [3]),
        (np.float64(3), [3]),
        ([3, 4], [3, 4]),
        (["3", "4"], [3, 4]),
        (np.array([[3], [4]]), [3, 4]),
        (pd.Series([3, 4], index=["a", "b"], name="x"), [3, 4]),
    ],
)
def test_with_one_feature_each_value_is_a_row(source, values):
    assert read(source, ONE_FEATURE).matrix.tolist() == [values]


def test_texts_and_files_are_joined_in_order(file):
    rows = read(["age=a, b,x=0.50", str(file("age;x\nnew;2,5\nold;3\n"))])
    assert rows.numbers.tolist() == [1, 2, 3]
    assert rows.matrix.tolist() == [[0.5, 2.5, 3], [1, UNSEEN, 2]]
    assert list(map(texts, rows.features)) == [["0.50", "2.5", "3"], ["a, b", "new", "old"]]


def test_the_training_files_sheet_and_separator_need_not_suit(file):
    assert len(read(file(workbook(New=[["x", "age"], [1, "old"]])), sheet="Train")) == 1
    assert len(read(file("x,age\n1,old\n"), separator=";")) == 1
    assert len(read(file("x:age\n1:old\n"), separator=":")) == 1


def test_python_values_find_the_files_spelling(file):
    like = build(file("wind,room,y\nTRUE,01,a\nFALSE,007,b\n"))
    assert read({"wind": False, "room": 7}, like).matrix.tolist() == [[1], [1]]


def test_a_category_may_share_a_bundled_tables_name():
    like = build({"home": ["rent", "own"], "aim": ["loan", "iris"], "y": [2, 3]})
    assert read(["rent", "iris"], like).matrix.tolist() == [[0], [1]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x=1", 'lack "age"'),
        ("x=1,agee=old", 'Did you mean "age"?'),
        ("x=1,age=old,x=2", "twice"),
        ("x=,age=old", "has no value"),
        ("x=one,age=old", "not a number"),
        ("x=1,234,age=old", "--decimal"),
        ("x=1,age=Old", 'spells "old"'),
        ([1, 2, 3], "needs 2 values"),
        ([], "no rows"),
        ("new.csv", "no such file"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(TracerError) as caught:
        read(source)
    assert message in str(caught.value)
