"""Homework on splits that are given as class counts."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import decimal_text
from tracer.basics.kinds import PRUNING_KINDS, Kind
from tracer.basics.sentences import Sentence, _
from tracer.coursework.answers import Answers
from tracer.coursework.families.defaults import Slips
from tracer.coursework.families.worksheet import WorksheetFamily
from tracer.coursework.marking.slips import other_bases
from tracer.coursework.variants.drafts import Chance
from tracer.coursework.variants.sources import Source, as_written, nearby_count
from tracer.data.class_counts import CountedSplit
from tracer.scoring.criteria import Entropy, GainRatio
from tracer.steps.families.split import SplitRun, nodes_and_splits
from tracer.steps.problem import Problem


class Split(WorksheetFamily):
    slips: ClassVar[Mapping[str, Sentence]] = {
        "rate_for_count": _("This is the error rate. Multiply it by the number of examples.")
    }

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        if problem.settings.prune:
            return "estimates", "verdict"
        # To ask for the best of one split would be to name it.
        winner = ["winner"] if len(problem.data.features) > 1 else []
        return "nodes", "branches", "gains", *winner

    def what_and_whose(
        self, answers: Answers, address: Address
    ) -> tuple[Sentence, Sentence | None]:
        run = answers.run
        assert isinstance(run, SplitRun) and address.kind
        criterion = run.criteria[max(address.part("criterion") - 1, 0)]
        is_ratio = isinstance(criterion, GainRatio)
        impurity = _("{impurity} (for the gain ratio)", impurity=criterion.noun)
        if not is_ratio or not any(type(other) is Entropy for other in run.criteria):
            impurity = criterion.noun
        gain = criterion.gain_noun if isinstance(criterion, Entropy) else None
        what = {
            Kind.IMPURITY: _("the {impurity}"),
            Kind.WEIGHTED_IMPURITY: _("the weighted {impurity}"),
            Kind.GAIN: _("the {gain}", gain=gain) if gain else _("the gain in {impurity}"),
            Kind.WINNER: _("the best split by {criterion}", criterion=gain or impurity),
            Kind.LEAF_ERRORS: _("the estimated errors as a leaf"),
            Kind.SUBTREE_ERRORS: _("the estimated errors as a subtree"),
            Kind.ESTIMATED_ERROR: _("the estimated error rate"),
        }.get(address.kind, address.kind.noun)
        return what.filled(impurity=impurity), _whose(run, address)

    def likely_slips(
        self, answers: Answers, run: SplitRun, address: Address, right: float
    ) -> Slips:
        if address.kind in PRUNING_KINDS:
            yield from _in_estimate(run, address)
            return
        criterion = run.criteria[max(address.part("criterion") - 1, 0)]
        is_ratio = address.kind is Kind.GAIN and isinstance(criterion, GainRatio)
        if isinstance(criterion, Entropy) and address.kind is not Kind.ACCURACY and not is_ratio:
            yield from other_bases(run.problem, right)
        weighted = run.figures.get(address.of(Kind.WEIGHTED_IMPURITY))
        if weighted is None or is_ratio or address.kind is Kind.SPLIT_INFORMATION:
            return
        own = [v for at, v in run.figures.items() if at.parts[:-1] == address.parts and at.parts]
        for unweighted in (sum(own) / len(own), sum(own)):
            is_total = address.kind is Kind.WEIGHTED_IMPURITY
            yield "unweighted_children", unweighted if is_total else right + weighted - unweighted
        if address.kind is not Kind.WEIGHTED_IMPURITY:
            yield "impurity_for_gain", weighted

    def source(self, problem: Problem, chance: Chance | None) -> Source:
        """The first split is redrawn freely, and the others are then made to share its parent."""
        if chance is None:
            return Source({}, None, as_written(problem.settings, "splits"))
        nodes, splits = nodes_and_splits(problem.settings.splits)
        typed, parent = [], None
        for split in splits or nodes:
            columns = [list(column) for column in zip(*split.counts, strict=True)]
            step = _step(
                [count for each in splits or nodes for line in each.counts for count in line]
            )
            units = [[nearby_count(int(count / step), chance) for count in c] for c in columns]
            if splits:
                parent = parent or list(map(sum, units))
                units = list(map(_scaled, units, parent))
            lines = zip(*([unit * step for unit in column] for column in units), strict=True)
            typed.append(_typed(split._replace(counts=tuple(lines))))
        return Source({}, None, {"splits": typed})


def _in_estimate(run: SplitRun, address: Address) -> Slips:
    if address.kind in (Kind.LEAF_ERRORS, Kind.SUBTREE_ERRORS):
        yield "rate_for_count", run.figures[address.of(Kind.ESTIMATED_ERROR)]


def _whose(run: SplitRun, address: Address) -> Sentence | None:
    if number := address.part("node"):
        return _("node {name}", name=run.nodes[number - 1].name)
    if not (number := address.part("split")):
        return _("the parent") if run.splits and address.kind is not Kind.WINNER else None
    split, branch = run.splits[number - 1], address.part("branch")
    if branch:
        return _(
            "split {name}, branch {branch}", name=split.name, branch=split.branches[branch - 1]
        )
    return _("split {name}", name=split.name)


def _step(counts: list[Fraction]) -> Fraction:
    """Variants of round counts stay round: in tens, for hundreds."""
    step = Fraction(1, math.lcm(*(count.denominator for count in counts)))
    while max(counts) >= 100 * step and all(count % (10 * step) == 0 for count in counts):
        step *= 10
    return step


def _scaled(counts: list[int], total: int) -> list[int]:
    scaled = [count * total // (sum(counts) or 1) for count in counts]
    scaled[counts.index(max(counts))] += total - sum(scaled)
    return scaled


def _typed(split: CountedSplit) -> str:
    def numeral(count: Fraction) -> str:
        return decimal_text(count) if Fraction(decimal_text(count)) == count else str(count)

    branches = [",".join(map(numeral, counts)) for counts in split.counts]
    if split.branches != tuple(map(str, range(1, len(branches) + 1))):
        branches = list(map("{}:{}".format, split.branches, branches))
    return f"{split.name}={'|'.join(branches)}"


FAMILY = Split()
