"""What comes between growing a tree and valuing its leaves: the order of growth, and pruning."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from tracer.basics.arithmetic import Number, at_least
from tracer.basics.expressions import Expression, Relation, Symbol, Words, call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, listed, ngettext, pgettext
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.narration.common.libraries import lone_root
from tracer.narration.figures.printing import Format, constant
from tracer.narration.figures.sums import Terms, has_weights, share_of
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import ALWAYS, IN_STEPS, ON_PAPER, Name, Piece, StepPlan, step_for
from tracer.narration.tree.nodes import final_size, is_passed_over, node_label, node_name, numbering
from tracer.narration.words import showing_nodes, showing_splits, showing_trees
from tracer.scoring.criteria.classes import Misclassification
from tracer.steps.links import Links
from tracer.steps.nodes import PlacedNode
from tracer.steps.pruning import links_by_turn
from tracer.steps.trees import Cut

_ALPHA, _GAMMA, _R, _NODE, _SUBTREE = map(Symbol, "αγRtT")
_BY_ROWS = _("{figure} × its share of the rows")
_BY_WEIGHT = _("{figure} × its share of the weight")


def plan_growth_order(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[StepPlan]:
    """For a tree grown best-first, when there was a choice of which leaf to split."""
    wanted = [s for s in nodes if s.children or s.record.stop_reason == "max_leaf_nodes"]
    wanted = [node for node in wanted if not is_passed_over(n, node)]
    if len(wanted) > 1:
        wanted.sort(key=lambda node: node.record.turn or len(nodes))
        summary, make = _("The order in which the leaves were split"), partial(_order, n, wanted)
        # Unless two children of one node both want a split, each turn has only one leaf to take.
        shown_in = ALWAYS if len({node.parent for node in wanted}) < len(wanted) else IN_STEPS
        piece = Piece(nodes[0].tree.place, "order", summary, make, shown_in)
        yield step_for(piece, _("Order of growth"))


def _order(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Block]:
    root, shown, gain = nodes[0], nodes[: n.room.leaves], n.problem.criterion.gain_noun
    spell = _down_to_least(n, "gain", [node.worth() for node in shown])
    header = _in_whole_tree(
        root, gain, _("{figure} × share of the rows"), _("{figure} × share of the weight")
    )
    rule = n.say(
        ngettext(
            "At each turn the tree splits the leaf with the largest {gain}, until it has {count} "
            "leaf. Of equal leaves, the one that was made first wins.",
            "At each turn the tree splits the leaf with the largest {gain}, until it has {count} "
            "leaves. Of equal leaves, the one that was made first wins.",
            n.settings.max_leaf_nodes or 0,
            gain=_in_whole_tree(root, gain),
        )
    )
    if not n.is_tight or n.once("best first"):
        yield rule
    ready = [node.parent.record.turn + 1 if node.parent else 1 for node in shown]
    headings = [
        Heading(_("Node"), [node_label(node) for node in shown]),
        Heading(_("Best split"), [n.values.test(s.record.best) for s in shown if s.record.best]),
        answers(capitalised(header), [spell(node.worth()) for node in shown]),
        answers(_("Ready at turn"), ready),
        answers(_("Split at turn"), [node.record.turn or "–" for node in shown]),
    ]
    showing = showing_nodes(len(nodes))
    yield n.table(headings, n.left_out(len(shown), showing))
    yield from _tied_turns(n, shown)


def _tied_turns(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Block]:
    for index, node in enumerate(nodes):
        rivals = [
            node_name(other)
            for other in nodes[index + 1 :]
            if other.parent
            and 0 < other.parent.record.turn < node.record.turn
            and abs(other.worth() - node.worth()) <= node.margin(node.worth())
        ]
        if rivals:
            names = listed([node_name(node), *rivals])
            tie = _("Tie at turn {turn}: {nodes}.", turn=node.record.turn, nodes=names)
            yield n.answer(tie, tone="notice")


def plan_pruning(
    n: Narrator,
    nodes: Sequence[PlacedNode],
    draw_grown: Callable[[], Iterable[Block]],
    value: Callable[[Any], Part],
) -> Iterator[StepPlan]:
    """`nodes` are those before pruning. `value` spells what a leaf predicts."""
    tree, pieces = nodes[0].tree, []
    is_weighed = tree.comparisons or tree.trials
    if tree.root is not tree.grown and (is_weighed or n.is_small or not n.run.is_ensemble):
        summary, shown_in = _("The tree before pruning"), ALWAYS if is_weighed else ON_PAPER
        pieces.append(Piece(tree.place, "grown_tree", summary, draw_grown, shown_in))
    if tree.cuts:
        summary = _("The splits that pruning undoes")
        by_gain = n.settings.ccp_alpha is None
        make = (
            partial(_weak_gains, n, nodes) if by_gain else lambda: _WeakestLinks(n, nodes).blocks()
        )
        pieces.append(Piece(tree.place, "pruning", summary, make))
    if tree.comparisons:
        from tracer.narration.tree.error_pruning import ErrorPruning
        from tracer.narration.tree.raising import RaisingPruning

        kind = RaisingPruning if n.problem.raises_branches else ErrorPruning
        pieces += kind(n, nodes, value).pieces()
    if tree.trials:
        from tracer.narration.tree.cross_validation import CrossValidation

        pieces += CrossValidation(n, tree).pieces()
    if pieces:
        pair = ("grown_tree", "pruning") if n.settings.min_split_loss else ("cv_curve", "cv_choice")
        panels = pair if n.is_brief else ()
        yield StepPlan(Name(tree.place, "pruning"), _("Pruning"), pieces, panels=panels)


def pruning_convention(n: Narrator) -> Sentence | None:
    from tracer.narration.tree.cross_validation import price_rule
    from tracer.narration.tree.error_pruning import pruning_rule
    from tracer.narration.tree.raising import raising_rule

    if n.problem.raises_branches:
        return in_turn(*raising_rule())
    return pruning_rule(n) if n.settings.prune else price_rule(n)


def leaf_cost(node: PlacedNode) -> Sentence:
    if node.problem.settings.prune_cost == "errors":
        return _("mistakes as a share of all the rows")
    return _in_whole_tree(node, node.problem.criterion.noun)


def weak_gain_rule(n: Narrator) -> Sentence:
    return _(
        "From the bottom up, a split is undone if its gain is below {price}. But it can be "
        "undone only once both its children are leaves.",
        price=n.equals(_GAMMA, constant(n.settings.min_split_loss)),
    )


def _weak_gains(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Block]:
    tree, splits = nodes[0].tree, [node for node in reversed(nodes) if node.children]
    least = n.settings.min_split_loss
    shown, price = splits[: n.room.leaves], constant(least)
    spell = _down_to_least(n, "gain", [node.record.gain for node in shown])
    undone = {cut.place for cut in tree.cuts if cut.is_made}

    def is_weak(node: PlacedNode) -> bool:
        return not at_least(node.record.gain, least)

    def outcome(node: PlacedNode) -> Sentence:
        if node.place in undone:
            return _("pruned")
        return _("kept: a child is not a leaf") if is_weak(node) else _("kept")

    # On paper, the rule has been stated above.
    lead = _("From the bottom up, each gain is compared with {price}:")
    yield n.say(lead.filled(price=n.equals(_GAMMA, price)) if n.is_tight else weak_gain_rule(n))
    headings = [
        *_named(n, shown),
        answers(_("Gain"), [spell(node.record.gain) for node in shown]),
        answers(_("Outcome"), map(outcome, shown)),
    ]
    more = n.left_out(len(shown), showing_splits(len(splits)))
    yield n.table(headings, in_turn(numbering(n, shown), more))
    kept = [node for node in shown if node.place not in undone]
    for node, child in [(s.parent, s) for s in kept if s.parent and is_weak(s.parent)][:1]:
        said = _(
            "At {node} the gain, {value}, is below {price}. That split is kept all the same, "
            "because {child} is still split below it.",
            node=node_name(node),
            value=n.printer.told_apart(node.record.gain, least, spell)(node.record.gain),
        )
        yield n.answer(said.filled(price=n.equals(_GAMMA, price), child=node_name(child)))
    if not tree.root.children:
        yield n.answer(lone_root(), tone="notice")


class _WeakestLinks:
    """Cost-complexity pruning, replayed cut by cut."""

    def __init__(self, n: Narrator, nodes: Sequence[PlacedNode]) -> None:
        self.n, self.root, self.cuts = n, nodes[0], nodes[0].tree.cuts
        self.nodes = {node.place: node for node in nodes}
        alphas = [cut.worth for cut in self.cuts]
        links = Links(self.root.record, self.root.place, n.problem)
        # An α is a difference of costs, so they need its places too.
        self.cost = _down_to_least(
            n, "impurity", [*links.own.values(), *links.below.values(), *alphas]
        )
        self.alpha = _down_to_least(n, "gain", alphas)
        # Cross-validation has no price yet.
        self.price = 0 if isinstance(price := n.settings.ccp_alpha, str) else price or 0

    def blocks(self) -> Iterator[Block]:
        n, root, leaves, costs, priced = self.n, self.root.place, [], [], []
        if n.once("cost-complexity"):
            yield from self._definitions()
        for made, links in enumerate(links_by_turn(n.problem, self.root.tree)):
            if made < len(self.cuts) and (n.is_full or not made):
                said = _("After cut {turn}, these nodes could be cut:", turn=made)
                yield n.say(said if made else _("In the grown tree, these nodes could be cut:"))
                yield from self._choice(links, self.cuts[made])
            leaves.append(links.leaves[root])
            costs.append(links.below[root])
            priced.append(links.priced(root, n.problem.arithmetic.number(self.price)))
        yield from self._sequence(leaves, costs, priced)

    def _definitions(self) -> Iterator[Block]:
        n, subtree, criterion = self.n, _SUBTREE[_NODE], self.n.problem.criterion
        aim = _(
            "A large tree may fit noise, so cost-complexity pruning sets a price of {price} on "
            "each leaf. Of the grown tree's subtrees, it seeks the {tree} with the least "
            "{criterion}: the cost of its leaves, plus their price.",
            price=_ALPHA,
            tree=_SUBTREE,
            criterion=_priced(_ALPHA),
        )
        is_impurity = criterion.task == "classification" and n.settings.prune_cost != "errors"
        is_impurity = is_impurity and not isinstance(criterion, Misclassification)
        unlike = _("The cost here is impurity, not the misclassification rate.")
        yield n.say(in_turn(aim, unlike if is_impurity else None))
        yield n.say(
            _(
                "A node {node} costs {cost}, its {impurity}. The subtree {subtree} below it costs "
                "{total}, the total for its {size} leaves. Making the node a leaf raises the "
                "cost, for each leaf saved, by",
                node=_NODE,
                cost=_R(_NODE),
                impurity=leaf_cost(self.root),
                subtree=subtree,
                total=_R(subtree),
                size=call("abs", subtree),
            )
        )
        saved = call("abs", subtree) - 1
        yield side_by_side(Equation(_ALPHA[_NODE], (_R(_NODE) - _R(subtree)) / saved))
        yield n.say(
            _(
                "The node with the least {alpha} is the weakest link, and is cut first. On a tie, "
                "it is the first in the tree.",
                alpha=_ALPHA[_NODE],
            )
        )

    def _choice(self, links: Links, cut: Cut) -> Iterator[Block]:
        """The links that stand before this cut, and the working of the weakest."""
        n = self.n
        ranked = sorted(links.standing, key=lambda a: (a != cut.place, links.alpha(a)))
        shown = [address for address in links.standing if address in ranked[: n.room.leaves]]
        headings = [
            *_named(n, [self.nodes[address] for address in shown]),
            answers(_R(_NODE), [self.cost(links.own[a]) for a in shown]),
            answers(_R(_SUBTREE[_NODE]), [self.cost(links.below[a]) for a in shown]),
            Heading(pgettext("their number", "Leaves"), [links.leaves[a] for a in shown]),
            answers(_ALPHA[_NODE], [self.alpha(links.alpha(a)) for a in shown]),
        ]
        showing = ngettext(
            "Showing {shown} of {count} link", "Showing {shown} of {count} links", len(ranked)
        )
        note = in_turn(
            numbering(n, map(self.nodes.__getitem__, shown)), n.left_out(len(shown), showing)
        )
        yield n.table(headings, note, chosen=[shown.index(cut.place)] if cut.is_made else ())
        inner = [address for address in (cut.place, *shown) if address.path]
        if inner and n.once("cost of a node"):
            yield from self._own_cost(self.nodes[inner[0]], links.own[inner[0]])
        own, below = self.cost(links.own[cut.place]), self.cost(links.below[cut.place])
        working = (own - below) / (constant(links.leaves[cut.place]) - 1)
        weakest, address = node_name(self.nodes[cut.place]), cut.place.of(Kind.PRUNING_ALPHA)
        yield n.answer(_("The weakest link is {node}:", node=weakest))
        yield from n.work(_ALPHA[_NODE], working, self.alpha(cut.worth), address=address)

    def _own_cost(self, node: PlacedNode, cost: Number) -> list[Block]:
        """Below the root, where a node's share of the rows is less than 1."""
        from tracer.steps.estimates import mistakes

        n, own, whole = self.n, node.record.summary, self.root.record.summary.weight
        both = [Terms(n, one.rows, one.scorer.targets.weights) for one in (self.root, node)]
        terms = min(both, key=lambda each: each.are_counts)
        if n.settings.prune_cost == "errors":
            wrong = mistakes(own, int(own.centre.argmax()))
            working: Expression = terms.weight(wrong) / terms.weight(whole)
        elif n.problem.criterion.is_per_row:
            working = share_of(terms, own.weight, whole) * self.cost(own.impurity)
        else:
            return []
        name = node_name(node)
        said = n.say(_("For example, the cost of {node} is", node=name))
        return [said, *n.work(_R(Words(str(name))), working, self.cost(cost))]

    def _sequence(
        self, leaves: Sequence[int], costs: Sequence[Number], priced: Sequence[Number]
    ) -> Iterator[Block]:
        """The trees around the one that is kept. Turn 0 is the tree as it was grown."""
        n, cuts = self.n, self.cuts
        made = sum(cut.is_made for cut in cuts)
        first = max(0, min(made - n.room.leaves // 2, len(cuts) + 1 - n.room.leaves))
        turns = range(first, min(first + n.room.leaves, len(cuts) + 1))
        names = [pgettext("cut", "none"), *(node_name(self.nodes[cut.place]) for cut in cuts)]
        prices = [n.problem.arithmetic.number(0), *(cut.worth for cut in cuts)]
        headings = [
            Heading(pgettext("a step of pruning", "Cut"), list(turns)),
            answers(pgettext("the node of a cut", "At"), [names[turn] for turn in turns]),
            answers(_ALPHA[_NODE], [self.alpha(prices[turn]) for turn in turns]),
            answers(_("Leaves left"), [leaves[turn] for turn in turns]),
            answers(_R(_SUBTREE), [self.cost(costs[turn]) for turn in turns]),
        ]
        if self.price:
            headings.append(
                answers(_priced(constant(self.price)), [self.cost(priced[t]) for t in turns])
            )
        note = n.left_out(len(turns), showing_trees(len(cuts) + 1))
        yield n.say(_("Cutting the weakest link again and again gives a sequence of trees."))
        yield n.table(headings, note, chosen=[made - first])
        if not self.root.tree.trials:
            yield from [n.answer(in_turn(*self._best_prices()))] if n.once("best prices") else ()
            yield self._end(leaves[made], made)

    def _best_prices(self) -> Iterator[Sentence]:
        first, last = self.cuts[0], self.cuts[-1]
        if len(self.cuts) > 1:
            said = _("Each tree is the best for prices from its own {alpha} up to the next tree's.")
            yield said.filled(alpha=_ALPHA[_NODE])
        if first.worth > 0 and last.place == self.root.place:
            yield _(
                "The whole tree is the best for {low}, and the root alone for {high}.",
                low=Relation(_ALPHA, "<", self.alpha(first.worth)),
                high=Relation(_ALPHA, "≥", self.alpha(last.worth)),
            )
        yield _(
            "In practice {price} is chosen by cross-validation; here it is given.", price=_ALPHA
        )

    def _end(self, leaves: int, made: int) -> Block:
        n = self.n
        price = n.settings.ccp_alpha or 0
        rule, stop = _("A price of 0 per leaf makes no cut."), None
        if price or n.settings.prune_cost == "errors":
            rule = _("Cuts are made while {alpha} is at most the price, {price}.")
            rule = rule.filled(alpha=_ALPHA[_NODE], price=constant(price))
        if price and made < len(self.cuts) and (worth := self.cuts[made].worth) > price:
            above = n.printer.told_apart(worth, price, self.alpha)(worth)
            stop = _("As {comparison}, nothing is pruned.")
            if made:
                stop = _("The next cut has {comparison}, so pruning stops.")
            stop = stop.filled(comparison=Relation(above, ">", constant(price)))
        return n.answer(in_turn(rule, stop, final_size(leaves)))


def _priced(price: Expression) -> Expression:
    return _R(_SUBTREE) + price * call("abs", _SUBTREE)


def _down_to_least(n: Narrator, quantity: str, figures: Sequence[Number]) -> Format:
    """With the places that the smallest needs, leaving aside any that is only rounding error."""
    sizes = [abs(float(figure)) for figure in figures]
    noise = 1e-12 * max(sizes, default=0)
    return n.format(quantity, (), size=min((size for size in sizes if size > noise), default=0))


def _in_whole_tree(
    node: PlacedNode,
    figure: Sentence,
    by_rows: Sentence = _BY_ROWS,
    by_weight: Sentence = _BY_WEIGHT,
) -> Sentence:
    """A figure that is per row counts in the whole tree by its node's size."""
    if not node.problem.criterion.is_per_row:
        return figure
    return (by_weight if has_weights(node.tree.targets) else by_rows).filled(figure=figure)


def _named(n: Narrator, nodes: Sequence[PlacedNode]) -> list[Heading]:
    return [
        Heading(_("Node"), [node_label(node) for node in nodes]),
        Heading(
            _("Split"), [n.values.test(node.record.best) for node in nodes if node.record.best]
        ),
    ]
