"""The room that blocks are set in. Lengths are in ems, so they hold at any size of type."""

from msgspec import Struct

# Tables and drawings are in \small type, of which a little more fits.
_SMALL_EMS = 1.06


class Page(Struct, frozen=True):
    """`height` is the most that one unbreakable block may take."""

    width: float
    height: float
    has_long_tables: bool = True

    @property
    def small_width(self) -> float:
        return self.width * _SMALL_EMS

    @property
    def small_height(self) -> float:
        return self.height * _SMALL_EMS


HANDOUT = Page(41, 50)
# What the standard classes leave at 10, 11 or 12 points, with their own margins.
FRAGMENT = Page(32.5, 38)
SLIDE = Page(39.5, 18, has_long_tables=False)
