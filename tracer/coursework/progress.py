"""How long work on a class's papers lets itself be watched."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Passes the items on. There are `count` of them, and `doing` says what is done to each."""

    def __call__(self, items: Iterable[Item], count: int, doing: str) -> Iterable[Item]: ...


def unseen(items: Iterable[Item], count: int, doing: str) -> Iterable[Item]:
    return items
