"""What comes between growing a tree and valuing its leaves: the order of growth, and pruning."""

from collections.abc import Iterator, Sequence

from tracer.document.blocks import Block, Equation, Step
from tracer.expressions import Numeral, Symbol, call
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.nodes import node_label, node_name, worth
from tracer.narration.printing import constant
from tracer.narration.sums import has_weights
from tracer.narration.words import capital, counted, listed
from tracer.steps.links import Links
from tracer.steps.sites import Site
from tracer.steps.trees import Cut

_ALPHA, _GAMMA, _R, _NODE, _SUBTREE = Symbol("α"), Symbol("γ"), *map(Symbol, "RtT")


def growth_order(n: Narrator, sites: Sequence[Site]) -> Iterator[Step]:
    """For a tree grown best-first, when there was a choice of which leaf to split."""
    wanted = [s for s in sites if s.children or s.node.stop_reason == "max_leaf_nodes"]
    if not n.settings.max_leaf_nodes or len(wanted) < 2:
        return
    wanted.sort(key=lambda site: site.node.turn or len(sites))
    shown, spell = wanted[: n.room.leaves], n.format("gain", (), size=worth(sites[0]))
    noun = n.problem.criterion.gain_noun
    measure = (
        f"{noun} × its share of the {_measure(sites[0])}"
        if n.problem.criterion.is_per_row
        else noun
    )
    table = n.table(
        [
            Heading("Node", [node_label(site) for site in shown]),
            Heading("Best split", [n.values.test(s.node.best) for s in shown if s.node.best]),
            Heading(capital(measure.replace("its ", "")), [spell(worth(s)) for s in shown], True),
            Heading(
                "Ready at turn", [s.parent.node.turn + 1 if s.parent else 1 for s in shown], True
            ),
            Heading("Split at turn", [site.node.turn or "–" for site in shown], True),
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
        explain = _weak_gains if n.settings.ccp_alpha is None else _weakest_links
        blocks = explain(n, {site.address: site for site in sites}, tree.cuts)
        yield Step(f"{tree.prefix}pruning", ("Pruning",), tuple(blocks))


def _weak_gains(n: Narrator, sites: dict[str, Site], cuts: Sequence[Cut]) -> Iterator[Block]:
    splits = [site for site in reversed(sites.values()) if site.children]
    shown, price = splits[: n.room.leaves], constant(n.settings.min_split_loss)
    spell = n.format("gain", (), size=max(abs(float(site.node.gain)) for site in splits))
    outcomes = {cut.address: "pruned" if cut.is_made else "kept" for cut in cuts}
    yield n.say(
        ("From the bottom up, a split is undone if its gain is below ", n.equals(_GAMMA, price)),
        ". A split stays, however weak, while one below it stays.",
    )
    yield n.table(
        [
            *_named(n, shown),
            Heading("Gain", [spell(site.node.gain) for site in shown], True),
            Heading(
                "Outcome", [outcomes.get(s.address, "kept: one below stays") for s in shown], True
            ),
        ],
        n.left_out(len(shown), len(splits), "split"),
    )
    if not next(iter(sites.values())).tree.root.children:
        yield n.answer(
            "Nothing is left but the root. Its leaf value is still applied, as in the XGBoost "
            "library; some notes leave the prediction unchanged instead.",
            tone="notice",
        )


def _weakest_links(n: Narrator, sites: dict[str, Site], cuts: Sequence[Cut]) -> Iterator[Block]:
    root, criterion = next(iter(sites.values())), n.problem.criterion
    links = Links(root.node, root.address, criterion)
    spell = n.format("impurity", (), size=links.own[root.address])
    alphas = n.format("gain", (), size=min((c.worth for c in cuts if c.worth > 0), default=0))
    if n.once("cost-complexity"):
        yield n.say(
            ("A node ", _NODE, " costs ", _R(_NODE), f", its {criterion.noun}"),
            f" × its share of the {_measure(root)}" * criterion.is_per_row,
            (". The subtree ", _SUBTREE[_NODE], " below it costs ", _R(_SUBTREE[_NODE])),
            (", the total for its ", call("abs", _SUBTREE[_NODE]), " leaves. "),
            "Making the node a leaf raises the cost, for each leaf saved, by",
        )
        rise = _R(_NODE) - _R(_SUBTREE[_NODE])
        yield Equation(_ALPHA[_NODE], rise / (call("abs", _SUBTREE[_NODE]) - 1))
        yield n.say(
            "The weakest link has the least. Of equal ones, the first in the tree goes first."
        )

    leaves, costs = [links.leaves[root.address]], [links.below[root.address]]
    for turn, cut in enumerate(cuts, start=1):
        if turn == 1 or n.is_full:
            standing = sorted(links.standing, key=lambda a: a != cut.address and links.alpha(a) + 1)
            shown = [address for address in links.standing if address in standing[: n.room.leaves]]
            yield n.say(f"Cut {turn}:")
            yield n.table(
                [
                    *_named(n, [sites[address] for address in shown]),
                    Heading(_R(_NODE), [spell(links.own[a]) for a in shown], True),
                    Heading(_R(_SUBTREE[_NODE]), [spell(links.below[a]) for a in shown], True),
                    Heading("Leaves", [links.leaves[a] for a in shown]),
                    Heading(_ALPHA[_NODE], [alphas(links.alpha(a)) for a in shown], True),
                ],
                n.left_out(len(shown), len(standing), "link"),
                [shown.index(cut.address)],
            )
            own, below = spell(links.own[cut.address]), spell(links.below[cut.address])
            working = (own - below) / (Numeral(str(links.leaves[cut.address])) - 1)
            yield from n.work(_ALPHA, working, alphas(cut.worth), address=f"{cut.address}.alpha")
        links.collapse(cut.address)
        leaves.append(links.leaves[root.address])
        costs.append(links.below[root.address])

    made = sum(cut.is_made for cut in cuts)
    first = max(0, min(made - n.room.leaves // 2, len(cuts) + 1 - n.room.leaves))
    turns = range(first, min(first + n.room.leaves, len(cuts) + 1))
    names = ["none", *(node_name(sites[cut.address]) for cut in cuts)]
    prices = [n.problem.arithmetic.number(0), *(cut.worth for cut in cuts)]
    yield n.say("Cutting the weakest link again and again gives this sequence of trees:")
    yield n.table(
        [
            Heading("Cut", list(turns)),
            Heading("At", [names[turn] for turn in turns], True),
            Heading(_ALPHA, [alphas(prices[turn]) for turn in turns], True),
            Heading("Leaves left", [leaves[turn] for turn in turns], True),
            Heading(_R(_SUBTREE), [spell(costs[turn]) for turn in turns], True),
        ],
        n.left_out(len(turns), len(cuts) + 1, "tree"),
        [made - first],
    )
    price = n.settings.ccp_alpha or 0
    rule = ("Cuts are made while ", _ALPHA, " is at most ", constant(price))
    yield n.answer(
        rule if price else "A price of 0 per leaf makes no cut",
        f", which leaves {counted(leaves[made], 'leaf', 'leaves')}.",
    )


def _measure(site: Site) -> str:
    return "weight" if has_weights(site.tree.targets) else "rows"


def _named(n: Narrator, sites: Sequence[Site]) -> list[Heading]:
    return [
        Heading("Node", [node_label(site) for site in sites]),
        Heading("Split", [n.values.test(site.node.best) for site in sites if site.node.best]),
    ]
