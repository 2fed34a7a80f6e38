"""The figures that divided rows and C4.5 add to a node's search, worked out on demand."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec import structs

from tracer.basics.arithmetic import Number, Positions
from tracer.basics.kinds import Kind
from tracer.scoring.averages import ratio
from tracer.scoring.c45 import SLIGHT, C45Scorer, Offer, average_gain, reaches
from tracer.scoring.criteria import GainRatio
from tracer.scoring.error_estimates import c45_errors
from tracer.scoring.fractional import Assessment, FractionalScorer
from tracer.scoring.splits import Split
from tracer.steps.trees import Comparison, Raising

if TYPE_CHECKING:
    from tracer.steps.nodes import PlacedNode
    from tracer.steps.runs import Figure


class Division(NamedTuple):
    """The rows that lack a node's feature, and each branch's weight of those that have it."""

    rows: Positions
    known: Any
    unknown: Any
    branches: list[Any]


def assessment(node: "PlacedNode", split: Split) -> Assessment:
    assert isinstance(node.scorer, FractionalScorer)
    return node.scorer.assess(split, node.rows, node.record.summary)


def gain_from(node: "PlacedNode", split: Split, written: Callable[[Any], Any]) -> Number:
    """The split's gain, for someone who goes on from each impurity as it is `written`."""
    parts, criterion = assessment(node, split), node.problem.criterion
    known, *children = (
        structs.replace(each, impurity=written(each.impurity))
        for each in (parts.known, *parts.children)
    )
    share = criterion.share(known, node.record.summary)
    gain: Number = share * criterion.gain(known, children)
    if isinstance(criterion, GainRatio):
        information = share * criterion.information_gain(known, children) - parts.charge
        gain = ratio(information, written(parts.split_information))
    return gain


def division(node: "PlacedNode") -> Division | None:
    scorer, split = node.scorer, node.record.best
    if not (node.children and split and isinstance(scorer, FractionalScorer)):
        return None
    rows = scorer.unknown(split.feature, node.rows)
    branches = list(map(scorer.weight, scorer.divide(split, node.rows)))
    return Division(rows, sum(branches), scorer.weight(rows), branches) if len(rows) else None


def offers_of(node: "PlacedNode") -> list[Offer]:
    """None, unless C4.5 searched the node."""
    scorer, features = node.scorer, node.record.features
    if features is None or not isinstance(scorer, C45Scorer):
        return []
    return scorer.offers(node.order(), features)


def candidates_among(offers: list[Offer]) -> list[Offer]:
    return [each for each in offers if not each.fault]


def contending(offers: list[Offer]) -> Any:
    """For each candidate, whether its gain lets it win."""
    average = average_gain(candidates := candidates_among(offers))
    return np.array([average is not None and reaches(c, average) for c in candidates], dtype=bool)


def leads(offers: list[Offer]) -> Iterator[float]:
    """How far each gain is from what it must reach: 0 after a charge, and then the average."""
    yield from (abs(each.gain) for each in offers if each.charge)
    candidates = candidates_among(offers)
    if len(candidates) > 1 and (average := average_gain(candidates)) is not None:
        yield from (abs(each.gain - average + SLIGHT) for each in candidates)


def node_figures(node: "PlacedNode") -> Iterator["Figure"]:
    yield node.place.of(Kind.TOTAL_WEIGHT), node.record.summary.weight
    # A student's average goes on from the student's own gains.
    candidates = [
        each._replace(
            gain=node.problem.givens.get(node.place.of_candidate(n, Kind.NET_GAIN), each.gain)
        )
        for n, each in enumerate(candidates_among(node.offers), start=1)
    ]
    if (average := average_gain(candidates)) is not None:
        yield node.place.of(Kind.AVERAGE_GAIN), average


def candidate_figures(node: "PlacedNode", index: int) -> Iterator["Figure"]:
    parts, number = assessment(node, node.listing.split(index)), index + 1
    share = parts.known.weight / node.record.summary.weight
    yield node.place.of_candidate(number, Kind.KNOWN_SHARE), share
    if parts.split_information is not None:
        yield node.place.of_candidate(number, Kind.NET_GAIN), parts.net_gain
        yield node.place.of_candidate(number, Kind.SPLIT_INFORMATION), parts.split_information


def errors_left(each: Comparison) -> Any:
    """The estimated errors of whatever pruning leaves in the node's place."""
    if each.raising and each.raising.is_made:
        return errors_left(each.raising.again[-1]) if each.raising.again else each.raising.errors
    return each.as_leaf if each.is_made or each.as_subtree is None else each.as_subtree


def leaf_estimates(raising: Raising, confidence: Any) -> list[float]:
    return [c45_errors(weight, mistakes, confidence) for weight, mistakes in raising.leaves]
