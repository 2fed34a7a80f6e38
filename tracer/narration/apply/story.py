"""Given trees: what each says, how they combine, and how they fare on labelled rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _
from tracer.document.blocks import Block
from tracer.narration.apply.trees import GivenTree
from tracer.narration.common.committees import CommitteeStory
from tracer.narration.common.scores import ScoreWorking
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.pieces import ALWAYS, STEP_BY_STEP, Name, StepPlan, only_in
from tracer.narration.story import Story, plan_model
from tracer.narration.tree.counted import counted_predictions
from tracer.narration.tree.pruning import pruning_convention
from tracer.narration.tree.story import SingleTreeStory
from tracer.narration.tree.walkthrough import TreeStory, class_tie_rule
from tracer.narration.words import TREES
from tracer.steps.families.apply import AppliedRun
from tracer.steps.matrices import leaves_reached
from tracer.steps.trees import Tree, walk


class _Applied(Story):
    """What one given tree and several have in common."""

    words, shows_confusion, searches_splits = TREES, ALWAYS, False

    def tree_story(self, tree: Tree) -> TreeStory:
        number = tree.place.round
        return GivenTree(self.n, tree, self.subject, self.learner(number) if number else None)

    def conventions(self) -> Iterator[Sentence]:
        n = self.n
        is_labelled = n.data.classes and n.data.is_labelled
        nodes = (pair for tree in self.run.trees for pair in walk(tree.grown, tree.place.root))
        are_given = [at.of(Kind.VALUE) in n.givens for at, node in nodes if not node.children]
        if is_labelled and any(are_given):
            yield _("A leaf keeps its label, even against the majority of its rows.")
        yield from super().conventions()
        if n.data.classes and (self.run.is_ensemble or n.settings.prune or not all(are_given)):
            yield _("Of tied classes, {rule}.", rule=class_tie_rule(n))
        if (n.settings.ccp_alpha or n.settings.prune) and (rule := pruning_convention(n)):
            yield rule

    def more_scores(self) -> Iterator[Block]:
        n = self.n
        if n.data.classes:
            working = ScoreWorking(
                n, n.data, np.flatnonzero(n.problem.weights > 0), self.run.fitted.values
            )
            yield from working.error_rate(Kind.ERROR_RATE)

    def step_of(self, address: Address) -> Name:
        if address.kind in (Kind.ROWS, Kind.IMPURITY, Kind.SPLIT, Kind.GAIN):
            return Name(address.tree, "leaves" if address.kind is Kind.ROWS else "tree")
        return super().step_of(address)


class _OneTree(_Applied, SingleTreeStory):
    title, works_importance = _("A given tree"), False

    def aim(self) -> Sentence:
        return _("We read a given tree as rules that predict {target}.")

    def may_round(self) -> bool:
        tree, is_rounded = self.tree_story(self.run.trees[0]), self.n.printer.is_rounded
        numbers = () if tree.is_for_classes else map(tree.format, tree.leaf_values)
        return bool(len(self.n.data)) or any(map(is_rounded, numbers))

    def round_title(self, number: int) -> Sentence:
        return _("The tree and its rules")

    def fit_title(self, number: int) -> Sentence:
        return _("The tree")

    def plan_ending(self) -> Iterator[StepPlan]:
        if len(self.n.data):
            # The table of rules names each leaf's rows.
            yield only_in(STEP_BY_STEP, plan_model(_("Predictions"), self._predictions))

    def _predictions(self) -> Iterator[Block]:
        n = self.n
        if n.settings.counts:
            yield from counted_predictions(n, n.data, self.run.fitted)
            return
        (leaves,) = leaves_reached(self.run, n.data)
        reached = n.column(_("Leaf"), int, leaves)
        yield from self.predictions(n.data, self.run.fitted, *n.feature_columns(), reached)


class _SeveralTrees(_Applied, CommitteeStory):
    title, shows_proximity = _("Given trees"), ALWAYS

    def aim(self) -> Sentence:
        return _("We combine the given trees to predict {target}.")

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        return self.shape_columns([self.run.trees[number - 1] for number in numbers])

    def plan_ending(self) -> Iterator[StepPlan]:
        return super().plan_ending() if len(self.n.data) else iter(())

    def conventions(self) -> Iterator[Sentence]:
        yield from super().conventions()
        if not self.n.data.classes:
            yield _("The trees' predictions are averaged.")


def story_for(n: Narrator, run: AppliedRun) -> Story:
    return (_SeveralTrees if run.is_ensemble else _OneTree)(n, run)
