"""The named pieces that a solution is made of, and the steps that they are grouped in.

A story only plans: nothing is worked until a piece is made, so listing the pieces is cheap.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tracer.basics.addresses import Address, read_place
from tracer.basics.sentences import Sentence
from tracer.document.blocks import Block, SideTree, Step
from tracer.narration.narrator import Narrator

# The tellings (see `Narrator`) in which a document shows a piece. By its name, any can be had.
IN_BRIEF, IN_FULL = frozenset({"brief"}), frozenset({"full"})
ON_PAPER = frozenset({"brief", "steps"})
STEP_BY_STEP = frozenset({"stepwise", "full"})
IN_STEPS = STEP_BY_STEP | {"steps"}
ALWAYS = IN_BRIEF | IN_STEPS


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
    shown_in: frozenset[str] = ALWAYS
    topic: str = ""

    @property
    def name(self) -> Name:
        return Name(self.place, self.word)

    def alone(self, n: Narrator) -> tuple[Block, ...]:
        """The same blocks whatever was narrated before, and with no effect on what follows."""
        with n.afresh():
            return tuple(self.make())


class StepPlan(NamedTuple):
    """A step that is yet to be made.

    left_out  plans the steps that this one stands in for
    panels    the pieces to set side by side: for each panel, their words with spaces between
    tree      makes the tree that a page shows beside it
    """

    name: Name
    title: Sentence | None
    pieces: Sequence[Piece]
    rows: Sequence[int] = ()
    left_out: Callable[[], Iterable["StepPlan"]] = tuple
    panels: Sequence[str] = ()
    tree: Callable[[], SideTree] | None = None


def step_for(piece: Piece, title: Sentence | None) -> StepPlan:
    """A step of one piece, which has that piece's name."""
    return StepPlan(piece.name, title, [piece])


def only_in(tellings: frozenset[str], plan: StepPlan) -> StepPlan:
    return plan._replace(
        pieces=[one._replace(shown_in=one.shown_in & tellings) for one in plan.pieces]
    )


def merged(plans: Iterable[StepPlan], title: Sentence | None, *panels: str) -> StepPlan:
    """Several steps as one, which has the first one's name."""
    steps = list(plans)
    pieces = [piece for step in steps for piece in step.pieces]

    def left_out() -> Iterator[StepPlan]:
        return (plan for step in steps for plan in step.left_out())

    return StepPlan(steps[0].name, title, pieces, steps[0].rows, left_out, panels)


def pieces_in(plans: Iterable[StepPlan]) -> Iterator[Piece]:
    for plan in plans:
        yield from plan.pieces
        yield from pieces_in(plan.left_out())


def told(n: Narrator, plan: StepPlan) -> Iterator[tuple[Piece, tuple[Block, ...]]]:
    """The pieces that have a place at this detail, and that repeat no rule."""
    for piece in plan.pieces:
        if n.telling in piece.shown_in and (not piece.topic or n.once(piece.topic)):
            yield piece, tuple(piece.make())


def made(n: Narrator, plans: Iterable[StepPlan]) -> Iterator[Step]:
    """The steps in turn, each a plain run of blocks. One with nothing to say is dropped."""
    for plan in plans:
        if blocks := tuple(block for _piece, own in told(n, plan) for block in own):
            yield Step(str(plan.name), n.text(plan.title), blocks, tuple(plan.rows))
