"""The ties in a tree that is shown without its working."""

from collections.abc import Iterator

from tracer.basics.sentences import Sentence, _
from tracer.document.blocks import Block
from tracer.narration.tree.decisions import decision
from tracer.narration.tree.gains import NodeScores
from tracer.narration.tree.nodes import node_name
from tracer.narration.tree.walkthrough import TreeStory


def tie_notices(tree: TreeStory, name: Sentence) -> Iterator[Block]:
    """Each is led by the tree's `name`. A near tie, or a split that gains nothing, is told too."""
    n = tree.n
    for node in (one for one in tree.searches_shown() if one.children):
        if said := list(decision(NodeScores(n, node, tree.subject), says_the_obvious=False)):
            yield from n.led_by(_("{tree}, {node}.", tree=name, node=node_name(node)), said)
    for tie in tree.leaf_workings() if tree.is_for_classes else ():
        yield from n.led_by(_("{tree}.", tree=name), [tie])
