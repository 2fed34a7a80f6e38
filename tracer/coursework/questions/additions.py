"""Figures that only a sheet asks for. No trace has them, but each follows from the run.

They are derived from whichever run is marked against, so they follow a student's earlier slips.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers
from tracer.coursework.options import Options
from tracer.coursework.questions.planting.planter import Planter
from tracer.scoring.averages import leaders
from tracer.scoring.criteria import CRITERIA, Criterion, Similarity, Summary
from tracer.steps.links import Links
from tracer.steps.nodes import PlacedNode, total_impurity
from tracer.steps.problem import Problem

# What a criterion is usually set against.
_USUAL_OTHER = {
    "gini": "entropy",
    "entropy": "gini",
    "gain_ratio": "entropy",
    "misclassification": "gini",
    "squared_error": "std",
    "sse": "std",
    "std": "squared_error",
}
_NOISE = 1e-9


class Additions:
    """`other_name` is that of the criterion which the run's own is set against."""

    def __init__(self, key: Answers, options: Options) -> None:
        self.options, self.planter = options, Planter(key, options)
        self.other_name = other_criterion(key.problem, options.other_criterion)

    def figure(self, answers: Answers, address: Address) -> Any:
        """None for a figure that is the run's own, or that it can't have."""
        if address.kind is Kind.SLIP_LINE:
            slip = self.planter.slip_in(address.tree)
            return slip and slip.line
        if address.kind is Kind.CORRECTION:
            # It is the key's, whatever else the student has written.
            slip = self.planter.slip_in(address.tree)
            return slip and self.planter.key.get(slip.address)
        derive = _DERIVED.get(address.kind)
        value = derive(answers, address) if derive else None
        is_assumed = value is not None and address in answers.problem.assumed
        return answers.problem.givens[address] if is_assumed else value

    def corrected(self, address: Address) -> Address:
        """The figure that a correction stands for. Its own address would give it away."""
        slip = self.planter.slip_in(address.tree)
        return slip.address if slip else address

    def gain_after(self, answers: Answers, address: Address) -> tuple[Address, Any] | None:
        """The gain that follows, if this figure is one of its parts. No recorder takes those."""
        is_part = address.kind in (Kind.IMPURITY, Kind.WEIGHTED_IMPURITY) and address.candidate
        node, candidate = answers.node(address), structs.replace(address, parts=())
        if not (is_part and node):
            return None
        branches, total = (
            _branches(answers, candidate),
            answers.get(candidate.of(Kind.WEIGHTED_IMPURITY)),
        )
        each = total if is_averaged(node) else total / len(branches)
        level = [structs.replace(branch, impurity=each) for branch in branches]
        return candidate.of(Kind.GAIN), node.problem.criterion.gain(node.record.summary, level)


def with_additions(answers: Answers, options: Options) -> Answers:
    added = Answers(answers.run, answers.new_rows)
    added.additions = Additions(added, options)
    return added


def other_criterion(problem: Problem, named: str | None) -> str | None:
    """The name of the criterion to set against the run's own, if it can have one."""
    settings = problem.settings
    is_plain = not (settings.learners or settings.trees or problem.conventions.is_c45)
    if not (settings.algorithm.grows_trees and settings.criterion and is_plain):
        return None
    own = settings.criteria[0]
    choices = [k for k, c in CRITERIA.items() if c.task == problem.criterion.task and k != own]
    if named and named not in choices:
        raise TracerError(
            f'other_criterion is "{named}", which can\'t be set against {own}. '
            f"Choose from: {', '.join(choices)}."
        )
    return named or _USUAL_OTHER.get(own)


def other_of(answers: Answers) -> Criterion | None:
    name, problem = answers.additions and answers.additions.other_name, answers.problem
    return CRITERIA[name](problem.settings, len(problem.data.classes)) if name else None


def is_averaged(node: PlacedNode) -> bool:
    """Whether a split's branches are averaged, and not added up."""
    criterion = node.problem.criterion
    return criterion.is_per_row and not isinstance(criterion, Similarity)


