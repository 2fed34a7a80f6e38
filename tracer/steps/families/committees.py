"""Trees that each have an equal say, as in bagging or among given trees."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.kinds import Kind
from tracer.data.dataset import Rows
from tracer.scoring.averages import majority
from tracer.steps.runs import Figure, Prediction, Run
from tracer.steps.trees import Tree


class Committee(Run):
    @property
    def has_proximities(self) -> bool:
        return self.is_ensemble

    def ballot(self, tree: Tree, matrix: Array, rows: Any = None) -> Array:
        """What a tree adds to the tally: its number, a vote for one class, or its class shares.

        `rows` says which training rows the matrix holds, if it holds those.
        """
        problem = self.problem
        if problem.data.classes and problem.settings.voting == "probability":
            return tree.class_shares(matrix)
        said = tree.predict(matrix) if rows is None else self.said(tree, rows)
        if not problem.data.classes:
            return said[None]
        codes = np.arange(len(problem.data.classes))[:, None]
        return problem.arithmetic.array(np.where(said == codes, 1, 0))

    def said(self, tree: Tree, rows: Any = ...) -> Array:
        """A tree's prediction of these training rows."""
        if tree not in self._said:
            self._said[tree] = tree.predict(self.problem.matrix)
        return self.as_assumed(tree.place, Kind.PREDICTION, self._said[tree][rows].copy(), rows)

    @cached_property
    def _said(self) -> dict[Tree, Array]:
        """Kept, as the training error and the out-of-bag error both need every tree's."""
        return {}

    def predict_training_rows(self) -> Prediction:
        tally = sum(self.ballot(tree, self.problem.matrix, ...) for tree in self.trees)
        return self._combined(tally, len(self.rounds))

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        matrix = self.problem.inputs_of(rows)
        tally: Any = 0
        for trees, round_ in enumerate(self.rounds, start=1):
            tally = tally + self.ballot(round_.tree, matrix)
            yield self._combined(tally, trees)

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        predictions = self.labelled(self.said(self.rounds[number - 1].tree))
        return self.row_figures(Address(number), Kind.PREDICTION, predictions)

    def _combined(self, tally: Any, trees: Any) -> Prediction:
        problem = self.problem
        if not problem.data.classes:
            return Prediction(problem.arithmetic.carry("prediction", tally[0] / trees))
        shares = problem.arithmetic.carry("probability", tally / trees)
        return Prediction(majority(tally, problem.favourite_class), shares, tally)
