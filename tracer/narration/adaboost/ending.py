"""How AdaBoost's solution ends: the weights, the finished model, and its predictions."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext
from tracer.document.blocks import Block
from tracer.narration.adaboost.charts import vote_plane
from tracer.narration.adaboost.rounds import AdaBoostRound
from tracer.narration.adaboost.votes import Vote
from tracer.narration.adaboost.weights import TOTAL, NewWeights, weights_by_round
from tracer.narration.pieces import Piece, StepPlan, merged, step_for
from tracer.narration.story import plan_model
from tracer.narration.tree.walkthrough import class_tie
from tracer.narration.words import showing_learners


class Ending:
    """`told` gives a round by its number."""

    def __init__(
        self, vote: Vote, told: Callable[[int], AdaBoostRound], *, is_handout: bool
    ) -> None:
        self.vote, self.told, self.is_handout = vote, told, is_handout
        self.story, self.n, self.run, self.classes = vote.story, vote.n, vote.run, vote.classes

    def plan(self) -> Iterator[StepPlan]:
        title = _("The weighted vote") if self.classes else _("The weighted median")
        n, piece = self.n, partial(Piece, RUN)
        # A table of rounds has the bound as its note.
        bound = piece("bound", _("What bounds the training error"), self.bound, frozenset())
        weights = piece("weights", _("Each row's weight in each round"), self._weights)
        votes = piece("votes", _("What each learner and the model say of each row"), self._votes)
        word = "vote_rule" if self.classes else "median_rule"
        rule = in_method(RUN, word, _("How the learners are combined"), self.vote.rule, "vote")
        model = plan_model(title, self._model)
        yield step_for(bound, None)
        if not self.is_handout:
            plans = [
                step_for(weights, _("The weights by round")),
                model._replace(pieces=[rule, *model.pieces, votes]),
            ]
            yield from [merged(plans, title, "weights", "votes")] if n.is_brief else plans
            return
        example = piece("vote_example", _("The working of one row's prediction"), self._example)
        drawn = piece(
            "vote_plane", _("The vote and the rows"), partial(vote_plane, self.story, self.run)
        )
        first = "weights" if self._lists_weights else "vote_example"
        pieces = [rule, *model.pieces, example, weights, votes, drawn]
        yield model._replace(pieces=pieces, panels=(first, "votes", "vote_plane"))

    @cached_property
    def _lists_weights(self) -> bool:
        """In brief their table is left out if the rounds have every figure of it."""
        if not (self.n.is_brief and self.classes):
            return not self.n.is_brief
        rounds = (NewWeights(self.told(m + 1)) for m in range(len(self.run.rounds)))
        return self.story.has_figures_by_round or not all(one.names_every_row for one in rounds)

    def _weights(self) -> Iterator[Block]:
        return weights_by_round(self.n, self.run) if self._lists_weights else iter(())

    def _model(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            winner = n.problem.favourite_class
            tie = _("No learner has a say, so the classes tie.")
            yield n.answer(in_turn(tie, class_tie(n, winner)))
            return
        if run.stopped_at_zero_error:
            yield n.answer(
                ngettext(
                    "After {count} round the vote gets every row right, so the run ends.",
                    "After {count} rounds the vote gets every row right, so the run ends.",
                    len(run.rounds),
                )
            )
        yield from self.vote.model()
        yield from () if self.is_handout else self._example()

    def _example(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            return
        outputs = run.outputs(n.data)
        for row in n.examples(n.rows):
            address = n.address(RUN, row, Kind.PREDICTION)
            yield from self.vote.working(outputs[:, row], run.fitted, row, address)
        if not self.classes and (number := run.ruling_round()):
            said = _("As {alpha} alone is over half the total, the model is exactly {learner}.")
            yield n.answer(
                said.filled(alpha=n.letters.alpha[number], learner=self.story.learner(number))
            )
        # Only a whole document has the algorithm's box, and the tables that follow here.
        if n.has_said("vote") and self._lists_weights:
            yield n.say(_("The tables have the rows' weights, and then their predictions."))
        elif n.has_said("vote"):
            yield n.say(_("The other rows go the same way."))

    def _votes(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            return
        said = [
            n.column(self.story.learner(number), self.told(number).spell, outputs)
            for number, outputs in enumerate(run.outputs(n.data)[: n.room.trees], start=1)
        ]
        showing = showing_learners(len(run.rounds))
        if n.is_brief and self.classes == 2:
            # Of two classes, the mistakes that the table of weights marks tell what each one says.
            yield from self.story.predictions(n.data, run.fitted)
        else:
            note = n.left_out(len(said), showing)
            yield from self.story.predictions(n.data, run.fitted, *said, note=note)

    def bound(self) -> Iterator[Block]:
        n, bounds = self.n, self.run.error_bounds()
        if bounds and not self.story.has_figures_by_round:
            spell, rounds = n.format("error", bounds, min(bounds)), self.run.rounds[: len(bounds)]
            totals = [n.equals(TOTAL[m], spell(r.normaliser)) for m, r in enumerate(rounds, 1)]
            said = _("The training error is at most the product of {totals}: about {bound}.")
            said = said if totals[1:] else _("The training error is at most {totals}.")
            yield n.answer(said.filled(totals=listed(totals), bound=spell(bounds[-1])))
        elif bound := self.story.round_note():
            yield n.say(bound, tone="aside")


def in_method(
    place: Address,
    word: str,
    summary: Sentence,
    make: Callable[[], Iterable[Block]],
    topic: str = "",
) -> Piece:
    """A rule that a document has only among the algorithm's numbered steps."""
    return Piece(place, word, summary, make, frozenset(), topic or word)
