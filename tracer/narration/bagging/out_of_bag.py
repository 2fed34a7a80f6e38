"""Each row predicted by the trees that never saw it, and the error of that."""

from collections.abc import Iterator

import numpy as np

from tracer.basics.addresses import RUN
from tracer.basics.arithmetic import Positions
from tracer.basics.expressions import Words
from tracer.basics.kinds import Kind
from tracer.basics.sentences import Sentence, _, listed, ngettext, pgettext, separated
from tracer.document.blocks import Block
from tracer.narration.common.committees import CommitteeStory
from tracer.narration.common.scores import (
    ScoreWorking,
    error_columns,
    score_format,
)
from tracer.narration.figures.notation import X
from tracer.narration.figures.printing import fewest_places
from tracer.narration.narrator import answers
from tracer.narration.words import (
    count_rows,
    rows_phrase,
    showing_rows,
)
from tracer.steps.families.bagging import BagRun
from tracer.steps.runs import Prediction

_FEW_JUDGES = 10


class OutOfBag:
    def __init__(self, story: CommitteeStory, run: BagRun) -> None:
        self.story, self.n, self.run = story, story.n, run

    def blocks(self) -> Iterator[Block]:
        n, run = self.n, self.run
        rows, prediction = run.out_of_bag
        if prediction is None:
            yield n.say(_("Every tree saw every row, so there is no out-of-bag error."))
            return
        yield n.say(
            _("Each row is predicted as if it were new, by only those trees that never saw it.")
        )
        seen = sorted({*n.numbers(np.flatnonzero(n.problem.weights > 0))} - {*n.numbers(rows)})
        if seen:
            said = _("There is no such prediction for {rows}, which every tree saw.")
            yield n.answer(said.filled(rows=rows_phrase(seen)))
        yield from self._predictions(rows, prediction)
        yield from self.error(rows, prediction)

    def error(self, rows: Positions, prediction: Prediction) -> Iterator[Block]:
        n = self.n
        yield from self.story.ties(prediction, n.data.numbers[rows])
        values = np.zeros(len(n.data), dtype=prediction.values.dtype)
        values[rows] = prediction.values
        working = ScoreWorking(n, n.data, rows, values)
        if n.data.classes:
            wrong = n.numbers(working.terms.rows[working.errors])
            yield n.answer(
                _("Out of bag, the prediction is wrong on {rows}:", rows=rows_phrase(wrong))
            )
            yield from working.error_rate(Kind.OOB_ERROR)
        else:
            spell = self.story.prediction_format(prediction.values)
            yield from working.squared_error(Kind.OOB_MSE, spell)
        if n.data.classes and prediction.scores is not None:
            low, high = limits = self.run.out_of_bag_limits(rows, prediction.scores)
            if low != high:
                said = _("Depending on the ties, the error runs from {low} to {high}.")
                spell = n.format(Kind.OOB_ERROR.digits, limits, 1)
                yield n.answer(said.filled(low=spell(low), high=spell(high)))
        if n.is_tight and self.run.is_worse_out_of_bag:
            yield n.answer(self._lower_in_training())
        if len(rows) == 1:
            yield n.answer(_("The out-of-bag estimate is rough here: it rests on only one row."))
        elif (most := self.run.most_judges) < min(self.story.round_count(), _FEW_JUDGES):
            yield n.answer(
                ngettext(
                    "The out-of-bag estimate is rough here, and tends to be too high: it rests on "
                    "{rows}, each judged by only {count} tree of the {all}.",
                    "The out-of-bag estimate is rough here, and tends to be too high: it rests on "
                    "{rows}, each judged by at most {count} of the {all} trees.",
                    most,
                    rows=count_rows(len(rows)),
                    all=self.story.round_count(),
                )
            )

    def _lower_in_training(self) -> Sentence:
        n = self.n
        if not n.data.classes:
            return _("The training MSE is lower, since it also uses the trees that saw each row.")
        own, other = self.run.train_error, self.run.scores["oob_error"]
        spell = n.printer.told_apart(own, other, score_format(n, [own, other]))
        return _(
            "The training error, {value}, is lower, since it also uses the trees that saw "
            "each row.",
            value=fewest_places([own], spell.places)(own),
        )

    def _predictions(self, rows: Positions, prediction: Prediction) -> Iterator[Block]:
        """The example is the row that the most trees missed."""
        n, run = self.n, self.run
        shown = n.shown_rows(n.data.take(rows))
        missed = np.array([round_.is_out_of_bag[rows[shown]] for round_ in run.rounds])
        ballots = self.story.ballots(n.problem.matrix[:, rows[shown]])
        votes, is_few = np.count_nonzero(missed, axis=0), len(run.rounds) <= n.room.trees
        for index in range(len(shown)) if n.is_full else [int(votes.argmax())]:
            row, counting = rows[shown[index]], ballots[missed[:, index], :, index]
            address = n.address(RUN, row, Kind.OOB_PREDICTION)
            name = n.letters.model[Words(str(pgettext("subscript", "oob")))](X[n.number(row)])
            if n.is_tight and not n.data.classes:
                yield n.say(_("For row {number}:", number=n.number(row)))
            elif n.is_tight and is_few and not self.story.is_soft:
                judges = (np.flatnonzero(missed[:, index]) + 1).tolist()
                said = ngettext(
                    "Row {number} was not drawn for {trees}, which says {names}.",
                    "Row {number} was not drawn for {trees}, which say {names}.",
                    len(judges),
                    trees=listed(map(self.story.learner, judges)),
                    names=listed(n.class_name(own.argmax()) for own in counting),
                )
                yield n.answer(said.filled(number=n.number(row)))
            yield from self.story.tally(counting, prediction, shown[index], name, address)
        trees = [(np.flatnonzero(column) + 1).tolist() for column in missed.T]
        header = _("Unseen by") if is_few else _("Number of trees")
        yield n.row_table(
            *n.weight_columns(rows=rows[shown]),
            n.target_column(rows=rows[shown]),
            answers(
                header, [separated(map(self.story.learner, t)) if is_few else len(t) for t in trees]
            ),
            *self.story.prediction_columns(prediction, shown),
            *error_columns(n, n.data.take(rows), prediction.values, shown, is_out_of_bag=True),
            rows=rows[shown],
            note=n.left_out(len(shown), showing_rows(len(rows))),
        )
