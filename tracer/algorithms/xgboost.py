"""Second-order boosting (Chen and Guestrin 2016, section 2.2).

Each row brings its Hessian h as well as its residual r = −g. Trees grow as in `cart.py`, but their
splits and leaves come from the totals of the two (`scoring/criteria/similarity.py`):

similarity  (Σ r)² / (Σ h + λ)
gain        the children's similarities less their parent's
leaf        Σ r / (Σ h + λ)

These are the paper's equations 7, without its ½ and its γ, and 5. The γ is charged once the tree is
grown, as Starmer teaches it, and with no ½ it is twice the paper's. F is each row's score, and f is
what the round's tree says of it.
"""

import numpy as np

from tracer.basics.arithmetic import Number, at_least
from tracer.engine.families.boosting import Recorder
from tracer.engine.growing import GrowingNode, GrowingTree
from tracer.engine.lessons import grow_tree
from tracer.engine.recorder import Data
from tracer.scoring.losses import BoostingLoss
from tracer.steps.trees import Tree


def xgboost(data: Data, loss: BoostingLoss, rate: Number, record: Recorder) -> None:
    model = record.start(loss.start(data.y, data.w))
    for m in record.rounds():
        r = m.residuals(loss.pseudo_residuals(model))
        h = m.hessians(loss.hessians(model))
        trees = [fit_tree(tree) for tree in m.new_trees(r, hessians=h)]
        f = np.array([tree.predict(data.X) for tree in trees])
        model = m.update(trees, F=model.F + rate * f)


def fit_tree(tree: GrowingTree) -> Tree:
    grow_tree(tree)
    if tree.rules.price_of_split > 0:
        prune(tree.root, gamma=tree.rules.price_of_split)
    return tree.with_leaf_values()


def prune(node: GrowingNode, gamma: Number) -> None:
    """From the bottom up, undo each split that gains less than γ and has only leaves below it."""
    for child in node.children:
        prune(child, gamma)
    if node.children and all(child.is_leaf for child in node.children):
        node.weigh(node.gain, is_cut=not at_least(node.gain, gamma))
