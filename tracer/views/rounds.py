"""A round of each family of algorithms."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tracer.basics.arithmetic import Number
from tracer.document.blocks import Document
from tracer.narration.words import counted
from tracer.solutions.solution import Solution
from tracer.steps.adaboost import AdaRound
from tracer.steps.bagging import BagRound
from tracer.steps.boosting import BoostRound
from tracer.views.display import Displayed
from tracer.views.trees import Tree
from tracer.views.values import by_row, plain, row_numbers

if TYPE_CHECKING:
    import pandas as pd


class Round(Displayed):
    """One round of an ensemble. A single tree has one too."""

    def __init__(self, solution: Solution, number: int) -> None:
        self._solution, self._number = solution, number
        self._problem = solution.run.problem
        self._record: Any = solution.run.rounds[number - 1]

    def __repr__(self) -> str:
        trees = counted(len(self.trees), "tree")
        return f"<Round {self._number} of {self._problem.settings.algorithm.name}: {trees}>"

    def __getattr__(self, name: str) -> Any:
        """Reached only for a member that this round lacks."""
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "tree":
            raise AttributeError("This round has a tree for each class. Use its trees.")
        members = ", ".join(member for member in dir(self) if not member.startswith("_"))
        algorithm = self._problem.settings.algorithm.name
        raise AttributeError(f'A round of {algorithm} has no "{name}". It has: {members}.')

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """One tree, or in gradient boosting of many classes one for each class, sorted."""
        return tuple(Tree(self._solution, tree) for tree in self._record.trees)

    @property
    def tree(self) -> Tree:
        """The round's tree, where it has only one."""
        if len(self.trees) > 1:
            raise AttributeError("tree")
        return self.trees[0]

    def _document(self) -> Document:
        from tracer.narration.documents import narrate_round

        return narrate_round(self._solution.run, self._solution.showing, self._number)


class BaggingRound(Round):
    """A tree of bagging or of a forest, with its bootstrap sample."""

    _record: BagRound

    @property
    def sample(self) -> tuple[int, ...]:
        """Row numbers, in the order that they were drawn."""
        return row_numbers(self._problem, self._record.sample)

    @property
    def out_of_bag(self) -> tuple[int, ...]:
        """The numbers of the rows that were never drawn, ascending."""
        return tuple(sorted(row_numbers(self._problem, self._record.is_out_of_bag)))


class BoostingRound(Round):
    """A round of boost or xgboost. With many classes, figures by row have a column for each."""

    _record: BoostRound

    @property
    def residuals(self) -> "pd.Series[Any] | pd.DataFrame":
        """The pseudo-residuals that the round fitted, by row number."""
        lines = np.array([tree.targets.values for tree in self._record.trees])
        return by_row(self._problem, lines, "residual")

    @property
    def predictions(self) -> "pd.Series[Any] | pd.DataFrame":
        """Fₘ, by row number. For classes these are scores, such as log-odds."""
        return by_row(self._problem, self._record.fit.F, "prediction")

    @property
    def loss(self) -> Number:
        """The mean loss after the update. For squared error, the MSE."""
        return plain(self._problem, self._record.loss)


class AdaBoostRound(Round):
    """A learner of AdaBoost, with its say and the weights that it leaves."""

    _record: AdaRound

    @property
    def error(self) -> Number:
        """ε, the weighted error."""
        return plain(self._problem, self._record.error)

    @property
    def alpha(self) -> Number:
        """α, the learner's say."""
        return plain(self._problem, self._record.alpha)

    @property
    def weights(self) -> "pd.Series[Any] | pd.DataFrame":
        """The weights after the update, by row number."""
        return by_row(self._problem, self._record.weights[None], "weight")


def rounds_of(solution: Solution) -> tuple[Round, ...]:
    views: dict[type, type[Round]] = {
        BagRound: BaggingRound,
        BoostRound: BoostingRound,
        AdaRound: AdaBoostRound,
    }
    records = enumerate(solution.run.rounds, start=1)
    return tuple(views.get(type(record), Round)(solution, number) for number, record in records)
