"""A boosting tree's leaves: why each is a mean, a median or a Newton step, and its working."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tracer.basics.expressions import Expression, Numeral, Summation, Symbol
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.start import quantile_name
from tracer.narration.figures.notation import I, J, N, word_symbol
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms, has_weights
from tracer.narration.narrator import Heading, answers
from tracer.narration.pieces import STEP_BY_STEP
from tracer.narration.tree.gains import HESSIAN, NodeScores, Subject, mean_format
from tracer.narration.tree.walkthrough import TreeStory
from tracer.scoring import losses
from tracer.scoring.averages import weighted_total
from tracer.scoring.losses import HuberLoss, Leaf
from tracer.steps.nodes import PlacedNode

Working = tuple[list[Block], Expression | None]
_LEAVES_WORKED = 8


class BoostedTree(TreeStory):
    def __init__(self, sheet: Scoresheet, number: int, k: int) -> None:
        self.sheet, self.number, self.k = sheet, number, k
        n, round_ = sheet.n, sheet.run.rounds[number - 1]
        self.loss, self.fit = sheet.loss.with_delta(round_.delta), sheet.fit(number - 1)
        residuals = round_.trees[k].targets.values
        size = sheet.error_size(number - 1) if self.loss.has_target_units else 1.0
        spell = n.format("residual", residuals, size)
        subject = Subject(
            n.letters.in_round(number).residual, lambda row: spell(residuals[row]), spell, size
        )
        super().__init__(n, round_.trees[k], subject, sheet.learner(number, k))
        self.letter = n.letters.leaf
        if not self.leaf_columns(()):
            # The drawing has all that the table would.
            self.leaves_shown_in = STEP_BY_STEP

    @cached_property
    def followed(self) -> list[int]:
        """The one row that a round's examples follow. In full detail, every row is worked."""
        n = self.n
        if n.is_full:
            return []
        first = self.sheet.run.rounds[self.number - 1].trees[0]
        leaves = (PlacedNode.root(n.problem, first) if self.k else self.root).leaves()
        # The value of a leaf of one row shows nothing, and that of equal residuals little.
        several, r = [leaf for leaf in leaves if len(leaf.rows) > 1], first.targets.values
        # A median is of the errors, which may differ where the residuals don't.
        seeks_mixed = n.is_tight and self.loss.leaf_rule in ("mean", "newton")
        mixed = [s for s in several if seeks_mixed and (r[s.rows] != r[s.rows[0]]).any()]
        for choice in (mixed, several, leaves):
            for row in n.rows.tolist():
                if any(row in leaf.rows for leaf in choice):
                    return [row]
        return [int(row) for row in leaves[0].rows[:1]]

    def leaf_workings(self) -> Iterator[Block]:
        """The example is the followed row's leaf. On paper, the others may have a line each."""
        n = self.n
        is_new = not n.is_tight or n.is_example("leaf", self.tree.place)
        leaves = self.root.leaves()
        own = (leaf for leaf in leaves if any(row in leaf.rows for row in self.followed))
        example = next(own, leaves[0]) if is_new else None
        lines, worked = self.short_lines, list[Block]()
        for number, node in enumerate(leaves, start=1):
            if n.is_full or node is example or node.place.of(Kind.VALUE) in n.givens:
                blocks = list(self._valued(number, node))
                if n.is_tight and not isinstance(blocks[0], Equation):
                    worked.append(n.say(_("Consider leaf {number}.", number=number)))
                worked += blocks
            elif lines:
                value = self.format(node.record.value)
                worked += n.work(self.letter[number], lines[number - 1], value)
        is_bare = n.is_handout or (n.is_brief and not is_new)
        if is_bare and worked and isinstance(worked[0], Equation):
            if example and self._has_hessian_example:
                yield from self._hessian_example()
            if len(lines) == 1:
                yield n.say(_("The value of leaf {number} is:", number=1))
            elif lines and self.tree.root is not self.tree.grown:
                yield n.say(_("After pruning, the leaves' values are:"))
            elif lines:
                yield n.say(_("The leaves' values are:"))
            elif example and not any(at.kind is Kind.VALUE for at in n.givens):
                yield n.say(_("The value of leaf {number} is:", number=leaves.index(example) + 1))
        yield from worked

    @property
    def _has_hessian_example(self) -> bool:
        """If so, one row's term of the divisor is worked first, and the leaves' lines are short."""
        is_newton = self.has_own_criterion and isinstance(self.loss, losses.ClassLoss)
        is_plain = is_newton and not isinstance(self.loss, losses.ExponentialLoss)
        return is_plain and self.n.is_handout and bool(self.short_lines)

    def _hessian_example(self) -> Iterator[Block]:
        n, (row,), formula = self.n, self.followed, self.loss.hessian_formula
        assert formula is not None
        (value,) = self.loss.hessians(
            self.leaf_of(Terms(n, np.array([row]), self.tree.targets.weights))
        )
        yield n.say(_("For row {row}:", row=n.number(row)))
        name = self.sheet.in_letters(formula, None, n.letters.model)
        working = self.sheet.in_numbers(formula, self.number - 1, self.k, row)
        yield from n.work(name, working, n.format("gain", [value])(value))

    @cached_property
    def short_lines(self) -> list[Expression | None]:
        """A working for each leaf of a small tree, unless a leaf is a plain mean."""
        n, leaves = self.n, self.root.leaves()
        # The first round's slides have rules to fit in.
        is_crowded = n.is_for_slides and not (n.is_brief and self.number > 1)
        has_room = n.is_tight and n.is_small and len(leaves) <= _LEAVES_WORKED and not is_crowded
        if not has_room or self.is_plain_mean or n.problem.library:
            return []
        lines = [self.short_working(*self.source_of(leaf)) for leaf in leaves]
        return lines if any(lines) else []

    @property
    def is_plain_mean(self) -> bool:
        return self.loss.leaf_rule == "mean"

    def short_working(self, node: PlacedNode, terms: Terms) -> Expression | None:
        """A Newton step's two sums are given as their totals."""
        if self.loss.leaf_rule != "newton":
            return self.leaf_working(node, terms)[1]
        leaf = self.leaf_of(terms)
        top, bottom = (weighted_total(one, leaf.w) for one in (leaf.r, self.loss.hessians(leaf)))
        step = self.subject.format(top) / self.n.format("gain", [bottom])(bottom)
        return self._scaled(step) if bottom > 0 else None

    def leaf_of(self, terms: Terms) -> Leaf:
        targets = self.tree.targets
        return Leaf.of(self.fit, self.k, targets.values, targets.weights, terms.rows)

    def _scoring(self) -> Iterator[Block]:
        if self.n.is_tight and self.has_own_criterion:
            said = _("Splits are scored on the pseudo-residuals, and not by the {loss}.")
            yield self.n.say(said.filled(loss=self.loss.name))
        yield from super()._scoring()

    @property
    def has_own_criterion(self) -> bool:
        """If so, a node's MSE could be mistaken for the loss."""
        return not isinstance(self.loss, losses.SquaredLoss)

    def leaf_format(self) -> Format:
        sized = self.subject._replace(size=self.sheet.error_size(self.number - 1), format=Format(0))
        return mean_format(self.n, sized, self.leaf_values)

    def leaf_rule(self) -> Iterator[Block]:
        n, loss, r = self.n, self.loss, self.n.letters.residual
        errors = n.letters.target - n.letters.model
        rule = self._rule().filled(loss=loss.name, errors=errors, delta=losses.DELTA)
        yield n.say(rule.filled(r=r))
        if loss.leaf_rule == "mean":
            size = Symbol("W") if has_weights(self.tree.targets) else N
            yield Equation(self.letter[J], self.summed(r[I]) / size)
        if loss.leaf_rule == "newton":
            hessian = self.sheet.in_letters(
                loss.hessian_formula or HESSIAN[I], I, n.letters.model[I]
            )
            yield Equation(self.letter[J], self._scaled(self.summed(r[I]) / self.summed(hessian)))

    def _rule(self) -> Sentence:
        rule, is_weighted = self.loss.leaf_rule, has_weights(self.tree.targets)
        if rule == "mean" and is_weighted:
            return _(
                "A leaf's value is the step that most lowers its rows' {loss}, their weighted "
                "mean residual:"
            )
        if rule == "mean":
            return _(
                "A leaf's value is the step that most lowers its rows' {loss}, their mean residual:"
            )
        if rule == "quantile":
            return _(
                "A leaf's value is the step that most lowers its rows' {loss}: the {average} of "
                "{errors}, not the mean of {r}."
            ).filled(average=quantile_name(self.loss.share, is_weighted))
        if rule == "huber":
            return _(
                "A leaf's value approximates the step that most lowers its rows' {loss}. It is "
                "the {average} of {errors}, plus the mean distance from that, each clipped to "
                "±{delta}."
            ).filled(average=quantile_name(0.5, is_weighted))
        if rule == "newton":
            return self._newton_rule()
        return _(
            "A leaf's value is the step that most lowers its rows' {loss}, found by numerical "
            "search."
        )

    def _newton_rule(self) -> Sentence:
        if self.sheet.scores > 1:
            return _(
                "A leaf's value is one Newton step down the {loss}, scaled down because all the "
                "classes move at once:"
            )
        if isinstance(self.loss, losses.LogLoss):
            return _(
                "A tree adds to the score, but its residuals are in probability, so a leaf cannot "
                "take their mean. It takes one Newton step down the {loss}:"
            )
        return _("A leaf's value is found by one Newton step down the {loss}:")

    def summed(self, term: Expression) -> Expression:
        return Summation(NodeScores(self.n, self.root, self.subject).weighted(term))

    def leaf_working(self, node: PlacedNode, terms: Terms) -> Working:
        if self.loss.leaf_rule == "mean":
            return super().leaf_working(node, terms)
        if self.loss.leaf_rule == "search":
            return [], None
        leaf = self.leaf_of(terms)
        if self.loss.leaf_rule == "newton":
            return self._newton(leaf, terms)
        return self._quantile(leaf, terms)

    def _quantile(self, leaf: Leaf, terms: Terms) -> Working:
        """Huber's loss starts from the median too, and adds a step to it."""
        errors, share, middle = self.loss.errors(leaf), self.loss.share, self.loss.middle(leaf)
        spell = self.sheet.error_format(self.number - 1, errors)
        by_row = dict(zip(terms.rows.tolist(), errors, strict=True))
        first, working = terms.quantile(lambda row: spell(by_row[row]), errors, share, middle)
        if not isinstance(self.loss, HuberLoss) or len(errors) == 1:
            return first, working
        distances = self.loss.distances(leaf, middle)
        spell = self.sheet.error_format(self.number - 1, [middle, *distances])
        clipped = dict(zip(terms.rows.tolist(), distances, strict=True))
        name = word_symbol(pgettext("symbol", "med"))
        step = terms.mean(lambda row: spell(clipped[row]), distances, spell)
        return [*first, *self.n.work(name, working, spell(middle))], spell(middle) + step

    def leaf_columns(self, leaves: Sequence[PlacedNode]) -> list[Heading]:
        """Where a leaf isn't the mean residual, the two side by side."""
        if self.loss.leaf_rule == "mean":
            return []
        means = [node.record.summary.centre for node in leaves]
        spell = mean_format(self.n, self.subject, means, "impurity")
        return [answers(_("Mean {r}", r=self.subject.letter), map(spell, means))]

    def _newton(self, leaf: Leaf, terms: Terms) -> Working:
        hessians, formula = self.loss.hessians(leaf), self.loss.hessian_formula
        by_row, spell = (
            dict(zip(terms.rows.tolist(), hessians, strict=True)),
            self.n.format("gain", (), size=1),
        )
        if not weighted_total(hessians, leaf.w) > 0:
            flat = _("The second derivatives total 0, so this leaf takes no step.")
            return [self.n.say(flat)], None

        def hessian(row: int) -> Expression:
            if isinstance(self.loss, losses.ExponentialLoss):
                return self.subject.format(abs(self.tree.targets.values[row]))
            if formula is None:
                return spell(by_row[row])
            if self._has_hessian_example:
                return self.n.format("gain", hessians)(by_row[row])
            return self.sheet.in_numbers(formula, self.number - 1, self.k, row)

        top = terms.sum(self.subject.term, leaf.r, self.subject.format)
        bottom = terms.sum(hessian, hessians, spell)
        return [], self._scaled(top / bottom)

    def _scaled(self, step: Expression) -> Expression:
        classes = self.sheet.scores
        return Numeral(f"{classes - 1}/{classes}") * step if classes > 1 else step
