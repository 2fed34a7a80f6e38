"""Whether an answer agrees with a track, and if not, which slip would explain it."""

from typing import Any, NamedTuple

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.coursework.answers import LEAF, Answers, NoSplit, is_decision
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.marking.reading.replies import Reply
from tracer.coursework.marking.reading.typed_numbers import Typed
from tracer.coursework.marking.slips import likely_slips
from tracer.coursework.precision import Terms, from_rounded_parts, is_near, is_rounding, is_telling
from tracer.scoring.splits import Multiway, Split
from tracer.steps.nodes import PlacedNode
from tracer.steps.problem import Problem

# The forms of answer that name one of several contenders, which may tie.
_CHOICES = ("class", "feature")

_SPLITS = (Kind.SPLIT, Kind.RAISED_SPLIT, Kind.OTHER_SPLIT)


class Match(NamedTuple):
    """`value` is the figure that an answer agrees with, in the track's main run or otherwise.

    `branches` has, for each branch of the student's split, the one of that figure that it is.
    A value that no reading of the track has is not `is_reading`.
    """

    value: Any
    is_main: bool
    branches: tuple[int, ...] = ()
    is_reading: bool = True


class Matcher:
    def __init__(self, problem: Problem, terms: Terms) -> None:
        self.problem, self.terms = problem, terms

    def match(self, track: Track, address: Address, reply: Reply) -> Match | None:
        for answers in track.readings():
            if match := self.match_in(answers, address, reply):
                return match if answers is track.main else match._replace(is_main=False)
        return None

    def match_in(self, answers: Answers, address: Address, reply: Reply) -> Match | None:
        figure, value = answers.figure_of(address), answers.get(address)
        if value is None or (reply.form == "split") != (figure.kind in _SPLITS):
            return None
        if reply.form == "split":
            return self._match_split(answers, figure, reply.value)
        if self._agrees(figure, reply, value) or self._is_pieced(answers, figure, reply):
            return Match(value, True)
        is_free = reply.form in _CHOICES and not self.terms.has_tie_rule
        return Match(reply.value, False) if is_free and _is_level(answers, figure, reply) else None

    def _agrees(self, figure: Address, reply: Reply, value: Any) -> bool:
        if reply.form == "number":
            return any(self._is_close(figure, typed, value) for typed in reply.value)
        return bool(reply.value == (tuple(sorted(value)) if isinstance(value, tuple) else value))

    def _points_to(self, figure: Address, reply: Reply, value: float) -> bool:
        """A single digit, as in 0.01, is the rounding of too many slips to name one."""
        return any(
            is_near(self.problem, self.terms, figure, typed.value, value)
            or (typed.digits > 1 and self._is_close(figure, typed, value))
            for typed in reply.value
        )

    def _is_pieced(self, answers: Answers, figure: Address, reply: Reply) -> bool:
        if self.terms.tolerance is not None:
            return False
        value = from_rounded_parts(answers, self.terms, figure)
        places = self.terms.places_of(figure)
        return value is not None and any(is_rounding(t.value, places, value) for t in reply.value)

    def _is_close(self, figure: Address, typed: Typed, value: Any) -> bool:
        if is_near(self.problem, self.terms, figure, typed.value, value):
            return True
        places = typed.places
        if places is not None and places > self.terms.places_of(figure):
            # A right rounding to more places than were asked for counts, whatever the tolerance.
            return is_rounding(typed.value, places, value)
        return not self.terms.is_stated and self._is_rounded_too_far(figure, typed, value)

    def _is_rounded_too_far(self, figure: Address, typed: Typed, value: Any) -> bool:
        answer, places = typed
        asked = self.terms.places_of(figure)
        if places is None or places > asked or not is_rounding(answer, places, value):
            return False
        return is_telling(typed.digits, places, asked)

    def _match_split(
        self, answers: Answers, figure: Address, split: Split | NoSplit
    ) -> Match | None:
        node, right = answers.node(figure), answers.get(figure)
        assert node is not None
        if split is LEAF or right is LEAF:
            return Match(LEAF, True) if split is right else None
        options = [right]
        is_free = not (self.terms.has_tie_rule or figure in self.problem.givens)
        if is_free and is_decision(figure):
            options += map(node.listing.split, node.tied)
        for option in options:
            if branches := _branches(node, split, option):
                return Match(option, option is options[0], branches)
        return None

    def slip(self, answers: Answers, address: Address, reply: Reply) -> str | None:
        figure = answers.figure_of(address)
        if figure != reply.figure(address):
            return None
        if reply.form == "number":
            right = answers.get(figure)
            if any(self._is_rounded_too_far(figure, typed, right) for typed in reply.value):
                return "too_few_places"
            for name, value in likely_slips(answers, figure):
                if value is not None and self._points_to(figure, reply, float(value)):
                    return name
            return None
        if reply.form in _CHOICES:
            return "tie_rule" if _is_level(answers, figure, reply) else None
        node = answers.node(figure)
        if node and isinstance(reply.value, Split) and is_decision(figure):
            tied = map(node.listing.split, node.tied if node.children else ())
            return "tie_rule" if any(_branches(node, reply.value, s) for s in tied) else None
        return None


def _is_level(answers: Answers, figure: Address, reply: Reply) -> bool:
    data = answers.problem.data
    if figure.kind is Kind.LEARNER:
        return answers.problem.learners.names.index(reply.value) in answers.tied_classes(figure)
    choices = data.labels if reply.form == "class" else [each.name for each in data.features]
    return choices.index(reply.value) in answers.tied_classes(figure)


def _branches(node: PlacedNode, split: Split, other: Split) -> tuple[int, ...]:
    """Which of the other's branches each of the split's is, or () if the two differ."""
    if split.feature != other.feature:
        return ()
    ours, theirs = ([r.tobytes() for r in node.scorer.divide(s, node.rows)] for s in (split, other))
    if isinstance(split, Multiway) and isinstance(other, Multiway):
        return tuple(range(1, len(ours) + 1))
    if set(filter(None, ours)) != set(filter(None, theirs)):
        return ()
    return tuple(theirs.index(rows) + 1 if rows else len(theirs) + 1 for rows in ours)
