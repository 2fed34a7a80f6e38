"""AdaBoost.R2, for numbers (Drucker 1997).

w  the rows' weights, which total 1
ℓ  each row's loss, from 0 to 1: its error compared with the largest
ε  the weighted loss, Σ w ℓ
α  the learner's say. At a rate of 1 it is ln(1/β), where Drucker's β is ε / (1 − ε)
"""

import numpy as np

from tracer.algorithms.decision_tree import decision_tree
from tracer.basics.arithmetic import Number, at_least
from tracer.engine.families.adaboost import Recorder
from tracer.engine.recorder import Data
from tracer.scoring.averages import ratio
from tracer.scoring.losses import RelativeLoss


def adaboost_r2(data: Data, loss: RelativeLoss, rate: Number, record: Recorder) -> None:
    """The model is the median of the learners, weighted by α."""
    log, exp = record.arithmetic.log, record.arithmetic.exp
    w = record.start(data.w / data.w.sum())
    for m in record.rounds():
        h = decision_tree(m.new_tree(sample=m.draw_with_replacement(chances=w)))
        distances = m.distances(data.y, m.outputs(h, h.predict(data.X)))  # |y − h(x)|
        losses = m.losses(loss.of(ratio(distances, distances.max()), record.arithmetic))
        error = m.error(w @ losses)
        if error == 0:
            return m.stop_as_perfect()
        if m.no_better_than_chance(at_least(error * 2, 1)):  # ε ≥ ½
            return m.stop_as_chance()

        alpha = m.alpha(log((1 - error) / error, times=rate))
        factors = np.array([exp(alpha, times=own - 1) for own in losses])  # β^(1 − ℓ)
        raw = m.raw_weights(w * factors)
        Z = m.normaliser(raw.sum())
        w = m.weights(raw / Z)
    return None
