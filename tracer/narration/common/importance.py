"""Feature importance, worked from node to tree to ensemble."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Symbol, Words, total
from tracer.document.blocks import Block, Step
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms, measure_of, share_of
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.tree.nodes import node_label
from tracer.scoring.criteria import GainRatio
from tracer.steps.importance import Importance, importance_of
from tracer.steps.nodes import PlacedNode
from tracer.steps.runs import Run

_DECREASE, _SHARE, _IMPORTANCE = Symbol("D"), Symbol("S"), Symbol("I")
_RULES = {
    "per_tree": "Each tree's totals are turned into shares, and these are averaged",
    "pooled": "The totals of all trees are pooled",
    "per_split": "All trees' totals are pooled, and divided by the feature's number of splits",
}


def importance_step(n: Narrator, run: Run, is_worked: bool) -> Iterator[Step]:
    """With one feature, or with no gain anywhere, there is nothing to rank."""
    if len(n.data.features) > 1 and (importance := importance_of(run)).final.any():
        blocks = _Working(n, run, importance).blocks(is_worked)
        yield Step("importance", ("Feature importance",), tuple(blocks))


class _Working:
    def __init__(self, n: Narrator, run: Run, importance: Importance) -> None:
        self.n, self.run, self.importance = n, run, importance
        self.names = [feature.name for feature in n.data.features]
        self.decrease = n.format("gain", (), size=importance.decreases.max())
        self.share = n.format("importance", (), size=1)
        ranked = np.argsort(-importance.final.astype(float), kind="stable").tolist()
        self.ranked: list[int] = ranked[: n.room.features]
        self.is_shared = n.problem.criterion.is_per_row
        self.measure = measure_of(run.trees[0].targets)
        self.is_single = len(run.trees) == 1
        self.says = run.tree_weights()
        self.is_per_tree = n.settings.importance == "per_tree"
        self.averages_shares = self.is_per_tree and not self.is_single

    def blocks(self, is_worked: bool) -> Iterator[Block]:
        n, criterion = self.n, self.n.problem.criterion
        gain = "information gain" if isinstance(criterion, GainRatio) else criterion.gain_noun
        rule = _RULES[n.settings.importance] + " by α" * (n.settings.algorithm.name == "adaboost")
        yield n.say(
            f"Each split credits its feature with its {gain}",
            f" × the node's share of the {self.measure}" * self.is_shared,
            ". " if self.is_single and self.is_per_tree else f". {rule}. ",
            "Importances are scaled to total 1.",
            self._letters() if is_worked else "",
        )
        if is_worked:
            for line in range(len(self.run.trees)) if n.is_full else [self._first_useful_tree()]:
                yield from self._tree(line)
            combine = self._averaged if self.averages_shares else self._pooled
            for feature in n.examples(self.ranked):
                yield from combine(feature)
        yield self._table(is_worked)

    def _letters(self) -> Part:
        credit = _DECREASE, " is a feature's total credit"
        share = (", ", _SHARE, " its share in a tree") if self.averages_shares else ""
        return " Below, ", credit, share, " and ", _IMPORTANCE, " its importance."

    def _first_useful_tree(self) -> int:
        return int(np.argmax(self.importance.decreases[:, self.ranked[0]] > 0))

    def _tree(self, line: int) -> Iterator[Block]:
        n, tree = self.n, self.run.trees[line]
        root = PlacedNode.root(n.problem, tree)
        splits = [
            (node, node.record.best) for node in root.walk() if node.children and node.record.best
        ]
        shown, terms = splits[: n.room.leaves], Terms(n, root.rows, tree.targets.weights)
        if not splits:
            return

        def share(node: PlacedNode) -> Expression:
            return share_of(terms, node.record.summary.weight, root.record.summary.weight)

        def gain(node: PlacedNode) -> Expression:
            own = n.problem.criterion.share(node.record.summary, root.record.summary)
            return self.decrease(node.decrease() / own)

        if not self.is_single:
            yield n.say(f"In tree {line + 1}:")
        factors = [
            Heading(f"Share of {self.measure}", [share(node) for node, _ in shown]),
            answers(n.letters.gain, [gain(node) for node, _ in shown]),
        ]
        yield n.table(
            [
                Heading("Node", [node_label(node) for node, _ in shown]),
                Heading("Feature", [self.names[split.feature] for _, split in shown]),
                *(factors if self.is_shared else []),
                answers("Credit", [self.decrease(node.decrease()) for node, _ in shown]),
            ],
            n.left_out(len(shown), len(splits), "split"),
        )
        decreases = self.importance.decreases[line]
        for feature in n.examples(self.ranked):
            own = [node for node, split in splits if split.feature == feature]
            credits = [share(s) * gain(s) if self.is_shared else gain(s) for s in own]
            working = total(credits) if len(own) <= n.room.terms else None
            name = Words(self.names[feature])
            yield from n.work(_DECREASE[name], working, self.decrease(decreases[feature]))
            if self.averages_shares and decreases.any():
                result = self.share(self.importance.shares[line, feature])
                yield from n.work(_SHARE[name], self._share_of_all(decreases, feature), result)

    def _averaged(self, feature: int) -> Iterator[Block]:
        n, importance = self.n, self.importance
        useful = np.flatnonzero(importance.decreases.sum(axis=1) > 0)
        which = " that gained anything" if len(useful) < len(self.says) else ""
        yield n.say(f"Over the trees{which}:")
        says = np.array(self.says)[useful]
        top = self._sum(importance.shares[useful, feature], self.share, says)
        bottom = len(useful) if np.all(says == 1) else self._sum(says, n.format("alpha", says))
        yield from self._final(feature, top / bottom)

    def _pooled(self, feature: int) -> Iterator[Block]:
        """Also for a single tree's shares, which have nothing to be averaged with."""
        n, importance, name = self.n, self.importance, Words(self.names[feature])
        combined = importance.decreases[0] if self.is_per_tree else importance.combined
        if not self.is_per_tree:
            yield n.say("Over the trees:")
            pooled = self._sum(importance.decreases[:, feature], self.decrease, np.array(self.says))
            splits = int(importance.splits[:, feature].sum())
            working = pooled / splits if n.settings.importance == "per_split" and splits else pooled
            yield from n.work(_DECREASE[name], working, self.decrease(combined[feature]))
        yield from self._final(feature, self._share_of_all(combined, feature))

    def _final(self, feature: int, working: Expression) -> list[Block]:
        name = _IMPORTANCE[Words(self.names[feature])]
        result = self.share(self.importance.final[feature])
        return self.n.work(name, working, result, address=f"feature{feature + 1}.importance")

    def _share_of_all(self, decreases: Array, feature: int) -> Expression:
        whole = self._sum(decreases[decreases != 0], self.decrease)
        return self.decrease(decreases[feature]) / whole

    def _sum(self, values: Any, spell: Format, says: Any = None) -> Expression:
        if says is None or np.all(says == 1):
            is_short = len(values) <= self.n.room.terms
            return total(map(spell, values)) if is_short else spell(values.sum())
        alpha = self.n.format("alpha", says)
        products = [alpha(say) * spell(value) for say, value in zip(says, values, strict=True)]
        return total(products) if len(values) <= self.n.room.terms else spell(says @ values)

    def _table(self, is_worked: bool) -> Block:
        n, importance, features = self.n, self.importance, self.ranked
        if self.averages_shares:
            letter, lines, spell = _SHARE, importance.shares, self.share
        else:
            letter, lines, spell = _DECREASE, importance.decreases, self.decrease
        trees = lines[: n.room.trees if is_worked else 0]
        columns = [Heading("Feature", [self.names[feature] for feature in features])]
        for number, line in enumerate(trees, start=1):
            header = letter if self.is_single else (letter, f" in tree {number}")
            columns.append(answers(header, map(spell, line[features])))
        columns.append(answers("Importance", map(self.share, importance.final[features])))
        more_features = n.left_out(len(features), len(self.names), "feature")
        more_trees = n.left_out(len(trees), len(lines), "tree") if is_worked else ()
        return n.table(columns, (more_features, more_trees))
