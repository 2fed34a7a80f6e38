import json
import random
from functools import cache, reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tracer
from tracer.registry.formats import FORMATS
from tracer.solutions.output import render
from tracer.storage.loading import load_run

RUNS = {
    "boost": ("co2", {"max_depth": 2, "n_estimators": 2, "init": 175}),
    "tree": ("weather", {"preset": "id3", "ccp_alpha": 0.2, "given": {"root.1.value": "No"}}),
    "forest": ("co2", {"n_estimators": 2, "test_size": 1, "predict": "co2"}),
    "adaboost": ("loan", {"n_estimators": 2, "arithmetic": "exact"}),
    "xgboost": ("loan", {"n_estimators": 1, "min_split_loss": 0.5, "subsample": 0.8}),
}
NODES = ("rounds", 0, "trees", 0, "nodes")
GONE = object()
STRANGERS = [GONE, None, True, 0, -1, 1, 2, 0.5, 1e308, 10**30, "", "0", "1/3", "x", [], [1], {}]


@cache
def saved(algorithm):
    data, chosen = RUNS[algorithm]
    return getattr(tracer, algorithm)(data, **chosen).to_json()


def places(value, place=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*place, key)
        if isinstance(item, dict | list):
            yield from places(item, (*place, key))


def edited(algorithm, place, value):
    content = json.loads(saved(algorithm))
    holder = reduce(getitem, place[:-1], content)
    if value is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value
    return json.dumps(content)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "damaged.json"

    def write_and_load(text):
        path.write_text(text, encoding="utf-8")
        return tracer.load(path)

    return write_and_load


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("format_version",), 2, "newer"),
        (("format_version",), GONE, "not a saved trace"),
        (("init", 0), float("nan"), "not a finite number"),
        (("init", 0), "485/3", "arithmetic is not exact"),
        (("init", 0), -1e308, "prediction is too large"),
        (("settings", "learning_rate"), 1e308, "learning_rate is too large"),
        (("init",), GONE, "init has 0 figures"),
        (("novelty",), 1, "unknown field"),
        (("algorithm",), "forest", "doesn't apply"),
        (("settings", "loss"), "os.system", 'no loss "os.system"'),
        (("settings", "loss"), "log_loss", "loss doesn't suit"),
        (("settings", "class_tie"), "Van", 'no class "Van"'),
        (("replaced", 0, "address"), "round1.loss", "no value is given"),
        (("settings", "init"), None, "no value is given"),
        (("rounds", 0, "trees", 0, "noise"), 1e200, "too large"),
        (("settings", "criterion"), "gini", "criterion doesn't suit"),
        (("settings", "predict"), "secrets.csv", "not among the settings"),
        (("data", "training", "rows", 0), 2, "same row number twice"),
        (("data", "training", "target", "values", 0), GONE, "5 values for 6 rows"),
        (("data", "training", "features", 1, "values", 0), "Steam", "none of its categories"),
        (("data", "training", "features", 1, "values", 0), "Electric", "doesn't part its rows"),
        (("rounds", 1), GONE, "1 of its 2 rounds"),
        (("rounds", 0, "predictions", 0, 0), GONE, "5 figures, and needs 6"),
        ((*NODES, 2), GONE, "round1.root.1.1 is missing"),
        ((*NODES, 0, "best"), GONE, "neither a split nor a reason"),
        ((*NODES, 0, "best", "feature"), "Colour", 'no feature "Colour"'),
        ((*NODES, 0, "weight"), 0, "weight of round1.root"),
        ((*NODES, 1, "rows"), [1, 2], "not those that reach it"),
        ((*NODES, 1, "ties", 0, "number"), 9, "don't agree"),
        ((*NODES, 2, "stop_reason"), "max_leaf_nodes", "unfounded"),
    ],
)
def test_a_fault_is_named_with_its_file(load, place, value, message):
    with pytest.raises(tracer.TracerError, match=message) as refusal:
        load(edited("boost", place, value))
    assert "damaged.json" in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["", "[]", "{", "[" * 100_000, '{"format_version": 1' + "0" * 5000 + "}"], ids=len
)
def test_what_is_not_a_trace_at_all(load, text):
    with pytest.raises(tracer.TracerError, match=r"damaged\.json"):
        load(text)


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.data())
def test_a_file_that_is_cut_short_is_refused(data):
    text = saved("boost")
    with pytest.raises(tracer.TracerError, match=r"^cut\.json is damaged"):
        load_run(text[: data.draw(st.integers(0, len(text) - 2))], "cut.json")


def test_a_fault_of_tracer_s_own_is_not_blamed_on_the_file(load, monkeypatch):
    monkeypatch.setattr("tracer.storage.loading.read_data", lambda saved: {}["slip"])
    with pytest.raises(KeyError):
        load(saved("boost"))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("algorithm", RUNS)
def test_whatever_loads_can_be_shown_in_every_format(load, algorithm, seeds=range(40)):
    content, accepted = json.loads(saved(algorithm)), 0
    anywhere = list(places(content))
    for draw in map(random.Random, seeds):
        place = draw.choice(anywhere)
        # Another entry under the same key is the likeliest to pass for sound.
        neighbour = draw.choice([other for other in anywhere if other[-1] == place[-1]])
        value = draw.choice([draw.choice(STRANGERS), reduce(getitem, neighbour, content)])
        text = edited(algorithm, place, value)
        if json.loads(text) == content:
            continue
        try:
            trace = load(text)
        except tracer.TracerError:
            continue
        accepted += 1
        assert dict(trace.figures)
        assert len(trace.to_frame("nodes")) >= len(trace.trees)
        assert len(trace.predict(RUNS[algorithm][0]))
        assert trace.to_text(detail="full")
        assert all(render(trace._solution, format) for format in FORMATS)
    assert accepted >= 0.05 * len(seeds)
