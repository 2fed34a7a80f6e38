"""What makes a paper unfair or unpleasant: ties, close calls, and numbers that aren't round."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import at_most
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers, form_of, round_of
from tracer.coursework.families import family_of
from tracer.coursework.marking.follow_through import rounded_otherwise
from tracer.coursework.model_answers import plainly
from tracer.coursework.papers.paper import Paper
from tracer.coursework.precision import margin
from tracer.coursework.questions.additions import other_gains
from tracer.coursework.tables import Columns, cells_of, is_among, places_in
from tracer.engine.running import solve
from tracer.steps import divided
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import walk

# A paper's count of splits to score may differ from the usual by this share, or by this many.
_WORK_SHARE, _WORK_SPLITS = 0.1, 2
_COST_OF_BARE_TREE = 3
# A lead in a vote is rounded as an error is.
_SHARE = Address(kind=Kind.ERROR)
# A short decimal has up to this many places more than the targets, and a short share this many.
_EXTRA_PLACES, _PLACES_OF_SHARE = 2, 3


class Workload(NamedTuple):
    answers: int
    splits: int
    rounds: int
    trees_that_split: int

    def distance(self, other: "Workload") -> int:
        slack = max(_WORK_SPLITS, int(_WORK_SHARE * other.splits))
        unequal = abs(self.answers - other.answers) + abs(self.rounds - other.rounds)
        return unequal + (abs(self.splits - other.splits) > slack) + self.shortfall(other)

    def shortfall(self, other: "Workload") -> int:
        """Trees that never split have no ties, so a search must not be drawn to them."""
        return _COST_OF_BARE_TREE * max(0, other.trees_that_split - self.trees_that_split)


def workload(paper: Paper) -> Workload:
    grown = sum(bool(node.children) for node in paper.searched_nodes if not node.parent)
    return Workload(len(paper.figures), paper.splits_to_score, paper.rounds, grown)


def fingerprint(paper: Paper) -> tuple[str, ...]:
    """The answers, and what the questions show: two yeses to different trees are not the same."""
    answers, questions = paper.answers, paper.questions
    about = [address for question in questions for address in question.about]
    shown = sorted((a for q in questions for a in q.shown if answers.get(a) is not None), key=str)
    has_rows = any(question.kind.wants_new_rows for question in questions)
    rows = cells_of(answers.new_rows).values() if has_rows and answers.new_rows else ()
    return (
        *(plainly(answers, address, paper.terms) for address in about),
        *(f"{address} {plainly(answers, address, paper.terms)}" for address in shown),
        *map(str, rows),
    )


def rows_in_any_order(columns: Columns) -> tuple[tuple[str, ...], ...]:
    """What two tables have in common if they are one problem. 0.50 and 0.5 are one number."""

    def plain(cell: str) -> str:
        return cell.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d+", cell) else cell

    return tuple(sorted(zip(*(map(plain, cells) for cells in columns.values()), strict=True)))


def doubtful_decisions(paper: Paper) -> Iterator[tuple[str, Address]]:
    """Each decision that is a tie or a close call, as that fault and the decision's address."""
    answers, problem = paper.answers, paper.answers.problem
    for node in paper.searched_nodes:
        address = node.place.of(Kind.SPLIT)
        if address not in problem.givens and (fault := _doubt_at(paper, node)):
            yield fault, address
    for address in (a for a in paper.figures if a.kind is Kind.OTHER_SPLIT):
        if fault := doubt_by_other_criterion(paper, address):
            yield fault, address
    for address in _class_decisions(paper):
        votes = answers.votes(address)
        if votes is not None and len(votes) > 1:
            second, first = np.sort(votes)[-2:]
            # Votes are compared as shares, and gains as they stand.
            scale = np.abs(votes).sum() if problem.is_class(address) else 1
            if len(answers.tied_classes(address)) > 1:
                yield "ties", address
            elif (first - second) / scale <= 2 * margin(problem, paper.terms, _SHARE, 0):
                yield "close_calls", address


def doubt_by_other_criterion(paper: Paper, node: Address) -> str | None:
    *_others, second, best = sorted(other_gains(paper.answers, node))
    near = 2 * margin(paper.answers.problem, paper.terms, node.of(Kind.GAIN), best)
    return "ties" if at_most(best, second) else "close_calls" if best - second <= near else None


