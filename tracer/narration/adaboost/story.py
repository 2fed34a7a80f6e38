"""AdaBoost: the starting weights, the rounds in brief, and the weighted vote or median."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.document.charts import Chart
from tracer.narration.adaboost.charts import weight_charts
from tracer.narration.adaboost.ending import Ending, in_method
from tracer.narration.adaboost.regression import RegressionRound
from tracer.narration.adaboost.rounds import AdaBoostRound
from tracer.narration.adaboost.stumps import Stump, has_stumps
from tracer.narration.adaboost.votes import VOTES, Vote
from tracer.narration.adaboost.weights import TOTAL, NewWeights
from tracer.narration.common.samples import plan_sample
from tracer.narration.common.scores import best_alone
from tracer.narration.figures.notation import I
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import Terms, weight_format
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import Name, Piece, StepPlan, merged, step_for
from tracer.narration.story import Story, new_address
from tracer.narration.tree.walkthrough import TreeStory
from tracer.steps.families.adaboost import AdaRun
from tracer.steps.families.adaboost_listed import ListedRun
from tracer.steps.runs import Prediction
from tracer.steps.trees import Tree

_STEPS: dict[Kind | None, str] = {
    Kind.SAMPLE: "sample",
    **dict.fromkeys((Kind.OUTPUT, Kind.RELATIVE_LOSS, Kind.ERROR, Kind.ALPHA), "error"),
    **dict.fromkeys((Kind.RAW_WEIGHT, Kind.NORMALISER, Kind.WEIGHT), "weights"),
    Kind.HEAVIER_ROWS: "weights",
}


class AdaBoostStory(Story):
    run: AdaRun
    has_figures_by_round = True
    importance_rules = MappingProxyType(
        {
            "per_tree": _(
                "Each tree's totals are turned into shares, and these are averaged by α."
            ),
            "pooled": _("The totals of all trees are pooled by α."),
            "per_split": _(
                "All trees' totals are pooled, and divided by the feature's number of splits by α."
            ),
        }
    )

    def __init__(self, n: Narrator, run: AdaRun) -> None:
        super().__init__(n, run)
        self.classes = len(n.data.classes)
        self.title = {0: _("AdaBoost.R2"), 2: _("AdaBoost")}.get(
            self.classes, _("AdaBoost (SAMME)")
        )
        self.has_stumps = has_stumps(n)
        self.alphas = np.array(run.tree_weights())
        self.alpha = n.format("alpha", self.alphas)
        self.vote = Vote(self, run, self.alpha)
        self.end = Ending(self.vote, self.told)

    def aim(self) -> Sentence:
        return ngettext(
            "We run {count} round of AdaBoost to predict {target}.",
            "We run {count} rounds of AdaBoost to predict {target}.",
            self.round_count(),
        )

    def conventions(self) -> Iterator[Sentence]:
        n, alpha = self.n, self.n.letters.alpha
        if self.classes == 2:
            positive = n.problem.positive_class
            plus, minus = n.class_name(positive), n.class_name(1 - positive)
            if (plus, minus) != ("+1", "−1"):
                yield _("{plus} counts as +1, and {minus} as −1.", plus=plus, minus=minus)
        if not self.classes:
            said = _("Each tree learns from rows that are drawn by weight. The seed is {seed}.")
            said = _("The draws are random (seed {seed}).") if n.is_handout else said
            yield from () if n.has_said("draws") else [said.filled(seed=n.settings.random_state)]
        elif n.problem.halves_alpha and not n.is_brief:
            yield _(
                "A learner's say in the vote, {alpha}, has the factor ½, and so the weights of "
                "both wrong and right rows change.",
                alpha=alpha,
            )
        elif not (n.problem.halves_alpha or n.is_handout):
            yield _(
                "A learner's say in the vote, {alpha}, has no factor ½, and so only the weights of "
                "wrong rows change before all are scaled.",
                alpha=alpha,
            )
        if n.settings.stop_at_zero_error:
            yield _("The run ends once the vote gets every row right, with no tie.")
        if n.settings.learning_rate != 1:
            rate = constant(n.settings.learning_rate)
            said = _("Each learner's say, {alpha}, is scaled by the learning rate, {rate}.")
            yield said.filled(alpha=alpha, rate=rate)

    def plan_start(self) -> Iterator[StepPlan]:
        title = _("The starting weights")
        piece = Piece(RUN, "init", title, self._starting_weights)
        if self.n.is_handout:
            # The algorithm's box takes it as its first step.
            yield step_for(piece._replace(topic="start"), title)
        else:
            yield step_for(piece, None)

    def _starting_weights(self) -> Iterator[Block]:
        n, weights = self.n, self.run.attempts[0].before
        terms = Terms(n, np.arange(len(n.data)), n.problem.weights)
        spell = weight_format(n, weights)
        if n.data.weights:
            yield n.say(_("Every row starts with its own weight, scaled so that they total 1."))
        else:
            yield n.say(_("Every row starts with the same weight."))
        is_by_row = n.data.weights or len(n.givens) or n.is_full
        for row in n.worked_rows(RUN, Kind.WEIGHT):
            name = n.letters.in_round(1).weight[n.number(row) if is_by_row else I]
            working = terms.weight(n.problem.weights[row]) / terms.total_weight
            address = n.address(RUN, row, Kind.WEIGHT)
            yield from n.work(name, working, spell(weights[row]), address=address)

    def round_count(self) -> int:
        return len(self.run.attempts)

    def plan_round(self, number: int) -> Iterator[StepPlan]:
        n, round_ = self.n, self.run.attempts[number - 1]
        if round_.sample is not None:
            drawn = _("Drawn by weight, with replacement: rows {rows}")
            rule = _("The tree is grown on a sample: rows drawn by weight, with replacement.")
            said = in_method(
                Address(number), "sample_rule", _("What the sample is for"), lambda: [n.say(rule)]
            )
            yield plan_sample(n, number, round_.sample, _("Sample"), drawn, said)
        tree = self.tree_story(round_.tree)
        told = self.told(number)
        weights = NewWeights(told)
        # The long form's sums need the whole line. Beside a wide table, so do any after a tie.
        is_wide = n.is_handout and isinstance(tree, Stump) and not tree.is_narrow
        is_crowded = is_wide and bool(not n.is_small or (tree.root.children and tree.root.tied))
        is_beside = weights.is_short and not is_crowded
        is_apart = n.is_handout and bool(self.classes) and not is_beside
        after = [told.plan(), *([weights.plan(is_apart=is_apart)] * (round_.verdict == "useful"))]
        so_far = self.vote.plan_so_far(number)
        working = "decision leaf_values learner error alpha" + " weight_examples" * is_beside
        working += " vote_so_far" * (is_beside and not is_wide)
        if n.is_brief and isinstance(tree, Stump):
            # The table of a big run is abridged, and is too short to stand beside its working.
            panels = () if is_wide and not n.is_small else ("candidates", working)
            whole = merged([*tree.plan(), *after, *so_far], None, *panels)
            if n.is_for_slides:
                rules = [piece for piece in whole.pieces if piece.topic]
                yield StepPlan(Name(round_.tree.place, "scoring"), _("The rules of a round"), rules)
            yield whole._replace(title=self.round_title(number)) if n.is_for_slides else whole
        elif n.is_tight and isinstance(tree, Stump):
            choice = list(tree.plan())
            if n.has_said("alpha") and not n.is_for_slides:
                title = _("Error, {alpha} and new weights", alpha=n.letters.alpha)
                after = [merged(after, title, "outputs", "error alpha weight_examples")]
            yield from (merged(choice, choice[0].title), *after, *so_far)
        elif n.is_handout:
            *grown, drawing = tree.plan()
            if isinstance(told, RegressionRound):
                yield from told.in_one_table(grown, drawing, after)
            else:
                yield from (*grown, merged([drawing, *after, *so_far], None, "tree", working))
        else:
            yield from (*tree.plan(), *after, *so_far)

    def told(self, number: int) -> AdaBoostRound:
        kind = AdaBoostRound if self.classes else RegressionRound
        round_ = self.run.attempts[number - 1]
        return kind(self.n, number, round_, self.spelling_of(number), self.subject)

    def tree_story(self, tree: Tree) -> TreeStory:
        kind = Stump if self.has_stumps else TreeStory
        return kind(self.n, tree, self.subject, self.learner(tree.place.round))

    def scoring_rule(self) -> Sentence | None:
        return _("A stump is chosen by its weighted error.") if self.has_stumps else None

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        n, rounds = self.n, [self.run.attempts[number - 1] for number in numbers]
        errors = [round_.error for round_ in rounds]
        alphas = ["–" if r is self.run.rejected else self.alpha(r.alpha) for r in rounds]
        columns = [
            *self.learner_columns(numbers),
            answers(n.letters.error, map(n.format("error", errors, size=1), errors)),
            answers(n.letters.alpha, alphas),
        ]
        bounds = self._bound_columns(numbers)
        if self.classes and not (bounds and n.is_brief):
            wrong: list[Part] = [*map(len, self.vote.wrong_rows)]
            # A learner that was rejected comes last, and has no stage.
            cells = [wrong[number - 1] if number <= len(wrong) else "–" for number in numbers]
            columns.append(answers(_("Vote's mistakes"), cells))
        return [*columns, *bounds]

    def round_lead(self) -> Iterator[Block]:
        if self.n.is_handout:
            yield self.n.say(_("Each round's learner, with its error and its say:"))

    def round_note(self) -> Sentence | None:
        bound = _(
            "The vote's training error is never above the product of the {Z} so far.", Z=TOTAL
        )
        return bound if self.run.error_bounds() else None

    def learner_columns(self, numbers: Sequence[int]) -> list[Heading]:
        trees = [self.run.attempts[number - 1].tree for number in numbers]
        split, leaves = self.shape_columns(trees)
        if self.n.settings.max_depth == 1:
            return [split._replace(header=_("Split"))]
        return [split, leaves]

    def spelling_of(self, number: int) -> Callable[[Any], Part]:
        """How to print what this round's learner says."""
        return self.tree_story(self.run.attempts[number - 1].tree).value

    def says_table(self, rows: Rows, position: int) -> Block:
        says = Heading(self.n.letters.alpha, list(map(self.alpha, self.alphas)))
        return self.path_table(rows, position, _("Says"), says)

    def _bound_columns(self, numbers: Sequence[int]) -> list[Heading]:
        n, bounds = self.n, self.run.error_bounds()
        if not bounds:
            return []

        def column(header: Part, figures: Sequence[Any], size: Any = 1) -> Heading:
            spell = n.format("error", figures, size)
            return answers(
                header, [spell(figures[m - 1]) if figures[m - 1 :] else "–" for m in numbers]
            )

        totals = [round_.normaliser for round_ in self.run.rounds[: len(bounds)]]
        return [
            column(TOTAL, totals),
            column(_("Error of the vote"), self.run.training_errors()),
            column(_("Bound {product}", product=Words("ΠZ")), bounds, min(bounds)),
        ]

    def plan_ending(self) -> Iterator[StepPlan]:
        return self.end.plan()

    def more_scores(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if n.is_handout and n.is_small and self.searches_splits and run.rounds[1:]:
            yield best_alone(n, *run.best_of(run.outputs(n.data)))
            if not self.classes:
                yield n.say(_("With so few rows, what boosting gains depends much on the draws."))

    def step_of(self, address: Address) -> Name:
        if address.kind not in _STEPS:
            return super().step_of(address)
        return Name(address.tree, _STEPS[address.kind] if address.round else "init")

    def row_weights(self, number: int) -> Array:
        return self.run.attempts[number - 1].before

    def own_plots(self) -> Mapping[str, Callable[..., list[Chart]]]:
        return {"weights": partial(weight_charts, self.run)}

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        if self.run.rounds:
            yield self.says_table(rows, position)
        outputs, prediction = self.run.outputs(rows)[:, position], self.run.predict(rows)
        yield from self.vote.working(outputs, prediction, position, new_address(position))

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, columns, votes = self.n, super().prediction_columns(prediction, rows), prediction.scores
        if votes is None:
            return columns
        if self.classes == 2:
            # The algorithm's box has a name for the prediction.
            if n.has_said("vote"):
                columns = [columns[0]._replace(header=self.vote.letter)]
            return [
                answers(n.letters.model, map(self.alpha, self.run.margins(votes)[rows])),
                *columns,
            ]
        tallies = [
            answers(VOTES[Words(name)], map(self.alpha, line[rows]))
            for name, line in zip(n.class_names, votes, strict=True)
        ]
        return [*tallies, *columns]


def story_for(n: Narrator, run: AdaRun) -> Story:
    if not isinstance(run, ListedRun):
        return AdaBoostStory(n, run)
    from tracer.narration.adaboost.listed import ListedStory

    return ListedStory(n, run)
