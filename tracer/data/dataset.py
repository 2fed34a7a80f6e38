"""A table that is ready to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from tracer.basics.arithmetic import Array, Positions, decimal_text
from tracer.basics.frozen import Frozen
from tracer.data.notes import Note

Label: TypeAlias = str | int | float | bool

# The code of a category that no training row has.
UNSEEN = -1


class Variable(Frozen):
    """One column. `values` holds floats: the numbers, or each row's index into `categories`.

    `typed` holds each cell's text where the value alone would respell it (0.50, or an unseen
    category). Numbers in it are plain ASCII, with a decimal point.
    """

    name: str
    values: Array
    categories: tuple[str, ...] | None = None
    typed: Array | None = None

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any cell is missing. Its value is NaN, and its text is empty."""
        return bool(np.isnan(self.values).any())

    def text(self, position: int) -> str:
        if self.has_gaps and np.isnan(self.values[position]):
            return ""
        if self.typed is not None:
            return str(self.typed[position])
        if self.categories is not None:
            return self.categories[int(self.values[position])]
        return decimal_text(self.values[position])

    def texts(self) -> list[str]:
        return list(map(self.text, range(len(self.values))))

    def take(self, positions: Positions) -> "Variable":
        typed = None if self.typed is None else self.typed[positions]
        return replace(self, values=self.values[positions], typed=typed)


class Rows(Frozen):
    """Rows of features. `numbers` are their rows in the source, counting from 1.

    Rows to predict may come from a source that `had_target`, which was not read.
    """

    features: tuple[Variable, ...]
    numbers: Positions
    had_target: bool = field(default=False, kw_only=True)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def has_gaps(self) -> bool:
        return any(feature.has_gaps for feature in self.features)

    @cached_property
    def matrix(self) -> Array:
        """One line per feature, one column per row."""
        return np.array([feature.values for feature in self.features], dtype=float)


class Dataset(Rows):
    """Rows with their targets.

    A feature's categories are in order of first appearance. A target's categories are the
    classes, sorted (as numbers, if they all are), and `labels` holds them as `predict` returns
    them. Where a file lists categories or classes, they keep its order, and some may have no row.

    `notes` say how the source was read, such as which rows were dropped. Those of a saved
    trace are text.

    Rows that aren't `is_labelled` have no target. Theirs only names the classes, and holds zeros.
    """

    target: Variable
    labels: tuple[Label, ...] = ()
    weights: Variable | None = None
    name: str = ""
    credit: str = ""
    notes: tuple[Note | str, ...] = ()
    is_labelled: bool = True

    @classmethod
    def without_rows(
        cls, features: Mapping[str, Sequence[str] | None], classes: Sequence[str]
    ) -> Self:
        """For an exercise that names features, with their categories if any, and has no table."""
        nothing = np.zeros(0)
        variables = tuple(
            Variable(name, nothing, None if categories is None else tuple(categories))
            for name, categories in features.items()
        )
        target = Variable("y", nothing, tuple(classes) or None)
        return cls(variables, np.arange(0), target, tuple(classes), is_labelled=False)

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes as typed; none for regression."""
        return self.target.categories or ()

    def prepared(self, source: Any) -> Any:
        """Rows to predict, brought to the form that these rows had when they were read."""
        return source

    def take(self, positions: Positions) -> Self:
        return replace(
            self,
            features=tuple(feature.take(positions) for feature in self.features),
            numbers=self.numbers[positions],
            target=self.target.take(positions),
            weights=self.weights and self.weights.take(positions),
        )
