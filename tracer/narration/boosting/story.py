"""Gradient boosting: the conventions, the rounds in brief, and the final sum."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Quantity, Summation, Symbol, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, grouped, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.document.charts import Chart
from tracer.narration.boosting.charts import residual_charts, training_loss_chart
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.leaves import BoostedTree
from tracer.narration.boosting.rounds import BoostingRound, corner_rule, is_level, loss_name
from tracer.narration.boosting.start import HALF_REMARK, plan_start, probability_working
from tracer.narration.figures.notation import X
from tracer.narration.figures.printing import Format, constant
from tracer.narration.figures.sums import median_rule, written_out
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pictures.charts import builds_a_curve, error_chart
from tracer.narration.pieces import IN_BRIEF, Name, Piece, StepPlan
from tracer.narration.story import Story, new_address, plan_model, verdict
from tracer.narration.words import rows_phrase
from tracer.scoring import losses
from tracer.scoring.averages import is_tied, total_of
from tracer.steps.families.boosting import BoostRun
from tracer.steps.runs import Prediction
from tracer.steps.trees import Tree

_TREES_NAMED = 3
# A share of one whole step, and of the starting loss.
_LITTLE = Fraction(1, 3)


class BoostStory(Story):
    run: BoostRun
    title, tie_notice = _("Gradient boosting"), _("Tied scores on {rows}: {rule}.")
    tree_type, round_type = BoostedTree, BoostingRound

    def __init__(self, n: Narrator, run: BoostRun) -> None:
        super().__init__(n, run)
        self.sheet, self.last = Scoresheet(n, run), len(run.rounds)
        self._tree = cache(self.tree_type)

    def aim(self) -> Sentence:
        return ngettext(
            "We fit {count} round of gradient boosting to predict {target}.",
            "We fit {count} rounds of gradient boosting to predict {target}.",
            self.round_count(),
        )

    def conventions(self) -> Iterator[Sentence]:
        n, settings = self.n, self.n.settings
        rate = n.equals(n.letters.rate, constant(settings.learning_rate))
        if self.sheet.has_box and settings.learning_rate < 1:
            said = _(
                "The learning rate is {rate}; a lower one needs more rounds, but overfits less."
            )
            yield said.filled(rate=rate)
        else:
            yield _("The learning rate is {rate}.", rate=rate)
        yield from self.loss_conventions()
        are_listed = settings.samples or n.has_said("draws")
        if (sample := self.run.rounds[0].sample) is not None and not are_listed:
            if settings.subsample < 1:
                rule = _(
                    "Each round draws {size} of the rows ({share} of them, rounded down) at "
                    "random, with seed {seed}."
                )
            else:
                rule = _("Each round draws {size} of the rows at random, with seed {seed}.")
            share = constant(settings.subsample).text
            yield rule.filled(size=grouped(len(sample)), share=share, seed=settings.random_state)
        if settings.tol == 0:
            yield _("Boosting stops after a round that raises the loss.")
        elif settings.tol is not None:
            yield _(
                "Boosting stops after a round that fails to lower the loss by {least}.",
                least=constant(settings.tol),
            )

    def loss_conventions(self) -> Iterator[Sentence]:
        n, loss = self.n, self.sheet.loss
        # On paper, the remarks on a loss stand beside its formulas.
        is_apart = not n.is_tight
        if isinstance(loss, losses.SquaredLoss) and is_apart and not n.has_said("reported loss"):
            yield HALF_REMARK
        if self.sheet.scores > 1:
            yield _(
                "Each class has its own score and trees, in which it counts as 1, the rest as 0."
            )
        elif n.data.classes:
            positive = n.problem.positive_class
            other = "−1" if isinstance(loss, losses.ExponentialLoss) else "0"
            names = n.class_name(positive), n.class_name(1 - positive)
            if (names[0].lstrip("+"), names[1]) != ("1", other):
                yield _(
                    "Class {positive} counts as 1, and class {negative} as {other}.",
                    positive=names[0],
                    negative=names[1],
                    other=other,
                )
        if isinstance(loss, losses.AbsoluteLoss):
            if loss.share == 0.5 and not isinstance(loss, losses.HuberLoss):
                between = _("A median that falls between two values is {choice}.")
            else:
                between = _("A median or quantile that falls between two values is {choice}.")
            yield between.filled(choice=median_rule(n))
            if is_apart and not isinstance(loss, losses.HuberLoss):
                yield corner_rule(n)

    def fine_points(self) -> list[Sentence]:
        n, arithmetic = self.n, self.n.problem.arithmetic
        if not (arithmetic.is_hand and n.is_tight):
            return []
        if not n.data.classes or arithmetic.places("probability") is None:
            return [_("Losses are rounded only for show.")]
        said = _("Losses come from {F}, not from the rounded {p}, and are rounded only for show.")
        return [said.filled(F=n.letters.model, p=n.letters.probability)]

    def plan_start(self) -> Iterator[StepPlan]:
        yield plan_start(self.sheet)

    def plan_round(self, number: int) -> Iterator[StepPlan]:
        trees = [self._tree(self.sheet, number, k) for k in range(self.sheet.scores)]
        return self.round_type(self.sheet, number, trees).plan()

    def round_title(self, number: int) -> Sentence:
        return super().round_title(number) if self.last > 1 else _("Round {number}", number=number)

    def tree_story(self, tree: Tree) -> BoostedTree:
        return self._tree(self.sheet, tree.place.round, (tree.place.score or 1) - 1)

    def tree_label(self, tree: Tree) -> Part:
        story = self.tree_story(tree)
        if self.sheet.scores == 1:
            return story.number
        return f"{story.number}, {self.n.class_name(story.k)}"

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        rounds = [self.run.rounds[number - 1] for number in numbers]
        least = min((abs(float(r.loss)) for r in rounds if r.loss), default=0)
        spell = self.n.format("loss", (), size=least)
        shapes = self.shape_columns([r.tree for r in rounds]) if self.sheet.scores == 1 else []
        return [*shapes, answers(loss_name(self.sheet), [spell(r.loss) for r in rounds])]

    def plan_ending(self) -> Iterator[StepPlan]:
        plan = plan_model(None if self.n.is_brief else _("The model"), self._model)
        # Only the algorithm's box has it apart from the model.
        rule = Piece(RUN, "model_rule", _("How the trees add up"), self._rule, IN_BRIEF, "model")
        yield plan._replace(pieces=[rule, *plan.pieces]) if self.sheet.has_box else plan

    def step_of(self, address: Address) -> Name:
        kind, round_ = address.kind, Address(round=address.round)
        if kind is Kind.INIT or (kind is Kind.PROBABILITY and not (address.row or address.new)):
            return Name(RUN, "init")
        if address.is_in_tree or not address.round:
            return super().step_of(address)
        if kind in (Kind.DELTA, Kind.RESIDUAL, Kind.HESSIAN):
            return Name(address.tree, "residuals")
        return Name(round_, "sample" if kind is Kind.SAMPLE else "update")

    def own_plots(self) -> Mapping[str, Callable[..., list[Chart]]]:
        return {"residuals": partial(residual_charts, self.run)}

    def own_loss_chart(self) -> Chart:
        """Beside held-out rows it gives way to the error, which every set has."""
        is_held_out = self.n.problem.test or self.n.problem.validation
        return error_chart(self) if is_held_out else training_loss_chart(self.run)

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        n, sheet, stages = self.n, self.sheet, list(self.run.stages(rows))
        scores = [stage.scores[:, position] for stage in stages if stage.scores is not None]
        spell = self.prediction_format(scores)
        running = [spell(score) for line in scores for score in line]
        so_far = answers(_("{F} so far", F=n.letters.model), running)
        yield self.path_table(rows, position, _("Leaf"), so_far)
        matrix = n.problem.inputs_of(rows)[:, [position]]
        before = scores[-2] if len(scores) > 1 else self.run.init
        address = None if n.data.classes else new_address(position)
        for k in range(sheet.scores):
            yield from self._sum(matrix, k, X, spell(before[k]), spell(scores[-1][k]), address)
        yield from self._new_probabilities(stages[-1], position, spell)

    def _new_probabilities(self, final: Prediction, at: int, spell: Format) -> Iterator[Block]:
        n, sheet, votes = self.n, self.sheet, self.votes(final)
        if final.probabilities is None:
            return
        assert votes is not None and final.scores is not None
        shares = n.format("probability", final.probabilities, size=1)
        address = new_address(at, Kind.PROBABILITY) if sheet.scores == 1 else None
        for k, code in enumerate(self._modelled_classes()):
            working = probability_working(sheet, final.scores[:, at], k, spell)
            result = shares(final.probabilities[code, at])
            yield from n.work(n.chance_of(code), working, result, address=address)
        if is_tied(votes[:, at]):
            yield n.answer(verdict(n, votes[:, at], final.values[at]))

    def votes(self, prediction: Prediction) -> Array | None:
        loss, scores = self.sheet.loss, prediction.scores
        if isinstance(loss, losses.ClassLoss) and scores is not None:
            return loss.by_class(scores, -scores)
        return None

    def _modelled_classes(self) -> Sequence[int]:
        """The class that each score stands for."""
        scores = self.sheet.scores
        return range(scores) if scores > 1 else [self.n.problem.positive_class]

    def prediction_format(self, values: Any) -> Format:
        own = self.n.format("prediction", values, self.sheet.error_size(self.last - 1))
        return max(own, self.sheet.score_format(self.last))

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, sheet = self.n, self.sheet
        assert prediction.scores is not None
        columns = []
        if sheet.scores == 1:
            spell = self.prediction_format(prediction.scores)
            scores = prediction.scores[0, rows]
            columns.append(answers(sheet.model(self.last, 0), map(spell, scores)))
        if prediction.probabilities is None:
            return columns
        shares = n.format("probability", prediction.probabilities, size=1)
        for code in self._modelled_classes():
            cells = map(shares, prediction.probabilities[code, rows])
            columns.append(answers(n.chance_of(code), cells))
        return [*columns, *super().prediction_columns(prediction, rows)]

    def _rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        if n.is_tight and self.last > 1:
            yield n.say(_("The model adds the trees to the start:"))
        elif n.is_tight:
            yield n.say(_("The model is the start and one step:"))
        every = Summation(letters.learner[letters.round](X), letters.round)
        trees = every if self.last > 1 else letters.learner[1](X)
        yield Equation(letters.model[self.last](X), letters.model[0] + letters.rate * trees)

    def _fitted(self, k: int) -> Equation:
        """The same sum, with this run's start and rate."""
        sheet, m = self.sheet, self.n.letters.round
        terms: list[Expression] = [Summation(sheet.learner(m, k)(X), m)]
        if self.last <= _TREES_NAMED:
            terms = [sheet.learner(number + 1, k)(X) for number in range(self.last)]
        start, rate = sheet.score_format(0)(self.run.init[k]), self.n.settings.learning_rate
        whole = start + constant(rate) * total(terms) if rate != 1 else total([start, *terms])
        return Equation(sheet.model(self.last, k)(X), self.n.printer.printed(whole))

    def _model(self) -> Iterator[Block]:
        n, run, sheet = self.n, self.run, self.sheet
        # The one update is the whole model, and has had its slide.
        is_worked = n.is_brief and self.last == 1 and n.is_for_slides
        if is_worked and not (run.has_converged or n.data.classes):
            return
        if run.has_converged or not n.is_brief:
            yield self._why_it_stopped()
        # A score that was given along the way is no longer the sum of its trees.
        is_a_sum = not any(address.kind is Kind.PREDICTION for address in n.replaced)
        # A short sum is plain from the rounds above it.
        is_short = sheet.has_box and self.last <= _TREES_NAMED and not self._may_drift
        rows = self._examples() if is_a_sum and not (is_worked or is_short) else []
        sums = [block for row in rows for block in self._row_sums(row)]
        if n.is_tight and not is_a_sum:
            yield n.say(_("With a given score, the model is no longer the sum of its trees."))
        elif self._may_drift and rows:
            yield from self._fitted_model() if sheet.has_box else self._rule()
            said = _("We carry the rounded {F} from round to round, so for example:")
            yield from (n.say(said.filled(F=n.letters.model)), *sums)
        elif sheet.has_box and rows:
            said = _("This is the fitted model, and what it gives for row {row}:")
            yield n.say(said.filled(row=n.number(rows[0])))
            yield side_by_side(*map(self._fitted, range(sheet.scores)), *sums)
        else:
            yield from self._fitted_model() if sheet.has_box else (*self._rule(), *sums)
        if sheet.scores > 1:
            yield n.say(_("The class with the highest score, and so probability, is predicted."))
        elif n.data.classes:
            name = n.class_name(n.problem.positive_class)
            said = _("A score above 0, which is a probability above ½, predicts class {name}.")
            yield n.say(said.filled(name=name))
        if n.data.classes or not n.is_tight or n.settings.show_rounds:
            yield from self.predictions(n.data, run.fitted)
        elif sheet.has_box:
            yield from self._outcome()

    def _fitted_model(self) -> Iterator[Block]:
        yield self.n.say(_("The fitted model is:"))
        lines = list(map(self._fitted, range(self.sheet.scores)))
        yield side_by_side(*lines) if lines[1:] else lines[0]

    def _outcome(self) -> Iterator[Block]:
        n, sheet, rounds = self.n, self.sheet, self.run.rounds
        before, after = rounds[0].loss_before, rounds[-1].loss
        # The last round has just listed them, and a curve's picture sets them beside the targets.
        if not (n.is_small and builds_a_curve(self)):
            yield n.say(_("These are its predictions:"))
            name, scores = sheet.model(self.last, 0), rounds[-1].fit.F[0]
            predicted = n.column(name, sheet.score_format(self.last), scores)
            yield n.row_table(n.target_column(), predicted, may_turn=True)
        # Huber's loss changes with each round's threshold.
        if self.last > 1 and rounds[0].delta is None and not is_level(before, after):
            spell = n.printer.told_apart(before, after, sheet.loss_format(self.last))
            said = _("In all, the {measure} has gone from {before} to {after}.")
            yield n.answer(
                said.filled(measure=sheet.mean_loss, before=spell(before), after=spell(after))
            )
        # Only if the loss falls at a fair pace, and no price for leaves can bring it to a halt.
        steps = n.settings.learning_rate * self.last
        is_slow = steps < _LITTLE and not n.settings.min_split_loss
        if is_slow and before * _LITTLE < after < before * (1 - steps * _LITTLE):
            yield n.answer(
                _("The fit is still rough: with steps this small, many more rounds are usual.")
            )
        if type(sheet.loss) is losses.AbsoluteLoss:
            yield from self._lone_rows()

    def _lone_rows(self) -> Iterator[Block]:
        """Medians ignore an outlier only while it shares a leaf."""
        n, fit = self.n, self.run.rounds[-1].fit
        leaves = self._tree(self.sheet, self.last, 0).root.leaves()
        lone = [leaf.rows[0] for leaf in leaves if len(leaf.rows) == 1]
        if exact := [n.number(row) for row in lone if fit.F[0, row] == fit.y[0, row]]:
            said = _(
                "The last tree fits {rows} exactly: a row that is alone in its leaf is its own "
                "median, even if it is an outlier."
            )
            yield n.answer(said.filled(rows=rows_phrase(sorted(exact))))

    def _examples(self) -> list[int]:
        """The row that round 1 followed."""
        n = self.n
        followed = self._tree(self.sheet, 1, 0).followed if n.is_tight else []
        return followed or n.examples(n.rows)

    @property
    def _may_drift(self) -> bool:
        arithmetic = self.n.problem.arithmetic
        return arithmetic.is_hand and arithmetic.places("prediction") is not None and self.last > 1

    def _row_sums(self, row: int) -> Iterator[Block]:
        n, sheet = self.n, self.sheet
        matrix, point, spell = (
            n.problem.matrix[:, [row]],
            sheet.point(row),
            sheet.score_format(self.last),
        )
        address = None if n.data.classes else n.address(RUN, row, Kind.PREDICTION)
        for k, score in enumerate(self.run.rounds[-1].fit.F[:, row]):
            before = spell(sheet.fit(self.last - 1).F[k, row])
            yield from self._sum(matrix, k, point, before, spell(score), address)
        if (fit := sheet.fit(self.last)).p is not None and sheet.has_box and sheet.scores == 1:
            working = probability_working(sheet, fit.F[:, row], 0, spell)
            result = sheet.probability_format(self.last)(fit.p[0, row])
            yield from n.work(sheet.probability(self.last, 0)(point), working, result)

    def _why_it_stopped(self) -> Block:
        n, fall = self.n, self.run.rounds[-1].fall
        if not self.run.has_converged:
            return n.say(
                ngettext(
                    "Boosting stops at {count} round, the number asked for.",
                    "Boosting stops at {count} rounds, the number asked for.",
                    self.last,
                )
            )
        if fall > 0:
            said = _(
                "Round {number} lowers the loss by {change}, which is less than {least}, so "
                "boosting stops there."
            )
        elif fall < 0:
            said = _("Round {number} raises the loss by {change}, so boosting stops there.")
        else:
            said = _("Round {number} leaves the loss as it was, so boosting stops there.")
        least = n.settings.tol or 0
        spell = n.printer.told_apart(
            abs(float(fall)), float(least), n.format("loss", (), size=fall)
        )
        return n.answer(
            said.filled(number=self.last, change=spell(abs(fall)), least=constant(least))
        )

    def _sum(
        self,
        matrix: Array,
        k: int,
        point: Symbol,
        before: Quantity,
        result: Quantity,
        address: Address | None,
    ) -> list[Block]:
        """F₀ + ν Σ h for one row. On paper each round is rounded, so there it is the last step."""
        n, sheet, last = self.n, self.sheet, self.last
        name, rate = sheet.model(last, k)(point), constant(n.settings.learning_rate)
        if n.problem.arithmetic.is_hand:
            step = sheet.model(last - 1, k)(point) + n.letters.rate * sheet.learner(last, k)(point)
            output = self.run.rounds[-1].trees[k].predict(matrix)[0]
            working = before + rate * self._tree(sheet, last, k).format(output)
            return n.work(name, working, result, None if sheet.has_box else step, address)
        whole = self._start_and_trees(matrix, k, result.places)
        return n.work(name, whole, result, address=address)

    def _start_and_trees(self, matrix: Array, k: int, places: int) -> Expression:
        n, sheet = self.n, self.sheet
        outputs = [round_.trees[k].predict(matrix)[0] for round_ in self.run.rounds]
        leaves = (self._tree(sheet, m, k).format(h) for m, h in enumerate(outputs, start=1))
        trees = written_out(n, leaves) or Quantity(total_of(np.array(outputs)), places)
        return sheet.score_format(0)(self.run.init[k]) + constant(n.settings.learning_rate) * trees


def story_for(n: Narrator, run: BoostRun) -> BoostStory:
    if not n.settings.algorithm.takes("reg_lambda"):
        return BoostStory(n, run)
    from tracer.narration.boosting.xgboost import XGBoostStory

    return XGBoostStory(n, run)
