"""What differs between families of algorithms. Each has a module here, with its `FAMILY`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tracer.steps.problem import Problem
from tracer.steps.runs import Run
from tracer.views.rounds import Round
from tracer.views.values import outcomes


def tree_predictions(problem: Problem, record: Any, score: int) -> dict[str, Any]:
    return {"prediction": outcomes(problem, record.trees[score].predict(problem.matrix))}


class Family(NamedTuple):
    """The defaults suit a family that has nothing but trees.

    round          the view of a round
    round_columns  the members of that view which the table of "rounds" lists
    row_columns    the columns of the table of "rows", for one tree of a round's record
    init           `trace.init`, from the run
    columns_of_run the columns of the table of "rows", for a family that has no rounds
    """

    round: type[Round] = Round
    round_columns: tuple[str, ...] = ()
    row_columns: Callable[[Problem, Any, int], dict[str, Any]] = tree_predictions
    init: Callable[[Any], Any] = lambda run: None
    columns_of_run: Callable[[Any], dict[str, Any]] | None = None


def family_of(run: Run) -> Family:
    family: Family = run.problem.settings.algorithm.module_in(__name__).FAMILY
    return family
