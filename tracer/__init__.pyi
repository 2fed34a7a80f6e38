# Made by: python -m docs.generate

from typing import Any

from tracer.api import check as check
from tracer.api import dataset as dataset
from tracer.api import exam as exam
from tracer.api import explain as explain
from tracer.api import homework as homework
from tracer.api import load as load
from tracer.basics.errors import TracerError as TracerError
from tracer.scoring.custom_loss import Loss as Loss
from tracer.views.trace import Trace as Trace

__version__: str

def tree(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace a decision tree: every candidate split, the winner, and each leaf."""

def bagging(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace bagging: each bootstrap sample, its tree, and the average or the vote."""

def forest(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace a random forest: bagging, with features drawn at each node."""

def boost(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace gradient boosting: the start, and each round's residuals, tree and update."""

def adaboost(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace AdaBoost, SAMME or AdaBoost.R2: each learner's error, its say and the new weights."""

def xgboost(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace XGBoost-style boosting: similarities, gains, pruning and leaf weights."""

def stack(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace stacking: the out-of-fold predictions, the meta-learner's fit, and the refits."""

def split(splits: Any = None, **settings: Any) -> Trace:
    """Trace splits from their class counts: each branch's impurity, the gain and the winner."""

def vote(data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace a vote of given members, a column each: each row's totals, and the error."""

def chance(**settings: Any) -> Trace:
    """Trace the chance that a row is left out of a sample, or that a vote is wrong."""

def apply(trees: Any = None, data: Any = None, target: Any = None, **settings: Any) -> Trace:
    """Trace given trees: their rules, the path of each row, their vote and their error."""
