"""What makes a split good. To add a criterion, write a class with a `name` in one of these files.

impurity  how mixed a node's targets are
gain      how much a split improves on that
terms     figures, one of each per row, whose totals over any rows give those rows' impurity.
          Running totals of them score every threshold in one pass.
"""

from tracer.scoring.criteria.base import CRITERIA, Criterion, Summary, Targets
from tracer.scoring.criteria.classes import Entropy, GainRatio, Mixture
from tracer.scoring.criteria.numbers import Spread, SquaredError, StandardDeviation
from tracer.scoring.criteria.similarity import Similarity

__all__ = [
    "CRITERIA", "Criterion", "Entropy", "GainRatio", "Mixture", "Similarity", "Spread",
    "SquaredError", "StandardDeviation", "Summary", "Targets",
]  # fmt: skip
