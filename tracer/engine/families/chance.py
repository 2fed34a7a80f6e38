"""The recorder of chances."""

from collections.abc import Mapping
from typing import Any

from tracer.basics import limits
from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.engine.families.worksheet import WorksheetRecorder
from tracer.steps.families.chance import sampling_of, votes_of
from tracer.steps.problem import Problem


class Recorder(WorksheetRecorder):
    @classmethod
    def own_table(cls, data: Any, target: Any, chosen: Mapping[str, Any]) -> Dataset:
        return Dataset.without_rows({}, ())

    @classmethod
    def check(cls, problem: Problem) -> None:
        settings = problem.settings
        members, error = settings.members or (), settings.error or ()
        if not all(isinstance(count, int) for count in members):
            raise TracerError("For chance, members are numbers of members, such as 5,10.")
        if bool(members) != bool(error):
            raise TracerError(
                "members and error go together, as in --members 5,10 --error 0.1,0.2. "
                "If each member has an error of its own, list them in --errors alone."
            )
        if not (settings.rows or members or settings.errors):
            raise TracerError(
                "chance needs --rows, or --members with --error, or --errors. "
                "See: tracer chance --help"
            )
        if settings.max_samples and not settings.rows:
            raise TracerError("max_samples is the size of a sample, so it needs --rows.")
        if max(len(members) * len(error), len(settings.rows or ())) > limits.CHANCE_CASES:
            raise TracerError(f"chance works up to {limits.CHANCE_CASES} cases at a time.")
        if len(settings.errors or ()) > limits.UNLIKE_MEMBERS:
            raise TracerError(
                f"errors may list up to {limits.UNLIKE_MEMBERS} members. "
                "For more, give --members and one --error for all."
            )

    def exercise(self) -> tuple[Any, ...]:
        return sampling_of(self.settings), votes_of(self.settings)
