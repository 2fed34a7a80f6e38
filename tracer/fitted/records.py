"""A fitted model in Tracer's terms, whichever library it came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from msgspec import Struct

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array
from tracer.basics.errors import TracerError
from tracer.data.dataset import Dataset
from tracer.registry import ALGORITHMS
from tracer.scoring.splits import Threshold


class FittedNode(Struct, frozen=True, gc=False):
    """`value` is a leaf's number before the learning rate, or its share of each class.

    `was_searched` says whether the library drew features here, as it may for a leaf too.
    """

    split: Threshold | None
    weight: float
    value: Any
    impurity: float | None = None
    was_searched: bool = False


# By address, in the order in which the library made them.
Nodes: TypeAlias = Mapping[Address, FittedNode]


class FittedTree(Struct, frozen=True):
    """`grown` has the nodes before pruning, and is None if the library has thrown them away.

    `state` starts the generator that deals its features, and is None if that is not known.
    `columns` are the features that the tree was shown, if it was not shown them all.
    """

    place: Address
    nodes: Nodes
    grown: Nodes | None
    state: int | None = None
    columns: tuple[int, ...] | None = None


@dataclass(frozen=True)
class FittedModel:
    """`choices` are Tracer's settings for it, and `given` what else must be taken from the model.

    `outputs` are its predictions of the training rows: numbers, or class codes that come with
    `probabilities`, a line for each class. A model that `is_binned` cuts only at a bin's edge.
    One that `is_reloaded` has lost the settings that it was trained with.
    """

    library: str
    algorithm: str
    data: Dataset
    choices: Mapping[str, Any]
    trees: Sequence[FittedTree]
    outputs: Array
    probabilities: Array | None
    given: Mapping[Address, Any] = field(default_factory=dict)
    is_binned: bool = False
    is_reloaded: bool = False

    @property
    def is_xgboost(self) -> bool:
        return self.library == "xgboost"

    @property
    def fits_residuals(self) -> bool:
        return ALGORITHMS[self.algorithm].fits_residuals


def by_address(
    place: Address,
    left: Sequence[int],
    right: Sequence[int],
    node: Callable[[int, int], FittedNode],
) -> Nodes:
    """Both libraries list each node's children by number. `node` takes a number and a depth."""
    found, waiting = [], [(0, 0, place.root)]
    while waiting:
        number, depth, address = waiting.pop()
        found.append((number, depth, address))
        if left[number] >= 0:
            waiting.append((left[number], depth + 1, address.child(1)))
            waiting.append((right[number], depth + 1, address.child(2)))
    return {address: node(number, depth) for number, depth, address in sorted(found)}


def cannot_follow(option: str, reason: str, cure: str = "Fit the model without it.") -> TracerError:
    return TracerError(f"Tracer can't follow {option}: {reason}. {cure}")


def several_targets() -> TracerError:
    return cannot_follow("several targets at once", "a run has one", "Fit a model to each.")
