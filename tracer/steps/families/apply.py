"""The record of given trees."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tracer.basics.arithmetic import Number, Positions
from tracer.data.dataset import Rows
from tracer.data.table import quoted
from tracer.scoring.averages import mean
from tracer.steps.families.committees import Committee
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Figure, Prediction
from tracer.steps.trees import Tree, walk


class AppliedRun(Committee):
    """Its data may have no target, or even no rows."""

    @property
    def is_fitted(self) -> bool:
        return self.problem.data.is_labelled

    @property
    def has_importances(self) -> bool:
        return False

    @property
    def is_ensemble(self) -> bool:
        return len(self.rounds) > 1

    def stages(self, rows: Rows) -> Iterator[Prediction]:
        data, matrix = self.problem.data, self.problem.inputs_of(rows)
        if not data.is_labelled:
            for tree in self.trees:
                self._require_branches(tree, rows)
        if self.is_ensemble:
            return super().stages(rows)
        tree, has_shares = self.trees[0], data.classes and data.is_labelled
        shares = tree.class_shares(matrix) if has_shares else None
        return iter([Prediction(tree.predict(matrix), shares)])

    def predict_training_rows(self) -> Prediction:
        if self.is_ensemble:
            return super().predict_training_rows()
        return self.predict(self.problem.data)

    def figures_after_trees(self, number: int) -> Iterator[Figure]:
        return super().figures_after_trees(number) if self.is_ensemble else iter(())

    @cached_property
    def scores(self) -> dict[str, Number]:
        return super().scores if self.is_fitted else {}

    def own_scores(self) -> dict[str, Number]:
        problem = self.problem
        if not problem.data.classes:
            return {}
        return {"error_rate": mean(self.errors(problem.data, self.fitted.values), problem.weights)}

    def _require_branches(self, tree: Tree, rows: Rows) -> None:
        """Without labelled rows, a node has no value of its own to fall back on."""
        places = {id(node): place for place, node in walk(tree.root, tree.place.root)}
        for node, stranded in tree.destinations(self.problem.inputs_of(rows)):
            if node.children and node.best and np.size(stranded):
                column, row = rows.features[node.best.feature], stranded[0]
                raise self.problem.written_nodes[places[id(node)]].line.fault(
                    f"{column.name} lacks a branch for {quoted(column.text(row))}, which row "
                    f"{rows.numbers[row]} of those to predict needs."
                )


def wrong_rows(leaf: PlacedNode) -> Positions:
    """Those of a leaf's rows that are not of its class."""
    return leaf.rows.compress(leaf.problem.y[leaf.rows] != leaf.record.value)
