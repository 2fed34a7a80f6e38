"""Scores: the mean squared error, R², accuracy and error rates."""

from collections.abc import Mapping

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.expressions import Expression, Symbol, Words
from tracer.data.dataset import Dataset
from tracer.document.blocks import Block
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import Narrator
from tracer.scoring.averages import mean


class ScoreWorking:
    """The scores of some rows of a table. `values` has a prediction for each row of the table."""

    def __init__(
        self,
        n: Narrator,
        scores: Mapping[str, Number],
        data: Dataset,
        rows: Positions,
        values: Array,
    ) -> None:
        self.n, self.scores, self.data, self.values = n, scores, data, values
        self.y, self.weights = n.problem.targets_of(data), n.problem.weights_of(data)
        self.terms = Terms(n, rows, self.weights, data)

    def squared_error(self, name: str, address: str, spell: Format) -> list[Block]:
        n, rows, score = self.n, self.terms.rows, self.scores[address]
        squares = (self.y[rows] - self.values[rows]) ** 2
        loss = n.format("loss", (), size=score)

        def square(row: int) -> Expression:
            return (n.values.number(self.data.target, row) - spell(self.values[row])) ** 2

        working = self.terms.mean(square, squares, loss) if score else None
        return n.work(score_name(name, self.data), working, loss(score), address=address)

    def r_squared(self, name: str, part: str) -> list[Block]:
        """`part` is "train" or "test". Targets that are all equal have no R²."""
        n, address = self.n, f"{part}_r2"
        if address not in self.scores:
            return []
        error = self.scores[f"{part}_mse"]
        variance = mean((self.y - mean(self.y, self.weights)) ** 2, self.weights)
        top, bottom = (n.format("loss", (), size=value)(value) for value in (error, variance))
        formula = 1 - Symbol("MSE") / Symbol("Var")(n.letters.target) if n.once("r2") else None
        result = n.format("score", (), size=1)(self.scores[address])
        return n.work(Words(name), 1 - top / bottom, result, formula, address)

    def accuracy(self, name: str, address: str) -> list[Block]:
        return self._share(name, address, self.y == self.values)

    def error_rate(self, name: str, address: str) -> list[Block]:
        return self._share(name, address, self.y != self.values)

    def _share(self, name: str, address: str, is_counted: Array) -> list[Block]:
        n, terms, score = self.n, self.terms, self.scores[address]
        counted = np.sum(terms.weights[is_counted[terms.rows]])
        working = terms.weight(counted) / terms.total_weight
        result = n.format("score", [score], size=1)(score)
        return n.work(score_name(name, self.data), working, result, address=address)


def score_name(name: str, data: Dataset) -> Words:
    return Words(f"{name}, weighted" if data.weights else name)
