"""Stacked generalisation (Wolpert 1992).

A member that is judged on its own training rows looks better than it is. So the meta-learner is
shown only predictions of rows that the member had not seen. For numbers it is ordinary least
squares, where Breiman (1996) has no intercept and no negative weight.

Z  a line for each member, with its out-of-fold prediction of each row
"""

import numpy as np

from tracer.algorithms.least_squares import least_squares
from tracer.basics.arithmetic import Array
from tracer.engine.families.stack import Member, Recorder
from tracer.engine.recorder import Data
from tracer.steps.families.stack import Fold


def stacking(data: Data, members: list[Member], folds: list[Fold], record: Recorder) -> None:
    """To predict, the meta-learner is fed what the refitted members say."""
    Z = np.array([out_of_fold(member, folds, data.y) for member in members])
    if record.is_linear:
        least_squares(Z, data.y, data.w, record.regression)
    else:
        record.fit_meta_learner(Z)
    for member in members:
        member.fit_to_all_rows()


def out_of_fold(member: Member, folds: list[Fold], y: Array) -> Array:
    z = np.empty_like(y)
    for fold in folds:
        model = member.fit_without(fold)
        z[fold.rows] = model.predict(fold.held_out).values
    return member.keep(z)
