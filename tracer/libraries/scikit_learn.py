"""scikit-learn's small choices, for its preset and for following a model that it has fitted."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number, Positions
from tracer.scoring.averages import interpolation
from tracer.scoring.conventions import Conventions, FeatureDraw
from tracer.settings.declared import Settings

SEED_LIMIT = 2**31 - 1
EPSILON = 2.0**-52
# Two values of a feature count as different only when they are further apart than this.
_LEAST_GAP = np.float32(1e-7)
# A tree starts a generator from its seed and draws another. Bagging does that twice over, and
# gradient boosting lends the tree its own generator.
_SEED_HANDOVERS = {"bagging": 2, "boost": 0}


class ScikitLearnConventions(Conventions):
    pure_up_to = EPSILON
    library = "scikit-learn"
    visits_features_at_random = averages_class_shares = leaves_alpha_whole = True
    has_own_medians = centres_start = True
    lacks = ("xgboost",)

    def counts_distinct_rows(self) -> bool:
        # Its bags turn draws into weights, but AdaBoost.R2 fits the copies themselves.
        return self.settings.algorithm.name != "adaboost"

    def inputs(self, matrix: Array) -> Array:
        return single_precision(matrix)

    def are_alike(self, lower: Array, upper: Array) -> Array:
        return upper <= lower.astype(np.float32) + _LEAST_GAP

    def midpoint(self, lower: float, upper: float) -> float:
        return lower / 2 + upper / 2

    def feature_draw(
        self, tree: Address, matrix: Array, count: int, seed: Callable[[], int]
    ) -> FeatureDraw:
        state = seed()
        for _ in range(_SEED_HANDOVERS.get(self.settings.algorithm.name, 1)):
            state = first_seed(state)
        visiting = VisitingOrder(len(matrix), count, state, self.settings)
        lines = np.arange(len(matrix))

        def draw(path: tuple[int, ...], order: Positions) -> tuple[int, ...]:
            lowest, highest = matrix[lines, order[:, 0]], matrix[lines, order[:, -1]]
            return visiting.deal(path, self.are_alike(lowest, highest).tolist())

        return draw

    def favourite_class(self, classes: int) -> int:
        """A boosted score of exactly 0 counts for the second of two classes."""
        return int(self.settings.algorithm.name == "boost" and classes == 2)

    def difference(self, y: Array, prediction: Array) -> Array:
        difference: Array = y - prediction
        return difference

    def starting_quantile(self, y: Array, weights: Array, share: Number) -> Any:
        """Without weights it interpolates, although a leaf takes the lower value."""
        if self.settings.sample_weight is not None:
            return super().starting_quantile(y, weights, share)
        ranked, (below, above, beyond) = np.sort(y), interpolation(len(y), share)
        return ranked[below] + beyond * (ranked[above] - ranked[below])

    def starting_scores(self, log_shares: Array) -> Array:
        return centred(log_shares)

    def least_weights(self, weights: Array, starting_weights: Array) -> Array:
        return np.where((weights < EPSILON) & (starting_weights > 0), EPSILON, weights)

    def perfect_alpha(self, earlier: Number) -> Number:
        return earlier * 0 + 1

    def vote_probabilities(self, votes: Array) -> Array:
        """A softmax of scores in which each learner also votes against the other classes."""
        shares, others = super().vote_probabilities(votes).astype(float), len(votes) - 1
        powers = np.exp((shares - (1 - shares) / others) / others)
        probabilities: Array = powers / powers.sum(axis=0)
        return probabilities


class OlderBagConventions(ScikitLearnConventions):
    """Of a weighted forest before version 1.9, and of weighted bagging before 1.8."""

    weights_steer_draws = False


class VisitingOrder:
    """The features that scikit-learn visits at each node, in the order that settles its ties.

    It deals them from one deck for the whole tree. Features known to be constant gather at the
    front and visited ones at the back, and it deals on until it has found one that varies.
    """

    def __init__(self, features: int, count: int, state: int, settings: Settings) -> None:
        self._deck, self._count, self._state = list(range(features)), count, state
        # A tree that grows best-first finds its constant features anew at every node.
        self._inherits = not settings.max_leaf_nodes
        self._constants_below: dict[tuple[int, ...], int] = {}

    def deal(self, path: tuple[int, ...], is_constant: Sequence[bool]) -> tuple[int, ...]:
        deck = self._deck
        known = self._constants_below.get(path[:-1], 0)
        front = deck[:known]
        passed, found, end = 0, 0, len(deck)
        dealt: list[int] = []
        while end > known + found and (len(dealt) < self._count or len(dealt) == passed + found):
            place = passed + self._next() % (end - found - passed)
            if place < known:
                goal, passed = passed, passed + 1
            elif not is_constant[deck[place := place + found]]:
                goal = end = end - 1
            else:
                goal, found = known + found, found + 1
            dealt.append(deck[place])
            deck[place], deck[goal] = deck[goal], deck[place]
        deck[:known] = front
        if self._inherits:
            self._constants_below[path] = known + found
        if self._count == len(deck):
            dealt += [feature for feature in front if feature not in dealt]
        return tuple(dealt)

    def _next(self) -> int:
        """A 32-bit xorshift generator."""
        state = self._state or 1
        state ^= state << 13 & 0xFFFFFFFF
        state ^= state >> 17
        state ^= state << 5 & 0xFFFFFFFF
        self._state = state
        return state % 2**31


def centred(scores: Array) -> Array:
    centred: Array = scores - scores.sum() / len(scores)
    return centred


def first_seed(seed: int) -> int:
    return int(np.random.RandomState(seed).randint(SEED_LIMIT))


def single_precision(matrix: Array) -> Array:
    largest = float(np.finfo(np.float32).max)
    return np.clip(matrix, -largest, largest).astype(np.float32).astype(float)
