"""A progress bar, for work on a class's papers."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

_Item = TypeVar("_Item")
# The sheet and the key of a whole class take no time to speak of.
_FEWEST = 3


def with_bar(items: Iterable[_Item], count: int, doing: str) -> Iterator[_Item]:
    """Only on a terminal, so that a log gets none of it."""
    is_hidden = count < _FEWEST or sys.stderr is None or not sys.stderr.isatty()
    label = f"{doing:8}"
    with click.progressbar(
        items, count, label, is_hidden, show_eta=False, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar
