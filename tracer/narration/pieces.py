"""The named pieces that a solution is made of, and the steps that they are grouped in.

A story only plans: nothing is worked until a piece is made, so listing the pieces is cheap.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tracer.basics.addresses import Address, read_place
from tracer.basics.sentences import Sentence
from tracer.document.blocks import Block, Step
from tracer.narration.narrator import Narrator


class Name(NamedTuple):
    """A place and a word, such as round1.tree. A node's step is named by its place alone."""

    place: Address
    word: str = ""

    def __str__(self) -> str:
        return self.place.named(self.word)

    @classmethod
    def read(cls, text: str) -> "Name":
        return cls(*read_place(text))


class Piece(NamedTuple):
    """A piece with a `topic` explains a rule, and a document has only the first on each topic."""

    place: Address
    word: str
    summary: Sentence
    make: Callable[[], Iterable[Block]]
    topic: str = ""

    @property
    def name(self) -> Name:
        return Name(self.place, self.word)

    def alone(self, n: Narrator) -> tuple[Block, ...]:
        """The same blocks whatever was narrated before, and with no effect on what follows."""
        with n.afresh():
            return tuple(self.make())


class StepPlan(NamedTuple):
    """A step that is yet to be made. `left_out` plans the steps that this one stands in for."""

    name: Name
    title: Sentence | None
    pieces: Sequence[Piece]
    rows: Sequence[int] = ()
    left_out: Callable[[], Iterable["StepPlan"]] = tuple


def step_for(piece: Piece, title: Sentence | None, rows: Sequence[int] = ()) -> StepPlan:
    """A step of one piece, which has that piece's name."""
    return StepPlan(piece.name, title, [piece], rows)


def pieces_in(plans: Iterable[StepPlan]) -> Iterator[Piece]:
    for plan in plans:
        yield from plan.pieces
        yield from pieces_in(plan.left_out())


def made(n: Narrator, plans: Iterable[StepPlan]) -> Iterator[Step]:
    """The steps as a document tells them, in turn. One with nothing to say is dropped."""
    for plan in plans:
        pieces = (piece for piece in plan.pieces if not piece.topic or n.once(piece.topic))
        if blocks := tuple(block for piece in pieces for block in piece.make()):
            yield Step(str(plan.name), n.text(plan.title), blocks, tuple(plan.rows))
