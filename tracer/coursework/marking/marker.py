"""Marking a student's answers in the order of the working.

Two tracks are kept. `right` is the key, and takes over only the choices that were the student's to
make, such as a side of a tie. `own` takes over their slips too. An answer on the right track is
correct, and one that is only on their own follows from a slip, as far as the `Allowance` goes.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import (
    Sentence,
    _,
)
from tracer.coursework.answers import LEAF, Answers, is_decision, rank_of, round_of
from tracer.coursework.marking.allowance import Allowance
from tracer.coursework.marking.feedback import FirstSlip, Mark, Status
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.marking.matching import Match, Matcher
from tracer.coursework.marking.reading.answer_files import Entry
from tracer.coursework.marking.reading.replies import (
    Reply,
    is_name,
    means_nothing,
    readings_of,
    why_unreadable,
)
from tracer.coursework.marking.reading.typed_numbers import Typed
from tracer.coursework.model_answers import written
from tracer.coursework.precision import Terms
from tracer.scoring.splits import Threshold

_NO_FIGURE = _("It is not the address of a figure.")
_TWICE = _("It is answered twice, and the first answer counts.")
_NOT_FOLLOWED = _("It rests on too many wrong answers to earn follow-through.")
_OPPOSITE = {"<=": ">", "<": ">=", ">": "<=", ">=": "<"}
# A run rebuilds what it needs of these, and a rounded one could break a tie.
_NEVER_CARRIED = (Kind.IMPURITY, Kind.GAIN, Kind.LOSS)


class Marker:
    """`marks` are by address, with the branches of a split that was turned round put back."""

    def __init__(self, key: Answers, terms: Terms, entries: Sequence[Entry]) -> None:
        self.problem, self.terms, self._key = key.problem, terms, key
        self._matcher = Matcher(key.problem, terms)
        usable = [(entry.address, entry) for entry in entries if entry.address]
        last = max([1, *(round_of(address) for address, _entry in usable)])
        rounds = int(min(last, self.problem.settings.n_estimators))
        self.right, self.own = Track(key, terms, rounds), Track(key, terms, rounds)
        self.marks: dict[Address, Mark] = {}
        self.strays = [_unjudged(e, "unknown", _NO_FIGURE) for e in entries if not e.address]
        self.first_slip: FirstSlip | None = None
        self._turns: dict[Address, tuple[int, ...]] = {}
        self._allowance, self._lines_left = Allowance(), len(usable)
        for address, entry in sorted(usable, key=lambda pair: rank_of(pair[0])):
            self._lines_left -= 1
            self._mark(entry, self._turned_back(address))

    def _mark(self, entry: Entry, address: Address) -> None:
        is_own, is_right = (t.main.get(address) is not None for t in (self.own, self.right))
        is_void, text = means_nothing(entry.text) and address.is_in_tree, entry.text
        if address in self.marks and self.marks[address].status != "blank":
            if text:
                self.strays.append(_unjudged(entry, "unknown", _TWICE))
        elif not (is_own or is_right) or (is_void and not is_own):
            # A template has lines for nodes that the tree may lack.
            if not is_void:
                self.strays.append(_unjudged(entry, "unknown", _why_absent(self.own.main, address)))
        elif not text or (is_void and address.is_node and not is_name(self.problem, text)):
            self.marks[address] = _unjudged(entry, "blank", "")
        elif readings := readings_of(self.problem, address, text):
            self.marks[address] = self._judged(entry, address, self._meant(address, readings))
        else:
            reason = why_unreadable(self.problem, address, text)
            self.marks[address] = _unjudged(entry, "unreadable", reason)

    def _meant(self, address: Address, readings: Sequence[Reply]) -> Reply:
        """If the table's names allow two readings, the student has the benefit of the doubt."""
        if len(readings) == 1:
            return readings[0]
        tracks, match = (self.right, self.own), self._matcher.match
        return next((r for t in tracks for r in readings if match(t, address, r)), readings[0])

    def _judged(self, entry: Entry, address: Address, reply: Reply) -> Mark:
        right = self._matcher.match(self.right, address, reply)
        own = right
        if self.first_slip and right:
            # It is correct anyway, so no other reading of the student's own track need be run.
            own = self._matcher.match_in(self.own.main, address, reply)
        elif self.first_slip:
            own = self._matcher.match(self.own, address, reply)
        # After a free choice the right track leaves the key, whose answers still count.
        is_correct = right or (own and self._matcher.match_in(self._key, address, reply))
        answer = entry.text.casefold()
        is_allowed = self._allowance.allows(answer)
        status: Status = "correct" if is_correct else "follows" if own and is_allowed else "wrong"
        source = self.own.main if self.own.main.get(address) is not None else self.right.main
        shown = self.right.main if right or not is_allowed else source
        expected = self._written(shown, address)
        slip, note = None, ""
        if status != "wrong":
            self._allowance.add_good(address, answer)
            if is_correct and is_decision(reply.figure(address)):
                self._allowance.add_right_split(address.node)
        elif own:
            note = str(_NOT_FOLLOWED)
        else:
            slip = self._matcher.slip(source, address, reply)
            self._allowance.add_wrong(address, answer, slip)
        in_key = self._written(self._key, address) if status == "wrong" else None
        mark = Mark(entry.name, entry.text, status, expected, slip, note, entry.line, in_key)
        if status == "wrong" and not self.first_slip:
            self.first_slip = FirstSlip(mark, address, self.right.main)

        if right:
            self._accept(self.right, address, reply, right)
        if match := own or right:
            self._accept(
                self.own, address, reply, own or match._replace(is_main=False, is_reading=False)
            )
            if match.branches and not address.candidate and address.kind is not Kind.OTHER_SPLIT:
                self._turns[address.node] = match.branches
        else:
            self._go_astray(source, address, reply)
        return mark

    def _written(self, answers: Answers, address: Address) -> str | None:
        return None if answers.get(address) is None else written(answers, address, self.terms)

    def _accept(self, track: Track, address: Address, reply: Reply, match: Match) -> None:
        figure = reply.figure(address)
        if track.main.figure_of(address).kind is Kind.RAISED_SPLIT:
            # It was chosen at another node, so it says nothing of how this one grew.
            return
        if not match.is_main and address.is_node and reply.form != "split":
            self._make_leaf(track, address)
        if reply.form == "number" and match.is_reading:
            if figure.kind not in _NEVER_CARRIED:
                track.carry(figure, _nearest(reply.value, match.value))
        elif not match.is_main:
            track.take(figure, match.value)
        elif match.branches and is_decision(figure):
            track.hold(figure, match.value)
        if isinstance(reply.value, Threshold) and isinstance(match.value, Threshold):
            # It parts this node's rows as the key's does, but may send other rows another way.
            test = reply.value.comparison
            test = test if match.branches[0] == 1 else _OPPOSITE[test]
            track.carry(figure, structs.replace(reply.value, comparison=test))

    def _go_astray(self, source: Answers, address: Address, reply: Reply) -> None:
        figure, value = reply.figure(address), reply.value
        if address.is_node and reply.form != "split":
            self._make_leaf(self.own, address)
        if reply.form == "number":
            value = _nearest(reply.value, source.get(figure) or 0)
        # Once nothing more can follow, only the shape of the student's trees still matters.
        if (
            figure.candidate
            or reply.form == "split"
            or self._allowance.can_recover(self._lines_left)
        ):
            self.own.take(figure, value)

    def _make_leaf(self, track: Track, node: Address) -> None:
        if track.main.figure_of(node).kind is Kind.SPLIT:
            track.take(node.of(Kind.SPLIT), LEAF)

    def _turned_back(self, address: Address) -> Address:
        if not address.path or not self._turns:
            return address
        ours = address.root
        for step in address.path:
            branches = self._turns.get(ours, ())
            ours = ours.child(branches[step - 1] if step <= len(branches) else step)
        return structs.replace(address, path=ours.path)


def _unjudged(entry: Entry, status: Status, note: Sentence | str) -> Mark:
    return Mark(entry.name, entry.text, status, note=str(note), line=entry.line)


def _why_absent(answers: Answers, address: Address) -> Sentence:
    if address.is_in_tree and answers.node(address.root) and not answers.node(address.node):
        return _("The tree has no such node, given the splits above it.")
    return _("This run has no such figure.")


def _nearest(readings: Sequence[Typed], value: Any) -> Any:
    return min((typed.value for typed in readings), key=lambda number: abs(number - value))
