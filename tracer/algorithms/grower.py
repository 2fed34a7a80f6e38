"""Growing a tree by recursive splitting (Breiman and others 1984; Quinlan 1986).

bud    a node that is still growing
order  its rows, once for each feature, sorted by that feature
"""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeAlias

from msgspec import Struct, structs

from tracer.algorithms import given
from tracer.algorithms.pruning import weakest_links
from tracer.basics import limits
from tracer.basics.arithmetic import Positions, tie_margin
from tracer.basics.errors import TracerError
from tracer.scoring.averages import majority
from tracer.scoring.criteria import Summary, Targets
from tracer.scoring.scan import Scorer
from tracer.scoring.splits import Multiway, Split
from tracer.steps.problem import Problem
from tracer.steps.trees import Cut, Node, StopReason, Tree

LeafRule: TypeAlias = Callable[[Positions], Any]
Pruning: TypeAlias = Callable[[Problem, Node, str], Sequence[Cut]]


class Bud(Struct, gc=False):
    address: str
    depth: int
    rows: Positions
    order: Positions | None
    summary: Summary
    features: tuple[int, ...] | None = None
    best: Split | None = None
    gain: Any = None
    children: Sequence["Bud"] = ()
    stop_reason: StopReason | None = None
    turn: int = 0


def grow_tree(
    problem: Problem,
    targets: Targets,
    prefix: str,
    seed: Callable[[], int],
    leaf_rule: LeafRule | None = None,
    prune: Pruning = weakest_links,
) -> Tree:
    """Grow, prune, and then value the leaves: by `leaf_rule`, or else as the mean or majority."""
    grower = Grower(problem, targets, prefix, seed, leaf_rule)
    if problem.settings.max_leaf_nodes:
        grower.grow_best_first(problem.settings.max_leaf_nodes)
    else:
        grower.grow_depth_first()
    grown = grower.freeze(grower.root, set())
    cuts = tuple(prune(problem, grown, grower.root.address))
    pruned = {cut.address for cut in cuts if cut.is_made}
    return Tree(
        prefix, targets, grower.freeze(grower.root, pruned) if pruned else grown, grown, cuts
    )


