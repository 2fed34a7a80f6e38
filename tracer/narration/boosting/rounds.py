"""One round of boosting, around its trees: the pseudo-residuals before, and the update after."""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Derivative, Expression, Relation, Symbol, Words, call
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.bagging.story import sample_blocks
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.leaves import BoostedTree
from tracer.narration.boosting.start import probability_working, quantile_name
from tracer.narration.common.scores import score_name
from tracer.narration.figures.notation import I, X
from tracer.narration.figures.printing import EXTRA_PLACES, Format, constant, fewest_places, times
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import Heading, Narrator, Part
from tracer.narration.tree.gains import HESSIAN
from tracer.scoring import losses
from tracer.scoring.losses import AbsoluteLoss, SquaredLoss


class BoostingRound:
    def __init__(self, sheet: Scoresheet, number: int, trees: Sequence[BoostedTree]) -> None:
        self.sheet, self.n, self.number, self.trees = sheet, sheet.n, number, trees
        self.round, self.prefix = sheet.run.rounds[number - 1], addresses.in_round(number)
        self.before, self.loss = sheet.fit(number - 1), trees[0].loss
        self.is_squared = isinstance(self.loss, SquaredLoss)
        self.has_corner = isinstance(self.loss, AbsoluteLoss) and self.round.delta is None

    def steps(self) -> Iterator[Step]:
        n, sample = self.n, self.round.sample
        if sample is not None:
            blocks = (
                *sample_blocks(n, self.prefix, sample, "without replacement"),
                n.say("Only these rows shape the tree and its leaves, but every row is updated."),
            )
            yield Step(f"{self.prefix}sample", ("Subsample",), blocks, tuple(n.numbers(sample)))
        for k, tree in enumerate(self.trees):
            title = "Pseudo-residuals" + self._for_class(k)
            yield Step(f"{tree.tree.prefix}residuals", (title,), tuple(self._residuals(k)))
            yield from tree.steps()
        yield Step(f"{self.prefix}update", ("Update",), (*self._update(), *self._loss()))

    def _for_class(self, k: int) -> str:
        return f" for {self.n.class_name(k)}" if len(self.trees) > 1 else ""

    def _residuals(self, k: int) -> Iterator[Block]:
        n, sheet, tree, last = self.n, self.sheet, self.trees[k], self.number - 1
        targets, formula = tree.tree.targets, self.loss.residual_formula
        yield from self._delta()
        if n.once("residuals"):
            yield from self._residual_formulas()
        errors = self.loss.errors(self.before)[k]
        for row in n.worked_rows(tree.tree.prefix, "residual"):
            working = formula and sheet.in_numbers(formula, last, k, row, self.round.delta)
            name = n.letters.residual[n.number(row)]
            result = tree.subject.format(targets.values[row])
            address = n.address(tree.tree.prefix, row, "residual")
            is_corner = self.has_corner and errors[row] == 0
            yield from n.work(name, None if is_corner else working, result, address=address)
        yield from self._hessians(k)
        yield n.row_table(*n.feature_columns(), *n.weight_columns(), *self._residual_columns(k))

    def _residual_columns(self, k: int) -> Iterator[Heading]:
        n, sheet, tree, last = self.n, self.sheet, self.trees[k], self.number - 1
        targets = tree.tree.targets
        yield Heading(n.letters.target, [sheet.target(k, row) for row in n.rows])
        yield self._old_scores(k)
        if self.before.p is not None and not isinstance(self.loss, losses.ExponentialLoss):
            spell = sheet.probability_format(last)
            yield n.column(sheet.probability(last, k), spell, self.before.p[k], is_answer=False)
        if isinstance(self.loss, AbsoluteLoss):
            header, errors = n.letters.target - sheet.model(last, k), self.loss.errors(self.before)
            yield n.column(header, sheet.error_format(last, errors[k]), errors[k])
        yield n.column(n.letters.residual, tree.subject.format, targets.values)
        if targets.hessians is not None:
            yield n.column(HESSIAN, n.format("gain", targets.hessians), targets.hessians)

    def _old_scores(self, k: int) -> Heading:
        last = self.number - 1
        name, spell = self.sheet.model(last, k), self.sheet.score_format(last)
        return self.n.column(name, spell, self.before.F[k], is_answer=False)

    def _residual_formulas(self) -> Iterator[Block]:
        n, letters, loss = self.n, self.n.letters, self.loss
        yield n.say(
            "The pseudo-residual is the negative gradient of the loss: the way that ",
            (letters.model, " should move. The next tree is fitted to it, not to "),
            (letters.target, "."),
        )
        score = letters.model[letters.round - 1](X[I])
        slope = -Derivative(letters.loss, letters.model)
        formula = loss.residual_formula and self.sheet.in_letters(loss.residual_formula, I, score)
        yield Equation(letters.residual[I], Relation(slope, "=", formula) if formula else slope)
        if self.has_corner:
            yield n.say(corner_rule(n))
        if self.round.tree.targets.hessians is not None:
            yield n.say(
                "XGBoost writes the gradient as ",
                Relation(Symbol("g"), "=", -letters.residual),
                ". The Hessian is the second derivative",
                ", which it doubles for many classes:" if len(self.trees) > 1 else ":",
            )
            curve = self.sheet.in_letters(loss.hessian_formula or constant(1), I, score)
            second = times(self._doubling(), Derivative(letters.loss, letters.model, 2))
            yield Equation(HESSIAN[I], Relation(second, "=", times(self._doubling(), curve)))

    def _doubling(self) -> int:
        return 2 if len(self.trees) > 1 else 1

    def _hessians(self, k: int) -> Iterator[Block]:
        n, tree, formula = self.n, self.trees[k].tree, self.loss.hessian_formula
        hessians = tree.targets.hessians
        if formula is None or hessians is None:
            return
        spell = n.format("gain", hessians)
        for row in n.worked_rows(tree.prefix, "hessian"):
            curve = self.sheet.in_numbers(formula, self.number - 1, k, row)
            working, result = times(self._doubling(), curve), spell(hessians[row])
            address = n.address(tree.prefix, row, "hessian")
            yield from n.work(HESSIAN[n.number(row)], working, result, address=address)

    def _delta(self) -> Iterator[Block]:
        n, delta, last = self.n, self.round.delta, self.number - 1
        if delta is None:
            return
        sizes = np.abs(self.loss.errors(self.before)[0])
        share = n.problem.arithmetic.number(n.settings.quantile)
        spell = self.sheet.error_format(last, [delta, *sizes])
        size = call("abs", n.letters.target - self.sheet.model(last, 0))
        middle = quantile_name(share)
        yield n.say("The threshold ", losses.DELTA, f" is the {middle} of ", size, ".")
        terms = Terms.of_training_rows(n)
        exact = self.loss.next_delta(self.before, n.problem.weights)
        values = sizes[terms.rows]
        first, working = terms.quantile(lambda row: spell(sizes[row]), values, share, exact)
        yield from first
        yield from n.work(losses.DELTA, working, spell(delta), address=f"{self.prefix}delta")

    def _update(self) -> Iterator[Block]:
        n = self.n
        if n.once("update"):
            yield from self._update_formula()
        outputs = [tree.tree.predict(n.problem.matrix) for tree in self.trees]
        moved_most = int(n.rows[np.abs(outputs[0][n.rows]).argmax()])
        for k, output in enumerate(outputs):
            yield from self._new_scores(k, output, moved_most)
        yield from self._probabilities(moved_most)
        for k, output in enumerate(outputs):
            yield n.row_table(*self._update_columns(k, output))

    def _update_formula(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        m, rate = letters.round, letters.rate
        yield n.say("Each row moves by its leaf's value, times the learning rate ", rate, ":")
        change = rate * letters.learner[m](X)
        yield Equation(letters.model[m](X), letters.model[m - 1](X) + change)

    def _new_scores(self, k: int, output: Array, example: int) -> Iterator[Block]:
        n, sheet, m, tree = self.n, self.sheet, self.number, self.trees[k]
        for row in n.worked_rows(tree.tree.prefix, "prediction", example):
            name = sheet.model(m, k)(sheet.point(row))
            old = sheet.score_format(m - 1)(self.before.F[k, row])
            working = old + constant(n.settings.learning_rate) * tree.format(output[row])
            result = sheet.score_format(m)(self.round.fit.F[k, row])
            address = n.address(tree.tree.prefix, row, "prediction")
            yield from n.work(name, working, result, address=address)

    def _probabilities(self, example: int) -> Iterator[Block]:
        n, sheet, m, fit = self.n, self.sheet, self.number, self.round.fit
        if fit.p is None:
            return
        for k, tree in enumerate(self.trees):
            for row in n.worked_rows(tree.tree.prefix, "probability", example):
                name = sheet.probability(m, k)(sheet.point(row))
                working = probability_working(sheet, fit.F[:, row], k, sheet.score_format(m))
                result = sheet.probability_format(m)(fit.p[k, row])
                address = n.address(tree.tree.prefix, row, "probability")
                yield from n.work(name, working, result, address=address)

    def _update_columns(self, k: int, output: Array) -> Iterator[Heading]:
        n, sheet, m, fit = self.n, self.sheet, self.number, self.round.fit
        learner, leaves = sheet.learner(m, k), self.trees[k].format
        yield self._old_scores(k)
        yield n.column(learner, leaves, output)
        if n.problem.rate != 1:
            scaled = n.problem.rate * output
            yield n.column(n.letters.rate * learner, self._scaled_format(leaves, scaled), scaled)
        yield n.column(sheet.model(m, k), sheet.score_format(m), fit.F[k])
        if fit.p is not None:
            yield n.column(sheet.probability(m, k), sheet.probability_format(m), fit.p[k])
        else:
            errors = self.loss.errors(fit)[k]
            spell = sheet.error_format(m - 1, errors)
            yield n.column(n.letters.target - sheet.model(m, k), spell, errors)
        if not self.is_squared and k == len(self.trees) - 1:
            header = "Loss, over all classes" if len(self.trees) > 1 else "Loss"
            yield n.column(header, self._loss_format(), self.round.losses)

    def _scaled_format(self, leaves: Format, scaled: Array) -> Format:
        """On paper the product is added unrounded, so there it is shown with all its places."""
        if not self.n.problem.arithmetic.is_hand:
            return self.n.format("prediction", scaled, self.sheet.error_size(self.number - 1))
        return max(leaves, fewest_places(scaled, leaves.places + EXTRA_PLACES))

    def _loss_format(self) -> Format:
        return self.n.format("loss", (), size=abs(self.round.loss) or abs(self.round.loss_before))

    def _loss(self) -> Iterator[Block]:
        n, sheet, m, round_ = self.n, self.sheet, self.number, self.round
        terms, spell = Terms.of_training_rows(n), self._loss_format()
        errors = self.loss.errors(round_.fit)[0]
        error = sheet.error_format(m - 1, errors)

        def term(row: int) -> Expression:
            return error(errors[row]) ** 2 if self.is_squared else spell(round_.losses[row])

        if not self.is_squared and self.loss.formula and (n.is_full or n.once("row loss")):
            for row in n.worked_rows(self.prefix, "loss"):
                name = n.letters.loss[n.number(row)]
                yield from n.work(name, self._row_loss(row), spell(round_.losses[row]))
        working = terms.mean(term, round_.losses[terms.rows], spell)
        address = f"{self.prefix}loss"
        yield from n.work(loss_name(sheet), working, spell(round_.loss), address=address)
        yield self._change_in_loss()

    def _change_in_loss(self) -> Block:
        n, before, after = self.n, self.round.loss_before, self.round.loss
        if np.isclose(float(after), float(before), rtol=1e-12, atol=0):
            return n.answer("The round leaves the loss as it was.")
        change = "falls" if after < before else "rises"
        spell = n.printer.told_apart(before, after, self._loss_format())
        return n.answer(f"The loss {change} from ", spell(before), " to ", spell(after), ".")

    def _row_loss(self, row: int) -> Expression:
        sheet, fit = self.sheet, self.round.fit
        assert self.loss.formula is not None
        if sheet.scores == 1:
            return sheet.in_numbers(self.loss.formula, self.number, 0, row, self.round.delta)
        own, spell = int(fit.y[:, row].argmax()), sheet.score_format(self.number)
        return -call("ln", probability_working(sheet, fit.F[:, row], own, spell))


def corner_rule(n: Narrator) -> Part:
    """For the absolute and quantile losses, which have no gradient at their lowest point."""
    values = {0: "0", 1: "that of a positive error", -1: "that of a negative error"}
    corner, value = n.equals(n.letters.target, n.letters.model), values[n.settings.zero_sign]
    return "At ", corner, f" the loss has a corner. There the pseudo-residual is {value}."


def loss_name(sheet: Scoresheet) -> Words:
    return score_name("MSE" if isinstance(sheet.loss, SquaredLoss) else "Mean loss", sheet.n.data)
