"""The recorder of a vote among members whose predictions are given."""

from collections.abc import Mapping
from typing import Any

from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.data.members import listed_probabilities, read_members
from tracer.data.table import quoted
from tracer.data.words import first_if_positive
from tracer.engine.families.worksheet import WorksheetRecorder
from tracer.settings.declared import Settings
from tracer.steps.families.vote import Members, VoteRun
from tracer.steps.problem import Problem


class Recorder(WorksheetRecorder):
    record = VoteRun

    @classmethod
    def own_table(cls, data: Any, target: Any, chosen: Mapping[str, Any]) -> Dataset | None:
        settings = Settings(**chosen)
        if settings.probabilities:
            return listed_probabilities(settings)
        return None if data is None else read_members(data, target, settings)

    @classmethod
    def implied_by(cls, table: Dataset, settings: Settings) -> dict[str, Any]:
        """Classes that are listed keep the meaning of their order."""
        return {} if settings.classes else first_if_positive(table.classes)

    @classmethod
    def check(cls, problem: Problem) -> None:
        settings, members = problem.settings, Members(problem, problem.data)
        names, weights, errors = members.names, settings.weights, settings.errors
        if len(names) < 2:
            raise TracerError("A vote needs two members or more. A table has a column for each.")
        if weights and errors:
            raise TracerError("errors give the members their weights, so leave weights out.")
        for setting, values in (("weights", weights), ("errors", errors)):
            if values and len(values) != len(names):
                raise TracerError(
                    f"{setting} lists {len(values)}, but there are {len(names)} members: "
                    f"{quoted(', '.join(names))}. A column of true values needs --target."
                )
        if weights and not any(weights):
            raise TracerError("The weights are all 0, so no member has a vote.")
        for name, error in zip(names, errors or (), strict=False):
            if error in (0, 1):
                raise TracerError(
                    f"The error of {quoted(name)} is {float(error):g}, which makes its α infinite. "
                    "An error must be above 0 and below 1."
                )
        if members.are_probabilities or not members.classes:
            _check_for_mean(members, settings)

    def exercise(self) -> tuple[Any, ...]:
        problem = self.problem
        errors = list(map(self.arithmetic.number, self.settings.errors or ()))
        y = problem.y if problem.data.is_labelled else None
        return Members(problem, problem.data), errors, problem.halves_alpha, y


def _check_for_mean(members: Members, settings: Settings) -> None:
    for name, weight in zip(members.names, settings.weights or (), strict=False):
        if weight < 0:
            raise TracerError(f"The weight of {quoted(name)} is below 0, which a mean can't take.")
    for name, error in zip(members.names, settings.errors or (), strict=False):
        if error * members.classes >= members.classes - 1:
            raise TracerError(
                f"The error of {quoted(name)} is no better than chance, so its α is not above 0, "
                "which a mean can't take."
            )
