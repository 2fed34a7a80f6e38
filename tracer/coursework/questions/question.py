"""What declares a kind of question, and one question of that kind on a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import decimal_text
from tracer.basics.frozen import Frozen
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, listed, ngettext, pgettext
from tracer.coursework.answers import Answers
from tracer.coursework.figure_names import described, placed
from tracer.document.blocks import Block
from tracer.narration.narrator import Narrator
from tracer.narration.story import Story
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
# A listed learner is no tree, so its place is its round.
FIRST_LEARNER = FIRST_TREE._replace(
    places=lambda rounds: EACH_TREE.places(rounds) or EACH_ROUND.places(rounds)
)
WHOLE_MODEL = START._replace(needs_every_round=True)


class Question(NamedTuple):
    """`place` is its round or tree. `figures` share its points equally.

    `lines` are its lines in the answer file. They differ from `figures` only for a tree, where
    they are the nodes that any tree might have. Nodes that are `settled` are given or asked apart.

    `worked` are figures that the student needs but doesn't hand in, and `shown` those that the
    question prints. One without `figures` is marked by hand. Only on paper can one be drawn.
    """

    kind: "QuestionKind"
    place: Address
    figures: tuple[Address, ...]
    lines: tuple[Address, ...]
    points: Fraction = Fraction(1)
    settled: frozenset[Address] = frozenset()
    worked: tuple[Address, ...] = ()
    shown: frozenset[Address] = frozenset()
    is_on_paper: bool = True

    @property
    def about(self) -> tuple[Address, ...]:
        return (*self.worked, *self.figures)


class QuestionKind(Frozen):
    """A kind is a subclass or an instance of this, listed in registry.py.

    figures  those asked at one place of the `scope`. Any that the run lacks are dropped afterwards
    wording  what it asks, with its blanks, if not just to give each figure by name
    room     lines of handwriting. A table of blanks mostly needs none besides
    in_three_rounds  how many rounds it is usual for, on a sheet of three, to keep that short
    asks_nodes       whether its figures are the nodes of whatever tree the student grows
    is_drawing       whether its figures only stand for a drawing, which may be marked instead
    wants_new_rows   whether one row to predict is too few
    """

    is_drawing: ClassVar[bool] = False
    wants_new_rows: ClassVar[bool] = False

    name: str
    title: Sentence
    points: int
    scope: Scope
    figures: Callable[[Answers, Address], Iterable[Address]] = lambda answers, place: ()
    wording: Callable[[Narrator, Answers, Question], Iterable[Block]] | None = None
    room: int = 0
    in_three_rounds: int = 3
    asks_nodes: bool = False

    def heading(self, answers: Answers, place: Address) -> Sentence:
        return placed(answers.problem, self.title, place)

    def figures_at(self, answers: Answers, place: Address) -> Iterable[Address]:
        return (a for a in self.figures(answers, place) if answers.get(a) is not None)

    def worked(self, answers: Answers, place: Address) -> Iterable[Address]:
        return ()

    def shown(self, answers: Answers, place: Address) -> Iterable[Address]:
        return ()

    def asking(self, n: Narrator, answers: Answers, question: Question) -> Iterable[Block]:
        return (self.wording or _by_name)(n, answers, question)

    def formulas(self, n: Narrator, answers: Answers) -> Iterable[Block]:
        """Any that the run's own method lacks."""
        return ()

    def solution(self, story: Story, answers: Answers, question: Question) -> Iterable[Block]:
        """What a key shows that the run's own working lacks."""
        return ()

    def settled_options(self, answers: Answers, place: Address) -> dict[str, Any]:
        """What was chosen for this sheet, for its saved recipe to hold under [homework]."""
        return {}

    def needs_growing(self, answers: Answers) -> bool:
        """Whether the student has to know how a split is scored."""
        return True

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


def just(*kinds: Kind) -> Callable[[Answers, Address], list[Address]]:
    """The figures of these kinds at the question's own place."""
    return lambda answers, place: list(map(place.of, kinds))


def in_words(task: Sentence) -> Callable[[Narrator, Answers, Question], list[Block]]:
    return lambda n, answers, question: [n.say(task)]


def points_text(points: Fraction | float) -> str:
    return decimal_text(round(float(points), 2))


def points_phrase(points: Fraction | float) -> Sentence:
    if points % 1:
        return pgettext("not a whole number", "{points} points", points=points_text(points))
    return ngettext("{points} point", "{points} points", int(points), points=points_text(points))


def numbered(number: int, title: str) -> Sentence:
    said = _("{number}. {title}") if title else _("Question {number}")
    return said.filled(number=number, title=title)
