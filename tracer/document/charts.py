"""Charts as plain numbers and labels, for any writer to draw."""

from typing import Literal

from msgspec import Struct


class Series(Struct, frozen=True):
    label: str
    mark: Literal["points", "line"]
    x: tuple[float, ...]
    y: tuple[float, ...]


class Chart(Struct, frozen=True):
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
