"""Growing a tree by recursive splitting (Breiman and others 1984, chapter 2; Quinlan 1986).

CART, ID3 and C4.5 all grow this way. They differ in their criterion, which scores a split, and in
whether a category splits two ways or many.
"""

from tracer.engine.growing import GrowingNode, Rules
from tracer.scoring.splits import Split
from tracer.steps.trees import Stop


def grow(node: GrowingNode, rules: Rules) -> None:
    split = choose_split(node, rules)
    if split is not None:
        for child in node.divide(split):
            grow(child, rules)


def choose_split(node: GrowingNode, rules: Rules) -> Split | None:
    """The node's best split, unless a stopping rule makes it a leaf."""
    if node.is_empty:
        return node.stop(Stop.EMPTY)
    if node.is_pure:
        return node.stop(Stop.PURE)
    if node.depth == rules.max_depth:
        return node.stop(Stop.DEEP_ENOUGH)
    if node.has_fewer_rows_than(rules.least_to_split):
        return node.stop(Stop.TOO_SMALL)
    if node.has_fewer_rows_than(2 * rules.least_in_leaf):
        return node.stop(Stop.CHILDREN_TOO_SMALL)

    features = node.draw_features()  # all of them, except in a random forest
    split = node.best_split_on(features)

    if split is None:
        return node.stop(Stop.NO_CANDIDATES)
    if rules.least_gain is None and not node.gains_anything():
        return node.stop(Stop.NO_GAIN)
    if rules.least_gain is not None and not node.gains_at_least(rules.least_gain):
        return node.stop(Stop.TOO_LITTLE_GAIN)
    if rules.prunes_early and not node.helps_validation(split):
        return node.stop(Stop.NO_HELP_IN_VALIDATION)
    return node.accept(split)
