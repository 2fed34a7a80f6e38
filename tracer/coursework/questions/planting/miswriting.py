"""The ways in which a line of working gets miswritten. Each changes one thing."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from msgspec import structs

from tracer.basics.expressions import (
    Call,
    Expression,
    Negative,
    Numeral,
    Power,
    Product,
    Quotient,
    Relation,
    Sum,
    total,
)
from tracer.basics.sentences import Sentence, _

# The working as it is miswritten, and what is wrong with it.
Miswritten: TypeAlias = Iterator[tuple[Expression, Sentence]]


def miswritten(working: Expression) -> Miswritten:
    if isinstance(working, Relation):
        yield from miswritten(working.left)
        return
    yield from _at_the_top(working)
    for field, part in structs.asdict(working).items():
        parts = part if isinstance(part, tuple) else (part,)
        for at, inner in enumerate(parts):
            for wrong, fault in miswritten(inner) if isinstance(inner, Expression) else ():
                changed = (*parts[:at], wrong, *parts[at + 1 :]) if part is parts else wrong
                yield structs.replace(working, **{field: changed}), fault


def _at_the_top(working: Expression) -> Miswritten:
    match working:
        case Sum(terms):
            yield from _in_sum(terms)
        case Product((Numeral(), *rest)):
            yield _product(rest), _("A factor is left out.")
        case Quotient(top, Numeral(count)) if isinstance(top, Sum) and count.isdigit():
            if int(count) > 2:
                yield top / (int(count) - 1), _("The sum is divided by one too few.")
            yield top, _("The sum is not divided.")
        case Quotient(top, Sum((bottom, Numeral() as last))) if Fraction(last.text):
            yield top / bottom, _("A term of the denominator is left out.")
        case Quotient(Numeral(text) as top, Numeral() as bottom) if "." in text:
            yield top * bottom, _("It multiplies, where it should divide.")
        case Power(Sum() as base, Numeral("2")):
            yield base, _("The square is left out.")
        case Call("ln", (argument,)):
            if isinstance(argument, Quotient):
                turned = argument.denominator / argument.numerator
                yield Call("ln", (turned,)), _("The fraction is upside down.")
            yield Call("log", (argument,), Numeral("2")), _("The logarithm is to the wrong base.")
        case Call("exp", (argument,)):
            other = argument.operand if isinstance(argument, Negative) else -argument
            yield Call("exp", (other,)), _("The exponent has the wrong sign.")
        case Call("max", arguments):
            yield Call("min", arguments), _("It takes the least share, and not the largest.")


def _in_sum(terms: tuple[Expression, ...]) -> Miswritten:
    first, last = terms[0], terms[-1]
    if len(terms) > 2:
        yield total(terms[:-1]), _("A term is left out.")
    elif isinstance(last, Negative):
        yield last.operand - first, _("The subtraction is the wrong way round.")
        yield first + last.operand, _("It adds, where it should subtract.")
    elif isinstance(last, Product) and not isinstance(first, Product):
        yield first - last, _("It subtracts, where it should add.")
    if all(isinstance(term, Product) and len(term.factors) == 2 for term in terms):
        pairs = [term.factors for term in terms if isinstance(term, Product)]
        if all(isinstance(second, Numeral) for _share, second in pairs):
            mean = total(second for _share, second in pairs) / len(pairs)
            yield mean, _("The terms are not weighted.")
        logs = [(share, log) for share, log in pairs if isinstance(log, Call) and log.base]
        if len(logs) == len(terms):
            natural = total(share * Call("ln", log.arguments) for share, log in logs)
            yield natural, _("The logarithm is to the wrong base.")
    if all(isinstance(term, Power) and not isinstance(term.base, Sum) for term in terms):
        last_base = last.base if isinstance(last, Power) else last
        yield total([*terms[:-1], last_base]), _("A square is left out.")


def _product(factors: list[Expression]) -> Expression:
    return Product(tuple(factors)) if len(factors) > 1 else factors[0]
