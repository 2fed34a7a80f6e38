"""The lines of type and the edges of a placed tree, for formats that draw them one by one."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from tracer.document.blocks import Text
from tracer.writers.spelling import Spelling
from tracer.writers.trees.placement import LABEL_WIDTH, LINE_HEIGHT, PADDING, Box
from tracer.writers.wrapping import wrap


class Caption(Struct, frozen=True):
    """A line of type, centred on its box's `x`. `y` is its baseline."""

    text: str
    y: float
    role: Literal["label", "detail", "branch"]


_BASELINE = 0.75 * LINE_HEIGHT


class Lettering(Struct, frozen=True):
    """`width` measures a string in ems of the format's own font."""

    width: Callable[[str], float]

    def measure(self, text: Text) -> tuple[float, int]:
        lines = self._lines(text)
        return max(map(self.width, lines), default=0), len(lines)

    def inside(self, box: Box) -> list[Caption]:
        labels, details = self._lines(box.node.label), self._lines(box.node.detail)
        first = box.top + PADDING + _BASELINE
        return [
            Caption(line, first + n * LINE_HEIGHT, "label" if n < len(labels) else "detail")
            for n, line in enumerate(labels + details)
        ]

    def on_edge(self, box: Box) -> list[Caption]:
        first = self._gap(box)[0] + _BASELINE
        lines = self._branch(box)
        return [Caption(line, first + n * LINE_HEIGHT, "branch") for n, line in enumerate(lines)]

    def edge(self, box: Box) -> list[list[tuple[float, float]]]:
        """The strokes from the parent, which leave a gap for the branch's label."""
        if (parent := box.parent) is None:
            return []
        above, below = self._gap(box)
        down = [(parent.x, parent.top + parent.height), (parent.x, box.rail)]
        return [[*down, (box.x, box.rail), (box.x, above)], [(box.x, below), (box.x, box.top)]]

    def _gap(self, box: Box) -> tuple[float, float]:
        middle, half = (box.rail + box.top) / 2, len(self._branch(box)) * LINE_HEIGHT / 2
        return middle - half, middle + half

    def _branch(self, box: Box) -> list[str]:
        return self._lines((box.node.branch,)) if box.parent and box.node.branch else []

    def _lines(self, text: Text) -> list[str]:
        return wrap(Spelling().text(text), LABEL_WIDTH, self.width) if text else []
