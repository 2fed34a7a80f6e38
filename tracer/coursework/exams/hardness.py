"""How hard an exercise is, as counts that two versions of it can be compared by."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from tracer.basics.addresses import Address
from tracer.coursework.papers.paper import Paper
from tracer.coursework.variants.fairness import doubtful_decisions, predictions_of_known_rows
from tracer.coursework.variants.overlap import is_giveaway, is_plain

_NOISE = 1e-9
# Versions may differ by one split to score in so many, and by one branch in so many or by one.
_SPLITS, _BRANCHES = 20, 10


class Hardness(NamedTuple):
    """`counts` must be the same in every version, and the others nearly so.

    counts    each question's answers and giveaways by kind, whether its numbers all come out
              round, the ties, and the nodes to search
    splits    the candidates to score
    branches  those of their branches whose impurity can't be seen at a glance
    """

    counts: Counter[Hashable]
    splits: int
    branches: int

    def distance(self, first: "Hardness") -> int:
        return (
            (self.counts - first.counts).total()
            + (first.counts - self.counts).total()
            + max(0, abs(self.splits - first.splits) - first.splits // _SPLITS)
            + max(0, abs(self.branches - first.branches) - max(1, first.branches // _BRANCHES))
        )


def hardness(paper: Paper) -> Hardness:
    counts = Counter(_of_questions(paper))
    counts["ties"] = sum(fault == "ties" for fault, _address in doubtful_decisions(paper))
    nodes = paper.searched_nodes
    counts["searches"] = len(nodes)
    candidates = [candidate for node in nodes for candidate in node.candidates()]
    impurities = (impurity for candidate in candidates for impurity in candidate.impurities)
    return Hardness(counts, len(candidates), sum(not is_plain(each) for each in impurities))


def giveaways(paper: Paper) -> set[Address]:
    """Also what is predicted of a row whose target can be read off the table."""
    plain = (address for address in paper.figures if is_giveaway(paper, address))
    return {*plain, *predictions_of_known_rows(paper)}


def _of_questions(paper: Paper) -> Iterator[Hashable]:
    free = giveaways(paper)
    for number, question in enumerate(paper.questions):
        for address in question.figures:
            # Which line a planted slip is in makes a question no harder.
            kind = address.kind or paper.answers.figure_of(address).kind
            yield number, question.kind.name, kind, address in free
        numbers = [address for address in question.figures if paper.answers.is_number(address)]
        if numbers and all(_is_round(paper, address) for address in numbers):
            yield number, "round"


def _is_round(paper: Paper, address: Address) -> bool:
    """Whether it ends before the places asked for, as a mean of 160 does and 161.67 doesn't."""
    places = paper.terms.places_of(paper.answers.figure_of(address))
    scaled = float(paper.answers.get(address)) * 10 ** max(places - 1, 0)
    return bool(abs(scaled - round(scaled)) < _NOISE * max(1, abs(scaled)))
