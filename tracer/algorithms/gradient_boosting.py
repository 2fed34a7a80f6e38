"""Gradient boosting (Friedman 2001; Hastie, Tibshirani and Friedman, algorithm 10.3).

F  the model's score for each row: a prediction, or for classes log-odds
r  the pseudo-residuals, −∂L/∂F: the direction in which F should move
h  what the round's tree says of each row

With many classes these have a line for each class, and each class gets its own tree (Friedman's
algorithm 6). He writes ỹ for r, ν for the rate, and γ for a leaf's value. In stochastic boosting
(Friedman 2002), a round's trees see only a sample of the rows.
"""

import numpy as np

from tracer.algorithms.decision_tree import decision_tree
from tracer.basics.arithmetic import Number
from tracer.engine.families.boosting import Recorder
from tracer.engine.recorder import Data
from tracer.scoring.losses import BoostingLoss


def gradient_boosting(data: Data, loss: BoostingLoss, rate: Number, record: Recorder) -> None:
    model = record.start(loss.start(data.y, data.w))  # the constant with the least loss
    for m in record.rounds():
        loss = m.tuned(loss)  # only Huber's changes: its δ is set in each round
        r = m.residuals(loss.pseudo_residuals(model))
        # Least squares on r shapes a tree. The loss itself then values each leaf.
        trees = [decision_tree(tree) for tree in m.new_trees(r, leaf_value=loss.leaf_value)]
        h = np.array([tree.predict(data.X) for tree in trees])
        model = m.update(trees, F=model.F + rate * h)
