"""What one student is set: a run, the questions on it, and the terms that the sheet states."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from tracer.basics import addresses
from tracer.basics.arithmetic import decimal_text
from tracer.coursework.answers import Answers, is_node
from tracer.narration.words import counted
from tracer.steps.trees import Tree

# The kind of a question that a teacher picked by its address.
FIGURE = "figure"

_QUANTITY_OF = {
    **dict.fromkeys(("delta", "residual"), "residual"),
    **dict.fromkeys(("value", "output"), "leaf"),
    **dict.fromkeys(("prediction", "oob_prediction"), "prediction"),
    **dict.fromkeys(("weight", "raw_weight", "normaliser"), "weight"),
    **dict.fromkeys(("loss", "train_mse", "test_mse", "oob_mse"), "loss"),
    "hessian": "probability",
    **{kind: kind for kind in ("init", "probability", "impurity", "gain", "alpha", "importance")},
}


class Question(NamedTuple):
    """`prefix` starts the addresses of its round or tree. `figures` share its points equally.

    `lines` are its lines in the answer file. They differ from `figures` only for a tree, where
    they are the nodes that any tree might have. Nodes that are `settled` are given or asked apart.
    """

    kind: str
    prefix: str
    figures: tuple[str, ...]
    lines: tuple[str, ...]
    points: Fraction = Fraction(1)
    settled: frozenset[str] = frozenset()


class Terms(NamedTuple):
    """`places` has the decimal places to answer to, by quantity. `draws` has each node's features.

    Without `is_stated`, no sheet told the student how to round.
    """

    places: Mapping[str, int]
    draws: Mapping[str, tuple[str, ...]]
    has_tie_rule: bool
    tolerance: Fraction | None = None
    is_stated: bool = True

    def places_of(self, address: str) -> int:
        return self.places[quantity_of(address)]


class Paper(NamedTuple):
    """`rounds` is how many the questions need. `student` names a variant."""

    answers: Answers
    questions: tuple[Question, ...]
    terms: Terms
    rounds: int
    title: str = ""
    instructions: str = ""
    student: str = ""

    @property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), Fraction(0))

    @property
    def trees(self) -> list[Tree]:
        """Those that a student has to grow."""
        return [tree for round_ in self.answers.run.rounds[: self.rounds] for tree in round_.trees]

    @property
    def figures(self) -> list[str]:
        return [address for question in self.questions for address in question.figures]

    @property
    def kinds(self) -> set[str]:
        return {addresses.kind_of(address) for address in self.figures}


def quantity_of(address: str) -> str:
    """The entry of `digits` that rounds this figure. Rates and shares go with errors."""
    kind = "value" if is_node(address) else addresses.kind_of(address)
    if kind == "alpha" and "root" in address:
        return "gain"
    return _QUANTITY_OF.get(kind, "error")


def points_text(points: Fraction | float) -> str:
    return decimal_text(round(float(points), 2))


def points_phrase(points: Fraction | float) -> str:
    return counted(1, "point") if points == 1 else f"{points_text(points)} points"
