"""What XGBoost adds to gradient boosting: Hessians, and a penalty on the leaves' weights."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.expressions import HALF, Derivative, Expression, Relation, Summation, Symbol
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn
from tracer.document.blocks import Block, Equation
from tracer.narration.boosting.leaves import BoostedTree, Working
from tracer.narration.boosting.rounds import BoostingRound
from tracer.narration.boosting.story import BoostStory
from tracer.narration.figures.notation import I, J, X
from tracer.narration.figures.printing import constant, times
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import Heading, answers
from tracer.narration.pieces import IN_BRIEF, Piece, StepPlan
from tracer.narration.tree.gains import HESSIAN, LAMBDA, NodeScores
from tracer.narration.tree.pruning import weak_gain_rule
from tracer.scoring.averages import weighted_total
from tracer.steps.nodes import PlacedNode

_GAMMA = Symbol("γ")


class XGBoostTree(BoostedTree):
    is_plain_mean = has_own_criterion = False

    def _scoring(self) -> Iterator[Block]:
        yield from super()._scoring()
        if self.n.is_handout and self.n.settings.min_split_loss:
            yield self.n.say(weak_gain_rule(self.n))

    def leaf_rule(self) -> Iterator[Block]:
        yield self.n.say(
            _("A leaf's weight is a Newton step, shrunk towards 0 by {penalty}:", penalty=LAMBDA)
        )
        step = self.summed(self.subject.letter[I]) / (self.summed(HESSIAN[I]) + LAMBDA)
        yield Equation(self.letter[J], step)
        if self.n.is_handout:
            w, cover = self.letter, self.summed(HESSIAN[I]) + LAMBDA
            said = _(
                "For a leaf of weight {w}, the penalised loss changes by about {change}. That is "
                "least at {best}, where it is minus half the leaf's similarity.",
                w=w,
                change=-(w * self.summed(self.subject.letter[I])) + HALF * cover * w**2,
                best=w[J],
            )
            yield self.n.say(said)

    def leaf_working(self, node: PlacedNode, terms: Terms) -> Working:
        if not node.record.summary.weight + self.n.settings.reg_lambda > 0:
            return [self.n.say(_("The cover is 0, so this leaf takes no step."))], None
        residual, cover = NodeScores(self.n, node, self.subject).similarity_parts(node.rows)
        return [], residual / cover

    def short_working(self, node: PlacedNode, terms: Terms) -> Expression | None:
        n, leaf, cover = self.n, self.leaf_of(terms), node.record.summary.weight
        penalty, residual = n.settings.reg_lambda, weighted_total(leaf.r, leaf.w)
        bottom = n.format("gain", [cover])(cover) + constant(penalty)
        return self.subject.format(residual) / bottom if cover + penalty > 0 else None

    def leaf_columns(self, leaves: Sequence[PlacedNode]) -> list[Heading]:
        covers = [node.record.summary.weight for node in leaves]
        # Translators: XGBoost's term for the total of the Hessians.
        return [answers(_("Cover"), map(self.n.format("gain", covers), covers))]


class XGBoostRound(BoostingRound):
    @property
    def _doubling(self) -> int:
        return self.n.problem.conventions.hessian_factor(len(self.trees))

    def residual_formulas(self) -> Iterator[Block]:
        yield from super().residual_formulas()
        n, letters = self.n, self.n.letters
        if not n.is_tight:
            gradient = Relation(Symbol("g"), "=", -letters.residual)
            yield n.say(_("XGBoost writes the gradient as {g}.", g=gradient))
        if self._doubling == 2:
            yield n.say(_("The Hessian is the second derivative, doubled for many classes:"))
        else:
            yield n.say(_("The Hessian is the second derivative:"))
        score = letters.model[letters.round - 1](X[I])
        curve = self.sheet.in_letters(self.loss.hessian_formula or constant(1), I, score)
        second = times(self._doubling, Derivative(letters.loss, letters.model, 2))
        yield Equation(HESSIAN[I], Relation(second, "=", times(self._doubling, curve)))

    def residual_examples(self, k: int) -> Iterator[Block]:
        yield from super().residual_examples(k)
        n, tree, formula = self.n, self.trees[k].tree, self.loss.hessian_formula
        hessians = tree.targets.hessians
        if formula is None or hessians is None:
            return
        spell = n.format("gain", hessians)
        for row in n.worked_rows(tree.place, Kind.HESSIAN):
            curve = self.sheet.in_numbers(formula, self.number - 1, k, row)
            working, result = times(self._doubling, curve), spell(hessians[row])
            address = n.address(tree.place, row, Kind.HESSIAN)
            yield from n.work(HESSIAN[n.number(row)], working, result, address=address)

    def residual_columns(self, k: int) -> Iterator[Heading]:
        yield from super().residual_columns(k)
        hessians = self.trees[k].tree.targets.hessians
        # The rule has said that they are all 1.
        if not (self.n.is_tight and self.is_squared and np.all(hessians == 1)):
            yield self.n.column(HESSIAN, self.n.format("gain", hessians), hessians)


class XGBoostStory(BoostStory):
    title, tree_type, round_type = _("XGBoost"), XGBoostTree, XGBoostRound

    def loss_conventions(self) -> Iterator[Sentence]:
        yield from super().loss_conventions()
        penalty = self.n.equals(LAMBDA, constant(self.n.settings.reg_lambda))
        yield _("XGBoost's penalty on leaf weights is {penalty}.", penalty=penalty)
        if self.n.is_handout and self.n.settings.min_split_loss:
            price = self.n.equals(_GAMMA, constant(self.n.settings.min_split_loss))
            yield _("Each further leaf must be paid for by a gain of {price}.", price=price)
        yield self._half_in_gain()

    def plan_start(self) -> Iterator[StepPlan]:
        (plan,) = super().plan_start()
        loss, *others = plan.pieces
        summary = _("The penalty on a tree")
        penalty = Piece(RUN, "penalty", summary, self._penalty, IN_BRIEF, "penalty")
        yield plan._replace(pieces=[loss, penalty, *others]) if self.n.is_handout else plan

    def _penalty(self) -> Iterator[Block]:
        """Where the gain isn't halved, γ is twice the price of a leaf."""
        n, leaves = self.n, Symbol("T")
        said = _(
            "To keep a tree simple, XGBoost adds a penalty on its {T} leaves and their weights:"
        )
        penalty: Expression = HALF * LAMBDA * Summation(n.letters.leaf[J] ** 2, J)
        if n.settings.min_split_loss:
            penalty = times(1 if n.settings.halve_gain else 0.5, _GAMMA * leaves) + penalty
        else:
            said = _("To keep a tree's steps small, XGBoost adds a penalty on its leaves' weights:")
        yield from (n.say(said.filled(T=leaves)), Equation(Symbol("Ω"), penalty))

    def fine_points(self) -> list[Sentence]:
        return [*super().fine_points(), self._half_in_gain()]

    def _half_in_gain(self) -> Sentence:
        if self.n.settings.halve_gain:
            return _("The gain has a factor of ½, as in Chen and Guestrin's formula.")
        said = _(
            "Chen and Guestrin's formula halves the gain. Like the XGBoost library, we do not."
        )
        twice = _("So our {price} is twice theirs.", price=_GAMMA)
        has_price = self.n.is_handout and self.n.settings.min_split_loss
        return in_turn(said, twice if has_price else None) or said
