"""Scores: the mean squared error, R², accuracy and error rates."""

from collections.abc import Iterator, Mapping

import numpy as np

from tracer.arithmetic import Array, Number, Positions
from tracer.data.dataset import Dataset
from tracer.document.blocks import Block
from tracer.expressions import Expression, Symbol, Words
from tracer.narration.narrator import Narrator
from tracer.narration.printing import Format
from tracer.narration.sums import Terms
from tracer.scoring.averages import mean


def squared_error(
    n: Narrator,
    name: str,
    data: Dataset,
    rows: Positions,
    values: Array,
    spell: Format,
    scores: Mapping[str, Number],
    address: str,
) -> Iterator[Block]:
    terms, score = Terms(n, rows, n.problem.weights_of(data), data), scores[address]
    squares = (n.problem.targets_of(data)[terms.rows] - values[terms.rows]) ** 2
    loss = n.format("loss", (), size=score)

    def square(row: int) -> Expression:
        return (n.values.number(data.target, row) - spell(values[row])) ** 2

    working = terms.mean(square, squares, loss) if score else None
    yield from n.work(_named(name, data), working, loss(score), address=address)


def _named(name: str, data: Dataset) -> Words:
    return Words(f"{name}, weighted" if data.weights else name)


def r_squared(
    n: Narrator, name: str, data: Dataset, scores: Mapping[str, Number], part: str
) -> Iterator[Block]:
    if f"{part}_r2" not in scores:
        return
    y, weights = n.problem.targets_of(data), n.problem.weights_of(data)
    variance, error = mean((y - mean(y, weights)) ** 2, weights), scores[f"{part}_mse"]
    top, bottom = (n.format("loss", (), size=value)(value) for value in (error, variance))
    formula = 1 - Symbol("MSE") / Symbol("Var")(n.letters.target) if n.once("r2") else None
    result = n.format("score", (), size=1)(scores[f"{part}_r2"])
    yield from n.work(Words(f"{name} R²"), 1 - top / bottom, result, formula, f"{part}_r2")


def error_rate(
    n: Narrator,
    name: str,
    data: Dataset,
    rows: Positions,
    values: Array,
    scores: Mapping[str, Number],
    address: str,
) -> Iterator[Block]:
    """The share of rows that are wrong, or for an accuracy the share that are right."""
    terms = Terms(n, rows, n.problem.weights_of(data), data)
    is_right = n.problem.targets_of(data)[terms.rows] == values[terms.rows]
    counted = terms.weights[is_right if address.endswith("accuracy") else ~is_right]
    working = terms.weight(np.sum(counted)) / terms.total_weight
    result = n.format("score", [scores[address]], size=1)(scores[address])
    yield from n.work(_named(name, data), working, result, address=address)
