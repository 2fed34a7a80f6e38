"""What differs between families in a file. Each has a module here, with its `FAMILY`."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_
from typing import Any, Literal, TypeAlias

from msgspec import defstruct

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Positions
from tracer.registry import ALGORITHMS, Algorithm
from tracer.steps.problem import Problem
from tracer.steps.runs import Round, Run
from tracer.steps.trees import Tree
from tracer.storage import schema
from tracer.storage.faults import require
from tracer.storage.tables import read_rows
from tracer.storage.trees import read_tree, write_tree

# Each key's name and type. All are optional, since other families lack them.
Keys: TypeAlias = tuple[tuple[str, Any], ...]


class Family:
    """Writes and reads rounds that have nothing but trees. A family with more has a subclass.

    `opening` and `closing` are its own keys of the file, before and after the rounds.
    """

    saved_round: type[schema.Round] = schema.TreeRound
    opening: Keys = ()
    closing: Keys = ()
    reweighs_rows = False

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def grown(self, run: Any) -> Sequence[Round]:
        """Every round that is saved, whether or not the model kept it."""
        return list(run.rounds)

    def write_own_keys(self, run: Any, lists_all: bool) -> dict[str, Any]:
        return {}

    def write_round(self, round_: Any, lists_all: bool) -> schema.Round:
        return schema.TreeRound(self.write_trees(round_, lists_all))

    def write_trees(self, round_: Round, lists_all: bool) -> list[schema.Tree]:
        return [write_tree(self.problem, tree, lists_all) for tree in round_.trees]

    def read_run(self, saved: Any, rounds: Sequence[Any]) -> Run:
        return Run(self.problem, rounds)

    def read_round(self, saved: Any, number: int) -> Round:
        return Round(self.read_trees(saved.trees, number, None))

    def read_sample(self, rows: list[int] | None, number: int) -> Positions | None:
        return None if rows is None else read_rows(self.problem, rows, f"Round {number}'s sample")

    def read_trees(
        self, saved: list[schema.Tree], number: int, sample: Positions | None
    ) -> tuple[Tree, ...]:
        problem, count = self.problem, self.problem.trees_per_round
        require(len(saved) == count, f"A round has {len(saved)} trees, and needs {count}.")
        place = Address(number) if problem.settings.algorithm.is_ensemble else RUN
        return tuple(
            read_tree(problem, tree, place.in_class(index, count), sample, self.reweighs_rows)
            for index, tree in enumerate(saved)
        )

    def may_stop_early(self, run: Any) -> bool:
        """Whether the run has a reason for fewer rounds than n_estimators."""
        return False


def family_of(algorithm: Algorithm) -> type[Family]:
    family: type[Family] = algorithm.module_in(__name__).FAMILY
    return family


@cache
def file_type() -> Any:
    """The whole file: its heading, and then the rounds and the keys of any family."""
    families = dict.fromkeys(map(family_of, ALGORITHMS.values()))
    opening, closing = (
        {name: kind for family in families for name, kind in getattr(family, side)}
        for side in ("opening", "closing")
    )
    keys: list[Any] = [
        ("algorithm", Literal[tuple(ALGORITHMS)]),
        *((name, kind | None, None) for name, kind in opening.items()),
        ("rounds", list[reduce(or_, (family.saved_round for family in families))]),  # type: ignore[misc]
        *((name, kind | None, None) for name, kind in closing.items()),
        ("replaced", list[schema.Replaced], []),
        ("results", schema.Results),
    ]
    described = {"__doc__": schema.Heading.__doc__}
    return defstruct("Trace", keys, bases=(schema.Heading,), namespace=described, kw_only=True)
