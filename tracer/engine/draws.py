"""Random draws, made as scikit-learn makes them, so that one seed gives the same rows in both."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np

from tracer.basics.arithmetic import Array, Number, Positions
from tracer.libraries.scikit_learn import SEED_LIMIT


class Draws:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._seeds: list[int] = []
        self._promised = 0

    @property
    def _generator(self) -> "np.random.RandomState":
        self._keep_promises()
        return self._state

    def _keep_promises(self) -> list[int]:
        while len(self._seeds) < self._promised:
            self._seeds.append(int(self._state.randint(SEED_LIMIT)))
        return self._seeds

    @cached_property
    def _state(self) -> "np.random.RandomState":
        # Made on first use: most runs draw nothing, and numpy's random module is slow to import.
        return np.random.RandomState(self._seed)

    def restart(self, seed: int) -> Self:
        """The same as `Draws(seed)`, which takes twenty times as long."""
        self._generator.seed(seed)
        return self

    def seed(self) -> int:
        return int(self._generator.randint(SEED_LIMIT))

    def promise_seed(self) -> Callable[[], int]:
        """It keeps its turn among the draws, but waits until it or a later one is needed."""
        turn = self._promised
        self._promised += 1
        return lambda: self._keep_promises()[turn]

    def with_replacement(self, rows: int, count: int, weights: Array | None = None) -> Positions:
        if weights is None:
            return self._generator.randint(0, rows, count).astype(np.intp)
        chances = weights.astype(float)
        return self._generator.choice(rows, count, p=chances / chances.sum()).astype(np.intp)

    def without_replacement(self, rows: int, share: Number) -> Positions:
        """Each row in turn is taken with the chance: rows still needed / rows still to come."""
        needed = max(1, int(share * rows))
        taken: list[int] = []
        for row, uniform in enumerate(self._generator.uniform(size=rows).tolist()):
            if uniform * (rows - row) < needed - len(taken):
                taken.append(row)
        return np.array(taken, dtype=np.intp)

    def holding_out(self, rows: int, size: int | float) -> tuple[Positions, Positions]:
        """The training rows and the test rows, in the order of `train_test_split`."""
        held = size if isinstance(size, int) else math.ceil(size * rows)
        shuffled = self._generator.permutation(rows).astype(np.intp)
        return shuffled[held:], shuffled[:held]
