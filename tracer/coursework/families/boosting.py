"""Homework on gradient boosting and XGBoost."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from tracer.basics.addresses import Address
from tracer.basics.expressions import call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed
from tracer.coursework.answers import Answers
from tracer.coursework.families.defaults import Family, Slips
from tracer.coursework.marking.slips import other_logarithms
from tracer.document.blocks import Block, Equation
from tracer.narration.boosting.rounds import off_the_corner
from tracer.narration.boosting.start import quantile_name
from tracer.narration.boosting.story import BoostStory
from tracer.narration.figures.notation import I, X
from tracer.narration.figures.printing import constant, times
from tracer.narration.narrator import Narrator
from tracer.narration.tree.gains import HESSIAN
from tracer.scoring import losses
from tracer.steps.families.boosting import BoostRun
from tracer.steps.problem import Problem

_QUANTILE = _(
    "A quantile is the lowest value that, with those below it, makes up that share of the rows. "
    "If it makes up exactly that share, the quantile falls between it and the next."
)


class Boosting(Family):
    carried = ("init", "residual", "leaf", "prediction", "probability")
    slips: ClassVar[Mapping[str, Sentence]] = {
        "flipped_sign": _("The sign is flipped. A residual is the target less the prediction."),
        "flipped_step": _("The tree's step is subtracted, where it should be added."),
        "scaled_leaf": _("The learning rate is applied too soon. A leaf's value comes before it."),
        "mean_leaf": _("This is the mean residual, which is not the leaf's value under this loss."),
    }

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        return "init", "residuals", "impurity", "split", "tree", "update", "new_rows"

    def model(self, story: BoostStory) -> Sentence:
        n, loss = story.n, story.sheet.loss
        if isinstance(loss, losses.QuantileLoss):
            level = n.equals(losses.TAU, constant(n.settings.quantile))
            return _("The loss is the {loss}, with {level}.", loss=loss.name, level=level)
        return _("The loss is the {loss}.", loss=loss.name)

    def method_before_trees(self, story: BoostStory) -> Iterator[Block]:
        n, sheet, loss, letters = story.n, story.sheet, story.sheet.loss, story.n.letters
        assert loss.formula is not None and loss.residual_formula is not None
        start = _start(n).filled(start=letters.model[0]) if n.settings.init is None else None
        yield n.say(in_turn(start, _("Trees fit the pseudo-residuals:")) or ())
        score = letters.model[letters.round - 1](X[I])
        yield Equation(
            letters.loss(letters.target, letters.model),
            sheet.in_letters(loss.formula, None, letters.model),
        )
        yield from off_the_corner(n)
        yield Equation(letters.residual[I], sheet.in_letters(loss.residual_formula, I, score))
        if isinstance(loss, losses.ClassLoss):
            p = letters.probability[losses.K] if sheet.scores > 1 else letters.probability
            yield Equation(p, sheet.in_letters(loss.probability_formula, None, letters.model))
        if n.settings.algorithm.takes("reg_lambda"):
            curve = sheet.in_letters(loss.hessian_formula or constant(1), I, score)
            yield Equation(
                HESSIAN[I], times(n.problem.conventions.hessian_factor(sheet.scores), curve)
            )
        yield from map(n.say, _quantile_rules(story))

    def essentials(self, story: BoostStory, rounds: int) -> Iterator[Sentence]:
        n, scores = story.n, story.sheet.scores
        if scores > 1 and n.settings.init is None:
            yield _start(n).filled(start=n.letters.model[0])
        factor = n.problem.conventions.hessian_factor(scores)
        if factor != 1 and n.settings.algorithm.takes("reg_lambda"):
            yield _("Each Hessian has a further factor of {factor}.", factor=constant(factor))
        yield from _quantile_rules(story)

    def method_after_trees(self, story: BoostStory) -> Iterator[Block]:
        letters, m = story.n.letters, story.n.letters.round
        yield story.n.say(_("Each row then moves by its leaf's value, times the learning rate:"))
        step = letters.rate * letters.learner[m](X)
        yield Equation(letters.model[m](X), letters.model[m - 1](X) + step)

    def given_start(self, story: BoostStory) -> Sentence | None:
        n, init = story.n, story.n.settings.init
        if init is None:
            return None
        starts = init if isinstance(init, tuple) else [0 if isinstance(init, str) else init]
        if isinstance(init, str) or not n.data.classes:
            said = _("The start {start} is {values}.")
        elif len(n.data.classes) == 2:
            said = _("The start {start} is the score at which {name} has probability {values}.")
            said = said.filled(name=n.class_name(n.problem.positive_class))
        elif isinstance(init, tuple):
            said = _("The start {start} is the natural log of {values}, for {classes}.")
            said = said.filled(classes=listed(n.data.classes))
        else:
            said = _("The start {start} is the natural log of {values} for each class.")
        return said.filled(
            start=n.letters.model[0], values=listed(constant(v).text for v in starts)
        )

    def likely_slips(
        self, answers: Answers, run: BoostRun, address: Address, right: float
    ) -> Slips:
        problem, rate = run.problem, float(run.problem.rate)
        match address.kind:
            case Kind.RESIDUAL:
                yield "flipped_sign", -right
            case Kind.PREDICTION:
                before = run.init[0]
                if address.round:
                    position = problem.data.numbers.tolist().index(address.row)
                    before = run.fit_before(address.round).F[(address.score or 1) - 1, position]
                yield "no_learning_rate", float(before) + (right - float(before)) / rate
                yield "flipped_step", 2 * float(before) - right
            case Kind.VALUE if node := answers.node(address):
                yield "scaled_leaf", right * rate
                yield "mean_leaf", node.record.summary.centre
            case Kind.INIT if problem.data.classes:
                yield from other_logarithms(right)
                if isinstance(problem.loss, losses.ExponentialLoss):
                    yield "missing_half", 2 * right
            case Kind.LOSS if isinstance(problem.loss, losses.SquaredLoss):
                yield "extra_half", right / 2

    def is_worth_a_prompt(self, run: BoostRun, address: Address) -> bool:
        """The last update has shown the model's predictions of numbers, and their loss."""
        is_fitted = address.kind is Kind.PREDICTION and address.row and not address.round
        return bool(run.problem.data.classes) or not (is_fitted or address.kind is Kind.TRAIN_MSE)

    def shown_early(self, run: BoostRun, place: Address, step: str) -> Address | None:
        """The update's table ends with y − F, which is the next round's residual."""
        is_shown = step == "update" and isinstance(run.problem.loss, losses.SquaredLoss)
        return Address(place.round + 1) if is_shown else None


