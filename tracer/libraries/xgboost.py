"""XGBoost's small choices, for following a model that it has fitted."""

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.libraries.scikit_learn import centred, single_precision
from tracer.scoring.conventions import Conventions

# Added to each class's share before its logarithm is taken.
_SHARE_PADDING = 1e-6


class XGBoostConventions(Conventions):
    library = "XGBoost"
    may_skip_thresholds = centres_start = True

    def inputs(self, matrix: Array) -> Array:
        return single_precision(matrix)

    def midpoint(self, lower: float, upper: float) -> float:
        return float((np.float32(lower) + np.float32(upper)) * np.float32(0.5))

    def starting_scores(self, log_shares: Array) -> Array:
        return centred(np.log(np.exp(log_shares.astype(float)) + _SHARE_PADDING))
