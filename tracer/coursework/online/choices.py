"""What a student picks a split, a class or a name from. The marker says which picks are right."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from random import Random
from typing import Any, TypeVar

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _
from tracer.coursework.answers import LEAF, form_of
from tracer.coursework.marking.matching import Matcher
from tracer.coursework.marking.reading.replies import Reply
from tracer.coursework.marking.slips import explanations
from tracer.coursework.online.gaps import Choice, ChoiceGap
from tracer.coursework.papers.paper import Paper
from tracer.narration.narrator import Narrator
from tracer.scoring.splits import Split, Threshold

_MOST_CHOICES = 20
_Value = TypeVar("_Value")


class Chooser:
    def __init__(self, n: Narrator, paper: Paper) -> None:
        self._n, self._key, self._asked = n, paper.answers, paper.figures
        self._matcher = Matcher(n.problem, paper.terms)
        self._splits_of = cache(self._splits)

    def gap(self, address: Address) -> ChoiceGap:
        key, figure = self._key, self._key.figure_of(address)
        form, right = form_of(figure, key.problem), key.get(address)
        if form == "split":
            offered = {split: self._n.values.test(split) for split in self._splits_of(figure.tree)}
            if not address.is_node:
                offered |= {LEAF: str(_("No split"))}
        else:
            right = tuple(sorted(right)) if form == "features" else right
            offered = _names(self._n, figure, right)
        choices: dict[str, Choice] = {}
        for value, text in offered.items():
            choice = self._judged(address, Reply(form, value), text)
            if choice.is_right or text not in choices:
                choices[text] = choice
        if len(choices) < 2:
            choices[""] = Choice(str(_("None of these")))
        return ChoiceGap(offered[right], tuple(choices.values()), form == "class")

    def _judged(self, address: Address, reply: Reply, text: str) -> Choice:
        if self._matcher.match_in(self._key, address, reply):
            return Choice(text, is_right=True)
        slip = self._matcher.slip(self._key, address, reply)
        return Choice(text, feedback=str(explanations(self._key.problem)[slip]) if slip else "")

    def _splits(self, tree: Address) -> list[Any]:
        """One list for a whole tree, since a node's own candidates would betray its rows."""
        root = self._key.grown(tree)
        nodes = list(root.walk()) if root else []
        taken = {node.place.of(Kind.SPLIT): node.record.best for node in nodes if node.children}
        searched = (node.listing for node in nodes if node.record.features is not None)
        tried = {listing.split(k) for listing in searched for k in range(len(listing.gains))}
        asked = (self._key.get(address) for address in self._asked if address.tree == tree)
        needed = [split for split in (*taken.values(), *asked) if isinstance(split, Split)]
        return [
            split
            for split in _some(sorted({*tried, *needed}, key=_in_order), needed)
            if split in needed or not any(self._leads_elsewhere(at, split) for at in taken)
        ]

    def _leads_elsewhere(self, decision: Address, split: Split) -> bool:
        """A tie that is the student's to break, or a test turned round, changes later answers."""
        match = self._matcher.match_in(self._key, decision, Reply("split", split))
        return bool(match and not (match.is_main and match.branches[0] == 1))


def _in_order(split: Split) -> tuple[Any, ...]:
    cut = (split.value, split.comparison) if isinstance(split, Threshold) else split.categories
    return split.feature, type(split).__name__, cut, -1 if split.missing is None else split.missing


def _names(n: Narrator, figure: Address, right: Any) -> dict[Any, str]:
    features = [feature.name for feature in n.data.features]
    match form_of(figure, n.problem):
        case "class":
            return dict(zip(n.data.labels, n.class_names, strict=True))
        case "features":
            sets = _some(sorted({right, *_sets_of(features, len(right))}), [right])
            return {names: ", ".join(names) for names in sets}
        case _:
            shown = dict(zip(features, features, strict=True))
            if figure.kind is Kind.LEARNER:
                learners = n.problem.learners
                shown = {name: learners.shown(at) for at, name in enumerate(learners.names)}
            return {name: shown[name] for name in _some(list(shown), [right])}


def _sets_of(names: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    return islice(combinations(sorted(names), size), 10 * _MOST_CHOICES)


def _some(values: Sequence[_Value], needed: Sequence[_Value]) -> list[_Value]:
    """A list that is short enough to pick from, in the same order. Chance leaves no pattern."""
    chance = Random(repr(values))
    by_turn = sorted(values, key=lambda value: (value not in needed, chance.random()))
    kept = by_turn[: max(_MOST_CHOICES, 2 * len(set(needed)))]
    return [value for value in values if value in kept]
