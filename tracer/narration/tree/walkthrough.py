"""One tree, from its root's search to its leaves and its drawing."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from msgspec import structs

from tracer.basics.addresses import Address
from tracer.basics.expressions import Expression, Symbol
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext, pgettext
from tracer.data.numerals import parse_number
from tracer.document.blocks import Block, SideTree, Text, TreeDiagram, TreeNode
from tracer.narration.figures.notation import J
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms, has_weights
from tracer.narration.narrator import SHOW_ALL, Heading, Narrator, Part, answers
from tracer.narration.pieces import IN_STEPS, Name, Piece, StepPlan, merged, step_for
from tracer.narration.tree import missing, pruning
from tracer.narration.tree.decisions import stop_phrase
from tracer.narration.tree.gains import NodeScores, Subject, mean_format
from tracer.narration.tree.nodes import Search, is_passed_over, node_number, path_of, plan_node
from tracer.narration.tree.splits import Splits
from tracer.narration.words import (
    count_draws,
    count_examples,
    count_rows,
    row_list,
    rows_phrase,
    showing_leaves,
)
from tracer.scoring.averages import leaders
from tracer.settings.declared import BY_VALIDATION
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Tree

# A leaf's value. ŷ is a row's prediction, and so takes a row's index.
_LEAF = Symbol("c")
_ROWS_BY_NUMBER, _ROWS_IN_A_LEAF = 16, 5
# The largest tree and table that share a slide.
_LEAVES_BESIDE, _ROWS_ON_A_SLIDE, _FEATURES_BESIDE = 4, 10, 3


def target_subject(n: Narrator) -> Subject:
    """For a tree that learns the target itself."""
    y = n.data.target.values
    if not n.data.is_labelled:
        y = np.array([0, *(leaf.value for tree in n.run.trees for leaf in tree.leaves())], float)
    size = float(np.ptp(y)) or float(np.abs(y).max())
    return Subject(n.letters.target, n.target, n.format("prediction", y, size), size)


class TreeStory:
    """A tree whose leaves are means or majorities. Boosting's trees value theirs in other ways."""

    shows_gains, leaves_shown_in = True, IN_STEPS

    def __init__(self, n: Narrator, tree: Tree, subject: Subject, name: Part = None) -> None:
        self.n, self.tree, self.subject, self.name = n, tree, subject, name
        self.root = PlacedNode.root(n.problem, tree)
        self.is_for_classes = n.problem.criterion.task == "classification"
        self.letter: Symbol = n.letters.leaf if "leaf" in (n.settings.notation or {}) else _LEAF
        self.leaf_values = [node.value for node in tree.leaves()]
        self.format = self.leaf_format()

    @property
    def has_divided_rows(self) -> bool:
        return self.root.scorer.divides_rows and self.n.data.has_gaps

    @cached_property
    def grown(self) -> list[PlacedNode]:
        """The nodes before any pruning."""
        return list(PlacedNode.root(self.n.problem, self.tree, before_pruning=True).walk())

    def searches_shown(self) -> list[PlacedNode]:
        """If there are too many, the top ones."""
        searched = list(filter(self._has_working, self.grown))
        kept = set(sorted(searched, key=lambda s: len(s.place.path or ()))[: self.n.room.nodes])
        return [node for node in searched if node in kept]

    def _spoken_of(self) -> set[Address]:
        """The nodes that the working calls by their numbers."""
        if self.n.settings.detail == "summary":
            return set()
        is_listed = self.tree.cuts or self.n.settings.max_leaf_nodes
        nodes = [*self.searches_shown(), *(s for s in self.grown if is_listed and s.children)]
        nodes = [node for node in nodes if not is_passed_over(self.n, node)]
        has_estimates = self.n.settings.prune not in BY_VALIDATION
        weighed = (c for c in self.tree.comparisons if has_estimates or c.as_subtree is not None)
        return {each.place for each in nodes} | {each.place for each in weighed}

    def leaf_format(self) -> Format:
        return mean_format(self.n, self.subject, self.leaf_values)

    def plan(self) -> Iterator[StepPlan]:
        n, piece = self.n, partial(Piece, self.tree.place)
        scoring = piece(
            "scoring", _("The formulas that score a split"), self._scoring, topic="scoring"
        )
        grown = self.grown
        searched = cache(partial(self.side_tree, grown[0], is_searched=True))
        for plan in self._plan_searches(step_for(scoring, _("Scoring a split"))):
            yield plan._replace(tree=searched) if plan.name.place.is_in_tree else plan
        if n.settings.max_leaf_nodes:
            yield from pruning.plan_growth_order(n, grown)
        leaves = [
            piece("leaf_rule", _("How a leaf gets its value"), self.leaf_rule, topic="leaf rule"),
            piece("leaf_values", _("The working of the leaves' values"), self.leaf_workings),
            piece("leaves", _("The table of leaves"), self.leaf_table, self.leaves_shown_in),
        ]
        valued = StepPlan(Name(self.tree.place, "leaves"), _("Leaves"), leaves)
        valued = valued._replace(tree=partial(self.side_tree, self.root))
        drawing = self.plan_drawing()
        if n.is_for_slides and self._has_room_for_data():
            summary = _("The features that the tree tests, and what it is fitted to")
            drawing = drawing._replace(
                pieces=[*drawing.pieces, piece("tree_data", summary, self._data)]
            )
            beside = "tree_data"
        else:
            is_slight = self.is_for_classes or not (n.run.is_ensemble or n.is_for_slides)
            beside = "leaf_rule leaf_values" if n.is_brief and is_slight else "leaves"
        both = merged([valued, drawing], drawing.title, "tree", beside)
        yield from self.with_pruning([both] if n.is_tight else [valued, drawing])

    def with_pruning(self, finished: Sequence[StepPlan]) -> list[StepPlan]:
        """On paper, a lone tree that pruning leaves whole is drawn before its nodes are weighed."""
        n, tree, grown = self.n, self.tree, self.grown
        if not (tree.cuts or tree.comparisons or tree.trials):
            return list(finished)
        steps = pruning.plan_pruning(n, grown, partial(self._grown_drawing, grown[0]), self.value)
        if not n.is_tight or tree.root is not tree.grown or n.run.is_ensemble:
            return [*steps, *finished]
        (drawing,) = finished
        return [drawing._replace(title=drawing.title and _("The tree before pruning")), *steps]

    def plan_drawing(self) -> StepPlan:
        piece = Piece(self.tree.place, "tree", _("The tree, drawn"), self._drawing)
        whole = partial(self.side_tree, self.root, has_values=True)
        return step_for(piece, self._title())._replace(tree=whole)

    def _title(self) -> Sentence:
        return _("The tree {name}", name=self.name) if self.name else _("The tree")

    def side_tree(
        self, root: PlacedNode, *, is_searched: bool = False, has_values: bool = False
    ) -> SideTree:
        title, story = self._title(), copy(self)
        if is_searched and self.tree.root is not self.tree.grown:
            title = _("{tree}, before pruning", tree=title)
        story.root = root
        diagram, _is_abridged = story.diagram(self.n.room.leaves, has_values=has_values)
        return SideTree(self.n.text(title), diagram, is_searched)

    def _tested(self) -> list[int]:
        splits = (node.record.best for node in self.root.walk() if node.children)
        return sorted({split.feature for split in splits if split})

    def _has_room_for_data(self) -> bool:
        is_small = len(self.n.data) <= _ROWS_ON_A_SLIDE and len(self.leaf_values) <= _LEAVES_BESIDE
        return is_small and 0 < len(self._tested()) <= _FEATURES_BESIDE

    def _data(self) -> Iterator[Block]:
        n, rows = self.n, self.root.draws()
        features = n.data_columns([n.data.features[feature] for feature in self._tested()], rows)
        if self.is_for_classes:
            fitted = n.target_column(rows=rows)
        else:
            fitted = Heading(self.subject.letter, list(map(self.subject.term, rows)))
        yield n.table([Heading(_("Row"), n.numbers(rows)), *features, fitted])

    def _scoring(self) -> Iterator[Block]:
        return NodeScores(self.n, self.root, self.subject).definitions()

    def _drawing(self) -> Iterator[Block]:
        diagram, is_abridged = self.diagram(self.n.room.leaves)
        yield diagram
        if is_abridged:
            self.n.advise(SHOW_ALL)
            yield self.n.say(_("Branches marked … are left out."), tone="aside")

    def _grown_drawing(self, root: PlacedNode) -> Iterator[Block]:
        unpruned = copy(self)
        unpruned.root = root
        yield self.n.say(_("Before pruning:"))
        yield from unpruned._drawing()

    def value(self, value: Any) -> Part:
        return self.n.class_name(value) if self.is_for_classes else self.format(value)

    def label(self, part: Part) -> Text:
        """For a leaf in a drawing or a picture."""
        return self.n.text(part)

    def leaf_rule(self) -> Iterator[Block]:
        """How a leaf gets its value."""
        if self.is_for_classes:
            plain = _("A leaf predicts the class with the most rows.")
            weighted = _("A leaf predicts the class with the most weight.")
        else:
            names = {"j": J, "value": self.letter[J]}
            plain = _("Leaf {j} predicts {value}, the mean of its rows.").filled(**names)
            weighted = _("Leaf {j} predicts {value}, the weighted mean of its rows.").filled(
                **names
            )
        is_weighted = has_weights(self.tree.targets) or self.has_divided_rows
        yield self.n.say(weighted if is_weighted else plain)

    def leaf_working(self, node: PlacedNode, terms: Terms) -> tuple[list[Block], Expression | None]:
        """Any lines that must come first, and the working of a leaf's value."""
        values = self.tree.targets.values[terms.rows]
        return [], terms.mean(self.subject.term, values, self.subject.format)

    def leaf_columns(self, leaves: Sequence[PlacedNode]) -> list[Heading]:
        """What the table of leaves shows beside their values."""
        if not self.is_for_classes:
            return []
        scores = NodeScores(self.n, self.root, self.subject)
        own = [
            NodeScores(self.n, s, self.subject) if self.has_divided_rows else scores for s in leaves
        ]
        cells = [
            one.class_weights(s.record.summary) if len(s.rows) else "–"
            for one, s in zip(own, leaves, strict=True)
        ]
        is_weighted = scores.has_weights or self.has_divided_rows
        return [Heading(_("Weights") if is_weighted else _("Counts"), cells)]

    def diagram(self, most_leaves: int, *, has_values: bool = True) -> tuple[TreeDiagram, bool]:
        """The top levels that fit in so many leaves, and whether any were left out."""
        n, numbers = self.n, {node.place: j for j, node in enumerate(self.root.leaves(), start=1)}
        edge, depth = [self.root], 0
        while len(wider := [c for s in edge for c in s.children or [s]]) > len(edge):
            if len(wider) > most_leaves and depth:
                break
            edge, depth = wider, depth + 1

        spoken_of = self._spoken_of()
        # If one leaf has too many rows to name, all count their classes instead.
        is_crowded = any(len(leaf.draws()) > _ROWS_IN_A_LEAF for leaf in self.root.leaves())
        counts_all = has_values and self._counts_classes and is_crowded

        def drawn(node: PlacedNode, level: int) -> TreeNode:
            number = node_number(node.place) if node.place in spoken_of else ""
            box = partial(TreeNode, str(node.place), number=number)
            best = node.parent and node.parent.record.best
            branch = n.values.branch(best, node.branch) if best else ""
            count = count_rows if node.tree.targets.counts is None else count_draws
            size = n.text((count if n.names_rows else count_examples)(len(node.draws())))
            is_few = n.names_rows and 0 < len(node.draws()) <= _ROWS_IN_A_LEAF
            if n.telling not in self.leaves_shown_in and is_few and not counts_all:
                size = n.text(rows_phrase(n.numbers(node.draws())))
            elif self._counts_classes and len(node.rows) and not node.children and has_values:
                size = n.text(NodeScores(n, node, self.subject).class_weights(node.record.summary))
            if self.has_divided_rows:
                size = n.text(_("weight {weight}", weight=self._weight(node)))
            size = size if len(n.data) else ()
            if not node.children or not node.record.best:
                label: Part = pgettext("a node with no value yet", "leaf")
                if has_values:
                    label = self._leaf_label(numbers[node.place], node.record.value)
                    size = self._with_mistakes(node, size)
                return box(self.label(label), size, branch)
            if level == depth:
                below = ngettext("… {count} leaf", "… {count} leaves", len(node.leaves()))
                return box(n.text(below), size, branch)
            children = tuple(drawn(child, level + 1) for child in node.children)
            question = _("{test}?", test=n.values.test(node.record.best))
            return box(n.text(question), (), branch, children)

        return TreeDiagram(drawn(self.root, 0)), len(edge) < len(numbers)

    @cached_property
    def _counts_classes(self) -> bool:
        """With no table of leaves, nothing else tells the classes of draws or examples."""
        n, targets = self.n, self.tree.targets
        is_plain = (targets.counts is not None or not n.names_rows) and not has_weights(targets)
        has_few = self.is_for_classes and len(n.data.classes) == 2
        return is_plain and has_few and n.telling not in self.leaves_shown_in

    def _with_mistakes(self, leaf: PlacedNode, size: Text) -> Text:
        """C4.5 prunes by them, so its leaves show them."""
        if not (self.n.problem.conventions.is_c45 and len(leaf.rows)):
            return size
        from tracer.steps.estimates import mistakes

        wrong = mistakes(leaf.record.summary, leaf.record.value)
        spelt = missing.as_weight(self.n, wrong)
        said = _("{size}; {mistakes} wrong", size=size, mistakes=spelt)
        return self.n.text(said) if wrong > 1e-9 else size

    def _weight(self, node: PlacedNode) -> Part:
        return missing.as_weight(self.n, node.record.summary.weight)

    def _leaf_label(self, number: int, value: Any) -> Part:
        if self.is_for_classes:
            return _("predict {name}", name=self.n.class_name(value))
        return self.n.equals(self.letter[number], self.format(value))

    def _plan_searches(self, scoring: StepPlan) -> Iterator[StepPlan]:
        """The searched nodes in the order of growth."""
        n, plan = self.n, partial(plan_node, self.n, subject=self.subject)
        shown = self.searches_shown()
        kept = set(shown)
        if n.settings.max_leaf_nodes:
            shown.sort(key=lambda node: node.parent.record.turn if node.parent else 0)
        searches = [Search(n, node, self.subject) for node in shown]
        yield from Splits(n, searches).plan(scoring, lambda: map(plan, shown))
        if rest := [node for node in self.grown if self._has_working(node) and node not in kept]:
            note = ngettext(
                "{count} more node is searched in the same way.",
                "{count} more nodes are searched in the same way.",
                len(rest),
            )

            def remark() -> Iterator[Block]:
                n.advise(SHOW_ALL)
                yield n.say(note, tone="aside")

            more = Piece(self.tree.place, "more", _("How many nodes are left out"), remark)
            yield StepPlan(more.name, None, [more], left_out=lambda: map(plan, rest))

    def _has_working(self, node: PlacedNode) -> bool:
        if self.n.is_full:
            return len(node.rows) > 0
        was_searched = node.record.features is not None
        return was_searched or not node.parent or node.place.of(Kind.IMPURITY) in self.n.givens

    def leaf_workings(self) -> Iterator[Block]:
        n, leaves = self.n, self.root.leaves()
        shown = leaves[: n.room.leaves]
        example = next((node for node in shown if len(node.rows) > 1), shown[0])
        is_new = not n.is_tight or n.is_example("leaf", self.tree.place)
        # The mean of one row shows nothing.
        is_new = is_new and not (n.is_brief and len(example.rows) == 1 and not n.run.is_ensemble)
        for number, node in enumerate(leaves, start=1):
            is_shown = (
                n.is_full or (node is example and is_new) or node.place.of(Kind.VALUE) in n.givens
            )
            if self.is_for_classes and number <= len(shown):
                yield from self._majority(number, node)
            elif is_shown and not self.is_for_classes:
                yield from self._valued(number, node)

    def leaf_table(self) -> Iterator[Block]:
        leaves = self.root.leaves()
        n, shown = self.n, leaves[: self.n.room.leaves]
        is_short = n.names_rows and len(self.root.draws()) <= _ROWS_BY_NUMBER
        rows = [row_list(n.numbers(s.draws())) if is_short else len(s.draws()) for s in shown]
        header = _("Class") if self.is_for_classes else self.letter
        headings = [
            Heading(_("Leaf"), range(1, len(shown) + 1)),
            Heading(_("Rows") if is_short else _("Size"), rows),
            *(
                [Heading(_("Weight"), list(map(self._weight, shown)))]
                if self.has_divided_rows
                else []
            ),
            Heading(_("Why it stops"), [stop_phrase(n, node) for node in shown]),
            *self.leaf_columns(shown),
            answers(header, [self.value(node.record.value) for node in shown]),
        ]
        showing = showing_leaves(len(leaves))
        yield structs.replace(n.table(headings, n.left_out(len(shown), showing)), is_posed=True)

    def source_of(self, leaf: PlacedNode) -> tuple[PlacedNode, Terms]:
        """The node and the rows that give a leaf its value. An empty leaf has its parent's."""
        while leaf.parent and not len(leaf.rows):
            leaf = leaf.parent
        return leaf, Terms(self.n, leaf.rows, leaf.scorer.targets.weights)

    def _valued(self, number: int, node: PlacedNode) -> Iterator[Block]:
        first, working = self.leaf_working(*self.source_of(node))
        yield from first
        result, address = self.format(node.record.value), node.place.of(Kind.VALUE)
        yield from self.n.work(self.letter[number], working, result, address=address)

    def _majority(self, number: int, node: PlacedNode) -> Iterator[Block]:
        n = self.n
        winner = n.replaced.get(node.place.of(Kind.VALUE), node.record.value)
        tied = np.flatnonzero(leaders(node.record.summary.centre))
        if len(tied) > 1:
            if len(node.rows):
                tie = _("Tie in {leaf}: {names} are level.")
            else:
                tie = _("Tie in {leaf}: {names} are level in its parent.")
            leaf = _("leaf {number}", number=number)
            # Only the table of leaves numbers them.
            if node.parent and n.telling not in self.leaves_shown_in:
                leaf = _("the leaf where {conditions}", conditions=path_of(n, node))
            tie = tie.filled(leaf=leaf, names=listed(map(n.class_name, tied)))
            yield n.answer(in_turn(tie, class_tie(n, winner)), tone="notice")
        if winner != node.record.value:
            if n.problem.library:
                notice = _("In the model, leaf {number} predicts {given}, not {computed}.")
            else:
                notice = _("Given: leaf {number} predicts {given}, not {computed}.")
            given, computed = n.class_name(node.record.value), n.class_name(winner)
            yield n.say(notice.filled(number=number, given=given, computed=computed), tone="notice")


