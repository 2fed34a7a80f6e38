"""The recorder of splits that are given as class counts."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from tracer.basics.errors import TracerError, require_known
from tracer.data.dataset import Dataset
from tracer.engine.families.worksheet import WorksheetRecorder
from tracer.scoring.criteria import CRITERIA
from tracer.settings.declared import BY_VALIDATION
from tracer.steps.estimates import estimate
from tracer.steps.families.split import SplitRun, criteria_of, nodes_and_splits
from tracer.steps.problem import Problem


class Recorder(WorksheetRecorder):
    record = SplitRun

    @classmethod
    def own_table(cls, data: Any, target: Any, chosen: Mapping[str, Any]) -> Dataset:
        """Each split is a feature, and its branches are that feature's categories."""
        if (method := chosen.get("prune")) in BY_VALIDATION:
            raise TracerError(
                f"prune {method} needs validation rows, so it is for tree and apply. "
                "For counts, use pessimistic, c45 or normal."
            )
        if method and not chosen.get("splits"):
            raise TracerError('prune needs the counts of each branch, such as "5,1|2,3|4,2".')
        nodes, splits = nodes_and_splits(chosen.get("splits"))
        count = len(nodes[0].parent)
        classes = chosen.get("classes") or [f"C{number}" for number in range(1, count + 1)]
        if len(classes) != count:
            raise TracerError(f"classes names {len(classes)}, but the counts are of {count}.")
        return Dataset.without_rows({split.name: split.branches for split in splits}, classes)

    @classmethod
    def check(cls, problem: Problem) -> None:
        for_classes = [name for name, own in CRITERIA.items() if own.task == "classification"]
        for name in problem.settings.criteria:
            require_known("split", "criterion", name, for_classes)

    def exercise(self) -> tuple[Any, ...]:
        nodes, splits = nodes_and_splits(self.settings.splits)
        return (
            [np.array(node.parent) for node in nodes],
            [np.array(split.counts) for split in splits],
            criteria_of(self.problem),
            partial(estimate, self.problem) if self.settings.prune else None,
            self.settings.prune_tie == "cut",
        )
