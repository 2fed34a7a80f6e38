"""The vote or the average of trees that each have an equal say."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tracer.basics.addresses import RUN, Address
from tracer.basics.arithmetic import Array
from tracer.basics.expressions import Applied, Expression, Summation
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, in_turn, listed, ngettext
from tracer.data.dataset import Rows
from tracer.document.blocks import Block, Equation
from tracer.narration.figures.notation import X
from tracer.narration.figures.sums import summed
from tracer.narration.narrator import Heading, answers
from tracer.narration.pieces import StepPlan
from tracer.narration.story import Story, new_address, plan_model, verdict
from tracer.narration.words import row_at, showing_trees
from tracer.scoring.averages import is_tied
from tracer.steps.families.committees import Committee
from tracer.steps.runs import Prediction


class CommitteeStory(Story):
    run: Committee

    @property
    def is_soft(self) -> bool:
        return self.n.settings.voting == "probability"

    def conventions(self) -> Iterator[Sentence]:
        n = self.n
        if n.data.classes and self.is_soft:
            yield _("The trees' class shares are averaged, and the largest average wins.")
        elif n.data.classes:
            yield _("Each tree casts one vote, and the majority wins.")

    def plan_ending(self) -> Iterator[StepPlan]:
        is_vote = self.n.data.classes and not self.is_soft
        yield plan_model(_("The vote") if is_vote else _("The average"), self._combining)

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        yield self.path_table(rows, position, _("Says"))
        ballots = self.ballots(self.n.problem.inputs_of(rows)[:, [position]])[..., 0]
        prediction = self.run.predict(rows)
        name = self.n.letters.model(X)
        yield from self.tally(ballots, prediction, position, name, new_address(position))

    def ballots(self, matrix: Array) -> Array:
        """By tree, class (or the one number) and row."""
        return np.array([self.run.ballot(tree, matrix) for tree in self.run.trees])

    def _combining(self) -> Iterator[Block]:
        n, run, model = self.n, self.run, self.n.letters.model
        ballots, b = self.ballots(n.problem.matrix[:, n.rows]), n.letters.round
        if not n.data.classes:
            yield n.say(
                ngettext(
                    "The model is the mean of its {count} tree:",
                    "The model is the mean of its {count} trees:",
                    len(run.trees),
                )
            )
            yield Equation(model(X), Summation(n.letters.learner[b](X), b) / len(run.trees))
        for index, row in enumerate(n.examples(n.rows)):
            point, address = X[n.number(row)], n.address(RUN, row, Kind.PREDICTION)
            yield from self.tally(ballots[..., index], run.fitted, row, model(point), address)

        trees = run.trees[: n.room.trees]
        spell = n.class_name if n.data.classes else max(self.tree_story(t).format for t in trees)
        outputs = [
            answers(self.learner(number), map(spell, tree.predict(n.problem.matrix[:, n.rows])))
            for number, tree in enumerate(trees, start=1)
        ]
        note = n.left_out(len(trees), showing_trees(len(run.trees)))
        yield from self.predictions(n.data, run.fitted, *outputs, note=note)

    def prediction_columns(self, prediction: Prediction, rows: Any) -> list[Heading]:
        n, columns = self.n, super().prediction_columns(prediction, rows)
        if prediction.scores is None or prediction.probabilities is None:
            return columns
        if self.is_soft:
            spell = n.format("probability", prediction.probabilities)
            shares = enumerate(prediction.probabilities[:, rows])
            return [*(answers(n.chance_of(k), map(spell, line)) for k, line in shares), *columns]
        votes = prediction.scores[:, rows].astype(int)
        tallies = [
            answers(_("Votes {name}", name=name), votes[k])._replace(tiers=(_("Votes"), name))
            for k, name in enumerate(n.class_names)
        ]
        if n.data.labels == (-1, 1):
            tallies.append(answers(_("Sum"), self.run.margins(votes)))
        return [*tallies, *columns]

    def tally(
        self, ballots: Array, prediction: Prediction, at: int, name: Applied, address: Address
    ) -> Iterator[Block]:
        """One row's average or vote, from the ballots that count. `name` is such as F(x₃)."""
        n, row = self.n, row_at(address)

        def average(values: Array, spell: Any) -> Expression | None:
            return summed(n, values, spell) / len(values) if len(values) > 1 else None

        if prediction.probabilities is None:
            spell = self.prediction_format(np.append(ballots, prediction.values))
            working, result = average(ballots[:, 0], spell), spell(prediction.values[at])
            yield from n.work(name, working, result, address=address)
            return
        assert prediction.scores is not None
        if self.is_soft:
            spell = n.format("probability", np.append(ballots, prediction.probabilities))
            yield n.say(_("For {row}, the trees' shares of each class are averaged:", row=row))
            for code in range(min(len(n.data.classes), n.room.terms)):
                share = spell(prediction.probabilities[code, at])
                yield from n.work(n.chance_of(code), average(ballots[:, code], spell), share)
        votes = zip(n.class_names, prediction.scores[:, at], strict=True)
        counts = listed(
            _("{votes} for {name}", votes=int(count), name=label) for label, count in votes if count
        )
        tally = _("The votes on {row} are {votes}.", row=row, votes=counts)
        outcome = verdict(n, prediction.scores[:, at], prediction.values[at])
        if n.is_tight and address.row and is_tied(prediction.scores[:, at]):
            # The notice of all the tied rows follows, with the rule.
            outcome = _("That is a tie.")
        yield n.answer(in_turn(None if self.is_soft else tally, outcome))
