"""The chances that explain bagging: of a row being left out, and of a vote being wrong."""

import math
from collections.abc import Sequence
from fractions import Fraction

from tracer.basics.arithmetic import Number
from tracer.basics.kinds import Kind
from tracer.engine.families.worksheet import Place
from tracer.scoring.chances import binomial, majority_bound, power, tightest_bound
from tracer.steps.families.chance import Errors, Sampling


def chance(sampling: Sampling, votes: Sequence[Errors], record: Place) -> None:
    for (n, draws), at in record.each("size", sampling.sizes):
        left_out = at.keep(Kind.LEFT_OUT, power(1 - Fraction(1, n), draws))
        at.keep(Kind.DRAWN, 1 - left_out)
    if sampling.draws_per_row:
        record.keep(Kind.LIMIT, math.exp(-sampling.draws_per_row))
    for errors, at in record.each("case", votes):
        independent_vote(errors, at)
        any_vote(errors, at)


def independent_vote(errors: Errors, at: Place) -> None:
    """Condorcet's jury. A coin settles an even split, so half of those are wrong."""
    K, exactly = len(errors), chances_of_so_many_wrong(errors)
    terms = [at.within("wrong", k).keep(Kind.CHANCE, exactly[k]) for k in range(K // 2 + 1, K + 1)]
    error = at.keep(Kind.MAJORITY_WRONG, sum(terms))
    if K % 2 == 0:
        error += at.keep(Kind.EVEN_SPLIT, exactly[K // 2]) / 2
    at.keep(Kind.VOTE_ERROR, error)


def chances_of_so_many_wrong(errors: Errors) -> Sequence[Number]:
    """For 0, 1, … K members. With one error for all, this is the binomial distribution."""
    K = len(errors)
    if len(set(errors)) == 1:
        return [binomial(K, k, errors[0]) for k in range(K + 1)]
    exactly = [Fraction(1)]
    for e in errors:
        # Either the next member is right, or it is wrong and one fewer was before.
        pairs = zip([*exactly, Fraction(0)], [Fraction(0), *exactly], strict=True)
        exactly = [same * (1 - e) + fewer * e for same, fewer in pairs]
    return exactly


def any_vote(errors: Errors, at: Place) -> None:
    """With no independence, the members' mistakes may coincide or keep apart."""
    at.keep(Kind.ERROR_BOUND, majority_bound(errors).value)
    at.keep(Kind.MOST_ERROR, tightest_bound(errors).value)
    at.keep(Kind.LEAST_ERROR, 1 - tightest_bound([1 - e for e in errors]).value)
