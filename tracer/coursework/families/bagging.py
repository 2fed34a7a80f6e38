"""Homework on bagging and random forests."""

from collections.abc import Iterator

from tracer.basics.addresses import Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, ngettext, separated
from tracer.coursework.families.defaults import Family
from tracer.document.blocks import Block
from tracer.narration.narrator import Heading
from tracer.narration.story import Story
from tracer.steps.families.bagging import BagRun
from tracer.steps.problem import Problem
from tracer.steps.runs import Prediction


class Bagging(Family):
    is_round_a_tree = True
    round_name, round_heading = _("tree {number}"), _("Tree")
    sample_rule = _("Each tree learns from these rows alone.")

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        last = "importance" if problem.settings.algorithm.takes("max_features") else "predictions"
        return "out_of_bag", "impurity", "split", "tree", "oob_error", "new_rows", last

    def extent(self, asked: int, rounds: int) -> Sentence:
        if asked < rounds:
            return ngettext(
                "You work through the first {count} tree of the model.",
                "You work through the first {count} trees of the model.",
                asked,
            )
        return ngettext(
            "The finished model has {count} tree.", "The finished model has {count} trees.", rounds
        )

    def given_tables(self, story: Story) -> Iterator[Block]:
        n = story.n
        if own := n.problem.tree_features:
            names = [separated(n.data.features[index].name for index in each) for each in own]
            numbers = Heading(self.round_heading, range(1, len(own) + 1))
            yield n.table([numbers, Heading(_("Its features"), names)])

    def method_after_trees(self, story: Story) -> Iterator[Block]:
        if not story.n.data.classes:
            yield story.n.say(_("The model predicts the mean of its trees' predictions."))

    def draws_rows(self, problem: Problem) -> bool:
        return problem.settings.bootstrap

    def predicted_rows(self, run: BagRun, address: Address) -> tuple[list[int], Prediction | None]:
        if address.kind is not Kind.OOB_PREDICTION:
            return super().predicted_rows(run, address)
        rows, prediction = run.out_of_bag
        return run.problem.data.numbers[rows].tolist(), prediction


FAMILY = Bagging()
