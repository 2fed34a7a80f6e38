"""The formulas that a sheet's questions call for, in letters only."""

from collections.abc import Iterator

from tracer.basics.expressions import Cases, Expression, Relation, Summation, Symbol, call
from tracer.coursework.papers.paper import Paper
from tracer.document.blocks import Block, Equation
from tracer.narration.boosting.start import quantile_name
from tracer.narration.boosting.story import BoostStory
from tracer.narration.figures.notation import I, X, accented
from tracer.narration.figures.printing import constant, times
from tracer.narration.narrator import Narrator, Part
from tracer.narration.story import Story
from tracer.narration.tree.gains import HESSIAN, NodeScores
from tracer.scoring import losses
from tracer.scoring.criteria import GainRatio
from tracer.scoring.libraries import ScikitLearnConventions
from tracer.steps.adaboost import AdaRun
from tracer.steps.bagging import BagRun

_LOSS, _LARGEST = Symbol("ℓ"), Symbol("D")
_POOLING = {
    "per_tree": "Turn each tree's credits into shares, and average them over the trees that split",
    "pooled": "Add up each feature's credits over the trees",
    "per_split": "Add up each feature's credits over the trees, and divide by its number of splits",
}


def method(story: Story, paper: Paper) -> Iterator[Block]:
    n, run = story.n, story.run
    if isinstance(story, BoostStory):
        yield from _before_boosted_trees(story)
    elif isinstance(run, AdaRun):
        yield n.say(_starting_weights(n))
    if paper.rounds:
        tree = story.tree_story(run.trees[0])
        yield from NodeScores(n, tree.root, tree.subject).definitions()
        yield from tree.leaf_rule()
    if isinstance(story, BoostStory):
        letters, m = n.letters, n.letters.round
        yield n.say("Each row then moves by its leaf's value, times the learning rate:")
        step = letters.rate * letters.learner[m](X)
        yield Equation(letters.model[m](X), letters.model[m - 1](X) + step)
    elif isinstance(run, AdaRun):
        yield from _adaboost(n)
    elif isinstance(run, BagRun) and not n.data.classes:
        yield n.say("The model predicts the mean of its trees' predictions.")
    if n.settings.ccp_alpha is not None:
        yield n.say(_pruning(n))
    if n.settings.min_split_loss > 0:
        yield n.say("In pruning, a weak split stays for as long as a split below it does.")
    if n.settings.max_leaf_nodes:
        share = " × its share of the rows" * n.problem.criterion.is_per_row
        noun = n.problem.criterion.gain_noun
        yield n.say(f"Always split next the leaf with the largest {noun}{share}, the oldest first.")
    if "importance" in paper.kinds:
        yield n.say(_importance(story))


def _before_boosted_trees(story: BoostStory) -> Iterator[Block]:
    n, sheet, loss, letters = story.n, story.sheet, story.sheet.loss, story.n.letters
    assert loss.formula is not None and loss.residual_formula is not None
    is_quantile = isinstance(loss, losses.QuantileLoss)
    level = (", with ", n.equals(losses.TAU, constant(n.settings.quantile))) if is_quantile else ""
    has_start = n.settings.init is None
    start = (" The start ", letters.model[0], f" is {_start(n)}.") if has_start else ""
    yield n.say(
        f"The loss is the {loss.name}", level, ".", start, " Trees fit the pseudo-residuals:"
    )
    score = letters.model[letters.round - 1](X[I])
    yield Equation(
        letters.loss(letters.target, letters.model),
        sheet.in_letters(loss.formula, None, letters.model),
    )
    yield Equation(letters.residual[I], sheet.in_letters(loss.residual_formula, I, score))
    if isinstance(loss, losses.ClassLoss):
        p = letters.probability[losses.K] if sheet.scores > 1 else letters.probability
        yield Equation(p, sheet.in_letters(loss.probability_formula, None, letters.model))
    if story.is_xgboost:
        curve = sheet.in_letters(loss.hessian_formula or constant(1), I, score)
        yield Equation(HESSIAN[I], times(2 if sheet.scores > 1 else 1, curve))
    if isinstance(loss, losses.HuberLoss):
        size = call("abs", letters.target - letters.model)
        share = quantile_name(n.settings.quantile)
        yield n.say("In each round ", losses.DELTA, f" is the {share} of ", size, ".")
    if isinstance(loss, losses.QuantileLoss | losses.HuberLoss):
        yield n.say(
            "A quantile is the lowest value that, with those below it, makes up that share of the "
            "rows. If it makes up exactly that share, the quantile falls between it and the next."
        )


