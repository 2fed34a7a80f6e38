"""A tree while it grows: its nodes' rows, their searches, and the given values that overrule them.

order  a node's rows, once for each feature, sorted by that feature
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self, TypeAlias

from msgspec import Struct, structs

from tracer.basics import limits
from tracer.basics.addresses import Address
from tracer.basics.arithmetic import TIE_TOLERANCE, Number, Positions, at_least, at_most, tie_margin
from tracer.basics.errors import TracerError
from tracer.basics.kinds import Kind
from tracer.engine.recorder import BaseRecorder
from tracer.scoring.averages import majority
from tracer.scoring.criteria import Summary, Targets
from tracer.scoring.scan import Scorer
from tracer.scoring.scorers import scorer_for
from tracer.scoring.splits import Multiway, Split, write_split
from tracer.settings.declared import BY_VALIDATION
from tracer.steps import estimates, links
from tracer.steps.givens import GivenError, assumed_order, take_given_gains
from tracer.steps.problem import Problem
from tracer.steps.trees import Comparison, Cut, Node, StopReason, Tree, Trial, walk

LeafRule: TypeAlias = Callable[[Positions], Any]
Seed: TypeAlias = Callable[[], int]


class Rules(NamedTuple):
    """When a tree stops growing, and what pruning charges. None is no such rule."""

    max_depth: int | None
    most_leaves: int | None
    least_to_split: int
    least_in_leaf: int
    least_gain: Number | None
    price_of_leaf: Any
    price_of_split: Number
    has_folds: bool
    prunes_at_zero: bool
    prunes_early: bool
    prunes_by_errors: bool
    cuts_ties: bool
    raises_branches: bool

    @classmethod
    def of(cls, problem: Problem) -> Self:
        settings, number = problem.settings, problem.arithmetic.number
        gain, price = settings.min_impurity_decrease, settings.ccp_alpha
        return cls(
            settings.max_depth,
            settings.max_leaf_nodes,
            problem.least_to_split,
            problem.least_in_leaf,
            None if gain is None else number(gain),
            price if isinstance(price, str | None) else number(price),
            number(settings.min_split_loss),
            has_folds=bool(settings.folds),
            # Breiman's sequence starts without the splits that save nothing.
            prunes_at_zero=bool(settings.folds) or settings.prune_cost == "errors",
            prunes_early=settings.prune == "pre",
            prunes_by_errors=settings.prune not in (None, "pre"),
            cuts_ties=settings.prune_tie == "cut",
            raises_branches=problem.raises_branches,
        )


class GrowingTree:
    """A leaf is worth its mean or its majority, unless there is a `leaf_rule`."""

    def __init__(
        self,
        record: BaseRecorder,
        place: Address,
        targets: Targets,
        seed: Seed,
        leaf_rule: LeafRule | None = None,
    ) -> None:
        problem = record.problem
        self.record, self.problem, self.place, self.rules = (
            record,
            problem,
            place,
            Rules.of(problem),
        )
        self.scorer, self.criterion = scorer_for(problem, targets), problem.criterion
        self.draw = problem.conventions.feature_draw(
            place, problem.matrix, problem.features_per_node, seed
        )
        self.has_givens = bool(problem.givens)
        self.pure_up_to = problem.conventions.pure_up_to if self.criterion.stops_when_pure else -1
        self.cuts: list[Cut] = []
        self.judged: list[GrowingNode] = []
        self.comparisons: list[Comparison] = []
        self.trials: tuple[Trial, ...] = ()
        self.price: Number | None = None
        self.turns = count(1)
        self._leaf_rule = leaf_rule
        self._is_for_classes = self.criterion.task == "classification"
        order = problem.order
        if targets.is_weighted:
            order = order[(targets.weights > 0).take(order)].reshape(len(order), -1)
        if not order.size and len(problem.data):
            raise TracerError(f"No row of {place.root} has a weight above 0, so nothing can grow.")
        self.root = self.new_node((), self.scorer, order)

    def new_node(self, path: tuple[int, ...], scorer: Scorer, order: Positions) -> "GrowingNode":
        if self.has_givens:
            order = assumed_order(self.problem, self.place.at(path), scorer.targets.weights, order)
        rows = order[0]
        summary = scorer.summarise(rows)
        if self.has_givens:
            impurity = self.record.number(self.place.at(path).of(Kind.IMPURITY), summary.impurity)
            summary = structs.replace(summary, impurity=impurity)
        size = len(rows)
        is_pure = summary.impurity <= self.pure_up_to
        return GrowingNode(self, scorer, path, len(path), not size, is_pure, rows, order, summary)

    def node_at(self, place: Address) -> "GrowingNode":
        node = self.root
        for branch in place.path or ():
            node = node.children[branch - 1]
        return node

    def links(self) -> "links.Links":
        return links.Links(self.root, self.place.root, self.problem)

    def priced_at(self, price: Any) -> Any:
        """A price that cross-validation had a part in is a figure of the working."""
        if self.rules.has_folds:
            self.price = price = self.record.number(self.place.of(Kind.CCP_ALPHA), price)
        return price

    @cached_property
    def validation(self) -> "estimates.ValidationRows":
        return estimates.ValidationRows(self.problem)

    def value_of(self, summary: Summary, rows: Positions) -> Any:
        """What a leaf with these rows predicts."""
        if self._is_for_classes:
            return int(majority(summary.centre, self.problem.favourite_class))
        value = self._leaf_rule(rows) if self._leaf_rule else summary.centre
        return self.problem.arithmetic.carry("leaf", value)

    def with_leaf_values(self) -> Tree:
        if self.has_givens and self.rules.most_leaves:
            self._prefer_the_limit()
        grown = self._frozen(self.root, is_pruned=False)
        is_pruned = any(node.is_cut or node.raised for node in self.judged)
        root = self._frozen(self.root, is_pruned) if is_pruned else grown
        # The nodes refer to this tree, and their rows would wait for the garbage collector.
        del self.root, self.judged
        pruning = tuple(self.cuts), tuple(self.comparisons), self.trials, self.price
        return Tree(self.place, self.scorer.targets, root, grown, *pruning, self.problem.tie_class)

    def _prefer_the_limit(self) -> None:
        """A full tree is reason enough for a leaf, even one that was given."""
        leaves = [node for _, node in walk(self.root, self.place.root) if not node.children]
        for leaf in leaves:
            if leaf.stop_reason == "given" and len(leaves) == self.rules.most_leaves:
                leaf.leave("max_leaf_nodes")

    def _frozen(self, node: "GrowingNode", is_pruned: bool, above: Any = None) -> Node:
        """The node and all below it as records. An empty branch predicts as its parent does."""
        if is_pruned:
            node = node.as_pruned()
        summary, source, stop_reason = node.summary, node, node.stop_reason
        if node.is_empty:
            source = above or node
            summary = structs.replace(summary, centre=source.summary.centre)
        children: tuple[Node, ...] = ()
        if is_pruned and node.is_cut:
            stop_reason = "pruned"
        elif node.children:
            children = tuple([self._frozen(child, is_pruned, source) for child in node.children])
        # Rows of a category that no branch has come to rest at a multiway split.
        does_predict = not children or type(node.best) is Multiway
        is_valued = does_predict or self._is_for_classes
        value = self.value_of(summary, source.rows) if is_valued else summary.centre
        if self.has_givens and does_predict:
            value = self.record.taken(node.place.of(Kind.VALUE), value)
        return Node(
            summary, value, node.features, node.best, node.gain, children, stop_reason, node.turn,
            None, node.undone,
        )  # fmt: skip


class GrowingNode(Struct, eq=False):
    """Its `scorer` weighs the rows as the node holds them: a divided row counts only in part."""

    tree: GrowingTree
    scorer: Scorer
    path: tuple[int, ...]
    depth: int
    is_empty: bool
    is_pure: bool
    rows: Positions
    order: Any
    summary: Summary
    features: tuple[int, ...] | None = None
    best: Split | None = None
    gain: Any = None
    children: Sequence["GrowingNode"] = ()
    stop_reason: StopReason | None = None
    turn: int = 0
    is_cut: bool = False
    undone: tuple[Number, ...] = ()
    raised: "GrowingNode | None" = None

    def as_pruned(self) -> "GrowingNode":
        """The node itself, or the branch that was raised into its place."""
        return self.raised.as_pruned() if self.raised else self

    @property
    def place(self) -> Address:
        return self.tree.place.at(self.path)

    @property
    def is_leaf(self) -> bool:
        return self.is_cut or not self.children

    @property
    def share(self) -> Any:
        """What the node's gain counts for in the whole tree."""
        return self.tree.criterion.share(self.summary, self.tree.root.summary)

    def nearest_with_rows(self) -> "GrowingNode":
        """Itself or its parent, except in a given tree, which may split a node that has none."""
        parent = self.is_empty and self.place.parent
        return self.tree.node_at(parent).nearest_with_rows() if parent else self

    def has_fewer_rows_than(self, size: int) -> bool:
        scorer = self.scorer
        if scorer.divides_rows and size == 2:
            # The least limit there is: a row and a part of another can still be split.
            return at_most(scorer.size(self.rows) - TIE_TOLERANCE, 1)
        return (len(self.rows) < size or scorer.divides_rows) and scorer.size(self.rows) < size

    def draw_features(self) -> tuple[int, ...]:
        tree = self.tree
        features = tree.draw(self.path, self.order)
        if tree.has_givens:
            features = tree.record.taken(self.place.of(Kind.FEATURES), features)
        self.features = features
        return features

    def best_split_on(self, features: tuple[int, ...]) -> Split | None:
        """Of all the candidates, the one that gains most."""
        tree = self.tree
        scan = self.scorer.scan(self.order, features, self.summary)
        if tree.has_givens:
            take_given_gains(scan, self.place, tree.problem.givens, tree.record.number)
        self.best, gain = scan.best()
        self.gain = None if self.best is None else gain
        return self.best

    def gains_anything(self) -> bool:
        return bool(self.gain > self._margin())

    def gains_at_least(self, least: Number) -> bool:
        """As the gain counts in the whole tree."""
        return bool(self.share * (self.gain + self._margin()) >= least)

    def stop(self, reason: StopReason) -> Split | None:
        """Make the node a leaf. Only a given split overrules that."""
        self.stop_reason = reason
        return self._decided(None) if self.tree.has_givens else None

    def accept(self, split: Split) -> Split | None:
        return self._decided(split) if self.tree.has_givens else split

    def leave(self, reason: StopReason) -> None:
        """Make the node a leaf after all, although it has a split."""
        self.stop_reason = reason

    def divide(self, split: Split) -> Sequence["GrowingNode"]:
        tree = self.tree
        if self.depth == limits.DEPTH:
            raise TracerError(
                f"The tree is more than {limits.DEPTH} levels deep, the limit. Set --max-depth."
            )
        # Children that will never be searched need their rows in only one order.
        is_last = self.depth + 1 == tree.rules.max_depth and not tree.has_givens
        parts = self.scorer.descend(split, self.order[:1] if is_last else self.order)
        self.children = children = []
        for branch, (scorer, order) in enumerate(parts, start=1):
            children.append(tree.new_node((*self.path, branch), scorer, order))
        self.rows, self.order = self.rows.copy(), None
        if tree.rules.most_leaves:
            self.turn = next(tree.turns)
        return children

    def weigh(self, worth: Number, is_cut: bool) -> None:
        """Pruning has judged the node's split by this figure."""
        self.is_cut = bool(is_cut)
        self.tree.judged.append(self)
        self.tree.cuts.append(Cut(self.place, worth, self.is_cut))

    def compare(self, as_leaf: Number, as_subtree: Number, is_cut: bool) -> None:
        """Pruning has set the node's errors as a leaf against those of its subtree."""
        self.is_cut = is_cut
        self.tree.judged.append(self)
        self.tree.comparisons.append(Comparison(self.place, as_leaf, as_subtree, is_cut))

    def keep_estimate(self, errors: Number) -> Number:
        self.tree.comparisons.append(Comparison(self.place, errors))
        return errors

    @property
    def value(self) -> Any:
        """What the node predicts if it ends as a leaf. An empty one predicts as its parent does."""
        tree, source = self.tree, self.nearest_with_rows()
        computed = tree.value_of(source.summary, source.rows)
        return tree.problem.givens.get(self.place.of(Kind.VALUE), computed)

    def errors_as_leaf(self) -> Number:
        tree = self.tree
        if tree.problem.settings.prune in BY_VALIDATION:
            errors = tree.validation.errors(self._validation_rows(), self.value)
        else:
            errors = estimates.estimated_errors(tree.problem, self.summary, self.value)
        kept: Number = tree.record.number(self.place.of(Kind.LEAF_ERRORS), errors)
        return kept

    def errors_as_subtree(self, of_children: Sequence[Number]) -> Number:
        """A validation row of a category that has no branch gets the node's own value."""
        tree, errors = self.tree, sum(of_children)
        if tree.problem.settings.prune in BY_VALIDATION and self.best:
            stranded = tree.validation.stranded(self.best, self._validation_rows())
            errors += tree.validation.errors(stranded, self.value)
        kept: Number = tree.record.number(self.place.of(Kind.SUBTREE_ERRORS), errors)
        return kept

    def helps_validation(self, split: Split) -> bool:
        """Whether the validation rows fare better under the split, with its children as leaves."""
        tree, errors = self.tree, []
        held_out = tree.validation.divide(split, self._validation_rows())
        parts = self.scorer.descend(split, self.rows[None])
        for (scorer, (rows,)), own in zip(parts, held_out, strict=True):
            value = tree.value_of(scorer.summarise(rows), rows) if len(rows) else self.value
            errors.append(tree.validation.errors(own, value))
        as_leaf, as_split = self.errors_as_leaf(), self.errors_as_subtree(errors)
        is_cut = (
            at_most(as_leaf, as_split) if tree.rules.cuts_ties else not at_least(as_leaf, as_split)
        )
        tree.comparisons.append(Comparison(self.place, as_leaf, as_split, is_cut))
        return not is_cut

    def _validation_rows(self) -> Positions:
        node, rows = self.tree.root, self.tree.validation.everyone
        for branch in self.path:
            assert node.best
            rows = self.tree.validation.divide(node.best, rows)[branch - 1]
            node = node.children[branch - 1]
        return rows

    def _margin(self) -> Any:
        return tie_margin(self.gain, self.tree.criterion.scale(self.summary, self.gain))

    def _decided(self, computed: Split | None) -> Split | None:
        record, address = self.tree.record, self.place.of(Kind.SPLIT)
        if self.features is None and record.givens.get(address) is not None:
            self.draw_features()
        split = record.taken(address, computed)
        if split is None:
            self.stop_reason = self.stop_reason or "given"
            return None
        if split != self.best:
            self._score_given(address, split)
        self.stop_reason, self.gain = None, record.number(address.of(Kind.GAIN), self.gain)
        return split

    def _score_given(self, address: Address, split: Split) -> None:
        scorer = self.scorer
        if sum(len(child) > 0 for child in scorer.divide(split, self.rows)) < 2:
            written = write_split(split, self.tree.problem.data.features)
            raise GivenError.at(address, f'"{written}" sends all its rows one way.')
        self.best, self.gain = split, scorer.gain(split, self.rows, self.summary)