class Grower:
    def __init__(
        self,
        problem: Problem,
        targets: Targets,
        prefix: str,
        seed: Callable[[], int],
        leaf_rule: LeafRule | None,
    ) -> None:
        self.problem, self.settings, self.criterion = problem, problem.settings, problem.criterion
        self.scorer, self.leaf_rule = Scorer(problem, targets), leaf_rule
        self.draw = problem.conventions.feature_draw(
            problem.matrix, problem.features_per_node, seed
        )
        self.has_givens = bool(problem.givens.values)
        self.pure_up_to = problem.conventions.pure_up_to
        self.ample_rows = max(problem.least_to_split, 2 * problem.least_in_leaf)
        order = problem.order
        if targets.is_weighted:
            order = order[(targets.weights > 0).take(order)].reshape(len(order), -1)
        if not order.size:
            raise TracerError(f"No row of {prefix}root has a weight above 0, so nothing can grow.")
        self.root = self.new_bud(f"{prefix}root", 0, order)

    def grow_depth_first(self) -> None:
        waiting = [self.root]
        while waiting:
            bud = waiting.pop()
            if self.search(bud):
                self.split(bud)
                waiting += reversed(bud.children)

    def grow_best_first(self, most_leaves: int) -> None:
        """Always split the leaf that gains most in the whole tree. The oldest wins a tie."""
        ready = [self.root] if self.search(self.root) else []
        leaves, turns = 1, count(1)
        children: list[Bud] = []
        while ready:
            worths = [self.worth(bud) for bud in ready]
            enough = max(worths) - tie_margin(max(worths), max(worths))
            bud = ready.pop(next(index for index, worth in enumerate(worths) if worth >= enough))
            extra = len(bud.best.categories) - 1 if isinstance(bud.best, Multiway) else 1
            if leaves + extra > most_leaves:
                bud.stop_reason = "max_leaf_nodes"
                continue
            self.split(bud)
            leaves, bud.turn = leaves + extra, next(turns)
            ready += [child for child in bud.children if self.search(child)]
            children += bud.children
        # A full tree is reason enough for a leaf, even one that was given.
        for bud in children:
            if leaves == most_leaves and bud.stop_reason == "given":
                bud.stop_reason = "max_leaf_nodes"

    def search(self, bud: Bud) -> bool:
        """Find the bud's best split, and say whether it should be made."""
        bud.stop_reason = self.reason_not_to_search(bud)
        if not bud.stop_reason or (self.has_givens and given.must_split(self.problem, bud.address)):
            assert bud.order is not None
            bud.features = self.draw(bud.address, bud.order)
            if self.has_givens:
                bud.features = given.features(self.problem, bud.address, bud.features)
            if not bud.stop_reason:
                scan = self.scorer.scan(bud.address, bud.order, bud.features, bud.summary)
                bud.best, bud.gain = scan.best()
                bud.stop_reason = self.reason_not_to_split(bud)
        if self.has_givens:
            self.take_given_split(bud)
        return not bud.stop_reason

    def reason_not_to_search(self, bud: Bud) -> StopReason | None:
        if not len(bud.rows):
            return "empty"
        if bud.summary.impurity <= self.pure_up_to and self.criterion.stops_when_pure:
            return "pure"
        if bud.depth == self.settings.max_depth:
            return "max_depth"
        if len(bud.rows) >= self.ample_rows:
            return None
        size = self.scorer.size(bud.rows)
        if size < self.problem.least_to_split:
            return "min_samples_split"
        return "min_samples_leaf" if size < 2 * self.problem.least_in_leaf else None

    def reason_not_to_split(self, bud: Bud) -> StopReason | None:
        if bud.best is None:
            bud.gain = None
            return "no_candidates"
        least = self.settings.min_impurity_decrease
        margin = tie_margin(bud.gain, self.criterion.scale(bud.summary, bud.gain))
        if least is None:
            return "no_gain" if bud.gain <= margin else None
        share = self.criterion.share(bud.summary, self.root.summary)
        is_enough = share * (bud.gain + margin) >= self.problem.arithmetic.number(least)
        return None if is_enough else "min_impurity_decrease"

    def take_given_split(self, bud: Bud) -> None:
        """A given split overrules the search and the reasons to stop."""
        givens, computed = self.problem.givens, None if bud.stop_reason else bud.best
        if f"{bud.address}.split" in givens:
            split = given.split(self.scorer, bud.address, bud.rows, computed)
            if split is None:
                bud.stop_reason = bud.stop_reason or "given"
            else:
                if split != bud.best:
                    bud.best, bud.gain = split, self.scorer.gain(split, bud.rows, bud.summary)
                bud.stop_reason = None
        if not bud.stop_reason:
            bud.gain = givens.number(f"{bud.address}.gain", "gain", bud.gain)

    def split(self, bud: Bud) -> None:
        assert bud.best is not None and bud.order is not None
        if bud.depth == limits.DEPTH:
            raise TracerError(
                f"The tree is more than {limits.DEPTH} levels deep, the limit. Set --max-depth."
            )
        depth = bud.depth + 1
        # Children that will never be searched need their rows in only one order.
        is_last = depth == self.settings.max_depth and not self.has_givens
        orders = self.scorer.divide_order(bud.best, bud.order[:1] if is_last else bud.order)
        children = []
        for number, order in enumerate(orders, start=1):
            children.append(self.new_bud(f"{bud.address}.{number}", depth, order))
        bud.children, bud.rows, bud.order = children, bud.rows.copy(), None

    def new_bud(self, address: str, depth: int, order: Positions) -> Bud:
        rows = order[0]
        summary = self.scorer.summarise(rows)
        if self.has_givens:
            impurity = self.problem.givens.number(
                f"{address}.impurity", "impurity", summary.impurity
            )
            summary = structs.replace(summary, impurity=impurity)
        return Bud(address, depth, rows, order, summary)

    def worth(self, bud: Bud) -> Any:
        return self.criterion.share(bud.summary, self.root.summary) * bud.gain

    def freeze(self, bud: Bud, pruned: set[str], parent: Bud | None = None) -> Node:
        """The bud and all below it as records. An empty branch predicts as its parent does."""
        summary, source, stop_reason = bud.summary, bud, bud.stop_reason
        if parent and not len(bud.rows):
            summary, source = structs.replace(summary, centre=parent.summary.centre), parent
        children: tuple[Node, ...] = ()
        if bud.address in pruned:
            stop_reason = "pruned"
        elif bud.children:
            children = tuple([self.freeze(child, pruned, bud) for child in bud.children])
        # Rows of a category that no branch has come to rest at a multiway split.
        does_predict = not children or type(bud.best) is Multiway
        value = self.value(source, does_predict)
        if self.has_givens and does_predict:
            value = given.value(self.problem, bud.address, value)
        return Node(
            summary, value, bud.features, bud.best, bud.gain, children, stop_reason, bud.turn
        )

    def value(self, bud: Bud, does_predict: bool) -> Any:
        if self.criterion.task == "classification":
            return int(majority(bud.summary.centre, self.problem.favourite_class))
        if not does_predict:
            return bud.summary.centre
        value = self.leaf_rule(bud.rows) if self.leaf_rule else bud.summary.centre
        return self.problem.arithmetic.carry("leaf", value)
