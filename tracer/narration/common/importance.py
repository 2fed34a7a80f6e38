"""Feature importance, worked from node to tree to ensemble."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Relation, Symbol, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, pgettext
from tracer.document.blocks import Block, side_by_side
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms, has_weights, share_of, summed, written_out
from tracer.narration.narrator import Heading, answers
from tracer.narration.pieces import Piece, StepPlan, step_for
from tracer.narration.story import Story
from tracer.narration.tree import missing
from tracer.narration.tree.nodes import node_label
from tracer.narration.words import showing_features, showing_splits, showing_trees
from tracer.scoring.averages import leaders, total_of, weighted_total
from tracer.scoring.criteria import Entropy, GainRatio
from tracer.steps.importance import Importance, importance_of
from tracer.steps.nodes import PlacedNode

_DECREASE, _SHARE, _IMPORTANCE = Symbol("D"), Symbol("S"), Symbol("I")
_OTHERS_WORKED = 2


class _Working:
    def __init__(self, story: Story, importance: Importance) -> None:
        n, run, self.rules = story.n, story.run, story.importance_rules
        self.n, self.run, self.importance = n, run, importance
        self.names = [feature.name for feature in n.data.features]
        self.decrease = n.format("gain", (), size=importance.decreases.max())
        self.share = n.format("importance", (), size=1)
        ranked = np.argsort(-importance.final.astype(float), kind="stable").tolist()
        self.ranked: list[int] = ranked[: n.room.features]
        self.is_shared = n.problem.criterion.is_per_row
        self.has_parts = n.settings.missing == "fractional" and n.data.has_gaps
        self.has_weights = has_weights(run.trees[0].targets) or self.has_parts
        self.is_single = len(run.trees) == 1
        self.says = run.tree_weights()
        self.is_per_tree = n.settings.importance == "per_tree"
        self.averages_shares = self.is_per_tree and not self.is_single

    def blocks(self, is_worked: bool) -> Iterator[Block]:
        n = self.n
        rule = None if self.is_single and self.is_per_tree else self.rules[n.settings.importance]
        if is_worked and self.averages_shares:
            # The working defines the share and the importance as it comes to them.
            total = _("A feature's credits in a tree add up to {D}.", D=_DECREASE)
            yield n.say(in_turn(self._credit(), total))
        else:
            letters = _(
                "Below, {D} is a feature's total credit and {I} its importance.",
                D=_DECREASE,
                I=_IMPORTANCE,
            )
            scaled = _("Importances are scaled to total 1.")
            yield n.say(in_turn(self._credit(), rule, scaled, letters if is_worked else None))
        working = list(self._working()) if is_worked else []
        if n.is_tight and self.is_single and working:
            yield side_by_side(working[0], self._table(is_worked))
            yield from working[1:]
        else:
            yield from (*working, self._table(is_worked))
        if n.is_brief and not (n.is_for_slides or self.is_single):
            yield from self._verdict()

    def _verdict(self) -> Iterator[Block]:
        """Books pool the credits, and that can rank the features otherwise."""
        n, pooled = self.n, self.importance.pooled
        first, *tied = np.flatnonzero(leaders(self.importance.final[:, None]))
        rivals = np.flatnonzero(leaders(pooled[:, None]))
        if self.averages_shares and not tied and first not in rivals:
            spell = n.printer.told_apart(pooled[rivals[0]], pooled[first], self.decrease)

            def added_up(feature: int) -> Expression:
                credits, says = self.importance.decreases[:, feature], np.array(self.says)
                working = self._sum(credits[credits != 0], spell, says[credits != 0])
                line = n.printer.equation(working, None, working, spell(pooled[feature]), None)
                if not (line.working and line.result):
                    return spell(pooled[feature])
                return Relation(line.working, "≈" if line.is_approximate else "=", line.result)

            yield n.answer(
                _(
                    "{feature} ranks first by shares, as in scikit-learn. Many books add up {D} "
                    "over the trees instead, and then {rival} is ahead: {more}, against {less}. "
                    "So the order is not settled.",
                    feature=self.names[first],
                    D=_DECREASE,
                    rival=self.names[rivals[0]],
                    more=added_up(int(rivals[0])),
                    less=added_up(int(first)),
                )
            )
        elif not tied:
            said = _("By this measure, these trees rely most on {feature}.")
            yield n.answer(said.filled(feature=self.names[first]))

    def _working(self) -> Iterator[Block]:
        n = self.n
        for line in range(len(self.run.trees)) if n.is_full else [self._example_tree()]:
            yield from self._tree(line)
        combine = self._averaged if self.averages_shares else self._pooled
        for feature in n.examples(self.ranked):
            yield from combine(feature)

    def _credit(self) -> Sentence:
        criterion = self.n.problem.criterion
        if not self.is_shared:
            credit = _("Each split credits its feature with its {gain}.")
        elif self.has_weights:
            credit = _(
                "Each split credits its feature with its {gain} × the node's share of the weight."
            )
        else:
            credit = _(
                "Each split credits its feature with its {gain} × the node's share of the rows."
            )
        return credit.filled(
            gain=(Entropy if isinstance(criterion, GainRatio) else criterion).gain_noun
        )

    def _example_tree(self) -> int:
        """The first to credit the top feature, with another if any does: a share of 1 is dull."""
        is_credited = self.importance.decreases > 0
        has_top = is_credited[:, self.ranked[0]]
        has_more = has_top & (np.count_nonzero(is_credited, axis=1) > 1)
        return int(np.argmax(has_more if has_more.any() else has_top))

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
            if self.has_parts:
                return missing.share_of_weight(
                    n, node.record.summary.weight, root.record.summary.weight
                )
            return share_of(terms, node.record.summary.weight, root.record.summary.weight)

        def gain(node: PlacedNode) -> Expression:
            return self.decrease(node.own_decrease())

        if not self.is_single:
            yield n.say(_("In tree {number}:", number=line + 1))
        header = _("Share of weight") if self.has_weights else _("Share of rows")
        factors = [
            Heading(header, [share(node) for node, _split in shown]),
            answers(n.letters.gain, [gain(node) for node, _split in shown]),
        ]
        table = n.table(
            [
                Heading(_("Node"), [node_label(node) for node, _split in shown]),
                Heading(_("Feature"), [self.names[split.feature] for _node, split in shown]),
                *(factors if self.is_shared else []),
                answers(
                    pgettext("a split's part in an importance", "Credit"),
                    [self.decrease(node.decrease()) for node, _split in shown],
                ),
            ],
            n.left_out(len(shown), showing_splits(len(splits))),
        )
        # In brief, the sum below names the shares and the gains.
        yield from [table] if self.is_single or not n.is_brief else []
        decreases = self.importance.decreases[line]

        def credit(feature: int) -> list[Block]:
            own = [node for node, split in splits if split.feature == feature]
            credits = [share(s) * gain(s) if self.is_shared else gain(s) for s in own]
            name = _DECREASE[Words(self.names[feature])]
            return n.work(name, written_out(n, credits), self.decrease(decreases[feature]))

        # With no table of splits, the other terms of the share need their working too.
        others = [one for one in self.ranked[1:] if decreases[one]]
        works_others = n.is_brief and self.averages_shares and len(others) <= _OTHERS_WORKED
        for feature in n.examples(self.ranked):
            for one in (feature, *(others if works_others else ())):
                yield from credit(one)
            if self.averages_shares and decreases.any():
                if n.once("share of credit"):
                    yield n.say(_("{S} is a feature's share of the tree's total:", S=_SHARE))
                name = Words(self.names[feature])
                result = self.share(self.importance.shares[line, feature])
                yield from n.work(_SHARE[name], self._share_of_all(decreases, feature), result)

    def _averaged(self, feature: int) -> Iterator[Block]:
        n, importance = self.n, self.importance
        useful = np.flatnonzero(importance.has_gained)
        are_all = len(useful) == len(self.says)
        says = np.array(self.says)[useful]
        said = _("The importance {I} is the mean of a feature's shares.")
        if not np.all(says == 1):
            said = _(
                "The importance {I} is the mean of a feature's shares, weighted by the trees' say."
            )
        over = _("Over the trees:") if are_all else _("Over the trees that gained anything:")
        yield n.say(in_turn(said.filled(I=_IMPORTANCE) if n.once("mean share") else None, over))
        top = self._sum(importance.shares[useful, feature], self.share, says)
        bottom = len(useful) if np.all(says == 1) else self._sum(says, n.format("alpha", says))
        yield from self._final(feature, top / bottom)

    def _pooled(self, feature: int) -> Iterator[Block]:
        """Also for a single tree's shares, which have nothing to be averaged with."""
        n, importance, name = self.n, self.importance, Words(self.names[feature])
        combined = importance.decreases[0] if self.is_per_tree else importance.combined
        if not self.is_per_tree:
            yield n.say(_("Over the trees:"))
            pooled = self._sum(importance.decreases[:, feature], self.decrease, np.array(self.says))
            splits = int(total_of(importance.splits[:, feature]))
            working = pooled / splits if n.settings.importance == "per_split" and splits else pooled
            yield from n.work(_DECREASE[name], working, self.decrease(combined[feature]))
        yield from self._final(feature, self._share_of_all(combined, feature))

    def _final(self, feature: int, working: Expression) -> list[Block]:
        name = _IMPORTANCE[Words(self.names[feature])]
        result = self.share(self.importance.final[feature])
        address = Address(feature=feature + 1, kind=Kind.IMPORTANCE)
        return self.n.work(name, working, result, address=address)

    def _share_of_all(self, decreases: Array, feature: int) -> Expression:
        whole = self._sum(decreases[decreases != 0], self.decrease)
        return self.decrease(decreases[feature]) / whole

    def _sum(self, values: Any, spell: Format, says: Any = None) -> Expression:
        if says is None or np.all(says == 1):
            return summed(self.n, values, spell)
        alpha = self.n.format("alpha", says)
        products = [alpha(say) * spell(value) for say, value in zip(says, values, strict=True)]
        return written_out(self.n, products) or spell(weighted_total(values, says))

    def _table(self, is_worked: bool) -> Block:
        n, importance, features = self.n, self.importance, self.ranked
        if self.averages_shares:
            letter, lines, spell = _SHARE, importance.shares, self.share
        else:
            letter, lines, spell = _DECREASE, importance.decreases, self.decrease
        trees = lines[: n.room.trees if is_worked else 0]
        columns = [Heading(_("Feature"), [self.names[feature] for feature in features])]
        for number, line in enumerate(trees, start=1):
            in_tree = _("{letter} in tree {number}", letter=letter, number=number)
            header = letter if self.is_single else in_tree
            columns.append(answers(header, map(spell, line[features])))
        columns.append(answers(_("Importance"), map(self.share, importance.final[features])))
        more_features = n.left_out(len(features), showing_features(len(self.names)))
        more_trees = n.left_out(len(trees), showing_trees(len(lines))) if is_worked else None
        return n.table(columns, in_turn(more_features, more_trees))


def plan_importance(story: Story, *, is_worked: bool) -> Iterator[StepPlan]:
    """With one feature there is nothing to rank."""

    def make() -> Iterator[Block]:
        if (importance := importance_of(story.run)).final.any():
            yield from _Working(story, importance).blocks(is_worked)

    if len(story.n.data.features) > 1 and story.run.has_importances:
        piece = Piece(RUN, "importance", _("How much each feature matters"), make)
        yield step_for(piece, _("Feature importance"))
