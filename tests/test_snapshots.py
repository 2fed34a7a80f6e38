"""Output, locked in. The figures themselves are checked in published/ and examples/."""

import json
import re
from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

import tracer

EXAMPLES = Path(__file__).parents[1] / "examples"
NOISE = 1e-11


def matches(snapshot, name, ending, text):
    class Readable(SingleFileSnapshotExtension):
        _write_mode = WriteMode.TEXT
        file_extension = _file_extension = ending

        @classmethod
        def get_snapshot_name(cls, *, test_location, index=0):
            return name

    assert text == snapshot.use_extension(Readable)


def steady(text):
    """The JSON at 10 significant digits, which every processor agrees on."""

    def rounded(found):
        number = float(found[0])
        return json.dumps(0.0 if abs(number) < NOISE else float(f"{number:.10g}"))

    return re.sub(r'(?<![\w".])-?\d+(\.\d+(e[+-]?\d+)?|e[+-]?\d+)(?![\w".])', rounded, text)


def lecture(name):
    if name == "co2":
        return tracer.load(EXAMPLES / "co2.toml")
    return tracer.boost("sine", n_estimators=1, max_depth=1)


@pytest.mark.parametrize("name", ["co2", "sine"])
def test_text(snapshot, name):
    matches(snapshot, name, "txt", lecture(name).to_text())


@pytest.mark.parametrize("name", ["co2", "sine"])
def test_latex(snapshot, name):
    matches(snapshot, name, "tex", lecture(name).to_latex())


@pytest.mark.parametrize("name", ["co2", "sine"])
def test_json(snapshot, name):
    matches(snapshot, name, "json", steady(lecture(name).to_json()))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("weather_id3", {}),
        ("loan_cart", {}),
        ("tan_bagging", {"show_rounds": 2}),
        ("loan_forest", {"show_rounds": 1}),
        ("rent_absolute", {"show_rounds": 1}),
        ("statquest_classification", {"show_rounds": 1}),
        ("li_hang_adaboost", {"show_rounds": 2}),
        ("statquest_xgboost", {}),
    ],
)
def test_each_algorithm(snapshot, name, settings):
    matches(snapshot, name, "txt", tracer.load(EXAMPLES / f"{name}.toml", **settings).to_text())