def class_tie_rule(n: Narrator) -> Sentence:
    if not (n.settings.class_tie or n.problem.favourite_class):
        return _("{first} wins", first=_first_class(n))
    name = n.class_name(n.problem.favourite_class)
    if len(n.data.classes) > 2:
        return _("{name} wins, and failing that {first}", name=name, first=_first_class(n))
    return _("{name} wins", name=name)


def tied_rows_rule(n: Narrator) -> Sentence:
    """For a notice that has named no class. Of two, the winner is always the same."""
    if len(n.data.classes) != 2:
        return _("of the tied classes, {rule}", rule=class_tie_rule(n))
    name = n.class_name(n.problem.favourite_class)
    if n.settings.class_tie or n.problem.favourite_class:
        return _("by convention, {name} wins", name=name)
    if _are_classes_sorted(n):
        return _("{name} wins, as the first class in sorted order", name=name)
    return _("{name} wins, as the first class listed", name=name)


def class_tie(n: Narrator, winner: Any) -> Sentence:
    favourite, name = n.problem.favourite_class, n.class_name(winner)
    if winner == favourite and (n.settings.class_tie or favourite):
        if len(n.data.classes) > 2:
            return _("By convention, {name} wins any tie that it is in.", name=name)
        return _("By convention, a tie goes to {name}.", name=name)
    return _("The winner is {name}, {first}.", name=name, first=_first_class(n))


def _first_class(n: Narrator) -> Sentence:
    return _("the first in sorted order") if _are_classes_sorted(n) else _("the first listed")


def _are_classes_sorted(n: Narrator) -> bool:
    """A file that declares its classes keeps them in its own order."""
    names = list(n.data.classes)
    numbers = [number for name in names if (number := parse_number(name)) is not None]
    return names == sorted(names) or (len(numbers) == len(names) and numbers == sorted(numbers))
