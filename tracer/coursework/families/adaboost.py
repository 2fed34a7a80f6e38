"""Homework on AdaBoost, SAMME and AdaBoost.R2."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from tracer.basics.addresses import Address
from tracer.basics.expressions import Cases, Expression, Relation, Summation, Symbol, call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn
from tracer.coursework.answers import Answers
from tracer.coursework.families.defaults import Family, Slips
from tracer.coursework.marking.slips import other_logarithms, wrong_half
from tracer.document.blocks import Block, Equation
from tracer.narration.adaboost.story import AdaBoostStory
from tracer.narration.figures.notation import I, X, accented
from tracer.narration.figures.printing import constant, times
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.story import Story
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.steps.families.adaboost import AdaRun
from tracer.steps.problem import Problem

_LOSS, _LARGEST, _SHARE = map(Symbol, "ℓDs")
_MISTAKES_ASKED = 16


class AdaBoost(Family):
    carried = ("leaf", "error", "alpha", "weight")
    slips: ClassVar[Mapping[str, Sentence]] = {
        "not_normalised": _("The weights are not normalised. Divide them by their total."),
        "unweighted_error": _("The mistakes are counted, where their weights should be added."),
    }
    weighs_rows = True
    sample_rule = _(
        "Each tree learns from these rows alone, but every row is scored and updated. A row drawn "
        "twice counts twice, and the weights play no further part in the tree."
    )
    pooling: ClassVar[Mapping[str, Sentence]] = {
        "per_tree": _(
            "Turn each tree's credits into shares, and average them over the trees that split, "
            "weighting each tree by its {alpha}."
        ),
        "pooled": _(
            "Add up each feature's credits over the trees, weighting each tree by its {alpha}."
        ),
        "per_split": _(
            "Add up each feature's credits over the trees, and divide by its number of splits, "
            "weighting each tree by its {alpha}."
        ),
    }

    def usual_questions(self, problem: Problem) -> tuple[str, ...]:
        if problem.settings.learners:
            # There would be no end to listing the mistakes of every stump.
            listing = ("mistakes",) if len(problem.learners) <= _MISTAKES_ASKED else ()
            return *listing, "learner", "error_and_alpha", "weights", "predictions", "new_rows"
        return "split", "tree", "error_and_alpha", "weights", "predictions", "new_rows"

    def method_before_trees(self, story: Story) -> Iterator[Block]:
        said = _("Each row starts with the same weight {w}, scaled so that the weights total 1.")
        if story.n.data.weights:
            said = _("Each row starts with its own weight {w}, scaled so that the weights total 1.")
        yield story.n.say(said.filled(w=story.n.letters.weight))

    def given_tables(self, story: Story) -> Iterator[Block]:
        if story.n.settings.learners:
            names = list(map(str, story.n.problem.learners.rules))
            numbers = Heading(_("No."), range(1, len(names) + 1))
            yield story.n.table([numbers, Heading(_("Learner"), names)])

    def method_after_trees(self, story: Story) -> Iterator[Block]:
        n = story.n
        letters, classes, m = n.letters, len(n.data.classes), n.letters.round
        error, alpha, weight = letters.error[m], letters.alpha[m], letters.weight[I]
        output, raw = letters.learner[m](X[I]), accented(letters.weight, "\u0303")[I]
        odds: Expression = call("ln", (1 - error) / error)
        odds = odds + call("ln", constant(classes - 1)) if classes > 2 else odds
        say = times(n.settings.learning_rate, times(0.5 if n.problem.halves_alpha else 1, odds))
        if classes:
            said = _("A tree's error {error} is the total weight of the rows that it gets wrong.")
            if n.settings.learners:
                said = _("A learner's error {error} is the total weight of its mistakes.")
            yield n.say(said.filled(error=error))
            right = weight * call("exp", -alpha) if n.problem.halves_alpha else weight
            is_wrong = Relation(output, "≠", letters.target[I])
            reweighted: Expression = Cases(is_wrong, weight * call("exp", alpha), right)
        else:
            said = _("Every row gets a loss, where {largest} is the tree's largest error:")
            yield n.say(said.filled(largest=_LARGEST))
            share = call("abs", letters.target[I] - output) / _LARGEST
            yield Equation(_LOSS[I], RELATIVE_LOSSES[n.settings.loss].formula(share))
            yield Equation(error, Summation(weight * _LOSS[I]))
            reweighted = weight * call("exp", -(alpha * (1 - _LOSS[I])))
        yield Equation(alpha, say)
        yield Equation(raw, reweighted)
        normalised = _("The new weights are the {raw} divided by their total.", raw=raw)
        yield n.say(in_turn(normalised, _extremes(n), _prediction(n)) or ())

    def essentials(self, story: AdaBoostStory, rounds: int) -> Iterator[Sentence]:
        n = story.n
        if not n.data.classes:
            said = _("A row's loss is {loss}, where {share} is its error over the tree's largest.")
            yield said.filled(loss=RELATIVE_LOSSES[n.settings.loss].formula(_SHARE), share=_SHARE)
        if any(round_.verdict != "useful" for round_ in story.run.attempts[:rounds]):
            yield _extremes(n)

    def draws_rows(self, problem: Problem) -> bool:
        return not problem.data.classes

    def likely_slips(self, answers: Answers, run: AdaRun, address: Address, right: float) -> Slips:
        problem = run.problem
        match address.kind:
            case Kind.ALPHA:
                yield wrong_half(right, is_halved=problem.halves_alpha)
                yield from other_logarithms(right)
                yield "no_learning_rate", right / float(problem.rate)
            case Kind.WEIGHT:
                yield "not_normalised", answers.get(address.of(Kind.RAW_WEIGHT))
            case Kind.ERROR if problem.data.classes and not address.parts:
                outputs = run.says(run.rounds[address.round - 1], problem.data)
                yield "unweighted_error", float((outputs != problem.y).mean())

    def ways_on(self, run: AdaRun) -> list[dict[Address, Any]]:
        """After an error of chance or worse, α is taken from its formula, or as 0."""
        problem, last = run.problem, run.attempts[-1]
        if last.verdict != "chance" or last.error >= 1:
            return []
        odds = (1 - last.error) / last.error * (max(2, len(problem.data.classes)) - 1)
        alpha = float(problem.rate) * math.log(odds) / (2 if problem.halves_alpha else 1)
        return [{Address(len(run.attempts), kind=Kind.ALPHA): value} for value in (alpha, 0)]

    def is_worth_a_prompt(self, run: AdaRun, address: Address) -> bool:
        """Of equal starting weights the first will do, and of listed learners the one taken."""
        if address.kind is Kind.ERROR and address.parts:
            return False
        data, is_start = run.problem.data, address.kind is Kind.WEIGHT and not address.round
        return not is_start or bool(data.weights) or address.row == data.numbers.min()


def _extremes(n: Narrator) -> Sentence:
    classes = len(n.data.classes)
    said = _(
        "A tree with an error of 0 has {alpha} = 1 more than all earlier ones together, and one "
        "with an error of {chance} or more has {alpha} = 0."
    )
    if n.settings.learners:
        said = _(
            "A learner with an error of 0 has {alpha} = 1 more than the sizes of all earlier ones "
            "together, and one with an error of 1 has the negative of that."
        )
    elif n.problem.conventions.perfect_alpha(1) == 1:
        said = _(
            "A tree with an error of 0 has {alpha} = 1, and one with an error of {chance} or more "
            "has {alpha} = 0."
        )
    chance = f"{classes - 1}/{classes}" if classes > 2 else "½"
    return said.filled(alpha=n.letters.alpha, chance=chance)


def _prediction(n: Narrator) -> Sentence:
    said = _("The class whose trees have the largest total {alpha} is predicted.")
    if n.settings.learners:
        said = _("The class whose learners have the largest total {alpha} is predicted.")
    if not n.data.classes:
        said = _(
            "To predict, sort the trees' predictions and add up their {alpha} from the lowest: "
            "take the first that reaches half the total."
        )
    return said.filled(alpha=n.letters.alpha)


FAMILY = AdaBoost()
