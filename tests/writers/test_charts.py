from itertools import combinations
from math import inf, nan

import pytest

from tests.support.documents import bar_chart, region_chart
from tracer.document.charts import Chart, Series
from tracer.writers.charts.axes import number_axis
from tracer.writers.charts.plot import plan
from tracer.writers.charts.style import series_styles
from tracer.writers.charts.thinning import thinned


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ((0.0, 0.93), "0.0 0.2 0.4 0.6 0.8"),
        ((1, 2, 3), "1 2 3"),
        ((-75.5, 123.3), "−50 0 50 100"),
        ((1e-12, 3.5e-12), "10×10⁻¹³ 15×10⁻¹³ 20×10⁻¹³ 25×10⁻¹³ 30×10⁻¹³ 35×10⁻¹³"),
        ((0.0,), "−1 0 1"),
    ],
)
def test_ticks_are_round_numbers(values, labels):
    assert " ".join(number_axis("", values, None).ticks.values()) == labels


@pytest.mark.parametrize("mark", ["points", "line"])
def test_series_differ_by_more_than_colour(mark):
    chart = Chart("", "", "", tuple(Series(str(n), mark, (0,), (0,)) for n in range(5)))
    for a, b in combinations(series_styles(chart), 2):
        assert a.colour != b.colour
        assert (a.marker, a.dashes) != (b.marker, b.dashes)


def test_bars_lie_down_only_for_long_names():
    assert not plan(bar_chart(["bmi", "s5"])).lies_down
    assert plan(bar_chart(["Fuel type", "Number of cylinders"])).lies_down


def test_every_name_is_shown_but_row_numbers_may_be_thinned():
    names = [f"s{n}" for n in range(20)]
    assert list(plan(bar_chart(names)).up.ticks.values()) == names
    assert 3 < len(plan(bar_chart([str(n) for n in range(80)])).across.ticks) < 20


def test_merged_regions_cover_the_same_cells():
    chart = region_chart()
    layers = [layer for layer in plan(chart).layers if layer.mark == "regions"]
    for row, cells in enumerate(chart.regions.cells):
        for column, group in enumerate(cells):
            covering = [
                layer.label
                for layer in layers
                for x0, y0, x1, y1 in layer.rectangles
                if x0 <= column < x1 and y0 <= row < y1
            ]
            assert covering == [chart.regions.labels[group]]


def test_points_that_cannot_be_drawn_are_left_out():
    plot = plan(Chart("", "", "", (Series("a", "line", (1, 2, 3), (nan, 5, inf)),)))
    assert plot.layers[0].points == ((2, 5),)


def test_thinning_a_line_keeps_its_spikes():
    ys = tuple(9 if n == 7777 else n % 2 for n in range(20_000))
    plot = plan(Chart("", "", "", (Series("a", "line", tuple(range(20_000)), ys),)))
    points = thinned(plot.layers[0], plot)
    assert len(points) <= 1500
    assert (7777, 9) in points
