"""A stump as a course finds it: the one with the least weighted error, in a table of them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from math import lcm
from typing import Any

from tracer.basics.expressions import Numeral, Quantity
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed
from tracer.document.blocks import Block
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import weight_format
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import IN_FULL, ON_PAPER, STEP_BY_STEP, Name, Piece, StepPlan
from tracer.narration.tree.barred import barred_splits
from tracer.narration.tree.candidates import CandidateTable, candidates_of
from tracer.narration.tree.decisions import decision
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.walkthrough import TreeStory, class_tie_rule
from tracer.narration.words import quoted
from tracer.scoring.averages import majority
from tracer.scoring.criteria.classes import Misclassification
from tracer.steps.families.adaboost import stump_error

_LARGEST_DENOMINATOR, _SHORT_NAMES = 9999, 20


def has_stumps(n: Narrator) -> bool:
    """Whether the least weighted error is all there is to choosing a learner."""
    settings = n.settings
    is_limited = settings.min_impurity_decrease or any(tree.cuts for tree in n.run.trees)
    return (
        isinstance(n.problem.criterion, Misclassification)
        and settings.max_depth == 1
        and settings.detail != "full"
        and not (is_limited or settings.learners)
        and not any(address.kind in (Kind.GAIN, Kind.IMPURITY) for address in n.givens)
    )


class StumpScores(NodeScores):
    no_gain = _("No split has a lower weighted error than a single leaf, so the learner is one.")

    def merit(self, gain: Any) -> Quantity:
        return self.error_format(stump_error(self.node, gain))

    def best_merit(self, gain: Any) -> Sentence:
        return _("the least weighted error, {value}", value=self.merit(gain))

    @cached_property
    def error_format(self) -> Format:
        if self.n.problem.arithmetic.is_hand:
            return weight_format(self.n, self.targets.weights)
        gains = self.node.listing.gains[: self.n.room.candidates]
        least = stump_error(self.node, self.node.record.gain or 0)
        return self.n.format("error", [least, *stump_error(self.node, gains)], size=least or 1)


class _StumpTable(CandidateTable):
    def columns(self) -> Iterator[Heading]:
        n, scores = self.n, self.scores
        yield from self.split_columns()
        if not n.is_brief:
            yield from self.member_columns()
        favourite = n.problem.favourite_class
        yield from self.by_branch(
            # Translators: the class or number that a learner predicts.
            _("Says"),
            lambda side: _("If {side}", side=side),
            lambda branch: n.class_name(majority(branch.summary.centre, favourite)),
        )
        errors = self.by_split(lambda one: scores.merit(one.candidate.gain))
        is_in_fractions = n.is_tight and n.settings.arithmetic == "exact"
        yield answers(_("Error"), _over_one_denominator(errors) if is_in_fractions else errors)

    @property
    def shows_classes(self) -> bool:
        return not self.n.is_brief and super().shows_classes


def _over_one_denominator(cells: Sequence[Any]) -> Sequence[Any]:
    """So that short fractions can be compared at a glance."""
    values = [cell.value for cell in cells if cell]
    if not all(isinstance(value, Fraction) for value in values):
        return cells
    below = lcm(*(value.denominator for value in values))
    if not 1 < below <= _LARGEST_DENOMINATOR:
        return cells
    return [cell and Numeral(f"{cell.value * below}/{below}") for cell in cells]


class Stump(TreeStory):
    shows_gains = False

    def plan(self) -> Iterator[StepPlan]:
        n, root, piece = self.n, self.root, partial(Piece, self.tree.place)
        at_root = partial(Piece, root.place)
        pieces = [
            piece("scoring", _("How a stump is chosen"), self._rule, topic="scoring"),
            at_root("candidates", _("The table of stumps and their errors"), self._table),
            at_root("barred", _("The splits that a size limit bars"), self._barred, IN_FULL),
            at_root("decision", _("The stump that wins"), self._decision),
        ]
        yield StepPlan(Name(root.place), _("Choosing a stump"), pieces, n.numbers(root.rows))
        leaves = [
            piece("leaf_values", _("Any tie between a leaf's classes"), self.leaf_workings),
            piece("leaves", _("The table of leaves"), self.leaf_table, IN_FULL),
        ]
        yield StepPlan(Name(self.tree.place, "leaves"), None, leaves)
        drawing = self.plan_drawing()
        in_words = piece("learner", _("The stump, in words"), self._in_words, ON_PAPER)
        drawn = [
            one._replace(shown_in=STEP_BY_STEP) for one in drawing.pieces if one.word == "tree"
        ]
        others = [one for one in drawing.pieces if one.word != "tree"]
        yield drawing._replace(pieces=[*drawn, in_words, *others])

    @property
    def is_narrow(self) -> bool:
        """Whether the names in the table of stumps leave room for equations beside it."""
        n = self.n
        tests = (len(f.name) + max(map(len, f.categories or [""])) for f in n.data.features)
        return max(tests) + 2 * max(map(len, n.class_names)) <= _SHORT_NAMES

    @cached_property
    def scores(self) -> StumpScores:
        return StumpScores(self.n, self.root, self.subject)

    def _rule(self) -> Iterator[Block]:
        n = self.n
        rule = _(
            "Each branch of a stump says the class with the most weight there, even if both then "
            "agree. The stump with the least weighted error wins."
        )
        favourite = _("{name} wins", name=n.class_name(n.problem.favourite_class))
        winner = favourite if len(n.data.classes) == 2 else class_tie_rule(n)
        # In brief the conventions leave ties out, and a table of stumps doesn't mark these.
        tie = _("Of tied classes, {rule}.", rule=winner) if n.is_brief else None
        yield n.say(in_turn(rule, tie))

    def _table(self) -> Iterator[Block]:
        if candidates := candidates_of(self.n, self.root):
            yield _StumpTable(self.scores, candidates).table()

    def _decision(self) -> Iterator[Block]:
        n, best = self.n, self.root.record.best
        blocks = list(decision(self.scores, says_the_obvious=not n.is_brief))
        if best and not blocks:
            yield n.answer(_("{test} has the least error.", test=quoted(n.values.test(best))))
        yield from blocks

    def _barred(self) -> Iterator[Block]:
        return barred_splits(self.scores)

    def _in_words(self) -> Iterator[Block]:
        n, best = self.n, self.root.record.best
        cases: Sequence[Sentence] = [
            _(
                "{name} if {condition}",
                name=n.class_name(child.record.value),
                condition=n.values.condition(best, child.branch),
            )
            for child in self.root.children[: n.room.leaves]
            if best
        ]
        if not cases:
            always = n.class_name(self.root.record.value)
            yield n.answer(_("{learner} always says {name}.", learner=self.name, name=always))
        else:
            yield n.answer(_("{learner} says {cases}.", learner=self.name, cases=listed(cases)))
