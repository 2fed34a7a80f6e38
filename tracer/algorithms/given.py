"""Reading the given values that are not plain numbers: splits, features, classes and samples."""

from typing import Any

import numpy as np

from tracer.basics.arithmetic import Positions
from tracer.basics.errors import TracerError, did_you_mean
from tracer.scoring.scan import Scorer
from tracer.scoring.splits import Split, read_split, write_split
from tracer.settings.kinds import NAMES, ROW_LIST
from tracer.steps.problem import Problem


def split(scorer: Scorer, node: str, rows: Positions, computed: Split | None) -> Split | None:
    """The split that is given for a node. "none" makes it a leaf."""
    columns = scorer.problem.data.features

    def read(value: Any) -> Split | None:
        if _means_leaf(value):
            return None
        written = read_split(value, columns)
        if sum(len(child) > 0 for child in scorer.divide(written, rows)) < 2:
            raise TracerError(f'"{write_split(written, columns)}" sends all its rows one way.')
        return written

    return scorer.problem.givens.take(f"{node}.split", computed, read)


def must_split(problem: Problem, node: str) -> bool:
    return not _means_leaf(problem.givens.values.get(f"{node}.split"))


def _means_leaf(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ("none", "leaf"))


def features(problem: Problem, node: str, computed: tuple[int, ...]) -> tuple[int, ...]:
    names = [feature.name for feature in problem.data.features]

    def read(value: Any) -> tuple[int, ...]:
        items = NAMES.read(value)
        listed = [name for item in items for name in ([item] if item in names else item.split(","))]
        for name in map(str.strip, listed):
            if name not in names:
                raise TracerError(f'There is no feature "{name}". {did_you_mean(name, names)}')
        if not listed:
            raise TracerError("It must name at least one feature.")
        return tuple(sorted({names.index(name.strip()) for name in listed}))

    return problem.givens.take(f"{node}.features", computed, read)


def value(problem: Problem, node: str, computed: Any) -> Any:
    is_class = problem.criterion.task == "classification"
    read = problem.class_code if is_class else problem.givens.read_number
    return problem.givens.take(f"{node}.value", computed, read)


def sample(problem: Problem, prefix: str, drawn: Positions | None) -> Positions | None:
    """The rows that a round learns from, or None for all of them."""

    def read(value: Any) -> Positions:
        position_of = {number: place for place, number in enumerate(problem.data.numbers.tolist())}
        numbers = ROW_LIST.read(value)
        for number in numbers:
            if number not in position_of:
                raise TracerError(
                    f"Row {number} is not a training row. Rows count from 1, and keep their "
                    "numbers when others are dropped or held out."
                )
        return np.array([position_of[number] for number in numbers])

    return problem.givens.take(f"{prefix}sample", drawn, read)
