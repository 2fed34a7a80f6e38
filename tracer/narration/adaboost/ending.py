"""How AdaBoost's solution ends: the weights, the finished model, and its predictions."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tracer.basics.addresses import RUN, Address
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, ngettext
from tracer.document.blocks import Block
from tracer.narration.adaboost.rounds import AdaBoostRound
from tracer.narration.adaboost.votes import Vote
from tracer.narration.adaboost.weights import weights_by_round
from tracer.narration.pictures.votes import vote_plane
from tracer.narration.pieces import Piece, StepPlan, merged, step_for
from tracer.narration.story import plan_model
from tracer.narration.tree.walkthrough import class_tie
from tracer.narration.words import showing_learners


class Ending:
    """`told` gives a round by its number."""

    def __init__(self, vote: Vote, told: Callable[[int], AdaBoostRound]) -> None:
        self.vote, self.told = vote, told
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
        if not n.is_handout:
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
        lead = piece("weights_lead", _("What the weights show"), self._weights_lead)
        yield StepPlan(weights.name, None, [lead, weights], panels=("weights_lead", "weights"))
        pieces = [rule, *model.pieces, example, votes, drawn]
        yield model._replace(pieces=pieces, panels=("vote_example", "votes", "vote_plane"))

    def _weights_lead(self) -> Iterator[Block]:
        rounds = self.run.rounds
        if self.classes and rounds and all(round_.alpha > 0 for round_ in rounds):
            said = _(
                "A row that a learner gets wrong weighs more in the next round, so the next "
                "learner tries harder to get it right."
            )
            yield from self.n.led_by(_("{title}.", title=_("The weights")), [self.n.say(said)])

    def _weights(self) -> Iterator[Block]:
        # In brief, each round of a regression has them in its own table.
        is_needed = self.classes or not self.n.is_brief
        return weights_by_round(self.n, self.run) if is_needed else iter(())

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
        yield from () if n.is_handout else self._example()

    def _example(self) -> Iterator[Block]:
        n, run = self.n, self.run
        if not run.rounds:
            return
        outputs = run.outputs(n.data)
        rows = list(n.rows)
        if n.is_brief and not self.classes:
            # A median shows most where the learners differ most.
            rows.sort(key=lambda row: -len(set(outputs[:, row])))
        for row in n.examples(rows):
            address = n.address(RUN, row, Kind.PREDICTION)
            yield from self.vote.working(outputs[:, row], run.fitted, row, address)
        if not self.classes and (number := run.ruling_round()):
            said = _("As {alpha} alone is over half the total, the model is exactly {learner}.")
            yield n.answer(
                said.filled(alpha=n.letters.alpha[number], learner=self.story.learner(number))
            )
        # Only a whole document has the algorithm's box, and the tables that follow here.
        if n.has_said("vote") and len(n.rows) == len(n.data):
            yield n.say(_("The table gives every row's prediction."))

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
        if bound := self.story.round_note():
            yield self.n.say(bound, tone="aside")


def in_method(
    place: Address,
    word: str,
    summary: Sentence,
    make: Callable[[], Iterable[Block]],
    topic: str = "",
) -> Piece:
    """A rule that a document has only among the algorithm's numbered steps."""
    return Piece(place, word, summary, make, frozenset(), topic or word)
