"""Blocks of words alone, which need no narrator to print their figures."""

from collections.abc import Container, Iterable

from tracer.basics.sentences import Sentence
from tracer.document.blocks import Block, Bullets, Column, Paragraph, Row, Step, Table


def paragraph(said: Sentence) -> Paragraph:
    return Paragraph(tuple(said.parts()))


def bullets(items: Iterable[Sentence | str]) -> Bullets:
    return Bullets(tuple((str(item),) for item in items))


def table(
    headers: Iterable[Sentence],
    lines: Iterable[Iterable[Sentence | str]],
    note: Sentence | None = None,
    left: Container[int] = (0,),
) -> Table:
    """`left` has the positions of the columns that hold words."""
    columns = (Column((str(h),), "left" if k in left else "right") for k, h in enumerate(headers))
    rows = (Row(tuple((str(cell),) for cell in line)) for line in lines)
    return Table(tuple(columns), tuple(rows), (str(note),) if note else ())


def step(name: str, title: Sentence | None, *blocks: Block) -> Step:
    return Step(name, (str(title),) if title else (), blocks)
