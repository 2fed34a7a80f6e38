"""Marking a student's answers in the order of the working.

Two tracks are kept. `right` is the key, and takes over only the choices that were the student's to
make, such as a side of a tie. `own` takes over their slips too. An answer on the right track is
correct, and one that is only on their own follows from a slip.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from tracer.basics import addresses
from tracer.basics.errors import TracerError
from tracer.coursework.answers import LEAF, Answers, in_tree, is_node, node_at, rank_of, round_of
from tracer.coursework.figure_names import written
from tracer.coursework.marking.answer_files import Entry, is_well_formed
from tracer.coursework.marking.feedback import Mark, Status
from tracer.coursework.marking.follow_through import Track
from tracer.coursework.marking.matching import Comparer, Match
from tracer.coursework.marking.replies import Reply, Typed, means_nothing, read_reply
from tracer.coursework.papers.paper import Terms
from tracer.scoring.splits import Threshold

_NO_FIGURE = "It is not the address of a figure."
_TWICE = "It is answered twice, and the first answer counts."
_OPPOSITE = {"<=": ">", "<": ">=", ">": "<=", ">=": "<"}
# A run rebuilds what it needs of these, and a rounded one could break a tie.
_NEVER_CARRIED = ("impurity", "gain", "loss")


class Marker:
    """`marks` are by address, with the branches of a split that was turned round put back."""

    def __init__(self, key: Answers, terms: Terms, entries: Sequence[Entry]) -> None:
        self.problem, self.terms, self._key = key.problem, terms, key
        self._comparer = Comparer(key.problem, terms)
        usable = [entry for entry in entries if is_well_formed(entry.address)]
        last = max([1, *(round_of(entry.address) for entry in usable)])
        rounds = int(min(last, self.problem.settings.n_estimators))
        self.right, self.own = Track(key, terms, rounds), Track(key, terms, rounds)
        self.marks: dict[str, Mark] = {}
        self.strays = [
            _unjudged(entry, "unknown", _NO_FIGURE)
            for entry in entries
            if not is_well_formed(entry.address)
        ]
        # The first wrong figure, and the run that works it out rightly.
        self.first_slip: tuple[str, Answers] | None = None
        self._turns: dict[str, tuple[int, ...]] = {}
        for entry in sorted(usable, key=lambda entry: rank_of(entry.address)):
            self._mark(entry)

    def _mark(self, entry: Entry) -> None:
        address = self._turned_back(entry.address)
        is_own, is_right = (t.main.get(address) is not None for t in (self.own, self.right))
        is_void = means_nothing(entry.text) and bool(in_tree(address))
        if address in self.marks and self.marks[address].status != "blank":
            if entry.text:
                self.strays.append(_unjudged(entry, "unknown", _TWICE))
        elif not (is_own or is_right) or (is_void and not is_own):
            # A template has lines for nodes that the tree may lack.
            if not is_void:
                self.strays.append(_unjudged(entry, "unknown", _why_absent(self.own.main, address)))
        elif not entry.text or (is_void and is_node(address) and not self._is_class(entry.text)):
            self.marks[address] = _unjudged(entry, "blank", "")
        else:
            try:
                reply = read_reply(self.problem, address, entry.text)
            except TracerError as error:
                self.marks[address] = _unjudged(entry, "unreadable", str(error))
            else:
                self.marks[address] = self._judged(entry, address, reply)

    def _is_class(self, text: str) -> bool:
        return text.casefold() in map(str.casefold, self.problem.data.classes)

    def _judged(self, entry: Entry, address: str, reply: Reply) -> Mark:
        right = self._comparer.match(self.right, address, reply)
        own = self._comparer.match(self.own, address, reply) if self.first_slip else right
        # After a free choice the right track leaves the key, whose answers still count.
        is_correct = right or (own and self._comparer.match_in(self._key, address, reply))
        status: Status = "correct" if is_correct else "follows" if own else "wrong"
        source = self.own.main if self.own.main.get(address) is not None else self.right.main
        shown = self.right.main if right else source
        expected = written(shown, address, self.terms)
        slip = self._comparer.slip(source, address, reply) if status == "wrong" else None
        if status == "wrong" and not self.first_slip:
            self.first_slip = address, self.right.main

        if right:
            self._accept(self.right, address, reply, right)
        if match := own or right:
            self._accept(
                self.own, address, reply, own or match._replace(is_main=False, is_reading=False)
            )
            if match.branches and "candidate" not in address:
                self._turns[address.removesuffix(".split")] = match.branches
        else:
            self._go_astray(source, address, reply)
        return Mark(entry.address, entry.text, status, expected, slip, line=entry.line)

    def _accept(self, track: Track, address: str, reply: Reply, match: Match) -> None:
        figure = reply.figure(address)
        if not match.is_main and is_node(address) and reply.form != "split":
            self._make_leaf(track, address)
        if reply.form == "number" and match.is_reading:
            if addresses.kind_of(figure) not in _NEVER_CARRIED:
                track.carry(figure, _nearest(reply.value, match.value))
        elif not match.is_main:
            track.take(figure, match.value)
        elif match.branches and "candidate" not in figure:
            track.hold(figure, match.value)
        if isinstance(reply.value, Threshold) and isinstance(match.value, Threshold):
            # It parts this node's rows as the key's does, but may send other rows another way.
            test = reply.value.comparison
            test = test if match.branches[0] == 1 else _OPPOSITE[test]
            track.carry(figure, structs.replace(reply.value, comparison=test))

    def _go_astray(self, source: Answers, address: str, reply: Reply) -> None:
        figure, value = reply.figure(address), reply.value
        if is_node(address) and reply.form != "split":
            self._make_leaf(self.own, address)
        if reply.form == "number":
            value = _nearest(reply.value, source.get(figure) or 0)
        self.own.take(figure, value)

    def _make_leaf(self, track: Track, node: str) -> None:
        if track.main.figure_of(node).endswith(".split"):
            track.take(f"{node}.split", LEAF)

    def _turned_back(self, address: str) -> str:
        place = in_tree(address)
        if not place or not self._turns:
            return address
        prefix, path, rest = place
        ours: tuple[int, ...] = ()
        for step in path:
            branches = self._turns.get(node_at(prefix, ours), ())
            ours += (branches[step - 1] if 0 < step <= len(branches) else step,)
        return node_at(prefix, ours) + f".{rest}" * bool(rest)


def _unjudged(entry: Entry, status: Status, note: str) -> Mark:
    return Mark(entry.address, entry.text, status, note=note, line=entry.line)


def _why_absent(answers: Answers, address: str) -> str:
    place = in_tree(address)
    if place and answers.nodes(place[0]) and not answers.node(node_at(*place[:2])):
        return "The tree has no such node, given the splits above it."
    return "This run has no such figure."


def _nearest(readings: Sequence[Typed], value: Any) -> Any:
    return min((typed.value for typed in readings), key=lambda number: abs(number - value))
