import subprocess
import sys
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from tests.support.documents import LONG_NAME, bar_chart, charts, fit_chart, tree_of
from tracer.basics.errors import TracerError
from tracer.document.charts import Chart, Series
from tracer.writers.figure import draw_figure, figure_bytes


def drawn_labels(figure):
    """Each piece of text with the box that it takes up."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    labels = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    if not figure.axes[0].axison:
        labels = figure.axes[0].texts
    return [(text.get_text(), text.get_window_extent(canvas.get_renderer())) for text in labels]


def test_the_plotted_values_are_the_charts():
    chart = fit_chart()
    lines = draw_figure([chart]).axes[0].lines
    plotted = [(tuple(line.get_xdata()), tuple(line.get_ydata())) for line in lines]
    assert plotted == [(series.x, series.y) for series in chart.series]
    assert lines[1].get_drawstyle() == "steps-post"


def test_bars_with_long_names_lie_down_in_order():
    (axes,) = draw_figure([bar_chart(["Number of cylinders", "Fuel type"])]).axes
    assert [bar.get_width() for bar in axes.patches] == [1, 0.5]
    assert axes.yaxis_inverted()


def test_panels_with_the_same_series_share_a_legend():
    figure = draw_figure([fit_chart(n) for n in range(1, 7)])
    assert figure.axes[0].get_gridspec().get_geometry() == (2, 3)
    assert len(figure.legends) == 1


@pytest.mark.parametrize(
    "panels",
    [
        *([chart] for chart in charts()),
        charts()[:6],
        tree_of(32),
        tree_of(15, fan=5, branches=("Sunny", "Overcast with a chance of showers", "Rain")),
        tree_of(4, feature=LONG_NAME),
    ],
)
def test_no_label_overlaps_or_is_cut(panels):
    figure = draw_figure(panels)
    labels = drawn_labels(figure)
    assert all(figure.bbox.contains(*corner) for _, box in labels for corner in box.corners())
    pairs = combinations(labels, 2)
    assert [(a, b) for (a, one), (b, other) in pairs if one.padded(-0.5).overlaps(other)] == []


def test_text_is_never_read_as_maths():
    names = (r"$\nonsense$", "_hidden")
    series = tuple(Series(name, "bars", (0, 1), (1, 2)) for name in names)
    figure = draw_figure([Chart(names[0], names[0], names[0], series, names)])
    labels = [label for label, _ in drawn_labels(figure)]
    assert (labels.count(names[0]), labels.count(names[1])) == (5, 2)


@pytest.mark.parametrize(
    ("ending", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".PDF", b"%PDF")]
)
def test_a_figure_saves_to_the_same_bytes_each_time(ending, start):
    first, second = (figure_bytes(draw_figure([fit_chart()]), ending) for _ in range(2))
    assert first.startswith(start)
    assert first == second


def test_another_ending_is_refused():
    with pytest.raises(TracerError, match=r"\.png, \.svg or \.pdf"):
        figure_bytes(draw_figure([fit_chart()]), ".bmp")


def test_a_figure_shows_itself_in_a_notebook_without_pyplot():
    code = (
        "import sys; from IPython.core.formatters import DisplayFormatter;"
        "from tracer.document.charts import Chart; from tracer.writers.figure import draw_figure;"
        "shown, _ = DisplayFormatter().format(draw_figure([Chart('', '', '', ())]));"
        "print('image/png' in shown, 'matplotlib.pyplot' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["True", "False"]


def test_without_matplotlib_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(TracerError, match="pip install matplotlib"):
        draw_figure([fit_chart()])
