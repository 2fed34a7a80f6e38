"""A boosting tree's leaves: why each is a mean, a median or a Newton step, and its working."""

from collections.abc import Iterator, Sequence

from tracer.basics.expressions import Expression, Numeral, Summation, Symbol
from tracer.document.blocks import Block, Equation
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.start import quantile_name
from tracer.narration.figures.notation import I, J
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms, has_weights
from tracer.narration.narrator import Heading, answers
from tracer.narration.tree.gains import HESSIAN, LAMBDA, NodeScores, Subject, mean_format
from tracer.narration.tree.walkthrough import TreeStory
from tracer.scoring import losses
from tracer.scoring.averages import quantile
from tracer.scoring.losses import ClassLoss, HuberLoss, Leaf
from tracer.steps.nodes import PlacedNode

_Working = tuple[list[Block], Expression | None]
_MEDIAN = Symbol("med")


class BoostedTree(TreeStory):
    def __init__(self, sheet: Scoresheet, number: int, k: int) -> None:
        self.sheet, self.number, self.k = sheet, number, k
        n, round_ = sheet.n, sheet.run.rounds[number - 1]
        self.loss, self.fit = sheet.loss.with_delta(round_.delta), sheet.fit(number - 1)
        residuals = round_.trees[k].targets.values
        size = sheet.error_size(number - 1) if self.loss.has_target_units else 1.0
        spell = n.format("residual", residuals, size)
        subject = Subject(n.letters.residual, lambda row: spell(residuals[row]), spell, size)
        super().__init__(n, round_.trees[k], subject, sheet.learner(number, k))
        self.letter = n.letters.leaf

    def leaf_format(self) -> Format:
        sized = self.subject._replace(size=self.sheet.error_size(self.number - 1), format=Format(0))
        return mean_format(self.n, sized, self.leaf_values)

    def leaf_rule(self) -> Iterator[Block]:
        n, loss, r = self.n, self.loss, self.n.letters.residual
        errors = n.letters.target - n.letters.model
        weighted = "weighted " if has_weights(self.tree.targets) else ""
        aim = f"the step that most lowers its rows' {loss.name}"
        if loss.leaf_rule == "mean":
            yield n.say(f"A leaf's value is {aim}: their {weighted}mean residual.")
        elif loss.leaf_rule == "quantile":
            middle = f"the {weighted}{quantile_name(loss.share)} of "
            yield n.say(f"A leaf's value is {aim}: ", middle, errors, ", not the mean of ", r, ".")
        elif loss.leaf_rule == "huber":
            yield n.say(
                (f"A leaf's value approximates {aim}. It is the {weighted}median of ", errors),
                (", plus the mean distance from that, each clipped to ±", losses.DELTA, "."),
            )
        elif isinstance(loss, ClassLoss) and loss.hessian_formula:
            yield n.say(
                ("Residuals are not on the scale of ", n.letters.model),
                f", so a leaf can't be their mean. It approximates {aim} by one Newton step: "
                "their total, over the total of the second derivatives",
                ", scaled down because all the classes move at once" * (self.sheet.scores > 1),
                ":",
            )
            hessian = self.sheet.in_letters(loss.hessian_formula, I, n.letters.model[I])
            yield Equation(self.letter[J], self._scaled(self.summed(r[I]) / self.summed(hessian)))
        else:
            yield n.say(f"A leaf's value is {aim}, found by numerical search.")

    def summed(self, term: Expression) -> Expression:
        return Summation(NodeScores(self.n, self.root, self.subject).weighted(term))

    def leaf_working(self, node: PlacedNode, terms: Terms) -> _Working:
        if self.loss.leaf_rule == "mean":
            return super().leaf_working(node, terms)
        if self.loss.leaf_rule == "search":
            return [], None
        targets = self.tree.targets
        leaf = Leaf.of(self.fit, self.k, targets.values, targets.weights, terms.rows)
        if self.loss.leaf_rule == "newton":
            return self._newton(leaf, terms)
        return self._quantile(leaf, terms)

    def _quantile(self, leaf: Leaf, terms: Terms) -> _Working:
        """Huber's loss starts from the median too, and adds a step to it."""
        errors = self.loss.errors(leaf)
        spell = self.sheet.error_format(self.number - 1, errors)
        by_row = dict(zip(terms.rows.tolist(), errors, strict=True))
        share = self.loss.share
        middle = quantile(errors, leaf.w, share, self.n.settings.median)
        first, working = terms.quantile(lambda row: spell(by_row[row]), errors, share, middle)
        if not isinstance(self.loss, HuberLoss) or len(errors) == 1:
            return first, working
        distances = self.loss.clipped(errors - middle)
        spell = self.sheet.error_format(self.number - 1, [middle, *distances])
        clipped = dict(zip(terms.rows.tolist(), distances, strict=True))
        step = terms.mean(lambda row: spell(clipped[row]), distances, spell)
        return [*first, *self.n.work(_MEDIAN, working, spell(middle))], spell(middle) + step

    def leaf_columns(self, leaves: Sequence[PlacedNode]) -> list[Heading]:
        """Where a leaf isn't the mean residual, the two side by side."""
        if self.loss.leaf_rule == "mean":
            return []
        means = [node.record.summary.centre for node in leaves]
        spell = mean_format(self.n, self.subject, means, "impurity")
        return [answers(("Mean ", self.subject.letter), map(spell, means))]

    def _newton(self, leaf: Leaf, terms: Terms) -> _Working:
        hessians, formula = self.loss.hessians(leaf), self.loss.hessian_formula
        assert formula is not None
        if not hessians @ leaf.w > 0:
            return [self.n.say("The second derivatives total 0, so this leaf takes no step.")], None

        def hessian(row: int) -> Expression:
            if isinstance(self.loss, losses.ExponentialLoss):
                return self.subject.format(abs(self.tree.targets.values[row]))
            return self.sheet.in_numbers(formula, self.number - 1, self.k, row)

        top = terms.sum(self.subject.term, leaf.r, self.subject.format)
        bottom = terms.sum(hessian, hessians, self.n.format("gain", (), size=1))
        return [], self._scaled(top / bottom)

    def _scaled(self, step: Expression) -> Expression:
        classes = self.sheet.scores
        return Numeral(f"{classes - 1}/{classes}") * step if classes > 1 else step


class XGBoostTree(BoostedTree):
    def leaf_rule(self) -> Iterator[Block]:
        yield self.n.say("A leaf's weight is a Newton step, shrunk towards 0 by ", LAMBDA, ":")
        step = self.summed(self.subject.letter[I]) / (self.summed(HESSIAN[I]) + LAMBDA)
        yield Equation(self.letter[J], step)

    def leaf_working(self, node: PlacedNode, terms: Terms) -> _Working:
        if not node.record.summary.weight + self.n.settings.reg_lambda > 0:
            return [self.n.say("The cover is 0, so this leaf takes no step.")], None
        residual, cover = NodeScores(self.n, node, self.subject).similarity_parts(node.rows)
        return [], residual / cover

    def leaf_columns(self, leaves: Sequence[PlacedNode]) -> list[Heading]:
        covers = [node.record.summary.weight for node in leaves]
        return [answers("Cover", map(self.n.format("gain", covers), covers))]
