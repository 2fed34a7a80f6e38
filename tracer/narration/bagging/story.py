"""Bagging and forests: the draws, the average or the vote, and the out-of-bag error."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tracer.basics import addresses
from tracer.basics.arithmetic import Array, Positions
from tracer.basics.expressions import Applied, Expression, Summation, Symbol, Words, total
from tracer.data.dataset import Rows
from tracer.document.blocks import Block, Equation, Step
from tracer.narration.common.scores import ScoreWorking
from tracer.narration.figures.notation import X
from tracer.narration.narrator import Heading, Narrator, Part, answers
from tracer.narration.story import Story, new_address, verdict
from tracer.narration.words import counted, listed, row_list, rows_phrase
from tracer.steps.bagging import BagRun
from tracer.steps.runs import Prediction

_DRAWS_LISTED = 25


def sample_blocks(n: Narrator, prefix: str, sample: Positions, how: str) -> Iterator[Block]:
    """The rows of a sample in the order drawn, and how often each one was."""

    def listing(positions: Positions) -> str:
        most = len(positions) if n.is_full or len(positions) <= _DRAWS_LISTED else 10
        numbers = n.data.numbers[positions[:most]].tolist()
        return ", ".join(map(str, numbers)) + (", …" if most < len(positions) else ".")

    if f"{prefix}sample" in n.replaced and not n.problem.library:
        drawn = n.replaced[f"{prefix}sample"]
        yield n.say(f"Given: rows {listing(sample)}", tone="notice")
        if drawn is not None and (n.is_full or n.once("given sample")):
            yield n.say(f"The seed would have drawn {listing(np.asarray(drawn))}", tone="aside")
    else:
        yield n.say(f"Drawn {how}: rows {listing(sample)}")
    counts = np.bincount(sample, minlength=len(n.data))
    if counts.max() > 1:
        distinct = np.sum(counts > 0)
        yield n.say(f"The sample has {len(sample):,} draws of {distinct:,} distinct rows.")
        if len(n.rows) == len(n.data):
            times = [answers(n.number(row), [counts[row]]) for row in n.rows]
            yield n.table([Heading("Row", ["Times drawn"]), *times])


class BagStory(Story):
    run: BagRun

    def __init__(self, n: Narrator, run: BagRun) -> None:
        super().__init__(n, run)
        self.title = "Random forest" if n.settings.algorithm.name == "forest" else "Bagging"
        self.is_soft = n.settings.voting == "probability"

    def conventions(self) -> Iterator[Part]:
        n, problem = self.n, self.n.problem
        if not n.settings.samples:
            draws = counted(len(self.run.rounds[0].sample), "draw")
            how = ", each row with a chance in proportion to its weight" if n.data.weights else ""
            seed = n.settings.random_state
            yield f"Each tree learns from its own {draws} of the rows{how}. The seed is {seed}."
        elif n.data.weights:
            yield "The draws are given, so the rows' weights count only in the scores."
        if problem.conventions.counts_distinct_rows():
            yield "A row drawn twice counts twice in every figure, but once in the size limits."
        else:
            yield "A row drawn twice counts twice, in every figure and in the size limits."
        are_given = any(address.endswith(".features") for address in n.givens.values)
        is_unrestricted = problem.features_per_node == len(n.data.features) and not are_given
        if n.settings.algorithm.name == "forest" and is_unrestricted:
            yield "Every feature is allowed at every split, so this forest is plain bagging."
        if n.data.classes and self.is_soft:
            yield "The trees' class shares are averaged, and the largest average wins."
        elif n.data.classes:
            yield "Each tree casts one vote, and the majority wins."

    def round(self, number: int) -> Iterator[Step]:
        n, round_, prefix = self.n, self.run.rounds[number - 1], addresses.in_round(number)
        missed = n.numbers(np.flatnonzero(round_.is_out_of_bag))
        blocks = (
            *sample_blocks(n, prefix, round_.sample, "with replacement"),
            n.answer(f"Out of bag, never drawn: {rows_phrase(missed)}."),
        )
        drawn = tuple(n.numbers(np.unique(round_.sample)))
        yield Step(f"{prefix}sample", ("Bootstrap sample",), blocks, drawn)
        yield from super().round(number)

    def round_columns(self, numbers: Sequence[int]) -> list[Heading]:
        rounds = [self.run.rounds[number - 1] for number in numbers]
        missed = [self.n.numbers(np.flatnonzero(round_.is_out_of_bag)) for round_ in rounds]
        cells = [row_list(rows, ",") if self.n.is_small else len(rows) for rows in missed]
        return [answers("Out of bag", cells), *self.shape_columns([r.tree for r in rounds])]

    def ending(self) -> Iterator[Step]:
        title = "The vote" if self.n.data.classes and not self.is_soft else "The average"
        yield Step("model", (title,), tuple(self._combining()))
        yield Step("out-of-bag", ("Out-of-bag error",), tuple(self._out_of_bag()))

    def new_row(self, rows: Rows, position: int) -> Iterator[Block]:
        yield self.path_table(rows, position, "Says")
        ballots = self._ballots(self.n.problem.inputs_of(rows)[:, [position]])[..., 0]
        prediction = self.run.predict(rows)
        name = self.n.letters.model(X)
        yield from self._tally(ballots, prediction, position, name, new_address(position))

    def _ballots(self, matrix: Array) -> Array:
        """By tree, class (or the one number) and row."""
        return np.array([self.run.ballot(tree, matrix) for tree in self.run.trees])

    def _combining(self) -> Iterator[Block]:
        n, run, model = self.n, self.run, self.n.letters.model
        ballots, b = self._ballots(n.problem.matrix[:, n.rows]), n.letters.round
        if not n.data.classes:
            yield n.say(f"The model is the mean of its {counted(len(run.trees), 'tree')}:")
            size = Symbol(b.name.upper())
            yield Equation(model(X), Summation(n.letters.learner[b](X), b) / size)
        for index, row in enumerate(n.examples(n.rows)):
            point, address = X[n.number(row)], n.address("", row, "prediction")
            yield from self._tally(ballots[..., index], run.fitted, row, model(point), address)

        trees = run.trees[: n.room.trees]
        outputs = []
        for number, tree in enumerate(trees, start=1):
            said = tree.predict(n.problem.matrix[:, n.rows])
            outputs.append(answers(self.learner(number), map(self.tree_story(tree).value, said)))
        note = n.left_out(len(trees), len(run.trees), "tree")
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
        tallies = [answers(f"Votes {name}", votes[k]) for k, name in enumerate(n.class_names)]
        if n.data.labels == (-1, 1):
            tallies.append(answers("Sum", votes[1] - votes[0]))
        return [*tallies, *columns]

    def _tally(
        self, ballots: Array, prediction: Prediction, at: int, name: Applied, address: str
    ) -> Iterator[Block]:
        """One row's average or vote, from the ballots that count. `name` is such as F(x₃)."""
        n, (point,) = self.n, name.arguments

        def average(values: Array, spell: Any) -> Expression | None:
            if len(values) == 1:
                return None
            is_short = len(values) <= n.room.terms
            return (total(map(spell, values)) if is_short else spell(values.sum())) / len(values)

        if prediction.probabilities is None:
            spell = self.prediction_format(np.append(ballots, prediction.values))
            working, result = average(ballots[:, 0], spell), spell(prediction.values[at])
            yield from n.work(name, working, result, address=address)
            return
        assert prediction.scores is not None
        if self.is_soft:
            spell = n.format("probability", np.append(ballots, prediction.probabilities))
            yield n.say("For ", point, ", the trees' shares of each class are averaged:")
            for code in range(min(len(n.data.classes), n.room.terms)):
                share = spell(prediction.probabilities[code, at])
                yield from n.work(n.chance_of(code), average(ballots[:, code], spell), share)
        votes = zip(n.class_names, prediction.scores[:, at], strict=True)
        counts = listed(f"{int(count)} for {label}" for label, count in votes if count)
        yield n.answer(
            "" if self.is_soft else ("The votes on ", point, f" are {counts}. "),
            verdict(n, prediction.scores[:, at], prediction.values[at]),
        )

    def _out_of_bag(self) -> Iterator[Block]:
        n, run = self.n, self.run
        rows, prediction = run.out_of_bag
        if prediction is None:
            yield n.say("Every tree saw every row, so there is no out-of-bag error.")
            return
        yield n.say("Each row is predicted by only those trees that never saw it.")
        yield from self._out_of_bag_predictions(rows, prediction)
        yield from self.ties(prediction, n.data.numbers[rows])
        seen = n.numbers(np.setdiff1d(np.flatnonzero(n.problem.weights > 0), rows))
        if seen:
            yield n.answer(f"Left out, because every tree saw them: {rows_phrase(seen)}.")
        values = np.zeros(len(n.data), dtype=prediction.values.dtype)
        values[rows] = prediction.values
        working = ScoreWorking(n, run.scores, n.data, rows, values)
        if n.data.classes:
            yield from working.error_rate("OOB error", "oob_error")
        else:
            spell = self.prediction_format(prediction.values)
            yield from working.squared_error("OOB MSE", "oob_mse", spell)

    def _out_of_bag_predictions(self, rows: Positions, prediction: Prediction) -> Iterator[Block]:
        """The example is the row that the most trees missed."""
        n, run = self.n, self.run
        shown = n.shown_rows(n.data.take(rows))
        missed = np.array([round_.is_out_of_bag[rows[shown]] for round_ in run.rounds])
        ballots = self._ballots(n.problem.matrix[:, rows[shown]])
        for index in range(len(shown)) if n.is_full else [int(missed.sum(axis=0).argmax())]:
            row, counting = rows[shown[index]], ballots[missed[:, index], :, index]
            address = n.address("", row, "oob_prediction")
            name = n.letters.model[Words("oob")](X[n.number(row)])
            yield from self._tally(counting, prediction, shown[index], name, address)
        trees = [(np.flatnonzero(column) + 1).tolist() for column in missed.T]
        is_few = len(run.rounds) <= n.room.trees
        yield n.row_table(
            *n.weight_columns(rows=rows[shown]),
            n.target_column(rows=rows[shown]),
            answers("Trees", [row_list(t, ",") if is_few else len(t) for t in trees]),
            *self.prediction_columns(prediction, shown),
            rows=rows[shown],
            note=n.left_out(len(shown), len(rows), "row"),
        )
