"""A round of AdaBoost.R2, where a row has a loss in place of being right or wrong."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from tracer.basics.arithmetic import round_half_away
from tracer.basics.expressions import Expression, Quantity, Summation, Symbol, call, total
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext
from tracer.document.blocks import Block, Equation
from tracer.narration.adaboost.rounds import LOSS, AdaBoostRound
from tracer.narration.figures.calculator import values_of
from tracer.narration.figures.notation import I, X
from tracer.narration.figures.printing import Format
from tracer.narration.narrator import Heading, answers
from tracer.narration.pieces import IN_BRIEF, Piece, StepPlan, merged
from tracer.narration.words import showing_rows
from tracer.scoring.losses import RELATIVE_LOSSES
from tracer.steps.nodes import PlacedNode

_LARGEST = Symbol("D")
_LOSS_RULES = {
    "absolute_error": _("Drucker's linear loss compares a row's error with the largest, {D}:"),
    "squared_error": _("Drucker's square loss compares a row's error with the largest, {D}:"),
    "exponential": _("Drucker's exponential loss compares a row's error with the largest, {D}:"),
}


class RegressionRound(AdaBoostRound):
    @property
    def error(self) -> Quantity:
        """In brief it has the weights' digits, and any more that the working of α needs."""
        n, usual = self.n, super().error
        if not n.is_brief or n.settings.digits:
            return usual
        usual = Quantity(usual.value, max(usual.places, self.weight.places))
        if self.round.verdict != "useful":
            return usual
        say = round_half_away(self.alpha.value, self.alpha.places)
        for finer in (Quantity(usual.value, usual.places + extra) for extra in range(3)):
            redone = values_of(self._alpha_of(n.printer.numeral(finer)))
            if redone and round_half_away(redone[0], self.alpha.places) == say:
                return finer
        return usual

    def loss_pieces(self) -> list[Piece]:
        piece = partial(Piece, self.place)
        return [
            piece("loss_rule", _("The formula for a row's loss"), self._loss_rule, topic="loss"),
            piece("losses", _("The working of some rows' losses"), self._losses),
        ]

    def in_one_table(
        self, grown: Sequence[StepPlan], drawing: StepPlan, figures: Sequence[StepPlan]
    ) -> Iterator[StepPlan]:
        """The tree, the table of the rows, and then the working that reads from that."""
        # A stump's narrow table of splits stands beside it. Any other tree has its losses there.
        is_beside = "splits" in grown[-1].panels and len(self.round.tree.leaves()) <= 2
        leads = {"leaf_values": _("A leaf predicts the mean of the rows drawn into it:")}
        if is_beside:
            *grown, splits = grown
            whole = merged([splits, drawing, *figures], None, "splits", "tree")
        else:
            whole = merged([drawing, *figures], None, "tree", "leaf_values losses")

        def led(piece: Piece) -> list[Block]:
            blocks = list(piece.make())
            return [*self.lead(leads[piece.word]), *blocks] if blocks else []

        pieces = [p._replace(make=partial(led, p)) if p.word in leads else p for p in whole.pieces]
        pieces.sort(key=lambda piece: piece.word not in whole.panels)
        summary = _("Each row's way from its error to its new weight")
        table = Piece(self.place, "row_table", summary, self._whole_table, IN_BRIEF)
        pieces.insert([piece.word for piece in pieces].index("outputs"), table)
        yield from (*grown, whole._replace(pieces=pieces))

    @cached_property
    def _size(self) -> Format:
        return self.n.format("residual", self.round.error_sizes(self.n.problem), self.subject.size)

    def _whole_table(self) -> Iterator[Block]:
        n, round_, letters = self.n, self.round, self.n.letters.in_round(self.number)
        learner, sizes = letters.learner[self.number], round_.error_sizes(n.problem)

        def totalled(column: Heading, whole: Quantity | str = "") -> Heading:
            return column._replace(cells=[*column.cells, whole])

        distances = (self._size(sizes[row]) if round_.before[row] else "–" for row in n.rows)
        plain = [
            n.target_column(),
            n.column(learner, self.spell, self.outputs),
            answers(call("abs", letters.target - learner), distances),
            self.loss_column(),
            n.column(letters.weight, self.weight, round_.before, is_answer=False),
        ]
        term = Format(self.error.places)
        terms = n.column(letters.weight * LOSS, term, round_.weighted_losses)
        columns = [
            Heading(_("Row"), [*map(n.number, n.rows), _("Total")], align="right"),
            *map(totalled, plain),
            totalled(terms, term(n.replaced.get(self.place.of(Kind.ERROR), round_.error))),
        ]
        if round_.verdict == "useful":
            columns += [
                totalled(self.raw_column(), self.raw(round_.normaliser)),
                totalled(self.new_column()),
            ]
        some = n.left_out(len(n.rows), showing_rows(len(n.data)))
        yield n.table(columns, some and in_turn(some, _("The totals are over all the rows.")))

    def _loss_rule(self) -> Iterator[Block]:
        n, letters = self.n, self.n.letters
        yield n.say(_LOSS_RULES[n.settings.loss].filled(D=_LARGEST))
        error = call("abs", letters.target[I] - letters.learner[letters.round](X[I]))
        yield Equation(LOSS[I], RELATIVE_LOSSES[n.settings.loss].formula(error / _LARGEST))
        said = _("{D} and {error} are taken over every row that has weight, drawn or not.")
        scale = _("Each tree is measured against its own {D}, so a poor one can have a low error.")
        yield n.say(in_turn(said.filled(D=_LARGEST, error=letters.error), scale.filled(D=_LARGEST)))

    def _unsplittable(self) -> Iterator[Block]:
        """A sample may lack every row that a feature would set apart."""
        n = self.n
        if self.has_one_table and n.is_small and self.round.sample is not None:
            varying = PlacedNode.root(n.problem, self.round.tree).varying_features()
            if names := [one.name for at, one in enumerate(n.data.features) if at not in varying]:
                said = ngettext(
                    "{names} does not vary in this sample, and so offers no split.",
                    "{names} do not vary in this sample, and so offer no split.",
                    len(names),
                )
                yield n.answer(said.filled(names=listed(names)))

    def _losses(self) -> Iterator[Block]:
        n, round_, sizes = self.n, self.round, self.round.error_sizes(self.n.problem)
        relative = RELATIVE_LOSSES[n.settings.loss].formula

        def size(row: int) -> Expression:
            return call("abs", n.target(row) - self.spell(self.outputs[row]))

        worst = max(range(len(sizes)), key=lambda row: (sizes[row], round_.before[row] > 0))
        largest = self._size(sizes[worst])
        yield from self._unsplittable()
        said = _("The tree is tried on every row. Its largest error sets the scale:")
        yield from self.lead(said, _("The tree's largest error, over all the rows:"))
        yield from n.work(_LARGEST, size(worst), largest)
        if round_.sample is not None and worst not in round_.sample and sizes.any():
            said = _("That is on row {row}, which the tree never saw.", row=n.number(worst))
            yield from self.lead(said, said)
        examples = self.examples if self.has_one_table else ()
        for row in n.worked_rows(self.place, Kind.RELATIVE_LOSS, *examples) if sizes.any() else ():
            yield from self.lead(_("The loss of row {row} is then:", row=n.number(row)))
            working = relative(size(row) / largest) if round_.before[row] > 0 else None
            address = n.address(self.place, row, Kind.RELATIVE_LOSS)
            result = self.loss(round_.losses[row])
            yield from n.work(LOSS[n.number(row)], working, result, address=address)
        yield from self.lead(_("The losses and weights are in the table."))

    def error_formula(self) -> tuple[Sentence, Expression]:
        weight = self.n.letters.in_round(self.n.letters.round).weight
        said = _("A learner's error is the weighted total of the losses:")
        return said, Summation(weight[I] * LOSS[I])

    def error_working(self) -> Iterator[Block]:
        n, before = self.n, self.round.before
        # In brief it is written out at most once. Otherwise its terms are read from the table.
        is_tabled = n.is_brief and not n.is_example("mean loss of a learner", self.place)
        is_tabled = is_tabled or self.has_one_table
        working: Expression | None = None
        if len(n.data) <= n.room.terms and not is_tabled:
            losses = {row: self.loss(self.round.losses[row]) for row in n.rows}
            if (before == before[0]).all():
                working = self.weight(before[0]) * total(losses.values())
            else:
                working = total(self.weight(before[row]) * loss for row, loss in losses.items())
        is_new = not n.is_tight or n.once("error") or is_tabled
        formula = Summation(n.letters.in_round(self.number).weight[I] * LOSS[I])
        said = _("The table's total of the weighted losses is the error, which gives the say:")
        yield from self.lead(said, _("The table's totals give:"))
        yield from self._error(working, formula if is_new and not self.is_terse else None)
