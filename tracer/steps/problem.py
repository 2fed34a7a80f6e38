"""The data and the settings of one run, with all that follows from the two."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tracer.basics.addresses import RUN, Address, read_address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.basics.errors import TracerError, blaming
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.basics.student_errors import WordedError, suggestion
from tracer.data.dataset import Dataset
from tracer.libraries import conventions_of
from tracer.scoring.conventions import Conventions
from tracer.scoring.criteria import Targets
from tracer.scoring.custom_loss import CustomLoss, Loss
from tracer.scoring.losses import LOSSES, BoostingLoss, ClassLoss
from tracer.scoring.search_space import SearchSpace
from tracer.settings.kinds import read_number
from tracer.steps.givens import Givens

if TYPE_CHECKING:
    from tracer.data.trees.outlines import Outline
    from tracer.steps.families.learners import Learners


class Problem(SearchSpace):
    """`library` names the one whose fitted model is followed.

    `assumed` are a student's figures to go on from. Unlike a teacher's, they may be of any kind.
    """

    test: Dataset | None = None
    library: str | None = None
    assumed: Mapping[Address, Any] = field(default_factory=dict)
    validation: Dataset | None = field(default=None, kw_only=True)

    @cached_property
    def conventions(self) -> Conventions:
        return conventions_of(self.library or self.settings.preset)(self.settings)

    @cached_property
    def givens(self) -> Givens:
        """`init`, `samples` and `trees` are shorthands for given values."""
        settings, starts = self.settings, self._given_starts()
        samples = (settings.samples or ())[: settings.n_estimators]
        values: dict[Address, Any] = {
            Address(number, kind=Kind.SAMPLE): sample for number, sample in enumerate(samples, 1)
        }
        for score, start in enumerate(starts):
            values[RUN.in_class(score, len(starts)).of(Kind.INIT)] = start
        if settings.trees:
            from tracer.steps.written_trees import written_values

            values |= written_values(self.written_nodes, self.data)
        for typed, value in (settings.given or {}).items():
            address = read_address(typed)
            if address and address.kind and address.kind.can_be_given and not address.is_in_model:
                values[address] = value
        return Givens(self, {**values, **self.assumed})

    @cached_property
    def written_nodes(self) -> "dict[Address, Outline]":
        from tracer.steps.written_trees import written_nodes

        return written_nodes(self.settings.trees, self.data) if self.settings.trees else {}

    @cached_property
    def learners(self) -> "Learners":
        from tracer.steps.families.learners import Learners

        return Learners(self)

    @cached_property
    def tree_features(self) -> list[tuple[int, ...]]:
        lists = []
        for number, names in enumerate(self.settings.tree_features or (), start=1):
            with blaming(f"The features of tree {number} can't be used."):
                lists.append(self.givens.features_named(names))
        return lists

    def features_of_tree(self, place: Address) -> int:
        own = self.tree_features
        return len(own[place.round - 1] if own else self.data.features)

    def _given_starts(self) -> Sequence[Number]:
        init, scores = self.settings.init, self.trees_per_round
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
    def encoded(self) -> Array:
        """The targets as the loss takes them, with a line for each score."""
        return self.loss.encode(self.data.target.values)

    @cached_property
    def weights(self) -> Array:
        return self.weights_of(self.data)

    @cached_property
    def folds(self) -> Positions:
        """Each row's fold. A count cuts the rows in order, with the longer folds first."""
        folds, rows = self.settings.folds or 1, len(self.data)
        if isinstance(folds, int) and folds <= rows:
            return np.repeat(
                np.arange(1, folds + 1), rows // folds + (np.arange(folds) < rows % folds)
            )
        if isinstance(folds, int) or len(folds) != rows:
            listed = folds if isinstance(folds, int) else f"a list of {len(folds)}"
            raise TracerError(
                f"folds is {listed}, but there are {rows} training rows. Give a number up to "
                f"{rows}, or a fold for each row."
            )
        return np.array(folds)

    @property
    def trees_per_round(self) -> int:
        classes = len(self.data.classes)
        return classes if self.settings.algorithm.fits_residuals and classes > 2 else 1

    @property
    def sample_size(self) -> int:
        """One draw per row, unless `max_samples` gives a count, or a share of the total weight."""
        size = self.settings.max_samples
        if isinstance(size, float):
            return max(1, int(size * float(self.weights.sum())))
        return size or len(self.data)

    @cached_property
    def favourite_class(self) -> int:
        if self.settings.class_tie:
            return self.class_code(self.settings.class_tie)
        return self.conventions.favourite_class(len(self.data.classes))

    @property
    def tie_class(self) -> int | None:
        """For a tree that divides rows among its branches."""
        return self.favourite_class if self.settings.missing == "fractional" else None

    @cached_property
    def positive_class(self) -> int:
        named = self.settings.positive_class
        return self.class_code(named) if named else len(self.data.classes) - 1

    def is_class(self, address: Address) -> bool:
        """Trees that fit residuals work with scores, and only the model's last word is a class."""
        is_score = self.settings.algorithm.fits_residuals and address.round
        is_outcome = address.kind is not None and address.kind.form == "outcome"
        return is_outcome and bool(self.data.classes) and not is_score

    def targets_of(self, data: Dataset) -> Array:
        values = data.target.values
        return values.astype(np.intp) if data.classes else self.arithmetic.array(values)

    def weights_of(self, data: Dataset) -> Array:
        return self.arithmetic.array(data.weights.values if data.weights else np.ones(len(data)))

    def drawn_targets(self, sample: Positions) -> Targets:
        """The targets of a sample: a row that was drawn twice counts twice."""
        counts = np.bincount(sample, minlength=len(self.data))
        weights = self.arithmetic.array(counts)
        if not self.conventions.weights_steer_draws:
            return Targets(self.y, weights * self.weights, True, counts, noise=self.noise)
        return Targets(self.y, weights, True, counts, noise=self.noise, has_whole_weights=True)

    def own_targets(self) -> Targets:
        """Every row once, with its own weight."""
        return Targets(self.y, self.weights, self.data.weights is not None, noise=self.noise)

    def class_code(self, name: object) -> int:
        """The class as typed, in other capitals, or as another spelling of its number (+1)."""
        classes, text = self.data.classes, str(name).strip()
        for spell in (str, str.casefold, _as_number):
            matches = [code for code, other in enumerate(classes) if spell(other) == spell(text)]
            if matches:
                return matches[0]
        said = _('{target} has no class "{text}". {hint}', target=self.data.target.name, text=text)
        raise WordedError(said.filled(hint=suggestion(text, classes)))

    def require_two_classes(self) -> None:
        if len(self.data.classes) < 2:
            raise TracerError(
                f"Every row's {self.data.target.name} is {self.data.classes[0]}, so there is "
                "nothing to boost. Add rows of another class."
            )


def _as_number(text: str) -> object:
    try:
        return read_number(text)
    except ValueError:
        return text