def _start(n: Narrator) -> str:
    loss, weighted = n.problem.loss, "weighted " * bool(n.data.weights)
    is_library = isinstance(n.problem.conventions, ScikitLearnConventions)
    if loss.start_rule == "log_odds":
        half = "half " * isinstance(loss, losses.ExponentialLoss)
        return f"{half}the natural log of the odds of {n.class_name(n.problem.positive_class)}"
    if loss.start_rule == "log_shares":
        return "the natural log of each class's share" + ", less their mean" * is_library
    middle = "mean" if loss.start_rule == "mean" else quantile_name(loss.share)
    return f"the {weighted}{middle} of {n.data.target.name}"


def _starting_weights(n: Narrator) -> Part:
    how = "its own weight" if n.data.weights else "the same weight"
    return f"Each row starts with {how} ", n.letters.weight, ", scaled so that the weights total 1."


def _adaboost(n: Narrator) -> Iterator[Block]:
    letters, classes, m = n.letters, len(n.data.classes), n.letters.round
    error, alpha, weight = letters.error[m], letters.alpha[m], letters.weight[I]
    output, raw = letters.learner[m](X[I]), accented(letters.weight, "\u0303")[I]
    odds: Expression = call("ln", (1 - error) / error)
    odds = odds + call("ln", constant(classes - 1)) if classes > 2 else odds
    say = times(n.settings.learning_rate, times(0.5 if n.problem.halves_alpha else 1, odds))
    if classes:
        yield n.say(
            "A tree's error ", error, " is the total weight of the rows that it gets wrong."
        )
        right = weight * call("exp", -alpha) if n.problem.halves_alpha else weight
        is_wrong = Relation(output, "≠", letters.target[I])
        reweighted: Expression = Cases(is_wrong, weight * call("exp", alpha), right)
    else:
        yield n.say("Every row gets a loss, where ", _LARGEST, " is the tree's largest error:")
        share = call("abs", letters.target[I] - output) / _LARGEST
        yield Equation(_LOSS[I], losses.RELATIVE_LOSSES[n.settings.loss].formula(share))
        yield Equation(error, Summation(weight * _LOSS[I]))
        reweighted = weight * call("exp", -(alpha * (1 - _LOSS[I])))
    yield Equation(alpha, say)
    yield Equation(raw, reweighted)
    chance = f"{classes - 1}/{classes}" if classes > 2 else "½"
    is_library = n.problem.conventions.perfect_alpha(1) == 1
    perfect = "1" if is_library else "1 more than all earlier ones together"
    yield n.say(
        (
            "The new weights are the ",
            raw,
            " divided by their total. A tree with an error of 0 has ",
        ),
        (letters.alpha, f" = {perfect}, and one with an error of {chance} or more has "),
        (letters.alpha, " = 0. "),
        ("The class whose trees have the largest total ", letters.alpha, " is predicted.")
        if classes
        else (
            ("To predict, sort the trees' predictions and add up their ", letters.alpha),
            " from the lowest: take the first that reaches half the total.",
        ),
    )


def _pruning(n: Narrator) -> str:
    criterion = n.problem.criterion
    return (
        f"A leaf costs its {criterion.noun}{' × its share of the rows' * criterion.is_per_row}. "
        "A split's pruning alpha is the rise in cost, per leaf saved, from making its node a leaf. "
        "Undo the split with the least, again and again, while that is at most the price."
    )


def _importance(story: Story) -> Part:
    n, criterion = story.n, story.n.problem.criterion
    gain = "information gain" if isinstance(criterion, GainRatio) else criterion.gain_noun
    measure = "weight" if n.data.weights or n.settings.algorithm.name == "adaboost" else "rows"
    share = f" × the node's share of the {measure}" * criterion.is_per_row
    by_say = (", weighting each tree by its ", n.letters.alpha)
    pooling = (_POOLING[n.settings.importance], by_say * isinstance(story.run, AdaRun), ". ")
    is_plain = len(story.run.trees) == 1 and n.settings.importance != "per_split"
    return (
        f"For importance, each split credits its feature with its {gain}{share}. ",
        () if is_plain else pooling,
        "Scale the importances to total 1.",
    )
