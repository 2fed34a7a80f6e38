"""The room that blocks are set in. Lengths are in ems, so they hold at any size of type."""

from math import ceil
from typing import Literal

from msgspec import Struct

# Tables and drawings are in \small type, of which a little more fits.
_SMALL_EMS = 1.06
# The space above and below a table or a drawing.
_FIGURE_GAP = 1.3


class Slab(Struct, frozen=True):
    """Some LaTeX that goes on one slide, and its height with the space around it."""

    source: str
    height: float
    kind: Literal["prose", "display", "other"] = "other"


def figure_slab(source: str, small_height: float) -> Slab:
    return Slab(source, small_height / _SMALL_EMS + _FIGURE_GAP)


class Page(Struct, frozen=True):
    """`height` is the most that a slab may take. Text `flows` from page to page, but not slides."""

    width: float
    height: float
    flows: bool = True

    @property
    def small_width(self) -> float:
        return self.width * _SMALL_EMS

    @property
    def small_height(self) -> float:
        return (self.height - _FIGURE_GAP) * _SMALL_EMS


HANDOUT = Page(41, 50)
# What the standard classes leave at 10, 11 or 12 points, with their own margins.
FRAGMENT = Page(32.5, 38)
SLIDE = Page(41, 21, flows=False)


def even_runs(heights: list[float], room: float) -> list[slice]:
    """As few runs of items as fit the room, of about equal length."""

    def runs(most: int) -> list[slice]:
        starts = [0]
        for stop in range(2, len(heights) + 1):
            if stop - starts[-1] > most or sum(heights[starts[-1] : stop]) > room:
                starts.append(stop - 1)
        return list(map(slice, starts, [*starts[1:], len(heights)]))

    fewest = runs(len(heights))
    return min(runs(ceil(len(heights) / len(fewest))), fewest, key=len)
