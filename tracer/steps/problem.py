"""The data and the settings of one run, with all that follows from the two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Arithmetic, Array, Number, Positions
from tracer.basics.errors import TracerError, did_you_mean
from tracer.data.dataset import Dataset, Rows
from tracer.scoring.conventions import NOISE, Conventions, features_per_node
from tracer.scoring.criteria import CRITERIA, Criterion, Similarity, Targets
from tracer.scoring.custom_loss import CustomLoss, Loss
from tracer.scoring.libraries import CONVENTIONS
from tracer.scoring.losses import LOSSES, BoostingLoss, ClassLoss
from tracer.scoring.splits import Split, read_split
from tracer.settings.declared import Settings
from tracer.settings.kinds import read_number
from tracer.steps.givens import Givens


@dataclass(frozen=True, eq=False)
class Problem:
    """`data` holds the training rows. `library` names the one whose fitted model is followed."""

    data: Dataset
    settings: Settings
    test: Dataset | None = None
    library: str | None = None

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return Arithmetic(self.settings.arithmetic, self.settings.digits)

    @cached_property
    def conventions(self) -> Conventions:
        return CONVENTIONS.get(self.library or self.settings.preset, Conventions)(self.settings)

    @cached_property
    def givens(self) -> Givens:
        """`init` and `samples` are shorthands for given values."""
        settings = self.settings
        samples = (settings.samples or ())[: settings.n_estimators]
        values: dict[str, Any] = {
            f"{addresses.in_round(number)}sample": sample
            for number, sample in enumerate(samples, start=1)
        }
        starts = self._given_starts()
        for score, start in enumerate(starts):
            values[f"{addresses.in_class('', score, len(starts))}init"] = start
        return Givens(values | dict(settings.given or {}), self.arithmetic)

    def _given_starts(self) -> Sequence[Number]:
        init, classes = self.settings.init, len(self.data.classes)
        scores = classes if classes > 2 else 1
        if init is None or isinstance(init, str):
            return [self.arithmetic.number(0)] * scores if init else []
        values = list(map(self.arithmetic.number, init if isinstance(init, tuple) else [init]))
        if not isinstance(self.loss, ClassLoss):
            if len(values) > 1:
                raise TracerError("For regression, init must be one number, or zero.")
            return values
        if len(values) not in (1, scores) or not all(0 < value < 1 for value in values):
            wanted = "a probability" if scores == 1 else f"a probability for each of the {scores}"
            raise TracerError(
                f"For classes, init must be {wanted}, above 0 and below 1. "
                'For a start at log-odds 0, write "zero".'
            )
        if len(values) > 1 and abs(float(sum(values)) - 1) > 0.02:
            raise TracerError(f"The probabilities in init total {float(sum(values)):g}, not 1.")
        starts = self.loss.scores_of(values * (scores // len(values)))
        return [self.arithmetic.carry("init", start) for start in starts]

    @cached_property
    def halves_alpha(self) -> bool:
        return self.settings.halve_alpha and bool(self.data.classes)

    @cached_property
    def criterion(self) -> Criterion:
        if self.settings.criterion is None:
            reg_lambda = self.arithmetic.number(self.settings.reg_lambda)
            return Similarity(self.settings, reg_lambda, self.noise)
        return CRITERIA[self.settings.criterion](self.settings, len(self.data.classes))

    @cached_property
    def loss(self) -> BoostingLoss:
        if isinstance(self.settings.loss, Loss):
            return CustomLoss(self.arithmetic, self.conventions, self.settings.loss)
        classes = len(self.data.classes)
        kind = LOSSES[self.settings.loss][classes > 2]
        return kind(self.arithmetic, self.conventions, classes, self.positive_class)

    @cached_property
    def rate(self) -> Number:
        return self.arithmetic.number(self.settings.learning_rate)

    @cached_property
    def y(self) -> Array:
        return self.targets_of(self.data)

    @cached_property
    def weights(self) -> Array:
        return self.weights_of(self.data)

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
        return features_per_node(self.settings.max_features, len(self.data.features))

    @cached_property
    def least_to_split(self) -> int:
        return max(2, self.rows_in(self.settings.min_samples_split))

    @cached_property
    def least_in_leaf(self) -> int:
        return self.rows_in(self.settings.min_samples_leaf)

    @cached_property
    def favourite_class(self) -> int:
        if self.settings.class_tie:
            return self.class_code(self.settings.class_tie)
        return self.conventions.favourite_class(len(self.data.classes))

    @cached_property
    def positive_class(self) -> int:
        named = self.settings.positive_class
        return self.class_code(named) if named else len(self.data.classes) - 1

    @cached_property
    def noise(self) -> float:
        """How far apart floating-point error can put figures that come from the targets."""
        return 0.0 if self.arithmetic.is_exact else NOISE * float(np.abs(self.y).max())

    def inputs_of(self, rows: Rows) -> Array:
        return self.conventions.inputs(rows.matrix)

    def targets_of(self, data: Dataset) -> Array:
        values = data.target.values
        return values.astype(np.intp) if data.classes else self.arithmetic.array(values)

    def weights_of(self, data: Dataset) -> Array:
        return self.arithmetic.array(data.weights.values if data.weights else np.ones(len(data)))

    def drawn_targets(self, sample: Positions) -> Targets:
        """The targets of a sample: a row that was drawn twice counts twice."""
        counts = np.bincount(sample, minlength=len(self.data))
        weights = self.arithmetic.array(counts)
        return Targets(self.y, weights, True, counts, noise=self.noise, has_whole_weights=True)

    def rows_in(self, size: int | float) -> int:
        """A count as it is, or a share of the rows, rounded up."""
        return size if isinstance(size, int) else math.ceil(size * len(self.data))

    def class_code(self, name: object) -> int:
        """The class as typed, in other capitals, or as another spelling of its number (+1)."""
        classes, text = self.data.classes, str(name).strip()
        for spell in (str, str.casefold, _as_number):
            matches = [code for code, other in enumerate(classes) if spell(other) == spell(text)]
            if matches:
                return matches[0]
        target = self.data.target.name
        raise TracerError(f'{target} has no class "{text}". {did_you_mean(text, classes)}')


def _as_number(text: str) -> object:
    try:
        return read_number(text)
    except ValueError:
        return text
