"""What every recorder does: it keeps a figure, rounded if that is the mode, or else as given."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset
from tracer.registry import Algorithm
from tracer.settings.declared import Settings
from tracer.steps.problem import Problem
from tracer.steps.runs import Run

# Passes the round numbers on, and may report on them as they go by.
Progress: TypeAlias = Callable[[range], Iterable[int]]
Lesson: TypeAlias = Callable[..., Any]
_T = TypeVar("_T")


class Data(NamedTuple):
    """X has a line for each feature and a column for each row. `classes` is how many there are."""

    X: Array
    y: Array
    w: Array
    classes: int


class BaseRecorder:
    """Each family has a module in this folder, whose `Recorder` is one of these.

    `replaced` holds, for each given value that was taken, the one that it replaced.
    """

    def __init__(self, problem: Problem, progress: Progress = iter) -> None:
        self.problem, self.settings, self.givens = problem, problem.settings, problem.givens
        self.arithmetic, self.conventions = problem.arithmetic, problem.conventions
        self.replaced: dict[Address, Any] = {}
        self._progress = progress

    @classmethod
    def own_table(cls, data: Any, target: Any, chosen: Mapping[str, Any]) -> Dataset | None:
        """For a family that doesn't learn a target from a table. `data` may be None."""
        return None

    @classmethod
    def for_problem(cls, problem: Problem) -> "type[BaseRecorder]":
        """A family may have another recorder, with another lesson, for some of its problems."""
        return cls

    @classmethod
    def lesson_of(cls, problem: Problem) -> str:
        algorithm = problem.settings.algorithm
        return (not problem.data.classes and algorithm.regression_lesson) or algorithm.lesson

    @classmethod
    def implied_by(cls, table: Dataset, settings: Settings) -> dict[str, Any]:
        """Defaults that can be known only once the table is read."""
        return {}

    @classmethod
    def task_of_loss(cls, algorithm: Algorithm, loss: Any) -> str:
        """Whether the `loss` that was chosen is for "regression" or for "classification"."""
        raise TracerError(f"{algorithm.name} takes no loss.")

    @classmethod
    def check(cls, problem: Problem) -> None:
        """Refuse what the family can't be run on."""

    def follow(self, lesson: Lesson) -> Run:
        """Call the lesson with what it takes, and gather what it did."""
        raise NotImplementedError

    def places_of_rounds(self) -> Iterable[Address]:
        return map(Address, self._progress(range(1, self.settings.n_estimators + 1)))

    def taken(self, address: Address, computed: _T) -> _T:
        if address not in self.givens:
            return computed
        self.replaced[address] = computed
        given: _T = self.givens[address]
        return given

    def number(self, address: Address, computed: Any) -> Any:
        assert address.kind
        return self.taken(address, self.carried(address.kind, computed))

    def by_row(self, place: Address, kind: Kind, computed: Array) -> Array:
        values: Array = self.carried(kind, computed)
        if self.givens.has_any(place.of_row(1, kind)):
            values = values.copy()
            for position, number in enumerate(self.problem.data.numbers.tolist()):
                values[position] = self.taken(place.of_row(number, kind), values[position])
        return values

    def sample(self, place: Address, drawn: Positions | None) -> Positions | None:
        """The rows that a round learns from, or None for all of them."""
        return self.taken(place.of(Kind.SAMPLE), drawn)

    def carried(self, kind: Kind, values: Any) -> Any:
        """Figures that only report on others are never rounded."""
        return self.arithmetic.carry(kind.digits, values) if kind.can_be_given else values
