import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_iris

from tests.data.sources import build, contents, names
from tracer.basics.errors import TracerError
from tracer.data.bundled import BUNDLED, bundled_frame


@pytest.mark.parametrize("name", BUNDLED)
def test_a_name_and_its_frame_hold_the_same_table(name):
    by_name, by_frame = build(name), build(bundled_frame(name))
    assert (by_name.target.name, by_name.credit) == (
        BUNDLED[name].target,
        str(BUNDLED[name].credit),
    )
    assert str(len(by_name)) in BUNDLED[name].description.split()
    assert by_name.matrix.tolist() == by_frame.matrix.tolist()
    assert contents(by_name)[0][-1] == contents(by_frame)[0][-1]


def test_tables_match_their_sources():
    diabetes = np.column_stack(load_diabetes(return_X_y=True))
    np.testing.assert_allclose(bundled_frame("diabetes"), diabetes, atol=1e-16, rtol=1e-14)
    np.testing.assert_array_equal(build("iris").matrix.T, load_iris().data)
    draws = np.random.RandomState(42)
    x = np.sort(5 * draws.rand(80))
    sine = np.column_stack([x, np.sin(x) + draws.normal(0, 0.1, 80)])
    np.testing.assert_allclose(bundled_frame("sine"), sine, atol=1e-14)
    assert list(bundled_frame("restaurant")["Pat"]).count("None") == 2


def test_a_file_wins_over_a_bundled_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "co2").write_text("mine,y\n1,2\n")
    (tmp_path / "rent").mkdir()
    assert (names(build("co2")), names(build("rent"))) == (["mine"], ["SqFeet"])


def test_an_unknown_name():
    with pytest.raises(TracerError, match='Did you mean "iris"'):
        bundled_frame("irises")


def slow_imports(source):
    script = (
        "import sys; from tracer.data.build import build_dataset, Settings;"
        "build_dataset(sys.argv[1], None, Settings()); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, source], text=True).split()
    return {"pandas", "openpyxl", "charset_normalizer"}.intersection(modules)


def test_reading_imports_only_what_it_needs(file):
    assert slow_imports("co2") == set()
    assert slow_imports(file("x,y\n1,2\n")) == {"charset_normalizer"}
