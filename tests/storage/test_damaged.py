import json
from contextlib import suppress
from functools import cache, reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tracer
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
        (("init",), GONE, "init has 0 figures"),
        (("novelty",), 1, "unknown field"),
        (("algorithm",), "forest", "doesn't apply"),
        (("settings", "loss"), "os.system", "loss doesn't suit"),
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


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("algorithm", RUNS)
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(data=st.data())
def test_any_edit_gives_a_trace_or_a_tracer_error(load, algorithm, data):
    content = json.loads(saved(algorithm))
    anywhere = st.sampled_from(list(places(content)))
    neighbours = anywhere.map(lambda place: reduce(getitem, place, content))
    text = edited(
        algorithm, data.draw(anywhere), data.draw(st.sampled_from(STRANGERS) | neighbours)
    )
    with suppress(tracer.TracerError):
        trace = load(text)
        assert dict(trace.figures)
        assert len(trace.to_frame("nodes")) >= len(trace.trees)
        assert len(trace.predict(RUNS[algorithm][0]))
        assert trace.to_json()
        assert trace.to_text(detail="full")
