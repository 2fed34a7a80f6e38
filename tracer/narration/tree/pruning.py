"""What comes between growing a tree and valuing its leaves: the order of growth, and pruning."""

from collections.abc import Iterator, Sequence

from tracer.basics.arithmetic import Number
from tracer.basics.expressions import Symbol, call
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import measure_of
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.tree.nodes import node_label, node_name, worth
from tracer.narration.words import capital, counted, listed
from tracer.steps.links import Links
from tracer.steps.nodes import PlacedNode
from tracer.steps.trees import Cut

_ALPHA, _GAMMA, _R, _NODE, _SUBTREE = map(Symbol, "αγRtT")


def growth_order(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Step]:
    """For a tree grown best-first, when there was a choice of which leaf to split."""
    wanted = [s for s in nodes if s.children or s.record.stop_reason == "max_leaf_nodes"]
    if not n.settings.max_leaf_nodes or len(wanted) < 2:
        return
    wanted.sort(key=lambda node: node.record.turn or len(nodes))
    shown, spell = wanted[: n.room.leaves], n.format("gain", (), size=worth(nodes[0]))
    measure = n.problem.criterion.gain_noun + _times_share(nodes[0])
    ready = [node.parent.record.turn + 1 if node.parent else 1 for node in shown]
    table = n.table(
        [
            Heading("Node", [node_label(node) for node in shown]),
            Heading("Best split", [n.values.test(s.record.best) for s in shown if s.record.best]),
            answers(capital(measure.replace("its ", "")), [spell(worth(s)) for s in shown]),
            answers("Ready at turn", ready),
            answers("Split at turn", [node.record.turn or "–" for node in shown]),
        ],
        n.left_out(len(shown), len(wanted), "node"),
    )
    rule = n.say(
        f"At each turn the tree splits the leaf with the largest {measure}, until it has "
        f"{n.settings.max_leaf_nodes} leaves. Of equal leaves, the one that was made first wins."
    )
    blocks = (rule, table, *_tied_turns(n, shown))
    yield Step(f"{nodes[0].tree.prefix}order", ("Order of growth",), blocks)


def _tied_turns(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Block]:
    for index, node in enumerate(nodes):
        rivals = [
            node_name(other)
            for other in nodes[index + 1 :]
            if other.parent
            and 0 < other.parent.record.turn < node.record.turn
            and abs(worth(other) - worth(node)) <= node.margin(worth(node))
        ]
        if rivals:
            names = listed([node_name(node), *rivals])
            yield n.answer(f"Tie at turn {node.record.turn}: {names}.", tone="notice")


def pruning(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Step]:
    tree = nodes[0].tree
    if tree.cuts:
        is_by_gain = n.settings.ccp_alpha is None
        blocks = _weak_gains(n, nodes) if is_by_gain else _WeakestLinks(n, nodes).blocks()
        yield Step(f"{tree.prefix}pruning", ("Pruning",), tuple(blocks))


def _weak_gains(n: Narrator, nodes: Sequence[PlacedNode]) -> Iterator[Block]:
    tree, splits = nodes[0].tree, [node for node in reversed(nodes) if node.children]
    shown, price = splits[: n.room.leaves], constant(n.settings.min_split_loss)
    spell = n.format("gain", (), size=max(abs(float(node.record.gain)) for node in splits))
    outcomes = {cut.address: "pruned" if cut.is_made else "kept" for cut in tree.cuts}
    yield n.say(
        ("From the bottom up, a split is undone if its gain is below ", n.equals(_GAMMA, price)),
        ". A split stays, however weak, while one below it stays.",
    )
    yield n.table(
        [
            *_named(n, shown),
            answers("Gain", [spell(node.record.gain) for node in shown]),
            answers("Outcome", [outcomes.get(s.address, "kept: one below stays") for s in shown]),
        ],
        n.left_out(len(shown), len(splits), "split"),
    )
    if not tree.root.children:
        yield n.answer(
            "Nothing is left but the root. Its leaf value is still applied, as in the XGBoost "
            "library; some notes leave the prediction unchanged instead.",
            tone="notice",
        )


