"""A single decision tree."""

from collections.abc import Iterator
from functools import partial

from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.engine.running import unaided
from tracer.narration.common.scores import score_format, score_name
from tracer.narration.figures.notation import hatted
from tracer.narration.narrator import Narrator
from tracer.narration.pieces import ON_PAPER, STEP_BY_STEP, Piece, StepPlan, only_in, step_for
from tracer.narration.story import Story, new_address, plan_model, verdict
from tracer.narration.tree import counted
from tracer.narration.words import TREES, quoted
from tracer.scoring.criteria.classes import Misclassification
from tracer.steps.runs import Run

_NAMED: dict[tuple[str | None, str | None], Sentence] = {
    ("id3", "entropy"): _("ID3 decision tree"),
    ("c45", "gain_ratio"): _("C4.5 decision tree"),
    ("j48", "gain_ratio"): _("C4.5 decision tree"),
}
# The least share of the MSE that a tree must remove for its solution to end by saying so.
_CLEAR_FALL = 0.01


class SingleTreeStory(Story):
    title, words, works_importance = _("Decision tree"), TREES, True

    def __init__(self, n: Narrator, run: Run) -> None:
        super().__init__(n, run)
        # A preset whose criterion or branches were changed is no longer that algorithm.
        if self.searches_splits and n.settings.category_split == "multiway":
            self.title = _NAMED.get((n.settings.preset, n.settings.criterion), self.title)

    def aim(self) -> Sentence:
        return _("We grow a tree to predict {target}.")

    def conventions(self) -> Iterator[Sentence]:
        n, root = self.n, self.run.trees[0].place.root
        if self._is_steered and (split := n.givens.get(root.of(Kind.SPLIT))):
            yield _("The root must split on {test}.", test=quoted(n.values.test(split)))

    @property
    def _is_steered(self) -> bool:
        """Whether a short solution grows the tree from some splits that were given."""
        n = self.n
        is_grown = self.searches_splits and not (n.problem.library or n.settings.trees)
        return n.is_brief and is_grown and {at.kind for at in n.givens} == {Kind.SPLIT}

    def _against_greedy(self) -> Iterator[Block]:
        n, own = self.n, self.run.training_score(self.run.fitted.values)
        greedy = unaided(n.problem)
        score = greedy.training_score(greedy.fitted.values)
        is_worse = self.run.is_better(own, score)
        if isinstance(n.problem.criterion, Misclassification):
            said = _("With no split given, the greedy tree has a training error of {value}.")
            score, own = 1 - score, 1 - own
        elif n.data.classes:
            said = _("With no split given, the greedy tree has a training accuracy of {value}.")
        else:
            said = _("With no split given, the greedy tree has a training MSE of {value}.")
        lesson = _(
            "So the best split at each node need not make the best tree: one that gains less "
            "may open the way to splits that gain more."
        )
        spell = score_format(n, [score])
        spell = n.printer.told_apart(score, own, spell) if is_worse else spell
        yield n.answer(in_turn(said.filled(value=spell(score)), lesson if is_worse else None))

    def plan_round(self, number: int) -> Iterator[StepPlan]:
        n = self.n
        yield from super().plan_round(number)
        if n.settings.missing == "fractional" and n.data.has_gaps:
            summary = _("How a training row with a missing cell is predicted")
            row = Piece(
                self.run.trees[0].place, "divided_row", summary, self._divided_row, ON_PAPER
            )
            yield step_for(row, summary if n.is_for_slides else None)

    def _divided_row(self) -> Iterator[Block]:
        """One of the rows shown, and if possible one that the tree gets wrong."""
        n, tree = self.n, self.run.trees[0]
        rows = {at: row for at in n.rows.tolist() if (row := self.divided_row(tree, n.data, at))}
        if not (rows and n.data.is_labelled):
            return
        targets = n.data.target.values
        at = max(rows, key=lambda at: bool(rows[at].value != targets[at]))
        lead, row = _("Predicting row {number}.", number=n.number(at)), rows[at]
        yield from n.led_by(lead, list(row.working(self.tree_story(tree).format, None)))
        if n.data.classes:
            wrong = _("That is a mistake: its class is {name}.", name=n.class_name(targets[at]))
            said = verdict(n, row.shares, row.value)
            yield n.answer(in_turn(said, wrong if row.value != targets[at] else None))

    def more_scores(self) -> Iterator[Block]:
        """The fit, in the terms that the tree was grown by."""
        n, scores = self.n, self.run.scores
        if isinstance(n.problem.criterion, Misclassification):
            accuracy = scores["train_accuracy"]
            spell = score_format(n, [accuracy])
            name = score_name(_("Training error"), n.data)
            yield from n.work(name, 1 - spell(accuracy), spell(1 - accuracy))
        elif n.is_brief and scores.get("train_r2", 0) >= _CLEAR_FALL and not n.problem.test:
            before, after = self.run.variance(n.data), scores["train_mse"]
            yield n.answer(
                _(
                    "So the tree lowers the MSE from {before}, for the mean alone, to {after}.",
                    before=score_format(n, [before])(before),
                    after=score_format(n, [after])(after),
                )
            )
        if self._is_steered and n.is_small:
            yield from self._against_greedy()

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
        said = _("Its path through the tree is {path}.", path=path)
        yield n.answer(said if tree.root.children else _("Its path: {path}.", path=path))
        if not n.data.classes:
            yield n.answer(_("So the tree predicts"))
            result = self.tree_story(tree).format(value)
            yield from n.work(hatted(n.letters.target), None, result, address=new_address(position))


story_for = SingleTreeStory
