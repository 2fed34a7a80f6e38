"""Common slips, each known by the answer that it leads to."""

import math

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
)
from tracer.coursework.answers import Answers
from tracer.coursework.families import family_of
from tracer.coursework.families.defaults import Slips
from tracer.scoring.criteria import Entropy, GainRatio, Similarity, Spread, SquaredError
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem

_BASES = (2, math.e, 10)
_IN_ANY_FAMILY = {
    "no_learning_rate": _("The learning rate is left out."),
    "unweighted_children": _("The children are not weighted by their sizes."),
    "impurity_for_gain": _("This is the children's impurity. Subtract it from the parent's."),
    "n_minus_one": _("The squares are divided by n − 1, where it should be n."),
    "sums_for_means": _(
        "This comes from sums of squares, where it should be their means. Divide by the rows."
    ),
    "means_for_sums": _("This comes from means of squares, where it should be their sums."),
    "log_base": _("The logarithm is to the wrong base."),
    "missing_half": _("The factor ½ is missing."),
    "extra_half": _("There is a factor ½ too many."),
    "tie_rule": _("This ties with the right answer, but the tie rule picks the other."),
    "too_few_places": _("It is rounded to fewer places than were asked for."),
}


def explanations(problem: Problem) -> dict[str, Sentence]:
    """What a student is told of each slip, by its name."""
    return {**_IN_ANY_FAMILY, **family_of(problem).slips}


def likely_slips(answers: Answers, address: Address) -> Slips:
    if address.kind in (Kind.IMPURITY, Kind.GAIN) and (node := answers.node(address)):
        return () if address.parts else _in_search(answers, node, address)
    right = float(answers.get(address))
    return family_of(answers.problem).likely_slips(answers, answers.run, address, right)


def other_logarithms(natural: float) -> Slips:
    return (("log_base", natural / math.log(base)) for base in (2, 10))


def wrong_half(right: float, *, is_halved: bool) -> tuple[str, float]:
    return ("missing_half", 2 * right) if is_halved else ("extra_half", right / 2)


def other_bases(problem: Problem, right: float) -> Slips:
    """For an entropy, or a gain of entropy."""
    base = problem.settings.log_base
    natural = right * (1 if isinstance(base, str) else math.log(base))
    return (("log_base", natural / math.log(other)) for other in _BASES)


def _in_search(answers: Answers, node: PlacedNode, address: Address) -> Slips:
    """From the node's own rows, since the same slip has usually been made in its impurity."""
    criterion, parent = node.problem.criterion, node.scorer.summarise(node.rows)
    fresh = parent.impurity
    if address.kind is Kind.GAIN:
        children = answers.parts_of_gain(address)[1:]
        fresh, total = criterion.gain(parent, children), sum(child.impurity for child in children)
        if criterion.is_per_row and not isinstance(criterion, GainRatio):
            yield "unweighted_children", node.record.summary.impurity - total / len(children)
            yield "unweighted_children", node.record.summary.impurity - total
            yield "impurity_for_gain", parent.impurity - fresh
        if isinstance(criterion, Similarity):
            yield wrong_half(fresh, is_halved=node.problem.settings.halve_gain)
    elif isinstance(criterion, Spread) and criterion.is_per_row and parent.weight > 1:
        correction = parent.weight / (parent.weight - 1)
        yield (
            "n_minus_one",
            fresh * correction ** (1 if isinstance(criterion, SquaredError) else 0.5),
        )
    if isinstance(criterion, SquaredError) and parent.weight > 1:
        if criterion.is_per_row:
            yield "sums_for_means", fresh * parent.weight
        else:
            yield "means_for_sums", fresh / parent.weight
    if isinstance(criterion, Entropy):
        yield from other_bases(node.problem, fresh)
