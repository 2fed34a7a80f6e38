"""A run's figures as answers: what form each takes, and where it comes in the working.

A node's own address, such as root.1, is an answer too. It stands for the node's split or, in a
leaf, for its value, so asking for it doesn't give away which of the two the node has.
"""

import math
import re
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array
from tracer.data.dataset import Rows
from tracer.scoring.averages import leaders
from tracer.scoring.criteria import Summary
from tracer.scoring.splits import read_split
from tracer.steps.bagging import BagRun
from tracer.steps.figures import Figures
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.steps.runs import Prediction, Run

Form: TypeAlias = Literal["number", "class", "split", "rows", "features", "node"]

# The split of a node that has none.
LEAF = "leaf"

_IN_TREE = re.compile(r"((?:round\d+\.)?(?:class\d+\.)?)root((?:\.\d+)*)(?:\.(.+))?", re.ASCII)
_FORMS: dict[str, Form] = {
    "split": "split",
    "rows": "rows",
    "sample": "rows",
    "out_of_bag": "rows",
    "features": "features",
}
_AT_START = ("init", "probability", "weight")
_IN_ROUND = (
    *("sample", "out_of_bag", "delta", "residual", "hessian", "tree", "output", "relative_loss"),
    *("error", "alpha", "raw_weight", "normaliser", "weight", "prediction", "probability", "loss"),
)
_IN_NODE = ("rows", "impurity", "features", "candidate", "split", "node", "gain", "alpha", "value")


class Answers:
    def __init__(self, run: Run, new_rows: Rows | None = None) -> None:
        self.run, self.problem, self.new_rows = run, run.problem, new_rows
        self.figures = Figures(run, new_rows)
        self.get, self.node = cache(self._get), cache(self._node)

    def _get(self, address: str) -> Any:
        """None if the run has no such figure."""
        if address.endswith(".split") and "candidate" not in address:
            node = self.node(address)
            return node and self.figures.get(address, LEAF)
        return self.figures.get(self.figure_of(address))

    def figure_of(self, address: str) -> str:
        """A node's address becomes that of its split, or of its value."""
        if not is_node(address):
            return address
        node = self.node(address)
        return f"{address}.{'split' if node and node.children else 'value'}"

    def _node(self, address: str) -> PlacedNode | None:
        """A node, and its value, belong to the finished tree. Its search came before pruning."""
        figure = f"{address}.value" if is_node(address) else address
        return self.figures.node(figure, before_pruning=not figure.endswith(".value"))

    def nodes(self, prefix: str) -> list[str]:
        root = self.node(f"{prefix}root")
        return [node.address for node in root.walk()] if root else []

    def parts_of_gain(self, address: str) -> list[Summary]:
        """The node and then each side of the split, summed up afresh from their rows."""
        node, text = self.node(address), self.get(f"{addresses.place_of(address)}.split")
        assert node is not None
        sides = node.scorer.divide(read_split(text, self.problem.data.features), node.rows)
        return [node.scorer.summarise(rows) for rows in (node.rows, *sides) if len(rows)]

    def votes(self, address: str) -> Array | None:
        """What each class has to its name, where the figure is the class that has the most."""
        kind, numbers = addresses.kind_of(address), self.problem.data.numbers
        if kind == "value" and (node := self.node(address)):
            return np.asarray(node.record.summary.centre)
        if addresses.number_in(address, "round"):
            return None
        if new := addresses.number_in(address, "new"):
            return _votes(self._predicted, new - 1)
        prediction: Prediction | None = self.run.fitted
        if kind == "oob_prediction" and isinstance(self.run, BagRun):
            rows, prediction = self.run.out_of_bag
            numbers = numbers[rows]
        return _votes(prediction, numbers.tolist().index(addresses.number_in(address, "row")))

    def tied_classes(self, address: str) -> list[int]:
        votes = self.votes(address)
        return [] if votes is None else np.flatnonzero(leaders(votes)).tolist()

    @cached_property
    def _predicted(self) -> Prediction | None:
        return self.run.predict(self.new_rows) if self.new_rows else None


def _votes(prediction: Prediction | None, position: int) -> Array | None:
    if prediction is None or prediction.probabilities is None:
        return None
    return prediction.probabilities[:, position]


@lru_cache(maxsize=4096)
def is_node(address: str) -> bool:
    found = _IN_TREE.fullmatch(address)
    return bool(found and not found[3])


@lru_cache(maxsize=4096)
def in_tree(address: str) -> tuple[str, tuple[int, ...], str] | None:
    """The tree's prefix, the branches from its root, and what follows the node's address."""
    found = _IN_TREE.fullmatch(address)
    if not found:
        return None
    return found[1], tuple(map(int, found[2].split(".")[1:])), found[3] or ""


def node_at(prefix: str, path: tuple[int, ...]) -> str:
    return ".".join([f"{prefix}root", *map(str, path)])


def form_of(address: str, problem: Problem) -> Form:
    kind = addresses.kind_of(address)
    if is_node(address):
        return "node"
    if kind in _FORMS:
        return _FORMS[kind]
    # Gradient boosting works with scores, and only its last word is a class.
    is_score = problem.criterion.task != "classification" and address.startswith("round")
    names_class = kind in ("value", "output", "prediction", "oob_prediction")
    return "class" if problem.data.classes and names_class and not is_score else "number"


def round_of(address: str) -> float:
    """0 for the start, and infinity for what the finished model gives."""
    if number := addresses.number_in(address, "round"):
        return number
    if in_tree(address):
        return 1
    is_start = addresses.kind_of(address) in _AT_START and not address.startswith("new")
    return 0 if is_start else math.inf


@lru_cache(maxsize=4096)
def rank_of(address: str) -> tuple[Any, ...]:
    """Sorts addresses so that each figure comes after those that it follows from."""
    number, kind = round_of(address), addresses.kind_of(address)
    score, row, new, feature, candidate = (
        addresses.number_in(address, place) or 0
        for place in ("class", "row", "new", "feature", "candidate")
    )
    if place := in_tree(address):
        part = "candidate" if candidate else place[2] or "node"
        is_after_growth = part in ("alpha", "value")
        within = _rank(part, _IN_NODE), candidate, kind == "gain"
        return number, _IN_ROUND.index("tree"), score, is_after_growth, place[1], *within
    if number == math.inf:
        return (
            number,
            new,
            feature,
            not row,
            kind != "prediction" if row else 0,
            row,
            _is_last(kind),
        )
    return number, _rank(kind, _IN_ROUND if number else _AT_START), score, row


def _is_last(kind: str) -> bool:
    return kind == "prediction" or kind.endswith("_r2")


def _rank(kind: str, kinds: tuple[str, ...]) -> int:
    return kinds.index(kind) if kind in kinds else len(kinds)
