"""Gradient boosting and XGBoost, as users see them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tracer.basics.arithmetic import Number
from tracer.steps.families.boosting import BoostRound, BoostRun
from tracer.steps.problem import Problem
from tracer.views.families import Family
from tracer.views.rounds import Round
from tracer.views.values import by_row, plain, plain_array

if TYPE_CHECKING:
    import pandas as pd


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


def _row_columns(problem: Problem, record: BoostRound, score: int) -> dict[str, Any]:
    lines = {"residual": record.trees[score].targets.values, "prediction": record.fit.F[score]}
    if record.fit.p is not None:
        lines["probability"] = record.fit.p[score]
    return {name: plain_array(problem, line) for name, line in lines.items()}


def _init(run: BoostRun) -> "Number | pd.Series[Any]":
    starts = [plain(run.problem, start) for start in run.init]
    if len(starts) == 1:
        return starts[0]
    import pandas as pd

    return pd.Series(starts, pd.Index(run.problem.data.labels, name="class"), name="init")


FAMILY = Family(BoostingRound, ("loss",), _row_columns, _init)
