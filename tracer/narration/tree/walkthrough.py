"""One tree, from its root's search to its leaves and its drawing."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tracer.basics.expressions import Expression, Symbol
from tracer.document.blocks import Block, Step, TreeDiagram, TreeNode
from tracer.narration.figures.notation import hatted
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms, has_weights, measure_of
from tracer.narration.narrator import SHOW_ALL, Heading, Narrator, Part, answers
from tracer.narration.tree.gains import NodeScores, Subject, mean_format
from tracer.narration.tree.nodes import node_step, stop_phrase
from tracer.narration.tree.pruning import growth_order, pruning
from tracer.narration.words import counted, listed, row_list
from tracer.scoring.averages import leaders
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Tree, preorder

_ROWS_BY_NUMBER = 16


def target_subject(n: Narrator) -> Subject:
    """For a tree that learns the target itself."""
    y = n.data.target.values
    size = float(np.ptp(y)) or float(np.abs(y).max())
    return Subject(n.letters.target, n.target, n.format("prediction", y, size), size)


class TreeStory:
    """A tree whose leaves are means or majorities. Boosting's trees value theirs in other ways."""

    def __init__(self, n: Narrator, tree: Tree, subject: Subject, name: Part = ()) -> None:
        self.n, self.tree, self.subject, self.name = n, tree, subject, name
        self.root = PlacedNode.root(n.problem, tree)
        self.is_for_classes = n.problem.criterion.task == "classification"
        self.letter: Symbol = hatted(n.letters.target)
        self.leaf_values = [node.value for _, node in preorder(tree.root, "") if not node.children]
        self.format = self.leaf_format()

    def leaf_format(self) -> Format:
        return mean_format(self.n, self.subject, self.leaf_values)

    def steps(self) -> Iterator[Step]:
        n = self.n
        if n.once("scoring"):
            definitions = NodeScores(n, self.root, self.subject).definitions()
            yield Step(f"{self.tree.prefix}scoring", ("Scoring a split",), tuple(definitions))
        grown = list(PlacedNode.root(n.problem, self.tree, before_pruning=True).walk())
        yield from self._searches(grown)
        yield from growth_order(n, grown)
        yield from pruning(n, grown)
        yield Step(f"{self.tree.prefix}leaves", ("Leaves",), tuple(self._leaves()))
        yield self.drawing_step()

    def drawing_step(self) -> Step:
        title = self.n.text("The tree", (" ", self.name) if self.name else ())
        diagram, hidden = self.diagram(self.n.room.leaves)
        note = self.n.say("Branches marked … are left out; ", SHOW_ALL, " draws all.", tone="aside")
        return Step(f"{self.tree.prefix}tree", title, (diagram, note) if hidden else (diagram,))

    def value(self, value: Any) -> Part:
        return self.n.class_name(value) if self.is_for_classes else self.format(value)

    def leaf_rule(self) -> Iterator[Block]:
        """How a leaf gets its value."""
        n, targets = self.n, self.tree.targets
        if self.is_for_classes:
            yield n.say(f"A leaf predicts the class with the most {measure_of(targets)}.")
        else:
            mean = "weighted mean" if has_weights(targets) else "mean"
            yield n.say(f"A leaf predicts the {mean} of its rows.")

    def leaf_working(self, node: PlacedNode, terms: Terms) -> tuple[list[Block], Expression | None]:
        """Any lines that must come first, and the working of a leaf's value."""
        values = self.tree.targets.values[terms.rows]
        return [], terms.mean(self.subject.term, values, self.subject.format)

    def leaf_columns(self, leaves: Sequence[PlacedNode]) -> list[Heading]:
        """What the table of leaves shows beside their values."""
        if not self.is_for_classes:
            return []
        scores = NodeScores(self.n, self.root, self.subject)
        cells = [scores.class_weights(s.record.summary) if len(s.rows) else "–" for s in leaves]
        return [Heading("Weights" if scores.has_weights else "Counts", cells)]

    def diagram(self, most_leaves: int) -> tuple[TreeDiagram, bool]:
        """The top levels that fit in so many leaves, and whether any were left out."""
        n, numbers = self.n, {node.address: j for j, node in enumerate(self.root.leaves(), start=1)}
        edge, depth = [self.root], 0
        while len(wider := [c for s in edge for c in s.children or [s]]) > len(edge):
            if len(wider) > most_leaves and depth:
                break
            edge, depth = wider, depth + 1

        def drawn(node: PlacedNode, level: int) -> TreeNode:
            best = node.parent and node.parent.record.best
            branch = n.values.branch(best, node.branch) if best else ""
            size = counted(len(node.draws()), "row" if node.tree.targets.counts is None else "draw")
            if not node.children or not node.record.best:
                label = self._leaf_label(numbers[node.address], node.record.value)
                return TreeNode(node.address, n.text(label), (size,), branch)
            if level == depth:
                below = counted(len(node.leaves()), "leaf", "leaves")
                return TreeNode(node.address, (f"… {below}",), (size,), branch)
            children = tuple(drawn(child, level + 1) for child in node.children)
            question = f"{n.values.test(node.record.best)}?"
            return TreeNode(node.address, (question,), (), branch, children)

        return TreeDiagram(drawn(self.root, 0)), len(edge) < len(numbers)

    def _leaf_label(self, number: int, value: Any) -> Part:
        if self.is_for_classes:
            return f"predict {self.n.class_name(value)}"
        return self.n.equals(self.letter[number], self.format(value))

    def _searches(self, grown: Sequence[PlacedNode]) -> Iterator[Step]:
        """The searched nodes in the order of growth. If there are too many, the top ones."""
        n = self.n
        searched = list(filter(self._has_working, grown))
        kept = set(sorted(searched, key=lambda node: node.address.count("."))[: n.room.nodes])
        shown = [node for node in searched if node in kept]
        if n.settings.max_leaf_nodes:
            shown.sort(key=lambda node: node.parent.record.turn if node.parent else 0)
        yield from (node_step(n, node, self.subject) for node in shown)
        if len(shown) < len(searched):
            rest = counted(len(searched) - len(shown), "more node is", "more nodes are")
            note = f"{rest} searched in the same way; ", SHOW_ALL, " shows all."
            yield Step(f"{self.tree.prefix}more", (), (n.say(note, tone="aside"),))

    def _has_working(self, node: PlacedNode) -> bool:
        if self.n.is_full:
            return len(node.rows) > 0
        was_searched = node.record.features is not None
        return was_searched or not node.parent or f"{node.address}.impurity" in self.n.givens

    def _leaves(self) -> Iterator[Block]:
        n, leaves = self.n, self.root.leaves()
        shown = leaves[: n.room.leaves]
        if n.once("leaf rule"):
            yield from self.leaf_rule()
        example = next((node for node in shown if len(node.rows) > 1), shown[0])
        for number, node in enumerate(leaves, start=1):
            is_shown = n.is_full or node is example or f"{node.address}.value" in n.givens
            if self.is_for_classes and number <= len(shown):
                yield from self._majority(number, node)
            elif is_shown and not self.is_for_classes:
                yield from self._valued(number, node)
        yield self._leaf_table(leaves)

    def _leaf_table(self, leaves: Sequence[PlacedNode]) -> Block:
        n, shown = self.n, leaves[: self.n.room.leaves]
        is_short = len(self.root.draws()) <= _ROWS_BY_NUMBER
        rows = [row_list(n.numbers(s.draws()), ",") if is_short else len(s.draws()) for s in shown]
        header = "Class" if self.is_for_classes else self.letter
        headings = [
            Heading("Leaf", range(1, len(shown) + 1)),
            Heading("Rows" if is_short else "Size", rows),
            Heading("Why it stops", [stop_phrase(n, node) for node in shown]),
            *self.leaf_columns(shown),
            answers(header, [self.value(node.record.value) for node in shown]),
        ]
        return n.table(headings, n.left_out(len(shown), len(leaves), "leaf", "leaves"))

    def _valued(self, number: int, node: PlacedNode) -> Iterator[Block]:
        source = node if len(node.rows) or not node.parent else node.parent
        terms = Terms(self.n, source.rows, self.tree.targets.weights)
        first, working = self.leaf_working(source, terms)
        yield from first
        result, address = self.format(node.record.value), f"{node.address}.value"
        yield from self.n.work(self.letter[number], working, result, address=address)

    def _majority(self, number: int, node: PlacedNode) -> Iterator[Block]:
        n, address = self.n, f"{node.address}.value"
        winner = n.replaced.get(address, node.record.value)
        tied = np.flatnonzero(leaders(node.record.summary.centre))
        if len(tied) > 1:
            where = "" if len(node.rows) else " in its parent"
            level = f"{listed(map(n.class_name, tied))} are level{where}"
            yield n.answer(f"Tie in leaf {number}: {level}. {class_tie(n, winner)}", tone="notice")
        if winner != node.record.value:
            source = "In the model," if n.problem.library else "Given:"
            given, replaced = n.class_name(node.record.value), n.class_name(winner)
            yield n.say(f"{source} leaf {number} predicts {given}, not {replaced}.", tone="notice")


def class_tie_rule(n: Narrator) -> str:
    if not (n.settings.class_tie or n.problem.favourite_class):
        return "the first in sorted order wins"
    failing = ", and failing that the first in sorted order" * (len(n.data.classes) > 2)
    return f"{n.class_name(n.problem.favourite_class)} wins{failing}"


def class_tie(n: Narrator, winner: Any) -> str:
    favourite = n.problem.favourite_class
    is_favoured = winner == favourite and (n.settings.class_tie or favourite)
    rule = "the class that wins ties" if is_favoured else "the first in sorted order"
    return f"The winner is {n.class_name(winner)}, {rule}."
