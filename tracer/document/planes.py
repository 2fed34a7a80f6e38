"""The textbooks' picture of a learner: the plane or line of its features, cut into boxes."""

from msgspec import Struct

from tracer.document.blocks import Table, Text
from tracer.document.charts import Chart


class Box(Struct, frozen=True):
    """Where a leaf holds. An open side is infinite.

    It is shaded in the colour of its `group`, or else by its `depth`, from 0 to 1. Where the
    upright axis shows what the learner predicts, a line is drawn at its `level`.
    """

    across: tuple[float, float]
    up: tuple[float, float]
    label: Text
    group: int | None = None
    depth: float = 0
    level: float | None = None


class Dot(Struct, frozen=True):
    """A row. Its area is `size` times the usual."""

    x: float
    y: float
    group: int = 0
    size: float = 1
    is_ringed: bool = False


class Plane(Chart, frozen=True, kw_only=True):
    """A chart of boxes and dots. If it `is_line`, only the level axis is ever cut.

    The cuts come with their printed values, the first made first. `groups` names the dots'
    groups, and `ring` says what a ring means. Formats that can't draw print the `table`,
    unless the plane `is_extra` to a document that says the same in other ways.
    """

    boxes: tuple[Box, ...]
    table: Table
    dots: tuple[Dot, ...] = ()
    is_line: bool = False
    y_names: tuple[str, ...] = ()
    x_cuts: tuple[tuple[float, str], ...] = ()
    y_cuts: tuple[tuple[float, str], ...] = ()
    groups: tuple[str, ...] = ()
    ring: str = ""
    note: str = ""
    is_extra: bool = False
