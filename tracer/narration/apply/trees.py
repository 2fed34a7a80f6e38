"""One given tree: its drawing, and its leaves as rules."""

from collections.abc import Iterator, Sequence
from functools import partial

from tracer.basics.arithmetic import Positions
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, chained, in_turn, pgettext
from tracer.document.blocks import Block, Text, TreeDiagram, TreeNode
from tracer.narration.figures.notation import J
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import ALWAYS, Name, Piece, StepPlan, merged
from tracer.narration.tree.candidates import is_told_in_prose
from tracer.narration.tree.nodes import conditions
from tracer.narration.tree.walkthrough import TreeStory
from tracer.narration.words import row_list, showing_leaves
from tracer.steps.families.apply import wrong_rows
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Tree

_ROWS_BY_NUMBER = 25


class GivenTree(TreeStory):
    leaves_shown_in = ALWAYS

    def plan(self) -> Iterator[StepPlan]:
        n, piece = self.n, partial(Piece, self.tree.place)
        drawing = self.plan_drawing()
        leaves = [
            piece("leaf_values", _("The working of the leaves' values"), self.leaf_workings),
            piece("rules", _("The leaves as rules, with their rows"), self.rules),
        ]
        rules = StepPlan(Name(self.tree.place, "leaves"), _("Rules"), leaves)
        # A drawing would give away the leaves that are yet to be worked out.
        is_open = any(map(self.is_open, self.root.leaves()))
        plans = [rules, drawing] if is_open else [drawing, rules]
        title = None if self.tree.root is self.tree.grown else _("After pruning")
        yield from self.with_pruning(
            [merged(plans, title, "tree", "rules")] if n.is_tight else plans
        )

    def searches_shown(self) -> list[PlacedNode]:
        return []

    def label(self, part: Part) -> Text:
        """With the places that the table of rules has."""
        return self.n.text(part, printer=self.n.column_printer)

    def is_open(self, leaf: PlacedNode) -> bool:
        return leaf.place.of(Kind.VALUE) not in self.n.givens

    def leaf_workings(self) -> Iterator[Block]:
        leaves = enumerate(self.root.leaves()[: self.n.room.leaves], start=1)
        opened = [(number, leaf) for number, leaf in leaves if self.is_open(leaf)]
        is_written = any(leaf.record.stop_reason != "pruned" for _number, leaf in opened)
        if is_written and self.n.once("leaf rule"):
            yield self.n.say(self._open_rule())
        for number, leaf in opened:
            yield from (self._majority if self.is_for_classes else self._valued)(number, leaf)
        if any(not len(leaf.rows) for _number, leaf in opened):
            yield self.n.say(
                _("One that no row reaches goes by the nearest node above it that has rows.")
            )

    def _open_rule(self) -> Sentence:
        if self.is_for_classes and self.n.data.weights:
            return _("A leaf without a label predicts the class with the most weight.")
        if self.is_for_classes:
            return _("A leaf without a label predicts the class with the most rows.")
        if self.n.data.weights:
            return _("A leaf without a value predicts the weighted mean of its rows.")
        return _("A leaf without a value predicts the mean of its rows.")

    def rules(self) -> Iterator[Block]:
        n, leaves = self.n, self.root.leaves()
        shown = leaves[: n.room.leaves]
        headings = [
            Heading(_("Leaf"), range(1, len(shown) + 1)),
            answers(_("If"), [rule_of(n, leaf) for leaf in shown]),
            answers(_("Then"), [self.value(leaf.record.value) for leaf in shown]),
            *(self._row_columns(shown) if len(n.data) else ()),
        ]
        showing = showing_leaves(len(leaves))
        if is_told_in_prose(n):
            said = _("Each leaf gives a rule, from the tests on the path to it.")
            named = _("Leaf {j} predicts {value}.", j=J, value=self.letter[J])
            yield n.say(in_turn(said, None if self.is_for_classes else named))
        yield n.table(headings, n.left_out(len(shown), showing))

    def _row_columns(self, leaves: Sequence[PlacedNode]) -> Iterator[Heading]:
        n, is_short = self.n, self.n.names_rows and len(self.n.data) <= _ROWS_BY_NUMBER

        def told(rows: Positions) -> str | int:
            return row_list(n.numbers(rows)) if is_short else len(rows)

        # Translators: Rows lists the rows, and Size is their number.
        yield answers(_("Rows") if is_short else _("Size"), [told(leaf.rows) for leaf in leaves])
        if n.data.is_labelled and self.is_for_classes:
            yield from (column._replace(is_answer=True) for column in self.leaf_columns(leaves))
            yield answers(_("Wrong rows"), [told(wrong_rows(leaf)) for leaf in leaves])


def rule_of(n: Narrator, leaf: PlacedNode) -> Sentence | str:
    tests = conditions(n, leaf, are_known=False)
    both = pgettext("conditions", "{first} and {second}")
    return chained(tests, both) if tests else pgettext("a rule with no test", "always")


def as_given(n: Narrator, tree: Tree) -> TreeDiagram:
    """As a sheet shows it: unpruned, with its open leaves still open, and none of its rows."""

    def drawn(node: PlacedNode) -> TreeNode:
        above, test = node.parent and node.parent.record.best, node.record.best
        branch = n.values.branch(above, node.branch) if above else ""
        label: Part = "?"
        if node.children and test:
            label = _("{test}?", test=n.values.test(test))
        elif (value := n.givens.get(node.place.of(Kind.VALUE))) is not None:
            label = n.class_name(value) if n.data.classes else constant(value)
        return TreeNode(
            str(node.place), n.text(label), (), branch, tuple(map(drawn, node.children))
        )

    return TreeDiagram(drawn(PlacedNode.root(n.problem, tree, before_pruning=True)))
