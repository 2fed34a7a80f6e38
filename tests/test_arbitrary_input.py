"""Whatever is typed, a reader gives a result or a TracerError, and not only the error."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tracer
from tests.data.fuzzing import share_accepted
from tracer.data.build import build_dataset
from tracer.scoring.splits import Split, read_split, write_split
from tracer.settings.declared import DECLARATIONS, Settings
from tracer.settings.resolve import read_choices

quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)

FEATURES = build_dataset("co2", None, Settings()).features
FIGURES = tracer.boost("co2", n_estimators=2, max_depth=2).figures
RECIPE = """algorithm = "boost"
data = "co2"
target = "CO2"
max_depth = 2
digits = { leaf = 2 }
samples = [[1, 2, 3], [4, 5, 6]]
given = { "round1.root.split" = "Cylinders <= 7" }
"""
# What the algorithms need that take more, or less, than a table.
EXERCISES = {
    "split": {"splits": ["A=3,1|1,3", "B=2,4|2,0"], "classes": ["a", "b"]},
    "vote": {"probabilities": [0.1, 0.55, 0.6], "weights": [1, 2, 3]},
    "chance": {"rows": [5], "members": [3], "error": [0.2], "errors": [0.1, 0.2, 0.3]},
    "apply": {"trees": "x < 1\n  yes: a\n  no: b\n"},
    "stack": {"data": "co2", "members": [{"algorithm": "tree", "max_depth": 1}], "folds": 2},
}


def joined(pieces, glue=""):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=6).map(glue.join)


@st.composite
def damaged(draw, texts):
    text = draw(st.sampled_from(texts))
    start = draw(st.integers(0, len(text)))
    patch = draw(st.text(max_size=2) | st.sampled_from(["0", "-", ".", "9", "e999", "[", '"']))
    return text[:start] + patch + text[start + draw(st.integers(0, 3)) :]


WORDS = ["none", "zero", "all", "true", "1/3", "1/0", "1e999", "1-2", "leaf=2", "Cylinders", "gini"]
scalars = (
    st.booleans()
    | st.integers(-2, 8)
    | st.sampled_from([*WORDS, 10**30, 1e-320, 1e308])
    | st.floats()
    | st.text(max_size=4)
)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
splits = joined(["Cylinders", "Car type", " <= ", " in ", "=", "≠", "{", "}", ",", "2 Door", "5"])
addresses = (
    damaged(list(FIGURES))
    | st.sampled_from(list(FIGURES))
    | joined(["round1", "round0", "root", "1", "3", "row2", "candidate1", "gain", "value"], ".")
)


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return tmp_path_factory.mktemp("recipes") / "r.toml"


def test_a_damaged_recipe(recipe):
    def attempt(content):
        recipe.write_bytes(content)
        assert tracer.load(recipe).rounds

    assert (
        share_accepted(attempt, damaged([RECIPE]).map(str.encode) | st.binary(max_size=30)) > 0.04
    )


def test_any_value_in_a_recipe(recipe):
    def attempt(key, value):
        table = {"algorithm": "boost", "data": "co2", key: value}
        lines = (f"{k} = {json.dumps(v, separators=(',', '='))}" for k, v in table.items())
        recipe.write_text("\n".join(lines).replace("NaN", "nan").replace("Infinity", "inf"))
        assert tracer.load(recipe).rounds

    keys = st.sampled_from(["data", "target", "algorithm", "predict", "sample_weight", "loss"])
    names = st.sampled_from(["co2", "tree", "huber", "Cylinders", "none"])
    assert share_accepted(attempt, keys, values | names) > 0.025


def test_a_split():
    def attempt(text):
        split = read_split(text, FEATURES)
        assert isinstance(split, Split)
        assert write_split(split, FEATURES)

    sound = ["Cylinders <= 5", "Car type in {2 Door}", "Car type != 4 Door"]
    empty = st.just("Car type not in {2 Door, 4 Door}")
    assert share_accepted(attempt, splits | damaged(sound) | empty) > 0.025


@quick
@given(addresses | values)
@example("round" + "9" * 1500 + ".loss")
@example("round1.root.candidate0.gain")
def test_an_address(address):
    if address in list(FIGURES):
        assert FIGURES[address] is not None
    else:
        with pytest.raises(KeyError):
            FIGURES[address]


def test_a_given_value():
    def attempt(pair):
        assert tracer.boost("co2", n_estimators=2, max_depth=2, given=dict([pair])).to_json()

    givable = [name for name in FIGURES if name.endswith(("value", "gain", "residual"))]
    likely = st.tuples(st.sampled_from(givable), st.floats())
    assert share_accepted(attempt, st.tuples(addresses, values | splits) | likely) > 0.1


@pytest.mark.parametrize("name", DECLARATIONS)
def test_a_setting(name):
    def attempt(algorithm, data, value):
        if name == "n_estimators":
            assert read_choices(algorithm, {name: value}).get(name, 1) >= 1
        else:
            givens = EXERCISES.get(algorithm, {"data": data})
            assert getattr(tracer, algorithm)(**givens | {name: value}).to_json()

    setting = DECLARATIONS[name]
    # Each takes "none", and the metavar of a choice spells out the rest.
    own = [givens[name] for givens in EXERCISES.values() if name in givens]
    likely = st.sampled_from(own or ["none", *setting.kind.metavar.split("|")])
    algorithms, tables = st.sampled_from(setting.algorithms), st.sampled_from(["co2", "loan"])
    assert share_accepted(attempt, algorithms, tables, values | likely, examples=20) > 0
