"""One round of boosting, around its trees: the pseudo-residuals before, and the update after."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from tracer.basics.addresses import Address
from tracer.basics.arithmetic import Array, Number
from tracer.basics.expressions import Derivative, Expression, Relation, Words, call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.leaves import BoostedTree
from tracer.narration.boosting.start import probability_working, quantile_name
from tracer.narration.common.samples import plan_sample
from tracer.narration.common.scores import score_name
from tracer.narration.figures.notation import I, X
from tracer.narration.figures.printing import (
    EXTRA_PLACES,
    Format,
    constant,
    fewest_places,
)
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import Heading, Narrator
from tracer.narration.pieces import Name, Piece, StepPlan, merged
from tracer.scoring import losses
from tracer.scoring.losses import AbsoluteLoss, SquaredLoss

# The most leaves of a tree that leaves room for two panels beside it.
_NARROW_TREE = 3

_CURVE_PLACES = 4


class BoostingRound:
    def __init__(self, sheet: Scoresheet, number: int, trees: Sequence[BoostedTree]) -> None:
        self.sheet, self.n, self.number, self.trees = sheet, sheet.n, number, trees
        self.round, self.place = sheet.run.rounds[number - 1], Address(round=number)
        self.before, self.loss = sheet.fit(number - 1), trees[0].loss
        self._has_own_slide = False
        self.is_squared = isinstance(self.loss, SquaredLoss)
        self.has_corner = isinstance(self.loss, AbsoluteLoss) and self.round.delta is None

    def plan(self) -> Iterator[StepPlan]:
        n, piece = self.n, partial(Piece, self.place)
        if (sample := self.round.sample) is not None:
            remark = _(
                "Only the subsample shapes the tree and its leaves, but every row is updated."
            )
            summary = _("What the subsample is for")
            use = piece("sample_rule", summary, lambda: [n.say(remark)], topic="subsample")
            drawn = _("Drawn without replacement: rows {rows}")
            yield plan_sample(n, self.number, sample, _("Subsample"), drawn, use)
        held: list[StepPlan] = []
        is_routine = n.is_brief and n.has_said("mean loss")
        # A first round's slides have one idea each.
        self._has_own_slide = n.is_for_slides and not is_routine
        shares_a_step = n.is_tight and len(self.trees) == 1 and not self._has_own_slide
        for k, tree in enumerate(self.trees):
            for plan in self._plan_tree(k, tree):
                if plan.name.word != "leaves" or not n.is_tight or self._has_own_slide:
                    yield plan
                    continue
                # The tree comes before the working of its leaves.
                own = [one for one in plan.pieces if one.word != "tree_data"]
                plan = plan._replace(pieces=sorted(own, key=lambda one: one.word != "tree"))
                if shares_a_step:
                    held.append(plan)
                else:
                    # The first leaf to be worked needs a whole line.
                    beside = ("tree", "leaf_values") if n.has_said("leaf") else ("tree",)
                    title = None if n.is_handout else plan.title
                    yield plan._replace(title=title, panels=beside)
        pieces = [
            piece("update_rule", _("How predictions move"), self._update_formula, topic="update"),
            piece("update_examples", _("The working of some new predictions"), self._update),
            piece("update", _("The table of old and new predictions"), self._update_tables),
            piece("loss", _("The loss after the round"), self._loss),
        ]
        panels = ("update_rule update_examples", "update") if self._has_own_slide else ()
        update = StepPlan(Name(self.place, "update"), _("Update"), pieces, panels=panels)
        yield self._with_update(held, update, is_routine) if held else update

    def _with_update(self, held: list[StepPlan], update: StepPlan, is_routine: bool) -> StepPlan:
        """The tree, its leaves' values and the table of the update stand abreast, in that order."""
        n, tree, steps = self.n, self.trees[0], [*held, update]
        title = None if n.is_brief else _("The tree {name} and the update", name=tree.name)
        if not (n.is_brief or n.has_said("update")):
            return merged(steps, title, "tree", "leaf_rule leaf_values")
        moves = "update_examples update" if is_routine else "update"
        is_long = self.loss.leaf_rule in ("newton", "huber")
        is_narrow = tree.short_lines and len(tree.leaf_values) <= _NARROW_TREE and not is_long
        beside = ("partition", "leaf_values", moves) if is_narrow else (f"leaf_values {moves}",)
        both = merged(steps, title, "tree", *beside)
        # The first round's example follows the table that it explains.
        below = ("loss",) if is_routine else ("update_examples", "loss")
        return both._replace(pieces=sorted(both.pieces, key=lambda one: one.word in below))

    def _plan_tree(self, k: int, tree: BoostedTree) -> Iterator[StepPlan]:
        """In brief, once the rules are told, the residuals stand beside their gains."""
        is_routine = self.n.is_brief and self.n.has_said("residuals")
        residuals, plans = self._plan_residuals(k), tree.plan()
        if not is_routine:
            yield residuals
            yield from plans
            return
        title = residuals.title if len(self.trees) > 1 else None
        residuals = residuals._replace(title=title)
        first = next(plan for plan in plans if plan.name.word != "scoring")
        if first.name.word == "splits":
            yield merged([residuals, first], title, "residual_examples residuals", "splits")
        else:
            yield from (residuals, first)
        is_later = k or self.n.has_said("mean loss")
        for plan in plans:
            yield plan._replace(title=None) if is_later and plan.name.word == "splits" else plan

    def _plan_residuals(self, k: int) -> StepPlan:
        place, title = self.trees[k].tree.place, _("Pseudo-residuals")
        if len(self.trees) > 1:
            title = _("Pseudo-residuals for {name}", name=self.n.class_name(k))
        piece = partial(Piece, place)
        pieces = [
            piece(
                "residual_rule",
                _("What a pseudo-residual is"),
                self.residual_formulas,
                topic="residuals",
            ),
            piece(
                "residual_examples",
                _("The working of some pseudo-residuals"),
                partial(self.residual_examples, k),
            ),
            piece(
                "residuals", _("The table of pseudo-residuals"), partial(self._residual_table, k)
            ),
        ]
        if self.round.delta is not None:
            pieces.insert(0, piece("delta", capitalised(Kind.DELTA.noun), self._delta))
        panels = ("residuals", "residual_rule residual_examples") if self.n.is_brief else ()
        return StepPlan(Name(place, "residuals"), title, pieces, panels=panels)

    @cached_property
    def outputs(self) -> list[Array]:
        return [tree.tree.predict(self.n.problem.matrix) for tree in self.trees]

    def residual_examples(self, k: int) -> Iterator[Block]:
        n, sheet, tree, last = self.n, self.sheet, self.trees[k], self.number - 1
        targets, formula = tree.tree.targets, self.loss.residual_formula
        errors = self.loss.errors(self.before)[k]
        if self._has_leads:
            said = _("Tree {tree} is fitted to the pseudo-residuals of {F}.")
            yield n.say(said.filled(tree=tree.name, F=sheet.model(last, k)))
        for row in n.worked_rows(tree.tree.place, Kind.RESIDUAL, *tree.followed):
            yield from self._lead(_("For row {row}:"), row)
            working = formula and sheet.in_numbers(formula, last, k, row, self.round.delta)
            name = tree.subject.letter[n.number(row)]
            result = tree.subject.format(targets.values[row])
            address = n.address(tree.tree.place, row, Kind.RESIDUAL)
            is_corner = self.has_corner and errors[row] == 0
            yield from n.work(name, None if is_corner else working, result, address=address)

    @property
    def _has_leads(self) -> bool:
        """In brief the rules were told earlier, so the figures need words of their own."""
        return self.n.is_brief and not self._has_own_slide

    def _lead(self, words: Sentence, row: int) -> list[Block]:
        return [self.n.say(words.filled(row=self.n.number(row)))] if self._has_leads else []

    def _residual_table(self, k: int) -> Iterator[Block]:
        n = self.n
        columns = *n.feature_columns(), *n.weight_columns(), *self.residual_columns(k)
        yield n.row_table(*columns, may_turn=not n.is_brief)

    def residual_columns(self, k: int) -> Iterator[Heading]:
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
        yield n.column(tree.subject.letter, tree.subject.format, targets.values)
        if n.is_handout and type(self.loss) is losses.LogLoss and targets.hessians is None:
            p, curves = sheet.probability(last, k), self.loss.hessians(self.before)[k]
            yield n.column(p * (1 - p), fewest_places(curves, _CURVE_PLACES), curves)

    def _old_scores(self, k: int) -> Heading:
        last = self.number - 1
        name, spell = self.sheet.model(last, k), self.sheet.score_format(last)
        return self.n.column(name, spell, self.before.F[k], is_answer=False)

    def residual_formulas(self) -> Iterator[Block]:
        n, letters, loss = self.n, self.n.letters, self.loss
        said = _("Tree {tree} is fitted to the pseudo-residual, the loss's negative gradient:")
        if self.has_corner:
            said = _("Tree {tree} is fitted to the pseudo-residual, the loss's negative gradient.")
        yield n.say(said.filled(tree=letters.learner[letters.round]))
        score = letters.model[letters.round - 1](X[I])
        slope = -Derivative(letters.loss, letters.model)
        formula = loss.residual_formula and self.sheet.in_letters(loss.residual_formula, I, score)
        yield from off_the_corner(n)
        yield Equation(
            letters.in_round(letters.round).residual[I],
            Relation(slope, "=", formula) if formula else slope,
        )
        if self.has_corner:
            yield n.say(corner_rule(n))

    def _delta(self) -> Iterator[Block]:
        n, delta, last = self.n, self.round.delta, self.number - 1
        assert delta is not None
        sizes = self.loss.sizes(self.before)
        share = n.problem.arithmetic.number(n.settings.quantile)
        spell = self.sheet.error_format(last, [delta, *sizes])
        size = call("abs", n.letters.target - self.sheet.model(last, 0))
        middle = quantile_name(share)
        yield n.say(
            _(
                "The threshold {delta} is the {average} of {errors}.",
                delta=losses.DELTA,
                average=middle,
                errors=size,
            )
        )
        terms = Terms.of_training_rows(n)
        exact = self.loss.next_delta(self.before, n.problem.weights)
        values = sizes[terms.rows]
        first, working = terms.quantile(lambda row: spell(sizes[row]), values, share, exact)
        yield from first
        yield from n.work(losses.DELTA, working, spell(delta), address=self.place.of(Kind.DELTA))

    def _update(self) -> Iterator[Block]:
        n, m = self.n, self.number
        scores = [one for k, h in enumerate(self.outputs) for one in self._new_scores(k, h)]
        yield from (*scores, *self._probabilities())
        if self._has_leads and not (scores or self.trees[0].short_lines):
            step, model = n.letters.rate * n.letters.learner[m], n.letters.model[m - 1]
            yield n.say(_("Adding {step} to {F} gives:", step=step, F=model))

    def _update_tables(self) -> Iterator[Block]:
        n, classes = self.n, enumerate(self.outputs)
        # Beside the rules that it follows from, there is no room for it.
        is_alone = (
            n.telling == "steps" and not n.is_for_slides and n.is_example("moves", self.place)
        )
        tables = [n.row_table(*self._update_columns(k, h), may_turn=is_alone) for k, h in classes]
        yield from [side_by_side(*tables)] if n.is_brief and tables[1:] else tables

    def _update_formula(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        m, rate = letters.round, letters.rate
        yield n.say(_("Each row moves by {rate} times its leaf's value:", rate=rate))
        change = rate * letters.learner[m](X)
        yield Equation(letters.model[m](X), letters.model[m - 1](X) + change)

    def _new_scores(self, k: int, output: Array) -> Iterator[Block]:
        n, sheet, m, tree = self.n, self.sheet, self.number, self.trees[k]
        for row in n.worked_rows(tree.tree.place, Kind.PREDICTION, *tree.followed):
            if not k:
                yield from self._lead(_("For row {row}, the update gives:"), row)
            name = sheet.model(m, k)(sheet.point(row))
            old = sheet.score_format(m - 1)(self.before.F[k, row])
            working = old + constant(n.settings.learning_rate) * tree.format(output[row])
            result = sheet.score_format(m)(self.round.fit.F[k, row])
            address = n.address(tree.tree.place, row, Kind.PREDICTION)
            yield from n.work(name, working, result, address=address)

    def _probabilities(self) -> Iterator[Block]:
        n, sheet, m, fit = self.n, self.sheet, self.number, self.round.fit
        if fit.p is None:
            return
        for k, tree in enumerate(self.trees):
            for row in n.worked_rows(tree.tree.place, Kind.PROBABILITY, *tree.followed):
                address = n.address(tree.tree.place, row, Kind.PROBABILITY)
                if self._holds_back_probabilities and address not in n.replaced:
                    continue
                name = sheet.probability(m, k)(sheet.point(row))
                working = probability_working(sheet, fit.F[:, row], k, sheet.score_format(m))
                result = sheet.probability_format(m)(fit.p[k, row])
                yield from n.work(name, working, result, address=address)

    @property
    def _holds_back_probabilities(self) -> bool:
        """Rounded, they would seem to contradict the losses. The next table has them."""
        return self.n.is_handout and self.n.problem.arithmetic.is_hand

    def _update_columns(self, k: int, output: Array) -> Iterator[Heading]:
        n, sheet, m, fit = self.n, self.sheet, self.number, self.round.fit
        learner, leaves = sheet.learner(m, k), self.trees[k].format
        if not n.is_tight or self._has_own_slide:
            yield self._old_scores(k)
        yield n.column(learner, leaves, output)
        if n.problem.rate != 1 and (not n.is_brief or self._has_own_slide):
            scaled = sheet.run.steps_taken(m, k)
            yield n.column(n.letters.rate * learner, self._scaled_format(leaves, scaled), scaled)
        yield n.column(sheet.model(m, k), sheet.score_format(m), fit.F[k])
        if fit.p is not None:
            if not self._holds_back_probabilities:
                yield n.column(sheet.probability(m, k), sheet.probability_format(m), fit.p[k])
        elif not n.is_tight or not (n.is_brief or self._errors_are_residuals):
            errors = self.loss.errors(fit)[k]
            spell = sheet.error_format(m - 1, errors)
            yield n.column(n.letters.target - sheet.model(m, k), spell, errors)
        if not self.is_squared and k == len(self.trees) - 1:
            header = _("Loss, over all classes") if len(self.trees) > 1 else _("Loss")
            yield n.column(header, sheet.loss_format(m), self.round.losses)

    @property
    def _errors_are_residuals(self) -> bool:
        """If so, the next round's table has them. On paper, a residual is rounded."""
        return self.is_squared and not self.n.problem.arithmetic.is_hand

    def _scaled_format(self, leaves: Format, scaled: Array) -> Format:
        """On paper the product is added unrounded, so there it is shown with all its places."""
        if not self.n.problem.arithmetic.is_hand:
            return self.n.format("prediction", scaled, self.sheet.error_size(self.number - 1))
        return max(leaves, fewest_places(scaled, leaves.places + EXTRA_PLACES))

    def _loss(self) -> Iterator[Block]:
        n, sheet, m, round_ = self.n, self.sheet, self.number, self.round
        terms, spell = Terms.of_training_rows(n), sheet.loss_format(m)
        errors = self.loss.errors(round_.fit)[0]
        error = sheet.error_format(m - 1, errors)

        def term(row: int) -> Expression:
            return error(errors[row]) ** 2 if self.is_squared else spell(round_.losses[row])

        rows = []
        if not self.is_squared and self.loss.formula and (n.is_full or n.once("row loss")):
            rows = n.worked_rows(self.place, Kind.LOSS, *self.trees[0].followed)
        for row in rows:
            if n.is_tight:
                yield n.say(
                    _("Row {row}'s loss, and the mean over all rows, are:", row=n.number(row))
                )
            name = n.letters.loss[n.number(row)]
            yield from n.work(name, self._row_loss(row), spell(round_.losses[row]))
        address = self.place.of(Kind.LOSS)
        if not n.is_tight or n.once("mean loss") or address in n.replaced:
            if n.is_tight and self.is_squared:
                yield n.say(
                    _("The errors {errors} give:", errors=n.letters.target - sheet.model(m, 0))
                )
            elif n.is_tight and not rows:
                yield n.say(_("Over all the rows:"))
            working = terms.mean(term, round_.losses[terms.rows], spell)
            yield from n.work(loss_name(sheet), working, spell(round_.loss), address=address)
        yield self._change_in_loss()

    def _change_in_loss(self) -> Block:
        n, before, after = self.n, self.round.loss_before, self.round.loss
        if is_level(before, after):
            return n.answer(_("The round leaves the loss as it was."))
        if after < before:
            change = _("The {measure} falls from {before} to {after}.")
        else:
            change = _("The {measure} rises from {before} to {after}.")
        spell = n.printer.told_apart(before, after, self.sheet.loss_format(self.number))
        change = change.filled(measure=self.sheet.mean_loss)
        return n.answer(change.filled(before=spell(before), after=spell(after)))

    def _row_loss(self, row: int) -> Expression:
        sheet, fit = self.sheet, self.round.fit
        assert self.loss.formula is not None
        if sheet.scores == 1:
            return sheet.in_numbers(self.loss.formula, self.number, 0, row, self.round.delta)
        own, spell = int(fit.y[:, row].argmax()), sheet.score_format(self.number)
        return -call("ln", probability_working(sheet, fit.F[:, row], own, spell))


def corner_rule(n: Narrator) -> Sentence:
    """For the absolute and quantile losses, which have no gradient at their lowest point."""
    rules = {
        0: _("At {corner} the loss has a corner. There the pseudo-residual is 0."),
        1: _(
            "At {corner} the loss has a corner. There the pseudo-residual is that of a positive "
            "error."
        ),
        -1: _(
            "At {corner} the loss has a corner. There the pseudo-residual is that of a negative "
            "error."
        ),
    }
    return rules[n.settings.zero_sign].filled(corner=n.equals(n.letters.target, n.letters.model))


def off_the_corner(n: Narrator) -> Iterator[Block]:
    """What must come before the pseudo-residual's formula, which doesn't hold at a corner."""
    loss = n.problem.loss
    if isinstance(loss, AbsoluteLoss) and not isinstance(loss, losses.HuberLoss):
        yield n.say(
            _("Wherever {unequal}:", unequal=Relation(n.letters.target, "≠", n.letters.model))
        )


def is_level(before: Number, after: Number) -> bool:
    return bool(np.isclose(float(after), float(before), rtol=1e-12, atol=0))


def loss_name(sheet: Scoresheet) -> Words:
    loss = sheet.loss
    name = _("MSE") if isinstance(loss, SquaredLoss) else _("Mean {loss}", loss=loss.name)
    return score_name(name, sheet.n.data)
