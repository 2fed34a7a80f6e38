"""The record of splits that are compared from their class counts."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import difference
from tracer.basics.kinds import Kind
from tracer.data.class_counts import CountedSplit, Counts, read_splits
from tracer.scoring.criteria import CRITERIA, Mixture
from tracer.steps.families.worksheet import Worksheet
from tracer.steps.problem import Problem

# With nothing to score, the measures themselves are compared, at these shares of two classes.
_SHARES = ("0,1", "0.1,0.9", "0.2,0.8", "0.25,0.75", "0.3,0.7", "0.4,0.6", "0.5,0.5")


def nodes_and_splits(typed: Sequence[str] | None) -> tuple[list[CountedSplit], list[CountedSplit]]:
    return read_splits(typed or _SHARES)


def size(counts: Counts) -> Fraction:
    return sum(counts, Fraction(0))


def mistakes_in(counts: Counts) -> Fraction:
    """Those of a leaf that predicts its largest class."""
    return size(counts) - max(counts)


def criteria_of(problem: Problem) -> list[Mixture]:
    settings, classes = problem.settings, len(problem.data.classes)
    criteria = (CRITERIA[name](settings, classes) for name in settings.criteria)
    return [criterion for criterion in criteria if isinstance(criterion, Mixture)]


class SplitRun(Worksheet):
    @cached_property
    def criteria(self) -> list[Mixture]:
        return criteria_of(self.problem)

    @cached_property
    def nodes(self) -> list[CountedSplit]:
        """The parent of the splits, or else the nodes that are scored by themselves."""
        return nodes_and_splits(self.problem.settings.splits)[0]

    @cached_property
    def splits(self) -> list[CountedSplit]:
        return nodes_and_splits(self.problem.settings.splits)[1]

    @property
    def has_fractions(self) -> bool:
        lines = (line for each in self.splits or self.nodes for line in each.counts)
        return any(count % 1 for line in lines for count in line)

    def is_level(self, split: Address) -> bool:
        """Whether pruning finds the split exactly as good as a leaf."""
        figures = self.figures
        return not difference(
            figures[RUN.of(Kind.LEAF_ERRORS)], figures[split.of(Kind.SUBTREE_ERRORS)]
        )
