"""The entries of `require`, as conditions: a teaching point, its absence, or a comparison."""

import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tracer.basics.addresses import RUN, Address, read_address, read_place
from tracer.basics.arithmetic import at_least, at_most
from tracer.basics.errors import TracerError, did_you_mean
from tracer.basics.kinds import Kind
from tracer.coursework.answers import Answers, form_of
from tracer.coursework.marking.reading.replies import readings_of
from tracer.coursework.papers.assignment import Assignment, answers_to
from tracer.coursework.papers.paper import Paper
from tracer.coursework.questions.choosing import ready_for
from tracer.coursework.variants.teaching_points import POINTS
from tracer.scoring.splits import Split
from tracer.steps.problem import Problem

_COMPARISON = re.compile(r"([\w.]+)\s*(<=|>=|!=|==?|<|>)\s*(.+)")
# Each takes -1, 0 or 1 for less, equal or more, and then 0.
_TESTS = {
    **dict.fromkeys(("=", "=="), operator.eq),
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# A point that isn't made counts as this many ties, or a search would give it up to lose one.
_UNMADE, _STEPS_AWAY = 2, 4


class Condition(NamedTuple):
    """The search changes a table until every condition is met.

    unmet    how far a paper is from meeting it, or 0. A count that falls by steps guides the search
    failure  what no table could be found to do, and the mend, for the error
    is_slow  whether it should wait until nothing else is wrong
    ties     the decisions that it wants tied, which screening then lets pass
    """

    name: str
    unmet: Callable[[Paper], int]
    failure: str
    is_slow: bool = False
    ties: Callable[[Paper], Iterable[Address]] = lambda paper: ()


def required(entry: str, assignment: Assignment) -> Condition:
    if found := _COMPARISON.fullmatch(entry.strip()):
        return _comparison(entry, found[1], found[2], found[3], assignment)
    words = entry.split()
    is_barred = words[:1] == ["no"]
    place, name = read_place("".join(words[is_barred:]))
    if name not in POINTS:
        raise TracerError(
            f'require has "{entry}", which is no point that a table can make, and no comparison '
            f'such as "root.gain > 0.2". {did_you_mean(name, POINTS)}'
        )
    point, problem = POINTS[name], assignment.problem
    for need in point.needs:
        if not need.is_met(problem):
            raise TracerError(f'No table can make the point "{name}" here: it needs {need.words}.')
    _check_round(entry, place, problem)

    def made_at(paper: Paper) -> list[Address]:
        return [found for found in point.places(paper) if _is_within(found, place)]

    if is_barred:
        failure = f"every table tried has {point.sought}. Require less."
        return Condition(f'"{entry}"', lambda p: _UNMADE * len(made_at(p)), failure, point.is_slow)
    where = f", at {place}" if place != RUN else ""
    return Condition(
        f'"{entry}"',
        lambda paper: 0 if made_at(paper) else _UNMADE,
        f"no table tried has {point.sought}{where}. {point.mend}, or require less.",
        point.is_slow,
        lambda paper: made_at(paper)[:1] if point.is_tie else (),
    )


def _check_round(entry: str, place: Address, problem: Problem) -> None:
    settings = problem.settings
    rounds = settings.n_estimators if settings.algorithm.is_ensemble else 0
    if place.round > rounds:
        has = f"ends with round{rounds}" if rounds else "has no rounds"
        raise TracerError(f'require has "{entry}", but this run {has}.')


def _is_within(found: Address, place: Address) -> bool:
    """A node stands for itself alone. Without a round, it is that node of any tree."""
    is_in_round = place.round in (0, found.round) and place.score in (0, found.score)
    return is_in_round and place.path in (None, found.path)


def _comparison(entry: str, left: str, sign: str, right: str, assignment: Assignment) -> Condition:
    answers = ready_for(answers_to(assignment.problem), assignment.options)
    address, test = _figure(entry, left, answers), _TESTS[sign]
    other = _figure(entry, right, answers) if read_address(right) else None
    form = form_of(address, answers.problem)
    if form != "number" and test not in (operator.eq, operator.ne):
        raise TracerError(f'require has "{entry}", but {address} is no number. Use = or !=.')
    if other and form_of(other, answers.problem) != form:
        raise TracerError(f'require has "{entry}", but {address} and {other} are of unlike kinds.')
    wanted = None if other else _value(entry, address, right, answers.problem)

    def unmet(paper: Paper) -> int:
        ours, theirs = paper.answers.get(address), paper.answers.get(other) if other else wanted
        if ours is None or theirs is None:
            return _UNMADE + _STEPS_AWAY
        if form != "number":
            return 0 if test(_are_alike(ours, theirs), True) else _UNMADE
        return _shortfall(float(ours), float(theirs), test)

    failure = "no table tried meets that. Cells keep to the range of your own, so ask for less."
    return Condition(f'"{entry}"', unmet, failure)


def _figure(entry: str, text: str, answers: Answers) -> Address:
    """A node that the teacher's own tree lacks may be in a variant's."""
    address = read_address(text)
    if address is None or address.kind in (Kind.SLIP_LINE, Kind.CORRECTION):
        raise TracerError(
            f'require has "{entry}", but "{text}" is no figure. An address looks like '
            '"round1.error" or "root.split".'
        )
    _check_round(entry, address, answers.problem)
    is_possible = answers.node(address.root) if address.is_in_tree else address.round > 1
    if answers.get(address) is None and not is_possible:
        raise TracerError(f'require has "{entry}", but this run has no figure {address}.')
    return address


def _value(entry: str, address: Address, text: str, problem: Problem) -> Any:
    """As a student would type it. For a split, a feature's name alone means any test of it."""
    names = [feature.name for feature in problem.data.features]
    if form_of(address, problem) in ("split", "node") and text in names:
        return _AnySplit(names.index(text))
    if not (readings := readings_of(problem, address, text)):
        raise TracerError(f'require has "{entry}", but "{text}" is no value for {address}.')
    form, value = readings[0]
    return value[0].value if form == "number" else value


class _AnySplit(int):
    """The index of the feature that it tests."""


def _are_alike(ours: Any, theirs: Any) -> bool:
    if isinstance(theirs, _AnySplit):
        return isinstance(ours, Split) and ours.feature == theirs
    return bool(ours == theirs)


def _shortfall(ours: float, theirs: float, test: Callable[[int, int], bool]) -> int:
    """It falls as the two draw together, which leads the search."""
    if test(int(at_least(ours, theirs)) - int(at_most(ours, theirs)), 0):
        return 0
    gap = abs(ours - theirs) / (max(abs(ours), abs(theirs)) or 1)
    return _UNMADE + min(_STEPS_AWAY, int(10 * gap))
