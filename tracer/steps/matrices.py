"""Two square tables of a model: which classes it confuses, and which rows it keeps close."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.kinds import Kind
from tracer.data.dataset import Dataset, Rows
from tracer.steps.problem import Problem
from tracer.steps.runs import Figure, Run
from tracer.steps.trees import walk


def confusion_matrix(problem: Problem, data: Dataset, predicted: Array) -> Array:
    """The weight of the rows, with a line for each actual class and a column for each predicted."""
    classes = len(data.classes)
    matrix = problem.arithmetic.array(np.zeros((classes, classes)))
    np.add.at(matrix, (problem.targets_of(data), predicted), problem.weights_of(data))
    return matrix


def leaves_reached(run: Run, rows: Rows) -> Array:
    """A line for each tree, with the number of each row's leaf.

    A row that stops above the leaves, for want of a branch, has its node's number below zero.
    """
    matrix, lines = run.problem.inputs_of(rows), np.zeros((len(run.trees), len(rows)), dtype=int)
    for line, tree in zip(lines, run.trees, strict=True):
        numbers = {id(node): -n for n, (_, node) in enumerate(walk(tree.root, tree.place.root), 1)}
        numbers |= {id(leaf): number for number, leaf in enumerate(tree.leaves(), start=1)}
        for node, reaching in tree.destinations(matrix):
            line[reaching] = numbers[id(node)]
    return lines


def times_together(leaves: Array) -> Array:
    """For each two rows, the number of trees in which they reach one leaf."""
    return np.asarray(sum(line[:, None] == line for line in leaves))


def proximity_matrix(run: Run, leaves: Array) -> Array:
    return run.problem.arithmetic.array(times_together(leaves)) / len(leaves)


def compared_rows(run: Run, new_rows: Rows | None) -> Rows | None:
    """The rows that the addresses of proximities speak of: the data's, or else the new ones."""
    return (run.problem.data or new_rows) if run.has_proximities else None


def confusion_figures(run: Run) -> Iterator[Figure]:
    data = run.problem.data
    if data.classes and data.is_labelled and len(data):
        matrix = confusion_matrix(run.problem, data, run.fitted.values)
        for actual, predicted in product(range(len(matrix)), repeat=2):
            count = matrix[actual, predicted]
            yield confusion_address(actual, predicted), count if data.weights else int(count)


def confusion_address(actual: int, predicted: int) -> Address:
    return RUN.within("actual", actual + 1).within("predicted", predicted + 1).of(Kind.CONFUSION)


def proximity_address(first: int, second: int) -> Address:
    return RUN.within("from", first).within("to", second).of(Kind.PROXIMITY)


def proximity_addresses(rows: Rows, positions: Positions) -> list[Address]:
    pairs = combinations(sorted(rows.numbers[positions].tolist()), 2)
    return [proximity_address(*pair) for pair in pairs]


def matrix_figures(run: Run, new_rows: Rows | None, address: Address) -> dict[Address, Any]:
    """There is one for every pair, so these figures are found by address, and never listed."""
    if address.kind is Kind.CONFUSION:
        return dict(confusion_figures(run))
    rows, pair = compared_rows(run, new_rows), (address.part("from"), address.part("to"))
    if rows is None or not np.isin(pair, rows.numbers).all():
        return {}
    leaves = leaves_reached(run, rows)[:, [rows.numbers.tolist().index(n) for n in pair]]
    return {proximity_address(*pair): proximity_matrix(run, leaves)[0, 1]}
