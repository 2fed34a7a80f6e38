"""A stack: the out-of-fold predictions, the meta-learner's fit, the refits, and a row's way up."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Summation, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, capitalised, clauses, in_turn, listed, ngettext
from tracer.data.dataset import Dataset, Rows
from tracer.document.blocks import Block, Bullets, Equation, Text
from tracer.narration.common.method import algorithm_box
from tracer.narration.common.scores import score_format
from tracer.narration.figures.notation import I, J, K, X
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import IN_BRIEF, IN_STEPS, Name, Piece, StepPlan, only_in, step_for
from tracer.narration.stack.members import WHY_OUT_OF_FOLD, Members
from tracer.narration.stack.models import META_LEARNER, ModelStory, Z, model_name, without
from tracer.narration.stack.regression import BETA, COLLINEAR_RULE, Regression
from tracer.narration.story import Story, plan_model
from tracer.narration.words import rows_phrase
from tracer.steps.families.stack import META, StackRun
from tracer.steps.runs import Prediction

_IN_TARGET_UNITS = Kind.AVERAGE, Kind.INTERCEPT
_STEPS: dict[Kind | None, str] = {
    **dict.fromkeys((Kind.MSE, Kind.ERROR_RATE), "meta_table"),
    **dict.fromkeys((Kind.AVERAGE, Kind.PRODUCTS), "products"),
    **dict.fromkeys((Kind.COEFFICIENT, Kind.INTERCEPT), "coefficients"),
}


class StackStory(Story):
    run: StackRun
    title, searches_splits = _("Stacking"), False

    def __init__(self, n: Narrator, run: StackRun) -> None:
        super().__init__(n, run)
        self.models = {place: ModelStory(n, place, run.model(place)) for place in run.models}
        self._outputs = cache(run.outputs)
        means = [value for at, value in run.figures.items() if at.kind in _IN_TARGET_UNITS]
        shown = run.Z.ravel(), self._outputs(n.data).ravel(), run.fitted.values, means
        self.spell = self.prediction_format(np.concatenate(shown))
        self.members = Members(n, run, self.models, self.spell)
        self.regression = Regression(n, run, self.spell) if run.triangle else None

    def aim(self) -> Sentence:
        return _("We fit a stack of models to predict {target}.")

    def fit_title(self, number: int) -> Sentence:
        return _("The stack")

    def conventions(self) -> Iterator[Sentence]:
        if isinstance(self.n.settings.folds, int):
            uneven = _("The folds are runs of consecutive rows, with the longer ones first.")
            is_even = len({len(fold.rows) for fold in self.run.folds}) == 1
            yield _("The folds are runs of consecutive rows.") if is_even else uneven
        if self.regression:
            yield _(
                "The meta-learner is linear. Its coefficients may be negative, and need not "
                "total 1."
            )
            if not self.n.is_brief or len(self.regression.kept) < len(self.run.members):
                yield COLLINEAR_RULE
        elif self.n.data.classes:
            yield _("The meta-learner sees the class that each member predicts, as a category.")

    def inner_story(self, address: Address) -> Story | None:
        is_own = address.new or address.kind is Kind.OUT_OF_FOLD or address in self.run.figures
        model = None if is_own else self.models.get(address.model)
        return model.story if model else None

    def step_of(self, address: Address) -> Name:
        if inner := self.inner_story(address):
            name = inner.step_of(address.under(RUN))
            return Name(name.place.under(address.model), name.word)
        if address.kind is Kind.OUT_OF_FOLD:
            return Name(address.model, "out_of_fold")
        if address.kind in _STEPS:
            return Name(RUN, _STEPS[address.kind])
        return super().step_of(address.under(RUN))

    def section_of(self, name: Name) -> Sentence | str:
        place, word = name
        if self.n.is_handout and word in ("method", "members"):
            return ""
        if place.part("fold") or word in (
            "method",
            "members",
            "folds",
            "out_of_fold",
            "more_folds",
        ):
            return _("Out-of-fold predictions")
        if place.part("meta") or word in _STEPS.values():
            return _("The meta-learner")
        if self.n.is_brief:
            return _("Refitting, and the result")
        return _("Refitting") if place.part("member") or word == "refits" else self.ending_title

    def plan_ending(self) -> Iterator[StepPlan]:
        n, members = self.n, self.members
        table = step_for(
            members.table_piece(),
            None if n.is_handout else _("The meta-learner's training data"),
        )
        described = Piece(RUN, "members", _("The models and their rules"), self.described)
        if n.settings.detail == "summary":
            absent = Piece(RUN, "folds", _("The classes that a fold lacks"), members.absences)
            yield StepPlan(described.name, _("The models"), [described, absent])
            yield table
            yield step_for(Piece(RUN, "model", _("The stack"), self._formula), None)
            return
        method = Piece(
            RUN, "method", _("The steps of stacking"), self._method, IN_BRIEF, "stacking"
        )
        yield step_for(method, self.title if n.is_for_slides else None)
        yield step_for(described, _("The models"))
        yield from members.plan_folds()
        yield table
        yield from self.regression.plans() if self.regression else self._plan_meta_learner()
        yield from members.plan_refits()
        yield plan_model(None if n.is_brief else _("The stack"), self._model)

    def _method(self) -> Iterator[Block]:
        n, folds, f = self.n, self.run.folds, self.n.letters.learner
        cut = ngettext(
            "Cut the rows into {count} fold.", "Cut the rows into {count} folds.", len(folds)
        )
        if self.members.draws_every_fold:
            each = (
                _("fold {fold} has {rows}", fold=one.number, rows=rows_phrase(n.numbers(one.rows)))
                for one in folds
            )
            cut = _("Cut the rows into folds: {folds}.", folds=clauses(each))
        unseen = _("Fit member {j} without fold {k}, to predict each row {i} in it.")
        fit = _("Fit the meta-learner {g} to predict {y} from those predictions.")
        line: Part = None
        if self.regression:
            fit = _("Fit the meta-learner {g} by regressing {y} on those predictions.")
            line = n.equals(META_LEARNER(Z), BETA[0] + Summation(BETA[J] * Z[J], J))
        first, *others = (self.models[member].symbol(X) for member in self.run.members)
        inputs = (first, Words("…"), others[-1]) if others[1:] else (first, *others)
        steps: list[tuple[Part, Part]] = [
            (cut, None),
            (unseen.filled(i=I, j=J, k=K), n.equals(Z[I, J], without(f[J], K)(X[I]))),
            (fit.filled(g=META_LEARNER, y=n.letters.target), line),
            (WHY_OUT_OF_FOLD, None),
            (
                _(
                    "Refit the members to all the rows, and feed them to {g}.",
                    g=META_LEARNER,
                ),
                n.equals(n.letters.model(X), META_LEARNER(*inputs)),
            ),
        ]
        labelled = zip(("1.", "2.", "3.", "", "4."), steps, strict=True)
        yield algorithm_box(n, [(label, *step) for label, step in labelled])
        yield from self.members.absences()

    def _plan_meta_learner(self) -> Iterator[StepPlan]:
        """In brief, a way of scoring that a member has explained is not explained again."""
        meta = self.models[META]
        trees = (self.models[at] for at in self.run.members if self.models[at].is_one_tree)
        is_known = self.n.is_brief and meta.criterion in {tree.criterion for tree in trees}
        for plan in meta.plans(every_round=self.n.is_full):
            yield only_in(IN_STEPS, plan) if is_known and plan.name.word == "scoring" else plan

    def described(self) -> Iterator[Block]:
        """A rule that several of the models share is stated once."""
        n, places = self.n, [*self.run.members, *([] if self.regression else [META])]
        are_drawn = n.is_brief and self.members.draws_every_fold
        drawn = [place for place in places if are_drawn and self.models[place].is_plain_tree]
        holders: dict[Text, list[Address]] = {}
        for place in () if n.settings.detail == "summary" else places:
            for rule in self.models[place].rules(is_drawn=place in drawn):
                holders.setdefault(rule, []).append(place)
        groups: dict[tuple[Address, ...], list[Text]] = {(place,): [] for place in places}
        for rule, own in sorted(holders.items(), key=lambda pair: -len(pair[1])):
            groups.setdefault(tuple(own), []).append(rule)
        items = (in_turn(self._introduced(own), *rules) for own, rules in groups.items())
        is_common = all(own == tuple(places) for own, rules in groups.items() if rules)
        is_prose = drawn == places and is_common and not n.is_for_slides
        yield from map(n.say, items) if is_prose else [Bullets(tuple(map(n.text, items)))]

    def _introduced(self, places: Sequence[Address]) -> Sentence:
        first, *others = models = [self.models[place] for place in places]
        if others:
            return _(
                "The following rules hold for {models}.",
                models=listed(model.symbol for model in models),
            )
        name, said = capitalised(model_name(first.place)), _("{name}, {symbol}: {model}.")
        if first.is_one_tree and self.n.settings.detail != "summary":
            is_stump = first.run.problem.settings.max_depth == 1
            said = _("{name}, {symbol}, is a decision tree.")
            said = _("{name}, {symbol}, is a stump: a tree of one split.") if is_stump else said
            if first.run.problem.settings.features:
                said = _("{name}, {symbol}, is a decision tree that uses only {own}.")
                said = _("{name}, {symbol}, is a stump that uses only {own}.") if is_stump else said
                said = said.filled(own=listed(one.name for one in first.run.problem.data.features))
        return said.filled(name=name, symbol=first.symbol, model=first.description())

    def finished_trees(self) -> Iterator[Block]:
        """The refitted members and the meta-learner, where each is one tree."""
        places = [*self.run.members, *([] if self.regression else [META])]
        return self.members.named_trees([self.models[place] for place in places])

    def _formula(self) -> Iterator[Block]:
        n = self.n
        said = [self.models[member].symbol(X) for member in self.run.members]
        line = self.regression.applied_to(said) if self.regression else META_LEARNER(*said)
        yield Equation(n.letters.model(X), result=n.printer.printed(line))
        if not self.regression and n.settings.detail == "summary":
            meta = self.models[META]
            yield from meta.drawing() if meta.is_one_tree else ()

    def _model(self) -> Iterator[Block]:
        n = self.n
        yield n.say(_("The meta-learner is now fed what the refitted members predict."))
        yield from self._formula() if self.regression or not n.has_said("stacking") else ()
        for row in n.examples(n.rows.tolist()) if self.regression else ():
            address = n.address(RUN, row, Kind.PREDICTION)
            yield from self._blended(self._outputs(n.data)[:, row], X[n.number(row)], address)
        yield from self.predictions(n.data, self.run.fitted)

    def more_scores(self) -> Iterator[Block]:
        n, scores = self.n, self.run.member_scores()
        if n.data.classes:
            said = _("Training accuracy of each member alone: {scores}.")
        else:
            said = _("Training MSE of each member alone: {scores}.")
        spell = score_format(n, scores)
        pairs = zip(self.run.members, scores, strict=True)
        each = (
            _("{value} for {symbol}", value=spell(s), symbol=self.models[m].symbol)
            for m, s in pairs
        )
        better = [self.models[self.run.members[j - 1]].symbol for j in self.run.better_members()]
        worse = _("On these rows the stack does worse than {models}.", models=listed(better))
        yield n.answer(in_turn(said.filled(scores=listed(each)), worse if better else None))
        if better and n.is_small and n.is_brief and not n.data.classes:
            yield from self._shift()
            if self.regression:
                yield n.say(_("Coefficients that are not negative and total 1 are a usual remedy."))
        yield n.say(_("A fair comparison of the stack with its members needs new rows."))

    def _shift(self) -> Iterator[Block]:
        n, outputs, spell = self.n, self._outputs(self.n.data), self.members.value
        member, row = self.run.widest_shift(outputs)
        before, after = self.run.Z[member, row], outputs[member, row]
        if n.text(spell(before)) != n.text(spell(after)):
            yield n.answer(
                _(
                    "With so few rows, a member can change a lot when it is refitted: for row "
                    "{row}, {model} predicts {after}, where the meta-learner was trained on "
                    "{before}.",
                    row=n.number(row),
                    model=self.models[self.run.members[member]].symbol,
                    before=spell(before),
                    after=spell(after),
                )
            )

    def predictions(
        self, data: Dataset, prediction: Prediction, *parts: Heading, note: Sentence | None = None
    ) -> Iterator[Block]:
        outputs = self._outputs(data)[:, self.n.shown_rows(data)]
        said = (
            answers(self.models[member].symbol, map(self.members.value, line))
            for member, line in zip(self.run.members, outputs, strict=True)
        )
        return super().predictions(data, prediction, *parts, *said, note=note)

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        """Through each refitted member, and then through the meta-learner."""
        n, outputs = self.n, self._outputs(rows)[:, [position]]
        place = Address(new=position + 1, kind=Kind.PREDICTION) if rows is n.new_rows else None
        models = [self.models[member] for member in self.run.members]
        for j, model in enumerate(models):
            yield from self._in_ensemble(model, rows, position)
            if n.is_full and not n.data.classes:
                result, address = self.spell(outputs[j, 0]), place and place.under(model.place)
                yield from n.work(Z[j + 1], None, result, model.symbol(X), address)
        paths = [model.path(rows, position) if model.is_one_tree else "–" for model in models]
        yield n.table(
            [
                Heading(_("Member"), [model.symbol for model in models]),
                *([answers(_("Path"), paths)] if any(m.is_one_tree for m in models) else []),
                Heading(_("Column"), [Z[j + 1] for j in range(len(models))]),
                answers(_("Says"), map(self.members.value, outputs[:, 0])),
            ]
        )
        if self.regression:
            yield from self._blended(outputs[:, 0], X, place)
            return
        meta, row = self.models[META], self.run.as_rows(outputs)
        if meta.is_one_tree:
            yield n.answer(_("Its path in the meta-learner: {path}.", path=meta.path(row, 0)))
        yield from self._in_ensemble(meta, row, 0)
        if not n.data.classes:
            result = self.spell(self.run.combined(outputs).values[0])
            yield from n.work(n.letters.model(X), None, result, address=place)

    def _in_ensemble(self, model: ModelStory, rows: Rows, position: int) -> Iterator[Block]:
        if not (model.is_one_tree or self.n.is_brief):
            yield self.n.say(_("In {model}:", model=model_name(model.place)))
            yield from model.prediction(rows, position)

    def _blended(self, outputs: Any, point: Any, address: Address | None) -> list[Block]:
        assert self.regression
        n, value = self.n, self.run.combined(outputs[:, None]).values[0]
        working = self.regression.applied_to(list(map(self.spell, outputs)))
        return n.work(n.letters.model(point), working, self.spell(value), address=address)


story_for = StackStory