def _quantile_rules(story: BoostStory) -> Iterator[Sentence]:
    n, loss = story.n, story.sheet.loss
    if isinstance(loss, losses.HuberLoss):
        size, share = call("abs", n.letters.target - n.letters.model), n.settings.quantile
        rule = _("In each round {delta} is the {quantile} of {size}.", delta=losses.DELTA)
        yield rule.filled(quantile=quantile_name(share), size=size)
    if isinstance(loss, losses.QuantileLoss | losses.HuberLoss):
        yield _QUANTILE


def _start(n: Narrator) -> Sentence:
    loss = n.problem.loss
    if loss.start_rule == "log_odds":
        said = _("The start {start} is the natural log of the odds of {name}.")
        if isinstance(loss, losses.ExponentialLoss):
            said = _("The start {start} is half the natural log of the odds of {name}.")
        return said.filled(name=n.class_name(n.problem.positive_class))
    if loss.start_rule == "log_shares":
        if n.problem.conventions.centres_start:
            return _("The start {start} is the natural log of each class's share, less their mean.")
        return _("The start {start} is the natural log of each class's share.")
    said = _("The start {start} is the {average} of {target}.")
    if n.data.weights:
        said = _("The start {start} is the weighted {average} of {target}.")
    average = _("mean") if loss.start_rule == "mean" else quantile_name(loss.share)
    return said.filled(average=average, target=n.data.target.name)


FAMILY = Boosting()
