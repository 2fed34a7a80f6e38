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
from tracer.basics.sentences import Sentence, _, in_turn, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.document.charts import Chart
from tracer.narration.adaboost.charts import weight_charts
from tracer.narration.adaboost.rounds import AdaBoostRound
from tracer.narration.adaboost.stumps import Stump, has_stumps
from tracer.narration.adaboost.votes import VOTES, Vote
from tracer.narration.adaboost.weights import TOTAL, NewWeights, weights_by_round
from tracer.narration.common.samples import plan_sample
from tracer.narration.figures.notation import I
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import Terms, weight_format
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import Name, Piece, StepPlan, merged, step_for
from tracer.narration.story import Story, new_address, plan_model
from tracer.narration.tree.walkthrough import TreeStory, class_tie
from tracer.narration.words import showing_learners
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
            yield from () if n.has_said("draws") else [said.filled(seed=n.settings.random_state)]
        elif n.problem.halves_alpha and not n.is_brief:
            yield _(
                "A learner's say in the vote, {alpha}, has the factor ½, and so the weights of "
                "both wrong and right rows change.",
                alpha=alpha,
            )
        elif not n.problem.halves_alpha:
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
        yield step_for(Piece(RUN, "init", _("The starting weights"), self._starting_weights), None)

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
            said = _in_method(n, Address(number), "sample_rule", _("What the sample is for"), rule)
            yield plan_sample(n, number, round_.sample, _("Sample"), drawn, said)
        tree = self.tree_story(round_.tree)
        told = AdaBoostRound(n, number, round_, tree.value, self.subject)
        weights = NewWeights(told)
        after = [told.plan(), *([weights.plan()] if round_.verdict == "useful" else [])]
        # The long form's sums need the whole line.
        working = "decision leaf_values learner error alpha" + " weight_examples" * weights.is_short
        if n.is_brief and isinstance(tree, Stump):
            whole = merged([*tree.plan(), *after], None, "candidates", working)
            if n.is_for_slides:
                rules = [piece for piece in whole.pieces if piece.topic]
                yield StepPlan(Name(round_.tree.place, "scoring"), _("The rules of a round"), rules)
            yield whole._replace(title=self.round_title(number)) if n.is_for_slides else whole
        elif n.is_tight and isinstance(tree, Stump):
            choice = list(tree.plan())
            if n.has_said("alpha") and not n.is_for_slides:
                title = _("Error, {alpha} and new weights", alpha=n.letters.alpha)
                after = [merged(after, title, "outputs", "error alpha weight_examples")]
            yield from (merged(choice, choice[0].title), *after)
        elif n.is_brief and not n.is_for_slides:
            *grown, drawing = tree.plan()
            yield from grown
            if self.classes:
                yield merged([drawing, *after], None, "tree", working)
            else:
                yield _tree_then_figures(told, merged([drawing, after[0]], None, "tree", "outputs"))
                yield from (plan._replace(title=None) for plan in after[1:])
        else:
            yield from (*tree.plan(), *after)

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
            wrong: list[Part] = [*self.run.wrong_counts()]
            # A learner that was rejected comes last, and has no stage.
            cells = [wrong[number - 1] if number <= len(wrong) else "–" for number in numbers]
            columns.append(answers(_("Vote's mistakes"), cells))
        return [*columns, *bounds]

    def round_note(self) -> Sentence | None:
        bound = _("The training error is at most the product of each round's {Z} so far.", Z=TOTAL)
        return bound if self.run.error_bounds() else None

    def _bound(self) -> Iterator[Block]:
        if bound := self.round_note():
            yield self.n.say(bound, tone="aside")

    def learner_columns(self, numbers: Sequence[int]) -> list[Heading]:
        trees = [self.run.attempts[number - 1].tree for number in numbers]
        return self.shape_columns(trees)[: 1 if self.has_stumps else 2]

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
            column(_("Training error"), self.run.training_errors()),
            column(_("Bound {product}", product=Words("ΠZ")), bounds, min(bounds)),
        ]

    def plan_ending(self) -> Iterator[StepPlan]:
        title = _("The weighted vote") if self.classes else _("The weighted median")
        # A document has this as the note of its table of rounds.
        summary = _("What bounds the training error")
        yield step_for(Piece(RUN, "bound", summary, self._bound, frozenset()), None)
        table = partial(weights_by_round, self.n, self.run)
        weights = Piece(RUN, "weights", _("Each row's weight in each round"), table)
        model = plan_model(title, self._model)
        votes = Piece(
            RUN, "votes", _("What each learner and the model say of each row"), self._votes
        )
        if not self.classes:
            rule = _(
                "In the end, the model is the learners' median, weighted by {alpha}.",
                alpha=self.n.letters.alpha,
            )
            said = _in_method(self.n, RUN, "median_rule", _("How the learners are combined"), rule)
            model = model._replace(pieces=[said, *model.pieces])
        plans = (
            step_for(weights, _("The weights by round")),
            model._replace(pieces=[*model.pieces, votes]),
        )
        yield from [merged(plans, title, "weights", "votes")] if self.n.is_brief else plans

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
            return [
                answers(n.letters.model, map(self.alpha, self.run.margins(votes)[rows])),
                *columns,
            ]
        tallies = [
            answers(VOTES[Words(name)], map(self.alpha, line[rows]))
            for name, line in zip(n.class_names, votes, strict=True)
        ]
        return [*tallies, *columns]

    def _model(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            winner = n.problem.favourite_class
            tie = _("No learner has a say, so the classes tie.")
            yield n.answer(in_turn(tie, class_tie(n, winner)))
            return
        if run.stopped_at_zero_error:
            yield n.answer(
                ngettext(
                    "After {count} round the vote gets every row right, so the run ends.",
                    "After {count} rounds the vote gets every row right, so the run ends.",
                    len(run.rounds),
                )
            )
        yield from self.vote.rule()
        outputs = run.outputs(n.data)
        for row in n.examples(n.rows):
            address = n.address(RUN, row, Kind.PREDICTION)
            yield from self.vote.working(outputs[:, row], run.fitted, row, address)

    def _votes(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            return
        said = [
            n.column(self.learner(number), self.spelling_of(number), outputs)
            for number, outputs in enumerate(run.outputs(n.data)[: n.room.trees], start=1)
        ]
        showing = showing_learners(len(run.rounds))
        if n.is_brief and self.classes == 2:
            # Of two classes, the mistakes that the table of weights marks tell what each one says.
            yield from self.predictions(n.data, run.fitted)
        else:
            note = n.left_out(len(said), showing)
            yield from self.predictions(n.data, run.fitted, *said, note=note)


def _tree_then_figures(told: AdaBoostRound, plan: StepPlan) -> StepPlan:
    """The tree and its table come first, and then the working that reads from them."""

    def led(leaves: Piece) -> list[Block]:
        blocks = list(leaves.make())
        words = _("A leaf predicts the mean of the rows drawn into it:")
        return [*told.lead(words), *blocks] if blocks else []

    pieces = (
        one._replace(make=partial(led, one)) if one.word == "leaf_values" else one
        for one in plan.pieces
    )
    return plan._replace(pieces=sorted(pieces, key=lambda one: one.word not in plan.panels))


def _in_method(n: Narrator, place: Address, word: str, summary: Sentence, rule: Sentence) -> Piece:
    """A rule that a document has only among the algorithm's numbered steps."""
    return Piece(place, word, summary, lambda: [n.say(rule)], frozenset(), word)


def story_for(n: Narrator, run: AdaRun) -> Story:
    if not isinstance(run, ListedRun):
        return AdaBoostStory(n, run)
    from tracer.narration.adaboost.listed import ListedStory

    return ListedStory(n, run)
