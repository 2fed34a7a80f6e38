"""A regression loss of the user's own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Arithmetic, Array, Number
from tracer.basics.errors import TracerError
from tracer.scoring.conventions import Conventions
from tracer.scoring.losses import BoostingLoss, Fit, Leaf

_MOST_DOUBLINGS = 60
_HALVINGS = 100


class Loss(ABC):
    """Subclass this, and pass an instance as `loss`. Both methods take and give arrays of floats.

    The loss must be convex in the prediction. Tracer finds the start and each leaf value by
    searching for the point where the gradients total zero.
    """

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def value(self, y: Array, prediction: Array) -> Array:
        """L(y, F) for each row."""

    @abstractmethod
    def gradient(self, y: Array, prediction: Array) -> Array:
        """∂L/∂F for each row."""


class SavedLoss(Loss):
    """All that a saved trace keeps of a user's loss, beside the figures that it gave."""

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def name(self) -> str:
        return self._name

    def value(self, y: Array, prediction: Array) -> Array:
        raise TracerError(f'A saved trace doesn\'t hold the code of the loss "{self.name}".')

    gradient = value


class CustomLoss(BoostingLoss):
    start_rule, leaf_rule = "search", "search"

    def __init__(self, arithmetic: Arithmetic, conventions: Conventions, source: Loss) -> None:
        super().__init__(arithmetic, conventions, 0, 0)
        self.source, self.name = source, str(source.name)

    def start(self, y: Array, w: Array) -> Sequence[Number]:
        centre = np.full(len(w), float(np.median(y[0].astype(float))))
        return [centre[0] + self._best_step(y[0], centre, w)]

    def row_losses(self, fit: Fit) -> Array:
        return self._call("value", fit.y[0], fit.F[0])

    def pseudo_residuals(self, fit: Fit) -> Array:
        return -self._call("gradient", fit.y[0], fit.F[0])[None]

    def leaf_value(self, leaf: Leaf) -> Any:
        return self._best_step(leaf.y, leaf.F, leaf.w)

    def _best_step(self, y: Array, scores: Array, w: Array) -> float:
        """The step γ at which Σ w L(y, F + γ) stops falling, by bisection."""

        def slope(step: float) -> float:
            return float(self._call("gradient", y, scores + step) @ w)

        reach = float(np.abs(y - scores).max()) or 1.0
        for _ in range(_MOST_DOUBLINGS):
            if slope(-reach) <= 0 <= slope(reach):
                break
            reach *= 2
        else:
            raise TracerError(
                f'The loss "{self.name}" has no minimum. Its gradient must be ∂L/∂F, '
                "which is negative when the prediction is too low."
            )
        low, high = -reach, reach
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            if middle in (low, high) or (steepness := slope(middle)) == 0:
                break
            low, high = (middle, high) if steepness < 0 else (low, middle)
        return middle

    def _call(self, method: str, y: Array, scores: Array) -> Array:
        given = getattr(self.source, method)(y.astype(float), scores.astype(float))
        values = np.asarray(given, dtype=float)
        if values.shape != y.shape or not np.isfinite(values).all():
            raise TracerError(
                f'The {method} of the loss "{self.name}" must be a finite number for each row.'
            )
        return values
