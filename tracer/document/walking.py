"""Going through blocks, including those that stand side by side."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tracer.document.blocks import Block, SideBySide

_Kind = TypeVar("_Kind", bound=Block)


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """In reading order, with no panels."""
    for block in blocks:
        if isinstance(block, SideBySide):
            for panel in block.panels:
                yield from flattened(panel)
        else:
            yield block


def blocks_of(kind: type[_Kind], blocks: Iterable[Block]) -> list[_Kind]:
    return [block for block in flattened(blocks) if isinstance(block, kind)]


def changed(
    blocks: Iterable[Block], kind: type[_Kind], change: Callable[[_Kind], Block | None]
) -> tuple[Block, ...]:
    """With each block of this kind replaced, or dropped for None. Empty panels go too."""

    def one(block: Block) -> Block | None:
        if isinstance(block, SideBySide):
            panels = tuple(filter(None, (changed(panel, kind, change) for panel in block.panels)))
            return SideBySide(panels) if panels else None
        return change(block) if isinstance(block, kind) else block

    return tuple(filter(None, map(one, blocks)))
