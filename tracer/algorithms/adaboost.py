"""AdaBoost (Freund and Schapire 1997), and SAMME for K classes (Zhu and others 2009).

w  the rows' weights, which total 1
ε  the learner's error: the total weight of its mistakes
α  the learner's say in the vote
Z  the total that scales the new weights back to 1
h  the round's learner, a small tree

Some books halve α and shrink the weights of right rows too. Others do neither.
"""

import numpy as np

from tracer.algorithms.decision_tree import decision_tree
from tracer.basics.arithmetic import Array, Number, at_least
from tracer.engine.families.adaboost import Recorder, RoundRecorder
from tracer.engine.recorder import Data


def adaboost(data: Data, rate: Number, is_halved: bool, record: Recorder) -> None:
    """The model is the vote of the learners, each with its α."""
    K = data.classes
    w = record.start(data.w / data.w.sum())
    for m in record.rounds():
        h = decision_tree(m.new_tree(weights=w))
        is_wrong = m.outputs(h, h.predict(data.X)) != data.y
        error = m.error(w @ m.mistakes(is_wrong))
        if error == 0:
            return m.stop_as_perfect()
        if m.no_better_than_chance(at_least(error * K, K - 1)):  # ε ≥ ½, for two classes
            return m.stop_as_chance()
        w = reweigh(w, is_wrong, error, K, rate, is_halved, m)
    return None


def reweigh(
    w: Array,
    is_wrong: Array,
    error: Number,
    K: int,
    rate: Number,
    is_halved: bool,
    m: RoundRecorder,
) -> Array:
    """Give the learner its say, and move weight to the rows that it got wrong."""
    log, exp = m.arithmetic.log, m.arithmetic.exp
    odds = (1 - error) / error * (K - 1)
    alpha = m.alpha(log(odds, times=rate / 2 if is_halved else rate))
    if_right = exp(alpha, times=-1) if is_halved else 1
    raw = m.raw_weights(np.where(is_wrong, w * exp(alpha), w * if_right))
    Z = m.normaliser(raw.sum())
    return m.weights(raw / Z)
