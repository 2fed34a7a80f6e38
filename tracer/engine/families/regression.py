"""The recorder of a least-squares fit to the members' predictions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.arithmetic import Array, Number, tie_margin
from tracer.basics.kinds import Kind
from tracer.engine.families.worksheet import Place
from tracer.steps.families.stack import Triangle, member_at, products_at


class Regression:
    """Columns count from 0 here."""

    eliminated: Triangle

    def __init__(self, place: Place) -> None:
        self._recorder, self._keep = place.recorder, place.keep_at

    def means(self, of_columns: Array, of_target: Number) -> tuple[Array, Number]:
        places = (member_at(j).of(Kind.AVERAGE) for j in range(len(of_columns)))
        kept = np.array(list(map(self._keep, places, of_columns)), dtype=of_columns.dtype)
        return kept, self._keep(RUN.of(Kind.AVERAGE), of_target)

    def sums(self, S: Array, s: Array) -> tuple[Array, Array]:
        for j in range(len(S)):
            for k in range(j, len(S)):
                S[j, k] = S[k, j] = self._keep(products_at(j, k), S[j, k])
            s[j] = self._keep(products_at(j), s[j])
        self._squares = S.diagonal()
        return S, s

    def has_anything_left(self, j: int, pivot: Number) -> bool:
        """Anything but rounding error, that is, of the column's own sum of squares."""
        problem = self._recorder.problem
        blur = problem.noise**2 * problem.weights.sum()
        return bool(abs(pivot) > tie_margin(pivot, self._squares[j]) + blur)

    def triangle(self, A: Array, kept: Sequence[int]) -> None:
        self.eliminated = Triangle(A, tuple(kept))

    def coefficient(self, j: int, computed: Any) -> Any:
        return self._keep(member_at(j).of(Kind.COEFFICIENT), computed)

    def intercept(self, computed: Number) -> None:
        self._keep(RUN.of(Kind.INTERCEPT), computed)
