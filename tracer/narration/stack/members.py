"""A stack's members: fitted without each fold in turn, and at last to all the rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, in_turn, listed, ngettext
from tracer.document.blocks import Block, side_by_side
from tracer.narration.figures.notation import I, J, X, word_symbol
from tracer.narration.figures.printing import Format
from tracer.narration.figures.sums import Terms
from tracer.narration.narrator import SHOW_ALL, Heading, Narrator, Part, answers
from tracer.narration.pieces import ALWAYS, IN_STEPS, Piece, StepPlan, step_for
from tracer.narration.stack.models import ModelStory, Z, model_name
from tracer.narration.stack.roots import Roots
from tracer.narration.words import count_rows, row_list
from tracer.steps.families.stack import StackRun

_FOLDS_DRAWN = 6
WHY_OUT_OF_FOLD = _(
    "Had the members predicted their own training rows, the one that overfits most would "
    "be trusted most."
)


def showing_folds(count: int) -> Sentence:
    return ngettext("Showing {shown} of {count} fold", "Showing {shown} of {count} folds", count)


class Members:
    def __init__(
        self, n: Narrator, run: StackRun, models: Mapping[Address, ModelStory], spell: Format
    ) -> None:
        self.n, self.run, self.models, self.spell = n, run, models, spell
        self.draws_every_fold = n.is_small and len(run.folds) <= _FOLDS_DRAWN
        self._tabled: dict[Address, Roots] = {}

    def value(self, value: Any) -> Part:
        return self.n.class_name(value) if self.n.data.classes else self.spell(value)

    def plan_folds(self) -> Iterator[StepPlan]:
        # In brief, the algorithm's first step names the rows of a few small folds.
        shown_in = IN_STEPS if self.draws_every_fold else ALWAYS
        folds = Piece(RUN, "folds", _("The rows of each fold"), self.folds, shown_in)
        yield step_for(folds, _("The folds"))
        for j, member in enumerate(self.run.members):
            fits = [self.models[fold.of(member)] for fold in self.run.folds]
            piece = partial(Piece, member)
            pieces = [
                piece("trees", _("Its tree without each fold"), partial(self._drawings, fits)),
                piece("out_of_fold", _("Its out-of-fold predictions"), partial(self._unseen, j)),
            ]
            title = _("Member {number}, out of fold", number=j + 1)
            yield from self._after_working(fits, StepPlan(pieces[1].name, title, pieces))

    def plan_refits(self) -> Iterator[StepPlan]:
        fits = [self.models[member] for member in self.run.members]
        piece = Piece(
            RUN, "refits", _("The members, fitted to all rows"), lambda: self._refits(fits)
        )
        return self._after_working(
            fits, step_for(piece, None if self.n.is_brief else _("The members on all the rows"))
        )

    def _after_working(self, fits: Sequence[ModelStory], plan: StepPlan) -> Iterator[StepPlan]:
        """The first fit of all is the example. The others' working can be had by name."""
        n = self.n
        worked = [fit for fit in fits if self._is_worked(fit)]
        yield from chain.from_iterable(fit.plans(n.is_full) for fit in worked)
        others = [fit for fit in fits if fit not in worked]
        if others:
            n.advise(SHOW_ALL)
        yield plan._replace(left_out=lambda: chain.from_iterable(f.plans(True) for f in others))

    def _is_worked(self, fit: ModelStory) -> bool:
        if self.n.is_full or fit.run.replaced:
            return True
        is_first = fit.place == self.run.folds[0].of(self.run.members[0])
        return is_first and fit.is_one_tree and not self.n.is_brief

    def folds(self) -> Iterator[Block]:
        n, folds = self.n, self.run.folds
        said = _(
            "Each member is fitted without each fold in turn, and predicts that fold's rows. So "
            "{prediction}, for row {i} and member {j}, comes from a model that never saw the row."
        )
        if not n.has_said("stacking"):
            yield n.say(in_turn(said.filled(prediction=Z[I, J], i=I, j=J), WHY_OUT_OF_FOLD))
        shown = folds[: n.room.leaves]

        def told(rows: Any) -> Part:
            return row_list(n.numbers(rows)) if n.is_small else count_rows(len(rows))

        headings = [
            Heading(_("Fold"), [fold.number for fold in shown]),
            Heading(_("Held out"), [told(fold.rows) for fold in shown]),
            Heading(_("Fitted to"), [told(fold.others) for fold in shown]),
        ]
        yield n.table(headings, n.left_out(len(shown), showing_folds(len(folds))))
        yield from () if n.has_said("stacking") else self.absences()

    def absences(self) -> Iterator[Block]:
        n = self.n
        for fold in self.run.folds:
            if absent := self.run.classes_only_in(fold):
                n.advise("Rows that are sorted by class need --folds with each row's fold.")
                said = ngettext(
                    "Only fold {fold} has the class {names}. Models without it never see that.",
                    "Only fold {fold} has the classes {names}. Models without it never see those.",
                    len(absent),
                    fold=fold.number,
                    names=listed(map(n.class_name, absent)),
                )
                yield n.say(said, tone="notice")

    def _drawings(self, fits: Sequence[ModelStory]) -> Iterator[Block]:
        n, shown = self.n, fits[:0]
        if fits[0].is_one_tree:
            shown = fits if n.is_full else fits[: _FOLDS_DRAWN if n.is_small else 1]
            if n.is_brief and not any(map(self._is_worked, fits)):
                yield from fits[0].scoring()
            yield from self._roots(shown) if n.is_tight else ()
            captions = (_("Without fold {fold}:", fold=fit.place.part("fold")) for fit in shown)
            yield self._captioned(shown, list(captions), n.is_tight)
            if note := n.left_out(len(shown), showing_folds(len(fits))):
                yield n.say(note, tone="aside")
        elif n.is_brief and not any(map(self._is_worked, fits)):
            said = _("Its fits are not worked here. What they predict is the column {z} below.")
            yield n.say(said.filled(z=Z[fits[0].place.part("member")]))
        yield from self._ties(fits, shown)

    def _roots(self, fits: Sequence[ModelStory]) -> Iterator[Block]:
        """A member whose candidates all stand in another's table needs none of its own."""
        n, member = self.n, self.run.members[fits[0].place.part("member") - 1]
        fits = [*fits, self.models[member]]
        if not all(fit.is_plain_tree for fit in fits):
            return
        if n.is_brief and not self._is_worked(fits[0]) and n.once(f"root by {fits[0].criterion}"):
            yield from fits[0].root_working()
        if not self.draws_every_fold:
            return
        roots = self._tabled[member] = Roots(n, fits)
        host = next(at for at, other in self._tabled.items() if roots.is_within(other))
        if host == member:
            yield n.say(_("The table scores this member's candidates for the root, fold by fold:"))
            yield roots.table()
        else:
            said = _(
                "The table of {model} serves here too. In each column, this member takes the best "
                "of the splits that it may use."
            )
            yield n.answer(said.filled(model=model_name(host)))

    def _ties(self, fits: Sequence[ModelStory], drawn: Sequence[ModelStory]) -> Iterator[Block]:
        """Those of the models that aren't worked: in full under a drawing, and else by name."""
        n, unworked = self.n, [fit for fit in fits if not self._is_worked(fit)]
        yield from chain.from_iterable(fit.ties() for fit in unworked if fit in drawn)
        unseen = (fit for fit in unworked if n.is_small and fit not in drawn)
        if tied := [model_name(fit.place) for fit in unseen if fit.has_tied_splits()]:
            said = _("Models in which the best splits tie at some node: {models}.")
            yield n.answer(said.filled(models=listed(tied)), tone="notice")

    def _captioned(
        self, fits: Sequence[ModelStory], captions: Sequence[Sentence], with_gains: bool
    ) -> Block:
        def gains(fit: ModelStory) -> Iterable[Block]:
            member = RUN.within("member", fit.place.part("member"))
            return fit.gains(with_root=member not in self._tabled) if with_gains else ()

        panels = (
            [self.n.say(caption), *fit.drawing(fits), *gains(fit)]
            for caption, fit in zip(captions, fits, strict=True)
        )
        return side_by_side(*panels)

    def _unseen(self, j: int) -> Iterator[Block]:
        n, member, z = self.n, self.run.members[j], self.run.Z[j]
        fits = [self._fit_for(member, row) for row in n.rows]
        given = [at.row for at in n.replaced if at.model == member and at.row]
        worked = set(np.flatnonzero(np.isin(n.data.numbers, given)).tolist())
        if n.is_full or not (fits[0].is_one_tree or n.is_brief):
            worked.update(n.examples(n.rows.tolist()))
        for row in sorted(worked):
            yield from self._one_row(j, row)
        if n.is_brief and fits[0].is_one_tree and n.rows[0] not in worked:
            yield self._traced(j, n.rows[0], fits[0])
        # On paper, one member's paths show how the meta-learner's table is read off the trees.
        if n.is_brief or (n.is_tight and j and fits[0].is_one_tree and n.is_small):
            return
        columns = [self._fold_column()]
        if fits[0].is_one_tree:
            paths = (fit.path(n.data, row) for fit, row in zip(fits, n.rows, strict=True))
            columns.append(answers(_("Path"), paths))
        yield n.row_table(*columns, n.column(Z[j + 1], self.value, z), may_turn=len(columns) < 2)

    def _traced(self, j: int, row: int, fit: ModelStory) -> Block:
        n, value = self.n, self.run.Z[j, row]
        place = _("Row {row} is in fold {fold}.")
        if values := fit.numbers_met(row):
            place = _("Row {row} is in fold {fold}, and has {values}.", values=listed(values))
        output = Words(n.class_name(value)) if n.data.classes else self.spell(value)
        result = n.equals(Z[n.number(row), j + 1], output)
        path = _(
            "The tree grown without that fold sends it down the path {path}, so {result}.",
            path=fit.path(n.data, row),
            result=result,
        )
        if not fit.run.trees[0].root.children:
            path = _("The tree grown without that fold is one leaf, so {result}.", result=result)
        return n.answer(in_turn(place.filled(row=n.number(row), fold=fit.place.part("fold")), path))

    def _fit_for(self, member: Address, row: int) -> ModelStory:
        return self.models[self.run.folds[self.run.fold_numbers[row] - 1].of(member)]

    def _one_row(self, j: int, row: int) -> Iterator[Block]:
        n, member, value = self.n, self.run.members[j], self.run.Z[j, row]
        fit, address = self._fit_for(member, row), n.address(member, row, Kind.OUT_OF_FOLD)
        name = Z[n.number(row), j + 1]
        if not fit.is_one_tree:
            yield n.say(_("Row {row}, in {model}:", row=n.number(row), model=model_name(fit.place)))
            yield from fit.prediction(n.data, row)
        if not n.data.classes:
            yield from n.work(name, None, self.spell(value), fit.symbol(X[n.number(row)]), address)
        elif n.replaced.get(address, value) != value:
            said = _("Given: {figure} is {given}, which is used in place of {computed}.")
            given, computed = n.class_name(value), n.class_name(n.replaced[address])
            yield n.say(said.filled(figure=name, given=given, computed=computed), tone="notice")

    def _fold_column(self) -> Heading:
        return self.n.column(_("Fold"), int, self.run.fold_numbers, is_answer=False)

    def table_piece(self) -> Piece:
        return Piece(RUN, "meta_table", _("The table that the meta-learner sees"), self._table)

    def _table(self) -> Iterator[Block]:
        n = self.n
        columns = (n.column(Z[j], self.value, z) for j, z in enumerate(self.run.Z, start=1))
        known = *n.weight_columns(), n.target_column()
        table = n.row_table(self._fold_column(), *columns, *known, may_turn=True)
        said = _(
            "The meta-learner is fitted to this table, where {z} is what member {j} predicts "
            "out of fold."
        )
        lead = n.say(said.filled(z=Z[J], j=J))
        errors: list[Block] = [n.say(_("Each member's own error, out of fold:"))]
        errors += chain.from_iterable(map(self._error, range(len(self.run.Z))))
        if n.is_handout:
            yield side_by_side(table, [lead, *errors])
        else:
            yield from (lead, table, *errors)

    def _error(self, j: int) -> list[Block]:
        n, z, terms = self.n, self.run.Z[j], Terms.of_training_rows(self.n)
        kind, errors = Kind.ERROR_RATE if n.data.classes else Kind.MSE, self.run.errors(n.data, z)
        address = self.run.members[j].of(kind)
        error = self.run.figures[address]
        working: Expression | None = None
        if n.data.classes:
            name, spell = word_symbol(_("Error rate")), n.format("score", [error], 1)
            working = terms.weight_of(errors[terms.rows]) / terms.total_weight
        else:
            name, spell = word_symbol(_("MSE")), n.format("loss", (), error)

            def square(row: int) -> Expression:
                return (n.target(row) - self.spell(z[row])) ** 2

            if n.is_full or not (j or n.is_brief or n.settings.detail == "summary"):
                working = terms.mean(square, errors[terms.rows], spell)
        return n.work(name[j + 1], working, spell(error), address=address)

    def _refits(self, fits: Sequence[ModelStory]) -> Iterator[Block]:
        yield self.n.say(
            _("The folds' models are set aside, and each member is fitted to all the rows.")
        )
        yield from self.named_trees(fits, with_gains=self.n.is_tight)
        yield from self._ties(fits, [fit for fit in fits if fit.is_one_tree])

    def named_trees(
        self, fits: Sequence[ModelStory], *, with_gains: bool = False
    ) -> Iterator[Block]:
        if trees := [fit for fit in fits if fit.is_one_tree]:
            said = _("{name}, {symbol}:")
            names = [
                said.filled(name=capitalised(model_name(f.place)), symbol=f.symbol) for f in trees
            ]
            yield self._captioned(trees, names, with_gains)
