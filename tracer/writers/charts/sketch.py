"""A drawing in plain shapes, which every format copies. Lengths are in ems, and y runs down."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from tracer.writers.charts.plot import Point
from tracer.writers.charts.style import MARKERS

# The size of all type, and the height of a line of it.
TYPE, LINE = 0.9, 1.1
# Corners around a centre, for markers of about the area of a circle of radius 1.
_OUTLINES: dict[str, tuple[Point, ...]] = {
    "triangle": ((0, -1.45), (1.26, 0.73), (-1.26, 0.73)),
    "square": ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    "diamond": ((0, -1.4), (1.1, 0), (0, 1.4), (-1.1, 0)),
    "wedge": ((0, 1.45), (1.26, -0.73), (-1.26, -0.73)),
}
# How far from its centre a marker can reach, in radii.
REACH = 1.45


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Area":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        left, top, right, bottom = self
        return (left, top), (right, top), (right, bottom), (left, bottom)

    def meets(self, other: "Area") -> bool:
        is_abreast = self.top < other.bottom and other.top < self.bottom
        return is_abreast and self.left < other.right and other.left < self.right


class Patch(Struct, frozen=True):
    """A filled polygon. `colour` counts along `COLOURS`, and None is the paper's."""

    corners: tuple[Point, ...]
    colour: int | None
    opacity: float = 1


class Stroke(Struct, frozen=True):
    """A line of this `width`, in the ink of the text unless it has a colour."""

    points: tuple[Point, ...]
    width: float = 0.04
    colour: int | None = None


class Circle(Struct, frozen=True):
    """A disc, or without a colour a ring in ink."""

    centre: Point
    radius: float
    colour: int | None = None


class Label(Struct, frozen=True):
    """One line of type. It is measured to lie within its `area`, and keeps to one `side` of it."""

    text: str
    area: Area
    side: Literal["left", "centre", "right"] = "centre"
    is_upright: bool = False

    @property
    def anchor(self) -> Point:
        x, y = self.area.centre
        return {"left": self.area.left, "centre": x, "right": self.area.right}[self.side], y


Shape: TypeAlias = Patch | Stroke | Circle | Label


class Sketch(Struct, frozen=True):
    """Later shapes cover earlier ones. All lie within the `bounds`."""

    bounds: Area
    shapes: tuple[Shape, ...]


def marker(group: int, colour: int, centre: Point, radius: float) -> Shape:
    if outline := _OUTLINES.get(MARKERS[group % len(MARKERS)]):
        x, y = centre
        return Patch(tuple((x + radius * dx, y + radius * dy) for dx, dy in outline), colour)
    return Circle(centre, radius, colour)
