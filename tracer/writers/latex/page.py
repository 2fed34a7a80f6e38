"""The room that blocks are set in. Lengths are in ems, so they hold at any size of type."""

from collections.abc import Iterable
from math import ceil, inf
from typing import Literal

from msgspec import Struct

# Tables and drawings are in \small type, of which a little more fits.
_SMALL_EMS = 1.06
# The space above and below a table or a drawing.
_FIGURE_GAP = 1.3
# A slide takes this much more than fits, in smaller type, rather than be continued.
SQUEEZE = 1.2


class Slab(Struct, frozen=True):
    """Some LaTeX that goes on one slide, and its height with the space around it."""

    source: str
    height: float
    kind: Literal["prose", "display", "heading", "other"] = "other"

    def introduces(self, following: "Slab") -> bool:
        return self.kind == "heading" or (self.kind == "prose" and following.kind != "prose")


def figure_slab(source: str, small_height: float) -> Slab:
    return Slab(source, small_height / _SMALL_EMS + _FIGURE_GAP)


class Page(Struct, frozen=True):
    """`height` is the most that a slab may take. Text `flows` from page to page, but not slides.
    With a `gutter`, panels stand that far apart, and reach both margins.

    A page that `is_hosted` is in someone else's document, so its size is only a guess. Blocks
    then come in several layouts, and TeX sets the first that suits the line.
    """

    width: float
    height: float
    flows: bool = True
    is_hosted: bool = False
    gutter: float = 0

    @property
    def slab_room(self) -> float:
        return inf if self.flows else self.height

    @property
    def most_height(self) -> float:
        return self.height if self.flows else self.height * SQUEEZE

    @property
    def small_width(self) -> float:
        return self.width * _SMALL_EMS

    @property
    def small_height(self) -> float:
        return (self.height - _FIGURE_GAP) * _SMALL_EMS


HANDOUT = Page(41, 50)
COMPACT = Page(50, 66, gutter=2)
HOSTED = Page(44, 36, is_hosted=True)
SLIDE = Page(41, 21, flows=False)
HOSTED_SLIDE = Page(36, 19, flows=False, is_hosted=True)


def in_normal_ems(small_width: float) -> float:
    return small_width / _SMALL_EMS


def chosen_by_tex(layouts: Iterable[str]) -> str:
    """Layouts from the widest to the narrowest, of which TeX sets the first that fits."""
    *wider, narrowest = dict.fromkeys(layouts)
    if not wider:
        return narrowest
    tries = (rf"\tracertry{{{layout}}}" for layout in wider)
    return "\n".join([*tries, rf"\tracerelse{{{narrowest}}}"])


def chosen_by_width(layouts: Iterable[tuple[float, str]]) -> str:
    """For drawings, which are slow to measure. Each layout comes with the least line it takes."""
    *wider, (narrowest, _) = {source: ems for ems, source in layouts}.items()
    if not wider:
        return narrowest
    tries = (f"\\tracerfrom{{{ems:.1f}}}{{%\n{source}}}" for source, ems in wider)
    return "\n".join([*tries, f"\\tracerelse{{%\n{narrowest}}}"])


def joined(slabs: list[Slab]) -> str:
    source, previous = "", "other"
    for slab in slabs:
        if slab.kind == "display":
            # A display belongs to the paragraph before it. Without one, TeX adds an empty line.
            source += "\n" if previous == "prose" else "\n\n\\noindent\n"
        elif previous == "prose" and slab.kind == "other":
            # Words stay with what they lead up to, unless that would leave a large hole.
            source += "\\par\\penalty9999\n\n"
        else:
            source += "\n\n"
        source += slab.source
        previous = slab.kind
    return source.strip()


def even_runs(heights: list[float], room: float) -> list[slice]:
    """As few runs of items as fit the room, of about equal length."""
    if sum(heights) <= room:
        return [slice(0, len(heights))]

    def runs(most: int) -> list[slice]:
        starts = [0]
        for stop in range(2, len(heights) + 1):
            if stop - starts[-1] > most or sum(heights[starts[-1] : stop]) > room:
                starts.append(stop - 1)
        return list(map(slice, starts, [*starts[1:], len(heights)]))

    fewest = runs(len(heights))
    return min(runs(ceil(len(heights) / len(fewest))), fewest, key=len)
