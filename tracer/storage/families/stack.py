"""A stack in a file: its own figures, and each model that it fitted as a trace within the trace."""

from collections.abc import Mapping
from typing import Any

import msgspec

from tracer.algorithms.stacking import stacking
from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.engine.families.members import problem_of
from tracer.engine.families.stack import Recorder
from tracer.steps.runs import Run
from tracer.storage.families import file_type
from tracer.storage.families.worksheet import WorksheetFamily
from tracer.storage.faults import require
from tracer.storage.loading import read_run
from tracer.storage.saving import saved_trace
from tracer.storage.settings import read_settings


class Stack(WorksheetFamily):
    """A model's trace has no data, since its rows follow from the stack's."""

    opening = (("models", dict[str, dict[str, Any]]),)

    def write_own_keys(self, run: Any, lists_all: bool) -> dict[str, Any]:
        traces = {
            str(place): saved_trace(own, own.problem.settings, None, has_data=False)
            for place, own in run.inner.items()
        }
        return super().write_own_keys(run, lists_all) | {"models": traces}

    def worked_again(self, saved: Any) -> Run:
        """The models are read, and only the figures that join them are worked out."""

        def read(place: Address, model: Mapping[str, Any], table: Dataset) -> Run:
            require(str(place) in (saved.models or ()), "Its model is missing.")
            try:
                own = msgspec.convert(saved.models[str(place)], file_type())
            except (ValueError, OverflowError, msgspec.ValidationError) as error:
                raise TracerError(f"{error}.") from None
            require(own.algorithm == model["algorithm"], "Its model is of another algorithm.")
            settings = read_settings(own.algorithm, own.settings, table)
            require(
                settings.arithmetic == self.problem.settings.arithmetic, "Its arithmetic differs."
            )
            return read_run(problem_of(self.problem, settings, table), own)

        recorder = Recorder(self.problem)
        recorder.fit = read
        return recorder.follow(stacking)


FAMILY = Stack
