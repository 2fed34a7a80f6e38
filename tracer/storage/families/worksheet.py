"""An exercise without trees in a file: every figure, by its address."""

import math
from collections.abc import Sequence
from typing import Any

from tracer.engine.running import solve
from tracer.steps.families.worksheet import Worksheet
from tracer.steps.runs import Run
from tracer.storage import schema
from tracer.storage.families import Family
from tracer.storage.faults import require
from tracer.storage.numbers import write_number


class WorksheetFamily(Family):
    """The figures follow from the settings at once, so they are checked by working them again."""

    closing = (("figures", dict[str, float | str | schema.Logarithm]),)

    def write_own_keys(self, run: Worksheet, lists_all: bool) -> dict[str, Any]:
        problem, figures = self.problem, dict[str, Any]()
        for address, value in run.figures_at_end():
            is_choice = address in run.contests or problem.is_class(address)
            figures[str(address)] = str(value) if is_choice else write_number(problem, value)
        return {"figures": figures}

    def read_run(self, saved: Any, rounds: Sequence[Any]) -> Run:
        require(saved.figures and not rounds, f"{saved.algorithm} has figures, and no rounds.")
        run = self.worked_again(saved)
        assert isinstance(run, Worksheet)
        worked = self.write_own_keys(run, lists_all=True)["figures"]
        for address, figure in saved.figures.items():
            require(_agree(figure, worked.get(address)), f"{address[:60]} doesn't fit its data.")
        return run

    def worked_again(self, saved: Any) -> Run:
        return solve(self.problem)


def _agree(saved: Any, worked: Any) -> bool:
    first, second = (getattr(figure, "value", figure) for figure in (saved, worked))
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-12)
    return bool(first == second)
