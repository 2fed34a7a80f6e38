"""Whatever the readers are given, they return a sound result or raise a TracerError."""

import io
import zipfile

import numpy as np
from hypothesis import strategies as st

from tests.data.fuzzing import damaged, share_accepted
from tests.data.sources import build, texts, workbook
from tracer.data.new_rows import read_new_rows
from tracer.data.reading import read_table
from tracer.settings.declared import Settings

PIECES = [
    *["x", "y", "c", "a", "A", "id", "Total", "Mean", "NA", "#N/A", "2024-01-05", "sep=;", "é"],
    *["0", "1", "-1", "007", "1.5", "1,5", "1,234", "1.234", "1e999", "1e-400", "5 kg", "²"],
    *["", " ", ",", ";", "\t", "|", '"', "=", "\n", "\r", "\\", "|--|--|", "\0"],
]
CSV = b'Cars\nx,c,y\n1.5,"a, b",0\n2,NA,1\n3,a,1\n'
XLSX = workbook(Data=[["x", "c", "y"], [1.5, "a", False], [2, "b", True]])
LIKE = build({"x": [1, 2], "c": ["a", "007"], "y": [3, 4]})

pieces = st.sampled_from(PIECES)
scraps = st.lists(pieces, max_size=30).map("".join)
grids = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(pieces, min_size=width, max_size=width), max_size=7)
)
tables = st.builds(
    lambda header, grid, separator: "\n".join(map(separator.join, [header, *grid])),
    st.lists(st.sampled_from("xcy"), max_size=3, unique=True),
    grids,
    st.sampled_from(",;\t|"),
)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | pieces | st.dates()
objects = st.recursive(
    scalars | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(pieces, inner, max_size=3),
    max_leaves=10,
)
cells = st.integers(0, 9) | st.floats(-9, 9) | st.sampled_from("ab") | scalars
frames = st.lists(st.fixed_dictionaries(dict.fromkeys("xcy", cells)), min_size=1, max_size=4)
options = st.fixed_dictionaries(
    {},
    optional={
        "missing": st.just("drop"),
        "decimal": st.sampled_from(["point", "comma"]),
        "task": st.sampled_from(["regression", "classification"]),
        "categorical": st.sampled_from([("x",), ("y",)]),
    },
)


@st.composite
def damaged_inside(draw):
    """A sound archive with one damaged part, which gets past the checksums."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(XLSX)) as source, zipfile.ZipFile(result, "w") as copy:
        victim = draw(st.sampled_from([name for name in source.namelist() if "xl/" in name]))
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, draw(damaged(part, pieces)) if name == victim else part)
    return result.getvalue()


def assert_sound(rows, *others):
    assert len(rows) > 0
    for variable in (*rows.features, *others):
        assert len(texts(variable)) == len(rows)
        assert np.isfinite(variable.values).all()


def try_building(data, chosen, target=None):
    dataset = build(data, target, **chosen)
    assert_sound(dataset, dataset.target)


def try_predicting(source):
    assert_sound(read_new_rows(source, LIKE, Settings()))


def test_text_files(file):
    contents = st.binary() | st.text().map(str.encode) | scraps | tables | damaged(CSV, pieces)
    assert share_accepted(try_building, contents.map(file), options) > 0.1


def test_answer_files(file):
    def attempt(content, separator):
        table = read_table(file(content), Settings(separator=separator), keep_ragged=True)
        assert len(table.rows) == len(table.lines)
        assert not {record.line for record in table.ragged}.intersection(table.lines)

    assert share_accepted(attempt, scraps | tables, st.none() | pieces) > 0.4


def test_workbooks(file):
    contents = damaged(XLSX, pieces) | damaged_inside()
    assert share_accepted(try_building, contents.map(file), st.just({})) > 0.05


def test_python_data():
    sources = objects | grids | frames
    assert share_accepted(try_building, sources, options, st.none() | objects) > 0.1


def test_new_rows():
    pairs = st.builds("x={},c={}".format, pieces | st.integers(), pieces | scraps)
    assert share_accepted(try_predicting, objects | grids | scraps | pairs | frames) > 0.05


def test_files_of_new_rows(file):
    assert share_accepted(try_predicting, (tables | damaged(CSV, pieces)).map(file)) > 0.1
