"""Charts and trees as matplotlib figures. matplotlib is optional, and is imported on first use."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tracer.basics.errors import TracerError
from tracer.document.blocks import TreeDiagram
from tracer.document.charts import Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENDINGS = (".png", ".svg", ".pdf")


def draw_figure(panels: Sequence[Chart] | TreeDiagram) -> "Figure":
    """A tree, or a grid with a panel for each chart."""
    if find_spec("matplotlib") is None:
        raise TracerError("Plots need matplotlib. Install it with: pip install matplotlib")
    from tracer.writers.plotting.canvas import lacks_chinese
    from tracer.writers.plotting.charts import draw_charts
    from tracer.writers.plotting.trees import draw_tree

    if lacks_chinese():
        raise TracerError(
            "matplotlib knows no font for Chinese. Install one (on Debian or Ubuntu: apt install "
            "fonts-noto-cjk), and delete the list of fonts in matplotlib's cache folder."
        )
    return draw_tree(panels) if isinstance(panels, TreeDiagram) else draw_charts(panels)


def picture_format(ending: str) -> str:
    if ending.lower() not in ENDINGS:
        raise TracerError(
            f'A plot can\'t be saved as "{ending}". End the name with .png, .svg or .pdf.'
        )
    return ending.lower().removeprefix(".")


def figure_bytes(figure: "Figure", ending: str) -> bytes:
    """The contents of a file whose name has this ending."""
    from tracer.writers.plotting.canvas import rendered

    return rendered(figure, picture_format(ending))
