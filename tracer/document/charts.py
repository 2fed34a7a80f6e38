"""Charts as plain numbers and labels, for any writer to draw."""

from typing import Literal

from msgspec import Struct


class Series(Struct, frozen=True):
    """ "steps" holds each y until the next x. A "marker" rings the points that were chosen.

    Series of one `group` share a colour; without one, each series has its own.
    """

    label: str
    mark: Literal["points", "line", "dashed", "steps", "bars", "marker"]
    x: tuple[float, ...]
    y: tuple[float, ...]
    group: int | None = None


class Regions(Struct, frozen=True):
    """A grid of cells between the edges. `cells[row][column]` is a group, with row 0 lowest.

    A group is shaded in a pale form of its series' colour. If `is_scale`, the groups are
    instead levels from low to high. `labels` name the groups.
    """

    x_edges: tuple[float, ...]
    y_edges: tuple[float, ...]
    cells: tuple[tuple[int, ...], ...]
    labels: tuple[str, ...]
    is_scale: bool = False


class Chart(Struct, frozen=True):
    """With `x_names`, x counts 0, 1, 2… along those names. A range of None suits the data."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    x_names: tuple[str, ...] = ()
    regions: Regions | None = None
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
