"""Given values: figures that replace the computed ones, by address.

A teacher's start, a fitted model's splits and a student's slip all enter a run this way.
"""

import re
from collections.abc import Callable, Mapping
from math import inf
from typing import Any, TypeVar

from tracer.basics import addresses
from tracer.basics.arithmetic import Arithmetic, Array, Number, Positions, is_logarithm
from tracer.basics.errors import TracerError
from tracer.settings.kinds import NUMBER

_T = TypeVar("_T")

# The kinds of figure that a run goes on from. The others only report on it.
GIVABLE = (
    *("init", "sample", "residual", "delta", "prediction", "probability", "loss"),
    *("features", "impurity", "gain", "split", "value", "error", "alpha", "weight"),
)
# The kinds that can't be negative, with the most that each can be.
_RANGES = {"probability": 1, "error": 1, "weight": inf, "delta": inf, "impurity": inf}


class GivenError(TracerError):
    """A given value doesn't fit the figure that it replaces."""


class Givens:
    """`computed` holds, for each given value that the run has taken, the one that it replaced."""

    def __init__(self, values: Mapping[str, Any] | None, arithmetic: Arithmetic) -> None:
        self.values = {addresses.tidy(key): value for key, value in (values or {}).items()}
        self.computed: dict[str, Any] = {}
        self._arithmetic = arithmetic
        self._patterns = {_pattern(address) for address in self.values}

    def __contains__(self, address: object) -> bool:
        return str(address) in self.values

    def has_any(self, address: str) -> bool:
        """Whether this figure is given for any row, or for any candidate."""
        return bool(self.values) and _pattern(address) in self._patterns

    def take(self, address: str, computed: _T, read: Callable[[Any], _T]) -> _T:
        if address not in self.values:
            return computed
        self.computed[address] = computed
        try:
            value: _T = _within_range(addresses.kind_of(address), read(self.values[address]))
            return value
        except TracerError as error:
            raise GivenError(f"The given {address} can't be used. {error}") from None
        except (TypeError, ValueError):
            raise GivenError(
                f'The given {address} is "{self.values[address]}", which is no '
                f"{addresses.kind_of(address)}. See docs/given.md for the forms."
            ) from None

    def number(self, address: str, quantity: str, computed: Number) -> Number:
        """A figure as the run carries it on: given, or else rounded if that is the mode."""
        carried: Number = self._arithmetic.carry(quantity, computed)
        return self.take(address, carried, self.read_number)

    def rows(self, prefix: str, kind: str, numbers: Positions, computed: Array) -> Array:
        """The same, for a figure that every row has."""
        values: Array = self._arithmetic.carry(kind, computed)
        if self.has_any(addresses.of_row(prefix, 1, kind)):
            values = values.copy()
            for position, number in enumerate(numbers.tolist()):
                address = addresses.of_row(prefix, number, kind)
                values[position] = self.take(address, values[position], self.read_number)
        return values

    def unused(self) -> list[str]:
        return [address for address in self.values if address not in self.computed]

    def read_number(self, value: Any) -> Number:
        if is_logarithm(value):
            return value
        try:
            return self._arithmetic.number(NUMBER.read(value))
        except ValueError:
            raise TracerError(f'It must be a number, not "{value}".') from None


def _within_range(kind: str, value: Any) -> Any:
    if kind in _RANGES and not 0 <= value <= _RANGES[kind]:
        raise TracerError(
            "It must be from 0 to 1." if _RANGES[kind] == 1 else "It can't be below 0."
        )
    return value


def _pattern(address: str) -> str:
    return re.sub(r"(row|candidate)\d+", r"\1", address)
