"""Checking that a loaded tree agrees with the data, and its nodes with one another.

Nothing is searched or chosen again. Gains and leaf values stand as the file gives them.
"""

from tracer.steps import divided
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.steps.trees import Candidate, Tree
from tracer.storage import schema
from tracer.storage.faults import require
from tracer.storage.splits import read_candidate
from tracer.storage.tables import write_rows

# Wide enough for a file whose figures have been through a program that keeps ten digits.
_TOLERANCE = 1e-6
_STOPS_BY_SETTING = ("max_depth", "min_impurity_decrease", "max_leaf_nodes")
_STOPS_AFTER_SEARCH = (
    "no_gain",
    "min_impurity_decrease",
    "max_leaf_nodes",
    "pruned",
    "validation",
    "collapsed",
)


def check_tree(problem: Problem, tree: Tree, saved: schema.Tree) -> None:
    for stored, before_pruning in ((saved.nodes, False), (saved.nodes_before_pruning, True)):
        nodes = PlacedNode.root(problem, tree, before_pruning=before_pruning).walk()
        for written, node in zip(stored or (), nodes, strict=False):
            _check_rows(node, written)
            _check_search(node, written)
            _check_decision(node, written)


def _check_rows(node: PlacedNode, saved: schema.Node) -> None:
    address, weight = node.place, node.record.summary.weight
    rows = write_rows(node.problem, node.draws())
    require(saved.rows == rows, f"The rows of {address} are not those that reach it.")
    total = node.scorer.summarise(node.rows).weight
    require(abs(weight - total) <= _TOLERANCE * total, f"The weight of {address} is not its rows'.")


def _check_search(node: PlacedNode, saved: schema.Node) -> None:
    address, search = node.place, node.record.saved
    assert search
    best = [read_candidate(node.problem, saved.best)] if saved.best else []
    listed, fault = search.candidates, f"The candidates of {address} don't agree with one another."
    # The tests of a raised branch were chosen elsewhere.
    is_raised = node.problem.conventions.is_c45 and not listed
    require(
        saved.features is not None or not (best or listed) or is_raised,
        f"{address} lacks its features.",
    )
    require(best or not search.ties, fault)
    count = len(divided.candidates_among(node.offers))
    require(not node.offers or listed is None or len(listed) == count, fault)
    for candidate in (*best, *search.ties, *(listed or ())):
        require(
            _does_fit(node, candidate), f"A split of {address} doesn't part its rows as stated."
        )
    for number, candidate in enumerate(listed or (), start=1):
        require(candidate.number == number, fault)
    for tie in search.ties:
        require(tie.number and tie.number <= len(node.listing.gains), fault)
        require(listed is None or tie in listed, fault)


def _does_fit(node: PlacedNode, candidate: Candidate) -> bool:
    counts, parts = node.tree.targets.counts, node.scorer.divide(candidate.split, node.rows)
    sizes = tuple(len(rows) if counts is None else int(counts[rows].sum()) for rows in parts)
    return sizes == candidate.sizes and sum(map(bool, sizes)) > 1


def _check_decision(node: PlacedNode, saved: schema.Node) -> None:
    address, reason = node.place, saved.stop_reason
    branches = len(saved.best.child_sizes) if saved.best and not reason else 0
    require(reason or saved.best, f"{address} has neither a split nor a reason to stop.")
    require(len(saved.children) == branches, f"{address} has the wrong number of children.")
    unfounded = f"The stop_reason of {address} is unfounded."
    require((reason == "empty") == (not saved.rows), unfounded)
    require(saved.best or reason not in _STOPS_AFTER_SEARCH, unfounded)
    require((reason == "collapsed") == bool(saved.undone), unfounded)
    require(node.problem.conventions.is_c45 or reason not in ("collapsed", "raised"), unfounded)
    if reason in _STOPS_BY_SETTING:
        require(getattr(node.problem.settings, reason) is not None, unfounded)
