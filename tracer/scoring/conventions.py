"""The small choices that no setting names. These are the textbook's; `libraries` has others'."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar, TypeAlias

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.scoring.averages import quantile
from tracer.settings.declared import Settings

# From the branches that lead to a node, and its rows sorted by each feature, to those it may use.
FeatureDraw: TypeAlias = Callable[[tuple[int, ...], Positions], tuple[int, ...]]

# Floats that differ by less than this share of their size differ only by rounding error.
NOISE = 2.0**-48


class Conventions:
    # The most impurity that a node may have and still count as pure.
    pure_up_to: ClassVar[float] = 0
    # The library's name, and what the narration must know to explain it.
    library: ClassVar[str] = ""
    visits_features_at_random: ClassVar[bool] = False
    may_skip_thresholds: ClassVar[bool] = False
    averages_class_shares: ClassVar[bool] = False
    leaves_alpha_whole: ClassVar[bool] = False
    has_own_medians: ClassVar[bool] = False
    centres_start: ClassVar[bool] = False
    # Whether a bag's row weights set the chances of its draws, or else weigh the rows drawn.
    weights_steer_draws = True
    # The lesson to follow, if not the algorithm's own, and whether that searches as C4.5 does.
    lesson: ClassVar[str] = ""
    is_c45: ClassVar[bool] = False
    # The algorithms that the library doesn't have.
    lacks: ClassVar[tuple[str, ...]] = ()

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def counts_distinct_rows(self) -> bool:
        """Whether the size limits count a row once, however often it was drawn."""
        return False

    def inputs(self, matrix: Array) -> Array:
        """Feature values as the model compares them."""
        return matrix

    def are_alike(self, lower: Array, upper: Array) -> Array:
        """Whether no threshold can come between these values of a feature."""
        return lower >= upper

    def midpoint(self, lower: float, upper: float) -> float:
        """Halfway in decimal: between 0.1 and 0.7 that is 0.4, where floats give 0.39999…"""
        return _decimal_midpoint(lower, upper)

    def feature_draw(
        self, tree: Address, matrix: Array, count: int, seed: Callable[[], int]
    ) -> FeatureDraw:
        """One tree's way of drawing `count` features at a node. Of tied ones, the first wins."""
        everything = tuple(range(len(matrix)))
        if count == len(everything):
            return lambda path, order: everything
        generator = np.random.RandomState(seed())

        def draw(path: tuple[int, ...], order: Positions) -> tuple[int, ...]:
            return tuple(sorted(generator.permutation(len(everything))[:count].tolist()))

        return draw

    def favourite_class(self, classes: int) -> int:
        """The class that wins a tie, unless a setting names one."""
        return 0

    def difference(self, y: Array, prediction: Array) -> Array:
        """y − F. A true zero must stay one, because a loss may ask for its sign."""
        difference: Array = y - prediction
        if difference.dtype != object:
            difference[np.abs(difference) <= NOISE * np.abs(y)] = 0
        return difference

    def starting_quantile(self, y: Array, weights: Array, share: Number) -> Any:
        return quantile(y, weights, share, self.settings.median)

    def starting_scores(self, log_shares: Array) -> Array:
        """The scores of many classes. Adding a constant to them all changes no probability."""
        return log_shares

    def hessian_factor(self, scores: int) -> int:
        """A step in one of many scores moves the other probabilities too, so h is doubled."""
        return 2 if scores > 1 else 1

    def least_weights(self, weights: Array, starting_weights: Array) -> Array:
        """AdaBoost's weights as a round uses them."""
        return weights

    def perfect_alpha(self, earlier: Number) -> Number:
        """A perfect learner's α would be infinite. This much outvotes all earlier ones too."""
        return earlier + 1

    def vote_probabilities(self, votes: Array) -> Array:
        """AdaBoost's probabilities: each class's share of the α."""
        shares: Array = votes / votes.sum(axis=0)
        return shares


# An ensemble cuts between the same values again and again.
@lru_cache(maxsize=1024)
def _decimal_midpoint(lower: float, upper: float) -> float:
    return float(_half(lower) + _half(upper))


@lru_cache(maxsize=4096)
def _half(value: float) -> Decimal:
    return Decimal(repr(float(value))) / 2
