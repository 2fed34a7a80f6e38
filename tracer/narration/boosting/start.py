"""Where boosting starts: the loss, F₀, and for classes the probabilities that F₀ stands for."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tracer.basics.addresses import RUN
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Relation, Summation, call, substitute, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, listed, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.figures.notation import I, N
from tracer.narration.figures.printing import Format, constant, times
from tracer.narration.figures.sums import Terms
from tracer.narration.pieces import IN_BRIEF, ON_PAPER, Name, Piece, StepPlan
from tracer.scoring import losses
from tracer.scoring.losses import BoostingLoss, ClassLoss

HALF_REMARK = _("The loss has a ½ to tidy its gradient, but is reported without it, as the MSE.")


def plan_start(sheet: Scoresheet) -> StepPlan:
    pieces = [
        Piece(RUN, "loss", _("The loss that is lowered"), partial(_loss, sheet), topic="loss"),
        Piece(
            RUN, "init_rule", _("How the model starts"), partial(_rule, sheet), IN_BRIEF, "start"
        ),
        Piece(RUN, "init", _("The starting prediction"), partial(_start, sheet)),
        Piece(
            RUN,
            "probability_rule",
            _("How a score becomes a probability"),
            partial(_probability_rule, sheet),
            topic="probability",
        ),
        Piece(RUN, "probability", _("The starting probabilities"), partial(_probabilities, sheet)),
        Piece(RUN, "start_loss", _("The loss at the start"), partial(_start_loss, sheet), ON_PAPER),
    ]
    return StepPlan(
        Name(RUN, "init"), pgettext("heading", "Start") if sheet.n.is_brief else None, pieces
    )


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
        yield n.say(_('The loss is "{loss}", which was given as code.', loss=loss.name))
        return
    if isinstance(loss, losses.QuantileLoss):
        aim = _("Boosting aims to lower the {loss}, with {level}:")
    else:
        aim = _("Boosting aims to lower the {loss}:")
    yield n.say(
        aim.filled(loss=loss.name, level=n.equals(losses.TAU, constant(n.settings.quantile)))
    )
    formula = loss.formula
    if n.is_handout and type(loss) is losses.LogLoss:
        formula = Relation(loss.in_probabilities, "=", formula)
    yield Equation(n.letters.loss(y, model), sheet.in_letters(formula, None, model))
    if n.is_handout and type(loss) is losses.AbsoluteLoss:
        yield n.say(
            _("Only an error's sign guides the splits, so an outlier pulls no harder than any row.")
        )
    if n.is_tight and isinstance(loss, losses.SquaredLoss):
        yield n.say(HALF_REMARK)
    if n.is_handout and isinstance(loss, losses.HuberLoss):
        said = _("Each round sets {delta} afresh, from its errors.")
        yield n.say(said.filled(delta=losses.DELTA))
    # It says what F stands for, which is no step of the algorithm.
    if n.is_handout and n.once("probability"):
        yield from _probability_rule(sheet)


def _rule(sheet: Scoresheet) -> Iterator[Block]:
    n = sheet.n
    is_given = any(address.kind is Kind.INIT for address in n.replaced)
    if sheet.scores > 1:
        rule = _("Each class's score starts as a constant, {start}, the same for every row.")
    elif is_given or isinstance(sheet.loss, losses.HuberLoss):
        rule = _("The model starts as a constant, {start}, the same for every row.")
    else:
        rule = _("The model starts as the constant with the least loss, {start}.")
    yield n.say(rule.filled(start=n.letters.model[0]))


def _start(sheet: Scoresheet) -> Iterator[Block]:
    n, spell = sheet.n, sheet.score_format(0)
    terms, starts = Terms.of_training_rows(n), list(enumerate(sheet.run.init))
    is_given = all(sheet.place(0, k).of(Kind.INIT) in n.replaced for k, _value in starts)
    if is_given and n.is_brief and not n.problem.library:
        given = listed(n.equals(sheet.model(0, k), spell(value)) for k, value in starts)
        yield n.say(_("Given: {start}.", start=given))
        yield from _from_given_probability(sheet)
        return
    yield n.say(
        _best_constant(sheet).filled(
            loss=sheet.loss.name, average=average_name(sheet.loss, terms.is_weighted)
        )
    )
    for k, value in starts:
        address, name = sheet.place(0, k).of(Kind.INIT), sheet.model(0, k)
        first, formula, working = _best_working(sheet, terms, k)
        yield from first
        yield from n.work(name, working, spell(value), formula, address)
    yield from _from_given_probability(sheet)


def _start_loss(sheet: Scoresheet) -> Iterator[Block]:
    n = sheet.n
    loss = sheet.loss_format(1)(sheet.run.rounds[0].loss_before)
    yield n.answer(_("The {measure} starts at {value}.", measure=sheet.mean_loss, value=loss))


def _from_given_probability(sheet: Scoresheet) -> Iterator[Block]:
    """For two classes, a number in `init` is a probability, which F₀ is worked out from."""
    n, loss, init = sheet.n, sheet.loss, sheet.n.settings.init
    if not isinstance(loss, ClassLoss) or init is None or isinstance(init, str):
        return
    if sheet.scores > 1 or "init" in (n.settings.given or {}):
        return
    p = constant(init[0] if isinstance(init, tuple) else init)
    yield n.say(_("That comes from the given probability, {p}:", p=p))
    working = times(loss.odds_factor, call("ln", p / (1 - p)))
    yield from n.work(sheet.model(0, 0), working, sheet.score_format(0)(sheet.run.init[0]))


def _best_constant(sheet: Scoresheet) -> Sentence:
    n, loss = sheet.n, sheet.loss
    if isinstance(loss, losses.HuberLoss):
        return _(
            "The constant with the least {loss} is not known in closed form, so the start is the "
            "{average}."
        )
    if loss.start_rule in ("mean", "quantile"):
        return _("The constant with the least {loss} is the {average}.")
    if loss.start_rule == "log_odds":
        if isinstance(loss, losses.ExponentialLoss):
            odds = _("The constant with the least {loss} is half the log-odds of class {name}.")
        else:
            odds = _("The constant with the least {loss} is the log-odds of class {name}.")
        return odds.filled(name=n.class_name(n.problem.positive_class))
    if loss.start_rule == "log_shares" and n.problem.conventions.centres_start:
        return _(
            "The constant with the least {loss} is the logarithm of each class's share, less the "
            "mean of them all."
        )
    if loss.start_rule == "log_shares":
        return _("The constant with the least {loss} is the logarithm of each class's share.")
    return _("The constant with the least {loss} is found by numerical search.")


def average_name(loss: BoostingLoss, is_weighted: bool) -> Sentence:
    if loss.start_rule == "quantile":
        return quantile_name(loss.share, is_weighted)
    return _("weighted mean") if is_weighted else _("mean")


def quantile_name(share: Any, is_weighted: bool = False) -> Sentence:
    if share == 0.5:
        return _("weighted median") if is_weighted else _("median")
    name = _("weighted {share}-quantile") if is_weighted else _("{share}-quantile")
    return name.filled(share=constant(share).text)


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
    members = [terms.weight_of(line > 0) for line in y]
    if sheet.scores == 1:
        odds = members[0] / terms.weight_of(y[0] <= 0)
        return [], None, times(loss.odds_factor, call("ln", odds))
    logarithms = [call("ln", part / terms.total_weight) for part in members]
    if n.problem.conventions.centres_start:
        return [], None, logarithms[k] - total(logarithms) / len(logarithms)
    return [], None, logarithms[k]


def _probability_rule(sheet: Scoresheet) -> Iterator[Block]:
    n, loss = sheet.n, sheet.loss
    if not isinstance(loss, ClassLoss):
        return
    p, is_many = n.letters.probability, sheet.scores > 1
    positive = n.class_name(n.problem.positive_class)
    one = _(
        "The score {F} gives the probability of class {name}:", F=n.letters.model, name=positive
    )
    yield n.say(_("The softmax turns the scores into probabilities:") if is_many else one)
    formula = sheet.in_letters(loss.probability_formula, None, n.letters.model)
    yield Equation(p[losses.K] if is_many else p, formula)


def _probabilities(sheet: Scoresheet) -> Iterator[Block]:
    n, start = sheet.n, sheet.run.start
    if start.p is None:
        return
    if n.is_handout:
        yield n.say(_("As a probability:"))
    for k in range(sheet.scores):
        working = probability_working(sheet, start.F[:, 0], k, sheet.score_format(0))
        result = sheet.probability_format(0)(start.p[k, 0])
        address = sheet.place(0, k).of(Kind.PROBABILITY)
        # In brief one is worked, and the first round's tables have them all.
        if not (k and n.is_brief) or address in n.replaced:
            yield from n.work(sheet.probability(0, k), working, result, address=address)
    is_rounded = n.problem.arithmetic.is_hand and address not in n.replaced
    if is_rounded and sheet.scores == 1 and start.p[0, 0] == start.F[0, 0]:
        yield n.say(_("The score and the probability agree only because they are rounded."))
