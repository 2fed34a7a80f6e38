import time

import numpy as np
import pandas as pd
import pytest

from tests.data.sources import build, refusal, workbook
from tracer.basics import limits


def test_a_large_frame_loads_at_once():
    frame = pd.DataFrame(np.random.default_rng(0).random((100_000, 101)))
    start = time.process_time()
    assert build(frame).matrix.shape == (100, 100_000)
    assert time.process_time() - start < 10


@pytest.mark.parametrize(
    ("shape", "things"),
    [
        ((limits.ROWS + 1, 2), "rows"),
        ((2, limits.FEATURES + 2), "features"),
        ((limits.CELLS // 100 + 1, 100), "cells"),
        ((2, 20_000), "columns"),
    ],
)
def test_an_array_past_a_limit(shape, things):
    message = refusal(np.broadcast_to(2.0, shape))
    assert "past the limit" in message
    assert things in message


@pytest.mark.parametrize(
    ("rows", "columns"), [(limits.ROWS + 1, 2), (limits.CELLS // 1000 + 1, 1000), (1, 1_000_000)]
)
def test_a_file_past_a_limit_is_refused_before_it_is_cut_up(rows, columns, file):
    path = file(("1," * (columns - 1) + "1\n") * (rows + 1))
    start = time.process_time()
    assert "past the limit" in refusal(path)
    assert time.process_time() - start < 10


def test_too_many_categories_or_classes():
    many = list(range(limits.CATEGORIES + 1))
    assert "1,001 categories" in refusal(many, many, categorical=("x1",))
    assert "1,001 classes" in refusal(many, many, task="classification")


def test_a_workbook_is_measured_unpacked(file, monkeypatch):
    content = workbook(Data=[["x", "y"], *[[1, 2]] * 500])
    monkeypatch.setattr(limits, "FILE_BYTES", 2 * len(content))
    assert "unpacked" in refusal(file(content))