class _WeakestLinks:
    """Cost-complexity pruning, replayed cut by cut."""

    def __init__(self, n: Narrator, nodes: Sequence[PlacedNode]) -> None:
        self.n, self.root, self.cuts = n, nodes[0], nodes[0].tree.cuts
        self.nodes = {node.address: node for node in nodes}
        self.links = Links(self.root.record, self.root.address, n.problem.criterion)
        self.cost = n.format("impurity", (), size=self.links.own[self.root.address])
        least = min((cut.worth for cut in self.cuts if cut.worth > 0), default=0)
        self.alpha = n.format("gain", (), size=least)

    def blocks(self) -> Iterator[Block]:
        n, links, root = self.n, self.links, self.root.address
        if n.once("cost-complexity"):
            yield from self._definitions()
        leaves, costs = [links.leaves[root]], [links.below[root]]
        for turn, cut in enumerate(self.cuts, start=1):
            if turn == 1 or n.is_full:
                yield n.say(f"Cut {turn}:")
                yield from self._choice(cut)
            links.collapse(cut.address)
            leaves.append(links.leaves[root])
            costs.append(links.below[root])
        yield from self._sequence(leaves, costs)

    def _definitions(self) -> Iterator[Block]:
        n, subtree = self.n, _SUBTREE[_NODE]
        yield n.say(
            ("A node ", _NODE, " costs ", _R(_NODE), f", its {n.problem.criterion.noun}"),
            _times_share(self.root),
            (". The subtree ", subtree, " below it costs ", _R(subtree)),
            (", the total for its ", call("abs", subtree), " leaves. "),
            "Making the node a leaf raises the cost, for each leaf saved, by",
        )
        yield Equation(_ALPHA[_NODE], (_R(_NODE) - _R(subtree)) / (call("abs", subtree) - 1))
        yield n.say(
            "The weakest link has the least. Of equal ones, the first in the tree goes first."
        )

    def _choice(self, cut: Cut) -> Iterator[Block]:
        """The links that stand before this cut, and the working of the weakest."""
        n, links = self.n, self.links
        ranked = sorted(links.standing, key=lambda a: (a != cut.address, links.alpha(a)))
        shown = [address for address in links.standing if address in ranked[: n.room.leaves]]
        headings = [
            *_named(n, [self.nodes[address] for address in shown]),
            answers(_R(_NODE), [self.cost(links.own[a]) for a in shown]),
            answers(_R(_SUBTREE[_NODE]), [self.cost(links.below[a]) for a in shown]),
            Heading("Leaves", [links.leaves[a] for a in shown]),
            answers(_ALPHA[_NODE], [self.alpha(links.alpha(a)) for a in shown]),
        ]
        note = n.left_out(len(shown), len(ranked), "link")
        yield n.table(headings, note, chosen=[shown.index(cut.address)])
        own, below = self.cost(links.own[cut.address]), self.cost(links.below[cut.address])
        working = (own - below) / (constant(links.leaves[cut.address]) - 1)
        yield from n.work(_ALPHA, working, self.alpha(cut.worth), address=f"{cut.address}.alpha")

    def _sequence(self, leaves: Sequence[int], costs: Sequence[Number]) -> Iterator[Block]:
        """The trees around the one that is kept. Turn 0 is the tree as it was grown."""
        n, cuts = self.n, self.cuts
        made = sum(cut.is_made for cut in cuts)
        first = max(0, min(made - n.room.leaves // 2, len(cuts) + 1 - n.room.leaves))
        turns = range(first, min(first + n.room.leaves, len(cuts) + 1))
        names = ["none", *(node_name(self.nodes[cut.address]) for cut in cuts)]
        prices = [n.problem.arithmetic.number(0), *(cut.worth for cut in cuts)]
        headings = [
            Heading("Cut", list(turns)),
            answers("At", [names[turn] for turn in turns]),
            answers(_ALPHA, [self.alpha(prices[turn]) for turn in turns]),
            answers("Leaves left", [leaves[turn] for turn in turns]),
            answers(_R(_SUBTREE), [self.cost(costs[turn]) for turn in turns]),
        ]
        note = n.left_out(len(turns), len(cuts) + 1, "tree")
        yield n.say("Cutting the weakest link again and again gives this sequence of trees:")
        yield n.table(headings, note, chosen=[made - first])
        price = n.settings.ccp_alpha or 0
        rule = ("Cuts are made while ", _ALPHA, " is at most ", constant(price))
        yield n.answer(
            rule if price else "A price of 0 per leaf makes no cut",
            f", which leaves {counted(leaves[made], 'leaf', 'leaves')}.",
        )


def _times_share(node: PlacedNode) -> str:
    """A figure that is per row counts in the whole tree by its node's size."""
    is_per_row = node.problem.criterion.is_per_row
    return f" × its share of the {measure_of(node.tree.targets)}" if is_per_row else ""


def _named(n: Narrator, nodes: Sequence[PlacedNode]) -> list[Heading]:
    return [
        Heading("Node", [node_label(node) for node in nodes]),
        Heading("Split", [n.values.test(node.record.best) for node in nodes if node.record.best]),
    ]
