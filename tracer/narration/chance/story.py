"""The chance that a row is left out of a bootstrap sample, and that a vote is wrong."""

from collections.abc import Iterator
from functools import cache

from msgspec import structs

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Numeral, Relation, Symbol, call
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, pgettext
from tracer.document.blocks import Block, Equation
from tracer.narration.chance.votes import Votes, chance_of
from tracer.narration.figures.notation import N
from tracer.narration.figures.printing import Format, constant
from tracer.narration.narrator import Heading, Narrator, answers
from tracer.narration.pieces import Name, StepPlan
from tracer.narration.worksheet import WorksheetStory, one_step
from tracer.steps.families.chance import sampling_of
from tracer.steps.families.worksheet import Worksheet, places_in

_SIZES_WORKED = 4
# A table's chances share their places, but one below this gets the digits that it needs.
_SMALL = 1e-4
_STEPS: dict[Kind | None, str] = {
    **dict.fromkeys((Kind.LEFT_OUT, Kind.DRAWN, Kind.LIMIT), "samples"),
    **dict.fromkeys((Kind.ERROR_BOUND, Kind.MOST_ERROR, Kind.LEAST_ERROR), "bounds"),
}
_DRAWS, _LIMIT = Symbol("d"), Symbol("lim")[Symbol("n→∞")]


class ChanceStory(WorksheetStory):
    def __init__(self, n: Narrator, run: Worksheet) -> None:
        super().__init__(n, run)
        self.sampling, self.voting = sampling_of(n.settings), Votes(self)
        self.title = _("Bootstrap samples and votes")
        if not self.voting.cases:
            self.title = _("The chance of being left out")
        elif not self.sampling.sizes:
            self.title = _("The error of a majority vote")
        self._has_own_draws = any(rows != draws for rows, draws in self.sampling.sizes)
        self._out = chance_of(pgettext("event", "left out"))
        self._format = cache(self._format_by)

    def aim(self) -> Sentence:
        if not self.voting.cases:
            return _("We find the chance that a sample leaves a row out.")
        if not self.sampling.sizes:
            return _("We find the chance that a majority vote is wrong.")
        return _("We find the chances that a sample leaves a row out, and that a vote is wrong.")

    def task(self) -> Iterator[Block]:
        n, sizes = self.n, self.sampling.sizes
        if self._has_own_draws:
            said = _("A bootstrap sample makes {d} draws with replacement from {n} rows: {sizes}.")
            pair = _("{draws} from {rows}")
            cases = listed(pair.filled(draws=draws, rows=rows) for rows, draws in sizes)
            yield n.say(said.filled(d=_DRAWS, n=N, sizes=cases))
        elif sizes:
            said = _("A bootstrap sample makes {n} draws with replacement from {n} rows.")
            cases = _("Here {n} is {sizes}.", n=N, sizes=listed(rows for rows, _draws in sizes))
            yield n.say(in_turn(said.filled(n=N), cases))
        yield from self.voting.task()

    def conventions(self) -> Iterator[Sentence]:
        if self.sampling.sizes:
            yield _("The draws are independent, and at each one every row is equally likely.")
        yield from self.voting.conventions()

    def formulas(self) -> Iterator[Block]:
        yield from self._sample_formula()
        if self.voting.cases:
            yield from self.voting.independent_formula()
            yield from self.voting.bound_formula()

    def _sample_formula(self) -> Iterator[Block]:
        if self.sampling.sizes:
            said = _("One draw misses a row with the chance {miss}, and all of them must miss it:")
            yield self.n.say(said.filled(miss=1 - 1 / N))
            yield Equation(self._out, (1 - 1 / N) ** (_DRAWS if self._has_own_draws else N))

    def plan_ending(self) -> Iterator[StepPlan]:
        if self.sampling.sizes:
            summary = _("The chance of being left out, for each size")
            yield one_step("samples", _("Left out of a sample"), summary, self._samples)
        if self.voting.cases:
            title, summary = (
                _("Independent members"),
                _("The error of a vote of independent members"),
            )
            yield one_step("votes", title, summary, self.voting.independent)
            title, summary = _("Without independence"), _("The least and the most that it can be")
            yield one_step("bounds", title, summary, self.voting.bounds)

    def step_of(self, address: Address) -> Name:
        return Name(RUN, _STEPS.get(address.kind, "votes"))

    def format_of(self, address: Address) -> Format:
        value = self.run.figures[address]
        if 0 < value < _SMALL:
            return self.n.format("probability", (), size=value)
        return self._format(self.step_of(address), address.kind is Kind.CHANCE)

    def _format_by(self, step: Name, is_term: bool) -> Format:
        values = [
            value
            for at, value in self.run.figures.items()
            if self.step_of(at) == step and (at.kind is Kind.CHANCE) == is_term and value >= _SMALL
        ]
        return self.n.format("probability", values, size=min(values, default=1))

    def _samples(self) -> Iterator[Block]:
        n, sizes = self.n, self.sampling.sizes
        places = places_in(RUN, "size", len(sizes))
        yield from () if self.is_summary else self._sample_formula()
        worked = 1 if n.is_brief else _SIZES_WORKED
        drawn = chance_of(pgettext("event", "drawn"))
        for index, ((rows, draws), place) in enumerate(zip(sizes, places, strict=True)):
            out, within = place.of(Kind.LEFT_OUT), place.of(Kind.DRAWN)
            if len(sizes) == 1 or self.is_worked(index < worked, out):
                if len(sizes) > 1 and n.is_brief:
                    yield n.say(_("For {size}:", size=n.equals(N, Numeral(str(rows)))))
                yield from self.work(self._out, (1 - 1 / Numeral(str(rows))) ** draws, out)
            if len(sizes) == 1 or self.is_worked(False, within):
                yield from self.work(drawn, 1 - self.figure(out), within)
        if len(sizes) > 1:
            counts = [Heading(N, [rows for rows, _draws in sizes])]
            if self._has_own_draws:
                counts.append(Heading(_DRAWS, [draws for _rows, draws in sizes]))
            columns = (_("Left out"), Kind.LEFT_OUT), (_("Drawn at least once"), Kind.DRAWN)
            figures = (answers(h, (self.figure(p.of(kind)) for p in places)) for h, kind in columns)
            yield n.table([*counts, *figures])
        if share := self.sampling.draws_per_row:
            yield n.say(_("As {n} grows, the chance of being left out nears a limit:", n=N))
            address, is_usual = RUN.of(Kind.LIMIT), share == 1
            limit = _LIMIT(1 - 1 / N) ** (N if is_usual else constant(share) * N)
            exact = 1 / Symbol("e") if is_usual else call("exp", -constant(share))
            formula, working = (exact, None) if is_usual else (None, exact)
            line, *notices = n.work(limit, working, self.figure(address), formula, address)
            assert isinstance(line, Equation)
            yield from (structs.replace(line, is_approximate=True), *notices)
            rest = self.format_of(address)(1 - self.run.figures[address])
            held = Relation(1 - exact, "≈", rest)
            yield n.answer(_("So the share of the rows that are drawn nears {share}.", share=held))


story_for = ChanceStory
