"""A run's figures as answers: what form each takes, and where it comes in the working.

A node's own address, such as root.1, is an answer too. It stands for the node's split or, in a
leaf, for its value, so asking for it doesn't give away which of the two the node has.
"""

import math
from enum import Enum
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.kinds import PRUNING_KINDS, Kind
from tracer.coursework.families import family_of
from tracer.data.dataset import Rows
from tracer.scoring.averages import leaders
from tracer.scoring.criteria import Summary
from tracer.steps.figures import Figures
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.steps.runs import Prediction, Run
from tracer.steps.trees import walk

if TYPE_CHECKING:
    from tracer.coursework.questions.additions import Additions

Form: TypeAlias = Literal["number", "class", "split", "rows", "features", "feature", "node"]

# Whole numbers, which are right or wrong whatever the tolerance.
COUNTS = (Kind.SLIP_LINE, Kind.LEAVES_LEFT)
_ORDER: dict[Kind | None, int] = {kind: rank for rank, kind in enumerate(Kind)}
_OF_THE_START = Kind.INIT, Kind.PROBABILITY, Kind.WEIGHT, Kind.MISTAKES, Kind.UNDOMINATED


class NoSplit(Enum):
    """The split of a node that has none. No name in a table can be mistaken for it."""

    LEAF = "leaf"


LEAF = NoSplit.LEAF


class Answers:
    """`additions` are the figures that a sheet adds to the run's own."""

    def __init__(
        self, run: Run, new_rows: Rows | None = None, additions: "Additions | None" = None
    ) -> None:
        self.run, self.problem, self.new_rows = run, run.problem, new_rows
        self.figures, self.additions = Figures(run, new_rows), additions
        self.get, self.node = cache(self._get), cache(self._node)
        self.figure_of = cache(self._figure_of)

    def _get(self, address: Address) -> Any:
        """None if the run has no such figure."""
        if (added := self.added(address)) is not None:
            return added
        if address.is_in_model:
            # Its splits and classes would be read as if they were the outer run's.
            return None
        figure = self.figure_of(address)
        if is_decision(figure):
            node = self.node(figure)
            return node and (node.record.best if node.children else LEAF)
        return self.figures.get(figure)

    def added(self, figure: Address) -> Any:
        return self.additions.figure(self, figure) if self.additions else None

    def _figure_of(self, address: Address) -> Address:
        """A node's address becomes that of its split, or of its value."""
        if address.kind is Kind.CORRECTION and self.additions:
            return self.additions.corrected(address)
        if not address.is_node:
            return address
        node = self.node(address)
        if self.problem.raises_branches and address.of(Kind.RAISED_SPLIT) in self.figures:
            return address.of(Kind.RAISED_SPLIT)
        return address.of(Kind.SPLIT if node and node.children else Kind.VALUE)

    def is_number(self, address: Address) -> bool:
        return form_of(self.figure_of(address), self.problem) == "number"

    def _node(self, address: Address) -> PlacedNode | None:
        """A node, and its value, belong to the finished tree. Its search came before pruning."""
        is_finished = address.kind in (None, Kind.VALUE, Kind.RAISED_SPLIT)
        node = self.figures.node(address, before_pruning=not is_finished)
        return None if address.is_in_model else node

    def grown(self, tree: Address) -> PlacedNode | None:
        """The root, before any pruning."""
        return self.node(tree.root.of(Kind.SPLIT))

    def nodes(self, tree: Address) -> list[Address]:
        root = self.node(tree.root)
        return [place for place, _ in walk(root.record, tree.root)] if root else []

    def parts_of_gain(self, address: Address) -> list[Summary]:
        """The node and then each side of the split, summed up afresh from their rows."""
        node = self.node(address)
        assert node is not None
        sides = node.scorer.divide(self.get(address.of(Kind.SPLIT)), node.rows)
        return [node.scorer.summarise(rows) for rows in (node.rows, *sides) if len(rows)]

    def votes(self, address: Address) -> Array | None:
        """What each class has to its name, where the figure is the class that has the most."""
        if (standings := self.run.standings(address)) is not None:
            return standings
        if address.kind is Kind.VALUE and (node := self.node(address)):
            return np.asarray(node.record.summary.centre)
        if address.round or address.model.parts:
            return None
        if address.validation and (data := self.problem.validation):
            return _votes(self.run.validated, data.numbers.tolist().index(address.validation))
        if address.new:
            return _votes(self._predicted, address.new - 1)
        numbers, prediction = family_of(self.problem).predicted_rows(self.run, address)
        return _votes(prediction, numbers.index(address.row))

    def tied_classes(self, address: Address) -> list[int]:
        votes = self.votes(address)
        return [] if votes is None else np.flatnonzero(leaders(votes)).tolist()

    @cached_property
    def _predicted(self) -> Prediction | None:
        return self.run.predict(self.new_rows) if self.new_rows else None


def _votes(prediction: Prediction | None, position: int) -> Array | None:
    if prediction is None or prediction.probabilities is None:
        return None
    return prediction.probabilities[:, position]


def is_decision(address: Address) -> bool:
    """Whether this is the split that a node takes, and not one that it only tries."""
    return address.kind is Kind.SPLIT and not address.candidate


def form_of(address: Address, problem: Problem) -> Form:
    if address.kind is None:
        return "node"
    if address.kind.form != "outcome":
        return address.kind.form
    return "class" if problem.is_class(address) else "number"


def round_of(address: Address) -> float:
    """0 for the start, and infinity for what the finished model gives."""
    if address.round or address.is_in_tree or address.kind in PRUNING_KINDS:
        return address.round or 1
    is_start = address.kind in _OF_THE_START and not address.new
    return 0 if is_start else math.inf


@lru_cache(maxsize=4096)
def rank_of(address: Address) -> tuple[Any, ...]:
    """Sorts addresses so that each figure comes after those that it follows from."""
    number, kind = round_of(address), address.kind or Kind.SPLIT
    if kind in PRUNING_KINDS and kind is not Kind.PRUNING_ALPHA:
        # Errors are summed from the bottom up, and the rest is read from them.
        is_summed = kind in (Kind.LEAF_ERRORS, Kind.SUBTREE_ERRORS, Kind.BRANCH_ERRORS)
        below_first = (*(address.path or ()), math.inf) if is_summed else (math.inf, math.inf)
        return (
            number,
            _ORDER[Kind.ROWS],
            address.score,
            2,
            below_first,
            _ORDER[kind],
            address.subtree,
        )
    if address.is_in_tree:
        is_after_growth = kind in (Kind.PRUNING_ALPHA, Kind.VALUE)
        stage = _ORDER[Kind.FEATURES if address.candidate else kind]
        in_node = stage, address.candidate, _ORDER[kind], address.is_node
        return number, _ORDER[Kind.ROWS], address.score, is_after_growth, address.path, *in_node
    if number < math.inf:
        return number, _ORDER[kind], address.score, address.row
    # A new row's class is read from its probability, and R² from the error. Other scores are level.
    is_last = kind in (Kind.PREDICTION, Kind.TRAIN_R2, Kind.TEST_R2, Kind.VALIDATION_R2)
    row = address.row or address.validation
    is_built_on = row or address.parts or (kind.can_be_given and not address.new)
    turn = (0, _ORDER[kind], row) if is_built_on else (1, is_last)
    return number, address.new, address.feature, *turn
