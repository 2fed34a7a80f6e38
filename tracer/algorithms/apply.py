"""Using finished trees: send the rows down each one, and see where they come to rest.

Nothing is searched. A leaf keeps its label, even against the majority of its rows. One that has
no label takes its rows' majority or their mean.
"""

from tracer.algorithms.decision_tree import prune_tree
from tracer.algorithms.error_pruning import pre_pruning
from tracer.engine.families.apply import Recorder
from tracer.engine.growing import GrowingNode


def apply(record: Recorder) -> None:
    """The model is the trees' vote or mean."""
    for tree in record.trees():
        send_down(tree.root, record)
        if tree.rules.prunes_early:
            pre_pruning(tree.root, tree.rules.cuts_ties)
        prune_tree(tree)
        record.keep(tree.with_leaf_values())


def send_down(node: GrowingNode, record: Recorder) -> None:
    test = record.test_at(node)
    if test is not None:
        for child in node.divide(test):
            send_down(child, record)
