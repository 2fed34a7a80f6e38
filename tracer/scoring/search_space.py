"""What a search for splits works with: the table's features, and the limits that are set."""

import math
from functools import cached_property

import numpy as np

from tracer.basics.arithmetic import Arithmetic, Array, Positions
from tracer.basics.frozen import Frozen
from tracer.data.dataset import Dataset, Rows
from tracer.scoring.conventions import NOISE, Conventions
from tracer.scoring.criteria import CRITERIA, Criterion, Similarity
from tracer.scoring.splits import Split, read_split, with_default
from tracer.settings.declared import Settings


class SearchSpace(Frozen):
    """`data` holds the training rows."""

    data: Dataset
    settings: Settings

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return Arithmetic(self.settings.arithmetic, self.settings.digits)

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions(self.settings)

    @cached_property
    def criterion(self) -> Criterion:
        if self.settings.criterion is None:
            reg_lambda = self.arithmetic.number(self.settings.reg_lambda)
            return Similarity(self.settings, reg_lambda, self.noise)
        return CRITERIA[self.settings.criteria[0]](self.settings, len(self.data.classes))

    @cached_property
    def noise(self) -> float:
        """How far apart floating-point error can put figures that come from the targets."""
        largest = float(np.abs(self.data.target.values).max(initial=0))
        return 0.0 if self.arithmetic.is_exact else NOISE * largest

    @cached_property
    def matrix(self) -> Array:
        return self.inputs_of(self.data)

    @cached_property
    def order(self) -> Positions:
        """For each feature, the rows from its lowest value to its highest. Sorted only once."""
        return np.argsort(self.matrix, axis=1, kind="stable")

    @cached_property
    def repeating(self) -> frozenset[int]:
        """The features on which two rows share a value, so that no cut can come between them."""
        ranked = np.take_along_axis(self.matrix, self.order, axis=1)
        repeats = self.conventions.are_alike(ranked[:, :-1], ranked[:, 1:]).any(axis=1)
        return frozenset(np.flatnonzero(repeats).tolist())

    @cached_property
    def categorical(self) -> frozenset[int]:
        features = enumerate(self.data.features)
        return frozenset(index for index, feature in features if feature.categories is not None)

    @cached_property
    def pool(self) -> tuple[Split, ...]:
        return tuple(read_split(s, self.data.features) for s in self.settings.split_pool or ())

    @cached_property
    def features_per_node(self) -> int:
        return self.features_among(len(self.data.features))

    def features_among(self, count: int) -> int:
        """How many a node draws. Shares, roots and logarithms round down, to 1 or more."""
        most = self.settings.max_features
        if isinstance(most, str):
            named = {"sqrt": math.sqrt(count), "log2": math.log2(count), "third": count / 3}
            return max(1, int(named[most]))
        return max(1, int(most * count)) if isinstance(most, float) else most or count

    @cached_property
    def least_to_split(self) -> int:
        return max(2, self._rows_in(self.settings.min_samples_split))

    @cached_property
    def least_in_leaf(self) -> int:
        return self._rows_in(self.settings.min_samples_leaf)

    @property
    def raises_branches(self) -> bool:
        """Whether pruning is C4.5's own, in full."""
        return self.conventions.is_c45 and self.settings.prune == "c45"

    def directed(self, split: Split) -> Split:
        """A split that was typed, with a branch for missing rows if the run needs one."""
        is_needed = self.settings.missing == "default_branch"
        return with_default(split, self.data.features) if is_needed else split

    def inputs_of(self, rows: Rows) -> Array:
        return self.conventions.inputs(rows.matrix)

    def _rows_in(self, size: int | float) -> int:
        """A count as it is, or a share of the rows, rounded up."""
        return size if isinstance(size, int) else math.ceil(size * len(self.data))
