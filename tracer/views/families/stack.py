"""A stack: no rounds, and a table of rows that is the meta-learner's."""

from typing import Any

from tracer.steps.families.stack import StackRun
from tracer.views.families import Family
from tracer.views.values import outcomes


def _columns(run: StackRun) -> dict[str, Any]:
    problem = run.problem
    said = {f"z{j}": outcomes(problem, z) for j, z in enumerate(run.Z, start=1)}
    return {"fold": run.fold_numbers, **said, "prediction": outcomes(problem, run.fitted.values)}


FAMILY = Family(columns_of_run=_columns)
