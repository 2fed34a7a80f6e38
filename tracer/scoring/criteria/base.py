"""What every criterion does, and what it works on."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np
from msgspec import Struct

from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.expressions import (
    Expression,
    total,
)
from tracer.basics.sentences import Sentence, _
from tracer.scoring.averages import totals_after, totals_before
from tracer.settings.declared import Settings

# The weight comes first.
Terms: TypeAlias = Sequence[Array]


class Targets(Struct, frozen=True, eq=False):
    """What a tree learns, for every row of the data. A row of weight 0 takes no part.

    `values` are numbers or class codes. `counts` says how often each row was drawn, if rows were.
    Values closer than `noise` differ only by floating-point error.
    """

    values: Array
    weights: Array
    is_weighted: bool = False
    counts: Array | None = None
    hessians: Array | None = None
    noise: float = 0.0
    has_whole_weights: bool = False


class Summary(Struct, frozen=True, gc=False):
    """A group of rows in brief. `centre` is their mean, or the weight of each class."""

    weight: Any
    impurity: Any
    centre: Any = None


# By the names that the `criterion` setting takes.
CRITERIA: dict[str, type["Criterion"]] = {}


class Criterion:
    task: ClassVar[str]
    # What formulas call the impurity.
    letters: ClassVar[Sentence]
    noun: ClassVar[Sentence]
    # Translators: by how much a split lowers the impurity.
    gain_noun: ClassVar[Sentence] = _("reduction")
    # Whether rows with no impurity can't be improved on.
    stops_when_pure: ClassVar[bool] = True
    # Whether the impurity is an average over the rows, and not a total.
    is_per_row: ClassVar[bool] = True

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            CRITERIA[name] = cls

    def __init__(self, settings: Settings, classes: int) -> None:
        self.settings = settings
        self.classes = classes

    def summarise(self, targets: Targets, rows: Positions) -> Summary:
        raise NotImplementedError

    def terms(self, targets: Targets, rows: Positions, parent: Summary) -> Iterable[Array]:
        raise NotImplementedError

    def impurity(self, totals: Terms) -> Any:
        raise NotImplementedError

    def gain(self, parent: Summary, children: Sequence[Summary]) -> Any:
        remainder = sum(child.weight * child.impurity for child in children) / parent.weight
        return parent.impurity - remainder

    def gains(self, parent: Summary, left: Terms, right: Terms) -> Any:
        """`gain` for many two-way splits at once, from the totals on each side."""
        return self.gain(parent, [Summary(side[0], self.impurity(side)) for side in (left, right)])

    def cut_gains(self, targets: Targets, rows: Positions, parent: Summary) -> Any:
        """The gain of a cut after each row but the last, in each line of sorted rows."""
        terms = list(self.terms(targets, rows, parent))
        return self.gains(parent, list(map(totals_before, terms)), list(map(totals_after, terms)))

    def decrease(self, gain: Number, parent: Summary, children: Sequence[Summary]) -> Any:
        """The fall in impurity that a split with this gain brings."""
        return gain

    def share(self, node: Summary, root: Summary) -> Any:
        """What a node's impurity or gain counts for in the whole tree."""
        return node.weight / root.weight if self.is_per_row else 1

    def scale(self, parent: Summary, gain: Number) -> Any:
        """The size against which two gains are judged to tie."""
        return parent.impurity

    def gain_formula(
        self, parent: Expression, shares: Sequence[Expression], children: Sequence[Expression]
    ) -> Expression:
        return total([parent, *(-(s * child) for s, child in zip(shares, children, strict=True))])


def as_floats(values: Any) -> Any:
    """Roots and logarithms have no exact form, so they are floats in every arithmetic."""
    return values.astype(float, copy=False) if isinstance(values, np.ndarray) else float(values)
