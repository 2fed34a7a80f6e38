"""Finding the first node at which a run and a library's model part ways."""

import math
from typing import NamedTuple

import numpy as np

from tracer.engine.running import run_algorithm
from tracer.engine.setting_up import set_up
from tracer.fitted import scikit_models, xgboost_models
from tracer.fitted.training import training_data
from tracer.settings.resolve import read_choices
from tracer.steps.nodes import PlacedNode

XGBOOST_LEAST_GAIN = 1e-6


class Outcome(NamedTuple):
    """`verdict` is same, tie, zero gain, or else broken."""

    verdict: str
    where: str = ""
    nodes: int = 0


def run_of(algorithm, X, y, settings):
    return run_algorithm(set_up(algorithm, X, y, read_choices(algorithm, settings)))


def compare(case):
    model = case.fit()
    data = training_data(model, case.X, case.y, case.weights)
    if case.algorithm == "xgboost":
        fitted, precision = xgboost_models.read_model(model, data), 1e-5
    else:
        family = type(model).__name__.removesuffix("Regressor").removesuffix("Classifier")
        fitted, precision = scikit_models.read_model(model, family, data), 1e-9
    run = run_of(case.algorithm, case.X, case.y, case.settings)
    size, nodes = np.abs(case.y).max() or 1, 0
    for tree, theirs in zip(run.trees, fitted.trees, strict=False):
        for outcome in _differences(run.problem, tree, theirs, precision, size):
            return outcome._replace(nodes=nodes)
        nodes += len(theirs.nodes)
    if fitted.probabilities is None:
        is_same = np.allclose(run.fitted.values, fitted.outputs, rtol=0, atol=precision * size)
    else:
        is_same = np.allclose(run.fitted.probabilities, fitted.probabilities, 0, precision)
    return Outcome("same" if is_same else "broken", "predictions", nodes)


def _differences(problem, tree, theirs, precision, size):
    """The nodes are taken in the order in which the library made them."""
    root = PlacedNode.root(problem, tree, before_pruning=theirs.grown is not None)
    nodes = {node.place: node for node in root.walk()}
    turns = sorted((node for node in nodes.values() if node.children), key=lambda s: s.record.turn)
    is_best_first = bool(problem.settings.max_leaf_nodes and theirs.grown)
    is_pruned = theirs.grown is None
    for address, record in (theirs.grown or theirs.nodes).items():
        if is_best_first and address.path[-1:] == (1,):
            parent, ours = nodes[address.parent], turns.pop(0) if turns else None
            if ours is not parent:
                is_tie = ours and math.isclose(_worth(ours), _worth(parent), rel_tol=1e-9)
                yield _judged(parent, is_tie)
        node = nodes[address]
        if abs(node.record.summary.weight - record.weight) > precision * tree.targets.weights.sum():
            yield Outcome("broken", f"{address}.rows")
        if record.impurity is not None and not _is_close(
            node.record.summary.impurity, record, size
        ):
            yield Outcome("broken", f"{address}.impurity")
        was_searched = node.record.features is not None
        if theirs.state is not None and was_searched != record.was_searched:
            yield _judged(node, False)
        if record.split and not (node.record.best and _is_same(node, record.split)):
            yield _judged(node, _ties_with(node, record.split))
        if not is_best_first and bool(record.split) != bool(node.children):
            yield _judged(node, is_pruned and _has_tie_below(problem, tree, address))
    if is_best_first and turns:
        yield _judged(turns[0], False)
    leaves = {node.place: node for node in PlacedNode.root(problem, tree).leaves()}
    for address, record in theirs.nodes.items():
        if record.split is None:
            yield from _leaf_differences(leaves.get(address), address, record, precision * size)


def _leaf_differences(node, address, record, tolerance):
    if node is None:
        yield Outcome("broken", f"{address} after pruning")
    elif np.ndim(record.value) == 0:
        if abs(node.record.value - record.value) > tolerance * (1 + abs(record.value)):
            yield Outcome("broken", f"{address}.value")
    elif not np.allclose(
        node.record.summary.centre / node.record.summary.weight, record.value, 0, 1e-9
    ):
        yield Outcome("broken", f"{address}.value")
    elif node.record.value != record.value.argmax():
        is_tie = math.isclose(record.value[node.record.value], record.value.max(), rel_tol=1e-9)
        yield Outcome("tie" if is_tie else "broken", f"{address}.value")


def _judged(node, is_tie):
    record = node.record
    gains_nothing = record.gain is not None and abs(record.gain) <= node.margin(record.gain)
    if node.problem.settings.algorithm.name == "xgboost" and record.gain is not None:
        gains_nothing = record.gain <= XGBOOST_LEAST_GAIN
    if record.stop_reason in ("pure", "no_gain") or gains_nothing:
        return Outcome("zero gain", node.place)
    return Outcome("tie" if is_tie else "broken", node.place)


def _is_close(impurity, node, size):
    return math.isclose(impurity, node.impurity, rel_tol=1e-9, abs_tol=1e-12 * size**2)


def _is_same(node, split, ours=None):
    """XGBoost's thresholds are rounded to 32 bits, so there the rows that they part must agree."""
    ours = ours or node.record.best
    if split.comparison == "<=" or ours.feature != split.feature:
        return ours == split
    column = node.problem.data.matrix[split.feature][node.rows]
    return np.array_equal(column < ours.value, column.astype(np.float32) < split.value)


def _ties_with(node, split):
    return any(_is_same(node, split, tie.split) for tie in node.ties())


def _has_tie_below(problem, tree, address):
    """The library keeps no pruned branches, so a difference in one shows only at its top."""
    nodes = PlacedNode.root(problem, tree, before_pruning=True).walk()
    return any(node.tied for node in nodes if node.place.path[: len(address.path)] == address.path)


def _worth(node):
    return node.record.summary.weight * (node.record.gain or 0)
