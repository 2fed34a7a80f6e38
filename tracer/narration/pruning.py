"""What comes between growing a tree and valuing its leaves: the order of growth, and pruning."""

from collections.abc import Iterator, Sequence

from tracer.arithmetic import Number
from tracer.document.blocks import Block, Equation, Step
from tracer.expressions import Symbol, call
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.nodes import node_label, node_name, worth
from tracer.narration.printing import constant
from tracer.narration.sums import measure_of
from tracer.narration.words import capital, counted, listed
from tracer.steps.links import Links
from tracer.steps.sites import Site
from tracer.steps.trees import Cut

_ALPHA, _GAMMA, _R, _NODE, _SUBTREE = map(Symbol, "αγRtT")


def growth_order(n: Narrator, sites: Sequence[Site]) -> Iterator[Step]:
    """For a tree grown best-first, when there was a choice of which leaf to split."""
    wanted = [s for s in sites if s.children or s.node.stop_reason == "max_leaf_nodes"]
    if not n.settings.max_leaf_nodes or len(wanted) < 2:
        return
    wanted.sort(key=lambda site: site.node.turn or len(sites))
    shown, spell = wanted[: n.room.leaves], n.format("gain", (), size=worth(sites[0]))
    measure = n.problem.criterion.gain_noun + _times_share(sites[0])
    ready = [site.parent.node.turn + 1 if site.parent else 1 for site in shown]
    table = n.table(
        [
            Heading("Node", [node_label(site) for site in shown]),
            Heading("Best split", [n.values.test(s.node.best) for s in shown if s.node.best]),
            answers(capital(measure.replace("its ", "")), [spell(worth(s)) for s in shown]),
            answers("Ready at turn", ready),
            answers("Split at turn", [site.node.turn or "–" for site in shown]),
        ],
        n.left_out(len(shown), len(wanted), "node"),
    )
    rule = n.say(
        f"At each turn the tree splits the leaf with the largest {measure}, until it has "
        f"{n.settings.max_leaf_nodes} leaves. Of equal leaves, the one that was made first wins."
    )
    blocks = (rule, table, *_tied_turns(n, shown))
    yield Step(f"{sites[0].tree.prefix}order", ("Order of growth",), blocks)


def _tied_turns(n: Narrator, sites: Sequence[Site]) -> Iterator[Block]:
    for index, site in enumerate(sites):
        rivals = [
            node_name(other)
            for other in sites[index + 1 :]
            if other.parent
            and 0 < other.parent.node.turn < site.node.turn
            and abs(worth(other) - worth(site)) <= site.margin(worth(site))
        ]
        if rivals:
            names = listed([node_name(site), *rivals])
            yield n.answer(f"Tie at turn {site.node.turn}: {names}.", tone="notice")


def pruning(n: Narrator, sites: Sequence[Site]) -> Iterator[Step]:
    tree = sites[0].tree
    if tree.cuts:
        is_by_gain = n.settings.ccp_alpha is None
        blocks = _weak_gains(n, sites) if is_by_gain else _WeakestLinks(n, sites).blocks()
        yield Step(f"{tree.prefix}pruning", ("Pruning",), tuple(blocks))


def _weak_gains(n: Narrator, sites: Sequence[Site]) -> Iterator[Block]:
    tree, splits = sites[0].tree, [site for site in reversed(sites) if site.children]
    shown, price = splits[: n.room.leaves], constant(n.settings.min_split_loss)
    spell = n.format("gain", (), size=max(abs(float(site.node.gain)) for site in splits))
    outcomes = {cut.address: "pruned" if cut.is_made else "kept" for cut in tree.cuts}
    yield n.say(
        ("From the bottom up, a split is undone if its gain is below ", n.equals(_GAMMA, price)),
        ". A split stays, however weak, while one below it stays.",
    )
    yield n.table(
        [
            *_named(n, shown),
            answers("Gain", [spell(site.node.gain) for site in shown]),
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

    def __init__(self, n: Narrator, sites: Sequence[Site]) -> None:
        self.n, self.root, self.cuts = n, sites[0], sites[0].tree.cuts
        self.sites = {site.address: site for site in sites}
        self.links = Links(self.root.node, self.root.address, n.problem.criterion)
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
            *_named(n, [self.sites[address] for address in shown]),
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
        names = ["none", *(node_name(self.sites[cut.address]) for cut in cuts)]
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


def _times_share(site: Site) -> str:
    """A figure that is per row counts in the whole tree by its node's size."""
    is_per_row = site.problem.criterion.is_per_row
    return f" × its share of the {measure_of(site.tree.targets)}" if is_per_row else ""


def _named(n: Narrator, sites: Sequence[Site]) -> list[Heading]:
    return [
        Heading("Node", [node_label(site) for site in sites]),
        Heading("Split", [n.values.test(site.node.best) for site in sites if site.node.best]),
    ]
