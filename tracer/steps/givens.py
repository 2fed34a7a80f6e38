"""Given values: figures that replace the computed ones, by address.

A teacher's start, a fitted model's splits and a student's slip all enter a run this way.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number, Positions, is_logarithm
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.kinds import Kind
from tracer.scoring.scan import Scan
from tracer.scoring.splits import Split, read_split
from tracer.settings.kinds import NAMES, NUMBER, ROW_LIST

if TYPE_CHECKING:
    from tracer.steps.problem import Problem

_LEAF_WORDS = ("none", "leaf")


class GivenError(TracerError):
    """A given value doesn't fit the figure that it replaces."""

    @classmethod
    def at(cls, address: Address, reason: object) -> Self:
        return cls(f"The given {address} can't be used. {reason}")


class Givens(Mapping[Address, Any]):
    """Each value is read as its figure's form when it is first asked for.

    A split is a `Split`, or None for a leaf. Classes and features are codes, and rows positions.
    """

    def __init__(self, problem: "Problem", written: Mapping[Address, Any]) -> None:
        self._problem, self._written = problem, written
        self._read: dict[Address, Any] = {}
        self._patterns = set(map(_pattern, written))

    def __contains__(self, address: object) -> bool:
        return address in self._written

    def __iter__(self) -> Iterator[Address]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)

    def __getitem__(self, address: Address) -> Any:
        if address not in self._read:
            value = self._written[address]
            try:
                self._read[address] = self._value(address, value)
            except TracerError as error:
                raise GivenError.at(address, error) from None
            except (TypeError, ValueError):
                raise GivenError(
                    f'The given {address} is "{value}", which is no '
                    f"{address.kind and address.kind.word}. Write a split as x <= 2.5, "
                    "rows as 1,3,4, and a feature or a class by its name."
                ) from None
        return self._read[address]

    def get(self, address: Address, default: Any = None) -> Any:
        return self[address] if address in self._written else default

    def has_any(self, address: Address) -> bool:
        """Whether this figure is given for any row, or for any candidate."""
        return bool(self._written) and _pattern(address) in self._patterns

    def _value(self, address: Address, value: Any) -> Any:
        assert address.kind
        if self._problem.is_class(address):
            return self._problem.class_code(value)
        match address.kind.form:
            case "split":
                return self._split(value)
            case "features":
                return self.features_named(value)
            case "feature" if address.kind is Kind.LEARNER:
                return self._problem.learners.index_of(value)
            case "feature":
                (feature,) = self.features_named(value)
                return feature
            case "rows":
                return self._rows(value, address.kind)
            case "number" | "outcome":
                return _within(address.kind.most, self._number(value))

    def _number(self, value: Any) -> Number:
        if is_logarithm(value):
            return value
        try:
            return self._problem.arithmetic.number(NUMBER.read(value))
        except ValueError:
            raise TracerError(f'It must be a number, not "{value}".') from None

    def _split(self, value: Any) -> Split | None:
        """A feature's own name beats our words for a leaf. Nothing at all is always a leaf."""
        features = self._problem.data.features
        if value is None or isinstance(value, Split):
            return value and self._problem.directed(value)
        text = str(value).strip()
        is_feature = any(feature.name == text and feature.categories for feature in features)
        if not text or (text.lower() in _LEAF_WORDS and not is_feature):
            return None
        return self._problem.directed(read_split(text, features))

    def features_named(self, value: Any) -> tuple[int, ...]:
        return features_named(value, [feature.name for feature in self._problem.data.features])

    def _rows(self, value: Any, kind: Kind) -> Positions:
        position_of = {number: at for at, number in enumerate(self._problem.data.numbers.tolist())}
        # A tree may leave no row out, but it can't learn from none.
        numbers = () if kind is Kind.OUT_OF_BAG and not value else ROW_LIST.read(value)
        for number in numbers:
            if number not in position_of:
                raise TracerError(
                    f"Row {number} is not a training row. Rows count from 1, and keep their "
                    "numbers when others are dropped or held out."
                )
        return np.array([position_of[number] for number in numbers], dtype=np.intp)


def features_named(value: Any, names: list[str]) -> tuple[int, ...]:
    items = NAMES.read(value)
    listed = [name for item in items for name in ([item] if item in names else item.split(","))]
    for name in map(str.strip, listed):
        if name not in names:
            raise TracerError(f'There is no feature "{name}". {did_you_mean(name, names)}')
    if not listed:
        raise TracerError("It must name at least one feature.")
    return tuple(sorted({names.index(name.strip()) for name in listed}))


def assumed_order(problem: "Problem", node: Address, weights: Array, order: Positions) -> Positions:
    """A node's rows sorted by each feature: those that a student listed, or else its own."""
    if not problem.assumed or node.of(Kind.ROWS) not in problem.assumed:
        return order
    is_listed = np.bincount(problem.givens[node.of(Kind.ROWS)], minlength=len(weights)) > 0
    listed: Positions = problem.order[(is_listed & (weights > 0))[problem.order]]
    return listed.reshape(len(problem.order), -1) if listed.size else order


def take_given_gains(
    scan: Scan, node: Address, givens: Givens, take: Callable[[Address, Any], Any]
) -> None:
    """Go on from a given impurity, and put given gains in place of the computed ones."""
    if node.of(Kind.IMPURITY) in givens:
        for cell in scan.numbered():
            scan.gains[cell] = scan.scorer.gain(scan.split(*cell), scan.order[0], scan.parent)
    if givens.has_any(node.of_candidate(1, Kind.GAIN)):
        for number, cell in enumerate(scan.numbered(), start=1):
            scan.gains[cell] = take(node.of_candidate(number, Kind.GAIN), scan.gains[cell])


def _within(most: float | None, value: Number) -> Number:
    if most is not None and not 0 <= value <= most:
        raise TracerError("It must be from 0 to 1." if most == 1 else "It can't be below 0.")
    return value


def _pattern(address: Address) -> Address:
    return structs.replace(address, row=min(address.row, 1), candidate=min(address.candidate, 1))