def _parts(answers: Answers, candidate: Address) -> Sequence[Any]:
    """The rows of each branch. There are none where missing cells divide a row."""
    node = answers.node(candidate)
    if not node or node.scorer.divides_rows:
        return ()
    if not 0 < candidate.candidate <= len(node.listing.gains):
        return ()
    return node.scorer.divide(node.listing.split(candidate.candidate - 1), node.rows)


def _branch_impurity(answers: Answers, address: Address) -> Any:
    number = address.part("branch")
    parts, node = _parts(answers, address) if number else (), answers.node(address)
    if not (node and 0 < number <= len(parts) and len(parts[number - 1])):
        return None
    return node.scorer.summarise(parts[number - 1]).impurity


def _split_of_branch(answers: Answers, address: Address) -> Any:
    is_branch = address.candidate and address.parts
    return answers.get(structs.replace(address, parts=())) if is_branch else None


def _branches(answers: Answers, candidate: Address) -> list[Summary]:
    """Those that have rows, each with the impurity that the student has for it."""
    node = answers.node(candidate)
    return [
        structs.replace(
            node.scorer.summarise(rows),
            impurity=answers.get(candidate.within("branch", number).of(Kind.IMPURITY)),
        )
        for number, rows in enumerate(_parts(answers, candidate), start=1)
        if node and len(rows)
    ]


def _weighted_impurity(answers: Answers, address: Address) -> Any:
    node = answers.node(address)
    if not node or address.parts or not (branches := _branches(answers, address)):
        return None
    return node.weighted_impurity(branches) if is_averaged(node) else total_impurity(branches)


def _other_gain(answers: Answers, address: Address) -> Any:
    criterion, node, parts = other_of(answers), answers.node(address), _parts(answers, address)
    if not (criterion and node and parts):
        return None
    parent, *children = (
        criterion.summarise(node.scorer.targets, rows) for rows in (node.rows, *parts) if len(rows)
    )
    return criterion.gain(parent, children)


def other_gains(answers: Answers, address: Address) -> list[Any]:
    """Each candidate's at this node, by the other criterion."""
    node = answers.node(address.node.of(Kind.SPLIT))
    numbers = range(1, len(node.listing.gains) + 1) if node else ()
    gains = (answers.get(address.of_candidate(number, Kind.OTHER_GAIN)) for number in numbers)
    return [gain for gain in gains if gain is not None]


def _other_split(answers: Answers, address: Address) -> Any:
    node, gains = answers.node(address), other_gains(answers, address)
    return node.listing.split(int(np.argmax(leaders(np.array(gains))))) if node and gains else None


def _heavier_rows(answers: Answers, address: Address) -> Any:
    if not address.round or answers.get(Address(address.round, kind=Kind.ERROR)) is None:
        return None

    def has_risen(number: int) -> bool:
        before, after = (
            answers.get(Address(round_, row=number, kind=Kind.WEIGHT))
            for round_ in (address.round - 1, address.round)
        )
        return after is not None and bool(after > before * (1 + _NOISE))

    return tuple(filter(has_risen, sorted(answers.problem.data.numbers.tolist())))


def _first_alpha(answers: Answers, address: Address) -> Any:
    node = answers.node(address)
    if not (node and node.children) or answers.problem.settings.ccp_alpha is None:
        return None
    return Links(node.tree.grown, address.root, answers.problem).alpha(address.node)


def _leaves_left(answers: Answers, address: Address) -> Any:
    root = answers.node(address) if address.path == () else None
    return len(root.tree.leaves()) if root else None


_DERIVED: dict[Kind | None, Callable[[Answers, Address], Any]] = {
    Kind.IMPURITY: _branch_impurity,
    Kind.SPLIT: _split_of_branch,
    Kind.WEIGHTED_IMPURITY: _weighted_impurity,
    Kind.OTHER_GAIN: _other_gain,
    Kind.OTHER_SPLIT: _other_split,
    Kind.HEAVIER_ROWS: _heavier_rows,
    Kind.FIRST_ALPHA: _first_alpha,
    Kind.LEAVES_LEFT: _leaves_left,
}
