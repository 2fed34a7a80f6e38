"""Finding the first node at which a run and a library's model part ways."""

import math
from typing import NamedTuple

import numpy as np

from tracer.algorithms.running import run_algorithm
from tracer.algorithms.setting_up import set_up
from tracer.fitted import scikit_models, xgboost_models
from tracer.fitted.training import training_data
from tracer.settings.resolve import read_choices
from tracer.steps.sites import Site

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
    root = Site.root(problem, tree, before_pruning=theirs.grown is not None)
    sites = {site.address: site for site in root.walk()}
    turns = sorted((site for site in sites.values() if site.children), key=lambda s: s.node.turn)
    is_best_first = bool(problem.settings.max_leaf_nodes and theirs.grown)
    is_pruned = theirs.grown is None
    for address, node in (theirs.grown or theirs.nodes).items():
        if is_best_first and address.endswith(".1"):
            parent, ours = sites[address[:-2]], turns.pop(0) if turns else None
            if ours is not parent:
                is_tie = ours and math.isclose(_worth(ours), _worth(parent), rel_tol=1e-9)
                yield _judged(parent, is_tie)
        site = sites[address]
        if abs(site.node.summary.weight - node.weight) > precision * tree.targets.weights.sum():
            yield Outcome("broken", f"{address}.rows")
        if node.impurity is not None and not _is_close(site.node.summary.impurity, node, size):
            yield Outcome("broken", f"{address}.impurity")
        was_searched = site.node.features is not None
        if theirs.state is not None and was_searched != node.was_searched:
            yield _judged(site, False)
        if node.split and not (site.node.best and _is_same(site, node.split)):
            yield _judged(site, _ties_with(site, node.split))
        if not is_best_first and bool(node.split) != bool(site.children):
            yield _judged(site, is_pruned and _has_tie_below(problem, tree, address))
    if is_best_first and turns:
        yield _judged(turns[0], False)
    leaves = {site.address: site for site in Site.root(problem, tree).leaves()}
    for address, node in theirs.nodes.items():
        if node.split is None:
            yield from _leaf_differences(leaves.get(address), address, node, precision * size)


def _leaf_differences(site, address, node, tolerance):
    if site is None:
        yield Outcome("broken", f"{address} after pruning")
    elif np.ndim(node.value) == 0:
        if abs(site.node.value - node.value) > tolerance * (1 + abs(node.value)):
            yield Outcome("broken", f"{address}.value")
    elif not np.allclose(site.node.summary.centre / site.node.summary.weight, node.value, 0, 1e-9):
        yield Outcome("broken", f"{address}.value")
    elif site.node.value != node.value.argmax():
        is_tie = math.isclose(node.value[site.node.value], node.value.max(), rel_tol=1e-9)
        yield Outcome("tie" if is_tie else "broken", f"{address}.value")


def _judged(site, is_tie):
    node = site.node
    gains_nothing = node.gain is not None and abs(node.gain) <= site.margin(node.gain)
    if site.problem.settings.algorithm == "xgboost" and node.gain is not None:
        gains_nothing = node.gain <= XGBOOST_LEAST_GAIN
    if node.stop_reason in ("pure", "no_gain") or gains_nothing:
        return Outcome("zero gain", site.address)
    return Outcome("tie" if is_tie else "broken", site.address)


def _is_close(impurity, node, size):
    return math.isclose(impurity, node.impurity, rel_tol=1e-9, abs_tol=1e-12 * size**2)


def _is_same(site, split, ours=None):
    """XGBoost's thresholds are rounded to 32 bits, so there the rows that they part must agree."""
    ours = ours or site.node.best
    if split.comparison == "<=" or ours.feature != split.feature:
        return ours == split
    column = site.problem.data.matrix[split.feature][site.rows]
    return np.array_equal(column < ours.value, column.astype(np.float32) < split.value)


def _ties_with(site, split):
    return any(_is_same(site, split, tie.split) for tie in site.ties())


def _has_tie_below(problem, tree, address):
    """The library keeps no pruned branches, so a difference in one shows only at its top."""
    sites = Site.root(problem, tree, before_pruning=True).walk()
    return any(site.tied for site in sites if site.address.startswith(address))


def _worth(site):
    return site.node.summary.weight * (site.node.gain or 0)
