"""A tree in a file: a flat list of nodes in preorder."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics import limits
from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Positions
from tracer.scoring.criteria import Summary, Targets
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.steps.trees import Node, SavedSearch, Tree
from tracer.storage import schema, tables
from tracer.storage.agreement import check_tree
from tracer.storage.faults import require
from tracer.storage.numbers import (
    read_by_row,
    read_number,
    read_numbers,
    write_number,
    write_numbers,
)
from tracer.storage.pruning import read_pruning, write_pruning
from tracer.storage.splits import read_candidate, write_candidate


def write_tree(problem: Problem, tree: Tree, lists_all: bool) -> schema.Tree:
    def nodes(before_pruning: bool) -> list[schema.Node]:
        root = PlacedNode.root(problem, tree, before_pruning=before_pruning)
        return [_write_node(node, lists_all) for node in root.walk()]

    def by_row(values: Array | None) -> schema.Figures | None:
        return None if values is None else write_numbers(problem, values)

    targets = tree.targets
    return schema.Tree(
        residuals=by_row(targets.values if problem.settings.algorithm.fits_residuals else None),
        hessians=by_row(targets.hessians),
        weights=by_row(targets.weights if targets.is_weighted else None),
        noise=float(targets.noise),
        nodes=nodes(False),
        nodes_before_pruning=None if tree.root is tree.grown else nodes(True),
        **write_pruning(problem, tree),
    )


def read_tree(
    problem: Problem,
    saved: schema.Tree,
    place: Address,
    sample: Positions | None,
    is_reweighed: bool,
) -> Tree:
    what = f"The tree at {place.root}"

    def read_root(nodes: list[schema.Node]) -> Node:
        remaining = iter(nodes)
        root = _read_node(problem, remaining, place.root)
        require(next(remaining, None) is None, f"{what} has nodes left over.")
        return root

    root, unpruned = read_root(saved.nodes), saved.nodes_before_pruning
    targets = _read_targets(problem, saved, sample, is_reweighed, what)
    grown = root if unpruned is None else read_root(unpruned)
    tree = read_pruning(
        problem, saved, Tree(place, targets, root, grown, tie_class=problem.tie_class)
    )
    check_tree(problem, tree, saved)
    return tree


def _read_targets(
    problem: Problem, saved: schema.Tree, sample: Positions | None, is_reweighed: bool, what: str
) -> Targets:
    def by_row(name: str, is_needed: bool) -> Array | None:
        figures = getattr(saved, name)
        must = "must" if is_needed else "must not"
        require((figures is not None) == is_needed, f"{what} {must} have {name}.")
        return read_by_row(problem, figures, f"{what}, in {name},") if is_needed else None

    is_weighted = sample is not None or bool(problem.data.weights) or is_reweighed
    residuals = by_row("residuals", problem.settings.algorithm.fits_residuals)
    weights = by_row("weights", is_weighted)
    weights = problem.weights if weights is None else weights
    require(weights.min() >= 0 < weights.max(), f"{what} has weights that are negative, or all 0.")
    # A run with no criterion scores its splits by similarity.
    hessians = by_row("hessians", problem.settings.criterion is None)
    if sample is not None and residuals is None:
        drawn = problem.drawn_targets(sample)
        require(np.array_equal(weights, drawn.weights), f"{what} must weigh rows by their draws.")
        return structs.replace(drawn, noise=saved.noise)
    return Targets(
        problem.y if residuals is None else residuals,
        weights,
        is_weighted,
        None if sample is None else np.bincount(sample, minlength=len(problem.data)),
        hessians,
        saved.noise,
    )


def _write_node(node: PlacedNode, lists_all: bool) -> schema.Node:
    problem, record, summary = node.problem, node.record, node.record.summary
    is_class = problem.criterion.task == "classification"
    is_searched = record.features is not None
    candidates = None
    if lists_all and is_searched:
        candidates = [write_candidate(problem, candidate) for candidate in node.candidates()]
    return schema.Node(
        address=str(node.place),
        rows=tables.write_rows(problem, node.draws()),
        weight=write_number(problem, summary.weight),
        impurity=write_number(problem, summary.impurity),
        centre=(write_numbers if is_class else write_number)(problem, summary.centre),
        value=problem.data.classes[record.value]
        if is_class
        else write_number(problem, record.value),
        features=tables.write_features(problem, record.features or ()) if is_searched else None,
        best=write_candidate(problem, node.winner) if node.winner else None,
        ties=[write_candidate(problem, tie) for tie in node.ties()],
        candidates=candidates,
        children=[str(child.place) for child in node.children],
        stop_reason=record.stop_reason,
        turn=record.turn,
        undone=[write_number(problem, errors) for errors in record.undone],
    )


def _read_node(problem: Problem, remaining: Iterator[schema.Node], address: Address) -> Node:
    """The next node, with all below it."""
    saved = next(remaining, None)
    require(
        saved and saved.address == str(address), f"The node {address} is missing or out of order."
    )
    assert saved
    require(
        len(address.path or ()) <= limits.DEPTH, f"A tree is more than {limits.DEPTH} levels deep."
    )
    below = [address.child(number) for number in range(1, len(saved.children) + 1)]
    require(
        saved.children == list(map(str, below)),
        f"The children of {address} have the wrong addresses.",
    )
    centre, value = _read_outcome(problem, saved)
    best = read_candidate(problem, saved.best) if saved.best else None
    ties = tuple(read_candidate(problem, tie) for tie in saved.ties)
    listed = saved.candidates
    candidates = None if listed is None else tuple(read_candidate(problem, c) for c in listed)
    return Node(
        Summary(read_number(problem, saved.weight), read_number(problem, saved.impurity), centre),
        value,
        None if saved.features is None else tables.read_features(problem, saved.features),
        best.split if best else None,
        best.gain if best else None,
        tuple([_read_node(problem, remaining, child) for child in below]),
        saved.stop_reason,
        saved.turn,
        SavedSearch(ties, candidates),
        tuple(read_number(problem, errors) for errors in saved.undone),
    )


def _read_outcome(problem: Problem, saved: schema.Node) -> tuple[Any, Any]:
    """A node's centre and value."""
    what, centre = f"The centre of {saved.address}", saved.centre
    is_class = problem.criterion.task == "classification"
    require(isinstance(centre, list) == is_class, f"{what} doesn't suit the task.")
    if isinstance(centre, list):
        weights = read_numbers(problem, centre, len(problem.data.classes), what)
        require(weights.min() >= 0 < weights.max(), f"{what} must hold the classes' weights.")
        return weights, tables.read_class(problem, saved.value)
    return read_number(problem, centre), read_number(problem, saved.value)
