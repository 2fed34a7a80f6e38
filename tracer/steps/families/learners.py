"""The learners that AdaBoost is given to choose from, and what each says of any rows."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from tracer.basics import limits
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.errors import TracerError
from tracer.basics.sentences import in_english
from tracer.data.dataset import Rows
from tracer.data.table import quoted
from tracer.data.words import index_of, number_in, truth_of
from tracer.scoring.reading_rules import read_rules
from tracer.scoring.rules import Compound, Constant, Predictions, Rule, Test, every_rule

if TYPE_CHECKING:
    from tracer.steps.problem import Problem

_JOINS = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}


class Learners:
    """A rule predicts the positive class where it holds, and the other class elsewhere."""

    def __init__(self, problem: "Problem") -> None:
        self._problem, self._classes = problem, problem.data.classes
        most = min(limits.LEARNERS, limits.CELLS // len(problem.data))
        self.rules = tuple(islice(self._listed(), most + 1))
        if len(self.rules) > most:
            raise TracerError(f"There are more than {most:,} learners, the limit. List fewer.")
        self.names = tuple(map(in_english, self.rules))

    def __len__(self) -> int:
        return len(self.rules)

    def shown(self, index: int) -> str:
        """Its name in the student's language. `names` are what figures and settings call them."""
        return str(self.rules[index])

    def says(self, index: int, rows: Rows) -> Positions:
        rule = self.rules[index]
        if isinstance(rule, Predictions):
            return self._named_classes(rule, rows)
        if len(self._classes) > 2:
            raise TracerError(
                f"The rule {quoted(in_english(rule))} tells two classes apart, and there are "
                f"{len(self._classes)}. List columns of predictions."
            )
        positive = self._problem.positive_class
        return np.where(self._holds(rule, rows), positive, 1 - positive)

    @cached_property
    def outputs(self) -> Array:
        """A line for each learner, with what it says of each training row."""
        return np.array([self.says(index, self._problem.data) for index in range(len(self))])

    @cached_property
    def is_wrong(self) -> Array:
        return np.asarray(self.outputs != self._problem.y)

    @cached_property
    def dominators(self) -> list[Positions]:
        """For each learner, those whose mistakes its own strictly contain."""
        wrong = self.is_wrong.astype(np.float32)
        shared, counts = wrong @ wrong.T, wrong.sum(axis=1)
        return [
            np.flatnonzero((shared[j] == counts) & (counts < counts[j])) for j in range(len(self))
        ]

    @property
    def has_rules(self) -> bool:
        return not all(isinstance(rule, Predictions) for rule in self.rules)

    @property
    def uses_predictions(self) -> bool:
        """If so, the model has nothing to say of the points between the rows."""
        return any(isinstance(part, Predictions) for part in self._parts)

    @property
    def thresholds(self) -> list[float]:
        return [value for part in self._parts if isinstance(part, Test) for value in part.values]

    @cached_property
    def _parts(self) -> list[Rule]:
        parts = list(self.rules)
        for part in parts:
            parts += part.parts if isinstance(part, Compound) else ()
        return parts

    def index_of(self, given: Any) -> int:
        """A learner is known by its name, or by its number in the list."""
        text = str(given).strip()
        number = number_in(text)
        if number is None or (isinstance(given, str) and text in self.names):
            names = list(map(in_english, read_rules(text, self._problem.data.features)))
            number = self.names.index(names[0]) + 1 if names[0] in self.names else None
        if number not in range(1, len(self) + 1):
            raise TracerError(f"It must be one of the learners, or its number, 1 to {len(self)}.")
        assert number is not None
        return int(number) - 1

    def _listed(self) -> Iterator[Rule]:
        features = self._problem.data.features
        for text in self._problem.settings.learners or ():
            if text.strip().lower() == "all" and all(text != each.name for each in features):
                yield from every_rule(self._problem)
            else:
                yield from read_rules(text, features)

    def _holds(self, rule: Rule, rows: Rows) -> Array:
        match rule:
            case Test():
                return rule.holds(rows)
            case Predictions():
                return np.asarray(self._named_classes(rule, rows) == self._problem.positive_class)
            case Constant():
                return np.full(len(rows), rule.is_true)
        parts = [self._holds(part, rows) for part in rule.parts]
        return ~parts[0] if rule.word == "not" else reduce(_JOINS[rule.word], parts)

    def _named_classes(self, rule: Predictions, rows: Rows) -> Positions:
        """Cells name classes. Of two, a word for yes or no may stand for the positive or other."""
        column, positive = rows.features[rule.feature], self._problem.positive_class
        cells = [column.text(row) for row in range(len(rows))]
        codes = {cell: index_of(cell, self._classes) for cell in dict.fromkeys(cells)}
        if None in codes.values() and len(self._classes) == 2:
            truths = {cell: truth_of(cell) for cell in codes}
            if None not in truths.values():
                codes = {cell: positive if truths[cell] else 1 - positive for cell in codes}
        for cell, code in codes.items():
            if code is None:
                raise TracerError(
                    f"The learner {quoted(rule.name)} is a column of predictions, but row "
                    f"{rows.numbers[cells.index(cell)]} holds {quoted(cell)}, which is no class of "
                    f'{self._problem.data.target.name}. For a rule, write "{rule.name} = {cell}".'
                )
        return np.array([codes[cell] for cell in cells], dtype=np.intp)
