"""What a split would have predicted, where pre-pruning turned it down."""

from collections.abc import Iterator
from typing import Any

from tracer.scoring.averages import majority
from tracer.steps.nodes import PlacedNode


def values_if_split(node: PlacedNode) -> Iterator[Any]:
    """Each child's, as a leaf. A given tree has the children, and a grown one never made them."""
    if node.children:
        yield from (child.record.value for child in node.children)
        return
    problem, split = node.problem, node.record.best
    assert split
    for scorer, (rows,) in node.scorer.descend(split, node.rows[None]):
        centre = scorer.summarise(rows).centre if len(rows) else node.record.summary.centre
        if problem.data.classes:
            yield int(majority(centre, problem.favourite_class))
        else:
            yield problem.arithmetic.carry("leaf", centre)
