"""A single decision tree."""

from collections.abc import Iterator
from functools import partial

from tracer.basics.sentences import Sentence, _
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.figures.notation import hatted
from tracer.narration.pieces import STEP_BY_STEP, StepPlan, only_in
from tracer.narration.story import Story, new_address, plan_model, verdict
from tracer.narration.tree import counted
from tracer.narration.words import TREES


class SingleTreeStory(Story):
    title, words, works_importance = _("Decision tree"), TREES, True

    def round_title(self, number: int) -> Sentence:
        return _("Growing the tree")

    def fit_title(self, number: int) -> Sentence:
        return _("The fitted tree")

    def own_data(self, most_rows: int) -> StepPlan | None:
        return counted.plan_counts(self.n, most_rows) if self.n.settings.counts else None

    def plan_ending(self) -> Iterator[StepPlan]:
        # On paper, the leaves name their rows.
        table = partial(self.predictions, self.n.data, self.run.fitted)
        if self.n.settings.counts:
            table = partial(counted.counted_predictions, self.n, self.n.data, self.run.fitted)
        yield only_in(STEP_BY_STEP, plan_model(_("Predictions"), table))

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        n, tree = self.n, self.run.trees[0]
        if row := self.divided_row(tree, rows, position):
            yield from row.working(self.tree_story(tree).format, new_address(position))
            if n.data.classes:
                yield n.answer(verdict(n, row.shares, row.value))
            return
        path, value = self.path(tree, rows, position)
        yield n.answer(_("Its path: {path}.", path=path))
        if not n.data.classes:
            result = self.tree_story(tree).format(value)
            yield from n.work(hatted(n.letters.target), None, result, address=new_address(position))


story_for = SingleTreeStory
