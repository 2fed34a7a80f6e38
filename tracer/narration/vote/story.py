"""A vote of given members: their weights, each row's totals, the ties and the error."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression, Symbol, Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, listed
from tracer.document.blocks import Block
from tracer.narration.figures.notation import barred
from tracer.narration.figures.printing import Format, constant
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import IN_STEPS, Name, StepPlan, only_in
from tracer.narration.tree.walkthrough import class_tie_rule, tied_rows_rule
from tracer.narration.vote import method, scores
from tracer.narration.vote.rows import MARGIN, VOTES, RowWorking
from tracer.narration.words import rows_phrase
from tracer.narration.worksheet import WorksheetStory, one_step
from tracer.scoring.averages import is_tied
from tracer.steps.families.vote import VoteRun
from tracer.steps.families.worksheet import places_in

_MOST_TERMS = 25
_STEPS: dict[Kind | None, str] = {
    Kind.ALPHA: "alphas",
    **dict.fromkeys((Kind.VOTES, Kind.MARGIN, Kind.PREDICTION), "model"),
    **dict.fromkeys((Kind.MEAN, Kind.MEAN_PREDICTION), "means"),
}


class VoteStory(WorksheetStory):
    run: VoteRun

    def __init__(self, n: Narrator, run: VoteRun) -> None:
        super().__init__(n, run)
        self.title = _("A vote") if n.data.classes else _("An average")
        self.is_weighted = bool(n.settings.weights or n.settings.errors)
        self.weight_letter = n.letters.alpha if n.settings.errors else n.letters.weight
        self.most_terms = max(_MOST_TERMS, n.room.terms)
        self.member_places = places_in(RUN, "member", len(run.members.names))
        self._format = cache(self._format_by)

    def aim(self) -> Sentence:
        return _("We combine the predictions of an ensemble's members.")

    def may_round(self) -> bool:
        n, choices = self.n, (Kind.PREDICTION, Kind.MEAN_PREDICTION) if self.n.data.classes else ()
        figures = (self.figure(at) for at in self.run.figures if at.kind not in choices)
        return n.problem.arithmetic.is_hand or any(map(n.printer.is_rounded, figures))

    def task(self) -> Iterator[Block]:
        return method.task(self)

    def given_tables(self, most_rows: int) -> Iterator[Block]:
        return method.given_tables(self, most_rows)

    def conventions(self) -> Iterator[Sentence]:
        yield from method.conventions(self)
        # In brief, a tie's rule is stated only where there is a tie.
        members = self.run.members
        if self.n.is_brief and members.are_probabilities and is_tied(members.probabilities.T).any():
            yield from self.tie_rules()

    def tie_rules(self) -> Iterator[Sentence]:
        if self.n.data.classes:
            yield _("Of tied classes, {rule}.", rule=class_tie_rule(self.n))

    def formulas(self) -> Iterator[Block]:
        for formula in (method.weight_formula, method.model_formula, method.mean_formula):
            yield from formula(self)

    def _in_place(self, formula: Callable[["VoteStory"], Iterator[Block]]) -> Iterable[Block]:
        """In brief, a formula stands where it is used."""
        return formula(self) if self.n.is_brief else ()

    def plan_ending(self) -> Iterator[StepPlan]:
        n = self.n
        yield only_in(IN_STEPS, self.plan_formulas())
        if n.settings.errors:
            yield one_step(
                "alphas", _("The members' weights"), _("α from each error"), self._alphas
            )
        if n.data.classes:
            yield one_step("model", _("The vote"), _("Each row's totals and winner"), self._vote)
        else:
            yield one_step("model", _("The average"), _("Each row's mean"), self._average)
        if self.run.members.are_probabilities:
            summary = _("Each row's mean probability")
            yield one_step("means", _("The mean probability"), summary, self._means)
        if n.data.is_labelled:
            summary = _("The error of the members, alone and together")
            yield one_step("scores", _("The error"), summary, lambda: scores.errors(self))

    def step_of(self, address: Address) -> Name:
        return Name(RUN, _STEPS.get(address.kind, "scores"))

    def format_of(self, address: Address) -> Format:
        return self._format(address.kind)

    def _format_by(self, kind: Kind) -> Format:
        n, values = self.n, [value for at, value in self.run.figures.items() if at.kind is kind]
        if kind in (Kind.VOTES, Kind.MARGIN) and not self.is_weighted:
            return Format(0)
        spell = n.format(kind.digits, values)
        if kind in (Kind.VOTES, Kind.MARGIN, Kind.MEAN):
            choice = Kind.MEAN_PREDICTION if kind is Kind.MEAN else Kind.PREDICTION
            for row in n.rows:
                address = n.address(RUN, row, choice)
                if len(self.run.level(address)) == 1:
                    *_others, second, first = sorted(self.run.contests[address].tolist())
                    spell = n.printer.told_apart(first, second, spell)
        return spell

    def weight(self, member: int) -> Expression:
        if self.n.settings.errors:
            return self.figure(self.member_places[member].of(Kind.ALPHA))
        return constant((self.n.settings.weights or ())[member])

    def named(self, members: Iterable[int]) -> Sentence:
        return listed(self.run.members.names[member] for member in members)

    def mean_symbol(self, code: int) -> Symbol:
        return barred(self.n.letters.probability)[Words(self.n.class_name(code))]

    def _alphas(self) -> Iterator[Block]:
        n, errors = self.n, list(map(constant, self.n.settings.errors or ()))
        addresses = [place.of(Kind.ALPHA) for place in self.member_places]
        yield from self._in_place(method.weight_formula)
        for member, name in enumerate(self.run.members.names):
            if member < self.most_terms or self.is_worked(False, addresses[member]):
                working = method.alpha_formula(n, errors[member])
                yield from self.work(n.letters.alpha[Words(name)], working, addresses[member])
        if len(errors) > self.most_terms:
            names = Heading(_("Member"), self.run.members.names)
            yield n.table([names, answers(n.letters.alpha, map(self.figure, addresses))])
        if against := [member for member, alpha in enumerate(self.run.weights) if alpha < 0]:
            said = _("A negative weight counts against the class that is predicted: {names}.")
            yield n.answer(said.filled(names=self.named(against)), tone="notice")

    def _worked(
        self, step: str, working: Callable[[RowWorking], Iterator[Block]]
    ) -> Iterator[Block]:
        """The only row, or else the first on which the members differ, and any with a given."""
        n, said = self.n, self.run.members.predictions
        example = next((row for row in n.rows if len(set(said[row])) > 1), n.rows[0])
        given = {address.row for address in n.replaced if self.step_of(address).word == step}
        for row in range(len(n.data)):
            is_shown = row in n.rows and self.is_worked(row == example)
            if len(n.data) == 1 or is_shown or n.number(row) in given:
                if len(n.data) > 1:
                    yield n.say(_("For row {number}:", number=n.number(row)))
                yield from working(RowWorking(self, row))

    def _column(self, header: Expression, kind: Kind, code: int | None = None) -> Heading:
        return self.n.column(header, self._format(kind), self.run.by_row(kind, code))

    def _by_row(self, kind: Kind, *totals: Heading) -> Iterator[Block]:
        n = self.n
        if len(n.data) == 1:
            return
        spell = n.class_name if n.data.classes else self._format(kind)
        known = (
            [n.target_column()._replace(header=n.data.target.name)] if n.data.is_labelled else []
        )
        yield n.row_table(*totals, n.column(_("Predicted"), spell, self.run.by_row(kind)), *known)
        contested = [at for at in self.run.contests if at.kind is kind and at not in n.replaced]
        if tied := sorted(at.row for at in contested if len(self.run.level(at)) > 1):
            notice = _("Tie on {rows}: {rule}.", rows=rows_phrase(tied), rule=tied_rows_rule(n))
            yield n.answer(notice, tone="notice")

    def _average(self) -> Iterator[Block]:
        yield from self._worked("model", RowWorking.average)
        yield from self._by_row(Kind.PREDICTION)

    def _vote(self) -> Iterator[Block]:
        classes = enumerate(self.n.class_names)
        totals = [self._column(VOTES[Words(name)], Kind.VOTES, code) for code, name in classes]
        if self.run.members.are_signs:
            totals.append(self._column(MARGIN, Kind.MARGIN))
        yield from self._in_place(method.model_formula)
        yield from self._worked("model", RowWorking.majority)
        yield from self._by_row(Kind.PREDICTION, *totals)

    def _means(self) -> Iterator[Block]:
        n, run = self.n, self.run
        # A lone row's own sum follows the words, and needs no formula.
        stated = self._in_place(method.mean_formula)
        yield from islice(stated, 1 if len(n.data) == 1 else None)
        yield from self._worked("means", RowWorking.mean_probability)
        if len(n.data) > 1:
            means = self._column(self.mean_symbol(run.members.positive_class), Kind.MEAN)
            yield from self._by_row(Kind.MEAN_PREDICTION, means)
        pairs = zip(run.by_row(Kind.PREDICTION), run.by_row(Kind.MEAN_PREDICTION), strict=True)
        differing = [n.number(row) for row, (vote, mean) in enumerate(pairs) if vote != mean]
        said = _("The vote and the mean disagree on {rows}.", rows=rows_phrase(differing))
        if len(n.data) == 1:
            said = _("The vote and the mean disagree.")
        yield n.answer(said if differing else _("The vote and the mean agree."))
        if differing:
            why = _(
                "A member's vote counts in full even when it is barely sure, while the mean takes "
                "account of how sure it is."
            )
            yield n.answer(why)


story_for = VoteStory
