"""AdaBoost on listed learners. Nothing is searched: the list is scored, and one is taken."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from tracer.basics.addresses import RUN, Address
from tracer.basics.expressions import Expression
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block
from tracer.narration.adaboost.learner_tables import LearnerTables
from tracer.narration.adaboost.rounds import AdaBoostRound
from tracer.narration.adaboost.story import AdaBoostStory
from tracer.narration.adaboost.weights import NewWeights
from tracer.narration.figures.printing import constant
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.pieces import IN_FULL, Name, Piece, StepPlan, merged, step_for
from tracer.narration.tree.walkthrough import class_tie_rule
from tracer.narration.words import count_more, quoted
from tracer.steps.families.adaboost_listed import ListedRun

_TIES_NAMED = 5
_CHOICE_RULES = {
    "best": _("Each round takes the learner with the least error, the first on a tie."),
    "furthest": _(
        "Each round takes the learner whose error is furthest from ½, the first on a tie."
    ),
    "listed": _("The rounds take the learners in the order of the list."),
}
_CHOICES = {
    "best": _("Learner {number}, {name}, has the least error."),
    "furthest": _("Learner {number}, {name}, has the error furthest from ½."),
    "listed": _("The learner is {name}."),
}


class ListedStory(AdaBoostStory):
    run: ListedRun
    searches_splits = False

    def __init__(self, n: Narrator, run: ListedRun) -> None:
        super().__init__(n, run)
        self.tables, self.order = LearnerTables(n, run), n.settings.learner_order
        if len(n.problem.learners) == 1:
            self.order = "listed"

    def conventions(self) -> Iterator[Sentence]:
        n = self.n
        yield from super().conventions()
        if n.problem.learners.has_rules:
            positive = n.problem.positive_class
            yield _(
                "A rule predicts {plus} where it holds, and {minus} elsewhere.",
                plus=n.class_name(positive),
                minus=n.class_name(1 - positive),
            )
        if len(n.problem.learners) > 1:
            yield _CHOICE_RULES[self.order]
        yield _("A learner keeps its sign, so {alpha} may be negative.", alpha=n.letters.alpha)
        if not n.is_brief:
            yield _("Of tied classes, {rule}.", rule=class_tie_rule(n))

    def plan_start(self) -> Iterator[StepPlan]:
        piece = Piece(RUN, "learners", _("Each learner's mistakes"), self.tables.mistakes)
        yield step_for(piece, _("The learners"))
        yield from super().plan_start()

    def plan_round(self, number: int) -> Iterator[StepPlan]:
        n, round_, piece = self.n, self.run.attempt(number), partial(Piece, Address(number))
        told = self.told(number)
        choice = piece("learner", _("The learner that is taken"), partial(self._choice, number))
        own = told.plan()
        # The tables of mistakes and of weights by round say the same in less room.
        pieces = [p._replace(shown_in=IN_FULL) if p.word == "outputs" else p for p in own.pieces]
        steps = [step_for(choice, None), own._replace(pieces=pieces, panels=())]
        if round_.verdict == "useful":
            own = NewWeights(told).plan()
            pieces = [
                p._replace(shown_in=IN_FULL) if p.word == "weights" else p for p in own.pieces
            ]
            steps.append(own._replace(pieces=pieces, panels=()))
        steps += self.vote.plan_so_far(number)
        yield from [merged(steps, None)] if n.is_tight else steps

    def told(self, number: int) -> AdaBoostRound:
        round_ = self.run.attempt(number)
        return _ListedRound(self.n, number, round_, self.spelling_of(number), self.subject)

    def _choice(self, number: int) -> Iterator[Block]:
        n, name = self.n, self.n.problem.learners.shown
        taken, address = self.run.attempt(number).learner, Address(number, kind=Kind.LEARNER)
        own = n.replaced.get(address, taken)
        tie = None
        if tied := [index + 1 for index in self.run.tied_with(number, own)]:
            more = [count_more(len(tied) - _TIES_NAMED)] if tied[_TIES_NAMED:] else []
            tie = ngettext(
                "It ties with learner {others}, and comes first.",
                "It ties with learners {others}, and comes first.",
                len(tied),
                others=listed([*tied[:_TIES_NAMED], *more]),
            )
        yield n.answer(
            in_turn(_CHOICES[self.order].filled(number=own + 1, name=quoted(name(own))), tie)
        )
        if own != taken:
            given = _("Given: learner {number}, {name}, is taken in its place.")
            yield n.say(given.filled(number=taken + 1, name=quoted(name(taken))), tone="notice")

    def plan_ending(self) -> Iterator[StepPlan]:
        yield from super().plan_ending()
        if self.tables.is_choice and not self.tables.are_one:
            piece = Piece(
                RUN, "errors", _("Each learner's error in each round"), self.tables.errors
            )
            yield step_for(piece, _("The errors by round"))

    def step_of(self, address: Address) -> Name:
        if address.kind in (Kind.MISTAKES, Kind.UNDOMINATED):
            return Name(RUN, "learners")
        if address.kind is Kind.LEARNER:
            return Name(address.place, "learner")
        return Name(RUN, "errors") if address.part("learner") else super().step_of(address)

    def spelling_of(self, number: int) -> Callable[[Any], Part]:
        return self.n.class_name

    def learner_columns(self, numbers: Sequence[int]) -> list[Heading]:
        name = self.n.problem.learners.shown
        return [answers(_("Learner"), [name(self.run.attempt(m).learner) for m in numbers])]

    def says_table(self, rows: Rows, position: int) -> Block:
        n, numbers = self.n, range(1, min(len(self.run.rounds), self.n.room.trees) + 1)
        said = self.run.outputs(rows)[: len(numbers), position]
        headings = [
            Heading(_("Round"), numbers),
            *self.learner_columns(numbers),
            answers(_("Says"), map(n.class_name, said)),
            Heading(n.letters.alpha, list(map(self.alpha, self.alphas[: len(numbers)]))),
        ]
        return n.table(headings, n.left_out(len(numbers), self.words.showing(len(self.run.rounds))))


class _ListedRound(AdaBoostRound):
    def ends(self) -> list[tuple[Any, Expression]]:
        chance = [] if self.n.settings.learner_order == "listed" else [self.guess]
        return [("=", error) for error in (constant(0), *chance, constant(1))]

    def _alpha(self) -> Iterator[Block]:
        yield from super()._alpha()
        if self.round.alpha < 0 and self.round.verdict == "useful" and self.n.once("negative"):
            said = _("A negative {alpha} makes the vote count against what the learner says.")
            yield self.n.answer(said.filled(alpha=self.n.letters.alpha))

    def _chance_notice(self) -> Block:
        said = _("An error of {guess} gives no say and changes no weight, so the run ends.")
        return self.n.answer(said.filled(guess=self.guess), tone="notice")

    def _perfect_notice(self) -> Block:
        if self.round.error == 0:
            return super()._perfect_notice()
        said = _(
            "This learner is always wrong, so its {alpha} would be −∞. It gets a negative one that "
            "outweighs all earlier ones, and the run ends."
        )
        return self.n.answer(said.filled(alpha=self.n.letters.alpha), tone="notice")
