"""Where boosting starts: the loss, F₀, and for classes the probabilities that F₀ stands for."""

from collections.abc import Iterator
from typing import Any

from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Summation, call, substitute, total
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.figures.notation import I, N
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import Terms
from tracer.scoring import losses
from tracer.scoring.libraries import ScikitLearnConventions
from tracer.scoring.losses import ClassLoss


def start_step(sheet: Scoresheet) -> Step:
    return Step("init", (), (*_loss(sheet), *_start(sheet), *_probabilities(sheet)))


def probability_working(sheet: Scoresheet, scores: Array, k: int, spell: Format) -> Expression:
    """From one row's scores to a probability."""
    assert isinstance(sheet.loss, ClassLoss)
    if sheet.scores == 1:
        return substitute(sheet.loss.probability_formula, {losses.F: spell(scores[0])})
    powers = [call("exp", spell(score)) for score in scores]
    return powers[k] / total(powers)


def _loss(sheet: Scoresheet) -> Iterator[Block]:
    n, loss = sheet.n, sheet.loss
    y, model = n.letters.target, n.letters.model
    if loss.formula is None:
        yield n.say(f'The loss is "{loss.name}", which was given as code.')
        return
    is_quantile = isinstance(loss, losses.QuantileLoss)
    level = (", with ", n.equals(losses.TAU, constant(n.settings.quantile))) if is_quantile else ""
    yield n.say(f"The model is built up in small steps, each to lower the {loss.name}", level, ":")
    yield Equation(n.letters.loss(y, model), sheet.in_letters(loss.formula, None, model))


def _start(sheet: Scoresheet) -> Iterator[Block]:
    n, loss, spell = sheet.n, sheet.loss, sheet.score_format(0)
    terms = Terms.of_training_rows(n)
    yield n.say(f"The constant with the least {loss.name} is {_best_constant(sheet, terms)}.")
    for k, value in enumerate(sheet.run.init):
        address, name = f"{sheet.prefix(0, k)}init", sheet.model(0, k)
        first, formula, working = _best_working(sheet, terms, k)
        yield from first
        yield from n.work(name, working, spell(value), formula, address)
    yield from _from_given_probability(sheet)


def _from_given_probability(sheet: Scoresheet) -> Iterator[Block]:
    """For two classes, a number in `init` is a probability, which F₀ is worked out from."""
    n, loss, init = sheet.n, sheet.loss, sheet.n.settings.init
    if not isinstance(loss, ClassLoss) or init is None or isinstance(init, str):
        return
    if sheet.scores > 1 or "init" in (n.settings.given or {}):
        return
    p = constant(init[0] if isinstance(init, tuple) else init)
    yield n.say("That comes from the given probability, ", p, ":")
    working = times(loss.odds_factor, call("ln", p / (1 - p)))
    yield from n.work(sheet.model(0, 0), working, sheet.score_format(0)(sheet.run.init[0]))


def _best_constant(sheet: Scoresheet, terms: Terms) -> str:
    n, loss = sheet.n, sheet.loss
    weighted = "weighted " * terms.is_weighted
    if loss.start_rule == "quantile":
        if isinstance(loss, losses.HuberLoss):
            return f"not known in closed form, so the start is the {weighted}median"
        return f"the {weighted}{quantile_name(loss.share)}"
    if loss.start_rule == "log_odds":
        half = "half " if isinstance(loss, losses.ExponentialLoss) else ""
        return f"{half}the log-odds of class {n.class_name(n.problem.positive_class)}"
    if loss.start_rule == "log_shares":
        is_centred = isinstance(n.problem.conventions, ScikitLearnConventions)
        return "the logarithm of each class's share" + ", less the mean of them all" * is_centred
    return f"the {weighted}mean" if loss.start_rule == "mean" else "found by numerical search"


def quantile_name(share: Any) -> str:
    return "median" if share == 0.5 else f"{constant(share).text}-quantile"


def _best_working(
    sheet: Scoresheet, terms: Terms, k: int
) -> tuple[list[Block], Expression | None, Expression | None]:
    """Any lines that must come first, the formula and the working."""
    n, loss = sheet.n, sheet.loss
    y = sheet.run.start.y[:, terms.rows]
    if loss.start_rule == "mean":
        formula = None if terms.is_weighted else Summation(n.letters.target[I]) / N
        return [], formula, terms.mean(n.target, y[0], n.format("init", y, sheet.error_size(0)))
    if loss.start_rule == "quantile":
        exact = loss.start(sheet.run.start.y, n.problem.weights)[0]
        first, working = terms.quantile(n.target, y[0], loss.share, exact)
        return first, None, working
    if not isinstance(loss, ClassLoss):
        return [], None, None
    members = [terms.weights[line > 0].sum() for line in y]
    if sheet.scores == 1:
        odds = terms.weight(members[0]) / terms.weight(terms.weights[y[0] <= 0].sum())
        return [], None, times(loss.odds_factor, call("ln", odds))
    logarithms = [call("ln", terms.weight(part) / terms.total_weight) for part in members]
    if isinstance(n.problem.conventions, ScikitLearnConventions):
        return [], None, logarithms[k] - total(logarithms) / len(logarithms)
    return [], None, logarithms[k]


def _probabilities(sheet: Scoresheet) -> Iterator[Block]:
    n, loss, start = sheet.n, sheet.loss, sheet.run.start
    if not isinstance(loss, ClassLoss) or start.p is None:
        return
    p, is_many = n.letters.probability, sheet.scores > 1
    positive = n.class_name(n.problem.positive_class)
    one = f"A score stands for the probability of class {positive}:"
    yield n.say("The softmax turns the scores into probabilities:" if is_many else one)
    formula = sheet.in_letters(loss.probability_formula, None, n.letters.model)
    yield Equation(p[losses.K] if is_many else p, formula)
    for k in range(sheet.scores):
        working = probability_working(sheet, start.F[:, 0], k, sheet.score_format(0))
        result = sheet.probability_format(0)(start.p[k, 0])
        address = f"{sheet.prefix(0, k)}probability"
        yield from n.work(sheet.probability(0, k), working, result, address=address)
