"""What one piece is asked to show, beyond what the settings show of every piece."""

from collections.abc import Callable
from typing import NamedTuple

from tracer.steps.nodes import PlacedNode


class Focus(NamedTuple):
    """A piece is narrated with its focus, so that its notes on what is left out stay true.

    unlimited   the fields of `Room` that set no limit
    rows        the numbers of the rows to show of a table too big to show whole
    candidates  picks the indices of the candidates to show of a node
    works_all   whether all that is shown is worked, and not only an example
    """

    unlimited: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    candidates: Callable[[PlacedNode], list[int]] | None = None
    works_all: bool = False


UNFOCUSED = Focus()
