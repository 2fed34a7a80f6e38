"""Combining members' predictions: by a vote for classes, and by a mean for numbers."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from tracer.basics.arithmetic import Array, Number, difference
from tracer.basics.kinds import Kind
from tracer.engine.families.worksheet import Place
from tracer.steps.families.vote import Members, votes_by_class


def vote(
    members: Members, errors: Sequence[Number], is_halved: bool, y: Array | None, record: Place
) -> None:
    """`y` has the true values, if they are known."""
    w = alphas(errors, members.classes, is_halved, record) if errors else members.listed_weights()
    rows = record.each_row(members.predictions)
    if members.classes:
        predicted = [majority(members, said, w, row) for said, row in rows]
    else:
        predicted = [row.keep(Kind.PREDICTION, w @ said / w.sum()) for said, row in rows]
    if members.are_probabilities:
        by_mean = [soft_vote(members, p, w, at) for p, at in record.each_row(members.probabilities)]
    if y is None:
        return

    kind, loss = (Kind.ERROR_RATE, error_rate) if members.classes else (Kind.MSE, squared_error)
    for said, member in record.each("member", members.predictions.T):
        member.keep(kind, loss(said, y))
    error = record.keep(kind, loss(np.array(predicted), y))
    if members.classes:
        record.keep(Kind.ACCURACY, 1 - error)
    if members.are_probabilities:
        record.keep(Kind.MEAN_ERROR_RATE, error_rate(np.array(by_mean), y))


def alphas(errors: Sequence[Number], K: int, is_halved: bool, record: Place) -> Array:
    """As in AdaBoost, and for K classes SAMME: the smaller the error, the larger the say."""
    log, factor = record.recorder.arithmetic.log, Fraction(1, 2 if is_halved else 1)
    members = record.each("member", errors)
    says = [at.keep(Kind.ALPHA, log((1 - e) / e * (K - 1), times=factor)) for e, at in members]
    return np.array(says, dtype=object)


def majority(members: Members, said: Array, w: Array, row: Place) -> int:
    votes = row.keep_by_class(Kind.VOTES, votes_by_class(said, w, members.classes))
    if members.are_signs:
        # For the classes −1 and +1 this is Σ w h, whose sign is the winner.
        row.keep(Kind.MARGIN, difference(votes[1], votes[0]))
    return row.choose(Kind.PREDICTION, votes)


def soft_vote(members: Members, p: Array, w: Array, row: Place) -> int:
    means = w @ p / w.sum()
    if members.width > 1:
        return row.choose(Kind.MEAN_PREDICTION, row.keep_by_class(Kind.MEAN, means))
    mean, positive = row.keep(Kind.MEAN, means[members.positive_class]), members.positive_class
    return row.choose(Kind.MEAN_PREDICTION, [mean if k == positive else 1 - mean for k in (0, 1)])


def error_rate(predicted: Array, y: Array) -> Number:
    return Fraction(int((predicted != y).sum()), len(y))


def squared_error(predicted: Array, y: Array) -> Number:
    mean: Number = ((y - predicted) ** 2).sum() / len(y)
    return mean