def predictions_of_known_rows(paper: Paper) -> list[Address]:
    """The figures that are asked of a new row which is also a training row."""
    asked = [address for address in paper.figures if address.new]
    if not asked or not (new_rows := paper.answers.new_rows):
        return []
    rows = list(zip(*cells_of(new_rows).values(), strict=True))
    return [a for a in asked if is_among(paper.answers.problem.data, rows[a.new - 1])]


def is_flipped_by_rounding(paper: Paper) -> bool:
    """Whether rounding at every step, or not rounding where the sheet does, decides otherwise."""
    answers, problem = paper.answers, paper.answers.problem
    settings = rounded_otherwise(problem.settings, paper.terms)
    try:
        other = Answers(solve(replace(problem, settings=settings)), answers.new_rows)
    except TracerError:
        return not problem.arithmetic.is_hand
    decisions = [node.place.of(Kind.SPLIT) for node in paper.searched_nodes]
    return any(answers.get(a) != other.get(a) for a in [*decisions, *_class_decisions(paper)])


def awkward_numbers(paper: Paper) -> int:
    """How many of the means aren't whole, and of the decimals that follow aren't short.

    A mean is whole if it has no more places than the targets. Impurities of numbers, logarithms
    and roots can't be made round, so they don't count.
    """
    answers, problem = paper.answers, paper.answers.problem
    if not answers.run.is_fitted:
        numbers = (a for a in paper.figures if form_of(a, problem) == "number")
        return sum(_has_more_places(answers.get(a), _PLACES_OF_SHARE) for a in numbers)
    if problem.data.classes:
        asked = [a for a in paper.figures if _is_first(a) and _is_share(paper, a)]
        return sum(_has_more_places(answers.get(address), _PLACES_OF_SHARE) for address in asked)
    whole = places_in(problem.data.target.texts())
    is_bag = family_of(problem).is_round_a_tree
    count = 0
    for address in map(answers.figure_of, paper.figures):
        kind = address.kind
        if kind in (Kind.INIT, Kind.VALUE) and (is_bag or _is_first(address)):
            count += _has_more_places(answers.get(address), whole)
        elif kind in (Kind.VALUE, Kind.RESIDUAL) or (
            kind is Kind.PREDICTION and _is_first(address)
        ):
            count += _has_more_places(answers.get(address), whole + _EXTRA_PLACES)
    return count


def _is_first(address: Address) -> bool:
    return round_of(address) <= 1


def _is_share(paper: Paper, address: Address) -> bool:
    criterion, kind = paper.answers.problem.settings.criterion, address.kind
    if kind is Kind.IMPURITY:
        return criterion in ("gini", "misclassification")
    return kind is Kind.ERROR or (kind is Kind.PROBABILITY and round_of(address) == 0)


def _has_more_places(value: Any, places: int) -> bool:
    return bool(abs((scaled := float(value) * 10**places) - round(scaled)) > 1e-7)


def _doubt_at(paper: Paper, node: PlacedNode) -> str | None:
    """The best split must lead the next, and be clear of any gain that it has to reach."""
    problem, gains = node.problem, np.sort(node.contending[node.contending != -np.inf])
    if not len(gains):
        return None
    settings, best = problem.settings, gains[-1]
    near = 2 * float(margin(problem, paper.terms, node.place.of(Kind.GAIN), best))
    if node.children and len(gains) > 1 and best - gains[-2] <= max(near, node.margin(best)):
        return "ties" if best - gains[-2] <= node.margin(best) else "close_calls"
    share = problem.criterion.share(node.record.summary, node.tree.grown.summary)
    bars = settings.min_split_loss, (settings.min_impurity_decrease or 0) / share
    is_close = any(bar and abs(best - bar) <= near for bar in bars)
    if node.offers:
        is_close = is_close or any(lead <= near for lead in divided.leads(node.offers))
    return "close_calls" if is_close or node.margin(best) < abs(best) <= near else None


def _class_decisions(paper: Paper) -> list[Address]:
    """The leaves' classes, and the predictions that are asked for or go into a score."""
    answers, problem = paper.answers, paper.answers.problem
    if not problem.data.classes:
        return []
    leaves = [
        address.of(Kind.VALUE)
        for tree in paper.trees
        for address, node in walk(tree.root, tree.place.root)
        if not node.children
    ]
    numbers = problem.data.numbers.tolist() if paper.asks_for(Kind.OOB_ERROR) else []
    missed = [RUN.of_row(number, Kind.OOB_PREDICTION) for number in numbers]
    return [
        address
        for address in dict.fromkeys([*leaves, *paper.figures, *missed])
        if form_of(address, problem) in ("class", "feature") and answers.get(address) is not None
    ]
