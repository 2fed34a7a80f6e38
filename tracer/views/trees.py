"""A tree, its nodes and their candidate splits."""

from dataclasses import dataclass, field
from functools import cached_property

from tracer.basics.arithmetic import Number
from tracer.basics.errors import counted
from tracer.data.dataset import Label
from tracer.document.blocks import Document
from tracer.scoring.splits import Threshold, category_names, write_split
from tracer.solutions.solution import Solution
from tracer.steps import trees as records
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem
from tracer.views.display import Displayed
from tracer.views.values import plain, row_numbers


@dataclass(frozen=True)
class Candidate:
    """A split that a node weighed. `str` gives it as it would be typed.

    It has a `threshold` or else `categories`: those for which the test holds, or in a multiway
    split one for each child. `gain` is the criterion's improvement at this node.
    """

    feature: str
    threshold: Number | None
    categories: tuple[str, ...] | None
    gain: Number
    child_sizes: tuple[int, ...]
    child_impurities: tuple[Number, ...]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


class Node:
    """A split or a leaf, with the rows that reach it."""

    def __init__(self, node: PlacedNode) -> None:
        self._node, self._problem = node, node.problem

    def __repr__(self) -> str:
        does = f"splits on {str(self.split)!r}" if self.split else f"leaf, value {self.value}"
        return f"<Node {self.address}: {counted(len(self.rows), 'row')}, {does}>"

    @property
    def address(self) -> str:
        """Such as round1.root.1.2: the root's first child's second child."""
        return str(self._node.place)

    @property
    def rows(self) -> tuple[int, ...]:
        """Row numbers, ascending, each as often as it was drawn."""
        return row_numbers(self._problem, self._node.draws())

    @property
    def weight(self) -> Number:
        """The total weight of its rows. A divided row counts only by the part that is here."""
        total = self._node.scorer.targets.weights[self._node.rows].sum()
        return plain(self._problem, total)

    @property
    def impurity(self) -> Number:
        """By the run's criterion. In xgboost, the similarity."""
        return plain(self._problem, self._node.record.summary.impurity)

    @property
    def value(self) -> Number | Label:
        """A number or a class. A boosting leaf's is γ, before the learning rate."""
        value, problem = self._node.record.value, self._problem
        is_class = problem.criterion.task == "classification"
        return problem.data.labels[value] if is_class else plain(problem, value)

    @cached_property
    def candidates(self) -> tuple[Candidate, ...]:
        """Every split that was scored, in the order that addresses number them."""
        return tuple(_candidate(self._problem, each) for each in self._node.candidates())

    @cached_property
    def split(self) -> Candidate | None:
        """The chosen candidate, or None at a leaf."""
        winner = self._node.winner if self._node.children else None
        return None if winner is None else _candidate(self._problem, winner)

    @cached_property
    def ties(self) -> tuple[Candidate, ...]:
        """The other candidates that are as good as the chosen one."""
        ties = self._node.ties() if self._node.children else ()
        return tuple(_candidate(self._problem, tie) for tie in ties)

    @cached_property
    def children(self) -> tuple["Node", ...]:
        """The first is where the test holds."""
        return tuple(map(Node, self._node.children))

    @property
    def stop_reason(self) -> str | None:
        """Why a leaf was not split, such as "pure" or "max_depth"."""
        return self._node.record.stop_reason


class Tree(Displayed):
    """A tree as it predicts: after any pruning."""

    def __init__(self, solution: Solution, record: records.Tree) -> None:
        self._solution, self._record = solution, record

    def __repr__(self) -> str:
        leaves = counted(len(self.leaves), "leaf", "leaves")
        return f"<Tree at {self.root.address}: {leaves}>"

    @cached_property
    def root(self) -> Node:
        """The node that every row starts from."""
        return Node(PlacedNode.root(self._solution.run.problem, self._record))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """In preorder: each node, and then all below it."""
        nodes, waiting = [], [self.root]
        while waiting:
            nodes.append(waiting.pop())
            waiting += reversed(nodes[-1].children)
        return tuple(nodes)

    @cached_property
    def leaves(self) -> tuple[Node, ...]:
        """From left to right."""
        return tuple(node for node in self.nodes if not node.children)

    def _document(self) -> Document:
        from tracer.narration.documents import narrate_tree

        return narrate_tree(self._solution.run, self._solution.showing, self._record)


def _candidate(problem: Problem, record: records.Candidate) -> Candidate:
    split, features = record.split, problem.data.features
    return Candidate(
        features[split.feature].name,
        problem.arithmetic.number(split.value) if isinstance(split, Threshold) else None,
        None if isinstance(split, Threshold) else category_names(split, features),
        plain(problem, record.gain),
        record.sizes,
        tuple(plain(problem, impurity) for impurity in record.impurities),
        write_split(split, features),
    )
