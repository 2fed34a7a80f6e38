import json
from fractions import Fraction

import jsonschema
import numpy as np
import pandas as pd
import pytest

import tracer
from tests.support.command import ROOT
from tests.support.random_runs import ALGORITHMS
from tracer.basics import limits

SCHEMA = json.loads((ROOT / "docs/trace.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
MODES = [{}, {"arithmetic": "exact"}, {"arithmetic": "hand", "digits": 3}]
THREE_CLASSES = {"x": [1, 2, 3, 4, 5, 6], "y": list("aabcbc")}
AWKWARD = {
    "price": ["0.50", "1e3", "2.0", "7"],
    'a\x1b[2J\x9b "ü"': ["None", "1/3", "None", "</script>"],
    "y": [True, False, False, True],
}


class Cubic(tracer.Loss):
    def value(self, y, prediction):
        return np.abs(y - prediction) ** 3

    def gradient(self, y, prediction):
        return -3 * (y - prediction) * np.abs(y - prediction)


@pytest.fixture
def reload(tmp_path):
    def save_and_load(trace, edit=None, **settings):
        path = tmp_path / "saved.json"
        trace.save(path)
        if edit:
            edit(content := json.loads(path.read_bytes()))
            path.write_text(json.dumps(content))
        return tracer.load(path, **settings)

    return save_and_load


def assert_same(loaded, trace, data):
    text = trace.to_json()
    VALIDATOR.validate(json.loads(text))
    assert loaded.to_json() == text
    for method in ("to_text", "to_latex", "to_markdown", "to_html"):
        assert getattr(loaded, method)() == getattr(trace, method)()
    assert loaded.to_text(detail="full") == trace.to_text(detail="full")
    # By repr, so that a Fraction must come back as a Fraction.
    assert repr(list(loaded.figures.items())) == repr(list(trace.figures.items()))
    assert repr(loaded.predict(data).tolist()) == repr(trace.predict(data).tolist())


@pytest.mark.parametrize("mode", MODES, ids=["float", "exact", "hand"])
@pytest.mark.parametrize("data", ["co2", "loan"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_in_every_arithmetic(reload, algorithm, data, mode):
    size = {} if algorithm == "tree" else {"n_estimators": 2}
    trace = getattr(tracer, algorithm)(data, max_depth=2, **size, **mode)
    assert_same(reload(trace), trace, data)


@pytest.mark.parametrize(
    ("algorithm", "data", "settings"),
    [
        ("tree", "restaurant", {"preset": "id3"}),
        ("tree", "weather", {"category_split": "subsets", "max_leaf_nodes": 3, "log_base": "e"}),
        ("tree", "co2", {"ccp_alpha": 100, "sample_weight": [1, 2, 0, 1, 1, 0.5]}),
        ("tree", "rent", {"split_pool": ["SqFeet > 900", "SqFeet < 820"], "detail": "summary"}),
        ("tree", "weather", {"given": {"root.split": "Outlook", "root.2.value": "No"}}),
        ("tree", "co2", {"given": {"root.candidate1.gain": Fraction(20000, 3)}}),
        ("tree", AWKWARD, {"categorical": "y"}),
        ("forest", "loan", {"preset": "sklearn", "test_size": 3}),
        ("forest", "co2", {"samples": [[1, 1, 2]], "given": {"round1.root.features": "Cylinders"}}),
        ("bagging", "co2", {"predict": ["Car type=Van,Fuel type=Electric,Cylinders=4.50"]}),
        ("boost", "rent", {"loss": "huber", "subsample": 0.8, "notation": {"rate": "λ"}}),
        ("boost", "rent", {"loss": "quantile", "quantile": "2/3", "arithmetic": "exact"}),
        ("boost", "rent", {"loss": Cubic()}),
        ("boost", "rent", {"init": 1000, "tol": 1e6, "given": {"round1.row2.residual": 7}}),
        ("boost", "loan", {"loss": "exponential", "arithmetic": "exact", "positive_class": "No"}),
        ("boost", THREE_CLASSES, {"n_estimators": 2, "arithmetic": "exact"}),
        ("xgboost", THREE_CLASSES, {"min_split_loss": 0.3, "show_rounds": "2"}),
        ("adaboost", THREE_CLASSES, {"arithmetic": "exact"}),
        ("adaboost", {"x": [1, 1], "y": ["a", "b"]}, {}),
        ("adaboost", {"x": [1, 2], "y": ["a", "b"]}, {}),
    ],
)
def test_whatever_a_run_holds_survives(reload, algorithm, data, settings):
    trace = getattr(tracer, algorithm)(data, **settings)
    assert_same(reload(trace), trace, data)


def test_a_fitted_model_keeps_its_library(reload):
    from sklearn.ensemble import GradientBoostingRegressor

    frame = tracer.dataset("rent")
    X, y = frame.iloc[:, :-1] / 7, frame["Rent"]
    trace = tracer.explain(GradientBoostingRegressor(n_estimators=2).fit(X, y), X, y)
    assert json.loads(trace.to_json())["library"] == "sklearn"
    assert_same(reload(trace), trace, X)


def test_classes_that_json_lacks_come_back_as_text(reload):
    days = pd.to_datetime(["2020-01-01", "2020-01-02"])
    trace = tracer.tree(pd.DataFrame({"x": [1, 2], "y": pd.Categorical(days)}))
    assert reload(trace).predict([[1]]).tolist() == [str(trace.predict([[1]])[0])]


def test_beyond_the_limit_only_winners_and_ties_are_listed(reload, monkeypatch):
    trace = tracer.boost("co2", max_depth=2)
    count = len(trace.to_frame("candidates"))
    monkeypatch.setattr(limits, "SAVED_CANDIDATES", count)
    assert json.loads(trace.to_json())["candidates_listed"] == "all"
    monkeypatch.setattr(limits, "SAVED_CANDIDATES", count - 1)
    content = json.loads(trace.to_json())
    assert content["candidates_listed"] == "winners_and_ties"
    node = content["rounds"][0]["trees"][0]["nodes"][1]
    assert ("candidates" in node, node["ties"][0]["threshold"]) == (False, 7)
    assert_same(reload(trace), trace, "co2")


def test_what_is_stored_wins(reload):
    def edit(content):
        root, first, _ = content["rounds"][0]["trees"][0]["nodes"]
        root["candidates"][0]["gain"], first["value"] = 12.5, 1000.0

    loaded = reload(tracer.tree("co2", max_depth=1), edit)
    assert loaded.trees[0].root.candidates[0].gain == loaded.figures["root.candidate1.gain"] == 12.5
    assert loaded.predict("co2")[0] == 1000


def test_another_program_can_predict_from_the_file():
    trace = tracer.boost("co2", max_depth=2)
    content, row = json.loads(trace.to_json()), tracer.dataset("co2").iloc[2]
    prediction = content["init"][0]
    for round_ in content["rounds"]:
        nodes = {node["address"]: node for node in round_["trees"][0]["nodes"]}
        node = next(iter(nodes.values()))
        while "children" in node:
            test, value = node["best"], row[node["best"]["feature"]]
            holds = (
                value in test["categories"] if test["test"] == "in" else value <= test["threshold"]
            )
            node = nodes[node["children"][not holds]]
        assert 3 in node["rows"]
        prediction += content["settings"]["learning_rate"] * node["value"]
    assert prediction == content["results"]["predictions"][2] == trace.predict(row)[0]


def test_the_text_is_compact_and_safe():
    assert '  "init": ["485/3"],\n' in tracer.boost("co2", arithmetic="exact").to_json()
    assert tracer.tree(AWKWARD).to_json().replace("\n", "").isprintable()


def test_a_saved_trace_takes_only_what_leaves_the_model_alone(reload):
    given = {"init": 175, "n_estimators": 1}
    showing = {"digits": 4, "detail": "full", "predict": tracer.dataset("co2").head(1)}
    loaded = reload(tracer.boost("co2", **given), **showing)
    assert loaded.to_text() == tracer.boost("co2", **given, **showing).to_text()
    for settings in ({"max_depth": 1}, {"target": "CO2"}, {"digits": 4}):
        with pytest.raises(tracer.TracerError, match="can't be changed"):
            reload(tracer.boost("co2", arithmetic="hand", digits=2), **settings)
