"""How boosting's solution ends: the trees' sum, why it stopped, and what it predicts."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Expression, Quantity, Summation, Symbol, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import _, ngettext
from tracer.document.blocks import Block, Equation, side_by_side
from tracer.narration.boosting.figures import Scoresheet
from tracer.narration.boosting.leaves import BoostedTree
from tracer.narration.boosting.rounds import is_level
from tracer.narration.boosting.start import probability_working
from tracer.narration.figures.notation import X
from tracer.narration.figures.printing import constant
from tracer.narration.figures.sums import written_out
from tracer.narration.pictures.charts import builds_a_curve
from tracer.narration.story import Story
from tracer.narration.words import rows_phrase
from tracer.scoring import losses
from tracer.scoring.averages import total_of

_TREES_NAMED = 3
# A share of one whole step, and of the starting loss.
_LITTLE = Fraction(1, 3)


class Ending:
    """`tree` gives a tree's story from its round and its score."""

    def __init__(
        self, story: Story, sheet: Scoresheet, tree: Callable[[Scoresheet, int, int], BoostedTree]
    ) -> None:
        self.story, self.sheet, self._tree = story, sheet, tree
        self.n, self.run, self.last = sheet.n, sheet.run, len(sheet.run.rounds)

    def rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        if n.is_tight and self.last > 1:
            yield n.say(_("The model adds the trees to the start:"))
        elif n.is_tight:
            yield n.say(_("The model is the start and one step:"))
        every = Summation(letters.learner[letters.round](X), letters.round)
        trees = every if self.last > 1 else letters.learner[1](X)
        yield Equation(letters.model[self.last](X), letters.model[0] + letters.rate * trees)

    def _fitted(self, k: int) -> Equation:
        """The same sum, with this run's start and rate."""
        sheet, m = self.sheet, self.n.letters.round
        terms: list[Expression] = [Summation(sheet.learner(m, k)(X), m)]
        if self.last <= _TREES_NAMED:
            terms = [sheet.learner(number + 1, k)(X) for number in range(self.last)]
        start, rate = sheet.score_format(0)(self.run.init[k]), self.n.settings.learning_rate
        whole = start + constant(rate) * total(terms) if rate != 1 else total([start, *terms])
        return Equation(sheet.model(self.last, k)(X), self.n.printer.printed(whole))

    def blocks(self) -> Iterator[Block]:
        n, run, sheet = self.n, self.run, self.sheet
        # The one update is the whole model, and has had its slide.
        is_worked = n.is_brief and self.last == 1 and n.is_for_slides
        if is_worked and not (run.has_converged or n.data.classes):
            return
        if run.has_converged or not n.is_brief:
            yield self._why_it_stopped()
        # A score that was given along the way is no longer the sum of its trees.
        is_a_sum = not any(address.kind is Kind.PREDICTION for address in n.replaced)
        # A short sum is plain from the rounds above it.
        is_short = n.is_handout and self.last <= _TREES_NAMED and not self._may_drift
        rows = self._examples() if is_a_sum and not (is_worked or is_short) else []
        sums = [block for row in rows for block in self._row_sums(row)]
        if n.is_tight and not is_a_sum:
            yield n.say(_("With a given score, the model is no longer the sum of its trees."))
        elif self._may_drift and rows:
            yield from self._fitted_model() if n.is_handout else self.rule()
            said = _("We carry the rounded {F} from round to round, so for example:")
            yield from (n.say(said.filled(F=n.letters.model)), *sums)
        elif n.is_handout and rows:
            said = _("This is the fitted model, and what it gives for row {row}:")
            yield n.say(said.filled(row=n.number(rows[0])))
            yield side_by_side(*map(self._fitted, range(sheet.scores)), *sums)
        else:
            yield from self._fitted_model() if n.is_handout else (*self.rule(), *sums)
        if sheet.scores > 1:
            yield n.say(_("The class with the highest score, and so probability, is predicted."))
        elif n.data.classes:
            name = n.class_name(n.problem.positive_class)
            said = _("A score above 0, which is a probability above ½, predicts class {name}.")
            yield n.say(said.filled(name=name))
        if n.data.classes or not n.is_tight or n.settings.show_rounds:
            yield from self.story.predictions(n.data, run.fitted)
        elif n.is_handout:
            yield from self._outcome()

    def _fitted_model(self) -> Iterator[Block]:
        yield self.n.say(_("The fitted model is:"))
        lines = list(map(self._fitted, range(self.sheet.scores)))
        yield side_by_side(*lines) if lines[1:] else lines[0]

    def _outcome(self) -> Iterator[Block]:
        n, sheet, rounds = self.n, self.sheet, self.run.rounds
        before, after = rounds[0].loss_before, rounds[-1].loss
        # The last round has just listed them, and a curve's picture sets them beside the targets.
        if not (n.is_small and builds_a_curve(self.story)):
            yield n.say(_("These are its predictions:"))
            name, scores = sheet.model(self.last, 0), rounds[-1].fit.F[0]
            predicted = n.column(name, sheet.score_format(self.last), scores)
            yield n.row_table(n.target_column(), predicted, may_turn=True)
        # Huber's loss changes with each round's threshold.
        if self.last > 1 and rounds[0].delta is None and not is_level(before, after):
            spell = n.printer.told_apart(before, after, sheet.loss_format(self.last))
            said = _("In all, the {measure} has gone from {before} to {after}.")
            yield n.answer(
                said.filled(measure=sheet.mean_loss, before=spell(before), after=spell(after))
            )
        # Only if the loss falls at a fair pace, and no price for leaves can bring it to a halt.
        steps = n.settings.learning_rate * self.last
        is_slow = steps < _LITTLE and not n.settings.min_split_loss
        if is_slow and before * _LITTLE < after < before * (1 - steps * _LITTLE):
            yield n.answer(
                _("The fit is still rough: with steps this small, many more rounds are usual.")
            )
        if type(sheet.loss) is losses.AbsoluteLoss:
            yield from self._lone_rows()

    def _lone_rows(self) -> Iterator[Block]:
        """Medians ignore an outlier only while it shares a leaf."""
        n, fit = self.n, self.run.rounds[-1].fit
        leaves = self._tree(self.sheet, self.last, 0).root.leaves()
        lone = [leaf.rows[0] for leaf in leaves if len(leaf.rows) == 1]
        if exact := [n.number(row) for row in lone if fit.F[0, row] == fit.y[0, row]]:
            said = _(
                "The last tree fits {rows} exactly: a row that is alone in its leaf is its own "
                "median, even if it is an outlier."
            )
            yield n.answer(said.filled(rows=rows_phrase(sorted(exact))))

    def _examples(self) -> list[int]:
        """The row that round 1 followed."""
        n = self.n
        followed = self._tree(self.sheet, 1, 0).followed if n.is_tight else []
        return followed or n.examples(n.rows)

    @property
    def _may_drift(self) -> bool:
        arithmetic = self.n.problem.arithmetic
        return arithmetic.is_hand and arithmetic.places("prediction") is not None and self.last > 1

    def _row_sums(self, row: int) -> Iterator[Block]:
        n, sheet = self.n, self.sheet
        matrix, point, spell = (
            n.problem.matrix[:, [row]],
            sheet.point(row),
            sheet.score_format(self.last),
        )
        address = None if n.data.classes else n.address(RUN, row, Kind.PREDICTION)
        for k, score in enumerate(self.run.rounds[-1].fit.F[:, row]):
            before = spell(sheet.fit(self.last - 1).F[k, row])
            yield from self.row_sum(matrix, k, point, before, spell(score), address)
        if (fit := sheet.fit(self.last)).p is not None and n.is_handout and sheet.scores == 1:
            working = probability_working(sheet, fit.F[:, row], 0, spell)
            result = sheet.probability_format(self.last)(fit.p[0, row])
            yield from n.work(sheet.probability(self.last, 0)(point), working, result)

    def _why_it_stopped(self) -> Block:
        n, fall = self.n, self.run.rounds[-1].fall
        if not self.run.has_converged:
            return n.say(
                ngettext(
                    "Boosting stops at {count} round, the number asked for.",
                    "Boosting stops at {count} rounds, the number asked for.",
                    self.last,
                )
            )
        if fall > 0:
            said = _(
                "Round {number} lowers the loss by {change}, which is less than {least}, so "
                "boosting stops there."
            )
        elif fall < 0:
            said = _("Round {number} raises the loss by {change}, so boosting stops there.")
        else:
            said = _("Round {number} leaves the loss as it was, so boosting stops there.")
        least = n.settings.tol or 0
        spell = n.printer.told_apart(
            abs(float(fall)), float(least), n.format("loss", (), size=fall)
        )
        return n.answer(
            said.filled(number=self.last, change=spell(abs(fall)), least=constant(least))
        )

    def row_sum(
        self,
        matrix: Array,
        k: int,
        point: Symbol,
        before: Quantity,
        result: Quantity,
        address: Address | None,
    ) -> list[Block]:
        """F₀ + ν Σ h for one row. On paper each round is rounded, so there it is the last step."""
        n, sheet, last = self.n, self.sheet, self.last
        name, rate = sheet.model(last, k)(point), constant(n.settings.learning_rate)
        if n.problem.arithmetic.is_hand:
            step = sheet.model(last - 1, k)(point) + n.letters.rate * sheet.learner(last, k)(point)
            output = self.run.rounds[-1].trees[k].predict(matrix)[0]
            working = before + rate * self._tree(sheet, last, k).format(output)
            return n.work(name, working, result, None if n.is_handout else step, address)
        whole = self._start_and_trees(matrix, k, result.places)
        return n.work(name, whole, result, address=address)

    def _start_and_trees(self, matrix: Array, k: int, places: int) -> Expression:
        n, sheet = self.n, self.sheet
        outputs = [round_.trees[k].predict(matrix)[0] for round_ in self.run.rounds]
        leaves = (self._tree(sheet, m, k).format(h) for m, h in enumerate(outputs, start=1))
        trees = written_out(n, leaves) or Quantity(total_of(np.array(outputs)), places)
        return sheet.score_format(0)(self.run.init[k]) + constant(n.settings.learning_rate) * trees
