"""Gradient boosting: the conventions, the rounds in brief, and the final sum."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, grouped, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.document.charts import Chart
from tracer.narration.boosting.charts import residual_charts, training_loss_chart
from tracer.narration.boosting.ending import Ending
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.leaves import BoostedTree
from tracer.narration.boosting.rounds import BoostingRound, corner_rule, loss_name
from tracer.narration.boosting.start import HALF_REMARK, plan_start, probability_working
from tracer.narration.figures.notation import X
from tracer.narration.figures.printing import Format, constant
from tracer.narration.figures.sums import median_rule
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pictures.charts import error_chart
from tracer.narration.pieces import IN_BRIEF, Name, Piece, StepPlan
from tracer.narration.story import Story, new_address, plan_model, verdict
from tracer.scoring import losses
from tracer.scoring.averages import is_tied
from tracer.steps.families.boosting import BoostRun
from tracer.steps.runs import Prediction
from tracer.steps.trees import Tree


class BoostStory(Story):
    run: BoostRun
    title, tie_notice = _("Gradient boosting"), _("Tied scores on {rows}: {rule}.")
    tree_type, round_type = BoostedTree, BoostingRound

    def __init__(self, n: Narrator, run: BoostRun) -> None:
        super().__init__(n, run)
        self.sheet, self.last = Scoresheet(n, run), len(run.rounds)
        self._tree = cache(self.tree_type)
        self.end = Ending(self, self.sheet, self._tree)

    def aim(self) -> Sentence:
        return ngettext(
            "We fit {count} round of gradient boosting to predict {target}.",
            "We fit {count} rounds of gradient boosting to predict {target}.",
            self.round_count(),
        )

    def conventions(self) -> Iterator[Sentence]:
        n, settings = self.n, self.n.settings
        rate = n.equals(n.letters.rate, constant(settings.learning_rate))
        if n.is_handout and settings.learning_rate < 1:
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
        plan = plan_model(None if self.n.is_brief else _("The model"), self.end.blocks)
        # Only the algorithm's box has it apart from the model.
        rule = Piece(RUN, "model_rule", _("How the trees add up"), self.end.rule, IN_BRIEF, "model")
        yield plan._replace(pieces=[rule, *plan.pieces]) if self.n.is_handout else plan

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
            yield from self.end.row_sum(
                matrix, k, X, spell(before[k]), spell(scores[-1][k]), address
            )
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


def story_for(n: Narrator, run: BoostRun) -> BoostStory:
    if not n.settings.algorithm.takes("reg_lambda"):
        return BoostStory(n, run)
    from tracer.narration.boosting.xgboost import XGBoostStory

    return XGBoostStory(n, run)
