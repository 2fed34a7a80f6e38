"""AdaBoost, as users see it."""

from typing import TYPE_CHECKING, Any

from tracer.basics.arithmetic import Number
from tracer.steps.families.adaboost import AdaRound
from tracer.steps.families.adaboost_listed import ListedRound
from tracer.steps.problem import Problem
from tracer.views.families import Family, tree_predictions
from tracer.views.rounds import Round
from tracer.views.values import by_row, outcomes, plain, plain_array

if TYPE_CHECKING:
    import pandas as pd


class AdaBoostRound(Round):
    """A learner of AdaBoost, with its say and the weights that it leaves."""

    _record: AdaRound

    @property
    def learner(self) -> str | None:
        """Which of the listed `learners` the round took, or None if it grew a tree."""
        record = self._record
        return (
            self._problem.learners.names[record.learner]
            if isinstance(record, ListedRound)
            else None
        )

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


def _row_columns(problem: Problem, record: AdaRound, score: int) -> dict[str, Any]:
    if isinstance(record, ListedRound):
        said = {"prediction": outcomes(problem, problem.learners.outputs[record.learner])}
    else:
        said = tree_predictions(problem, record, score)
    return said | {
        "weight_before": plain_array(problem, record.before),
        "weight": plain_array(problem, record.weights),
    }


FAMILY = Family(AdaBoostRound, ("error", "alpha"), _row_columns)
