"""XGBoost-style boosting (Chen and Guestrin 2016, algorithm 1).

The loop is gradient boosting's. The trees differ: each row brings its Hessian h as well as its
residual r = −g, and both the splits and the leaves come from the totals of the two.

similarity  (Σ r)² / (Σ h + λ)
gain        the children's similarities less their parent's
leaf        Σ r / (Σ h + λ)
"""

from collections.abc import Iterable

from msgspec import structs

from tracer.algorithms.boosting import Seed, boost
from tracer.algorithms.grower import grow_tree
from tracer.basics.arithmetic import tie_margin
from tracer.scoring.criteria import Targets
from tracer.scoring.losses import BoostingLoss, Fit
from tracer.steps.boosting import BoostRun
from tracer.steps.problem import Problem
from tracer.steps.trees import Cut, Node, Tree


def xgboost(problem: Problem, rounds: Iterable[int]) -> BoostRun:
    return boost(problem, rounds, fit_tree)


def fit_tree(
    problem: Problem, loss: BoostingLoss, fit: Fit, k: int, r: Targets, prefix: str, seed: Seed
) -> Tree:
    # A step in one of many scores moves the other probabilities too, so XGBoost doubles h.
    hessians = loss.hessians(fit)[k] * (2 if len(fit.F) > 1 else 1)
    return grow_tree(problem, structs.replace(r, hessians=hessians), prefix, seed, prune=prune)


def prune(problem: Problem, root: Node, root_address: str) -> list[Cut]:
    """From the bottom up, undo each split that gains less than γ and has only leaves below it."""
    least = problem.arithmetic.number(problem.settings.min_split_loss)
    cuts = []

    def ends_as_leaf(node: Node, address: str) -> bool:
        below = [ends_as_leaf(child, f"{address}.{n}") for n, child in enumerate(node.children, 1)]
        if below and all(below):
            is_weak = bool(node.gain < least - tie_margin(node.gain, least))
            cuts.append(Cut(address, node.gain, is_weak))
            return is_weak
        return not below

    if least > 0:
        ends_as_leaf(root, root_address)
    return cuts
