"""What declares a kind of question, and one question of that kind on a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import decimal_text
from tracer.basics.sentences import Sentence, _, listed, ngettext, pgettext
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import described, placed
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.steps.runs import Round


class Scope(NamedTuple):
    """The `places` in some rounds that a question can be about, and which of them are `usual`."""

    places: Callable[[Sequence[Round]], list[Address]]
    usual: Callable[[list[Address]], list[Address]] = list
    needs_every_round: bool = False


START = Scope(lambda rounds: [RUN])
EACH_ROUND = Scope(lambda rounds: [Address(number) for number in range(1, len(rounds) + 1)])
EACH_TREE = Scope(lambda rounds: [tree.place for round_ in rounds for tree in round_.trees])
FIRST_TREE = EACH_TREE._replace(usual=lambda places: places[:1])
WHOLE_MODEL = START._replace(needs_every_round=True)


class Question(NamedTuple):
    """`place` is its round or tree. `figures` share its points equally.

    `lines` are its lines in the answer file. They differ from `figures` only for a tree, where
    they are the nodes that any tree might have. Nodes that are `settled` are given or asked apart.
    """

    kind: "QuestionKind"
    place: Address
    figures: tuple[Address, ...]
    lines: tuple[Address, ...]
    points: Fraction = Fraction(1)
    settled: frozenset[Address] = frozenset()


@dataclass(frozen=True, eq=False)
class QuestionKind:
    """A kind is a subclass or an instance of this, listed in registry.py.

    figures  those asked at one place of the `scope`. Any that the run lacks are dropped afterwards
    wording  what it asks, with its blanks, if not just to give each figure by name
    room     lines of handwriting. A table of blanks mostly needs none besides
    in_three_rounds  how many rounds it is usual for, on a sheet of three, to keep that short
    asks_nodes       whether its figures are the nodes of whatever tree the student grows
    """

    name: str
    title: Sentence
    points: int
    scope: Scope
    figures: Callable[[Answers, Address], Iterable[Address]]
    wording: Callable[[Narrator, Answers, Question], Iterable[Block]] | None = None
    room: int = 0
    in_three_rounds: int = 3
    asks_nodes: bool = False

    def heading(self, answers: Answers, place: Address) -> Sentence:
        return placed(answers.problem, self.title, place)

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterable[Block]:
        return (self.wording or _by_name)(n, answers, question)

    def gives_away(self, answers: Answers, place: Address) -> bool:
        """Whether to ask it would betray an answer. It is then no usual question."""
        return False

    def lines_to_work(self, answers: Answers) -> int:
        return self.room

    def label(self, answers: Answers, place: Address, address: Address) -> Sentence:
        """In the key, where neighbours with the same label share it."""
        return described(answers, address, place, by_row=True)


def _by_name(n: Narrator, answers: Answers, question: Question) -> Iterator[Block]:
    names = (described(answers, address, question.place) for address in question.figures)
    yield n.say(_("Give {figures}.", figures=listed(names)))


def points_text(points: Fraction | float) -> str:
    return decimal_text(round(float(points), 2))


def points_phrase(points: Fraction | float) -> Sentence:
    if points % 1:
        return pgettext("not a whole number", "{points} points", points=points_text(points))
    return ngettext("{points} point", "{points} points", int(points), points=points_text(points))
