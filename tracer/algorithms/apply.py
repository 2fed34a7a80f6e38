"""Using finished trees: send the rows down each one, and see where they come to rest.

Nothing is searched. A leaf keeps its label, even against the majority of its rows. One that has
no label takes its rows' majority or their mean.
"""

from tracer.engine.families.apply import Recorder
from tracer.engine.growing import GrowingNode


def apply(record: Recorder) -> None:
    """The model is the trees' vote or mean."""
    for tree in record.trees():
        send_down(tree.root, record)
        record.prune(tree)
        record.keep(tree.with_leaf_values())


def send_down(node: GrowingNode, record: Recorder) -> None:
    test = record.test_at(node)
    if test is not None:
        for child in node.divide(test):
            send_down(child, record)
